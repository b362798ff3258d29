//! Type conversion (7.1).

use super::{string_to_bigint, string_to_number, to_int32};
use crate::{BigInt, CellKind, JsResult, JsString, Object, PropertyKey, Standard, Value, Vm};

/// 2^53 - 1
pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// The type that ToPrimitive prefers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Hint {
    Default,
    Number,
    String,
}

impl Object {
    /// OrdinaryToPrimitive (7.1.1.1)
    pub fn ordinary_to_primitive(self, vm: &mut Vm, hint: Hint) -> JsResult<Value> {
        let to_string = vm.names.to_string;
        let value_of = vm.names.value_of;
        for name in if hint == Hint::String { [to_string, value_of] } else { [value_of, to_string] } {
            if let Some(method) = self.get(vm, name)?.as_function() {
                let result = method.call(vm, self, &[])?;
                if !result.is_object() {
                    return Ok(result);
                }
            }
        }
        Err(vm.type_error("Cannot convert object to primitive value"))
    }

    fn to_primitive(self, vm: &mut Vm, hint: Hint) -> JsResult<Value> {
        if hint == Hint::Number
            && let Some(time) = self.plain_time_value(vm)
        {
            return Ok(time);
        }
        let Some(method) = Value::from(self).get_method(vm, vm.symbols.to_primitive)? else {
            return self.ordinary_to_primitive(vm, hint);
        };
        let hint = match hint {
            Hint::Default => vm.names.default,
            Hint::Number => vm.names.number,
            Hint::String => vm.names.string,
        };
        let result = method.call(vm, self, &[hint.0])?;
        if result.is_object() { Err(vm.type_error("Cannot convert object to primitive value")) } else { Ok(result) }
    }
}

impl Value {
    /// ToPrimitive (7.1.1)
    #[inline]
    pub fn to_primitive(self, vm: &mut Vm, hint: Hint) -> JsResult<Self> {
        self.as_object().map_or(Ok(self), |object| object.to_primitive(vm, hint))
    }

    /// ToBoolean (7.1.2)
    #[inline]
    pub fn to_boolean(self) -> bool {
        match self.cell_kind() {
            None => self == Self::TRUE || self.as_number().is_some_and(|number| number.abs() > 0.0),
            Some(CellKind::String) => self.as_string().is_some_and(|string| !string.is_empty()),
            Some(CellKind::BigInt) => self.as_bigint().is_some_and(|bigint| !bigint.is_zero()),
            Some(_) => true,
        }
    }

    /// ToNumeric (7.1.3)
    #[inline]
    pub fn to_numeric(self, vm: &mut Vm) -> JsResult<Self> {
        let primitive = self.to_primitive(vm, Hint::Number)?;
        if primitive.is_number() || primitive.is_bigint() {
            Ok(primitive)
        } else {
            primitive.to_number(vm).map(Self::number)
        }
    }

    /// ToNumber (7.1.4)
    #[inline]
    pub fn to_number(self, vm: &mut Vm) -> JsResult<f64> {
        self.as_number().map_or_else(|| self.convert_to_number(vm), Ok)
    }

    fn convert_to_number(self, vm: &mut Vm) -> JsResult<f64> {
        match self {
            Self::UNDEFINED => Ok(f64::NAN),
            Self::NULL | Self::FALSE => Ok(0.0),
            Self::TRUE => Ok(1.0),
            _ if self.is_object() => self.to_primitive(vm, Hint::Number)?.to_number(vm),
            _ if self.is_bigint() => Err(vm.type_error("Cannot convert a BigInt value to a number")),
            _ => match self.as_string() {
                Some(string) => Ok(string_to_number(string.chars(vm))),
                None => Err(vm.type_error("Cannot convert a Symbol value to a number")),
            },
        }
    }

    /// ToIntegerOrInfinity (7.1.5)
    #[inline]
    pub fn to_integer_or_infinity(self, vm: &mut Vm) -> JsResult<f64> {
        if let Some(int) = self.as_int() {
            return Ok(int.into());
        }
        self.to_number(vm).map(|number| if number.is_nan() { 0.0 } else { number.trunc() + 0.0 })
    }

    /// ToInt32 (7.1.6)
    #[inline]
    pub fn to_int32(self, vm: &mut Vm) -> JsResult<i32> {
        self.as_int().map_or_else(|| self.to_number(vm).map(to_int32), Ok)
    }

    /// ToUint32 (7.1.7)
    #[inline]
    pub fn to_uint32(self, vm: &mut Vm) -> JsResult<u32> {
        self.to_int32(vm).map(|int| int as u32)
    }

    /// ToBigInt (7.1.13)
    pub fn to_bigint(self, vm: &mut Vm) -> JsResult<BigInt> {
        let primitive = self.to_primitive(vm, Hint::Number)?;
        let (error_type, integer) = match (primitive.as_bigint(), primitive.as_string()) {
            (Some(bigint), _) => return Ok(bigint),
            (_, Some(string)) if let Some(bigint) = BigInt::parse_quickly(vm, string) => return Ok(bigint),
            (_, Some(string)) => (crate::ErrorType::Syntax, string_to_bigint(vm, string)?),
            _ => (crate::ErrorType::Type, primitive.as_boolean().map(Into::into)),
        };
        match integer {
            Some(integer) => vm.try_new_bigint(integer),
            None => {
                let message = format!("Cannot convert {} to a BigInt", vm.describe(primitive));
                Err(vm.throw_error(error_type, &message))
            }
        }
    }

    /// ToString (7.1.17)
    #[inline]
    pub fn to_string(self, vm: &mut Vm) -> JsResult<JsString> {
        self.as_string().map_or_else(|| self.convert_to_string(vm), Ok)
    }

    fn convert_to_string(self, vm: &mut Vm) -> JsResult<JsString> {
        let name = match self {
            Self::UNDEFINED => vm.names.undefined,
            Self::NULL => vm.names.null,
            Self::TRUE => vm.names.true_,
            Self::FALSE => vm.names.false_,
            _ => {
                return match (self.as_number(), self.as_bigint()) {
                    (Some(number), _) => Ok(vm.number_to_string(number)),
                    (_, Some(bigint)) => bigint.to_string_in(vm, 10),
                    _ if self.is_object() => self.to_primitive(vm, Hint::String)?.to_string(vm),
                    _ => Err(vm.type_error("Cannot convert a Symbol value to a string")),
                };
            }
        };
        name.0.to_string(vm)
    }

    /// The prototype that holds this primitive's methods. Objects, `null` and `undefined` have none.
    #[inline]
    pub fn primitive_prototype(self) -> Option<Standard> {
        match self.cell_kind() {
            Some(CellKind::String) => Some(Standard::StringPrototype),
            Some(CellKind::Symbol) => Some(Standard::SymbolPrototype),
            Some(CellKind::BigInt) => Some(Standard::BigIntPrototype),
            None if self.is_number() => Some(Standard::NumberPrototype),
            _ => self.is_boolean().then_some(Standard::BooleanPrototype),
        }
    }

    /// ToObject (7.1.18)
    #[inline]
    pub fn to_object(self, vm: &mut Vm) -> JsResult<Object> {
        self.as_object().map_or_else(|| self.wrap(vm), Ok)
    }

    fn wrap(self, vm: &mut Vm) -> JsResult<Object> {
        let id =
            self.primitive_prototype().ok_or_else(|| vm.type_error("Cannot convert undefined or null to object"))?;
        let prototype = vm.standard(id);
        Ok(vm.new_wrapper(prototype, self))
    }

    /// ToPropertyKey (7.1.19)
    #[inline]
    pub fn to_key(self, vm: &mut Vm) -> JsResult<PropertyKey> {
        PropertyKey::from_value(self).map_or_else(|| self.convert_to_key(vm), Ok)
    }

    fn convert_to_key(self, vm: &mut Vm) -> JsResult<PropertyKey> {
        let primitive = self.to_primitive(vm, Hint::String)?;
        match (primitive.as_symbol(), primitive.as_number()) {
            (Some(symbol), _) => Ok(symbol.into()),
            (_, Some(number)) if f64::from((number as u32).min(PropertyKey::MAX_INDEX)) == number => {
                Ok(PropertyKey::from_index(number as u32))
            }
            _ => Ok(primitive.to_string(vm)?.to_key(vm)),
        }
    }

    /// ToLength (7.1.20)
    #[inline]
    pub fn to_length(self, vm: &mut Vm) -> JsResult<u64> {
        self.to_integer_or_infinity(vm).map(|length| (length as u64).min(MAX_SAFE_INTEGER))
    }

    /// ToIndex (7.1.22)
    pub fn to_index(self, vm: &mut Vm) -> JsResult<u64> {
        match self.to_integer_or_infinity(vm)? {
            index if (0.0..=MAX_SAFE_INTEGER as f64).contains(&index) => Ok(index as u64),
            index => Err(vm.range_error(format!("Invalid index or length: {:?}", Self::number(index)))),
        }
    }

    /// An index in `0..=length` that counts from the end if it is negative. `undefined` gives `fallback`.
    #[inline]
    pub fn to_relative_index(self, vm: &mut Vm, length: u64, fallback: u64) -> JsResult<u64> {
        if self.is_undefined() {
            return Ok(fallback);
        }
        let relative = self.to_integer_or_infinity(vm)?;
        Ok(if relative < 0.0 { length.saturating_sub(-relative as u64) } else { length.min(relative as u64) })
    }

    /// The `typeof` operator (13.5.3).
    #[inline]
    pub fn type_of(self, vm: &Vm) -> Self {
        vm.type_names.of(self)
    }
}
