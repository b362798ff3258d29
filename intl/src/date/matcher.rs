//! Finding a locale's pattern for a set of fields, as UTS 35 describes under "Matching Skeletons".

use std::cmp::Reverse;

use super::calendar::CalendarData;
use super::pattern::{Component, Field, Pattern, Skeleton, Token};
use crate::options::Keyword;

keywords! {
    pub enum Style { Full = "full", Long = "long", Medium = "medium", Short = "short" }
}

/// Where the patterns for each [`Style`] start in CLDR's list `DateTimePatterns`.
const TIME_STYLES: usize = 0;
const DATE_STYLES: usize = 4;
const JOINING_STYLES: usize = 9;

impl CalendarData {
    fn listed_pattern(&self, index: usize) -> &'static str {
        self.item("DateTimePatterns", index).unwrap_or("{1} {0}")
    }

    pub fn time_pattern(&self, style: Style) -> Pattern {
        Pattern::parse(self.listed_pattern(TIME_STYLES + style as usize))
    }

    pub fn date_pattern(&self, style: Style) -> Pattern {
        Pattern::parse(self.listed_pattern(DATE_STYLES + style as usize))
    }

    /// The note that follows a date style's pattern, such as `hebr`.
    pub fn date_numerals(&self, style: Style) -> &'static str {
        self.listed_pattern(DATE_STYLES + style as usize).split_once('|').map_or("", |(_, note)| note)
    }

    /// A date in `style`, at a time.
    pub fn join(&self, style: Style, date: &Pattern, time: &Pattern) -> Pattern {
        let at_time = self
            .item("DateTimePatterns%atTime", style as usize)
            .or_else(|| self.bundle.item("gregorian/DateTimePatterns%atTime", style as usize));
        Pattern::combine(at_time.unwrap_or_else(|| self.listed_pattern(JOINING_STYLES + style as usize)), &[time, date])
    }

    /// The template for a date and a range of times.
    pub fn plain_joining(&self) -> &'static str {
        self.bundle.item("gregorian/DateTimePatterns", JOINING_STYLES - 1).unwrap_or("{1} {0}")
    }
}

struct Candidate {
    skeleton: Skeleton,
    pattern: Pattern,
    /// Whether the locale lists the pattern under this skeleton, and so chose the lengths of its fields for it.
    is_listed: bool,
}

pub struct Matcher<'a> {
    data: &'a CalendarData,
    decimal_point: &'static str,
    candidates: Vec<Candidate>,
}

/// A field's place on a line where fields that look alike are near each other. Text is negative, and numbers positive.
fn position(field: Field) -> i32 {
    const LETTER_STEP: i32 = 16;
    let variant = match field.letter {
        'L' | 'Y' | 'e' | 'b' | 'K' | 'O' => 1,
        'u' | 'c' | 'v' => 2,
        'r' | 'B' => 3,
        'H' => 10,
        'k' => 11,
        _ => 0,
    };
    let base = 256 + variant * LETTER_STEP;
    match field.length {
        length if field.is_numeric() => base + length as i32,
        5 => -base - 1,
        6 => -base - 2,
        4 => -base - 4,
        _ => -base - 3,
    }
}

/// An unwanted field is worse than any that are missing, and a missing one is worse than any that differ.
fn distance(wanted: &Skeleton, offered: &Skeleton) -> u32 {
    let distances =
        Component::ALL.iter().map(|&(_, component)| match (wanted.get(component), offered.get(component)) {
            (None, None) => 0,
            (None, Some(_)) => 1 << 16,
            (Some(_), None) => 1 << 12,
            (Some(wanted), Some(offered)) => position(wanted).abs_diff(position(offered)),
        });
    distances.sum()
}

/// Adds the fields that others imply, and drops the day period from a clock of 24 hours.
fn completed(mut skeleton: Skeleton) -> Skeleton {
    if skeleton.has(Component::Minute) && skeleton.has(Component::Fraction) {
        skeleton = skeleton.or(&Skeleton::parse("s"));
    }
    match skeleton.cycle() {
        Some(cycle) if cycle.is_half_day() => skeleton.or(&Skeleton::parse("a")),
        Some(_) => skeleton.only(|component| component != Component::DayPeriod),
        None => skeleton,
    }
}

/// Whether two skeletons differ at most in the padding of numbers.
fn are_alike(left: &Skeleton, right: &Skeleton) -> bool {
    let shape = |field: Field| (field.letter, if field.is_numeric() { 0 } else { position(field) });
    left.fields().map(shape).eq(right.fields().map(shape))
}

impl<'a> Matcher<'a> {
    pub fn new(data: &'a CalendarData, decimal_point: &'static str) -> Self {
        let mut candidates: Vec<Candidate> = Vec::new();
        let single_fields = "GyMEdaHmsSv".chars().map(|letter| Pattern(vec![Token::Field(Field::new(letter, 1))]));
        let styles = Style::ALL.iter().flat_map(|&(_, style)| [data.date_pattern(style), data.time_pattern(style)]);
        for pattern in single_fields.chain(styles) {
            let skeleton = completed(pattern.skeleton());
            if !candidates.iter().any(|known| are_alike(&known.skeleton, &skeleton)) {
                candidates.push(Candidate { skeleton, pattern, is_listed: false });
            }
        }
        for (key, text) in data.entries("availableFormats") {
            let skeleton = completed(Skeleton::parse(key));
            let listed = || Candidate { skeleton, pattern: Pattern::parse(text), is_listed: true };
            match candidates.iter_mut().find(|known| known.skeleton == skeleton) {
                Some(known) if known.is_listed => {}
                Some(known) => *known = listed(),
                None => candidates.push(listed()),
            }
        }
        // This order settles ties as ICU does.
        candidates.sort_by_key(|candidate| candidate.skeleton.fields().next().map(|field| field.letter));
        Self { data, decimal_point, candidates }
    }

    /// 11.5.3 BestFitFormatMatcher
    pub fn pattern(&self, wanted: &Skeleton) -> Pattern {
        let wanted = completed(*wanted);
        let (candidate, missing) = self.closest(&wanted);
        let has_extra = candidate.skeleton.fields().any(|field| !wanted.has(field.component));
        let date = wanted.only(Component::is_date);
        let time = wanted.only(|component| !component.is_date());
        let pattern = if missing.is_empty() && !has_extra {
            candidate.adjusted(&wanted)
        } else if date.is_empty() || time.is_empty() {
            self.assemble(&wanted)
        } else {
            let style = match date.get(Component::Month).map(|month| month.length) {
                Some(4) if date.has(Component::Weekday) => Style::Full,
                Some(4) => Style::Long,
                Some(3) => Style::Medium,
                _ => Style::Short,
            };
            self.data.join(style, &self.assemble(&date), &self.assemble(&time))
        };
        match wanted.cycle() {
            Some(cycle) => pattern.with_cycle(cycle),
            None => pattern,
        }
    }

    /// The best candidate, and the fields that it lacks. Of two as good, the one that lacks smaller units wins.
    fn closest(&self, wanted: &Skeleton) -> (&Candidate, Skeleton) {
        let missing = |candidate: &Candidate| wanted.only(|component| !candidate.skeleton.has(component));
        let rank = |candidate: &&Candidate| {
            let missing_bits: u32 = missing(candidate).fields().map(|field| 1 << field.component as u32).sum();
            (distance(wanted, &candidate.skeleton), Reverse(missing_bits))
        };
        let best = self.candidates.iter().min_by_key(rank).expect("each single field is a candidate");
        (best, missing(best))
    }

    /// The closest pattern, with more patterns appended for what it lacks.
    fn assemble(&self, wanted: &Skeleton) -> Pattern {
        let (first, mut missing) = self.closest(wanted);
        let mut pattern = first.adjusted(wanted);
        loop {
            let is_second =
                |token: &Token| matches!(token, Token::Field(field) if field.component == Component::Second);
            if let (Some(fraction), Some(index)) =
                (missing.get(Component::Fraction), pattern.0.iter().position(is_second))
            {
                pattern
                    .0
                    .splice(index + 1..index + 1, [Token::Text(self.decimal_point.into()), Token::Field(fraction)]);
                missing = missing.only(|component| component != Component::Fraction);
            }
            let (next, rest) = self.closest(&missing);
            let Some(smallest) = missing.fields().filter(|field| !rest.has(field.component)).last() else {
                return pattern;
            };
            pattern = self.append(&pattern, &next.adjusted(wanted), smallest.component);
            missing = rest;
        }
    }

    fn append(&self, pattern: &Pattern, more: &Pattern, component: Component) -> Pattern {
        let (item, field) = match component {
            Component::Era => ("Era", "era"),
            Component::Year => ("Year", "year"),
            Component::Month => ("Month", "month"),
            Component::Weekday => ("Day-Of-Week", "weekday"),
            Component::Day => ("Day", "day"),
            Component::DayPeriod => ("Dayperiod", "dayperiod"),
            Component::Hour => ("Hour", "hour"),
            Component::Minute => ("Minute", "minute"),
            Component::Second | Component::Fraction => ("Second", "second"),
            Component::Zone => ("Timezone", "zone"),
        };
        let template = self.data.get(&format!("appendItems/{item}")).unwrap_or("{0} ({2}: {1})");
        let name = self.data.bundle.get(&format!("fields/{field}/dn")).unwrap_or(item);
        Pattern::combine(template, &[pattern, more, &Pattern::of_text(name)])
    }
}

impl Candidate {
    /// Its pattern, with the lengths that are wanted.
    fn adjusted(&self, wanted: &Skeleton) -> Pattern {
        let mut pattern = self.pattern.clone();
        for field in pattern.fields_mut() {
            let Some(request) = wanted.get(field.component) else { continue };
            let length = if request.letter == 'E' { request.length.max(3) } else { request.length };
            let listed = self.skeleton.get(field.component).filter(|_| self.is_listed);
            let keeps_length = matches!(field.component, Component::Minute | Component::Second)
                || listed.is_some_and(|listed| listed.length == length || listed.is_numeric() != field.is_numeric());
            if !keeps_length {
                field.length = length;
            }
            if !matches!(field.component, Component::Year | Component::Month | Component::Weekday | Component::Hour) {
                field.letter = request.letter;
            }
        }
        pattern
    }
}
