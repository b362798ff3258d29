//! Packs the answer of a lookup into a cache entry, and carries it out.

use fanjet_typefeedback::{CacheEntry, Observed, PropertySlot, ShapeId};

use super::lookup::{Found, Load, Store};
use crate::{Accessor, Array, JsResult, Object, Place, Value, Vm};

/// An entry's `action` holds these flags, and above them the offset of a place.
pub struct Action;

impl Action {
    /// The offset is from the object's storage.
    pub const OUT_OF_LINE: u32 = 1;
    /// The place is in the entry's referent, not in the receiver.
    pub const IN_HOLDER: u32 = 1 << 1;
    /// The place holds a getter and a setter.
    pub const ACCESSOR: u32 = 1 << 2;
    /// The property is missing: a load gives `undefined`, and a store adds it and moves to the entry's target.
    pub const ABSENT: u32 = 1 << 3;
    /// Adding the property needs larger storage.
    pub const GROWS: u32 = 1 << 4;
    /// The property is an array's `length`.
    pub const ARRAY_LENGTH: u32 = 1 << 5;
    /// The entry only records that its shape was seen. No stub cache has such an entry.
    const NOTHING: u32 = 1 << 6;
    /// Where the offset starts.
    pub const OFFSET_SHIFT: u32 = 8;
    const FLAGS: u32 = (1 << Self::OFFSET_SHIFT) - 1;
}

/// An entry that records `shape`, and always misses.
pub(super) const fn seen(shape: ShapeId) -> CacheEntry {
    CacheEntry::new(shape, Action::NOTHING)
}

fn pack(vm: &Vm, shape: ShapeId, flags: u32, place: Place) -> Option<CacheEntry> {
    let (Place::Inline(offset) | Place::OutOfLine(offset)) = place;
    let flags = flags | u32::from(matches!(place, Place::OutOfLine(_)));
    let action = offset.checked_mul(1 << Action::OFFSET_SHIFT)? | flags;
    Some(CacheEntry { data: vm.caches.epoch, ..CacheEntry::new(shape, action) })
}

pub(super) fn for_found(vm: &Vm, shape: ShapeId, found: Found) -> Option<CacheEntry> {
    let flags = found.holder.map_or(0, |_| Action::IN_HOLDER) | if found.is_accessor() { Action::ACCESSOR } else { 0 };
    let referent = found.holder.map_or(Value::HOLE, Value::from).into();
    Some(CacheEntry { referent, ..pack(vm, shape, flags, found.place)? })
}

pub(super) fn for_load(vm: &Vm, shape: ShapeId, load: Load) -> Option<CacheEntry> {
    match load {
        Load::Found(found) => for_found(vm, shape, found),
        Load::Missing => pack(vm, shape, Action::ABSENT, Place::Inline(0)),
        Load::ArrayLength => pack(vm, shape, Action::ARRAY_LENGTH, Place::Inline(0)),
    }
}

pub(super) fn for_store(vm: &Vm, shape: ShapeId, store: Store) -> Option<CacheEntry> {
    match store {
        Store::Found(found) => for_found(vm, shape, found),
        Store::Add { target, place } => {
            let grows = vm.shapes[target].storage_capacity() != vm.shapes[shape].storage_capacity();
            let flags = Action::ABSENT | if grows { Action::GROWS } else { 0 };
            Some(CacheEntry { target, ..pack(vm, shape, flags, place)? })
        }
    }
}

#[inline(always)]
pub(super) fn place(entry: &CacheEntry) -> Place {
    let offset = entry.action >> Action::OFFSET_SHIFT;
    if entry.action & Action::OUT_OF_LINE == 0 { Place::Inline(offset) } else { Place::OutOfLine(offset) }
}

/// Whether the entry names a data property of the receiver.
#[inline(always)]
pub(super) fn is_own_data(entry: &CacheEntry) -> bool {
    entry.action & Action::FLAGS <= Action::OUT_OF_LINE
}

/// Whether the entry says that the property is missing.
#[inline(always)]
pub(super) fn is_absent(entry: &CacheEntry) -> bool {
    entry.action & Action::ABSENT != 0
}

/// Whether a prototype has the property.
#[inline(always)]
pub(super) fn is_inherited(entry: &CacheEntry) -> bool {
    entry.action & Action::IN_HOLDER != 0
}

/// Whether the property has a getter or setter.
#[inline(always)]
pub(super) fn is_accessor(entry: &CacheEntry) -> bool {
    entry.action & Action::ACCESSOR != 0
}

/// Whether the entry can be carried out now.
#[inline(always)]
pub(super) fn is_valid(vm: &Vm, entry: &CacheEntry) -> bool {
    is_own_data(entry) || (entry.data == vm.caches.epoch && entry.action & Action::NOTHING == 0)
}

#[inline(always)]
pub(super) fn holder(entry: &CacheEntry) -> Object {
    // SAFETY: only called for an entry with a holder, and feedback is cleared before its referents are freed.
    Object(unsafe { fanjet_heap::CellPtr::from_address(entry.referent.0 as usize) })
}

#[inline(always)]
fn slot_value(entry: &CacheEntry, object: Object) -> Value {
    if entry.action & Action::IN_HOLDER == 0 { object } else { holder(entry) }.slot(place(entry)).get()
}

fn accessor(entry: &CacheEntry, object: Object) -> Accessor {
    Accessor::from_value(slot_value(entry, object)).expect("the slot of an accessor property holds one")
}

/// The value that a valid load entry gives for `object`, unless it needs a call.
#[inline(always)]
pub(super) fn load_data(entry: &CacheEntry, object: Object) -> Option<Value> {
    match entry.action & (Action::ACCESSOR | Action::ABSENT | Action::ARRAY_LENGTH) {
        0 => Some(slot_value(entry, object)),
        Action::ARRAY_LENGTH => Some(Array(object).len().into()),
        Action::ABSENT => Some(Value::UNDEFINED),
        _ => None,
    }
}

/// Carries out a valid load entry.
#[inline]
pub(super) fn load(vm: &mut Vm, entry: &CacheEntry, object: Object, receiver: Value) -> JsResult<Value> {
    load_data(entry, object).map_or_else(|| accessor(entry, object).get(vm, receiver), Ok)
}

/// Carries out a valid store entry, unless it needs a call or an allocation.
#[inline(always)]
pub(super) fn store_data(vm: &mut Vm, entry: &CacheEntry, object: Object, value: Value) -> bool {
    let simple = entry.action & (Action::ACCESSOR | Action::GROWS) == 0;
    if simple {
        object.store(vm, place(entry), value);
        if is_absent(entry) {
            object.set_shape(entry.target);
        }
    }
    simple
}

/// Carries out a valid store entry. Returns false, having done nothing, if it meets an accessor with no setter.
#[inline]
pub(super) fn store(vm: &mut Vm, mut entry: CacheEntry, object: Object, value: Value) -> JsResult<bool> {
    if entry.action & Action::GROWS != 0 {
        object.reserve(vm, place(&entry));
        entry.action &= !Action::GROWS;
    }
    if store_data(vm, &entry, object, value) {
        return Ok(true);
    }
    let setter = accessor(&entry, object).setter().as_function();
    setter.map_or(Ok(false), |setter| setter.call(vm, object, &[value]).map(|_| true))
}

/// Puts `entry` in `slot`. Returns false if the site is megamorphic.
pub(super) fn remember(vm: &Vm, slot: &mut PropertySlot, entry: CacheEntry) -> bool {
    if slot.observed.contains(Observed::MEGAMORPHIC) && slot.find(entry.shape).is_none() {
        return false;
    }
    slot.retain(|old| !vm.shapes[old.shape].is_retired());
    slot.insert(entry)
}

/// Records that `slot` saw `shape`.
#[inline(always)]
pub(super) fn note_shape(vm: &Vm, slot: &mut PropertySlot, shape: ShapeId) {
    if slot.first.shape != shape && !slot.observed.contains(Observed::MEGAMORPHIC) && slot.find(shape).is_none() {
        remember(vm, slot, seen(shape));
    }
}

/// Records that `slot` saw a receiver that is no object.
#[inline]
pub(super) fn note_primitive(slot: &mut PropertySlot, receiver: Value) {
    slot.observed |= Observed::RAN
        | match receiver {
            _ if receiver.is_string() => Observed::STRING,
            _ if receiver.is_number() => Observed::NUMBER,
            _ if receiver.is_boolean() => Observed::BOOLEAN,
            _ => Observed::UNCACHEABLE,
        };
}
