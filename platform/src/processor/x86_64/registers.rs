//! Saves and restores the registers that a callee must preserve.

use std::arch::{asm, naked_asm};

use crate::processor::Callee;

/// How many of them there are.
pub(crate) const CALLEE_SAVED: usize = 6;

/// Stores them, and gives the stack pointer.
#[inline(always)]
pub(crate) fn spill_registers(registers: &mut [usize; CALLEE_SAVED]) -> usize {
    let stack_pointer;
    // SAFETY: the instructions only store into `registers` and read the stack pointer.
    unsafe {
        asm!(
            "mov [rdi], rbx",
            "mov [rdi + 8], rbp",
            "mov [rdi + 16], r12",
            "mov [rdi + 24], r13",
            "mov [rdi + 32], r14",
            "mov [rdi + 40], r15",
            "mov rax, rsp",
            in("rdi") registers.as_mut_ptr(),
            out("rax") stack_pointer,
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
    // The directives let a backtrace get past this frame. The zero aligns the stack.
    naked_asm!(
        ".cfi_startproc",
        ".irp name, rbp,rbx,r12,r13,r14,r15",
        "push \\name",
        ".cfi_adjust_cfa_offset 8",
        ".cfi_rel_offset \\name, 0",
        ".endr",
        "push 0",
        ".cfi_adjust_cfa_offset 8",
        "mov rsi, rsp",
        "call {callee}",
        "add rsp, 56",
        ".cfi_adjust_cfa_offset -56",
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
    naked_asm!("lea rsp, [rdi + 8]", ".irp name, r15,r14,r13,r12,rbx,rbp", "pop \\name", ".endr", "ret")
}
