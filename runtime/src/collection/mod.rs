//! What a `Map` or a `Set` holds.
//!
//! A checkpoint keeps the entries that a table had. The first change after it goes to a copy, so a rewind has only to
//! put the old pointer back. A few changes to a large table are made in place instead, and the journal saves the fields.

mod entries;
mod iterator;
mod key;
mod table;

use fanjet_typefeedback::ShapeId;

pub(crate) use self::entries::{Entries, EntriesCell, Entry};
pub use self::iterator::{CollectionIterator, Part};
pub use self::key::Key;
pub use self::table::{Cursor, Table};
use crate::shape::{ShapeFlags, Transition};
use crate::{Backup, CellKind, DataObject, JsResult, Object, Shape, Standard, Trace, Value, Vm};

/// The most entries that room is made for before they come, since they may all be the same.
const MAX_RESERVED: usize = 4096;
/// A checkpoint's table with no more entries than this is copied at its first change.
const MAX_COPIED_AT_ONCE: usize = 16;

/// Which of the two a collection is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are the description")]
pub enum CollectionKind {
    Map,
    Set,
}

impl CollectionKind {
    /// The prototype of an ordinary one.
    pub const fn prototype(self) -> Standard {
        match self {
            Self::Map => Standard::MapPrototype,
            Self::Set => Standard::SetPrototype,
        }
    }

    const fn flag(self) -> ShapeFlags {
        match self {
            Self::Map => ShapeFlags::MAP,
            Self::Set => ShapeFlags::SET,
        }
    }

    /// Whether all objects of `shape` are collections of this kind.
    pub fn has_shape(self, shape: &Shape) -> bool {
        shape.flags.contains(self.flag())
    }

    /// The shape of a new, ordinary one in the current realm.
    #[inline]
    pub fn shape(self, vm: &mut Vm) -> ShapeId {
        vm.standard_shape(self.prototype(), |vm, prototype| self.shape_for(vm, prototype))
    }

    fn shape_for(self, vm: &mut Vm, prototype: Object) -> ShapeId {
        let root = vm.root_shape(Some(prototype), CellKind::DataObject, 0);
        vm.transition(root, Transition::Set(self.flag()))
    }
}

/// The internal slot of a `Map` or a `Set`. In a set, each key is its own value.
#[derive(Trace)]
#[trace(backup = |collection: &Self| Backup::Copy(Self(Table { ..collection.0 })))]
#[repr(transparent)]
pub struct KeyedCollection<const IS_MAP: bool>(pub Table);

impl<const IS_MAP: bool> KeyedCollection<IS_MAP> {
    /// Which of the two it is.
    pub const KIND: CollectionKind = if IS_MAP { CollectionKind::Map } else { CollectionKind::Set };

    /// An empty, ordinary `Map` or `Set`.
    #[inline]
    pub fn create(vm: &mut Vm) -> DataObject<Self> {
        let shape = Self::KIND.shape(vm);
        Self::with_shape(vm, shape)
    }

    /// An empty one that inherits from `prototype`.
    pub fn with_prototype(vm: &mut Vm, prototype: Object) -> DataObject<Self> {
        if vm.is_standard(prototype, Self::KIND.prototype()) {
            return Self::create(vm);
        }
        let shape = Self::KIND.shape_for(vm, prototype);
        Self::with_shape(vm, shape)
    }

    #[inline]
    fn with_shape(vm: &mut Vm, shape: ShapeId) -> DataObject<Self> {
        let object = Object(vm.allocate_data(CellKind::DataObject, Self(Table::default())));
        object.set_shape(shape);
        object.as_data_object().expect("it was just made")
    }

    /// The value of `key` in `collection`.
    #[inline]
    pub fn get(vm: &mut Vm, collection: DataObject<Self>, key: Value) -> Option<Value> {
        let key = Key::new(vm, key);
        collection.data(vm).0.get(key)
    }

    /// Adds or updates an entry of `collection`. A set ignores `value`.
    #[inline]
    pub fn insert(vm: &mut Vm, collection: DataObject<Self>, key: Value, value: Value) -> JsResult<()> {
        if Self::try_insert(vm, collection, key, value).is_none() {
            let capacity = collection.data(vm).0.fitting_capacity();
            Self::rebuild_within_limit(vm, collection, collection, capacity)?;
            Self::try_insert(vm, collection, key, value).expect("the table has room now");
        }
        Ok(())
    }

    /// [`Self::insert`], unless the table has to grow and the heap has no room without a collection.
    #[inline]
    pub fn try_insert(vm: &mut Vm, collection: DataObject<Self>, key: Value, value: Value) -> Option<()> {
        let key = Key::new(vm, key);
        let index = collection.data(vm).0.find(key);
        Self::try_put(vm, collection, index, key, value)
    }

    /// [`Self::try_insert`], of a key that has been found at `index` or not at all.
    #[inline(always)]
    pub(crate) fn try_put(
        vm: &mut Vm,
        collection: DataObject<Self>,
        index: Option<usize>,
        key: Key,
        value: Value,
    ) -> Option<()> {
        if let Some(index) = index {
            if IS_MAP {
                Self::writable_entries(vm, collection, |entries, vm| entries.save_value(vm, index))
                    .set_value(vm, index, value);
            }
            return Some(());
        }
        if let Some(capacity) = collection.data(vm).0.capacity_for_adding() {
            if !vm.heap.has_room_for(Table::bytes_for(capacity)?) {
                return None;
            }
            Self::rebuild(vm, collection, collection, capacity);
        }
        let entries = Self::writable_entries(vm, collection, |entries, vm| entries.save_for_adding(vm, key));
        let table = &mut collection.plain_data_mut(vm).0;
        entries.append(key, if IS_MAP { value } else { key.value }, table.next_serial);
        table.next_serial += 1;
        table.len += 1;
        table.version = table.version.wrapping_add(1);
        if key.value.is_cell() || value.is_cell() {
            entries.note_appended(vm);
        }
        Some(())
    }

    /// The entries of a collection that has some. If a checkpoint keeps them, they are copied, or else `save` tells the
    /// journal of the fields that are about to change.
    #[inline(always)]
    fn writable_entries(vm: &mut Vm, collection: DataObject<Self>, save: impl FnOnce(Entries, &mut Vm)) -> Entries {
        let entries = collection.data(vm).0.entries.expect("the table has entries or room for one");
        if entries.is_kept() { Self::prepare_kept_entries(vm, collection, entries, save) } else { entries }
    }

    #[cold]
    #[inline(never)]
    fn prepare_kept_entries(
        vm: &mut Vm,
        collection: DataObject<Self>,
        entries: Entries,
        save: impl FnOnce(Entries, &mut Vm),
    ) -> Entries {
        if entries.used().len() > MAX_COPIED_AT_ONCE.max(vm.saved_piece_count()) {
            save(entries, vm);
            return entries;
        }
        let copy = entries.duplicate(vm);
        collection.data_mut(vm).0.entries = Some(copy);
        copy
    }

    /// Gives `collection` a new cell of `capacity` with the entries of `source`, which is itself unless it is new.
    #[inline(never)]
    fn rebuild(vm: &mut Vm, collection: DataObject<Self>, source: DataObject<Self>, capacity: usize) {
        let Table { entries, len, next_serial, version: _ } = source.data(vm).0;
        let entries = Some(Entries::compacted(vm, entries, capacity));
        let table = &mut collection.data_mut(vm).0;
        *table = Table { entries, len, next_serial, version: table.version.wrapping_add(1) };
    }

    fn rebuild_within_limit(
        vm: &mut Vm,
        collection: DataObject<Self>,
        source: DataObject<Self>,
        capacity: usize,
    ) -> JsResult<()> {
        let bytes = Table::bytes_for(capacity).ok_or_else(|| vm.range_error("The collection has too many entries"))?;
        vm.ensure_room(bytes)?;
        Self::rebuild(vm, collection, source, capacity);
        Ok(())
    }

    /// Fills `collection`, which has never had an entry, with those of `source`.
    pub fn copy_from(vm: &mut Vm, collection: DataObject<Self>, source: DataObject<Self>) -> JsResult<()> {
        match source.data(vm).0.len() {
            0 => Ok(()),
            len => Self::rebuild_within_limit(vm, collection, source, (len + 1).next_power_of_two()),
        }
    }

    /// Makes room in an empty `collection` for about `expected` entries. [`Self::shrink`] gives back what is not used.
    pub fn reserve(vm: &mut Vm, collection: DataObject<Self>, expected: usize) -> JsResult<()> {
        if expected == 0 || !collection.data(vm).0.is_empty() {
            return Ok(());
        }
        Self::rebuild_within_limit(vm, collection, collection, expected.min(MAX_RESERVED).next_power_of_two())
    }

    /// Moves the entries to a smaller cell, if they use little of theirs.
    #[inline]
    pub fn shrink(vm: &mut Vm, collection: DataObject<Self>) {
        if let Some(capacity) = collection.data(vm).0.capacity_for_shrinking() {
            Self::rebuild(vm, collection, collection, capacity);
        }
    }

    /// Removes `key`, and tells whether it was there. That stores no cell, so it needs no barrier.
    #[inline]
    pub fn remove(vm: &mut Vm, collection: DataObject<Self>, key: Value) -> bool {
        let key = Key::new(vm, key);
        let Some(index) = collection.data(vm).0.find(key) else { return false };
        Self::writable_entries(vm, collection, |entries, vm| entries.save_for_removing(vm, index)).remove(index);
        let table = &mut collection.plain_data_mut(vm).0;
        table.len -= 1;
        table.version = table.version.wrapping_add(1);
        Self::shrink(vm, collection);
        true
    }

    /// Removes every entry.
    pub fn clear(vm: &mut Vm, collection: DataObject<Self>) {
        let table = &mut collection.plain_data_mut(vm).0;
        *table = Table { entries: None, len: 0, version: table.version.wrapping_add(1), ..*table };
    }
}

impl Object {
    /// The table of a `Map` or a `Set`.
    #[inline]
    pub fn collection_table(self, vm: &Vm) -> Option<&Table> {
        match self.as_data_object::<KeyedCollection<true>>() {
            Some(map) => Some(&map.data(vm).0),
            None => Some(&self.as_data_object::<KeyedCollection<false>>()?.data(vm).0),
        }
    }
}
