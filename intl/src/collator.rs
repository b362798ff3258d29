//! `Intl.Collator` (10) and `localeCompare`.

use std::cmp::Ordering;
use std::sync::{Arc, LazyLock};

use fanjet_builtins::this_string;
use fanjet_runtime::abi::{Effects, Types, runtime_call};
use fanjet_runtime::{Args, Builtin, Chars, Definition, JsResult, JsString, Member, Standard, Value, Vm};
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::{CollatorBorrowed, CollatorPreferences};
use icu_locale::{LanguageIdentifier, Locale};

use crate::cache;
use crate::locale::tag::set_keyword;
use crate::locale::{Resolved, locale_list};
use crate::options::{Keyword, Options};
use crate::record::{Field, record};
use crate::service::{self, PlainCall, Service};

pub const DEFINITIONS: &[Definition] = &[
    service::constructor::<Collator>(),
    service::prototype::<Collator>(&[
        service::resolved_options::<Collator>(),
        Member::getter("compare", |vm, args| service::bind::<Collator>(vm, args, &COMPARE)),
        Member::tag("Intl.Collator"),
    ]),
    Definition::extend(
        Standard::StringPrototype,
        &[Member::method("localeCompare", 1, locale_compare).direct(const { &[&COMPARE_BY_DEFAULT] })],
    ),
];

/// The orders that ICU4X has besides the standard ones, and their languages. With none, an order is for all.
pub const COLLATIONS: &[(&str, &[&str])] = &[
    ("compat", &["ar"]),
    ("dict", &["si"]),
    ("emoji", &[]),
    ("eor", &[]),
    ("phonebk", &["de"]),
    ("pinyin", &["zh"]),
    ("stroke", &["zh"]),
    ("trad", &["bn", "es", "fi", "kn", "sv"]),
    ("unihan", &["ja", "ko", "zh"]),
    ("zhuyin", &["zh"]),
];

pub fn collations(id: &LanguageIdentifier) -> impl Iterator<Item = &'static str> + use<> {
    let language = id.language;
    let is_for_language = move |languages: &[&str]| languages.is_empty() || languages.contains(&language.as_str());
    COLLATIONS.iter().filter(move |entry| is_for_language(entry.1)).map(|entry| entry.0)
}

keywords! {
    enum Usage { Sort = "sort", Search = "search" }
    enum Sensitivity { Base = "base", Accent = "accent", Case = "case", Variant = "variant" }
    pub enum CaseFirst { Upper = "upper", Lower = "lower", Neither = "false" }
}

/// The options as a script gave them.
#[derive(Default, PartialEq)]
struct Request {
    usage: Option<Usage>,
    collation: Option<String>,
    numeric: Option<bool>,
    case_first: Option<CaseFirst>,
    sensitivity: Option<Sensitivity>,
    ignore_punctuation: Option<bool>,
}

struct Collator {
    locale: Resolved,
    usage: Usage,
    sensitivity: Sensitivity,
    collation: Option<String>,
    order: CollatorBorrowed<'static>,
    /// Whether [`compare_ascii`] agrees with `order`.
    has_plain_ascii: bool,
}

impl Service for Collator {
    const NAME: &str = "Collator";
    const CONSTRUCTOR: Standard = Standard::Collator;
    const PROTOTYPE: Standard = Standard::CollatorPrototype;
    const PLAIN_CALL: PlainCall = PlainCall::Constructs;

    /// 10.1.1 Intl.Collator
    fn create(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Arc<Self>> {
        let requested = locale_list(vm, locales)?;
        let options = Options::coerced(vm, options)?;
        let usage = options.keyword(vm, "usage")?;
        options.matcher(vm)?;
        let request = Request {
            usage,
            collation: options.keyword_value(vm, "collation")?,
            numeric: options.boolean(vm, "numeric")?,
            case_first: options.keyword(vm, "caseFirst")?,
            sensitivity: options.keyword(vm, "sensitivity")?,
            ignore_punctuation: options.boolean(vm, "ignorePunctuation")?,
        };
        Ok(cache::by_request(vm, (requested, request), |(requested, request)| Self::from_request(requested, request)))
    }

    fn resolved_options(&self) -> Field {
        let options = self.order.resolved_options();
        record! {
            "locale": self.locale.tag(),
            "usage": self.usage,
            "sensitivity": self.sensitivity,
            "ignorePunctuation": options.alternate_handling == AlternateHandling::Shifted,
            "collation": self.collation.as_deref().unwrap_or("default"),
            "numeric": options.numeric == CollationNumericOrdering::True,
            "caseFirst": options.case_first.as_str(),
        }
    }
}

impl Collator {
    fn from_request(requested: &[Locale], request: &Request) -> Self {
        let mut locale = Resolved::new(requested);
        let id = locale.locale.id.clone();
        let usage = request.usage.unwrap_or(Usage::Sort);
        let is_collation = |name: &str| usage == Usage::Sort && collations(&id).any(|known| known == name);
        let collation = locale.keyword("co", request.collation.as_deref(), is_collation);
        let numeric = request.numeric.map(|numeric| if numeric { "" } else { "false" });
        let numeric = locale.keyword("kn", numeric, |value| matches!(value, "" | "false"));
        let case_first =
            locale.keyword("kf", request.case_first.map(Keyword::name), |name| CaseFirst::named(name).is_some());

        // ICU4X has no orders for searching. That of German is the phone book's, and most others are the standard ones.
        let searches_german = usage == Usage::Search && id.language.as_str() == "de";
        let tailoring = if searches_german { Some("phonebk") } else { collation.as_deref() };
        let mut tailored = Locale::from(id);
        for (key, value) in [("co", tailoring), ("kn", numeric.as_deref()), ("kf", case_first.as_deref())] {
            if let Some(value) = value {
                set_keyword(&mut tailored, key, value);
            }
        }

        let sensitivity = request.sensitivity.unwrap_or(Sensitivity::Variant);
        let mut options = CollatorOptions::default();
        options.strength = Some(match sensitivity {
            Sensitivity::Base | Sensitivity::Case => Strength::Primary,
            Sensitivity::Accent => Strength::Secondary,
            Sensitivity::Variant => Strength::Tertiary,
        });
        options.case_level = Some(if sensitivity == Sensitivity::Case { CaseLevel::On } else { CaseLevel::Off });
        options.alternate_handling = request
            .ignore_punctuation
            .map(|ignore| if ignore { AlternateHandling::Shifted } else { AlternateHandling::NonIgnorable });
        let order = CollatorBorrowed::try_new(CollatorPreferences::from(&tailored), options)
            .expect("a locale with no order of its own gets the root's");

        let resolved = order.resolved_options();
        let has_plain_ascii = PLAIN_ASCII_LANGUAGES.contains(&tailored.id.language.as_str())
            && tailored.id.variants.is_empty()
            && tailoring.is_none()
            && sensitivity == Sensitivity::Variant
            && resolved.alternate_handling == AlternateHandling::NonIgnorable
            && resolved.numeric == CollationNumericOrdering::False
            && resolved.case_first != CollationCaseFirst::Upper;
        Self { locale, usage, sensitivity, collation, order, has_plain_ascii }
    }

    /// 10.3.3.2 CompareStrings
    fn compare(&self, vm: &mut Vm, left: JsString, right: JsString) -> JsResult<Value> {
        ensure_room_to_compare(vm, left, right)?;
        let order = match (left.chars(vm), right.chars(vm)) {
            (Chars::Latin1(left), Chars::Latin1(right)) => {
                let quick = if self.has_plain_ascii { compare_ascii(left, right) } else { None };
                quick.unwrap_or_else(|| self.order.compare_latin1(left, right))
            }
            (Chars::Latin1(left), Chars::Utf16(right)) => self.order.compare_latin1_utf16(left, right),
            (Chars::Utf16(left), Chars::Latin1(right)) => self.order.compare_latin1_utf16(right, left).reverse(),
            (Chars::Utf16(left), Chars::Utf16(right)) => self.order.compare_utf16(left, right),
        };
        vm.poll()?;
        Ok(Value::int(order as i32))
    }
}

/// Past their common start, ICU4X keeps a weight for each character of two texts until their letters differ.
fn ensure_room_to_compare(vm: &mut Vm, left: JsString, right: JsString) -> JsResult<()> {
    const NEGLIGIBLE_LENGTH: usize = 1 << 16;
    const WEIGHT_SIZE: usize = 8;
    let length = left.len().min(right.len());
    if length <= NEGLIGIBLE_LENGTH {
        return Ok(());
    }
    let common = left.chars(vm).iter().zip(right.chars(vm).iter()).take_while(|(left, right)| left == right).count();
    vm.ensure_room(2 * WEIGHT_SIZE * (length - common))
}

/// Common languages that order ASCII as the root locale does.
const PLAIN_ASCII_LANGUAGES: [&str; 9] = ["de", "en", "es", "fr", "it", "nl", "pt", "ru", "sv"];

/// The place of each printable ASCII character in that order, whatever its case. Other bytes have 0.
static ASCII_RANKS: [u8; 256] = {
    let order = br##" _-,;:!?.'"()[]{}@*/\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"##;
    let mut ranks = [0; 256];
    let mut index = 0;
    while index < order.len() {
        ranks[order[index] as usize] = index as u8 + 1;
        ranks[order[index].to_ascii_uppercase() as usize] = index as u8 + 1;
        index += 1;
    }
    ranks
};

/// The order of two texts, if printable ASCII decides it.
fn compare_ascii(left: &[u8], right: &[u8]) -> Option<Ordering> {
    let rank = |byte: u8| std::num::NonZero::new(ASCII_RANKS[usize::from(byte)]);
    let mut by_case = Ordering::Equal;
    for (&left, &right) in left.iter().zip(right) {
        let by_letter = rank(left)?.cmp(&rank(right)?);
        if by_letter.is_ne() {
            return Some(by_letter);
        }
        // Lower case comes first, and has the higher codes.
        by_case = by_case.then(right.cmp(&left));
    }
    // The longer text comes last only if what it has more is not ignored.
    if let Some(&next) = left.get(right.len()).or(right.get(left.len())) {
        rank(next)?;
    }
    Some(left.len().cmp(&right.len()).then(by_case))
}

/// 10.3.3.1 Collator Compare Functions
static COMPARE: Builtin = Builtin::new("", 2, |vm, args| {
    let left = args.get(0).to_string(vm)?;
    let right = args.get(1).to_string(vm)?;
    service::bound::<Collator>(vm, args).compare(vm, left, right)
});

/// 20.1.1 String.prototype.localeCompare
fn locale_compare(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let left = this_string(vm, args)?;
    let right = args.get(0).to_string(vm)?;
    if args.len() < 2 {
        return compare_by_default(vm, left, right);
    }
    cache::by_arguments(vm, "localeCompare", [args.get(1), args.get(2)], Collator::create)?.compare(vm, left, right)
}

#[runtime_call(Effects::QUIET, gives = Types::INT32)]
fn compare_by_default(vm: &mut Vm, left: JsString, right: JsString) -> JsResult<Value> {
    static DEFAULT: LazyLock<Collator> = LazyLock::new(|| Collator::from_request(&[], &Request::default()));
    DEFAULT.compare(vm, left, right)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_comparison_agrees_with_icu4x() {
        let mut texts: Vec<Vec<u8>> = (0..=255).map(|byte| vec![byte]).collect();
        let words = ["", "aA", "Aa", "aa", "ab", "a\0", "a b", "ch", "cz", "ll", "lz", "ij", "ik", "va", "wa", "vb"];
        texts.extend(words.map(Vec::from));
        for language in PLAIN_ASCII_LANGUAGES {
            let collator = Collator::from_request(&[language.parse().unwrap()], &Request::default());
            assert!(collator.has_plain_ascii);
            for (left, right) in texts.iter().flat_map(|left| texts.iter().map(move |right| (left, right))) {
                if let Some(order) = compare_ascii(left, right) {
                    assert_eq!(order, collator.order.compare_latin1(left, right), "{language} {left:?} {right:?}");
                }
            }
        }
    }
}
