//! The caches that megamorphic sites and the runtime share. Native code probes them in line.

use fanjet_typefeedback::{CacheEntry, ShapeId};

use super::entry;
use crate::{PropertyKey, Sweeper};

/// It starts small, so that an engine that runs little code pays little.
const FIRST_SIZE: usize = 128;
/// Large programs use a few thousand pairs of shape and name at a time.
const MAX_SIZE: usize = 16 * 1024;

/// Two of these share a line of the processor's cache.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct Line {
    pub(crate) key: PropertyKey,
    pub(crate) entry: CacheEntry,
}

const EMPTY: Line = Line { key: PropertyKey::NONE, entry: CacheEntry::EMPTY };

/// How a line is found: `((shape * SHAPE_FACTOR + (key * KEY_FACTOR >> 32)) >> SHIFT) & mask`, in 32 bits.
pub struct LineHash;

#[allow(missing_docs, reason = "the formula is the description")]
impl LineHash {
    pub const SHAPE_FACTOR: u32 = 0x9E37_79B1;
    pub const KEY_FACTOR: u64 = 0x9E37_79B9_7F4A_7C15;
    pub const SHIFT: u32 = 16;
}

/// A two-way associative table from shape and key to entry. Native code looks only in the first way, and takes only
/// entries of the current epoch.
pub(crate) struct StubCache {
    /// The start of `lines`, and one less than their number.
    pub(crate) first: *const Line,
    pub(crate) mask: u32,
    lines: Vec<Line>,
    collisions: usize,
}

impl Default for StubCache {
    fn default() -> Self {
        Self::with_size(2)
    }
}

impl StubCache {
    fn with_size(size: usize) -> Self {
        let lines = vec![EMPTY; size];
        Self { first: lines.as_ptr(), mask: size as u32 - 1, lines, collisions: 0 }
    }

    #[inline(always)]
    fn index(&self, shape: ShapeId, key: PropertyKey) -> usize {
        let of_key = (key.0.bits().wrapping_mul(LineHash::KEY_FACTOR) >> 32) as u32;
        let mixed = shape.0.wrapping_mul(LineHash::SHAPE_FACTOR).wrapping_add(of_key);
        (mixed >> LineHash::SHIFT & self.mask) as usize
    }

    /// The entry that holds in `epoch`.
    #[inline(always)]
    pub(super) fn find(&mut self, shape: ShapeId, key: PropertyKey, epoch: u32) -> Option<&CacheEntry> {
        let index = self.index(shape, key);
        let line = &self.lines[index];
        let is_hit = line.key == key && line.entry.shape == shape && line.entry.data == epoch;
        (is_hit || self.bring_forward(index, shape, key, epoch)).then(|| &self.lines[index].entry)
    }

    /// Looks for an entry that native code would miss, and makes it one that it finds at `index`.
    #[inline(never)]
    fn bring_forward(&mut self, index: usize, shape: ShapeId, key: PropertyKey, epoch: u32) -> bool {
        let is_wanted = |line: &Line| line.key == key && line.entry.shape == shape;
        if !is_wanted(&self.lines[index]) {
            if !is_wanted(&self.lines[index ^ 1]) {
                return false;
            }
            self.lines.swap(index, index ^ 1);
        }
        let found = &mut self.lines[index].entry;
        if entry::is_own_data(found) {
            found.data = epoch;
        }
        found.data == epoch
    }

    /// `key` must be tenured.
    pub(super) fn insert(&mut self, key: PropertyKey, entry: CacheEntry) {
        if self.collisions * 16 >= self.lines.len() && self.lines.len() < MAX_SIZE || self.lines.len() < FIRST_SIZE {
            *self = Self::with_size((self.lines.len() * 4).clamp(FIRST_SIZE, MAX_SIZE));
        }
        let index = self.index(entry.shape, key);
        let old = std::mem::replace(&mut self.lines[index], Line { key, entry });
        if old.key != PropertyKey::NONE && (old.key, old.entry.shape) != (key, entry.shape) {
            self.lines[index ^ 1] = old;
            self.collisions += 1;
        }
    }

    pub(super) fn shapes_of(&self, key: PropertyKey) -> impl Iterator<Item = ShapeId> {
        self.lines.iter().filter(move |line| line.key == key).map(|line| line.entry.shape)
    }

    pub(super) fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
        for line in &mut self.lines {
            if !sweeper.is_live(line.key.0) || !line.entry.is_live(sweeper) {
                *line = EMPTY;
            }
        }
    }
}
