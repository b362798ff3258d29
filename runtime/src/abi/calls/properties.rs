//! Properties and prototypes. A feedback slot belongs to a function that the calling code keeps alive.

use fanjet_typefeedback::{PropertySlot, ShapeId};

use crate::abi::{Effects, runtime_call};
use crate::ic::{self, Copying, Question, SlotPtr};
use crate::{Array, JsResult, List, Object, PropertyKey, Value, Vm};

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
    /// Each one, by its number.
    pub const ALL: [Self; 5] =
        [Self::Assign, Self::AssignStrictly, Self::Define, Self::AssignPrivate, Self::DefinePrivate];

    pub fn assign(strict: bool) -> Self {
        if strict { Self::AssignStrictly } else { Self::Assign }
    }
}

#[runtime_call(Effects::ANYTHING)]
fn load_named(vm: &mut Vm, cache: Cache, receiver: Value, key: PropertyKey) -> JsResult<Value> {
    ic::load_named(vm, cache, receiver, key)
}

#[runtime_call(Effects::ANYTHING)]
fn load_megamorphic(vm: &mut Vm, receiver: Value, key: PropertyKey) -> JsResult<Value> {
    vm.get_cached(receiver, key)
}

#[runtime_call(Effects::READS)]
fn look_up_name(vm: &mut Vm, receiver: Value, key: PropertyKey) -> Option<Value> {
    vm.look_up_name(receiver, key, Question::Value)
}

#[runtime_call(Effects::ALLOCATES)]
fn look_up_key(vm: &mut Vm, receiver: Value, key: Value, question: Question) -> Option<Value> {
    vm.look_up_key(receiver, key, question)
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

#[runtime_call(Effects::ANYTHING)]
fn for_in_keys(vm: &mut Vm, object: Object) -> JsResult<List> {
    ic::for_in_keys(vm, object)
}

#[runtime_call(Effects::ALLOCATES)]
fn offers_no_keys(vm: &mut Vm, prototype: Object) -> bool {
    prototype.offers_no_keys(vm)
}

#[runtime_call(Effects::ALLOCATES)]
fn for_in_has(vm: &mut Vm, object: Object, enumeration: List, key: Value) -> bool {
    ic::for_in_has(vm, object, enumeration, key)
}

#[runtime_call(Effects::ANYTHING)]
fn copy_object(vm: &mut Vm, source: Value, keys: ShapeId, omits: bool) -> JsResult<Object> {
    vm.copy_object(source, Copying::new(keys, omits))
}

#[runtime_call(Effects::ANYTHING)]
fn copy_properties(vm: &mut Vm, target: Object, source: Value, assigns: bool) -> JsResult<()> {
    vm.copy_properties(target, source, assigns)
}

#[runtime_call(Effects::ANYTHING)]
fn list_properties(vm: &mut Vm, source: Value, keys: bool, values: bool) -> JsResult<Array> {
    vm.list_properties(source, keys, values)
}
