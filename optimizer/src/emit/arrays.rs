//! `Array` and its methods as inline code. Each gives nothing if it declines, before it has had any effect.

use fanjet_graph::{BranchHint, Condition, Conversion, IntOp, Label, NodeId, Rep};
use fanjet_runtime::{ArrayMethod, CellKind, Function, Intrinsic, Part, Protector, Value, layout};
use fanjet_typefeedback::{Observed, Receivers};

use super::Site;
use super::allocation::{element_kind, new_object};
use crate::claims::{self, Proved};
use crate::speculation::Guess;
use crate::values::JsValues;
use crate::{fields, natives, types};

/// A longer array is made by the runtime, which first checks that it fits in the heap.
pub(super) const MAX_HOLES: i32 = 1 << 16;
/// An array of up to this many holes is plain memory, like a literal.
const MAX_LISTED_HOLES: i64 = 8;
/// The most room that is set aside for elements that may not come.
pub(super) const MAX_SPARE_ROOM: i32 = 31;
/// More values are pushed by the runtime, whose loop is shorter than their stores.
const MAX_PUSHED: usize = 4;

impl Site<'_, '_, '_> {
    pub(super) fn array_method(&mut self, method: ArrayMethod, this: NodeId, arguments: &[NodeId]) -> Option<NodeId> {
        let undefined = self.b.undefined();
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(undefined);
        match method {
            ArrayMethod::IsArray => self.is_array(argument(0)),
            ArrayMethod::Push if (1..=MAX_PUSHED).contains(&arguments.len()) => self.push(this, arguments),
            ArrayMethod::Push | ArrayMethod::Slice | ArrayMethod::Concat | ArrayMethod::From | ArrayMethod::Of => None,
            ArrayMethod::Next => self.step_from_known_index(this),
            ArrayMethod::IndexOf | ArrayMethod::Includes if arguments.len() > 1 => None,
            ArrayMethod::IndexOf => self.search_constants(this, argument(0), true),
            ArrayMethod::Includes => self.search_constants(this, argument(0), false),
            ArrayMethod::Traverse(_) => None,
            ArrayMethod::At => self.element_at(this, argument(0)),
            ArrayMethod::Iterate(part) => self.array_iterator(this, part),
            ArrayMethod::Pop => self.pop(this),
            ArrayMethod::SpeciesCreate => self.species_array(argument(0), argument(1)),
        }
    }

    pub(super) fn construct_array(
        &mut self,
        function: Function,
        callee: NodeId,
        arguments: &[NodeId],
    ) -> Option<NodeId> {
        if !self.attempt(Intrinsic::ArrayConstructor) {
            return None;
        }
        self.require_function(callee, function);
        Some(match arguments {
            &[length] => {
                let length = self.require_int32(length);
                self.array_of_holes(length, length)
            }
            _ => self.create_array(arguments),
        })
    }

    /// An array of `length` holes, with room for at least `room` elements.
    fn array_of_holes(&mut self, length: NodeId, room: NodeId) -> NodeId {
        if let Some(count @ 0..=MAX_LISTED_HOLES) = self.b.graph.int_constant(length)
            && (count > 0 || room == length)
        {
            let hole = self.b.value(Value::HOLE);
            return self.create_array(&vec![hole; count as usize]);
        }
        let limit = self.b.int32(MAX_HOLES);
        self.require_below(length, limit);
        let b = &mut *self.b;
        let has_holes = b.is_not(length, 0);
        let has_holes = b.convert(Conversion::ZeroExtend, Rep::Int32, has_holes);
        let flags = b.int_with(IntOp::Mul, has_holes, layout::HOLEY.into());
        let is_roomy = b.compare(Condition::Less, length, room);
        let capacity = b.select(is_roomy, room, length);
        let capacity = b.int_with(IntOp::Or, capacity, 1);
        let buffer = b.custom(&natives::NEW_ELEMENTS, 0, &[capacity]);
        self.array(flags, [buffer, length, capacity])
    }

    /// Guards that `value` is an ordinary array, if that may be guessed and `protector` holds.
    fn require_array(&mut self, value: NodeId, protector: Protector) -> Option<Proved> {
        let shape = self.cx.vm().realm_shapes().array;
        (self.attempt(shape) && self.cx.relies_on(protector)).then(|| self.require_shape(value, shape))
    }

    fn species_array(&mut self, original: NodeId, length: NodeId) -> Option<NodeId> {
        let original = self.require_array(original, Protector::ArraySpecies)?;
        // What is made empty will be filled from the original.
        let length = self.require_int32(length);
        if self.short_list(original.value).is_some() {
            return Some(self.array_of_holes(length, length));
        }
        let expected = original.load(self.b, fields::ARRAY_LENGTH);
        let most = self.b.int32(MAX_SPARE_ROOM);
        let is_short = self.b.compare(Condition::Less, expected, most);
        let room = self.b.select(is_short, expected, most);
        Some(self.array_of_holes(length, room))
    }

    fn push(&mut self, array: NodeId, values: &[NodeId]) -> Option<NodeId> {
        let array = self.require_array(array, Protector::NoPrototypeElements)?;
        Some(self.append_values(array, values))
    }

    /// Gives the new length.
    pub(super) fn append_values(&mut self, array: Proved, values: &[NodeId]) -> NodeId {
        if let Some(longer) = self.store_in_short_array(array, None, values) {
            return longer;
        }
        let length = array.load(self.b, fields::ARRAY_LENGTH);
        let longer = self.lengthen(array, length, values.len());
        for (&value, offset) in values.iter().zip(0..) {
            let index = self.b.int_with(IntOp::ExactAdd, length, offset);
            let needed = element_kind(self.b, value);
            self.write_element(array, index, value, needed);
        }
        longer
    }

    /// Appends `value` to the array that a literal is building, whose elements are fast.
    pub(super) fn append_to_literal(&mut self, array: NodeId, value: NodeId) {
        if self.attempt(ArrayMethod::Push) {
            let array = Proved::here(self.b, array);
            self.append_values(array, &[value]);
        } else {
            self.call(&natives::APPEND, &[array, value]);
        }
    }

    /// `array.length = length`, at a site that has seen only ordinary arrays.
    pub(super) fn store_length(&mut self, array: NodeId, length: NodeId, seen: &Receivers) -> Option<()> {
        let shape = self.cx.vm().realm_shapes().array;
        if seen.shapes[..] != [shape] || seen.observed.contains(Observed::MEGAMORPHIC) || !self.attempt(shape) {
            return None;
        }
        let old = self.require_shape(array, shape).load(self.b, fields::ARRAY_LENGTH);
        let length = self.require_int32(length);
        let mut done = Label::default();
        let is_same = self.b.compare(Condition::Equal, old, length);
        self.b.goto_if(is_same, BranchHint::None, &mut done, &[]);
        let answer = self.call(&natives::RESIZE_ARRAY, &[array, length]);
        self.exit_unless_done(answer, done);
        Some(())
    }

    fn element_at(&mut self, array: NodeId, index: NodeId) -> Option<NodeId> {
        let array = self.require_array(array, Protector::NoPrototypeElements)?;
        let relative = self.require_int32(index);
        let length = array.load(self.b, fields::ARRAY_LENGTH);
        let is_from_end = self.b.compare_with(Condition::Less, relative, 0);
        let from_end = self.b.int(IntOp::Add, length, relative);
        let index = self.b.select(is_from_end, from_end, relative);
        let undefined = self.b.undefined();
        Some(self.bounded(index, length, Some(undefined), |emit| {
            let buffer = array.load(emit.b, fields::ARRAY_ELEMENTS);
            let value = emit.b.load_element(fields::ELEMENT, buffer, index);
            emit.b.or_undefined(value)
        }))
    }

    fn array_iterator(&mut self, source: NodeId, part: Part) -> Option<NodeId> {
        if !self.attempt(types::OBJECT) {
            return None;
        }
        self.require_type(source, types::OBJECT);
        let shape = self.cx.vm().array_iterator_shape();
        let state = [source, self.b.value(0), self.b.value(part as i32)];
        Some(new_object(self.cx, self.b, shape, &state))
    }

    fn pop(&mut self, array: NodeId) -> Option<NodeId> {
        let array = self.require_array(array, Protector::NoPrototypeElements)?;
        let length = array.load(self.b, fields::ARRAY_LENGTH);
        let undefined = self.b.undefined();
        let hole = self.b.value(Value::HOLE);
        let is_empty = self.b.is(length, 0);
        Some(self.b.choose(
            is_empty,
            BranchHint::Unlikely,
            |_| undefined,
            |b| {
                let last = b.int_with(IntOp::ExactSub, length, 1);
                let buffer = array.load(b, fields::ARRAY_ELEMENTS);
                let value = b.load_element(fields::ELEMENT, buffer, last);
                b.store_element(fields::ELEMENT, buffer, last, hole);
                b.store(fields::ARRAY_LENGTH, array.value, last);
                b.or_undefined(value)
            },
        ))
    }

    fn is_array(&mut self, value: NodeId) -> Option<NodeId> {
        self.attempt(ArrayMethod::IsArray).then(|| {
            let is_cell = self.b.has_type(value, types::CELL);
            let no = self.b.boolean(false);
            let mut done = Label::default();
            self.b.goto_unless(is_cell, BranchHint::None, &mut done, &[no]);
            let kind = self.proved(&claims::CELL, value).load(self.b, fields::KIND);
            for proxy in [CellKind::Proxy, CellKind::CallableProxy] {
                let is_no_proxy = self.b.is_not(kind, proxy as u64);
                self.guard(is_no_proxy, Guess::Shape);
            }
            let is_array = self.b.is(kind, CellKind::Array as u64);
            self.b.goto(&mut done, &[is_array]);
            self.b.bind_value(done)
        })
    }
}
