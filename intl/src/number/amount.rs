//! Numbers as exact decimals.

use fanjet_runtime::{BigInt, Hint, JsResult, JsString, Value, Vm};
use fixed_decimal::{FloatPrecision, UnsignedDecimal};

/// The positions of a decimal's digits are 16-bit integers, and rounding needs some to spare.
const MAX_DIGITS: usize = 30_000;

#[derive(Clone, PartialEq)]
pub enum Size {
    Finite(UnsignedDecimal),
    Infinite,
    NotANumber,
}

/// An Intl mathematical value.
#[derive(Clone, PartialEq)]
pub struct Amount {
    pub is_negative: bool,
    pub size: Size,
}

impl From<f64> for Amount {
    fn from(number: f64) -> Self {
        let size = match UnsignedDecimal::try_from_f64(number.abs(), FloatPrecision::RoundTrip) {
            Ok(decimal) => Size::Finite(decimal.trimmed_end()),
            Err(_) if number.is_nan() => Size::NotANumber,
            Err(_) => Size::Infinite,
        };
        Self { is_negative: number.is_sign_negative() && !number.is_nan(), size }
    }
}

impl Amount {
    /// 16.5.16 ToIntlMathematicalValue
    pub fn of(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let primitive = value.to_primitive(vm, Hint::Number)?;
        if let Some(bigint) = primitive.as_bigint() {
            return Self::of_bigint(vm, bigint);
        }
        let number = primitive.to_number(vm)?;
        match primitive.as_string() {
            Some(string) if number.is_finite() && number != 0.0 => Self::of_numeral(vm, string, number),
            _ => Ok(number.into()),
        }
    }

    pub fn of_bigint(vm: &mut Vm, bigint: BigInt) -> JsResult<Self> {
        let text = bigint.to_string_in(vm, 10)?.chars(vm).to_string();
        let digits = text.trim_start_matches('-');
        match digits.parse() {
            Ok(decimal) if digits.len() <= MAX_DIGITS => {
                Ok(Self { is_negative: digits.len() < text.len(), size: Size::Finite(decimal) })
            }
            _ => Err(vm.range_error(format!("A number of more than {MAX_DIGITS} digits cannot be formatted"))),
        }
    }

    /// The exact value of a valid numeral. `nearest` is its value as a Number, which is finite and not zero.
    fn of_numeral(vm: &mut Vm, string: JsString, nearest: f64) -> JsResult<Self> {
        let text = string.chars(vm).trim_start().trim_end().to_string();
        if matches!(text.as_bytes(), [b'0', b'b' | b'B' | b'o' | b'O' | b'x' | b'X', ..]) {
            let bigint = Value::from(string).to_bigint(vm)?;
            return Self::of_bigint(vm, bigint);
        }
        let exact = parse_decimal(text.trim_start_matches(['+', '-']));
        Ok(exact.map_or_else(|| nearest.into(), |exact| Self { is_negative: nearest < 0.0, size: Size::Finite(exact) }))
    }
}

fn parse_decimal(text: &str) -> Option<UnsignedDecimal> {
    /// More than any options show of a value in the range of Number.
    const KEPT_DIGITS: usize = 1000;
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let digits = digits.trim_start_matches('0');
    let (kept, dropped) = digits.split_at(digits.len().min(KEPT_DIGITS));
    // Rounding only needs to know whether anything was dropped, which one more digit tells.
    let last = u8::from(dropped.bytes().any(|digit| digit != b'0'));
    let scale = exponent.parse::<i64>().ok()? - fraction.len() as i64 + dropped.len() as i64 - 1;
    let decimal: UnsignedDecimal = format!("{kept}{last}").parse().ok()?;
    Some(decimal.multiplied_pow10(scale.try_into().ok()?).trimmed_end().trimmed_start())
}
