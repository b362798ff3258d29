//! Iterators over a `Map` or a `Set` (24.1.5, 24.2.6).
//!
//! They are ordinary objects whose state is in private properties, so that an optimizer can remove them.

use fanjet_typefeedback::ShapeId;

use super::{CollectionKind, Entries, KeyedCollection};
use crate::{
    Array, CellKind, DataObject, JsResult, Object, Place, PropertyKey, Protector, Standard, Value, ValueList, Vm,
    layout,
};

/// What an iterator gives for each entry. Array iterators have the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are the description")]
pub enum Part {
    Keys,
    Values,
    Entries,
}

impl CollectionKind {
    /// An iterator's properties, in the order of their slots. Only the first tells the two kinds apart.
    ///
    /// They are the collection, or `undefined` once the iterator is finished; the cell of entries that it last saw, or
    /// `undefined`; how many of those it has passed; and its [`Part`].
    #[inline]
    pub fn iterator_keys(self, vm: &Vm) -> [PropertyKey; 4] {
        let symbols = &vm.symbols;
        let collection = if self == Self::Map { symbols.iterated_map } else { symbols.iterated_set };
        [collection, symbols.iterated_entries, symbols.entries_passed, symbols.iterated_part]
    }

    const fn iterator_prototype(self) -> Standard {
        match self {
            Self::Map => Standard::MapIteratorPrototype,
            Self::Set => Standard::SetIteratorPrototype,
        }
    }

    /// The shape of a new iterator in the current realm. Its slots are all inline.
    #[inline]
    pub fn iterator_shape(self, vm: &mut Vm) -> ShapeId {
        vm.standard_shape(self.iterator_prototype(), |vm, prototype| {
            let keys = self.iterator_keys(vm);
            let root = vm.root_shape(Some(prototype), CellKind::Object, keys.len() as u8);
            vm.extended_shape(root, &keys)
        })
    }

    /// What iterating over a collection gives.
    const fn usual_part(self) -> Part {
        match self {
            Self::Map => Part::Entries,
            Self::Set => Part::Values,
        }
    }
}

/// An iterator over a `Map` or a `Set`.
#[derive(Clone, Copy)]
pub struct CollectionIterator {
    /// The iterator itself.
    pub object: Object,
    /// Of its [properties](CollectionKind::iterator_keys).
    places: [Place; 4],
}

impl CollectionIterator {
    #[inline]
    fn with_usual_shape(object: Object) -> Self {
        let place = |index: usize| Place::Inline((layout::OBJECT_SLOTS + index * size_of::<Value>()) as u32);
        Self { object, places: std::array::from_fn(place) }
    }

    /// CreateMapIterator (24.1.5.1) and CreateSetIterator (24.2.6.1)
    #[inline]
    pub fn new<const IS_MAP: bool>(vm: &mut Vm, collection: DataObject<KeyedCollection<IS_MAP>>, part: Part) -> Self {
        Self::of_kind(vm, KeyedCollection::<IS_MAP>::KIND, *collection, part)
    }

    fn of_kind(vm: &mut Vm, kind: CollectionKind, collection: Object, part: Part) -> Self {
        let shape = kind.iterator_shape(vm);
        let state = [collection.into(), Value::UNDEFINED, Value::int(0), Value::int(part as i32)];
        Self::with_usual_shape(vm.new_object_with_shape(shape, &state))
    }

    /// The iterator over a collection of `kind` that `value` is.
    #[inline]
    pub fn from_value(vm: &Vm, kind: CollectionKind, value: Value) -> Option<Self> {
        let object = value.as_object()?;
        if vm.has_standard_shape(object, kind.iterator_prototype()) {
            return Some(Self::with_usual_shape(object));
        }
        let shape = &vm.shapes[object.shape()];
        let [first, second, third, fourth] = kind.iterator_keys(vm).map(|key| Some(shape.place(shape.find(key)?.0)));
        Some(Self { object, places: [first?, second?, third?, fourth?] })
    }

    /// GetIterator (7.4.4) of a collection or of an iterator over one, if no script can see that or its `next`.
    pub(crate) fn of_iterable(vm: &mut Vm, iterable: Value) -> Option<Self> {
        let object = iterable.as_object()?;
        if !vm.holds(Protector::CollectionIteration) {
            return None;
        }
        for kind in [CollectionKind::Map, CollectionKind::Set] {
            if vm.has_standard_shape(object, kind.prototype()) {
                return Some(Self::of_kind(vm, kind, object, kind.usual_part()));
            }
            if vm.has_standard_shape(object, kind.iterator_prototype()) {
                return Some(Self::with_usual_shape(object));
            }
        }
        None
    }

    #[inline(always)]
    fn state(self) -> (Option<Object>, Option<Entries>, usize) {
        let [collection, seen, passed, _] = self.places;
        let passed = self.object.slot(passed).get().as_int().unwrap_or_default() as usize;
        (self.object.slot(collection).get().as_object(), Entries::from_value(self.object.slot(seen).get()), passed)
    }

    #[inline(always)]
    fn item(self, vm: &mut Vm, pair: [Value; 2]) -> Value {
        match self.object.slot(self.places[3]).get().as_int() {
            Some(part) if part != Part::Entries as i32 => pair[part as usize],
            _ => vm.new_array_from(&pair).into(),
        }
    }

    #[inline]
    fn finish(self, vm: &mut Vm) {
        let [collection, seen, ..] = self.places;
        self.object.store(vm, collection, Value::UNDEFINED);
        self.object.store(vm, seen, Value::UNDEFINED);
    }

    /// Whether its items are pairs of a key and a value.
    pub fn gives_entries(self) -> bool {
        self.object.slot(self.places[3]).get().as_int() == Some(Part::Entries as i32)
    }

    /// Appends the next `most` items to `items`, a pair as two values, and stays where it is. Gives how many remain.
    pub fn look_ahead(self, vm: &mut Vm, most: usize, items: &mut ValueList) -> usize {
        let (collection, seen, passed) = self.state();
        let Some(table) = collection.and_then(|collection| collection.collection_table(vm)) else { return 0 };
        let Some((entries, first)) = table.entries.zip(table.seek(seen, passed)) else { return 0 };
        let rest = entries.used()[first..].iter().filter(|entry| !entry.is_removed());
        for entry in rest.clone().take(most) {
            let pair = [entry.key().value, entry.value()];
            if self.gives_entries() {
                items.push(vm, pair[0]);
                items.push(vm, pair[1]);
            } else {
                let item = self.item(vm, pair);
                items.push(vm, item);
            }
        }
        rest.count()
    }

    /// Appends all the remaining items to `list`, which has fast elements.
    pub(crate) fn drain_into(self, vm: &mut Vm, list: Array) -> JsResult<()> {
        let (collection, seen, passed) = self.state();
        let Some(table) = collection.and_then(|collection| collection.collection_table(vm)) else { return Ok(()) };
        if let Some((entries, first)) = table.entries.zip(table.seek(seen, passed)) {
            let rest = &entries.used()[first..];
            let most = rest.len().min(table.len());
            list.reserve_capacity(vm, list.len() as usize + most)?;
            for entry in rest.iter().filter(|entry| !entry.is_removed()) {
                vm.poll()?;
                let item = self.item(vm, [entry.key().value, entry.value()]);
                list.push(vm, item)?;
            }
        }
        self.finish(vm);
        Ok(())
    }

    /// Appends the keys of `iterable` to `list`, with no iterator, if it is a set that is iterated in the usual way.
    #[inline]
    pub(crate) fn append_set(vm: &mut Vm, iterable: Value, list: Array) -> JsResult<bool> {
        let is_plain = |&set: &Object| {
            vm.holds(Protector::CollectionIteration) && vm.has_standard_shape(set, CollectionKind::Set.prototype())
        };
        let Some(table) = iterable.as_object().filter(is_plain).and_then(|set| set.collection_table(vm)) else {
            return Ok(false);
        };
        if let Some(entries) = table.entries {
            list.reserve_capacity(vm, list.len() as usize + table.len())?;
            for entry in entries.used().iter().filter(|entry| !entry.is_removed()) {
                vm.poll()?;
                list.push(vm, entry.key().value)?;
            }
        }
        Ok(true)
    }

    /// Moves to the next entry, and tells whether there is one. A finished iterator stays finished.
    #[inline]
    pub fn advance(self, vm: &mut Vm) -> bool {
        let [_, seen_place, passed_place, _] = self.places;
        let (collection, seen, passed) = self.state();
        let Some(table) = collection.and_then(|collection| collection.collection_table(vm)) else { return false };
        let Some((entries, index)) = table.entries.zip(table.seek(seen, passed)) else {
            self.finish(vm);
            return false;
        };
        if seen != Some(entries) {
            self.object.store(vm, seen_place, entries.into());
        }
        self.object.store(vm, passed_place, Value::int(index as i32 + 1));
        true
    }

    /// The key and value that [`Self::advance`] has just moved to.
    #[inline]
    pub fn current(self) -> Option<[Value; 2]> {
        let (_, seen, passed) = self.state();
        let entry = seen?.used().get(passed.wrapping_sub(1)).filter(|entry| !entry.is_removed())?;
        Some([entry.key().value, entry.value()])
    }

    /// The next item, unless the iterator is finished.
    #[inline]
    pub fn step(self, vm: &mut Vm) -> Option<Value> {
        if !self.advance(vm) {
            return None;
        }
        Some(self.item(vm, self.current()?))
    }
}
