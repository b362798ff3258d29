//! The running thread's stack: where it is, and what it and the registers hold.

use std::ops::Range;

use crate::{fiber, processor, system};

/// The addresses of the stack that this thread started on, if the system tells.
fn thread_stack() -> Option<Range<usize>> {
    thread_local!(static STACK: Option<Range<usize>> = system::stack_of_thread());
    STACK.with(Clone::clone)
}

/// How much of the running stack is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    /// This many bytes.
    Bytes(usize),
    /// The system does not tell.
    Untold,
    /// The stack is neither the thread's nor one that this crate or `stacker` has made, so nothing is known of it.
    Foreign,
}

/// How much of the running stack is left.
#[inline(never)]
pub fn room() -> Room {
    /// More than lies between two frames that are next to each other.
    const SLACK: usize = 4096;
    let marker = 0_u8;
    let here = (&raw const marker).addr();
    let fiber = fiber::current_stack();
    if fiber.contains(&here) {
        return Room::Bytes(here - fiber.start);
    }
    let Some(left) = stacker::remaining_stack() else { return Room::Untold };
    // On a stack that it does not know, `stacker` gives the distance to the end of the thread's.
    let is_foreign = |thread: Range<usize>| {
        !thread.contains(&here) && (left == 0 || here.saturating_sub(left).abs_diff(thread.start) < SLACK)
    };
    if thread_stack().is_some_and(is_foreign) { Room::Foreign } else { Room::Bytes(left) }
}

/// Runs `run` on this stack if that has `needed` bytes left, and else on a new one of `size`.
pub fn with_room<T>(needed: usize, size: usize, run: impl FnOnce() -> T) -> T {
    if matches!(room(), Room::Bytes(left) if left >= needed) { run() } else { stacker::grow(size, run) }
}

/// Calls `scan` with the callee-saved registers, and with the stack from here up to `base`.
///
/// # Safety
/// `base` is an address in the frame of one of this call's callers, on the same stack.
#[inline(never)]
pub unsafe fn with_native_stack<R>(base: usize, scan: impl FnOnce(&[usize], &[usize]) -> R) -> R {
    // A register that this function has reused was first saved in its frame, which the scan covers.
    let mut registers = [0; processor::CALLEE_SAVED];
    let top = processor::spill_registers(&mut registers);
    // SAFETY: everything between the stack pointer and a caller's frame is mapped and aligned.
    let stack = unsafe { std::slice::from_raw_parts(top as *const usize, (base - top) / size_of::<usize>()) };
    scan(&registers, stack)
}
