//! Property keys.

use std::fmt;

use fanjet_typefeedback::Word;

use crate::{JsString, Symbol, Trace, Value, Vm};

/// An atom, a symbol, a private name or an array index. Equal keys have equal bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Trace)]
#[repr(transparent)]
pub struct PropertyKey(pub(crate) Value);

impl PropertyKey {
    /// The largest array index.
    pub const MAX_INDEX: u32 = u32::MAX - 1;
    /// Fills the place of a deleted property.
    pub(crate) const NONE: Self = Self(Value::HOLE);

    /// The key for an array index, which is at most [`Self::MAX_INDEX`].
    #[inline(always)]
    pub const fn from_index(index: u32) -> Self {
        debug_assert!(index <= Self::MAX_INDEX);
        Self(Value::int(index as i32))
    }

    /// The key that `value` already is: a non-negative int32, an atom that is no index, or a symbol.
    #[inline(always)]
    pub fn from_value(value: Value) -> Option<Self> {
        let is_key = match value.as_string() {
            Some(string) => string.is_name(),
            None => value.as_int().is_some_and(|int| int >= 0) || value.is_symbol(),
        };
        is_key.then_some(Self(value))
    }

    /// The key as feedback stores it. For an atom or symbol these are the bits of its value.
    #[inline(always)]
    pub fn word(self) -> Word {
        self.0.into()
    }

    /// The array index that this is.
    #[inline(always)]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_int().map(|int| int as u32)
    }

    /// The atom that this is. An index is not one.
    #[inline]
    pub fn as_atom(self) -> Option<JsString> {
        self.0.as_string()
    }

    /// The symbol or private name that this is.
    #[inline]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.0.as_symbol()
    }

    /// Whether this is a symbol or a private name.
    #[inline]
    pub fn is_symbol(self) -> bool {
        self.0.is_symbol()
    }

    /// Whether this is a private name.
    #[inline]
    pub fn is_private(self) -> bool {
        self.as_symbol().is_some_and(Symbol::is_private)
    }

    /// The string or symbol that scripts see.
    #[inline]
    pub fn to_value(self, vm: &mut Vm) -> Value {
        self.as_index().map_or(self.0, |index| vm.number_to_string(index.into()).into())
    }

    #[inline(always)]
    pub(crate) fn hash_code(self) -> u64 {
        let product = self.0.bits().wrapping_mul(0x9E37_79B9_7F4A_7C15);
        product ^ (product >> 32)
    }
}

impl From<Symbol> for PropertyKey {
    #[inline]
    fn from(symbol: Symbol) -> Self {
        Self(symbol.into())
    }
}

impl fmt::Display for PropertyKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.as_atom(), self.as_symbol()) {
            (Some(atom), _) => atom.fmt(f),
            (_, Some(symbol)) => symbol.fmt(f),
            _ => (self.0.bits() as u32).fmt(f),
        }
    }
}

impl fmt::Debug for PropertyKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// What can name a property: a key, text, a symbol or an integer.
pub trait IntoKey {
    /// The key for this name.
    fn into_key(self, vm: &mut Vm) -> PropertyKey;
}

macro_rules! into_key {
    ($($type:ty: |$name:ident, $vm:pat_param| $key:expr;)*) => {$(
        impl IntoKey for $type {
            #[inline]
            fn into_key(self, $vm: &mut Vm) -> PropertyKey {
                let $name = self;
                $key
            }
        }
    )*};
}

into_key! {
    PropertyKey: |key, _| key;
    Symbol: |symbol, _| symbol.into();
    JsString: |string, vm| string.to_key(vm);
    &str: |text, vm| vm.key(text);
    u32: |index, vm| u64::from(index).into_key(vm);
    usize: |index, vm| (index as u64).into_key(vm);
    u64: |index, vm| match u32::try_from(index) {
        Ok(index) if index <= PropertyKey::MAX_INDEX => PropertyKey::from_index(index),
        _ => vm.number_to_string(index as f64).to_key(vm),
    };
}
