//! What a `Map` or a `Set` holds.

mod table;

pub use self::table::{Cursor, Key, Table};
use crate::{Backup, DataObject, JsResult, Standard, Trace, Value, Vm};

/// The internal slot of a `Map` or a `Set`. In a set, each key is its own value.
#[derive(Clone, Default, Trace)]
#[trace(backup = Backup::copy)]
pub struct KeyedCollection<const IS_MAP: bool>(pub Table);

impl<const IS_MAP: bool> KeyedCollection<IS_MAP> {
    /// The prototype of an ordinary one.
    pub const PROTOTYPE: Standard = if IS_MAP { Standard::MapPrototype } else { Standard::SetPrototype };

    /// An ordinary `Map` or `Set` with these entries.
    pub fn into_object(self, vm: &mut Vm) -> DataObject<Self> {
        let prototype = vm.with_root(&self, |vm| vm.standard(Self::PROTOTYPE));
        vm.new_data_object(prototype, self)
    }

    /// Adds or updates an entry of `collection`. A set ignores `value`.
    #[inline]
    pub fn insert(vm: &mut Vm, collection: DataObject<Self>, key: Value, value: Value) -> JsResult<()> {
        let key = Key::new(vm, key);
        let table = &mut collection.data_mut(vm).0;
        let value = if IS_MAP { value } else { key.value };
        if !table.update(key, value) {
            let growth = table.growth();
            if growth > 0 {
                vm.charge(growth)?;
            }
            collection.data_mut(vm).0.append(key, value);
        }
        Ok(())
    }

    /// The value of `key` in `collection`.
    #[inline]
    pub fn get(vm: &mut Vm, collection: DataObject<Self>, key: Value) -> Option<Value> {
        let key = Key::new(vm, key);
        collection.data(vm).0.get(key)
    }

    /// Removes `key`, and tells whether it was there. With a barrier, the next collection would scan the whole table.
    pub fn remove(vm: &mut Vm, collection: DataObject<Self>, key: Value) -> bool {
        let key = Key::new(vm, key);
        collection.plain_data_mut(vm).0.remove(key)
    }

    /// Removes every entry.
    pub fn clear(vm: &mut Vm, collection: DataObject<Self>) {
        collection.plain_data_mut(vm).0.clear();
    }
}
