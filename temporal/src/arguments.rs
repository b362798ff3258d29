//! Conversions of single values: integers, calendars, time zones.

use fanjet_runtime::{Args, Hint, JsResult, Throw, Value, Vm};
use num_traits::ToPrimitive;
use temporal_rs::{Calendar, PlainTime, TemporalResult, TimeZone, ZonedDateTime};

use crate::zones::zones;
use crate::{TemporalValue, slots_of};

/// Throws a `RangeError` that says "`value` is not a valid `what`".
pub fn invalid(vm: &mut Vm, value: impl Into<Value>, what: &str) -> Throw {
    let value = vm.describe(value.into());
    vm.range_error(format!("{value} is not a valid {what}"))
}

/// The text of a value that must be a string already.
pub fn string(vm: &mut Vm, value: Value) -> JsResult<String> {
    let string = value.as_string().ok_or_else(|| vm.value_error(value, "is not a string"))?;
    Ok(string.chars(vm).to_string())
}

/// Parses a value that must be a string already.
pub fn parse<T, E>(vm: &mut Vm, value: Value, what: &str, parse: impl FnOnce(&str) -> Result<T, E>) -> JsResult<T> {
    parse(&string(vm, value)?).map_err(|_| invalid(vm, value, what))
}

/// Likewise, but an object may stand for the string.
pub fn parse_primitive<T: std::str::FromStr>(vm: &mut Vm, value: Value, what: &str) -> JsResult<T> {
    let primitive = value.to_primitive(vm, Hint::String)?;
    parse(vm, primitive, what, str::parse)
}

/// ToIntegerWithTruncation
pub fn truncated(vm: &mut Vm, value: Value, what: &str) -> JsResult<f64> {
    let number = value.to_number(vm)?;
    if number.is_finite() { Ok(number.trunc()) } else { Err(invalid(vm, number, what)) }
}

/// ToIntegerIfIntegral
pub fn integral(vm: &mut Vm, value: Value, unit: &str) -> JsResult<f64> {
    let number = value.to_number(vm)?;
    if number.fract() == 0.0 { Ok(number) } else { Err(invalid(vm, number, &format!("whole number of {unit}"))) }
}

/// The number of nanoseconds in a BigInt. One that does not fit becomes another that is no valid time.
pub fn epoch_nanoseconds(vm: &mut Vm, value: Value) -> JsResult<i128> {
    let bigint = value.to_bigint(vm)?;
    let fits = bigint.bits() < u64::from(i128::BITS);
    Ok(fits.then(|| bigint.to_integer().to_i128()).flatten().unwrap_or(i128::MAX))
}

/// ToTemporalCalendarIdentifier
pub fn calendar(vm: &mut Vm, value: Value) -> JsResult<Calendar> {
    match calendar_in(vm, value) {
        Some(calendar) => Ok(calendar),
        None => parse(vm, value, "calendar", str::parse),
    }
}

/// GetTemporalCalendarIdentifierWithISODefault
pub fn calendar_of(vm: &mut Vm, item: Value) -> JsResult<Calendar> {
    match calendar_in(vm, item) {
        Some(calendar) => Ok(calendar),
        None => item.get(vm, "calendar")?.defined().map_or(Ok(Calendar::ISO), |value| calendar(vm, value)),
    }
}

fn calendar_in(vm: &Vm, value: Value) -> Option<Calendar> {
    TemporalValue::of(vm, value)?.calendar().cloned()
}

/// A constructor's calendar, which is a bare identifier.
pub fn calendar_argument(vm: &mut Vm, value: Value) -> JsResult<Calendar> {
    let from_identifier = |text: &str| Calendar::try_from_utf8(text.as_bytes());
    value.defined().map_or(Ok(Calendar::ISO), |value| parse(vm, value, "calendar", from_identifier))
}

/// ToTemporalTimeZoneIdentifier
pub fn time_zone(vm: &mut Vm, value: Value) -> JsResult<TimeZone> {
    match slots_of::<ZonedDateTime>(vm, value) {
        Some(zoned) => Ok(*zoned.time_zone()),
        None => parse(vm, value, "time zone", |text| TimeZone::try_from_str_with_provider(text, zones())),
    }
}

/// A constructor's month, day or part of a time. One that does not fit becomes the largest, which is not valid either.
pub fn part<T: TryFrom<i64> + num_traits::Bounded>(vm: &mut Vm, value: Value, what: &str) -> JsResult<T> {
    Ok(T::try_from(truncated(vm, value, what)? as i64).unwrap_or(T::max_value()))
}

/// A constructor's six arguments for the time, from `first` on. The caller throws if it is not valid.
pub fn time_arguments(vm: &mut Vm, args: &Args, first: usize) -> JsResult<TemporalResult<PlainTime>> {
    let argument = |index| args.get(first + index).defined().unwrap_or(Value::int(0));
    Ok(PlainTime::try_new(
        part(vm, argument(0), "hour")?,
        part(vm, argument(1), "minute")?,
        part(vm, argument(2), "second")?,
        part(vm, argument(3), "millisecond")?,
        part(vm, argument(4), "microsecond")?,
        part(vm, argument(5), "nanosecond")?,
    ))
}
