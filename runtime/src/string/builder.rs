//! Builds a string piece by piece.

use super::{Chars, JsString};
use crate::{JsResult, Vm};

/// So short a string is left to the checks that every allocation has.
const UNCHECKED_LENGTH: usize = 1 << 12;
/// Most results fit in this, and so never move.
const FIRST_CAPACITY: usize = 96;

/// A growing string that stays Latin-1 for as long as it can.
///
/// [`Self::push_string`] and [`Self::finish`] enforce the limits on length and memory. A loop that adds an unbounded
/// amount in another way must call [`Self::poll`].
#[derive(Default)]
pub struct StringBuilder {
    narrow: Vec<u8>,
    /// Once it is not empty, it holds everything.
    wide: Vec<u16>,
}

impl StringBuilder {
    /// An empty builder.
    pub fn new() -> Self {
        Self::with_capacity(FIRST_CAPACITY)
    }

    /// An empty builder with room for `length` Latin-1 code units.
    pub fn with_capacity(length: usize) -> Self {
        Self { narrow: Vec::with_capacity(length), wide: Vec::new() }
    }

    /// The number of code units so far.
    #[inline]
    pub fn len(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    /// Whether nothing has been added.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The code units so far.
    #[inline]
    pub fn chars(&self) -> Chars<'_> {
        if self.wide.is_empty() { Chars::Latin1(&self.narrow) } else { Chars::Utf16(&self.wide) }
    }

    /// Keeps only the first `length` code units.
    pub fn truncate(&mut self, length: usize) {
        self.narrow.truncate(length);
        self.wide.truncate(length);
    }

    /// Adds one code unit.
    #[inline]
    pub fn push_unit(&mut self, unit: u16) {
        match u8::try_from(unit) {
            Ok(byte) if self.wide.is_empty() => self.narrow.push(byte),
            _ => self.widened().push(unit),
        }
    }

    /// Adds a code point, which may be a lone surrogate.
    pub fn push_code_point(&mut self, code_point: u32) {
        match char::from_u32(code_point) {
            Some(char) => self.push(char),
            None => self.push_unit(code_point as u16),
        }
    }

    /// Adds a character.
    #[inline]
    pub fn push(&mut self, char: char) {
        for &unit in char.encode_utf16(&mut [0; 2]).iter() {
            self.push_unit(unit);
        }
    }

    /// Adds `text`.
    #[inline]
    pub fn push_str(&mut self, text: &str) {
        if text.is_ascii() {
            self.push_chars(Chars::Latin1(text.as_bytes()));
        } else {
            for unit in text.encode_utf16() {
                self.push_unit(unit);
            }
        }
    }

    /// Adds `chars`.
    #[inline]
    pub fn push_chars(&mut self, chars: Chars<'_>) {
        match chars {
            Chars::Latin1(&[]) => {}
            Chars::Latin1(&[byte]) if self.wide.is_empty() => self.narrow.push(byte),
            Chars::Latin1(bytes) if self.wide.is_empty() => self.narrow.extend_from_slice(bytes),
            Chars::Latin1(bytes) => self.wide.extend(bytes.iter().map(|&byte| u16::from(byte))),
            Chars::Utf16(units) if self.wide.is_empty() && chars.fits_latin1() => {
                self.narrow.extend(units.iter().map(|&unit| unit as u8));
            }
            Chars::Utf16(units) => self.widened().extend_from_slice(units),
        }
    }

    /// Adds `string`, unless the result would be too long.
    #[inline]
    pub fn push_string(&mut self, vm: &mut Vm, string: JsString) -> JsResult<()> {
        self.check_room(vm, string.len())?;
        self.push_chars(string.chars(vm));
        Ok(())
    }

    /// Fails if a string of these code units and `more` would be too long, or would not fit the heap. May collect.
    #[inline]
    pub fn check_room(&self, vm: &mut Vm, more: usize) -> JsResult<()> {
        let length = self.len() + more;
        if length <= UNCHECKED_LENGTH {
            return Ok(());
        }
        vm.check_string_length(length)?;
        vm.ensure_room(if self.wide.is_empty() { length } else { length * size_of::<u16>() })
    }

    /// Enforces the limits, and serves interrupts.
    #[inline]
    pub fn poll(&self, vm: &mut Vm) -> JsResult<()> {
        self.check_room(vm, 0)?;
        vm.poll()
    }

    /// The string, unless it is too long.
    pub fn finish(&self, vm: &mut Vm) -> JsResult<JsString> {
        self.check_room(vm, 0)?;
        Ok(vm.string_from_chars(self.chars()))
    }

    #[inline]
    fn widened(&mut self) -> &mut Vec<u16> {
        if !self.narrow.is_empty() {
            self.wide.reserve(self.narrow.capacity());
            self.wide.extend(std::mem::take(&mut self.narrow).into_iter().map(u16::from));
        }
        &mut self.wide
    }
}

impl std::fmt::Write for StringBuilder {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.push_str(text);
        Ok(())
    }
}
