//! Arithmetic on time values (ECMA-262 21.4.1). They span 540,000 years, far more than jiff's dates do.

use fanjet_runtime::Date;

pub const MS_PER_SECOND: i64 = 1000;
pub const MS_PER_MINUTE: i64 = 60 * MS_PER_SECOND;
pub const MS_PER_HOUR: i64 = 60 * MS_PER_MINUTE;
pub const MS_PER_DAY: i64 = 24 * MS_PER_HOUR;

/// The Gregorian calendar repeats, weekdays included, after this many days: 400 years.
pub const DAYS_PER_ERA: i64 = 146_097;

/// The largest time value.
pub const MAX_TIME: f64 = Date::MAX_TIME;

/// From 1 March of year 0, where an era begins, to 1 January 1970.
const DAYS_BEFORE_EPOCH: i64 = 719_468;

/// A year of 365.25 days.
const QUARTERS_PER_YEAR: u32 = 1461;

/// Years further out than this hold no time value, whatever day is added.
const MAX_YEAR: f64 = 1e9;

pub const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
pub const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

/// The index of each part in [`Parts`].
pub mod part {
    pub const YEAR: usize = 0;
    /// From 0.
    pub const MONTH: usize = 1;
    /// From 1.
    pub const DAY: usize = 2;
    pub const HOUR: usize = 3;
    pub const MINUTE: usize = 4;
    pub const SECOND: usize = 5;
    pub const MILLISECOND: usize = 6;
}

/// A date and time, in the order of the `Date` constructor's arguments.
pub type Parts<T> = [T; 7];

/// Splits milliseconds since 1970 into parts. The time is within a few days of the valid ones.
///
/// Once it is inlined, only the parts that are used are computed.
#[inline(always)]
pub fn split(time: i64) -> Parts<i64> {
    /// Counting from this many eras before year 0 leaves no time negative, and unsigned division is quicker.
    const EARLIER_ERAS: i64 = 800;
    const ORIGIN: i64 = (EARLIER_ERAS * DAYS_PER_ERA + DAYS_BEFORE_EPOCH) * MS_PER_DAY;
    let since_origin = (time + ORIGIN) as u64;
    let days = (since_origin / MS_PER_DAY as u64) as u32;
    let ms = (since_origin % MS_PER_DAY as u64) as u32;
    // Years begin in March here, which puts the leap day last. In quarters of a day, all centuries are equally long,
    // and so are all years of one.
    let quarters = 4 * days + 3;
    let century = quarters / DAYS_PER_ERA as u32;
    let quarters_in_century = (quarters % DAYS_PER_ERA as u32) | 3;
    let year_of_century = quarters_in_century / QUARTERS_PER_YEAR;
    let day_of_year = quarters_in_century % QUARTERS_PER_YEAR / 4;
    let month = (5 * day_of_year + 2) / 153;
    [
        i64::from(100 * century + year_of_century + u32::from(month >= 10)) - 400 * EARLIER_ERAS,
        ((month + 2) % 12).into(),
        i64::from(day_of_year) - days_before_month(month) + 1,
        i64::from(ms) / MS_PER_HOUR,
        i64::from(ms) / MS_PER_MINUTE % 60,
        i64::from(ms) / MS_PER_SECOND % 60,
        i64::from(ms) % MS_PER_SECOND,
    ]
}

/// 21.4.1.13 WeekDay: 0 is Sunday.
pub fn weekday(time: i64) -> i64 {
    (time.div_euclid(MS_PER_DAY) + 4).rem_euclid(7)
}

/// 21.4.1.27 MakeTime, MakeDay and MakeDate. Parts may overflow into each other. NaN if there is no such time.
pub fn join(parts: Parts<f64>) -> f64 {
    /// With no larger part, no step on the way to a valid time rounds, so integers give what floats would.
    const MAX_SMALL_PART: f64 = 1e6;
    if parts.iter().all(|part| part.abs() <= MAX_SMALL_PART) {
        let [year, month, day, hour, minute, second, ms] = parts.map(|part| part as i64);
        let days = first_of_month(year + month.div_euclid(12), month.rem_euclid(12) as u32) + day - 1;
        return (days * MS_PER_DAY + hour * MS_PER_HOUR + minute * MS_PER_MINUTE + second * MS_PER_SECOND + ms) as f64;
    }
    let [year, month, day, hour, minute, second, ms] = parts.map(f64::trunc);
    let year = year + (month / 12.0).floor();
    if !parts.iter().all(|part| part.is_finite()) || year.abs() > MAX_YEAR {
        return f64::NAN;
    }
    let days = first_of_month(year as i64, month.rem_euclid(12.0) as u32) as f64 + day - 1.0;
    let time = hour * MS_PER_HOUR as f64 + minute * MS_PER_MINUTE as f64 + second * MS_PER_SECOND as f64 + ms;
    days * MS_PER_DAY as f64 + time
}

/// In days since 1970.
fn first_of_month(year: i64, month: u32) -> i64 {
    let year = year - i64::from(month < 2);
    let in_era = days_before_year(year.rem_euclid(400)) + days_before_month((month + 10) % 12);
    year.div_euclid(400) * DAYS_PER_ERA + in_era - DAYS_BEFORE_EPOCH
}

/// 21.4.1.31 TimeClip
#[inline]
pub fn clip(time: f64) -> f64 {
    Date::new(time).time
}

/// 21.4.1.30 MakeFullYear
pub fn full_year(year: f64) -> f64 {
    if -1.0 < year && year < 100.0 { 1900.0 + year.trunc() } else { year }
}

fn days_before_year(year_of_era: i64) -> i64 {
    year_of_era * 365 + year_of_era / 4 - year_of_era / 100
}

#[inline(always)]
fn days_before_month(months_since_march: u32) -> i64 {
    ((153 * months_since_march + 2) / 5).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_dates() {
        assert_eq!(split(951_782_400_001), [2000, 1, 29, 0, 0, 0, 1]);
        assert_eq!(split(-1), [1969, 11, 31, 23, 59, 59, 999]);
        assert_eq!(split(-MAX_TIME as i64), [-271_821, 3, 20, 0, 0, 0, 0]);
        assert_eq!(join([1969.0, 13.0, -30.0, 0.0, 0.0, 0.0, 0.0]), 0.0);
    }

    #[test]
    fn joining_undoes_splitting() {
        for time in (-MAX_TIME as i64..MAX_TIME as i64).step_by(1_234_567_890_123) {
            assert_eq!(join(split(time).map(|part| part as f64)), time as f64);
        }
    }
}
