//! Choosing a locale among those that a script asks for (9.2).

mod object;
pub mod preferences;
pub mod tag;

use std::sync::LazyLock;

use fanjet_runtime::{Args, JsResult, Value, Vm};
use icu_locale::{Locale, locale};

pub use self::object::DEFINITIONS;
pub use self::tag::locale_list;
use crate::data::{Bundle, root};
use crate::options::Options;
use crate::record::Field;

/// DefaultLocale: the one that the environment names for messages.
pub fn default_locale() -> &'static Locale {
    static DEFAULT: LazyLock<Locale> = LazyLock::new(|| {
        let mut settings = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
        settings.find(|setting| !setting.is_empty()).and_then(|name| from_posix(&name)).unwrap_or(locale!("en-US"))
    });
    &DEFAULT
}

/// The locale for a name such as `de_AT.UTF-8`, if there is data for it.
fn from_posix(name: &str) -> Option<Locale> {
    let locale = tag::canonicalize(name.split(['.', '@']).next()?.replace('_', "-").parse().ok()?);
    bundle_for(&locale).map(|_| locale.id.into())
}

fn bundle_for(locale: &Locale) -> Option<Bundle> {
    Bundle::closest(&locale.id.to_string())
}

/// The locale of a formatter.
#[derive(Clone)]
pub struct Resolved {
    /// With those of the requested keywords that are in effect.
    pub locale: Locale,
    pub data: Bundle,
    requested: Locale,
}

impl Resolved {
    /// 9.2.7 ResolveLocale, but for the keywords.
    pub fn new(requested: &[Locale]) -> Self {
        let available = requested.iter().find_map(|locale| {
            let data = bundle_for(locale)?;
            Some(Self { locale: data.name().parse().ok()?, data, requested: locale.clone() })
        });
        available.unwrap_or_else(|| {
            let locale = default_locale().clone();
            Self { data: bundle_for(&locale).unwrap_or_else(root), locale, requested: Locale::UNKNOWN }
        })
    }

    /// The value for `key` from the options, or else from the tag. One that is not supported counts as absent.
    pub fn keyword(&mut self, key: &str, option: Option<&str>, is_supported: impl Fn(&str) -> bool) -> Option<String> {
        let from_tag = tag::keyword(&self.requested, key).filter(|value| is_supported(value));
        let option = option.map(|value| tag::canonical_value(key, value)).filter(|value| is_supported(value));
        let chosen = option.or_else(|| from_tag.clone())?;
        if from_tag.as_ref() == Some(&chosen) {
            tag::set_keyword(&mut self.locale, key, &chosen);
        }
        Some(chosen)
    }

    pub fn tag(&self) -> String {
        self.locale.to_string()
    }
}

/// 9.2.8 FilterLocales
pub fn supported_locales_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let requested = locale_list(vm, args.get(0))?;
    Options::coerced(vm, args.get(1))?.matcher(vm)?;
    Field::list(requested.iter().filter(|locale| bundle_for(locale).is_some()).map(Locale::to_string)).into_value(vm)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_names_of_posix_locales() {
        assert_eq!(from_posix("de_AT.UTF-8@euro"), Some(locale!("de-AT")));
        assert_eq!(from_posix("iw_IL"), Some(locale!("he-IL")));
        for name in ["C", "C.UTF-8", "POSIX", "xx_YY"] {
            assert_eq!(from_posix(name), None, "{name}");
        }
    }
}
