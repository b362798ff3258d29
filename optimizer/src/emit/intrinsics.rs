//! Built-in functions as inline code. Each gives nothing if it declines, before it has had any effect.

use fanjet_graph::{BranchHint, Condition, Conversion, IntOp, Label, NodeId, Rep};
use fanjet_runtime::{CellKind, ElementType, Function, Intrinsic, Protector, Value, layout};

use super::Site;
use super::allocation::element_kind;
use super::calls::CallFeedback;
use crate::claims::{self, Proved};
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};
use crate::{fields, natives, types};

/// A longer array is made by the runtime, which first checks that it fits in the heap.
const MAX_HOLES: i32 = 1 << 16;
/// The most room that is set aside for elements that may not come.
const MAX_SPARE_ROOM: i32 = 31;

impl Site<'_, '_, '_> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        this: NodeId,
        arguments: &[NodeId],
        feedback: &CallFeedback,
    ) -> Option<NodeId> {
        let undefined = self.b.undefined();
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(undefined);
        let indirect = feedback.indirect();
        match intrinsic {
            Intrinsic::FunctionCall => {
                self.require_callable(this)?;
                Some(self.call_value(this, argument(0), arguments.get(1..).unwrap_or_default(), indirect))
            }
            Intrinsic::FunctionApply => {
                self.require_callable(this)?;
                let spread = if self.b.graph.is_always(argument(1), types::NULLISH) {
                    Vec::new()
                } else {
                    self.likely_elements(argument(1))?
                };
                Some(self.call_value(this, argument(0), &spread, indirect))
            }
            Intrinsic::DataViewGet(element) => self.get_view_value(element, this, [0, 1].map(argument)),
            Intrinsic::DataViewSet(element) => self.set_view_value(element, this, [0, 1, 2].map(argument)),
            Intrinsic::DataViewByteLength => self.view_byte_length(this),
            Intrinsic::ObjectHasOwnProperty => self.has_own(this, argument(0)),
            Intrinsic::ObjectHasOwn => self.has_own(argument(0), argument(1)),
            Intrinsic::ObjectGetPrototypeOf => self.get_prototype_of(argument(0)),
            Intrinsic::BooleanConstructor => Some(self.b.truthy(argument(0))),
            Intrinsic::ArrayIsArray => self.is_array(argument(0)),
            Intrinsic::ArrayPush if arguments.len() == 1 => self.push(this, argument(0)),
            Intrinsic::ArrayPop => self.pop(this),
            Intrinsic::ArraySpeciesCreate => self.species_array(argument(0), argument(1)),
            Intrinsic::ToLength => self.attempt(intrinsic).then(|| {
                let int = self.require_int32(argument(0));
                let zero = self.b.int32(0);
                let is_length = self.b.compare(Condition::LessOrEqual, zero, int);
                self.guard(is_length, Guess::IntegerResult);
                int
            }),
            Intrinsic::IteratedLength => self.attempt(intrinsic).then(|| self.iterated_length(argument(0))),
            Intrinsic::String(method) => self.string_method(method, this, arguments),
            _ => self.math(intrinsic, arguments),
        }
    }

    /// The error for what is not callable is the built-in's own, and not that of the call which stands for it.
    fn require_callable(&mut self, value: NodeId) -> Option<()> {
        self.attempt(types::CALLABLE).then(|| self.require_type(value, types::CALLABLE))
    }

    pub(super) fn intrinsic_constructor(
        &mut self,
        function: Function,
        callee: NodeId,
        arguments: &[NodeId],
    ) -> Option<NodeId> {
        if function.intrinsic() != Some(Intrinsic::ArrayConstructor) || !self.attempt(Intrinsic::ArrayConstructor) {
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

    /// The length of a typed array. One that is out of bounds has none, and is left to the runtime like any empty one.
    fn iterated_length(&mut self, array: NodeId) -> NodeId {
        self.require_type(array, types::CELL);
        let kind = self.proved(&claims::CELL, array).load(self.b, fields::KIND);
        let rank = self.b.int_with(IntOp::Sub, kind, CellKind::Int8Array as i64);
        let is_typed = self.b.compare_with(Condition::Below, rank, ElementType::ALL.len() as u64);
        self.guard(is_typed, Guess::Shape);
        let array = Proved::here(self.b, array);
        let length = self.typed_length(array);
        let is_in_bounds = self.b.is_not(length, 0);
        self.guard(is_in_bounds, Guess::InBounds);
        length
    }

    fn is_array(&mut self, value: NodeId) -> Option<NodeId> {
        self.attempt(Intrinsic::ArrayIsArray).then(|| {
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
