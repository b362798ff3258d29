//! Conversion between UTC and a time zone's wall clock.

use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::calendar::{DAYS_PER_ERA, MAX_TIME, MS_PER_DAY, MS_PER_SECOND};

const MS_PER_ERA: i64 = DAYS_PER_ERA * MS_PER_DAY;

/// The same moment of the 400-year cycle, in a year that jiff can express and that no zone's history reaches.
fn within_range(time: i64) -> Timestamp {
    let eras_too_far = (time.abs() / MS_PER_ERA - 10).max(0);
    Timestamp::from_millisecond(time - time.signum() * eras_too_far * MS_PER_ERA).unwrap_or_default()
}

fn milliseconds(offset: Offset) -> i64 {
    i64::from(offset.seconds()) * MS_PER_SECOND
}

/// How far the wall clock is ahead of UTC at `time`, in milliseconds.
pub fn offset_at(zone: &TimeZone, time: i64) -> i64 {
    milliseconds(zone.to_offset(within_range(time)))
}

/// The zone's abbreviation at `time`, such as `CEST`.
pub fn name_at(zone: &TimeZone, time: i64) -> String {
    zone.to_offset_info(within_range(time)).abbreviation().into()
}

/// 21.4.1.26 UTC. A wall-clock time that was skipped or repeated takes the offset from before the change.
pub fn to_utc(zone: &TimeZone, local: f64) -> f64 {
    if local.is_nan() || local.abs() > MAX_TIME + MS_PER_DAY as f64 {
        return f64::NAN;
    }
    let wall_clock = Offset::UTC.to_datetime(within_range(local as i64));
    let (AmbiguousOffset::Unambiguous { offset }
    | AmbiguousOffset::Gap { before: offset, .. }
    | AmbiguousOffset::Fold { before: offset, .. }) = zone.to_ambiguous_timestamp(wall_clock).offset();
    local - milliseconds(offset) as f64
}

#[cfg(test)]
mod tests {
    use super::super::calendar::{MS_PER_HOUR, join};
    use super::*;

    #[test]
    fn changes_of_offset_use_the_earlier_one() {
        let zone = TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap();
        let hours_behind = |year, month, day, hour| {
            let local = join([year, month, day, hour, 30.0, 0.0, 0.0]);
            (to_utc(&zone, local) - local) as i64 / MS_PER_HOUR
        };
        assert_eq!(hours_behind(2017.0, 2.0, 12.0, 2.0), 5);
        assert_eq!(hours_behind(2017.0, 10.0, 5.0, 1.0), 4);
        assert_eq!(hours_behind(200_000.0, 6.0, 1.0, 0.0), 4);
    }
}
