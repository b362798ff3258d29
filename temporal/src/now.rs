//! `Temporal.Now`, which has the clock and the time zone that `Date` has.

use std::time::{SystemTime, UNIX_EPOCH};

use fanjet_builtins::system_zone_name;
use fanjet_runtime::{Args, Definition, JsResult, Member, Standard, Vm};
use temporal_rs::{Instant, TimeZone, ZonedDateTime};

use crate::OrThrow;
use crate::arguments::time_zone;
use crate::output::Output;
use crate::zones::zones;

pub const DEFINITION: Definition = Definition::object(
    Standard::TemporalNow,
    &[
        Member::method("timeZoneId", 0, |vm, _| system_zone(vm)?.identifier_with_provider(zones()).into_value(vm)),
        Member::method("instant", 0, |vm, _| Instant::try_new(nanoseconds()).into_value(vm)),
        Member::method("zonedDateTimeISO", 0, |vm, args| zoned(vm, args)?.into_value(vm)),
        Member::method("plainDateTimeISO", 0, |vm, args| zoned(vm, args)?.to_plain_date_time().into_value(vm)),
        Member::method("plainDateISO", 0, |vm, args| zoned(vm, args)?.to_plain_date().into_value(vm)),
        Member::method("plainTimeISO", 0, |vm, args| zoned(vm, args)?.to_plain_time().into_value(vm)),
        Member::tag("Temporal.Now"),
    ],
);

/// SystemUTCEpochNanoseconds, in whole microseconds.
fn nanoseconds() -> i128 {
    let microseconds = match SystemTime::now().duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_micros() as i128,
        Err(before) => -(before.duration().as_micros() as i128),
    };
    microseconds * 1000
}

/// SystemTimeZoneIdentifier
fn system_zone(vm: &mut Vm) -> JsResult<TimeZone> {
    TimeZone::try_from_identifier_str_with_provider(&system_zone_name(vm), zones()).or_throw(vm)
}

fn zoned(vm: &mut Vm, args: &Args) -> JsResult<ZonedDateTime> {
    let zone = if args.get(0).is_undefined() { system_zone(vm)? } else { time_zone(vm, args.get(0))? };
    ZonedDateTime::try_new_iso_with_provider(nanoseconds(), zone, zones()).or_throw(vm)
}
