//! `arguments` and the rest array of the function being compiled, whose count is not known.
//!
//! The object is plain memory, and its buffer is a copy that the runtime makes. Where escape analysis removes the first,
//! [`read_arguments_in_place`](crate::passes::read_arguments_in_place) can remove the second.

use fanjet_graph::{Condition, Conversion, IntOp, NodeId, Rep, likely_field, likely_value};
use fanjet_runtime::ic::LoadPlan;
use fanjet_runtime::{Protector, layout};

use super::Site;
use crate::passes::copied_arguments;
use crate::speculation::Guess;
use crate::values::JsGraph;
use crate::{fields, natives};

impl Site<'_, '_, '_> {
    /// The elements pointer, length and capacity for the `count` values at `pointer`.
    fn argument_buffer(&mut self, count: NodeId, pointer: NodeId) -> [NodeId; 3] {
        let buffer = self.call(&natives::COPY_ARGUMENTS, &[count, pointer]);
        let length = self.b.convert(Conversion::Truncate, Rep::Int32, count);
        // This shows the typer that it is not negative.
        let length = self.b.int_with(IntOp::And, length, i32::MAX.into());
        [buffer, length, length]
    }

    pub fn create_native_arguments(&mut self, count: NodeId, pointer: NodeId, callee: Option<NodeId>) -> NodeId {
        let buffer = self.argument_buffer(count, pointer);
        self.arguments_object(buffer, callee)
    }

    pub fn create_native_rest(&mut self, count: NodeId, pointer: NodeId, skip: usize) -> NodeId {
        let none = self.b.word(0);
        let is_short = self.b.compare_with(Condition::Below, count, skip as u64);
        let left = self.b.int_with(IntOp::Sub, count, skip as i64);
        let count = self.b.select(is_short, none, left);
        let pointer = self.b.int_with(IntOp::Add, pointer, (skip * size_of::<u64>()) as i64);
        let buffer = self.argument_buffer(count, pointer);
        let flags = self.b.int32(layout::ARGUMENT_KINDS.into());
        self.array(flags, buffer)
    }

    /// Calls with `leading` and then the elements of `list`, if that is one of those two objects. The call is shown only
    /// its buffer, so that it need not exist.
    pub(super) fn forward_arguments(
        &mut self,
        callee: NodeId,
        this: NodeId,
        leading: &[NodeId],
        list: NodeId,
    ) -> Option<NodeId> {
        let graph = &*self.b.graph;
        copied_arguments(graph, likely_field(graph, list, &fields::ARRAY_ELEMENTS)?)?;
        // The runtime gives another shape to an object that it maps to parameters.
        if graph.uses(likely_value(graph, list)).iter().any(|&user| graph.is_op(user, &natives::SPILL)) {
            return None;
        }
        let &[shape] = &Self::likely_shapes(graph, list)?[..] else { return None };
        let length_key = self.cx.vm().names.length;
        let plan = self.cx.plan(|vm| vm.plan_load(shape, length_key))?;
        let is_plain = self.cx.shape(shape, |shape| shape.has_fast_elements() && shape.has_plain_holes());
        if !is_plain || !self.cx.relies_on(Protector::NoPrototypeElements) || !self.attempt(shape) {
            return None;
        }
        let list = self.require_shape(list, shape);
        let length = list.load(self.b, fields::ARRAY_LENGTH);
        if let LoadPlan::Own(place) = plan {
            let property = self.load_slot(list, place, length_key);
            let property = self.require_int32(property);
            let is_untouched = self.b.compare(Condition::Equal, property, length);
            self.guard(is_untouched, Guess::InBounds);
        }
        let count = self.b.convert(Conversion::ZeroExtend, Rep::Word, length);
        let buffer = list.load(self.b, fields::ARRAY_ELEMENTS);
        let first = self.b.custom(&natives::FIRST_ELEMENT, 0, &[buffer]);
        Some(self.call_with_list(&natives::CALL_WITH_ELEMENTS, &[callee, this, count, first], leading))
    }
}
