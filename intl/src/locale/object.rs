//! `Intl.Locale` (15).

use fanjet_builtins::receiver;
use fanjet_runtime::{Args, Builtin, Definition, JsResult, Member, Object, Standard, Trace, Value, Vm};
use icu_locale::subtags::{Variant, Variants};
use icu_locale::{LanguageIdentifier, Locale, LocaleDirectionality, LocaleExpander};

use super::tag::{Tag, keyword, maximized, set_keyword, to_tag};
use super::{bundle_for, preferences};
use crate::collator::{CaseFirst, collations};
use crate::date::{HourCycle, zones};
use crate::options::{Keyword, Options, invalid, is_keyword_value};
use crate::record::{Field, record};

/// The body of a getter or method that only reads the receiver's locale.
macro_rules! reading {
    ($read:expr) => {
        |vm, args| read(vm, args, $read)
    };
}

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Locale,
        Builtin::constructor("Locale", 1, construct),
        Standard::LocalePrototype,
        &[],
    )
    .hidden(),
    Definition::prototype(
        Standard::LocalePrototype,
        Standard::Locale,
        &[
            Member::method("toString", 0, |vm, args| read_tag(vm, args, Tag::text)),
            Member::method("maximize", 0, |vm, args| with_subtags(vm, args, maximized)),
            Member::method("minimize", 0, |vm, args| with_subtags(vm, args, minimized)),
            Member::getter("baseName", |vm, args| read_tag(vm, args, Tag::base_name)),
            Member::getter("language", |vm, args| read_tag(vm, args, |tag| tag.language().to_owned())),
            Member::getter("script", reading!(|locale| locale.id.script.map(|script| script.to_string()))),
            Member::getter("region", reading!(|locale| locale.id.region.map(|region| region.to_string()))),
            Member::getter("variants", reading!(variants)),
            Member::getter("calendar", reading!(|locale| keyword(locale, "ca"))),
            Member::getter("caseFirst", reading!(|locale| keyword(locale, "kf"))),
            Member::getter("collation", reading!(|locale| keyword(locale, "co"))),
            Member::getter("firstDayOfWeek", reading!(|locale| keyword(locale, "fw"))),
            Member::getter("hourCycle", reading!(|locale| keyword(locale, "hc"))),
            Member::getter("numberingSystem", reading!(|locale| keyword(locale, "nu"))),
            Member::getter("numeric", reading!(|locale| keyword(locale, "kn").as_deref() == Some(""))),
            Member::method("getCalendars", 0, reading!(|locale| choices(locale, "ca", preferences::calendars(locale)))),
            Member::method("getCollations", 0, reading!(|locale| choices(locale, "co", collations(&locale.id)))),
            Member::method(
                "getHourCycles",
                0,
                reading!(|locale| choices(locale, "hc", [preferences::hour_cycle(locale)])),
            ),
            Member::method("getNumberingSystems", 0, reading!(numbering_systems)),
            Member::method("getTextInfo", 0, reading!(text_info)),
            Member::method("getTimeZones", 0, reading!(time_zones)),
            Member::method("getWeekInfo", 0, reading!(week_info)),
            Member::tag("Intl.Locale"),
        ],
    ),
];

/// The values of the keyword `fw`, by the number of the day.
const DAYS: [&str; 8] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun"];

#[derive(Trace)]
struct Slots(#[trace(skip)] Tag);

/// What `value` holds, if it is an `Intl.Locale`.
pub fn tag_of(vm: &Vm, value: Value) -> Option<Tag> {
    Some(value.as_data_object::<Slots>()?.data(vm).0.clone())
}

fn new_object(vm: &mut Vm, prototype: Object, tag: Tag) -> Value {
    vm.new_data_object(prototype, Slots(tag.canonical())).into()
}

/// 15.1.1 Intl.Locale
fn construct(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    args.require_new(vm)?;
    let prototype = vm.prototype_from_constructor(args.new_target, Standard::LocalePrototype)?;
    let mut tag = to_tag(vm, args.get(0))?.canonical();
    let options = Options::coerced(vm, args.get(1))?;
    if let Some(language) = subtag(vm, options, "language", parse_language)? {
        tag.set_language(language);
    }
    let id = &mut tag.locale.id;
    id.script = subtag(vm, options, "script", |text| text.parse().ok())?.or(id.script);
    id.region = subtag(vm, options, "region", |text| text.parse().ok())?.or(id.region);
    if let Some(variants) = subtag(vm, options, "variants", parse_variants)? {
        id.variants = variants;
    }
    let keywords = [
        ("ca", options.keyword_value(vm, "calendar")?),
        ("co", options.keyword_value(vm, "collation")?),
        ("fw", subtag(vm, options, "firstDayOfWeek", parse_day)?),
        ("hc", options.keyword::<HourCycle>(vm, "hourCycle")?.map(|cycle| cycle.name().into())),
        ("kf", options.keyword::<CaseFirst>(vm, "caseFirst")?.map(|case| case.name().into())),
        ("kn", options.boolean(vm, "numeric")?.map(|numeric| numeric.to_string())),
        ("nu", options.keyword_value(vm, "numberingSystem")?),
    ];
    for (key, value) in keywords {
        if let Some(value) = value {
            set_keyword(&mut tag.locale, key, &value);
        }
    }
    Ok(new_object(vm, prototype, tag))
}

fn subtag<T>(vm: &mut Vm, options: Options, name: &str, parse: impl Fn(&str) -> Option<T>) -> JsResult<Option<T>> {
    options.text(vm, name)?.map(|text| parse(&text).ok_or_else(|| invalid(vm, name, &text))).transpose()
}

fn parse_language(text: &str) -> Option<Tag> {
    if text.contains('-') { None } else { Tag::parse(text) }
}

fn parse_variants(text: &str) -> Option<Variants> {
    let mut variants: Vec<Variant> = text.split('-').map(|variant| variant.parse().ok()).collect::<Option<_>>()?;
    variants.sort();
    variants.is_sorted_by(|left, right| left < right).then(|| Variants::from_vec_unchecked(variants))
}

fn parse_day(text: &str) -> Option<String> {
    match text.as_bytes() {
        [digit @ b'0'..=b'7'] => Some(DAYS[usize::from(digit - b'0')].into()),
        _ => is_keyword_value(text).then(|| text.into()),
    }
}

fn read<T: Into<Field>>(vm: &mut Vm, args: &Args, read: impl Fn(&Locale) -> T) -> JsResult<Value> {
    read_tag(vm, args, |tag| read(&tag.locale))
}

fn read_tag<T: Into<Field>>(vm: &mut Vm, args: &Args, read: impl Fn(&Tag) -> T) -> JsResult<Value> {
    read(&receiver::<Slots>(vm, args)?.data(vm).0).into().into_value(vm)
}

fn with_subtags(vm: &mut Vm, args: &Args, change: fn(&LanguageIdentifier) -> LanguageIdentifier) -> JsResult<Value> {
    let mut tag = receiver::<Slots>(vm, args)?.data(vm).0.clone();
    tag.locale.id = change(&tag.locale.id);
    let prototype = vm.standard(Standard::LocalePrototype);
    Ok(new_object(vm, prototype, tag))
}

fn minimized(id: &LanguageIdentifier) -> LanguageIdentifier {
    let mut id = maximized(id);
    LocaleExpander::new_extended().minimize(&mut id);
    id
}

fn variants(locale: &Locale) -> Option<String> {
    (!locale.id.variants.is_empty()).then(|| locale.id.variants.to_string())
}

/// The value of the locale's keyword alone, or else the `usual` ones.
fn choices<T: Into<Field>>(locale: &Locale, key: &str, usual: impl IntoIterator<Item = T>) -> Field {
    keyword(locale, key).map_or_else(|| Field::list(usual), |value| Field::list([value]))
}

fn numbering_systems(locale: &Locale) -> Field {
    choices(locale, "nu", [bundle_for(locale).and_then(|data| data.get("numbers/default")).unwrap_or("latn")])
}

fn text_info(locale: &Locale) -> Field {
    let is_right_to_left = LocaleDirectionality::new_extended().is_right_to_left(&locale.id);
    record! { "direction": if is_right_to_left { "rtl" } else { "ltr" } }
}

fn time_zones(locale: &Locale) -> Option<Field> {
    Some(Field::list(zones::in_region(locale.id.region?.as_str())))
}

fn week_info(locale: &Locale) -> Field {
    let [first_day, weekend_start, weekend_end] = preferences::week(locale);
    let chosen = keyword(locale, "fw").and_then(|name| (1..=7).find(|&day| DAYS[day as usize] == name));
    let mut weekend = vec![weekend_start, weekend_end];
    weekend.sort();
    weekend.dedup();
    record! { "firstDay": chosen.unwrap_or(first_day), "weekend": Field::list(weekend) }
}
