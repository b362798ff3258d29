//! `BigInt` (21.2).

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{Args, BigInt, Builtin, Definition, Hint, Intrinsic, JsResult, Member, Standard, Value, Vm};

use crate::locale::refuse_locale;
use crate::support::incompatible_receiver;

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::BigInt,
        Builtin::constructor("BigInt", 1, constructor).intrinsic(Intrinsic::BigIntConstructor),
        Standard::BigIntPrototype,
        &[
            Member::method("asIntN", 2, truncate::<true>)
                .intrinsic(Intrinsic::BigIntAsIntN)
                .direct(const { &[&AS_INT_N] }),
            Member::method("asUintN", 2, truncate::<false>)
                .intrinsic(Intrinsic::BigIntAsUintN)
                .direct(const { &[&AS_UINT_N] }),
        ],
    ),
    Definition::prototype(
        Standard::BigIntPrototype,
        Standard::BigInt,
        &[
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
    match BigInt::from_f64(vm, number) {
        Some(bigint) => Ok(bigint.into()),
        None => {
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
    bigint.wrap(vm, bits, SIGNED).map(Value::from).ok_or_else(|| vm.bigint_too_large())
}

#[runtime_call(Effects::ALLOCATES)]
fn as_int_n(vm: &mut Vm, _this: Value, bits: i32, bigint: BigInt) -> Option<BigInt> {
    bigint.wrap(vm, bits.try_into().ok()?, true)
}

#[runtime_call(Effects::ALLOCATES)]
fn as_uint_n(vm: &mut Vm, _this: Value, bits: i32, bigint: BigInt) -> Option<BigInt> {
    bigint.wrap(vm, bits.try_into().ok()?, false)
}

/// 21.2.3.4.1 ThisBigIntValue
pub const WITHOUT_INTL: Definition = Definition::extend(
    Standard::BigIntPrototype,
    &[Member::method("toLocaleString", 0, |vm, args| {
        refuse_locale(vm, args.rest(0))?;
        to_string(vm, args, Value::UNDEFINED)
    })],
);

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
