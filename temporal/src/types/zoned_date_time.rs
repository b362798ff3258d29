//! `Temporal.ZonedDateTime`

use fanjet_runtime::{Args, Definition, JsResult, Object, Value, Vm};
use temporal_rs::options::{Disambiguation, OffsetDisambiguation, Overflow};
use temporal_rs::parsed_intermediates::ParsedZonedDateTime;
use temporal_rs::{TimeZone, ZonedDateTime};

use super::{Convert, compare, convert, convert_optional, parse_as};
use crate::OrThrow;
use crate::arguments::{calendar_argument, calendar_of, epoch_nanoseconds, parse, time_zone};
use crate::fields::{Fields, Wanted};
use crate::options::{Options, overflow};
use crate::output::Output;
use crate::zones::zones;

pub const DEFINITIONS: &[Definition] = &[
    constructor!(ZonedDateTime, 2, construct, compare: |vm, args| compare(vm, args, ZonedDateTime::compare_instant)),
    prototype!(ZonedDateTime),
    year_and_month_getters!(ZonedDateTime),
    day_getters!(ZonedDateTime),
    time_getters!(ZonedDateTime),
    epoch_getters!(ZonedDateTime),
    getters!(ZonedDateTime: "offset" offset, "offsetNanoseconds" offset_nanoseconds),
    members!(
        ZonedDateTime,
        [
            calendar_id!(ZonedDateTime),
            getter!("timeZoneId", |this: ZonedDateTime| this.time_zone().identifier_with_provider(zones())),
            getter!("hoursInDay", |this: ZonedDateTime| this.hours_in_day_with_provider(zones())),
            with_calendar!(ZonedDateTime),
            method!("add", 1, |this: ZonedDateTime, vm, args| {
                this.add_with_provider(&convert(vm, args.get(0))?, Some(overflow(vm, args.get(1))?), zones())
            }),
            method!("subtract", 1, |this: ZonedDateTime, vm, args| {
                this.subtract_with_provider(&convert(vm, args.get(0))?, Some(overflow(vm, args.get(1))?), zones())
            }),
            method!("until", 1, |this: ZonedDateTime, vm, args| {
                let other = convert(vm, args.get(0))?;
                this.until_with_provider(&other, Options::new(vm, args.get(1))?.difference(vm)?, zones())
            }),
            method!("since", 1, |this: ZonedDateTime, vm, args| {
                let other = convert(vm, args.get(0))?;
                this.since_with_provider(&other, Options::new(vm, args.get(1))?.difference(vm)?, zones())
            }),
            method!("round", 1, |this: ZonedDateTime, vm, args| {
                this.round_with_provider(Options::or_shorthand(vm, args.get(0), "smallestUnit")?.rounding(vm)?, zones())
            }),
            method!("with", 1, |this: ZonedDateTime, vm, args| with(vm, &this, args)?),
            method!("withPlainTime", 0, |this: ZonedDateTime, vm, args| {
                this.with_plain_time_and_provider(convert_optional(vm, args.get(0))?, zones())
            }),
            method!("withTimeZone", 1, |this: ZonedDateTime, vm, args| {
                this.with_time_zone_with_provider(time_zone(vm, args.get(0))?, zones())
            }),
            method!("equals", 1, |this: ZonedDateTime, vm, args| {
                this.equals_with_provider(&convert(vm, args.get(0))?, zones())
            }),
            method!("startOfDay", 0, |this: ZonedDateTime| this.start_of_day_with_provider(zones())),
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
    let zone =
        parse(vm, args.get(1), "time zone", |text| TimeZone::try_from_identifier_str_with_provider(text, zones()))?;
    let calendar = calendar_argument(vm, args.get(2))?;
    ZonedDateTime::try_new_from_instant_with_provider(instant, zone, calendar, zones()).or_throw(vm)
}

fn with(vm: &mut Vm, zoned: &ZonedDateTime, args: &Args) -> JsResult<ZonedDateTime> {
    let fields = Fields::read_changes(vm, args.get(0), zoned.calendar(), Wanted::DATE_TIME | Wanted::OFFSET)?;
    let Resolution { disambiguation, offset, overflow } =
        Resolution::read(vm, args.get(1), OffsetDisambiguation::Prefer)?;
    let fields = fields.with_offset(overflow);
    zoned.with_with_provider(fields, Some(disambiguation), Some(offset), Some(overflow), zones()).or_throw(vm)
}

fn transition(vm: &mut Vm, zoned: &ZonedDateTime, options: Value) -> JsResult<Value> {
    let direction = Options::or_shorthand(vm, options, "direction")?.required_word(vm, "direction")?;
    let found = zoned.get_time_zone_transition_with_provider(direction, zones()).or_throw(vm)?;
    found.map_or(Ok(Value::NULL), |found| found.into_value(vm))
}

fn to_string(vm: &mut Vm, zoned: &ZonedDateTime, options: Value) -> JsResult<String> {
    let options = Options::new(vm, options)?;
    let calendar_name = options.calendar_name(vm)?;
    let precision = options.precision(vm)?;
    let offset = options.word(vm, "offset")?.unwrap_or_default();
    let rounding = options.text_rounding_with(vm, precision)?;
    let zone_name = options.word(vm, "timeZoneName")?.unwrap_or_default();
    zoned.to_ixdtf_string_with_provider(offset, zone_name, calendar_name, rounding, zones()).or_throw(vm)
}

/// ToTemporalZonedDateTime
impl Convert for ZonedDateTime {
    fn from_object(vm: &mut Vm, item: Object, options: Value) -> JsResult<Self> {
        let calendar = calendar_of(vm, item.into())?;
        let fields = Fields::read(vm, item, &calendar, Wanted::DATE_TIME | Wanted::OFFSET | Wanted::REQUIRED_ZONE)?;
        let Resolution { disambiguation, offset, overflow } =
            Resolution::read(vm, options, OffsetDisambiguation::Reject)?;
        let partial = fields.zoned(calendar, overflow);
        Self::from_partial_with_provider(partial, Some(overflow), Some(disambiguation), Some(offset), zones())
            .or_throw(vm)
    }

    fn from_string(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        let parsed = parse_as::<Self, _>(vm, item, |text| ParsedZonedDateTime::from_utf8_with_provider(text, zones()))?;
        let resolution = Resolution::read(vm, options, OffsetDisambiguation::Reject)?;
        Self::from_parsed_with_provider(parsed, resolution.disambiguation, resolution.offset, zones()).or_throw(vm)
    }

    fn check_options(vm: &mut Vm, options: Value) -> JsResult<()> {
        Resolution::read(vm, options, OffsetDisambiguation::Reject).map(drop)
    }
}
