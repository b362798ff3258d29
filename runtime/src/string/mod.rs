//! Strings: Latin-1 or UTF-16, held inline, as a slice of another string, or as a rope that is flattened on demand.

mod atoms;
mod builder;
mod chars;
mod iteration;
mod rope;

use std::cell::Cell;
use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;
use std::slice;

use fanjet_heap::{Header, SizeClass};

pub(crate) use self::atoms::Atoms;
pub use self::atoms::MAX_COMPARED_ATOM;
pub use self::builder::StringBuilder;
pub use self::chars::{Chars, is_whitespace};
use crate::cell::handle;
use crate::{CellKind, JsResult, Throw, Tracer, Vm};

/// The code units are 16 bits wide. They may still all fit in Latin-1, except in an atom.
pub const TWO_BYTE: u8 = 1;
/// The string is in the atom table.
pub const ATOM: u8 = 2;
/// The string is an atom that spells an array index.
pub const INDEX_ATOM: u8 = 4;
/// The string has links instead of inline code units.
pub const LINKED: u8 = 8;
/// The cell holds the code units of flattened ropes, has room for more after them, and is never a value itself.
const GROWABLE: u8 = 0x10;
/// The string's `data` points into its atom, which it keeps alive, and no longer changes. Every atom has this too.
pub const KNOWS_ATOM: u8 = 0x20;
/// Counts the comparisons that knowing the atom would have saved.
const COMPARISONS: u8 = 0xC0;

/// Shorter results of concatenation and slicing are copied: that takes no more room than the links would.
pub const MIN_LINKED_LENGTH: usize = 24;

/// How many Latin-1 code units the smallest cell has room for.
const WORD: usize = size_of::<u64>();
const _: () = assert!(SizeClass::of(size_of::<StringCell>()).unwrap().size() >= size_of::<StringCell>() + WORD);

#[repr(C)]
pub(crate) struct StringCell {
    header: Header,
    pub(crate) length: Cell<u32>,
    /// Zero until it is computed.
    pub(crate) hash: Cell<u32>,
    /// Null in a rope.
    pub(crate) data: Cell<*const u8>,
}

/// What follows the fields of a rope (its halves) or of a slice (the string that owns the code units, and nothing).
pub(crate) type Links = [Cell<Option<JsString>>; 2];

handle! {
    /// An immutable sequence of UTF-16 code units. `==` compares identity; see [`JsString::equals`].
    pub JsString => StringCell
}

impl JsString {
    /// The most code units that a string may have. Its size in bytes and its length both fit an int32.
    pub const MAX_LENGTH: usize = (1 << 29) - 24;

    /// The number of code units.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.fields().length.get() as usize
    }

    /// Whether there are no code units.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    fn flags(self) -> u8 {
        self.0.header().flags.get()
    }

    /// Whether the code units are 16 bits wide.
    #[inline]
    pub fn is_two_byte(self) -> bool {
        self.flags() & TWO_BYTE != 0
    }

    /// Whether this is the one interned string with its text.
    #[inline]
    pub fn is_atom(self) -> bool {
        self.flags() & ATOM != 0
    }

    /// Whether this string is itself a property key.
    #[inline(always)]
    pub(crate) fn is_name(self) -> bool {
        self.flags() & (ATOM | INDEX_ATOM) == ATOM
    }

    #[inline]
    fn tail(self) -> *mut u8 {
        (self.0.address() + size_of::<StringCell>()) as *mut u8
    }

    #[inline]
    fn links<'a>(self) -> Option<&'a Links> {
        // SAFETY: a linked string was allocated with links after its fields.
        (self.flags() & LINKED != 0).then(|| unsafe { &*self.tail().cast::<Links>() })
    }

    /// The code units, unless this is a rope.
    #[inline(always)]
    pub fn flat_chars(&self) -> Option<Chars<'_>> {
        self.unbounded_chars()
    }

    #[inline(always)]
    fn unbounded_chars<'a>(self) -> Option<Chars<'a>> {
        let data = self.fields().data.get();
        // SAFETY: `data` points at `length` immutable units inside a cell, which a pointer into it keeps alive.
        (!data.is_null()).then(|| unsafe {
            if self.is_two_byte() {
                Chars::Utf16(slice::from_raw_parts(data.cast(), self.len()))
            } else {
                Chars::Latin1(slice::from_raw_parts(data, self.len()))
            }
        })
    }

    /// The code units. Like a handle, they stay valid while they are held in a local variable.
    #[inline(always)]
    pub fn chars(&self, vm: &mut Vm) -> Chars<'_> {
        self.flat_chars().unwrap_or_else(|| self.flatten(vm))
    }

    /// Writes `range` of an inline string from pieces that come last to first, and makes its end the length.
    ///
    /// The cell must have room for the range, and no string may have any unit in it.
    #[inline(always)]
    fn fill<'a>(self, range: Range<usize>, mut pieces: impl Iterator<Item = Chars<'a>>) {
        self.fields().length.set(range.end as u32);
        self.fields().data.set(self.tail());
        let mut end = range.end;
        while end > range.start
            && let Some(piece) = pieces.next()
        {
            assert!(piece.len() <= end - range.start);
            end -= piece.len();
            self.write(end, piece);
        }
    }

    /// Copies `piece` into an inline string that is being made, from `start` on.
    #[inline(always)]
    fn write(self, start: usize, piece: Chars<'_>) {
        assert!(start + piece.len() <= self.len());
        if self.is_two_byte() {
            // SAFETY: the place is inside the cell, and nothing refers to it yet.
            piece.copy_wide(unsafe { slice::from_raw_parts_mut(self.tail().cast::<u16>().add(start), piece.len()) });
        } else {
            // SAFETY: as above.
            piece.copy_narrow(unsafe { slice::from_raw_parts_mut(self.tail().add(start), piece.len()) });
        }
    }

    /// The code unit at `index`, if there is one.
    #[inline]
    pub fn unit_at(self, vm: &mut Vm, index: usize) -> Option<u16> {
        self.chars(vm).get(index)
    }

    /// The code units in `range`, which must be in bounds.
    #[inline(always)]
    pub fn substring(self, vm: &mut Vm, range: Range<usize>) -> Self {
        if range.len() == self.len() {
            return self;
        }
        match self.chars(vm).slice(range.clone()) {
            Chars::Latin1(bytes) if bytes.len() <= WORD => vm.string_from_word(self.word_at(range), bytes.len()),
            chars => self.copy_or_share(vm, chars),
        }
    }

    /// Up to [`WORD`] code units of a flat Latin-1 string, as the low bytes of a word. Nothing here branches on how
    /// many there are, which a processor could not predict.
    #[inline(always)]
    fn word_at(self, range: Range<usize>) -> u64 {
        let window = range.start.min(self.len().saturating_sub(WORD));
        // SAFETY: the window is within the string, unless that is shorter than a word. It is then no slice, so its
        // units start a cell's tail, and the smallest tail is a word.
        let word = u64::from_le(unsafe { self.fields().data.get().add(window).cast::<u64>().read_unaligned() });
        let mask = !u64::MAX.unbounded_shl(8 * range.len() as u32);
        word.unbounded_shr(8 * (range.start - window) as u32) & mask
    }

    /// Whether it is flat, Latin-1 and fits a word.
    #[inline(always)]
    fn is_word(self) -> bool {
        self.len() <= WORD && !self.is_two_byte() && !self.fields().data.get().is_null()
    }

    /// The string of `chars`, which are some of this string's present code units.
    fn copy_or_share(self, vm: &mut Vm, chars: Chars<'_>) -> Self {
        // Wide text is mostly words that are not.
        if let Chars::Utf16(units) = chars
            && let Some(word) = narrow_word(units)
        {
            return vm.string_from_word(word, units.len());
        }
        if chars.len() < MIN_LINKED_LENGTH {
            return vm.string_from_chars(chars);
        }
        let owner = match (self.known_atom(), self.links()) {
            (Some(atom), _) => Some(atom),
            (None, Some([owner, _])) => owner.get(),
            (None, None) => Some(self),
        };
        let slice = vm.linked_string(chars.len(), self.flags() & TWO_BYTE, [owner, None]);
        slice.fields().data.set(match chars {
            Chars::Latin1(bytes) => bytes.as_ptr(),
            Chars::Utf16(units) => units.as_ptr().cast(),
        });
        slice
    }

    /// Whether both have the same code units.
    #[inline]
    pub fn equals(self, vm: &mut Vm, other: Self) -> bool {
        if self == other {
            return true;
        }
        if self.flags() & other.flags() & KNOWS_ATOM != 0 {
            return self.fields().data.get() == other.fields().data.get();
        }
        self.len() == other.len() && self.chars(vm) == other.chars(vm)
    }

    /// The order of the two by code units.
    pub fn compare(self, vm: &mut Vm, other: Self) -> Ordering {
        self.chars(vm).cmp(&other.chars(vm))
    }

    /// A hash of the code units, whatever their width. It is computed once.
    #[inline]
    pub fn hash_code(self, vm: &mut Vm) -> u32 {
        let hash = &self.fields().hash;
        if hash.get() == 0 {
            hash.set(self.chars(vm).hash_code());
        }
        hash.get()
    }

    #[inline(always)]
    pub(crate) fn trace_contents(self, tracer: &mut Tracer) {
        if !self.is_atom()
            && let Some(atom) = self.known_atom()
        {
            tracer.cell(atom.0);
        }
        for link in self.links().into_iter().flatten() {
            if let Some(string) = link.get() {
                tracer.cell(string.0);
            }
        }
    }
}

/// `units` as the low bytes of a word, if they fit.
#[inline]
fn narrow_word(units: &[u16]) -> Option<u64> {
    if units.len() > WORD {
        return None;
    }
    units.iter().rev().try_fold(0, |word, &unit| Some(word << 8 | u64::from(u8::try_from(unit).ok()?)))
}

/// Writes the text, with U+FFFD for each lone surrogate.
impl fmt::Display for JsString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(chars) = self.flat_chars() {
            return chars.fmt(f);
        }
        let mut units: Vec<u16> = self.pieces_reversed().flat_map(|piece| piece.iter().rev()).collect();
        units.reverse();
        Chars::Utf16(&units).fmt(f)
    }
}

impl Vm {
    /// A string of `text`.
    pub fn new_string(&mut self, text: &str) -> JsString {
        if text.is_ascii() {
            return self.string_from_latin1(text.as_bytes());
        }
        let mut units = vec![0; text.len()];
        let length = encoding_rs::mem::convert_str_to_utf16(text, &mut units);
        self.string_from_utf16(&units[..length])
    }

    /// A string of Latin-1 `bytes`.
    #[inline]
    pub fn string_from_latin1(&mut self, bytes: &[u8]) -> JsString {
        self.string_from_chars(Chars::Latin1(bytes))
    }

    /// A string of UTF-16 `units`, narrowed if they allow it.
    #[inline]
    pub fn string_from_utf16(&mut self, units: &[u16]) -> JsString {
        self.string_from_chars(Chars::Utf16(units))
    }

    /// A copy of `chars`, narrowed if they allow it.
    #[inline]
    pub fn string_from_chars(&mut self, chars: Chars<'_>) -> JsString {
        match chars.len() {
            0 => self.empty_string(),
            1 => self.unit_string(chars.at(0)),
            _ => self.copy_chars(chars),
        }
    }

    /// A copy of a few short `pieces` in a row, narrowed if they allow it.
    pub fn string_from_pieces<const COUNT: usize>(&mut self, pieces: [Chars<'_>; COUNT]) -> JsString {
        let length = pieces.iter().map(|piece| piece.len()).sum();
        let is_two_byte = !pieces.iter().all(|piece| piece.fits_latin1());
        self.join_pieces(length, is_two_byte, || pieces.into_iter().rev())
    }

    /// The string of the `length` low bytes of `word`, whose others are zero.
    #[inline(always)]
    fn string_from_word(&mut self, word: u64, length: usize) -> JsString {
        if length <= 1 {
            return if length == 0 { self.empty_string() } else { self.unit_string(word as u16) };
        }
        let string = JsString(self.allocate(size_of::<StringCell>() + WORD, CellKind::String, 0));
        string.fill(0..length, std::iter::empty());
        // SAFETY: the cell is new, and has room for a word.
        unsafe { string.tail().cast::<u64>().write(word.to_le()) };
        string
    }

    /// A Latin-1 string of `length` code units, which `write` fills in.
    #[inline]
    pub fn latin1_string_with(&mut self, length: usize, write: impl FnOnce(&mut [u8])) -> JsString {
        if length <= 1 {
            let bytes = &mut [0][..length];
            write(bytes);
            return self.string_from_latin1(bytes);
        }
        let string = self.join_pieces(length, false, std::iter::empty);
        // SAFETY: the cell is new, and has room for `length` bytes.
        write(unsafe { slice::from_raw_parts_mut(string.tail(), length) });
        string
    }

    /// The string with no code units.
    #[inline]
    pub fn empty_string(&self) -> JsString {
        self.names.empty.as_atom().expect("the empty name is an atom")
    }

    /// The string of one code unit.
    #[inline]
    pub fn unit_string(&mut self, unit: u16) -> JsString {
        match self.single_characters.get(usize::from(unit)).and_then(|atom| atom.as_string()) {
            Some(atom) => atom,
            None => self.copy_chars(Chars::Utf16(&[unit])),
        }
    }

    /// Fails if a string of `length` code units would be too long, or could never fit the heap.
    #[inline]
    pub fn check_string_length(&mut self, length: usize) -> JsResult<()> {
        if length > JsString::MAX_LENGTH.min(self.heap.limit()) { Err(self.string_too_long(length)) } else { Ok(()) }
    }

    #[cold]
    fn string_too_long(&mut self, length: usize) -> Throw {
        if length > JsString::MAX_LENGTH {
            self.range_error("Invalid string length")
        } else {
            self.terminate(crate::Termination::HeapLimit)
        }
    }

    fn copy_chars(&mut self, chars: Chars<'_>) -> JsString {
        let string = self.join_pieces(chars.len(), !chars.fits_latin1(), std::iter::empty);
        string.write(0, chars);
        string
    }

    /// An inline string of pieces that come last to first and have `length` units in all.
    #[inline(always)]
    fn join_pieces<'a, I>(&mut self, length: usize, two_byte: bool, pieces: impl FnOnce() -> I) -> JsString
    where
        I: Iterator<Item = Chars<'a>>,
    {
        let size = size_of::<StringCell>() + (length << usize::from(two_byte));
        let string = JsString(self.allocate(size, CellKind::String, if two_byte { TWO_BYTE } else { 0 }));
        string.fill(0..length, pieces());
        string
    }

    #[inline]
    fn linked_string(&mut self, length: usize, width: u8, links: [Option<JsString>; 2]) -> JsString {
        let size = size_of::<StringCell>() + size_of::<Links>();
        let string = JsString(self.allocate(size, CellKind::String, width | LINKED));
        string.fields().length.set(length as u32);
        for (place, link) in string.links().into_iter().flatten().zip(links) {
            place.set(link);
        }
        string
    }
}
