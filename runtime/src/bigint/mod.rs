//! Arbitrary-precision integers as cells: a sign and the limbs of a magnitude, in the cell itself.

mod convert;
mod limbs;
mod long;
mod short;
pub(crate) mod steps;
mod text;

use std::cmp::Ordering;

use fanjet_bytecode::BinaryOp;
use fanjet_typefeedback::Misfits;

use crate::cell::handle;
use crate::hash::hash_words;
use crate::{CellKind, JsResult, Throw, Vm, keep_alive};

#[repr(C)]
pub(crate) struct BigIntCell {
    header: fanjet_heap::Header,
    /// The number of limbs, negated if the integer is negative.
    pub(crate) size: isize,
    /// The lowest comes first, and the last is not zero. There is always room for one, which in zero is zero.
    pub(crate) limbs: [u64; 0],
}

handle! {
    /// An immutable big integer.
    pub BigInt => BigIntCell
}

impl BigInt {
    /// The most bits that a value may have.
    pub const MAX_BITS: u64 = fanjet_bytecode::MAX_BIGINT_BITS;
    const MAX_LIMBS: usize = (Self::MAX_BITS / u64::BITS as u64) as usize;

    #[inline(always)]
    fn first_limb(self) -> *mut u64 {
        (self.0.address() + size_of::<BigIntCell>()) as *mut u64
    }

    /// The magnitude.
    #[inline(always)]
    fn limbs(&self) -> &[u64] {
        // SAFETY: the cell has that many limbs, and they never change.
        unsafe { std::slice::from_raw_parts(self.first_limb(), self.fields().size.unsigned_abs()) }
    }

    /// Whether it is below zero.
    #[inline(always)]
    pub fn is_negative(self) -> bool {
        self.fields().size < 0
    }

    /// Whether it is zero.
    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.fields().size == 0
    }

    /// How many bits its magnitude has.
    #[inline]
    pub fn bits(self) -> u64 {
        let limbs = self.limbs();
        limbs.last().map_or(0, |last| limbs.len() as u64 * 64 - u64::from(last.leading_zeros()))
    }

    /// `n`, if it is 2^`n`.
    pub fn exact_log2(self) -> Option<u64> {
        let ones: u32 = self.limbs().iter().map(|limb| limb.count_ones()).sum();
        (ones == 1 && !self.is_negative()).then(|| self.bits() - 1)
    }

    /// The integer modulo 2^64.
    #[inline]
    pub fn to_u64_wrapping(self) -> u64 {
        let low = self.limbs().first().copied().unwrap_or(0);
        if self.is_negative() { low.wrapping_neg() } else { low }
    }

    /// The kinds of word that cannot hold it.
    #[inline]
    pub fn misfits(self) -> Misfits {
        let has_top_bit = (self.to_u64_wrapping() as i64) < 0;
        match self.fields().size {
            0 | 1 if has_top_bit => Misfits::SIGNED,
            0 | 1 => Misfits::empty(),
            -1 if has_top_bit => Misfits::UNSIGNED,
            _ => Misfits::all(),
        }
    }

    /// Whether a signed word holds it.
    pub fn fits_i64(self) -> bool {
        !self.misfits().contains(Misfits::SIGNED)
    }

    /// Whether an unsigned word holds it.
    pub fn fits_u64(self) -> bool {
        !self.misfits().contains(Misfits::UNSIGNED)
    }

    /// A hash that equal integers share.
    pub fn hash_code(self) -> u32 {
        hash_words(self.fields().size as usize, self.limbs().iter().copied())
    }

    /// BigInt::equal (6.1.6.2.13)
    #[inline]
    pub fn equals(self, other: Self) -> bool {
        self.compare(other).is_eq()
    }

    /// The order of the two integers.
    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        self.fields().size.cmp(&other.fields().size).then_with(|| {
            let order = limbs::compare(self.limbs(), other.limbs());
            if self.is_negative() { order.reverse() } else { order }
        })
    }

    /// Any arithmetic or bitwise operator (6.1.6.2).
    pub fn apply(self, vm: &mut Vm, op: BinaryOp, right: Self) -> JsResult<Self> {
        match self.apply_quickly(vm, op, right) {
            Some(result) => Ok(result),
            None => long::apply(vm, op, self, right),
        }
    }

    /// The integer whose magnitude `fill` writes over `room` zeros, given the magnitudes of `operands`.
    #[inline(always)]
    fn build<const N: usize>(
        vm: &mut Vm,
        is_negative: bool,
        room: usize,
        operands: [Self; N],
        fill: impl FnOnce(&mut [u64], [&[u64]; N]),
    ) -> Self {
        /// A result that leaves more limbs than this unused moves to a cell that fits it.
        const MAX_SPARE_LIMBS: usize = 32;
        let result = Self(vm.allocate(size_of::<BigIntCell>() + room.max(1) * size_of::<u64>(), CellKind::BigInt, 0));
        // SAFETY: the cell is new, and has that much room.
        let magnitude = unsafe { std::slice::from_raw_parts_mut(result.first_limb(), room) };
        fill(magnitude, operands.each_ref().map(Self::limbs));
        for operand in operands {
            keep_alive(operand);
        }
        let length = limbs::trimmed(magnitude).len();
        let size = if is_negative { -(length as isize) } else { length as isize };
        // SAFETY: nothing else has seen the cell yet.
        unsafe { (*(result.0.address() as *mut BigIntCell)).size = size };
        if room - length > MAX_SPARE_LIMBS { result.with_sign(vm, is_negative) } else { result }
    }

    /// A copy of the magnitude, with a sign.
    #[inline(never)]
    fn with_sign(self, vm: &mut Vm, is_negative: bool) -> Self {
        Self::build(vm, is_negative, self.limbs().len(), [self], |copy, [own]| copy.copy_from_slice(own))
    }

    #[inline(always)]
    fn from_limb(vm: &mut Vm, is_negative: bool, limb: u64) -> Self {
        Self::build(vm, is_negative, 1, [], |magnitude, []| magnitude[0] = limb)
    }
}

impl Vm {
    /// The big integer with the value of a signed word.
    #[inline]
    pub fn new_bigint64(&mut self, value: i64) -> BigInt {
        BigInt::from_limb(self, value < 0, value.unsigned_abs())
    }

    /// The big integer with the value of an unsigned word.
    #[inline]
    pub fn new_biguint64(&mut self, value: u64) -> BigInt {
        BigInt::from_limb(self, false, value)
    }

    /// Throws the error for a result beyond [`BigInt::MAX_BITS`].
    pub fn bigint_too_large(&mut self) -> Throw {
        self.range_error("Maximum BigInt size exceeded")
    }
}
