//! The cell that holds a table's entries, in the order of insertion, and then the heads of their chains.
//!
//! An entry never moves within its cell, and a removed one leaves a hole. A table that is full, or mostly holes, gets a
//! new cell, and the old one stays as it was. Each entry has a serial number that is greater than all before it, so a
//! place in an old cell can be found again in the new one, and a table need not know its iterators.

use std::cell::Cell;

use fanjet_heap::Header;

use super::Key;
use crate::cell::handle;
use crate::{CellKind, Tracer, Value, Vm};

/// Two buckets for each entry keep chains short, at a quarter of the entries' size.
const BUCKETS_PER_ENTRY: usize = 2;

/// One more than an entry's index, or zero at the end of a chain.
type Link = Cell<u32>;

#[repr(C)]
pub(crate) struct Entry {
    /// The key and the value, or holes once it is removed.
    pair: [Cell<Value>; 2],
    serial: Cell<u64>,
    hash: Cell<u32>,
    next: Link,
}

impl Entry {
    #[inline(always)]
    pub(super) fn key(&self) -> Key {
        Key { value: self.pair[0].get(), hash: self.hash.get() }
    }

    #[inline(always)]
    pub(super) fn value(&self) -> Value {
        self.pair[1].get()
    }

    #[inline(always)]
    pub(super) fn serial(&self) -> u64 {
        self.serial.get()
    }

    #[inline(always)]
    pub(super) fn is_removed(&self) -> bool {
        self.pair[0].get().is_hole()
    }
}

#[repr(C)]
pub(crate) struct EntriesCell {
    header: Header,
    /// A power of two.
    capacity: Cell<u32>,
    /// How many entries have been added, removed ones included.
    pub(crate) used: Cell<u32>,
    /// Every entry before this one is removed, which keeps a table that is used as a queue fast.
    first_live: Cell<u32>,
    pub(crate) entries: [Entry; 0],
}

handle! {
    /// The entries of a table.
    pub(crate) Entries => EntriesCell
}

impl Entries {
    pub(super) fn size_for(capacity: usize) -> usize {
        size_of::<EntriesCell>() + capacity * (size_of::<Entry>() + BUCKETS_PER_ENTRY * size_of::<Link>())
    }

    pub(super) fn new(vm: &mut Vm, capacity: usize) -> Self {
        assert!(capacity.is_power_of_two() && u32::try_from(capacity).is_ok());
        let entries = Self(vm.allocate(Self::size_for(capacity), CellKind::Entries, 0));
        entries.fields().capacity.set(capacity as u32);
        entries
    }

    pub(crate) fn from_value(value: Value) -> Option<Self> {
        value.cell_of_kind(CellKind::Entries).map(Self)
    }

    #[inline(always)]
    pub(super) fn capacity(self) -> usize {
        self.fields().capacity.get() as usize
    }

    #[inline(always)]
    fn start(self) -> *const Entry {
        (self.0.address() + size_of::<EntriesCell>()) as *const Entry
    }

    /// The entries that have been added.
    #[inline(always)]
    pub(super) fn used<'a>(self) -> &'a [Entry] {
        // SAFETY: the cell has room for `capacity` entries, and no more are used.
        unsafe { std::slice::from_raw_parts(self.start(), self.fields().used.get() as usize) }
    }

    #[inline(always)]
    fn bucket<'a>(self, hash: u32) -> &'a Link {
        let index = hash as usize & (self.capacity() * BUCKETS_PER_ENTRY - 1);
        // SAFETY: that many links follow the room for the entries.
        unsafe { &*self.start().add(self.capacity()).cast::<Link>().add(index) }
    }

    #[inline(always)]
    pub(super) fn is_full(self) -> bool {
        self.used().len() == self.capacity()
    }

    /// Whether a checkpoint keeps the cell, which must then be told of each change.
    #[inline(always)]
    pub(super) fn is_kept(self) -> bool {
        self.0.header().marks.get() != 0
    }

    #[inline(always)]
    pub(super) fn find(self, key: Key) -> Option<usize> {
        let mut link = self.bucket(key.hash);
        loop {
            let index = (link.get() as usize).wrapping_sub(1);
            let entry = self.used().get(index)?;
            if key.matches(entry.key()) {
                return Some(index);
            }
            link = &entry.next;
        }
    }

    /// Adds an entry, for which there must be room. The write barrier has to follow.
    #[inline(always)]
    pub(super) fn append(self, key: Key, value: Value, serial: u64) {
        assert!(!self.is_full());
        let index = self.used().len();
        self.fields().used.set(index as u32 + 1);
        let entry = &self.used()[index];
        entry.pair[0].set(key.value);
        entry.pair[1].set(value);
        entry.serial.set(serial);
        entry.hash.set(key.hash);
        if !entry.is_removed() {
            entry.next.set(self.bucket(key.hash).replace(index as u32 + 1));
        }
    }

    /// The write barrier for the entry that was appended last.
    #[inline(always)]
    pub(super) fn note_appended(self, vm: &mut Vm) {
        if let Some(entry) = self.used().last() {
            vm.write_barrier_at(self.0, &entry.pair);
        }
    }

    #[inline(always)]
    pub(super) fn set_value(self, vm: &mut Vm, index: usize, value: Value) {
        vm.store_in(self.0, &self.used()[index].pair[1], value);
    }

    /// The link that leads to the entry at `index`, which is there.
    #[inline]
    fn link_to<'a>(self, index: usize) -> &'a Link {
        let entries = self.used();
        let mut link = self.bucket(entries[index].hash.get());
        while link.get() as usize != index + 1 {
            link = &entries[link.get() as usize - 1].next;
        }
        link
    }

    /// Removes the entry at `index`, which is there.
    #[inline]
    pub(super) fn remove(self, index: usize) {
        let entries = self.used();
        let entry = &entries[index];
        self.link_to(index).set(entry.next.get());
        entry.pair[0].set(Value::HOLE);
        entry.pair[1].set(Value::HOLE);
        let first_live = self.next_live(0).unwrap_or(entries.len());
        self.fields().first_live.set(first_live as u32);
    }

    /// The first entry from `start` on that has not been removed.
    #[inline]
    pub(super) fn next_live(self, start: usize) -> Option<usize> {
        let entries = self.used();
        (start.max(self.fields().first_live.get() as usize)..entries.len()).find(|&index| !entries[index].is_removed())
    }

    /// How many entries are older than the serial number `serial`.
    pub(super) fn count_before(self, serial: u64) -> usize {
        self.used().partition_point(|entry| entry.serial() < serial)
    }

    /// Each key and then its value, holes included.
    pub(crate) fn values(self) -> impl Iterator<Item = Value> {
        self.used().iter().flat_map(|entry| &entry.pair).map(Cell::get)
    }

    pub(crate) fn trace_contents(self, tracer: &mut Tracer) {
        for entry in self.used() {
            tracer.slots(&entry.pair);
        }
    }
}

/// What a checkpoint needs in order to undo each change to a cell that it keeps.
impl Entries {
    pub(super) fn save_value(self, vm: &mut Vm, index: usize) {
        assert!(self.is_kept());
        // SAFETY: the cell is kept, and the field is a plain word of it.
        unsafe { vm.save_field(&self.used()[index].pair[1]) };
    }

    /// The new entry goes back to holes, since the collector may have its slots remembered.
    pub(super) fn save_for_adding(self, vm: &mut Vm, key: Key) {
        assert!(self.is_kept() && !self.is_full());
        // SAFETY: there is room for that entry. The rest is as in `save_value`.
        unsafe {
            let pair = &raw const (*self.start().add(self.used().len())).pair;
            pair.cast_mut().write([Value::HOLE; 2].map(Cell::new));
            vm.save_field(&*pair);
            vm.save_field(&self.fields().used);
            vm.save_field(self.bucket(key.hash));
        }
    }

    pub(super) fn save_for_removing(self, vm: &mut Vm, index: usize) {
        assert!(self.is_kept());
        // SAFETY: as in `save_value`.
        unsafe {
            vm.save_field(self.link_to(index));
            vm.save_field(&self.used()[index].pair);
            vm.save_field(&self.fields().first_live);
        }
    }
}
