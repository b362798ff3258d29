//! Language tags: checking them, putting them in canonical form, and their Unicode keywords (6.2).

use fanjet_runtime::{JsResult, Value, Vm};
use icu_locale::extensions::transform;
use icu_locale::extensions::unicode::Key;
use icu_locale::subtags::{Language, language};
use icu_locale::{LanguageIdentifier, Locale, LocaleCanonicalizer, LocaleExpander};

use super::object::tag_of;
use crate::data::root;
use crate::options::to_text;

/// A well-formed language tag.
///
/// ICU4X refuses a language of five to eight letters. None is registered, but programs write `default` to get the
/// default locale. Here a private-use language stands in for it, for which there is no data either.
#[derive(Clone, PartialEq)]
pub struct Tag {
    pub locale: Locale,
    long_language: Option<String>,
}

const STAND_IN: Language = language!("qaa");

impl Tag {
    pub fn parse(text: &str) -> Option<Self> {
        let (language, rest) = text.split_at(text.find('-').unwrap_or(text.len()));
        if (5..=8).contains(&language.len()) && language.bytes().all(|letter| letter.is_ascii_alphabetic()) {
            let locale = format!("{STAND_IN}{rest}").parse().ok()?;
            return Some(Self { locale, long_language: Some(language.to_ascii_lowercase()) });
        }
        Some(Self { locale: text.parse().ok()?, long_language: None })
    }

    pub fn canonical(self) -> Self {
        Self { locale: canonicalize(self.locale), ..self }
    }

    pub fn language(&self) -> &str {
        self.long_language.as_deref().unwrap_or(self.locale.id.language.as_str())
    }

    /// Gives it the language of `other`.
    pub fn set_language(&mut self, other: Self) {
        self.locale.id.language = other.locale.id.language;
        self.long_language = other.long_language;
    }

    /// Its text without the extensions.
    pub fn base_name(&self) -> String {
        self.with_own_language(&self.locale.id.to_string())
    }

    pub fn text(&self) -> String {
        self.with_own_language(&self.locale.to_string())
    }

    fn with_own_language(&self, text: &str) -> String {
        [self.language(), &text[self.locale.id.language.as_str().len()..]].concat()
    }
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
    // Of the fields of a transform, only the mechanism has deprecated values.
    let mechanism = transform::key!("m0");
    let fields = &mut locale.extensions.transform.fields;
    if let Some(Ok(value)) = fields.get(&mechanism).map(|value| canonical_value("m0", &value.to_string()).parse()) {
        fields.set(mechanism, value);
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
    let expander = LocaleExpander::new_extended();
    expander.maximize(&mut id);
    if id.language.is_unknown() {
        // Where the script and region suggest no other language, CLDR guesses English and ICU4X nothing.
        id.language = language!("en");
        expander.maximize(&mut id);
    }
    id
}

/// The locales that a formatter may choose from.
pub fn locale_list(vm: &mut Vm, locales: Value) -> JsResult<Vec<Locale>> {
    Ok(tag_list(vm, locales)?.into_iter().map(|tag| tag.locale).collect())
}

/// 9.2.1 CanonicalizeLocaleList
pub fn tag_list(vm: &mut Vm, locales: Value) -> JsResult<Vec<Tag>> {
    /// Each is compared with those before it.
    const MAX_LOCALES: usize = 10_000;
    if locales.is_undefined() {
        return Ok(Vec::new());
    }
    if locales.is_string() || tag_of(vm, locales).is_some() {
        return Ok(vec![to_tag(vm, locales)?.canonical()]);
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
        let tag = to_tag(vm, tag)?.canonical();
        if !seen.contains(&tag) {
            seen.push(tag);
        }
        if seen.len() > MAX_LOCALES {
            return Err(vm.range_error(format!("A list has more than {MAX_LOCALES} locales")));
        }
    }
    Ok(seen)
}

/// The tag that an `Intl.Locale` or a string stands for.
pub fn to_tag(vm: &mut Vm, tag: Value) -> JsResult<Tag> {
    if let Some(tag) = tag_of(vm, tag) {
        return Ok(tag);
    }
    if !tag.is_string() && !tag.is_object() {
        return Err(vm.value_error(tag, "is not a locale, which is a string or an object"));
    }
    let tag = to_text(vm, tag)?;
    Tag::parse(&tag).ok_or_else(|| vm.range_error(format!("Incorrect locale information provided: '{tag}'")))
}
