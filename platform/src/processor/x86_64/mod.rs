//! x86-64, with the System V calling convention.

mod exit;
pub mod llvm;
mod registers;

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
use std::ops::Range;

pub use exit::{SavedRegisters, exit_trampoline};
pub use registers::call_with_saved_registers;
pub(crate) use registers::{CALLEE_SAVED, return_past, spill_registers};

/// Starts to bring the memory at `address` into the cache.
#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: a prefetch only hints, and does not fault on any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address as *const i8) };
}

/// Zeroes the stack where the next callee will have its frame. That much of it must be left.
#[inline(always)]
pub fn zero_stack_below<const BYTES: usize>() {
    const { assert!(BYTES <= 4096, "more could reach past the stack's guard page") };
    // SAFETY: without `nostack`, the compiler keeps nothing below the stack pointer.
    unsafe {
        std::arch::asm!(
            "lea rdi, [rsp - {bytes}]",
            "rep stosb",
            bytes = const BYTES,
            inout("rcx") BYTES => _,
            out("rdi") _,
            in("rax") 0,
        );
    }
}

/// The address in `word`, if that is a return address. Here they are saved as they are.
#[inline(always)]
pub fn return_address_in(word: usize) -> usize {
    word
}

/// Whether a core runs new code at an old address as it is now, without first being interrupted.
pub const SEES_NEW_CODE: bool = true;

/// Lets every core's cache see the instructions that were just written. Here the hardware sees to that.
///
/// # Safety
/// The range is mapped and readable.
pub unsafe fn flush_instruction_cache(_code: Range<usize>) {}
