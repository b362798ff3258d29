//! Objects that wrap a primitive, String exotic objects (10.4.3) among them.

use super::{Object, Property, PropertyFlags};
use crate::{Args, CellKind, JsResult, JsString, Place, PropertyKey, Standard, Value, Vm, layout};

const PRIMITIVE_PLACE: Place = Place::Inline(layout::OBJECT_SLOTS as u32);

impl Vm {
    /// A Boolean, Number, String, Symbol or BigInt object.
    pub fn new_wrapper(&mut self, prototype: Object, primitive: Value) -> Object {
        let kind = if primitive.is_string() { CellKind::StringWrapper } else { CellKind::Wrapper };
        let shape = self.root_shape(Some(prototype), kind, 0);
        let wrapper = self.allocate_object(layout::OBJECT_SLOTS + size_of::<Value>(), kind, shape, 0);
        wrapper.slot(PRIMITIVE_PLACE).set(primitive);
        wrapper
    }

    /// What a primitive's constructor returns: `primitive` from a call, and a wrapper under `new`.
    pub fn wrap_if_constructing(&mut self, args: &Args<'_>, fallback: Standard, primitive: Value) -> JsResult<Value> {
        if args.new_target.is_undefined() {
            return Ok(primitive);
        }
        let prototype = self.prototype_from_constructor(args.new_target, fallback)?;
        Ok(self.new_wrapper(prototype, primitive).into())
    }
}

impl Object {
    /// The primitive that this object wraps.
    #[inline]
    pub fn wrapped(self) -> Option<Value> {
        matches!(self.kind(), CellKind::Wrapper | CellKind::StringWrapper).then(|| self.slot(PRIMITIVE_PLACE).get())
    }

    pub(super) fn wrapped_string(self) -> Option<JsString> {
        self.wrapped()?.as_string()
    }
}

impl Value {
    /// The primitive that this wraps, or else this value.
    #[inline]
    pub fn unwrapped(self) -> Self {
        self.as_object().and_then(Object::wrapped).unwrap_or(self)
    }
}

impl JsString {
    /// The `length` or a character, as a String object has them (10.4.3.5).
    #[inline]
    pub(crate) fn own_property(self, vm: &mut Vm, key: PropertyKey) -> Option<Property> {
        if key == vm.names.length {
            return Some(Property::new(self.len(), PropertyFlags::empty()));
        }
        let unit = self.unit_at(vm, key.as_index()? as usize)?;
        Some(Property::new(vm.unit_string(unit), PropertyFlags::ENUMERABLE))
    }
}
