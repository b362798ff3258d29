//! Memory for data, straight from the system.

use std::io;
use std::ops::Range;

use crate::system::{page_size, pages};

/// Zeroed pages that can be read and written until this is dropped. Only those that are touched take memory.
#[derive(Debug)]
pub struct Mapping(Range<usize>);

impl Mapping {
    /// `size` bytes, at a multiple of `size`.
    ///
    /// # Panics
    /// If `size` is not a whole number of pages.
    pub fn aligned(size: usize) -> io::Result<Self> {
        assert!(size.is_multiple_of(page_size()), "a mapping is a whole number of pages");
        let mapped = pages::map_data(size.saturating_mul(2))?;
        let start = mapped.next_multiple_of(size);
        for excess in [mapped..start, start + size..mapped + 2 * size] {
            if !excess.is_empty() {
                // SAFETY: the pages lie in the new mapping, which nothing uses yet.
                unsafe { pages::unmap(excess) };
            }
        }
        Ok(Self(start..start + size))
    }

    /// Room for a stack of at least `size` bytes, and below that at least `guard` bytes which fault.
    pub fn stack(size: usize, guard: usize) -> io::Result<Self> {
        let whole = |bytes: usize| bytes.checked_next_multiple_of(page_size()).ok_or(io::ErrorKind::OutOfMemory);
        let guard = whole(guard)?;
        let size = whole(size.saturating_add(guard))?;
        let start = pages::map_stack(size)?;
        let stack = Self(start..start + size);
        // SAFETY: the pages are the start of the new mapping, which nothing uses yet.
        unsafe { pages::forbid(start..start + guard)? };
        Ok(stack)
    }

    /// Its first address.
    #[inline]
    pub fn start(&self) -> usize {
        self.0.start
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// Asks for huge pages, which are quicker to reach but take their memory all at once.
    pub fn prefer_huge_pages(&self) {
        pages::prefer_huge(self.0.clone());
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the pages are this mapping's, and whoever has their addresses must not outlive it.
        unsafe { pages::unmap(self.0.clone()) };
    }
}

/// Gives the system the memory of each page that lies wholly in `unused`. The bytes around it stay as they are,
/// whatever the size of a page. Those within it can still be used, and may or may not have become zero.
///
/// # Safety
/// The range lies in the caller's [`Mapping`]s, and nothing needs what it holds.
pub unsafe fn release(unused: Range<usize>) {
    let whole = whole_pages(unused, page_size());
    if !whole.is_empty() {
        // SAFETY: the pages lie within the caller's range.
        unsafe { pages::release(whole) };
    }
}

fn whole_pages(range: Range<usize>, page_size: usize) -> Range<usize> {
    range.start.next_multiple_of(page_size)..range.end - range.end % page_size
}

#[cfg(test)]
mod tests {
    use super::*;

    const KB: usize = 1024;

    #[test]
    fn large_pages_are_rounded_inward() {
        assert_eq!(whole_pages(16 * KB..144 * KB, 64 * KB), 64 * KB..128 * KB);
        assert_eq!(whole_pages(64 * KB..128 * KB, 64 * KB), 64 * KB..128 * KB);
        assert!(whole_pages(64 * KB..80 * KB, 64 * KB).is_empty());
        assert!(whole_pages(80 * KB..96 * KB, 64 * KB).is_empty());
    }

    #[test]
    fn a_release_spares_neighbours_on_the_same_page() {
        let page = page_size();
        let mapping = Mapping::aligned(4 * page).unwrap();
        let start = mapping.start();
        assert!(start.is_multiple_of(4 * page));
        // SAFETY: all of it is within the mapping, and no reference is alive during the release.
        let bytes = unsafe {
            (start as *mut u8).write_bytes(1, 4 * page);
            release(start..start + page / 4);
            release(start + page + page / 2..start + 3 * page + page / 2);
            std::slice::from_raw_parts(start as *const u8, 4 * page)
        };
        let sums: Vec<usize> = bytes.chunks(page).map(|page| page.iter().copied().map(usize::from).sum()).collect();
        assert_eq!(sums, [page, page, 0, page]);
    }
}
