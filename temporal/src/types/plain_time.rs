//! `Temporal.PlainTime`

use fanjet_runtime::{Args, Definition, JsResult, Object, Value, Vm};
use temporal_rs::{Calendar, PlainTime};

use super::{Convert, compare, parse_and_build};
use crate::arguments::time_arguments;
use crate::fields::{Fields, Wanted};
use crate::options::{Options, overflow};
use crate::{OrThrow, TemporalValue};

pub const DEFINITIONS: &[Definition] = &[
    constructor!(PlainTime, 0, construct, compare: |vm, args| compare(vm, args, PlainTime::cmp)),
    prototype!(PlainTime),
    time_getters!(PlainTime),
    additions!(PlainTime),
    differences!(PlainTime),
    members!(
        PlainTime,
        [
            equals!(PlainTime),
            round!(PlainTime),
            method!("with", 1, |this: PlainTime, vm, args| {
                let fields = Fields::read_changes(vm, args.get(0), &Calendar::ISO, Wanted::TIME)?;
                let overflow = overflow(vm, args.get(1))?;
                this.with(fields.time(overflow), Some(overflow))
            }),
            method!("toString", 0, |this: PlainTime, vm, args| {
                this.to_ixdtf_string(Options::new(vm, args.get(0))?.text_rounding(vm)?)
            }),
        ]
    ),
];

fn construct(vm: &mut Vm, args: &Args) -> JsResult<PlainTime> {
    time_arguments(vm, args, 0)?.or_throw(vm)
}

/// ToTemporalTime
impl Convert for PlainTime {
    fn from_temporal(value: TemporalValue) -> Option<Self> {
        match value {
            TemporalValue::PlainTime(time) => Some(time),
            TemporalValue::PlainDateTime(date_time) => Some(date_time.to_plain_time()),
            TemporalValue::ZonedDateTime(zoned) => Some(zoned.to_plain_time()),
            _ => None,
        }
    }

    fn from_object(vm: &mut Vm, item: Object, options: Value) -> JsResult<Self> {
        let fields = Fields::read_some(vm, item, &Calendar::ISO, Wanted::TIME)?;
        let overflow = overflow(vm, options)?;
        Self::from_partial(fields.time(overflow), Some(overflow)).or_throw(vm)
    }

    fn from_string(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        parse_and_build(vm, item, options, Self::from_utf8, Ok)
    }
}
