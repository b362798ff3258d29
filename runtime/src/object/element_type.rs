//! The element types of typed arrays, and their conversions (25.1.3.14, 25.1.3.17).

use crate::ops::{f16_to_f64, f64_to_f16, to_int32};
use crate::{CellKind, JsResult, Standard, Value, Vm};

macro_rules! element_types {
    ($($name:ident $size:literal $array:ident $prototype:ident,)*) => {
        /// What a typed array holds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum ElementType {
            $($name,)*
        }

        impl ElementType {
            /// Every type.
            pub const ALL: [Self; 12] = [$(Self::$name,)*];

            /// The type that arrays of `kind` hold.
            #[inline(always)]
            pub const fn of_kind(kind: CellKind) -> Option<Self> {
                match kind {
                    $(CellKind::$array => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// The kind of its arrays.
            pub const fn kind(self) -> CellKind {
                match self { $(Self::$name => CellKind::$array,)* }
            }

            /// The size of an element in bytes.
            #[inline(always)]
            pub const fn size(self) -> usize {
                match self { $(Self::$name => $size,)* }
            }

            /// The name of its arrays' constructor.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($array),)* }
            }

            /// Its arrays' constructor.
            pub const fn constructor(self) -> Standard {
                match self { $(Self::$name => Standard::$array,)* }
            }

            /// Its arrays' prototype.
            pub const fn prototype(self) -> Standard {
                match self { $(Self::$name => Standard::$prototype,)* }
            }
        }
    };
}

element_types! {
    Int8 1 Int8Array Int8ArrayPrototype,
    Uint8 1 Uint8Array Uint8ArrayPrototype,
    Uint8Clamped 1 Uint8ClampedArray Uint8ClampedArrayPrototype,
    Int16 2 Int16Array Int16ArrayPrototype,
    Uint16 2 Uint16Array Uint16ArrayPrototype,
    Int32 4 Int32Array Int32ArrayPrototype,
    Uint32 4 Uint32Array Uint32ArrayPrototype,
    Float16 2 Float16Array Float16ArrayPrototype,
    Float32 4 Float32Array Float32ArrayPrototype,
    Float64 8 Float64Array Float64ArrayPrototype,
    BigInt64 8 BigInt64Array BigInt64ArrayPrototype,
    BigUint64 8 BigUint64Array BigUint64ArrayPrototype,
}

impl ElementType {
    /// Whether elements are big integers.
    #[inline]
    pub const fn is_bigint(self) -> bool {
        matches!(self, Self::BigInt64 | Self::BigUint64)
    }

    /// Whether elements are floats.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Float16 | Self::Float32 | Self::Float64)
    }

    /// The value of an element whose bytes are the low ones of `raw`.
    #[inline(always)]
    pub fn decode(self, vm: &mut Vm, raw: u64) -> Value {
        match self {
            Self::Int8 => Value::int((raw as i8).into()),
            Self::Uint8 | Self::Uint8Clamped => Value::int((raw as u8).into()),
            Self::Int16 => Value::int((raw as i16).into()),
            Self::Uint16 => Value::int((raw as u16).into()),
            Self::Int32 => Value::int(raw as i32),
            Self::Uint32 => (raw as u32).into(),
            Self::Float16 | Self::Float32 | Self::Float64 => Value::number(self.decode_float(raw)),
            Self::BigInt64 => vm.new_bigint64(raw as i64).into(),
            Self::BigUint64 => vm.new_biguint64(raw).into(),
        }
    }

    /// Converts `value`, which may run a script. The element's bytes are the low ones of the result.
    #[inline(always)]
    pub fn encode(self, vm: &mut Vm, value: Value) -> JsResult<u64> {
        if self.is_bigint() {
            return Ok(value.to_bigint(vm)?.to_u64_wrapping());
        }
        Ok(self.encode_number(if value.is_number() { value } else { value.to_number(vm)?.into() }))
    }

    /// [`Self::encode`] for a number, and a type whose elements are numbers.
    #[inline(always)]
    pub fn encode_number(self, number: Value) -> u64 {
        match number.as_int() {
            Some(int) if !self.is_float() && self != Self::Uint8Clamped => int as u64,
            _ => self.encode_float(number.as_number().unwrap_or(f64::NAN)),
        }
    }

    /// Likewise, for a number that is not boxed.
    #[inline(always)]
    pub fn encode_float(self, number: f64) -> u64 {
        match self {
            Self::Uint8Clamped => (number.round_ties_even() as u8).into(),
            Self::Float16 => f64_to_f16(number).into(),
            Self::Float32 => (number as f32).to_bits().into(),
            Self::Float64 => number.to_bits(),
            _ => to_int32(number) as u64,
        }
    }

    /// [`Self::decode`] as a float, which rounds a big integer.
    #[inline(always)]
    pub fn decode_float(self, raw: u64) -> f64 {
        match self {
            Self::Int8 => (raw as i8).into(),
            Self::Uint8 | Self::Uint8Clamped => (raw as u8).into(),
            Self::Int16 => (raw as i16).into(),
            Self::Uint16 => (raw as u16).into(),
            Self::Int32 => (raw as i32).into(),
            Self::Uint32 => (raw as u32).into(),
            Self::Float16 => f16_to_f64(raw as u16),
            Self::Float32 => f32::from_bits(raw as u32).into(),
            Self::Float64 => f64::from_bits(raw),
            Self::BigInt64 => raw as i64 as f64,
            Self::BigUint64 => raw as f64,
        }
    }
}
