//! Dividing a number into a significand and a power of ten.

use fixed_decimal::UnsignedDecimal;

use super::digits::Digits;
use crate::data::Bundle;
use crate::options::Width;

keywords! {
    pub enum Notation {
        Standard = "standard",
        Scientific = "scientific",
        Engineering = "engineering",
        Compact = "compact",
    }
}

/// A pattern such as `00K`, for the numbers with a given power of ten in a plural category.
struct CompactPattern {
    magnitude: i16,
    category: &'static str,
    text: &'static str,
}

/// A notation, with the locale's patterns if it is compact.
pub struct Scale {
    notation: Notation,
    patterns: Vec<CompactPattern>,
}

/// A number that is ready to be shown.
#[derive(PartialEq)]
pub struct Scaled {
    pub significand: UnsignedDecimal,
    pub exponent: i16,
    /// The power of ten of the whole number.
    magnitude: i16,
}

impl Scale {
    /// `kind` is `decimalFormat` or `currencyFormat`.
    pub fn new(notation: Notation, data: Bundle, system: &str, width: Width, kind: &str) -> Self {
        if notation != Notation::Compact {
            return Self { notation, patterns: Vec::new() };
        }
        let length = if width == Width::Long { "Long" } else { "Short" };
        let places = [(system, length), ("latn", length), (system, "Short"), ("latn", "Short")];
        let tables =
            places.iter().map(|(system, length)| data.entries(&format!("numbers/{system}/patterns{length}/{kind}")));
        let table = tables.into_iter().find(|table| !table.is_empty()).unwrap_or_default();
        let patterns = table.into_iter().filter_map(|(key, text)| {
            let (power, category) = key.split_once('/')?;
            Some(CompactPattern { magnitude: power.len() as i16 - 1, category, text })
        });
        Self { notation, patterns: patterns.collect() }
    }

    /// 16.5.13 ComputeExponent, and the rounding that follows it.
    pub fn apply(&self, decimal: &UnsignedDecimal, is_negative: bool, digits: &Digits) -> Scaled {
        let scaled_for = |magnitude| {
            let exponent = self.exponent(magnitude);
            let significand = digits.round(&decimal.clone().multiplied_pow10(-exponent), is_negative);
            Scaled { significand, exponent, magnitude }
        };
        let magnitude = decimal.nonzero_magnitude_start();
        let scaled = scaled_for(magnitude);
        // Rounding can carry into the next power of ten, as from 999.9K to 1M.
        let has_carried = scaled.significand.nonzero_magnitude_start() + scaled.exponent > magnitude;
        if has_carried && !scaled.significand.is_zero() { scaled_for(magnitude + 1) } else { scaled }
    }

    /// 16.5.14 ComputeExponentForMagnitude
    fn exponent(&self, magnitude: i16) -> i16 {
        match self.notation {
            Notation::Standard => 0,
            Notation::Scientific => magnitude,
            Notation::Engineering => magnitude.div_euclid(3) * 3,
            Notation::Compact => match self.find(magnitude, "other") {
                Some(pattern) if pattern.text != "0" => {
                    let positive = pattern.text.split(';').next().unwrap_or_default();
                    pattern.magnitude + 1 - positive.matches('0').count() as i16
                }
                _ => 0,
            },
        }
    }

    fn find(&self, magnitude: i16, category: &str) -> Option<&CompactPattern> {
        let magnitude = magnitude.min(self.patterns.iter().map(|pattern| pattern.magnitude).max()?);
        self.patterns.iter().find(|pattern| pattern.magnitude == magnitude && pattern.category == category)
    }

    /// The compact pattern for a number whose significand is in `category`, if it is abbreviated at all.
    pub fn pattern(&self, number: &Scaled, category: &str) -> Option<&'static str> {
        let exact = (number.significand == UnsignedDecimal::from(1_u8)).then_some("1");
        let pattern =
            exact.into_iter().chain([category, "other"]).find_map(|form| self.find(number.magnitude, form))?;
        (pattern.text != "0").then_some(pattern.text)
    }
}
