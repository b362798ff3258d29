//! Operations on plain numbers, and between numbers and text.

use std::borrow::Cow;

use num_bigint::{BigInt as Integer, BigUint, Sign};
use num_traits::ToPrimitive;

use crate::bigint::steps;
use crate::{BigInt, Chars, JsResult, JsString, Vm};

/// Programs convert the same few numbers again and again, mostly for use as keys.
const CACHED_NUMBER_STRINGS: usize = 256;

/// ToInt32 (7.1.6) of a number.
#[inline]
pub fn to_int32(number: f64) -> i32 {
    if number.abs() < i64::MAX as f64 { number as i64 as i32 } else { (number % 4_294_967_296.0) as i64 as i32 }
}

/// Number::exponentiate (6.1.6.1.3)
pub fn power(base: f64, exponent: f64) -> f64 {
    if exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite()) { f64::NAN } else { base.powf(exponent) }
}

/// Number::remainder (6.1.6.1.6)
#[inline]
pub fn remainder(dividend: f64, divisor: f64) -> f64 {
    let left = dividend as i64;
    let right = divisor as i64;
    // Integers are by far the commonest operands, and `fmod` takes a step for each bit of their quotient.
    if left > 0 && right > 0 && left.max(right) < i64::MAX && left as f64 == dividend && right as f64 == divisor {
        return (left % right) as f64;
    }
    dividend % divisor
}

/// The value of a half-precision number.
pub fn f16_to_f64(bits: u16) -> f64 {
    let exponent = i32::from(bits >> 10 & 0x1F);
    let fraction = f64::from(bits & 0x3FF);
    let magnitude = match exponent {
        0 => libm::ldexp(fraction, -24),
        0x1F if fraction == 0.0 => f64::INFINITY,
        0x1F => f64::NAN,
        _ => libm::ldexp(fraction + 1024.0, exponent - 25),
    };
    if bits >> 15 == 0 { magnitude } else { -magnitude }
}

/// The nearest half-precision number, with ties to even.
pub fn f64_to_f16(number: f64) -> u16 {
    let sign = u16::from(number.is_sign_negative()) << 15;
    let magnitude = number.abs();
    if number.is_nan() || magnitude >= 65520.0 {
        return if number.is_nan() { 0x7E00 } else { sign | 0x7C00 };
    }
    let exponent = libm::ilogb(magnitude).max(-14);
    // The rounded significand includes the leading one, which carries into the exponent field.
    sign | (((exponent + 14) << 10) as u16 + libm::ldexp(magnitude, 10 - exponent).round_ties_even() as u16)
}

/// The bytes of `chars`, which are ASCII.
fn ascii(chars: Chars<'_>) -> Cow<'_, [u8]> {
    match chars {
        Chars::Latin1(bytes) => bytes.into(),
        Chars::Utf16(units) => units.iter().map(|&unit| unit as u8).collect(),
    }
}

/// How many code units at the start of `chars` are digits in `radix`.
fn count_digits(chars: Chars<'_>, radix: u32) -> usize {
    let is_digit = |unit: u16| u8::try_from(unit).is_ok_and(|byte| char::from(byte).is_digit(radix));
    chars.iter().position(|unit| !is_digit(unit)).unwrap_or(chars.len())
}

fn without_leading_zeros(digits: Chars<'_>) -> Chars<'_> {
    digits.slice(digits.iter().position(|unit| unit != u16::from(b'0')).unwrap_or(digits.len())..digits.len())
}

/// The value and length of the longest prefix that is a StrDecimalLiteral (7.1.4.1).
pub fn decimal_prefix(chars: Chars<'_>) -> Option<(f64, usize)> {
    if let Chars::Latin1(bytes) = chars
        && let Some(prefix) = short_decimal_prefix(bytes)
    {
        return Some(prefix);
    }
    let byte = |at: usize| u8::try_from(chars.get(at)?).ok();
    let after_sign = |at: usize| at + usize::from(matches!(byte(at), Some(b'+' | b'-')));
    let after_digits = |at: usize| at + count_digits(chars.slice(at..chars.len()), 10);
    let mut end = after_digits(after_sign(0));
    if "Infinity".bytes().zip(after_sign(0)..).all(|(letter, at)| byte(at) == Some(letter)) {
        end += "Infinity".len();
    } else {
        if byte(end) == Some(b'.') {
            end = after_digits(end + 1);
        }
        if matches!(byte(end), Some(b'e' | b'E')) && after_digits(after_sign(end + 1)) > after_sign(end + 1) {
            end = after_digits(after_sign(end + 1));
        }
    }
    Some((std::str::from_utf8(&ascii(chars.slice(0..end))).ok()?.parse().ok()?, end))
}

/// [`decimal_prefix`] with few digits and no exponent. Floats then hold both the digits and the power of ten exactly,
/// so their quotient is rounded only once.
fn short_decimal_prefix(bytes: &[u8]) -> Option<(f64, usize)> {
    const POWERS_OF_TEN: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let is_negative = bytes.first() == Some(&b'-');
    let mut end = usize::from(is_negative);
    let mut digits = 0_i64;
    let mut count = 0;
    let mut before_point = None;
    loop {
        match bytes.get(end) {
            Some(&digit @ b'0'..=b'9') if count + 1 < POWERS_OF_TEN.len() => {
                digits = digits * 10 + i64::from(digit - b'0');
                count += 1;
            }
            Some(b'.') if before_point.is_none() => before_point = Some(count),
            Some(b'0'..=b'9' | b'e' | b'E') => return None,
            _ => break,
        }
        end += 1;
    }
    let magnitude = digits as f64 / POWERS_OF_TEN[count - before_point.unwrap_or(count)];
    (count > 0).then_some((if is_negative { -magnitude } else { magnitude }, end))
}

/// The value and count of the leading digits in `radix`, if there are any.
pub fn digits_to_number(chars: Chars<'_>, radix: u32) -> Option<(f64, usize)> {
    let mut value = 0_u64;
    let mut count = 0;
    while let Some(digit) = chars.get(count).and_then(|unit| char::from(u8::try_from(unit).ok()?).to_digit(radix)) {
        match value.checked_mul(radix.into()).and_then(|shifted| shifted.checked_add(digit.into())) {
            Some(longer) => value = longer,
            None => return many_digits_to_number(chars, radix),
        }
        count += 1;
    }
    (count > 0).then_some((value as f64, count))
}

#[cold]
fn many_digits_to_number(chars: Chars<'_>, radix: u32) -> Option<(f64, usize)> {
    /// More significant digits than this overflow in any radix.
    const MAX_DIGITS: usize = 1100;
    let count = count_digits(chars, radix);
    let significant = without_leading_zeros(chars.slice(0..count));
    if significant.len() >= MAX_DIGITS {
        return Some((f64::INFINITY, count));
    }
    Some((BigUint::parse_bytes(&ascii(significant), radix)?.to_f64()?, count))
}

/// The radix and the rest, if `chars` start with `0x`, `0o` or `0b`.
fn split_radix(chars: Chars<'_>) -> Option<(u32, Chars<'_>)> {
    let radix = match (u8::try_from(chars.get(0)?).ok()?, u8::try_from(chars.get(1)?).ok()?.to_ascii_lowercase()) {
        (b'0', b'x') => 16,
        (b'0', b'o') => 8,
        (b'0', b'b') => 2,
        _ => return None,
    };
    Some((radix, chars.slice(2..chars.len())))
}

/// StringToNumber (7.1.4.1.1)
pub fn string_to_number(chars: Chars<'_>) -> f64 {
    if let Some(index) = chars.to_array_index() {
        return index.into();
    }
    // Programs ask of words whether they are numbers. Only `Infinity` starts with a letter.
    let first = chars.get(0).and_then(|unit| u8::try_from(unit).ok());
    if first.is_some_and(|first| first.is_ascii_alphabetic() && first != b'I') {
        return f64::NAN;
    }
    let chars = chars.trim_start().trim_end();
    let (parsed, length) = match split_radix(chars) {
        _ if chars.is_empty() => return 0.0,
        Some((radix, digits)) => (digits_to_number(digits, radix), digits.len()),
        None => (decimal_prefix(chars), chars.len()),
    };
    parsed.filter(|&(_, used)| used == length).map_or(f64::NAN, |(value, _)| value)
}

/// StringToBigInt (7.1.14). Text that is far beyond [`BigInt::MAX_BITS`] is not read, and gives a value just beyond.
pub fn string_to_bigint(vm: &mut Vm, string: JsString) -> JsResult<Option<Integer>> {
    let chars = string.chars(vm).trim_start().trim_end();
    let Some(first) = chars.get(0) else { return Ok(Some(Integer::ZERO)) };
    let sign = if first == u16::from(b'-') { Sign::Minus } else { Sign::Plus };
    let sign_length = usize::from(sign == Sign::Minus || first == u16::from(b'+'));
    let (radix, digits) = split_radix(chars).unwrap_or((10, chars.slice(sign_length..chars.len())));
    if digits.is_empty() || count_digits(digits, radix) < digits.len() {
        return Ok(None);
    }
    let digits = without_leading_zeros(digits);
    let fewest_bits = digits.len().saturating_sub(1) as f64 * f64::from(radix).log2();
    let magnitude = if fewest_bits > BigInt::MAX_BITS as f64 {
        BigUint::from(1_u8) << BigInt::MAX_BITS
    } else {
        steps::parse(&ascii(digits), radix, &mut || vm.poll())?
    };
    Ok(Some(Integer::from_biguint(sign, magnitude)))
}

/// The strings of recently converted numbers. Each collection empties it.
#[derive(Default)]
pub(crate) struct NumberStrings(Vec<Option<(u64, JsString)>>);

impl NumberStrings {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

impl Vm {
    /// Number::toString (6.1.6.1.20) in radix 10.
    pub fn number_to_string(&mut self, number: f64) -> JsString {
        let bits = number.to_bits();
        let line = (bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize % CACHED_NUMBER_STRINGS;
        if let Some(&Some((known, string))) = self.number_strings.0.get(line)
            && known == bits
        {
            return string;
        }
        let string = match number as i32 {
            int if f64::from(int) == number => self.string_from_latin1(itoa::Buffer::new().format(int).as_bytes()),
            _ => self.string_from_latin1(ryu_js::Buffer::new().format(number).as_bytes()),
        };
        self.number_strings.0.resize(CACHED_NUMBER_STRINGS, None);
        self.number_strings.0[line] = Some((bits, string));
        string
    }
}
