//! The keys of a `Map` or a `Set`.

use crate::{Value, Vm, hash_word};

/// A value in the form in which keys are compared (24.5.1 CanonicalizeKeyedCollectionKey), with its hash.
#[derive(Clone, Copy)]
pub struct Key {
    /// The canonical value.
    pub value: Value,
    pub(super) hash: u32,
}

impl Key {
    /// Equal keys get equal bits, except for strings, which are flattened, and big integers.
    #[inline(always)]
    pub fn new(vm: &mut Vm, mut value: Value) -> Self {
        if let Some(string) = value.as_string() {
            string.chars(vm);
            return Self { value, hash: string.hash_code(vm) };
        }
        if let Some(bigint) = value.as_bigint() {
            return Self { value, hash: bigint.hash_code() };
        }
        // Numbers that SameValueZero (7.2.10) takes for equal must get the same bits. Adding zero turns -0 into 0.
        if !value.is_int()
            && let Some(number) = value.as_number()
        {
            value = if number.is_nan() { Value::NAN } else { Value::number(number + 0.0) };
        }
        Self { value, hash: hash_word(value.bits()) }
    }

    #[inline(always)]
    pub(super) fn matches(self, other: Self) -> bool {
        other.value == self.value || (other.hash == self.hash && same_contents(other.value, self.value))
    }
}

#[inline(never)]
fn same_contents(left: Value, right: Value) -> bool {
    match (left.as_string(), right.as_string()) {
        (Some(left), Some(right)) => left.flat_chars() == right.flat_chars(),
        _ => left.as_bigint().zip(right.as_bigint()).is_some_and(|(left, right)| left.equals(right)),
    }
}
