//! Takes back what a request has done to an object's shape, once its properties are as they were.
//!
//! Caches and native code name shapes, and would otherwise be slower for good.

use fanjet_typefeedback::ShapeId;

use super::{Fact, ShapeFlags};
use crate::{CellKind, Object, PropertyFlags, PropertyKey, Value, Vm};

impl Object {
    /// Frees the slots at the end whose properties were deleted, so that adding and deleting one never moves others.
    pub(crate) fn drop_trailing_gaps(self, vm: &mut Vm) {
        let shape = &mut vm.shapes[self.shape()];
        while shape.entries().last().is_some_and(|entry| entry.key == PropertyKey::NONE) {
            shape.table.borrow_mut().pop_gap();
            shape.count -= 1;
        }
    }

    /// Gives a plain object the `shared` shape again, which describes it rightly, unless it has become a prototype.
    pub(crate) fn return_to_shape(self, vm: &mut Vm, shared: ShapeId) {
        let shape = &vm.shapes[self.shape()];
        let is_prototype = shape.is_watched() || shape.instances.is_some();
        let has_elements = vm.shapes[shared].has_separate_elements();
        if self.shape() == shared || self.kind() != CellKind::Object || is_prototype || has_elements {
            return;
        }
        let mut values = Vec::new();
        for (index, entry) in shape.entries().iter().enumerate() {
            if entry.key != PropertyKey::NONE {
                values.push(self.slot(shape.place(index)).replace(Value::HOLE));
            }
        }
        assert_eq!(values.len(), vm.shapes[shared].slot_count());
        // Native code takes the size of the storage from the shape.
        self.abandon_storage();
        if let capacity @ 1.. = vm.shapes[shared].storage_capacity() {
            self.grow_storage(vm, capacity);
        }
        self.move_to_shape(vm, shared);
        for (index, value) in values.into_iter().enumerate() {
            self.store(vm, vm.shapes[shared].place(index), value);
        }
    }

    /// Lets code take the value of a watched object's `key` for a constant again. So each store has to be seen again.
    pub(crate) fn make_constant_again(self, vm: &mut Vm, key: PropertyKey) {
        let shape = &vm.shapes[self.shape()];
        let Some((index, flags)) = shape.find(key).filter(|(_, flags)| flags.contains(PropertyFlags::MUTABLE)) else {
            return;
        };
        shape.set_hidden_flags(index, flags - PropertyFlags::MUTABLE);
        if shape.flags.contains(ShapeFlags::STORE_CACHED) {
            let renewals = shape.renewals;
            self.renew_shape(vm, Fact::Presence);
            vm.shapes[self.shape()].renewals = renewals;
        }
        vm.end_unseen_stores(self, key);
    }

    /// Lets caches rely on this object's own shape again, however often that has changed.
    pub(crate) fn forget_renewals(self, vm: &mut Vm) {
        vm.shapes[self.shape()].renewals = [0; 2];
    }
}
