//! What earlier walks have found out. It only grows, so the walks come to an end.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{LayoutId, NodeId};

/// Names an object, or a phi or field at a join, the same way in every walk.
pub(super) type Name = u64;

pub(super) fn name_of(parent: Name, part: usize) -> Name {
    FxBuildHasher.hash_one((parent, part)) | 1 << 63
}

/// An assumption that failed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Limit {
    /// This object, or what this phi merges, must be real from the start.
    Real(Name),
    /// The objects that this phi merges are used under their own names, and must keep those.
    Apart(Name),
    /// This field changes in its loop.
    Varies(Name),
    /// This object must be real before its loop.
    RealBeforeLoop(Name),
}

/// What a loop's back edge has brought for a value, and its header was not ready for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    /// An object that was made in the loop, for instance by this allocation.
    New(LayoutId, NodeId),
    /// This object, which was made before the loop.
    Old(Name),
    /// An ordinary value that has no fields.
    Primitive,
    /// Any ordinary value.
    Real,
}

pub(super) struct Limits {
    pub allows_choices: bool,
    known: FxHashSet<Limit>,
    arrivals: FxHashMap<Name, Vec<Arrival>>,
    /// Whether an assumption of the current walk has failed.
    has_failed: bool,
}

impl Limits {
    pub fn new(allows_choices: bool) -> Self {
        Self { allows_choices, known: FxHashSet::default(), arrivals: FxHashMap::default(), has_failed: false }
    }

    pub fn has(&self, limit: Limit) -> bool {
        self.known.contains(&limit)
    }

    pub fn note(&mut self, limit: Limit) {
        self.known.insert(limit);
        self.has_failed = true;
    }

    pub fn arrivals(&self, name: Name) -> &[Arrival] {
        self.arrivals.get(&name).map_or(&[], Vec::as_slice)
    }

    pub fn note_arrival(&mut self, name: Name, arrival: Arrival) {
        let arrivals = self.arrivals.entry(name).or_default();
        if !arrivals.contains(&arrival) {
            arrivals.push(arrival);
        }
        self.has_failed = true;
    }

    /// Whether the walk that has just ended has to be made again.
    pub fn finish_walk(&mut self) -> bool {
        std::mem::take(&mut self.has_failed)
    }
}
