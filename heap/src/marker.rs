//! The marking state of one collection.

use crate::block::Block;
use crate::large::LargeHeader;
use crate::{CellPtr, Collection, NEEDS_BARRIER};

/// Marks cells, and hands out those whose contents are still to be traced.
pub struct Marker {
    pub(crate) collection: Collection,
    pub(crate) pending: Vec<CellPtr>,
    pub(crate) marked_bytes: usize,
    pub(crate) rescanned_bytes: usize,
}

impl Marker {
    /// Which collection this is.
    #[inline]
    pub fn collection(&self) -> Collection {
        self.collection
    }

    /// Keeps `cell` and, unless it was marked already, queues it for tracing.
    #[inline]
    pub fn mark(&mut self, cell: CellPtr) {
        if self.mark_only(cell) {
            self.pending.push(cell);
        }
    }

    /// Keeps `cell`, whose contents the caller traces. Returns whether it was unmarked.
    #[inline]
    pub fn mark_only(&mut self, cell: CellPtr) -> bool {
        let unmarked = if cell.is_large() {
            !LargeHeader::of(cell).marked.replace(true)
        } else {
            Block::containing(cell.address()).mark(cell.address())
        };
        if unmarked {
            self.marked_bytes += cell.size();
        }
        unmarked
    }

    /// The next cell to trace.
    #[inline]
    pub fn pop(&mut self) -> Option<CellPtr> {
        self.pending.pop().inspect(|cell| cell.header().gc.set(NEEDS_BARRIER))
    }

    /// Counts work on old memory, such as a big array that was written to. It lengthens the time to the next collection.
    #[inline]
    pub fn count_rescan(&mut self, bytes: usize) {
        self.rescanned_bytes += bytes;
    }

    /// The size of the cells that this collection has marked so far.
    pub fn marked_bytes(&self) -> usize {
        self.marked_bytes
    }
}
