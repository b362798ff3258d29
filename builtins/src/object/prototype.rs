//! `Object.prototype` (20.1.3).

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::ic::Question;
use fanjet_runtime::{
    Args, CellKind, Intrinsic, JsResult, JsString, Member, Property, PropertyDescriptor, PropertyKey, Standard,
    StringBuilder, Value, Vm,
};

use super::{change_prototype, prototype_of};

pub const MEMBERS: &[Member] = &[
    Member::method("__defineGetter__", 2, define_accessor::<true>),
    Member::method("__defineSetter__", 2, define_accessor::<false>),
    Member::method("hasOwnProperty", 1, |vm, args| Ok(own_property(vm, args)?.is_some().into()))
        .intrinsic(Intrinsic::ObjectHasOwnProperty),
    Member::method("__lookupGetter__", 1, lookup_accessor::<true>),
    Member::method("__lookupSetter__", 1, lookup_accessor::<false>),
    Member::method("isPrototypeOf", 1, is_prototype_of).intrinsic(Intrinsic::ObjectIsPrototypeOf),
    Member::method("propertyIsEnumerable", 1, |vm, args| {
        Ok(own_property(vm, args)?.is_some_and(Property::is_enumerable).into())
    }),
    Member::standard("toString", Standard::ObjectToString),
    Member::method("valueOf", 0, |vm, args| args.this.to_object(vm).map(Value::from)),
    Member::accessor(
        "__proto__",
        |vm, args| args.this.to_object(vm).and_then(|this| prototype_of(vm, this)),
        set_proto,
    ),
    Member::method("toLocaleString", 0, |vm, args| args.this.invoke(vm, vm.names.to_string, &[])),
];

#[inline]
fn own_property(vm: &mut Vm, args: &Args) -> JsResult<Option<Property>> {
    let key = args.get(0).to_key(vm)?;
    args.this.to_object(vm)?.get_own_property(vm, key)
}

/// 20.1.3.3
fn is_prototype_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let Some(object) = args.get(0).as_object() else { return Ok(Value::FALSE) };
    let this = args.this.to_object(vm)?;
    object.inherits_from(vm, this).map(Value::from)
}

/// The text for a value with no `Symbol.toStringTag`.
fn builtin_text(vm: &Vm, value: Value, is_array: bool) -> PropertyKey {
    let names = &vm.names;
    let primitive = if value.cell_kind() == Some(CellKind::Wrapper) { value.unwrapped() } else { value };
    match value.cell_kind() {
        Some(CellKind::Object) if crate::RegExp::of(value).is_some() => names.regexp_text,
        Some(CellKind::Object) => names.object_text,
        Some(CellKind::Arguments | CellKind::MappedArguments) => names.arguments_text,
        Some(CellKind::Error) => names.error_text,
        Some(CellKind::String | CellKind::StringWrapper) => names.string_text,
        _ if is_array => names.array_text,
        _ if value.is_callable() => names.function_text,
        _ if value.is_null() => names.null_text,
        _ if value.is_undefined() => names.undefined_text,
        _ if primitive.is_boolean() => names.boolean_text,
        _ if primitive.is_number() => names.number_text,
        _ if value.as_data_object::<fanjet_runtime::Date>().is_some() => names.date_text,
        _ => names.object_text,
    }
}

fn tagged_text(vm: &mut Vm, tag: JsString) -> JsResult<JsString> {
    let mut text = StringBuilder::new();
    text.push_str("[object ");
    text.push_string(vm, tag)?;
    text.push(']');
    text.finish(vm)
}

/// 20.1.3.6
pub fn to_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let is_array = args.this.is_array(vm)?;
    let fallback = builtin_text(vm, args.this, is_array).to_value(vm);
    if args.this.is_nullish() {
        return Ok(fallback);
    }
    let object = args.this.to_object(vm)?;
    match vm.get_cached(object.into(), vm.symbols.to_string_tag)?.as_string() {
        Some(tag) => tagged_text(vm, tag).map(Value::from),
        None => Ok(fallback),
    }
}

/// The same, unless the tag has a getter or is long enough to make the text too long.
#[runtime_call(Effects::ALLOCATES)]
fn object_to_string(vm: &mut Vm, this: Value) -> Option<JsString> {
    const MAX_TAG_LENGTH: usize = 1024;
    if !this.is_nullish()
        && let Some(tag) = vm.look_up_name(this, vm.symbols.to_string_tag, Question::Value)?.as_string()
    {
        return if tag.len() > MAX_TAG_LENGTH { None } else { tagged_text(vm, tag).ok() };
    }
    builtin_text(vm, this, this.as_array().is_some()).as_atom()
}

/// 20.1.3.8.2
fn set_proto(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    args.this.to_object(vm)?;
    // A primitive receiver, and a value that cannot be a prototype, are ignored without an error.
    let prototype = args.get(0);
    if let Some(this) = args.this.as_object()
        && (prototype.is_object() || prototype.is_null())
    {
        change_prototype(vm, this, prototype.as_object())?;
    }
    Ok(Value::UNDEFINED)
}

/// 20.1.3.9.1 and 20.1.3.9.2
fn define_accessor<const GETTER: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = args.this.to_object(vm)?;
    let function = Value::from(args.get(1).require_function(vm)?);
    let key = args.get(0).to_key(vm)?;
    let get = GETTER.then_some(function);
    let set = (!GETTER).then_some(function);
    let descriptor =
        PropertyDescriptor { get, set, enumerable: Some(true), configurable: Some(true), ..Default::default() };
    this.define_property(vm, key, descriptor)?;
    Ok(Value::UNDEFINED)
}

/// 20.1.3.9.3 and 20.1.3.9.4
fn lookup_accessor<const GETTER: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let mut next = Some(args.this.to_object(vm)?);
    let key = args.get(0).to_key(vm)?;
    while let Some(object) = next {
        if let Some(property) = object.get_own_property(vm, key)? {
            return Ok(property
                .accessor()
                .map_or(Value::UNDEFINED, |pair| if GETTER { pair.getter() } else { pair.setter() }));
        }
        next = object.get_prototype_of(vm)?;
    }
    Ok(Value::UNDEFINED)
}
