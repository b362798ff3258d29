//! Big integers to and from floats and num-bigint's integers.

use std::cmp::Ordering;

use num_bigint::{BigInt as Integer, BigUint, Sign};
use num_traits::FromPrimitive;

use super::{BigInt, limbs};
use crate::{JsResult, Vm};

/// Each float of a smaller magnitude has a whole part that fits a signed word.
const WORD_LIMIT: f64 = (1_u64 << 63) as f64;

impl BigInt {
    /// A copy of the integer.
    pub fn to_integer(self) -> Integer {
        Integer::from_biguint(if self.is_negative() { Sign::Minus } else { Sign::Plus }, self.to_magnitude())
    }

    pub(super) fn to_magnitude(self) -> BigUint {
        BigUint::new(self.limbs().iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
    }

    /// NumberToBigInt (21.2.1.1.1), or nothing if `number` is no integer.
    pub fn from_f64(vm: &mut Vm, number: f64) -> Option<Self> {
        if number.abs() < WORD_LIMIT {
            return (number as i64 as f64 == number).then(|| vm.new_bigint64(number as i64));
        }
        Integer::from_f64(number).map(|integer| vm.new_bigint(integer))
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        let magnitude = match *self.limbs() {
            [] => 0.0,
            [only] => only as f64,
            [ref rest @ .., next, top] => {
                // Two limbs have more bits than a float keeps, so their lowest can stand for all that lie below it.
                let has_more = rest.iter().any(|&limb| limb != 0);
                libm::scalbn(limbs::join(top, next | u64::from(has_more)) as f64, 64 * rest.len() as i32)
            }
        };
        if self.is_negative() { -magnitude } else { magnitude }
    }

    /// Its order with a number, unless that is NaN.
    pub fn compare_with_number(self, number: f64) -> Option<Ordering> {
        // Rounding keeps the order, so only a tie can hide a difference.
        let order = self.to_f64().partial_cmp(&number)?;
        if order.is_ne() || self.bits() <= f64::MANTISSA_DIGITS.into() {
            return Some(order);
        }
        match Integer::from_f64(number) {
            Some(whole) => Some(self.to_integer().cmp(&whole)),
            None => 0.0.partial_cmp(&number),
        }
    }
}

impl Vm {
    /// A big integer that is known to be within [`BigInt::MAX_BITS`].
    pub fn new_bigint(&mut self, value: impl Into<Integer>) -> BigInt {
        let value = value.into();
        let digits = value.iter_u64_digits();
        BigInt::build(self, value.sign() == Sign::Minus, digits.len(), [], |magnitude, []| {
            for (limb, digit) in magnitude.iter_mut().zip(digits) {
                *limb = digit;
            }
        })
    }

    /// A big integer, or a RangeError if it is too large.
    pub fn try_new_bigint(&mut self, value: Integer) -> JsResult<BigInt> {
        if value.bits() > BigInt::MAX_BITS {
            return Err(self.bigint_too_large());
        }
        Ok(self.new_bigint(value))
    }
}
