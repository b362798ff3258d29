//! Saves and restores the registers that a callee must preserve: x19 to x29, and the low half of v8 to v15.
//! A compiler may keep a pointer in any of them.

use std::arch::{asm, naked_asm};

use crate::processor::Callee;

/// How many of them there are.
pub(crate) const CALLEE_SAVED: usize = 19;

/// Stores them, and gives the stack pointer.
#[inline(always)]
pub(crate) fn spill_registers(registers: &mut [usize; CALLEE_SAVED]) -> usize {
    let stack_pointer;
    // SAFETY: the instructions only store into `registers` and read the stack pointer.
    unsafe {
        asm!(
            ".irp n, 19,20,21,22,23,24,25,26,27,28,29",
            "str x\\n, [x0], 8",
            ".endr",
            ".irp n, 8,9,10,11,12,13,14,15",
            "str d\\n, [x0], 8",
            ".endr",
            "mov x0, sp",
            inout("x0") registers.as_mut_ptr() as usize => stack_pointer,
        );
    }
    stack_pointer
}

/// Pushes the registers that a callee must preserve, and calls `C` with `data` and the place where they are.
///
/// # Safety
/// `data` is what `C` asks for.
#[unsafe(naked)]
pub unsafe extern "C" fn call_with_saved_registers<C: Callee>(data: *mut ()) {
    // The frame holds d8 to d15, x19 to x28, and the frame record. The directives let a backtrace get past it.
    naked_asm!(
        ".cfi_startproc",
        "stp d8, d9, [sp, -160]!",
        ".cfi_def_cfa_offset 160",
        "stp d10, d11, [sp, 16]",
        "stp d12, d13, [sp, 32]",
        "stp d14, d15, [sp, 48]",
        "stp x19, x20, [sp, 64]",
        "stp x21, x22, [sp, 80]",
        "stp x23, x24, [sp, 96]",
        "stp x25, x26, [sp, 112]",
        "stp x27, x28, [sp, 128]",
        "stp x29, x30, [sp, 144]",
        ".cfi_offset x29, -16",
        ".cfi_offset x30, -8",
        "add x29, sp, 144",
        "mov x1, sp",
        "bl {callee}",
        "ldp x29, x30, [sp, 144]",
        "add sp, sp, 160",
        ".cfi_def_cfa_offset 0",
        ".cfi_restore x29",
        ".cfi_restore x30",
        "ret",
        ".cfi_endproc",
        callee = sym C::call,
    )
}

/// Returns from the [`call_with_saved_registers`] that saved its registers at `saved`.
///
/// # Safety
/// That call is still running, on this stack, and nothing relies on the frames above it being left in order.
#[unsafe(naked)]
pub(crate) unsafe extern "C" fn return_past(saved: *const usize) -> ! {
    naked_asm!(
        "ldp d8, d9, [x0]",
        "ldp d10, d11, [x0, 16]",
        "ldp d12, d13, [x0, 32]",
        "ldp d14, d15, [x0, 48]",
        "ldp x19, x20, [x0, 64]",
        "ldp x21, x22, [x0, 80]",
        "ldp x23, x24, [x0, 96]",
        "ldp x25, x26, [x0, 112]",
        "ldp x27, x28, [x0, 128]",
        "ldp x29, x30, [x0, 144]",
        "add sp, x0, 160",
        "ret",
    )
}
