//! Makes instructions that were written as data visible as instructions.

use std::arch::asm;
use std::ops::Range;

/// Whether a core runs new code at an old address as it is now, without first being interrupted.
pub const SEES_NEW_CODE: bool = false;

/// Writes `code` back from the data cache, and drops it from the instruction cache of every core.
///
/// # Safety
/// The range is mapped and readable, and the system lets programs read `ctr_el0`. Linux does, and macOS does not.
pub unsafe fn flush_instruction_cache(code: Range<usize>) {
    let cache_type: usize;
    // SAFETY: the caller's promise.
    unsafe { asm!("mrs {}, ctr_el0", out(reg) cache_type, options(nomem, nostack, preserves_flags)) };
    // Each field is the logarithm of the number of 4-byte words in the shortest line.
    let lines = |field: usize| {
        let line = 4 << (cache_type >> field & 0xf);
        (code.start - code.start % line..code.end).step_by(line)
    };
    // SAFETY: these change no contents, and the caller promises that the addresses are mapped.
    unsafe {
        for line in lines(16) {
            asm!("dc cvau, {}", in(reg) line, options(nostack, preserves_flags));
        }
        asm!("dsb ish", options(nostack, preserves_flags));
        for line in lines(0) {
            asm!("ic ivau, {}", in(reg) line, options(nostack, preserves_flags));
        }
        asm!("dsb ish", "isb", options(nostack, preserves_flags));
    }
}
