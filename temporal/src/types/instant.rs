//! `Temporal.Instant`, and `Date.prototype.toTemporalInstant`.

use fanjet_builtins::receiver;
use fanjet_runtime::{Args, Date, Definition, Hint, JsResult, Member, Object, Standard, Value, Vm};
use temporal_rs::Instant;
use temporal_rs::options::Unit;

use super::{Convert, compare, parse_as};
use crate::arguments::{epoch_nanoseconds, integral, invalid, time_zone};
use crate::options::Options;
use crate::output::Output;
use crate::zones::zones;
use crate::{OrThrow, TemporalValue};

pub const DEFINITIONS: &[Definition] = &[
    constructor!(Instant, 1, construct, compare: |vm, args| compare(vm, args, Instant::cmp)),
    Definition::extend(
        Standard::Instant,
        &[
            Member::method("fromEpochMilliseconds", 1, |vm, args| {
                let milliseconds = integral(vm, args.get(0), "milliseconds")?;
                Instant::from_epoch_milliseconds(milliseconds as i64).into_value(vm)
            }),
            Member::method("fromEpochNanoseconds", 1, |vm, args| construct(vm, args)?.into_value(vm)),
        ],
    ),
    prototype!(Instant),
    epoch_getters!(Instant),
    additions!(Instant),
    differences!(Instant),
    members!(
        Instant,
        [
            equals!(Instant),
            round!(Instant),
            method!("toString", 0, |this: Instant, vm, args| to_string(vm, this, args.get(0))?),
            method!("toZonedDateTimeISO", 1, |this: Instant, vm, args| {
                this.to_zoned_date_time_iso_with_provider(time_zone(vm, args.get(0))?, zones())
            }),
        ]
    ),
    Definition::extend(Standard::DatePrototype, &[Member::method("toTemporalInstant", 0, from_date)]),
];

fn construct(vm: &mut Vm, args: &Args) -> JsResult<Instant> {
    Instant::try_new(epoch_nanoseconds(vm, args.get(0))?).or_throw(vm)
}

fn from_date(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let time = receiver::<Date>(vm, args)?.data(vm).valid_time();
    Instant::from_epoch_milliseconds(time.ok_or_else(|| vm.range_error("Invalid time value"))?).into_value(vm)
}

fn to_string(vm: &mut Vm, instant: Instant, options: Value) -> JsResult<String> {
    let options = Options::new(vm, options)?;
    let rounding = options.text_rounding(vm)?;
    let zone = options.get(vm, "timeZone")?;
    if let Some(unit) = rounding.smallest_unit
        && !(Unit::Nanosecond..=Unit::Minute).contains(&unit)
    {
        let unit = vm.new_string(&unit.to_string());
        return Err(invalid(vm, unit, "smallestUnit"));
    }
    let zone = zone.map(|zone| time_zone(vm, zone)).transpose()?;
    instant.to_ixdtf_string_with_provider(zone, rounding, zones()).or_throw(vm)
}

/// ToTemporalInstant
impl Convert for Instant {
    fn from_temporal(value: TemporalValue) -> Option<Self> {
        match value {
            TemporalValue::Instant(instant) => Some(instant),
            TemporalValue::ZonedDateTime(zoned) => Some(zoned.to_instant()),
            _ => None,
        }
    }

    fn from_object(vm: &mut Vm, item: Object, options: Value) -> JsResult<Self> {
        let primitive = Value::from(item).to_primitive(vm, Hint::String)?;
        Self::from_string(vm, primitive, options)
    }

    fn from_string(vm: &mut Vm, item: Value, _: Value) -> JsResult<Self> {
        parse_as::<Self, _>(vm, item, Self::from_utf8)
    }

    fn check_options(_: &mut Vm, _: Value) -> JsResult<()> {
        Ok(())
    }
}
