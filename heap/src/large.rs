//! Cells too large for a block. Each is one allocation of the system allocator.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::CellPtr;
use crate::size_class::GRANULE;

/// The distance from the allocation to the cell, which puts the cell half a granule off the grid.
const PREFIX: usize = GRANULE + GRANULE / 2;

/// What precedes a large cell.
#[repr(C)]
pub(crate) struct LargeHeader {
    pub(crate) size: usize,
    /// What its remembered words have cost since the collection numbered `cost_since`, in bytes of scanning.
    cost: Cell<u32>,
    cost_since: Cell<u32>,
    pub(crate) marked: AtomicBool,
}

const _: () = assert!(size_of::<LargeHeader>() <= PREFIX);

impl LargeHeader {
    #[inline]
    pub(crate) fn of<'a>(cell: CellPtr) -> &'a Self {
        debug_assert!(cell.is_large());
        // SAFETY: `LargeCell::new` wrote a header at this distance before every large cell.
        unsafe { &*((cell.address() - PREFIX) as *const Self) }
    }

    /// Adds to the cost since `collection`, and says whether that is still less than scanning the whole cell.
    pub(crate) fn can_afford(&self, cost: usize, collection: u32) -> bool {
        let before = if self.cost_since.replace(collection) == collection { self.cost.get() } else { 0 };
        let Ok(total) = u32::try_from(before as usize + cost) else { return false };
        self.cost.set(total);
        (total as usize) < self.size
    }
}

/// Owns a large cell's memory.
struct LargeCell(CellPtr);

impl LargeCell {
    fn layout(size: usize) -> Option<Layout> {
        Layout::from_size_align(size.checked_add(PREFIX)?, GRANULE).ok()
    }

    fn new(size: usize) -> Option<Self> {
        let layout = Self::layout(size)?;
        // SAFETY: the layout is not empty, and the header is written only if the allocation succeeded.
        unsafe {
            let start = alloc_zeroed(layout).cast::<LargeHeader>();
            start.as_mut()?.size = size;
            Some(Self(CellPtr::from_address(start as usize + PREFIX)))
        }
    }
}

impl Drop for LargeCell {
    fn drop(&mut self) {
        let layout = Self::layout(self.0.size()).expect("the cell was allocated with this layout");
        // SAFETY: this is the allocation that `new` made, and the cell is unreachable.
        unsafe { dealloc((self.0.address() - PREFIX) as *mut u8, layout) };
    }
}

#[derive(Default)]
pub(crate) struct LargeSpace {
    old: Vec<LargeCell>,
    /// The cells that the next collection may free.
    candidates: Vec<LargeCell>,
}

impl LargeSpace {
    pub(crate) fn allocate(&mut self, size: usize) -> Option<CellPtr> {
        let cell = LargeCell::new(size)?;
        Some(self.candidates.push_mut(cell).0)
    }

    /// Prepares for [`Self::find_cell`]. A full collection makes every cell a candidate.
    pub(crate) fn begin_collection(&mut self, full: bool) {
        if full {
            for cell in &self.old {
                LargeHeader::of(cell.0).marked.store(false, Relaxed);
            }
            self.candidates.append(&mut self.old);
        }
        self.candidates.sort_unstable_by_key(|cell| cell.0);
    }

    /// From the lowest candidate to the end of the highest.
    pub(crate) fn span_of_candidates(&self) -> Option<Range<usize>> {
        let last = self.candidates.last()?.0;
        Some(self.candidates.first()?.0.address()..last.address() + last.size())
    }

    /// The candidate that `address` points into.
    pub(crate) fn find_cell(&self, address: usize) -> Option<CellPtr> {
        let after = self.candidates.partition_point(|cell| cell.0.address() <= address);
        Some(self.candidates[after.checked_sub(1)?].0).filter(|cell| address < cell.address() + cell.size())
    }

    pub(crate) fn marked_cells(&self) -> impl Iterator<Item = CellPtr> {
        self.old.iter().chain(&self.candidates).map(|cell| cell.0).filter(|cell| cell.is_marked())
    }

    pub(crate) fn sweep(&mut self) {
        self.old.extend(self.candidates.drain(..).filter(|cell| cell.0.is_marked()));
    }
}
