//! `BigInt` (21.2).

use fanjet_runtime::{Args, BigInt, Builtin, Definition, Hint, JsResult, Member, Standard, Value, Vm};
use num_bigint::{BigInt as Integer, Sign};
use num_traits::FromPrimitive;

use crate::support::incompatible_receiver;

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::BigInt,
        Builtin::constructor("BigInt", 1, constructor),
        Standard::BigIntPrototype,
        &[Member::method("asIntN", 2, truncate::<true>), Member::method("asUintN", 2, truncate::<false>)],
    ),
    Definition::prototype(
        Standard::BigIntPrototype,
        Standard::BigInt,
        &[
            Member::method("toLocaleString", 0, |vm, args| to_string(vm, args, Value::UNDEFINED)),
            Member::method("toString", 0, |vm, args| to_string(vm, args, args.get(0))),
            Member::method("valueOf", 0, |vm, args| this_bigint(vm, args).map(Value::from)),
            Member::tag("BigInt"),
        ],
    ),
];

/// 21.2.1.1 BigInt
fn constructor(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if !args.new_target.is_undefined() {
        return Err(vm.type_error("BigInt is not a constructor"));
    }
    let primitive = args.get(0).to_primitive(vm, Hint::Number)?;
    let Some(number) = primitive.as_number() else { return primitive.to_bigint(vm).map(Value::from) };
    match Integer::from_f64(number) {
        Some(integer) if number.fract() == 0.0 => Ok(vm.new_bigint(integer).into()),
        _ => {
            let number = vm.number_to_string(number);
            Err(vm.range_error(format!(
                "The number {number} cannot be converted to a BigInt because it is not an integer"
            )))
        }
    }
}

/// 21.2.2.1 BigInt.asIntN and 21.2.2.2 BigInt.asUintN
fn truncate<const SIGNED: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let bits = args.get(0).to_index(vm)?;
    let bigint = args.get(1).to_bigint(vm)?;
    if bigint.get().bits() < bits && (SIGNED || bigint.get().sign() != Sign::Minus) {
        return Ok(bigint.into());
    }
    if bits > BigInt::MAX_BITS {
        return Err(vm.bigint_too_large());
    }
    let modulus = Integer::from(1) << bits;
    let low: Integer = bigint.get() & (&modulus - 1);
    let is_negative = SIGNED && bits > 0 && low.bit(bits - 1);
    Ok(vm.new_bigint(if is_negative { low - modulus } else { low }).into())
}

/// 21.2.3.4.1 ThisBigIntValue
fn this_bigint(vm: &mut Vm, args: &Args) -> JsResult<BigInt> {
    args.this.unwrapped().as_bigint().ok_or_else(|| incompatible_receiver(vm, args))
}

/// 21.2.3.3 BigInt.prototype.toString
fn to_string(vm: &mut Vm, args: &Args, radix: Value) -> JsResult<Value> {
    let bigint = this_bigint(vm, args)?;
    let radix = radix.defined().map_or(Ok(10.0), |radix| radix.to_integer_or_infinity(vm))?;
    if !(2.0..=36.0).contains(&radix) {
        return Err(vm.range_error("toString() radix must be between 2 and 36"));
    }
    Ok(bigint.to_string_in(vm, radix as u32)?.into())
}
