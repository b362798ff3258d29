//! The values that a graph's constants and the oracle's words stand for.

use fanjet_runtime::{PropertyKey, Value};
use fanjet_typefeedback::Word;

/// The value of a tagged constant, or of a word of feedback.
#[allow(unsafe_code)]
pub(crate) fn value_of(bits: u64) -> Value {
    // SAFETY: such bits come only from values that this compilation has seen, and nothing is collected during one.
    unsafe { Value::from_bits(bits) }
}

/// The key that feedback holds as `word`.
pub(crate) fn key_of(word: Word) -> Option<PropertyKey> {
    let value = value_of(word.0);
    match value.as_int() {
        Some(index) => Some(PropertyKey::from_index(index as u32)),
        None => PropertyKey::from_value(value),
    }
}
