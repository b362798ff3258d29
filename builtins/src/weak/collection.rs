//! `WeakMap` (24.3) and `WeakSet` (24.4).

use fanjet_runtime::abi::{Effects, Memory, runtime_call};
use fanjet_runtime::{Args, Ephemerons, JsResult, Standard, Value, Vm};

use super::{can_be_held_weakly, weak_target};
use crate::collection::{adder, populate};
use crate::support::{construct, receiver};

pub const MAP: bool = true;
pub const SET: bool = false;

/// Native code reads no weak table, but an exit must know that a change has happened.
const CHANGES: Effects = Effects::ACTS.writing(Memory::COLLECTIONS);

/// The internal slot of a `WeakMap`.
pub type WeakMap = Ephemerons<MAP>;
/// The internal slot of a `WeakSet`.
pub type WeakSet = Ephemerons<SET>;

/// 24.3.1.1 WeakMap and 24.4.1.1 WeakSet
pub fn constructor<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let prototype = if IS_MAP { Standard::WeakMapPrototype } else { Standard::WeakSetPrototype };
    let table = construct(vm, args, prototype, Ephemerons::<IS_MAP>::default())?;
    if !args.get(0).is_nullish() {
        let adder = adder::<IS_MAP>(vm, *table)?;
        populate::<IS_MAP>(vm, *table, adder, args.get(0))?;
    }
    Ok(table.into())
}

/// 24.3.3.3 WeakMap.prototype.get
pub fn get(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(receiver::<WeakMap>(vm, args)?.data(vm).get(args.get(0)).unwrap_or(Value::UNDEFINED))
}

/// 24.3.3.5 WeakMap.prototype.set and 24.4.3.1 WeakSet.prototype.add
pub fn set<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let table = receiver(vm, args)?;
    let key = weak_target(vm, args.get(0))?;
    Ephemerons::<IS_MAP>::insert(vm, table, key, if IS_MAP { args.get(1) } else { Value::UNDEFINED })?;
    Ok(args.this)
}

pub fn has<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(receiver::<Ephemerons<IS_MAP>>(vm, args)?.data(vm).get(args.get(0)).is_some().into())
}

pub fn delete<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let table = receiver(vm, args)?;
    Ok(Ephemerons::<IS_MAP>::remove(vm, table, args.get(0)).into())
}

/// WeakMap.prototype.getOrInsert and getOrInsertComputed
pub fn get_or_insert<const COMPUTED: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let table = receiver::<WeakMap>(vm, args)?;
    let key = weak_target(vm, args.get(0))?;
    let compute = if COMPUTED { Some(args.get(1).require_function(vm)?) } else { None };
    if let Some(value) = table.data(vm).get(key) {
        return Ok(value);
    }
    let value = compute.map_or(Ok(args.get(1)), |compute| compute.call(vm, Value::UNDEFINED, &[key]))?;
    WeakMap::insert(vm, table, key, value)?;
    Ok(value)
}

#[runtime_call(Effects::READS)]
fn weak_map_get(vm: &mut Vm, this: Value, key: Value) -> Option<Value> {
    Some(this.as_data_object::<WeakMap>()?.data(vm).get(key).unwrap_or(Value::UNDEFINED))
}

#[runtime_call(Effects::READS)]
fn weak_map_has(vm: &mut Vm, this: Value, key: Value) -> Option<bool> {
    Some(this.as_data_object::<WeakMap>()?.data(vm).get(key).is_some())
}

#[runtime_call(Effects::READS)]
fn weak_set_has(vm: &mut Vm, this: Value, key: Value) -> Option<bool> {
    Some(this.as_data_object::<WeakSet>()?.data(vm).get(key).is_some())
}

#[inline]
fn try_set<const IS_MAP: bool>(vm: &mut Vm, this: Value, key: Value, value: Value) -> Option<Value> {
    if !can_be_held_weakly(key) {
        return None;
    }
    Ephemerons::<IS_MAP>::try_insert(vm, this.as_data_object()?, key, value)?;
    Some(this)
}

#[runtime_call(CHANGES)]
fn weak_map_set(vm: &mut Vm, this: Value, key: Value, value: Value) -> Option<Value> {
    try_set::<MAP>(vm, this, key, value)
}

#[runtime_call(CHANGES)]
fn weak_set_add(vm: &mut Vm, this: Value, key: Value) -> Option<Value> {
    try_set::<SET>(vm, this, key, Value::UNDEFINED)
}

#[runtime_call(CHANGES)]
fn weak_map_delete(vm: &mut Vm, this: Value, key: Value) -> Option<bool> {
    Some(WeakMap::remove(vm, this.as_data_object()?, key))
}

#[runtime_call(CHANGES)]
fn weak_set_delete(vm: &mut Vm, this: Value, key: Value) -> Option<bool> {
    Some(WeakSet::remove(vm, this.as_data_object()?, key))
}
