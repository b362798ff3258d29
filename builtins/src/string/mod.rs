//! `String` (22.1).

mod access;
mod build;
mod escape;
mod pattern;
pub mod search;
mod unicode;

use fanjet_runtime::{Args, Builtin, Definition, Intrinsic, JsResult, JsString, Member, Standard, Trace, Value, Vm};

pub use self::access::code_point;
use crate::support::{incompatible_receiver, receiver, step_result};

/// A method of Annex B that wraps the string in an HTML element.
macro_rules! html {
    ($name:literal, $tag:literal) => {
        Member::method($name, 0, |vm, args| build::html(vm, args, $tag, None))
    };
    ($name:literal, $tag:literal, $attribute:literal) => {
        Member::method($name, 1, |vm, args| build::html(vm, args, $tag, Some($attribute)))
    };
}

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::String,
        Builtin::constructor("String", 1, constructor).intrinsic(Intrinsic::StringConstructor),
        Standard::StringPrototype,
        &[
            Member::method("fromCharCode", 1, build::from_char_code).intrinsic(Intrinsic::StringFromCharCode),
            Member::method("fromCodePoint", 1, build::from_code_point),
            Member::method("raw", 1, build::raw),
        ],
    ),
    Definition::prototype(Standard::StringPrototype, Standard::String, PROTOTYPE)
        .created_by(|vm, prototype| vm.new_wrapper(prototype, vm.empty_string().into())),
    Definition::object(
        Standard::StringIteratorPrototype,
        &[Member::method("next", 0, next), Member::tag("String Iterator")],
    )
    .inherits(Standard::IteratorPrototype),
    Definition::extend(
        Standard::Global,
        &[Member::method("escape", 1, escape::escape), Member::method("unescape", 1, escape::unescape)],
    ),
];

const PROTOTYPE: &[Member] = &[
    Member::method("at", 1, access::at),
    Member::method("charAt", 1, access::char_at).intrinsic(Intrinsic::StringCharAt),
    Member::method("charCodeAt", 1, access::char_code_at).intrinsic(Intrinsic::StringCharCodeAt),
    Member::method("codePointAt", 1, access::code_point_at).intrinsic(Intrinsic::StringCodePointAt),
    Member::method("concat", 1, build::concat),
    Member::method("endsWith", 1, access::ends_with),
    Member::method("includes", 1, access::includes),
    Member::method("indexOf", 1, access::index_of),
    Member::method("isWellFormed", 0, unicode::is_well_formed),
    Member::method("lastIndexOf", 1, access::last_index_of),
    Member::method("localeCompare", 1, unicode::locale_compare),
    Member::method("match", 1, pattern::match_),
    Member::method("matchAll", 1, pattern::match_all),
    Member::method("normalize", 0, unicode::normalize),
    Member::method("padEnd", 1, build::pad::<false>),
    Member::method("padStart", 1, build::pad::<true>),
    Member::method("repeat", 1, build::repeat),
    Member::method("replace", 2, pattern::replace::<false>),
    Member::method("replaceAll", 2, pattern::replace::<true>),
    Member::method("search", 1, pattern::search),
    Member::method("slice", 2, access::slice),
    Member::method("split", 2, pattern::split),
    Member::method("startsWith", 1, access::starts_with),
    Member::method("substr", 2, access::substr),
    Member::method("substring", 2, access::substring),
    Member::method("toLocaleLowerCase", 0, unicode::change_case::<false>),
    Member::method("toLocaleUpperCase", 0, unicode::change_case::<true>),
    Member::method("toLowerCase", 0, unicode::change_case::<false>),
    Member::method("toString", 0, value_of),
    Member::method("toUpperCase", 0, unicode::change_case::<true>),
    Member::method("toWellFormed", 0, unicode::to_well_formed),
    Member::method("trim", 0, access::trim::<true, true>),
    Member::method("trimEnd", 0, access::trim::<false, true>),
    Member::method("trimStart", 0, access::trim::<true, false>),
    Member::method("valueOf", 0, value_of),
    Member::method("[Symbol.iterator]", 0, iterator),
    Member::alias("trimLeft", "trimStart"),
    Member::alias("trimRight", "trimEnd"),
    html!("anchor", "a", "name"),
    html!("big", "big"),
    html!("blink", "blink"),
    html!("bold", "b"),
    html!("fixed", "tt"),
    html!("fontcolor", "font", "color"),
    html!("fontsize", "font", "size"),
    html!("italics", "i"),
    html!("link", "a", "href"),
    html!("small", "small"),
    html!("strike", "strike"),
    html!("sub", "sub"),
    html!("sup", "sup"),
];

/// 22.1.1.1 String
fn constructor(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let called = args.new_target.is_undefined();
    let string = match args.values.first().map(|value| (value, value.as_symbol())) {
        None => vm.empty_string(),
        Some((_, Some(symbol))) if called => {
            let [open, close] = ["Symbol(", ")"].map(|text| vm.atom(text));
            open.concat(vm, symbol.description().unwrap_or(vm.empty_string()))?.concat(vm, close)?
        }
        Some((value, _)) => value.to_string(vm)?,
    };
    if called {
        return Ok(string.into());
    }
    let prototype = vm.prototype_from_constructor(args.new_target, Standard::StringPrototype)?;
    Ok(vm.new_wrapper(prototype, string.into()).into())
}

/// RequireObjectCoercible, on the receiver.
#[inline]
fn coercible_this(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if args.this.is_nullish() { Err(incompatible_receiver(vm, args)) } else { Ok(args.this) }
}

/// The receiver, converted to a string.
#[inline]
fn this_string(vm: &mut Vm, args: &Args) -> JsResult<JsString> {
    args.this.as_string().map_or_else(|| coercible_this(vm, args)?.to_string(vm), Ok)
}

/// 22.1.3.35.1 ThisStringValue
fn value_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Some(args.this.unwrapped()).filter(|value| value.is_string()).ok_or_else(|| incompatible_receiver(vm, args))
}

#[derive(Trace)]
struct StringIterator {
    string: JsString,
    position: usize,
}

/// 22.1.3.36 String.prototype\[Symbol.iterator]
fn iterator(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let prototype = vm.standard(Standard::StringIteratorPrototype);
    Ok(vm.new_data_object(prototype, StringIterator { string, position: 0 }).into())
}

/// 22.1.5.1.1 %StringIteratorPrototype%.next
fn next(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let iterator = receiver::<StringIterator>(vm, args)?;
    let StringIterator { string, position } = *iterator.data(vm);
    if position >= string.len() {
        return Ok(step_result(vm, None));
    }
    let end = position + code_point(string.chars(vm), position).1;
    iterator.data_mut(vm).position = end;
    let value = string.substring(vm, position..end).into();
    Ok(step_result(vm, Some(value)))
}
