//! `Intl.PluralRules` (17).

mod rules;

use std::sync::Arc;

use fanjet_runtime::{Args, Definition, JsResult, Member, Standard, Value, Vm};

pub use self::rules::{Category, Plurals, RuleType};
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

struct PluralRules {
    locale: Resolved,
    rule_type: RuleType,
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
        let rule_type = options.keyword(vm, "type")?.unwrap_or(RuleType::Cardinal);
        let notation = options.keyword(vm, "notation")?.unwrap_or(Notation::Standard);
        let compact_display = compact_display(vm, options)?;
        Ok(Arc::new(Self {
            digits: Digits::read(vm, options, Digits::DEFAULT_FRACTION, notation == Notation::Compact)?,
            plurals: Plurals::new(locale.data, rule_type),
            rule_type,
            scale: Scale::new(notation, locale.data, "latn", compact_display, "decimalFormat"),
            notation,
            compact_display,
            locale,
        }))
    }

    fn resolved_options(&self) -> Field {
        let head = record! {
            "locale": self.locale.tag(),
            "type": self.rule_type,
            "notation": self.notation,
            "compactDisplay": (self.notation == Notation::Compact).then_some(self.compact_display),
        };
        head.and(self.digits.resolved_limits())
            .and(record! { "pluralCategories": Field::list(self.plurals.categories()) })
            .and(self.digits.resolved_rounding())
    }
}

impl PluralRules {
    /// 17.5.2 ResolvePlural: the number as it would be shown, and its category.
    fn resolve(&self, amount: &Amount) -> (Option<Scaled>, Category) {
        let Size::Finite(decimal) = &amount.size else { return (None, Category::Other) };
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
