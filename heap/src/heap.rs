//! Allocation, the write barrier, and the start and end of a collection.

use std::ops::{Range, RangeInclusive};

use crate::arena::Arena;
use crate::block::Block;
use crate::cell::{REMEMBERED, YOUNG};
use crate::large::{LargeHeader, LargeSpace};
use crate::parallel::Teamwork;
use crate::policy::Policy;
use crate::{CellPtr, Collection, HeapStats, HelpReport, Marker, SizeClass};

/// A block with less than one free cell in this many is not worth sweeping.
const MIN_FREE_FRACTION: usize = 3;
/// Nor is one whose free runs average fewer bytes than this, since each takes the slow path. That holds only from a
/// quarter full, which bounds the waste, and a full collection gives such a block another turn.
const MIN_MEAN_RUN: usize = 160;
/// Runs below this size still cost more than an empty block's. They are passed over while the policy can spare them.
const GOOD_MEAN_RUN: usize = 1024;
/// In stress mode a run is cut to this many cells, so that the slow path gets its chances to collect.
const STRESS_RUN_CELLS: usize = 4;
/// Remembering some words costs as much as scanning this many bytes more.
const COST_OF_REMEMBERING: usize = 128;
/// In stress mode, small cells have their words remembered too, until the list is this long.
const STRESS_REMEMBERED_WORDS: usize = 64;

/// The zeroed free cells that one size class bump-allocates from.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Run {
    /// The next free cell.
    pub cursor: usize,
    /// The end of the run.
    pub limit: usize,
}

/// The blocks of one size class.
#[derive(Default)]
struct Blocks {
    /// Allocated from since the last collection. The run is in the last one.
    used: Vec<Block>,
    /// With free cells, and no young ones.
    available: Vec<Block>,
    /// With too few free cells to be worth using.
    crowded: Vec<Block>,
}

impl Blocks {
    fn all(&self) -> impl Iterator<Item = Block> {
        self.used.iter().chain(&self.available).chain(&self.crowded).copied()
    }
}

/// One engine's cells. It starts with a [`Run`] per [`SizeClass`], for compiled code to allocate from.
#[repr(C)]
pub struct Heap {
    runs: [Run; SizeClass::COUNT],
    blocks: [Blocks; SizeClass::COUNT],
    arena: Arena,
    large: LargeSpace,
    remembered: Vec<CellPtr>,
    remembered_words: Vec<Range<usize>>,
    tenured: Vec<CellPtr>,
    teamwork: Teamwork,
    policy: Policy,
    stop_at_bytes: Option<u64>,
}

impl Default for Heap {
    fn default() -> Self {
        Self {
            runs: Default::default(),
            blocks: Default::default(),
            arena: Arena::default(),
            large: LargeSpace::default(),
            remembered: Vec::new(),
            remembered_words: Vec::new(),
            tenured: Vec::new(),
            teamwork: Teamwork::default(),
            policy: Policy::new(),
            stop_at_bytes: None,
        }
    }
}

impl Heap {
    /// A zeroed cell from the current run, if it has one.
    #[inline(always)]
    pub fn try_allocate(&mut self, class: SizeClass) -> Option<CellPtr> {
        let run = &mut self.runs[class.index()];
        let cell = run.cursor;
        if cell == run.limit {
            return None;
        }
        run.cursor += class.size();
        // SAFETY: a run consists of whole free cells.
        Some(unsafe { CellPtr::from_address(cell) })
    }

    /// A zeroed cell, from a new run if need be, unless the system refuses. Never collects: ask
    /// [`Self::collection_due`] first.
    pub fn allocate(&mut self, class: SizeClass) -> Option<CellPtr> {
        loop {
            if let Some(cell) = self.try_allocate(class) {
                return Some(cell);
            }
            self.runs[class.index()] = self.next_run(class)?;
        }
    }

    fn next_run(&mut self, class: SizeClass) -> Option<Run> {
        let blocks = &mut self.blocks[class.index()];
        let (block, mut run) = loop {
            if let Some(&block) = blocks.used.last()
                && let Some(run) = block.next_free_run()
            {
                break (block, run);
            }
            let block = blocks.available.pop().or_else(|| self.arena.take())?;
            block.assign(Some(class));
            blocks.used.push(block);
        };
        self.policy.short_runs += usize::from(run.len() < GOOD_MEAN_RUN);
        if self.policy.stress {
            run.end = run.end.min(run.start + STRESS_RUN_CELLS * class.size());
        }
        if let Some(stop) = self.stop_at_bytes {
            let bytes_before = stop.saturating_sub(self.policy.stats().bytes_allocated + 1) as usize;
            if (class.size()..run.len()).contains(&bytes_before) {
                run.end = run.start + bytes_before / class.size() * class.size();
            }
        }
        block.set_allocated_end(run.end);
        // SAFETY: the run's cells are free.
        unsafe { (run.start as *mut u8).write_bytes(0, run.len()) };
        self.policy.young += run.len();
        Some(Run { cursor: run.start, limit: run.end })
    }

    /// Allocates only from empty blocks from now on, since the marks of a collection that did not finish may not show
    /// which cells are free. No collection may follow.
    pub fn stop_reuse(&mut self) {
        self.runs = Default::default();
        self.blocks = Default::default();
    }

    /// A zeroed cell of any size, unless the system refuses. Never collects.
    pub fn allocate_large(&mut self, size: usize) -> Option<CellPtr> {
        self.large.allocate(size).inspect(|_| self.policy.young += size)
    }

    /// Counts memory outside the heap that a cell owns.
    #[inline]
    pub fn charge(&mut self, bytes: usize) {
        self.policy.young_external += bytes;
    }

    /// The external bytes charged since the last collection.
    pub fn recently_charged(&self) -> usize {
        self.policy.young_external
    }

    /// The slow path of the write barrier: the next minor collection traces `owner` again.
    #[cold]
    pub fn remember(&mut self, owner: CellPtr) {
        owner.header().gc.set(REMEMBERED);
        self.remembered.push(owner);
    }

    /// Like [`Self::remember`], but if `bulk` is large, the next minor collection gets only the addresses `words` to look
    /// at. `bulk` is the owner, or a large cell that is traced with it. Once its stores have cost as much as tracing
    /// it would, the owner is remembered after all, which ends the calls.
    #[inline]
    pub fn remember_words(&mut self, owner: CellPtr, bulk: CellPtr, words: Range<usize>) {
        let is_cheaper = if bulk.is_large() {
            LargeHeader::of(bulk).can_afford(words.len() + COST_OF_REMEMBERING, self.policy.collections() as u32)
        } else {
            self.policy.stress && self.remembered_words.len() < STRESS_REMEMBERED_WORDS
        };
        if is_cheaper {
            self.remembered_words.push(words);
        } else {
            self.remember(owner);
        }
    }

    /// Whether any owner is remembered only in part.
    #[inline(always)]
    pub fn has_remembered_words(&self) -> bool {
        !self.remembered_words.is_empty()
    }

    /// Keeps `cell` until the next full collection, so that minor ones need not visit a weak table that names it.
    #[inline]
    pub fn tenure(&mut self, cell: CellPtr) {
        if cell.header().gc.get() == YOUNG {
            cell.header().gc.set(REMEMBERED);
            self.tenured.push(cell);
        }
    }

    /// The collection that should precede further allocation.
    #[inline]
    pub fn collection_due(&self) -> Option<Collection> {
        self.policy.due(usize::MAX)
    }

    /// The collection that would be due if the nursery had no more than `bytes`.
    pub fn collection_due_after(&self, bytes: usize) -> Option<Collection> {
        self.policy.due(bytes)
    }

    /// Whether `bytes` more would stay within the limit.
    #[inline]
    pub fn has_room_for(&self, bytes: usize) -> bool {
        self.policy.in_use().saturating_add(bytes) <= self.policy.limit
    }

    /// The most bytes that may be in use. The client enforces it, through [`Self::has_room_for`].
    pub fn limit(&self) -> usize {
        self.policy.limit
    }

    /// Changes the limit.
    pub fn set_limit(&mut self, bytes: usize) {
        self.policy.limit = bytes;
    }

    /// In stress mode, collections are due very often and freed cells are poisoned.
    pub fn set_stress(&mut self, stress: bool) {
        self.policy.set_stress(stress);
    }

    /// Ends a run just before `bytes` have been allocated in all, so that the cell which reaches them takes the slow
    /// path. A sampler would otherwise see only the first cell of each block, which can be in step with a loop.
    pub fn stop_at(&mut self, bytes: Option<u64>) {
        self.stop_at_bytes = bytes;
    }

    /// Whether as many bytes have been allocated as [`Self::stop_at`] asked for.
    #[inline]
    pub fn has_reached_stop(&self) -> bool {
        self.stop_at_bytes.is_some_and(|bytes| self.stats().bytes_allocated >= bytes)
    }

    /// Whether stress mode is on.
    pub fn is_stressed(&self) -> bool {
        self.policy.stress
    }

    /// What the heap has done so far.
    pub fn stats(&self) -> HeapStats {
        self.policy.stats()
    }

    /// Changes with every allocation, also with one that compiled code makes from a run. For checks.
    pub fn allocation_mark(&self) -> (u64, usize) {
        let left_in_runs = self.runs.iter().map(|run| run.limit - run.cursor).sum();
        (self.stats().bytes_allocated, left_in_runs)
    }

    /// Adds to the time that collections took.
    pub fn count_time(&mut self, spent: std::time::Duration) {
        self.policy.stats.collection_time += spent;
    }

    /// Starts a collection. Any of `words` that points into a cell keeps it. So does one just past the end of a cell
    /// that `is_walked` by pointer. Any other cell would only be kept by its neighbour's address.
    pub fn begin_collection(
        &mut self,
        collection: Collection,
        words: impl Iterator<Item = usize>,
        is_walked: impl Fn(CellPtr) -> bool,
    ) -> Marker {
        let full = collection == Collection::Full;
        for (run, blocks) in self.runs.iter_mut().zip(&self.blocks) {
            if let Some(block) = blocks.used.last() {
                block.set_allocated_end(run.cursor);
                self.policy.young -= run.limit - run.cursor;
            }
            *run = Run::default();
        }
        self.large.begin_collection(full);
        // The old marks tell which cells are allocated, so words are resolved before those are cleared.
        let mut roots = Vec::new();
        let span = self.span_of_cells();
        for word in words {
            if !span.contains(&word) {
                continue;
            }
            let cell = self.find_cell(word);
            roots.extend(cell);
            if cell.is_none_or(|cell| cell.address() == word) {
                roots.extend(self.find_cell(word - 1).filter(|&cell| is_walked(cell)));
            }
        }
        let mut marker = Marker::new(collection);
        if full {
            for block in self.blocks.iter().flat_map(Blocks::all) {
                block.clear_marks();
            }
            self.remembered.clear();
            self.remembered_words.clear();
            self.tenured.clear();
        }
        marker.pending.append(&mut self.remembered);
        marker.remembered_words = std::mem::take(&mut self.remembered_words);
        for cell in roots.into_iter().chain(self.tenured.drain(..)) {
            marker.mark(cell);
        }
        marker
    }

    /// How many cells the collection of `marker` should trace before it asks for [`Self::helper_count`].
    pub fn cells_to_trace_alone(&self, marker: &Marker) -> usize {
        Teamwork::cells_alone(self.stresses_help(marker))
    }

    /// How many helpers to [mark together](crate::mark_together) with. None on one core, or if cores have been short.
    pub fn helper_count(&mut self, marker: &Marker) -> usize {
        self.teamwork.helper_count(self.stresses_help(marker))
    }

    /// Takes note of whether help was worth having.
    pub fn judge_help(&mut self, report: HelpReport) {
        self.teamwork.judge(report);
    }

    fn stresses_help(&self, marker: &Marker) -> bool {
        self.policy.stress && marker.collection == Collection::Full
    }

    /// Covers every cell that the collection may free, with its end. Most words of a stack lie outside.
    fn span_of_cells(&self) -> RangeInclusive<usize> {
        let parts = [self.arena.span(), self.large.span_of_candidates()];
        let start = parts.iter().flatten().map(|part| part.start).min();
        let end = parts.iter().flatten().map(|part| part.end).max();
        start.unwrap_or(usize::MAX)..=end.unwrap_or(0)
    }

    fn find_cell(&self, address: usize) -> Option<CellPtr> {
        match self.arena.find_block(address) {
            Some(block) => block.find_cell(address),
            None => self.large.find_cell(address),
        }
    }

    /// Every marked cell, for a verifier.
    pub fn marked_cells(&self) -> impl Iterator<Item = CellPtr> {
        self.blocks.iter().flat_map(Blocks::all).flat_map(Block::marked_cells).chain(self.large.marked_cells())
    }

    /// Frees what `marker` did not reach. `surviving_external` is the external memory that outlives the collection:
    /// all of it after a full one, and the recently charged part after a minor one.
    pub fn finish_collection(&mut self, marker: Marker, surviving_external: usize) {
        debug_assert!(marker.pending.is_empty() && marker.remembered_words.is_empty());
        let full = marker.collection == Collection::Full;
        for blocks in &mut self.blocks {
            if full {
                blocks.used.append(&mut blocks.available);
                blocks.used.append(&mut blocks.crowded);
            }
            for block in blocks.used.drain(..) {
                block.set_allocated_end(block.address());
                if self.policy.stress {
                    block.poison_unmarked();
                }
                let live = block.marked_count();
                let free = block.capacity() - live;
                let free_bytes = free * block.cell_size();
                let mut is_splintered = || {
                    let mean_run = free_bytes / block.gap_count().max(1);
                    (mean_run < MIN_MEAN_RUN && live * 4 >= block.capacity())
                        || (mean_run < GOOD_MEAN_RUN && self.policy.try_to_spare(free_bytes))
                };
                if live == 0 {
                    self.arena.give_back(block);
                } else if free * MIN_FREE_FRACTION < block.capacity() || (!full && is_splintered()) {
                    blocks.crowded.push(block);
                } else {
                    blocks.available.push(block);
                }
            }
        }
        self.large.sweep();
        self.policy.collected(&marker, surviving_external);
        if full {
            self.arena.trim(self.policy.expected_growth());
        }
    }
}
