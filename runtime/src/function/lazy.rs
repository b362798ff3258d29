//! A function makes its `length`, `name` and `prototype` only when they are asked for.
//!
//! A fresh closure can get other properties before that, so that `f.cache = x` stays two stores and `f` need not
//! exist. Those *early* properties move behind the three when these are made, which gives the order of the specification.

use fanjet_bytecode::{Flavor, FunctionKind};
use fanjet_typefeedback::ShapeId;

use super::{ClosureCount, Function};
use crate::shape::{ShapeFlags, Transition};
use crate::{Object, PropertyFlags, PropertyKey, Standard, Value, Vm};

/// A property that a function has had before its first three.
pub(crate) type EarlyProperty = (PropertyKey, Value, PropertyFlags);

impl Function {
    /// Whether the function has not made `length` and `name` yet, so that they are the initial ones.
    #[inline]
    pub fn is_pristine(self, vm: &Vm) -> bool {
        vm.shapes[self.shape()].flags.contains(ShapeFlags::LAZY_FUNCTION)
    }

    /// Whether it is likely to be one of a stream of closures, which had better share a shape and stay pristine.
    pub(crate) fn is_transient(self, vm: &Vm) -> bool {
        self.is_pristine(vm) && self.code().is_some() && self.cell().closure_count() == ClosureCount::Many
    }

    /// The properties of a pristine function.
    pub(crate) fn early_properties(self, vm: &Vm) -> Vec<EarlyProperty> {
        let entries = vm.shapes[self.shape()].entries();
        let present = entries.iter().enumerate().filter(|(_, entry)| entry.key != PropertyKey::NONE);
        present
            .map(|(index, entry)| (entry.key, self.value_at(vm, index), entry.flags & PropertyFlags::all()))
            .collect()
    }

    /// Gives a pristine function these properties, and no others.
    pub(crate) fn set_early_properties(self, vm: &mut Vm, properties: &[EarlyProperty]) {
        let empty = vm.lazy_shape(self.direct_prototype(vm), self.kind());
        self.drop_properties(vm, empty);
        for &(key, value, flags) in properties {
            self.append_property(vm, key, value, flags);
        }
    }

    /// A pristine function has no elements, so its storage can go.
    fn drop_properties(self, vm: &mut Vm, empty: ShapeId) {
        self.abandon_storage();
        self.move_to_shape(vm, empty);
    }

    #[cold]
    fn materialize(self, vm: &mut Vm) {
        vm.will_change(self.0.0);
        if vm.shapes[self.shape()].slot_count() == 0 {
            self.change_shape(vm, Transition::Clear(ShapeFlags::LAZY_FUNCTION));
            return self.add_first_properties(vm);
        }
        vm.without_collection(|vm| {
            let early = self.early_properties(vm);
            let empty = vm.root_shape(self.direct_prototype(vm), self.kind(), 0);
            self.drop_properties(vm, empty);
            self.add_first_properties(vm);
            for (key, value, flags) in early {
                self.append_property(vm, key, value, flags);
            }
        });
    }

    fn add_first_properties(self, vm: &mut Vm) {
        let (length, name) = self.initial_length_and_name(vm);
        self.append_property(vm, vm.names.length, length, PropertyFlags::CONFIGURABLE);
        self.append_property(vm, vm.names.name, name.into(), PropertyFlags::CONFIGURABLE);
        if let Some(prototype) = self.new_prototype(vm) {
            self.append_property(vm, vm.names.prototype, prototype.into(), PropertyFlags::WRITABLE);
            self.note_prototype_place(vm);
            if self.code().is_some_and(|code| code.flavor == Flavor::Generator) {
                vm.note_generator_prototype(self, prototype);
            }
        }
        vm.note_materialized(*self);
    }

    fn new_prototype(self, vm: &mut Vm) -> Option<Object> {
        if self.is_self_hosted() {
            return None;
        }
        let code = self.code()?;
        let parent = match (code.kind, code.flavor) {
            (_, Flavor::Generator) => Standard::GeneratorPrototype,
            (_, Flavor::AsyncGenerator) => Standard::AsyncGeneratorPrototype,
            (FunctionKind::Normal, Flavor::Plain) => Standard::ObjectPrototype,
            _ => return None,
        };
        let parent = vm.standard_in(self.cell().realm(), parent);
        let prototype = vm.new_object_with_prototype(Some(parent));
        if code.flavor == Flavor::Plain {
            prototype.add_property(vm, vm.names.constructor, self.into(), PropertyFlags::HIDDEN);
        }
        Some(prototype)
    }
}

impl Object {
    /// Makes a function's `length`, `name` and `prototype`, unless it has them or this is no function.
    #[inline]
    pub(crate) fn materialize_function(self, vm: &mut Vm) {
        if let Some(function) = self.as_function().filter(|function| function.is_pristine(vm)) {
            function.materialize(vm);
        }
    }
}
