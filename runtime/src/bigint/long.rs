//! The operations that fail, or whose operands are long enough for num-bigint's methods to win.

use fanjet_bytecode::BinaryOp;
use num_bigint::{BigInt as Integer, Sign};
use num_traits::{Signed, ToPrimitive, Zero};

use super::{BigInt, steps};
use crate::{JsResult, Vm};

/// For the operands that [`BigInt::apply_quickly`] declines.
#[cold]
pub(super) fn apply(vm: &mut Vm, op: BinaryOp, left: BigInt, right: BigInt) -> JsResult<BigInt> {
    let result = match op {
        BinaryOp::Mul if left.bits() + right.bits() - 1 > BigInt::MAX_BITS => return Err(vm.bigint_too_large()),
        BinaryOp::Mul => multiply(vm, &left.to_integer(), &right.to_integer())?,
        BinaryOp::Div | BinaryOp::Mod if right.is_zero() => return Err(vm.range_error("Division by zero")),
        BinaryOp::Div | BinaryOp::Mod => divide(vm, op, &left.to_integer(), &right.to_integer())?,
        BinaryOp::Exp => power(vm, &left.to_integer(), &right.to_integer())?,
        BinaryOp::Shr => return Err(vm.type_error("BigInts have no unsigned right shift, use >> instead")),
        // The others take linear time, and are declined only for the size of their result.
        BinaryOp::Add
        | BinaryOp::Sub
        | BinaryOp::BitAnd
        | BinaryOp::BitOr
        | BinaryOp::BitXor
        | BinaryOp::Shl
        | BinaryOp::Sar => return Err(vm.bigint_too_large()),
    };
    vm.try_new_bigint(result)
}

fn multiply(vm: &mut Vm, left: &Integer, right: &Integer) -> JsResult<Integer> {
    let product = steps::multiply(left.magnitude(), right.magnitude(), &mut || vm.poll())?;
    Ok(Integer::from_biguint(left.sign() * right.sign(), product))
}

fn divide(vm: &mut Vm, op: BinaryOp, left: &Integer, right: &Integer) -> JsResult<Integer> {
    let (quotient, remainder) = steps::divide(left.magnitude(), right.magnitude(), &mut || vm.poll())?;
    Ok(match op {
        BinaryOp::Div => Integer::from_biguint(left.sign() * right.sign(), quotient),
        _ => Integer::from_biguint(left.sign(), remainder),
    })
}

fn power(vm: &mut Vm, base: &Integer, exponent: &Integer) -> JsResult<Integer> {
    if exponent.is_negative() {
        return Err(vm.range_error("Exponent must be non-negative"));
    }
    // The powers of -1, 0 and 1 depend only on whether the exponent is zero, odd or even.
    if base.bits() <= 1 {
        return Ok(base.pow(if exponent.is_zero() { 0 } else { 2 + u32::from(exponent.bit(0)) }));
    }
    let count = exponent.to_u64().unwrap_or(u64::MAX);
    if (base.bits() - 1).saturating_mul(count) > BigInt::MAX_BITS {
        return Err(vm.bigint_too_large());
    }
    if base.bits() * count <= steps::STEP_BITS {
        return Ok(base.pow(count as u32));
    }
    let sign = if exponent.bit(0) { base.sign() } else { Sign::Plus };
    Ok(Integer::from_biguint(sign, steps::power(base.magnitude(), count, &mut || vm.poll())?))
}
