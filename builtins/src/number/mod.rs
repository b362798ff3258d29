//! `Number` (21.1).

mod format;
pub mod math;
pub mod parse;
mod short;
mod sum;

use std::ops::RangeInclusive;

use crate::locale::refuse_locale;
use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::ops::string_to_number;
use fanjet_runtime::{
    Args, Builtin, Definition, Intrinsic, JsResult, JsString, MAX_SAFE_INTEGER, Member, Standard, Value, Vm,
};

const MAX_SAFE: f64 = MAX_SAFE_INTEGER as f64;

const FRACTION_DIGITS: RangeInclusive<u8> = 0..=100;
const PRECISIONS: RangeInclusive<u8> = 1..=100;
const RADICES: RangeInclusive<u8> = 2..=36;

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Number,
        Builtin::constructor("Number", 1, construct)
            .intrinsic(Intrinsic::NumberConstructor)
            .direct(const { &[&NUMBER_OF] }),
        Standard::NumberPrototype,
        &[
            Member::method("isFinite", 1, |_, args| test(args, f64::is_finite)).intrinsic(Intrinsic::NumberIsFinite),
            Member::method("isInteger", 1, |_, args| test(args, is_integer)).intrinsic(Intrinsic::NumberIsInteger),
            Member::method("isNaN", 1, |_, args| test(args, f64::is_nan)).intrinsic(Intrinsic::NumberIsNaN),
            Member::method("isSafeInteger", 1, |_, args| {
                test(args, |number| is_integer(number) && number.abs() <= MAX_SAFE)
            })
            .intrinsic(Intrinsic::NumberIsSafeInteger),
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
            Member::method("toFixed", 1, to_fixed).direct(const { &[&NUMBER_TO_FIXED] }),
            Member::method("toPrecision", 1, to_precision).direct(const { &[&NUMBER_TO_PRECISION] }),
            Member::method("toString", 1, to_string).direct(const { &[&NUMBER_TO_RADIX] }),
            Member::method("valueOf", 0, |vm, args| this_number(vm, args).map(Value::from)),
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

/// It declines `undefined`, which may stand for no argument.
#[runtime_call(Effects::COMPUTES)]
fn number_of(vm: &mut Vm, _this: Value, value: Value) -> Option<f64> {
    match (value.as_string(), value.as_bigint()) {
        (Some(text), _) => Some(string_to_number(text.chars(vm))),
        (_, Some(bigint)) => Some(bigint.to_f64()),
        _ => value.as_number().or_else(|| Some(u8::from(value.as_boolean()?).into())),
    }
}

fn is_integer(number: f64) -> bool {
    number.fract() == 0.0
}

fn test(args: &Args, passes: fn(f64) -> bool) -> JsResult<Value> {
    Ok(args.get(0).as_number().is_some_and(passes).into())
}

/// ThisNumberValue (21.1.3.7.1)
pub const WITHOUT_INTL: Definition = Definition::extend(
    Standard::NumberPrototype,
    &[Member::method("toLocaleString", 0, |vm, args| {
        let number = this_number(vm, args)?;
        refuse_locale(vm, args.rest(0))?;
        Ok(vm.number_to_string(number).into())
    })],
);

fn this_number(vm: &mut Vm, args: &Args) -> JsResult<f64> {
    args.this.unwrapped().as_number().ok_or_else(|| vm.value_error(args.this, "is not a number"))
}

fn in_range(vm: &mut Vm, value: f64, range: RangeInclusive<u8>, what: &str) -> JsResult<u8> {
    let (low, high) = range.into_inner();
    let valid = (f64::from(low)..=f64::from(high)).contains(&value);
    if valid { Ok(value as u8) } else { Err(vm.range_error(format!("{what} must be between {low} and {high}"))) }
}

/// [`in_range`] for an argument that needs no conversion.
fn plainly_in_range(value: Value, range: RangeInclusive<u8>) -> Option<u8> {
    u8::try_from(Value::number(value.as_number()?).as_int()?).ok().filter(|value| range.contains(value))
}

/// What `format` makes of a finite number's magnitude, with the sign. Any other number is written as usual.
fn signed(vm: &mut Vm, number: f64, format: impl FnOnce(f64) -> String) -> JsString {
    if !number.is_finite() {
        return vm.number_to_string(number);
    }
    let text = format(number.abs());
    vm.new_string(&if number < 0.0 { format!("-{text}") } else { text })
}

/// 21.1.3.2
fn to_exponential(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let number = this_number(vm, args)?;
    let digits = args.get(0).to_integer_or_infinity(vm)?;
    if !number.is_finite() {
        return Ok(vm.number_to_string(number).into());
    }
    let digits = in_range(vm, digits, FRACTION_DIGITS, "The number of fraction digits")?;
    let precision = if args.get(0).is_undefined() { None } else { Some(usize::from(digits) + 1) };
    Ok(signed(vm, number, |magnitude| format::exponential(magnitude, precision)).into())
}

/// 21.1.3.3
fn to_fixed(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let number = this_number(vm, args)?;
    let digits = args.get(0).to_integer_or_infinity(vm)?;
    let digits = in_range(vm, digits, FRACTION_DIGITS, "The number of fraction digits")?;
    Ok(write_fixed(vm, number, digits).into())
}

#[runtime_call(Effects::ALLOCATES)]
fn number_to_fixed(vm: &mut Vm, number: f64, digits: Value) -> Option<JsString> {
    let digits = if digits.is_undefined() { 0 } else { plainly_in_range(digits, FRACTION_DIGITS)? };
    Some(write_fixed(vm, number, digits))
}

fn write_fixed(vm: &mut Vm, number: f64, digits: u8) -> JsString {
    if number.abs() >= 1e21 {
        return vm.number_to_string(number);
    }
    short::fixed(vm, number, digits.into())
        .unwrap_or_else(|| signed(vm, number, |magnitude| format::fixed(magnitude, digits.into())))
}

/// 21.1.3.5
fn to_precision(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let number = this_number(vm, args)?;
    let precision = args.get(0).defined().map(|precision| precision.to_integer_or_infinity(vm)).transpose()?;
    let (Some(precision), true) = (precision, number.is_finite()) else {
        return Ok(vm.number_to_string(number).into());
    };
    let precision = in_range(vm, precision, PRECISIONS, "The precision")?;
    Ok(write_precise(vm, number, precision).into())
}

#[runtime_call(Effects::ALLOCATES)]
fn number_to_precision(vm: &mut Vm, number: f64, precision: Value) -> Option<JsString> {
    Some(write_precise(vm, number, plainly_in_range(precision, PRECISIONS)?))
}

fn write_precise(vm: &mut Vm, number: f64, precision: u8) -> JsString {
    short::precise(vm, number, precision.into())
        .unwrap_or_else(|| signed(vm, number, |magnitude| format::precise(magnitude, precision.into())))
}

/// 21.1.3.6
fn to_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let number = this_number(vm, args)?;
    let radix = args.get(0).defined().map_or(Ok(10.0), |radix| radix.to_integer_or_infinity(vm))?;
    let radix = in_range(vm, radix, RADICES, "The radix")?;
    Ok(write_in_radix(vm, number, radix).into())
}

#[runtime_call(Effects::ALLOCATES)]
fn number_to_radix(vm: &mut Vm, number: f64, radix: Value) -> Option<JsString> {
    let radix = if radix.is_undefined() { 10 } else { plainly_in_range(radix, RADICES)? };
    Some(write_in_radix(vm, number, radix))
}

fn write_in_radix(vm: &mut Vm, number: f64, radix: u8) -> JsString {
    if radix == 10 {
        return vm.number_to_string(number);
    }
    short::in_radix(vm, number, radix.into())
        .unwrap_or_else(|| signed(vm, number, |magnitude| format::in_radix(magnitude, radix.into())))
}
