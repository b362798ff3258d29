//! Operators and built-ins on big integers: in words where those are enough, and else by typed calls.

use fanjet_bytecode::{BinaryOp, CompareOp, UnaryOp};
use fanjet_graph::{Builder, Condition, Conversion, IntOp, NodeId, Op, Rep, Type};
use fanjet_runtime::{BigInt, Intrinsic};
use fanjet_typefeedback::{Misfits, Slot, SlotFamily};

use super::Site;
use super::arithmetic::Expected;
use crate::bigints::{
    BOX_BIGINT, CHECK_BIGINT, DEFERRED_BIGINT, Deferred, Reading, box_bigint, can_be_negative, known_bigint,
    known_bits, known_low_word, known_misfits,
};
use crate::compilation::Compilation;
use crate::natives::{self, Native};
use crate::speculation::Guess;
use crate::values::{BOX_NUMBER, JsGraph, JsValues};
use crate::{fields, types};

/// A big integer, and the kinds of word that are not expected to hold it.
#[derive(Clone, Copy)]
struct Operand {
    value: NodeId,
    misfits: Misfits,
}

fn int_op(op: BinaryOp, reading: Reading) -> Option<IntOp> {
    let is_signed = reading == Reading::Signed;
    Some(match op {
        BinaryOp::Add => IntOp::Add,
        BinaryOp::Sub => IntOp::Sub,
        BinaryOp::Mul => IntOp::Mul,
        BinaryOp::BitAnd => IntOp::And,
        BinaryOp::BitOr => IntOp::Or,
        BinaryOp::BitXor => IntOp::Xor,
        BinaryOp::Shl => IntOp::ShiftLeft,
        BinaryOp::Div if is_signed => IntOp::Div,
        BinaryOp::Div => IntOp::DivUnsigned,
        BinaryOp::Mod if is_signed => IntOp::Rem,
        BinaryOp::Mod => IntOp::RemUnsigned,
        BinaryOp::Sar if is_signed => IntOp::ShiftRight,
        BinaryOp::Sar => IntOp::ShiftRightUnsigned,
        BinaryOp::Exp | BinaryOp::Shr => return None,
    })
}

impl Site<'_, '_, '_> {
    fn seen_misfits(&self, slot: Slot) -> [Misfits; 3] {
        let oracle = &self.unit.function.oracle;
        oracle.operand_types(oracle.id_of(SlotFamily::Operand, slot)).seen().unwrap_or_default().misfits.unpack()
    }

    fn operand(&self, value: NodeId, seen: Misfits) -> Operand {
        let graph = &*self.b.graph;
        let known = known_misfits(self.cx, graph, value);
        // A constant needs no guess, and testing one on a deferred operation would make it run.
        let is_settled = graph.constant(value).is_some() || graph.is_op(value, &DEFERRED_BIGINT);
        Operand { value, misfits: if is_settled { known } else { known & seen } }
    }

    /// A reading for all of `operands` and for a result. Of two, it is the one that needs no test of a sign.
    fn reading_for(&self, operands: &[Operand], result: Misfits) -> Option<Reading> {
        let misfits = operands.iter().fold(result, |all, operand| all | operand.misfits);
        let is_unsigned = |operand: &Operand| known_misfits(self.cx, self.b.graph, operand.value) == Misfits::SIGNED;
        let first = if operands.iter().any(is_unsigned) { Reading::Unsigned } else { Reading::Signed };
        [first, Reading::Signed, Reading::Unsigned].into_iter().find(|reading| reading.suits(misfits))
    }

    pub(super) fn require_word(&mut self, value: NodeId, reading: Reading) -> NodeId {
        let inputs = [value, self.states.before(self.b)];
        let guess = if reading == Reading::Wrapped { Guess::Type(types::BIGINT) } else { Guess::SmallBigInt };
        self.b.add_speculative(Op::Custom(&CHECK_BIGINT, reading as u64), Rep::Word, &inputs, self.speculation(guess))
    }

    /// What `build` gives, unless its guesses have failed on this feedback. Later guards keep their own evidence.
    fn try_words(&mut self, seen: [Misfits; 3], build: impl FnOnce(&mut Self) -> Option<NodeId>) -> Option<NodeId> {
        let evidence = self.evidence;
        let result = if self.attempt((Guess::SmallBigInt, seen)) { build(self) } else { None };
        self.evidence = evidence;
        result
    }

    pub(super) fn bigint_binary(&mut self, op: BinaryOp, left: NodeId, right: NodeId, slot: Slot) -> NodeId {
        self.bigint_operation(op, left, right, self.seen_misfits(slot))
    }

    pub(super) fn bigint_unary(&mut self, op: UnaryOp, value: NodeId, slot: Slot) -> NodeId {
        let [own, none, result] = self.seen_misfits(slot);
        let (binary, constant) = match op {
            UnaryOp::Increment => (BinaryOp::Add, 1),
            UnaryOp::Decrement => (BinaryOp::Sub, 1),
            UnaryOp::BitNot => (BinaryOp::BitXor, -1),
            UnaryOp::Negate => (BinaryOp::Sub, 0),
            UnaryOp::ToNumber | UnaryOp::ToNumeric => {
                self.require_type(value, types::BIGINT);
                return value;
            }
        };
        let constant = self.cx.vm().new_bigint64(constant);
        let constant = self.b.value(constant);
        match op {
            UnaryOp::Negate => self.bigint_operation(binary, constant, value, [none, own, result]),
            _ => self.bigint_operation(binary, value, constant, [own, none, result]),
        }
    }

    fn bigint_operation(&mut self, op: BinaryOp, left: NodeId, right: NodeId, seen: [Misfits; 3]) -> NodeId {
        if let Some(constant) = self.fold_bigints(op, left, right) {
            return self.b.value(constant);
        }
        let operands = [self.operand(left, seen[0]), self.operand(right, seen[1])];
        if let Some(result) = self.try_words(seen, |emit| emit.in_words(op, operands, seen[2])) {
            return result;
        }
        let native = natives::bigint_operator(op).expect("the caller has left out the unsigned shift");
        self.require_type(left, types::BIGINT);
        self.require_type(right, types::BIGINT);
        let result = self.call(native, &[left, right]);
        let is_done = self.b.has_type(result, types::BIGINT);
        self.guard(is_done, Guess::QuickCase);
        result
    }

    fn fold_bigints(&mut self, op: BinaryOp, left: NodeId, right: NodeId) -> Option<BigInt> {
        /// This keeps the work of one fold to microseconds.
        const MAX_BITS: u64 = 4096;
        let left = known_bigint(self.b.graph, left)?;
        let right = known_bigint(self.b.graph, right)?;
        let most_right = if matches!(op, BinaryOp::Shl | BinaryOp::Sar) { MAX_BITS.ilog2().into() } else { MAX_BITS };
        if left.bits() > MAX_BITS || right.bits() > most_right {
            return None;
        }
        left.apply_quickly(&mut self.cx.vm(), op, right)
    }

    fn in_words(&mut self, op: BinaryOp, operands: [Operand; 2], result: Misfits) -> Option<NodeId> {
        let [left, right] = operands;
        match op {
            BinaryOp::BitAnd => self.mask(operands).or_else(|| self.exact_or_deferred(op, operands, result)),
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::BitOr | BinaryOp::BitXor => {
                self.exact_or_deferred(op, operands, result)
            }
            BinaryOp::Div | BinaryOp::Mod => self.divide_words(op, operands),
            BinaryOp::Shl => self.shift_word_left(left, right, result),
            BinaryOp::Sar => self.shift_word_right(left, right),
            BinaryOp::Exp | BinaryOp::Shr => None,
        }
    }

    /// With one operand in an unsigned word, only the low word of the other matters.
    fn mask(&mut self, [left, right]: [Operand; 2]) -> Option<NodeId> {
        let is_known = |operand: Operand| Reading::Unsigned.suits(known_misfits(self.cx, self.b.graph, operand.value));
        let prefers_left = is_known(left) && !is_known(right);
        let [other, mask] =
            if prefers_left || !Reading::Unsigned.suits(right.misfits) { [right, left] } else { [left, right] };
        if !Reading::Unsigned.suits(mask.misfits) {
            return None;
        }
        let low = self.require_word(other.value, Reading::Wrapped);
        let mask = self.require_word(mask.value, Reading::Unsigned);
        let word = self.b.int(IntOp::And, low, mask);
        Some(box_bigint(self.b, Reading::Unsigned, word))
    }

    fn exact_or_deferred(&mut self, op: BinaryOp, operands: [Operand; 2], result: Misfits) -> Option<NodeId> {
        let Some(reading) = self.reading_for(&operands, result) else {
            let [left, right] = [self.bits_of(operands[0])?, self.bits_of(operands[1])?];
            let bits = if op == BinaryOp::Mul { left + right } else { left.max(right) + 1 };
            return self.defer(op, bits, operands);
        };
        let op = int_op(op, reading)?;
        let [left, right] = operands.map(|operand| self.require_word(operand.value, reading));
        let word = self.b.int(op, left, right);
        let is_exact = is_exact(self.b, op, reading, [left, right, word]);
        self.guard(is_exact, Guess::SmallBigInt);
        Some(box_bigint(self.b, reading, word))
    }

    /// The most bits that an operand has, once it has passed its check.
    fn bits_of(&self, operand: Operand) -> Option<u64> {
        known_bits(self.cx, self.b.graph, operand.value).or((!operand.misfits.is_all()).then_some(u64::BITS.into()))
    }

    /// Each of the operands has [bits](Self::bits_of).
    fn defer(&mut self, op: BinaryOp, bits: u64, operands: [Operand; 2]) -> Option<NodeId> {
        if bits > Deferred::MAX_BITS {
            return None;
        }
        // Unsigned operands allow the most later on: see `two_words`.
        let [left, right] = operands.map(|operand| {
            match [Reading::Unsigned, Reading::Signed].into_iter().find(|reading| reading.suits(operand.misfits)) {
                Some(reading) => {
                    let word = self.require_word(operand.value, reading);
                    box_bigint(self.b, reading, word)
                }
                None => operand.value,
            }
        });
        let [left_word, right_word] = [known_low_word(self.cx, self.b, left)?, known_low_word(self.cx, self.b, right)?];
        let low_word = self.b.int(int_op(op, Reading::Wrapped)?, left_word, right_word);
        let can_be_negative =
            op == BinaryOp::Sub || [left, right].iter().any(|&it| can_be_negative(self.cx, self.b.graph, it));
        Some(Deferred { op, bits, can_be_negative }.add(self.b, left, right, low_word))
    }

    fn divide_words(&mut self, op: BinaryOp, operands @ [left, right]: [Operand; 2]) -> Option<NodeId> {
        // Without a sign, the remainder by a power of two is a mask.
        if op == BinaryOp::Mod
            && let Some(width @ 0..=64) = known_bigint(self.b.graph, right.value).and_then(BigInt::exact_log2)
            && (Reading::Unsigned.suits(left.misfits) || !can_be_negative(self.cx, self.b.graph, left.value))
        {
            let reading =
                if can_be_negative(self.cx, self.b.graph, left.value) { Reading::Unsigned } else { Reading::Wrapped };
            let low = self.require_word(left.value, reading);
            let word = self.b.int_with(IntOp::And, low, u64::MAX.unbounded_shr(64 - width as u32) as i64);
            return Some(box_bigint(self.b, Reading::Unsigned, word));
        }
        if op == BinaryOp::Mod
            && Reading::Unsigned.suits(right.misfits)
            && let Some([high, low]) = two_words(self.cx, self.b, left.value)
        {
            let divisor = self.require_divisor(right, Reading::Unsigned);
            let word = natives::WIDE_REMAINDER.call_plain(self.cx, self.b, &[high, low, divisor]);
            return Some(box_bigint(self.b, Reading::Unsigned, word));
        }
        let reading = self.reading_for(&operands, Misfits::empty())?;
        let dividend = self.require_word(left.value, reading);
        let divisor = self.require_divisor(right, reading);
        let word = self.b.int(int_op(op, reading)?, dividend, divisor);
        Some(box_bigint(self.b, reading, word))
    }

    /// A processor traps on 0, and with a sign can trap on -1.
    fn require_divisor(&mut self, divisor: Operand, reading: Reading) -> NodeId {
        let word = self.require_word(divisor.value, reading);
        let traps = if reading == Reading::Signed {
            let next = self.b.int_with(IntOp::Add, word, 1);
            self.b.compare_with(Condition::Below, next, 2)
        } else {
            self.b.is(word, 0)
        };
        let is_safe = self.b.not(traps);
        self.guard(is_safe, Guess::SmallBigInt);
        word
    }

    /// A count from 0 to 63. Its range says so, since what is computed from it can float above the guard.
    fn require_count(&mut self, count: Operand) -> Option<NodeId> {
        let constant = known_bigint(self.b.graph, count.value);
        if !count.misfits.is_empty() || constant.is_some_and(|count| count.to_u64_wrapping() >= 64) {
            return None;
        }
        let word = self.require_word(count.value, Reading::Signed);
        let is_short = self.b.compare_with(Condition::Below, word, 64);
        self.guard(is_short, Guess::SmallBigInt);
        Some(self.b.int_with(IntOp::And, word, 63))
    }

    fn shift_word_left(&mut self, value: Operand, count: Operand, result: Misfits) -> Option<NodeId> {
        let bits = self.bits_of(value)?;
        let count = self.require_count(count)?;
        let Some(reading) = self.reading_for(&[value], result) else {
            let bits = bits + self.b.graph.constant(count).unwrap_or(63);
            let count = Operand { value: box_bigint(self.b, Reading::Unsigned, count), misfits: Misfits::empty() };
            return self.defer(BinaryOp::Shl, bits, [value, count]);
        };
        let word = self.require_word(value.value, reading);
        let shifted = self.b.int(IntOp::ShiftLeft, word, count);
        let back = self.b.int(int_op(BinaryOp::Sar, reading)?, shifted, count);
        let is_exact = self.b.compare(Condition::Equal, back, word);
        self.guard(is_exact, Guess::SmallBigInt);
        Some(box_bigint(self.b, reading, shifted))
    }

    fn shift_word_right(&mut self, value: Operand, count: Operand) -> Option<NodeId> {
        let constant = known_bigint(self.b.graph, count.value).filter(|count| count.misfits().is_empty());
        if let Some(count @ 64..128) = constant.map(BigInt::to_u64_wrapping) {
            let [high, _] = two_words(self.cx, self.b, value.value)?;
            let word = self.b.int_with(IntOp::ShiftRightUnsigned, high, count as i64 - 64);
            return Some(box_bigint(self.b, Reading::Unsigned, word));
        }
        let reading = self.reading_for(&[value], Misfits::empty())?;
        let count = self.require_count(count)?;
        let word = self.require_word(value.value, reading);
        let shifted = self.b.int(int_op(BinaryOp::Sar, reading)?, word, count);
        Some(box_bigint(self.b, reading, shifted))
    }

    /// A comparison of big integers, or a loose one of a big integer and a number. Nothing for any other.
    pub(super) fn compare_bigints(
        &mut self,
        op: CompareOp,
        values: [NodeId; 2],
        expected: Expected,
        slot: Slot,
    ) -> Option<NodeId> {
        let sides = [expected.left, expected.right];
        let is_mixed = op != CompareOp::StrictEqual && sides.iter().any(|side| side.is_within(types::NUMBER));
        if !sides.contains(&types::BIGINT) || (sides[0] != sides[1] && !is_mixed) {
            return None;
        }
        let seen = self.seen_misfits(slot);
        let in_words = |emit: &mut Self| {
            let [left, right] = [0, 1].map(|side| match sides[side] {
                types::BIGINT => Some(emit.operand(values[side], seen[side])),
                types::INT32 => {
                    let value = emit.bigint_of_int32(values[side]);
                    Some(Operand { value, misfits: known_misfits(emit.cx, emit.b.graph, value) })
                }
                _ => None,
            });
            let operands = [left?, right?];
            let reading = emit.reading_for(&operands, Misfits::empty())?;
            let words = operands.map(|operand| emit.require_word(operand.value, reading));
            Some(compare_words(emit.b, op, reading, words))
        };
        if let Some(outcome) = self.try_words(seen, in_words) {
            return Some(outcome);
        }
        let [left, right] = [0, 1].map(|side| {
            if sides[side] != types::BIGINT {
                return self.require_number(values[side], types::NUMBER);
            }
            self.require_type(values[side], types::BIGINT);
            values[side]
        });
        let stand_ins = self.order_bigints(left, right);
        Some(compare_words(self.b, op, Reading::Signed, stand_ins))
    }

    /// Two machine numbers that compare as the operands do, one of which may be a float.
    fn order_bigints(&mut self, left: NodeId, right: NodeId) -> [NodeId; 2] {
        let b = &mut *self.b;
        let is_zero = |value| known_bigint(b.graph, value).is_some_and(BigInt::is_zero);
        let is_float = |value| b.graph.rep(value) == Rep::Float64;
        let is_swapped = is_float(left) || (is_zero(left) && !is_float(right));
        let [bigint, other] = if is_swapped { [right, left] } else { [left, right] };
        let order = if is_float(other) {
            natives::BIGINT_COMPARE_WITH_NUMBER.call_plain(self.cx, b, &[bigint, other])
        } else if is_zero(other) {
            b.load(fields::BIGINT_SIZE, bigint)
        } else {
            natives::BIGINT_COMPARE.call_plain(self.cx, b, &[bigint, other])
        };
        let zero = b.constant(b.graph.rep(order), 0);
        if is_swapped { [zero, order] } else { [order, zero] }
    }

    fn bigint_of_int32(&mut self, value: NodeId) -> NodeId {
        let int = self.require_int32(value);
        let word = self.b.convert(Conversion::SignExtend, Rep::Word, int);
        box_bigint(self.b, Reading::Signed, word)
    }

    /// `BigInt(value)`
    pub(super) fn convert_to_bigint(&mut self, value: NodeId) -> Option<NodeId> {
        if self.b.graph.is_always(value, types::BIGINT) {
            return Some(value);
        }
        if self.b.graph.can_be(value, types::INT32) && self.attempt((Intrinsic::BigIntConstructor, types::INT32)) {
            return Some(self.bigint_of_int32(value));
        }
        if !self.b.graph.can_be(value, types::NUMBER) || !self.attempt(Intrinsic::BigIntConstructor) {
            return None;
        }
        let number = self.require_number(value, types::NUMBER);
        let word = self.b.convert(Conversion::FloatToSigned, Rep::Word, number);
        let back = self.b.convert(Conversion::SignedToFloat, Rep::Float64, word);
        let is_integer = self.b.compare(Condition::Equal, back, number);
        // The largest word also converts to 2^63, and is not that number.
        let is_in_range = self.b.is_not(word, i64::MAX as u64);
        let fits = self.b.int(IntOp::And, is_integer, is_in_range);
        self.guard(fits, Guess::SmallBigInt);
        Some(box_bigint(self.b, Reading::Signed, word))
    }

    /// `BigInt.asIntN` and `BigInt.asUintN`, for a constant width of up to a word.
    pub(super) fn wrap_bigint(&mut self, reading: Reading, width: NodeId, value: NodeId) -> Option<NodeId> {
        let width = self.b.graph.known_value(width)?.as_int().filter(|width| (1..=64).contains(width))?;
        if !self.attempt(Reading::Wrapped) {
            return None;
        }
        let low = self.require_word(value, Reading::Wrapped);
        let spare_bits = i64::from(64 - width);
        let word = if reading == Reading::Signed {
            let at_top = self.b.int_with(IntOp::ShiftLeft, low, spare_bits);
            self.b.int_with(IntOp::ShiftRight, at_top, spare_bits)
        } else {
            self.b.int_with(IntOp::And, low, (u64::MAX >> spare_bits) as i64)
        };
        Some(box_bigint(self.b, reading, word))
    }

    /// `Number(value)`, for what is known to be a big integer.
    pub(super) fn bigint_to_number(&mut self, value: NodeId) -> NodeId {
        let b = &mut *self.b;
        let number = match Reading::of(b.graph, value, &BOX_BIGINT) {
            Some(reading) => {
                let word = b.graph.input(value, 0);
                let is_signed = reading == Reading::Signed || b.graph.ty(word).min >= 0;
                if is_signed && b.graph.ty(word).fits_int32() {
                    return b.convert(Conversion::Truncate, Rep::Int32, word);
                }
                b.convert(
                    if is_signed { Conversion::SignedToFloat } else { Conversion::UnsignedToFloat },
                    Rep::Float64,
                    word,
                )
            }
            None => natives::BIGINT_TO_NUMBER.call_plain(self.cx, b, &[value]),
        };
        b.custom(&BOX_NUMBER, 0, &[number])
    }
}

/// Whether `result`, which has wrapped, is the true one.
fn is_exact(b: &mut Builder, op: IntOp, reading: Reading, [left, right, result]: [NodeId; 3]) -> NodeId {
    let [left_range, right_range] = [left, right].map(|word| b.graph.ty(word));
    let range = Type::arithmetic(op, left_range, right_range);
    let is_bounded = range != Type::of(Rep::Word);
    if is_bounded && (reading == Reading::Signed || range.min.min(left_range.min).min(right_range.min) >= 0) {
        return b.boolean(true);
    }
    let has_wrapped = match (op, reading) {
        (IntOp::Add | IntOp::Sub, Reading::Signed) => {
            // A sum has wrapped if its sign is neither term's, and the minuend is the sum of the other two.
            let [sum, first, second] = if op == IntOp::Add { [result, left, right] } else { [left, result, right] };
            let [first, second] = [first, second].map(|term| b.int(IntOp::Xor, sum, term));
            let both = b.int(IntOp::And, first, second);
            b.compare_with(Condition::Less, both, 0)
        }
        (IntOp::Add, _) => b.compare(Condition::Below, result, left),
        (IntOp::Sub, _) => b.compare(Condition::Below, left, right),
        (IntOp::Mul, Reading::Signed) => {
            let high = b.int(IntOp::MulHigh, left, right);
            let sign = b.int_with(IntOp::ShiftRight, result, 63);
            return b.compare(Condition::Equal, high, sign);
        }
        (IntOp::Mul, _) => {
            let high = b.int(IntOp::MulHighUnsigned, left, right);
            b.is_not(high, 0)
        }
        _ => b.boolean(false),
    };
    b.not(has_wrapped)
}

/// The high and the low word of a deferred `a * b`, `a + b` or `a * b + c` of unsigned words, which needs no more.
fn two_words(cx: &Compilation, b: &mut Builder, value: NodeId) -> Option<[NodeId; 2]> {
    let unsigned = |b: &mut Builder, value| {
        if Reading::Unsigned.suits(known_misfits(cx, b.graph, value)) { known_low_word(cx, b, value) } else { None }
    };
    let high_of_product = |b: &mut Builder, value| {
        if Deferred::of(b.graph, value)?.op != BinaryOp::Mul {
            return None;
        }
        let [left, right] = [0, 1].map(|index| unsigned(b, b.graph.input(value, index)));
        Some(b.int(IntOp::MulHighUnsigned, left?, right?))
    };
    let op = Deferred::of(b.graph, value)?.op;
    let low = known_low_word(cx, b, value)?;
    if op != BinaryOp::Add {
        return Some([high_of_product(b, value)?, low]);
    }
    let [first, second] = [0, 1].map(|index| b.graph.input(value, index));
    let [wide, narrow] = if b.graph.is_op(second, &DEFERRED_BIGINT) { [second, first] } else { [first, second] };
    let narrow = unsigned(b, narrow)?;
    let high = if unsigned(b, wide).is_some() { b.word(0) } else { high_of_product(b, wide)? };
    let carries = b.compare(Condition::Below, low, narrow);
    let carry = b.convert(Conversion::ZeroExtend, Rep::Word, carries);
    Some([b.int(IntOp::Add, high, carry), low])
}

fn compare_words(b: &mut Builder, op: CompareOp, reading: Reading, [left, right]: [NodeId; 2]) -> NodeId {
    let is_reversed = matches!(op, CompareOp::Greater | CompareOp::GreaterEqual);
    let [lesser, greater] = if is_reversed { [right, left] } else { [left, right] };
    match (op, reading) {
        (CompareOp::Equal | CompareOp::StrictEqual, _) => b.compare(Condition::Equal, left, right),
        (CompareOp::Less | CompareOp::Greater, Reading::Signed) => b.compare(Condition::Less, lesser, greater),
        (CompareOp::Less | CompareOp::Greater, _) => b.compare(Condition::Below, lesser, greater),
        (_, Reading::Signed) => b.compare(Condition::LessOrEqual, lesser, greater),
        (_, _) => {
            let is_above = b.compare(Condition::Below, greater, lesser);
            b.not(is_above)
        }
    }
}
