//! `Temporal.PlainDateTime`

use fanjet_runtime::{Args, Definition, JsResult, Object, Value, Vm};
use temporal_rs::parsed_intermediates::ParsedDateTime;
use temporal_rs::partial::PartialDateTime;
use temporal_rs::{PlainDate, PlainDateTime};

use super::{Convert, compare, convert_optional, parse_and_build};
use crate::arguments::{calendar_argument, calendar_of, part, time_arguments, time_zone};
use crate::fields::{Fields, Wanted};
use crate::options::{Options, overflow};
use crate::zones::zones;
use crate::{OrThrow, TemporalValue, slots_of};

pub const DEFINITIONS: &[Definition] = &[
    constructor!(PlainDateTime, 3, construct, compare: |vm, args| compare(vm, args, PlainDateTime::compare_iso)),
    prototype!(PlainDateTime),
    year_and_month_getters!(PlainDateTime),
    day_getters!(PlainDateTime),
    time_getters!(PlainDateTime),
    additions!(PlainDateTime, overflow),
    differences!(PlainDateTime),
    members!(
        PlainDateTime,
        [
            calendar_id!(PlainDateTime),
            with_calendar!(PlainDateTime),
            equals!(PlainDateTime),
            round!(PlainDateTime),
            method!("with", 1, |this: PlainDateTime, vm, args| {
                let fields = Fields::read_changes(vm, args.get(0), this.calendar(), Wanted::DATE_TIME)?;
                let overflow = overflow(vm, args.get(1))?;
                this.with(fields.date_time(overflow), Some(overflow))
            }),
            method!("withPlainTime", 0, |this: PlainDateTime, vm, args| {
                this.with_time(convert_optional(vm, args.get(0))?)
            }),
            method!("toString", 0, |this: PlainDateTime, vm, args| {
                let options = Options::new(vm, args.get(0))?;
                let calendar_name = options.calendar_name(vm)?;
                this.to_ixdtf_string(options.text_rounding(vm)?, calendar_name)
            }),
            method!("toPlainDate", 0, |this: PlainDateTime| this.to_plain_date()),
            method!("toPlainTime", 0, |this: PlainDateTime| this.to_plain_time()),
            method!("toZonedDateTime", 1, |this: PlainDateTime, vm, args| {
                let zone = time_zone(vm, args.get(0))?;
                let disambiguation = Options::new(vm, args.get(1))?.word(vm, "disambiguation")?;
                this.to_zoned_date_time_with_provider(zone, disambiguation.unwrap_or_default(), zones())
            }),
        ]
    ),
];

fn construct(vm: &mut Vm, args: &Args) -> JsResult<PlainDateTime> {
    let year = part(vm, args.get(0), "year")?;
    let month = part(vm, args.get(1), "month")?;
    let day = part(vm, args.get(2), "day")?;
    let time = time_arguments(vm, args, 3)?;
    let date = PlainDate::try_new(year, month, day, calendar_argument(vm, args.get(9))?).or_throw(vm)?;
    PlainDateTime::from_date_and_time(date, time.or_throw(vm)?).or_throw(vm)
}

/// ToTemporalDateTime
impl Convert for PlainDateTime {
    fn from_temporal(value: TemporalValue) -> Option<Self> {
        match value {
            TemporalValue::PlainDateTime(date_time) => Some(date_time),
            TemporalValue::ZonedDateTime(zoned) => Some(zoned.to_plain_date_time()),
            _ => None,
        }
    }

    fn from_object(vm: &mut Vm, item: Object, options: Value) -> JsResult<Self> {
        // The earliest date's midnight is out of range, so this can fail.
        if let Some(date) = slots_of::<PlainDate>(vm, item.into()) {
            Self::check_options(vm, options)?;
            return date.to_plain_date_time(None).or_throw(vm);
        }
        let calendar = calendar_of(vm, item.into())?;
        let fields = Fields::read(vm, item, &calendar, Wanted::DATE_TIME)?;
        let overflow = overflow(vm, options)?;
        let partial = PartialDateTime { fields: fields.date_time(overflow), calendar };
        Self::from_partial(partial, Some(overflow)).or_throw(vm)
    }

    fn from_string(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        parse_and_build(vm, item, options, ParsedDateTime::from_utf8, Self::from_parsed)
    }
}
