//! The storage of named properties, below the checks of the internal methods.

use super::{Object, Property, PropertyFlags};
use crate::checkpoint::Change;
use crate::shape::Transition;
use crate::{IntoKey, PropertyKey, ShapeId, Value, Vm};

impl Object {
    /// The slot number and flags of the named property `key`, which is made first if it is lazy.
    #[inline]
    pub(crate) fn find_named(self, vm: &mut Vm, key: PropertyKey) -> Option<(usize, PropertyFlags)> {
        if self.as_function().is_some() && vm.is_lazy_function_key(key) {
            self.materialize_function(vm);
        }
        let (index, flags) = vm.shapes[self.shape()].find(key)?;
        if flags.contains(PropertyFlags::LAZY) {
            self.make_lazy_property(vm, index, flags);
        }
        Some((index, flags.difference(PropertyFlags::LAZY)))
    }

    #[cold]
    fn make_lazy_property(self, vm: &mut Vm, index: usize, flags: PropertyFlags) {
        let place = vm.shapes[self.shape()].place(index);
        let value = vm.lazy_value(self.slot(place).get());
        // No script can tell, so a checkpoint is not told either.
        vm.store_in(self.0, self.slot(place), value);
        vm.shapes[self.shape()].set_hidden_flags(index, flags.difference(PropertyFlags::LAZY));
    }

    /// The own property `key` that is stored under a name or a private name, whatever kind of object this is.
    #[inline]
    pub fn named_property(self, vm: &mut Vm, key: PropertyKey) -> Option<Property> {
        let (index, flags) = self.find_named(vm, key)?;
        Some(Property::new(self.value_at(vm, index), flags & PropertyFlags::all()))
    }

    /// What slot number `index` holds. Only a [shared](crate::Shape::is_unique) shape's slots all hold real values.
    #[inline]
    pub fn value_at(self, vm: &Vm, index: usize) -> Value {
        let shape = &vm.shapes[self.shape()];
        assert!(index < shape.slot_count());
        self.slot(shape.place(index)).get()
    }

    /// Gives a new object, which has no named properties, those of `shape`: an [extension](Vm::extended_shape) of its
    /// own shape with one property for each of `values`.
    #[inline]
    pub fn extend_to(self, vm: &mut Vm, shape: ShapeId, values: &[Value]) {
        let old = &vm.shapes[self.shape()];
        let new = &vm.shapes[shape];
        assert!(old.slot_count() == 0 && new.slot_count() == values.len() && !new.is_unique());
        assert!(old.kind() == new.kind() && old.inline_capacity() == new.inline_capacity());
        if let Some(last) = values.len().checked_sub(1) {
            self.reserve(vm, vm.shapes[shape].place(last));
        }
        for (index, &value) in values.iter().enumerate() {
            self.store(vm, vm.shapes[shape].place(index), value);
        }
        self.move_to_shape(vm, shape);
    }

    /// Stores into slot number `index`, which holds a writable data property. The object's shape must be shared.
    #[inline]
    pub fn set_value_at(self, vm: &mut Vm, index: usize, value: Value) {
        let shape = &vm.shapes[self.shape()];
        assert!(index < shape.slot_count() && !shape.is_unique());
        self.store(vm, shape.place(index), value);
    }

    /// The value of the named data property `key`, own or inherited, if it can be found without running a script.
    pub fn peek(mut self, vm: &mut Vm, key: impl IntoKey) -> Option<Value> {
        let key = key.into_key(vm);
        loop {
            match self.named_property(vm, key) {
                Some(property) => return property.accessor().is_none().then_some(property.value),
                None => self = self.direct_prototype(vm)?,
            }
        }
    }

    /// Adds a named property that the object does not have.
    #[inline]
    pub(crate) fn add_property(self, vm: &mut Vm, key: PropertyKey, value: Value, flags: PropertyFlags) {
        self.materialize_function(vm);
        self.append_property(vm, key, value, flags);
    }

    /// Likewise, and leaves a pristine function so.
    #[inline]
    pub(crate) fn append_property(self, vm: &mut Vm, key: PropertyKey, value: Value, flags: PropertyFlags) {
        let shape = &vm.shapes[self.shape()];
        let place = shape.place(shape.slot_count());
        self.reserve(vm, place);
        self.store(vm, place, value);
        self.change_shape(vm, Transition::Add(key, flags));
    }

    /// Stores into the existing named property `key`, which has this slot number and these flags.
    #[inline]
    pub(crate) fn overwrite(self, vm: &mut Vm, key: PropertyKey, index: usize, flags: PropertyFlags, value: Value) {
        let shape = &vm.shapes[self.shape()];
        let place = shape.place(index);
        if shape.is_watched() && !flags.contains(PropertyFlags::MUTABLE) {
            // A declared variable is undefined or a hole at first. Giving it a value leaves it constant.
            let old = self.slot(place).get();
            let initializes = old.or_undefined().is_undefined() && old != value;
            vm.value_changed(self, key);
            if !initializes {
                vm.shapes[self.shape()].set_hidden_flags(index, flags | PropertyFlags::MUTABLE);
                vm.note_change(Change::Value(self, key));
            }
        }
        self.store(vm, place, value);
    }

    /// Creates or replaces a named property without any check, as when an object is being set up.
    pub fn insert(self, vm: &mut Vm, key: impl IntoKey, value: impl Into<Value>, flags: PropertyFlags) {
        let value = value.into();
        let key = key.into_key(vm);
        assert!(key.as_index().is_none(), "an index is not a named property");
        match self.find_named(vm, key) {
            None => self.add_property(vm, key, value, flags),
            Some((index, old)) if old & PropertyFlags::all() == flags => self.overwrite(vm, key, index, old, value),
            Some((index, _)) => {
                self.change_shape(vm, Transition::Reconfigure(key, flags));
                self.store(vm, vm.shapes[self.shape()].place(index), value);
            }
        }
    }

    /// Where lookups go on. For a proxy that is nowhere, and a generator's prototype is left out while it is unmade.
    #[inline]
    pub fn direct_prototype(self, vm: &Vm) -> Option<Self> {
        match self.as_generator_with_stand_in() {
            Some(generator) => generator.prototype_behind_stand_in(vm),
            None => vm.shapes[self.shape()].prototype,
        }
    }

    /// Changes the prototype without any check, as when an object is being set up.
    pub fn replace_prototype(self, vm: &mut Vm, prototype: Option<Self>) {
        self.drop_stand_in(vm);
        if prototype != self.direct_prototype(vm) {
            self.materialize_function(vm);
            self.change_shape(vm, Transition::Prototype(prototype));
        }
    }
}
