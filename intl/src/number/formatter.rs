//! Writing a number (16.5.4). It has three layers: the digits, the affixes of a pattern, and the name of a unit.

use fixed_decimal::UnsignedDecimal;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

use super::amount::{Amount, Size};
use super::notation::{Notation, Scale, Scaled};
use super::pattern::{AffixItem, Pattern, affix_items};
use super::settings::{CurrencyDisplay, CurrencySign, Grouping, Settings, SignDisplay, Style};
use super::symbols::{Numbering, Symbols};
use super::unit::{currency_name, unit_pattern};
use crate::locale::Resolved;
use crate::options::{Keyword, Width};
use crate::parts::{LITERAL, Parts, Source};
use crate::plural::{Category, Plurals, RuleType};

pub struct Formatter {
    pub settings: Settings,
    pub numbering: Numbering,
    plurals: Plurals,
    symbols: Symbols,
    pattern: Pattern,
    scale: Scale,
    currency_symbol: String,
    group_sizes: [i16; 2],
    /// How many digits a number must have before its last group, to be grouped.
    min_grouping: i16,
}

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Hidden,
    Minus,
    Plus,
}

/// A number without the name of its unit.
#[derive(PartialEq)]
struct Layers {
    prefix: Parts,
    digits: Parts,
    suffix: Parts,
    category: Category,
}

impl Settings {
    /// Whether the unit or currency is put around the number, and is not a symbol in its pattern.
    fn has_name(&self) -> bool {
        let is_compact = self.notation == Notation::Compact;
        match &self.style {
            Style::Decimal => false,
            Style::Percent => is_compact,
            Style::Currency { display, .. } => *display == CurrencyDisplay::Name,
            Style::Unit { unit, display } => unit != "percent" || *display == Width::Long || is_compact,
        }
    }

    fn pattern_name(&self) -> &'static str {
        match self.style {
            _ if self.has_name() => "decimalFormat",
            Style::Decimal => "decimalFormat",
            Style::Percent | Style::Unit { .. } => "percentFormat",
            Style::Currency { sign: CurrencySign::Standard, .. } => "currencyFormat",
            Style::Currency { sign: CurrencySign::Accounting, .. } => "accountingFormat",
        }
    }
}

impl Formatter {
    pub fn new(locale: &Resolved, numbering: Numbering, settings: Settings) -> Self {
        let data = locale.data;
        let mut symbols = Symbols::new(&numbering, matches!(settings.style, Style::Currency { .. }));
        let mut pattern = numbering.get(&format!("patterns/{}", settings.pattern_name())).unwrap_or("#,##0");
        let mut currency_symbol = String::new();
        let mut compact_kind = "decimalFormat";
        if let Style::Currency { code, display, .. } = &settings.style {
            let key = format!("currencies/{code}");
            let symbol = match display {
                CurrencyDisplay::Code | CurrencyDisplay::Name => None,
                CurrencyDisplay::Symbol => data.item(&key, 0),
                CurrencyDisplay::NarrowSymbol => data.get(&format!("{key}/narrow")).or_else(|| data.item(&key, 0)),
            };
            currency_symbol = symbol.unwrap_or(code).into();
            // A few currencies have a pattern and separators of their own in a locale.
            let own: Vec<_> = data.item(&key, 2).unwrap_or_default().split('|').collect();
            if let [own_pattern, decimal, group] = own[..] {
                symbols = Symbols { decimal, group, ..symbols };
                pattern = if settings.has_name() { pattern } else { own_pattern };
            }
            if !settings.has_name() {
                compact_kind = "currencyFormat";
            }
        }
        let pattern = Pattern::parse(pattern);
        let customary = data.get("numbers/minimumGroupingDigits").and_then(|count| count.parse().ok()).unwrap_or(1);
        Self {
            plurals: Plurals::new(data, RuleType::Cardinal),
            symbols,
            pattern,
            scale: Scale::new(settings.notation, data, &numbering.name, settings.compact_display, compact_kind),
            currency_symbol,
            group_sizes: pattern.group_sizes(),
            min_grouping: match settings.grouping {
                None => i16::MAX,
                Some(Grouping::Always) => 1,
                Some(Grouping::Auto) => customary,
                Some(Grouping::Min2) => customary.max(2),
            },
            settings,
            numbering,
        }
    }

    /// 16.5.4 PartitionNumberPattern
    pub fn format(&self, amount: &Amount) -> Parts {
        self.finish(self.layers(amount, false))
    }

    /// The plural category of `amount` as it is shown.
    pub fn category(&self, amount: &Amount) -> Category {
        self.scaled(amount).map_or(Category::Other, |number| self.plurals.of_scaled(&number))
    }

    /// 16.5.19 PartitionNumberRangePattern
    pub fn format_range(&self, start: &Amount, end: &Amount) -> Parts {
        let [first, second] = [start, end].map(|amount| self.layers(amount, false));
        if first == second {
            return self.finish(self.layers(start, true)).with_source(Source::Shared);
        }
        let category = self.plurals.of_range(first.category, second.category);
        // Affixes that both ends have are written once, but a single character is repeated: `$3 – $5`.
        let affix_length = first.prefix.text().chars().count() + first.suffix.text().chars().count();
        let shares_affixes = affix_length > 1 && (&first.prefix, &first.suffix) == (&second.prefix, &second.suffix);
        let has_exponent = matches!(self.settings.notation, Notation::Scientific | Notation::Engineering);

        let mut pattern = self.numbering.get("miscPatterns/range").unwrap_or("{0}–{1}").to_owned();
        if (has_exponent || (affix_length > 0 && !shares_affixes)) && !pattern.contains(char::is_whitespace) {
            pattern = pattern.replace("{0}", "{0} ").replace("{1}", " {1}");
        }
        let between = |start: Parts, end: Parts| {
            Parts::from_pattern(&pattern, LITERAL, &[start.with_source(Source::Start), end.with_source(Source::End)])
        };
        let range = if shares_affixes {
            self.finish(Layers { digits: between(first.digits, second.digits), category, ..first })
        } else {
            self.with_name(between(first.joined(), second.joined()), category)
        };
        range.with_source(Source::Shared)
    }

    fn finish(&self, layers: Layers) -> Parts {
        let category = layers.category;
        self.with_name(layers.joined(), category)
    }

    fn scaled(&self, amount: &Amount) -> Option<Scaled> {
        let Size::Finite(decimal) = &amount.size else { return None };
        let shift = if self.settings.style == Style::Percent { 2 } else { 0 };
        Some(self.scale.apply(&decimal.clone().multiplied_pow10(shift), amount.is_negative, &self.settings.digits))
    }

    fn layers(&self, amount: &Amount, is_approximate: bool) -> Layers {
        let number = self.scaled(amount);
        let mut digits = Parts::default();
        let mut compact = None;
        let mut category = Category::Other;
        match &number {
            None if amount.size == Size::Infinite => digits.push("infinity", self.numbering.symbol("infinity")),
            None => digits.push("nan", self.numbering.symbol("nan")),
            Some(number) => {
                if self.settings.notation == Notation::Compact {
                    compact =
                        self.scale.pattern(number, self.plurals.of(&number.significand).name()).map(Pattern::parse);
                }
                if compact.is_none_or(|pattern| !pattern.positive.digits.is_empty()) {
                    self.write_digits(&mut digits, &number.significand);
                }
                if matches!(self.settings.notation, Notation::Scientific | Notation::Engineering) {
                    self.write_exponent(&mut digits, number.exponent);
                }
                if self.settings.has_name() {
                    category = self.plurals.of_scaled(number);
                }
            }
        }
        let is_zero = number.as_ref().map_or(amount.size == Size::NotANumber, |number| number.significand.is_zero());
        let sign = match (self.settings.sign_display, amount.is_negative) {
            (SignDisplay::Never, _) | (SignDisplay::Auto | SignDisplay::Negative, false) => Sign::Hidden,
            (SignDisplay::ExceptZero | SignDisplay::Negative, _) if is_zero => Sign::Hidden,
            (_, true) => Sign::Minus,
            (_, false) => Sign::Plus,
        };
        let [mut prefix, mut suffix] = self.affixes(compact, sign, is_approximate);
        if number.is_some() {
            space_currency(&mut prefix, &mut suffix);
        }
        Layers { prefix, digits, suffix, category }
    }

    fn write_digits(&self, parts: &mut Parts, decimal: &UnsignedDecimal) {
        let digit = |position| self.numbering.digit(decimal.digit_at(position));
        let (lowest, highest) = decimal.magnitude_range().into_inner();
        let [last_size, size] = self.group_sizes;
        let is_grouped = highest + 1 - last_size >= self.min_grouping;
        let mut group = String::new();
        for position in (0..=highest).rev() {
            group.push(digit(position));
            if is_grouped && position >= last_size && (position - last_size) % size == 0 {
                parts.push("integer", std::mem::take(&mut group));
                parts.push("group", self.symbols.group);
            }
        }
        parts.push("integer", group);
        if lowest < 0 {
            parts.push("decimal", self.symbols.decimal);
            parts.push("fraction", (lowest..0).rev().map(digit).collect::<String>());
        }
    }

    fn write_exponent(&self, parts: &mut Parts, exponent: i16) {
        parts.push("exponentSeparator", self.numbering.symbol("exponential"));
        if exponent < 0 {
            parts.push_trimmed("exponentMinusSign", self.symbols.minus);
        }
        parts.push("exponentInteger", self.numbering.integer(exponent.abs().into(), 1));
    }

    /// The prefix and the suffix. A plus sign or a sign of approximation goes where a minus sign would.
    fn affixes(&self, compact: Option<Pattern>, sign: Sign, is_approximate: bool) -> [Parts; 2] {
        let mut signs = Parts::default();
        if is_approximate {
            signs.push_trimmed("approximatelySign", self.numbering.symbol("approximatelySign"));
        }
        match sign {
            Sign::Hidden => {}
            Sign::Minus => signs.push_trimmed("minusSign", self.symbols.minus),
            Sign::Plus => signs.push_trimmed("plusSign", self.symbols.plus),
        }
        let pattern = compact.unwrap_or(self.pattern);
        let signed =
            pattern.negative.filter(|negative| sign == Sign::Minus || (negative.has_minus() && !signs.0.is_empty()));
        let subpattern = signed.unwrap_or(pattern.positive);
        let percent_kind = if self.settings.style == Style::Percent { "percentSign" } else { "unit" };
        let mut affixes = [if signed.is_some() { Parts::default() } else { signs.clone() }, Parts::default()];
        for (parts, affix) in affixes.iter_mut().zip([subpattern.prefix, subpattern.suffix]) {
            for item in affix_items(affix) {
                match item {
                    AffixItem::Text(text) => {
                        parts.push_trimmed(if compact.is_some() { "compact" } else { LITERAL }, &text)
                    }
                    AffixItem::Sign => parts.append(signs.clone()),
                    AffixItem::Percent => parts.push_trimmed(percent_kind, self.symbols.percent),
                    AffixItem::Currency => parts.push_trimmed("currency", &self.currency_symbol),
                }
            }
        }
        affixes
    }

    fn with_name(&self, number: Parts, category: Category) -> Parts {
        let data = self.numbering.data;
        let with_unit = |number, unit, width| {
            Parts::from_pattern(&unit_pattern(data, unit, width, category.name()), "unit", &[number])
        };
        match &self.settings.style {
            _ if !self.settings.has_name() => number,
            Style::Currency { code, .. } => {
                let mut name = Parts::default();
                name.push("currency", currency_name(data, code, category.name()));
                let pattern = data.plural("currencyNames/pattern", category.name()).unwrap_or("{0} {1}");
                Parts::from_pattern(pattern, LITERAL, &[number, name])
            }
            Style::Unit { unit, display } => with_unit(number, unit, *display),
            Style::Decimal | Style::Percent => with_unit(number, "percent", Width::Short),
        }
    }
}

impl Layers {
    fn joined(mut self) -> Parts {
        self.prefix.append(self.digits);
        self.prefix.append(self.suffix);
        self.prefix
    }
}

/// Keeps the letters of a currency from touching the digits: `CHF 5`, but `$5`.
fn space_currency(prefix: &mut Parts, suffix: &mut Parts) {
    const SPACE: &str = "\u{a0}";
    let needs_space =
        |edge| !GeneralCategoryGroup::Symbol.contains(CodePointMapData::<GeneralCategory>::new().get(edge));
    if prefix.0.last().is_some_and(|part| part.kind == "currency" && part.text.ends_with(needs_space)) {
        prefix.push(LITERAL, SPACE);
    }
    if suffix.0.first().is_some_and(|part| part.kind == "currency" && part.text.starts_with(needs_space)) {
        let rest = std::mem::take(suffix);
        suffix.push(LITERAL, SPACE);
        suffix.append(rest);
    }
}
