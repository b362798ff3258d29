//! Conversion between UTC and a time zone's wall clock.

use std::ops::Range;

use fanjet_runtime::{Backup, Trace};
use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::calendar::{DAYS_PER_ERA, MAX_TIME, MS_PER_DAY, MS_PER_SECOND};

const MS_PER_ERA: i64 = DAYS_PER_ERA * MS_PER_DAY;

/// The same moment of the 400-year cycle, in a year that jiff can express and that no zone's history reaches.
pub fn within_range(time: i64) -> Timestamp {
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

/// A stretch of time in which the wall clock is not changed.
#[derive(Clone, Default)]
struct Span {
    times: Range<i64>,
    offset: i32,
}

/// The times that [`within_range`] leaves as they are, with room to spare.
const CACHED_TIMES: Range<i64> = -10 * MS_PER_ERA..10 * MS_PER_ERA;
/// Each line serves 25 days, so that no two dates within four years displace each other's span.
const LINES: usize = 64;
const LINE_SHIFT: u32 = 31;

/// A zone, and the spans that were lately asked about.
#[derive(Trace)]
#[trace(backup = Backup::needless)]
pub struct CachedZone {
    #[trace(skip)]
    rules: TimeZone,
    #[trace(skip)]
    identifier: Option<String>,
    #[trace(skip)]
    latest: Span,
    #[trace(skip)]
    lines: [Span; LINES],
}

impl CachedZone {
    pub fn new(rules: TimeZone) -> Self {
        Self { rules, identifier: None, latest: Span::default(), lines: std::array::from_fn(|_| Span::default()) }
    }

    pub fn rules(&self) -> &TimeZone {
        &self.rules
    }

    pub fn identifier(&mut self) -> &str {
        self.identifier.get_or_insert_with(|| super::system::identifier(&self.rules))
    }

    /// As [`offset_at`].
    pub fn offset_at(&mut self, time: i64) -> i32 {
        if CACHED_TIMES.contains(&time) { self.span_at(time).offset } else { offset_at(&self.rules, time) as i32 }
    }

    /// The offset at the whole wall-clock time `local`, if no change of the clock is near enough to matter.
    pub fn steady_offset(&mut self, local: f64) -> Option<i32> {
        /// No offset is this large.
        const MARGIN: i64 = 2 * MS_PER_DAY;
        let time = local as i64;
        if local.is_nan() || !CACHED_TIMES.contains(&time) {
            return None;
        }
        let span = self.span_at(time);
        (span.times.start <= time - MARGIN && time + MARGIN < span.times.end).then_some(span.offset)
    }

    #[inline]
    fn span_at(&mut self, time: i64) -> &Span {
        if !self.latest.times.contains(&time) {
            let line = &mut self.lines[(time >> LINE_SHIFT) as usize % LINES];
            if !line.times.contains(&time) {
                *line = find_span(&self.rules, time);
            }
            self.latest = line.clone();
        }
        &self.latest
    }
}

/// Clocks change at whole seconds.
fn find_span(zone: &TimeZone, time: i64) -> Span {
    let second = time.div_euclid(MS_PER_SECOND);
    let [now, next] = [second, second + 1].map(|second| within_range(second * MS_PER_SECOND));
    let start = zone.preceding(next).next().map_or(CACHED_TIMES.start, |change| change.timestamp().as_millisecond());
    let end = zone.following(now).next().map_or(CACHED_TIMES.end, |change| change.timestamp().as_millisecond());
    Span { times: start..end, offset: milliseconds(zone.to_offset(now)) as i32 }
}

#[cfg(test)]
mod tests {
    use super::super::calendar::{MS_PER_HOUR, join};
    use super::*;

    #[test]
    fn the_cache_agrees_with_the_rules() {
        let mut zone = CachedZone::new(TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap());
        for hour in 400_000..420_000 {
            for time in [hour * MS_PER_HOUR - 1, hour * MS_PER_HOUR] {
                assert_eq!(i64::from(zone.offset_at(time)), offset_at(zone.rules(), time));
                if let Some(offset) = zone.steady_offset(time as f64) {
                    assert_eq!((time - i64::from(offset)) as f64, to_utc(zone.rules(), time as f64));
                }
            }
        }
    }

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
