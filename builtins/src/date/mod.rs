//! `Date` (21.4), in the system's time zone.

mod calendar;
mod format;
mod parse;
mod zone;

use fanjet_runtime::{
    Args, Backup, Builtin, Definition, Hint, JsResult, Member, Object, PropertyFlags, Standard, Trace, Value, Vm,
    is_whitespace,
};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use smallvec::SmallVec;

use self::calendar::part::{DAY, HOUR, MILLISECOND, MINUTE, MONTH, SECOND, YEAR};
use self::calendar::{MS_PER_MINUTE, Parts, clip, full_year, join, split, weekday};
use crate::support::{receiver, this_object};

const LOCAL: bool = true;
const UTC: bool = false;

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Date,
        Builtin::constructor("Date", 7, constructor),
        Standard::DatePrototype,
        &[
            Member::method("now", 0, |_, _| Ok(Value::number(now() as f64))),
            Member::method("parse", 1, |vm, args| Ok(Value::number(parse_value(vm, args.get(0))?))),
            Member::method("UTC", 7, |vm, args| Ok(Value::number(clip(time_from_arguments(vm, args)?)))),
        ],
    ),
    Definition::prototype(Standard::DatePrototype, Standard::Date, PROTOTYPE),
];

const PROTOTYPE: &[Member] = &[
    Member::method("getDate", 0, get::<DAY, LOCAL>),
    Member::method("getDay", 0, |vm, args| read::<LOCAL>(vm, args, weekday)),
    Member::method("getFullYear", 0, get::<YEAR, LOCAL>),
    Member::method("getHours", 0, get::<HOUR, LOCAL>),
    Member::method("getMilliseconds", 0, get::<MILLISECOND, LOCAL>),
    Member::method("getMinutes", 0, get::<MINUTE, LOCAL>),
    Member::method("getMonth", 0, get::<MONTH, LOCAL>),
    Member::method("getSeconds", 0, get::<SECOND, LOCAL>),
    Member::method("getTime", 0, get_time),
    Member::method("getTimezoneOffset", 0, get_timezone_offset),
    Member::method("getUTCDate", 0, get::<DAY, UTC>),
    Member::method("getUTCDay", 0, |vm, args| read::<UTC>(vm, args, weekday)),
    Member::method("getUTCFullYear", 0, get::<YEAR, UTC>),
    Member::method("getUTCHours", 0, get::<HOUR, UTC>),
    Member::method("getUTCMilliseconds", 0, get::<MILLISECOND, UTC>),
    Member::method("getUTCMinutes", 0, get::<MINUTE, UTC>),
    Member::method("getUTCMonth", 0, get::<MONTH, UTC>),
    Member::method("getUTCSeconds", 0, get::<SECOND, UTC>),
    Member::method("getYear", 0, |vm, args| read::<LOCAL>(vm, args, |time| split(time)[YEAR] - 1900)),
    Member::method("setDate", 1, set::<DAY, LOCAL>),
    Member::method("setFullYear", 3, set::<YEAR, LOCAL>),
    Member::method("setHours", 4, set::<HOUR, LOCAL>),
    Member::method("setMilliseconds", 1, set::<MILLISECOND, LOCAL>),
    Member::method("setMinutes", 3, set::<MINUTE, LOCAL>),
    Member::method("setMonth", 2, set::<MONTH, LOCAL>),
    Member::method("setSeconds", 2, set::<SECOND, LOCAL>),
    Member::method("setTime", 1, set_time),
    Member::method("setUTCDate", 1, set::<DAY, UTC>),
    Member::method("setUTCFullYear", 3, set::<YEAR, UTC>),
    Member::method("setUTCHours", 4, set::<HOUR, UTC>),
    Member::method("setUTCMilliseconds", 1, set::<MILLISECOND, UTC>),
    Member::method("setUTCMinutes", 3, set::<MINUTE, UTC>),
    Member::method("setUTCMonth", 2, set::<MONTH, UTC>),
    Member::method("setUTCSeconds", 2, set::<SECOND, UTC>),
    Member::method("setYear", 1, |vm, args| replace_parts::<LOCAL>(vm, args, YEAR..=YEAR, full_year)),
    Member::method("toDateString", 0, |vm, args| to_text(vm, args, format::date)),
    Member::method("toISOString", 0, to_iso_string),
    Member::method("toJSON", 1, to_json),
    Member::method("toLocaleDateString", 0, |vm, args| to_text(vm, args, format::locale_date)),
    Member::method("toLocaleString", 0, |vm, args| to_text(vm, args, format::locale_date_and_time)),
    Member::method("toLocaleTimeString", 0, |vm, args| to_text(vm, args, format::locale_time)),
    Member::method("toString", 0, |vm, args| to_text(vm, args, format::date_and_time)),
    Member::method("toTimeString", 0, |vm, args| to_text(vm, args, format::time)),
    Member::method("toUTCString", 0, |vm, args| to_text(vm, args, |_, time| format::utc(time))),
    Member::alias("toGMTString", "toUTCString"),
    Member::method("valueOf", 0, get_time),
    Member::method("[Symbol.toPrimitive]", 1, to_primitive).flags(PropertyFlags::CONFIGURABLE),
];

/// The internal slot of a `Date`: milliseconds since 1970, or NaN.
#[derive(Clone, Copy, Trace)]
#[trace(backup = Backup::copy)]
pub struct Date(f64);

impl Date {
    /// A `Date` object for this time.
    pub fn to_object(self, vm: &mut Vm) -> Object {
        let prototype = vm.standard(Standard::DatePrototype);
        *vm.new_data_object(prototype, self)
    }

    /// The time as `toISOString` gives it, unless it is invalid.
    pub fn to_iso(self) -> Option<String> {
        self.time().map(format::iso)
    }

    fn time(self) -> Option<i64> {
        (!self.0.is_nan()).then_some(self.0 as i64)
    }
}

/// The system's time zone, read once for each realm that needs it.
#[derive(Trace)]
struct SystemZone(#[trace(skip)] TimeZone);

fn system_zone(vm: &mut Vm) -> &TimeZone {
    &vm.realm_state(|_| SystemZone(TimeZone::system())).data(vm).0
}

fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

fn this_date(vm: &mut Vm, args: &Args) -> JsResult<Date> {
    Ok(*receiver(vm, args)?.data(vm))
}

/// 21.4.2.1 Date
fn constructor(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if args.new_target.is_undefined() {
        let text = format::date_and_time(system_zone(vm), now());
        return Ok(vm.new_string(&text).into());
    }
    let time = match *args.values {
        [] => now() as f64,
        [value] => match value.as_data_object::<Date>() {
            Some(date) => date.data(vm).0,
            None => match value.to_primitive(vm, Hint::Default)? {
                text if text.is_string() => parse_value(vm, text)?,
                other => other.to_number(vm)?,
            },
        },
        _ => {
            let local = time_from_arguments(vm, args)?;
            zone::to_utc(system_zone(vm), local)
        }
    };
    let prototype = vm.prototype_from_constructor(args.new_target, Standard::DatePrototype)?;
    Ok(vm.new_data_object(prototype, Date(clip(time))).into())
}

fn time_from_arguments(vm: &mut Vm, args: &Args) -> JsResult<f64> {
    let mut parts: Parts<f64> = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (part, value) in parts.iter_mut().zip(args.values) {
        *part = value.to_number(vm)?;
    }
    parts[YEAR] = full_year(parts[YEAR]);
    Ok(join(parts))
}

fn parse_value(vm: &mut Vm, value: Value) -> JsResult<f64> {
    // Every kind of space reads as the plain one. Other characters beyond ASCII can only be in a comment.
    let simplify = |unit: u16| if is_whitespace(unit) { b' ' } else { u8::try_from(unit).unwrap_or(u8::MAX) };
    let text: SmallVec<[u8; 64]> = value.to_string(vm)?.chars(vm).iter().map(simplify).collect();
    Ok(parse::parse(&text, system_zone(vm)))
}

fn get_time(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(Value::number(this_date(vm, args)?.0))
}

/// `time` as the wall clock shows it, or as it is.
fn shifted<const IS_LOCAL: bool>(vm: &mut Vm, time: i64) -> i64 {
    if IS_LOCAL { time + zone::offset_at(system_zone(vm), time) } else { time }
}

fn read<const IS_LOCAL: bool>(vm: &mut Vm, args: &Args, part: fn(i64) -> i64) -> JsResult<Value> {
    let time = this_date(vm, args)?.time();
    Ok(time.map_or(Value::NAN, |time| Value::int(part(shifted::<IS_LOCAL>(vm, time)) as i32)))
}

fn get<const PART: usize, const IS_LOCAL: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    read::<IS_LOCAL>(vm, args, |time| split(time)[PART])
}

/// 21.4.4.11 Date.prototype.getTimezoneOffset
fn get_timezone_offset(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let behind = this_date(vm, args)?.time().map(|time| time - shifted::<LOCAL>(vm, time));
    Ok(behind.map_or(Value::NAN, |ms| Value::number(ms as f64 / MS_PER_MINUTE as f64)))
}

/// Sets `PART`, and from any further arguments the smaller parts of the same date or time of day.
fn set<const PART: usize, const IS_LOCAL: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    replace_parts::<IS_LOCAL>(vm, args, PART..=if PART <= DAY { DAY } else { MILLISECOND }, |part| part)
}

/// 21.4.4.20 Date.prototype.setDate and its relatives
fn replace_parts<const IS_LOCAL: bool>(
    vm: &mut Vm,
    args: &Args,
    which: std::ops::RangeInclusive<usize>,
    adjust: fn(f64) -> f64,
) -> JsResult<Value> {
    let date = receiver::<Date>(vm, args)?;
    let old = date.data(vm).time().map(|time| shifted::<IS_LOCAL>(vm, time));
    let mut parts = split(old.unwrap_or(0)).map(|part| part as f64);
    for (index, part) in parts[which.clone()].iter_mut().enumerate().take(args.len().max(1)) {
        *part = adjust(args.get(index).to_number(vm)?);
    }
    // Only a year makes an invalid date valid.
    if old.is_none() && !which.contains(&YEAR) {
        return Ok(Value::NAN);
    }
    let time = clip(if IS_LOCAL { zone::to_utc(system_zone(vm), join(parts)) } else { join(parts) });
    date.data_mut(vm).0 = time;
    Ok(Value::number(time))
}

/// 21.4.4.27 Date.prototype.setTime
fn set_time(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let date = receiver::<Date>(vm, args)?;
    let time = clip(args.get(0).to_number(vm)?);
    date.data_mut(vm).0 = time;
    Ok(Value::number(time))
}

fn to_text(vm: &mut Vm, args: &Args, format: fn(&TimeZone, i64) -> String) -> JsResult<Value> {
    let text = this_date(vm, args)?.time().map(|time| format(system_zone(vm), time));
    Ok(vm.new_string(text.as_deref().unwrap_or("Invalid Date")).into())
}

/// 21.4.4.36 Date.prototype.toISOString
fn to_iso_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let text = this_date(vm, args)?.to_iso().ok_or_else(|| vm.range_error("Invalid time value"))?;
    Ok(vm.new_string(&text).into())
}

/// 21.4.4.37 Date.prototype.toJSON
fn to_json(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = Value::from(args.this.to_object(vm)?);
    if object.to_primitive(vm, Hint::Number)?.as_number().is_some_and(|time| !time.is_finite()) {
        return Ok(Value::NULL);
    }
    object.invoke(vm, "toISOString", &[])
}

/// 21.4.4.45 Date.prototype\[Symbol.toPrimitive]
fn to_primitive(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let hint = match args.get(0).as_string().as_ref().map(|hint| hint.chars(vm)) {
        Some(hint) if hint == "number" => Hint::Number,
        Some(hint) if hint == "string" || hint == "default" => Hint::String,
        _ => return Err(vm.value_error(args.get(0), "is not a valid hint")),
    };
    object.ordinary_to_primitive(vm, hint)
}
