//! `Date` (21.4), in the system's time zone.

mod calendar;
mod fields;
mod format;
mod parse;
mod system;
mod zone;

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{
    Args, Builtin, Chars, Date, Definition, Hint, JsResult, JsString, Member, Object, PropertyFlags, Protector,
    Standard, Value, Vm, is_whitespace,
};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use smallvec::SmallVec;

use self::calendar::part::YEAR;
use self::calendar::{Parts, clip, full_year, join};
use self::zone::CachedZone;
pub use self::zone::within_range as zone_timestamp;
use crate::locale::refuse_locale;
use crate::support::{receiver, this_object};

/// What the arguments of `Date` and `Date.UTC` are when they are left out.
const DEFAULT_PARTS: Parts<f64> = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Date,
        Builtin::constructor("Date", 7, constructor).direct_new(const { &[&NEW_CURRENT_DATE, &NEW_DATE] }),
        Standard::DatePrototype,
        &[
            Member::method("now", 0, |_, _| Ok(Value::number(now() as f64))).direct(const { &[&DATE_NOW] }),
            Member::method("parse", 1, |vm, args| {
                let text = args.get(0).to_string(vm)?;
                Ok(Value::number(date_parse(vm, args.this, text)))
            })
            .direct(const { &[&DATE_PARSE] }),
            Member::method("UTC", 7, |vm, args| Ok(Value::number(clip(time_from_arguments(vm, args)?))))
                .direct(const { &[&DATE_UTC] }),
        ],
    ),
    Definition::prototype(Standard::DatePrototype, Standard::Date, fields::GETTERS),
    Definition::extend(Standard::DatePrototype, fields::SETTERS),
    Definition::extend(Standard::DatePrototype, CONVERSIONS),
];

const CONVERSIONS: &[Member] = &[
    Member::method("toDateString", 0, |vm, args| to_text(vm, args, format::date)),
    Member::method("toISOString", 0, to_iso_string).direct(const { &[&ISO_STRING] }),
    Member::method("toJSON", 1, to_json),
    Member::method("toString", 0, |vm, args| to_text(vm, args, format::date_and_time)),
    Member::method("toTimeString", 0, |vm, args| to_text(vm, args, format::time)),
    Member::method("toUTCString", 0, |vm, args| to_text(vm, args, |_, time| format::utc(time))),
    Member::alias("toGMTString", "toUTCString"),
    fields::time_getter("valueOf"),
    Member::method("[Symbol.toPrimitive]", 1, to_primitive).flags(PropertyFlags::CONFIGURABLE),
    Member::guard("valueOf", Protector::DateConversion),
    Member::guard("[Symbol.toPrimitive]", Protector::DateConversion),
];

/// The date at which the wall clock shows `local`.
fn from_local(vm: &mut Vm, local: f64) -> Date {
    let zone = system_zone(vm);
    match zone.steady_offset(local) {
        Some(offset) => Date { time: local - f64::from(offset), local_parts: 0, offset: Some(offset) },
        None => Date::new(zone::to_utc(zone.rules(), local)),
    }
}

/// The time as `toISOString` gives it, unless it is invalid.
pub fn iso_text(date: Date) -> Option<String> {
    date.valid_time().map(|time| String::from_utf8_lossy(&format::iso(time)).into())
}

/// The system's time zone, read once for each realm that needs it.
fn system_zone(vm: &mut Vm) -> &mut CachedZone {
    vm.realm_cache(|vm| CachedZone::new(system::zone(vm.time_zone()))).data_mut(vm)
}

/// SystemTimeZoneIdentifier: the name of the zone that `Date` uses, such as `Europe/Paris`, `UTC` or `+09:00`.
pub fn system_zone_name(vm: &mut Vm) -> String {
    system_zone(vm).identifier().into()
}

fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

/// Reading the clock is an act, since the readings show their order.
#[runtime_call(Effects::BOOKKEEPING)]
fn date_now(_this: Value) -> f64 {
    now() as f64
}

fn this_date(vm: &mut Vm, args: &Args) -> JsResult<Date> {
    Ok(*receiver(vm, args)?.data(vm))
}

/// 21.4.2.1 Date
fn constructor(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if args.new_target.is_undefined() {
        let text = format::date_and_time(system_zone(vm).rules(), now());
        return Ok(vm.new_string(&text).into());
    }
    let date = match *args.values {
        [] => Date::new(now() as f64),
        [value] if value.as_data_object::<Date>().is_some() => date_of(vm, value).expect("a date stands for one"),
        [value] => {
            let primitive = value.to_primitive(vm, Hint::Default)?;
            match date_of(vm, primitive) {
                Some(date) => date,
                None => Date::new(primitive.to_number(vm)?),
            }
        }
        _ => {
            let local = time_from_arguments(vm, args)?;
            from_local(vm, local)
        }
    };
    let prototype = vm.prototype_from_constructor(args.new_target, Standard::DatePrototype)?;
    let is_ordinary = vm.is_standard(prototype, Standard::DatePrototype);
    Ok(if is_ordinary { date.to_object(vm) } else { *vm.new_data_object(prototype, date) }.into())
}

/// What a number, a string or a `Date` stands for.
fn date_of(vm: &mut Vm, value: Value) -> Option<Date> {
    match (value.as_number(), value.as_string()) {
        (Some(time), _) => Some(Date::new(time)),
        (_, Some(text)) => Some(Date::new(date_parse(vm, Value::UNDEFINED, text))),
        _ => Some(*value.as_data_object::<Date>()?.data(vm)),
    }
}

/// An act, as [`date_now`] is.
#[runtime_call(Effects::ACTS)]
fn new_current_date(vm: &mut Vm, _constructor: Value) -> Option<Object> {
    vm.standard_if_made(Standard::DatePrototype)?;
    Some(Date::new(now() as f64).to_object(vm))
}

#[runtime_call(Effects::ALLOCATES)]
fn new_date(vm: &mut Vm, _constructor: Value, arguments: &[Value]) -> Option<Object> {
    vm.standard_if_made(Standard::DatePrototype)?;
    let date = match *arguments {
        [] => return None,
        [value] => date_of(vm, value)?,
        _ => from_local(vm, time_from_numbers(arguments)?),
    };
    Some(date.to_object(vm))
}

#[runtime_call(Effects::READS)]
fn date_utc(_vm: &mut Vm, _this: Value, arguments: &[Value]) -> Option<f64> {
    time_from_numbers(arguments).map(clip)
}

fn time_from_numbers(arguments: &[Value]) -> Option<f64> {
    let mut parts = DEFAULT_PARTS;
    for (part, value) in parts.iter_mut().zip(arguments) {
        *part = value.as_number()?;
    }
    parts[YEAR] = full_year(parts[YEAR]);
    Some(join(parts))
}

fn time_from_arguments(vm: &mut Vm, args: &Args) -> JsResult<f64> {
    let numbers = args.values.iter().take(DEFAULT_PARTS.len()).map(|value| value.to_number(vm).map(Value::number));
    let numbers = numbers.collect::<JsResult<SmallVec<Parts<Value>>>>()?;
    Ok(time_from_numbers(&numbers).unwrap_or(f64::NAN))
}

/// 21.4.3.2 Date.parse
#[runtime_call(Effects::COMPUTES)]
fn date_parse(vm: &mut Vm, _this: Value, text: JsString) -> f64 {
    // Every kind of space reads as the plain one. Other characters beyond ASCII can only be in a comment.
    let simplify = |unit: u16| if is_whitespace(unit) { b' ' } else { u8::try_from(unit).unwrap_or(u8::MAX) };
    match text.chars(vm) {
        Chars::Latin1(bytes) if bytes.iter().all(|byte| (b' '..=b'~').contains(byte)) => {
            parse::parse(bytes, system_zone(vm).rules())
        }
        chars => parse::parse(&chars.iter().map(simplify).collect::<SmallVec<[u8; 64]>>(), system_zone(vm).rules()),
    }
}

fn to_text(vm: &mut Vm, args: &Args, format: fn(&TimeZone, i64) -> String) -> JsResult<Value> {
    let text = this_date(vm, args)?.valid_time().map(|time| format(system_zone(vm).rules(), time));
    Ok(vm.new_string(text.as_deref().unwrap_or("Invalid Date")).into())
}

pub const WITHOUT_INTL: Definition = Definition::extend(
    Standard::DatePrototype,
    &[
        Member::method("toLocaleDateString", 0, |vm, args| to_locale_text(vm, args, format::locale_date)),
        Member::method("toLocaleString", 0, |vm, args| to_locale_text(vm, args, format::locale_date_and_time)),
        Member::method("toLocaleTimeString", 0, |vm, args| to_locale_text(vm, args, format::locale_time)),
    ],
);

fn to_locale_text(vm: &mut Vm, args: &Args, format: fn(&TimeZone, i64) -> String) -> JsResult<Value> {
    refuse_locale(vm, args.rest(0))?;
    to_text(vm, args, format)
}

/// 21.4.4.36 Date.prototype.toISOString
fn to_iso_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    this_date(vm, args)?;
    iso_string(vm, args.this).map(Value::from).ok_or_else(|| vm.range_error("Invalid time value"))
}

#[runtime_call(Effects::ALLOCATES)]
fn iso_string(vm: &mut Vm, this: Value) -> Option<JsString> {
    let time = this.as_data_object::<Date>()?.data(vm).valid_time()?;
    Some(vm.string_from_latin1(&format::iso(time)))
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
