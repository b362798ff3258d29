//! The ordered table of an object's named properties. An entry's position is its slot number.

use hashbrown::HashTable;

use crate::{PropertyFlags, PropertyKey};

/// Up to this many entries, a scan is faster than hashing.
const MAX_LINEAR: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct TableEntry {
    /// [`PropertyKey::NONE`] where a property was deleted.
    pub(crate) key: PropertyKey,
    pub(crate) flags: PropertyFlags,
}

#[derive(Default)]
pub(crate) struct PropertyTable {
    entries: Vec<TableEntry>,
    /// Empty while the table is small.
    positions: HashTable<u32>,
    deleted: usize,
}

impl PropertyTable {
    /// About what an entry takes, with the spare room of both collections.
    pub(crate) const BYTES_PER_ENTRY: usize = 32;

    pub(crate) fn from_entries(entries: impl Iterator<Item = TableEntry>) -> Self {
        let mut table = Self::default();
        for entry in entries {
            table.push(entry);
        }
        table
    }

    #[inline]
    pub(crate) fn entries(&self) -> &[TableEntry] {
        &self.entries
    }

    #[inline]
    pub(crate) fn find(&self, key: PropertyKey) -> Option<usize> {
        if self.positions.is_empty() {
            return self.entries.iter().position(|entry| entry.key == key);
        }
        self.positions.find(key.hash_code(), |&at| self.entries[at as usize].key == key).map(|&at| at as usize)
    }

    pub(crate) fn push(&mut self, entry: TableEntry) {
        self.entries.push(entry);
        let Self { entries, positions, .. } = self;
        if positions.is_empty() && entries.len() <= MAX_LINEAR {
            return;
        }
        let hash = |at: &u32| entries[*at as usize].key.hash_code();
        let first_unindexed = if positions.is_empty() { 0 } else { entries.len() - 1 };
        for at in (first_unindexed..entries.len()).filter(|&at| entries[at].key != PropertyKey::NONE) {
            positions.insert_unique(hash(&(at as u32)), at as u32, hash);
        }
    }

    pub(crate) fn set_flags(&mut self, index: usize, flags: PropertyFlags) {
        self.entries[index].flags = flags;
    }

    /// Leaves a gap at `index`.
    pub(crate) fn remove(&mut self, index: usize) {
        let key = std::mem::replace(&mut self.entries[index].key, PropertyKey::NONE);
        if let Ok(position) = self.positions.find_entry(key.hash_code(), |&at| at as usize == index) {
            position.remove();
        }
        self.deleted += 1;
    }

    /// Removes the last entry, which is a gap.
    pub(crate) fn pop_gap(&mut self) {
        self.entries.pop();
        self.deleted -= 1;
    }

    /// Whether closing the gaps would pay for itself.
    pub(crate) fn is_mostly_gaps(&self) -> bool {
        self.deleted > MAX_LINEAR && self.deleted * 2 > self.entries.len()
    }
}
