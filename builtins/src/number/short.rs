//! Writes the numbers whose digits fit one word, on the stack. Each function declines any other.

use fanjet_runtime::{JsString, Vm};
use num_traits::Float;

/// The most decimals for which a mantissa times that power of ten fits 127 bits.
const MAX_DECIMALS: u32 = 22;

const BLOCK: usize = size_of::<u128>();

/// Text that is written from its end, with room for a word in binary and a sign.
///
/// Its start is kept in registers, because a processor stalls when it loads words that were just stored as bytes.
struct Digits {
    front: u128,
    front_length: usize,
    bytes: [u8; 5 * BLOCK],
    /// Where the text after the front starts in `bytes`.
    start: usize,
}

impl Digits {
    #[inline(always)]
    fn new() -> Self {
        Self { front: 0, front_length: 0, bytes: [0; _], start: 5 * BLOCK }
    }

    #[inline(always)]
    fn prepend(&mut self, byte: u8) {
        if self.front_length == BLOCK {
            self.store_front();
        }
        self.front = self.front << 8 | u128::from(byte);
        self.front_length += 1;
    }

    /// The front is not empty.
    #[inline(always)]
    fn store_front(&mut self) {
        let at_end = self.front << (8 * (BLOCK - self.front_length));
        self.bytes[self.start - BLOCK..self.start].copy_from_slice(&at_end.to_le_bytes());
        self.start -= self.front_length;
        self.front_length = 0;
    }

    /// Writes the last digit of `value`, and gives the others.
    #[inline(always)]
    fn prepend_digit(&mut self, value: u64, radix: u64) -> u64 {
        self.prepend(b"0123456789abcdefghijklmnopqrstuvwxyz"[(value % radix) as usize]);
        value / radix
    }

    #[inline(always)]
    fn prepend_integer(&mut self, value: u64, radix: u64) {
        let mut rest = self.prepend_digit(value, radix);
        while rest != 0 {
            rest = self.prepend_digit(rest, radix);
        }
    }

    /// The string, with the sign of `number`.
    #[inline(always)]
    fn finish(&mut self, vm: &mut Vm, number: f64) -> JsString {
        if number < 0.0 {
            self.prepend(b'-');
        }
        self.store_front();
        vm.string_from_latin1(&self.bytes[self.start..])
    }
}

/// The magnitude of `number` times 10^`decimals`, rounded exactly. Ties go up.
fn scaled(number: f64, decimals: u32) -> Option<u64> {
    let (mantissa, exponent, _) = number.integer_decode();
    if exponent > 0 || decimals > MAX_DECIMALS {
        return None;
    }
    let doubled = (u128::from(mantissa) * 10_u128.pow(decimals)) << 1;
    let halves = doubled.unbounded_shr(exponent.unsigned_abs().into());
    halves.div_ceil(2).try_into().ok()
}

fn with_point(vm: &mut Vm, number: f64, mut digits: u64, decimals: u32) -> JsString {
    let mut text = Digits::new();
    for _ in 0..decimals {
        digits = text.prepend_digit(digits, 10);
    }
    if decimals > 0 {
        text.prepend(b'.');
    }
    text.prepend_integer(digits, 10);
    text.finish(vm, number)
}

/// Number.prototype.toFixed (21.1.3.3)
pub fn fixed(vm: &mut Vm, number: f64, decimals: u32) -> Option<JsString> {
    Some(with_point(vm, number, scaled(number, decimals)?, decimals))
}

/// Number.prototype.toPrecision (21.1.3.5), where that writes no exponent.
pub fn precise(vm: &mut Vm, number: f64, count: u32) -> Option<JsString> {
    if !(1e-5..1e19).contains(&number.abs()) {
        return None;
    }
    let whole_digits = libm::log10(number.abs()).floor() as i32 + 1;
    let decimals = count.checked_add_signed(-whole_digits)?;
    let digits = scaled(number, decimals)?;
    // This also finds a logarithm that was rounded across a power of ten.
    let has_count = 10_u64.checked_pow(count - 1)? < digits && digits < 10_u64.checked_pow(count)?;
    if has_count { Some(with_point(vm, number, digits, decimals)) } else { None }
}

/// Number::toString (6.1.6.1.20) of an integer, in a radix from 2 to 36.
pub fn in_radix(vm: &mut Vm, number: f64, radix: u32) -> Option<JsString> {
    let magnitude = number.abs() as i64;
    if magnitude as f64 != number.abs() || magnitude == i64::MAX {
        return None;
    }
    let mut text = Digits::new();
    // A constant radix needs no division.
    match radix {
        2 => text.prepend_integer(magnitude as u64, 2),
        16 => text.prepend_integer(magnitude as u64, 16),
        _ => text.prepend_integer(magnitude as u64, radix.into()),
    }
    Some(text.finish(vm, number))
}
