//! What a `WeakMap` or a `WeakSet` holds.

use rustc_hash::FxHashMap;

use crate::{Backup, DataObject, JsResult, Sweeper, Trace, Tracer, Value, Vm};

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

// SAFETY: each entry that may have died is swept, and the values of the others are kept.
unsafe impl<const IS_MAP: bool> Trace for Ephemerons<IS_MAP> {
    fn trace(&self, tracer: &mut Tracer) {
        let Self { entries, recent, all_recent } = self;
        if !tracer.sweep_later() {
            entries.trace(tracer);
        } else if tracer.wants_old_entries() || *all_recent {
            for (&key, &value) in entries {
                tracer.ephemeron(key, value);
            }
        } else {
            for (&key, &value) in recent.iter().filter_map(|key| entries.get_key_value(key)) {
                tracer.ephemeron(key, value);
            }
        }
    }

    fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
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

impl<const IS_MAP: bool> Ephemerons<IS_MAP> {
    /// Each key followed by its value, in no particular order. The caller must root them.
    pub fn pairs(&self) -> Vec<Value> {
        self.entries.iter().flat_map(|(&key, &value)| [key, value]).collect()
    }

    /// The value of `key`.
    #[inline]
    pub fn get(&self, key: Value) -> Option<Value> {
        self.entries.get(&key).copied()
    }

    /// Adds or updates an entry, and gives the bytes by which the table has grown.
    #[inline]
    fn put(&mut self, key: Value, value: Value) -> usize {
        let before = self.external_size();
        self.entries.insert(key, value);
        if self.recent.len() < self.entries.len() / ENTRIES_PER_RECENT_KEY {
            self.recent.push(key);
        } else {
            self.all_recent = true;
        }
        self.external_size().saturating_sub(before)
    }

    /// Adds or updates an entry of `table`.
    pub fn insert(vm: &mut Vm, table: DataObject<Self>, key: Value, value: Value) -> JsResult<()> {
        match table.data_mut(vm).put(key, value) {
            0 => Ok(()),
            growth => vm.charge(growth),
        }
    }

    /// [`Self::insert`], if the heap has room for the table to double.
    #[inline]
    pub fn try_insert(vm: &mut Vm, table: DataObject<Self>, key: Value, value: Value) -> Option<()> {
        if !vm.heap.has_room_for(table.data(vm).external_size()) {
            return None;
        }
        let growth = table.data_mut(vm).put(key, value);
        vm.heap.charge(growth);
        Some(())
    }

    /// Removes `key`, and tells whether it was there. That stores nothing, so it needs no barrier.
    pub fn remove(vm: &mut Vm, table: DataObject<Self>, key: Value) -> bool {
        table.plain_data_mut(vm).entries.remove(&key).is_some()
    }
}
