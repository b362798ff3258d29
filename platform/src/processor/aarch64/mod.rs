//! AArch64, with the procedure call standard AAPCS64. Apple's variant preserves the same registers.

mod cache;
mod exit;
pub mod llvm;
mod registers;

use std::arch::asm;

pub use cache::{SEES_NEW_CODE, flush_instruction_cache};
pub use exit::{SavedRegisters, exit_trampoline};
pub use registers::call_with_saved_registers;
pub(crate) use registers::{CALLEE_SAVED, return_past, spill_registers};

/// Starts to bring the memory at `address` into the cache.
#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: a prefetch only hints, and does not fault on any address.
    unsafe { asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags)) };
}

/// Zeroes the stack where the next callee will have its frame. That much of it must be left.
#[inline(always)]
pub fn zero_stack_below<const BYTES: usize>() {
    const { assert!(BYTES <= 4096, "more could reach past the stack's guard page") };
    const { assert!(BYTES > 0 && BYTES.is_multiple_of(32), "the loop stores 32 bytes at a time") };
    // SAFETY: without `nostack`, the compiler keeps nothing below the stack pointer.
    unsafe {
        asm!(
            "sub {place}, sp, {bytes}",
            "2:",
            "stp xzr, xzr, [{place}, 16]",
            "stp xzr, xzr, [{place}], 32",
            "cmp sp, {place}",
            "b.ne 2b",
            bytes = const BYTES,
            place = out(reg) _,
        );
    }
}

/// The address in `word`, if that is a return address. A function may have signed it in its upper bits before saving it.
#[inline(always)]
pub fn return_address_in(mut word: usize) -> usize {
    // SAFETY: this is `xpaclri`, which changes only x30, and does nothing on a core that cannot sign.
    unsafe { asm!("hint 7", inout("lr") word, options(pure, nomem, nostack, preserves_flags)) };
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only a core with pointer authentication signs, such as QEMU's `max`.
    #[test]
    fn a_signed_return_address_is_recognized() {
        let address = prefetch as *const () as usize;
        let sign = |modifier: usize| {
            let mut signed = address;
            // SAFETY: this is `pacia1716`, which changes only x17.
            unsafe { asm!("hint 8", inout("x17") signed, in("x16") modifier, options(nomem, nostack)) };
            signed
        };
        let signed: Vec<usize> = (0..16).map(sign).collect();
        assert_eq!(signed.iter().any(|&word| word != address), std::arch::is_aarch64_feature_detected!("paca"));
        assert!(signed.into_iter().all(|word| return_address_in(word) == address));
    }
}
