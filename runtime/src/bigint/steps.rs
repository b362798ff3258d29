//! The operations whose time grows faster than their operands, cut into steps between which they can be stopped.
//!
//! num-bigint does each step. Its own parsing is quadratic, and none of its operations can be interrupted.

use num_bigint::BigUint;
use num_integer::Integer as _;
use num_traits::{One, Zero};

use crate::JsResult;

/// Is called between steps. An error ends the operation.
pub(crate) type Poll<'a> = &'a mut dyn FnMut() -> JsResult<()>;

/// Multiplying or dividing numbers of this size takes some milliseconds.
pub(crate) const STEP_BITS: u64 = if cfg!(test) { 1 << 9 } else { 1 << 19 };
/// With a factor or divisor this short, the time is linear in the other operand.
const SHORT_BITS: u64 = if cfg!(test) { 1 << 7 } else { 1 << 11 };
/// Splitting text shorter than this gains nothing.
const STEP_DIGITS: usize = if cfg!(test) { 8 } else { 2_000 };

/// The bits from `at` up, and those below.
fn split(number: &BigUint, at: u64) -> (BigUint, BigUint) {
    let high = number >> at;
    let low = number - (&high << at);
    (high, low)
}

/// Karatsuba's method, down to the size of a step.
pub(crate) fn multiply(left: &BigUint, right: &BigUint, poll: Poll<'_>) -> JsResult<BigUint> {
    let (long, short) = if left.bits() >= right.bits() { (left, right) } else { (right, left) };
    if long.bits() <= STEP_BITS || short.bits() <= SHORT_BITS {
        return Ok(long * short);
    }
    poll()?;
    let half = long.bits() / 2;
    let (long_high, long_low) = split(long, half);
    if short.bits() <= half {
        return Ok((multiply(&long_high, short, poll)? << half) + multiply(&long_low, short, poll)?);
    }
    let (short_high, short_low) = split(short, half);
    let high = multiply(&long_high, &short_high, poll)?;
    let low = multiply(&long_low, &short_low, poll)?;
    let middle = multiply(&(long_high + long_low), &(short_high + short_low), poll)? - &high - &low;
    Ok((high << (2 * half)) + (middle << half) + low)
}

/// The quotient and the remainder. The divisor is not zero.
pub(crate) fn divide(dividend: &BigUint, divisor: &BigUint, poll: Poll<'_>) -> JsResult<(BigUint, BigUint)> {
    /// With this many more bits of the divisor than the quotient has, an estimate is at most one too large.
    const GUARD_BITS: u64 = 8;
    let quotient_bits = dividend.bits().saturating_sub(divisor.bits());
    if dividend.bits() <= STEP_BITS || divisor.bits().min(quotient_bits) <= SHORT_BITS {
        return Ok(dividend.div_rem(divisor));
    }
    poll()?;
    if divisor.bits() > quotient_bits + GUARD_BITS {
        let dropped = divisor.bits() - quotient_bits - GUARD_BITS;
        let (mut quotient, _) = divide(&(dividend >> dropped), &(divisor >> dropped), poll)?;
        let mut product = multiply(&quotient, divisor, poll)?;
        while product > *dividend {
            quotient -= 1_u8;
            product -= divisor;
        }
        return Ok((quotient, dividend - product));
    }
    // Long division, with a quotient of two very large digits.
    let half = quotient_bits / 2;
    let (high, low) = split(dividend, half);
    let (quotient_high, carried) = divide(&high, divisor, poll)?;
    let (quotient_low, remainder) = divide(&((carried << half) + low), divisor, poll)?;
    Ok(((quotient_high << half) + quotient_low, remainder))
}

pub(crate) fn power(base: &BigUint, exponent: u64, poll: Poll<'_>) -> JsResult<BigUint> {
    // Factors of two are a shift.
    let zeros = base.trailing_zeros().unwrap_or(0);
    let odd = base >> zeros;
    let mut result = BigUint::one();
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        result = multiply(&result, &result, poll)?;
        if exponent >> bit & 1 == 1 {
            result = multiply(&result, &odd, poll)?;
        }
    }
    Ok(result << (zeros * exponent))
}

/// Entry `n` is `radix` to the power of `STEP_DIGITS << n`. There is one for each such count below `digits`.
fn powers_of_radix(radix: u32, digits: usize, poll: Poll<'_>) -> JsResult<Vec<BigUint>> {
    let mut powers: Vec<BigUint> = Vec::new();
    while STEP_DIGITS << powers.len() < digits {
        powers.push(match powers.last() {
            Some(last) => multiply(last, last, poll)?,
            None => BigUint::from(radix).pow(STEP_DIGITS as u32),
        });
    }
    Ok(powers)
}

/// The value of ASCII `digits`, each of which is valid in `radix`.
pub(crate) fn parse(digits: &[u8], radix: u32, poll: Poll<'_>) -> JsResult<BigUint> {
    fn by_halves(digits: &[u8], radix: u32, powers: &[BigUint], poll: Poll<'_>) -> JsResult<BigUint> {
        let Some((power, smaller)) = powers.split_last() else {
            return Ok(BigUint::parse_bytes(digits, radix).unwrap_or_default());
        };
        poll()?;
        let (high, low) = digits.split_at(digits.len().saturating_sub(STEP_DIGITS << smaller.len()));
        let low = by_halves(low, radix, smaller, poll)?;
        if high.is_empty() {
            return Ok(low);
        }
        Ok(multiply(&by_halves(high, radix, smaller, poll)?, power, poll)? + low)
    }
    let powers = if radix.is_power_of_two() { Vec::new() } else { powers_of_radix(radix, digits.len(), poll)? };
    by_halves(digits, radix, &powers, poll)
}

/// The digits of `number` in `radix`.
pub(crate) fn print(number: &BigUint, radix: u32, poll: Poll<'_>) -> JsResult<String> {
    /// Writes `STEP_DIGITS << powers.len()` digits, or none of the leading zeros if `text` is still empty.
    fn by_halves(number: &BigUint, radix: u32, powers: &[BigUint], text: &mut String, poll: Poll<'_>) -> JsResult<()> {
        if number.is_zero() && text.is_empty() {
            return Ok(());
        }
        let Some((power, smaller)) = powers.split_last() else {
            let digits = number.to_str_radix(radix);
            let padding = if text.is_empty() { 0 } else { STEP_DIGITS - digits.len() };
            text.extend(std::iter::repeat_n('0', padding));
            text.push_str(&digits);
            return Ok(());
        };
        poll()?;
        let (high, low) = divide(number, power, poll)?;
        by_halves(&high, radix, smaller, text, poll)?;
        by_halves(&low, radix, smaller, text, poll)
    }
    if number.bits() <= STEP_BITS / 8 || radix.is_power_of_two() {
        return Ok(number.to_str_radix(radix));
    }
    let most_digits = (number.bits() as f64 / f64::from(radix).log2()) as usize + 2;
    let mut text = String::with_capacity(most_digits);
    by_halves(number, radix, &powers_of_radix(radix, most_digits, poll)?, &mut text, poll)?;
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Throw;

    /// Long runs of equal bits make carries and wrong estimates likely.
    fn random(rng: &mut fastrand::Rng) -> BigUint {
        let length = rng.usize(1..200);
        let words = (0..length).map(|_| [0, u32::MAX, u32::MAX, rng.u32(..)][rng.usize(..4)]);
        BigUint::new(words.collect()) + 1_u8
    }

    #[test]
    fn steps_give_what_one_operation_gives() {
        let mut rng = fastrand::Rng::with_seed(1);
        let poll = &mut || Ok(());
        for _ in 0..500 {
            let left = random(&mut rng);
            let right = random(&mut rng);
            let product = &left * &right;
            assert_eq!(multiply(&left, &right, poll).unwrap(), product);
            for dividend in [&left, &product, &(&product - 1_u8)] {
                assert_eq!(divide(dividend, &right, poll).unwrap(), dividend.div_rem(&right));
            }
            let exponent = rng.u32(..6);
            assert_eq!(power(&left, exponent.into(), poll).unwrap(), left.pow(exponent));
            let radix = rng.u32(2..=36);
            let round = BigUint::from(radix).pow(rng.u32(..400));
            for number in [&left, &round, &(&round - 1_u8)] {
                let text = number.to_str_radix(radix);
                assert_eq!(print(number, radix, poll).unwrap(), text);
                assert_eq!(&parse(text.as_bytes(), radix, poll).unwrap(), number);
            }
        }
    }

    #[test]
    fn every_long_operation_can_be_stopped() {
        let large = BigUint::from(3_u8).pow(2_000);
        let stop = &mut || Err(Throw);
        assert_eq!(multiply(&large, &large, stop), Err(Throw));
        assert_eq!(divide(&large.pow(2), &large, stop), Err(Throw));
        assert_eq!(power(&large, 2, stop), Err(Throw));
        assert_eq!(print(&large, 10, stop), Err(Throw));
        assert_eq!(parse(&[b'7'; 1_000], 10, stop), Err(Throw));
    }
}
