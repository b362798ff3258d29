//! Pages for code, as Apple's "Porting just-in-time compilers to Apple silicon" asks for them.
//!
//! The region is mapped once, with `MAP_JIT`, and its access never changes. Instead each thread can either write all of
//! it or run all of it. A program with the hardened runtime needs the entitlement `com.apple.security.cs.allow-jit`.

use std::cell::Cell;
use std::ffi::c_void;
use std::io;
use std::ops::Range;

use crate::system::posix::pages::{PRIVATE, READ_WRITE, advise, map_anywhere};

unsafe extern "C" {
    fn sys_icache_invalidate(start: *mut c_void, length: usize);
}

/// Addresses for code, with no memory yet.
pub(crate) fn reserve(size: usize) -> io::Result<usize> {
    map_anywhere(size, READ_WRITE | libc::PROT_EXEC, PRIVATE | libc::MAP_JIT)
}

/// Makes reserved pages ready to be written.
///
/// # Safety
/// The caller owns the pages, and no thread is running them.
pub(crate) unsafe fn begin_writing(pages: Range<usize>) -> io::Result<()> {
    // SAFETY: this advice only makes the pages count as the process's again.
    unsafe { advise(pages, libc::MADV_FREE_REUSE) };
    Ok(())
}

/// Runs `write`, which may write to the pages that are ready for that, and must run no code of the region.
pub(crate) fn while_writing<T>(write: impl FnOnce() -> T) -> T {
    thread_local!(static IS_WRITING: Cell<bool> = const { Cell::new(false) });
    /// Gives whether the thread was writing before.
    fn set_writing(is_writing: bool) -> bool {
        // SAFETY: it takes no pointer, and concerns only this thread.
        unsafe { libc::pthread_jit_write_protect_np((!is_writing).into()) };
        IS_WRITING.replace(is_writing)
    }
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            set_writing(self.0);
        }
    }
    let _restore = Restore(set_writing(true));
    write()
}

/// Lets any thread run what the pages hold now.
///
/// # Safety
/// The caller owns the pages, and nothing writes them any more.
pub(crate) unsafe fn finish_writing(pages: Range<usize>) -> io::Result<()> {
    // SAFETY: the pages are mapped.
    unsafe { sys_icache_invalidate(pages.start as _, pages.len()) };
    Ok(())
}

/// Makes the pages merely reserved again. They are zeroed, because the system takes their memory only when it needs it,
/// and because a stale jump to a zero faults.
///
/// # Safety
/// The caller owns the pages, and nothing uses them any more.
pub(crate) unsafe fn discard(pages: Range<usize>) -> io::Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        while_writing(|| (pages.start as *mut u8).write_bytes(0, pages.len()));
        finish_writing(pages.clone())?;
        advise(pages, libc::MADV_FREE_REUSABLE);
    }
    Ok(())
}
