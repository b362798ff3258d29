//! The marking state of one collection.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use crate::block::Block;
use crate::large::LargeHeader;
use crate::{CellPtr, Collection, NEEDS_BARRIER};

/// How many cells are on their way into the cache while one is traced.
const PREFETCHED: usize = 16;
/// Fewer pending cells than this mean a chain, which one thread traces best.
const MIN_SHARED: usize = 8;

/// Marks cells, and hands out those whose contents are still to be traced.
pub struct Marker {
    pub(crate) collection: Collection,
    pub(crate) pending: Vec<CellPtr>,
    pub(crate) remembered_words: Vec<Range<usize>>,
    /// Whether other threads are marking too.
    pub(crate) is_shared: bool,
    /// A ring of cells that have left `pending`, and the counts of those put in and taken out.
    ring: [Option<CellPtr>; PREFETCHED],
    entered: usize,
    left: usize,
    pub(crate) marked_bytes: usize,
    pub(crate) rescanned_bytes: usize,
}

impl Marker {
    /// One with nothing to trace yet. A collection gets its own from the heap.
    pub fn new(collection: Collection) -> Self {
        Self {
            collection,
            pending: Vec::new(),
            remembered_words: Vec::new(),
            is_shared: false,
            ring: [None; PREFETCHED],
            entered: 0,
            left: 0,
            marked_bytes: 0,
            rescanned_bytes: 0,
        }
    }

    /// Which collection this is.
    #[inline]
    pub fn collection(&self) -> Collection {
        self.collection
    }

    /// Keeps `cell` and, unless it was marked already, queues it for tracing.
    #[inline(always)]
    pub fn mark(&mut self, cell: CellPtr) {
        if self.mark_only(cell) {
            self.pending.push(cell);
        }
    }

    /// Keeps `cell`, whose contents the caller traces. Returns whether it was unmarked.
    #[inline(always)]
    pub fn mark_only(&mut self, cell: CellPtr) -> bool {
        let unmarked = if cell.is_large() {
            let marked = &LargeHeader::of(cell).marked;
            !marked.load(Relaxed) && !marked.swap(true, Relaxed)
        } else {
            Block::containing(cell.address()).mark(cell.address(), self.is_shared)
        };
        if unmarked {
            self.marked_bytes += cell.size();
        }
        unmarked
    }

    /// The next cell to trace.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<CellPtr> {
        while self.entered - self.left < PREFETCHED
            && let Some(cell) = self.pending.pop()
        {
            cell.prefetch();
            self.ring[self.entered % PREFETCHED] = Some(cell);
            self.entered += 1;
        }
        let cell = self.ring[self.left % PREFETCHED].take()?;
        self.left += 1;
        // Most cells of a full collection have it already, and a store would send their lines back to memory.
        if !cell.needs_barrier() {
            cell.header().gc.set(NEEDS_BARRIER);
        }
        Some(cell)
    }

    /// Queues a cell again that was taken from a marker, and not traced.
    pub fn put_back(&mut self, cell: CellPtr) {
        self.pending.push(cell);
    }

    /// Whether enough cells are pending to give some to another thread.
    #[inline]
    pub fn has_work_to_share(&self) -> bool {
        self.pending.len() >= MIN_SHARED
    }

    /// The addresses that [`Heap::remember_words`](crate::Heap::remember_words) has kept. What they hold are roots.
    pub fn take_remembered_words(&mut self) -> Vec<Range<usize>> {
        std::mem::take(&mut self.remembered_words)
    }

    /// Counts work on old memory, such as a big array that was written to. It lengthens the time to the next
    /// collection.
    #[inline]
    pub fn count_rescan(&mut self, bytes: usize) {
        self.rescanned_bytes += bytes;
    }

    /// The size of the cells that this collection has marked so far.
    pub fn marked_bytes(&self) -> usize {
        self.marked_bytes
    }
}
