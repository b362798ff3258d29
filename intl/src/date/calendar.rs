//! The calendars, a moment's fields in them, and their names in a locale.

use icu_calendar::types::{LeapStatus, RataDie, YearInfo};
use icu_calendar::{AnyCalendar, AnyCalendarKind, Date};

use crate::data::Bundle;
use crate::options::Keyword;

pub const MS_PER_DAY: i64 = 86_400_000;

keywords! {
    pub enum Calendar {
        Buddhist = "buddhist",
        Chinese = "chinese",
        Coptic = "coptic",
        Dangi = "dangi",
        AmeteAlem = "ethioaa",
        Ethiopic = "ethiopic",
        Gregorian = "gregory",
        Hebrew = "hebrew",
        Indian = "indian",
        IslamicCivil = "islamic-civil",
        IslamicTabular = "islamic-tbla",
        UmmAlQura = "islamic-umalqura",
        Iso = "iso8601",
        Japanese = "japanese",
        Persian = "persian",
        Roc = "roc",
    }
}

/// What CLDR calls a calendar.
pub fn cldr_calendar(name: &str) -> &str {
    match name {
        "gregory" => "gregorian",
        "ethioaa" => "ethiopic-amete-alem",
        _ => name,
    }
}

impl Calendar {
    /// The calendar that serves for `name`. Two names stand for sightings of the moon, and get a computed calendar.
    pub fn serving(name: &str) -> Option<Self> {
        if matches!(name, "islamic" | "islamic-rgsa") { Some(Self::UmmAlQura) } else { Self::named(name) }
    }

    fn kind(self) -> AnyCalendarKind {
        match self {
            Self::Buddhist => AnyCalendarKind::Buddhist,
            Self::Chinese => AnyCalendarKind::Chinese,
            Self::Coptic => AnyCalendarKind::Coptic,
            Self::Dangi => AnyCalendarKind::Dangi,
            Self::AmeteAlem => AnyCalendarKind::EthiopianAmeteAlem,
            Self::Ethiopic => AnyCalendarKind::Ethiopian,
            Self::Gregorian | Self::Iso => AnyCalendarKind::Gregorian,
            Self::Hebrew => AnyCalendarKind::Hebrew,
            Self::Indian => AnyCalendarKind::Indian,
            Self::IslamicCivil => AnyCalendarKind::HijriTabularTypeIIFriday,
            Self::IslamicTabular => AnyCalendarKind::HijriTabularTypeIIThursday,
            Self::UmmAlQura => AnyCalendarKind::HijriUmmAlQura,
            Self::Japanese => AnyCalendarKind::Japanese,
            Self::Persian => AnyCalendarKind::Persian,
            Self::Roc => AnyCalendarKind::Roc,
        }
    }

    /// The fields of a wall-clock time, which is in milliseconds since 1970.
    pub fn fields(self, local: i64) -> Fields {
        const DAY_OF_EPOCH: i64 = 719_163;
        let days = local.div_euclid(MS_PER_DAY);
        let time = local.rem_euclid(MS_PER_DAY) as i32;
        let date = Date::from_rata_die(RataDie::new(DAY_OF_EPOCH + days), AnyCalendar::new(self.kind()));
        let (era, year) = match date.year() {
            YearInfo::Era(year) => (Some(self.era(&year.era)), year.year),
            year => (None, year.cyclic().map_or(1, |cyclic| cyclic.year.into())),
        };
        let month = date.month();
        let is_hebrew = self == Self::Hebrew;
        Fields {
            era,
            year,
            related_year: date.year().era_year_or_related_iso(),
            month: if is_hebrew { month.ordinal } else { month.number() }.into(),
            // CLDR lists Adar I after the fifth Hebrew month, and Adar II last.
            month_name: match (is_hebrew, month.leap_status(), usize::from(month.number())) {
                (true, LeapStatus::Base, _) => 13,
                (true, LeapStatus::Leap, number) | (true, _, number @ 6..) => number,
                (_, _, number) => number - 1,
            },
            is_leap_month: !is_hebrew && month.leap_status() == LeapStatus::Leap,
            day: date.day_of_month().0.into(),
            weekday: (days + 4).rem_euclid(7) as usize,
            hour: time / 3_600_000,
            minute: time / 60_000 % 60,
            second: time / 1000 % 60,
            millisecond: time % 1000,
        }
    }

    fn era(self, code: &str) -> Era {
        let (calendar, index) = match (self, code) {
            (_, "bce") => (Self::Gregorian, 0),
            (_, "ce") => (Self::Gregorian, 1),
            (Self::Coptic | Self::Ethiopic, "am") | (_, "bh" | "roc") => (self, 1),
            (_, "meiji") => (self, 232),
            (_, "taisho") => (self, 233),
            (_, "showa") => (self, 234),
            (_, "heisei") => (self, 235),
            (_, "reiwa") => (self, 236),
            _ => (self, 0),
        };
        Era { calendar, index }
    }
}

/// Where CLDR has the name of an era.
#[derive(Clone, Copy, PartialEq)]
pub struct Era {
    pub calendar: Calendar,
    pub index: u8,
}

pub struct Fields {
    pub era: Option<Era>,
    /// Within its era or cycle.
    pub year: i32,
    /// For a year of a cycle, the Gregorian year in which it starts.
    pub related_year: i32,
    pub month: i32,
    pub month_name: usize,
    pub is_leap_month: bool,
    pub day: i32,
    /// Sunday is 0.
    pub weekday: usize,
    pub hour: i32,
    pub minute: i32,
    pub second: i32,
    pub millisecond: i32,
}

/// A locale's patterns and names for one calendar.
#[derive(Clone, Copy)]
pub struct CalendarData {
    pub bundle: Bundle,
    pub calendar: Calendar,
}

impl CalendarData {
    fn key(&self, key: &str) -> String {
        let folder = if self.calendar == Calendar::Gregorian { "" } else { "calendar/" };
        [folder, cldr_calendar(self.calendar.name()), "/", key].concat()
    }

    pub fn get(&self, key: &str) -> Option<&'static str> {
        self.bundle.get(&self.key(key))
    }

    pub fn item(&self, key: &str, index: usize) -> Option<&'static str> {
        self.bundle.item(&self.key(key), index)
    }

    pub fn entries(&self, key: &str) -> Vec<(&'static str, &'static str)> {
        self.bundle.entries(&self.key(key))
    }
}
