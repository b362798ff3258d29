//! PrepareCalendarFields: a date or time that is given as an object's properties.

use fanjet_runtime::{JsResult, Object, Value, Vm};
use icu_calendar::AnyCalendarKind;
use num_traits::{AsPrimitive, Bounded};
use temporal_rs::fields::{CalendarFields, DateTimeFields, ZonedDateTimeFields};
use temporal_rs::options::Overflow;
use temporal_rs::partial::{PartialTime, PartialZonedDateTime};
use temporal_rs::{Calendar, MonthCode, TimeZone, TinyAsciiStr, UtcOffset};

use crate::TemporalValue;
use crate::arguments::{invalid, parse_primitive, time_zone, truncated};

bitflags::bitflags! {
    /// Which properties are read.
    #[derive(Clone, Copy)]
    pub struct Wanted: u8 {
        /// With `era` and `eraYear`, if the calendar has eras.
        const YEAR = 1;
        /// With `monthCode`.
        const MONTH = 1 << 1;
        const DAY = 1 << 2;
        const TIME = 1 << 3;
        const OFFSET = 1 << 4;
        /// `timeZone`, which may be missing.
        const ZONE = 1 << 5;
        /// `timeZone`, which must be there.
        const REQUIRED_ZONE = 1 << 6;

        const YEAR_MONTH = Self::YEAR.bits() | Self::MONTH.bits();
        const DATE = Self::YEAR_MONTH.bits() | Self::DAY.bits();
        const DATE_TIME = Self::DATE.bits() | Self::TIME.bits();
    }
}

/// The properties that were not undefined. A number that is too large for its field is the largest that fits, which
/// is constrained or rejected just as it would be.
#[derive(Default)]
pub struct Fields {
    pub date: CalendarFields,
    pub time_zone: Option<TimeZone>,
    offset: Option<UtcOffset>,
    hour: Option<f64>,
    minute: Option<f64>,
    second: Option<f64>,
    millisecond: Option<f64>,
    microsecond: Option<f64>,
    nanosecond: Option<f64>,
    has_any: bool,
}

impl Fields {
    /// Reads the properties in alphabetical order.
    pub fn read(vm: &mut Vm, item: Object, calendar: &Calendar, wanted: Wanted) -> JsResult<Self> {
        let has_eras =
            !matches!(calendar.kind(), AnyCalendarKind::Iso | AnyCalendarKind::Chinese | AnyCalendarKind::Dangi);
        let era_group = if has_eras { Wanted::YEAR } else { Wanted::empty() };
        let mut reader = Reader { vm, item, wanted, has_any: false };
        let mut fields = Self::default();
        fields.date.day = reader.field("day", Wanted::DAY, positive)?;
        fields.date.era = reader.field("era", era_group, era)?;
        fields.date.era_year = reader.field("eraYear", era_group, year)?;
        fields.hour = reader.field("hour", Wanted::TIME, truncated)?;
        fields.microsecond = reader.field("microsecond", Wanted::TIME, truncated)?;
        fields.millisecond = reader.field("millisecond", Wanted::TIME, truncated)?;
        fields.minute = reader.field("minute", Wanted::TIME, truncated)?;
        fields.date.month = reader.field("month", Wanted::MONTH, positive)?;
        fields.date.month_code = reader.field("monthCode", Wanted::MONTH, month_code)?;
        fields.nanosecond = reader.field("nanosecond", Wanted::TIME, truncated)?;
        fields.offset = reader.field("offset", Wanted::OFFSET, parse_primitive)?;
        fields.second = reader.field("second", Wanted::TIME, truncated)?;
        let zone_group = Wanted::ZONE | Wanted::REQUIRED_ZONE;
        fields.time_zone = reader.field("timeZone", zone_group, |vm, value, _| time_zone(vm, value))?;
        if wanted.contains(Wanted::REQUIRED_ZONE) && fields.time_zone.is_none() {
            return Err(reader.vm.type_error("The property timeZone is required"));
        }
        fields.date.year = reader.field("year", Wanted::YEAR, year)?;
        fields.has_any = reader.has_any;
        Ok(fields)
    }

    /// Likewise, where at least one must be there.
    pub fn read_some(vm: &mut Vm, item: Object, calendar: &Calendar, wanted: Wanted) -> JsResult<Self> {
        let fields = Self::read(vm, item, calendar, wanted)?;
        if fields.has_any { Ok(fields) } else { Err(vm.value_error(item, "has none of the expected properties")) }
    }

    /// The argument of `with`, which must pass IsPartialTemporalObject.
    pub fn read_changes(vm: &mut Vm, value: Value, calendar: &Calendar, wanted: Wanted) -> JsResult<Self> {
        let item = value.require_object(vm)?;
        if !matches!(TemporalValue::of(vm, value), None | Some(TemporalValue::Duration(_) | TemporalValue::Instant(_)))
        {
            return Err(vm.value_error(value, "is not a plain object with the properties to change"));
        }
        for name in ["calendar", "timeZone"] {
            if !item.get(vm, name)?.is_undefined() {
                return Err(vm.type_error(format!("with() cannot change the {name}")));
            }
        }
        Self::read_some(vm, item, calendar, wanted)
    }

    pub fn time(&self, overflow: Overflow) -> PartialTime {
        PartialTime {
            hour: unsigned(self.hour, overflow),
            minute: unsigned(self.minute, overflow),
            second: unsigned(self.second, overflow),
            millisecond: unsigned(self.millisecond, overflow),
            microsecond: unsigned(self.microsecond, overflow),
            nanosecond: unsigned(self.nanosecond, overflow),
        }
    }

    pub fn date_time(self, overflow: Overflow) -> DateTimeFields {
        DateTimeFields { time: self.time(overflow), calendar_fields: self.date }
    }

    pub fn with_offset(self, overflow: Overflow) -> ZonedDateTimeFields {
        ZonedDateTimeFields { time: self.time(overflow), offset: self.offset, calendar_fields: self.date }
    }

    pub fn zoned(self, calendar: Calendar, overflow: Overflow) -> PartialZonedDateTime {
        PartialZonedDateTime { timezone: self.time_zone, fields: self.with_offset(overflow), calendar }
    }
}

/// A negative part of a time is constrained to zero. To be rejected, it becomes one that is too large.
fn unsigned<T: Bounded + Copy + 'static>(part: Option<f64>, overflow: Overflow) -> Option<T>
where
    f64: AsPrimitive<T>,
{
    part.map(|part| if part < 0.0 && overflow == Overflow::Reject { T::max_value() } else { part.as_() })
}

struct Reader<'a> {
    vm: &'a mut Vm,
    item: Object,
    wanted: Wanted,
    has_any: bool,
}

type Conversion<T> = fn(&mut Vm, Value, &str) -> JsResult<T>;

impl Reader<'_> {
    fn field<T>(&mut self, name: &str, group: Wanted, convert: Conversion<T>) -> JsResult<Option<T>> {
        if !self.wanted.intersects(group) {
            return Ok(None);
        }
        let value = self.item.get(self.vm, name)?.defined();
        self.has_any |= value.is_some();
        value.map(|value| convert(self.vm, value, name)).transpose()
    }
}

/// ToPositiveIntegerWithTruncation
fn positive(vm: &mut Vm, value: Value, name: &str) -> JsResult<u8> {
    let integer = truncated(vm, value, name)?;
    if integer > 0.0 { Ok(integer as u8) } else { Err(invalid(vm, integer, name)) }
}

/// A year far beyond the range is moved nearer by whole cycles of leap years, which is all that a month and day ask
/// of it. So no arithmetic on it overflows.
fn year(vm: &mut Vm, value: Value, name: &str) -> JsResult<i32> {
    const CYCLE: f64 = 400.0;
    const FAR: f64 = 2500.0 * CYCLE;
    let year = truncated(vm, value, name)?;
    Ok(if year.abs() > FAR { FAR.copysign(year) + year % CYCLE } else { year } as i32)
}

/// Text that does not fit names no era, and neither does the empty text. The calendar rejects it later.
fn era(vm: &mut Vm, value: Value, _name: &str) -> JsResult<TinyAsciiStr<19>> {
    let text = value.to_string(vm)?.chars(vm).to_string();
    Ok(text.parse().unwrap_or(TinyAsciiStr::EMPTY))
}

/// ParseMonthCode
fn month_code(vm: &mut Vm, value: Value, name: &str) -> JsResult<MonthCode> {
    let code: MonthCode = parse_primitive(vm, value, name)?;
    if code.as_str() == "M00" { Err(vm.range_error("\"M00\" is not a valid monthCode")) } else { Ok(code) }
}
