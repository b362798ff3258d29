//! `Object` (20.1).

mod prototype;
pub mod reflect;
mod statics;

use fanjet_runtime::{Builtin, Definition, JsResult, Object, Standard, Value, Vm};

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Object,
        Builtin::constructor("Object", 1, statics::construct),
        Standard::ObjectPrototype,
        statics::MEMBERS,
    ),
    Definition::prototype(Standard::ObjectPrototype, Standard::Object, prototype::MEMBERS),
    Definition::function(
        Standard::ObjectToString,
        Builtin::new("toString", 0, prototype::to_string)
            .intrinsic(fanjet_runtime::Intrinsic::ObjectToString)
            .direct(const { &[&prototype::OBJECT_TO_STRING] }),
        &[],
    ),
];

/// `value` as a prototype: an object, or none for `null`.
fn to_prototype(vm: &mut Vm, value: Value) -> JsResult<Option<Object>> {
    if value.is_object() || value.is_null() {
        Ok(value.as_object())
    } else {
        Err(vm.value_error(value, "is neither an object nor null"))
    }
}

fn prototype_of(vm: &mut Vm, object: Object) -> JsResult<Value> {
    Ok(object.get_prototype_of(vm)?.map_or(Value::NULL, Value::from))
}

/// \[\[SetPrototypeOf]], throwing if it fails.
fn change_prototype(vm: &mut Vm, object: Object, prototype: Option<Object>) -> JsResult<()> {
    if object.set_prototype_of(vm, prototype)? {
        Ok(())
    } else {
        Err(vm.value_error(object, "cannot be given that prototype"))
    }
}

/// The descriptor object for `object`'s own property `name`, or `undefined`.
fn describe(vm: &mut Vm, object: Object, name: Value) -> JsResult<Value> {
    let key = name.to_key(vm)?;
    let descriptor = object.get_own_property(vm, key)?.map(fanjet_runtime::PropertyDescriptor::from);
    Ok(descriptor.map_or(Value::UNDEFINED, |descriptor| descriptor.to_object(vm).into()))
}
