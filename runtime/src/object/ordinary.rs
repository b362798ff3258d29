//! The internal methods of ordinary objects (10.1).

use super::{Object, Property, PropertyDescriptor};
use crate::shape::{ShapeFlags, Transition};
use crate::{CellKind, JsResult, KeyList, Namespace, PropertyKey, Value, Vm};

impl Object {
    /// OrdinaryGetOwnProperty (10.1.5.1)
    #[inline]
    pub(super) fn stored_property(self, vm: &mut Vm, key: PropertyKey) -> Option<Property> {
        match key.as_index() {
            Some(index) => self.element(vm, index),
            None => self.named_property(vm, key),
        }
    }

    /// ValidateAndApplyPropertyDescriptor (10.1.6.3)
    pub(super) fn ordinary_define(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        current: Option<Property>,
        descriptor: PropertyDescriptor,
    ) -> JsResult<bool> {
        let extensible = vm.shapes[self.shape()].is_extensible() || key.is_private();
        if !descriptor.is_compatible(vm, extensible, current) {
            return Ok(false);
        }
        let property = descriptor.applied_to(vm, current);
        match key.as_index() {
            Some(index) => self.put_element(vm, index, property)?,
            None if current == Some(property) => {}
            None => self.insert(vm, key, property.value, property.flags),
        }
        Ok(true)
    }

    /// OrdinarySetPrototypeOf (10.1.2.1)
    pub(super) fn ordinary_set_prototype(self, vm: &mut Vm, prototype: Option<Self>) -> bool {
        self.drop_stand_in(vm);
        if prototype == self.direct_prototype(vm) {
            return true;
        }
        let immutable = self.is_base_prototype() && self.kind() == CellKind::Object;
        let mut chain = std::iter::successors(prototype, |object| object.direct_prototype(vm));
        if immutable || !vm.shapes[self.shape()].is_extensible() || chain.any(|object| object == self) {
            return false;
        }
        self.replace_prototype(vm, prototype);
        true
    }

    /// OrdinaryPreventExtensions (10.1.4.1)
    pub(super) fn ordinary_prevent_extensions(self, vm: &mut Vm) {
        if vm.shapes[self.shape()].is_extensible() {
            self.materialize_function(vm);
            self.slow_down_elements(vm, 0);
            self.change_shape(vm, Transition::Set(ShapeFlags::NOT_EXTENSIBLE));
        }
    }

    /// OrdinarySetWithOwnDescriptor (10.1.9.2), from step 2. `found` is what the prototype chain has, if anything.
    pub(super) fn set_through(
        vm: &mut Vm,
        found: Option<Property>,
        key: PropertyKey,
        value: Value,
        receiver: Value,
    ) -> JsResult<bool> {
        if let Some(accessor) = found.and_then(Property::accessor) {
            let Some(setter) = accessor.setter().as_function() else { return Ok(false) };
            return setter.call(vm, receiver, &[value]).map(|_| true);
        }
        if !found.is_none_or(Property::is_writable) {
            return Ok(false);
        }
        let Some(receiver) = receiver.as_object() else { return Ok(false) };
        match receiver.get_own_property(vm, key)? {
            Some(existing) if !existing.is_writable() => Ok(false),
            Some(_) => receiver.define_own_property(vm, key, PropertyDescriptor::of_value(value)),
            None => receiver.try_create_data_property(vm, key, value),
        }
    }

    /// OrdinaryOwnPropertyKeys (10.1.11.1), with the keys that exotic objects add.
    pub(super) fn ordinary_own_keys(self, vm: &mut Vm) -> JsResult<KeyList> {
        self.materialize_function(vm);
        let mut keys = KeyList::default();
        let implicit =
            self.wrapped_string().map(|string| string.len()).or(self.as_typed_array().map(|view| view.len()));
        let implicit = implicit.unwrap_or(0);
        vm.ensure_room(implicit * size_of::<PropertyKey>())?;
        for index in (0..implicit as u32).chain(self.element_indices(vm)) {
            vm.poll()?;
            keys.push(vm, PropertyKey::from_index(index));
        }
        self.push_named_keys(vm, &mut keys);
        Ok(keys)
    }

    /// The own keys that are no array indices. It runs no trap, so a proxy has none.
    pub fn own_named_keys(self, vm: &mut Vm) -> KeyList {
        self.materialize_function(vm);
        let mut keys = KeyList::default();
        self.push_named_keys(vm, &mut keys);
        keys
    }

    fn push_named_keys(self, vm: &mut Vm, keys: &mut KeyList) {
        match self.kind() {
            CellKind::Array | CellKind::StringWrapper => keys.push(vm, vm.names.length),
            CellKind::Namespace => {
                for key in Namespace(self).export_keys(vm) {
                    keys.push(vm, key);
                }
            }
            _ => {}
        }
        for symbols in [false, true] {
            for index in 0..vm.shapes[self.shape()].slot_count() {
                match vm.shapes[self.shape()].property_at(index) {
                    Some((key, _)) if key.is_symbol() == symbols && !key.is_private() => keys.push(vm, key),
                    _ => {}
                }
            }
        }
    }
}
