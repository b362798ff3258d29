//! Reading the options of a constructor (9.2).

use std::ops::RangeInclusive;

use fanjet_builtins::{option, options_object};
use fanjet_runtime::{JsResult, Object, Throw, Value, Vm};

/// An option whose values are a few strings.
pub trait Keyword: Copy + PartialEq + 'static {
    const ALL: &[(&str, Self)];

    fn name(self) -> &'static str {
        Self::ALL.iter().find(|(_, keyword)| *keyword == self).map_or("", |(name, _)| name)
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(known, _)| *known == name).map(|&(_, keyword)| keyword)
    }
}

/// Declares enums that are [`Keyword`]s.
macro_rules! keywords {
    ($($(#[$attribute:meta])* $visibility:vis enum $name:ident { $($variant:ident = $text:literal),* $(,)? })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        $visibility enum $name {
            $($variant,)*
        }

        impl $crate::options::Keyword for $name {
            const ALL: &[(&str, Self)] = &[$(($text, Self::$variant),)*];
        }
    )*};
}

keywords! {
    pub enum Width { Long = "long", Short = "short", Narrow = "narrow" }
    enum Matcher { Lookup = "lookup", BestFit = "best fit" }
}

impl Width {
    /// How CLDR marks this width in the keys of fields and lists.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Long => "",
            Self::Short => "-short",
            Self::Narrow => "-narrow",
        }
    }
}

/// ToString, for a code or a name. A long text is none, so it is refused before it is copied.
pub fn to_text(vm: &mut Vm, value: Value) -> JsResult<String> {
    const MAX_LENGTH: usize = 4096;
    let string = value.to_string(vm)?;
    if string.len() > MAX_LENGTH {
        return Err(vm.range_error(format!("A locale, code or option has more than {MAX_LENGTH} characters")));
    }
    Ok(string.chars(vm).to_string())
}

/// Whether `text` can be the value of a keyword in a language tag.
pub fn is_keyword_value(text: &str) -> bool {
    text.split('-').all(|subtag| (3..=8).contains(&subtag.len()) && subtag.bytes().all(|c| c.is_ascii_alphanumeric()))
}

pub fn invalid(vm: &mut Vm, name: &str, text: &str) -> Throw {
    vm.range_error(format!("Invalid {name}: {text}"))
}

/// The keyword that `text` names, as a value of the option or argument `name`.
pub fn to_keyword<K: Keyword>(vm: &mut Vm, name: &str, text: &str, allowed: impl Fn(K) -> bool) -> JsResult<K> {
    K::named(text)
        .filter(|&keyword| allowed(keyword))
        .ok_or_else(|| not_among(vm, name, text, K::ALL.iter().filter(|entry| allowed(entry.1)).map(|entry| entry.0)))
}

pub fn not_among(vm: &mut Vm, name: &str, text: &str, values: impl Iterator<Item = &'static str>) -> Throw {
    let values: Vec<_> = values.collect();
    vm.range_error(format!("Value {text} is out of range for {name}, which is one of: {}", values.join(", ")))
}

/// DefaultNumberOption, with no default.
pub fn to_bounded(vm: &mut Vm, name: &str, value: Value, range: RangeInclusive<i16>) -> JsResult<Option<i16>> {
    let Some(value) = value.defined() else { return Ok(None) };
    let number = value.to_number(vm)?;
    if !(f64::from(*range.start())..=f64::from(*range.end())).contains(&number) {
        return Err(vm.range_error(format!("{name} value is out of range.")));
    }
    Ok(Some(number as i16))
}

#[derive(Clone, Copy)]
pub struct Options(Option<Object>);

impl Options {
    /// GetOptionsObject
    pub fn strict(vm: &mut Vm, options: Value) -> JsResult<Self> {
        options_object(vm, options).map(Self)
    }

    /// CoerceOptionsToObject, which the older constructors use.
    pub fn coerced(vm: &mut Vm, options: Value) -> JsResult<Self> {
        options.defined().map(|options| options.to_object(vm)).transpose().map(Self)
    }

    pub fn get(self, vm: &mut Vm, name: &str) -> JsResult<Value> {
        option(vm, self.0, name)
    }

    pub fn boolean(self, vm: &mut Vm, name: &str) -> JsResult<Option<bool>> {
        Ok(self.get(vm, name)?.defined().map(Value::to_boolean))
    }

    pub fn text(self, vm: &mut Vm, name: &str) -> JsResult<Option<String>> {
        self.get(vm, name)?.defined().map(|value| to_text(vm, value)).transpose()
    }

    pub fn checked_text(self, vm: &mut Vm, name: &str, is_valid: impl Fn(&str) -> bool) -> JsResult<Option<String>> {
        match self.text(vm, name)? {
            Some(text) if !is_valid(&text) => Err(invalid(vm, name, &text)),
            text => Ok(text),
        }
    }

    /// An option that overrides a keyword of the locale, such as `calendar`.
    pub fn keyword_value(self, vm: &mut Vm, name: &str) -> JsResult<Option<String>> {
        self.checked_text(vm, name, is_keyword_value)
    }

    pub fn keyword<K: Keyword>(self, vm: &mut Vm, name: &str) -> JsResult<Option<K>> {
        self.keyword_among(vm, name, |_| true)
    }

    pub fn keyword_among<K: Keyword>(
        self,
        vm: &mut Vm,
        name: &str,
        allowed: impl Fn(K) -> bool,
    ) -> JsResult<Option<K>> {
        self.text(vm, name)?.map(|text| to_keyword(vm, name, &text, allowed)).transpose()
    }

    /// GetNumberOption
    pub fn number(self, vm: &mut Vm, name: &str, range: RangeInclusive<i16>) -> JsResult<Option<i16>> {
        let value = self.get(vm, name)?;
        to_bounded(vm, name, value, range)
    }

    /// Checks `localeMatcher`. The standard lets "best fit" be the same as "lookup", and here it is.
    pub fn matcher(self, vm: &mut Vm) -> JsResult<()> {
        self.keyword::<Matcher>(vm, "localeMatcher").map(drop)
    }
}
