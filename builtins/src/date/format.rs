//! Time values as text. Each takes a valid time value.

use jiff::tz::TimeZone;
use smallvec::SmallVec;

use super::calendar::{MONTHS, MS_PER_MINUTE, WEEKDAYS, split, weekday};
use super::zone::{name_at, offset_at};

fn signed_year(year: i64) -> String {
    format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs())
}

/// `2026-01-02T03:04:05.006Z`
pub fn iso(time: i64) -> SmallVec<[u8; 32]> {
    let [year, month, day, hour, minute, second, ms] = split(time);
    let mut text = *b"+000000-00-00T00:00:00.000Z";
    let fields = [
        (1..7, year.abs()),
        (8..10, month + 1),
        (11..13, day),
        (14..16, hour),
        (17..19, minute),
        (20..22, second),
        (23..26, ms),
    ];
    for (place, value) in fields {
        let mut rest = value as u32;
        for digit in text[place].iter_mut().rev() {
            *digit += (rest % 10) as u8;
            rest /= 10;
        }
    }
    if year < 0 {
        text[0] = b'-';
    }
    SmallVec::from_slice(if (0..=9999).contains(&year) { &text[3..] } else { &text })
}

/// `Fri, 02 Jan 2026 03:04:05 GMT`
pub fn utc(time: i64) -> String {
    let [year, month, day, hour, minute, second, _] = split(time);
    let weekday = WEEKDAYS[weekday(time) as usize];
    let month = MONTHS[month as usize];
    format!("{weekday}, {day:02} {month} {} {hour:02}:{minute:02}:{second:02} GMT", signed_year(year))
}

/// `Fri Jan 02 2026`
pub fn date(zone: &TimeZone, time: i64) -> String {
    let local = time + offset_at(zone, time);
    let [year, month, day, ..] = split(local);
    format!("{} {} {day:02} {}", WEEKDAYS[weekday(local) as usize], MONTHS[month as usize], signed_year(year))
}

/// `04:04:05 GMT+0100 (CET)`
pub fn time(zone: &TimeZone, time: i64) -> String {
    let offset = offset_at(zone, time);
    let [.., hour, minute, second, _] = split(time + offset);
    let sign = if offset < 0 { '-' } else { '+' };
    let minutes = offset.abs() / MS_PER_MINUTE;
    format!(
        "{hour:02}:{minute:02}:{second:02} GMT{sign}{:02}{:02} ({})",
        minutes / 60,
        minutes % 60,
        name_at(zone, time)
    )
}

/// `Fri Jan 02 2026 04:04:05 GMT+0100 (CET)`
pub fn date_and_time(zone: &TimeZone, at: i64) -> String {
    format!("{} {}", date(zone, at), time(zone, at))
}

/// `1/2/2026`
pub fn locale_date(zone: &TimeZone, time: i64) -> String {
    let [year, month, day, ..] = split(time + offset_at(zone, time));
    format!("{}/{day}/{year}", month + 1)
}

/// `4:04:05 AM`
pub fn locale_time(zone: &TimeZone, time: i64) -> String {
    let [.., hour, minute, second, _] = split(time + offset_at(zone, time));
    format!("{}:{minute:02}:{second:02} {}", (hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" })
}

/// `1/2/2026, 4:04:05 AM`
pub fn locale_date_and_time(zone: &TimeZone, time: i64) -> String {
    format!("{}, {}", locale_date(zone, time), locale_time(zone, time))
}
