//! Loads, stores and definitions of a property whose name the site fixes.

use fanjet_typefeedback::{CacheEntry, Observed, PropertySlot};

use super::lookup::{Lookup, Write};
use super::{Question, SlotPtr, entry};
use crate::shape::Growth;
use crate::{JsResult, Object, PropertyKey, SlotType, Value, Vm};

/// The entry of `slot` for `object`, if it can be carried out.
#[inline(always)]
fn hit(vm: &Vm, slot: &PropertySlot, object: Object) -> Option<CacheEntry> {
    slot.find(object.shape()).filter(|entry| entry::is_valid(vm, entry)).copied()
}

/// `receiver.key`
#[inline(always)]
pub(crate) fn load_named(
    vm: &mut Vm,
    slot: SlotPtr<PropertySlot>,
    receiver: Value,
    key: PropertyKey,
) -> JsResult<Value> {
    // No entry has the shape of a cell that is no object, so a match also proves the kind.
    if let Some(object) = receiver.as_cell().map(Object)
        && slot.first.shape == object.shape()
    {
        if entry::is_own_data(&slot.first) {
            return Ok(object.slot(entry::place(&slot.first)).get());
        }
        if entry::is_valid(vm, &slot.first)
            && let Some(value) = entry::load_data(&slot.first, object)
        {
            return Ok(value);
        }
    }
    load_super(vm, slot, receiver, receiver, key)
}

/// Looks `key` up from `start`, and gives getters `receiver`.
#[inline(never)]
pub(crate) fn load_super(
    vm: &mut Vm,
    mut slot: SlotPtr<PropertySlot>,
    start: Value,
    receiver: Value,
    key: PropertyKey,
) -> JsResult<Value> {
    let Some(object) = start.as_object() else {
        entry::note_primitive(&mut slot, start);
        return vm.get_cached(start, key);
    };
    let found = load_entry(vm, slot, object, key);
    if !slot.observed.contains(Observed::CALLS) {
        let needs_call = match &found {
            Some(entry) => entry::is_accessor(entry),
            None => vm.walk(object, key, Question::Value).is_none(),
        };
        slot.observed.set(Observed::CALLS, needs_call);
    }
    match found {
        Some(entry) => entry::load(vm, &entry, object, receiver),
        None => object.get_for(vm, key, receiver),
    }
}

/// The valid entry for a load of `key` from `object`, made if need be.
#[inline(always)]
pub(super) fn load_entry(
    vm: &mut Vm,
    slot: SlotPtr<PropertySlot>,
    object: Object,
    key: PropertyKey,
) -> Option<CacheEntry> {
    if slot.observed.contains(Observed::MEGAMORPHIC) {
        return vm.shared_load_entry(object, key);
    }
    if is_known_proxy(&slot, object, key) {
        return None;
    }
    hit(vm, &slot, object).or_else(|| learn_load(vm, slot, object, key))
}

/// Whether the site has met a proxy like `object` before, so that there is nothing more to learn.
#[inline(always)]
fn is_known_proxy(slot: &PropertySlot, object: Object, key: PropertyKey) -> bool {
    let is_known = || slot.observed.contains(Observed::MEGAMORPHIC) || slot.find(object.shape()).is_some();
    object.kind().is_proxy() && !key.is_private() && is_known()
}

/// Makes the property `key` of `object` if it is lazy. A site that keeps meeting lazy functions cannot be specialized.
fn materialize(vm: &mut Vm, mut slot: SlotPtr<PropertySlot>, object: Object, key: PropertyKey) -> Option<Value> {
    let shape = object.shape();
    let own = object.named_property(vm, key);
    if object.shape() != shape && !slot.observed.is_empty() {
        slot.observed |= Observed::UNCACHEABLE;
    }
    own.map(|property| property.value)
}

#[cold]
fn learn_load(vm: &mut Vm, mut slot: SlotPtr<PropertySlot>, object: Object, key: PropertyKey) -> Option<CacheEntry> {
    let own = materialize(vm, slot, object, key);
    // An optimizer will want a constructor's or namespace's functions and `prototype` as constants. Watching may
    // change the shape, so it is done before feedback names one.
    let is_lasting_function = object.as_function().is_some_and(|function| !function.is_transient(vm));
    let is_namespace = is_lasting_function || vm.shapes[object.shape()].is_unique();
    if slot.shapes().next().is_none()
        && is_namespace
        && own.is_some_and(|value| value.is_callable() || value.is_symbol() || key == vm.names.prototype)
    {
        object.watch(vm);
    }
    let found = vm.plan_load_entry(object, key);
    slot.observed |= if found.is_some() { Observed::RAN } else { Observed::RAN | Observed::UNCACHEABLE };
    entry::remember(vm, &mut slot, found.unwrap_or(entry::seen(object.shape())));
    found
}

/// Tries the site's first entry.
#[inline(always)]
fn store_quickly(vm: &mut Vm, slot: &PropertySlot, receiver: Value, value: Value) -> bool {
    receiver.as_cell().map(Object).is_some_and(|object| {
        slot.first.shape == object.shape()
            && entry::is_valid(vm, &slot.first)
            && entry::admits(&slot.first, value)
            && entry::store_data(vm, &slot.first, object, value)
    })
}

/// `receiver.key = value`
#[inline(always)]
pub(crate) fn store_named(
    vm: &mut Vm,
    slot: SlotPtr<PropertySlot>,
    receiver: Value,
    key: PropertyKey,
    value: Value,
    strict: bool,
) -> JsResult<()> {
    if store_quickly(vm, &slot, receiver, value) || store_cached(vm, slot, receiver, key, value, Write::Assign)? {
        return Ok(());
    }
    receiver.put(vm, key, value, strict)
}

/// CreateDataPropertyOrThrow (7.3.6). `object` is an object.
#[inline(always)]
pub(crate) fn define_named(
    vm: &mut Vm,
    slot: SlotPtr<PropertySlot>,
    object: Value,
    key: PropertyKey,
    value: Value,
) -> JsResult<()> {
    if store_quickly(vm, &slot, object, value) || store_cached(vm, slot, object, key, value, Write::Define)? {
        return Ok(());
    }
    object.require_object(vm)?.create_data_property(vm, key, value)
}

/// Stores through an entry, which is made if need be. Returns false, having stored nothing, if there can be none.
#[inline(never)]
pub(super) fn store_cached(
    vm: &mut Vm,
    mut slot: SlotPtr<PropertySlot>,
    receiver: Value,
    key: PropertyKey,
    value: Value,
    write: Write,
) -> JsResult<bool> {
    let Some(object) = receiver.as_object() else {
        slot.observed |= Observed::RAN | Observed::UNCACHEABLE;
        return Ok(false);
    };
    if is_known_proxy(&slot, object, key) {
        return Ok(false);
    }
    let is_megamorphic = slot.observed.contains(Observed::MEGAMORPHIC);
    let known = if is_megamorphic { vm.known_store(object, key, write).copied() } else { hit(vm, &slot, object) };
    let known = known.filter(|entry| entry::admits(entry, value));
    match known.or_else(|| learn_store(vm, slot, object, key, write, SlotType::of(value))) {
        Some(entry) => entry::store(vm, entry, object, value),
        None => Ok(!key.is_private() && vm.store_in_table(object, key, value, write)),
    }
}

#[cold]
fn learn_store(
    vm: &mut Vm,
    mut slot: SlotPtr<PropertySlot>,
    object: Object,
    key: PropertyKey,
    write: Write,
    needed: SlotType,
) -> Option<CacheEntry> {
    let is_transient = object.as_function().is_some_and(|function| function.is_transient(vm));
    materialize(vm, slot, object, if is_transient { key } else { vm.names.name });
    let shape = object.shape();
    let store = Lookup::for_cache(vm, key).store(shape, write, Growth::Named);
    let found = store.and_then(|store| entry::for_store(vm, shape, store, needed));
    entry::remember(vm, &mut slot, found.unwrap_or(entry::seen(shape)));
    if slot.observed.contains(Observed::MEGAMORPHIC) {
        let shared = entry::for_store(vm, shape, store?, SlotType::Any)?;
        vm.share_store(key, shared, write);
    }
    found
}
