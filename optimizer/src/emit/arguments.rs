//! `arguments` and the rest array of the function being compiled, whose count is not known.
//!
//! The object is plain memory, and its buffer is a copy that the runtime makes. Where escape analysis removes the first,
//! [`read_arguments_in_place`](crate::passes::read_arguments_in_place) can remove the second.

use fanjet_bytecode::ArgumentsKind;
use fanjet_graph::{Condition, Conversion, Graph, IntOp, NodeId, Rep, likely_field, likely_value};
use fanjet_runtime::{Protector, Value, layout};

use super::Site;
use super::lists::DenseList;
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

    pub fn create_native_arguments(
        &mut self,
        kind: ArgumentsKind,
        count: NodeId,
        pointer: NodeId,
        callee: NodeId,
    ) -> NodeId {
        let buffer = self.argument_buffer(count, pointer);
        self.arguments_object(kind, buffer, callee)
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

    /// Stores the new `value` of a parameter in the mirroring `object`, if that was given such an element.
    pub fn mirror_assignment(&mut self, object: NodeId, index: NodeId, value: NodeId) -> Option<()> {
        let shape = self.cx.vm().arguments_layout(ArgumentsKind::Mirroring).shape;
        let index = self.b.graph.known_value(index)?.as_int()?;
        if !self.attempt(shape) {
            return None;
        }
        let object = self.require_shape(object, shape);
        let mirror = self.b.load(fields::ARGUMENTS_MAP, object.value);
        let noted = self.b.load(fields::LIST_LENGTH, mirror);
        let has_released_none = self.b.is(noted, layout::MIRROR_LENGTH as u64);
        self.guard(has_released_none, Guess::Shape);
        let length = self.closed_length(object);
        let position = self.b.int32(index);
        self.bounded(position, length, Some(Graph::NOTHING), |emit| {
            emit.present_element(object, index as usize);
            let buffer = emit.likely_buffer(object);
            emit.b.store(fields::ELEMENT.at(index as u32), buffer, value);
            emit.barrier(object.value, value, buffer);
            Graph::NOTHING
        });
        Some(())
    }

    /// Whether `list` is one of those two objects, or a slice of one.
    pub(super) fn holds_copy(&self, list: NodeId) -> bool {
        let graph = &*self.b.graph;
        likely_field(graph, list, &fields::ARRAY_ELEMENTS)
            .is_some_and(|buffer| natives::copies_to_buffer(graph.op(buffer)))
    }

    /// Guards that a list which this graph makes is dense, and that nothing shows through its holes.
    fn require_own_list(&mut self, list: NodeId) -> Option<DenseList> {
        self.b.graph.op(likely_value(self.b.graph, list)).allocates()?;
        let shape = self.list_shape(list)?;
        let has_plain_holes = self.cx.shape(shape, |shape| shape.has_plain_holes());
        if !has_plain_holes || !self.cx.relies_on(Protector::NoPrototypeElements) || !self.attempt(shape) {
            return None;
        }
        self.require_dense_list(list, shape)
    }

    /// The count and the address of the elements, for the call that follows.
    fn elements_in_place(&mut self, list: DenseList) -> [NodeId; 2] {
        let count = self.b.convert(Conversion::ZeroExtend, Rep::Word, list.length);
        let buffer = list.object.load(self.b, fields::ARRAY_ELEMENTS);
        [count, self.b.custom(&natives::FIRST_ELEMENT, 0, &[buffer])]
    }

    /// Calls with `leading` and then the elements of `list`, if this graph makes that. The call is shown only its
    /// buffer, so that it need not exist.
    pub(super) fn forward_elements(
        &mut self,
        callee: NodeId,
        this: NodeId,
        leading: &[NodeId],
        list: NodeId,
    ) -> Option<NodeId> {
        let list = self.require_own_list(list)?;
        let [count, first] = self.elements_in_place(list);
        Some(self.call_with_list(&natives::CALL_WITH_ELEMENTS, &[callee, this, count, first], leading))
    }

    /// A plain array of the elements between two relative indices, if `list` [holds a copy](Self::holds_copy).
    pub(super) fn slice_of_copy(&mut self, list: NodeId, start: NodeId, end: NodeId) -> Option<NodeId> {
        if !self.holds_copy(list) {
            return None;
        }
        let list = self.require_own_list(list)?;
        let has_holes = fields::has_flag(self.b, fields::FLAGS, list.object, layout::HOLEY);
        let is_packed = self.b.not(has_holes);
        self.guard(is_packed, Guess::ElementKind);
        let zero = self.b.int32(0);
        let start = self.relative_index(start, list.length, zero);
        let end = self.relative_index(end, list.length, list.length);
        let is_empty = self.b.compare(Condition::Less, end, start);
        let between = self.b.int(IntOp::Sub, end, start);
        let length = self.b.select(is_empty, zero, between);
        // This shows the typer that it is not negative.
        let length = self.b.int_with(IntOp::And, length, i32::MAX.into());
        let [count, first] = self.elements_in_place(list);
        let buffer = self.call(&natives::COPY_ELEMENTS, &[start, length, count, first]);
        let flags = self.b.int32(layout::ARGUMENT_KINDS.into());
        Some(self.array(flags, [buffer, length, length]))
    }

    /// An index in `0..=length`, counting from the end if `value` is negative.
    fn relative_index(&mut self, value: NodeId, length: NodeId, default: NodeId) -> NodeId {
        if self.b.graph.known_value(value) == Some(Value::UNDEFINED) {
            return default;
        }
        let relative = self.require_int32(value);
        let b = &mut *self.b;
        let zero = b.int32(0);
        let from_end = b.int(IntOp::Add, length, relative);
        let is_before_start = b.compare(Condition::Less, from_end, zero);
        let from_end = b.select(is_before_start, zero, from_end);
        let is_inside = b.compare(Condition::Less, relative, length);
        let from_start = b.select(is_inside, relative, length);
        let is_negative = b.compare(Condition::Less, relative, zero);
        b.select(is_negative, from_end, from_start)
    }
}
