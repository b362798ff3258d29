//! A borrowed run of code units of either width.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::ops::Range;

use crate::PropertyKey;
use crate::hash::hash_words;

/// The code units of a flat string. Comparisons ignore the width.
#[derive(Clone, Copy, Debug)]
pub enum Chars<'a> {
    /// One byte per code unit.
    Latin1(&'a [u8]),
    /// Two bytes per code unit.
    Utf16(&'a [u16]),
}

/// Whether `unit` is WhiteSpace or a LineTerminator (12.2, 12.3).
pub fn is_whitespace(unit: u16) -> bool {
    matches!(unit, 0x9..=0xD | 0x20 | 0xA0)
        || matches!(unit, 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

impl<'a> Chars<'a> {
    /// The number of code units.
    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Self::Latin1(bytes) => bytes.len(),
            Self::Utf16(units) => units.len(),
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The code unit at `index`, if there is one.
    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u16> {
        match self {
            Self::Latin1(bytes) => bytes.get(index).map(|&byte| byte.into()),
            Self::Utf16(units) => units.get(index).copied(),
        }
    }

    /// The code unit at `index`, which must be in bounds.
    #[inline(always)]
    pub fn at(self, index: usize) -> u16 {
        match self {
            Self::Latin1(bytes) => bytes[index].into(),
            Self::Utf16(units) => units[index],
        }
    }

    /// The code units in `range`.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        match self {
            Self::Latin1(bytes) => Self::Latin1(&bytes[range]),
            Self::Utf16(units) => Self::Utf16(&units[range]),
        }
    }

    /// The code units, in order.
    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    /// Without leading white space.
    pub fn trim_start(self) -> Self {
        self.slice(self.iter().position(|unit| !is_whitespace(unit)).unwrap_or(self.len())..self.len())
    }

    /// Without trailing white space.
    pub fn trim_end(self) -> Self {
        self.slice(0..self.iter().rposition(|unit| !is_whitespace(unit)).map_or(0, |last| last + 1))
    }

    /// Whether every code unit is below 256.
    #[inline]
    pub fn fits_latin1(self) -> bool {
        match self {
            Self::Latin1(_) => true,
            Self::Utf16(units) => units.iter().fold(0, |bits, unit| bits | unit) < 256,
        }
    }

    /// The array index that these spell in canonical form.
    pub fn to_array_index(self) -> Option<u32> {
        if self.is_empty() || (self.at(0) == u16::from(b'0') && self.len() > 1) {
            return None;
        }
        self.iter()
            .try_fold(0_u32, |index, unit| {
                let digit = u32::from(unit).checked_sub('0'.into()).filter(|&digit| digit < 10)?;
                index.checked_mul(10)?.checked_add(digit)
            })
            .filter(|&index| index <= PropertyKey::MAX_INDEX)
    }

    /// A hash that does not depend on the width, and is never zero.
    pub fn hash_code(self) -> u32 {
        fn hash<T: Copy + Into<u64>>(units: &[T]) -> u32 {
            let word = |chunk: &[T]| chunk.iter().fold(0, |word, &unit| word << 16 | unit.into());
            hash_words(units.len(), units.chunks(4).map(word)).max(1)
        }
        match self {
            Self::Latin1(bytes) => hash(bytes),
            Self::Utf16(units) => hash(units),
        }
    }

    /// Copies into `target`, which has the same length. The units must fit Latin-1.
    #[inline]
    pub(super) fn copy_narrow(self, target: &mut [u8]) {
        match self {
            Self::Latin1(bytes) => target.copy_from_slice(bytes),
            Self::Utf16(units) => {
                for (place, &unit) in target.iter_mut().zip(units) {
                    *place = unit as u8;
                }
            }
        }
    }

    /// Copies into `target`, which has the same length.
    #[inline]
    pub(super) fn copy_wide(self, target: &mut [u16]) {
        match self {
            Self::Latin1(bytes) => {
                for (place, &byte) in target.iter_mut().zip(bytes) {
                    *place = byte.into();
                }
            }
            Self::Utf16(units) => target.copy_from_slice(units),
        }
    }
}

impl PartialEq for Chars<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Latin1(left), Self::Latin1(right)) => left == right,
            (Self::Utf16(left), Self::Utf16(right)) => left == right,
            _ => self.len() == other.len() && self.iter().eq(other.iter()),
        }
    }
}

impl Eq for Chars<'_> {}

impl PartialEq<&str> for Chars<'_> {
    fn eq(&self, text: &&str) -> bool {
        self.iter().eq(text.encode_utf16())
    }
}

impl Ord for Chars<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Latin1(left), Self::Latin1(right)) => left.cmp(right),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

impl PartialOrd for Chars<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Writes the text, with U+FFFD for each lone surrogate.
impl fmt::Display for Chars<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Latin1(bytes) if bytes.is_ascii() => f.write_str(&String::from_utf8_lossy(bytes)),
            _ => char::decode_utf16(self.iter())
                .try_for_each(|decoded| f.write_char(decoded.unwrap_or(char::REPLACEMENT_CHARACTER))),
        }
    }
}
