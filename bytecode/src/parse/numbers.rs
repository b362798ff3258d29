//! What the parser leaves undone for long numeric literals.

use oxc_ast::ast::{NumberBase, NumericLiteral};

/// The most bits that a big integer may have.
pub const MAX_BIGINT_BITS: u64 = 1 << 24;

/// The radix and the digits of a [`Constant::BigInt`](crate::Constant::BigInt).
pub fn bigint_digits(literal: &str) -> (u32, &str) {
    match literal.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (10, literal),
    }
}

pub(super) fn is_too_large(bigint: &str) -> bool {
    let (radix, digits) = bigint_digits(bigint);
    let mut digits = digits.trim_start_matches('0').chars();
    let Some(first) = digits.next().and_then(|digit| digit.to_digit(radix)) else { return false };
    let rest = digits.as_str().len() as f64;
    // A decimal's other digits may add up to one to its first.
    let leading = if radix == 10 { first + 1 } else { first };
    f64::from(leading).log2() + rest * f64::from(radix).log2() >= MAX_BIGINT_BITS as f64
}

/// Past 64 bits, the parser rounds a hexadecimal, octal or binary literal at every digit, instead of once.
pub(super) fn correct_rounding(literal: &mut NumericLiteral<'_>) {
    let bits_per_digit = match literal.base {
        NumberBase::Hex => 4,
        NumberBase::Octal => 3,
        NumberBase::Binary => 1,
        NumberBase::Decimal | NumberBase::Float => return,
    };
    let Some(raw) = literal.raw else { return };
    // `09` is marked as octal, but it is decimal.
    if bits_per_digit == 3 && raw.contains(['8', '9']) {
        return;
    }
    let mut significand = 0_u64;
    let mut exponent = 0_i32;
    // Neither a separator nor the letter of the prefix is a digit in this radix.
    for digit in raw.chars().filter_map(|digit| digit.to_digit(1 << bits_per_digit)) {
        if significand.leading_zeros() >= bits_per_digit {
            significand = significand << bits_per_digit | u64::from(digit);
        } else {
            // Far below the 53 bits that are kept, it matters only whether any bit is set.
            significand |= u64::from(digit != 0);
            exponent = exponent.saturating_add_unsigned(bits_per_digit);
        }
    }
    literal.value = significand as f64 * 2_f64.powi(exponent);
}
