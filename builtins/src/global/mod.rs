//! The values and functions of the global object (19.1, 19.2).

mod uri;

use fanjet_runtime::ops::{decimal_prefix, digits_to_number};
use fanjet_runtime::{Args, Builtin, Definition, Intrinsic, JsResult, Member, PropertyFlags, Standard, Value, Vm};

pub const DEFINITIONS: &[Definition] = &[
    Definition::extend(
        Standard::Global,
        &[
            Member::standard("globalThis", Standard::Global),
            Member::number("Infinity", f64::INFINITY),
            Member::number("NaN", f64::NAN),
            Member::computed("undefined", |_| Value::UNDEFINED).flags(PropertyFlags::empty()),
            Member::method("isFinite", 1, |vm, args| Ok(args.get(0).to_number(vm)?.is_finite().into()))
                .intrinsic(Intrinsic::GlobalIsFinite),
            Member::method("isNaN", 1, |vm, args| Ok(args.get(0).to_number(vm)?.is_nan().into()))
                .intrinsic(Intrinsic::GlobalIsNaN),
            Member::method("decodeURI", 1, |vm, args| uri::on_argument(vm, args, uri::decode_uri))
                .direct(const { &[&uri::DECODE_URI] }),
            Member::method("decodeURIComponent", 1, |vm, args| uri::on_argument(vm, args, uri::decode_uri_component))
                .direct(const { &[&uri::DECODE_URI_COMPONENT] }),
            Member::method("encodeURI", 1, |vm, args| uri::on_argument(vm, args, uri::encode_uri))
                .direct(const { &[&uri::ENCODE_URI] }),
            Member::method("encodeURIComponent", 1, |vm, args| uri::on_argument(vm, args, uri::encode_uri_component))
                .direct(const { &[&uri::ENCODE_URI_COMPONENT] }),
        ],
    ),
    Definition::function(Standard::Eval, Builtin::new("eval", 1, |vm, args| vm.evaluate_globally(args.get(0))), &[])
        .global("eval"),
    Definition::function(Standard::ParseFloat, Builtin::new("parseFloat", 1, parse_float), &[]).global("parseFloat"),
    Definition::function(Standard::ParseInt, Builtin::new("parseInt", 2, parse_int), &[]).global("parseInt"),
];

/// 19.2.4
fn parse_float(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let text = args.get(0).to_string(vm)?;
    let text = text.chars(vm).trim_start();
    Ok(decimal_prefix(text).map_or(Value::NAN, |(number, _)| number.into()))
}

/// 19.2.5
fn parse_int(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if args.get(1).is_undefined() || args.get(1) == Value::int(10) {
        // Numbers in this range are written without an exponent.
        if let Some(number) = args.get(0).as_number().filter(|number| (1.0..1e21).contains(&number.abs())) {
            return Ok(number.trunc().into());
        }
    }
    let text = args.get(0).to_string(vm)?;
    let text = text.chars(vm).trim_start();
    let radix = args.get(1).to_int32(vm)?;
    let is = |index: usize, options: &[u8]| options.iter().any(|&option| text.get(index) == Some(option.into()));
    let sign = usize::from(is(0, b"+-"));
    let (radix, start) = match radix {
        0 | 16 if is(sign, b"0") && is(sign + 1, b"xX") => (16, sign + 2),
        0 => (10, sign),
        2..=36 => (radix as u32, sign),
        _ => return Ok(Value::NAN),
    };
    let magnitude = digits_to_number(text.slice(start..text.len()), radix).map_or(f64::NAN, |(number, _)| number);
    Ok(if is(0, b"-") { -magnitude } else { magnitude }.into())
}
