//! The essential internal methods (6.1.7.2), each dispatching on the kind of object.
//!
//! Private names are ordinary own properties of any object, and never reach a proxy's handler.

use super::{Object, Property, PropertyDescriptor, PropertyFlags};
use crate::{CellKind, JsResult, KeyList, PropertyKey, Value, Vm};

impl Object {
    /// Whether `key` is simply stored in the shape, with no exotic behaviour.
    #[inline]
    pub(crate) fn stores_plainly(self, vm: &Vm, key: PropertyKey) -> bool {
        key.as_index().is_none() && vm.is_plain_key(self.kind(), key)
    }

    /// \[\[GetPrototypeOf]]
    #[inline]
    pub fn get_prototype_of(self, vm: &mut Vm) -> JsResult<Option<Self>> {
        self.drop_stand_in(vm);
        match self.as_proxy() {
            Some(proxy) => proxy.trap_get_prototype_of(vm),
            None => Ok(self.direct_prototype(vm)),
        }
    }

    /// \[\[SetPrototypeOf]]
    pub fn set_prototype_of(self, vm: &mut Vm, prototype: Option<Self>) -> JsResult<bool> {
        match self.as_proxy() {
            Some(proxy) => proxy.trap_set_prototype_of(vm, prototype),
            None => Ok(self.ordinary_set_prototype(vm, prototype)),
        }
    }

    /// \[\[IsExtensible]]
    pub fn is_extensible(self, vm: &mut Vm) -> JsResult<bool> {
        match self.as_proxy() {
            Some(proxy) => proxy.trap_is_extensible(vm),
            None => Ok(vm.shapes[self.shape()].is_extensible()),
        }
    }

    /// \[\[PreventExtensions]]
    pub fn prevent_extensions(self, vm: &mut Vm) -> JsResult<bool> {
        if let Some(proxy) = self.as_proxy() {
            return proxy.trap_prevent_extensions(vm);
        }
        if self.as_typed_array().and_then(|view| view.made_buffer()?.max_byte_length(vm)).is_some() {
            return Ok(false);
        }
        self.ordinary_prevent_extensions(vm);
        Ok(true)
    }

    /// \[\[GetOwnProperty]]
    #[inline]
    pub fn get_own_property(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        if vm.is_plain_key(self.kind(), key) {
            Ok(self.stored_property(vm, key))
        } else {
            self.exotic_property(vm, key)
        }
    }

    fn exotic_property(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        if let Some(proxy) = self.as_proxy() {
            return proxy.trap_get_own_property(vm, key);
        }
        if let Some(namespace) = self.namespace_for(key) {
            return namespace.export(vm, key);
        }
        if let Some((view, index)) = self.typed_element(vm, key) {
            return Ok(view.element_at(vm, index).map(|value| Property::new(value, PropertyFlags::DEFAULT)));
        }
        Ok(match (self.as_array(), self.wrapped_string(), key.as_index()) {
            (Some(array), ..) => Some(array.length_property()),
            (_, Some(string), _) => string.own_property(vm, key).or_else(|| self.stored_property(vm, key)),
            (.., Some(index)) => self.mapped_argument(vm, index),
            _ => self.stored_property(vm, key),
        })
    }

    /// \[\[DefineOwnProperty]]
    pub fn define_own_property(self, vm: &mut Vm, key: PropertyKey, descriptor: PropertyDescriptor) -> JsResult<bool> {
        if !vm.is_plain_key(self.kind(), key) {
            if let Some(proxy) = self.as_proxy() {
                return proxy.trap_define_property(vm, key, descriptor);
            } else if let Some(namespace) = self.namespace_for(key) {
                return namespace.define_export(vm, key, descriptor);
            } else if let Some((view, index)) = self.typed_element(vm, key) {
                return view.define_element(vm, index, descriptor);
            } else if let Some(array) = self.as_array() {
                return array.define_length(vm, descriptor);
            } else if let Some(fixed) = self.wrapped_string().and_then(|string| string.own_property(vm, key)) {
                return Ok(descriptor.is_compatible(vm, false, Some(fixed)));
            } else if let Some(index) = key.as_index() {
                return self.define_argument(vm, index, descriptor);
            }
        }
        if let (Some(array), Some(index)) = (self.as_array(), key.as_index())
            && index >= array.len()
            && !array.length_property().is_writable()
        {
            return Ok(false);
        }
        let current = self.stored_property(vm, key);
        self.ordinary_define(vm, key, current, descriptor)
    }

    /// \[\[HasProperty]]
    pub fn has_property(mut self, vm: &mut Vm, key: impl crate::IntoKey) -> JsResult<bool> {
        let key = key.into_key(vm);
        loop {
            if !vm.is_plain_key(self.kind(), key) {
                if let Some(proxy) = self.as_proxy() {
                    return proxy.trap_has(vm, key);
                } else if let Some(namespace) = self.namespace_for(key) {
                    return Ok(namespace.has_export(vm, key));
                } else if let Some((view, index)) = self.typed_element(vm, key) {
                    return Ok(index < view.len());
                }
            }
            if self.get_own_property(vm, key)?.is_some() {
                return Ok(true);
            }
            let Some(prototype) = self.direct_prototype(vm) else { return Ok(false) };
            self = prototype;
        }
    }

    /// \[\[Get]]
    pub fn get_for(mut self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        loop {
            if !vm.is_plain_key(self.kind(), key) {
                if let Some(proxy) = self.as_proxy() {
                    return proxy.trap_get(vm, key, receiver);
                } else if let Some((view, index)) = self.typed_element(vm, key) {
                    return Ok(view.element_at(vm, index).unwrap_or_default());
                }
            }
            if let Some(property) = self.get_own_property(vm, key)? {
                return property.read(vm, receiver);
            }
            let Some(prototype) = self.direct_prototype(vm) else { return Ok(Value::UNDEFINED) };
            self = prototype;
        }
    }

    /// \[\[Set]]
    pub fn set_for(mut self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        if receiver == self.into()
            && self.stores_plainly(vm, key)
            && let Some((index, flags)) = self.find_named(vm, key)
            && flags.contains(PropertyFlags::WRITABLE)
        {
            self.overwrite(vm, key, index, flags, value);
            return Ok(true);
        }
        loop {
            if self.kind() == CellKind::Namespace {
                return Ok(false);
            }
            if !vm.is_plain_key(self.kind(), key) {
                if let Some(proxy) = self.as_proxy() {
                    return proxy.trap_set(vm, key, value, receiver);
                }
                match self.typed_element(vm, key) {
                    Some((view, index)) if receiver == self.into() => {
                        return view.set_at(vm, index, value).map(|()| true);
                    }
                    Some((view, index)) if index >= view.len() => return Ok(true),
                    _ => {}
                }
            }
            match (self.get_own_property(vm, key)?, self.direct_prototype(vm)) {
                (None, Some(prototype)) => self = prototype,
                (found, _) => return Self::set_through(vm, found, key, value, receiver),
            }
        }
    }

    /// \[\[Delete]]
    pub fn delete(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        if let Some(proxy) = self.as_proxy() {
            return proxy.trap_delete(vm, key);
        } else if let Some(namespace) = self.namespace_for(key) {
            return Ok(!namespace.has_export(vm, key));
        } else if let Some((view, index)) = self.typed_element(vm, key) {
            return Ok(index >= view.len());
        }
        match self.get_own_property(vm, key)? {
            Some(property) if property.is_configurable() => {}
            other => return Ok(other.is_none()),
        }
        if let Some(index) = key.as_index() {
            self.remove_element(vm, index);
            self.unmap_argument(vm, index);
        } else if let Some((index, _)) = self.find_named(vm, key) {
            self.remove_property(vm, key, index);
        }
        Ok(true)
    }

    /// \[\[OwnPropertyKeys]]
    pub fn own_keys(self, vm: &mut Vm) -> JsResult<KeyList> {
        match self.as_proxy() {
            Some(proxy) => proxy.trap_own_keys(vm),
            None => self.ordinary_own_keys(vm),
        }
    }
}

impl Vm {
    /// Whether objects of `kind` surely read `key` as ordinary objects do.
    #[inline(always)]
    pub(crate) fn is_plain_key(&self, kind: CellKind, key: PropertyKey) -> bool {
        match kind {
            CellKind::Array => key != self.names.length,
            _ if kind <= CellKind::Arguments || kind > CellKind::CallableProxy => true,
            CellKind::MappedArguments => key.as_index().is_none(),
            CellKind::StringWrapper => key.as_index().is_none() && key != self.names.length,
            CellKind::Namespace => key.is_symbol(),
            CellKind::Proxy | CellKind::CallableProxy => key.is_private(),
            _ => !super::typed_array::may_be_numeric(key),
        }
    }
}
