//! The ways between native code and the interpreter in the middle of a function.

use fanjet_bytecode::Reg;

use super::{Frame, OsrEntry, Stack, dispatch, sampled, with_frame};
use crate::{FeedbackCell, Trace, Value, Vm};

/// An activation that native code stood for, as the interpreter would have had it.
#[derive(Clone, Copy)]
pub struct RebuiltFrame<'a> {
    /// The function's cell.
    pub cell: FeedbackCell,
    /// The index of its current instruction.
    pub pc: u32,
    /// Its first registers; any others become `undefined`. They are copied before anything is allocated.
    pub registers: &'a [Value],
    /// What it was called with, if `CreateArguments` or `CreateRest` is still to run. The caller keeps these alive.
    pub arguments: &'a [Value],
    /// What its instruction does with the result of the next frame. The innermost frame's is not read.
    pub completion: Completion,
}

/// How a callee's result completes the instruction that called it.
#[derive(Clone, Copy, Debug)]
pub enum Completion {
    /// It is the instruction's result. An instruction with none, such as a store that ran a setter, drops it.
    Result,
    /// It is the result if it is an object, and else this receiver of a base constructor is.
    Constructed(Value),
}

/// How a frame goes on.
#[derive(Clone, Copy, Debug, Trace)]
pub enum Resume {
    /// It runs its current instruction.
    At,
    /// That instruction has ended with this result, which goes to its `dst` or decides its jump.
    Completed(Value),
    /// That instruction has thrown the pending exception.
    Threw,
}

/// What [`deoptimize`] leaves for the interpreter frame that native code was entered from.
#[derive(Trace)]
pub(super) struct OsrExit {
    registers: Vec<Value>,
    pc: u32,
    resume: Resume,
}

/// Finishes in the interpreter what native code began, and gives what that code is to return.
///
/// `frames` go from the outermost to the innermost, which goes on as `resume` says. The native code's own frame
/// record must be unlinked already. If it was entered as an [`OsrEntry`], `is_osr` must be set: the outermost frame
/// then goes on in the interpreter frame that is waiting, and the result is a marker for that frame.
///
/// # Safety
/// Each frame is a state that running its function's bytecode can reach, and its cell has been linked. The stack
/// has room for their [`frame_bytes`](super::frame_bytes).
pub unsafe fn deoptimize(vm: &mut Vm, frames: &[RebuiltFrame<'_>], resume: Resume, is_osr: bool) -> Value {
    let Some((&rebuilt, inner)) = frames.split_first() else { return Value::UNDEFINED };
    let frame = Frame::new(vm, rebuilt.cell, rebuilt.arguments);
    with_frame(vm, frame, rebuilt.registers, Stack::Granted, &mut |vm, frame| {
        frame.set_pc(rebuilt.pc);
        frame.linked_while(vm, |vm| {
            // SAFETY: the caller's promise.
            let result = (!inner.is_empty()).then(|| unsafe { deoptimize(vm, inner, resume, false) });
            let resume = match (result, rebuilt.completion) {
                (None, _) => resume,
                (Some(Value::EXCEPTION), _) => Resume::Threw,
                (Some(result), Completion::Constructed(this)) if !result.is_object() => Resume::Completed(this),
                (Some(result), _) => Resume::Completed(result),
            };
            if !is_osr {
                return apply(vm, frame, resume).finish(vm, frame);
            }
            // Nothing is allocated before the waiting frame takes these.
            vm.interpreter.osr_exit = Some(OsrExit { registers: frame.registers().to_vec(), pc: rebuilt.pc, resume });
            Value::OSR_EXIT
        })
    })
}

/// What an activation does next.
pub(super) enum Next {
    Run(u32),
    /// It ends with this value, which may be [`Value::EXCEPTION`].
    End(Value),
}

impl Next {
    pub(super) fn finish(self, vm: &mut Vm, frame: &Frame) -> Value {
        match self {
            Self::Run(pc) => dispatch::run(vm, frame, pc),
            Self::End(result) => result,
        }
    }
}

/// Where the pending exception goes from the frame's current instruction.
#[cold]
pub(super) fn unwind(vm: &Vm, frame: &Frame) -> Next {
    match frame.code().handler_for(frame.pc()) {
        Some(handler) if !vm.is_terminating() => Next::Run(handler.0),
        // A termination runs no script's handler, but it does end a generator. `Abandon` is a body's last instruction.
        Some(_) if frame.code().generator.is_some() => Next::Run(frame.code().ops.len() as u32 - 1),
        _ => Next::End(Value::EXCEPTION),
    }
}

fn apply(vm: &Vm, frame: &Frame, resume: Resume) -> Next {
    let pc = frame.pc();
    let result = match resume {
        Resume::At => return Next::Run(pc),
        Resume::Threw => return unwind(vm, frame),
        Resume::Completed(result) => result,
    };
    let op = frame.code().ops[pc as usize];
    if let Some(dst) = op.writes() {
        frame.cursor().set(dst, result);
    }
    let jump = op.as_compare_jump().filter(|jump| jump.when == (result == Value::TRUE));
    Next::Run(jump.map_or(pc + 1, |jump| jump.target.0))
}

/// Lets native code take over `frame`, which is on top of the chain, until it ends or hands the frame back.
pub(super) fn enter_native(vm: &mut Vm, frame: &Frame, native: OsrEntry) -> Next {
    let own_record = std::mem::replace(&mut vm.top_frame, frame.caller());
    // SAFETY: the tiering hooks made this entry for this frame's function and place.
    let result = unsafe { native(vm, frame.cursor().0) };
    vm.top_frame = own_record;
    take_back(vm, frame, result)
}

/// What `frame` does after native code that stood for it has given `result`.
pub(super) fn take_back(vm: &mut Vm, frame: &Frame, result: Value) -> Next {
    let Some(exit) = vm.interpreter.osr_exit.take() else { return Next::End(result) };
    for (index, value) in (0..=u16::MAX).zip(exit.registers) {
        frame.cursor().set(Reg(index), value);
    }
    frame.set_pc(exit.pc);
    apply(vm, frame, exit.resume)
}

/// The slow path of a loop's backward jump, taken for an interrupt or when the budget has run out.
#[cold]
#[inline(never)]
pub(super) fn loop_is_hot(vm: &mut Vm, frame: &Frame, header: u32) -> Next {
    if vm.poll().is_err() {
        return unwind(vm, frame);
    }
    frame.set_pc(header);
    frame.finish_tidying();
    if frame.cell().budget() < 0 && frame.cell().is_twin(vm) {
        return sampled::leave_twin(vm, frame, header);
    }
    let native = if frame.cell().budget() < 0 { vm.tiering.clone().loop_is_hot(vm, frame) } else { None };
    match native {
        Some(native) => vm.on_clean_stack(|vm| enter_native(vm, frame, native)),
        None => Next::Run(header),
    }
}
