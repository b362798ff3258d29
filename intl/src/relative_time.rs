//! `Intl.RelativeTimeFormat` (18).

use std::sync::Arc;

use fanjet_runtime::{Args, Definition, JsResult, Member, Standard, Value, Vm};

use crate::locale::{Resolved, locale_list};
use crate::number::{Amount, Formatter, Numbering, Settings};
use crate::options::{Keyword, Options, Width, invalid, to_text};
use crate::parts::{LITERAL, Parts};
use crate::record::{Field, record};
use crate::service::{self, Service};

pub const DEFINITIONS: &[Definition] = &[
    service::constructor::<RelativeTimeFormat>(),
    service::prototype::<RelativeTimeFormat>(&[
        service::resolved_options::<RelativeTimeFormat>(),
        Member::method("format", 2, format::<false>),
        Member::method("formatToParts", 2, format::<true>),
        Member::tag("Intl.RelativeTimeFormat"),
    ]),
];

const UNITS: [&str; 8] = ["second", "minute", "hour", "day", "week", "month", "quarter", "year"];

keywords! {
    enum Numeric { Always = "always", Auto = "auto" }
}

struct RelativeTimeFormat {
    locale: Resolved,
    style: Width,
    numeric: Numeric,
    numbers: Formatter,
}

impl Service for RelativeTimeFormat {
    const NAME: &str = "RelativeTimeFormat";
    const CONSTRUCTOR: Standard = Standard::RelativeTimeFormat;
    const PROTOTYPE: Standard = Standard::RelativeTimeFormatPrototype;

    /// 18.1.1 Intl.RelativeTimeFormat
    fn create(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Arc<Self>> {
        let mut locale = Resolved::new(&locale_list(vm, locales)?);
        let options = Options::coerced(vm, options)?;
        options.matcher(vm)?;
        let numbering = Numbering::resolve(&mut locale, options.keyword_value(vm, "numberingSystem")?.as_deref());
        Ok(Arc::new(Self {
            style: options.keyword(vm, "style")?.unwrap_or(Width::Long),
            numeric: options.keyword(vm, "numeric")?.unwrap_or(Numeric::Always),
            numbers: Formatter::new(&locale, numbering, Settings::DEFAULT),
            locale,
        }))
    }

    fn resolved_options(&self) -> Field {
        record! {
            "locale": self.locale.tag(),
            "style": self.style,
            "numeric": self.numeric,
            "numberingSystem": self.numbers.numbering.name.as_str(),
        }
    }
}

impl RelativeTimeFormat {
    /// 18.5.2 PartitionRelativeTimePattern
    fn partition(&self, value: f64, unit: &'static str) -> Parts {
        let data = self.locale.data;
        let field = format!("fields/{unit}{}", self.style.suffix());
        if self.numeric == Numeric::Auto
            && value.fract() == 0.0
            && let Some(phrase) = data.get(&format!("{field}/relative/{}", value as i64))
        {
            return Parts::from_pattern(phrase, LITERAL, &[]);
        }
        let tense = if value.is_sign_negative() { "past" } else { "future" };
        let amount = Amount::from(value.abs());
        let pattern = data.plural(&format!("{field}/relativeTime/{tense}"), self.numbers.category(&amount).name());
        Parts::from_pattern(pattern.unwrap_or("{0}"), LITERAL, &[self.numbers.format(&amount).with_unit(unit)])
    }
}

/// 18.3.3 Intl.RelativeTimeFormat.prototype.format and 18.3.4 formatToParts
fn format<const AS_PARTS: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let format = service::this::<RelativeTimeFormat>(vm, args)?;
    let value = args.get(0).to_number(vm)?;
    let name = to_text(vm, args.get(1))?;
    if !value.is_finite() {
        return Err(vm.range_error("A relative time must be a finite number"));
    }
    let singular = name.strip_suffix('s').unwrap_or(&name);
    let unit = UNITS.into_iter().find(|&unit| unit == singular).ok_or_else(|| invalid(vm, "unit", &name))?;
    format.partition(value, unit).into_value(vm, AS_PARTS)
}
