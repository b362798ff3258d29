//! Writes finite, non-negative numbers with a chosen number of digits, or in another radix.

use num_bigint::BigUint;
use num_traits::{Float, FromPrimitive};

/// Whether rounding to `decimals` places is an exact tie. The standard library rounds those to even, JavaScript up.
fn is_tie(number: f64, decimals: i32) -> bool {
    let (mantissa, exponent, _) = number.integer_decode();
    // number * 10^decimals must be an odd multiple of a half.
    let halves = i32::from(exponent) + mantissa.trailing_zeros() as i32 + decimals == -1;
    let fives = u32::try_from(-decimals).map_or(Some(1), |count| 5_u64.checked_pow(count));
    mantissa != 0 && halves && fives.is_some_and(|fives| mantissa % fives == 0)
}

/// Drops the final 5 of an exact tie, and rounds up. The result may be one digit longer.
fn round_up(digits: &str) -> String {
    let kept = BigUint::parse_bytes(&digits.as_bytes()[..digits.len() - 1], 10).unwrap_or_default();
    (kept + 1_u8).to_string()
}

/// `digits` with a point before the last `decimals` of them, and at least one digit before the point.
fn with_point(digits: &str, decimals: usize) -> String {
    let mut text = format!("{digits:0>width$}", width = decimals + 1);
    if decimals > 0 {
        text.insert(text.len() - decimals, '.');
    }
    text
}

/// The significant digits, as many as `count` or else as few as identify the number, and the first one's exponent.
fn significant(number: f64, count: Option<usize>) -> (String, i32) {
    let split = |text: String| {
        let (digits, exponent) = text.split_once('e').expect("the exponential format has an exponent");
        (digits.replace('.', ""), exponent.parse::<i32>().expect("the exponent is an integer"))
    };
    let Some(count) = count else { return split(format!("{number:e}")) };
    let (longer, exponent) = split(format!("{number:.count$e}"));
    if !is_tie(number, count as i32 - 1 - exponent) {
        return split(format!("{number:.*e}", count - 1));
    }
    let digits = round_up(&longer);
    (digits[..count].into(), exponent + (digits.len() - count) as i32)
}

/// Number.prototype.toFixed (21.1.3.3), from step 10.
pub fn fixed(number: f64, decimals: usize) -> String {
    if !is_tie(number, decimals as i32) {
        return format!("{number:.decimals$}");
    }
    with_point(&round_up(&format!("{number:.*}", decimals + 1).replace('.', "")), decimals)
}

/// Number.prototype.toExponential (21.1.3.2), from step 9.
pub fn exponential(number: f64, count: Option<usize>) -> String {
    let (digits, exponent) = significant(number, count);
    format!("{}e{exponent:+}", with_point(&digits, digits.len() - 1))
}

/// Number.prototype.toPrecision (21.1.3.5), from step 9.
pub fn precise(number: f64, count: usize) -> String {
    match significant(number, Some(count)) {
        (digits, exponent) if (-6..count as i32).contains(&exponent) => {
            with_point(&digits, (count as i32 - 1 - exponent) as usize)
        }
        _ => exponential(number, Some(count)),
    }
}

/// Number::toString (6.1.6.1.20) in a radix other than 10, with as many fraction digits as identify the number.
pub fn in_radix(number: f64, radix: u32) -> String {
    let mut whole = number.trunc();
    let mut fraction = number.fract();
    let mut tolerance = ((number.next_up() - number) / 2.0).max(0.0_f64.next_up());
    let mut digits = Vec::new();
    while fraction >= tolerance {
        fraction *= f64::from(radix);
        tolerance *= f64::from(radix);
        digits.push(fraction as u32);
        fraction = fraction.fract();
        let nearer_above = fraction > 0.5 || (fraction == 0.5 && digits.last().is_some_and(|digit| digit % 2 == 1));
        if nearer_above && fraction + tolerance > 1.0 {
            while digits.pop_if(|digit| *digit + 1 == radix).is_some() {}
            digits.last_mut().map_or_else(|| whole += 1.0, |digit| *digit += 1);
            break;
        }
    }
    let mut text = BigUint::from_f64(whole).unwrap_or_default().to_str_radix(radix);
    if !digits.is_empty() {
        text.push('.');
    }
    text.extend(digits.into_iter().filter_map(|digit| char::from_digit(digit, radix)));
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_ties_round_up_and_near_ties_follow_the_binary_value() {
        assert_eq!([fixed(0.5, 0), fixed(2.5, 0), fixed(0.125, 2), fixed(1.005, 2)], ["1", "3", "0.13", "1.00"]);
        assert_eq!([precise(25.0, 1), precise(99.5, 2), precise(0.00001, 2)], ["3e+1", "1.0e+2", "0.000010"]);
        assert_eq!([exponential(0.0, Some(3)), exponential(123.456, None)], ["0.00e+0", "1.23456e+2"]);
    }

    #[test]
    fn other_radices_give_the_shortest_fraction() {
        assert_eq!([in_radix(255.5, 16), in_radix(1.0 / 3.0, 3), in_radix(0.0, 2)], ["ff.8", "0.1", "0"]);
    }
}
