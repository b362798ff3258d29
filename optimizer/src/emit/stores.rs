//! Stores and definitions of properties by name.

use fanjet_graph::{Graph, NodeId};
use fanjet_runtime::abi::calls::Store;
use fanjet_runtime::ic::StorePlan;
use fanjet_runtime::{Place, PropertyKey, ShapeId};
use fanjet_typefeedback::{Observed, Receivers, Slot};

use super::Site;
use super::dispatch::Cases;
use super::properties::unknown_receivers;
use crate::claims::Proved;
use crate::values::JsGraph;
use crate::{fields, natives, types};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Planned {
    plan: StorePlan,
    /// The out-of-line capacity that the object needs first.
    grown_capacity: Option<usize>,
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
            let how = emit.b.int32(how as i32);
            emit.call_cached(&natives::STORE_NAMED, slot, &[receiver, key, value, how])
        });
    }

    pub fn store_keyed(&mut self, how: Store, receiver: NodeId, key: NodeId, value: NodeId, slot: Slot) {
        let generic = |emit: &mut Self| {
            let how = emit.b.int32(how as i32);
            emit.call_cached(&natives::STORE_KEYED, slot, &[receiver, key, value, how])
        };
        let receivers = self.receivers(slot, None).unwrap_or_else(unknown_receivers);
        match self.known_key(key, slot) {
            Some(name) => self.store_property(how, receiver, name, value, &receivers, generic),
            None => self.store_element(how, receiver, key, value, &receivers, generic),
        }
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

    fn plan_store(&mut self, how: Store, shape: ShapeId, key: PropertyKey) -> Option<Planned> {
        let defines = matches!(how, Store::Define | Store::DefinePrivate);
        let plan = self.cx.plan(|vm| if defines { vm.plan_define(shape, key) } else { vm.plan_store(shape, key) })?;
        let capacity = |shape| self.cx.shape(shape, |shape| shape.storage_capacity());
        match (how, plan) {
            (Store::AssignPrivate, StorePlan::Add { .. }) | (Store::DefinePrivate, StorePlan::Own(_)) => None,
            (_, StorePlan::Add { target, .. }) => {
                Some(Planned { plan, grown_capacity: Some(capacity(target)).filter(|&new| new != capacity(shape)) })
            }
            _ => Some(Planned { plan, grown_capacity: None }),
        }
    }

    fn planned_store(&mut self, planned: Planned, receiver: Proved, key: PropertyKey, value: NodeId) -> NodeId {
        if let Some(capacity) = planned.grown_capacity {
            let capacity = self.b.word(capacity as u64);
            self.call(&natives::GROW_STORAGE, &[receiver.value, capacity]);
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
