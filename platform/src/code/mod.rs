//! The one range of addresses that holds all generated code of the process.
//!
//! Each piece of code has pages of its own. They are writable, then executable, and never both, so writing one piece
//! does not disturb a thread that runs its neighbour. The pages are private, so a child of `fork` has its own copy.

mod free_ranges;

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use self::free_ranges::FreeRanges;
use crate::fork;
use crate::system::{self, page_size, pages};

/// Any two addresses of the region are within reach of a 32-bit offset. Addresses that are not used cost nothing.
const CAPACITY: usize = 2 << 30;
/// Where addresses are limited, the region takes one part in this many, and leaves the rest to the heaps.
const SHARE_OF_ADDRESSES: usize = 16;
/// If the system refuses a region, half is asked for, down to this size.
const MIN_CAPACITY: usize = 1 << 20;

struct Region {
    is_reserved: bool,
    free: FreeRanges,
    live_bytes: usize,
    limit: usize,
}

static REGION: Mutex<Region> =
    Mutex::new(Region { is_reserved: false, free: FreeRanges::new(), live_bytes: 0, limit: CAPACITY });

fn region() -> MutexGuard<'static, Region> {
    protect_from_forks();
    Region::lock()
}

pub(crate) fn protect_from_forks() {
    static PROTECTED: Once = Once::new();
    PROTECTED.call_once(fork::register::<Region>);
}

impl fork::Shared for Region {
    fn hold_still() -> MutexGuard<'static, Self> {
        Self::lock()
    }

    fn forget_threads(&mut self) {}
}

impl Region {
    fn lock() -> MutexGuard<'static, Self> {
        REGION.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&mut self, size: usize) -> io::Result<Range<usize>> {
        if size > self.limit.saturating_sub(self.live_bytes) {
            return Err(refusal(format!("code may take only {} bytes", self.limit)));
        }
        if !self.is_reserved {
            self.free.insert(reserve()?);
            self.is_reserved = true;
        }
        let taken = self.free.take(size).ok_or_else(|| refusal("the region for code is full".into()))?;
        self.live_bytes += size;
        Ok(taken)
    }
}

fn refusal(reason: String) -> io::Error {
    io::Error::new(io::ErrorKind::OutOfMemory, reason)
}

fn reserve() -> io::Result<Range<usize>> {
    let share = pages::address_space_limit().unwrap_or(usize::MAX) / SHARE_OF_ADDRESSES;
    let mut size = 1 << share.clamp(MIN_CAPACITY, CAPACITY).ilog2();
    loop {
        match system::code::reserve(size) {
            Ok(start) => return Ok(start..start + size),
            Err(_) if size > MIN_CAPACITY => size /= 2,
            Err(error) => return Err(error),
        }
    }
}

/// The bytes of all pages that hold code now.
pub fn live_bytes() -> usize {
    region().live_bytes
}

/// Refuses new code that would take [`live_bytes`] past `bytes`. The region's own size, at most 2 GiB, limits it too.
pub fn set_limit(bytes: usize) {
    region().limit = bytes;
}

/// Pages of the region, which go back to it when this is dropped.
#[derive(Debug)]
struct Pages(Range<usize>);

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the pages are this value's, and whoever runs them must not outlive it.
        let discarded = unsafe { system::code::discard(self.0.clone()) };
        // After a failure it is not known what is there, so the pages are lost.
        if discarded.is_ok() {
            let mut region = region();
            region.live_bytes -= self.0.len();
            region.free.insert(self.0.clone());
        }
    }
}

/// Runs `write`, which may store into [`WritablePages`] by address, and must run no code of the region. On macOS a thread
/// can do only one or the other.
pub fn while_writing<T>(write: impl FnOnce() -> T) -> T {
    system::code::while_writing(write)
}

/// Zeroed pages for one piece of code, which cannot run yet.
#[derive(Debug)]
pub struct WritablePages {
    pages: Pages,
    /// Where in them the code starts.
    offset: usize,
}

/// An offset of at most `room` bytes. If every function began a page, all their first instructions would compete for
/// one set of the processor's caches.
fn next_offset(room: usize) -> usize {
    const CACHE_LINE: usize = 64;
    /// It shares no factor with the number of sets.
    const STEP: usize = 23;
    static PIECES: AtomicUsize = AtomicUsize::new(0);
    PIECES.fetch_add(STEP, Ordering::Relaxed) % (room / CACHE_LINE + 1) * CACHE_LINE
}

impl WritablePages {
    /// At least `size` bytes, unless the limit or the system refuses.
    pub fn new(size: usize) -> io::Result<Self> {
        let size = size.max(1).checked_next_multiple_of(page_size()).ok_or(io::ErrorKind::OutOfMemory)?;
        let taken = Pages(region().take(size)?);
        // SAFETY: the pages were free.
        unsafe { system::code::begin_writing(taken.0.clone())? };
        Ok(Self { pages: taken, offset: 0 })
    }

    /// Like [`Self::new`], but the bytes start at a varying place in the first page.
    pub fn staggered(size: usize) -> io::Result<Self> {
        let pages = Self::new(size)?;
        Ok(Self { offset: next_offset(pages.size() - size.max(1)), ..pages })
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.pages.0.len() - self.offset
    }

    /// The address of its first byte, where the code will run. It can be written [`while_writing`].
    pub fn start(&mut self) -> *mut u8 {
        (self.pages.0.start + self.offset) as *mut u8
    }

    /// Lets `write` change its bytes. That must run no code of the region.
    pub fn write<T>(&mut self, write: impl FnOnce(&mut [u8]) -> T) -> T {
        // SAFETY: the pages are writable meanwhile, and only this value hands them out.
        while_writing(|| write(unsafe { std::slice::from_raw_parts_mut(self.start(), self.size()) }))
    }

    /// Makes the pages read-only, and lets any thread run them.
    pub fn seal(self) -> io::Result<ExecutablePages> {
        let written = self.pages;
        // SAFETY: the pages are this value's, and no borrow of them is left.
        unsafe { system::code::finish_writing(written.0.clone())? };
        Ok(ExecutablePages(written))
    }
}

/// Pages of finished code. Dropping this frees them, so no thread may still be running them.
#[derive(Debug)]
pub struct ExecutablePages(Pages);

impl ExecutablePages {
    /// Their addresses.
    pub fn addresses(&self) -> Range<usize> {
        self.0.0.clone()
    }
}
