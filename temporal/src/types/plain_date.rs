//! `Temporal.PlainDate`

use fanjet_runtime::{Args, Definition, JsResult, Object, Value, Vm};
use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::partial::PartialDate;
use temporal_rs::{PlainDate, PlainTime, TimeZone};

use super::{Convert, compare, convert_optional, parse_and_build};
use crate::arguments::{calendar_argument, calendar_of, part, time_zone};
use crate::fields::{Fields, Wanted};
use crate::options::overflow;
use crate::zones::zones;
use crate::{OrThrow, TemporalValue};

pub const DEFINITIONS: &[Definition] = &[
    constructor!(PlainDate, 3, construct, compare: |vm, args| compare(vm, args, PlainDate::compare_iso)),
    prototype!(PlainDate),
    year_and_month_getters!(PlainDate),
    day_getters!(PlainDate),
    additions!(PlainDate, overflow),
    differences!(PlainDate),
    members!(
        PlainDate,
        [
            calendar_id!(PlainDate),
            with_calendar!(PlainDate),
            equals!(PlainDate),
            date_to_string!(PlainDate),
            method!("with", 1, |this: PlainDate, vm, args| {
                let fields = Fields::read_changes(vm, args.get(0), this.calendar(), Wanted::DATE)?;
                this.with(fields.date, Some(overflow(vm, args.get(1))?))
            }),
            method!("toPlainYearMonth", 0, |this: PlainDate| this.to_plain_year_month()),
            method!("toPlainMonthDay", 0, |this: PlainDate| this.to_plain_month_day()),
            method!("toPlainDateTime", 0, |this: PlainDate, vm, args| {
                this.to_plain_date_time(convert_optional(vm, args.get(0))?)
            }),
            method!("toZonedDateTime", 1, |this: PlainDate, vm, args| {
                let (zone, time) = zone_and_time(vm, args.get(0))?;
                this.to_zoned_date_time_with_provider(zone, time, zones())
            }),
        ]
    ),
];

fn construct(vm: &mut Vm, args: &Args) -> JsResult<PlainDate> {
    let year = part(vm, args.get(0), "year")?;
    let month = part(vm, args.get(1), "month")?;
    let day = part(vm, args.get(2), "day")?;
    PlainDate::try_new(year, month, day, calendar_argument(vm, args.get(3))?).or_throw(vm)
}

/// The argument of `toZonedDateTime`: a time zone, or an object with one and perhaps a time.
fn zone_and_time(vm: &mut Vm, item: Value) -> JsResult<(TimeZone, Option<PlainTime>)> {
    if let Some(object) = item.as_object()
        && let Some(zone) = object.get(vm, "timeZone")?.defined()
    {
        let zone = time_zone(vm, zone)?;
        let time = object.get(vm, "plainTime")?;
        return Ok((zone, convert_optional(vm, time)?));
    }
    Ok((time_zone(vm, item)?, None))
}

/// The calendar and the fields of a date or of a part of one.
pub fn read_date(vm: &mut Vm, item: Object, wanted: Wanted) -> JsResult<PartialDate> {
    let calendar = calendar_of(vm, item.into())?;
    Ok(PartialDate { calendar_fields: Fields::read(vm, item, &calendar, wanted)?.date, calendar })
}

/// ToTemporalDate
impl Convert for PlainDate {
    fn from_temporal(value: TemporalValue) -> Option<Self> {
        match value {
            TemporalValue::PlainDate(date) => Some(date),
            TemporalValue::PlainDateTime(date_time) => Some(date_time.to_plain_date()),
            TemporalValue::ZonedDateTime(zoned) => Some(zoned.to_plain_date()),
            _ => None,
        }
    }

    fn from_object(vm: &mut Vm, item: Object, options: Value) -> JsResult<Self> {
        let partial = read_date(vm, item, Wanted::DATE)?;
        Self::from_partial(partial, Some(overflow(vm, options)?)).or_throw(vm)
    }

    fn from_string(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        parse_and_build(vm, item, options, ParsedDate::from_utf8, Self::from_parsed)
    }
}
