//! `Reflect` and `Proxy` (28.1, 28.2).

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::ic::Question;
use fanjet_runtime::{
    Args, Builtin, Definition, Intrinsic, JsResult, Member, Object, OwnKeys, PropertyDescriptor, PropertyKey, Proxy,
    Standard, Value, Vm,
};

use super::statics::own_key_array;
use super::{describe, prototype_of, to_prototype};

pub const DEFINITIONS: &[Definition] = &[
    Definition::object(Standard::Reflect, REFLECT).global("Reflect"),
    Definition::function(
        Standard::Proxy,
        Builtin::constructor("Proxy", 2, |vm, args| {
            args.require_new(vm)?;
            new_proxy(vm, args).map(Value::from)
        }),
        &[Member::method("revocable", 2, revocable)],
    )
    .global("Proxy"),
];

const REFLECT: &[Member] = &[
    Member::method("apply", 3, |vm, args| {
        let function = args.get(0).require_function(vm)?;
        function.call_with_list(vm, args.get(1), args.get(2))
    })
    .intrinsic(Intrinsic::ReflectApply),
    Member::method("construct", 2, |vm, args| {
        let constructor = args.get(0).require_constructor(vm)?;
        let new_target = args.values.get(2).map_or(Ok(constructor), |target| target.require_constructor(vm))?;
        let list = args.get(1).to_argument_list(vm)?;
        constructor.construct(vm, &list, new_target).map(Value::from)
    })
    .intrinsic(Intrinsic::ReflectConstruct),
    Member::method("defineProperty", 3, |vm, args| {
        let (target, key) = target_and_key(vm, args)?;
        let descriptor = PropertyDescriptor::from_value(vm, args.get(2))?;
        target.define_own_property(vm, key, descriptor).map(Value::from)
    }),
    Member::method("deleteProperty", 2, |vm, args| {
        target_and_key(vm, args).and_then(|(target, key)| target.delete(vm, key)).map(Value::from)
    }),
    Member::method("get", 2, |vm, args| {
        let target = target(vm, args)?;
        reflect_get_for(vm, args.this, target, args.get(1), args.values.get(2).copied().unwrap_or(target.into()))
    })
    .direct(const { &[&REFLECT_GET, &REFLECT_GET_FOR] })
    .intrinsic(Intrinsic::ReflectGet),
    Member::method("getOwnPropertyDescriptor", 2, |vm, args| {
        let target = target(vm, args)?;
        describe(vm, target, args.get(1))
    }),
    Member::method("getPrototypeOf", 1, |vm, args| target(vm, args).and_then(|target| prototype_of(vm, target)))
        .intrinsic(Intrinsic::ObjectGetPrototypeOf),
    Member::method("has", 2, |vm, args| {
        target_and_key(vm, args).and_then(|(target, key)| target.has_property(vm, key)).map(Value::from)
    })
    .direct(const { &[&REFLECT_HAS] }),
    Member::method("isExtensible", 1, |vm, args| target(vm, args)?.is_extensible(vm).map(Value::from)),
    Member::method("ownKeys", 1, |vm, args| {
        let target = target(vm, args)?;
        own_key_array(vm, target, OwnKeys::All)
    })
    .intrinsic(Intrinsic::OwnKeys(OwnKeys::All)),
    Member::method("preventExtensions", 1, |vm, args| target(vm, args)?.prevent_extensions(vm).map(Value::from)),
    Member::method("set", 3, |vm, args| {
        let target = target(vm, args)?;
        let receiver = args.values.get(3).copied().unwrap_or(target.into());
        set(vm, target, args.get(1), args.get(2), receiver).map(Value::from)
    })
    .direct(const { &[&REFLECT_SET] }),
    Member::method("setPrototypeOf", 2, |vm, args| {
        let target = target(vm, args)?;
        let prototype = to_prototype(vm, args.get(1))?;
        target.set_prototype_of(vm, prototype).map(Value::from)
    }),
    Member::tag("Reflect"),
];

fn target(vm: &mut Vm, args: &Args) -> JsResult<Object> {
    args.get(0).require_object(vm)
}

fn target_and_key(vm: &mut Vm, args: &Args) -> JsResult<(Object, PropertyKey)> {
    let target = target(vm, args)?;
    let key = args.get(1).to_key(vm)?;
    Ok((target, key))
}

#[runtime_call(Effects::ANYTHING)]
fn reflect_get(vm: &mut Vm, this: Value, target: Object, name: Value) -> JsResult<Value> {
    reflect_get_for(vm, this, target, name, target.into())
}

/// 28.1.5
#[runtime_call(Effects::ANYTHING)]
fn reflect_get_for(vm: &mut Vm, _this: Value, target: Object, name: Value, receiver: Value) -> JsResult<Value> {
    if let Some(value) = vm.look_up_key(target.into(), name, Question::Value) {
        return Ok(value);
    }
    let key = name.to_key(vm)?;
    vm.get_cached_for(target, key, receiver)
}

#[runtime_call(Effects::ALLOCATES)]
fn reflect_has(vm: &mut Vm, _this: Value, target: Object, name: Value) -> Option<bool> {
    vm.look_up_key(target.into(), name, Question::Has)?.as_boolean()
}

#[runtime_call(Effects::ANYTHING)]
fn reflect_set(vm: &mut Vm, _this: Value, target: Object, name: Value, value: Value) -> JsResult<bool> {
    set(vm, target, name, value, target.into())
}

/// 28.1.12
fn set(vm: &mut Vm, target: Object, name: Value, value: Value, receiver: Value) -> JsResult<bool> {
    let key = name.to_key(vm)?;
    if receiver == target.into() {
        vm.try_set_cached(target, key, value)
    } else {
        target.set_for(vm, key, value, receiver)
    }
}

fn new_proxy(vm: &mut Vm, args: &Args) -> JsResult<Proxy> {
    let target = target(vm, args)?;
    let handler = args.get(1).require_object(vm)?;
    Ok(vm.new_proxy(target, handler))
}

/// 28.2.2.1
fn revocable(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    static REVOKE: Builtin = Builtin::new("", 0, |vm, args| {
        if let Some(proxy) = args.captured().as_object().and_then(Object::as_proxy) {
            proxy.revoke(vm);
        }
        Ok(Value::UNDEFINED)
    });
    let proxy = new_proxy(vm, args)?;
    let result = vm.new_object();
    let revoke = vm.new_native_closure(&REVOKE, proxy);
    result.create_data_property(vm, "proxy", proxy)?;
    result.create_data_property(vm, "revoke", revoke)?;
    Ok(result.into())
}
