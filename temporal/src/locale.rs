//! `toLocaleString` for a build that has no `Intl`.

use fanjet_runtime::{Args, Definition, JsResult, Member, Value, Vm};
use temporal_rs::{
    Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth, ZonedDateTime,
};

use crate::output::Output;
use crate::{Kind, this_slots};

/// The methods `toLocaleString` of the eight types, which give the same text as `toString`.
pub const WITHOUT_INTL: &[Definition] = &[
    definition::<Duration>(),
    definition::<Instant>(),
    definition::<PlainDate>(),
    definition::<PlainDateTime>(),
    definition::<PlainMonthDay>(),
    definition::<PlainTime>(),
    definition::<PlainYearMonth>(),
    definition::<ZonedDateTime>(),
];

const fn definition<T: Kind>() -> Definition {
    Definition::extend(T::PROTOTYPE, const { &[Member::method("toLocaleString", 0, to_locale_string::<T>)] })
}

fn to_locale_string<T: Kind>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = this_slots::<T>(vm, args)?;
    if !args.get(0).is_undefined() || !args.get(1).is_undefined() {
        return Err(vm.type_error("toLocaleString takes no locale or options, because this build has no Intl"));
    }
    this.into().text().into_value(vm)
}
