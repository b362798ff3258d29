//! The options for digits and rounding, which `NumberFormat` and `PluralRules` share.

use fanjet_runtime::{JsResult, Value, Vm};
use fixed_decimal::{RoundingIncrement, UnsignedDecimal, UnsignedRoundingMode};

use crate::options::{Options, invalid, to_bounded};
use crate::record::{Field, record};

keywords! {
    pub enum RoundingMode {
        Ceil = "ceil",
        Floor = "floor",
        Expand = "expand",
        Trunc = "trunc",
        HalfCeil = "halfCeil",
        HalfFloor = "halfFloor",
        HalfExpand = "halfExpand",
        HalfTrunc = "halfTrunc",
        HalfEven = "halfEven",
    }
    pub enum Priority { Auto = "auto", More = "morePrecision", Less = "lessPrecision" }
    pub enum TrailingZeros { Auto = "auto", StripIfInteger = "stripIfInteger" }
}

const INCREMENTS: [i16; 15] = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

/// How few and how many digits are shown.
#[derive(Clone, Copy, PartialEq)]
pub struct Limits {
    pub min: i16,
    pub max: i16,
}

/// At least one of `fraction` and `significant` is present. With both, `priority` chooses.
#[derive(Clone, Copy, PartialEq)]
pub struct Digits {
    pub min_integer: i16,
    pub fraction: Option<Limits>,
    pub significant: Option<Limits>,
    pub increment: i16,
    pub mode: RoundingMode,
    pub priority: Priority,
    pub trailing_zeros: TrailingZeros,
}

impl Digits {
    pub const DEFAULT_FRACTION: Limits = Limits { min: 0, max: 3 };
    pub const DEFAULT: Self = Self {
        min_integer: 1,
        fraction: Some(Self::DEFAULT_FRACTION),
        significant: None,
        increment: 1,
        mode: RoundingMode::HalfExpand,
        priority: Priority::Auto,
        trailing_zeros: TrailingZeros::Auto,
    };

    /// 16.1.2 SetNumberFormatDigitOptions
    pub fn read(vm: &mut Vm, options: Options, mut usual_fraction: Limits, is_compact: bool) -> JsResult<Self> {
        let min_integer = options.number(vm, "minimumIntegerDigits", 1..=21)?.unwrap_or(1);
        let fraction = [options.get(vm, "minimumFractionDigits")?, options.get(vm, "maximumFractionDigits")?];
        let significant = [options.get(vm, "minimumSignificantDigits")?, options.get(vm, "maximumSignificantDigits")?];
        let increment = options.number(vm, "roundingIncrement", 1..=5000)?.unwrap_or(1);
        if !INCREMENTS.contains(&increment) {
            return Err(invalid(vm, "roundingIncrement", &increment.to_string()));
        }
        let mut digits = Self {
            min_integer,
            fraction: None,
            significant: None,
            increment,
            mode: options.keyword(vm, "roundingMode")?.unwrap_or(RoundingMode::HalfExpand),
            priority: options.keyword(vm, "roundingPriority")?.unwrap_or(Priority::Auto),
            trailing_zeros: options.keyword(vm, "trailingZeroDisplay")?.unwrap_or(TrailingZeros::Auto),
        };
        if increment != 1 {
            usual_fraction.max = usual_fraction.min;
        }

        let is_given = |values: [Value; 2]| values.iter().any(|value| !value.is_undefined());
        let needs_both = digits.priority != Priority::Auto;
        if needs_both || is_given(significant) {
            let min = to_bounded(vm, "minimumSignificantDigits", significant[0], 1..=21)?.unwrap_or(1);
            let max = to_bounded(vm, "maximumSignificantDigits", significant[1], min..=21)?.unwrap_or(21);
            digits.significant = Some(Limits { min, max });
        }
        if needs_both || (!is_given(significant) && (is_given(fraction) || !is_compact)) {
            digits.fraction = Some(fraction_limits(vm, fraction, usual_fraction)?);
        } else if digits.significant.is_none() {
            digits.fraction = Some(Limits { min: 0, max: 0 });
            digits.significant = Some(Limits { min: 1, max: 2 });
            digits.priority = Priority::More;
        }

        if increment != 1 && digits.significant.is_some() {
            return Err(vm.type_error("roundingIncrement cannot be used with significant digits"));
        }
        if increment != 1 && digits.fraction.is_some_and(|limits| limits.min != limits.max) {
            return Err(vm.range_error("roundingIncrement needs equal minimumFractionDigits and maximumFractionDigits"));
        }
        Ok(digits)
    }

    pub fn resolved_limits(&self) -> Field {
        record! {
            "minimumIntegerDigits": self.min_integer,
            "minimumFractionDigits": self.fraction.map(|limits| limits.min),
            "maximumFractionDigits": self.fraction.map(|limits| limits.max),
            "minimumSignificantDigits": self.significant.map(|limits| limits.min),
            "maximumSignificantDigits": self.significant.map(|limits| limits.max),
        }
    }

    pub fn resolved_rounding(&self) -> Field {
        record! {
            "roundingIncrement": self.increment,
            "roundingMode": self.mode,
            "roundingPriority": self.priority,
            "trailingZeroDisplay": self.trailing_zeros,
        }
    }

    /// 16.5.3 FormatNumericToString: `decimal` with exactly the digits that are shown.
    pub fn round(&self, decimal: &UnsignedDecimal, is_negative: bool) -> UnsignedDecimal {
        let mode = self.mode.unsigned(is_negative);
        let fixed = self.fraction.map(|limits| to_fixed(decimal.clone(), limits, self.increment, mode));
        let precise = self.significant.map(|limits| to_precision(decimal.clone(), limits, mode));
        let chosen = match (fixed, precise) {
            (Some(fixed), Some(precise)) => {
                let is_fixed_finer = fixed.position < precise.position;
                Some(if is_fixed_finer == (self.priority == Priority::More) { fixed } else { precise })
            }
            (fixed, precise) => fixed.or(precise),
        };
        let mut result = chosen.expect("the digits have a limit").decimal.trimmed_start();
        if self.trailing_zeros == TrailingZeros::StripIfInteger {
            result.trim_end_if_integer();
        }
        result.padded_start(self.min_integer)
    }
}

fn fraction_limits(vm: &mut Vm, [min, max]: [Value; 2], usual: Limits) -> JsResult<Limits> {
    let min = to_bounded(vm, "minimumFractionDigits", min, 0..=100)?;
    let max = to_bounded(vm, "maximumFractionDigits", max, min.unwrap_or(0)..=100)?;
    let min = min.unwrap_or(usual.min.min(max.unwrap_or(usual.min)));
    Ok(Limits { min, max: max.unwrap_or(usual.max.max(min)) })
}

impl RoundingMode {
    /// 16.5.17 GetUnsignedRoundingMode
    fn unsigned(self, is_negative: bool) -> UnsignedRoundingMode {
        match (self, is_negative) {
            (Self::Expand, _) | (Self::Ceil, false) | (Self::Floor, true) => UnsignedRoundingMode::Expand,
            (Self::Trunc | Self::Ceil | Self::Floor, _) => UnsignedRoundingMode::Trunc,
            (Self::HalfExpand, _) | (Self::HalfCeil, false) | (Self::HalfFloor, true) => {
                UnsignedRoundingMode::HalfExpand
            }
            (Self::HalfTrunc | Self::HalfCeil | Self::HalfFloor, _) => UnsignedRoundingMode::HalfTrunc,
            (Self::HalfEven, _) => UnsignedRoundingMode::HalfEven,
        }
    }
}

struct Rounded {
    decimal: UnsignedDecimal,
    /// The power of ten that it was rounded to.
    position: i16,
}

/// 16.5.9 ToRawFixed
fn to_fixed(mut decimal: UnsignedDecimal, limits: Limits, mut increment: i16, mode: UnsignedRoundingMode) -> Rounded {
    let mut position = -limits.max;
    while increment % 10 == 0 {
        increment /= 10;
        position += 1;
    }
    let multiple = match increment {
        2 => RoundingIncrement::MultiplesOf2,
        5 => RoundingIncrement::MultiplesOf5,
        25 => RoundingIncrement::MultiplesOf25,
        _ => RoundingIncrement::MultiplesOf1,
    };
    decimal.round_with_mode_and_increment(position, mode, multiple);
    Rounded { decimal: decimal.trimmed_end().padded_end(-limits.min), position }
}

/// 16.5.8 ToRawPrecision
fn to_precision(mut decimal: UnsignedDecimal, limits: Limits, mode: UnsignedRoundingMode) -> Rounded {
    decimal.round_with_mode(decimal.nonzero_magnitude_start() + 1 - limits.max, mode);
    let length = decimal.nonzero_magnitude_start() + 1;
    Rounded { decimal: decimal.trimmed_end().padded_end((length - limits.min).min(0)), position: length - limits.max }
}
