//! Arithmetic and bitwise operators.

use fanjet_bytecode::{BinaryOp, UnaryOp};
use fanjet_graph::{BranchHint, Condition, Conversion, FloatOp, FloatUnary, IntOp, NodeId, Op, Rep, Type, TypeBits};
use fanjet_typefeedback::{Slot, SlotFamily};

use super::Site;
use crate::natives;
use crate::natives::Native;
use crate::speculation::Guess;
use crate::types::{self, BIGINT, DOUBLE, INT32, NUMBER, ODDBALL};
use crate::values::{CHECK_INT32, JsValues};

/// The types that an operation is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Expected {
    pub left: TypeBits,
    pub right: TypeBits,
    pub result: TypeBits,
}

impl Expected {
    pub fn operands_within(self, allowed: TypeBits) -> bool {
        (self.left | self.right).is_within(allowed)
    }

    fn widened(self) -> Self {
        let widen = |types: TypeBits| if types.overlaps(NUMBER) { types | NUMBER } else { types };
        Self { left: widen(self.left), right: widen(self.right), result: widen(self.result) }
    }
}

impl Site<'_, '_, '_> {
    /// The narrowest types that have not failed here. The graph's types override feedback, which mixes all callers.
    pub(super) fn expect(&mut self, slot: Slot, left: NodeId, right: NodeId) -> Option<Expected> {
        let oracle = &self.unit.function.oracle;
        let seen = self.seen(oracle.operand_types(oracle.id_of(SlotFamily::Operand, slot)))?;
        let narrow = |node: NodeId, seen| {
            let known = self.b.graph.ty(node).bits;
            let seen = types::seen(seen);
            let both = known & seen;
            if both.0 == 0 || known.is_within(NUMBER) { known } else { both }
        };
        let fed_back = Expected {
            left: narrow(left, seen.left),
            right: narrow(right, seen.right),
            result: types::seen(seen.result),
        };
        // Where other callers passed doubles, they may be why the result was one.
        let is_polluted = fed_back.operands_within(INT32)
            && types::seen(seen.operands()).overlaps(DOUBLE)
            && fed_back.result.overlaps(INT32);
        let hopeful = is_polluted.then_some(Expected { result: INT32, ..fed_back });
        hopeful.into_iter().chain([fed_back, fed_back.widened()]).find(|&expected| self.attempt(expected))
    }

    /// `truncated`: the program is about to cut the result to 32 bits. That only chooses between exact translations.
    pub fn binary(&mut self, op: BinaryOp, left: NodeId, right: NodeId, slot: Slot, truncated: bool) -> NodeId {
        match self.expect(slot, left, right) {
            Some(expected) if expected.operands_within(NUMBER | ODDBALL) => {
                let result = self.numeric(op, left, right, expected, truncated);
                self.b.boxed(result)
            }
            Some(expected) if op != BinaryOp::Shr && expected.operands_within(BIGINT) => {
                self.bigint_binary(op, left, right, slot)
            }
            Some(expected) if op == BinaryOp::Add && expected.is_concatenation() => {
                self.add_strings(left, right, expected)
            }
            _ => {
                let op = self.b.int32(op as i32);
                self.call(&natives::BINARY, &[op, left, right])
            }
        }
    }

    pub fn unary(&mut self, op: UnaryOp, value: NodeId, slot: Slot) -> NodeId {
        let operand = self.b.value(if matches!(op, UnaryOp::Increment | UnaryOp::Decrement) { 1 } else { -1 });
        let expected = self.expect(slot, value, operand);
        if op != UnaryOp::ToNumber && expected.is_some_and(|expected| expected.left == BIGINT) {
            return self.bigint_unary(op, value, slot);
        }
        let Some(expected) = expected.filter(|expected| expected.operands_within(NUMBER | ODDBALL)) else {
            let op = self.b.int32(op as i32);
            return self.call(&natives::UNARY, &[op, value]);
        };
        let result = match op {
            UnaryOp::Increment => self.numeric(BinaryOp::Add, value, operand, expected, false),
            UnaryOp::Decrement => self.numeric(BinaryOp::Sub, value, operand, expected, false),
            UnaryOp::BitNot => self.numeric(BinaryOp::BitXor, value, operand, expected, false),
            UnaryOp::Negate if expected.left | expected.result == INT32 => {
                self.numeric(BinaryOp::Mul, value, operand, expected, false)
            }
            UnaryOp::Negate => {
                let number = self.require_number(value, expected.left);
                self.b.float_unary(FloatUnary::Negate, number)
            }
            UnaryOp::ToNumber | UnaryOp::ToNumeric if expected.left == INT32 => self.require_int32(value),
            UnaryOp::ToNumber | UnaryOp::ToNumeric if expected.left.is_within(NUMBER) => {
                self.require_type(value, NUMBER);
                value
            }
            UnaryOp::ToNumber | UnaryOp::ToNumeric => {
                let number = self.require_number(value, expected.left);
                self.as_expected(number, expected.result)
            }
        };
        self.b.boxed(result)
    }

    fn numeric(&mut self, op: BinaryOp, left: NodeId, right: NodeId, expected: Expected, truncated: bool) -> NodeId {
        let (int_op, float_op) = match op {
            BinaryOp::Add => (IntOp::Add, FloatOp::Add),
            BinaryOp::Sub => (IntOp::Sub, FloatOp::Sub),
            BinaryOp::Mul => (IntOp::Mul, FloatOp::Mul),
            BinaryOp::Div => (IntOp::Div, FloatOp::Div),
            BinaryOp::Mod => (IntOp::Rem, FloatOp::Rem),
            BinaryOp::Exp => {
                let base = self.require_number(left, expected.left);
                let exponent = self.require_number(right, expected.right);
                let power = self.power(base, exponent);
                return self.as_expected(power, expected.result);
            }
            BinaryOp::BitAnd => return self.bitwise(IntOp::And, left, right, expected),
            BinaryOp::BitOr => return self.bitwise(IntOp::Or, left, right, expected),
            BinaryOp::BitXor => return self.bitwise(IntOp::Xor, left, right, expected),
            BinaryOp::Shl => return self.bitwise(IntOp::ShiftLeft, left, right, expected),
            BinaryOp::Sar => return self.bitwise(IntOp::ShiftRight, left, right, expected),
            BinaryOp::Shr => {
                let bits = self.bitwise(IntOp::ShiftRightUnsigned, left, right, expected);
                return self.unsigned(bits, expected.result == INT32 && !truncated);
            }
        };
        // A float sum of integers is exact and needs no check, and the reducers do it in integers once it is cut.
        let is_cut_sum = truncated && matches!(op, BinaryOp::Add | BinaryOp::Sub);
        if expected.operands_within(INT32) && !is_cut_sum {
            let a = self.require_int32(left);
            let b = self.require_int32(right);
            let is_cut_exactly = op == BinaryOp::Mul
                && truncated
                && Type::arithmetic(int_op, self.b.graph.ty(a), self.b.graph.ty(b)).is_exact_integer();
            if expected.result == INT32 && !is_cut_exactly && !(truncated && op == BinaryOp::Div) {
                return self.integer(int_op, a, b);
            }
        }
        let a = self.require_number(left, expected.left);
        let b = self.require_number(right, expected.right);
        let result = if op == BinaryOp::Mod { self.float_remainder(a, b) } else { self.b.float(float_op, a, b) };
        if truncated { result } else { self.as_expected(result, expected.result) }
    }

    /// Keeps a result in the encoding that the interpreter gave it, so that later feedback stays true.
    pub(super) fn as_expected(&mut self, float: NodeId, result: TypeBits) -> NodeId {
        let boxed = self.b.boxed(float);
        if result == INT32 { self.checked(Op::Custom(&CHECK_INT32, 0), &[boxed], Guess::IntegerResult) } else { float }
    }

    fn integer(&mut self, op: IntOp, a: NodeId, b: NodeId) -> NodeId {
        let zero = self.b.int32(0);
        let (result, sign_source) = match op {
            IntOp::Div | IntOp::Rem => {
                let is_positive = self.b.compare(Condition::Less, zero, b);
                self.guard(is_positive, Guess::IntegerResult);
                (self.b.int(op, a, b), a)
            }
            _ => (self.checked(Op::Checked(op), &[a, b], Guess::IntegerResult), self.b.int(IntOp::Or, a, b)),
        };
        let is_positive = |node: NodeId| self.b.graph.ty(node).min > 0;
        let is_integer = match op {
            IntOp::Div => {
                let product = self.b.int(IntOp::Mul, result, b);
                self.b.compare(Condition::Equal, product, a)
            }
            IntOp::Mul if a == b || is_positive(a) || is_positive(b) => return result,
            IntOp::Mul | IntOp::Rem => {
                let is_not_zero = self.b.is_not(result, 0);
                let has_no_sign = self.b.compare(Condition::LessOrEqual, zero, sign_source);
                self.b.int(IntOp::Or, is_not_zero, has_no_sign)
            }
            _ => return result,
        };
        self.guard(is_integer, Guess::IntegerResult);
        result
    }

    /// The library's remainder is slow, and nearly always wanted of positive integers.
    fn float_remainder(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let builder = &mut *self.b;
        let is_small = |value: NodeId| builder.graph.ty(value).is_within(0, u32::MAX.into());
        let is_unsigned =
            matches!(builder.graph.op(a), Op::Convert(Conversion::UnsignedToFloat | Conversion::SignedToFloat));
        if is_unsigned && is_small(a) && is_small(b) && builder.graph.ty(b).min > 0 {
            let [a, b] = [a, b].map(|float| builder.convert(Conversion::WrapFloat, Rep::Int32, float));
            let remainder = builder.int(IntOp::RemUnsigned, a, b);
            return builder.convert(Conversion::UnsignedToFloat, Rep::Float64, remainder);
        }
        let [(dividend, first_fits), (divisor, second_fits)] = [a, b].map(|float| {
            let word = builder.convert(Conversion::FloatToSigned, Rep::Word, float);
            let zero = builder.word(0);
            let back = builder.convert(Conversion::SignedToFloat, Rep::Float64, word);
            let is_integer = builder.compare(Condition::Equal, back, float);
            let is_positive = builder.compare(Condition::Less, zero, word);
            // The largest word also converts to 2^63, and is not that number.
            let is_in_range = builder.is_not(word, i64::MAX as u64);
            let fits = builder.int(IntOp::And, is_integer, is_positive);
            (word, builder.int(IntOp::And, fits, is_in_range))
        });
        let both_fit = builder.int(IntOp::And, first_fits, second_fits);
        let in_integers = |builder: &mut fanjet_graph::Builder| {
            let remainder = builder.int(IntOp::RemUnsigned, dividend, divisor);
            builder.convert(Conversion::SignedToFloat, Rep::Float64, remainder)
        };
        builder.choose(both_fit, BranchHint::Likely, in_integers, |builder| {
            natives::REMAINDER.call_plain(self.cx, builder, &[a, b])
        })
    }

    pub(super) fn power(&mut self, base: NodeId, exponent: NodeId) -> NodeId {
        match self.b.graph.float_constant(exponent) {
            Some(2.0) => self.b.float(FloatOp::Mul, base, base),
            _ => natives::POWER.call_plain(self.cx, self.b, &[base, exponent]),
        }
    }

    fn bitwise(&mut self, op: IntOp, left: NodeId, right: NodeId, expected: Expected) -> NodeId {
        let a = self.truncate(left, expected.left);
        let b = self.truncate(right, expected.right);
        self.b.int(op, a, b)
    }

    /// ToInt32
    pub(super) fn truncate(&mut self, value: NodeId, seen: TypeBits) -> NodeId {
        let number = self.require_number(value, seen);
        self.b.convert(Conversion::WrapFloat, Rep::Int32, number)
    }

    /// The number that `bits` is when read without a sign.
    pub(super) fn unsigned(&mut self, bits: NodeId, expects_int32: bool) -> NodeId {
        if !expects_int32 && self.b.graph.ty(bits).min < 0 {
            return self.b.convert(Conversion::UnsignedToFloat, Rep::Float64, bits);
        }
        let zero = self.b.int32(0);
        let fits = self.b.compare(Condition::LessOrEqual, zero, bits);
        self.guard(fits, Guess::IntegerResult);
        bits
    }
}
