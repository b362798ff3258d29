//! The `Object` constructor and its methods (20.1.1, 20.1.2).

use fanjet_bytecode::ScriptFile;
use fanjet_runtime::{
    Args, CellKind, IntegrityLevel, Intrinsic, JsResult, KeyList, Member, Object, OwnKeys, PropertyDescriptor,
    PropertyKey, Standard, Trace, Value, Vm, keep_alive,
};

use super::{change_prototype, describe, prototype_of, to_prototype};

const SCRIPT: ScriptFile = ScriptFile::new(include_str!("statics.js"));

pub const MEMBERS: &[Member] = &[
    Member::script("assign", 2, &SCRIPT.function("assign")),
    Member::method("create", 2, create),
    Member::method("defineProperties", 2, |vm, args| {
        let object = args.get(0).require_object(vm)?;
        define_properties(vm, object, args.get(1))
    }),
    Member::method("defineProperty", 3, define_property),
    Member::script("entries", 1, &SCRIPT.function("entries")),
    Member::method("freeze", 1, |vm, args| restrict(vm, args.get(0), IntegrityLevel::Frozen)),
    Member::method("fromEntries", 1, from_entries),
    Member::method("getOwnPropertyDescriptor", 2, |vm, args| {
        let object = args.get(0).to_object(vm)?;
        describe(vm, object, args.get(1))
    }),
    Member::method("getOwnPropertyDescriptors", 1, get_own_property_descriptors),
    Member::method("getOwnPropertyNames", 1, own_keys::<false>).intrinsic(Intrinsic::OwnKeys(OwnKeys::Strings)),
    Member::method("getOwnPropertySymbols", 1, own_keys::<true>).intrinsic(Intrinsic::OwnKeys(OwnKeys::Symbols)),
    Member::method("getPrototypeOf", 1, |vm, args| {
        let object = args.get(0).to_object(vm)?;
        prototype_of(vm, object)
    })
    .intrinsic(Intrinsic::ObjectGetPrototypeOf),
    Member::method("groupBy", 2, group_by),
    Member::method("hasOwn", 2, has_own).intrinsic(Intrinsic::ObjectHasOwn),
    Member::method("is", 2, |vm, args| Ok(args.get(0).same_value(vm, args.get(1)).into()))
        .quiet()
        .intrinsic(Intrinsic::ObjectIs),
    Member::method("isExtensible", 1, |vm, args| {
        args.get(0).as_object().map_or(Ok(false), |object| object.is_extensible(vm)).map(Value::from)
    }),
    Member::method("isFrozen", 1, |vm, args| is_restricted(vm, args.get(0), IntegrityLevel::Frozen)),
    Member::method("isSealed", 1, |vm, args| is_restricted(vm, args.get(0), IntegrityLevel::Sealed)),
    Member::script("keys", 1, &SCRIPT.function("keys")),
    Member::method("preventExtensions", 1, prevent_extensions),
    Member::method("seal", 1, |vm, args| restrict(vm, args.get(0), IntegrityLevel::Sealed)),
    Member::method("setPrototypeOf", 2, set_prototype_of),
    Member::script("values", 1, &SCRIPT.function("values")),
];

/// 20.1.1.1
pub fn construct(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = match args.get(0) {
        _ if !args.new_target.is_undefined() && !vm.is_standard(args.new_target, Standard::Object) => {
            vm.new_instance(args.new_target)?
        }
        value if value.is_nullish() => vm.new_object(),
        value => value.to_object(vm)?,
    };
    Ok(object.into())
}

/// 20.1.2.2
fn create(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let prototype = to_prototype(vm, args.get(0))?;
    if let Some(prototype) = prototype {
        prototype.expect_heir(vm, CellKind::Object);
    }
    let object = vm.new_object_with_prototype(prototype);
    args.get(1).defined().map_or(Ok(object.into()), |properties| define_properties(vm, object, properties))
}

/// ObjectDefineProperties (20.1.2.3.1)
fn define_properties(vm: &mut Vm, object: Object, properties: Value) -> JsResult<Value> {
    #[derive(Trace)]
    struct Pending(Vec<(PropertyKey, PropertyDescriptor)>);
    let pending = vm.new_gc(Pending(Vec::new()));
    properties.to_object(vm)?.for_each_enumerable(
        vm,
        |_| true,
        |vm, key, value| {
            PropertyDescriptor::from_value(vm, value).map(|found| pending.data_mut(vm).0.push((key, found)))
        },
    )?;
    for index in 0..pending.data(vm).0.len() {
        let (key, descriptor) = pending.data(vm).0[index];
        object.define_property(vm, key, descriptor)?;
    }
    Ok(object.into())
}

/// 20.1.2.4
fn define_property(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = args.get(0).require_object(vm)?;
    let key = args.get(1).to_key(vm)?;
    let descriptor = PropertyDescriptor::from_value(vm, args.get(2))?;
    object.define_property(vm, key, descriptor)?;
    Ok(object.into())
}

fn key_array(vm: &mut Vm, keys: &KeyList) -> Value {
    let names = keys.to_values(vm);
    vm.new_array_from(&names).into()
}

/// An array of the own keys of `object` that are `wanted`.
pub(super) fn own_key_array(vm: &mut Vm, object: Object, wanted: OwnKeys) -> JsResult<Value> {
    // The object keeps the keys of its shape alive.
    if let Some(keys) = vm.keys_of_shape(object.shape(), usize::MAX) {
        let names: Vec<Value> =
            keys.into_iter().filter(|&key| wanted.includes(key)).map(|key| key.to_value(vm)).collect();
        let array = vm.new_array_from(&names);
        keep_alive(object);
        return Ok(array.into());
    }
    let mut keys = KeyList::default();
    for key in object.own_keys(vm)?.iter().filter(|&key| wanted.includes(key)) {
        keys.push(vm, key);
    }
    Ok(key_array(vm, &keys))
}

/// GetOwnPropertyKeys (20.1.2.11.1)
fn own_keys<const SYMBOLS: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = args.get(0).to_object(vm)?;
    own_key_array(vm, object, if SYMBOLS { OwnKeys::Symbols } else { OwnKeys::Strings })
}

/// 20.1.2.7
fn from_entries(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = vm.new_object();
    vm.iterate(args.get(0), |vm, entry| {
        let entry = entry.require_object(vm)?;
        let name = entry.get_element(vm, 0)?;
        let value = entry.get_element(vm, 1)?;
        let key = name.to_key(vm)?;
        vm.define_cached(object, key, value)
    })?;
    Ok(object.into())
}

/// 20.1.2.9
fn get_own_property_descriptors(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = args.get(0).to_object(vm)?;
    let descriptors = vm.new_object();
    for key in object.own_keys(vm)?.iter() {
        if let Some(property) = object.get_own_property(vm, key)? {
            let descriptor = PropertyDescriptor::from(property).to_object(vm);
            descriptors.create_data_property(vm, key, descriptor)?;
        }
    }
    Ok(descriptors.into())
}

/// 20.1.2.13
fn group_by(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let callback = args.get(1).require_function(vm)?;
    let groups = vm.new_object_with_prototype(None);
    let mut index = 0_u64;
    vm.iterate(args.get(0), |vm, value| {
        let key = callback.call(vm, Value::UNDEFINED, &[value, index.into()])?.to_key(vm)?;
        index += 1;
        if let Some(group) = groups.get(vm, key)?.as_array() {
            return group.push(vm, value);
        }
        let group = vm.new_array_from(&[value]);
        groups.create_data_property(vm, key, group)
    })?;
    Ok(groups.into())
}

/// 20.1.2.14
fn has_own(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = args.get(0).to_object(vm)?;
    let key = args.get(1).to_key(vm)?;
    object.has_own_property(vm, key).map(Value::from)
}

/// `freeze` and `seal` (20.1.2.6, 20.1.2.22)
fn restrict(vm: &mut Vm, value: Value, level: IntegrityLevel) -> JsResult<Value> {
    let done = value.as_object().map_or(Ok(true), |object| object.set_integrity_level(vm, level))?;
    if done { Ok(value) } else { Err(vm.value_error(value, "cannot be made non-extensible")) }
}

fn is_restricted(vm: &mut Vm, value: Value, level: IntegrityLevel) -> JsResult<Value> {
    value.as_object().map_or(Ok(true), |object| object.test_integrity_level(vm, level)).map(Value::from)
}

/// 20.1.2.20
fn prevent_extensions(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let done = args.get(0).as_object().map_or(Ok(true), |object| object.prevent_extensions(vm))?;
    if done { Ok(args.get(0)) } else { Err(vm.value_error(args.get(0), "cannot be made non-extensible")) }
}

/// 20.1.2.23
fn set_prototype_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    args.get(0).to_object(vm)?;
    let prototype = to_prototype(vm, args.get(1))?;
    if let Some(object) = args.get(0).as_object() {
        change_prototype(vm, object, prototype)?;
    }
    Ok(args.get(0))
}
