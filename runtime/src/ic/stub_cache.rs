//! The cache that megamorphic sites and the runtime share.

use fanjet_typefeedback::{CacheEntry, ShapeId};

use crate::{PropertyKey, Sweeper};

/// It starts small, so that an engine that runs little code pays little.
const FIRST_SIZE: usize = 128;
/// Large programs use a few thousand pairs of shape and name at a time.
const MAX_SIZE: usize = 16 * 1024;

type Line = (PropertyKey, CacheEntry);
const EMPTY: Line = (PropertyKey::NONE, CacheEntry::EMPTY);

/// A two-way associative table from shape and key to entry.
#[derive(Default)]
pub(super) struct StubCache {
    lines: Vec<Line>,
    evictions: usize,
}

impl StubCache {
    #[inline(always)]
    fn index(&self, shape: ShapeId, key: PropertyKey) -> usize {
        let mixed = (key.0.bits() ^ u64::from(shape.0) << 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((mixed >> 48) ^ (mixed >> 32)) as usize & self.lines.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub(super) fn find(&self, shape: ShapeId, key: PropertyKey) -> Option<&CacheEntry> {
        let index = self.index(shape, key);
        let probe = |index: usize| self.lines.get(index).filter(|line| line.0 == key && line.1.shape == shape);
        probe(index).or_else(|| probe(index ^ 1)).map(|line| &line.1)
    }

    /// `key` must be tenured.
    pub(super) fn insert(&mut self, key: PropertyKey, entry: CacheEntry) {
        if self.evictions * 8 >= self.lines.len() && self.lines.len() < MAX_SIZE {
            *self = Self { lines: vec![EMPTY; FIRST_SIZE.max(self.lines.len() * 4).min(MAX_SIZE)], evictions: 0 };
        }
        let index = self.index(entry.shape, key);
        let old = std::mem::replace(&mut self.lines[index], (key, entry));
        if old.0 != PropertyKey::NONE && (old.0, old.1.shape) != (key, entry.shape) {
            self.evictions += usize::from(std::mem::replace(&mut self.lines[index ^ 1], old).0 != PropertyKey::NONE);
        }
    }

    pub(super) fn shapes_of(&self, key: PropertyKey) -> impl Iterator<Item = ShapeId> {
        self.lines.iter().filter(move |line| line.0 == key).map(|line| line.1.shape)
    }

    pub(super) fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
        for line in &mut self.lines {
            if !sweeper.is_live(line.0.0) || !line.1.is_live(sweeper) {
                *line = EMPTY;
            }
        }
    }
}
