//! Operations on plain numbers, and between numbers and text.

use num_bigint::{BigInt as Integer, BigUint};
use num_traits::ToPrimitive;

use crate::{Chars, JsString, Vm};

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
    let (left, right) = (dividend as i64, divisor as i64);
    // Integers are by far the commonest operands, and `fmod` takes a step for each bit of their quotient.
    if left > 0 && right > 0 && left.max(right) < i64::MAX && left as f64 == dividend && right as f64 == divisor {
        return (left % right) as f64;
    }
    dividend % divisor
}

/// The value of a half-precision number.
pub fn f16_to_f64(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 0x1F), f64::from(bits & 0x3FF));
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
    let (sign, magnitude) = (u16::from(number.is_sign_negative()) << 15, number.abs());
    if number.is_nan() || magnitude >= 65520.0 {
        return if number.is_nan() { 0x7E00 } else { sign | 0x7C00 };
    }
    let exponent = libm::ilogb(magnitude).max(-14);
    // The rounded significand includes the leading one, which carries into the exponent field.
    sign | (((exponent + 14) << 10) as u16 + libm::ldexp(magnitude, 10 - exponent).round_ties_even() as u16)
}

/// The leading code units of `chars` that `wanted` accepts, which are ASCII, as text.
fn ascii_prefix(chars: Chars<'_>, wanted: impl Fn(u8) -> bool) -> smallvec::SmallVec<[u8; 32]> {
    chars.iter().map_while(|unit| u8::try_from(unit).ok().filter(|&byte| wanted(byte))).collect()
}

/// The value and length of the longest prefix that is a StrDecimalLiteral (7.1.4.1).
pub fn decimal_prefix(chars: Chars<'_>) -> Option<(f64, usize)> {
    let text = ascii_prefix(chars, |byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    let after_sign = |at: usize| at + usize::from(matches!(text.get(at), Some(b'+' | b'-')));
    let after_digits = |at: usize| at + text[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = after_digits(after_sign(0));
    if text[after_sign(0)..].starts_with(b"Infinity") {
        end += "Infinity".len();
    } else {
        if text.get(end) == Some(&b'.') {
            end = after_digits(end + 1);
        }
        if matches!(text.get(end), Some(b'e' | b'E')) && after_digits(after_sign(end + 1)) > after_sign(end + 1) {
            end = after_digits(after_sign(end + 1));
        }
    }
    Some((std::str::from_utf8(&text[..end]).ok()?.parse().ok()?, end))
}

/// The value and count of the leading digits in `radix`, if there are any.
pub fn digits_to_number(chars: Chars<'_>, radix: u32) -> Option<(f64, usize)> {
    /// More significant digits than this overflow in any radix.
    const MAX_DIGITS: usize = 1100;
    let digits = ascii_prefix(chars, |byte| char::from(byte).is_digit(radix));
    let first_significant = digits.iter().position(|&digit| digit != b'0').unwrap_or(digits.len().checked_sub(1)?);
    let text = std::str::from_utf8(&digits[first_significant..]).ok()?;
    let value = match u64::from_str_radix(text, radix) {
        Ok(value) => value as f64,
        Err(_) if text.len() > MAX_DIGITS => f64::INFINITY,
        Err(_) => BigUint::parse_bytes(text.as_bytes(), radix)?.to_f64()?,
    };
    Some((value, digits.len()))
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
    let chars = chars.trim_start().trim_end();
    let (parsed, length) = match split_radix(chars) {
        _ if chars.is_empty() => return 0.0,
        Some((radix, digits)) => (digits_to_number(digits, radix), digits.len()),
        None => (decimal_prefix(chars), chars.len()),
    };
    parsed.filter(|&(_, used)| used == length).map_or(f64::NAN, |(value, _)| value)
}

/// StringToBigInt (7.1.14). Text with more digits than a big integer has bits is refused unread.
pub fn string_to_bigint(chars: Chars<'_>) -> Option<Integer> {
    let chars = chars.trim_start().trim_end();
    let Some(first) = chars.get(0) else { return Some(Integer::ZERO) };
    let signed = usize::from(first == u16::from(b'-') || first == u16::from(b'+'));
    let (radix, chars) = split_radix(chars).unwrap_or((10, chars.slice(signed..chars.len())));
    let digits = ascii_prefix(chars, |byte| char::from(byte).is_digit(radix));
    let readable = digits.len() == chars.len() && digits.len() as u64 <= crate::BigInt::MAX_BITS / 4;
    let magnitude = readable.then(|| Integer::parse_bytes(&digits, radix))??;
    Some(if first == u16::from(b'-') { -magnitude } else { magnitude })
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
