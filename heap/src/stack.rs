//! Shows the running thread's stack and registers as plain words.

use std::arch::asm;
use std::ops::Range;

/// The addresses of the stack that this thread started on, if the system tells.
#[inline]
pub fn thread_stack() -> Option<Range<usize>> {
    thread_local!(static STACK: Option<Range<usize>> = ask_for_thread_stack());
    STACK.with(Clone::clone)
}

#[cfg(target_os = "linux")]
fn ask_for_thread_stack() -> Option<Range<usize>> {
    let mut attributes = std::mem::MaybeUninit::uninit();
    let mut start = std::ptr::null_mut();
    let mut size = 0;
    // SAFETY: the pointers are to local variables, and the attributes are used only once they have been filled.
    let status = unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
            return None;
        }
        let status = libc::pthread_attr_getstack(attributes.as_ptr(), &raw mut start, &raw mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        status
    };
    (status == 0).then(|| start as usize..start as usize + size)
}

#[cfg(not(target_os = "linux"))]
fn ask_for_thread_stack() -> Option<Range<usize>> {
    None
}

/// Calls `scan` with the callee-saved registers, and with the stack from here up to `base`.
///
/// # Safety
/// `base` is an address in the frame of one of this call's callers, on the same stack.
#[inline(never)]
pub unsafe fn with_native_stack<R>(base: usize, scan: impl FnOnce(&[usize], &[usize]) -> R) -> R {
    let mut registers = [0_usize; 12];
    let top: usize;
    // A register that this function has reused was first saved in its frame, which the scan covers.
    // SAFETY: the instructions only store into `registers` and read the stack pointer.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        asm!(
            "mov [rdi], rbx", "mov [rdi + 8], rbp", "mov [rdi + 16], r12", "mov [rdi + 24], r13",
            "mov [rdi + 32], r14", "mov [rdi + 40], r15", "mov rax, rsp",
            in("rdi") registers.as_mut_ptr(), out("rax") top,
        );
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]", "stp x25, x26, [x0, 48]",
            "stp x27, x28, [x0, 64]", "str x29, [x0, 80]", "mov x1, sp",
            in("x0") registers.as_mut_ptr(), out("x1") top,
        );
    }
    // SAFETY: everything between the stack pointer and a caller's frame is mapped and aligned.
    let stack = unsafe { std::slice::from_raw_parts(top as *const usize, (base - top) / size_of::<usize>()) };
    scan(&registers, stack)
}
