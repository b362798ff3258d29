//! An aligned block of cells of one size, with their mark bits.
//!
//! A cell is allocated if it is marked or lies before `allocated_end`, because the allocator takes a block's free
//! runs in address order and starts again after each collection. Sweeping is the search for the next run.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::CellPtr;
use crate::size_class::{GRANULE, SizeClass};

/// Small enough that an engine with one block per size class is cheap.
pub(crate) const BLOCK_SIZE: usize = 16 * 1024;
const MARK_WORDS: usize = BLOCK_SIZE / GRANULE / 64;
/// Blocks are cut from aligned chunks, each one huge page.
pub(crate) const CHUNK_SIZE: usize = 2 * 1024 * 1024;
/// A chunk starts with the headers of its blocks. At the start of each block they would all compete for the same few
/// sets of the processor's caches.
pub(crate) const FIRST_BLOCK: usize = (CHUNK_SIZE / BLOCK_SIZE * size_of::<BlockHeader>()).next_multiple_of(BLOCK_SIZE);
/// Fills freed cells in stress mode. It is no cell kind, and makes pointers and sizes absurd.
const POISON: u8 = 0xDB;

#[repr(C)]
struct BlockHeader {
    marks: [AtomicU64; MARK_WORDS],
    /// Zero in a block that is not in use.
    cell_size: Cell<u16>,
    capacity: Cell<u16>,
    allocated_end: Cell<u32>,
}

/// A block, by its address.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block(usize);

impl Block {
    /// The block around `address`, which lies in the arena.
    #[inline(always)]
    pub(crate) fn containing(address: usize) -> Self {
        Self(address & !(BLOCK_SIZE - 1))
    }

    pub(crate) fn address(self) -> usize {
        self.0
    }

    #[inline(always)]
    fn header<'a>(self) -> &'a BlockHeader {
        // SAFETY: blocks are mapped for as long as their heap lives, and zeroed memory is a valid header.
        unsafe { &*((self.0 & !(CHUNK_SIZE - 1)) as *const BlockHeader).add(self.0 % CHUNK_SIZE / BLOCK_SIZE) }
    }

    /// Dedicates an empty block to `class`, or to nothing.
    pub(crate) fn assign(self, class: Option<SizeClass>) {
        self.header().cell_size.set(class.map_or(0, |class| class.size() as u16));
        self.header().capacity.set(class.map_or(0, |class| (BLOCK_SIZE / class.size()) as u16));
    }

    #[inline(always)]
    pub(crate) fn cell_size(self) -> usize {
        self.header().cell_size.get() as usize
    }

    pub(crate) fn capacity(self) -> usize {
        self.header().capacity.get().into()
    }

    #[inline(always)]
    fn mark_bit<'a>(self, address: usize) -> (&'a AtomicU64, u64) {
        let granule = address % BLOCK_SIZE / GRANULE;
        (&self.header().marks[granule / 64], 1 << (granule % 64))
    }

    #[inline(always)]
    pub(crate) fn is_marked(self, address: usize) -> bool {
        let (word, bit) = self.mark_bit(address);
        word.load(Relaxed) & bit != 0
    }

    /// Marks the cell at `address`, and returns whether it was unmarked. Only a shared marker pays for a locked write.
    #[inline(always)]
    pub(crate) fn mark(self, address: usize, is_shared: bool) -> bool {
        let (word, bit) = self.mark_bit(address);
        let marks = word.load(Relaxed);
        if marks & bit != 0 {
            return false;
        }
        if is_shared {
            return word.fetch_or(bit, Relaxed) & bit == 0;
        }
        word.store(marks | bit, Relaxed);
        true
    }

    pub(crate) fn clear_marks(self) {
        for word in &self.header().marks {
            word.store(0, Relaxed);
        }
    }

    pub(crate) fn marked_count(self) -> usize {
        self.header().marks.iter().map(|word| word.load(Relaxed).count_ones() as usize).sum()
    }

    /// About how many runs of free cells follow marked ones. It misses the neighbours in another word of marks.
    pub(crate) fn gap_count(self) -> usize {
        let step = (self.cell_size() / GRANULE) as u32;
        let gaps = |word: u64| (word & !word.checked_shr(step).unwrap_or(0)).count_ones() as usize;
        self.header().marks.iter().map(|word| gaps(word.load(Relaxed))).sum()
    }

    /// Records that every cell before `address` is in use.
    pub(crate) fn set_allocated_end(self, address: usize) {
        self.header().allocated_end.set((address - self.0) as u32);
    }

    /// The first run of free cells that the allocator has not taken yet.
    pub(crate) fn next_free_run(self) -> Option<Range<usize>> {
        let size = self.cell_size();
        let end = self.0 + self.capacity() * size;
        let mut start = self.0 + self.header().allocated_end.get() as usize;
        while start < end && self.is_marked(start) {
            start += size;
        }
        (start < end).then(|| start..self.next_marked(start).unwrap_or(end))
    }

    fn next_marked(self, from: usize) -> Option<usize> {
        let granule = (from - self.0) / GRANULE;
        let mut mask = u64::MAX << (granule % 64);
        for (index, word) in self.header().marks.iter().enumerate().skip(granule / 64) {
            let bits = word.load(Relaxed) & mask;
            if bits != 0 {
                return Some(self.0 + (index * 64 + bits.trailing_zeros() as usize) * GRANULE);
            }
            mask = u64::MAX;
        }
        None
    }

    /// The allocated cell that `address` points into.
    pub(crate) fn find_cell(self, address: usize) -> Option<CellPtr> {
        let index = (address - self.0).checked_div(self.cell_size())?;
        let offset = index * self.cell_size();
        let allocated = offset < self.header().allocated_end.get() as usize || self.is_marked(self.0 + offset);
        // SAFETY: the offset is that of an allocated cell.
        allocated.then(|| unsafe { CellPtr::from_address(self.0 + offset) })
    }

    fn cell_addresses(self) -> impl Iterator<Item = usize> {
        (0..self.capacity()).map(move |index| self.0 + index * self.cell_size())
    }

    pub(crate) fn marked_cells(self) -> impl Iterator<Item = CellPtr> {
        // SAFETY: only cells are marked.
        self.cell_addresses().filter(move |&at| self.is_marked(at)).map(|at| unsafe { CellPtr::from_address(at) })
    }

    pub(crate) fn poison_unmarked(self) {
        for address in self.cell_addresses().filter(|&address| !self.is_marked(address)) {
            // SAFETY: marking is over, so an unmarked cell is free.
            unsafe { (address as *mut u8).write_bytes(POISON, self.cell_size()) };
        }
    }
}
