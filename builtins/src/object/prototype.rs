//! `Object.prototype` (20.1.3).

use fanjet_runtime::{
    Args, CellKind, JsResult, Member, Object, Property, PropertyDescriptor, Standard, StringBuilder, Value, Vm,
};

use super::{change_prototype, prototype_of};

pub const MEMBERS: &[Member] = &[
    Member::method("__defineGetter__", 2, define_accessor::<true>),
    Member::method("__defineSetter__", 2, define_accessor::<false>),
    Member::method("hasOwnProperty", 1, |vm, args| Ok(own_property(vm, args)?.is_some().into())),
    Member::method("__lookupGetter__", 1, lookup_accessor::<true>),
    Member::method("__lookupSetter__", 1, lookup_accessor::<false>),
    Member::method("isPrototypeOf", 1, is_prototype_of),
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

/// The text for an object with no `Symbol.toStringTag`.
fn builtin_text(vm: &mut Vm, object: Object) -> JsResult<&'static str> {
    let value = Value::from(object);
    Ok(match object.kind() {
        _ if value.is_array(vm)? => "[object Array]",
        _ if value.is_callable() => "[object Function]",
        CellKind::Arguments | CellKind::MappedArguments => "[object Arguments]",
        CellKind::Error => "[object Error]",
        CellKind::StringWrapper => "[object String]",
        CellKind::Wrapper if value.unwrapped().is_boolean() => "[object Boolean]",
        CellKind::Wrapper if value.unwrapped().is_number() => "[object Number]",
        CellKind::DataObject if value.as_data_object::<crate::Date>().is_some() => "[object Date]",
        CellKind::Object if crate::RegExp::of(value).is_some() => "[object RegExp]",
        _ => "[object Object]",
    })
}

/// 20.1.3.6
pub fn to_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if args.this.is_nullish() {
        return Ok(vm.atom(if args.this.is_null() { "[object Null]" } else { "[object Undefined]" }).into());
    }
    let object = args.this.to_object(vm)?;
    let fallback = builtin_text(vm, object)?;
    let Some(tag) = vm.get_cached(object.into(), vm.symbols.to_string_tag)?.as_string() else {
        return Ok(vm.atom(fallback).into());
    };
    let mut text = StringBuilder::new();
    text.push_str("[object ");
    text.push_string(vm, tag)?;
    text.push(']');
    text.finish(vm).map(Value::from)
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
