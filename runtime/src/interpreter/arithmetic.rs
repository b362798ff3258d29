//! Operators on numbers, inline, with their feedback. Any other operands go to the generic forms in `ops`.

use fanjet_bytecode::{BinaryOp, CompareOp, Test, UnaryOp};
use fanjet_typefeedback::{Misfits, OperandMisfits, OperandSlot, OperandTypes};

use crate::{BigInt, JsResult, Value, Vm, ops};

const INT32: OperandTypes = OperandTypes::INT32;
const NONE: OperandTypes = OperandTypes::empty();

/// A slot of arithmetic feedback. It is a pointer because an operator may call back into the same function.
#[derive(Clone, Copy)]
pub(super) struct Site(pub(super) *mut OperandSlot);

impl Site {
    #[inline(always)]
    pub(super) fn record(self, left: OperandTypes, right: OperandTypes, result: OperandTypes) {
        self.add(OperandSlot { left, right, result, ..OperandSlot::default() });
    }

    /// Notes how large the big integers among the operands and the result are.
    #[inline]
    fn record_misfits(self, values: [Value; 3]) {
        let [left, right, result] = values.map(|value| value.as_bigint().map_or(Misfits::empty(), BigInt::misfits));
        self.add(OperandSlot { misfits: OperandMisfits::new(left, right, result), ..OperandSlot::default() });
    }

    #[inline(always)]
    fn add(self, seen: OperandSlot) {
        // SAFETY: the slot belongs to a running function. It starts with an aligned word, of which any bits are valid.
        unsafe { *self.0.cast::<u32>() |= std::mem::transmute_copy::<OperandSlot, u32>(&seen) };
    }

    /// Counts a conditional jump, and gives `is_taken` back.
    #[inline(always)]
    pub(super) fn jumps(self, is_taken: bool) -> bool {
        // SAFETY: the slot belongs to a running function.
        unsafe { (*self.0).jumps.record(is_taken) };
        is_taken
    }

    /// ToBoolean, with feedback.
    #[inline(always)]
    pub(super) fn is_truthy(self, value: Value) -> bool {
        if value.is_boolean() {
            self.record(OperandTypes::BOOLEAN, NONE, NONE);
            return value == Value::TRUE;
        }
        self.record(value.operand_type(), NONE, NONE);
        value.to_boolean()
    }
}

#[inline(always)]
fn number_type(number: Value) -> OperandTypes {
    if number.is_int() { INT32 } else { OperandTypes::DOUBLE }
}

#[inline(always)]
fn both_ints(left: Value, right: Value) -> Option<(i32, i32)> {
    (left.bits() & right.bits() >= Value::NUMBER_TAG).then_some((left.bits() as i32, right.bits() as i32))
}

/// The result, if it is an int32 too.
#[inline(always)]
fn on_ints(op: BinaryOp, left: i32, right: i32) -> Option<i32> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        // A zero from a negative operand is -0.
        BinaryOp::Mul => left.checked_mul(right).filter(|&product| product != 0 || (left | right) >= 0),
        BinaryOp::Mod => (left >= 0 && right > 0).then(|| (left as u32 % right as u32) as i32),
        BinaryOp::Div | BinaryOp::Exp => None,
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        BinaryOp::BitXor => Some(left ^ right),
        BinaryOp::Shl => Some(left.wrapping_shl(right as u32)),
        BinaryOp::Sar => Some(left.wrapping_shr(right as u32)),
        BinaryOp::Shr => i32::try_from((left as u32).wrapping_shr(right as u32)).ok(),
    }
}

/// The result for the most common operands, with nothing that can throw or allocate.
#[inline(always)]
pub(super) fn quick_binary(op: BinaryOp, left: Value, right: Value, site: Site) -> Option<Value> {
    let ints = both_ints(left, right);
    if let Some(result) = ints.and_then(|(left, right)| on_ints(op, left, right)) {
        site.record(INT32, INT32, INT32);
        return Some(Value::int(result));
    }
    let on_doubles: fn(f64, f64) -> f64 = match op {
        BinaryOp::Add => |left, right| left + right,
        BinaryOp::Sub => |left, right| left - right,
        BinaryOp::Mul => |left, right| left * right,
        BinaryOp::Div => |left, right| left / right,
        _ => return None,
    };
    let result = on_doubles(left.as_number()?, right.as_number()?);
    let result = if op == BinaryOp::Div && ints.is_some() { Value::number(result) } else { Value::double(result) };
    site.record(number_type(left), number_type(right), number_type(result));
    Some(result)
}

/// Records the operands first, so that the site has run even if it throws.
#[inline(always)]
fn with_feedback(
    site: Site,
    left: Value,
    right: OperandTypes,
    run: impl FnOnce() -> JsResult<Value>,
) -> JsResult<Value> {
    site.record(left.operand_type(), right, NONE);
    run().inspect(|result| site.record(NONE, NONE, result.operand_type()))
}

#[inline(never)]
pub(super) fn binary(vm: &mut Vm, op: BinaryOp, left: Value, right: Value, site: Site) -> JsResult<Value> {
    with_feedback(site, left, right.operand_type(), || match left.as_string().zip(right.as_string()) {
        Some((left, right)) if op == BinaryOp::Add => left.concat(vm, right).map(Value::from),
        _ => ops::binary(vm, op, left, right).inspect(|&result| site.record_misfits([left, right, result])),
    })
}

#[inline(always)]
pub(super) fn quick_unary(op: UnaryOp, value: Value, site: Site) -> Option<Value> {
    let result = match (op, value.as_int()) {
        (UnaryOp::Increment, Some(int)) => Value::int(int.checked_add(1)?),
        (UnaryOp::Decrement, Some(int)) => Value::int(int.checked_sub(1)?),
        (UnaryOp::BitNot, Some(int)) => Value::int(!int),
        (UnaryOp::Negate, Some(int)) if int != 0 => Value::int(int.checked_neg()?),
        (UnaryOp::Negate, None) => Value::double(-value.as_number()?),
        (UnaryOp::ToNumber | UnaryOp::ToNumeric, _) if value.is_number() => value,
        _ => return None,
    };
    site.record(number_type(value), NONE, number_type(value));
    Some(result)
}

#[inline(never)]
pub(super) fn unary(vm: &mut Vm, op: UnaryOp, value: Value, site: Site) -> JsResult<Value> {
    let result = with_feedback(site, value, NONE, || ops::unary(vm, op, value))?;
    site.record_misfits([value, Value::UNDEFINED, result]);
    Ok(result)
}

#[inline(never)]
pub(super) fn to_string(vm: &mut Vm, value: Value, site: Site) -> JsResult<Value> {
    with_feedback(site, value, NONE, || value.to_string(vm).map(Value::from))
}

#[inline(always)]
fn ordered<T: PartialOrd>(op: CompareOp, left: T, right: T) -> bool {
    match op {
        CompareOp::Equal | CompareOp::StrictEqual => left == right,
        CompareOp::Less => left < right,
        CompareOp::LessEqual => left <= right,
        CompareOp::Greater => left > right,
        CompareOp::GreaterEqual => left >= right,
    }
}

#[inline(always)]
pub(super) fn quick_compare(op: CompareOp, left: Value, right: Value, site: Site) -> Option<bool> {
    let (result, left, right) = if let Some((left, right)) = both_ints(left, right) {
        (ordered(op, left, right), INT32, INT32)
    } else if left.is_number() {
        (ordered(op, left.as_number()?, right.as_number()?), number_type(left), number_type(right))
    } else if !matches!(op, CompareOp::Equal | CompareOp::StrictEqual) {
        return None;
    } else if left.is_object() && right.is_object() {
        (left == right, OperandTypes::OBJECT, OperandTypes::OBJECT)
    } else if left.as_string()?.is_atom() && right.as_string()?.is_atom() {
        (left == right, OperandTypes::STRING, OperandTypes::STRING)
    } else {
        return None;
    };
    site.record(left, right, OperandTypes::BOOLEAN);
    Some(result)
}

#[inline(never)]
pub(super) fn compare(vm: &mut Vm, op: CompareOp, left: Value, right: Value, site: Site) -> JsResult<bool> {
    site.record(left.operand_type(), right.operand_type(), OperandTypes::BOOLEAN);
    site.record_misfits([left, right, Value::UNDEFINED]);
    ops::compare(vm, op, left, right)
}

#[inline(always)]
fn is_truthy(value: Value) -> bool {
    if value.is_boolean() { value == Value::TRUE } else { value.to_boolean() }
}

#[inline(always)]
pub(super) fn passes(test: Test, value: Value) -> bool {
    match test {
        Test::Truthy => is_truthy(value),
        Test::Undefined => value.is_undefined(),
        Test::Null => value.is_null(),
        Test::Nullish => value.is_nullish(),
        Test::Hole => value.is_hole(),
        Test::Object => value.is_object(),
        Test::Callable => value.is_callable(),
        Test::TypeofObject => value.is_null() || (value.is_object() && !value.is_callable()),
        Test::Number => value.is_number(),
        Test::String => value.is_string(),
        Test::Boolean => value.is_boolean(),
        Test::Symbol => value.is_symbol(),
        Test::BigInt => value.is_bigint(),
    }
}

/// The integer that a `Switch` looks up.
#[inline(always)]
pub(super) fn switch_value(value: Value) -> Option<i32> {
    value.as_int().or_else(|| value.as_number().filter(|&number| f64::from(number as i32) == number).map(|n| n as i32))
}
