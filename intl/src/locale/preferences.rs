//! What is customary in a locale's region.

use icu_locale::Locale;

use super::tag::{keyword, maximized};
use crate::data::root;
use crate::date::HourCycle;

/// The region that the keyword `rg` names, or else the tag, or the keyword `sd`, or else the likely one.
fn region(locale: &Locale) -> String {
    let from_keyword = |key| Some(keyword(locale, key)?.get(..2)?.to_ascii_uppercase());
    from_keyword("rg")
        .or_else(|| Some(locale.id.region?.to_string()))
        .or_else(|| from_keyword("sd"))
        .or_else(|| Some(maximized(&locale.id).region?.to_string()))
        .unwrap_or_default()
}

fn custom(topic: &str, locale: &Locale) -> impl Iterator<Item = &'static str> + use<> {
    let region = region(locale);
    let places = [&format!("{}-{region}", locale.id.language), &region, "001"];
    places.iter().find_map(|place| root().get(&format!("regions/{topic}/{place}"))).unwrap_or_default().split('\t')
}

/// The calendars in use, the most common first.
pub fn calendars(locale: &Locale) -> impl Iterator<Item = &'static str> + use<> {
    custom("calendars", locale)
}

pub fn hour_cycle(locale: &Locale) -> HourCycle {
    custom("hours", locale)
        .next()
        .and_then(|letter| HourCycle::of_letter(letter.parse().ok()?))
        .unwrap_or(HourCycle::H23)
}

/// The first day of the week, and the first and last of the weekend. Monday is 1.
pub fn week(locale: &Locale) -> [i16; 3] {
    let mut days = custom("week", locale).filter_map(|day| day.parse().ok());
    std::array::from_fn(|_| days.next().unwrap_or(1))
}
