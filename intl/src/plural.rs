//! Plural categories, and `Intl.PluralRules` (17).

use std::sync::Arc;

use fanjet_runtime::{Args, Definition, JsResult, Member, Standard, Value, Vm};
use fixed_decimal::{CompactDecimal, Decimal, Sign, UnsignedDecimal};
use icu_plurals::{PluralCategory, PluralRuleType, PluralRulesPreferences, PluralRulesWithRanges};

use crate::locale::{Resolved, locale_list};
use crate::number::{Amount, Digits, Notation, Scale, Scaled, Size, compact_display, range_arguments};
use crate::options::{Keyword, Options, Width};
use crate::record::{Field, record};
use crate::service::{self, Service};

pub const DEFINITIONS: &[Definition] = &[
    service::constructor::<PluralRules>(),
    service::prototype::<PluralRules>(&[
        service::resolved_options::<PluralRules>(),
        Member::method("select", 1, select),
        Member::method("selectRange", 2, select_range),
        Member::tag("Intl.PluralRules"),
    ]),
];

impl Keyword for PluralCategory {
    const ALL: &[(&str, Self)] = &[
        ("zero", Self::Zero),
        ("one", Self::One),
        ("two", Self::Two),
        ("few", Self::Few),
        ("many", Self::Many),
        ("other", Self::Other),
    ];
}

impl Keyword for PluralRuleType {
    const ALL: &[(&str, Self)] = &[("cardinal", Self::Cardinal), ("ordinal", Self::Ordinal)];
}

/// The rules of a locale. They are looked up at each use, because ICU4X's handle to them is not `Send`.
pub struct Plurals {
    locale: PluralRulesPreferences,
    kind: PluralRuleType,
}

const HAS_FALLBACK: &str = "a locale with no plural rules gets the root's";

impl Plurals {
    pub fn cardinal(locale: &Resolved) -> Self {
        Self { locale: (&locale.locale).into(), kind: PluralRuleType::Cardinal }
    }

    fn rules(&self) -> icu_plurals::PluralRules {
        icu_plurals::PluralRules::try_new(self.locale, self.kind.into()).expect(HAS_FALLBACK)
    }

    pub fn of(&self, decimal: &UnsignedDecimal) -> PluralCategory {
        self.rules().category_for(decimal)
    }

    pub fn of_scaled(&self, number: &Scaled) -> PluralCategory {
        let significand = number.significand.clone();
        match u8::try_from(number.exponent) {
            Ok(exponent) => {
                let significand = Decimal::new(Sign::None, significand);
                self.rules().category_for(&CompactDecimal::from_significand_and_exponent(significand, exponent))
            }
            Err(_) => self.of(&significand.multiplied_pow10(number.exponent)),
        }
    }

    pub fn of_range(&self, start: PluralCategory, end: PluralCategory) -> PluralCategory {
        PluralRulesWithRanges::try_new(self.locale, self.kind.into()).expect(HAS_FALLBACK).resolve_range(start, end)
    }
}

struct PluralRules {
    locale: Resolved,
    plurals: Plurals,
    notation: Notation,
    compact_display: Width,
    scale: Scale,
    digits: Digits,
}

impl Service for PluralRules {
    const NAME: &str = "PluralRules";
    const CONSTRUCTOR: Standard = Standard::PluralRules;
    const PROTOTYPE: Standard = Standard::PluralRulesPrototype;

    /// 17.1.1 Intl.PluralRules
    fn create(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Arc<Self>> {
        let locale = Resolved::new(&locale_list(vm, locales)?);
        let options = Options::coerced(vm, options)?;
        options.matcher(vm)?;
        let kind = options.keyword(vm, "type")?.unwrap_or(PluralRuleType::Cardinal);
        let notation = options.keyword(vm, "notation")?.unwrap_or(Notation::Standard);
        let compact_display = compact_display(vm, options)?;
        Ok(Arc::new(Self {
            digits: Digits::read(vm, options, Digits::DEFAULT_FRACTION, notation == Notation::Compact)?,
            plurals: Plurals { kind, ..Plurals::cardinal(&locale) },
            scale: Scale::new(notation, locale.data, "latn", compact_display, "decimalFormat"),
            notation,
            compact_display,
            locale,
        }))
    }

    fn resolved_options(&self) -> Field {
        let rules = self.plurals.rules();
        let categories = PluralCategory::ALL.iter().filter(|entry| rules.categories().any(|used| used == entry.1));
        let head = record! {
            "locale": self.locale.tag(),
            "type": self.plurals.kind,
            "notation": self.notation,
            "compactDisplay": (self.notation == Notation::Compact).then_some(self.compact_display),
        };
        head.and(self.digits.resolved_limits())
            .and(record! { "pluralCategories": Field::list(categories.map(|entry| entry.0)) })
            .and(self.digits.resolved_rounding())
    }
}

impl PluralRules {
    /// 17.5.2 ResolvePlural: the number as it would be shown, and its category.
    fn resolve(&self, amount: &Amount) -> (Option<Scaled>, PluralCategory) {
        let Size::Finite(decimal) = &amount.size else { return (None, PluralCategory::Other) };
        let number = self.scale.apply(decimal, amount.is_negative, &self.digits);
        let category = self.plurals.of_scaled(&number);
        (Some(number), category)
    }
}

/// 17.3.3 Intl.PluralRules.prototype.select
fn select(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let rules = service::this::<PluralRules>(vm, args)?;
    let (_, category) = rules.resolve(&Amount::of(vm, args.get(0))?);
    Ok(vm.atom(category.name()).into())
}

/// 17.3.4 Intl.PluralRules.prototype.selectRange
fn select_range(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let rules = service::this::<PluralRules>(vm, args)?;
    let [start, end] = range_arguments(vm, args)?.map(|amount| rules.resolve(&amount));
    let category = if start == end { start.1 } else { rules.plurals.of_range(start.1, end.1) };
    Ok(vm.atom(category.name()).into())
}
