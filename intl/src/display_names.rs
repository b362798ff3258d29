//! `Intl.DisplayNames` (12).

use std::sync::Arc;

use fanjet_runtime::{Args, Definition, JsResult, Member, Standard, Value, Vm};
use icu_locale::LanguageIdentifier;
use icu_locale::subtags::{Region, Script};

use crate::locale::tag::{Tag, canonical_value};
use crate::locale::{Resolved, locale_list};
use crate::number::is_currency_code;
use crate::options::{Keyword, Options, Width, invalid, is_keyword_value, to_text};
use crate::parts::fill;
use crate::record::{Field, record};
use crate::service::{self, Service};

pub const DEFINITIONS: &[Definition] = &[
    service::constructor::<DisplayNames>(),
    service::prototype::<DisplayNames>(&[
        service::resolved_options::<DisplayNames>(),
        Member::method("of", 1, of),
        Member::tag("Intl.DisplayNames"),
    ]),
];

keywords! {
    enum Subject {
        Language = "language",
        Region = "region",
        Script = "script",
        Currency = "currency",
        Calendar = "calendar",
        DateTimeField = "dateTimeField",
    }
    enum Fallback { Code = "code", Nothing = "none" }
    enum LanguageDisplay { Dialect = "dialect", Standard = "standard" }
}

struct DisplayNames {
    locale: Resolved,
    style: Width,
    subject: Subject,
    fallback: Fallback,
    language_display: LanguageDisplay,
}

impl Service for DisplayNames {
    const NAME: &str = "DisplayNames";
    const CONSTRUCTOR: Standard = Standard::DisplayNames;
    const PROTOTYPE: Standard = Standard::DisplayNamesPrototype;
    const LENGTH: u8 = 2;

    /// 12.1.1 Intl.DisplayNames
    fn create(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Arc<Self>> {
        let locale = Resolved::new(&locale_list(vm, locales)?);
        let options = Options::strict(vm, options)?;
        options.matcher(vm)?;
        Ok(Arc::new(Self {
            locale,
            style: options.keyword(vm, "style")?.unwrap_or(Width::Long),
            subject: options.keyword(vm, "type")?.ok_or_else(|| vm.type_error("The option type is required"))?,
            fallback: options.keyword(vm, "fallback")?.unwrap_or(Fallback::Code),
            language_display: options.keyword(vm, "languageDisplay")?.unwrap_or(LanguageDisplay::Dialect),
        }))
    }

    fn resolved_options(&self) -> Field {
        record! {
            "locale": self.locale.tag(),
            "style": self.style,
            "type": self.subject,
            "fallback": self.fallback,
            "languageDisplay": (self.subject == Subject::Language).then_some(self.language_display),
        }
    }
}

impl DisplayNames {
    /// The canonical form of `code` and its name, or nothing if it is malformed.
    fn look_up(&self, code: &str) -> Option<(String, Option<String>)> {
        let data = self.locale.data;
        let (code, name) = match self.subject {
            Subject::Language => {
                let tag = Tag::parse(code).filter(|tag| tag.locale.extensions.is_empty())?.canonical();
                return Some((tag.base_name(), self.language(&tag.locale.id)));
            }
            Subject::Region => {
                let region = code.parse::<Region>().ok()?;
                (region.to_string(), self.name("Countries", region.as_str()))
            }
            Subject::Script => {
                let script = code.parse::<Script>().ok()?;
                (script.to_string(), self.name("Scripts", script.as_str()))
            }
            Subject::Currency if is_currency_code(code) => {
                let code = code.to_ascii_uppercase();
                // CLDR has one name for all widths.
                let name = data.item(&format!("currencies/{code}"), 1);
                (code, name)
            }
            Subject::Calendar if is_keyword_value(code) => {
                let name = self.name("Types/calendar", crate::date::cldr_calendar(&canonical_value("ca", code)));
                (code.to_ascii_lowercase(), name)
            }
            Subject::DateTimeField => {
                let field = match code {
                    "era" | "year" | "quarter" | "month" | "weekday" | "day" | "hour" | "minute" | "second" => code,
                    "weekOfYear" => "week",
                    "dayPeriod" => "dayperiod",
                    "timeZoneName" => "zone",
                    _ => return None,
                };
                (code.into(), data.get(&format!("fields/{field}{}/dn", self.style.suffix())))
            }
            Subject::Currency | Subject::Calendar => return None,
        };
        Some((code, name.map(String::from)))
    }

    fn name(&self, table: &str, code: &str) -> Option<&'static str> {
        let get = |variant| self.locale.data.get(&format!("names/{table}{variant}/{code}"));
        if self.style == Width::Long { get("") } else { get("%short").or_else(|| get("")) }
    }

    /// Such as "Austrian German", or "German (Latin, Austria)".
    fn language(&self, id: &LanguageIdentifier) -> Option<String> {
        let script = id.script.as_ref().map(Script::as_str);
        let region = id.region.as_ref().map(Region::as_str);
        // A dialect has a name that covers its script or region. The language's own name covers neither.
        let dialects = [(script, region), (script, None), (None, region)];
        let is_dialect = self.language_display == LanguageDisplay::Dialect;
        let dialects = dialects.into_iter().filter(|&covered| is_dialect && covered != (None, None));
        let (name, covered) = dialects.chain([(None, None)]).find_map(|covered| {
            let subtags: Vec<_> = [Some(id.language.as_str()), covered.0, covered.1].into_iter().flatten().collect();
            Some((self.name("Languages", &subtags.join("_"))?, covered))
        })?;

        let mut details = Vec::new();
        for (table, subtag, covered) in [("Scripts", script, covered.0), ("Countries", region, covered.1)] {
            if let (Some(subtag), None) = (subtag, covered) {
                details.push(self.detail(table, subtag)?);
            }
        }
        for variant in id.variants.iter() {
            details.push(self.detail("Variants", &variant.as_str().to_ascii_uppercase())?);
        }
        let pattern = |name| self.locale.data.get(&format!("names/localeDisplayPattern/{name}")).unwrap_or_default();
        let details = details.into_iter().reduce(|list, detail| fill(pattern("separator"), &[&list, &detail]));
        Some(details.map_or_else(|| name.into(), |details| fill(pattern("pattern"), &[name, &details])))
    }

    /// The name of a subtag, for use within brackets.
    fn detail(&self, table: &str, code: &str) -> Option<String> {
        let name = self.name(table, code).or((self.fallback == Fallback::Code).then_some(code))?;
        Some(name.replace('(', "[").replace(')', "]").replace('（', "［").replace('）', "］"))
    }
}

/// 12.3.3 Intl.DisplayNames.prototype.of
fn of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let names = service::this::<DisplayNames>(vm, args)?;
    let code = to_text(vm, args.get(0))?;
    let (code, name) = names.look_up(&code).ok_or_else(|| invalid(vm, names.subject.name(), &code))?;
    Field::from(name.or((names.fallback == Fallback::Code).then_some(code))).into_value(vm)
}
