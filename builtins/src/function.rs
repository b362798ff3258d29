//! `Function` (20.2).

use fanjet_bytecode::Flavor;
use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{
    Args, Builtin, Definition, Function, Intrinsic, JsResult, JsString, Member, PropertyFlags, Standard, Value, Vm,
};

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Function,
        Builtin::constructor("Function", 1, |vm, args| vm.create_dynamic_function(Flavor::Plain, args)),
        Standard::FunctionPrototype,
        &[],
    ),
    Definition::prototype(
        Standard::FunctionPrototype,
        Standard::Function,
        &[
            restricted("arguments"),
            restricted("caller"),
            Member::method("apply", 2, |vm, args| apply(vm, args.this, args.get(0), args.get(1)))
                .intrinsic(Intrinsic::FunctionApply)
                .direct(const { &[&APPLY] }),
            Member::method("bind", 1, bind).intrinsic(Intrinsic::FunctionBind),
            Member::method("call", 1, |vm, args| args.this.call(vm, args.get(0), args.rest(1)))
                .intrinsic(Intrinsic::FunctionCall),
            Member::method("toString", 0, to_string),
            Member::method("[Symbol.hasInstance]", 1, |vm, args| {
                args.this.ordinary_has_instance(vm, args.get(0)).map(Value::from)
            })
            .intrinsic(Intrinsic::FunctionHasInstance)
            .flags(PropertyFlags::empty()),
        ],
    ),
    Definition::function(Standard::ThrowTypeError, Builtin::new("", 0, throw_type_error), &[]),
];

/// AddRestrictedFunctionProperties (10.2.4)
const fn restricted(name: &'static str) -> Member {
    let accessor = |vm: &mut Vm| {
        let thrower = vm.standard(Standard::ThrowTypeError).into();
        vm.new_accessor(thrower, thrower).into()
    };
    Member::computed(name, accessor).flags(PropertyFlags::CONFIGURABLE.union(PropertyFlags::ACCESSOR))
}

/// %ThrowTypeError% (10.2.4.1). Other engines give sloppy functions their own `caller` and `arguments`, and programs
/// probe for those, so here they read as `undefined`: `null` would claim that no function called them.
fn throw_type_error(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let function = args.this.as_function();
    let code = function.as_ref().and_then(Function::code);
    if code.is_some_and(|code| !code.strict && code.is_constructor()) {
        return Ok(Value::UNDEFINED);
    }
    Err(vm.type_error("'caller', 'callee' and 'arguments' cannot be accessed in strict code"))
}

/// 20.2.3.1
#[runtime_call(Effects::ANYTHING)]
fn apply(vm: &mut Vm, function: Value, this: Value, list: Value) -> JsResult<Value> {
    function.require_function(vm)?.apply(vm, this, list)
}

/// The `length` and `name` properties that a bound function's own are made from.
fn length_and_name(vm: &mut Vm, target: Function) -> JsResult<(Value, JsString)> {
    if target.is_pristine(vm) {
        return Ok(target.initial_length_and_name(vm));
    }
    let has_length = target.has_own_property(vm, vm.names.length)?;
    let length = if has_length { target.get(vm, vm.names.length)? } else { Value::UNDEFINED };
    Ok((length, target.get(vm, vm.names.name)?.as_string().unwrap_or(vm.empty_string())))
}

/// 20.2.3.2
fn bind(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let target = args.this.require_function(vm)?;
    let leading = args.rest(1);
    let prototype = target.get_prototype_of(vm)?;
    let (length, name) = length_and_name(vm, target)?;
    let length = length.as_number().map_or(0.0, |length| (length.trunc() - leading.len() as f64).max(0.0) + 0.0);
    Ok(vm.new_bound_function(target, prototype, args.get(0), leading, (length.into(), name)).into())
}

fn own_name(vm: &mut Vm, function: Function) -> Option<String> {
    Some(function.named_property(vm, vm.names.name)?.value.as_string()?.to_string())
}

/// 20.2.3.5
fn to_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let function = args.this.require_function(vm)?;
    let text = match (function.cell().builtin(), function.code()) {
        (None, Some(code)) => match code.source.with_lone_surrogates(code.span) {
            Some(text) => vm.atom_from_text(&text),
            None => vm.new_string(code.source.slice(code.span)),
        },
        (builtin, _) => {
            let is_identifier =
                |name: &&str| name.starts_with('[') || name.chars().all(|c| c.is_alphanumeric() || c == '_');
            // The host's functions share one nameless built-in.
            let name = match builtin {
                Some(builtin) if builtin.name.is_empty() => own_name(vm, function),
                _ => builtin.map(|builtin| builtin.name.to_owned()),
            };
            let name = name.as_deref().filter(is_identifier).unwrap_or_default();
            vm.new_string(&format!("function {name}() {{ [native code] }}"))
        }
    };
    Ok(text.into())
}
