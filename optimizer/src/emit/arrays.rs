//! `Array` and its methods as inline code. Each gives nothing if it declines, before it has had any effect.

use fanjet_graph::{BranchHint, Condition, Conversion, IntOp, Label, NodeId, Rep};
use fanjet_runtime::{ArrayMethod, CellKind, Function, Intrinsic, Protector, Value, layout};

use super::Site;
use super::allocation::element_kind;
use crate::claims::{self, Proved};
use crate::speculation::Guess;
use crate::values::JsValues;
use crate::{fields, natives, types};

/// A longer array is made by the runtime, which first checks that it fits in the heap.
const MAX_HOLES: i32 = 1 << 16;
/// The most room that is set aside for elements that may not come.
const MAX_SPARE_ROOM: i32 = 31;

impl Site<'_, '_, '_> {
    pub(super) fn array_method(&mut self, method: ArrayMethod, this: NodeId, arguments: &[NodeId]) -> Option<NodeId> {
        let undefined = self.b.undefined();
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(undefined);
        match method {
            ArrayMethod::IsArray => self.is_array(argument(0)),
            ArrayMethod::Push if arguments.len() == 1 => self.push(this, argument(0)),
            ArrayMethod::Push => None,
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
        let expected = original.load(self.b, fields::ARRAY_LENGTH);
        let most = self.b.int32(MAX_SPARE_ROOM);
        let is_short = self.b.compare(Condition::Less, expected, most);
        let room = self.b.select(is_short, expected, most);
        Some(self.array_of_holes(length, room))
    }

    fn push(&mut self, array: NodeId, value: NodeId) -> Option<NodeId> {
        let array = self.require_array(array, Protector::NoPrototypeElements)?;
        let length = array.load(self.b, fields::ARRAY_LENGTH);
        let longer = self.lengthen(array, length);
        let needed = element_kind(self.b, value);
        self.write_element(array, length, value, needed);
        Some(longer)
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
