//! Interning: the weak table that holds one string, the atom, for each text that is used as a key.

use fanjet_heap::Collection;
use hashbrown::HashTable;

use super::{ATOM, Chars, INDEX_ATOM, JsString};
use crate::{PropertyKey, Vm};

/// Room for the names that every engine starts with.
const INITIAL_CAPACITY: usize = 896;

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
        self.table.find(spread(hash), |atom| atom.flat_chars() == Some(chars)).copied()
    }

    fn insert(&mut self, hash: u32, string: JsString) -> JsString {
        let is_index = string.flat_chars().and_then(Chars::to_array_index).is_some();
        string.0.header().flags.set(string.flags() | ATOM | if is_index { INDEX_ATOM } else { 0 });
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
    /// The atom with this string's text.
    pub fn intern(self, vm: &mut Vm) -> Self {
        if self.is_atom() {
            return self;
        }
        let hash = self.hash_code(vm);
        let chars = self.chars(vm);
        vm.atoms.find(hash, chars).unwrap_or_else(|| {
            // A slice would keep its owner alive, and an atom is always as narrow as it can be.
            let reusable = self.links().is_none() && self.is_two_byte() != chars.fits_latin1();
            let atom = if reusable { self } else { vm.copy_chars(chars) };
            vm.atoms.insert(hash, atom)
        })
    }

    /// The property key with this string's text.
    #[inline]
    pub fn to_key(self, vm: &mut Vm) -> PropertyKey {
        if self.is_name() {
            return PropertyKey(self.into());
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
