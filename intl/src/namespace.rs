//! The object `Intl` (8).

use fanjet_runtime::{Args, Definition, JsResult, Member, Standard, Value, Vm};

use crate::collator::COLLATIONS;
use crate::data::{Bundle, root};
use crate::date::{Calendar, zones};
use crate::locale::tag::{Tag, tag_list};
use crate::number::simple_units;
use crate::options::{Keyword, invalid, to_text};
use crate::record::Field;

pub const DEFINITIONS: &[Definition] = &[Definition::object(
    Standard::Intl,
    &[
        Member::method("getCanonicalLocales", 1, get_canonical_locales),
        Member::method("supportedValuesOf", 1, supported_values_of),
        Member::standard("DateTimeFormat", Standard::DateTimeFormat),
        Member::standard("NumberFormat", Standard::NumberFormat),
        Member::standard("Collator", Standard::Collator),
        Member::standard("PluralRules", Standard::PluralRules),
        Member::standard("RelativeTimeFormat", Standard::RelativeTimeFormat),
        Member::standard("ListFormat", Standard::ListFormat),
        Member::standard("Locale", Standard::Locale),
        Member::standard("DisplayNames", Standard::DisplayNames),
        Member::standard("Segmenter", Standard::Segmenter),
        Member::standard("DurationFormat", Standard::DurationFormat),
        Member::tag("Intl"),
    ],
)
.global("Intl")];

/// 8.3.1 Intl.getCanonicalLocales
fn get_canonical_locales(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Field::list(tag_list(vm, args.get(0))?.iter().map(Tag::text)).into_value(vm)
}

/// 8.3.2 Intl.supportedValuesOf
fn supported_values_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let keys = |data: Bundle, key| data.entries(key).into_iter().map(|(key, _)| key);
    let mut values: Vec<_> = match to_text(vm, args.get(0))?.as_str() {
        "calendar" => Calendar::ALL.iter().map(|&(name, _)| name).collect(),
        "collation" => COLLATIONS.iter().map(|&(name, _)| name).collect(),
        // English has a name for each currency that any language has one for.
        "currency" => {
            keys(Bundle::closest("en").unwrap_or_else(root), "currencies").filter(|key| key.len() == 3).collect()
        }
        "numberingSystem" => keys(root(), "common/digits").collect(),
        "timeZone" => zones::primary_names().collect(),
        "unit" => simple_units().collect(),
        key => return Err(invalid(vm, "key", key)),
    };
    values.sort_unstable();
    values.dedup();
    Field::list(values).into_value(vm)
}
