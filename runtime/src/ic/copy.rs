//! Spread, rest, `Object.assign`, `keys`, `values` and `entries`, worked out once for each shape.

use std::rc::Rc;

use fanjet_typefeedback::{Observed, PropertySlot, ShapeId};
use rustc_hash::FxHashMap;

use super::lookup::{Lookup, Store, Write};
use super::{SlotPtr, entry};
use crate::shape::Growth;
use crate::{Array, CellKind, JsResult, Object, Place, PropertyFlags, PropertyKey, SlotType, Value, ValueList, Vm};

/// A copy with up to this many properties gets the shape of a literal with its keys. Sizing larger ones exactly would
/// make a new chain of shapes at each step of `all = { ...all, [key]: value }`.
const MAX_EXACT_COPY: usize = 16;
/// Larger copies have room for a multiple of this many.
const LARGE_COPY_STEP: usize = 16;
/// Shapes that are used once would fill the cache of plans.
const MAX_PLANS: usize = 4096;

/// What becomes of the enumerable properties of a source.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    Copy(Copying),
    Write(ShapeId, Write),
}

/// How a new object is made from another. Each shape stands for its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Copying {
    /// `{ ...source, more }`: with room for these keys.
    Before(ShapeId),
    /// `{ some, ...rest } = source`: without these keys.
    Without(ShapeId),
}

impl Copying {
    /// What a `CopyObject` instruction asks for.
    pub fn new(keys: ShapeId, omits: bool) -> Self {
        if omits { Self::Without(keys) } else { Self::Before(keys) }
    }
}

/// A named property that a shape has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listed {
    /// Its name.
    pub key: PropertyKey,
    /// Where its value is.
    pub place: Place,
}

struct Moves {
    /// The target's shape afterwards.
    result: ShapeId,
    from_to: Vec<(Place, Place)>,
}

/// The plans, or their absence, by the source's shape. They hold in one cache epoch, and until a full collection.
#[derive(Default)]
pub(super) struct CopyPlans {
    all: FxHashMap<(ShapeId, Purpose), Option<Rc<Moves>>>,
    epoch: u32,
}

impl CopyPlans {
    pub(super) fn clear(&mut self) {
        self.all.clear();
    }
}

impl Vm {
    /// The own enumerable properties of objects of `shape`, if it tells them all and none has a getter.
    pub fn enumerable_properties(&self, shape: ShapeId) -> Option<Vec<Listed>> {
        let shape = &self.shapes[shape];
        if shape.kind != CellKind::Object || shape.is_unique() || shape.has_separate_elements() {
            return None;
        }
        let mut listed = Vec::with_capacity(shape.slot_count());
        for (index, entry) in shape.entries().iter().enumerate() {
            if entry.key.is_private() || !entry.flags.contains(PropertyFlags::ENUMERABLE) {
                continue;
            }
            if entry.flags.contains(PropertyFlags::ACCESSOR) {
                return None;
            }
            listed.push(Listed { key: entry.key, place: shape.place(index) });
        }
        Some(listed)
    }

    /// The shape of a copy of an object of shape `source`, and the properties that fill its slots.
    pub fn plan_copy(&mut self, source: ShapeId, copying: Copying) -> Option<(ShapeId, Vec<Listed>)> {
        let mut listed = self.enumerable_properties(source)?;
        let capacity = match copying {
            Copying::Without(omitted) => {
                listed.retain(|property| self.shapes[omitted].find(property.key).is_none());
                listed.len()
            }
            Copying::Before(later) => {
                let later = &self.shapes[later];
                later.slot_count() + listed.iter().filter(|property| later.find(property.key).is_none()).count()
            }
        };
        if capacity > MAX_EXACT_COPY && self.is_like_literal(source, listed.len()) {
            return Some((source, listed));
        }
        let capacity = if capacity > MAX_EXACT_COPY { capacity.next_multiple_of(LARGE_COPY_STEP) } else { capacity };
        let keys: Vec<PropertyKey> = listed.iter().map(|property| property.key).collect();
        Some((self.literal_shape(&keys, capacity), listed))
    }

    /// Whether a literal with `count` properties could have `shape`.
    fn is_like_literal(&self, shape: ShapeId, count: usize) -> bool {
        let shape = &self.shapes[shape];
        shape.slot_count() == count
            && shape.flags.without_history().is_empty()
            && shape.prototype == self.shapes[self.realm_shapes().object].prototype
            && shape.entries().iter().all(|entry| entry.flags == PropertyFlags::DEFAULT)
    }

    fn plan_moves(&mut self, source: ShapeId, purpose: Purpose) -> Option<Moves> {
        let (mut result, write) = match purpose {
            Purpose::Write(target, write) => (target, write),
            Purpose::Copy(copying) => {
                let (result, listed) = self.plan_copy(source, copying)?;
                let places = (0..).map(|index| self.shapes[result].place(index));
                return Some(Moves { result, from_to: listed.iter().map(|from| from.place).zip(places).collect() });
            }
        };
        let mut from_to = Vec::new();
        for Listed { key, place: from } in self.enumerable_properties(source)? {
            match Lookup::for_cache(self, key).store(result, write, Growth::Computed)? {
                Store::Found(found) if found.is_accessor() => return None,
                Store::Found(found) => from_to.push((from, found.place)),
                Store::Add { target, place } => {
                    from_to.push((from, place));
                    result = target;
                }
            }
        }
        for &(_, to) in &from_to {
            self.widen_slot(result, to, SlotType::Any);
        }
        Some(Moves { result, from_to })
    }

    #[inline]
    fn moves(&mut self, source: Object, purpose: Purpose) -> Option<Rc<Moves>> {
        let plans = &self.caches.copies;
        match plans.all.get(&(source.shape(), purpose)) {
            Some(known) if plans.epoch == self.caches.epoch => known.clone(),
            _ => self.learn_moves(source, purpose),
        }
    }

    #[inline(never)]
    fn learn_moves(&mut self, source: Object, purpose: Purpose) -> Option<Rc<Moves>> {
        let shape = source.shape();
        let target = if let Purpose::Write(target, _) = purpose { target } else { shape };
        if self.shapes[shape].is_unique() || self.shapes[target].is_unique() {
            return None;
        }
        let moves = self.plan_moves(shape, purpose).map(Rc::new);
        let plans = &mut self.caches.copies;
        if plans.epoch != self.caches.epoch || plans.all.len() >= MAX_PLANS {
            plans.clear();
            plans.epoch = self.caches.epoch;
        }
        plans.all.insert((shape, purpose), moves.clone());
        // Planning watches the target's prototypes, and the source may be one of them.
        moves.filter(|_| source.shape() == shape)
    }

    /// A new object with the own enumerable properties of `source`.
    pub(crate) fn copy_object(&mut self, source: Value, copying: Copying) -> JsResult<Object> {
        if let Some(source) = source.as_object()
            && let Some(moves) = self.moves(source, Purpose::Copy(copying))
        {
            let copy = self.new_unfilled_object(moves.result);
            moves.run(self, source, copy);
            return Ok(copy);
        }
        let mut omitted = Vec::new();
        if let Copying::Without(shape) = copying {
            omitted.extend(self.shapes[shape].entries().iter().map(|entry| entry.key));
        }
        let copy = self.new_object();
        copy.copy_data_properties(self, source, &omitted)?;
        Ok(copy)
    }

    /// One source of `Object.assign`, or a spread that is not the first part of its literal.
    pub(crate) fn copy_properties(&mut self, target: Object, source: Value, assigns: bool) -> JsResult<()> {
        if source.is_nullish() {
            return Ok(());
        }
        let source = source.to_object(self)?;
        let write = if assigns { Write::Assign } else { Write::Define };
        let Some(moves) = self.moves(source, Purpose::Write(target.shape(), write)) else {
            let store = if assigns { Self::set_cached } else { Self::define_cached };
            return source.for_each_enumerable(self, |_| true, |vm, key, value| store(vm, target, key, value));
        };
        // On the stack, the shape outlasts a collection.
        let result = std::hint::black_box(moves.result);
        self.will_change(target.0);
        if let Some(last) = self.shapes[result].slot_count().checked_sub(1) {
            target.reserve(self, self.shapes[result].place(last));
        }
        moves.run(self, source, target);
        target.set_shape(result);
        Ok(())
    }

    /// `Object.keys`, `values` and `entries`: EnumerableOwnProperties (7.3.23).
    pub(crate) fn list_properties(&mut self, source: Value, keys: bool, values: bool) -> JsResult<Array> {
        let object = source.to_object(self)?;
        if !values {
            if let Some(cached) = object.cached_own_keys(self) {
                return Ok(self.new_array_from(cached.values()));
            }
            let names = object.enumerable_keys(self)?.to_values(self);
            return Ok(self.new_array_from(&names));
        }
        let mut items = ValueList::new();
        let add = |vm: &mut Self, key: PropertyKey, mut item: Value| {
            if keys {
                let name = key.to_value(vm);
                item = vm.new_array_from(&[name, item]).into();
            }
            items.push(vm, item);
            vm.poll()
        };
        object.for_each_enumerable(self, |key| !key.is_symbol(), add)?;
        Ok(self.new_array_from(&items))
    }
}

impl Moves {
    #[inline]
    fn run(&self, vm: &mut Vm, source: Object, target: Object) {
        for &(from, to) in &self.from_to {
            target.slot(to).set(source.slot(from).get());
        }
        vm.write_barrier(target.0);
    }
}

/// Records the source of a copy or listing. Native code always tests for a nullish one.
#[inline]
pub(crate) fn note_source(vm: &Vm, mut slot: SlotPtr<PropertySlot>, source: Value) {
    slot.observed |= Observed::RAN;
    match source.as_object() {
        Some(object) => entry::note_shape(vm, &mut slot, object.shape()),
        None if source.is_nullish() => {}
        None => slot.observed |= Observed::UNCACHEABLE,
    }
}
