//! Scans of dense elements for a value.

use std::cell::Cell;
use std::ops::Range;

use super::{Array, MAY_HOLD_DOUBLES, MAY_HOLD_NON_NUMBERS};
use crate::{JsString, Value, Vm};

/// This many words are compared without a branch between them, which the compiler does in vector registers.
const LANES: usize = 8;
/// A scan cannot be interrupted, so each of its comparisons must be short.
const MAX_STRING_LENGTH: usize = 256;

/// What a scan looks for, as the built-in of that name does.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are the description")]
pub enum Search {
    IndexOf,
    LastIndexOf,
    Includes,
}

impl Search {
    #[inline(always)]
    fn scan(self, elements: &[Cell<Value>], mut matches: impl FnMut(Value) -> bool) -> Option<usize> {
        if self == Self::LastIndexOf {
            return elements.iter().rposition(|element| matches(element.get()));
        }
        elements.iter().position(|element| matches(element.get()))
    }

    #[inline]
    fn scan_for_bits(self, elements: &[Cell<Value>], wanted: Value) -> Option<usize> {
        let is_miss = |chunk: &&[Cell<Value>; LANES]| !chunk.iter().fold(false, |any, it| any | (it.get() == wanted));
        let skipped = match self {
            Self::LastIndexOf => 0,
            _ => LANES * elements.as_chunks().0.iter().take_while(is_miss).count(),
        };
        Some(skipped + self.scan(&elements[skipped..], |element| element == wanted)?)
    }

    /// Strings keep their hashes, so a list that is searched again is told apart without reading its characters.
    fn scan_for_string(self, vm: &mut Vm, elements: &[Cell<Value>], wanted: JsString) -> Option<usize> {
        let length = wanted.len();
        let hash = wanted.hash_code(vm);
        self.scan(
            elements,
            #[inline(always)]
            |element| {
                let Some(string) = element.as_string() else { return false };
                // Lengths alone agree too often for a branch to be foreseen.
                let known_hash = string.fields().hash.get();
                let may_be_equal = (string.len() == length) & ((known_hash == hash) | (known_hash == 0));
                may_be_equal && is_equal_after_hashing(vm, string, wanted)
            },
        )
    }
}

#[inline(never)]
fn is_equal_after_hashing(vm: &mut Vm, string: JsString, wanted: JsString) -> bool {
    string.hash_code(vm) == wanted.hash_code(vm) && string.equals(vm, wanted)
}

impl Array {
    /// Looks for `wanted` in `range` of an array that [reads densely](Self::reads_densely). Gives its index or -1, or
    /// nothing if comparing with it could take long.
    #[inline]
    pub fn try_search(self, vm: &mut Vm, search: Search, range: Range<usize>, wanted: Value) -> Option<i32> {
        let elements = &self.fields().indexed.dense()[range.clone()];
        let is_includes = search == Search::Includes;
        let found = if let Some(number) = wanted.as_number() {
            if self.flags() & MAY_HOLD_DOUBLES == 0 {
                // Adding zero turns -0 into 0.
                search.scan_for_bits(elements, Value::number(number + 0.0))
            } else if number.is_nan() && is_includes {
                search.scan(elements, |element| element.as_number().is_some_and(f64::is_nan))
            } else {
                search.scan(elements, |element| element.as_number() == Some(number))
            }
        } else if wanted.is_undefined() && is_includes {
            search.scan(elements, |element| element.is_undefined() || element.is_hole())
        } else if self.flags() & MAY_HOLD_NON_NUMBERS == 0 {
            None
        } else if let Some(string) = wanted.as_string() {
            if string.len() > MAX_STRING_LENGTH {
                return None;
            }
            search.scan_for_string(vm, elements, string)
        } else if wanted.is_bigint() {
            return None;
        } else {
            search.scan_for_bits(elements, wanted)
        };
        // The buffer's owner keeps the elements.
        crate::keep_alive(self);
        Some(found.map_or(-1, |offset| (range.start + offset) as i32))
    }
}
