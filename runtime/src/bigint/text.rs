//! Big integers to and from text.

use smallvec::SmallVec;

use super::limbs::{self, Scratch};
use super::{BigInt, steps};
use crate::{Chars, JsResult, JsString, Vm};

/// Up to this size, going through the limbs once for each word of digits is quicker than going by halves.
const MAX_SHORT_LIMBS: usize = 32;
const MAX_SHORT_DIGITS: usize = 1024;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// Digits, the lowest first.
type Reversed = SmallVec<[u8; 256]>;

/// How many digits a word always holds.
fn digits_per_word(radix: u64) -> u32 {
    u64::MAX.ilog(radix)
}

impl BigInt {
    /// BigInt::toString (6.1.6.2.21)
    pub fn to_string_in(self, vm: &mut Vm, radix: u32) -> JsResult<JsString> {
        if self.limbs().len() > MAX_SHORT_LIMBS {
            let digits = steps::print(&self.to_magnitude(), radix, &mut || vm.poll())?;
            return Ok(vm.new_string(&if self.is_negative() { format!("-{digits}") } else { digits }));
        }
        let mut text = Reversed::new();
        match radix {
            _ if radix.is_power_of_two() => print_bits(&mut text, self.limbs(), radix.ilog2()),
            // A constant radix needs no division for each digit.
            10 => print_words(&mut text, self.limbs(), 10),
            _ => print_words(&mut text, self.limbs(), radix.into()),
        }
        while text.last() == Some(&b'0') {
            text.pop();
        }
        if text.is_empty() || self.is_negative() {
            text.push(if self.is_negative() { b'-' } else { b'0' });
        }
        text.reverse();
        Ok(vm.string_from_latin1(&text))
    }

    /// StringToBigInt (7.1.14), for short text that is only decimal digits with or without a minus, or hexadecimal.
    pub fn parse_quickly(vm: &mut Vm, text: JsString) -> Option<Self> {
        if text.len() > MAX_SHORT_DIGITS {
            return None;
        }
        let Chars::Latin1(bytes) = text.chars(vm) else { return None };
        let (is_negative, magnitude) = match bytes {
            [b'0', b'x' | b'X', digits @ ..] => (false, parse_words(digits, 16)?),
            [b'-', digits @ ..] => (true, parse_words(digits, 10)?),
            digits => (false, parse_words(digits, 10)?),
        };
        Some(Self::build(vm, is_negative, magnitude.len(), [], |limbs, []| limbs.copy_from_slice(&magnitude)))
    }
}

fn print_bits(text: &mut Reversed, magnitude: &[u64], width: u32) {
    text.extend((0..64 * magnitude.len()).step_by(width as usize).map(|bit| {
        let window = limbs::join(limbs::at(magnitude, bit / 64 + 1), magnitude[bit / 64]) >> (bit % 64);
        DIGITS[window as usize & ((1 << width) - 1)]
    }));
}

#[inline(always)]
fn print_words(text: &mut Reversed, magnitude: &[u64], radix: u64) {
    let count = digits_per_word(radix);
    let mut rest = Scratch::from_slice(magnitude);
    while !rest.is_empty() {
        let mut word = limbs::divide_in_place(&mut rest, radix.pow(count));
        rest.truncate(limbs::trimmed(&rest).len());
        for _ in 0..count {
            text.push(DIGITS[(word % radix) as usize]);
            word /= radix;
            if word == 0 && rest.is_empty() {
                break;
            }
        }
    }
}

#[inline(always)]
fn parse_words(digits: &[u8], radix: u32) -> Option<Scratch> {
    if digits.is_empty() {
        return None;
    }
    let mut magnitude = Scratch::new();
    for group in digits.chunks(digits_per_word(radix.into()) as usize) {
        let mut word = 0;
        for &digit in group {
            word = word * u64::from(radix) + u64::from(char::from(digit).to_digit(radix)?);
        }
        let scale = u64::from(radix).pow(group.len() as u32);
        for limb in &mut magnitude {
            (*limb, word) = limb.carrying_mul(scale, word);
        }
        if word != 0 {
            magnitude.push(word);
        }
    }
    Some(magnitude)
}
