//! The internal slots of an `Intl.DateTimeFormat`.

use std::sync::{Arc, OnceLock};

use fanjet_runtime::{JsResult, Standard, Value, Vm};

use super::calendar::{Calendar, CalendarData};
use super::matcher::Matcher;
use super::pattern::{Component, Field, HourCycle, Pattern, Skeleton};
use super::range::{RangePattern, difference};
use super::request::{Purpose, Request, resolved_components};
use super::writer::{Moment, Writer};
use super::zone_names::Zone;
use crate::cache;
use crate::locale::{Resolved, preferences};
use crate::number::Numbering;
use crate::options::Keyword;
use crate::parts::{Parts, Source};
use crate::record::{Field as Property, record};
use crate::service::{PlainCall, Service};

/// A pattern, and those for its ranges by the largest unit that differs.
pub struct Layout {
    pub pattern: Pattern,
    ranges: [OnceLock<Option<RangePattern>>; Component::ALL.len()],
}

impl From<Pattern> for Layout {
    fn from(pattern: Pattern) -> Self {
        Self { pattern, ranges: Default::default() }
    }
}

pub struct DateTimeFormat {
    pub request: Request,
    pub writer: Writer,
    cycle: HourCycle,
    layout: OnceLock<Layout>,
    #[cfg(feature = "temporal")]
    pub temporal_layouts: super::temporal::Layouts,
}

impl Service for DateTimeFormat {
    const NAME: &str = "DateTimeFormat";
    const CONSTRUCTOR: Standard = Standard::DateTimeFormat;
    const PROTOTYPE: Standard = Standard::DateTimeFormatPrototype;
    const PLAIN_CALL: PlainCall = PlainCall::Chains;

    fn create(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Arc<Self>> {
        let request = Request::read(vm, [locales, options], Purpose::Constructor, None)?;
        Ok(cache::by_request(vm, request, Self::new))
    }

    fn resolved_options(&self) -> Property {
        let Request { date_style, time_style, .. } = self.request;
        let shown = self.layout().pattern.skeleton();
        let head = record! {
            "locale": self.writer.locale.tag(),
            "calendar": self.writer.data.calendar,
            "numberingSystem": self.writer.numbering.name.as_str(),
            "timeZone": self.writer.zone.id.text(),
            "hourCycle": shown.cycle(),
            "hour12": shown.cycle().map(HourCycle::is_half_day),
        };
        head.and(match date_style.or(time_style) {
            Some(_) => record! { "dateStyle": date_style, "timeStyle": time_style },
            None => resolved_components(&shown),
        })
    }
}

impl DateTimeFormat {
    /// 11.1.2 CreateDateTimeFormat, once its arguments are read.
    pub fn new(request: &Request) -> Self {
        let mut locale = Resolved::new(&request.locales);
        let calendar = locale.keyword("ca", request.calendar.as_deref(), |name| Calendar::serving(name).is_some());
        let calendar = calendar.as_deref().or_else(|| preferences::calendars(&locale.locale).next());
        let calendar = calendar.and_then(Calendar::serving).unwrap_or(Calendar::Gregorian);
        let numbering = Numbering::resolve(&mut locale, request.numbering_system.as_deref());
        let cycle = match request.hour12 {
            // Japan alone counts the hours of a half day from zero.
            Some(true) if locale.locale.id.language.as_str() == "ja" => HourCycle::H11,
            Some(true) => HourCycle::H12,
            Some(false) => HourCycle::H23,
            None => {
                let chosen = locale
                    .keyword("hc", request.hour_cycle.map(Keyword::name), |name| HourCycle::named(name).is_some());
                chosen.as_deref().and_then(HourCycle::named).unwrap_or_else(|| preferences::hour_cycle(&locale.locale))
            }
        };
        let data = CalendarData { bundle: locale.data, calendar };
        let numerals = request.date_style.map_or("", |style| data.date_numerals(style));
        Self {
            request: request.clone(),
            writer: Writer { locale, numbering, data, zone: Zone::new(request.zone.clone()), numerals },
            cycle,
            layout: OnceLock::new(),
            #[cfg(feature = "temporal")]
            temporal_layouts: Default::default(),
        }
    }

    /// The formatter for a method such as `toLocaleDateString`.
    pub fn for_method(vm: &mut Vm, arguments: [Value; 2], purpose: Purpose) -> JsResult<Arc<Self>> {
        let method = match purpose {
            Purpose::Date => "toLocaleDateString",
            Purpose::Time => "toLocaleTimeString",
            _ => "toLocaleString",
        };
        cache::by_arguments(vm, method, arguments, |vm, _, _| {
            let request = Request::read(vm, arguments, purpose, None)?;
            Ok(cache::by_request(vm, request, Self::new))
        })
    }

    fn matcher(&self) -> Matcher<'_> {
        Matcher::new(&self.writer.data, self.writer.numbering.symbol("decimal"))
    }

    /// The locale's pattern for `skeleton`, in this formatter's hour cycle.
    pub fn pattern_for(&self, mut skeleton: Skeleton) -> Pattern {
        if let Some(hour) = skeleton.get(Component::Hour) {
            skeleton.set(Field { letter: self.cycle.letter(), ..hour });
        }
        self.matcher().pattern(&skeleton)
    }

    /// 11.5.1 DateTimeStyleFormat, if there is a style.
    pub fn style_pattern(&self) -> Option<Pattern> {
        let data = &self.writer.data;
        let pattern = match (self.request.date_style, self.request.time_style) {
            (None, None) => return None,
            (Some(date), None) => return Some(data.date_pattern(date)),
            (None, Some(time)) => data.time_pattern(time),
            (Some(date), Some(time)) => data.join(date, &data.date_pattern(date), &data.time_pattern(time)),
        };
        let skeleton = pattern.skeleton();
        if skeleton.cycle() == Some(self.cycle) {
            return Some(pattern);
        }
        Some(self.pattern_for(skeleton.only(|component| component != Component::DayPeriod)))
    }

    /// How a `Date` or a number is shown.
    pub fn layout(&self) -> &Layout {
        self.layout
            .get_or_init(|| self.style_pattern().unwrap_or_else(|| self.pattern_for(self.request.skeleton())).into())
    }

    /// 11.5.8 PartitionDateTimeRangePattern
    pub fn write_range(&self, layout: &Layout, start: Moment, end: Moment) -> Parts {
        let writer = &self.writer;
        let unit = difference(&writer.fields(start), &writer.fields(end), &layout.pattern.skeleton());
        let range = unit.and_then(|unit| {
            let make = || RangePattern::new(&writer.data, &self.matcher(), &layout.pattern, unit);
            layout.ranges[unit as usize].get_or_init(make).as_ref()
        });
        match range {
            Some(range) => range.write(writer, start, end),
            None => writer.write(&layout.pattern, start).with_source(Source::Shared),
        }
    }
}
