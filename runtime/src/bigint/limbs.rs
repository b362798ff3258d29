//! School arithmetic on magnitudes, as slices of 64-bit limbs with the lowest first.

use std::cmp::Ordering;

use smallvec::SmallVec;

/// Limbs that stay on the stack, unless the numbers have thousands of bits.
pub(super) type Scratch = SmallVec<[u64; 96]>;

#[inline(always)]
pub(super) fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// Past the end, a magnitude goes on with zeros.
#[inline(always)]
pub(super) fn at(limbs: &[u64], index: usize) -> u64 {
    limbs.get(index).copied().unwrap_or(0)
}

/// Without its high zeros.
#[inline(always)]
pub(super) fn trimmed(mut limbs: &[u64]) -> &[u64] {
    while let [rest @ .., 0] = limbs {
        limbs = rest;
    }
    limbs
}

/// Both are trimmed.
#[inline]
pub(super) fn compare(left: &[u64], right: &[u64]) -> Ordering {
    left.len().cmp(&right.len()).then_with(|| left.iter().rev().cmp(right.iter().rev()))
}

/// Takes a number from its magnitude to two's complement or back, one limb after the other.
pub(super) struct TwosComplement {
    flip: u64,
    carry: bool,
}

impl TwosComplement {
    #[inline(always)]
    pub(super) fn new(is_negative: bool) -> Self {
        Self { flip: if is_negative { u64::MAX } else { 0 }, carry: is_negative }
    }

    #[inline(always)]
    pub(super) fn convert(&mut self, limb: u64) -> u64 {
        let (converted, carry) = (limb ^ self.flip).overflowing_add(self.carry.into());
        self.carry = carry;
        converted
    }
}

/// Applies `step` to each pair of limbs, and gives the last carry. `result` is at least as long as `long`.
#[inline(always)]
fn with_carry(result: &mut [u64], long: &[u64], short: &[u64], step: impl Fn(u64, u64, bool) -> (u64, bool)) -> bool {
    let mut carry = false;
    // Within a block, the carry stays in the processor's flag.
    let blocks = long.as_chunks::<4>().0.iter().zip(short.as_chunks::<4>().0);
    let done = blocks.len() * 4;
    for (limbs, (left, right)) in result.as_chunks_mut::<4>().0.iter_mut().zip(blocks) {
        for index in 0..4 {
            (limbs[index], carry) = step(left[index], right[index], carry);
        }
    }
    for index in done..long.len() {
        (result[index], carry) = step(long[index], at(short, index), carry);
    }
    carry
}

/// `sum` has one limb more than `long`.
#[inline]
pub(super) fn add(sum: &mut [u64], long: &[u64], short: &[u64]) {
    sum[long.len()] = with_carry(sum, long, short, u64::carrying_add).into();
}

/// `difference` is as long as `large`.
#[inline]
pub(super) fn subtract(difference: &mut [u64], large: &[u64], small: &[u64]) {
    with_carry(difference, large, small, u64::borrowing_sub);
}

/// There is room for the carry.
pub(super) fn increment(limbs: &mut [u64]) {
    for limb in limbs {
        *limb = limb.wrapping_add(1);
        if *limb != 0 {
            return;
        }
    }
}

/// Shifts by less than a limb, and gives the bits that leave at the top.
#[inline]
pub(super) fn shift_left(result: &mut [u64], limbs: &[u64], shift: u32) -> u64 {
    let mut below = 0;
    for (shifted, &limb) in result.iter_mut().zip(limbs) {
        *shifted = (join(limb, below) << (shift % 64) >> 64) as u64;
        below = limb;
    }
    below.unbounded_shr(64 - shift)
}

/// Shifts by less than a limb.
#[inline]
pub(super) fn shift_right(result: &mut [u64], limbs: &[u64], shift: u32) {
    let mut above = 0;
    for (shifted, &limb) in result.iter_mut().zip(limbs).rev() {
        *shifted = (join(above, limb) >> (shift % 64)) as u64;
        above = limb;
    }
}

/// Adds `limbs * factor` to as many limbs of `sum`, and gives the carry.
#[inline(always)]
fn add_product(sum: &mut [u64], limbs: &[u64], factor: u64) -> u64 {
    let mut carry = 0;
    for (total, &limb) in sum.iter_mut().zip(limbs) {
        // With the carry added last, each step waits for only that one addition of the step before.
        let (low, high) = limb.carrying_mul(factor, *total);
        let (low, overflowed) = low.overflowing_add(carry);
        *total = low;
        carry = high + u64::from(overflowed);
    }
    carry
}

/// Subtracts `limbs * factor` from as many limbs of `rest`, and gives the borrow.
#[inline(always)]
fn subtract_product(rest: &mut [u64], limbs: &[u64], factor: u64) -> u64 {
    // `rest - x` is `!(!rest + x)`, and the carry of that sum is the borrow.
    let mut borrow = 0;
    for (left, &limb) in rest.iter_mut().zip(limbs) {
        let (low, high) = limb.carrying_mul(factor, !*left);
        let (low, overflowed) = low.overflowing_add(borrow);
        *left = !low;
        borrow = high + u64::from(overflowed);
    }
    borrow
}

/// `product` is zero, and as long as both factors together.
#[inline]
pub(super) fn multiply(product: &mut [u64], long: &[u64], short: &[u64]) {
    /// Below this, the second pass of a square costs more than it saves.
    const MIN_SQUARED_LIMBS: usize = 8;
    match (long, short) {
        (&[left], &[right]) => (product[0], product[1]) = left.carrying_mul(right, 0),
        // A constant length unrolls the loops. This one is that of most elliptic curves.
        ([_, _, _, _], [_, _, _, _]) => multiply_rows(&mut product[..8], &long[..4], &short[..4]),
        _ if std::ptr::eq(long, short) && long.len() >= MIN_SQUARED_LIMBS => square(product, long),
        _ => multiply_rows(product, long, short),
    }
}

#[inline(always)]
fn multiply_rows(product: &mut [u64], long: &[u64], short: &[u64]) {
    for (row, &factor) in short.iter().enumerate() {
        product[row + long.len()] = add_product(&mut product[row..row + long.len()], long, factor);
    }
}

/// The product of two different limbs comes twice in a square, and is computed once.
fn square(product: &mut [u64], limbs: &[u64]) {
    for (row, &factor) in limbs.iter().enumerate() {
        product[row + limbs.len()] = add_product(&mut product[2 * row + 1..], &limbs[row + 1..], factor);
    }
    let mut top_bit = 0;
    let mut carry = false;
    for ([low, high], &limb) in product.as_chunks_mut().0.iter_mut().zip(limbs) {
        let doubled = join(*high, *low) << 1 | top_bit;
        top_bit = (*high >> 63).into();
        let (sum, overflowed) = doubled.carrying_add(u128::from(limb) * u128::from(limb), carry);
        carry = overflowed;
        *low = sum as u64;
        *high = (sum >> 64) as u64;
    }
}

/// Knuth's algorithm D. Both operands are trimmed, and the divisor is neither zero nor the longer one.
///
/// A result that is not wanted is an empty slice. Otherwise the remainder is as long as the divisor, and the quotient
/// has one limb more than the dividend's surplus.
pub(super) fn divide(dividend: &[u64], divisor: &[u64], quotient: &mut [u64], remainder: &mut [u64]) {
    let length = divisor.len();
    if length == 1 {
        return divide_by_limb(dividend, divisor[0], quotient, remainder);
    }
    // With the divisor's top bit set, a digit that is estimated from the top limbs is at most one too large.
    let shift = divisor[length - 1].leading_zeros();
    let size = length + dividend.len() + 1;
    let mut few = [0; 32];
    let mut many;
    let scratch = match few.get_mut(..size) {
        Some(scratch) => scratch,
        None => {
            many = Scratch::from_elem(0, size);
            &mut many[..]
        }
    };
    let (shifted, rest) = scratch.split_at_mut(length);
    shift_left(shifted, divisor, shift);
    rest[dividend.len()] = shift_left(rest, dividend, shift);
    match length {
        // As in `multiply`.
        4 => divide_rows(rest, &shifted[..4], quotient),
        _ => divide_rows(rest, shifted, quotient),
    }
    shift_right(remainder, &rest[..length], shift);
}

/// Leaves the remainder in the low limbs of `rest`.
#[inline(always)]
fn divide_rows(rest: &mut [u64], divisor: &[u64], quotient: &mut [u64]) {
    let length = divisor.len();
    for position in (0..rest.len() - length).rev() {
        let window = &mut rest[position..position + length + 1];
        let top = [window[length], window[length - 1], window[length - 2]];
        let mut digit = estimate_digit(top, divisor[length - 1], divisor[length - 2]);
        if digit != 0 && subtract_product(window, divisor, digit) > top[0] {
            digit -= 1;
            add_product(window, divisor, 1);
        }
        if let Some(limb) = quotient.get_mut(position) {
            *limb = digit;
        }
    }
}

/// The quotient of three limbs by two, highest first, or the largest limb if it is larger.
#[inline(always)]
fn estimate_digit([first, second, third]: [u64; 3], high: u64, low: u64) -> u64 {
    let top = join(first, second);
    if top < high.into() {
        return 0;
    }
    let mut digit = if first >= high { u64::MAX } else { (top / u128::from(high)) as u64 };
    let mut rest = top - u128::from(digit) * u128::from(high);
    while rest >> 64 == 0 && u128::from(digit) * u128::from(low) > join(rest as u64, third) {
        digit -= 1;
        rest += u128::from(high);
    }
    digit
}

/// The quotient and the remainder of two limbs, the higher of which is below the divisor.
#[inline(always)]
fn divide_pair(high: u64, low: u64, divisor: u64) -> (u64, u64) {
    let digit = if high == 0 { low / divisor } else { (join(high, low) / u128::from(divisor)) as u64 };
    (digit, low.wrapping_sub(digit.wrapping_mul(divisor)))
}

fn divide_by_limb(dividend: &[u64], divisor: u64, quotient: &mut [u64], remainder: &mut [u64]) {
    let mut rest = 0;
    for (position, &limb) in dividend.iter().enumerate().rev() {
        let (digit, left) = divide_pair(rest, limb, divisor);
        rest = left;
        if let Some(limb) = quotient.get_mut(position) {
            *limb = digit;
        }
    }
    if let Some(limb) = remainder.first_mut() {
        *limb = rest;
    }
}

/// Gives the remainder.
#[inline]
pub(super) fn divide_in_place(limbs: &mut [u64], divisor: u64) -> u64 {
    let mut rest = 0;
    for limb in limbs.iter_mut().rev() {
        (*limb, rest) = divide_pair(rest, *limb, divisor);
    }
    rest
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;

    /// Extreme limbs make carries and wrong estimates likely.
    fn random(rng: &mut fastrand::Rng, length: usize) -> Vec<u64> {
        let limb = |_| [0, 1, u64::MAX, u64::MAX - 1, 1 << 63, rng.u64(..)][rng.usize(..6)];
        let mut limbs: Vec<u64> = (0..length).map(limb).collect();
        limbs[length - 1] = limbs[length - 1].max(1);
        limbs
    }

    fn value(limbs: &[u64]) -> BigUint {
        limbs.iter().rev().fold(BigUint::ZERO, |value, &limb| (value << 64) + limb)
    }

    #[test]
    fn products_and_quotients_agree_with_num_bigint() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let length = rng.usize(1..12);
            let surplus = rng.usize(..6);
            let short = random(&mut rng, length);
            let long = random(&mut rng, length + surplus);
            for factor in [&short, &long] {
                let mut product = vec![0; long.len() + factor.len()];
                multiply(&mut product, &long, factor);
                assert_eq!(value(&product), value(&long) * value(factor));
            }
            let mut quotient = vec![0; surplus + 1];
            let mut remainder = vec![0; length];
            divide(&long, &short, &mut quotient, &mut remainder);
            assert_eq!(value(&quotient), value(&long) / value(&short));
            assert_eq!(value(&remainder), value(&long) % value(&short));
        }
    }
}
