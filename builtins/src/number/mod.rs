//! `Number` (21.1).

mod format;
pub mod math;
mod sum;

use std::ops::RangeInclusive;

use fanjet_runtime::{Args, Builtin, Definition, Intrinsic, JsResult, MAX_SAFE_INTEGER, Member, Standard, Value, Vm};

const MAX_SAFE: f64 = MAX_SAFE_INTEGER as f64;

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Number,
        Builtin::constructor("Number", 1, construct).intrinsic(Intrinsic::NumberConstructor),
        Standard::NumberPrototype,
        &[
            Member::method("isFinite", 1, |_, args| test(args, f64::is_finite)).intrinsic(Intrinsic::NumberIsFinite),
            Member::method("isInteger", 1, |_, args| test(args, is_integer)).intrinsic(Intrinsic::NumberIsInteger),
            Member::method("isNaN", 1, |_, args| test(args, f64::is_nan)).intrinsic(Intrinsic::NumberIsNaN),
            Member::method("isSafeInteger", 1, |_, args| {
                test(args, |number| is_integer(number) && number.abs() <= MAX_SAFE)
            }),
            Member::standard("parseFloat", Standard::ParseFloat),
            Member::standard("parseInt", Standard::ParseInt),
            Member::number("MAX_VALUE", f64::MAX),
            Member::number("MIN_VALUE", 5e-324),
            Member::number("NaN", f64::NAN),
            Member::number("NEGATIVE_INFINITY", f64::NEG_INFINITY),
            Member::number("POSITIVE_INFINITY", f64::INFINITY),
            Member::number("MAX_SAFE_INTEGER", MAX_SAFE),
            Member::number("MIN_SAFE_INTEGER", -MAX_SAFE),
            Member::number("EPSILON", f64::EPSILON),
        ],
    ),
    Definition::prototype(
        Standard::NumberPrototype,
        Standard::Number,
        &[
            Member::method("toExponential", 1, to_exponential),
            Member::method("toFixed", 1, to_fixed),
            Member::method("toPrecision", 1, to_precision),
            Member::method("toString", 1, to_string),
            Member::method("valueOf", 0, |vm, args| this_number(vm, args).map(Value::from)),
            Member::method("toLocaleString", 0, |vm, args| {
                this_number(vm, args).map(|number| vm.number_to_string(number).into())
            }),
        ],
    )
    .created_by(|vm, prototype| vm.new_wrapper(prototype, Value::int(0))),
];

/// 21.1.1.1
fn construct(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let numeric = args.values.first().map_or(Ok(Value::int(0)), |value| value.to_numeric(vm))?;
    let number = numeric.as_bigint().map_or(numeric, |bigint| bigint.to_f64().into());
    vm.wrap_if_constructing(args, Standard::NumberPrototype, number)
}

fn is_integer(number: f64) -> bool {
    number.fract() == 0.0
}

fn test(args: &Args, passes: fn(f64) -> bool) -> JsResult<Value> {
    Ok(args.get(0).as_number().is_some_and(passes).into())
}

/// ThisNumberValue (21.1.3.7.1)
fn this_number(vm: &mut Vm, args: &Args) -> JsResult<f64> {
    args.this.unwrapped().as_number().ok_or_else(|| vm.value_error(args.this, "is not a number"))
}

fn in_range(vm: &mut Vm, value: f64, range: RangeInclusive<u8>, what: &str) -> JsResult<u8> {
    let (low, high) = range.into_inner();
    let valid = (f64::from(low)..=f64::from(high)).contains(&value);
    if valid { Ok(value as u8) } else { Err(vm.range_error(format!("{what} must be between {low} and {high}"))) }
}

/// What `format` makes of a finite number's magnitude, with the sign. Any other number is written as usual.
fn signed(vm: &mut Vm, number: f64, format: impl FnOnce(&mut Vm, f64) -> JsResult<String>) -> JsResult<Value> {
    if !number.is_finite() {
        return Ok(vm.number_to_string(number).into());
    }
    let text = format(vm, number.abs())?;
    Ok(vm.new_string(&if number < 0.0 { format!("-{text}") } else { text }).into())
}

/// 21.1.3.2
fn to_exponential(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let number = this_number(vm, args)?;
    let digits = args.get(0).to_integer_or_infinity(vm)?;
    signed(vm, number, |vm, magnitude| {
        let digits = in_range(vm, digits, 0..=100, "The number of fraction digits")?;
        let precision = if args.get(0).is_undefined() { None } else { Some(usize::from(digits) + 1) };
        Ok(format::exponential(magnitude, precision))
    })
}

/// 21.1.3.3
fn to_fixed(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let number = this_number(vm, args)?;
    let digits = args.get(0).to_integer_or_infinity(vm)?;
    let digits = in_range(vm, digits, 0..=100, "The number of fraction digits")?;
    if number.abs() >= 1e21 {
        return Ok(vm.number_to_string(number).into());
    }
    signed(vm, number, |_, magnitude| Ok(format::fixed(magnitude, digits.into())))
}

/// 21.1.3.5
fn to_precision(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let number = this_number(vm, args)?;
    let Some(precision) = args.get(0).defined() else { return Ok(vm.number_to_string(number).into()) };
    let precision = precision.to_integer_or_infinity(vm)?;
    signed(vm, number, |vm, magnitude| {
        Ok(format::precise(magnitude, in_range(vm, precision, 1..=100, "The precision")?.into()))
    })
}

/// 21.1.3.6
fn to_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let number = this_number(vm, args)?;
    let radix = args.get(0).defined().map_or(Ok(10.0), |radix| radix.to_integer_or_infinity(vm))?;
    match in_range(vm, radix, 2..=36, "The radix")? {
        10 => Ok(vm.number_to_string(number).into()),
        radix => signed(vm, number, |_, magnitude| Ok(format::in_radix(magnitude, radix.into()))),
    }
}
