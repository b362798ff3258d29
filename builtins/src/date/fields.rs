//! The methods that get and set the parts of a date.

use std::ops::RangeInclusive;

use fanjet_runtime::abi::{Effects, Memory, runtime_call};
use fanjet_runtime::{Args, DataObject, Date, DatePart, Intrinsic, JsResult, Member, Value, Vm};
use smallvec::SmallVec;

use super::calendar::part::{DAY, HOUR, MILLISECOND, MINUTE, MONTH, SECOND, YEAR};
use super::calendar::{MS_PER_MINUTE, clip, full_year, join, split, weekday};
use super::{from_local, system_zone};
use crate::support::{incompatible_receiver, receiver};

const LOCAL: bool = true;
const UTC: bool = false;

/// The first use of the time zone allocates.
const SETS: Effects = Effects::ALLOCATES.writing(Memory::DATES);

/// A method that gives what `$read` finds in a valid date, with that as its direct form.
macro_rules! getter {
    ($name:literal, $function:ident $form:ident, $effects:ident, $read:expr) => {{
        #[runtime_call(Effects::$effects)]
        fn $function(vm: &mut Vm, this: Value) -> Option<i32> {
            let read: fn(&mut Vm, DataObject<Date>) -> Option<i32> = $read;
            read(vm, this.as_data_object()?)
        }
        Member::method($name, 0, |vm, args| {
            receiver::<Date>(vm, args)?;
            Ok($function(vm, args.this).map_or(Value::NAN, Value::int))
        })
        .direct(const { &[&$form] })
    }};
}

macro_rules! local_getter {
    ($name:literal, $function:ident $form:ident, $part:ident) => {
        getter!($name, $function $form, ALLOCATES, |vm, date| Some(DatePart::$part.unpack(local_parts(vm, date)?)))
            .intrinsic(Intrinsic::DateLocalPart(DatePart::$part))
    };
}

macro_rules! utc_getter {
    ($name:literal, $function:ident $form:ident, $part:ident) => {
        getter!($name, $function $form, READS, |vm, date| {
            Some(all_parts(date.data(vm).valid_time()?)[DatePart::$part as usize] as i32)
        })
    };
}

/// A method that sets a range of parts, with a direct form for numbers.
macro_rules! setter {
    ($name:literal, $function:ident $form:ident, $is_local:ident, $first:ident..=$last:ident) => {{
        #[runtime_call(SETS)]
        fn $function(vm: &mut Vm, this: Value, arguments: &[Value]) -> Option<f64> {
            set_from_numbers::<$is_local>(vm, this.as_data_object()?, $first..=$last, arguments)
        }
        Member::method($name, ($last - $first + 1) as u8, |vm, args| {
            set::<$is_local>(vm, args, $first..=$last, |part| part)
        })
        .direct(const { &[&$form] })
    }};
}

pub const GETTERS: &[Member] = &[
    local_getter!("getDate", get_date GET_DATE, Day),
    local_getter!("getDay", get_day GET_DAY, Weekday),
    local_getter!("getFullYear", get_full_year GET_FULL_YEAR, Year),
    local_getter!("getHours", get_hours GET_HOURS, Hour),
    local_getter!("getMilliseconds", get_milliseconds GET_MILLISECONDS, Millisecond),
    local_getter!("getMinutes", get_minutes GET_MINUTES, Minute),
    local_getter!("getMonth", get_month GET_MONTH, Month),
    local_getter!("getSeconds", get_seconds GET_SECONDS, Second),
    time_getter("getTime"),
    Member::method("getTimezoneOffset", 0, get_timezone_offset).direct(const { &[&TIMEZONE_OFFSET] }),
    utc_getter!("getUTCDate", get_utc_date GET_UTC_DATE, Day),
    utc_getter!("getUTCDay", get_utc_day GET_UTC_DAY, Weekday),
    utc_getter!("getUTCFullYear", get_utc_full_year GET_UTC_FULL_YEAR, Year),
    utc_getter!("getUTCHours", get_utc_hours GET_UTC_HOURS, Hour),
    utc_getter!("getUTCMilliseconds", get_utc_milliseconds GET_UTC_MILLISECONDS, Millisecond),
    utc_getter!("getUTCMinutes", get_utc_minutes GET_UTC_MINUTES, Minute),
    utc_getter!("getUTCMonth", get_utc_month GET_UTC_MONTH, Month),
    utc_getter!("getUTCSeconds", get_utc_seconds GET_UTC_SECONDS, Second),
    getter!("getYear", get_year GET_YEAR, ALLOCATES, |vm, date| {
        Some(DatePart::Year.unpack(local_parts(vm, date)?) - 1900)
    }),
];

pub const SETTERS: &[Member] = &[
    setter!("setDate", set_date SET_DATE, LOCAL, DAY..=DAY),
    setter!("setFullYear", set_full_year SET_FULL_YEAR, LOCAL, YEAR..=DAY),
    setter!("setHours", set_hours SET_HOURS, LOCAL, HOUR..=MILLISECOND),
    setter!("setMilliseconds", set_milliseconds SET_MILLISECONDS, LOCAL, MILLISECOND..=MILLISECOND),
    setter!("setMinutes", set_minutes SET_MINUTES, LOCAL, MINUTE..=MILLISECOND),
    setter!("setMonth", set_month SET_MONTH, LOCAL, MONTH..=DAY),
    setter!("setSeconds", set_seconds SET_SECONDS, LOCAL, SECOND..=MILLISECOND),
    Member::method("setTime", 1, set_time).direct(const { &[&SET_TIME_VALUE] }),
    setter!("setUTCDate", set_utc_date SET_UTC_DATE, UTC, DAY..=DAY),
    setter!("setUTCFullYear", set_utc_full_year SET_UTC_FULL_YEAR, UTC, YEAR..=DAY),
    setter!("setUTCHours", set_utc_hours SET_UTC_HOURS, UTC, HOUR..=MILLISECOND),
    setter!("setUTCMilliseconds", set_utc_milliseconds SET_UTC_MILLISECONDS, UTC, MILLISECOND..=MILLISECOND),
    setter!("setUTCMinutes", set_utc_minutes SET_UTC_MINUTES, UTC, MINUTE..=MILLISECOND),
    setter!("setUTCMonth", set_utc_month SET_UTC_MONTH, UTC, MONTH..=DAY),
    setter!("setUTCSeconds", set_utc_seconds SET_UTC_SECONDS, UTC, SECOND..=MILLISECOND),
    Member::method("setYear", 1, |vm, args| set::<LOCAL>(vm, args, YEAR..=YEAR, full_year)),
];

/// The time as the wall clock shows it, or as it is. An invalid date has none.
#[inline(always)]
fn shown_time<const IS_LOCAL: bool>(vm: &mut Vm, date: DataObject<Date>) -> Option<i64> {
    let time = date.data(vm).valid_time()?;
    if !IS_LOCAL {
        return Some(time);
    }
    Some(time + i64::from(date.data(vm).offset.unwrap_or_else(|| find_offset(vm, date, time))))
}

/// In the order of [`DatePart`].
#[inline(always)]
fn all_parts(time: i64) -> [i64; 8] {
    let [year, month, day, hour, minute, second, ms] = split(time);
    [year, month, day, hour, minute, second, ms, weekday(time)]
}

/// [`Date::local_parts`], which this fills in. An invalid date has none.
fn local_parts(vm: &mut Vm, date: DataObject<Date>) -> Option<i64> {
    if date.data(vm).local_parts == 0 {
        date.data_mut(vm).local_parts = DatePart::pack(all_parts(shown_time::<LOCAL>(vm, date)?));
    }
    Some(date.data(vm).local_parts)
}

fn find_offset(vm: &mut Vm, date: DataObject<Date>, time: i64) -> i32 {
    let offset = system_zone(vm).offset_at(time);
    date.data_mut(vm).offset = Some(offset);
    offset
}

#[runtime_call(Effects::READS)]
fn time_value(vm: &mut Vm, this: Value) -> Option<f64> {
    Some(this.as_data_object::<Date>()?.data(vm).time)
}

pub const fn time_getter(name: &'static str) -> Member {
    Member::method(name, 0, get_time).intrinsic(Intrinsic::DateTime).direct(const { &[&TIME_VALUE] })
}

/// 21.4.4.10 Date.prototype.getTime
fn get_time(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    time_value(vm, args.this).map(Value::number).ok_or_else(|| incompatible_receiver(vm, args))
}

#[runtime_call(Effects::ALLOCATES)]
fn timezone_offset(vm: &mut Vm, this: Value) -> Option<f64> {
    let date = this.as_data_object()?;
    let local = shown_time::<LOCAL>(vm, date).map_or(f64::NAN, |time| time as f64);
    Some((date.data(vm).time - local) / MS_PER_MINUTE as f64)
}

/// 21.4.4.11 Date.prototype.getTimezoneOffset
fn get_timezone_offset(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    timezone_offset(vm, args.this).map(Value::number).ok_or_else(|| incompatible_receiver(vm, args))
}

/// 21.4.4.20 Date.prototype.setDate and its relatives
fn set<const IS_LOCAL: bool>(
    vm: &mut Vm,
    args: &Args,
    which: RangeInclusive<usize>,
    adjust: fn(f64) -> f64,
) -> JsResult<Value> {
    let date = receiver::<Date>(vm, args)?;
    let old = shown_time::<IS_LOCAL>(vm, date);
    let mut numbers = SmallVec::<[f64; 4]>::new();
    for index in 0..args.len().clamp(1, which.clone().count()) {
        numbers.push(adjust(args.get(index).to_number(vm)?));
    }
    Ok(Value::number(replace_parts::<IS_LOCAL>(vm, date, old, *which.start(), &numbers)))
}

fn set_from_numbers<const IS_LOCAL: bool>(
    vm: &mut Vm,
    date: DataObject<Date>,
    which: RangeInclusive<usize>,
    arguments: &[Value],
) -> Option<f64> {
    let mut numbers = [f64::NAN; 4];
    for (number, argument) in numbers.iter_mut().zip(arguments) {
        *number = argument.as_number()?;
    }
    let count = arguments.len().clamp(1, which.clone().count());
    let old = shown_time::<IS_LOCAL>(vm, date);
    Some(replace_parts::<IS_LOCAL>(vm, date, old, *which.start(), &numbers[..count]))
}

/// Sets the date to the `old` time, with `numbers` for its parts from `first` on. Gives the new time value.
fn replace_parts<const IS_LOCAL: bool>(
    vm: &mut Vm,
    date: DataObject<Date>,
    old: Option<i64>,
    first: usize,
    numbers: &[f64],
) -> f64 {
    // Only a year makes an invalid date valid.
    if old.is_none() && first != YEAR {
        return f64::NAN;
    }
    let mut parts = split(old.unwrap_or(0)).map(|part| part as f64);
    for (part, &number) in parts[first..].iter_mut().zip(numbers) {
        *part = number;
    }
    let new = if IS_LOCAL { from_local(vm, join(parts)) } else { Date::new(join(parts)) };
    *date.data_mut(vm) = new;
    new.time
}

#[runtime_call(SETS)]
fn set_time_value(vm: &mut Vm, this: Value, time: f64) -> Option<f64> {
    *this.as_data_object::<Date>()?.data_mut(vm) = Date::new(time);
    Some(clip(time))
}

/// 21.4.4.27 Date.prototype.setTime
fn set_time(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    receiver::<Date>(vm, args)?;
    let time = args.get(0).to_number(vm)?;
    Ok(set_time_value(vm, args.this, time).map_or(Value::NAN, Value::number))
}
