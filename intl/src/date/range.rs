//! Ranges of dates and times, which write once what both ends share (11.5.8).

use super::calendar::{CalendarData, Fields};
use super::matcher::Matcher;
use super::pattern::{Component, Field, Pattern, Skeleton, Token};
use super::writer::{Moment, Writer};
use crate::parts::{LITERAL, Parts, Source};

/// The largest unit in which two moments differ.
pub fn difference(start: &Fields, end: &Fields, skeleton: &Skeleton) -> Option<Component> {
    let fraction_digits = skeleton.get(Component::Fraction).map_or(3, |field| field.length as u32);
    let fraction = |fields: &Fields| fields.millisecond / 10_i32.pow(3 - fraction_digits);
    let differences = [
        (Component::Era, start.era != end.era),
        (Component::Year, start.related_year != end.related_year),
        (Component::Month, (start.month, start.is_leap_month) != (end.month, end.is_leap_month)),
        (Component::Day, start.day != end.day),
        (Component::DayPeriod, start.hour / 12 != end.hour / 12),
        (Component::Hour, start.hour != end.hour),
        (Component::Minute, start.minute != end.minute),
        (Component::Second, start.second != end.second),
        (Component::Fraction, fraction(start) != fraction(end)),
    ];
    differences.into_iter().find(|&(_, differs)| differs).map(|(component, _)| component)
}

/// A pattern for the start of a range, and one for its end that follows it.
pub struct RangePattern([Pattern; 2]);

impl RangePattern {
    /// The form of `single` for ends that first differ in `unit`. It has none if it shows no unit that small.
    pub fn new(data: &CalendarData, matcher: &Matcher<'_>, single: &Pattern, unit: Component) -> Option<Self> {
        let skeleton = single.skeleton();
        let shows = |field: Field| match field.component {
            Component::Zone => false,
            Component::Weekday => unit <= Component::Day,
            component => unit <= component,
        };
        if !skeleton.fields().any(shows) {
            return None;
        }
        let date = skeleton.only(Component::is_date);
        let time = skeleton.only(|component| !component.is_date());
        // Ends on different days need the units from the day up to the one that differs, even if none was asked for.
        let needed = Skeleton::parse("GyMd").only(|component| component >= unit);
        if time.is_empty() {
            let largest = date.fields().map(|field| field.component).find(|&component| component != Component::Era);
            let extended = date.or(&needed.only(|component| Some(component) < largest));
            let listed = Self::listed(data, &date, unit).or_else(|| Self::listed(data, &extended, unit));
            return Some(listed.unwrap_or_else(|| Self::twice(data, single)));
        }
        if unit.is_date() {
            let needed = if date.is_empty() { needed.or(&Skeleton::parse("yMd")) } else { needed };
            return Some(Self::twice(data, &matcher.pattern(&skeleton.or(&needed))));
        }
        let times = Self::listed(data, &time, unit);
        if date.is_empty() {
            return Some(times.unwrap_or_else(|| Self::twice(data, single)));
        }
        let Self([start, end]) = times.unwrap_or_else(|| Self::twice(data, &matcher.pattern(&time)));
        let date = matcher.pattern(&date);
        let (before, after) = data.plain_joining().split_once("{0}")?;
        let [before, after] = [before, after].map(|template| Pattern::combine(template, &[&date, &date]));
        Some(Self([Pattern([before.0, start.0].concat()), Pattern([end.0, after.0].concat())]))
    }

    /// Both ends in full, with a dash between them.
    fn twice(data: &CalendarData, pattern: &Pattern) -> Self {
        let template = data.get("intervalFormats/fallback").unwrap_or("{0} – {1}");
        let between = template.split(['{', '}']).nth(2).unwrap_or_default();
        Self([Pattern([pattern.0.clone(), Pattern::of_text(between).0].concat()), pattern.clone()])
    }

    /// The locale's own pattern for ranges with the components of `wanted`.
    fn listed(data: &CalendarData, wanted: &Skeleton, unit: Component) -> Option<Self> {
        let wanted: Skeleton = wanted.fields().filter(|field| field.letter != 'a').collect();
        let candidates = data.entries("intervalFormats").into_iter().filter_map(|(key, text)| {
            let (skeleton, letter) = key.split_once('/')?;
            let skeleton = Skeleton::parse(skeleton);
            let difference = Field::parse(letter.parse().ok()?, 1)?.component;
            // A clock of 24 hours has no pattern for a change from morning to afternoon.
            let stands_in = unit == Component::DayPeriod && difference == Component::Hour;
            let distance = distance(&wanted, &skeleton).filter(|_| difference == unit || stands_in)?;
            Some(((distance, stands_in), skeleton, text))
        });
        let (_, skeleton, text) = candidates.min_by_key(|candidate| candidate.0)?;

        let mut pattern = Pattern::parse(text);
        for field in pattern.fields_mut() {
            let (Some(request), Some(listed)) = (wanted.get(field.component), skeleton.get(field.component)) else {
                continue;
            };
            let is_paddable = field.is_numeric() && field.component != Component::Year;
            match field.component {
                Component::Zone => *field = request,
                // The bare number of a year in a cycle would tell little.
                Component::Year if field.letter == 'y' && request.letter == 'r' => *field = request,
                Component::Hour => field.letter = request.letter,
                _ if field.length == listed.length && !is_paddable => field.length = field.length.max(request.length),
                _ => {}
            }
        }
        // The end starts at the first field that comes again.
        let mut seen = Vec::new();
        let is_repeated = |token: &Token| {
            let Token::Field(field) = token else { return false };
            let kind = (field.component, field.letter == 'U');
            seen.push(kind);
            seen[..seen.len() - 1].contains(&kind)
        };
        let middle = pattern.0.iter().position(is_repeated)?;
        let end = Pattern(pattern.0.split_off(middle));
        Some(Self([pattern, end]))
    }

    pub fn write(&self, writer: &Writer, start: Moment, end: Moment) -> Parts {
        let mut halves = [writer.write(&self.0[0], start), writer.write(&self.0[1], end)];
        // An end reaches from the first to the last field that the other end has too.
        let kinds = halves.each_ref().map(|half| half.0.iter().map(|part| part.kind).collect::<Vec<_>>());
        let is_twice = |kind: &&str| *kind != LITERAL && kinds.iter().all(|kinds| kinds.contains(kind));
        for ((half, kinds), source) in halves.iter_mut().zip(&kinds).zip([Source::Start, Source::End]) {
            if let (Some(first), Some(last)) = (kinds.iter().position(is_twice), kinds.iter().rposition(is_twice)) {
                for part in &mut half.0[first..=last] {
                    part.source = Some(source);
                }
            }
        }
        let [mut parts, end] = halves;
        parts.append(end);
        parts.with_source(Source::Shared)
    }
}

/// How far the lengths of the fields are apart, if the skeletons have the same components and kind of clock.
fn distance(wanted: &Skeleton, offered: &Skeleton) -> Option<usize> {
    let components = |skeleton: &Skeleton| skeleton.fields().map(|field| field.component);
    let is_half_day = |skeleton: &Skeleton| skeleton.cycle().map(|cycle| cycle.is_half_day());
    if !components(wanted).eq(components(offered)) || is_half_day(wanted) != is_half_day(offered) {
        return None;
    }
    let length = |field: Field| match field.component {
        Component::Year => field.length,
        _ if field.is_numeric() => 1,
        // Far from any number.
        _ => 256 + field.length.max(3),
    };
    Some(wanted.fields().zip(offered.fields()).map(|(left, right)| length(left).abs_diff(length(right))).sum())
}
