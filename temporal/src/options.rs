//! Options. Each is checked alone as it is read, in alphabetical order, and temporal_rs then checks them together.

use std::str::FromStr;

use fanjet_builtins::{option, options_object};
use fanjet_runtime::{JsResult, Object, Value, Vm};
use temporal_rs::options::{
    DifferenceSettings, DisplayCalendar, Overflow, RoundingIncrement, RoundingOptions, ToStringRoundingOptions,
};
use temporal_rs::parsers::Precision;

use crate::arguments::{invalid, parse, truncated};

/// An object with options, or none.
#[derive(Clone, Copy)]
pub struct Options(Option<Object>);

/// The option `overflow`, of a method that has no other.
pub fn overflow(vm: &mut Vm, options: Value) -> JsResult<Overflow> {
    Options::new(vm, options)?.overflow(vm)
}

impl Options {
    /// GetOptionsObject
    pub fn new(vm: &mut Vm, value: Value) -> JsResult<Self> {
        options_object(vm, value).map(Self)
    }

    /// Options that must be given. A string stands for the option `name`.
    pub fn or_shorthand(vm: &mut Vm, value: Value, name: &str) -> JsResult<Self> {
        if value.is_string() {
            let object = vm.new_object_with_prototype(None);
            object.create_data_property(vm, name, value)?;
            return Ok(Self(Some(object)));
        }
        let object = value.as_object().ok_or_else(|| vm.value_error(value, &format!("is not a {name} or options")))?;
        Ok(Self(Some(object)))
    }

    pub fn get(self, vm: &mut Vm, name: &str) -> JsResult<Option<Value>> {
        Ok(option(vm, self.0, name)?.defined())
    }

    /// An option whose values are the words that `T` parses.
    pub fn word<T: FromStr>(self, vm: &mut Vm, name: &str) -> JsResult<Option<T>> {
        let Some(value) = self.get(vm, name)? else { return Ok(None) };
        let word = value.to_string(vm)?;
        parse(vm, word.into(), name, str::parse).map(Some)
    }

    pub fn required_word<T: FromStr>(self, vm: &mut Vm, name: &str) -> JsResult<T> {
        self.word(vm, name)?.ok_or_else(|| vm.range_error(format!("The option {name} is required")))
    }

    /// GetTemporalOverflowOption
    pub fn overflow(self, vm: &mut Vm) -> JsResult<Overflow> {
        Ok(self.word(vm, "overflow")?.unwrap_or_default())
    }

    /// GetTemporalShowCalendarNameOption
    pub fn calendar_name(self, vm: &mut Vm) -> JsResult<DisplayCalendar> {
        Ok(self.word(vm, "calendarName")?.unwrap_or_default())
    }

    /// The options that every `round` ends with.
    pub fn rounding(self, vm: &mut Vm) -> JsResult<RoundingOptions> {
        let mut rounding = RoundingOptions::default();
        rounding.largest_unit = None;
        rounding.increment = self.increment(vm)?;
        rounding.rounding_mode = self.word(vm, "roundingMode")?;
        rounding.smallest_unit = self.word(vm, "smallestUnit")?;
        Ok(rounding)
    }

    /// GetDifferenceSettings
    pub fn difference(self, vm: &mut Vm) -> JsResult<DifferenceSettings> {
        let mut settings = DifferenceSettings::default();
        settings.largest_unit = self.word(vm, "largestUnit")?;
        let rounding = self.rounding(vm)?;
        settings.increment = rounding.increment;
        settings.rounding_mode = rounding.rounding_mode;
        settings.smallest_unit = rounding.smallest_unit;
        Ok(settings)
    }

    /// GetRoundingIncrementOption
    fn increment(self, vm: &mut Vm) -> JsResult<Option<RoundingIncrement>> {
        const NAME: &str = "roundingIncrement";
        let Some(value) = self.get(vm, NAME)? else { return Ok(None) };
        let increment = truncated(vm, value, NAME)?;
        RoundingIncrement::try_from(increment).map(Some).map_err(|_| invalid(vm, increment, NAME))
    }

    /// GetTemporalFractionalSecondDigitsOption
    pub fn precision(self, vm: &mut Vm) -> JsResult<Precision> {
        const NAME: &str = "fractionalSecondDigits";
        let Some(value) = self.get(vm, NAME)? else { return Ok(Precision::Auto) };
        match value.as_number() {
            Some(digits) if (0.0..10.0).contains(&digits) => Ok(Precision::Digit(digits as u8)),
            Some(_) => Err(invalid(vm, value, NAME)),
            None => {
                let word = value.to_string(vm)?;
                if word.chars(vm) == "auto" { Ok(Precision::Auto) } else { Err(invalid(vm, word, NAME)) }
            }
        }
    }

    /// How `toString` rounds the time.
    pub fn text_rounding(self, vm: &mut Vm) -> JsResult<ToStringRoundingOptions> {
        let precision = self.precision(vm)?;
        self.text_rounding_with(vm, precision)
    }

    /// Likewise, where the precision has been read.
    pub fn text_rounding_with(self, vm: &mut Vm, precision: Precision) -> JsResult<ToStringRoundingOptions> {
        let rounding_mode = self.word(vm, "roundingMode")?;
        let smallest_unit = self.word(vm, "smallestUnit")?;
        Ok(ToStringRoundingOptions { precision, smallest_unit, rounding_mode })
    }
}
