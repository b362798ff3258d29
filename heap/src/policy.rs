//! Decides when to collect, and how much.

use crate::Marker;

const MB: usize = 1024 * 1024;
/// A new heap collects early, so that a short-lived engine touches few pages.
const FIRST_NURSERY: usize = MB;
/// A nursery of this size mostly stays in the processor's caches.
const USUAL_NURSERY: usize = 4 * MB;
/// Survivors grow the nursery up to this size, to give them time to die.
const MAX_NURSERY: usize = 32 * MB;
/// Fresh pages cost as much as marking them several times. So a nursery passes half of the old generation only by one
/// byte for so many that minor collections have marked.
const MARKED_BYTES_PER_NURSERY_BYTE: usize = 2;
/// Minor collections are skipped if more than this percentage survives one.
const FUTILE_SURVIVAL: usize = 60;
/// After so many full collections, a minor one finds out whether that still holds.
const FULL_COLLECTIONS_PER_PROBE: u32 = 4;
/// The program may allocate this many bytes for each byte that the last minor collection worked on.
const ALLOCATION_PER_WORK: usize = 4;
/// A full collection is due when the old generation has doubled and grown by at least this much.
const MIN_OLD_GROWTH: usize = 6 * MB;
/// The free bytes between survivors that may lie unused until the next full collection. The bound starts low, and rises
/// with the old generation and with each short run that it has not saved.
const MIN_SPARED: usize = 2 * MB;
const MAX_SPARED: usize = 16 * MB;
const SPARED_BYTES_PER_SHORT_RUN: usize = 8;
/// A full collection costs about as much as this many short runs, and one more for so many bytes that it marks.
const SHORT_RUNS_PER_FULL: usize = 40_000;
const MARKED_BYTES_PER_SHORT_RUN: usize = 40;
/// In stress mode, one collection in this many is full.
const STRESS_FULL_PERIOD: u64 = 8;
/// In stress mode the nursery starts empty and grows by this much per collection, so that long programs end.
const STRESS_NURSERY_STEP: usize = 64;

/// How much of the heap a collection looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// Only the cells allocated since the last collection.
    Minor,
    /// Every cell.
    Full,
}

/// What a heap has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeapStats {
    /// All bytes ever allocated, external ones included.
    pub bytes_allocated: u64,
    /// The bytes in use now, garbage that has not been collected included.
    pub bytes_in_use: usize,
    /// The number of minor collections.
    pub minor_collections: u64,
    /// The number of full collections.
    pub full_collections: u64,
    /// The time that collections took, without the sweeping that allocation does later.
    pub collection_time: std::time::Duration,
}

pub(crate) struct Policy {
    pub(crate) limit: usize,
    pub(crate) stress: bool,
    /// Cell bytes handed out since the last collection.
    pub(crate) young: usize,
    /// External bytes charged since the last collection.
    pub(crate) young_external: usize,
    /// How many short runs have been handed out since the last full collection. Dead survivors are what splinters most
    /// blocks, so one is due once these have cost as much as it would.
    pub(crate) short_runs: usize,
    earlier_short_runs: usize,
    old: usize,
    spared: usize,
    nursery: usize,
    full_threshold: usize,
    marked_by_minors: usize,
    /// The most that has been in use, and so has had pages.
    most_in_use: usize,
    /// For how many more full collections the minor ones are taken to be futile.
    futile_for: u32,
    /// If minor collections are being skipped, how much may be allocated until the full one.
    full_after: Option<usize>,
    pub(crate) stats: HeapStats,
}

impl Policy {
    pub(crate) fn new() -> Self {
        Self {
            limit: usize::MAX,
            stress: false,
            young: 0,
            young_external: 0,
            short_runs: 0,
            earlier_short_runs: 0,
            old: 0,
            spared: 0,
            nursery: FIRST_NURSERY,
            full_threshold: MIN_OLD_GROWTH,
            marked_by_minors: 0,
            most_in_use: 0,
            futile_for: 0,
            full_after: None,
            stats: HeapStats::default(),
        }
    }

    pub(crate) fn set_stress(&mut self, stress: bool) {
        self.stress = stress;
        self.nursery = if stress { 0 } else { FIRST_NURSERY };
        self.full_after = None;
    }

    pub(crate) fn in_use(&self) -> usize {
        self.old + self.young + self.young_external
    }

    pub(crate) fn stats(&self) -> HeapStats {
        let bytes_allocated = self.stats.bytes_allocated + (self.young + self.young_external) as u64;
        HeapStats { bytes_allocated, bytes_in_use: self.in_use(), ..self.stats }
    }

    /// The memory that the program may want again before the next full collection. It errs high, since fresh pages
    /// are slow.
    pub(crate) fn expected_growth(&self) -> usize {
        2 * (self.full_threshold - self.old + self.nursery)
    }

    /// Whether `bytes` more can lie unused, and if so counts them. Stress mode wants freed cells used again at once.
    pub(crate) fn try_to_spare(&mut self, bytes: usize) -> bool {
        let earned = (self.earlier_short_runs + self.short_runs) * SPARED_BYTES_PER_SHORT_RUN;
        let most = (self.old / 4).max(MIN_SPARED + earned).min(MAX_SPARED).min(self.limit / 8);
        let can_spare = !self.stress && self.spared + bytes <= most;
        if can_spare {
            self.spared += bytes;
        }
        can_spare
    }

    pub(crate) fn collections(&self) -> u64 {
        self.stats.minor_collections + self.stats.full_collections
    }

    #[inline]
    pub(crate) fn due(&self, max_nursery: usize) -> Option<Collection> {
        let young = self.young + self.young_external;
        if young < self.full_after.unwrap_or(self.nursery).min(max_nursery) {
            return None;
        }
        let full = self.old >= self.full_threshold.min(self.limit)
            || self.full_after.is_some_and(|bytes| young >= bytes)
            || self.short_runs >= SHORT_RUNS_PER_FULL + self.old / MARKED_BYTES_PER_SHORT_RUN
            || (self.stress && self.collections() % STRESS_FULL_PERIOD == STRESS_FULL_PERIOD - 1);
        Some(if full { Collection::Full } else { Collection::Minor })
    }

    pub(crate) fn collected(&mut self, marker: &Marker, surviving_external: usize) {
        self.stats = self.stats();
        self.most_in_use = self.most_in_use.max(self.in_use());
        let young = self.young + self.young_external;
        self.young = 0;
        self.young_external = 0;
        let survivors = marker.marked_bytes + surviving_external;
        match marker.collection {
            Collection::Minor => {
                self.stats.minor_collections += 1;
                self.old += survivors;
                self.marked_by_minors = self.marked_by_minors.saturating_add(marker.marked_bytes);
                let is_futile = survivors * 100 > young * FUTILE_SURVIVAL;
                self.futile_for = if is_futile { FULL_COLLECTIONS_PER_PROBE } else { 0 };
                let earned = (self.old / 2).max(USUAL_NURSERY + self.marked_by_minors / MARKED_BYTES_PER_NURSERY_BYTE);
                let wanted = (marker.marked_bytes * ALLOCATION_PER_WORK).min(earned).clamp(USUAL_NURSERY, MAX_NURSERY);
                self.nursery = wanted.min(self.nursery * 2).max(self.nursery / 2).max(marker.rescanned_bytes);
            }
            Collection::Full => {
                self.stats.full_collections += 1;
                self.old = survivors;
                self.futile_for = self.futile_for.saturating_sub(1);
                self.spared = 0;
                self.earlier_short_runs += std::mem::take(&mut self.short_runs);
                self.full_threshold = survivors + survivors.max(MIN_OLD_GROWTH);
            }
        }
        self.nursery = if self.stress {
            // Verifying costs as much as the heap is large.
            self.collections() as usize * STRESS_NURSERY_STEP + self.old / 32
        } else {
            self.nursery.min(FIRST_NURSERY.max(self.limit / 8))
        };
        self.full_after = self.room_without_minors();
    }

    /// What survives a minor collection is marked twice before it dies. If that is most of what is allocated, it is
    /// cheaper to go straight to the full one, as long as that takes no memory which the heap has not had before.
    fn room_without_minors(&self) -> Option<usize> {
        let end = self.full_threshold.min(self.limit);
        let is_better = self.futile_for > 0 && !self.stress && end > self.old + self.nursery;
        if is_better && end <= self.most_in_use { Some(end - self.old) } else { None }
    }
}
