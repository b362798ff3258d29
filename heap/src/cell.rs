//! The header that every cell starts with, and a pointer to a cell.

use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

use crate::block::Block;
use crate::large::LargeHeader;
use crate::size_class::GRANULE;

/// [`Header::gc`] of a cell that no collection has seen.
pub(crate) const YOUNG: u8 = 0;
/// [`Header::gc`] of an old cell that is not in the remembered set.
pub const NEEDS_BARRIER: u8 = 1;
/// [`Header::gc`] of a cell that the next collection is sure to trace.
pub(crate) const REMEMBERED: u8 = 2;

/// The first eight bytes of every cell. Only `gc` belongs to the collector.
#[derive(Debug)]
#[repr(C)]
pub struct Header {
    /// The client's name for the cell's layout.
    pub shape: Cell<u32>,
    /// The client's name for the cell's type.
    pub kind: Cell<u8>,
    /// Bits whose meaning depends on the kind.
    pub flags: Cell<u8>,
    /// The state of the write barrier.
    pub gc: Cell<u8>,
    /// More bits for the client, whose meaning does not depend on the kind.
    pub marks: Cell<u8>,
}

/// A pointer to a cell. It is valid while the cell is reachable, and the native stack counts as a root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct CellPtr(NonNull<Header>);

// SAFETY: a cell belongs to one heap, and its pointers move between threads only together with that heap, or to the
// threads that help to mark it.
unsafe impl Send for CellPtr {}

impl CellPtr {
    /// The cell at `address`.
    ///
    /// # Safety
    /// `address` is the start of a cell of a live heap.
    #[inline(always)]
    pub unsafe fn from_address(address: usize) -> Self {
        // SAFETY: a cell's address is not null.
        Self(unsafe { NonNull::new_unchecked(address as *mut Header) })
    }

    /// Where the cell starts.
    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    /// The cell's header.
    #[inline(always)]
    pub fn header(&self) -> &Header {
        // SAFETY: the cell is live, and its header is only changed through `Cell`s.
        unsafe { self.0.as_ref() }
    }

    /// The cell's size in bytes, which may exceed what was asked for. Bytes that were never written are zero.
    #[inline]
    pub fn size(self) -> usize {
        if self.is_large() { LargeHeader::of(self).size } else { Block::containing(self.address()).cell_size() }
    }

    /// Whether the cell is old or, during a collection, has been reached.
    #[inline]
    pub fn is_marked(self) -> bool {
        if self.is_large() {
            LargeHeader::of(self).marked.load(Relaxed)
        } else {
            Block::containing(self.address()).is_marked(self.address())
        }
    }

    /// Whether a store of a pointer into this cell must be followed by [`Heap::remember`](crate::Heap::remember).
    #[inline(always)]
    pub fn needs_barrier(self) -> bool {
        self.header().gc.get() == NEEDS_BARRIER
    }

    #[inline(always)]
    pub(crate) fn prefetch(self) {
        fanjet_platform::processor::prefetch(self.address());
    }

    /// Whether the cell is too large for a block.
    #[inline(always)]
    pub fn is_large(self) -> bool {
        // Those sit half a granule off the grid, so that the address alone tells where the mark is.
        self.address() & (GRANULE / 2) != 0
    }
}
