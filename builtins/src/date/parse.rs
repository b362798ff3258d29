//! Text as a time value: the standard's format (ECMA-262 21.4.1.32), then the loose ones that the web relies on.

use jiff::tz::TimeZone;

use super::calendar::{MONTHS, MS_PER_MINUTE, Parts, clip, join};
use super::zone::to_utc;

/// Zone names, with their hours ahead of UTC.
const ZONES: [(&str, i64); 12] = [
    ("Z", 0),
    ("UT", 0),
    ("UTC", 0),
    ("GMT", 0),
    ("EDT", -4),
    ("EST", -5),
    ("CDT", -5),
    ("CST", -6),
    ("MDT", -6),
    ("MST", -7),
    ("PDT", -7),
    ("PST", -8),
];

/// 21.4.3.2 Date.parse: NaN if `text` names no time.
pub fn parse(text: &[u8], zone: &TimeZone) -> f64 {
    let reading = Cursor(text).standard().or_else(|| Cursor(text).loose());
    reading.filter(Reading::is_valid).map_or(f64::NAN, |Reading { parts, offset }| {
        let time = join(parts.map(|part| part as f64));
        clip(offset.map_or_else(|| to_utc(zone, time), |minutes| time - (minutes * MS_PER_MINUTE) as f64))
    })
}

struct Reading {
    parts: Parts<i64>,
    /// Minutes ahead of UTC. With none, the time is local.
    offset: Option<i64>,
}

impl Reading {
    fn is_valid(&self) -> bool {
        let [_, month, day, hour, minute, second, ms] = self.parts;
        let in_day = hour < 24 && minute < 60 && second < 60;
        (0..12).contains(&month) && (1..=31).contains(&day) && (in_day || [hour, minute, second, ms] == [24, 0, 0, 0])
    }
}

/// The text that is still to be read.
struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn eat(&mut self, byte: u8) -> bool {
        self.0.strip_prefix(&[byte]).map(|rest| self.0 = rest).is_some()
    }

    fn take_while(&mut self, accept: impl Fn(&u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(self.0.iter().take_while(|byte| accept(byte)).count());
        self.0 = rest;
        taken
    }

    fn sign(&mut self) -> Option<i64> {
        if self.eat(b'+') { Some(1) } else { self.eat(b'-').then_some(-1) }
    }

    /// A number of up to nine digits, and how many it had.
    fn number(&mut self) -> Option<(i64, usize)> {
        let digits = self.take_while(u8::is_ascii_digit);
        if !(1..=9).contains(&digits.len()) {
            return None;
        }
        Some((value_of(digits), digits.len()))
    }

    fn digits(&mut self, count: usize) -> Option<i64> {
        self.number().filter(|&(_, length)| length == count).map(|(value, _)| value)
    }

    /// `[:ss[.fff]]`, or in a loose date `:ss:ms`, as seconds and milliseconds.
    fn seconds(&mut self, is_loose: bool) -> Option<(i64, i64)> {
        if !self.eat(b':') {
            return Some((0, 0));
        }
        let seconds = self.number()?.0;
        if is_loose && self.eat(b':') {
            return Some((seconds, self.number().filter(|&(ms, _)| ms < 1000)?.0));
        }
        if !self.eat(b'.') {
            return Some((seconds, 0));
        }
        let fraction = self.take_while(u8::is_ascii_digit);
        let kept = fraction.get(..fraction.len().clamp(1, 3))?;
        Some((seconds, value_of(kept) * 10_i64.pow(3 - kept.len() as u32)))
    }

    /// `hh`, `hhmm` or `hh:mm`, in minutes.
    fn offset(&mut self) -> Option<i64> {
        let (hours, minutes) = match self.number()? {
            (hours, _) if self.eat(b':') => (hours, self.digits(2)?),
            (hours, 1 | 2) => (hours, 0),
            (both, _) => (both / 100, both % 100),
        };
        (hours < 24 && minutes < 60).then_some(hours * 60 + minutes)
    }

    /// Skips parentheses, which may nest, and what is in them.
    fn skip_comment(&mut self) {
        let mut depth = 0_usize;
        while let Some(&byte) = self.0.split_off_first() {
            depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
            if depth == 0 {
                break;
            }
        }
    }

    fn standard(&mut self) -> Option<Reading> {
        let year = match self.sign() {
            Some(sign) => sign * self.digits(6).filter(|&year| year > 0 || sign > 0)?,
            None => self.digits(4)?,
        };
        let month = if self.eat(b'-') { self.digits(2)? } else { 1 } - 1;
        let day = if self.eat(b'-') { self.digits(2)? } else { 1 };
        if self.0.is_empty() {
            return Some(Reading { parts: [year, month, day, 0, 0, 0, 0], offset: Some(0) });
        }
        if !(self.eat(b'T') || self.eat(b't') || self.eat(b' ')) {
            return None;
        }
        let hour = self.digits(2)?;
        if !self.eat(b':') {
            return None;
        }
        let minute = self.digits(2)?;
        let (second, ms) = self.seconds(false)?;
        let offset = match self.sign() {
            Some(sign) => Some(sign * self.offset()?),
            None => (self.eat(b'Z') || self.eat(b'z')).then_some(0),
        };
        self.0.is_empty().then_some(Reading { parts: [year, month, day, hour, minute, second, ms], offset })
    }

    /// Words, numbers, a time and a zone in any order: `Jan 2, 2026 3:04 pm EST`, `2026/1/2`, `2-Jan-26`.
    fn loose(&mut self) -> Option<Reading> {
        let mut numbers = Vec::new();
        let mut month = None;
        let mut time = None::<[i64; 4]>;
        let mut offset = None;
        let mut after_space = false;
        while let Some(&next) = self.0.first() {
            match next {
                b'0'..=b'9' => {
                    let number = self.number()?;
                    if time.is_none() && self.eat(b':') {
                        let minute = self.number()?.0;
                        let (second, ms) = self.seconds(true)?;
                        if matches!(self.0.first(), Some(b';' | b'\'' | b'"')) {
                            return None;
                        }
                        time = Some([number.0, minute, second, ms]);
                    } else if numbers.len() < 3 {
                        numbers.push(number);
                    } else {
                        return None;
                    }
                }
                b'+' | b'-' if time.is_some() || offset.is_some() => offset = Some(self.sign()? * self.offset()?),
                b'-' if after_space && month.is_some() && self.0.get(1).is_some_and(u8::is_ascii_digit) => {
                    if numbers.len() == 3 {
                        return None;
                    }
                    let sign = self.sign()?;
                    numbers.push(self.number().map(|(year, length)| (sign * year, length))?);
                }
                b'(' => self.skip_comment(),
                b'A'..=b'Z' | b'a'..=b'z' => {
                    let word = self.take_while(u8::is_ascii_alphabetic);
                    let is = |name: &str| word.eq_ignore_ascii_case(name.as_bytes());
                    let begins = |name: &&str| word.get(..3).is_some_and(|w| w.eq_ignore_ascii_case(name.as_bytes()));
                    if let Some(index) = MONTHS.iter().position(begins) {
                        month = Some(index as i64);
                    } else if let Some((_, hours)) = ZONES.iter().find(|(name, _)| is(name)) {
                        offset = Some(hours * 60);
                    } else if is("AM") || is("PM") {
                        let hour = time.as_mut().map(|time| &mut time[0]).filter(|hour| **hour <= 12)?;
                        *hour = *hour % 12 + if is("PM") { 12 } else { 0 };
                    } else if !numbers.is_empty() || time.is_some() {
                        // Only leading words, such as a weekday, are skipped.
                        return None;
                    }
                }
                b'-' if numbers.is_empty() && month.is_none() => return None,
                b' ' | b',' | b'/' | b'.' | b'-' | b';' | b'\'' | b'"' => self.0 = &self.0[1..],
                _ => return None,
            }
            after_space = next == b' ';
        }
        let [year, month, day] = arrange(&numbers, month)?;
        let [hour, minute, second, ms] = time.unwrap_or_default();
        Some(Reading { parts: [year, month, day, hour, minute, second, ms], offset })
    }
}

/// Decides which numbers are the year, the month and the day.
fn arrange(numbers: &[(i64, usize)], month: Option<i64>) -> Option<[i64; 3]> {
    /// The year that browsers assume when none is given.
    const DEFAULT_YEAR: (i64, usize) = (2001, 4);
    let is_year = |(value, length): (i64, usize)| length > 2 || value > 31;
    let (year, month, day) = match (month, numbers) {
        (Some(month), &[year]) if is_year(year) => (year, month, 1),
        (Some(month), &[(day, _)]) => (DEFAULT_YEAR, month, day),
        (Some(month), &[year, (day, _)]) if is_year(year) => (year, month, day),
        (Some(month), &[(day, _), year]) => (year, month, day),
        (None, &[year]) if is_year(year) || year.0 == 0 => (year, 0, 1),
        (None, &[(month, _)]) => (DEFAULT_YEAR, month - 1, 1),
        (None, &[year, (month, _)]) if is_year(year) => (year, month - 1, 1),
        (None, &[(month, _), (day, _)]) => (DEFAULT_YEAR, month - 1, day),
        (None, &[year, (month, _), (day, _)]) if is_year(year) => (year, month - 1, day),
        (None, &[(month, _), (day, _), year]) => (year, month - 1, day),
        _ => return None,
    };
    let year = match year {
        (year @ 0..50, 1 | 2) => 2000 + year,
        (year @ 50.., 1 | 2) => 1900 + year,
        (year, _) => year,
    };
    Some([year, month, day])
}

fn value_of(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'))
}

#[cfg(test)]
mod tests {
    use super::super::format;
    use super::*;

    fn zone() -> TimeZone {
        TimeZone::fixed(jiff::tz::offset(2))
    }

    #[test]
    fn accepted_formats() {
        for (text, expected) in [
            ("2026", "2026-01-01T00:00:00.000Z"),
            ("2026-03-04T05:06", "2026-03-04T03:06:00.000Z"),
            ("2026-03-04 05:06:07.8912-01:30", "2026-03-04T06:36:07.891Z"),
            ("-000001-12-31T24:00:00Z", "0000-01-01T00:00:00.000Z"),
            ("March 4, 2026 5:06 pm EST", "2026-03-04T22:06:00.000Z"),
            ("3/4/26", "2026-03-03T22:00:00.000Z"),
            ("2026/3/4 12:00 AM UTC", "2026-03-04T00:00:00.000Z"),
            ("4-Mar-99 01:02:03 +0100", "1999-03-04T00:02:03.000Z"),
        ] {
            assert_eq!(&format::iso(parse(text.as_bytes(), &zone()) as i64)[..], expected.as_bytes(), "{text}");
        }
    }

    #[test]
    fn refused_formats() {
        for text in
            ["", "soon", "2026-13-01", "-000000-01-01", "2026-01-01T25:00Z", "+275760-09-13T00:00:00.001Z", "1/2/3/4"]
        {
            assert!(parse(text.as_bytes(), &zone()).is_nan(), "{text}");
        }
    }

    #[test]
    fn reads_what_is_printed() {
        for time in (-8_000_000_000_000_000..8_000_000_000_000_000).step_by(31_234_567_891_000) {
            let iso = String::from_utf8(format::iso(time).to_vec()).unwrap();
            for text in [iso, format::utc(time), format::date_and_time(&zone(), time)] {
                assert_eq!(parse(text.as_bytes(), &zone()), time as f64, "{text}");
            }
        }
    }
}
