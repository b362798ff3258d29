//! Saves every register at an exit, so that a stack map can name any of them.

use std::arch::naked_asm;

use crate::processor::ExitTarget;

/// The registers at an exit, as the trampoline saves them.
#[repr(C)]
pub struct SavedRegisters {
    /// By DWARF number.
    general: [u64; 16],
    /// The low lane of xmm0 to xmm31.
    vector: [u64; 32],
    _alignment: u64,
    return_address: usize,
}

impl SavedRegisters {
    /// Whether the register with this DWARF number is saved.
    pub fn has(dwarf_number: u16) -> bool {
        matches!(dwarf_number, 0..=15 | 17..=32 | 67..=82)
    }

    /// The low 64 bits of a register that it [has](Self::has).
    pub fn get(&self, dwarf_number: u16) -> u64 {
        match usize::from(dwarf_number) {
            number @ 0..=15 => self.general[number],
            number @ 17..=32 => self.vector[number - 17],
            number => self.vector[number - 67 + 16],
        }
    }

    /// The address just past the patch point.
    pub fn return_address(&self) -> usize {
        self.return_address
    }
}

/// Saves the registers and calls `T::leave`, whose first two arguments are in place.
macro_rules! trampoline {
    ($name:ident, $vector_registers:literal) => {
        #[unsafe(naked)]
        unsafe extern "C" fn $name<T: ExitTarget>() {
            naked_asm!(
                "sub rsp, {size}",
                ".set .Lplace, 0",
                ".irp name, rax,rdx,rcx,rbx,rsi,rdi,rbp,rsp,r8,r9,r10,r11,r12,r13,r14,r15",
                "mov [rsp + .Lplace], \\name",
                ".set .Lplace, .Lplace + 8",
                ".endr",
                // The stack pointer as it was before the call.
                "add qword ptr [rsp + 56], {size} + 8",
                concat!(".irp n, ", $vector_registers),
                ".if \\n < 16",
                "movq qword ptr [rsp + 128 + 8 * \\n], xmm\\n",
                ".else",
                "vmovq qword ptr [rsp + 128 + 8 * \\n], xmm\\n",
                ".endif",
                ".endr",
                "mov rdx, rsp",
                "call {leave}",
                "add rsp, {size}",
                "ret",
                size = const std::mem::offset_of!(SavedRegisters, return_address),
                leave = sym T::leave,
            )
        }
    };
}

trampoline!(save_sse, "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15");
trampoline!(save_avx512, "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31");

/// The address for a patch point to call. It saves the registers that this processor has, and calls `T`.
pub fn exit_trampoline<T: ExitTarget>() -> usize {
    let trampoline = if is_x86_feature_detected!("avx512f") { save_avx512::<T> } else { save_sse::<T> };
    trampoline as *const () as usize
}
