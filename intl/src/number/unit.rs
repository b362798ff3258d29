//! Units of measure and currencies (6.3, 6.6).

use crate::data::{Bundle, root};
use crate::options::Width;
use crate::parts::fill;

pub fn simple_units() -> impl Iterator<Item = &'static str> {
    root().get("common/units").unwrap_or_default().split('\t')
}

/// 6.6.1 IsWellFormedUnitIdentifier
pub fn is_unit(text: &str) -> bool {
    text.splitn(2, "-per-").all(|part| simple_units().any(|unit| unit == part))
}

/// 6.3.1 IsWellFormedCurrencyCode
pub fn is_currency_code(text: &str) -> bool {
    text.len() == 3 && text.bytes().all(|letter| letter.is_ascii_alphabetic())
}

/// 16.5.1 CurrencyDigits
pub fn currency_digits(code: &str) -> i16 {
    root().get(&format!("common/currencyDigits/{code}")).and_then(|digits| digits.parse().ok()).unwrap_or(2)
}

/// Such as `{0} meters per hour`.
pub fn unit_pattern(data: Bundle, unit: &str, width: Width, category: &str) -> String {
    let table = match width {
        Width::Long => "units/units",
        Width::Short => "units/unitsShort",
        Width::Narrow => "units/unitsNarrow",
    };
    let simple = |unit, category| data.plural(&format!("{table}/{unit}"), category);
    if let Some(pattern) = simple(unit, category) {
        return pattern.into();
    }
    let (numerator, denominator) = unit.split_once("-per-").unwrap_or((unit, ""));
    let numerator = simple(numerator, category).unwrap_or("{0}");
    if let Some(pattern) = data.get(&format!("{table}/{denominator}/per")) {
        return fill(pattern, &[numerator]);
    }
    let name = fill(simple(denominator, "one").unwrap_or(denominator), &[]);
    fill(data.get(&format!("{table}/per")).unwrap_or("{0}/{1}"), &[numerator, name.trim()])
}

/// Such as `US dollars`.
pub fn currency_name<'a>(data: Bundle, code: &'a str, category: &str) -> &'a str {
    let name = data.plural(&format!("currencyNames/{code}"), category);
    name.or_else(|| data.item(&format!("currencies/{code}"), 1)).unwrap_or(code)
}
