//! What differs between processors.

cfg_select! {
    target_arch = "x86_64" => {
        mod x86_64;
        pub use x86_64::*;
    }
    all(target_arch = "aarch64", target_endian = "little", target_pointer_width = "64") => {
        mod aarch64;
        pub use aarch64::*;
    }
    _ => {
        compile_error!("Fanjet runs only on x86-64 and AArch64");
    }
}

/// What [`call_with_saved_registers`] calls.
pub trait Callee {
    /// `saved` is the address of the registers, which lie directly below the caller's frame.
    ///
    /// # Safety
    /// `data` is what the implementation asks for.
    unsafe extern "C" fn call(data: *mut (), saved: *const usize);
}

/// What an [`exit_trampoline`] calls.
pub trait ExitTarget {
    /// `data` and `number` are the patch point's two arguments, and the result is its result.
    ///
    /// # Safety
    /// `data` is what the implementation asks for, and the frame that `registers` belong to is still on the stack.
    unsafe extern "C" fn leave(data: *const (), number: u32, registers: &SavedRegisters) -> u64;
}
