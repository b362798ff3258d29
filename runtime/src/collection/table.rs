//! The hash table of `Map` and `Set`. All of it is in the heap, so it needs no finalizer and native code can read it.

use super::Key;
use super::entries::Entries;
use crate::{Trace, Value, Vm};

const MIN_CAPACITY: usize = 4;
/// A table whose entries come and go would otherwise be rebuilt every few steps.
const MIN_CAPACITY_AFTER_REMOVALS: usize = 16;
/// Native code counts the words of the entries in an int32.
const MAX_CAPACITY: usize = 1 << 28;
/// A table is rebuilt when only one entry in this many is left.
const ENTRIES_PER_SURVIVOR: usize = 8;

/// A place in a table's order.
#[derive(Clone, Copy, Default, Trace)]
pub struct Cursor {
    /// Entries with a smaller serial number have been visited.
    serial: u64,
    /// Where the next entry is, unless the table was rebuilt.
    index: usize,
}

/// Keys and their values, in the order of insertion.
#[derive(Default, Trace)]
#[repr(C)]
pub struct Table {
    pub(crate) entries: Option<Entries>,
    pub(crate) len: u32,
    /// Changes whenever a key comes, goes or moves.
    pub(crate) version: u32,
    pub(super) next_serial: u64,
}

impl Table {
    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether it has never had an entry.
    pub fn is_new(&self) -> bool {
        self.next_serial == 0
    }

    #[inline(always)]
    pub(crate) fn find(&self, key: Key) -> Option<usize> {
        self.entries?.find(key)
    }

    /// The value of `key`.
    #[inline]
    pub fn get(&self, key: Key) -> Option<Value> {
        Some(self.entries?.used()[self.find(key)?].value())
    }

    /// The first key and value at or after `cursor`, which moves past them.
    #[inline]
    pub fn next(&self, cursor: &mut Cursor) -> Option<(Value, Value)> {
        let entries = self.entries?;
        let start = match entries.used().get(cursor.index.wrapping_sub(1)) {
            Some(last_visited) if last_visited.serial() + 1 == cursor.serial => cursor.index,
            _ => entries.count_before(cursor.serial),
        };
        let index = entries.next_live(start)?;
        let entry = &entries.used()[index];
        *cursor = Cursor { serial: entry.serial() + 1, index: index + 1 };
        Some((entry.key().value, entry.value()))
    }

    /// The index of the next entry, for an iterator that has passed the first `visited` of the entries `seen`.
    #[inline]
    pub(crate) fn seek(&self, seen: Option<Entries>, visited: usize) -> Option<usize> {
        let entries = self.entries?;
        let start = match seen {
            Some(seen) if seen != entries && visited > 0 => entries.count_before(seen.used()[visited - 1].serial() + 1),
            _ => visited,
        };
        entries.next_live(start)
    }

    /// The capacity of the cell that the next addition needs, unless the present one will do.
    #[inline(always)]
    pub(super) fn capacity_for_adding(&self) -> Option<usize> {
        self.entries.is_none_or(Entries::is_full).then(|| self.fitting_capacity())
    }

    /// The capacity of the cell that should replace one which is mostly holes.
    #[inline]
    pub(super) fn capacity_for_shrinking(&self) -> Option<usize> {
        let is_wasteful = self.entries?.capacity() > ENTRIES_PER_SURVIVOR * self.len().max(MIN_CAPACITY_AFTER_REMOVALS);
        is_wasteful.then(|| self.fitting_capacity())
    }

    pub(super) fn fitting_capacity(&self) -> usize {
        let has_holes = self.entries.is_some_and(|entries| entries.used().len() > self.len());
        let least = if has_holes { MIN_CAPACITY_AFTER_REMOVALS } else { MIN_CAPACITY };
        (self.len() + self.len() / 2 + 1).next_power_of_two().max(least)
    }

    /// The bytes that a table of `capacity` takes, unless no table may be so large.
    pub(super) fn bytes_for(capacity: usize) -> Option<usize> {
        (capacity <= MAX_CAPACITY).then(|| Entries::size_for(capacity))
    }
}

impl Entries {
    /// A cell of `capacity` with the entries of `old` that have not been removed.
    pub(super) fn compacted(vm: &mut Vm, old: Option<Self>, capacity: usize) -> Self {
        let new = Self::new(vm, capacity);
        for entry in old.map_or(&[][..], Self::used) {
            if !entry.is_removed() {
                new.append(entry.key(), entry.value(), entry.serial());
            }
        }
        new
    }

    /// A copy in which each entry has the same index.
    #[cold]
    pub(super) fn duplicate(self, vm: &mut Vm) -> Self {
        let new = Self::new(vm, self.capacity());
        for entry in self.used() {
            new.append(entry.key(), entry.value(), entry.serial());
        }
        new
    }
}
