//! Runs bytecode, and fills feedback vectors as it goes.
//!
//! Each activation is one native call, whose registers lie on the native stack, where the collector finds them.
//! The interpreter trusts the compiler: it checks no register, label, slot or table index.

mod arithmetic;
mod calls;
mod code_cache;
mod dead_registers;
mod declarations;
mod deoptimize;
mod dispatch;
mod eval;
mod frame;
mod generators;
mod operations;
mod rare;
mod report;
mod resume;
mod sampled;

use std::mem::MaybeUninit;

pub(crate) use self::calls::{not_callable, spread_arguments};
use self::deoptimize::OsrExit;
pub use self::deoptimize::{Completion, RebuiltFrame, Resume, deoptimize};
pub use self::frame::Frame;
pub use self::operations::{Operation, operation};
pub(crate) use self::operations::{closure, coroutine};
pub use self::resume::Resumption;
pub(crate) use self::resume::{resume, resume_natively};
use crate::{FeedbackCell, Function, Trace, Value, Vm};

/// Native code that takes over an interpreted activation at a loop header, or where a generator goes on.
///
/// It is given the activation's registers, and links a frame record of its own. It returns the function's result,
/// [`Value::EXCEPTION`], or the marker that [`deoptimize`] gave it.
pub type OsrEntry = unsafe extern "C" fn(*mut Vm, *mut Value) -> Value;

/// Nearly all functions have no more registers than this, and take the shortest way in.
const COMMON_REGISTERS: usize = 24;

/// What the interpreter keeps for each engine.
#[derive(Default, Trace)]
pub(crate) struct State {
    /// The latest value of a `throw` statement, and the place of that.
    last_throw: Option<(Value, FeedbackCell)>,
    last_throw_pc: u32,
    osr_exit: Option<OsrExit>,
}

impl State {
    pub(crate) fn forget_failures(&mut self) {
        self.last_throw = None;
    }
}

/// The [`Entry`](crate::Entry) of every function that has no native code.
///
/// # Safety
/// The arguments follow the calling convention, and `callee` has bytecode.
pub unsafe extern "C" fn entry(
    vm: *mut Vm,
    callee: Value,
    this: Value,
    new_target: Value,
    count: usize,
    arguments: *const Value,
) -> Value {
    // SAFETY: the caller's promise.
    unsafe { (*vm).or_exception(move |vm| enter(vm, [callee, this, new_target], count, arguments)) }
}

/// # Safety
/// As for [`entry`].
#[inline(always)]
unsafe fn enter(vm: &mut Vm, [callee, this, new_target]: [Value; 3], count: usize, arguments: *const Value) -> Value {
    // SAFETY: the caller's promise.
    let function = unsafe { callee.as_function().unwrap_unchecked() };
    let cell = function.cell();
    let frame = Frame::new(vm, cell, std::ptr::slice_from_raw_parts(arguments, count));
    if frame.spend(frame.code().ops.len()) && is_compiled_now(vm, function) {
        // SAFETY: the arguments are passed on as they came.
        return unsafe { function.cell().entry()(vm, callee, this, new_target, count, arguments) };
    }
    frame.count_invocation();
    let fixed = [callee, this, new_target, function.context()];
    if usize::from(frame.code().register_count) > COMMON_REGISTERS {
        return enter_large(vm, frame, fixed);
    }
    if vm.check_stack_for_frame(0).is_err() {
        return Value::EXCEPTION;
    }
    let mut registers = [Value::UNDEFINED; COMMON_REGISTERS];
    // SAFETY: the array is large enough, and outlives the frame.
    let frame = unsafe { frame.with_registers(registers.as_mut_ptr()) };
    frame.take_arguments(fixed);
    frame.linked_while(vm, |vm| dispatch::run(vm, &frame, 0))
}

/// Tells the tiering hooks that `function` is hot. Returns whether it has native code.
#[cold]
fn is_compiled_now(vm: &mut Vm, function: Function) -> bool {
    vm.tiering.clone().function_is_hot(vm, function);
    !std::ptr::fn_addr_eq(entry as crate::Entry, function.cell().entry())
}

#[inline(never)]
fn enter_large(vm: &mut Vm, frame: Frame, fixed: [Value; 4]) -> Value {
    with_frame(vm, frame, &[], Stack::Check, &mut |vm, frame| {
        frame.take_arguments(fixed);
        frame.linked_while(vm, |vm| dispatch::run(vm, frame, 0))
    })
}

type Activation<'a> = &'a mut dyn FnMut(&mut Vm, &Frame) -> Value;

/// Whether a new frame may be refused.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stack {
    Check,
    /// The function is already running, and refusing it would skip its handlers. Its native code has made sure of the
    /// room, by [`frame_bytes`], before it did anything.
    Granted,
}

/// A frame has room for the smallest of these numbers of registers that is enough.
const ROOMS: [usize; 7] = [COMMON_REGISTERS, 48, 96, 256, 1024, 8192, 1 << 16];

fn room_for(register_count: u16) -> usize {
    ROOMS.iter().position(|&room| usize::from(register_count) <= room).expect("the last room holds any u16")
}

/// The most stack that one rebuilt frame takes.
pub fn frame_bytes(register_count: u16) -> usize {
    /// For the calls that lead from one frame to the next.
    const OVERHEAD: usize = 512;
    ROOMS[room_for(register_count)] * size_of::<Value>() + OVERHEAD
}

/// Gives `frame` registers on the stack, which start with `values` and then hold `undefined`, and runs `run`.
///
/// `values` is no reference, because `run` may overwrite them, as a generator does when it suspends.
#[inline]
fn with_frame(vm: &mut Vm, frame: Frame, values: *const [Value], stack: Stack, run: Activation<'_>) -> Value {
    #[inline(never)]
    fn with_room<const N: usize>(vm: &mut Vm, frame: Frame, values: *const [Value], run: Activation<'_>) -> Value {
        let mut room = [const { MaybeUninit::<Value>::uninit() }; N];
        let registers = &mut room[..frame.code().register_count.into()];
        let (given, others) = registers.split_at_mut(values.len());
        // SAFETY: the caller holds the values, and nothing changes them before `run`.
        given.write_copy_of_slice(unsafe { &*values });
        others.fill(MaybeUninit::new(Value::UNDEFINED));
        // SAFETY: as many values as the code has registers are initialized, and they outlive the frame.
        run(vm, &unsafe { frame.with_registers(registers.as_mut_ptr().cast()) })
    }
    let room = room_for(frame.code().register_count);
    if stack == Stack::Check && vm.check_stack_for_frame(ROOMS[room] * size_of::<Value>()).is_err() {
        return Value::EXCEPTION;
    }
    match room {
        0 => with_room::<{ ROOMS[0] }>(vm, frame, values, run),
        1 => with_room::<{ ROOMS[1] }>(vm, frame, values, run),
        2 => with_room::<{ ROOMS[2] }>(vm, frame, values, run),
        3 => with_room::<{ ROOMS[3] }>(vm, frame, values, run),
        4 => with_room::<{ ROOMS[4] }>(vm, frame, values, run),
        5 => with_room::<{ ROOMS[5] }>(vm, frame, values, run),
        _ => with_room::<{ ROOMS[6] }>(vm, frame, values, run),
    }
}
