//! Properties and prototypes. A feedback slot belongs to a function that the calling code keeps alive.

use fanjet_typefeedback::PropertySlot;

use crate::abi::{Effects, runtime_call};
use crate::ic::{self, SlotPtr};
use crate::{Array, JsResult, Object, PropertyKey, Value, Vm};

type Cache = SlotPtr<PropertySlot>;

/// How a property is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Store {
    Assign,
    AssignStrictly,
    Define,
    AssignPrivate,
    DefinePrivate,
}

impl Store {
    pub fn assign(strict: bool) -> Self {
        if strict { Self::AssignStrictly } else { Self::Assign }
    }
}

#[runtime_call(Effects::ANYTHING)]
fn load_named(vm: &mut Vm, cache: Cache, receiver: Value, key: PropertyKey) -> JsResult<Value> {
    ic::load_named(vm, cache, receiver, key)
}

#[runtime_call(Effects::ANYTHING)]
fn load_megamorphic(vm: &mut Vm, cache: Cache, receiver: Value, key: PropertyKey) -> JsResult<Value> {
    /// Out of line, so that a hit saves no registers.
    #[inline(never)]
    fn miss(vm: &mut Vm, cache: Cache, receiver: Value, key: PropertyKey) -> JsResult<Value> {
        ic::load_named(vm, cache, receiver, key)
    }
    vm.probe_load(receiver, key).map_or_else(|| miss(vm, cache, receiver, key), Ok)
}

#[runtime_call(Effects::ANYTHING)]
fn load_super(vm: &mut Vm, cache: Cache, start: Value, key: PropertyKey, receiver: Value) -> JsResult<Value> {
    ic::load_super(vm, cache, start, receiver, key)
}

#[runtime_call(Effects::ANYTHING)]
fn load_keyed(vm: &mut Vm, cache: Cache, receiver: Value, key: Value) -> JsResult<Value> {
    ic::load_keyed(vm, cache, receiver, key)
}

#[runtime_call(Effects::ANYTHING)]
fn load_private(vm: &mut Vm, cache: Cache, receiver: Value, key: Value) -> JsResult<Value> {
    ic::load_private(vm, cache, receiver, key)
}

#[runtime_call(Effects::ANYTHING)]
fn load_global(vm: &mut Vm, cache: Cache, key: PropertyKey, for_typeof: bool) -> JsResult<Value> {
    ic::load_global(vm, cache, key, for_typeof)
}

#[runtime_call(Effects::ANYTHING)]
fn has_keyed(vm: &mut Vm, cache: Cache, receiver: Value, key: Value) -> JsResult<bool> {
    ic::has_keyed(vm, cache, receiver, key)
}

#[runtime_call(Effects::ANYTHING)]
fn store_named(vm: &mut Vm, cache: Cache, receiver: Value, key: PropertyKey, value: Value, how: Store) -> JsResult<()> {
    match how {
        Store::Define => ic::define_named(vm, cache, receiver, key, value),
        _ => ic::store_named(vm, cache, receiver, key, value, how == Store::AssignStrictly),
    }
}

#[runtime_call(Effects::ANYTHING)]
fn store_keyed(vm: &mut Vm, cache: Cache, receiver: Value, key: Value, value: Value, how: Store) -> JsResult<()> {
    match how {
        Store::Assign | Store::AssignStrictly => ic::store_keyed(vm, cache, receiver, key, value, how != Store::Assign),
        Store::Define => ic::define_keyed(vm, cache, receiver, key, value),
        Store::AssignPrivate => ic::store_private(vm, cache, receiver, key, value),
        Store::DefinePrivate => ic::define_private(vm, cache, receiver, key, value),
    }
}

#[runtime_call(Effects::ANYTHING)]
fn store_global(vm: &mut Vm, cache: Cache, key: PropertyKey, value: Value, strict: bool) -> JsResult<()> {
    ic::store_global(vm, cache, key, value, strict)
}

#[runtime_call(Effects::ANYTHING)]
fn append(vm: &mut Vm, array: Array, value: Value) -> JsResult<()> {
    array.push(vm, value)
}

#[runtime_call(Effects::ALLOCATES)]
fn prototype_of(vm: &mut Vm, object: Value) -> Value {
    object.as_object().and_then(|object| object.direct_prototype(vm)).map_or(Value::NULL, Value::from)
}

/// 1 if `prototype` is on the chain of `object`, 0 if it is not, and -1 if a proxy would have to be asked.
#[runtime_call(Effects::READS)]
fn inherits(vm: &mut Vm, mut object: Object, prototype: Object) -> i32 {
    while !object.kind().is_proxy() {
        match object.direct_prototype(vm) {
            Some(next) if next != prototype => object = next,
            end => return end.is_some().into(),
        }
    }
    -1
}
