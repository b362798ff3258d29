//! Saves every register at an exit, so that a stack map can name any of them.

use std::arch::naked_asm;
use std::mem::offset_of;

use crate::processor::ExitTarget;

const LINK_REGISTER: usize = 30;
const FIRST_VECTOR: usize = 64;

/// The registers at an exit, as the trampoline saves them.
#[repr(C)]
pub struct SavedRegisters {
    /// x0 to x30 and the stack pointer, which is also their DWARF order.
    general: [u64; 32],
    /// The low half of v0 to v31.
    vector: [u64; 32],
}

impl SavedRegisters {
    /// Whether the register with this DWARF number is saved. The call itself overwrites x16, x17 and x30.
    pub fn has(dwarf_number: u16) -> bool {
        matches!(dwarf_number, 0..=15 | 18..=29 | 31 | 64..=95)
    }

    /// The low 64 bits of a register that it [has](Self::has).
    pub fn get(&self, dwarf_number: u16) -> u64 {
        match usize::from(dwarf_number) {
            number @ ..FIRST_VECTOR => self.general[number],
            number => self.vector[number - FIRST_VECTOR],
        }
    }

    /// The address just past the patch point.
    pub fn return_address(&self) -> usize {
        self.general[LINK_REGISTER] as usize
    }
}

/// Saves the registers and calls `T::leave`, whose first two arguments are in place.
#[unsafe(naked)]
unsafe extern "C" fn save<T: ExitTarget>() {
    naked_asm!(
        "sub sp, sp, {size}",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30",
        "str x\\n, [sp, 8 * \\n]",
        ".endr",
        // The stack pointer as it was before the call.
        "add x2, sp, {size}",
        "str x2, [sp, 8 * 31]",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
        "str d\\n, [sp, {vector} + 8 * \\n]",
        ".endr",
        "mov x2, sp",
        "bl {leave}",
        "ldr x30, [sp, 8 * 30]",
        "add sp, sp, {size}",
        "ret",
        size = const size_of::<SavedRegisters>(),
        vector = const offset_of!(SavedRegisters, vector),
        leave = sym T::leave,
    )
}

/// The address for a patch point to call. It saves the registers, and calls `T`.
pub fn exit_trampoline<T: ExitTarget>() -> usize {
    save::<T> as *const () as usize
}
