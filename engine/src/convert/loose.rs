//! Conversions that follow JavaScript's own rules, for functions that must behave as built-ins do.

use fanjet_runtime::{Chars, ElementType, JsResult, JsString, PromiseSlots, Value as Raw, Vm};

use super::{FromJs, IntoJs, lossy_text, note_copied};
use crate::Value;

/// `value` as a string, whose copy is counted.
fn text_to_copy(vm: &mut Vm, value: Raw) -> JsResult<JsString> {
    let text = value.to_string(vm)?;
    note_copied(vm, text.len());
    Ok(text)
}

/// A `String`, `f64` or `bool` that any value is converted to, as by `` `${value}` ``, `+value` and `!!value`.
///
/// A lone surrogate becomes U+FFFD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coerced<T>(pub T);

impl FromJs for Coerced<String> {
    fn from_js(vm: &mut Vm, value: Raw) -> JsResult<Self> {
        Ok(Self(lossy_text(text_to_copy(vm, value)?.chars(vm))))
    }
}

impl FromJs for Coerced<f64> {
    #[inline]
    fn from_js(vm: &mut Vm, value: Raw) -> JsResult<Self> {
        value.to_number(vm).map(Self)
    }

    #[inline]
    fn at_a_glance(value: Raw) -> Option<Self> {
        value.as_number().map(Self)
    }
}

impl FromJs for Coerced<bool> {
    #[inline]
    fn from_js(_: &mut Vm, value: Raw) -> JsResult<Self> {
        Ok(Self(value.to_boolean()))
    }

    #[inline]
    fn at_a_glance(value: Raw) -> Option<Self> {
        Some(Self(value.to_boolean()))
    }
}

/// Code units that become a string, or those of any value as a string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Utf16(pub Vec<u16>);

impl IntoJs for Utf16 {
    fn into_js(self, vm: &mut Vm) -> JsResult<Raw> {
        vm.check_string_length(self.0.len())?;
        Ok(vm.string_from_utf16(&self.0).into())
    }
}

impl FromJs for Utf16 {
    fn from_js(vm: &mut Vm, value: Raw) -> JsResult<Self> {
        Ok(Self(text_to_copy(vm, value)?.chars(vm).iter().collect()))
    }
}

/// Bytes that become a string with one code unit for each, or the low byte of each unit of any value as a string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Latin1(pub Vec<u8>);

impl IntoJs for Latin1 {
    fn into_js(self, vm: &mut Vm) -> JsResult<Raw> {
        vm.check_string_length(self.0.len())?;
        Ok(vm.string_from_latin1(&self.0).into())
    }
}

impl FromJs for Latin1 {
    fn from_js(vm: &mut Vm, value: Raw) -> JsResult<Self> {
        Ok(Self(match text_to_copy(vm, value)?.chars(vm) {
            Chars::Latin1(bytes) => bytes.to_vec(),
            units => units.iter().map(|unit| unit as u8).collect(),
        }))
    }
}

/// The result of a call that does not wait, just as the script gave it: a settled promise stays a promise.
#[derive(Clone, Debug)]
pub struct AsIs(pub Value);

impl FromJs for AsIs {
    const UNWRAPS_PROMISE: bool = false;

    fn is_handle() -> bool {
        true
    }

    fn from_js(vm: &mut Vm, value: Raw) -> JsResult<Self> {
        Ok(Self(Value::new(vm, value)))
    }
}

/// What sort of value something is. Any value converts to it, with no script running. A proxy is a `Function` or an
/// `Object`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Kind {
    Undefined,
    Null,
    Boolean,
    Number,
    BigInt,
    String,
    Symbol,
    Function,
    Array,
    Promise,
    ArrayBuffer,
    DataView,
    Uint8Array,
    /// Any other typed array.
    TypedArray,
    /// Any other object.
    Object,
}

impl Kind {
    /// Whether it is no primitive.
    pub fn is_object(self) -> bool {
        use Kind::{BigInt, Boolean, Null, Number, String, Symbol, Undefined};
        !matches!(self, Undefined | Null | Boolean | Number | BigInt | String | Symbol)
    }

    #[inline]
    pub(crate) fn of(value: Raw) -> Self {
        let Some(object) = value.as_object() else { return Self::of_primitive(value) };
        match object.as_typed_array() {
            Some(array) if array.element_type() == ElementType::Uint8 => Self::Uint8Array,
            Some(_) => Self::TypedArray,
            None if value.is_callable() => Self::Function,
            None if object.as_array().is_some() => Self::Array,
            None if value.as_array_buffer().is_some() => Self::ArrayBuffer,
            None if value.as_data_view().is_some() => Self::DataView,
            None if object.as_data_object::<PromiseSlots>().is_some() => Self::Promise,
            None => Self::Object,
        }
    }

    #[inline]
    fn of_primitive(value: Raw) -> Self {
        match value {
            Raw::UNDEFINED => Self::Undefined,
            Raw::NULL => Self::Null,
            Raw::TRUE | Raw::FALSE => Self::Boolean,
            _ if value.as_number().is_some() => Self::Number,
            _ if value.is_string() => Self::String,
            _ if value.is_symbol() => Self::Symbol,
            _ => Self::BigInt,
        }
    }
}

impl FromJs for Kind {
    fn from_js(_: &mut Vm, value: Raw) -> JsResult<Self> {
        Ok(Self::of(value))
    }

    #[inline]
    fn at_a_glance(value: Raw) -> Option<Self> {
        Some(Self::of(value))
    }
}
