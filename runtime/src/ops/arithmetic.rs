//! Arithmetic and bitwise operators on any values (13.15.3, 6.1.6).

use fanjet_bytecode::{BinaryOp, UnaryOp};
use num_bigint::{BigInt as Integer, Sign};
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Hint, power, remainder, to_int32};
use crate::bigint::steps::{self, STEP_BITS};
use crate::{BigInt, JsResult, Value, Vm, keep_alive};

/// ApplyStringOrNumericBinaryOperator (13.15.3)
pub fn binary(vm: &mut Vm, op: BinaryOp, mut left: Value, mut right: Value) -> JsResult<Value> {
    if op == BinaryOp::Add {
        left = left.to_primitive(vm, Hint::Default)?;
        right = right.to_primitive(vm, Hint::Default)?;
        if left.is_string() || right.is_string() {
            let left = left.to_string(vm)?;
            let right = right.to_string(vm)?;
            return left.concat(vm, right).map(Value::from);
        }
    }
    let left = left.to_numeric(vm)?;
    let right = right.to_numeric(vm)?;
    match (left.as_number().zip(right.as_number()), left.as_bigint().zip(right.as_bigint())) {
        (Some((left, right)), _) => Ok(on_numbers(op, left, right)),
        (_, Some((left, right))) => {
            let result = on_bigints(vm, op, left.get(), right.get())?;
            // A poll may collect, and pointers to the digits do not keep their cells.
            keep_alive(left);
            keep_alive(right);
            vm.try_new_bigint(result).map(Value::from)
        }
        _ => Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions")),
    }
}

fn on_numbers(op: BinaryOp, left: f64, right: f64) -> Value {
    let bits = |apply: fn(i32, i32) -> i32| Value::int(apply(to_int32(left), to_int32(right)));
    match op {
        BinaryOp::Add => Value::number(left + right),
        BinaryOp::Sub => Value::number(left - right),
        BinaryOp::Mul => Value::number(left * right),
        BinaryOp::Div => Value::number(left / right),
        BinaryOp::Mod => Value::number(remainder(left, right)),
        BinaryOp::Exp => Value::number(power(left, right)),
        BinaryOp::BitAnd => bits(|left, right| left & right),
        BinaryOp::BitOr => bits(|left, right| left | right),
        BinaryOp::BitXor => bits(|left, right| left ^ right),
        BinaryOp::Shl => bits(|left, right| left.wrapping_shl(right as u32)),
        BinaryOp::Sar => bits(|left, right| left.wrapping_shr(right as u32)),
        BinaryOp::Shr => (to_int32(left) as u32).wrapping_shr(to_int32(right) as u32).into(),
    }
}

fn on_bigints(vm: &mut Vm, op: BinaryOp, left: &Integer, right: &Integer) -> JsResult<Integer> {
    let count = || right.magnitude().to_u64().unwrap_or(u64::MAX);
    let too_large = |bits: u64| bits > BigInt::MAX_BITS;
    Ok(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul if left.bits() + right.bits() <= STEP_BITS => left * right,
        BinaryOp::Mul if too_large(left.bits() + right.bits() - 1) => return Err(vm.bigint_too_large()),
        BinaryOp::Mul => {
            let product = steps::multiply(left.magnitude(), right.magnitude(), &mut || vm.poll())?;
            Integer::from_biguint(left.sign() * right.sign(), product)
        }
        BinaryOp::Div | BinaryOp::Mod if right.is_zero() => return Err(vm.range_error("Division by zero")),
        BinaryOp::Div | BinaryOp::Mod if left.bits() > STEP_BITS => {
            let (quotient, remainder) = steps::divide(left.magnitude(), right.magnitude(), &mut || vm.poll())?;
            match op {
                BinaryOp::Div => Integer::from_biguint(left.sign() * right.sign(), quotient),
                _ => Integer::from_biguint(left.sign(), remainder),
            }
        }
        BinaryOp::Div => left / right,
        BinaryOp::Mod => left % right,
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitOr => left | right,
        BinaryOp::BitXor => left ^ right,
        BinaryOp::Exp if right.is_negative() => return Err(vm.range_error("Exponent must be non-negative")),
        // The powers of -1, 0 and 1 depend only on whether the exponent is zero, odd or even.
        BinaryOp::Exp if left.bits() <= 1 => left.pow(if right.is_zero() { 0 } else { 2 + u32::from(right.bit(0)) }),
        BinaryOp::Exp if too_large((left.bits() - 1).saturating_mul(count())) => return Err(vm.bigint_too_large()),
        BinaryOp::Exp if left.bits() * count() <= STEP_BITS => left.pow(count() as u32),
        BinaryOp::Exp => {
            let sign = if right.bit(0) { left.sign() } else { Sign::Plus };
            Integer::from_biguint(sign, steps::power(left.magnitude(), count(), &mut || vm.poll())?)
        }
        BinaryOp::Shl | BinaryOp::Sar if (op == BinaryOp::Sar) != right.is_negative() => {
            left >> count().min(left.bits())
        }
        BinaryOp::Shl | BinaryOp::Sar if left.is_zero() => Integer::ZERO,
        BinaryOp::Shl | BinaryOp::Sar if too_large(count()) => return Err(vm.bigint_too_large()),
        BinaryOp::Shl | BinaryOp::Sar => left << count(),
        BinaryOp::Shr => return Err(vm.type_error("BigInts have no unsigned right shift, use >> instead")),
    })
}

/// Any numeric operator with one operand.
pub fn unary(vm: &mut Vm, op: UnaryOp, value: Value) -> JsResult<Value> {
    let value = value.to_numeric(vm)?;
    let bigint = if op == UnaryOp::ToNumber { None } else { value.as_bigint() };
    let Some(bigint) = bigint else {
        let number = value.to_number(vm)?;
        return Ok(match op {
            UnaryOp::Increment => Value::number(number + 1.0),
            UnaryOp::Decrement => Value::number(number - 1.0),
            UnaryOp::Negate => Value::number(-number),
            UnaryOp::BitNot => Value::int(!to_int32(number)),
            UnaryOp::ToNumber | UnaryOp::ToNumeric => value,
        });
    };
    let result = match op {
        UnaryOp::Increment => bigint.get() + 1,
        UnaryOp::Decrement => bigint.get() - 1,
        UnaryOp::Negate => -bigint.get(),
        UnaryOp::BitNot => !bigint.get(),
        UnaryOp::ToNumber | UnaryOp::ToNumeric => return Ok(value),
    };
    vm.try_new_bigint(result).map(Value::from)
}
