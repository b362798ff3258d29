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
    learn(vm, slot, key, PropertyFlags::empty());
    vm.load_global(key, for_typeof)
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
