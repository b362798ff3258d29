//! Wipes stale pointers off the native stack.
//!
//! A frame has slots that it never writes, and the collector takes what earlier frames left there for roots. If a
//! function is called over and over at one depth, such a word stays for good. One that points to an old node of a
//! queue then keeps every later node.

use super::{Entry, FeedbackCell};
use crate::{Value, Vm, layout};

/// Several frames deep, and well within the reserve below the stack's limit.
const SCRUBBED_BYTES: usize = 4096;

/// Zeroes the stack where the next callee will have its frame.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn scrub_stack() {
    // SAFETY: without `nostack`, the compiler keeps nothing below the stack pointer.
    unsafe {
        std::arch::asm!(
            "lea rdi, [rsp - {bytes}]",
            "rep stosb",
            bytes = const SCRUBBED_BYTES,
            inout("rcx") SCRUBBED_BYTES => _, out("rdi") _, in("rax") 0,
        );
    }
}

/// This misses the first few words.
#[cfg(not(target_arch = "x86_64"))]
#[inline(never)]
pub(crate) fn scrub_stack() {
    std::hint::black_box(&mut [0_u8; SCRUBBED_BYTES]);
}

#[cfg(target_arch = "x86_64")]
impl FeedbackCell {
    /// Makes the next call start on a zeroed stack.
    pub fn scrub_before_next_call(self) {
        if !std::ptr::fn_addr_eq(self.entry(), scrub_and_enter as Entry) {
            self.fields().entry_after_scrub.set(self.fields().entry.replace(scrub_and_enter));
        }
    }
}

/// It has no frame, so the function's own frame lies just where it usually does.
#[cfg(target_arch = "x86_64")]
#[unsafe(naked)]
unsafe extern "C" fn scrub_and_enter(_: *mut Vm, _: Value, _: Value, _: Value, _: usize, _: *const Value) -> Value {
    // It changes only scratch registers that hold no argument, and stack that is not in use.
    std::arch::naked_asm!(
        "lea rax, [rsp - {bytes}]",
        "2:",
        "mov qword ptr [rax], 0",
        "add rax, 8",
        "cmp rax, rsp",
        "jb 2b",
        // The second argument is the callee. If it has been specialized, older code still calls it through its family,
        // so either cell may have led here. A saved entry is good only while its cell leads here.
        "lea r11, [rip + {this}]",
        "mov r10, [rsi + {cell}]",
        "mov r10, [r10 + {family}]",
        "call 3f",
        "mov r10, [rsi + {cell}]",
        "call 3f",
        "jmp [r10 + {entry}]",
        "3:",
        "cmp [r10 + {entry}], r11",
        "jne 4f",
        "mov rax, [r10 + {saved}]",
        "mov [r10 + {entry}], rax",
        "4:",
        "ret",
        this = sym scrub_and_enter,
        family = const layout::CELL_FAMILY,
        bytes = const SCRUBBED_BYTES,
        cell = const layout::FUNCTION_CELL,
        saved = const std::mem::offset_of!(super::CellFields, entry_after_scrub),
        entry = const layout::CELL_ENTRY,
    );
}
