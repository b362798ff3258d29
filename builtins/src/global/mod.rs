//! The values and functions of the global object (19.1, 19.2).

mod uri;

use fanjet_runtime::{Builtin, Definition, Intrinsic, Member, PropertyFlags, Standard, Value};

use crate::number::parse::{PARSE_FLOAT, PARSE_INT};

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
    Definition::function(Standard::ParseFloat, PARSE_FLOAT, &[]).global("parseFloat"),
    Definition::function(Standard::ParseInt, PARSE_INT, &[]).global("parseInt"),
];
