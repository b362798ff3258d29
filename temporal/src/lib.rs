//! `Temporal`, on the crate temporal_rs.
//!
//! That crate computes. This one takes the steps that a script can observe: it reads arguments, fields and options in
//! the specification's order, and makes the objects.
#![forbid(unsafe_code)]

#[macro_use]
mod members;

mod arguments;
mod fields;
mod locale;
mod now;
mod options;
mod output;
mod slots;
mod types;
mod zones;

use fanjet_runtime::{Definition, Library, Member, Standard};

pub use self::locale::WITHOUT_INTL;
pub use self::output::OrThrow;
pub use self::slots::{Kind, TemporalValue, slots_of, this_slots};
use self::types::{
    duration, instant, plain_date, plain_date_time, plain_month_day, plain_time, plain_year_month, zoned_date_time,
};
pub use self::zones::zones;

/// The objects of `Temporal`, but for the methods `toLocaleString`: `Intl` adds those, or else [`WITHOUT_INTL`].
pub const LIBRARY: Library = &[
    &[NAMESPACE, now::DEFINITION],
    duration::DEFINITIONS,
    instant::DEFINITIONS,
    plain_date::DEFINITIONS,
    plain_date_time::DEFINITIONS,
    plain_month_day::DEFINITIONS,
    plain_time::DEFINITIONS,
    plain_year_month::DEFINITIONS,
    zoned_date_time::DEFINITIONS,
];

const NAMESPACE: Definition = Definition::object(
    Standard::Temporal,
    &[
        Member::standard("Now", Standard::TemporalNow),
        Member::standard("Duration", Standard::Duration),
        Member::standard("Instant", Standard::Instant),
        Member::standard("PlainDate", Standard::PlainDate),
        Member::standard("PlainDateTime", Standard::PlainDateTime),
        Member::standard("PlainMonthDay", Standard::PlainMonthDay),
        Member::standard("PlainTime", Standard::PlainTime),
        Member::standard("PlainYearMonth", Standard::PlainYearMonth),
        Member::standard("ZonedDateTime", Standard::ZonedDateTime),
        Member::tag("Temporal"),
    ],
)
.global("Temporal");
