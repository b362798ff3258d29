//! `Math` and the tests of numbers, as inline code. A call has no feedback on its arguments, so these guess.

use fanjet_graph::{Condition, Conversion, FloatOp, FloatUnary, IntOp, NodeId, Op, Rep};
use fanjet_runtime::{Intrinsic, MAX_SAFE_INTEGER};

use crate::natives::Native;

use super::Site;
use crate::bigints::Reading;
use crate::natives;
use crate::speculation::Guess;
use crate::types::{BIGINT, INT32, NUMBER};
use crate::values::{BOX_NUMBER, JsGraph, JsValues};

impl Site<'_, '_, '_> {
    pub(super) fn math(&mut self, intrinsic: Intrinsic, arguments: &[NodeId]) -> Option<NodeId> {
        use Intrinsic::*;
        let are_integers = arguments.iter().all(|&argument| self.b.graph.is_always(argument, INT32));
        Some(match (intrinsic, arguments) {
            (MathFloor | MathCeil | MathTrunc | MathRound | NumberConstructor, &[x]) if are_integers => x,
            (NumberConstructor, &[x]) if self.b.graph.is_always(x, NUMBER) => x,
            (NumberConstructor, &[x]) if self.b.graph.is_always(x, BIGINT) => self.bigint_to_number(x),
            (BigIntConstructor, &[x]) => self.convert_to_bigint(x)?,
            (BigIntAsIntN, &[width, x]) => self.wrap_bigint(Reading::Signed, width, x)?,
            (BigIntAsUintN, &[width, x]) => self.wrap_bigint(Reading::Unsigned, width, x)?,
            (MathFloor | MathCeil | MathTrunc | MathRound, &[x]) => {
                let expects_int32 = self.attempt((intrinsic, Guess::IntegerResult));
                let x = if expects_int32 { self.require_number(x, NUMBER) } else { self.number(intrinsic, x)? };
                let rounded = self.round(intrinsic, x);
                if expects_int32 { self.as_expected(rounded, INT32) } else { self.b.custom(&BOX_NUMBER, 0, &[rounded]) }
            }
            (MathAbs, &[x]) if are_integers && self.attempt((intrinsic, INT32)) => {
                let x = self.require_int32(x);
                let zero = self.b.int32(0);
                let negated = self.checked(Op::Checked(IntOp::Sub), &[zero, x], Guess::IntegerResult);
                let is_negative = self.b.compare(Condition::Less, x, zero);
                self.b.select(is_negative, negated, x)
            }
            (MathSign, &[x]) if are_integers => {
                let x = self.require_int32(x);
                let sign = self.b.int_with(IntOp::ShiftRight, x, 31);
                let is_not_zero = self.b.is_not(x, 0);
                let magnitude = self.b.convert(Conversion::ZeroExtend, Rep::Int32, is_not_zero);
                self.b.int(IntOp::Or, magnitude, sign)
            }
            (MathSign, &[x]) => {
                let x = self.number(intrinsic, x)?;
                let [minus_one, zero, one] = [-1.0, 0.0, 1.0].map(|constant| self.b.float64(constant));
                let is_negative = self.b.compare(Condition::Less, x, zero);
                let is_positive = self.b.compare(Condition::Less, zero, x);
                let unless_positive = self.b.select(is_negative, minus_one, x);
                let sign = self.b.select(is_positive, one, unless_positive);
                self.b.custom(&BOX_NUMBER, 0, &[sign])
            }
            (MathMin | MathMax, &[x, y]) if are_integers => {
                let x = self.require_int32(x);
                let y = self.require_int32(y);
                let is_less = self.b.compare(Condition::Less, x, y);
                if intrinsic == MathMin { self.b.select(is_less, x, y) } else { self.b.select(is_less, y, x) }
            }
            (MathMin | MathMax, [first, rest @ ..]) => {
                let op = if intrinsic == MathMin { FloatOp::Min } else { FloatOp::Max };
                let first = self.number(intrinsic, *first)?;
                let extreme = rest.iter().fold(first, |extreme, &next| {
                    let next = self.require_number(next, NUMBER);
                    self.b.float(op, extreme, next)
                });
                self.b.custom(&BOX_NUMBER, 0, &[extreme])
            }
            (MathAbs | MathSqrt | MathFround, &[x]) => {
                let (x, may_be_integer) =
                    (self.number(intrinsic, x)?, intrinsic == MathAbs && self.b.graph.can_be(x, INT32));
                let op = [(MathAbs, FloatUnary::Abs), (MathSqrt, FloatUnary::Sqrt)]
                    .into_iter()
                    .find(|&(name, _)| name == intrinsic);
                let result = self.b.float_unary(op.map_or(FloatUnary::RoundToFloat32, |(_, op)| op), x);
                if may_be_integer { self.b.custom(&BOX_NUMBER, 0, &[result]) } else { result }
            }
            (MathPow, &[x, y]) => {
                let x = self.number(intrinsic, x)?;
                let y = self.require_number(y, NUMBER);
                let power = self.power(x, y);
                self.b.custom(&BOX_NUMBER, 0, &[power])
            }
            (MathImul, &[x, y]) => {
                let seen = [INT32, NUMBER].into_iter().find(|&seen| self.attempt((intrinsic, seen)))?;
                let x = self.truncate(x, seen);
                let y = self.truncate(y, seen);
                self.b.int(IntOp::Mul, x, y)
            }
            (MathClz32, &[x]) => {
                let x = self.number(intrinsic, x)?;
                let bits = self.b.convert(Conversion::WrapFloat, Rep::Int32, x);
                self.b.add(Op::LeadingZeros, Rep::Int32, &[bits])
            }
            (GlobalIsNaN | GlobalIsFinite, &[x]) => {
                let x = self.number(intrinsic, x)?;
                self.classify(intrinsic, x)
            }
            (NumberIsNaN | NumberIsFinite | NumberIsInteger | NumberIsSafeInteger, &[x]) => {
                let is_number = self.b.has_type(x, NUMBER);
                let x = self.b.unbox_number(x);
                let passes = self.classify(intrinsic, x);
                self.b.int(IntOp::And, is_number, passes)
            }
            (MathRandom, _) => self.call(&natives::RANDOM, &[]),
            (_, &[x]) => {
                let function = natives::float_function(intrinsic)?;
                let x = self.number(intrinsic, x)?;
                function.call_plain(self.cx, self.b, &[x])
            }
            _ => return None,
        })
    }

    fn number(&mut self, intrinsic: Intrinsic, value: NodeId) -> Option<NodeId> {
        self.attempt(intrinsic).then(|| self.require_number(value, NUMBER))
    }

    fn classify(&mut self, test: Intrinsic, x: NodeId) -> NodeId {
        let b = &mut *self.b;
        if matches!(test, Intrinsic::GlobalIsNaN | Intrinsic::NumberIsNaN) {
            let is_ordered = b.compare(Condition::Equal, x, x);
            return b.not(is_ordered);
        }
        if test == Intrinsic::NumberIsSafeInteger {
            let magnitude = b.float_unary(FloatUnary::Abs, x);
            let limit = b.float64(MAX_SAFE_INTEGER as f64);
            let is_safe = b.compare(Condition::LessOrEqual, magnitude, limit);
            let is_integer = self.classify(Intrinsic::NumberIsInteger, x);
            return self.b.int(IntOp::And, is_integer, is_safe);
        }
        // Either difference is NaN for an infinity.
        let part = if test == Intrinsic::NumberIsInteger { b.float_unary(FloatUnary::Trunc, x) } else { x };
        let rest = b.float(FloatOp::Sub, x, part);
        let zero = b.float64(0.0);
        b.compare(Condition::Equal, rest, zero)
    }

    fn round(&mut self, intrinsic: Intrinsic, x: NodeId) -> NodeId {
        let b = &mut *self.b;
        match intrinsic {
            Intrinsic::MathFloor => b.float_unary(FloatUnary::Floor, x),
            Intrinsic::MathCeil => b.float_unary(FloatUnary::Ceil, x),
            Intrinsic::MathTrunc => b.float_unary(FloatUnary::Trunc, x),
            // Going down from the ceiling keeps negative zero, and adds nothing that could round.
            _ => {
                let up = b.float_unary(FloatUnary::Ceil, x);
                let half = b.float64(0.5);
                let one = b.float64(1.0);
                let middle = b.float(FloatOp::Sub, up, half);
                let down = b.float(FloatOp::Sub, up, one);
                let is_nearer_down = b.compare(Condition::Less, x, middle);
                b.select(is_nearer_down, down, up)
            }
        }
    }
}
