//! Language tags: checking them, putting them in canonical form, and their Unicode keywords (6.2).

use fanjet_runtime::{JsResult, Value, Vm};
use icu_locale::extensions::unicode::Key;
use icu_locale::subtags::language;
use icu_locale::{LanguageIdentifier, Locale, LocaleCanonicalizer, LocaleExpander};

use super::object::locale_of;
use crate::data::root;
use crate::options::to_text;

pub fn parse(vm: &mut Vm, tag: &str) -> JsResult<Locale> {
    Locale::try_from_str(tag).map_err(|_| vm.range_error(format!("Incorrect locale information provided: '{tag}'")))
}

/// CanonicalizeUValue
pub fn canonical_value(key: &str, value: &str) -> String {
    let value = value.to_ascii_lowercase();
    root().get(&format!("keywords/{key}/{value}")).map_or(value, String::from)
}

/// CanonicalizeUnicodeLocaleId
pub fn canonicalize(mut locale: Locale) -> Locale {
    LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
    // ICU4X leaves the values of keywords as they are.
    for (key, value) in locale.extensions.unicode.keywords.clone().iter() {
        set_keyword(&mut locale, key.as_str(), &canonical_value(key.as_str(), &value.to_string()));
    }
    locale
}

/// The value of a Unicode keyword. `true` is the empty string.
pub fn keyword(locale: &Locale, key: &str) -> Option<String> {
    Some(locale.extensions.unicode.keywords.get(&Key::try_from_str(key).ok()?)?.to_string())
}

pub fn set_keyword(locale: &mut Locale, key: &str, value: &str) {
    if let (Ok(key), Ok(value)) = (key.parse(), value.parse()) {
        locale.extensions.unicode.keywords.set(key, value);
    }
}

/// `id` with its likely script and region.
pub fn maximized(id: &LanguageIdentifier) -> LanguageIdentifier {
    let mut id = id.clone();
    if id.language.is_unknown() && id.script.is_none() && id.region.is_none() {
        // ICU4X does not guess for `und` alone, as CLDR does.
        id.language = language!("en");
    }
    LocaleExpander::new_extended().maximize(&mut id);
    id
}

/// 9.2.1 CanonicalizeLocaleList
pub fn locale_list(vm: &mut Vm, locales: Value) -> JsResult<Vec<Locale>> {
    /// Each is compared with those before it.
    const MAX_LOCALES: usize = 10_000;
    if locales.is_undefined() {
        return Ok(Vec::new());
    }
    if locales.is_string() || locale_of(vm, locales).is_some() {
        return Ok(vec![canonicalize(to_locale(vm, locales)?)]);
    }
    let list = locales.to_object(vm)?;
    let mut seen = Vec::new();
    for index in 0..list.length_of_array_like(vm)? {
        vm.poll()?;
        let key = Value::from(index).to_key(vm)?;
        if !list.has_property(vm, key)? {
            continue;
        }
        let tag = list.get(vm, key)?;
        let locale = canonicalize(to_locale(vm, tag)?);
        if !seen.contains(&locale) {
            seen.push(locale);
        }
        if seen.len() > MAX_LOCALES {
            return Err(vm.range_error(format!("A list has more than {MAX_LOCALES} locales")));
        }
    }
    Ok(seen)
}

/// The locale that an `Intl.Locale` or a tag stands for.
pub fn to_locale(vm: &mut Vm, tag: Value) -> JsResult<Locale> {
    if let Some(locale) = locale_of(vm, tag) {
        return Ok(locale);
    }
    if !tag.is_string() && !tag.is_object() {
        return Err(vm.value_error(tag, "is not a locale, which is a string or an object"));
    }
    let tag = to_text(vm, tag)?;
    parse(vm, &tag)
}
