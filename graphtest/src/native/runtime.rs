//! The world's functions, as native code calls them.

use fanjet_graph::Operator;
use fanjet_platform::processor::{Callee, call_with_saved_registers};

use crate::language;
use crate::world::{End, World};

/// What a function that throws returns. It is no value.
pub const THROWN: u64 = 2;

/// What native code is given as its first argument.
pub struct Running<'a> {
    pub world: &'a mut World,
    /// An address above the native code's frame.
    pub stack_base: usize,
    /// Set by an exit.
    pub end: Option<End>,
}

pub fn address_of(function: &Operator) -> u64 {
    let functions = [
        (&language::OBSERVE, observe as *const ()),
        (&language::MEDDLE, meddle as *const ()),
        (&language::BUMP, bump as *const ()),
        (&language::COLLECT, call_with_saved_registers::<Collect> as *const ()),
        (&language::PEEK, peek as *const ()),
        (&language::NEW_BUFFER, new_buffer as *const ()),
        (&language::MIX, mix as *const ()),
    ];
    let found = functions.into_iter().find(|(operator, _)| *operator == function);
    found.expect("each of the language's functions is listed").1 as u64
}

pub extern "C" fn allocate(running: &mut Running, size: u32) -> u64 {
    running.world.heap.allocate(size)
}

/// Takes the bit as a whole register, to show whether the caller has widened it.
extern "C" fn observe(running: &mut Running, value: u64, integer: i32, bit: u32) {
    running.world.observe(value, integer, bit != 0);
}

extern "C" fn meddle(running: &mut Running, value: u64, integer: i32) -> u64 {
    running.world.meddle(value, integer).unwrap_or(THROWN)
}

extern "C" fn bump(running: &mut Running, value: u64) {
    running.world.bump(value);
}

extern "C" fn new_buffer(running: &mut Running, length: i32) -> u64 {
    running.world.new_buffer(length)
}

extern "C" fn mix(_: &mut Running, a: i32, b: i32) -> i32 {
    World::mix(a, b)
}

/// Collects, with the caller's frame and saved registers as the only roots on the stack. A frame of the runtime could
/// hold a stale word that hides a missing one.
struct Collect;

impl Callee for Collect {
    unsafe extern "C" fn call(running: *mut (), saved: *const usize) {
        // SAFETY: the argument is the code's `Running`, which its caller is not using.
        let running = unsafe { &mut *running.cast::<Running>() };
        let words = (running.stack_base - saved.addr()) / size_of::<u64>();
        // SAFETY: the stack between a callee's and a caller's frame is mapped and aligned.
        running.world.collect(unsafe { std::slice::from_raw_parts(saved.cast(), words) });
    }
}

extern "C" fn peek(running: &mut Running, data: u64) -> i32 {
    // SAFETY: `Collect` takes a `Running`.
    unsafe { call_with_saved_registers::<Collect>(std::ptr::from_mut(running).cast()) };
    running.world.heap.read(data, language::VIEWS[0]) as i32
}
