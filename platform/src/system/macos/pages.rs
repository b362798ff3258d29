//! Pages for data and stacks.

use std::io;
use std::ops::Range;

use crate::system::posix::pages::{PRIVATE, READ_WRITE, map_over};
pub(crate) use crate::system::posix::pages::{address_space_limit, forbid, map_data, unmap};

/// Like [`map_data`], for a stack of which most is never touched. This system sets no memory aside for either.
pub(crate) fn map_stack(size: usize) -> io::Result<usize> {
    map_data(size)
}

/// Gives the memory of the pages back to the system. They can still be used.
///
/// `MADV_DONTNEED` frees nothing here, and `MADV_FREE_REUSABLE` wants a second call before each page's next use.
///
/// # Safety
/// The caller owns the pages, and nothing needs what they hold.
pub(crate) unsafe fn release(pages: Range<usize>) {
    // SAFETY: the caller's promise. If the system cannot map new pages, it keeps the old ones.
    _ = unsafe { map_over(pages, READ_WRITE, PRIVATE) };
}

/// Apple silicon gives programs no huge pages.
pub(crate) fn prefer_huge(_pages: Range<usize>) {}
