//! The hash table of `Map` and `Set`, which keeps its entries in the order of insertion.
//!
//! A removed entry leaves a hole until the table is next rebuilt. Each entry has a serial number that is greater than
//! all before it, so a [`Cursor`] finds its place again after any change, and the table need not know its cursors.

use crate::{Trace, Value, Vm, hash_word};

/// Ends a chain.
const NONE: u32 = u32::MAX;
const MIN_CAPACITY: usize = 4;
/// Two buckets for each entry keep chains short, at a quarter of the entries' size.
const BUCKETS_PER_ENTRY: usize = 2;

/// A value in the form in which keys are compared (24.5.1 CanonicalizeKeyedCollectionKey), with its hash.
#[derive(Clone, Copy)]
pub struct Key {
    /// The canonical value.
    pub value: Value,
    hash: u32,
}

impl Key {
    /// Equal keys get equal bits, except for strings, which are flattened, and big integers.
    #[inline]
    pub fn new(vm: &mut Vm, mut value: Value) -> Self {
        if let Some(string) = value.as_string() {
            string.chars(vm);
            return Self { value, hash: string.hash_code(vm) };
        }
        if let Some(bigint) = value.as_bigint() {
            return Self { value, hash: bigint.hash_code() };
        }
        // Numbers that SameValueZero (7.2.10) takes for equal must get the same bits. Adding zero turns -0 into 0.
        if !value.is_int()
            && let Some(number) = value.as_number()
        {
            value = if number.is_nan() { Value::NAN } else { Value::number(number + 0.0) };
        }
        Self { value, hash: hash_word(value.bits()) }
    }

    #[inline]
    fn matches(self, entry: &Entry) -> bool {
        entry.key == self.value || (entry.hash == self.hash && same_contents(entry.key, self.value))
    }
}

fn same_contents(left: Value, right: Value) -> bool {
    match (left.as_string(), right.as_string()) {
        (Some(left), Some(right)) => left.flat_chars() == right.flat_chars(),
        _ => left.as_bigint().zip(right.as_bigint()).is_some_and(|(left, right)| left.equals(right)),
    }
}

#[derive(Clone, Copy, Trace)]
struct Entry {
    /// A hole once the entry is removed.
    key: Value,
    value: Value,
    serial: u64,
    hash: u32,
    /// The next entry in the same bucket.
    next: u32,
}

/// A place in a table's order.
#[derive(Clone, Copy, Default, Trace)]
pub struct Cursor {
    /// Entries with a smaller serial number have been visited.
    serial: u64,
    /// Where the next entry is, unless the table was rebuilt.
    index: usize,
}

/// Keys and their values, in the order of insertion.
#[derive(Clone, Default, Trace)]
#[trace(external_size = |table| bytes_for(table.buckets.len() / BUCKETS_PER_ENTRY))]
pub struct Table {
    entries: Vec<Entry>,
    /// The first entry of each chain. The count is a power of two, or zero.
    buckets: Box<[u32]>,
    len: usize,
    next_serial: u64,
    /// Every entry before this one is removed, which keeps a table that is used as a queue fast.
    first_live: usize,
}

impl Table {
    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & self.buckets.len().wrapping_sub(1)
    }

    #[inline]
    fn find(&self, key: Key) -> Option<usize> {
        let mut index = *self.buckets.get(self.bucket(key.hash))? as usize;
        loop {
            let entry = self.entries.get(index)?;
            if key.matches(entry) {
                return Some(index);
            }
            index = entry.next as usize;
        }
    }

    /// The value of `key`.
    #[inline]
    pub fn get(&self, key: Key) -> Option<Value> {
        self.find(key).map(|index| self.entries[index].value)
    }

    /// Gives `key` a new value, and tells whether it was there.
    #[inline]
    pub(super) fn update(&mut self, key: Key, value: Value) -> bool {
        self.find(key).map(|index| self.entries[index].value = value).is_some()
    }

    /// How many more bytes the table takes after the next [`Self::append`].
    #[inline]
    pub(super) fn growth(&self) -> usize {
        if self.is_full() { bytes_for(self.fitting_capacity()).saturating_sub(self.external_size()) } else { 0 }
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.entries.len() * BUCKETS_PER_ENTRY == self.buckets.len()
    }

    fn fitting_capacity(&self) -> usize {
        (self.len + self.len / 2 + 1).next_power_of_two().max(MIN_CAPACITY)
    }

    /// Adds `key`, which must be absent.
    #[inline]
    pub(super) fn append(&mut self, key: Key, value: Value) {
        if self.is_full() {
            self.rebuild();
        }
        let next = std::mem::replace(&mut self.buckets[self.bucket(key.hash)], self.entries.len() as u32);
        self.entries.push(Entry { key: key.value, value, serial: self.next_serial, hash: key.hash, next });
        self.next_serial += 1;
        self.len += 1;
    }

    /// Removes `key`, and tells whether it was there.
    pub(super) fn remove(&mut self, key: Key) -> bool {
        let Some(index) = self.find(key) else { return false };
        let entry = &mut self.entries[index];
        entry.key = Value::HOLE;
        entry.value = Value::HOLE;
        let next = entry.next;
        let bucket = self.bucket(key.hash);
        let mut link = &mut self.buckets[bucket];
        while *link as usize != index {
            let previous = *link as usize;
            link = &mut self.entries[previous].next;
        }
        *link = next;
        self.len -= 1;
        self.first_live += self.entries[self.first_live..].iter().take_while(|entry| entry.key.is_hole()).count();
        if self.entries.len() > 8 * self.len.max(MIN_CAPACITY) {
            self.rebuild();
        }
        true
    }

    pub(super) fn clear(&mut self) {
        *self = Self { next_serial: self.next_serial, ..Self::default() };
    }

    #[cold]
    fn rebuild(&mut self) {
        let capacity = self.fitting_capacity();
        self.entries.retain(|entry| !entry.key.is_hole());
        self.entries.shrink_to(capacity);
        self.entries.reserve_exact(capacity - self.len);
        self.buckets = vec![NONE; capacity * BUCKETS_PER_ENTRY].into();
        self.first_live = 0;
        for index in 0..self.len {
            let bucket = self.bucket(self.entries[index].hash);
            self.entries[index].next = std::mem::replace(&mut self.buckets[bucket], index as u32);
        }
    }

    /// The first key and value at or after `cursor`, which moves past them.
    #[inline]
    pub fn next(&self, cursor: &mut Cursor) -> Option<(Value, Value)> {
        let last_visited = self.entries.get(cursor.index.wrapping_sub(1));
        let start = match last_visited {
            Some(entry) if entry.serial + 1 == cursor.serial => cursor.index,
            _ if cursor.serial == 0 => 0,
            _ => self.entries.partition_point(|entry| entry.serial < cursor.serial),
        };
        let index =
            (start.max(self.first_live)..self.entries.len()).find(|&index| !self.entries[index].key.is_hole())?;
        let entry = &self.entries[index];
        *cursor = Cursor { serial: entry.serial + 1, index: index + 1 };
        Some((entry.key, entry.value))
    }
}

fn bytes_for(capacity: usize) -> usize {
    capacity * (size_of::<Entry>() + BUCKETS_PER_ENTRY * size_of::<u32>())
}
