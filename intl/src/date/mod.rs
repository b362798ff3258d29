//! `Intl.DateTimeFormat` (11), and the `toLocale…` methods of Date.

mod calendar;
mod format;
mod matcher;
mod numerals;
mod pattern;
mod range;
mod request;
#[cfg(feature = "temporal")]
pub mod temporal;
mod writer;
mod zone_names;
pub mod zones;

use fanjet_builtins::receiver;
use fanjet_runtime::{Args, Builtin, Date, Definition, JsResult, Member, Standard, Value, Vm};
use jiff::Timestamp;

pub use self::calendar::{Calendar, cldr_calendar};
use self::format::{DateTimeFormat, Layout};
pub use self::pattern::HourCycle;
use self::request::Purpose;
use self::writer::Moment;
use crate::service;

pub const DEFINITIONS: &[Definition] = &[
    service::constructor::<DateTimeFormat>(),
    service::prototype::<DateTimeFormat>(&[
        service::resolved_options::<DateTimeFormat>(),
        Member::method("formatToParts", 1, format_to_parts),
        Member::getter("format", |vm, args| service::bind::<DateTimeFormat>(vm, args, &FORMAT)),
        Member::method("formatRange", 2, format_range::<false>),
        Member::method("formatRangeToParts", 2, format_range::<true>),
        Member::tag("Intl.DateTimeFormat"),
    ]),
    Definition::extend(
        Standard::DatePrototype,
        &[
            Member::method("toLocaleString", 0, |vm, args| to_locale_text(vm, args, Purpose::DateAndTime)),
            Member::method("toLocaleDateString", 0, |vm, args| to_locale_text(vm, args, Purpose::Date)),
            Member::method("toLocaleTimeString", 0, |vm, args| to_locale_text(vm, args, Purpose::Time)),
        ],
    ),
];

/// What can be formatted.
enum Subject {
    Time(f64),
    #[cfg(feature = "temporal")]
    Temporal(fanjet_temporal::TemporalValue),
}

impl Subject {
    /// ToDateTimeFormattable
    fn of(vm: &mut Vm, value: Value) -> JsResult<Self> {
        #[cfg(feature = "temporal")]
        if let Some(value) = temporal::formattable(vm, value) {
            return Ok(Self::Temporal(value));
        }
        value.to_number(vm).map(Self::Time)
    }

    fn type_name(&self) -> &'static str {
        match self {
            Self::Time(_) => "Date",
            #[cfg(feature = "temporal")]
            Self::Temporal(value) => value.tag(),
        }
    }

    /// HandleDateTimeValue
    fn resolve<'a>(&self, vm: &mut Vm, format: &'a DateTimeFormat) -> JsResult<(&'a Layout, Moment)> {
        match self {
            Self::Time(time) => {
                const MAX_TIME: f64 = 8.64e15;
                if !(-MAX_TIME..=MAX_TIME).contains(time) {
                    return Err(vm.range_error("Invalid time value"));
                }
                Ok((format.layout(), Moment { time: *time as i64, is_exact: true }))
            }
            #[cfg(feature = "temporal")]
            Self::Temporal(value) => temporal::resolve(vm, format, value),
        }
    }

    fn write(&self, vm: &mut Vm, format: &DateTimeFormat, as_parts: bool) -> JsResult<Value> {
        let (layout, moment) = self.resolve(vm, format)?;
        format.writer.write(&layout.pattern, moment).into_value(vm, as_parts)
    }
}

/// The argument of `format` or `formatToParts`, which is the present if it is left out.
fn argument(vm: &mut Vm, args: &Args) -> JsResult<Subject> {
    match args.get(0).defined() {
        Some(value) => Subject::of(vm, value),
        None => Ok(Subject::Time(Timestamp::now().as_millisecond() as f64)),
    }
}

/// 11.5.4 DateTime Format Functions
static FORMAT: Builtin = Builtin::new("", 1, |vm, args| {
    let format = service::bound::<DateTimeFormat>(vm, args);
    argument(vm, args)?.write(vm, &format, false)
});

/// 11.3.6 Intl.DateTimeFormat.prototype.formatToParts
fn format_to_parts(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let format = service::this::<DateTimeFormat>(vm, args)?;
    argument(vm, args)?.write(vm, &format, true)
}

/// 11.3.4 Intl.DateTimeFormat.prototype.formatRange and 11.3.5 formatRangeToParts
fn format_range<const AS_PARTS: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let format = service::this::<DateTimeFormat>(vm, args)?;
    let [start, end] = service::range_ends(vm, args)?;
    let start = Subject::of(vm, start)?;
    let end = Subject::of(vm, end)?;
    if start.type_name() != end.type_name() {
        return Err(vm.type_error(format!("A range cannot go from a {} to a {}", start.type_name(), end.type_name())));
    }
    let (layout, start) = start.resolve(vm, &format)?;
    let (_, end) = end.resolve(vm, &format)?;
    format.write_range(layout, start, end).into_value(vm, AS_PARTS)
}

/// 20.4.1 Date.prototype.toLocaleString, 20.4.2 toLocaleDateString and 20.4.3 toLocaleTimeString
fn to_locale_text(vm: &mut Vm, args: &Args, purpose: Purpose) -> JsResult<Value> {
    let Some(time) = receiver::<Date>(vm, args)?.data(vm).valid_time() else {
        return Ok(vm.new_string("Invalid Date").into());
    };
    let format = DateTimeFormat::for_method(vm, [args.get(0), args.get(1)], purpose)?;
    Subject::Time(time as f64).write(vm, &format, false)
}
