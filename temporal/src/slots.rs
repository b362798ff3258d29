//! The internal slots of the eight types, each of which is one value of temporal_rs.

use fanjet_builtins::incompatible_receiver;
use fanjet_runtime::{Args, JsResult, Object, Standard, Trace, Value, Vm};
use temporal_rs::options::{DisplayCalendar, ToStringRoundingOptions};
use temporal_rs::{
    Calendar, Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth, TemporalResult,
    ZonedDateTime,
};

use crate::zones::zones;

/// A type of temporal_rs that a `Temporal` object holds.
pub trait Kind: Into<TemporalValue> {
    /// Such as `Temporal.PlainDate`.
    const TAG: &str;
    /// The prototype of its objects.
    const PROTOTYPE: Standard;

    /// The contents of `value`, if they are of this type.
    fn exactly(value: TemporalValue) -> Option<Self>;
}

/// They never change. They are boxed because a cell is not aligned for the 128-bit integers in some of them.
#[derive(Trace)]
#[trace(external_size = Self::boxed_size)]
struct Slots(#[trace(skip)] Box<TemporalValue>);

impl Slots {
    fn boxed_size(&self) -> usize {
        size_of::<TemporalValue>()
    }
}

/// What `value` holds, if it is an object of that type.
pub fn slots_of<T: Kind>(vm: &Vm, value: Value) -> Option<T> {
    TemporalValue::of(vm, value).and_then(T::exactly)
}

/// RequireInternalSlot: what the receiver holds.
pub fn this_slots<T: Kind>(vm: &mut Vm, args: &Args) -> JsResult<T> {
    slots_of(vm, args.this).ok_or_else(|| incompatible_receiver(vm, args))
}

/// An object that holds `slots`. With no `new_target`, it has the type's own prototype.
pub(crate) fn new_object<T: Kind>(vm: &mut Vm, slots: T, new_target: Value) -> JsResult<Object> {
    let prototype = vm.prototype_from_constructor(new_target, T::PROTOTYPE)?;
    Ok(*vm.new_data_object(prototype, Slots(Box::new(slots.into()))))
}

macro_rules! kinds {
    ($($name:ident $prototype:ident,)*) => {
        $(impl Kind for $name {
            const TAG: &str = concat!("Temporal.", stringify!($name));
            const PROTOTYPE: Standard = Standard::$prototype;

            fn exactly(value: TemporalValue) -> Option<Self> {
                if let TemporalValue::$name(slots) = value { Some(slots) } else { None }
            }
        })*

        /// What an object of any of the eight types holds.
        #[derive(Clone, Debug)]
        #[allow(missing_docs)]
        pub enum TemporalValue {
            $($name($name),)*
        }

        $(impl From<$name> for TemporalValue {
            fn from(slots: $name) -> Self {
                Self::$name(slots)
            }
        })*

        impl TemporalValue {
            /// Such as `Temporal.PlainDate`.
            pub fn tag(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => $name::TAG,)*
                }
            }
        }
    };
}

kinds! {
    Duration DurationPrototype,
    Instant InstantPrototype,
    PlainDate PlainDatePrototype,
    PlainDateTime PlainDateTimePrototype,
    PlainMonthDay PlainMonthDayPrototype,
    PlainTime PlainTimePrototype,
    PlainYearMonth PlainYearMonthPrototype,
    ZonedDateTime ZonedDateTimePrototype,
}

impl TemporalValue {
    /// What `value` holds, if it is a `Temporal` object.
    pub fn of(vm: &Vm, value: Value) -> Option<Self> {
        Some(Self::clone(&value.as_data_object::<Slots>()?.data(vm).0))
    }

    /// Its calendar, if its type has one.
    pub fn calendar(&self) -> Option<&Calendar> {
        match self {
            Self::PlainDate(date) => Some(date.calendar()),
            Self::PlainDateTime(date_time) => Some(date_time.calendar()),
            Self::PlainMonthDay(month_day) => Some(month_day.calendar()),
            Self::PlainYearMonth(year_month) => Some(year_month.calendar()),
            Self::ZonedDateTime(zoned) => Some(zoned.calendar()),
            Self::Duration(_) | Self::Instant(_) | Self::PlainTime(_) => None,
        }
    }

    /// What `toJSON` returns.
    pub fn text(&self) -> TemporalResult<String> {
        let rounding = ToStringRoundingOptions::default();
        let calendar = DisplayCalendar::Auto;
        match self {
            Self::Duration(duration) => duration.as_temporal_string(rounding),
            Self::Instant(instant) => instant.to_ixdtf_string_with_provider(None, rounding, zones()),
            Self::PlainDate(date) => Ok(date.to_ixdtf_string(calendar)),
            Self::PlainDateTime(date_time) => date_time.to_ixdtf_string(rounding, calendar),
            Self::PlainMonthDay(month_day) => Ok(month_day.to_ixdtf_string(calendar)),
            Self::PlainTime(time) => time.to_ixdtf_string(rounding),
            Self::PlainYearMonth(year_month) => Ok(year_month.to_ixdtf_string(calendar)),
            Self::ZonedDateTime(zoned) => {
                zoned.to_ixdtf_string_with_provider(<_>::default(), <_>::default(), calendar, rounding, zones())
            }
        }
    }
}
