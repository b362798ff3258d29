//! Pages for data and stacks.

use std::io;
use std::ops::Range;

use crate::system::posix::pages::{PRIVATE, READ_WRITE, advise, map_anywhere};
pub(crate) use crate::system::posix::pages::{address_space_limit, forbid, map_data, unmap};

/// Like [`map_data`], for a stack of which most is never touched.
pub(crate) fn map_stack(size: usize) -> io::Result<usize> {
    map_anywhere(size, READ_WRITE, PRIVATE | libc::MAP_STACK | libc::MAP_NORESERVE)
}

/// Gives the memory of the pages back to the system. They can still be used.
///
/// # Safety
/// The caller owns the pages, and nothing needs what they hold.
pub(crate) unsafe fn release(pages: Range<usize>) {
    // SAFETY: the caller's promise.
    unsafe { advise(pages, libc::MADV_DONTNEED) };
}

/// Asks for huge pages, which the system need not give.
pub(crate) fn prefer_huge(pages: Range<usize>) {
    // SAFETY: this advice changes neither contents nor access.
    unsafe { advise(pages, libc::MADV_HUGEPAGE) };
}
