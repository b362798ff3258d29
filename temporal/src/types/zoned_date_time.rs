//! `Temporal.ZonedDateTime`

use fanjet_runtime::{Args, Definition, JsResult, Object, Value, Vm};
use temporal_rs::options::{Disambiguation, OffsetDisambiguation, Overflow};
use temporal_rs::parsed_intermediates::ParsedZonedDateTime;
use temporal_rs::{TimeZone, ZonedDateTime};

use super::{Convert, compare, convert, convert_optional, parse_as};
use crate::OrThrow;
use crate::arguments::{calendar_argument, calendar_of, epoch_nanoseconds, parse, time_zone};
use crate::fields::{Fields, Wanted};
use crate::options::Options;
use crate::output::Output;

pub const DEFINITIONS: &[Definition] = &[
    constructor!(ZonedDateTime, 2, construct, compare: |vm, args| compare(vm, args, ZonedDateTime::compare_instant)),
    prototype!(ZonedDateTime),
    year_and_month_getters!(ZonedDateTime),
    day_getters!(ZonedDateTime),
    time_getters!(ZonedDateTime),
    epoch_getters!(ZonedDateTime),
    getters!(ZonedDateTime: "hoursInDay" hours_in_day, "offset" offset, "offsetNanoseconds" offset_nanoseconds),
    additions!(ZonedDateTime, overflow),
    differences!(ZonedDateTime),
    members!(
        ZonedDateTime,
        [
            calendar_id!(ZonedDateTime),
            getter!("timeZoneId", |this: ZonedDateTime| this.time_zone().identifier()),
            with_calendar!(ZonedDateTime),
            round!(ZonedDateTime),
            method!("with", 1, |this: ZonedDateTime, vm, args| with(vm, &this, args)?),
            method!("withPlainTime", 0, |this: ZonedDateTime, vm, args| {
                this.with_plain_time(convert_optional(vm, args.get(0))?)
            }),
            method!("withTimeZone", 1, |this: ZonedDateTime, vm, args| this.with_timezone(time_zone(vm, args.get(0))?)),
            method!("equals", 1, |this: ZonedDateTime, vm, args| this.equals(&convert(vm, args.get(0))?)),
            method!("startOfDay", 0, |this: ZonedDateTime| this.start_of_day()),
            method!("getTimeZoneTransition", 1, |this: ZonedDateTime, vm, args| transition(vm, &this, args.get(0))?),
            method!("toString", 0, |this: ZonedDateTime, vm, args| to_string(vm, &this, args.get(0))?),
            method!("toInstant", 0, |this: ZonedDateTime| this.to_instant()),
            method!("toPlainDate", 0, |this: ZonedDateTime| this.to_plain_date()),
            method!("toPlainTime", 0, |this: ZonedDateTime| this.to_plain_time()),
            method!("toPlainDateTime", 0, |this: ZonedDateTime| this.to_plain_date_time()),
        ]
    ),
];

/// The options that say how a wall-clock time becomes an exact one.
struct Resolution {
    disambiguation: Disambiguation,
    offset: OffsetDisambiguation,
    overflow: Overflow,
}

impl Resolution {
    fn read(vm: &mut Vm, options: Value, default_offset: OffsetDisambiguation) -> JsResult<Self> {
        let options = Options::new(vm, options)?;
        Ok(Self {
            disambiguation: options.word(vm, "disambiguation")?.unwrap_or_default(),
            offset: options.word(vm, "offset")?.unwrap_or(default_offset),
            overflow: options.overflow(vm)?,
        })
    }
}

fn construct(vm: &mut Vm, args: &Args) -> JsResult<ZonedDateTime> {
    let instant = temporal_rs::Instant::try_new(epoch_nanoseconds(vm, args.get(0))?).or_throw(vm)?;
    let zone = parse(vm, args.get(1), "time zone", TimeZone::try_from_identifier_str)?;
    ZonedDateTime::try_new_from_instant(instant, zone, calendar_argument(vm, args.get(2))?).or_throw(vm)
}

fn with(vm: &mut Vm, zoned: &ZonedDateTime, args: &Args) -> JsResult<ZonedDateTime> {
    let fields = Fields::read_changes(vm, args.get(0), zoned.calendar(), Wanted::DATE_TIME | Wanted::OFFSET)?;
    let Resolution { disambiguation, offset, overflow } =
        Resolution::read(vm, args.get(1), OffsetDisambiguation::Prefer)?;
    zoned.with(fields.with_offset(overflow), Some(disambiguation), Some(offset), Some(overflow)).or_throw(vm)
}

fn transition(vm: &mut Vm, zoned: &ZonedDateTime, options: Value) -> JsResult<Value> {
    let direction = Options::or_shorthand(vm, options, "direction")?.required_word(vm, "direction")?;
    zoned.get_time_zone_transition(direction).or_throw(vm)?.map_or(Ok(Value::NULL), |found| found.into_value(vm))
}

fn to_string(vm: &mut Vm, zoned: &ZonedDateTime, options: Value) -> JsResult<String> {
    let options = Options::new(vm, options)?;
    let calendar_name = options.calendar_name(vm)?;
    let precision = options.precision(vm)?;
    let offset = options.word(vm, "offset")?.unwrap_or_default();
    let rounding = options.text_rounding_with(vm, precision)?;
    let zone_name = options.word(vm, "timeZoneName")?.unwrap_or_default();
    zoned.to_ixdtf_string(offset, zone_name, calendar_name, rounding).or_throw(vm)
}

/// ToTemporalZonedDateTime
impl Convert for ZonedDateTime {
    fn from_object(vm: &mut Vm, item: Object, options: Value) -> JsResult<Self> {
        let calendar = calendar_of(vm, item.into())?;
        let fields = Fields::read(vm, item, &calendar, Wanted::DATE_TIME | Wanted::OFFSET | Wanted::REQUIRED_ZONE)?;
        let Resolution { disambiguation, offset, overflow } =
            Resolution::read(vm, options, OffsetDisambiguation::Reject)?;
        let partial = fields.zoned(calendar, overflow);
        Self::from_partial(partial, Some(overflow), Some(disambiguation), Some(offset)).or_throw(vm)
    }

    fn from_string(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        let parsed = parse_as::<Self, _>(vm, item, ParsedZonedDateTime::from_utf8)?;
        let resolution = Resolution::read(vm, options, OffsetDisambiguation::Reject)?;
        Self::from_parsed(parsed, resolution.disambiguation, resolution.offset).or_throw(vm)
    }

    fn check_options(vm: &mut Vm, options: Value) -> JsResult<()> {
        Resolution::read(vm, options, OffsetDisambiguation::Reject).map(drop)
    }
}
