//! `Temporal.PlainYearMonth`

use fanjet_runtime::{Args, Definition, JsResult, Object, Value, Vm};
use temporal_rs::PlainYearMonth;
use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::partial::PartialYearMonth;

use super::plain_date::read_date;
use super::{Convert, compare, parse_and_build};
use crate::OrThrow;
use crate::arguments::{calendar_argument, part};
use crate::fields::{Fields, Wanted};
use crate::options::overflow;

pub const DEFINITIONS: &[Definition] = &[
    constructor!(PlainYearMonth, 2, construct, compare: |vm, args| compare(vm, args, PlainYearMonth::compare_iso)),
    prototype!(PlainYearMonth),
    year_and_month_getters!(PlainYearMonth),
    additions!(PlainYearMonth, overflow),
    differences!(PlainYearMonth),
    members!(
        PlainYearMonth,
        [
            calendar_id!(PlainYearMonth),
            equals!(PlainYearMonth),
            date_to_string!(PlainYearMonth),
            method!("with", 1, |this: PlainYearMonth, vm, args| {
                let fields = Fields::read_changes(vm, args.get(0), this.calendar(), Wanted::YEAR_MONTH)?;
                this.with(fields.date.into(), Some(overflow(vm, args.get(1))?))
            }),
            method!("toPlainDate", 1, |this: PlainYearMonth, vm, args| {
                let item = args.get(0).require_object(vm)?;
                this.to_plain_date(Some(Fields::read(vm, item, this.calendar(), Wanted::DAY)?.date))
            }),
        ]
    ),
];

fn construct(vm: &mut Vm, args: &Args) -> JsResult<PlainYearMonth> {
    let year = part(vm, args.get(0), "year")?;
    let month = part(vm, args.get(1), "month")?;
    let calendar = calendar_argument(vm, args.get(2))?;
    let day = args.get(3).defined().map(|day| part(vm, day, "day")).transpose()?;
    PlainYearMonth::try_new(year, month, day, calendar).or_throw(vm)
}

/// ToTemporalYearMonth
impl Convert for PlainYearMonth {
    fn from_object(vm: &mut Vm, item: Object, options: Value) -> JsResult<Self> {
        let date = read_date(vm, item, Wanted::YEAR_MONTH)?;
        let partial = PartialYearMonth { calendar_fields: date.calendar_fields.into(), calendar: date.calendar };
        Self::from_partial(partial, Some(overflow(vm, options)?)).or_throw(vm)
    }

    fn from_string(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        parse_and_build(vm, item, options, ParsedDate::year_month_from_utf8, Self::from_parsed)
    }
}
