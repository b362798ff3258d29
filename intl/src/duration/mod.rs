//! `Intl.DurationFormat` (13).

mod value;

use std::sync::{Arc, OnceLock};

use fanjet_runtime::{Args, Definition, JsResult, Member, Standard, Value, Vm};
use fixed_decimal::UnsignedDecimal;

use self::value::{Duration, HOURS, MINUTES, SECONDS, UNITS};
use crate::cache;
use crate::list::{Joiner, ListType};
use crate::locale::{Resolved, locale_list};
use crate::number::{self, Amount, Formatter, Limits, Numbering, RoundingMode, Settings, Size};
use crate::options::{Keyword, Options, Width};
use crate::parts::{LITERAL, Parts, Piece};
use crate::record::{Field, record};
use crate::service::{self, Service};

pub const DEFINITIONS: &[Definition] = &[
    service::constructor::<DurationFormat>(),
    service::prototype::<DurationFormat>(&[
        service::resolved_options::<DurationFormat>(),
        Member::method("format", 1, format::<false>),
        Member::method("formatToParts", 1, format::<true>),
        Member::tag("Intl.DurationFormat"),
    ]),
    #[cfg(feature = "temporal")]
    Definition::extend(Standard::DurationPrototype, &[Member::method("toLocaleString", 0, to_locale_string)]),
];

/// For each of the [`UNITS`].
const DISPLAY_OPTIONS: [&str; UNITS.len()] = [
    "yearsDisplay",
    "monthsDisplay",
    "weeksDisplay",
    "daysDisplay",
    "hoursDisplay",
    "minutesDisplay",
    "secondsDisplay",
    "millisecondsDisplay",
    "microsecondsDisplay",
    "nanosecondsDisplay",
];

keywords! {
    enum Style { Long = "long", Short = "short", Narrow = "narrow", Digital = "digital" }
    /// Below seconds, a numeric unit is a fraction of the one before it.
    enum UnitStyle { Long = "long", Short = "short", Narrow = "narrow", Numeric = "numeric", TwoDigit = "2-digit" }
    enum Display { Auto = "auto", Always = "always" }
}

impl UnitStyle {
    /// The width of the unit's name, if it has one.
    fn width(self) -> Option<Width> {
        Width::named(self.name())
    }
}

#[derive(Clone, PartialEq)]
struct UnitFormat {
    style: UnitStyle,
    display: Display,
}

impl UnitFormat {
    /// 13.5.6 GetDurationUnitOptions
    fn read(vm: &mut Vm, options: Options, index: usize, base: Style, follows_digits: bool) -> JsResult<Self> {
        let name = UNITS[index].plural;
        let is_on_clock = (HOURS..=SECONDS).contains(&index);
        let given = options.keyword_among(vm, name, |style| match style {
            UnitStyle::Numeric => index >= HOURS,
            UnitStyle::TwoDigit => is_on_clock,
            _ => true,
        })?;
        let mut style = given.unwrap_or(match base {
            _ if follows_digits => UnitStyle::Numeric,
            Style::Digital if index >= HOURS => UnitStyle::Numeric,
            Style::Long => UnitStyle::Long,
            Style::Short | Style::Digital => UnitStyle::Short,
            Style::Narrow => UnitStyle::Narrow,
        });
        let is_digits = style.width().is_none();
        let is_fraction = is_digits && index > SECONDS;
        let usual = if !is_fraction && (given.is_some() || is_digits) { Display::Always } else { Display::Auto };
        let display = options.keyword(vm, DISPLAY_OPTIONS[index])?.unwrap_or(usual);
        if is_fraction && display == Display::Always {
            return Err(vm.range_error(format!("Numeric {name} are a fraction, and cannot always be displayed")));
        }
        if follows_digits && !is_digits {
            return Err(vm.range_error(format!("The {name} must be numeric, as the unit before them is")));
        }
        if follows_digits && is_on_clock {
            style = UnitStyle::TwoDigit;
        }
        Ok(Self { style, display })
    }
}

struct DurationFormat {
    locale: Resolved,
    numbering: Numbering,
    style: Style,
    units: Vec<UnitFormat>,
    fractional_digits: Option<i16>,
    numbers: [OnceLock<Box<Formatter>>; UNITS.len()],
}

impl Service for DurationFormat {
    const NAME: &str = "DurationFormat";
    const CONSTRUCTOR: Standard = Standard::DurationFormat;
    const PROTOTYPE: Standard = Standard::DurationFormatPrototype;

    /// 13.1.1 Intl.DurationFormat
    fn create(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Arc<Self>> {
        let requested = locale_list(vm, locales)?;
        let options = Options::strict(vm, options)?;
        options.matcher(vm)?;
        let system = options.keyword_value(vm, "numberingSystem")?;
        let style = options.keyword(vm, "style")?.unwrap_or(Style::Short);
        let mut units: Vec<UnitFormat> = Vec::new();
        for index in 0..UNITS.len() {
            let follows_digits = units.last().is_some_and(|unit| unit.style.width().is_none());
            units.push(UnitFormat::read(vm, options, index, style, follows_digits)?);
        }
        let fractional_digits = options.number(vm, "fractionalDigits", 0..=9)?;
        let request = (requested, system, units, style, fractional_digits);
        Ok(cache::by_request(vm, request, |(requested, system, units, ..)| {
            let mut locale = Resolved::new(requested);
            let numbering = Numbering::resolve(&mut locale, system.as_deref());
            Self { locale, numbering, style, units: units.clone(), fractional_digits, numbers: Default::default() }
        }))
    }

    fn resolved_options(&self) -> Field {
        let units = self.units.iter().enumerate().flat_map(|(index, unit)| {
            [(UNITS[index].plural, unit.style.into()), (DISPLAY_OPTIONS[index], unit.display.into())]
        });
        record! { "locale": self.locale.tag(), "numberingSystem": self.numbering.name.as_str(), "style": self.style }
            .and(Field::Record(units.collect()))
            .and(record! { "fractionalDigits": self.fractional_digits })
    }
}

impl DurationFormat {
    /// 13.5.8 NextUnitFractional
    fn has_fraction(&self, index: usize) -> bool {
        index >= SECONDS && self.units.get(index + 1).is_some_and(|next| next.style == UnitStyle::Numeric)
    }

    fn numbers(&self, index: usize) -> &Formatter {
        let unit = &self.units[index];
        self.numbers[index].get_or_init(|| {
            let mut settings = Settings::DEFAULT;
            match unit.style.width() {
                Some(display) => settings.style = number::Style::Unit { unit: UNITS[index].singular.into(), display },
                None => settings.grouping = None,
            }
            if unit.style == UnitStyle::TwoDigit {
                settings.digits.min_integer = 2;
            }
            if self.has_fraction(index) {
                let digits = self.fractional_digits;
                settings.digits.fraction = Some(Limits { min: digits.unwrap_or(0), max: digits.unwrap_or(9) });
                settings.digits.mode = RoundingMode::Trunc;
            }
            Box::new(Formatter::new(&self.locale, self.numbering.clone(), settings))
        })
    }

    fn count(&self, duration: &Duration, index: usize) -> UnsignedDecimal {
        if !self.has_fraction(index) {
            return duration.0[index].unsigned_abs().into();
        }
        UnsignedDecimal::from(duration.nanoseconds_from(index))
            .multiplied_pow10(-(UNITS[index].nanoseconds.ilog10() as i16))
    }

    /// 13.5.15 PartitionDurationFormatPattern
    fn partition(&self, duration: &Duration) -> Parts {
        let last = (0..UNITS.len()).find(|&index| self.has_fraction(index)).unwrap_or(UNITS.len() - 1);
        let is_wanted =
            |index: usize| self.units[index].display == Display::Always || !self.count(duration, index).is_zero();
        let is_digits = |index: usize| self.units[index].style.width().is_none();
        // A clock with hours and seconds cannot skip its minutes.
        let bridges = |index| index == MINUTES && is_digits(HOURS) && is_wanted(HOURS) && is_wanted(SECONDS);

        let mut elements: Vec<Parts> = Vec::new();
        let mut is_in_clock = false;
        for index in (0..=last).filter(|&index| is_wanted(index) || bridges(index)) {
            // Only the first number shows the sign.
            let is_negative = elements.is_empty() && duration.is_negative();
            let amount = Amount { is_negative, size: Size::Finite(self.count(duration, index)) };
            let number = self.numbers(index).format(&amount).with_unit(UNITS[index].singular);
            match elements.last_mut() {
                Some(clock) if is_in_clock => {
                    clock.push(LITERAL, self.time_separator());
                    clock.append(number);
                }
                _ => elements.push(number),
            }
            is_in_clock = is_digits(index);
        }
        self.join(elements)
    }

    fn time_separator(&self) -> &'static str {
        let pattern = self.locale.data.get("units/durationUnits/hms").unwrap_or_default();
        pattern.split(char::is_alphabetic).find(|text| !text.is_empty()).unwrap_or(":")
    }

    /// 13.5.14 ListFormatParts
    fn join(&self, mut elements: Vec<Parts>) -> Parts {
        let joiner =
            Joiner::new(self.locale.data, ListType::Unit, Width::named(self.style.name()).unwrap_or(Width::Short));
        let mut parts = Parts::default();
        for piece in joiner.layout(elements.len(), &elements.last().map(Parts::text).unwrap_or_default()) {
            match piece {
                Piece::Text(text) => parts.push(LITERAL, text),
                Piece::Argument(index) => parts.append(std::mem::take(&mut elements[index])),
            }
        }
        parts
    }
}

/// 13.3.3 Intl.DurationFormat.prototype.format and 13.3.4 formatToParts
fn format<const AS_PARTS: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let format = service::this::<DurationFormat>(vm, args)?;
    format.partition(&Duration::of(vm, args.get(0))?).into_value(vm, AS_PARTS)
}

/// Temporal.Duration.prototype.toLocaleString
#[cfg(feature = "temporal")]
fn to_locale_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let duration = fanjet_temporal::this_slots::<temporal_rs::Duration>(vm, args)?;
    let format = cache::by_arguments(vm, "toLocaleString", [args.get(0), args.get(1)], DurationFormat::create)?;
    format.partition(&duration.into()).into_value(vm, false)
}
