//! All that depends on the processor: the exit trampoline and the numbering of registers.

#[cfg(not(all(target_arch = "x86_64", unix)))]
compile_error!("the LLVM back end supports only x86-64 with the System V convention");

use std::arch::naked_asm;

/// A patch point's `movabs r11, target; call r11`.
pub(crate) const PATCH_POINT_BYTES: u32 = 13;

/// The intrinsic that rounds a float toward zero, and gives the least word if that does not fit.
pub(crate) const TRUNCATE_FLOAT: &str = "llvm.x86.sse2.cvttsd2si64";

/// The registers at an exit, as the trampoline saves them.
#[repr(C)]
pub(crate) struct SavedRegisters {
    /// By DWARF number.
    general: [u64; 16],
    /// The low lane of xmm0 to xmm31.
    vector: [u64; 32],
    _alignment: u64,
    /// Just past the patch point.
    pub return_address: usize,
}

impl SavedRegisters {
    pub fn get(&self, dwarf_number: u16) -> u64 {
        match usize::from(dwarf_number) {
            number @ 0..=15 => self.general[number],
            number @ 17..=32 => self.vector[number - 17],
            number => self.vector[number - 67 + 16],
        }
    }

    pub fn knows(dwarf_number: u16) -> bool {
        matches!(dwarf_number, 0..=15 | 17..=32 | 67..=82)
    }
}

/// Saves the registers and calls `exit::leave(table, guard, registers)`, whose first two arguments are in place.
macro_rules! trampoline {
    ($name:ident, $save_more:literal) => {
        #[unsafe(naked)]
        extern "C" fn $name() {
            naked_asm!(
                "sub rsp, {size}",
                ".set .Lplace, 0",
                ".irp name, rax,rdx,rcx,rbx,rsi,rdi,rbp,rsp,r8,r9,r10,r11,r12,r13,r14,r15",
                "mov [rsp + .Lplace], \\name",
                ".set .Lplace, .Lplace + 8",
                ".endr",
                "add qword ptr [rsp + 56], {size} + 8",
                ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
                "movq qword ptr [rsp + 128 + 8 * \\n], xmm\\n",
                ".endr",
                $save_more,
                "mov rdx, rsp",
                "call {leave}",
                "add rsp, {size}",
                "ret",
                size = const std::mem::offset_of!(SavedRegisters, return_address),
                leave = sym crate::exit::leave,
            )
        }
    };
}

trampoline!(save_sse, "");
trampoline!(
    save_avx512,
    ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\nvmovq qword ptr [rsp + 128 + 8 * \\n], xmm\\n\n.endr"
);

/// The trampoline that saves the registers this processor has.
pub(crate) fn trampoline() -> usize {
    (if is_x86_feature_detected!("avx512f") { save_avx512 } else { save_sse }) as *const () as usize
}

/// The host's features, without those that add registers which the trampoline does not save.
///
/// With AVX-512, a choice between two floats goes through a mask register, where a branch would be predicted.
pub(crate) fn usable_features(host: &str, vectorize: bool) -> String {
    let features = host.replace("+egpr", "-egpr");
    if vectorize { features } else { features + ",-avx512f" }
}
