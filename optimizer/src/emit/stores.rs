//! Stores and definitions of properties by name.

use fanjet_graph::{BranchHint, Graph, Label, NodeId};
use fanjet_runtime::abi::RuntimeCall;
use fanjet_runtime::abi::calls::Store;
use fanjet_runtime::ic::StorePlan;
use fanjet_runtime::{Place, PropertyKey, ShapeId, SlotType, Value, layout};
use fanjet_typefeedback::{Observed, Receivers, Slot};

use super::Site;
use super::allocation::new_storage;
use super::dispatch::Cases;
use super::properties::unknown_receivers;
use crate::claims::Proved;
use crate::values::{JsGraph, JsValues};
use crate::{fields, natives, types};

/// Larger storage is copied by the runtime, whose loop is shorter than the loads and stores.
const MAX_INLINE_STORAGE: usize = 15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Planned {
    pub plan: StorePlan,
    pub slot_type: SlotType,
    growth: Option<Growth>,
}

/// The out-of-line capacity that an object has, and that it needs first.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Growth {
    old: usize,
    new: usize,
    has_elements: bool,
}

impl Site<'_, '_, '_> {
    pub fn store_named(&mut self, how: Store, receiver: NodeId, key: PropertyKey, value: NodeId, slot: Slot) {
        let receivers = self.receivers(slot, None).unwrap_or_else(unknown_receivers);
        let sets_length = how != Store::Define && key == self.cx.vm().names.length;
        if sets_length && self.store_length(receiver, value, &receivers).is_some() {
            return;
        }
        self.store_property(how, receiver, key, value, &receivers, |emit| {
            let key = emit.key(key);
            emit.unplanned_store(&natives::STORE_NAMED, how, [receiver, key, value], slot, &receivers)
        });
    }

    pub fn store_keyed(&mut self, how: Store, receiver: NodeId, key: NodeId, value: NodeId, slot: Slot) {
        let receivers = self.receivers(slot, None).unwrap_or_else(unknown_receivers);
        if how == Store::Define && self.define_first_element(receiver, key, value).is_some() {
            return;
        }
        let generic = |emit: &mut Self| {
            emit.unplanned_store(&natives::STORE_KEYED, how, [receiver, key, value], slot, &receivers)
        };
        match self.known_key(key, slot) {
            Some(name) => self.store_property(how, receiver, name, value, &receivers, generic),
            None => self.store_element(how, receiver, key, value, &receivers, generic),
        }
    }

    /// Tries the stub cache if the site uses that, and else calls `by_runtime`.
    fn unplanned_store(
        &mut self,
        by_runtime: &'static RuntimeCall,
        how: Store,
        operands @ [receiver, key, value]: [NodeId; 3],
        slot: Slot,
        seen: &Receivers,
    ) -> NodeId {
        let has_names = self.b.graph.constant(key).is_some() || seen.observed.contains(Observed::NAME_KEY);
        let mut done = Label::default();
        if has_names && seen.observed.intersects(Observed::MEGAMORPHIC | Observed::MANY_NAMES) {
            let is_stored = self.try_store(how, operands, seen.observed);
            self.b.goto_if(is_stored, BranchHint::Likely, &mut done, &[]);
        }
        let how = self.b.int32(how as i32);
        self.call_cached(by_runtime, slot, &[receiver, key, value, how]);
        self.b.goto(&mut done, &[]);
        self.b.bind(done);
        Graph::NOTHING
    }

    fn store_property(
        &mut self,
        how: Store,
        receiver: NodeId,
        key: PropertyKey,
        value: NodeId,
        seen: &Receivers,
        generic: impl FnOnce(&mut Self) -> NodeId,
    ) {
        let receivers = self.narrowed(seen, receiver, Some(key));
        let unplanned =
            Observed::MEGAMORPHIC | Observed::UNCACHEABLE | Observed::STRING | Observed::NUMBER | Observed::BOOLEAN;
        let mut cases = Cases::new(!receivers.observed.intersects(unplanned) && self.trusts(&receivers));
        if !receivers.observed.contains(Observed::MEGAMORPHIC) {
            for &shape in &receivers.shapes {
                cases.add_shape(shape, self.plan_store(how, shape, key));
            }
        }
        self.dispatch(
            receiver,
            cases,
            |emit, receiver, planned| emit.planned_store(planned, receiver, key, value),
            generic,
        );
    }

    pub(super) fn plan_store(&mut self, how: Store, shape: ShapeId, key: PropertyKey) -> Option<Planned> {
        let defines = matches!(how, Store::Define | Store::DefinePrivate);
        let plan = self.cx.plan(|vm| if defines { vm.plan_define(shape, key) } else { vm.plan_store(shape, key) })?;
        let slot_type = match plan {
            StorePlan::Own(place) | StorePlan::Add { place, .. } => self.cx.vm().slot_type(shape, place),
            StorePlan::Setter(_) => SlotType::Any,
        };
        if slot_type != SlotType::Any {
            self.cx.untried(self.b.origin, slot_type)?;
        }
        let capacity = |shape| self.cx.shape(shape, |shape| shape.storage_capacity());
        match (how, plan) {
            (Store::AssignPrivate, StorePlan::Add { .. }) | (Store::DefinePrivate, StorePlan::Own(_)) => None,
            (_, StorePlan::Add { target, .. }) => {
                let has_elements = self.cx.shape(shape, |shape| shape.has_separate_elements());
                let growth = Growth { old: capacity(shape), new: capacity(target), has_elements };
                Some(Planned { plan, slot_type, growth: (growth.new != growth.old).then_some(growth) })
            }
            _ => Some(Planned { plan, slot_type, growth: None }),
        }
    }

    /// `value`, after a guard that a slot of `slot_type` can hold it. The interpreter widens the slot if not.
    fn fitting(&mut self, value: NodeId, slot_type: SlotType) -> NodeId {
        if slot_type == SlotType::Any {
            return value;
        }
        self.attempt(slot_type);
        if slot_type == SlotType::Number {
            self.require_type(value, types::NUMBER);
            return value;
        }
        let int = self.require_int32(value);
        self.b.boxed(int)
    }

    fn grow_storage(&mut self, object: Proved, growth: Growth) {
        if growth.has_elements || growth.new > MAX_INLINE_STORAGE {
            let capacity = self.b.word(growth.new as u64);
            self.call(&natives::GROW_STORAGE, &[object.value, capacity]);
            return;
        }
        let mut values = vec![self.b.value(Value::HOLE); growth.new];
        let old = (growth.old > 0).then(|| object.load(self.b, fields::STORAGE));
        if let Some(old) = old {
            for (value, index) in values[..growth.old].iter_mut().zip(0..) {
                *value = self.b.load(fields::STORAGE_SLOT.at(index), old);
            }
        }
        let new = new_storage(self.b, &values);
        if let Some(old) = old {
            let abandoned = self.b.int32(layout::ABANDONED.into());
            self.b.store(fields::FLAGS, old, abandoned);
        }
        self.b.store(fields::STORAGE, object.value, new);
        self.b.barrier(object.value, new, new);
    }

    pub(super) fn planned_store(
        &mut self,
        planned: Planned,
        receiver: Proved,
        key: PropertyKey,
        value: NodeId,
    ) -> NodeId {
        let value = self.fitting(value, planned.slot_type);
        if let Some(growth) = planned.growth {
            self.grow_storage(receiver, growth);
        }
        match planned.plan {
            StorePlan::Setter(setter) => _ = self.call_accessor(setter, receiver.value, &[value]),
            StorePlan::Own(place) => self.store_slot(receiver, place, key, value),
            StorePlan::Add { target, place } => {
                self.store_slot(receiver, place, key, value);
                let target = self.b.int32(target.0 as i32);
                self.b.store(fields::SHAPE, receiver.value, target);
            }
        }
        Graph::NOTHING
    }

    pub(super) fn store_slot(&mut self, object: Proved, place: Place, key: PropertyKey, value: NodeId) {
        let (base, field) = self.locate(object, place, key);
        self.b.store(field, base.value, value);
        self.barrier(object.value, value, base.value);
    }

    pub(super) fn barrier(&mut self, owner: NodeId, value: NodeId, part: NodeId) {
        if self.b.graph.can_be(value, types::CELL) {
            self.b.barrier(owner, value, part);
        }
    }
}
