//! The options of `Intl.NumberFormat`, apart from those that choose the locale.

use fanjet_runtime::{JsResult, Value, Vm};

use super::digits::{Digits, Limits};
use super::notation::Notation;
use super::unit::{currency_digits, is_currency_code, is_unit};
use crate::options::{Options, Width, to_keyword, to_text};
use crate::record::{Field, record};

keywords! {
    enum StyleName { Decimal = "decimal", Percent = "percent", Currency = "currency", Unit = "unit" }
    pub enum CurrencyDisplay { Code = "code", Symbol = "symbol", NarrowSymbol = "narrowSymbol", Name = "name" }
    pub enum CurrencySign { Standard = "standard", Accounting = "accounting" }
    pub enum Grouping { Min2 = "min2", Auto = "auto", Always = "always" }
    pub enum SignDisplay {
        Auto = "auto",
        Never = "never",
        Always = "always",
        ExceptZero = "exceptZero",
        Negative = "negative",
    }
}

#[derive(Clone, PartialEq)]
pub enum Style {
    Decimal,
    Percent,
    Currency { code: String, display: CurrencyDisplay, sign: CurrencySign },
    Unit { unit: String, display: Width },
}

#[derive(Clone, PartialEq)]
pub struct Settings {
    pub style: Style,
    pub notation: Notation,
    pub digits: Digits,
    pub compact_display: Width,
    pub grouping: Option<Grouping>,
    pub sign_display: SignDisplay,
}

impl Settings {
    pub const DEFAULT: Self = Self {
        style: Style::Decimal,
        notation: Notation::Standard,
        digits: Digits::DEFAULT,
        compact_display: Width::Short,
        grouping: Some(Grouping::Auto),
        sign_display: SignDisplay::Auto,
    };

    /// The second half of 16.1.1 Intl.NumberFormat.
    pub fn read(vm: &mut Vm, options: Options) -> JsResult<Self> {
        let style = Style::read(vm, options)?;
        let notation = options.keyword(vm, "notation")?.unwrap_or(Notation::Standard);
        let is_compact = notation == Notation::Compact;
        let usual_fraction = match &style {
            Style::Currency { code, .. } if notation == Notation::Standard => {
                let digits = currency_digits(code);
                Limits { min: digits, max: digits }
            }
            Style::Percent => Limits { min: 0, max: 0 },
            _ => Digits::DEFAULT_FRACTION,
        };
        Ok(Self {
            style,
            notation,
            digits: Digits::read(vm, options, usual_fraction, is_compact)?,
            compact_display: compact_display(vm, options)?,
            grouping: grouping(vm, options, if is_compact { Grouping::Min2 } else { Grouping::Auto })?,
            sign_display: options.keyword(vm, "signDisplay")?.unwrap_or(SignDisplay::Auto),
        })
    }

    pub fn resolved(&self) -> Field {
        let style = match &self.style {
            Style::Decimal => record! { "style": StyleName::Decimal },
            Style::Percent => record! { "style": StyleName::Percent },
            Style::Currency { code, display, sign } => record! {
                "style": StyleName::Currency,
                "currency": code.as_str(),
                "currencyDisplay": *display,
                "currencySign": *sign,
            },
            Style::Unit { unit, display } => {
                record! { "style": StyleName::Unit, "unit": unit.as_str(), "unitDisplay": *display }
            }
        };
        let display = record! {
            "useGrouping": self.grouping.map_or(Field::Boolean(false), Field::from),
            "notation": self.notation,
            "compactDisplay": (self.notation == Notation::Compact).then_some(self.compact_display),
            "signDisplay": self.sign_display,
        };
        style.and(self.digits.resolved_limits()).and(display).and(self.digits.resolved_rounding())
    }
}

impl Style {
    /// 16.1.3 SetNumberFormatUnitOptions
    fn read(vm: &mut Vm, options: Options) -> JsResult<Self> {
        let name = options.keyword(vm, "style")?.unwrap_or(StyleName::Decimal);
        let code = options.checked_text(vm, "currency", is_currency_code)?;
        if name == StyleName::Currency && code.is_none() {
            return Err(vm.type_error("Currency code is required with currency style."));
        }
        let currency_display = options.keyword(vm, "currencyDisplay")?.unwrap_or(CurrencyDisplay::Symbol);
        let sign = options.keyword(vm, "currencySign")?.unwrap_or(CurrencySign::Standard);
        let unit = options.checked_text(vm, "unit", is_unit)?;
        if name == StyleName::Unit && unit.is_none() {
            return Err(vm.type_error("Unit is required with unit style."));
        }
        let unit_display = options.keyword(vm, "unitDisplay")?.unwrap_or(Width::Short);
        Ok(match (name, code, unit) {
            (StyleName::Currency, Some(code), _) => {
                Self::Currency { code: code.to_ascii_uppercase(), display: currency_display, sign }
            }
            (StyleName::Unit, _, Some(unit)) => Self::Unit { unit, display: unit_display },
            (StyleName::Percent, ..) => Self::Percent,
            _ => Self::Decimal,
        })
    }
}

pub fn compact_display(vm: &mut Vm, options: Options) -> JsResult<Width> {
    Ok(options.keyword_among(vm, "compactDisplay", |width| width != Width::Narrow)?.unwrap_or(Width::Short))
}

fn grouping(vm: &mut Vm, options: Options, usual: Grouping) -> JsResult<Option<Grouping>> {
    let Some(value) = options.get(vm, "useGrouping")?.defined() else { return Ok(Some(usual)) };
    if !value.to_boolean() {
        return Ok(None);
    }
    if value == Value::from(true) {
        return Ok(Some(Grouping::Always));
    }
    match to_text(vm, value)?.as_str() {
        "true" | "false" => Ok(Some(usual)),
        text => to_keyword(vm, "useGrouping", text, |_| true).map(Some),
    }
}
