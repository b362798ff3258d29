//! Arrays and `arguments` objects whose elements are passed on as a whole, and what the graph knows of them.

use fanjet_graph::{Condition, NodeId, likely_field, likely_value};
use fanjet_runtime::ic::LoadPlan;
use fanjet_runtime::{CellKind, Protector, ShapeId, Standard, Value};

use super::{Site, is_awaited};
use crate::claims::Proved;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};
use crate::{fields, natives};

/// A longer list is passed as a list, even if its length is known.
pub(super) const MAX_KNOWN_LENGTH: usize = 16;

/// A list that has been found to have all its elements in its buffer.
#[derive(Clone, Copy)]
pub(super) struct DenseList {
    pub object: Proved,
    pub length: NodeId,
}

impl Site<'_, '_, '_> {
    /// The shape of `list`, if that is probably a dense array or `arguments` object.
    pub(super) fn list_shape(&self, list: NodeId) -> Option<ShapeId> {
        let &[shape] = &Self::likely_shapes(self.b.graph, list)?[..] else { return None };
        // The runtime gives another shape to an `arguments` object that it maps to parameters.
        let graph = &*self.b.graph;
        let is_mapped = self.cx.shape(shape, |shape| shape.kind() == CellKind::Arguments && shape.has_fast_elements())
            && graph.uses(likely_value(graph, list)).iter().any(|&user| graph.is_op(user, &natives::SPILL));
        if is_mapped {
            return None;
        }
        self.cx.shape(shape, |shape| shape.has_fast_elements() || shape.is_read_only_arguments()).then_some(shape)
    }

    /// The probable length of a list that is a constant or that this graph makes.
    pub(super) fn likely_length(&self, list: NodeId) -> Option<usize> {
        let graph = &*self.b.graph;
        if is_awaited(graph, list, None) {
            return None;
        }
        let length = match graph.known_value(likely_value(graph, list)) {
            Some(constant) => constant.as_array()?.len() as usize,
            None => match self.short_list(list) {
                Some(short) => short.length,
                None => graph.constant(likely_field(graph, list, &fields::ARRAY_LENGTH)?)? as usize,
            },
        };
        (length <= MAX_KNOWN_LENGTH).then_some(length)
    }

    /// Guards that `list` has `shape`, and a `length` that counts the values in its buffer.
    pub(super) fn require_dense_list(&mut self, list: NodeId, shape: ShapeId) -> Option<DenseList> {
        let length_key = self.cx.vm().names.length;
        let plan = self.cx.plan(|vm| vm.plan_load(shape, length_key))?;
        if !matches!(plan, LoadPlan::ArrayLength | LoadPlan::Own(_)) {
            return None;
        }
        let object = self.require_shape(list, shape);
        let is_fast = self.cx.shape(shape, |shape| shape.has_fast_elements());
        let length = if is_fast { object.load(self.b, fields::ARRAY_LENGTH) } else { self.closed_length(object) };
        if let LoadPlan::Own(place) = plan {
            let property = self.load_slot(object, place, length_key);
            let property = self.require_int32(property);
            let is_untouched = self.b.compare(Condition::Equal, property, length);
            self.guard(is_untouched, Guess::InBounds);
        }
        Some(DenseList { object, length })
    }

    /// The elements of a list of known length, none of which may be a hole. The guards fold unless it is changed.
    pub(super) fn likely_elements(&mut self, list: NodeId) -> Option<Vec<NodeId>> {
        let length = self.likely_length(list)?;
        let shape = self.list_shape(list)?;
        // A constant may have another length at each compilation.
        let is_constant = self.b.graph.constant(likely_value(self.b.graph, list)).is_some();
        if !self.attempt((shape, if is_constant { 0 } else { length })) {
            return None;
        }
        let dense = self.require_dense_list(list, shape)?;
        let is_as_made = self.b.is(dense.length, length as u64);
        self.guard(is_as_made, Guess::InBounds);
        let buffer = self.likely_buffer(dense.object);
        let element = |index: usize| {
            let value = self.b.load(fields::ELEMENT.at(index as u32), buffer);
            self.require_no_hole(value);
            value
        };
        Some((0..length).map(element).collect())
    }

    /// An element that is below the length, and may not be a hole.
    pub(super) fn present_element(&mut self, list: Proved, index: usize) -> NodeId {
        let buffer = self.likely_buffer(list);
        let value = self.b.load(fields::ELEMENT.at(index as u32), buffer);
        self.require_no_hole(value);
        value
    }

    /// Guards that iterating over `list` reads its elements in order, and does nothing else.
    pub(super) fn require_plain_iteration(&mut self, list: NodeId) -> Option<()> {
        let shape = self.list_shape(list)?;
        if shape == self.cx.vm().realm_shapes().array {
            return self.cx.relies_on(Protector::ArrayIteration).then_some(());
        }
        if self.cx.shape(shape, |shape| shape.kind()) != CellKind::Arguments {
            return None;
        }
        let key = self.cx.vm().symbols.iterator;
        let LoadPlan::Own(place) = self.cx.plan(|vm| vm.plan_load(shape, key))? else { return None };
        if !self.cx.relies_on(Protector::ArrayIteration) || !self.attempt((shape, Guess::Target)) {
            return None;
        }
        let object = self.require_shape(list, shape);
        let method = self.load_slot(object, place, key);
        let values = Value::from(self.cx.vm().standard(Standard::ArrayValues));
        let is_untouched = self.b.is_value(method, values);
        self.guard(is_untouched, Guess::Target);
        Some(())
    }

    /// What iterating over `list` gives, if its length is known.
    pub fn likely_iteration(&mut self, list: NodeId) -> Option<Vec<NodeId>> {
        self.likely_length(list)?;
        self.require_plain_iteration(list)?;
        self.likely_elements(list)
    }
}
