//! The calls that map and protect memory. Each range that they are given is of whole pages.

use std::ffi::{c_int, c_void};
use std::io;
use std::ops::Range;

pub(in crate::system) const PRIVATE: c_int = libc::MAP_PRIVATE | libc::MAP_ANON;
pub(in crate::system) const READ_WRITE: c_int = libc::PROT_READ | libc::PROT_WRITE;

/// The bytes in a page of this machine.
pub fn page_size() -> usize {
    // SAFETY: it takes no pointer, and cannot fail for this name.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// The system would round a length up, and so change what lies behind the range. Each call gets its address from here.
fn start_of(pages: &Range<usize>) -> *mut c_void {
    let page = page_size();
    assert!(pages.start.is_multiple_of(page) && pages.end.is_multiple_of(page), "{pages:x?} is not whole pages");
    pages.start as _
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

pub(in crate::system) fn map_anywhere(size: usize, access: c_int, flags: c_int) -> io::Result<usize> {
    // SAFETY: an anonymous mapping at an address of the kernel's choice disturbs nothing.
    mapped(unsafe { libc::mmap(std::ptr::null_mut(), size, access, flags, -1, 0) })
}

/// Puts new zeroed pages in the place of these.
///
/// # Safety
/// The caller owns the pages, and nothing needs what they hold.
pub(in crate::system) unsafe fn map_over(pages: Range<usize>, access: c_int, flags: c_int) -> io::Result<()> {
    // SAFETY: the caller's promise.
    mapped(unsafe { libc::mmap(start_of(&pages), pages.len(), access, flags | libc::MAP_FIXED, -1, 0) }).map(drop)
}

fn mapped(start: *mut c_void) -> io::Result<usize> {
    if start == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(start as usize) }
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
pub(in crate::system) unsafe fn protect(pages: Range<usize>, access: c_int) -> io::Result<()> {
    // SAFETY: the caller's promise.
    if unsafe { libc::mprotect(start_of(&pages), pages.len(), access) } == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

/// The system is free to ignore advice, so a failure is not reported.
///
/// # Safety
/// If the advice can lose what the pages hold, the caller owns them, and nothing needs that.
pub(in crate::system) unsafe fn advise(pages: Range<usize>, advice: c_int) {
    // SAFETY: the caller's promise.
    unsafe { libc::madvise(start_of(&pages), pages.len(), advice) };
}

/// # Safety
/// The caller owns the pages, and nothing uses them any more.
pub(crate) unsafe fn unmap(pages: Range<usize>) {
    // SAFETY: the caller's promise.
    unsafe { libc::munmap(start_of(&pages), pages.len()) };
}
