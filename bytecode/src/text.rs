//! Names and string constants, in the two encodings that the runtime's strings use.

use std::fmt::{self, Write};
use std::sync::Arc;

/// A sequence of UTF-16 code units that is cheap to clone. It is `Latin1` whenever every unit fits a byte.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Text {
    /// One byte per code unit.
    Latin1(Arc<[u8]>),
    /// Two bytes per code unit; may hold lone surrogates.
    Utf16(Arc<[u16]>),
}

impl Text {
    /// The text made of these code units.
    pub fn from_units(units: &[u16]) -> Self {
        if units.iter().all(|&unit| unit <= 0xFF) {
            Self::Latin1(units.iter().map(|&unit| unit as u8).collect())
        } else {
            Self::Utf16(units.into())
        }
    }

    /// The code units, in order.
    pub fn units(&self) -> impl Iterator<Item = u16> {
        let (narrow, wide): (&[u8], &[u16]) = match self {
            Self::Latin1(bytes) => (bytes, &[]),
            Self::Utf16(units) => (&[], units),
        };
        narrow.iter().map(|&byte| u16::from(byte)).chain(wide.iter().copied())
    }

    /// Whether there are no code units.
    pub fn is_empty(&self) -> bool {
        self.units().next().is_none()
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::Latin1(Arc::default())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        if text.is_ascii() {
            Self::Latin1(text.as_bytes().into())
        } else {
            Self::from_units(&text.encode_utf16().collect::<Vec<_>>())
        }
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.units().eq(other.encode_utf16())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for c in char::decode_utf16(self.units()) {
            f.write_char(c.unwrap_or(char::REPLACEMENT_CHARACTER))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.to_string())
    }
}
