//! The running thread's stack: where it is, and what it and the registers hold.

use std::ops::Range;

use crate::{processor, system};

/// The addresses of the stack that this thread started on, if the system tells.
#[inline]
pub fn thread_stack() -> Option<Range<usize>> {
    thread_local!(static STACK: Option<Range<usize>> = system::stack_of_thread());
    STACK.with(Clone::clone)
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
