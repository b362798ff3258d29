//! Formatting the objects of `Temporal`. Each type shows only those of a formatter's fields that it has.

use std::sync::OnceLock;

use fanjet_runtime::{Args, Definition, JsResult, Member, Standard, Value, Vm};
use fanjet_temporal::{Kind, OrThrow, TemporalValue, this_slots, zones};
use temporal_rs::{Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth, ZonedDateTime};

use super::Subject;
use super::format::{DateTimeFormat, Layout};
use super::pattern::{Component, Pattern, Skeleton};
use super::request::{Purpose, Request};
use super::writer::Moment;
use crate::cache;
use crate::options::Keyword;

pub const DEFINITIONS: &[Definition] = &[
    definition::<Instant>(),
    definition::<PlainDate>(),
    definition::<PlainDateTime>(),
    definition::<PlainMonthDay>(),
    definition::<PlainTime>(),
    definition::<PlainYearMonth>(),
    Definition::extend(
        Standard::ZonedDateTimePrototype,
        &[Member::method("toLocaleString", 0, zoned_to_locale_string)],
    ),
];

const fn definition<T: Kind>() -> Definition {
    Definition::extend(T::PROTOTYPE, const { &[Member::method("toLocaleString", 0, to_locale_string::<T>)] })
}

/// Which fields a type has.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Date,
    YearMonth,
    MonthDay,
    Time,
    DateTime,
    Instant,
}

/// A formatter's layout for each [`Extent`]. There is none where the options name only fields that it lacks.
pub type Layouts = [OnceLock<Option<Box<Layout>>>; Extent::Instant as usize + 1];

impl Extent {
    fn has(self, component: Component) -> bool {
        match self {
            Self::Date => component.is_date(),
            Self::YearMonth => component <= Component::Month,
            Self::MonthDay => matches!(component, Component::Month | Component::Day),
            Self::Time => !component.is_date() && component != Component::Zone,
            Self::DateTime => component != Component::Zone,
            Self::Instant => true,
        }
    }

    fn usual_fields(self) -> &'static str {
        match self {
            Self::Date => "yMd",
            Self::YearMonth => "yM",
            Self::MonthDay => "Md",
            Self::Time => "Hms",
            Self::DateTime | Self::Instant => "yMdHms",
        }
    }

    /// GetDateTimeFormat, or AdjustDateTimeStyleFormat if there is a style.
    fn pattern(self, format: &DateTimeFormat) -> Option<Pattern> {
        let has = |component| self.has(component);
        let request = &format.request;
        let Some(styled) = format.style_pattern() else {
            let is_relevant = request.asks_for(has) || !request.asks_for(|_| true);
            return is_relevant.then(|| format.pattern_for(request.components_or(has, self.usual_fields()).only(has)));
        };
        let kept: Skeleton = styled.skeleton().only(has);
        match kept {
            _ if kept.is_empty() => None,
            _ if kept == styled.skeleton() => Some(styled),
            _ => Some(format.pattern_for(kept)),
        }
    }
}

/// What `value` holds, if it is a `Temporal` object other than a duration.
pub fn formattable(vm: &Vm, value: Value) -> Option<TemporalValue> {
    TemporalValue::of(vm, value).filter(|value| !matches!(value, TemporalValue::Duration(_)))
}

fn moment(nanoseconds: i128, is_exact: bool) -> Moment {
    Moment { time: nanoseconds.div_euclid(1_000_000) as i64, is_exact }
}

/// A whole date in the ISO calendar can be shown in any calendar. Anything else needs its own.
fn check_calendar(vm: &mut Vm, format: &DateTimeFormat, value: &TemporalValue) -> JsResult<()> {
    let Some(calendar) = value.calendar() else { return Ok(()) };
    let is_whole_date = !matches!(value, TemporalValue::PlainYearMonth(_) | TemporalValue::PlainMonthDay(_));
    let own = calendar.identifier();
    let shown = format.writer.data.calendar.name();
    if own == shown || (is_whole_date && calendar.is_iso()) {
        return Ok(());
    }
    Err(vm.range_error(format!("A {} in the calendar {own} cannot be formatted in {shown}", value.tag())))
}

/// HandleDateTimeValue
pub fn resolve<'a>(vm: &mut Vm, format: &'a DateTimeFormat, value: &TemporalValue) -> JsResult<(&'a Layout, Moment)> {
    let (extent, time) = match value {
        TemporalValue::PlainDate(date) => (Extent::Date, date.epoch_ns_for_utc()),
        TemporalValue::PlainYearMonth(year_month) => (Extent::YearMonth, year_month.epoch_ns_for_utc()),
        TemporalValue::PlainMonthDay(month_day) => (Extent::MonthDay, month_day.epoch_ns_for_utc()),
        TemporalValue::PlainTime(time) => (Extent::Time, time.epoch_ns_for_utc()),
        TemporalValue::PlainDateTime(date_time) => (Extent::DateTime, date_time.epoch_ns_for_utc()),
        TemporalValue::Instant(instant) => (Extent::Instant, *instant.epoch_nanoseconds()),
        TemporalValue::ZonedDateTime(_) | TemporalValue::Duration(_) => {
            return Err(vm.type_error(format!("A {} is formatted by its own toLocaleString", value.tag())));
        }
    };
    check_calendar(vm, format, value)?;
    let make = || extent.pattern(format).map(|pattern| Box::new(pattern.into()));
    match format.temporal_layouts[extent as usize].get_or_init(make) {
        Some(layout) => Ok((layout, moment(time.as_i128(), extent == Extent::Instant))),
        None => Err(vm.type_error(format!("The options name no field that a {} has", value.tag()))),
    }
}

fn to_locale_string<T: Kind>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let value: TemporalValue = this_slots::<T>(vm, args)?.into();
    let purpose = match value {
        TemporalValue::PlainTime(_) => Purpose::Time,
        TemporalValue::Instant(_) | TemporalValue::PlainDateTime(_) => Purpose::DateAndTime,
        _ => Purpose::Date,
    };
    let format = DateTimeFormat::for_method(vm, [args.get(0), args.get(1)], purpose)?;
    Subject::Temporal(value).write(vm, &format, false)
}

fn zoned_to_locale_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let zoned = this_slots::<ZonedDateTime>(vm, args)?;
    let zone = zoned.time_zone().identifier_with_provider(zones()).or_throw(vm)?;
    let request = Request::read(vm, [args.get(0), args.get(1)], Purpose::ZonedDateTime, Some(zone))?;
    let format = cache::by_request(vm, request, DateTimeFormat::new);
    let moment = moment(zoned.epoch_nanoseconds().as_i128(), true);
    check_calendar(vm, &format, &zoned.into())?;
    format.writer.write(&format.layout().pattern, moment).into_value(vm, false)
}
