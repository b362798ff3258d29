//! `Temporal.Duration`

use fanjet_runtime::{Args, Definition, JsResult, Object, Value, Vm};
use temporal_rs::options::{Overflow, RelativeTo};
use temporal_rs::partial::PartialDate;
use temporal_rs::{Duration, PlainDate, TemporalResult, ZonedDateTime};

use super::{Convert, convert, parse_as};
use crate::arguments::{calendar_of, integral, string};
use crate::fields::{Fields, Wanted};
use crate::options::Options;
use crate::output::Output;
use crate::zones::zones;
use crate::{OrThrow, TemporalValue, slots_of};

pub const DEFINITIONS: &[Definition] = &[
    constructor!(Duration, 0, construct, compare: compare),
    prototype!(Duration),
    getters!(Duration:
        "years" years, "months" months, "weeks" weeks, "days" days, "hours" hours, "minutes" minutes,
        "seconds" seconds, "milliseconds" milliseconds, "microseconds" microseconds, "nanoseconds" nanoseconds,
        "blank" is_zero,
    ),
    additions!(Duration),
    members!(
        Duration,
        [
            getter!("sign", |this: Duration| this.sign() as i32),
            method!("negated", 0, |this: Duration| this.negated()),
            method!("abs", 0, |this: Duration| this.abs()),
            method!("with", 1, |this: Duration, vm, args| {
                let item = args.get(0).require_object(vm)?;
                from_amounts(read_amounts(vm, item, amounts(&this))?)
            }),
            method!("round", 1, |this: Duration, vm, args| {
                let options = Options::or_shorthand(vm, args.get(0), "smallestUnit")?;
                let largest_unit = options.word(vm, "largestUnit")?;
                let start = relative_to(vm, options)?;
                let mut rounding = options.rounding(vm)?;
                rounding.largest_unit = largest_unit;
                this.round_with_provider(rounding, start, zones())
            }),
            method!("total", 1, |this: Duration, vm, args| {
                let options = Options::or_shorthand(vm, args.get(0), "unit")?;
                let start = relative_to(vm, options)?;
                this.total_with_provider(options.required_word(vm, "unit")?, start, zones())
            }),
            method!("toString", 0, |this: Duration, vm, args| {
                this.as_temporal_string(Options::new(vm, args.get(0))?.text_rounding(vm)?)
            }),
        ]
    ),
];

const UNITS: [&str; 10] =
    ["years", "months", "weeks", "days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds"];

/// How many there are of each of the [`UNITS`].
type Amounts = [f64; UNITS.len()];

fn amounts(duration: &Duration) -> Amounts {
    [
        duration.years() as f64,
        duration.months() as f64,
        duration.weeks() as f64,
        duration.days() as f64,
        duration.hours() as f64,
        duration.minutes() as f64,
        duration.seconds() as f64,
        duration.milliseconds() as f64,
        duration.microseconds() as f64,
        duration.nanoseconds() as f64,
    ]
}

/// An amount that is too large is cut to one that still is, and whose sum with the others does not overflow.
fn from_amounts(amounts: Amounts) -> TemporalResult<Duration> {
    let [large @ .., microseconds, nanoseconds] = amounts;
    let [years, months, weeks, days, hours, minutes, seconds, milliseconds] =
        large.map(|amount| (amount as i64).max(-i64::MAX));
    let [microseconds, nanoseconds] = [microseconds, nanoseconds].map(|amount| amount.clamp(-1e30, 1e30) as i128);
    Duration::new(years, months, weeks, days, hours, minutes, seconds, milliseconds, microseconds, nanoseconds)
}

fn construct(vm: &mut Vm, args: &Args) -> JsResult<Duration> {
    let mut amounts = Amounts::default();
    for (index, unit) in UNITS.iter().enumerate() {
        if let Some(value) = args.get(index).defined() {
            amounts[index] = integral(vm, value, unit)?;
        }
    }
    from_amounts(amounts).or_throw(vm)
}

/// ToTemporalPartialDurationRecord: `amounts`, with those that `item` has. They are read in alphabetical order.
fn read_amounts(vm: &mut Vm, item: Object, mut amounts: Amounts) -> JsResult<Amounts> {
    let mut order: [usize; UNITS.len()] = std::array::from_fn(|index| index);
    order.sort_unstable_by_key(|&index| UNITS[index]);
    let mut has_any = false;
    for index in order {
        if let Some(value) = item.get(vm, UNITS[index])?.defined() {
            amounts[index] = integral(vm, value, UNITS[index])?;
            has_any = true;
        }
    }
    if has_any { Ok(amounts) } else { Err(vm.value_error(item, "has none of a duration's properties, such as days")) }
}

fn compare(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let first: Duration = convert(vm, args.get(0))?;
    let second = convert(vm, args.get(1))?;
    let options = Options::new(vm, args.get(2))?;
    first.compare_with_provider(&second, relative_to(vm, options)?, zones()).into_value(vm)
}

/// GetTemporalRelativeToOption
fn relative_to(vm: &mut Vm, options: Options) -> JsResult<Option<RelativeTo>> {
    let Some(value) = options.get(vm, "relativeTo")? else { return Ok(None) };
    if let Some(zoned) = slots_of::<ZonedDateTime>(vm, value) {
        return Ok(Some(zoned.into()));
    }
    if let Some(date) = TemporalValue::of(vm, value).and_then(PlainDate::from_temporal) {
        return Ok(Some(date.into()));
    }
    let Some(item) = value.as_object() else {
        return RelativeTo::try_from_str_with_provider(&string(vm, value)?, zones()).map(Some).or_throw(vm);
    };
    let calendar = calendar_of(vm, value)?;
    let fields = Fields::read(vm, item, &calendar, Wanted::DATE_TIME | Wanted::OFFSET | Wanted::ZONE)?;
    let start = if fields.time_zone.is_some() {
        let partial = fields.zoned(calendar, Overflow::Constrain);
        ZonedDateTime::from_partial_with_provider(partial, None, None, None, zones()).map(Into::into)
    } else {
        PlainDate::from_partial(PartialDate { calendar_fields: fields.date, calendar }, None).map(Into::into)
    };
    start.map(Some).or_throw(vm)
}

/// ToTemporalDuration
impl Convert for Duration {
    fn from_object(vm: &mut Vm, item: Object, _: Value) -> JsResult<Self> {
        from_amounts(read_amounts(vm, item, Amounts::default())?).or_throw(vm)
    }

    fn from_string(vm: &mut Vm, item: Value, _: Value) -> JsResult<Self> {
        parse_as::<Self, _>(vm, item, Self::from_utf8)
    }

    fn check_options(_: &mut Vm, _: Value) -> JsResult<()> {
        Ok(())
    }
}
