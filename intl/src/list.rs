//! `Intl.ListFormat` (14).

use std::sync::Arc;

use fanjet_runtime::{
    Args, Definition, IteratorRecord, JsResult, Member, Standard, StringBuilder, Value, ValueList, Vm,
};

use crate::data::Bundle;
use crate::locale::{Resolved, locale_list};
use crate::options::{Options, Width};
use crate::parts::{LITERAL, Piece, pieces};
use crate::record::{Field, record};
use crate::service::{self, Service};

pub const DEFINITIONS: &[Definition] = &[
    service::constructor::<ListFormat>(),
    service::prototype::<ListFormat>(&[
        service::resolved_options::<ListFormat>(),
        Member::method("format", 1, format),
        Member::method("formatToParts", 1, format_to_parts),
        Member::tag("Intl.ListFormat"),
    ]),
];

keywords! {
    pub enum ListType { Conjunction = "conjunction", Disjunction = "disjunction", Unit = "unit" }
}

/// How a locale joins the elements of a list.
pub struct Joiner {
    language: &'static str,
    pair: &'static str,
    start: &'static str,
    middle: &'static str,
    end: &'static str,
}

impl Joiner {
    pub fn new(data: Bundle, list_type: ListType, width: Width) -> Self {
        let name = match list_type {
            ListType::Conjunction => "standard",
            ListType::Disjunction => "or",
            ListType::Unit => "unit",
        };
        let [pair, start, middle, end] = ["2", "start", "middle", "end"]
            .map(|place| data.get(&format!("lists/{name}{}/{place}", width.suffix())).unwrap_or("{0}, {1}"));
        Self { language: data.name().split('-').next().unwrap_or_default(), pair, start, middle, end }
    }

    /// The text and the elements of a list of `count`, in order. `last` is how the last element begins.
    pub fn layout(&self, count: usize, last: &str) -> impl Iterator<Item = Piece<'static>> + use<> {
        let Self { start, middle, .. } = *self;
        let closing = self.adapted(if count == 2 { self.pair } else { self.end }, last);
        // Each pattern is `before{0}between{1}after`, where `{1}` is the rest of the list.
        let patterns = (0..count.saturating_sub(1)).map(move |index| match index {
            _ if index + 2 == count => closing,
            0 => start,
            _ => middle,
        });
        let halves = patterns.map(|pattern| pattern.split_once("{1}").unwrap_or((pattern, "")));
        let heads = halves.clone().enumerate().flat_map(|(index, (head, _))| {
            pieces(head).map(move |piece| if let Piece::Argument(_) = piece { Piece::Argument(index) } else { piece })
        });
        heads.chain(count.checked_sub(1).map(Piece::Argument)).chain(halves.rev().flat_map(|(_, tail)| pieces(tail)))
    }

    /// Spanish and Hebrew spell a conjunction by the word that follows it.
    fn adapted(&self, pattern: &'static str, next: &str) -> &'static str {
        let next = next.to_lowercase();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| next.starts_with(prefix));
        match (self.language, pattern) {
            ("es", "{0} y {1}") if starts(&["i", "hi"]) && !starts(&["hia", "hie"]) => "{0} e {1}",
            ("es", "{0} o {1}") if starts(&["o", "ho", "8", "11 "]) || next == "11" => "{0} u {1}",
            ("he", "{0} ו{1}") if next.starts_with(|first| !('\u{591}'..='\u{5f4}').contains(&first)) => "{0} ו-{1}",
            _ => pattern,
        }
    }
}

struct ListFormat {
    locale: Resolved,
    list_type: ListType,
    style: Width,
    joiner: Joiner,
}

impl Service for ListFormat {
    const NAME: &str = "ListFormat";
    const CONSTRUCTOR: Standard = Standard::ListFormat;
    const PROTOTYPE: Standard = Standard::ListFormatPrototype;

    /// 14.1.1 Intl.ListFormat
    fn create(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Arc<Self>> {
        let locale = Resolved::new(&locale_list(vm, locales)?);
        let options = Options::strict(vm, options)?;
        options.matcher(vm)?;
        let list_type = options.keyword(vm, "type")?.unwrap_or(ListType::Conjunction);
        let style = options.keyword(vm, "style")?.unwrap_or(Width::Long);
        Ok(Arc::new(Self { joiner: Joiner::new(locale.data, list_type, style), locale, list_type, style }))
    }

    fn resolved_options(&self) -> Field {
        record! { "locale": self.locale.tag(), "type": self.list_type, "style": self.style }
    }
}

/// 14.5.5 StringListFromIterable
fn strings(vm: &mut Vm, iterable: Value) -> JsResult<ValueList> {
    let mut strings = ValueList::new();
    if !iterable.is_undefined() {
        IteratorRecord::of(vm, iterable)?.for_each(vm, |vm, element| {
            if !element.is_string() {
                return Err(vm.value_error(element, "is not a string"));
            }
            strings.push(vm, element);
            Ok(())
        })?;
    }
    Ok(strings)
}

/// 14.5.2 CreatePartsFromList, which hands each part to `visit` with its type.
fn partition(vm: &mut Vm, args: &Args, mut visit: impl FnMut(&mut Vm, &str, Value) -> JsResult<()>) -> JsResult<()> {
    let format = service::this::<ListFormat>(vm, args)?;
    let elements = strings(vm, args.get(0))?;
    let last = elements.last().and_then(|last| last.as_string()).unwrap_or(vm.empty_string());
    let last = last.chars(vm).slice(0..last.len().min(3)).to_string();
    for piece in format.joiner.layout(elements.len(), &last) {
        match piece {
            Piece::Argument(index) => visit(vm, "element", elements[index])?,
            Piece::Text(text) => {
                let text = vm.new_string(text);
                visit(vm, LITERAL, text.into())?;
            }
        }
        vm.poll()?;
    }
    Ok(())
}

/// 14.3.3 Intl.ListFormat.prototype.format
fn format(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let mut result = StringBuilder::new();
    partition(vm, args, |vm, _, text| {
        let text = text.to_string(vm)?;
        result.push_string(vm, text)
    })?;
    Ok(result.finish(vm)?.into())
}

/// 14.3.4 Intl.ListFormat.prototype.formatToParts
fn format_to_parts(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let result = vm.new_array();
    partition(vm, args, |vm, kind, text| {
        let kind = vm.atom(kind);
        let part = vm.new_object();
        part.create_data_property(vm, "type", kind)?;
        part.create_data_property(vm, "value", text)?;
        result.push(vm, part)
    })?;
    Ok(result.into())
}
