//! Built-in functions as inline code. Each gives nothing if it declines, before it has had any effect.

use fanjet_graph::{Condition, IntOp, NodeId};
use fanjet_runtime::{CellKind, ElementType, Function, Intrinsic, Value};

use super::Site;
use super::calls::CallFeedback;
use crate::claims::{self, Proved};
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};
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
            Intrinsic::BooleanConstructor => Some(self.b.truthy(argument(0))),
            Intrinsic::Array(method) => self.array_method(method, this, arguments),
            Intrinsic::ToLength => self.attempt(intrinsic).then(|| {
                let int = self.require_int32(argument(0));
                let zero = self.b.int32(0);
                let is_length = self.b.compare(Condition::LessOrEqual, zero, int);
                self.guard(is_length, Guess::IntegerResult);
                int
            }),
            Intrinsic::IteratedLength => self.attempt(intrinsic).then(|| self.iterated_length(argument(0))),
            Intrinsic::StringCharCodeAt | Intrinsic::StringCharAt => self.character(intrinsic, this, argument(0)),
            Intrinsic::StringCodePointAt => self.attempt(intrinsic).then(|| {
                let this = self.require_string(this);
                let index = if arguments.is_empty() { self.b.int32(0) } else { self.require_int32(argument(0)) };
                let unit = self.code_unit(this, index);
                let high_bits = self.b.int_with(IntOp::And, unit, 0xFC00);
                let starts_no_pair = self.b.is_not(high_bits, 0xD800);
                self.guard(starts_no_pair, Guess::IntegerResult);
                unit
            }),
            Intrinsic::StringConstructor if self.b.graph.is_always(argument(0), types::STRING) => Some(argument(0)),
            Intrinsic::StringFromCharCode if arguments.len() == 1 => self.attempt(intrinsic).then(|| {
                let code = self.require_int32(argument(0));
                let unit = self.b.int_with(IntOp::And, code, 0xFFFF);
                self.unit_string(unit)
            }),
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
        match function.intrinsic()? {
            Intrinsic::ArrayConstructor => self.construct_array(function, callee, arguments),
            _ => None,
        }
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

    /// `charCodeAt` and `charAt`. Scanners read past the end once per input, so that is the second guess.
    fn character(&mut self, intrinsic: Intrinsic, string: NodeId, index: NodeId) -> Option<NodeId> {
        let stays_inside = self.attempt((intrinsic, Guess::InBounds));
        if !stays_inside && !self.attempt(intrinsic) {
            return None;
        }
        let string = self.require_string(string);
        let index =
            if self.b.graph.is_always(index, types::UNDEFINED) { self.b.int32(0) } else { self.require_int32(index) };
        let length = string.load(self.b, fields::STRING_LENGTH);
        let gives_code = intrinsic == Intrinsic::StringCharCodeAt;
        let outside = if gives_code { Value::NAN } else { self.cx.vm().empty_string().into() };
        let outside = (!stays_inside).then(|| self.b.value(outside));
        Some(self.bounded(index, length, outside, |emit| {
            let unit = emit.code_unit_within(string, index);
            if gives_code { emit.b.boxed(unit) } else { emit.unit_string(unit) }
        }))
    }
}
