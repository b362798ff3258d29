//! Operations on objects (7.3).

use super::{IntegrityLevel, Object, Property, PropertyDescriptor, PropertyFlags, SLOW_ELEMENTS};
use crate::shape::Transition;
use crate::{CellKind, Function, IntoKey, JsResult, KeyList, PropertyKey, Standard, Throw, Value, ValueList, Vm};

impl Object {
    /// Get (7.3.2)
    #[inline]
    pub fn get(self, vm: &mut Vm, key: impl IntoKey) -> JsResult<Value> {
        let key = key.into_key(vm);
        self.get_for(vm, key, self.into())
    }

    /// Get, with a fast path for dense elements.
    #[inline]
    pub fn get_element(self, vm: &mut Vm, index: u64) -> JsResult<Value> {
        self.dense_element(index as usize).map_or_else(|| self.get(vm, index), Ok)
    }

    /// Set (7.3.4), throwing if it fails.
    #[inline]
    pub fn set(self, vm: &mut Vm, key: impl IntoKey, value: impl Into<Value>) -> JsResult<()> {
        let value = value.into();
        let key = key.into_key(vm);
        Value::from(self).put(vm, key, value, true)
    }

    /// CreateDataProperty (7.3.5)
    pub fn try_create_data_property(self, vm: &mut Vm, key: PropertyKey, value: Value) -> JsResult<bool> {
        if self.store_own_dense(vm, key, value)? {
            return Ok(true);
        }
        if self.stores_plainly(vm, key) && vm.shapes[self.shape()].is_extensible() && self.find_named(vm, key).is_none()
        {
            self.add_property(vm, key, value, PropertyFlags::DEFAULT);
            return Ok(true);
        }
        self.define_own_property(vm, key, PropertyDescriptor::data(value, PropertyFlags::DEFAULT))
    }

    /// Stores an element of an array or an ordinary object, if its elements can be changed and added freely.
    #[inline]
    fn store_own_dense(self, vm: &mut Vm, key: PropertyKey, value: Value) -> JsResult<bool> {
        let Some(index) = key.as_index() else { return Ok(false) };
        if self.flags() & SLOW_ELEMENTS != 0 {
            return self.store_sparse(vm, index, value);
        }
        match self.as_array() {
            Some(array) if index < array.len() => array.set_dense(vm, index as usize, value),
            Some(array) if index == array.len() => array.push(vm, value)?,
            _ if matches!(self.kind(), CellKind::Object | CellKind::Array) => {
                self.put_element(vm, index, Property::new(value, PropertyFlags::DEFAULT))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// CreateDataPropertyOrThrow (7.3.6)
    pub fn create_data_property(self, vm: &mut Vm, key: impl IntoKey, value: impl Into<Value>) -> JsResult<()> {
        let value = value.into();
        let key = key.into_key(vm);
        if self.try_create_data_property(vm, key, value)? { Ok(()) } else { Err(self.define_error(vm, key)) }
    }

    /// DefinePropertyOrThrow (7.3.8)
    pub fn define_property(self, vm: &mut Vm, key: impl IntoKey, descriptor: PropertyDescriptor) -> JsResult<()> {
        let key = key.into_key(vm);
        if self.define_own_property(vm, key, descriptor)? { Ok(()) } else { Err(self.define_error(vm, key)) }
    }

    #[cold]
    fn define_error(self, vm: &mut Vm, key: PropertyKey) -> Throw {
        if !vm.shapes[self.shape()].is_extensible() && self.stored_property(vm, key).is_none() {
            return vm.type_error(format!("Cannot define property {key}, object is not extensible"));
        }
        vm.type_error(format!("Cannot redefine property: {key}"))
    }

    /// DeletePropertyOrThrow (7.3.9)
    pub fn delete_or_throw(self, vm: &mut Vm, key: impl IntoKey) -> JsResult<()> {
        let key = key.into_key(vm);
        if self.delete(vm, key)? {
            return Ok(());
        }
        let message = format!("Cannot delete property '{key}' of {}", vm.describe(self.into()));
        Err(vm.type_error(message))
    }

    /// HasOwnProperty (7.3.12)
    #[inline]
    pub fn has_own_property(self, vm: &mut Vm, key: impl IntoKey) -> JsResult<bool> {
        let key = key.into_key(vm);
        Ok(self.get_own_property(vm, key)?.is_some())
    }

    /// Whether every own property is stored as an ordinary object's is, or is an array's `length`.
    fn is_stored_ordinarily(self) -> bool {
        self.kind() <= CellKind::Arguments || self.kind() > CellKind::CallableProxy
    }

    pub(crate) fn restrict(self, vm: &mut Vm, level: IntegrityLevel) {
        self.ordinary_prevent_extensions(vm);
        self.restrict_elements(vm, level);
        self.change_shape(vm, Transition::Restrict(level));
    }

    /// SetIntegrityLevel (7.3.15)
    pub fn set_integrity_level(self, vm: &mut Vm, level: IntegrityLevel) -> JsResult<bool> {
        if self.is_stored_ordinarily() {
            self.restrict(vm, level);
            return Ok(true);
        }
        if !self.prevent_extensions(vm)? {
            return Ok(false);
        }
        for key in self.own_keys(vm)?.iter() {
            let mut descriptor = PropertyDescriptor { configurable: Some(false), ..PropertyDescriptor::default() };
            if level == IntegrityLevel::Frozen {
                let Some(current) = self.get_own_property(vm, key)? else { continue };
                descriptor.writable = current.accessor().is_none().then_some(false);
            }
            self.define_property(vm, key, descriptor)?;
        }
        Ok(true)
    }

    /// TestIntegrityLevel (7.3.16)
    pub fn test_integrity_level(self, vm: &mut Vm, level: IntegrityLevel) -> JsResult<bool> {
        if self.is_extensible(vm)? {
            return Ok(false);
        }
        if self.is_stored_ordinarily() && (!self.may_have_elements() || self.has_restricted_elements(level)) {
            let is_restricted = |flags: PropertyFlags| !flags.intersects(level.forbidden());
            let entries = vm.shapes[self.shape()].entries();
            let mut named = entries.iter().filter(|entry| entry.key != PropertyKey::NONE);
            return Ok(self.array_length_property().is_none_or(|length| is_restricted(length.flags))
                && named.all(|entry| is_restricted(entry.flags) || entry.key.is_private()));
        }
        for key in self.own_keys(vm)?.iter() {
            if self.get_own_property(vm, key)?.is_some_and(|property| property.flags.intersects(level.forbidden())) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// LengthOfArrayLike (7.3.18)
    #[inline]
    pub fn length_of_array_like(self, vm: &mut Vm) -> JsResult<u64> {
        match self.as_array() {
            Some(array) => Ok(array.len().into()),
            None => vm.get_cached(self.into(), vm.names.length)?.to_length(vm),
        }
    }

    /// SpeciesConstructor (7.3.22)
    pub fn species_constructor(self, vm: &mut Vm, fallback: Standard) -> JsResult<Function> {
        let species = match vm.get_cached(self.into(), vm.names.constructor)?.defined() {
            Some(constructor) => {
                constructor.require_object(vm)?;
                vm.get_cached(constructor, vm.symbols.species)?
            }
            None => Value::UNDEFINED,
        };
        if species.is_nullish() { vm.standard(fallback).into() } else { species }.require_constructor(vm)
    }

    /// The own enumerable string keys: EnumerableOwnProperties (7.3.23), before the keys become strings.
    pub fn enumerable_keys(self, vm: &mut Vm) -> JsResult<KeyList> {
        let mut keys = KeyList::default();
        if let Some(cached) = self.cached_own_keys(vm) {
            for &key in cached.values().iter() {
                keys.push(vm, PropertyKey(key));
            }
            return Ok(keys);
        }
        for key in self.own_keys(vm)?.iter().filter(|key| !key.is_symbol()) {
            if self.get_own_property(vm, key)?.is_some_and(Property::is_enumerable) {
                keys.push(vm, key);
            }
        }
        Ok(keys)
    }

    /// Whether the object is ordinary, with a shared shape and no elements, so that its shape lists all that it has.
    #[inline]
    pub fn is_plain_record(self, vm: &Vm) -> bool {
        self.kind() == CellKind::Object && !vm.shapes[self.shape()].is_unique() && !self.may_have_elements()
    }

    /// Visits each own enumerable property that `wanted` accepts, with its value, as the specification's loops do.
    pub fn for_each_enumerable(
        self,
        vm: &mut Vm,
        wanted: impl Fn(PropertyKey) -> bool,
        mut visit: impl FnMut(&mut Vm, PropertyKey, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        let mut visit_slowly = |vm: &mut Vm, key: PropertyKey, known: Option<Property>| {
            let value = match known {
                Some(property) if property.is_enumerable() => property.read(vm, self.into())?,
                None if self.get_own_property(vm, key)?.is_some_and(Property::is_enumerable) => self.get(vm, key)?,
                _ => return Ok(()),
            };
            visit(vm, key, value)
        };
        if !self.is_plain_record(vm) {
            return self
                .own_keys(vm)?
                .iter()
                .filter(|&key| wanted(key))
                .try_for_each(|key| visit_slowly(vm, key, None));
        }
        let shape = self.shape();
        let mut has_symbols = false;
        for symbols in [false, true] {
            for index in 0..if symbols && !has_symbols { 0 } else { vm.shapes[shape].slot_count() } {
                let Some((key, flags)) = vm.shapes[shape].property_at(index) else { continue };
                has_symbols |= key.is_symbol();
                if key.is_symbol() == symbols && !key.is_private() && wanted(key) {
                    let known = (self.shape() == shape).then(|| Property::new(self.value_at(vm, index), flags));
                    visit_slowly(vm, key, known)?;
                }
            }
        }
        Ok(())
    }

    /// CopyDataProperties (7.3.25)
    pub fn copy_data_properties(self, vm: &mut Vm, source: Value, excluded: &[PropertyKey]) -> JsResult<()> {
        if source.is_nullish() {
            return Ok(());
        }
        source.to_object(vm)?.for_each_enumerable(
            vm,
            |key| !excluded.contains(&key),
            |vm, key, value| vm.define_cached(self, key, value),
        )
    }

    /// Whether `prototype` is on this object's prototype chain.
    #[inline]
    pub fn inherits_from(mut self, vm: &mut Vm, prototype: Self) -> JsResult<bool> {
        loop {
            // An unmade prototype cannot be the wanted one, so it need not be made.
            let next = if self.kind().is_proxy() { self.get_prototype_of(vm)? } else { self.direct_prototype(vm) };
            match next {
                Some(next) if next != prototype => self = next,
                _ => return Ok(next.is_some()),
            }
        }
    }
}

impl Value {
    /// GetV (7.3.3)
    #[inline]
    pub fn get(self, vm: &mut Vm, key: impl IntoKey) -> JsResult<Self> {
        let key = key.into_key(vm);
        match self.as_object() {
            Some(object) => object.get_for(vm, key, self),
            None => self.get_from_primitive(vm, key),
        }
    }

    fn get_from_primitive(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Self> {
        if let Some(property) = self.as_string().and_then(|string| string.own_property(vm, key)) {
            return Ok(property.value);
        }
        match self.primitive_prototype() {
            Some(prototype) => vm.standard(prototype).get_for(vm, key, self),
            None => Err(vm.type_error(format!("Cannot read properties of {self:?} (reading '{key}')"))),
        }
    }

    /// GetMethod (7.3.10)
    pub fn get_method(self, vm: &mut Vm, key: impl IntoKey) -> JsResult<Option<Function>> {
        let key = key.into_key(vm);
        let method = vm.get_cached(self, key)?;
        if method.is_nullish() { Ok(None) } else { method.require_function(vm).map(Some) }
    }

    /// PutValue (6.2.5.6) for a property of this value.
    pub fn put(self, vm: &mut Vm, key: PropertyKey, value: Self, strict: bool) -> JsResult<()> {
        if self.is_nullish() {
            return Err(vm.type_error(format!("Cannot set properties of {self:?} (setting '{key}')")));
        }
        let object = self.to_object(vm)?;
        let stored =
            key.as_index().is_some() && object.inherits_no_elements(vm) && object.store_own_dense(vm, key, value)?;
        if stored || object.set_for(vm, key, value, self)? || !strict { Ok(()) } else { Err(self.put_error(vm, key)) }
    }

    #[cold]
    fn put_error(self, vm: &mut Vm, key: PropertyKey) -> Throw {
        let target = vm.describe(self);
        let message = match self.as_object().map(|object| (object.stored_property(vm, key), object.shape())) {
            None => format!("Cannot create property '{key}' on {target}"),
            Some((None, shape)) if !vm.shapes[shape].is_extensible() => {
                format!("Cannot add property {key}, object is not extensible")
            }
            _ => format!("Cannot assign to read only property '{key}' of {target}"),
        };
        vm.type_error(message)
    }

    /// IsArray (7.2.2)
    #[inline]
    pub fn is_array(self, vm: &mut Vm) -> JsResult<bool> {
        let Some(mut object) = self.as_object() else { return Ok(false) };
        while let Some(proxy) = object.as_proxy() {
            object = proxy.parts(vm, "isArray")?.0;
        }
        Ok(object.kind() == CellKind::Array)
    }
}

impl KeyList {
    /// The keys as scripts see them.
    pub fn to_values(&self, vm: &mut Vm) -> ValueList {
        let mut values = ValueList::new();
        values.reserve(vm, self.len());
        for key in self.iter() {
            let value = key.to_value(vm);
            values.push(vm, value);
        }
        values
    }
}
