//! Built-in functions as inline code. Each gives nothing if it declines, before it has had any effect.

use fanjet_graph::{BranchHint, Condition, IntOp, Label, NodeId};
use fanjet_runtime::{CellKind, CollectionMethod, ElementType, Function, Intrinsic};

use super::Site;
use super::calls::CallFeedback;
use crate::claims::{self, Proved};
use crate::speculation::Guess;
use crate::values::JsValues;
use crate::{fields, types};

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
            Intrinsic::Receiver => Some(this),
            Intrinsic::FunctionCall => {
                self.require_callable(this)?;
                Some(self.call_value(this, argument(0), arguments.get(1..).unwrap_or_default(), indirect))
            }
            Intrinsic::DataViewGet(element) => self.get_view_value(element, this, [0, 1].map(argument)),
            Intrinsic::DataViewSet(element) => self.set_view_value(element, this, [0, 1, 2].map(argument)),
            Intrinsic::DataViewByteLength => self.view_byte_length(this),
            Intrinsic::ObjectHasOwnProperty => self.has_own(this, argument(0)),
            Intrinsic::ObjectHasOwn => self.has_own(argument(0), argument(1)),
            Intrinsic::ObjectIsPrototypeOf => self.is_prototype_of(this, argument(0)),
            Intrinsic::ReflectGet => self.constant_property(argument(0), argument(1)),
            Intrinsic::OwnKeys(wanted) => self.own_keys(argument(0), wanted),
            Intrinsic::FunctionBind => self.bind(this, arguments),
            Intrinsic::ObjectGetPrototypeOf => self.get_prototype_of(argument(0)),
            Intrinsic::BooleanConstructor => Some(self.b.truthy(argument(0))),
            Intrinsic::Array(method) => self.array_method(method, this, arguments),
            Intrinsic::Collection(kind, method) => self.collection_method(kind, method, this, arguments),
            Intrinsic::ToLength => self.attempt(intrinsic).then(|| {
                let int = self.require_int32(argument(0));
                let zero = self.b.int32(0);
                let is_length = self.b.compare(Condition::LessOrEqual, zero, int);
                self.guard(is_length, Guess::IntegerResult);
                int
            }),
            Intrinsic::IteratedLength => self.attempt(intrinsic).then(|| self.iterated_length(argument(0))),
            Intrinsic::NewIteratorHelper => {
                let shape = self.cx.vm().iterator_helper_shape();
                let has_source = self.b.has_type(argument(2), types::OBJECT);
                let is_unread = self.b.boxed(has_source);
                Some(self.create_object(shape, &[argument(0), argument(1), argument(2), is_unread]))
            }
            Intrinsic::PromiseResolve => self.promise_resolve(this, argument(0)),
            Intrinsic::RegExpExec => self.regexp_exec(this, argument(0)),
            Intrinsic::RegExpTest => self.regexp_test(this, argument(0)),
            Intrinsic::String(method) => self.string_method(method, this, arguments),
            _ => self.math(intrinsic, arguments),
        }
    }

    /// The error for what is not callable is the built-in's own, and not that of the call which stands for it.
    pub(super) fn require_callable(&mut self, value: NodeId) -> Option<()> {
        self.attempt(types::CALLABLE).then(|| self.require_type(value, types::CALLABLE))
    }

    pub(super) fn intrinsic_constructor(
        &mut self,
        function: Function,
        callee: NodeId,
        arguments: &[NodeId],
    ) -> Option<NodeId> {
        match function.intrinsic()? {
            Intrinsic::ArrayConstructor => self.construct_array(function, callee, arguments),
            Intrinsic::Collection(kind, CollectionMethod::Constructor) => {
                self.construct_collection(kind, function, callee, arguments)
            }
            _ => None,
        }
    }

    /// The length of an array or a typed array. One that is out of bounds has none, and is left to the runtime like any
    /// empty one.
    fn iterated_length(&mut self, array: NodeId) -> NodeId {
        self.require_type(array, types::CELL);
        let kind = self.proved(&claims::CELL, array).load(self.b, fields::KIND);
        let array = Proved::here(self.b, array);
        let mut done = Label::default();
        let mut typed = Label::default();
        let is_array = self.b.is(kind, CellKind::Array as u64);
        self.b.goto_unless(is_array, BranchHint::None, &mut typed, &[]);
        let length = self.int32_length(array);
        self.b.goto(&mut done, &[length]);

        self.b.bind(typed);
        let rank = self.b.int_with(IntOp::Sub, kind, CellKind::Int8Array as i64);
        let is_typed = self.b.compare_with(Condition::Below, rank, ElementType::ALL.len() as u64);
        self.guard(is_typed, Guess::Shape);
        let length = self.typed_length(array);
        let is_in_bounds = self.b.is_not(length, 0);
        self.guard(is_in_bounds, Guess::InBounds);
        self.b.goto(&mut done, &[length]);
        self.b.bind_value(done)
    }
}
