//! The values that a graph's constants and the oracle's words stand for.

use fanjet_runtime::{PropertyKey, Value};
use fanjet_typefeedback::Word;

use crate::heap;

#[allow(unsafe_code)]
fn unchecked(bits: u64) -> Value {
    // SAFETY: such bits come only from values that the compilation holds, or has found in this slice.
    unsafe { Value::from_bits(bits) }
}

/// The value of a tagged constant, or of a word of feedback. Only a slice may ask for a cell.
pub(crate) fn value_of(bits: u64) -> Value {
    let value = unchecked(bits);
    assert!(!value.is_cell() || heap::is_lent(), "a pass that runs without the heap has looked at a cell");
    value
}

/// The value of a tagged constant, unless it is a cell.
pub(crate) fn immediate_of(bits: u64) -> Option<Value> {
    Some(unchecked(bits)).filter(|value| !value.is_cell())
}

/// The key that feedback holds as `word`.
pub(crate) fn key_of(word: Word) -> Option<PropertyKey> {
    let value = value_of(word.0);
    match value.as_int() {
        Some(index) => Some(PropertyKey::from_index(index as u32)),
        None => PropertyKey::from_value(value),
    }
}
