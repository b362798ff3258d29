//! The operations that take linear time or have a short operand. Each writes its result straight into a new cell.

use fanjet_bytecode::BinaryOp;

use super::BigInt;
use super::limbs::{self, Scratch, TwosComplement};
use crate::Vm;

/// With longer factors, Karatsuba's method makes up for the copies that num-bigint needs.
const MAX_FACTOR_LIMBS: usize = 64;
/// Likewise, for both a divisor and its quotient.
const MAX_DIVISOR_LIMBS: usize = 128;

impl BigInt {
    /// Any arithmetic or bitwise operator, unless it would throw or take long enough to need a poll.
    #[inline(always)]
    pub fn apply_quickly(self, vm: &mut Vm, op: BinaryOp, right: Self) -> Option<Self> {
        let result = match op {
            BinaryOp::Add => self.add(vm, right, right.is_negative()),
            BinaryOp::Sub => self.add(vm, right, !right.is_negative()),
            BinaryOp::Mul => self.multiply(vm, right)?,
            BinaryOp::Div => self.quotient(vm, right)?,
            BinaryOp::Mod => self.remainder(vm, right)?,
            BinaryOp::Exp => self.power(vm, right)?,
            BinaryOp::BitAnd => self.bitwise(vm, right, |left, right| left & right),
            BinaryOp::BitOr => self.bitwise(vm, right, |left, right| left | right),
            BinaryOp::BitXor => self.bitwise(vm, right, |left, right| left ^ right),
            BinaryOp::Shl | BinaryOp::Sar if (op == BinaryOp::Sar) != right.is_negative() => {
                self.shift_right(vm, right.as_count())
            }
            BinaryOp::Shl | BinaryOp::Sar => self.shift_left(vm, right.as_count())?,
            BinaryOp::Shr => return None,
        };
        (result.limbs().len() <= Self::MAX_LIMBS).then_some(result)
    }

    /// The magnitude, or the largest word if it is larger.
    #[inline]
    fn as_count(self) -> u64 {
        match *self.limbs() {
            [] => 0,
            [count] => count,
            _ => u64::MAX,
        }
    }

    /// Adds the magnitude of `other`, or subtracts it.
    fn add(self, vm: &mut Vm, other: Self, subtracts: bool) -> Self {
        if self.is_negative() == subtracts {
            let pair = if self.limbs().len() >= other.limbs().len() { [self, other] } else { [other, self] };
            let room = pair[0].limbs().len() + 1;
            return Self::build(vm, subtracts, room, pair, |sum, [long, short]| limbs::add(sum, long, short));
        }
        let is_smaller = limbs::compare(self.limbs(), other.limbs()).is_lt();
        let pair = if is_smaller { [other, self] } else { [self, other] };
        Self::build(vm, self.is_negative() != is_smaller, pair[0].limbs().len(), pair, |difference, [large, small]| {
            limbs::subtract(difference, large, small)
        })
    }

    fn multiply(self, vm: &mut Vm, other: Self) -> Option<Self> {
        let pair @ [long, short] =
            if self.limbs().len() >= other.limbs().len() { [self, other] } else { [other, self] };
        if short.limbs().len() > MAX_FACTOR_LIMBS {
            return None;
        }
        let is_negative = self.is_negative() != other.is_negative();
        let room = long.limbs().len() + short.limbs().len();
        Some(Self::build(vm, is_negative, room, pair, |product, [long, short]| limbs::multiply(product, long, short)))
    }

    /// The most limbs that a quotient has, unless the division fails or is long.
    #[inline]
    fn quotient_limbs(self, divisor: Self) -> Option<usize> {
        let count = (self.limbs().len() + 1).saturating_sub(divisor.limbs().len());
        (!divisor.is_zero() && count.min(divisor.limbs().len()) <= MAX_DIVISOR_LIMBS).then_some(count)
    }

    fn quotient(self, vm: &mut Vm, divisor: Self) -> Option<Self> {
        let room = self.quotient_limbs(divisor)?;
        if room == 0 {
            return Some(vm.new_bigint64(0));
        }
        let is_negative = self.is_negative() != divisor.is_negative();
        Some(Self::build(vm, is_negative, room, [self, divisor], |quotient, [dividend, divisor]| {
            limbs::divide(dividend, divisor, quotient, &mut [])
        }))
    }

    fn remainder(self, vm: &mut Vm, divisor: Self) -> Option<Self> {
        self.quotient_limbs(divisor)?;
        if limbs::compare(self.limbs(), divisor.limbs()).is_lt() {
            return Some(self);
        }
        let room = divisor.limbs().len();
        Some(Self::build(vm, self.is_negative(), room, [self, divisor], |remainder, [dividend, divisor]| {
            limbs::divide(dividend, divisor, &mut [], remainder)
        }))
    }

    fn power(self, vm: &mut Vm, exponent: Self) -> Option<Self> {
        let count = exponent.as_count();
        if exponent.is_negative() || count.checked_mul(self.bits().max(1))? > 64 * MAX_FACTOR_LIMBS as u64 {
            return None;
        }
        let times = |left: &[u64], right: &[u64]| {
            let mut product = Scratch::from_elem(0, left.len() + right.len());
            limbs::multiply(&mut product, left, right);
            product.truncate(limbs::trimmed(&product).len());
            product
        };
        let mut power = Scratch::from_slice(&[1]);
        for bit in (0..u64::BITS - count.leading_zeros()).rev() {
            power = times(&power, &power);
            if count >> bit & 1 == 1 {
                power = times(&power, self.limbs());
            }
        }
        let is_negative = self.is_negative() && count % 2 == 1;
        Some(Self::build(vm, is_negative, power.len(), [], |result, []| result.copy_from_slice(&power)))
    }

    #[inline(always)]
    fn bitwise(self, vm: &mut Vm, other: Self, apply: impl Fn(u64, u64) -> u64) -> Self {
        let pair @ [long, short] =
            if self.limbs().len() >= other.limbs().len() { [self, other] } else { [other, self] };
        let [long_fill, short_fill] = pair.map(|operand| if operand.is_negative() { u64::MAX } else { 0 });
        let is_negative = apply(long_fill, short_fill) != 0;
        // Where the shorter one's sign alone decides the higher limbs, the longer one's do not matter.
        let decisive = if apply(0, short_fill) == apply(u64::MAX, short_fill) { short } else { long };
        let room = decisive.limbs().len() + usize::from(is_negative);
        Self::build(vm, is_negative, room, pair, |result, [long_limbs, short_limbs]| {
            let mut left = TwosComplement::new(long.is_negative());
            let mut right = TwosComplement::new(short.is_negative());
            let mut back = TwosComplement::new(is_negative);
            for (index, limb) in result.iter_mut().enumerate() {
                *limb = back.convert(apply(
                    left.convert(limbs::at(long_limbs, index)),
                    right.convert(limbs::at(short_limbs, index)),
                ));
            }
        })
    }

    fn shift_left(self, vm: &mut Vm, count: u64) -> Option<Self> {
        if self.is_zero() {
            return Some(self);
        }
        if count > Self::MAX_BITS {
            return None;
        }
        let zeros = (count / 64) as usize;
        Some(Self::build(vm, self.is_negative(), zeros + self.limbs().len() + 1, [self], |result, [own]| {
            result[zeros + own.len()] = limbs::shift_left(&mut result[zeros..], own, (count % 64) as u32);
        }))
    }

    fn shift_right(self, vm: &mut Vm, count: u64) -> Self {
        let is_negative = self.is_negative();
        if count >= self.bits() {
            return vm.new_bigint64(-i64::from(is_negative));
        }
        let dropped = (count / 64) as usize;
        let shift = (count % 64) as u32;
        let room = self.limbs().len() - dropped + usize::from(is_negative);
        Self::build(vm, is_negative, room, [self], |result, [own]| {
            let (lost, kept) = own.split_at(dropped);
            limbs::shift_right(result, kept, shift);
            // The result is rounded down, which is away from zero for a negative number.
            if is_negative && (kept[0].trailing_zeros() < shift || lost.iter().any(|&limb| limb != 0)) {
                limbs::increment(result);
            }
        })
    }

    /// The integer modulo 2^`bits`, as `BigInt.asIntN` or `BigInt.asUintN` gives it. Nothing if that is too large.
    pub fn wrap(self, vm: &mut Vm, bits: u64, signed: bool) -> Option<Self> {
        if self.bits() < bits && (signed || !self.is_negative()) {
            return Some(self);
        }
        if bits > Self::MAX_BITS {
            return None;
        }
        if bits == 0 {
            return Some(vm.new_bigint64(0));
        }
        let room = bits.div_ceil(64) as usize;
        let spare_bits = bits.wrapping_neg() % 64;
        let mut own = TwosComplement::new(self.is_negative());
        let mut low: Scratch = (0..room).map(|index| own.convert(limbs::at(self.limbs(), index))).collect();
        let top = low[room - 1] << spare_bits;
        let is_negative = signed && (top as i64) < 0;
        low[room - 1] = if signed { (top as i64 >> spare_bits) as u64 } else { top >> spare_bits };
        Some(Self::build(vm, is_negative, room, [], |result, []| {
            let mut back = TwosComplement::new(is_negative);
            for (limb, &bits) in result.iter_mut().zip(&low) {
                *limb = back.convert(bits);
            }
        }))
    }
}
