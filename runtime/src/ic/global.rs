//! Loads and stores of global variables.

use fanjet_typefeedback::{Observed, PropertySlot, ShapeId};

use super::lookup::{Found, Lookup};
use super::{SlotPtr, entry};
use crate::{JsResult, PropertyFlags, PropertyKey, Value, Vm};

/// Stands in for the shape in a global's entry, which has no receiver.
const NO_RECEIVER: ShapeId = ShapeId(0);

impl Lookup<'_> {
    /// The initialized binding or data property that the global name stands for.
    pub(super) fn global(&mut self) -> Option<Found> {
        let lexicals = self.vm.global_lexicals();
        let global = self.vm.global_object();
        let found = match self.in_watched(lexicals)? {
            None => self.in_watched(global)??,
            Some(binding) => binding,
        };
        (!found.is_accessor() && !found.holder?.slot(found.place).get().is_hole()).then_some(found)
    }
}

#[inline(always)]
fn is_cached(vm: &Vm, slot: &PropertySlot) -> bool {
    slot.first.shape == NO_RECEIVER && slot.first.data == vm.caches.epoch
}

#[cold]
fn learn(vm: &mut Vm, mut slot: SlotPtr<PropertySlot>, key: PropertyKey, needed: PropertyFlags) {
    let found = Lookup::for_cache(vm, key).global().filter(|found| found.flags.contains(needed));
    slot.observed |= Observed::RAN;
    if let Some(entry) = found.and_then(|found| entry::for_found(vm, NO_RECEIVER, found)) {
        slot.first = entry;
    }
}

/// Reads the global `key`. A missing one is an error, unless it is the operand of `typeof`.
#[inline(always)]
pub(crate) fn load_global(
    vm: &mut Vm,
    slot: SlotPtr<PropertySlot>,
    key: PropertyKey,
    for_typeof: bool,
) -> JsResult<Value> {
    if is_cached(vm, &slot) {
        return Ok(entry::holder(&slot.first).slot(entry::place(&slot.first)).get());
    }
    load_uncached(vm, slot, key, for_typeof)
}

fn load_uncached(vm: &mut Vm, mut slot: SlotPtr<PropertySlot>, key: PropertyKey, for_typeof: bool) -> JsResult<Value> {
    if let Some(value) = restless_value(vm, key) {
        slot.observed |= Observed::RAN;
        return Ok(value);
    }
    learn(vm, slot, key, PropertyFlags::empty());
    vm.load_global(key, for_typeof)
}

/// The value of a plain property of the global object that nothing may cache, because each request adds it.
fn restless_value(vm: &mut Vm, key: PropertyKey) -> Option<Value> {
    let global = vm.global_object();
    let lexicals = vm.global_lexicals();
    if !vm.is_restless(global, key) || vm.shapes[lexicals.shape()].find(key).is_some() {
        return None;
    }
    let (index, flags) = vm.shapes[global.shape()].find(key)?;
    (flags - PropertyFlags::MUTABLE == PropertyFlags::DEFAULT).then(|| global.value_at(vm, index))
}

/// Assigns to the global `key`.
#[inline(always)]
pub(crate) fn store_global(
    vm: &mut Vm,
    slot: SlotPtr<PropertySlot>,
    key: PropertyKey,
    value: Value,
    strict: bool,
) -> JsResult<()> {
    if is_cached(vm, &slot) {
        entry::holder(&slot.first).store_fitting(vm, entry::place(&slot.first), value);
        return Ok(());
    }
    learn(vm, slot, key, PropertyFlags::WRITABLE.union(PropertyFlags::MUTABLE));
    vm.store_global(key, value, strict)
}
