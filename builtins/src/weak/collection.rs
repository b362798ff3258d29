//! `WeakMap` (24.3) and `WeakSet` (24.4).

use fanjet_runtime::{Args, Backup, Host, JsResult, Standard, Sweeper, Trace, Tracer, Value, Vm};
use rustc_hash::FxHashMap;

use super::weak_target;
use crate::collection::populate;
use crate::support::{construct, receiver};

pub const MAP: bool = true;
pub const SET: bool = false;

/// With more recent keys than one in this many, visiting every entry is as quick as looking those up.
const ENTRIES_PER_RECENT_KEY: usize = 8;

/// Values that live as long as their keys do. Cells never move, so a key's address is its identity.
#[derive(Clone, Default)]
pub struct Ephemerons<const IS_MAP: bool> {
    entries: FxHashMap<Value, Value>,
    /// The keys set since the last collection. Other entries are old, so a minor collection need not look at them.
    recent: Vec<Value>,
    /// Whether so many were set that the list was given up.
    all_recent: bool,
}

/// The internal slot of a `WeakMap`.
pub type WeakMap = Ephemerons<MAP>;
/// The internal slot of a `WeakSet`.
pub type WeakSet = Ephemerons<SET>;

impl<const IS_MAP: bool> Trace for Ephemerons<IS_MAP> {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.sweep_later();
        if tracer.is_full() || self.all_recent {
            self.entries.iter().for_each(|(&key, &value)| tracer.ephemeron(key, value));
            return;
        }
        for (&key, &value) in self.recent.iter().filter_map(|key| self.entries.get_key_value(key)) {
            tracer.ephemeron(key, value);
        }
    }

    fn sweep(&mut self, sweeper: &mut Sweeper) {
        let recent = std::mem::take(&mut self.recent);
        if std::mem::take(&mut self.all_recent) || sweeper.is_full() {
            self.entries.retain(|&key, _| sweeper.is_live(key));
        } else {
            for key in recent {
                // Only a key that is still there is known to be a cell.
                if self.entries.contains_key(&key) && !sweeper.is_live(key) {
                    self.entries.remove(&key);
                }
            }
        }
        self.entries.shrink_to(4 * self.entries.len());
    }

    fn external_size(&self) -> usize {
        self.entries.capacity() * size_of::<(Value, Value)>()
    }

    fn backup(&self) -> Backup<Self> {
        Backup::copy(self)
    }
}

fn insert<const IS_MAP: bool>(vm: &mut Vm, table: Host<Ephemerons<IS_MAP>>, key: Value, value: Value) -> JsResult<()> {
    let data = table.data_mut(vm);
    let before = data.external_size();
    data.entries.insert(key, value);
    if data.recent.len() < data.entries.len() / ENTRIES_PER_RECENT_KEY {
        data.recent.push(key);
    } else {
        data.all_recent = true;
    }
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
    Ok(receiver::<WeakMap>(vm, args)?.data(vm).entries.get(&args.get(0)).copied().unwrap_or(Value::UNDEFINED))
}

/// 24.3.3.5 WeakMap.prototype.set and 24.4.3.1 WeakSet.prototype.add
pub fn set<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let table = receiver(vm, args)?;
    let key = weak_target(vm, args.get(0))?;
    insert::<IS_MAP>(vm, table, key, if IS_MAP { args.get(1) } else { Value::UNDEFINED })?;
    Ok(args.this)
}

pub fn has<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(receiver::<Ephemerons<IS_MAP>>(vm, args)?.data(vm).entries.contains_key(&args.get(0)).into())
}

pub fn delete<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(receiver::<Ephemerons<IS_MAP>>(vm, args)?.plain_data_mut(vm).entries.remove(&args.get(0)).is_some().into())
}

/// WeakMap.prototype.getOrInsert and getOrInsertComputed
pub fn get_or_insert<const COMPUTED: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let table = receiver::<WeakMap>(vm, args)?;
    let key = weak_target(vm, args.get(0))?;
    let compute = if COMPUTED { Some(args.get(1).require_function(vm)?) } else { None };
    if let Some(&value) = table.data(vm).entries.get(&key) {
        return Ok(value);
    }
    let value = compute.map_or(Ok(args.get(1)), |compute| compute.call(vm, Value::UNDEFINED, &[key]))?;
    insert(vm, table, key, value)?;
    Ok(value)
}
