//! Filling a pattern with the fields of a moment (11.5.5).

use super::calendar::{Calendar, CalendarData, Fields};
use super::numerals::numeral;
use super::pattern::{Component, Field, Pattern, Token};
use super::zone_names::Zone;
use crate::data::{prefixes, root};
use crate::locale::Resolved;
use crate::number::Numbering;
use crate::options::Keyword;
use crate::parts::{LITERAL, Parts, fill};

const NARROW_SPACE: char = '\u{202f}';

/// A time in milliseconds since 1970.
#[derive(Clone, Copy)]
pub struct Moment {
    pub time: i64,
    /// Whether it is an instant, and not the reading of a wall clock.
    pub is_exact: bool,
}

pub struct Writer {
    pub locale: Resolved,
    pub numbering: Numbering,
    pub data: CalendarData,
    pub zone: Zone,
    /// CLDR's note on the numerals of the date style, if there is one.
    pub numerals: &'static str,
}

/// CLDR's name for the width of a textual field.
fn width(field: Field) -> &'static str {
    match field.length {
        4 => "wide",
        5 => "narrow",
        _ => "abbreviated",
    }
}

/// Some languages inflect a name that is part of a date.
fn context(field: Field) -> &'static str {
    if matches!(field.letter, 'L' | 'c') { "stand-alone" } else { "format" }
}

impl Writer {
    pub fn fields(&self, moment: Moment) -> Fields {
        let offset = if moment.is_exact { self.zone.offset(moment.time) } else { 0 };
        self.data.calendar.fields(moment.time + i64::from(offset) * 1000)
    }

    pub fn write(&self, pattern: &Pattern, moment: Moment) -> Parts {
        let fields = self.fields(moment);
        let mut parts = Parts::default();
        for token in &pattern.0 {
            match *token {
                Token::Text(ref text) => parts.push(LITERAL, text),
                Token::Field(field) => {
                    let kind = match field.letter {
                        'r' => "relatedYear",
                        'U' => "yearName",
                        _ => field.component.name(),
                    };
                    parts.push(kind, self.text(field, &fields, pattern, moment).unwrap_or_default());
                }
            }
        }
        // Programs expect an ordinary space before "PM", and other engines give them one.
        for part in parts.0.iter_mut().filter(|part| part.text.contains(NARROW_SPACE)) {
            part.text = part.text.replace(NARROW_SPACE, " ");
        }
        parts
    }

    fn text(&self, field: Field, fields: &Fields, pattern: &Pattern, moment: Moment) -> Option<String> {
        let number = |number| self.number(field, number);
        Some(match field.component {
            Component::Era => {
                let era = fields.era?;
                CalendarData { calendar: era.calendar, ..self.data }
                    .get(&format!("eras/{}/{}", width(field), era.index))?
                    .into()
            }
            Component::Year => match field.letter {
                'r' => number(fields.related_year),
                'U' => self.data.item("cyclicNameSets/years/format/abbreviated", fields.year as usize - 1)?.into(),
                _ if fields.year == 1 && self.names_first_year(pattern) => "元".into(),
                _ if field.length == 2 => number(fields.year.rem_euclid(100)),
                _ => number(fields.year),
            },
            Component::Month => self.month(field, fields)?,
            Component::Weekday => {
                self.data.item(&format!("dayNames/{}/{}", context(field), width(field)), fields.weekday)?.into()
            }
            Component::Day => number(fields.day),
            Component::DayPeriod => {
                let flexible = if field.letter == 'B' { self.day_period(field, fields, pattern) } else { None };
                flexible
                    .or_else(|| self.data.bundle.item("gregorian/AmPmMarkersAbbr", (fields.hour >= 12).into()))?
                    .into()
            }
            Component::Hour => number(match field.letter {
                'K' => fields.hour % 12,
                'h' => (fields.hour + 11) % 12 + 1,
                'k' => (fields.hour + 23) % 24 + 1,
                _ => fields.hour,
            }),
            Component::Minute => number(fields.minute),
            Component::Second => number(fields.second),
            Component::Fraction => self.numbering.integer(fields.millisecond, 3).chars().take(field.length).collect(),
            Component::Zone => self.zone.name(field, moment.time, &self.locale, &self.numbering),
        })
    }

    fn number(&self, field: Field, number: i32) -> String {
        numeral(self.numerals, field, number).unwrap_or_else(|| self.numbering.integer(number, field.length))
    }

    /// Japanese has a word for the first year of an era.
    fn names_first_year(&self, pattern: &Pattern) -> bool {
        self.data.calendar == Calendar::Japanese
            && self.locale.locale.id.language.as_str() == "ja"
            && pattern.0.iter().any(|token| matches!(token, Token::Text(text) if text.contains('年')))
    }

    fn month(&self, field: Field, fields: &Fields) -> Option<String> {
        let (text, form) = if field.is_numeric() {
            (self.number(field, fields.month), "numeric/all".into())
        } else {
            let form = format!("{}/{}", context(field), width(field));
            (self.data.item(&format!("monthNames/{form}"), fields.month_name)?.into(), form)
        };
        if !fields.is_leap_month {
            return Some(text);
        }
        Some(fill(self.data.get(&format!("monthPatterns/{form}/leap"))?, &[&text]))
    }

    /// Such as "in the evening". It is "noon" if the time looks like exactly twelve in this pattern.
    fn day_period(&self, field: Field, fields: &Fields, pattern: &Pattern) -> Option<&'static str> {
        let rules = prefixes(self.data.bundle.name()).find_map(|name| root().get(&format!("dayPeriods/{name}")))?;
        let (noon, hours) = rules.split_once('\t')?;
        let name_in = |width, period| self.data.bundle.get(&format!("gregorian/dayPeriod/format/{width}/{period}"));
        let name = |period| name_in(width(field), period).or_else(|| name_in("abbreviated", period));
        let shown = pattern.skeleton();
        let looks_like_noon = fields.hour == 12
            && (fields.minute == 0 || !shown.has(Component::Minute))
            && (fields.second == 0 || !shown.has(Component::Second));
        let exact = if looks_like_noon { name(noon) } else { None };
        exact.or_else(|| name(hours.split('\t').nth(fields.hour as usize)?))
    }
}
