//! Properties, their attributes, and descriptors (6.2.6).

use std::cell::Cell;

use fanjet_heap::Header;

use crate::cell::handle;
use crate::{CellKind, JsResult, Names, Object, PropertyKey, Trace, Value, Vm};

bitflags::bitflags! {
    /// A property's attributes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct PropertyFlags: u8 {
        /// Never set on an accessor.
        const WRITABLE = 1;
        /// `for-in` and `Object.keys` list it.
        const ENUMERABLE = 1 << 1;
        /// It can be deleted or redefined.
        const CONFIGURABLE = 1 << 2;
        /// The value is an [`Accessor`].
        const ACCESSOR = 1 << 3;
        /// What an assignment gives.
        const DEFAULT = 0b111;
        /// What a built-in method has: all but enumerable.
        const HIDDEN = 0b101;
    }
}

impl PropertyFlags {
    /// In a unique shape: the slot holds a ticket for a built-in that has not been made yet.
    pub(crate) const LAZY: Self = Self::from_bits_retain(1 << 4);
    /// In a watched shape: the value was overwritten, and is no longer taken as constant.
    pub(crate) const MUTABLE: Self = Self::from_bits_retain(1 << 5);
}

/// How far an object is locked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum IntegrityLevel {
    Sealed,
    Frozen,
}

impl IntegrityLevel {
    /// The attributes that no property has at this level.
    pub(crate) fn forbidden(self) -> PropertyFlags {
        if self == Self::Sealed { PropertyFlags::CONFIGURABLE } else { PropertyFlags::HIDDEN }
    }
}

#[repr(C)]
pub(crate) struct AccessorCell {
    header: Header,
    pub(crate) getter: Cell<Value>,
    setter: Cell<Value>,
}

handle! {
    /// An immutable pair of a getter and a setter, each a function or `undefined`.
    pub Accessor => AccessorCell
}

impl Accessor {
    /// The accessor that `value` is.
    #[inline]
    pub fn from_value(value: Value) -> Option<Self> {
        value.cell_of_kind(CellKind::Accessor).map(Self)
    }

    /// The getter, or `undefined`.
    #[inline]
    pub fn getter(self) -> Value {
        self.fields().getter.get()
    }

    /// The setter, or `undefined`.
    #[inline]
    pub fn setter(self) -> Value {
        self.fields().setter.get()
    }

    /// Calls the getter.
    #[inline]
    pub fn get(self, vm: &mut Vm, receiver: Value) -> JsResult<Value> {
        self.getter().as_function().map_or(Ok(Value::UNDEFINED), |getter| getter.call(vm, receiver, &[]))
    }
}

impl Vm {
    /// A pair of a getter and a setter.
    pub fn new_accessor(&mut self, getter: Value, setter: Value) -> Accessor {
        let accessor = Accessor(self.allocate(size_of::<AccessorCell>(), CellKind::Accessor, 0));
        accessor.fields().getter.set(getter);
        accessor.fields().setter.set(setter);
        accessor
    }
}

/// An existing property: a complete descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace)]
pub struct Property {
    /// The value, or the [`Accessor`].
    pub value: Value,
    /// The attributes.
    #[trace(skip)]
    pub flags: PropertyFlags,
}

impl Property {
    /// A property with these parts.
    #[inline]
    pub fn new(value: impl Into<Value>, flags: PropertyFlags) -> Self {
        Self { value: value.into(), flags }
    }

    /// The getter and setter, if this is an accessor property.
    #[inline]
    pub fn accessor(self) -> Option<Accessor> {
        self.flags.contains(PropertyFlags::ACCESSOR).then(|| Accessor::from_value(self.value))?
    }

    /// Whether this is a writable data property.
    #[inline]
    pub fn is_writable(self) -> bool {
        self.flags.contains(PropertyFlags::WRITABLE)
    }

    /// Whether it is enumerable.
    #[inline]
    pub fn is_enumerable(self) -> bool {
        self.flags.contains(PropertyFlags::ENUMERABLE)
    }

    /// Whether it is configurable.
    #[inline]
    pub fn is_configurable(self) -> bool {
        self.flags.contains(PropertyFlags::CONFIGURABLE)
    }

    /// The value, or what the getter gives for `receiver`.
    #[inline]
    pub fn read(self, vm: &mut Vm, receiver: Value) -> JsResult<Value> {
        self.accessor().map_or(Ok(self.value), |accessor| accessor.get(vm, receiver))
    }
}

/// A change to a property. Any field may be absent.
#[derive(Clone, Copy, Debug, Default, Trace)]
#[allow(missing_docs)]
pub struct PropertyDescriptor {
    pub value: Option<Value>,
    pub writable: Option<bool>,
    pub get: Option<Value>,
    pub set: Option<Value>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl From<Property> for PropertyDescriptor {
    fn from(property: Property) -> Self {
        let accessor = property.accessor();
        Self {
            value: accessor.is_none().then_some(property.value),
            writable: accessor.is_none().then_some(property.is_writable()),
            get: accessor.map(Accessor::getter),
            set: accessor.map(Accessor::setter),
            enumerable: Some(property.is_enumerable()),
            configurable: Some(property.is_configurable()),
        }
    }
}

impl PropertyDescriptor {
    /// A complete data descriptor.
    pub fn data(value: impl Into<Value>, flags: PropertyFlags) -> Self {
        Property::new(value, flags).into()
    }

    /// A descriptor with only a value.
    pub fn of_value(value: Value) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    /// IsAccessorDescriptor (6.2.6.1)
    pub fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    /// IsDataDescriptor (6.2.6.2)
    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// ToPropertyDescriptor (6.2.6.5)
    pub fn from_value(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let object = value.as_object().ok_or_else(|| vm.value_error(value, "is not a property description object"))?;
        let Names { enumerable, configurable, value, writable, get, set, .. } = vm.names;
        let mut field = |key: PropertyKey| {
            let value = match vm.find_data(object, key) {
                Some(found) => found,
                None if object.has_property(vm, key)? => Some(object.get(vm, key)?),
                None => None,
            };
            match value.filter(|value| (key == get || key == set) && !value.is_undefined()) {
                Some(function) => function.require_function(vm).map(|_| value),
                None => Ok(value),
            }
        };
        let descriptor = Self {
            enumerable: field(enumerable)?.map(Value::to_boolean),
            configurable: field(configurable)?.map(Value::to_boolean),
            value: field(value)?,
            writable: field(writable)?.map(Value::to_boolean),
            get: field(get)?,
            set: field(set)?,
        };
        if descriptor.is_accessor() && descriptor.is_data() {
            return Err(vm.type_error("A property cannot both have accessors and be writable or have a value"));
        }
        Ok(descriptor)
    }

    /// FromPropertyDescriptor (6.2.6.4)
    pub fn to_object(&self, vm: &mut Vm) -> Object {
        let Names { enumerable, configurable, value, writable, get, set, .. } = vm.names;
        let fields = [
            (value, self.value),
            (writable, self.writable.map(Value::from)),
            (get, self.get),
            (set, self.set),
            (enumerable, self.enumerable.map(Value::from)),
            (configurable, self.configurable.map(Value::from)),
        ];
        if let (Some(enumerable), Some(configurable)) = (fields[4].1, fields[5].1) {
            let shapes = vm.realm_shapes();
            if let (Some(value), Some(writable)) = (self.value, self.writable) {
                return vm.new_object_with_shape(
                    shapes.data_descriptor,
                    &[value, writable.into(), enumerable, configurable],
                );
            }
            if let (Some(getter), Some(setter)) = (self.get, self.set) {
                return vm
                    .new_object_with_shape(shapes.accessor_descriptor, &[getter, setter, enumerable, configurable]);
            }
        }
        let object = vm.new_object();
        for (key, value) in fields {
            if let Some(value) = value {
                object.add_property(vm, key, value, PropertyFlags::DEFAULT);
            }
        }
        object
    }

    /// IsCompatiblePropertyDescriptor (10.1.6.2)
    pub(crate) fn is_compatible(&self, vm: &mut Vm, extensible: bool, current: Option<Property>) -> bool {
        let Some(current) = current else { return extensible };
        if current.is_configurable() {
            return true;
        }
        if self.configurable == Some(true) || self.enumerable == Some(!current.is_enumerable()) {
            return false;
        }
        match current.accessor() {
            Some(accessor) => {
                !self.is_data()
                    && self.get.is_none_or(|getter| getter == accessor.getter())
                    && self.set.is_none_or(|setter| setter == accessor.setter())
            }
            None if self.is_accessor() => false,
            None => {
                current.is_writable()
                    || (self.writable != Some(true) && self.value.is_none_or(|new| new.same_value(vm, current.value)))
            }
        }
    }

    /// What `current` becomes under this descriptor (10.1.6.3, steps 2 and 6).
    pub(crate) fn applied_to(&self, vm: &mut Vm, current: Option<Property>) -> Property {
        let old = current.map(Self::from).unwrap_or_default();
        let mut flags = PropertyFlags::empty();
        flags.set(PropertyFlags::ENUMERABLE, self.enumerable.or(old.enumerable) == Some(true));
        flags.set(PropertyFlags::CONFIGURABLE, self.configurable.or(old.configurable) == Some(true));
        if self.is_accessor() || (old.is_accessor() && !self.is_data()) {
            let getter = self.get.or(old.get).unwrap_or_default();
            let setter = self.set.or(old.set).unwrap_or_default();
            return Property::new(vm.new_accessor(getter, setter), flags | PropertyFlags::ACCESSOR);
        }
        flags.set(PropertyFlags::WRITABLE, self.writable.or(old.writable) == Some(true));
        Property::new(self.value.or(old.value).unwrap_or_default(), flags)
    }
}
