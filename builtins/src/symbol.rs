//! `Symbol` (20.4).

use fanjet_runtime::{
    Args, Builtin, Definition, JsResult, Member, PropertyFlags, Standard, StringBuilder, Symbol, Value, Vm,
};

macro_rules! well_known {
    ($($name:literal $field:ident)*) => {
        &[$(Member::computed($name, |vm| vm.symbols.$field.to_value(vm)).flags(PropertyFlags::empty()),)*]
    };
}

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Symbol,
        Builtin::constructor("Symbol", 0, construct),
        Standard::SymbolPrototype,
        &[
            Member::method("for", 1, |vm, args| {
                args.get(0).to_string(vm).map(|name| vm.registered_symbol(name).into())
            }),
            Member::method("keyFor", 1, key_for),
        ],
    ),
    Definition::extend(
        Standard::Symbol,
        well_known! {
            "asyncDispose" async_dispose "asyncIterator" async_iterator "dispose" dispose "hasInstance" has_instance
            "isConcatSpreadable" is_concat_spreadable "iterator" iterator "match" match_ "matchAll" match_all
            "replace" replace "search" search "species" species "split" split "toPrimitive" to_primitive
            "toStringTag" to_string_tag "unscopables" unscopables
        },
    ),
    Definition::prototype(
        Standard::SymbolPrototype,
        Standard::Symbol,
        &[
            Member::getter("description", |vm, args| {
                Ok(this_symbol(vm, args)?.description().map_or(Value::UNDEFINED, Value::from))
            }),
            Member::method("toString", 0, to_string),
            Member::method("valueOf", 0, value_of),
            Member::method("[Symbol.toPrimitive]", 1, value_of).flags(PropertyFlags::CONFIGURABLE),
            Member::tag("Symbol"),
        ],
    ),
];

/// 20.4.1.1
fn construct(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if !args.new_target.is_undefined() {
        return Err(vm.type_error("Symbol is not a constructor"));
    }
    let description = args.get(0).defined().map(|description| description.to_string(vm)).transpose()?;
    Ok(vm.new_symbol(description).into())
}

/// 20.4.2.6
fn key_for(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let symbol = args.get(0).as_symbol().ok_or_else(|| vm.value_error(args.get(0), "is not a symbol"))?;
    if !symbol.is_registered() {
        return Ok(Value::UNDEFINED);
    }
    Ok(symbol.description().map_or(Value::UNDEFINED, Value::from))
}

/// ThisSymbolValue (20.4.3.4.1)
fn this_symbol(vm: &mut Vm, args: &Args) -> JsResult<Symbol> {
    args.this.unwrapped().as_symbol().ok_or_else(|| vm.value_error(args.this, "is not a symbol"))
}

fn value_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    this_symbol(vm, args).map(Value::from)
}

/// 20.4.3.3
fn to_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let mut text = StringBuilder::new();
    text.push_str("Symbol(");
    if let Some(description) = this_symbol(vm, args)?.description() {
        text.push_string(vm, description)?;
    }
    text.push(')');
    text.finish(vm).map(Value::from)
}
