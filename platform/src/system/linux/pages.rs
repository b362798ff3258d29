//! The calls that map and protect memory. Each range that they are given is of whole pages.

use std::ffi::{c_int, c_void};
use std::io;
use std::ops::Range;

const PRIVATE: c_int = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
const READ_WRITE: c_int = libc::PROT_READ | libc::PROT_WRITE;

/// The bytes in a page of this machine.
pub fn page_size() -> usize {
    // SAFETY: it takes no pointer, and cannot fail for this name.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// How many bytes of addresses the process may have in all, if that is limited.
pub(crate) fn address_space_limit() -> Option<usize> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to a local variable.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &raw mut limit) };
    if limit.rlim_cur == libc::RLIM_INFINITY { None } else { Some(limit.rlim_cur as usize) }
}

/// New zeroed pages that can be read and written.
pub(crate) fn map_data(size: usize) -> io::Result<usize> {
    map_anywhere(size, READ_WRITE, PRIVATE)
}

/// Like [`map_data`], for a stack of which most is never touched.
pub(crate) fn map_stack(size: usize) -> io::Result<usize> {
    map_anywhere(size, READ_WRITE, PRIVATE | libc::MAP_STACK | libc::MAP_NORESERVE)
}

/// Addresses for code, with no access and no memory yet.
pub(crate) fn reserve_for_code(size: usize) -> io::Result<usize> {
    map_anywhere(size, libc::PROT_NONE, PRIVATE | libc::MAP_NORESERVE)
}

fn map_anywhere(size: usize, access: c_int, flags: c_int) -> io::Result<usize> {
    // SAFETY: an anonymous mapping at an address of the kernel's choice disturbs nothing.
    mapped(unsafe { libc::mmap(std::ptr::null_mut(), size, access, flags, -1, 0) })
}

fn mapped(start: *mut c_void) -> io::Result<usize> {
    if start == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(start as usize) }
}

/// Lets this thread write code into reserved pages.
///
/// # Safety
/// The caller owns the pages, and no thread is running them.
pub(crate) unsafe fn begin_writing_code(pages: Range<usize>) -> io::Result<()> {
    // SAFETY: the caller's promise.
    unsafe { protect(pages, READ_WRITE) }
}

/// Makes the pages executable and read-only.
///
/// # Safety
/// The caller owns the pages, and nothing writes them any more.
pub(crate) unsafe fn finish_writing_code(pages: Range<usize>) -> io::Result<()> {
    // SAFETY: the caller's promise.
    unsafe { protect(pages, libc::PROT_READ | libc::PROT_EXEC) }
}

/// Makes pages of code merely reserved again. One call both frees their memory and makes a stale jump fault.
///
/// # Safety
/// The caller owns the pages, and nothing uses them any more.
pub(crate) unsafe fn discard_code(pages: Range<usize>) -> io::Result<()> {
    let flags = PRIVATE | libc::MAP_NORESERVE | libc::MAP_FIXED;
    // SAFETY: the caller's promise.
    mapped(unsafe { libc::mmap(pages.start as _, pages.len(), libc::PROT_NONE, flags, -1, 0) }).map(drop)
}

/// Makes every access to the pages fault.
///
/// # Safety
/// The caller owns the pages, and nothing uses them.
pub(crate) unsafe fn forbid(pages: Range<usize>) -> io::Result<()> {
    // SAFETY: the caller's promise.
    unsafe { protect(pages, libc::PROT_NONE) }
}

/// # Safety
/// The caller owns the pages, and nothing needs an access that this takes away.
unsafe fn protect(pages: Range<usize>, access: c_int) -> io::Result<()> {
    // SAFETY: the caller's promise.
    if unsafe { libc::mprotect(pages.start as _, pages.len(), access) } == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

/// Gives the memory of the pages back to the system. They can still be used.
///
/// # Safety
/// The caller owns the pages, and nothing needs what they hold.
pub(crate) unsafe fn release(pages: Range<usize>) {
    // SAFETY: the caller's promise.
    unsafe { libc::madvise(pages.start as _, pages.len(), libc::MADV_DONTNEED) };
}

/// Asks for huge pages, which the system need not give.
pub(crate) fn prefer_huge(pages: Range<usize>) {
    // SAFETY: this advice changes neither contents nor access.
    unsafe { libc::madvise(pages.start as _, pages.len(), libc::MADV_HUGEPAGE) };
}

/// # Safety
/// The caller owns the pages, and nothing uses them any more.
pub(crate) unsafe fn unmap(pages: Range<usize>) {
    // SAFETY: the caller's promise.
    unsafe { libc::munmap(pages.start as _, pages.len()) };
}
