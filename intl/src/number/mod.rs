//! `Intl.NumberFormat` (16), and `toLocaleString` of Number and BigInt.

mod amount;
mod digits;
mod formatter;
mod notation;
mod pattern;
mod settings;
mod symbols;
mod unit;

use std::sync::Arc;

use fanjet_builtins::incompatible_receiver;
use fanjet_runtime::{Args, Builtin, Definition, JsResult, Member, Standard, Value, Vm};

pub use self::amount::{Amount, Size};
pub use self::digits::{Digits, Limits, RoundingMode};
pub use self::formatter::Formatter;
pub use self::notation::{Notation, Scale, Scaled};
pub use self::settings::{Settings, Style, compact_display};
pub use self::symbols::Numbering;
pub use self::unit::{is_currency_code, simple_units};
use crate::cache;
use crate::locale::{Resolved, locale_list};
use crate::options::Options;
use crate::record::{Field, record};
use crate::service::{self, PlainCall, Service};

pub const DEFINITIONS: &[Definition] = &[
    service::constructor::<NumberFormat>(),
    service::prototype::<NumberFormat>(&[
        service::resolved_options::<NumberFormat>(),
        Member::method("formatToParts", 1, format_to_parts),
        Member::getter("format", |vm, args| service::bind::<NumberFormat>(vm, args, &FORMAT)),
        Member::method("formatRange", 2, format_range::<false>),
        Member::method("formatRangeToParts", 2, format_range::<true>),
        Member::tag("Intl.NumberFormat"),
    ]),
    Definition::extend(Standard::NumberPrototype, &[Member::method("toLocaleString", 0, number_to_locale_string)]),
    Definition::extend(Standard::BigIntPrototype, &[Member::method("toLocaleString", 0, bigint_to_locale_string)]),
];

struct NumberFormat {
    locale: Resolved,
    formatter: Formatter,
}

impl Service for NumberFormat {
    const NAME: &str = "NumberFormat";
    const CONSTRUCTOR: Standard = Standard::NumberFormat;
    const PROTOTYPE: Standard = Standard::NumberFormatPrototype;
    const PLAIN_CALL: PlainCall = PlainCall::Chains;

    /// 16.1.1 Intl.NumberFormat
    fn create(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Arc<Self>> {
        let requested = locale_list(vm, locales)?;
        let options = Options::coerced(vm, options)?;
        options.matcher(vm)?;
        let system = options.keyword_value(vm, "numberingSystem")?;
        let settings = Settings::read(vm, options)?;
        Ok(cache::by_request(vm, (requested, system, settings), |(requested, system, settings)| {
            let mut locale = Resolved::new(requested);
            let numbering = Numbering::resolve(&mut locale, system.as_deref());
            Self { formatter: Formatter::new(&locale, numbering, settings.clone()), locale }
        }))
    }

    fn resolved_options(&self) -> Field {
        let locale = record! { "locale": self.locale.tag(), "numberingSystem": self.formatter.numbering.name.as_str() };
        locale.and(self.formatter.settings.resolved())
    }
}

/// 16.5.2 Number Format Functions
static FORMAT: Builtin = Builtin::new("", 1, |vm, args| {
    let amount = Amount::of(vm, args.get(0))?;
    service::bound::<NumberFormat>(vm, args).formatter.format(&amount).into_value(vm, false)
});

/// 16.3.6 Intl.NumberFormat.prototype.formatToParts
fn format_to_parts(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let format = service::this::<NumberFormat>(vm, args)?;
    format.formatter.format(&Amount::of(vm, args.get(0))?).into_value(vm, true)
}

/// 16.3.4 Intl.NumberFormat.prototype.formatRange and 16.3.5 formatRangeToParts
fn format_range<const AS_PARTS: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let format = service::this::<NumberFormat>(vm, args)?;
    let [start, end] = range_arguments(vm, args)?;
    format.formatter.format_range(&start, &end).into_value(vm, AS_PARTS)
}

pub fn range_arguments(vm: &mut Vm, args: &Args) -> JsResult<[Amount; 2]> {
    let [start, end] = service::range_ends(vm, args)?;
    let ends = [Amount::of(vm, start)?, Amount::of(vm, end)?];
    if ends.iter().any(|amount| amount.size == Size::NotANumber) {
        return Err(vm.range_error("A range cannot start or end at NaN"));
    }
    Ok(ends)
}

/// 20.2.1 Number.prototype.toLocaleString
fn number_to_locale_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let number = args.this.unwrapped().as_number().ok_or_else(|| incompatible_receiver(vm, args))?;
    to_locale_string(vm, args, &number.into())
}

/// 20.3.1 BigInt.prototype.toLocaleString
fn bigint_to_locale_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let bigint = args.this.unwrapped().as_bigint().ok_or_else(|| incompatible_receiver(vm, args))?;
    let amount = Amount::of_bigint(vm, bigint)?;
    to_locale_string(vm, args, &amount)
}

fn to_locale_string(vm: &mut Vm, args: &Args, amount: &Amount) -> JsResult<Value> {
    let format = cache::by_arguments(vm, "toLocaleString", [args.get(0), args.get(1)], NumberFormat::create)?;
    format.formatter.format(amount).into_value(vm, false)
}
