//! `parseFloat` and `parseInt` (19.2.4, 19.2.5).

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::ops::{decimal_prefix, digits_to_number};
use fanjet_runtime::{Args, Builtin, JsResult, JsString, Value, Vm};

pub const PARSE_FLOAT: Builtin = Builtin::new("parseFloat", 1, parse_float).direct(const { &[&PARSE_FLOAT_OF] });
pub const PARSE_INT: Builtin = Builtin::new("parseInt", 2, parse_int).direct(const { &[&PARSE_INT_OF] });

/// 19.2.4 parseFloat
fn parse_float(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let text = args.get(0).to_string(vm)?;
    Ok(leading_float(vm, text).into())
}

#[runtime_call(Effects::COMPUTES)]
fn parse_float_of(vm: &mut Vm, _this: Value, value: Value) -> Option<f64> {
    match value.as_string() {
        Some(text) => Some(leading_float(vm, text)),
        // A number's text identifies it, except that zero loses its sign.
        None => Some(value.as_number()? + 0.0),
    }
}

fn leading_float(vm: &mut Vm, text: JsString) -> f64 {
    decimal_prefix(text.chars(vm).trim_start()).map_or(f64::NAN, |(number, _)| number)
}

/// 19.2.5 parseInt
fn parse_int(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(number) = parse_int_of(vm, args.this, args.get(0), args.get(1)) {
        return Ok(number.into());
    }
    let text = args.get(0).to_string(vm)?;
    let radix = args.get(1).to_int32(vm)?;
    Ok(leading_integer(vm, text, radix).into())
}

#[runtime_call(Effects::COMPUTES)]
fn parse_int_of(vm: &mut Vm, _this: Value, value: Value, radix: Value) -> Option<f64> {
    let radix = if radix.is_undefined() { 0 } else { radix.as_int()? };
    let text = match value.as_number() {
        // Numbers in this range are written without an exponent.
        Some(number) if matches!(radix, 0 | 10) && (1.0..1e21).contains(&number.abs()) => return Some(number.trunc()),
        Some(number) => vm.number_to_string(number),
        None => value.as_string()?,
    };
    Some(leading_integer(vm, text, radix))
}

fn leading_integer(vm: &mut Vm, text: JsString, radix: i32) -> f64 {
    let text = text.chars(vm).trim_start();
    let is = |index: usize, options: &[u8]| options.iter().any(|&option| text.get(index) == Some(option.into()));
    let sign = usize::from(is(0, b"+-"));
    let (radix, start) = match radix {
        0 | 16 if is(sign, b"0") && is(sign + 1, b"xX") => (16, sign + 2),
        0 => (10, sign),
        2..=36 => (radix as u32, sign),
        _ => return f64::NAN,
    };
    let magnitude = digits_to_number(text.slice(start..text.len()), radix).map_or(f64::NAN, |(number, _)| number);
    if is(0, b"-") { -magnitude } else { magnitude }
}
