//! `WeakMap` (24.3) and `WeakSet` (24.4).

use fanjet_runtime::{Args, Ephemerons, JsResult, Standard, Value, Vm};

use super::weak_target;
use crate::collection::populate;
use crate::support::{construct, receiver};

pub const MAP: bool = true;
pub const SET: bool = false;

/// The internal slot of a `WeakMap`.
pub type WeakMap = Ephemerons<MAP>;
/// The internal slot of a `WeakSet`.
pub type WeakSet = Ephemerons<SET>;

/// 24.3.1.1 WeakMap and 24.4.1.1 WeakSet
pub fn constructor<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let prototype = if IS_MAP { Standard::WeakMapPrototype } else { Standard::WeakSetPrototype };
    let table = construct(vm, args, prototype, Ephemerons::<IS_MAP>::default())?;
    populate::<IS_MAP>(vm, *table, args.get(0))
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
