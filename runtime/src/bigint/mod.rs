//! Arbitrary-precision integers as cells.

pub(crate) mod steps;

use num_bigint::{BigInt as Integer, Sign};

use crate::cell::handle;
use crate::gc::DataCell;
use crate::hash::hash_words;
use crate::{CellKind, JsResult, JsString, Throw, Trace, Tracer, Vm, keep_alive};

handle! {
    /// An immutable big integer.
    pub BigInt => DataCell<Integer>
}

impl BigInt {
    /// The most bits that a value may have.
    pub const MAX_BITS: u64 = fanjet_bytecode::MAX_BIGINT_BITS;

    /// The integer.
    #[inline]
    pub fn get(&self) -> &Integer {
        self.fields().data()
    }

    /// The integer modulo 2^64.
    pub fn to_u64_wrapping(self) -> u64 {
        let low = self.get().iter_u64_digits().next().unwrap_or(0);
        if self.get().sign() == Sign::Minus { low.wrapping_neg() } else { low }
    }

    /// A hash that equal integers share.
    pub fn hash_code(self) -> u32 {
        hash_words(self.get().sign() as usize, self.get().iter_u64_digits())
    }

    /// BigInt::toString (6.1.6.2.21)
    pub fn to_string_in(self, vm: &mut Vm, radix: u32) -> JsResult<JsString> {
        let mut text = steps::print(self.get().magnitude(), radix, &mut || vm.poll())?;
        // A poll may collect, and a pointer to the digits does not keep their cell.
        keep_alive(self);
        if self.get().sign() == Sign::Minus {
            text.insert(0, '-');
        }
        Ok(vm.new_string(&text))
    }
}

// SAFETY: an integer holds no handle.
unsafe impl Trace for Integer {
    fn trace(&self, _: &mut Tracer) {}

    fn external_size(&self) -> usize {
        self.bits().div_ceil(8) as usize
    }
}

impl Vm {
    /// A big integer that is known to be within [`BigInt::MAX_BITS`].
    pub fn new_bigint(&mut self, value: impl Into<Integer>) -> BigInt {
        BigInt(self.allocate_data(CellKind::BigInt, value.into()))
    }

    /// A big integer, or a RangeError if it is too large.
    pub fn try_new_bigint(&mut self, value: Integer) -> JsResult<BigInt> {
        if value.bits() > BigInt::MAX_BITS {
            return Err(self.bigint_too_large());
        }
        Ok(self.new_bigint(value))
    }

    /// Throws the error for a result beyond [`BigInt::MAX_BITS`].
    pub fn bigint_too_large(&mut self) -> Throw {
        self.range_error("Maximum BigInt size exceeded")
    }
}
