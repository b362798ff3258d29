//! Arithmetic on time values (ECMA-262 21.4.1). They span 540,000 years, far more than jiff's dates do.

pub const MS_PER_SECOND: i64 = 1000;
pub const MS_PER_MINUTE: i64 = 60 * MS_PER_SECOND;
pub const MS_PER_HOUR: i64 = 60 * MS_PER_MINUTE;
pub const MS_PER_DAY: i64 = 24 * MS_PER_HOUR;

/// The Gregorian calendar repeats, weekdays included, after this many days: 400 years.
pub const DAYS_PER_ERA: i64 = 146_097;

/// The largest time value.
pub const MAX_TIME: f64 = 8.64e15;

/// From 1 March of year 0, where an era begins, to 1 January 1970.
const DAYS_BEFORE_EPOCH: i64 = 719_468;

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

/// Splits milliseconds since 1970 into parts.
pub fn split(time: i64) -> Parts<i64> {
    let days = time.div_euclid(MS_PER_DAY) + DAYS_BEFORE_EPOCH;
    let ms = time.rem_euclid(MS_PER_DAY);
    // Years begin in March here, which puts the leap day last.
    let era = days.div_euclid(DAYS_PER_ERA);
    let day_of_era = days.rem_euclid(DAYS_PER_ERA);
    let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day_of_year = day_of_era - days_before_year(year_of_era);
    let month = (5 * day_of_year + 2) / 153;
    [
        era * 400 + year_of_era + i64::from(month >= 10),
        (month + 2) % 12,
        day_of_year - days_before_month(month) + 1,
        ms / MS_PER_HOUR,
        ms / MS_PER_MINUTE % 60,
        ms / MS_PER_SECOND % 60,
        ms % MS_PER_SECOND,
    ]
}

/// 21.4.1.13 WeekDay: 0 is Sunday.
pub fn weekday(time: i64) -> i64 {
    (time.div_euclid(MS_PER_DAY) + 4).rem_euclid(7)
}

/// 21.4.1.27 MakeTime, MakeDay and MakeDate. Parts may overflow into each other. NaN if there is no such time.
pub fn join(parts: Parts<f64>) -> f64 {
    let [year, month, day, hour, minute, second, ms] = parts.map(f64::trunc);
    let year = year + (month / 12.0).floor();
    if !parts.iter().all(|part| part.is_finite()) || year.abs() > MAX_YEAR {
        return f64::NAN;
    }
    let month = month.rem_euclid(12.0) as i64;
    let year = year as i64 - i64::from(month < 2);
    let first_of_month = year.div_euclid(400) * DAYS_PER_ERA
        + days_before_year(year.rem_euclid(400))
        + days_before_month((month + 10) % 12)
        - DAYS_BEFORE_EPOCH;
    let time = hour * MS_PER_HOUR as f64 + minute * MS_PER_MINUTE as f64 + second * MS_PER_SECOND as f64 + ms;
    (first_of_month as f64 + day - 1.0) * MS_PER_DAY as f64 + time
}

/// 21.4.1.31 TimeClip
pub fn clip(time: f64) -> f64 {
    if time.abs() <= MAX_TIME { time.trunc() + 0.0 } else { f64::NAN }
}

/// 21.4.1.30 MakeFullYear
pub fn full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&year.trunc()) { 1900.0 + year.trunc() } else { year }
}

fn days_before_year(year_of_era: i64) -> i64 {
    year_of_era * 365 + year_of_era / 4 - year_of_era / 100
}

fn days_before_month(months_since_march: i64) -> i64 {
    (153 * months_since_march + 2) / 5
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
