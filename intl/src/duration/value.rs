//! Durations as scripts give them (13.5.1).

use fanjet_runtime::{JsResult, Value, Vm};

pub struct Unit {
    /// The name of its property and option.
    pub plural: &'static str,
    /// Its name for `NumberFormat`.
    pub singular: &'static str,
    /// Zero for the units whose length depends on a calendar.
    pub nanoseconds: i128,
}

const SECOND: i128 = 1_000_000_000;

pub const UNITS: [Unit; 10] = [
    Unit { plural: "years", singular: "year", nanoseconds: 0 },
    Unit { plural: "months", singular: "month", nanoseconds: 0 },
    Unit { plural: "weeks", singular: "week", nanoseconds: 0 },
    Unit { plural: "days", singular: "day", nanoseconds: 86_400 * SECOND },
    Unit { plural: "hours", singular: "hour", nanoseconds: 3600 * SECOND },
    Unit { plural: "minutes", singular: "minute", nanoseconds: 60 * SECOND },
    Unit { plural: "seconds", singular: "second", nanoseconds: SECOND },
    Unit { plural: "milliseconds", singular: "millisecond", nanoseconds: 1_000_000 },
    Unit { plural: "microseconds", singular: "microsecond", nanoseconds: 1000 },
    Unit { plural: "nanoseconds", singular: "nanosecond", nanoseconds: 1 },
];

pub const HOURS: usize = 4;
pub const MINUTES: usize = 5;
pub const SECONDS: usize = 6;

/// How many there are of each of the [`UNITS`]. No two have opposite signs.
pub struct Duration(pub [i128; UNITS.len()]);

impl Duration {
    /// 13.5.3 ToDurationRecord, or ToTemporalDuration in a build that has `Temporal`.
    pub fn of(vm: &mut Vm, value: Value) -> JsResult<Self> {
        #[cfg(feature = "temporal")]
        if let Some(duration) = Self::of_temporal(vm, value)? {
            return Ok(duration);
        }
        if value.is_string() {
            return Err(vm.range_error("A duration cannot be a string, because this build has no Temporal"));
        }
        let object = value.as_object().ok_or_else(|| vm.value_error(value, "is not a duration"))?;
        let mut order: [usize; UNITS.len()] = std::array::from_fn(|index| index);
        order.sort_unstable_by_key(|&index| UNITS[index].plural);
        let mut counts = [None; UNITS.len()];
        for index in order {
            let name = UNITS[index].plural;
            let Some(value) = object.get(vm, name)?.defined() else { continue };
            let number = value.to_number(vm)?;
            if number.fract() != 0.0 {
                return Err(vm.range_error(format!("The {name} of a duration must be an integer")));
            }
            counts[index] = Some(number as i128);
        }
        if counts.iter().all(Option::is_none) {
            return Err(vm.type_error("A duration needs at least one unit, such as hours"));
        }
        let duration = Self(counts.map(Option::unwrap_or_default));
        if duration.is_negative() && duration.0.iter().any(|&count| count > 0) {
            return Err(vm.range_error("The units of a duration cannot have opposite signs"));
        }
        if !duration.is_in_range() {
            return Err(vm.range_error("The duration is too long"));
        }
        Ok(duration)
    }

    /// A `Temporal.Duration`, or a string in its format.
    #[cfg(feature = "temporal")]
    fn of_temporal(vm: &mut Vm, value: Value) -> JsResult<Option<Self>> {
        use fanjet_temporal::{OrThrow, slots_of};

        if !value.is_string() {
            return Ok(slots_of::<temporal_rs::Duration>(vm, value).map(Self::from));
        }
        let text = crate::options::to_text(vm, value)?;
        Ok(Some(temporal_rs::Duration::from_utf8(text.as_bytes()).or_throw(vm)?.into()))
    }

    pub fn is_negative(&self) -> bool {
        self.0.iter().any(|&count| count < 0)
    }

    /// The limits of 13.5.5 IsValidDuration.
    fn is_in_range(&self) -> bool {
        let mut calendar_counts = self.0.iter().zip(&UNITS).filter(|(_, unit)| unit.nanoseconds == 0);
        calendar_counts.all(|(count, _)| count.unsigned_abs() < 1 << 32)
            && self.nanoseconds_from(0) < (SECOND as u128) << 53
    }

    /// The length of the unit at `index` and all smaller ones.
    pub fn nanoseconds_from(&self, index: usize) -> u128 {
        let lengths = self.0.iter().zip(&UNITS).map(|(count, unit)| count.saturating_mul(unit.nanoseconds));
        lengths.skip(index).fold(0, i128::saturating_add).unsigned_abs()
    }
}

#[cfg(feature = "temporal")]
impl From<temporal_rs::Duration> for Duration {
    fn from(duration: temporal_rs::Duration) -> Self {
        Self([
            duration.years().into(),
            duration.months().into(),
            duration.weeks().into(),
            duration.days().into(),
            duration.hours().into(),
            duration.minutes().into(),
            duration.seconds().into(),
            duration.milliseconds().into(),
            duration.microseconds(),
            duration.nanoseconds(),
        ])
    }
}
