//! Numbering systems, and a locale's signs and separators.

use crate::data::{Bundle, root};
use crate::locale::Resolved;

/// The digits that a formatter writes, and the locale whose symbols go with them.
#[derive(Clone)]
pub struct Numbering {
    pub name: String,
    pub data: Bundle,
    digits: Vec<char>,
}

fn digits_of(system: &str) -> Option<&'static str> {
    root().get(&format!("common/digits/{system}"))
}

impl Numbering {
    /// The system that the option or the tag names, or else the locale's usual one.
    pub fn resolve(locale: &mut Resolved, option: Option<&str>) -> Self {
        let name = locale.keyword("nu", option, |name| digits_of(name).is_some());
        let name = name.unwrap_or_else(|| locale.data.get("numbers/default").unwrap_or("latn").into());
        Self { digits: digits_of(&name).unwrap_or("0123456789").chars().collect(), name, data: locale.data }
    }

    /// Something such as `symbols/decimal`. What a system lacks, it shares with the Latin digits.
    pub fn get(&self, key: &str) -> Option<&'static str> {
        [&self.name, "latn"].iter().find_map(|system| self.data.get(&format!("numbers/{system}/{key}")))
    }

    pub fn symbol(&self, name: &str) -> &'static str {
        self.get(&format!("symbols/{name}")).unwrap_or_default()
    }

    pub fn digit(&self, value: u8) -> char {
        self.digits[usize::from(value)]
    }

    /// `number` with at least `width` digits and no separators.
    pub fn integer(&self, number: i32, width: usize) -> String {
        let text = format!("{}{:0width$}", if number < 0 { "-" } else { "" }, number.unsigned_abs());
        text.bytes().map(|byte| if byte == b'-' { '-' } else { self.digit(byte - b'0') }).collect()
    }
}

pub struct Symbols {
    pub decimal: &'static str,
    pub group: &'static str,
    pub minus: &'static str,
    pub plus: &'static str,
    pub percent: &'static str,
}

impl Symbols {
    pub fn new(numbering: &Numbering, is_currency: bool) -> Self {
        let separator = |for_currency, usual| {
            let special = if is_currency { numbering.get(for_currency) } else { None };
            special.unwrap_or_else(|| numbering.symbol(usual))
        };
        Self {
            decimal: separator("symbols/currencyDecimal", "decimal"),
            group: separator("symbols/currencyGroup", "group"),
            minus: numbering.symbol("minusSign"),
            plus: numbering.symbol("plusSign"),
            percent: numbering.symbol("percentSign"),
        }
    }
}
