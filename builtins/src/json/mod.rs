//! `JSON` (25.5).

mod parse;
mod revive;
mod scanner;
mod stringify;

use fanjet_runtime::{
    Args, Builtin, Definition, IntegrityLevel, JsResult, JsString, Member, Standard, Trace, Value, Vm,
};

pub use self::parse::Records;

/// How deeply JSON may nest, when read or written. A small stack may run out sooner, with the same RangeError.
const MAX_DEPTH: usize = 4000;

pub const DEFINITIONS: &[Definition] = &[Definition::object(
    Standard::Json,
    &[
        Member::method("parse", 2, parse),
        Member::method("stringify", 3, stringify::stringify),
        Member::method("rawJSON", 1, raw_json),
        Member::method("isRawJSON", 1, |_, args| Ok(args.get(0).as_data_object::<RawJson>().is_some().into())),
        Member::tag("JSON"),
    ],
)
.global("JSON")];

/// The value that the JSON `text` spells, or a SyntaxError.
pub fn parse_json(vm: &mut Vm, text: JsString) -> JsResult<Value> {
    parse::parse(vm, text, &mut ())
}

/// What the standard `JSON.stringify(value)` gives, whatever scripts have put in its place.
pub fn stringify_json(vm: &mut Vm, value: Value) -> JsResult<Value> {
    static STRINGIFY: Builtin = Builtin::new("stringify", 3, stringify::stringify);
    vm.new_native_closure(&STRINGIFY, Value::UNDEFINED).call(vm, Value::UNDEFINED, &[value])
}

/// Guards one more level of nesting, and serves interrupts.
#[inline]
fn check_depth(vm: &mut Vm, depth: usize) -> JsResult<()> {
    if depth >= MAX_DEPTH {
        return Err(vm.range_error(format!("JSON nests more than {MAX_DEPTH} deep")));
    }
    vm.check_stack()
}

/// 25.5.1 JSON.parse
fn parse(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let text = args.get(0).to_string(vm)?;
    match args.get(1).as_function() {
        Some(reviver) => revive::parse_and_revive(vm, text, reviver),
        None => parse_json(vm, text),
    }
}

/// Text that `JSON.stringify` writes as it is.
#[derive(Trace)]
struct RawJson(JsString);

/// JSON.rawJSON
fn raw_json(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let text = args.get(0).to_string(vm)?;
    if parse_json(vm, text)?.is_object() || text.chars(vm).trim_start().trim_end().len() < text.len() {
        return Err(vm.syntax_error("Raw JSON must be one primitive value, with no white space around it"));
    }
    let prototype = vm.standard(Standard::ObjectPrototype);
    let object = vm.new_data_object(prototype, RawJson(text));
    object.replace_prototype(vm, None);
    object.create_data_property(vm, "rawJSON", text)?;
    object.set_integrity_level(vm, IntegrityLevel::Frozen)?;
    Ok(object.into())
}
