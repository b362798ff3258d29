//! The forms of the methods of `Map` and `Set` that native code calls. Each declines any other receiver.

use fanjet_runtime::abi::{Effects, Memory, runtime_call};
use fanjet_runtime::{Value, Vm};

use super::{Map, Set};

/// A key that is a rope is flattened.
const LOOKS_UP: Effects = Effects::ALLOCATES;
const CHANGES: Effects = Effects::ACTS.writing(Memory::COLLECTIONS);

#[runtime_call(LOOKS_UP)]
fn map_get(vm: &mut Vm, this: Value, key: Value) -> Option<Value> {
    Some(Map::get(vm, this.as_data_object()?, key).unwrap_or(Value::UNDEFINED))
}

#[runtime_call(LOOKS_UP)]
fn map_has(vm: &mut Vm, this: Value, key: Value) -> Option<bool> {
    Some(Map::get(vm, this.as_data_object()?, key).is_some())
}

#[runtime_call(LOOKS_UP)]
fn set_has(vm: &mut Vm, this: Value, key: Value) -> Option<bool> {
    Some(Set::get(vm, this.as_data_object()?, key).is_some())
}

#[runtime_call(CHANGES)]
fn map_set(vm: &mut Vm, this: Value, key: Value, value: Value) -> Option<Value> {
    Map::try_insert(vm, this.as_data_object()?, key, value)?;
    Some(this)
}

#[runtime_call(CHANGES)]
fn set_add(vm: &mut Vm, this: Value, key: Value) -> Option<Value> {
    Set::try_insert(vm, this.as_data_object()?, key, key)?;
    Some(this)
}

#[runtime_call(CHANGES)]
fn map_get_or_insert(vm: &mut Vm, this: Value, key: Value, value: Value) -> Option<Value> {
    let map = this.as_data_object()?;
    Map::get(vm, map, key).or_else(|| Map::try_insert(vm, map, key, value).map(|()| value))
}

#[runtime_call(CHANGES)]
fn map_delete(vm: &mut Vm, this: Value, key: Value) -> Option<bool> {
    Some(Map::remove(vm, this.as_data_object()?, key))
}

#[runtime_call(CHANGES)]
fn set_delete(vm: &mut Vm, this: Value, key: Value) -> Option<bool> {
    Some(Set::remove(vm, this.as_data_object()?, key))
}

#[runtime_call(CHANGES)]
fn map_clear(vm: &mut Vm, this: Value) -> Option<Value> {
    Map::clear(vm, this.as_data_object()?);
    Some(Value::UNDEFINED)
}

#[runtime_call(CHANGES)]
fn set_clear(vm: &mut Vm, this: Value) -> Option<Value> {
    Set::clear(vm, this.as_data_object()?);
    Some(Value::UNDEFINED)
}

#[runtime_call(Effects::READS)]
fn map_size(vm: &mut Vm, this: Value) -> Option<i32> {
    Some(this.as_data_object::<Map>()?.data(vm).0.len() as i32)
}

#[runtime_call(Effects::READS)]
fn set_size(vm: &mut Vm, this: Value) -> Option<i32> {
    Some(this.as_data_object::<Set>()?.data(vm).0.len() as i32)
}
