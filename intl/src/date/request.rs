//! The arguments of `Intl.DateTimeFormat` (11.1.2), and the fields that they ask for.

use fanjet_builtins::system_zone_name;
use fanjet_runtime::{JsResult, Value, Vm};
use icu_locale::Locale;

use super::matcher::Style;
use super::pattern::{Component, Field, HourCycle, Skeleton};
use super::zones::ZoneId;
use crate::locale::locale_list;
use crate::options::{Options, invalid, not_among};
use crate::record::Field as Property;

keywords! {
    enum FormatMatcher { Basic = "basic", BestFit = "best fit" }
}

/// An option for one component, and the letter and length of the field for each of its values.
struct ComponentOption(&'static str, &'static [(&'static str, char, usize)]);

/// In the order in which they are read. The hour gets its letter from the hour cycle later.
const COMPONENT_OPTIONS: [ComponentOption; 11] = [
    ComponentOption("weekday", &[("narrow", 'E', 5), ("short", 'E', 1), ("long", 'E', 4)]),
    ComponentOption("era", &[("narrow", 'G', 5), ("short", 'G', 3), ("long", 'G', 4)]),
    ComponentOption("year", &[("2-digit", 'y', 2), ("numeric", 'y', 1)]),
    ComponentOption(
        "month",
        &[("2-digit", 'M', 2), ("numeric", 'M', 1), ("narrow", 'M', 5), ("short", 'M', 3), ("long", 'M', 4)],
    ),
    ComponentOption("day", &[("2-digit", 'd', 2), ("numeric", 'd', 1)]),
    ComponentOption("dayPeriod", &[("narrow", 'B', 5), ("short", 'B', 1), ("long", 'B', 4)]),
    ComponentOption("hour", &[("2-digit", 'H', 2), ("numeric", 'H', 1)]),
    ComponentOption("minute", &[("2-digit", 'm', 2), ("numeric", 'm', 1)]),
    ComponentOption("second", &[("2-digit", 's', 2), ("numeric", 's', 1)]),
    ComponentOption(FRACTION, &[]),
    ComponentOption(
        "timeZoneName",
        &[
            ("short", 'z', 1),
            ("long", 'z', 4),
            ("shortOffset", 'O', 1),
            ("longOffset", 'O', 4),
            ("shortGeneric", 'v', 1),
            ("longGeneric", 'v', 4),
        ],
    ),
];

/// The one option for a component whose value is a number.
const FRACTION: &str = "fractionalSecondDigits";

impl ComponentOption {
    fn read(&self, vm: &mut Vm, options: Options) -> JsResult<Option<Field>> {
        let &Self(name, values) = self;
        if name == FRACTION {
            return Ok(options.number(vm, name, 1..=3)?.map(|digits| Field::new('S', digits as usize)));
        }
        let Some(text) = options.text(vm, name)? else { return Ok(None) };
        match values.iter().find(|value| value.0 == text) {
            Some(&(_, letter, length)) => Ok(Some(Field::new(letter, length))),
            None => Err(not_among(vm, name, &text, values.iter().map(|value| value.0))),
        }
    }

    /// The value that describes the component as `shown` has it.
    fn resolved(&self, shown: &Skeleton) -> Option<Property> {
        let &Self(name, values) = self;
        if name == FRACTION {
            return Some((shown.get(Component::Fraction)?.length as i16).into());
        }
        let field = shown.get(Field::new(values[0].1, 1).component)?;
        let length = |field: Field| match field.component {
            Component::Year if field.length != 2 => 1,
            // Up to three letters all stand for the short form of a name.
            _ if !field.is_numeric() => field.length.max(3),
            _ => field.length,
        };
        let letter_counts = matches!(field.component, Component::DayPeriod | Component::Zone);
        let value = values.iter().find(|&&(_, letter, count)| {
            length(Field::new(letter, count)) == length(field) && (letter == field.letter || !letter_counts)
        })?;
        Some(value.0.into())
    }
}

pub fn resolved_components(shown: &Skeleton) -> Property {
    Property::Record(COMPONENT_OPTIONS.iter().map(|option| (option.0, option.resolved(shown).into())).collect())
}

/// What a formatter is made for. It decides which fields are shown when the options name none.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Constructor,
    Date,
    Time,
    DateAndTime,
    #[cfg(feature = "temporal")]
    ZonedDateTime,
}

#[derive(Clone, PartialEq)]
pub struct Request {
    pub purpose: Purpose,
    pub locales: Vec<Locale>,
    pub calendar: Option<String>,
    pub numbering_system: Option<String>,
    pub hour12: Option<bool>,
    pub hour_cycle: Option<HourCycle>,
    pub zone: ZoneId,
    pub components: Skeleton,
    pub date_style: Option<Style>,
    pub time_style: Option<Style>,
}

impl Request {
    /// `own_zone` is that of a value which has one, and the options may not name another.
    pub fn read(
        vm: &mut Vm,
        [locales, options]: [Value; 2],
        purpose: Purpose,
        own_zone: Option<String>,
    ) -> JsResult<Self> {
        let locales = locale_list(vm, locales)?;
        let options = Options::coerced(vm, options)?;
        options.matcher(vm)?;
        let calendar = options.keyword_value(vm, "calendar")?;
        let numbering_system = options.keyword_value(vm, "numberingSystem")?;
        let hour12 = options.boolean(vm, "hour12")?;
        let hour_cycle = options.keyword(vm, "hourCycle")?;
        let zone = match own_zone {
            Some(_) if !options.get(vm, "timeZone")?.is_undefined() => {
                return Err(vm.type_error("The option timeZone cannot be used with a value that has a time zone"));
            }
            Some(zone) => zone,
            None => options.text(vm, "timeZone")?.unwrap_or_else(|| system_zone_name(vm)),
        };
        let zone = ZoneId::parse(&zone).ok_or_else(|| invalid(vm, "time zone specified", &zone))?;
        let components = COMPONENT_OPTIONS.iter().filter_map(|option| option.read(vm, options).transpose());
        let components: Skeleton = components.collect::<JsResult<_>>()?;
        // As in other engines, both matchers choose the best fit.
        options.keyword::<FormatMatcher>(vm, "formatMatcher")?;
        let date_style = options.keyword(vm, "dateStyle")?;
        let time_style = options.keyword(vm, "timeStyle")?;

        if date_style.or(time_style).is_some() && !components.is_empty() {
            return Err(vm.type_error("dateStyle and timeStyle cannot be used with options for single components"));
        }
        if purpose == Purpose::Date && time_style.is_some() {
            return Err(vm.type_error("The option timeStyle cannot be used for a date alone"));
        }
        if purpose == Purpose::Time && date_style.is_some() {
            return Err(vm.type_error("The option dateStyle cannot be used for a time alone"));
        }
        Ok(Self {
            purpose,
            locales,
            calendar,
            numbering_system,
            hour12,
            hour_cycle,
            zone,
            components,
            date_style,
            time_style,
        })
    }

    /// The components asked for, with the fields of `usual` if none of them is `required`. Eras and zones do not count.
    pub fn components_or(&self, required: impl Fn(Component) -> bool, usual: &str) -> Skeleton {
        if self.asks_for(required) { self.components } else { self.components.or(&Skeleton::parse(usual)) }
    }

    pub fn asks_for(&self, required: impl Fn(Component) -> bool) -> bool {
        let mut components = self.components.fields().map(|field| field.component);
        components.any(|component| !matches!(component, Component::Era | Component::Zone) && required(component))
    }

    /// The fields to show of a `Date`, if there is no style.
    pub fn skeleton(&self) -> Skeleton {
        match self.purpose {
            Purpose::Constructor => self.components_or(|_| true, "yMd"),
            Purpose::Date => self.components_or(Component::is_date, "yMd"),
            Purpose::Time => self.components_or(|component| !component.is_date(), "Hms"),
            Purpose::DateAndTime => self.components_or(|_| true, "yMdHms"),
            #[cfg(feature = "temporal")]
            Purpose::ZonedDateTime => self.components_or(|_| true, "yMdHmsz"),
        }
    }
}
