//! `WeakMap` (24.3) and `WeakSet` (24.4).

use fanjet_runtime::{Args, Backup, Host, JsResult, Standard, Sweeper, Trace, Tracer, Value, Vm};
use rustc_hash::FxHashMap;

use super::weak_target;
use crate::collection::populate;
use crate::support::{construct, receiver};

pub const MAP: bool = true;
pub const SET: bool = false;

/// Values that live as long as their keys do. Cells never move, so a key's address is its identity.
#[derive(Clone, Default)]
pub struct Ephemerons<const IS_MAP: bool>(FxHashMap<Value, Value>);

/// The internal slot of a `WeakMap`.
pub type WeakMap = Ephemerons<MAP>;
/// The internal slot of a `WeakSet`.
pub type WeakSet = Ephemerons<SET>;

impl<const IS_MAP: bool> Trace for Ephemerons<IS_MAP> {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.sweep_later();
        self.0.iter().for_each(|(&key, &value)| tracer.ephemeron(key, value));
    }

    fn sweep(&mut self, sweeper: &mut Sweeper) {
        self.0.retain(|&key, _| sweeper.is_live(key));
        self.0.shrink_to(4 * self.0.len());
    }

    fn external_size(&self) -> usize {
        self.0.capacity() * size_of::<(Value, Value)>()
    }

    fn backup(&self) -> Backup<Self> {
        Backup::copy(self)
    }
}

fn insert<const IS_MAP: bool>(vm: &mut Vm, table: Host<Ephemerons<IS_MAP>>, key: Value, value: Value) -> JsResult<()> {
    let data = table.data_mut(vm);
    let before = data.external_size();
    data.0.insert(key, value);
    match data.external_size().saturating_sub(before) {
        0 => Ok(()),
        growth => vm.charge(growth),
    }
}

/// 24.3.1.1 WeakMap and 24.4.1.1 WeakSet
pub fn constructor<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let prototype = if IS_MAP { Standard::WeakMapPrototype } else { Standard::WeakSetPrototype };
    let table = construct(vm, args, prototype, Ephemerons::<IS_MAP>::default())?;
    populate::<IS_MAP>(vm, *table, args.get(0))
}

/// 24.3.3.3 WeakMap.prototype.get
pub fn get(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(receiver::<WeakMap>(vm, args)?.data(vm).0.get(&args.get(0)).copied().unwrap_or(Value::UNDEFINED))
}

/// 24.3.3.5 WeakMap.prototype.set and 24.4.3.1 WeakSet.prototype.add
pub fn set<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (table, key) = (receiver(vm, args)?, weak_target(vm, args.get(0))?);
    insert::<IS_MAP>(vm, table, key, if IS_MAP { args.get(1) } else { Value::UNDEFINED })?;
    Ok(args.this)
}

pub fn has<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(receiver::<Ephemerons<IS_MAP>>(vm, args)?.data(vm).0.contains_key(&args.get(0)).into())
}

pub fn delete<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(receiver::<Ephemerons<IS_MAP>>(vm, args)?.plain_data_mut(vm).0.remove(&args.get(0)).is_some().into())
}

/// WeakMap.prototype.getOrInsert and getOrInsertComputed
pub fn get_or_insert<const COMPUTED: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (table, key) = (receiver::<WeakMap>(vm, args)?, weak_target(vm, args.get(0))?);
    let compute = COMPUTED.then(|| args.get(1).require_function(vm)).transpose()?;
    if let Some(&value) = table.data(vm).0.get(&key) {
        return Ok(value);
    }
    let value = compute.map_or(Ok(args.get(1)), |compute| compute.call(vm, Value::UNDEFINED, &[key]))?;
    insert(vm, table, key, value)?;
    Ok(value)
}
