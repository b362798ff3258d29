//! A borrowed run of code units of either width.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;

use encoding_rs::mem;

use crate::PropertyKey;
use crate::hash::hash_words;

/// Wide text is written as UTF-8 in pieces of this many bytes.
const UTF8_PIECE: usize = 1024;

/// The code units of a flat string. Comparisons ignore the width.
#[derive(Clone, Copy, Debug)]
pub enum Chars<'a> {
    /// One byte per code unit.
    Latin1(&'a [u8]),
    /// Two bytes per code unit.
    Utf16(&'a [u16]),
}

/// Whether `unit` is WhiteSpace or a LineTerminator (12.2, 12.3).
#[inline]
pub fn is_whitespace(unit: u16) -> bool {
    matches!(unit, 0x9..=0xD | 0x20 | 0xA0)
        || matches!(unit, 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

/// One to eight bytes as a word. Runs of one length give the same word only if they are equal.
#[inline(always)]
fn word_of(bytes: &[u8]) -> u64 {
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&first), Some(&last)) => u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last)),
        _ => u32::from_le_bytes([bytes[0], bytes[bytes.len() / 2], bytes[bytes.len() - 1], 0]).into(),
    }
}

/// Most strings are so short that two moves, which may overlap, are quicker than a call.
#[inline(always)]
fn copy_bytes(source: &[u8], target: &mut [u8]) {
    #[inline(always)]
    fn copy_ends<const SIZE: usize>(source: &[u8], target: &mut [u8]) {
        let last = source.len() - SIZE;
        target[..SIZE].copy_from_slice(&source[..SIZE]);
        target[last..][..SIZE].copy_from_slice(&source[last..][..SIZE]);
    }
    match source.len() {
        0 => {}
        length @ 1..4 => {
            for index in [0, length / 2, length - 1] {
                target[index] = source[index];
            }
        }
        4..=8 => copy_ends::<4>(source, target),
        9..=16 => copy_ends::<8>(source, target),
        _ => target.copy_from_slice(source),
    }
}

/// Whether two runs of bytes are equal, with no call for short ones.
#[inline(always)]
fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len()
        && if (1..=8).contains(&left.len()) { word_of(left) == word_of(right) } else { left == right }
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

    /// The code point at `index`, which is in bounds, and its length in code units (11.1.4 CodePointAt).
    #[inline]
    pub fn code_point_at(self, index: usize) -> (u32, usize) {
        match (u32::from(self.at(index)), self.get(index + 1).map(u32::from)) {
            (lead @ 0xD800..0xDC00, Some(trail @ 0xDC00..0xE000)) => {
                (0x1_0000 + ((lead & 0x3FF) << 10 | trail & 0x3FF), 2)
            }
            (unit, _) => (unit, 1),
        }
    }

    /// Without leading white space.
    #[inline]
    pub fn trim_start(self) -> Self {
        self.slice(self.iter().position(|unit| !is_whitespace(unit)).unwrap_or(self.len())..self.len())
    }

    /// Without trailing white space.
    #[inline]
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
        let hash = match self {
            Self::Latin1(bytes) => hash_words(bytes.len(), bytes.chunks(8).map(word_of)),
            Self::Utf16(units) if self.fits_latin1() => {
                let narrowed = |chunk: &[u16]| {
                    let bytes = &mut [0; 8][..chunk.len()];
                    Chars::Utf16(chunk).copy_narrow(bytes);
                    word_of(bytes)
                };
                hash_words(units.len(), units.chunks(8).map(narrowed))
            }
            Self::Utf16(units) => {
                let word = |chunk: &[u16]| chunk.iter().fold(0, |word, &unit| word << 16 | u64::from(unit));
                hash_words(!units.len(), units.chunks(4).map(word))
            }
        };
        hash.max(1)
    }

    /// Copies into `target`, which has the same length. The units must fit Latin-1.
    #[inline(always)]
    pub(super) fn copy_narrow(self, target: &mut [u8]) {
        match self {
            Self::Latin1(bytes) => copy_bytes(bytes, target),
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
            (Self::Latin1(left), Self::Latin1(right)) => same_bytes(left, right),
            (Self::Utf16(left), Self::Utf16(right)) => left == right,
            _ => self.len() == other.len() && self.iter().eq(other.iter()),
        }
    }
}

impl Eq for Chars<'_> {}

impl PartialEq<&str> for Chars<'_> {
    #[inline]
    fn eq(&self, text: &&str) -> bool {
        if text.is_ascii() { *self == Chars::Latin1(text.as_bytes()) } else { self.iter().eq(text.encode_utf16()) }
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
        let mut units = match *self {
            Self::Latin1(bytes) => return f.write_str(&mem::decode_latin1(bytes)),
            Self::Utf16(units) => units,
        };
        let mut buffer = [0; UTF8_PIECE];
        let piece = str::from_utf8_mut(&mut buffer).expect("zeros are UTF-8");
        while !units.is_empty() {
            let (read, written) = mem::convert_utf16_to_str_partial(units, piece);
            f.write_str(&piece[..written])?;
            units = &units[read..];
        }
        Ok(())
    }
}
