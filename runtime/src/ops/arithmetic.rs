//! Arithmetic and bitwise operators on any values (13.15.3, 6.1.6).

use fanjet_bytecode::{BinaryOp, UnaryOp};

use super::{Hint, power, remainder, to_int32};
use crate::{JsResult, Value, Vm};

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
        (_, Some((left, right))) => left.apply(vm, op, right).map(Value::from),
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
    let (op, operand) = match op {
        UnaryOp::Increment => (BinaryOp::Add, 1),
        UnaryOp::Decrement => (BinaryOp::Sub, 1),
        UnaryOp::Negate => (BinaryOp::Mul, -1),
        UnaryOp::BitNot => (BinaryOp::BitXor, -1),
        UnaryOp::ToNumber | UnaryOp::ToNumeric => return Ok(value),
    };
    let operand = vm.new_bigint64(operand);
    bigint.apply(vm, op, operand).map(Value::from)
}
