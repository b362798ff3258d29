//! Indexed properties that are far apart, or have attributes of their own: a hash table, sorted when it is listed.

use std::collections::BinaryHeap;

use hashbrown::HashTable;

use super::Property;
use crate::{Sweeper, Trace, Tracer, hash_word};

/// About what an entry takes, with the table's free room.
pub(super) const SPARSE_ENTRY_BYTES: usize = 40;
/// With more recent indices than one in this many, visiting every entry is as quick as looking those up.
const ENTRIES_PER_RECENT_INDEX: usize = 8;

#[derive(Default)]
pub(super) struct Sparse {
    table: HashTable<(u32, Property)>,
    /// Every index in use and perhaps some former ones, so that truncating costs what it removes. It is made by the
    /// first truncation.
    highest: Option<BinaryHeap<u32>>,
    /// The indices set since the last collection. Other values are old, so a minor collection need not look at them.
    recent: Vec<u32>,
    /// Whether so many were set that the list was given up.
    all_recent: bool,
}

// SAFETY: every property that may hold an unmarked cell is traced.
unsafe impl Trace for Sparse {
    fn trace(&self, tracer: &mut Tracer) {
        let Self { table, recent, all_recent, highest: _ } = self;
        if !tracer.sweep_later() || tracer.wants_old_entries() || *all_recent {
            for (_, property) in table {
                property.trace(tracer);
            }
        } else {
            for &index in recent {
                self.get(index).trace(tracer);
            }
        }
    }

    fn sweep(&mut self, _sweeper: &mut Sweeper<'_>) {
        self.recent = Vec::new();
        self.all_recent = false;
    }

    fn external_size(&self) -> usize {
        self.len() * SPARSE_ENTRY_BYTES
    }
}

/// The table uses both ends of a hash.
#[inline]
fn hash(index: u32) -> u64 {
    let hash = u64::from(hash_word(index.into()));
    hash << 32 | hash
}

impl Sparse {
    pub(super) fn len(&self) -> usize {
        self.table.len()
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> Option<Property> {
        self.table.find(hash(index), |entry| entry.0 == index).map(|entry| entry.1)
    }

    /// Replaces the property at `index` if it `may_go`, and says whether it did. Gives nothing if there is none.
    #[inline]
    pub(super) fn replace_if(&mut self, index: u32, new: Property, may_go: impl Fn(Property) -> bool) -> Option<bool> {
        let (_, property) = self.table.find_mut(hash(index), |entry| entry.0 == index)?;
        if !may_go(*property) {
            return Some(false);
        }
        *property = new;
        self.note_recent(index, new);
        Some(true)
    }

    #[inline]
    fn note_recent(&mut self, index: u32, property: Property) {
        if !property.value.is_cell() {
            return;
        }
        if self.recent.len() < self.table.len() / ENTRIES_PER_RECENT_INDEX {
            self.recent.push(index);
        } else {
            self.all_recent = true;
        }
    }

    /// Adds `index`, which must be absent.
    pub(super) fn add(&mut self, index: u32, property: Property) {
        self.table.insert_unique(hash(index), (index, property), |entry| hash(entry.0));
        self.note_recent(index, property);
        match &mut self.highest {
            Some(highest) if highest.len() <= 2 * self.table.len() => highest.push(index),
            _ => self.highest = None,
        }
    }

    pub(super) fn remove(&mut self, index: u32) {
        if let Ok(entry) = self.table.find_entry(hash(index), |entry| entry.0 == index) {
            entry.remove();
        }
        // Listing takes time in proportion to the capacity.
        if self.table.capacity() > 8 * (self.len() + 4) {
            self.table.shrink_to(2 * self.len(), |entry| hash(entry.0));
        }
    }

    /// Removes the properties from the last down to `length`, and stops at a permanent one. Gives that one's index.
    pub(super) fn truncate(&mut self, length: u32) -> Option<u32> {
        let mut highest = self.highest.take().unwrap_or_else(|| self.table.iter().map(|entry| entry.0).collect());
        let mut permanent = None;
        while let Some(&index) = highest.peek().filter(|&&index| index >= length) {
            if self.get(index).is_some_and(|property| !property.is_configurable()) {
                permanent = Some(index);
                break;
            }
            self.remove(index);
            highest.pop();
        }
        self.highest = Some(highest);
        permanent
    }

    /// The indices in use, ascending.
    pub(super) fn indices(&self) -> Vec<u32> {
        let mut indices: Vec<u32> = self.table.iter().map(|entry| entry.0).collect();
        indices.sort_unstable();
        indices
    }

    /// The entries, in an order that no script may learn.
    pub(super) fn entries(&self) -> impl Iterator<Item = (u32, Property)> {
        self.table.iter().copied()
    }

    /// The properties, for changing their flags.
    pub(super) fn properties_mut(&mut self) -> impl Iterator<Item = &mut Property> {
        self.table.iter_mut().map(|entry| &mut entry.1)
    }
}
