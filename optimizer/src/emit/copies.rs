//! Spread, rest, `Object.assign`, `keys`, `values` and `entries`. For the shapes that a site has seen they are plain
//! loads, stores and allocations, which escape analysis can remove.

use fanjet_graph::{BranchHint, Graph, Label, NodeId};
use fanjet_runtime::ShapeId;
use fanjet_runtime::abi::calls::Store;
use fanjet_runtime::ic::{Copying, Listed, StorePlan};
use fanjet_typefeedback::{Observed, Slot};

use super::Site;
use super::dispatch::Cases;
use super::properties::unknown_receivers;
use super::stores::Planned;
use crate::claims::Proved;
use crate::values::JsGraph;
use crate::{natives, types};

/// Past this many properties, over all the shapes of a site, the runtime's loop is better than a copy of each step.
const MAX_UNROLLED_PROPERTIES: usize = 32;

impl Site<'_, '_, '_> {
    /// An arm for each shape of `source` that `plan` knows what to do with, and with how many properties.
    fn source_cases<T: PartialEq>(
        &mut self,
        source: NodeId,
        slot: Slot,
        mut plan: impl FnMut(&mut Self, ShapeId) -> Option<(T, usize)>,
    ) -> Cases<T> {
        let seen = self.receivers(slot, None).unwrap_or_else(unknown_receivers);
        let receivers = self.narrowed(&seen, source, None);
        if receivers.observed.contains(Observed::MEGAMORPHIC) {
            return Cases::new(false);
        }
        let is_complete = !receivers.observed.contains(Observed::UNCACHEABLE) && !receivers.shapes.is_empty();
        let mut cases = Cases::new(is_complete && self.trusts(&receivers));
        let mut budget = MAX_UNROLLED_PROPERTIES;
        for &shape in &receivers.shapes {
            let planned = plan(self, shape).filter(|&(_, count)| count <= budget);
            budget -= planned.as_ref().map_or(0, |&(_, count)| count);
            cases.add_shape(shape, planned.map(|(action, _)| action));
        }
        cases
    }

    fn load_all(&mut self, source: Proved, listed: &[Listed]) -> Vec<NodeId> {
        listed.iter().map(|property| self.load_slot(source, property.place, property.key)).collect()
    }

    /// A copy of `source` that `omits` the keys of the shape `keys`, or has room for them.
    pub fn copy_object(&mut self, source: NodeId, keys: ShapeId, omits: bool, slot: Slot) -> NodeId {
        let cases = self.source_cases(source, slot, |emit, shape| {
            let (result, listed) = emit.cx.vm().plan_copy(shape, Copying::new(keys, omits))?;
            let count = listed.len();
            Some(((result, listed), count))
        });
        let arm = |emit: &mut Self, source, (result, listed): (ShapeId, Vec<Listed>)| {
            let values = emit.load_all(source, &listed);
            emit.create_object(result, &values)
        };
        self.dispatch(source, cases, arm, |emit| {
            let keys = emit.b.int32(keys.0 as i32);
            let omits = emit.b.int32(omits.into());
            emit.call(&natives::COPY_OBJECT, &[source, keys, omits])
        })
    }

    /// The stores that give an object of `shape` the properties `listed`, if none of them calls a setter.
    fn plan_stores(&mut self, how: Store, mut shape: ShapeId, listed: &[Listed]) -> Option<Vec<Planned>> {
        let mut stores = Vec::new();
        for property in listed {
            let planned = self.plan_store(how, shape, property.key)?;
            match planned.plan {
                StorePlan::Setter(_) => return None,
                StorePlan::Add { target, .. } => shape = target,
                StorePlan::Own(_) => {}
            }
            stores.push(planned);
        }
        Some(stores)
    }

    pub fn copy_properties(&mut self, target: NodeId, source: NodeId, assigns: bool, slot: Slot) {
        let mut done = Label::default();
        let is_nullish = self.b.has_type(source, types::NULLISH);
        self.b.goto_if(is_nullish, BranchHint::Unlikely, &mut done, &[]);
        if self.b.is_reachable() {
            self.copy_from_value(target, source, assigns, slot);
        }
        self.b.goto(&mut done, &[]);
        self.b.bind(done);
    }

    fn copy_from_value(&mut self, target: NodeId, source: NodeId, assigns: bool, slot: Slot) {
        let by_runtime = |emit: &mut Self| {
            let assigns = emit.b.int32(assigns.into());
            emit.call(&natives::COPY_PROPERTIES, &[target, source, assigns]);
            Graph::NOTHING
        };
        let is_fresh = self.b.graph.known_value(target).is_none();
        let shape = match self.shapes_here(target, None).as_deref() {
            Some(&[shape]) if is_fresh && self.attempt((shape, Store::Define)) => shape,
            _ => {
                by_runtime(self);
                return;
            }
        };
        let target = self.require_shape(target, shape);
        let how = if assigns { Store::AssignStrictly } else { Store::Define };
        let cases = self.source_cases(source, slot, |emit, source| {
            let listed = emit.cx.vm().enumerable_properties(source)?;
            let count = listed.len();
            let stores = (count <= MAX_UNROLLED_PROPERTIES).then(|| emit.plan_stores(how, shape, &listed))??;
            Some(((listed, stores), count))
        });
        let arm = |emit: &mut Self, source, (listed, stores): (Vec<Listed>, Vec<Planned>)| {
            let values = emit.load_all(source, &listed);
            // The first addition changes the shape that was proved.
            let target = Proved::here(emit.b, target.value);
            for ((property, planned), value) in listed.iter().zip(stores).zip(values) {
                emit.planned_store(planned, target, property.key, value);
            }
            Graph::NOTHING
        };
        self.dispatch(source, cases, arm, by_runtime);
    }

    /// The array of the keys of `source`, of their values, or of pairs of both.
    pub fn list_properties(&mut self, source: NodeId, keys: bool, values: bool, slot: Slot) -> NodeId {
        let cases = self.source_cases(source, slot, |emit, shape| {
            let mut listed = emit.cx.vm().enumerable_properties(shape)?;
            listed.retain(|property| !property.key.is_symbol());
            // Each pair is two allocations.
            let count = if keys && values { 4 * listed.len() } else { listed.len() };
            Some((listed, count))
        });
        let arm = |emit: &mut Self, source, listed: Vec<Listed>| {
            let mut items: Vec<NodeId> = listed.iter().map(|property| emit.key(property.key)).collect();
            if values {
                for (item, value) in items.iter_mut().zip(emit.load_all(source, &listed)) {
                    *item = if keys { emit.create_array(&[*item, value]) } else { value };
                }
            }
            emit.create_array(&items)
        };
        self.dispatch(source, cases, arm, |emit| {
            let keys = emit.b.int32(keys.into());
            let values = emit.b.int32(values.into());
            emit.call(&natives::LIST_PROPERTIES, &[source, keys, values])
        })
    }
}
