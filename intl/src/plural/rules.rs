//! CLDR's plural rules, such as `v = 0 and i % 10 = 2..4 or n = 7,9` (UTS 35, "Language Plural Rules").
//!
//! ICU4X has them for fewer languages than have patterns here, and would give the others only `other`.

use std::ops::RangeInclusive;

use fixed_decimal::UnsignedDecimal;

use crate::data::{Bundle, prefixes, root};
use crate::number::Scaled;
use crate::options::Keyword;

keywords! {
    pub enum Category { Zero = "zero", One = "one", Two = "two", Few = "few", Many = "many", Other = "other" }
    pub enum RuleType { Cardinal = "cardinal", Ordinal = "ordinal" }
    enum Operand { Number = "n", Integer = "i", Places = "v", Fraction = "f", TrimmedFraction = "t", Exponent = "e" }
}

/// Such as `i % 100 != 12..14`.
struct Relation {
    operand: Operand,
    modulus: Option<u64>,
    is_negated: bool,
    ranges: Vec<RangeInclusive<u64>>,
}

impl Relation {
    fn parse(text: &str) -> Option<Self> {
        let (left, right) = text.split_once('=')?;
        let mut words = left.split_whitespace();
        let operand = Operand::named(words.next()?)?;
        let modulus = if words.next() == Some("%") { Some(words.next()?.parse().ok()?) } else { None };
        let ranges = right.trim().split(',').map(|range| {
            let (first, last) = range.split_once("..").unwrap_or((range, range));
            Some(first.parse().ok()?..=last.parse().ok()?)
        });
        Some(Self { operand, modulus, is_negated: left.ends_with('!'), ranges: ranges.collect::<Option<_>>()? })
    }

    fn holds(&self, number: &UnsignedDecimal, exponent: u64) -> bool {
        let (lowest, highest) = number.magnitude_range().into_inner();
        let reduced = |value: u64| self.modulus.map_or(value, |modulus| value % modulus);
        // A value that saturates is in no range, just as the true one.
        let digits = |positions: RangeInclusive<i16>| {
            let digits = positions.rev().map(|position| u64::from(number.digit_at(position)));
            digits.fold(0, |value: u64, digit| reduced(value.saturating_mul(10).saturating_add(digit)))
        };
        let value = match self.operand {
            // Ranges hold only integers.
            Operand::Number if number.nonzero_magnitude_end() < 0 => return self.is_negated,
            Operand::Number | Operand::Integer => digits(0..=highest),
            Operand::Places => reduced(lowest.unsigned_abs().into()),
            Operand::Fraction => digits(lowest..=-1),
            Operand::TrimmedFraction => digits(number.nonzero_magnitude_end()..=-1),
            Operand::Exponent => reduced(exponent),
        };
        self.ranges.iter().any(|range| range.contains(&value)) != self.is_negated
    }
}

/// A number is in `category` if all the relations of any alternative hold.
struct Rule {
    category: Category,
    alternatives: Vec<Vec<Relation>>,
}

impl Rule {
    fn parse(text: &str) -> Option<Self> {
        let (name, condition) = text.split_once('|')?;
        let alternatives = condition.split(" or ").map(|all| all.split(" and ").map(Relation::parse).collect());
        Some(Self { category: Category::named(name)?, alternatives: alternatives.collect::<Option<_>>()? })
    }
}

/// The rules of a locale.
pub struct Plurals {
    locale: &'static str,
    rules: Vec<Rule>,
}

impl Plurals {
    pub fn new(data: Bundle, rule_type: RuleType) -> Self {
        let locale = data.name();
        let text = prefixes(locale).find_map(|name| root().get(&format!("plurals/{}/{name}", rule_type.name())));
        Self { locale, rules: text.unwrap_or_default().split('\t').filter_map(Rule::parse).collect() }
    }

    /// Those that the locale has, in the standard's order.
    pub fn categories(&self) -> Vec<Category> {
        let mut categories: Vec<_> = self.rules.iter().map(|rule| rule.category).chain([Category::Other]).collect();
        categories.sort_unstable();
        categories
    }

    fn select(&self, number: &UnsignedDecimal, exponent: u64) -> Category {
        let all_hold = |relations: &Vec<Relation>| relations.iter().all(|relation| relation.holds(number, exponent));
        let rule = self.rules.iter().find(|rule| rule.alternatives.iter().any(all_hold));
        rule.map_or(Category::Other, |rule| rule.category)
    }

    pub fn of(&self, number: &UnsignedDecimal) -> Category {
        self.select(number, 0)
    }

    pub fn of_scaled(&self, number: &Scaled) -> Category {
        let whole = number.significand.clone().multiplied_pow10(number.exponent);
        self.select(&whole, number.exponent.try_into().unwrap_or(0))
    }

    pub fn of_range(&self, start: Category, end: Category) -> Category {
        let listed = |name| root().get(&format!("plurals/ranges/{name}/{}/{}", start.name(), end.name()));
        prefixes(self.locale).find_map(listed).and_then(Category::named).unwrap_or(Category::Other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_parses() {
        for (locale, rules) in ["plurals/cardinal", "plurals/ordinal"].into_iter().flat_map(|key| root().entries(key)) {
            for rule in rules.split_terminator('\t') {
                assert!(Rule::parse(rule).is_some(), "{locale}: {rule}");
            }
        }
    }
}
