//! `Temporal.PlainMonthDay`

use fanjet_runtime::{Args, Definition, JsResult, Object, Value, Vm};
use temporal_rs::PlainMonthDay;
use temporal_rs::options::Overflow;
use temporal_rs::parsed_intermediates::ParsedDate;

use super::plain_date::read_date;
use super::{Convert, parse_and_build};
use crate::OrThrow;
use crate::arguments::{calendar_argument, part};
use crate::fields::{Fields, Wanted};
use crate::options::overflow;

pub const DEFINITIONS: &[Definition] = &[
    constructor!(PlainMonthDay, 2, construct),
    prototype!(PlainMonthDay),
    getters!(PlainMonthDay: "monthCode" month_code, "day" day),
    members!(
        PlainMonthDay,
        [
            calendar_id!(PlainMonthDay),
            equals!(PlainMonthDay),
            date_to_string!(PlainMonthDay),
            method!("with", 1, |this: PlainMonthDay, vm, args| {
                let fields = Fields::read_changes(vm, args.get(0), this.calendar(), Wanted::DATE)?;
                this.with(fields.date, Some(overflow(vm, args.get(1))?))
            }),
            method!("toPlainDate", 1, |this: PlainMonthDay, vm, args| {
                let item = args.get(0).require_object(vm)?;
                this.to_plain_date(Some(Fields::read(vm, item, this.calendar(), Wanted::YEAR)?.date))
            }),
        ]
    ),
];

fn construct(vm: &mut Vm, args: &Args) -> JsResult<PlainMonthDay> {
    let month = part(vm, args.get(0), "month")?;
    let day = part(vm, args.get(1), "day")?;
    let calendar = calendar_argument(vm, args.get(2))?;
    let year = args.get(3).defined().map(|year| part(vm, year, "year")).transpose()?;
    PlainMonthDay::new_with_overflow(month, day, calendar, Overflow::Reject, year).or_throw(vm)
}

/// ToTemporalMonthDay
impl Convert for PlainMonthDay {
    fn from_object(vm: &mut Vm, item: Object, options: Value) -> JsResult<Self> {
        let partial = read_date(vm, item, Wanted::DATE)?;
        Self::from_partial(partial, Some(overflow(vm, options)?)).or_throw(vm)
    }

    fn from_string(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        parse_and_build(vm, item, options, ParsedDate::month_day_from_utf8, Self::from_parsed)
    }
}
