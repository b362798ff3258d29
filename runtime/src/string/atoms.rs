//! Interning: the weak table that holds one string, the atom, for each text that is used as a key.
//!
//! Another string with that text learns the atom when it is interned, or has been compared a few times. It then reads
//! the atom's code units in place of its own, so its `data` leads to the atom.

use fanjet_heap::{CellPtr, Collection};
use hashbrown::HashTable;

use super::{ATOM, COMPARISONS, Chars, INDEX_ATOM, JsString, KNOWS_ATOM, StringCell};
use crate::{PropertyKey, Vm};

/// Room for the names that every engine starts with.
const INITIAL_CAPACITY: usize = 896;
/// Comparisons never intern a longer string.
pub const MAX_COMPARED_ATOM: usize = 62;

pub(crate) struct Atoms {
    table: HashTable<JsString>,
    /// The atoms made since the last collection, which are all that a minor one can free.
    young: Vec<JsString>,
}

/// Copies the hash into the high bits, which the table also uses.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn hash_of(atom: &JsString) -> u64 {
    spread(atom.fields().hash.get())
}

impl Atoms {
    pub(crate) fn new() -> Self {
        Self { table: HashTable::with_capacity(INITIAL_CAPACITY), young: Vec::new() }
    }

    #[inline]
    fn find(&self, hash: u32, chars: Chars<'_>) -> Option<JsString> {
        self.table
            .find(spread(hash), |atom| atom.fields().hash.get() == hash && atom.flat_chars() == Some(chars))
            .copied()
    }

    fn insert(&mut self, hash: u32, string: JsString) -> JsString {
        let is_index = string.flat_chars().and_then(Chars::to_array_index).is_some();
        string.0.header().flags.set(string.flags() | ATOM | KNOWS_ATOM | if is_index { INDEX_ATOM } else { 0 });
        string.fields().hash.set(hash);
        self.table.insert_unique(spread(hash), string, hash_of);
        self.young.push(string);
        string
    }

    pub(crate) fn sweep(&mut self, collection: Collection) {
        if collection == Collection::Full {
            self.young.clear();
            self.table.retain(|atom| atom.0.is_marked());
        }
        for dead in self.young.drain(..).filter(|atom| !atom.0.is_marked()) {
            if let Ok(entry) = self.table.find_entry(hash_of(&dead), |&atom| atom == dead) {
                entry.remove();
            }
        }
    }
}

impl JsString {
    /// The atom with this string's text, if that needs no search.
    #[inline(always)]
    pub fn known_atom(self) -> Option<Self> {
        if self.flags() & KNOWS_ATOM == 0 {
            return None;
        }
        // SAFETY: `data` is the start of an atom's code units, which follow its fields. The string keeps it alive.
        Some(Self(unsafe { CellPtr::from_address(self.fields().data.get() as usize - size_of::<StringCell>()) }))
    }

    /// Remembers that `atom` has the text of this flat string.
    ///
    /// The old code units stay alive, and the width stays the same, since native code may have loaded either.
    #[inline]
    fn learn_atom(self, vm: &mut Vm, atom: Self) {
        if self.is_two_byte() == atom.is_two_byte() {
            self.0.header().flags.set(self.flags() | KNOWS_ATOM);
            self.fields().hash.set(atom.fields().hash.get());
            self.fields().data.set(atom.tail());
            vm.write_barrier(self.0);
        }
    }

    /// The atom with this string's text.
    #[inline]
    pub fn intern(self, vm: &mut Vm) -> Self {
        self.known_atom().unwrap_or_else(|| self.find_or_make_atom(vm))
    }

    fn find_or_make_atom(self, vm: &mut Vm) -> Self {
        let hash = self.hash_code(vm);
        let chars = self.chars(vm);
        let atom = vm.atoms.find(hash, chars).unwrap_or_else(|| {
            // A slice would keep its owner alive, and an atom is always as narrow as it can be.
            let reusable = self.links().is_none() && self.is_two_byte() != chars.fits_latin1();
            let atom = if reusable { self } else { vm.copy_chars(chars) };
            vm.atoms.insert(hash, atom)
        });
        if atom != self {
            self.learn_atom(vm, atom);
        }
        atom
    }

    /// The atom with this string's text, if there is one. It is for comparing with atoms.
    pub(crate) fn find_atom(self, vm: &mut Vm) -> Option<Self> {
        let hash = self.hash_code(vm);
        let chars = self.chars(vm);
        let found = vm.atoms.find(hash, chars);
        match found {
            Some(atom) if atom == self => {}
            Some(atom) => self.learn_atom(vm, atom),
            None => self.note_comparison(vm),
        }
        found
    }

    /// As [`Self::equals`], for a place where the same strings may well come again.
    #[inline]
    pub(crate) fn equals_and_learns(self, vm: &mut Vm, other: Self) -> bool {
        let is_equal = self.equals(vm, other);
        for (string, counterpart) in [(self, other), (other, self)] {
            match (string.known_atom(), counterpart.known_atom()) {
                (Some(_), _) => {}
                (None, Some(atom)) if is_equal => string.learn_atom(vm, atom),
                (None, _) => string.note_comparison(vm),
            }
        }
        is_equal
    }

    /// Interning costs as much as several comparisons, and most strings are not compared that often.
    #[inline]
    fn note_comparison(self, vm: &mut Vm) {
        const ONE: u8 = 1 << COMPARISONS.trailing_zeros();
        if self.flags() & COMPARISONS != COMPARISONS {
            self.0.header().flags.set(self.flags() + ONE);
        } else if self.len() <= MAX_COMPARED_ATOM && !self.is_two_byte() {
            self.intern(vm);
        }
    }

    /// The property key with this string's text.
    #[inline]
    pub fn to_key(self, vm: &mut Vm) -> PropertyKey {
        if let Some(atom) = self.known_atom()
            && atom.is_name()
        {
            return PropertyKey(atom.into());
        }
        match self.chars(vm).to_array_index() {
            Some(index) => PropertyKey::from_index(index),
            None => PropertyKey(self.intern(vm).into()),
        }
    }
}

impl Vm {
    /// The atom for `chars`.
    pub fn atom_from_chars(&mut self, chars: Chars<'_>) -> JsString {
        let hash = chars.hash_code();
        self.atoms.find(hash, chars).unwrap_or_else(|| {
            let atom = self.copy_chars(chars);
            self.atoms.insert(hash, atom)
        })
    }

    /// The atom of one code point, which may be a lone surrogate.
    #[inline]
    pub fn character_atom(&mut self, code_point: u32) -> JsString {
        if let Ok(byte) = u8::try_from(code_point) {
            return self.unit_string(byte.into());
        }
        let mut units = [code_point as u16, 0];
        let length = char::from_u32(code_point).map_or(1, |character| character.encode_utf16(&mut units).len());
        self.atom_from_chars(Chars::Utf16(&units[..length]))
    }

    /// The atom for `text`.
    pub fn atom(&mut self, text: &str) -> JsString {
        if text.is_ascii() {
            self.atom_from_chars(Chars::Latin1(text.as_bytes()))
        } else {
            self.new_string(text).intern(self)
        }
    }

    /// The property key for `chars`.
    pub fn key_from_chars(&mut self, chars: Chars<'_>) -> PropertyKey {
        match chars.to_array_index() {
            Some(index) => PropertyKey::from_index(index),
            None => PropertyKey(self.atom_from_chars(chars).into()),
        }
    }

    /// The property key for `text`. The commonest are ready in [`Vm::names`].
    pub fn key(&mut self, text: &str) -> PropertyKey {
        self.atom(text).to_key(self)
    }
}
