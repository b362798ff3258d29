//! `String` (22.1).

mod access;
mod build;
mod escape;
mod iterator;
mod pattern;
pub mod search;
mod unicode;

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{
    Args, Builtin, Definition, Intrinsic, JsResult, JsString, Member, Protector, Standard, StringIntrinsic, Value, Vm,
};

pub use self::unicode::in_case;
use crate::support::incompatible_receiver;

/// A method of Annex B that wraps the string in an HTML element.
macro_rules! html {
    ($name:literal, $tag:literal) => {
        Member::method($name, 0, |vm, args| build::html(vm, args, $tag, None))
    };
    ($name:literal, $tag:literal, $attribute:literal) => {
        Member::method($name, 1, |vm, args| build::html(vm, args, $tag, Some($attribute)))
    };
}

const fn inlined(method: Member, intrinsic: StringIntrinsic) -> Member {
    method.intrinsic(Intrinsic::String(intrinsic))
}

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::String,
        Builtin::constructor("String", 1, constructor)
            .intrinsic(Intrinsic::String(StringIntrinsic::Constructor))
            .direct(const { &[&STRING_OF] }),
        Standard::StringPrototype,
        &[
            inlined(Member::method("fromCharCode", 1, build::from_char_code), StringIntrinsic::FromCharCode),
            inlined(Member::method("fromCodePoint", 1, build::from_code_point), StringIntrinsic::FromCodePoint),
            Member::method("raw", 1, build::raw),
        ],
    ),
    Definition::prototype(Standard::StringPrototype, Standard::String, PROTOTYPE)
        .created_by(|vm, prototype| vm.new_wrapper(prototype, vm.empty_string().into())),
    iterator::PROTOTYPE,
    Definition::extend(Standard::Helpers, iterator::HELPERS),
    Definition::extend(Standard::IteratorPrototype, &[iterator::NO_RETURN]),
    Definition::extend(Standard::ObjectPrototype, &[iterator::NO_RETURN]),
    Definition::extend(
        Standard::Global,
        &[Member::method("escape", 1, escape::escape), Member::method("unescape", 1, escape::unescape)],
    ),
];

const PROTOTYPE: &[Member] = &[
    inlined(Member::method("at", 1, access::at), StringIntrinsic::At),
    inlined(Member::method("charAt", 1, access::char_at), StringIntrinsic::CharAt),
    inlined(Member::method("charCodeAt", 1, access::char_code_at), StringIntrinsic::CharCodeAt),
    inlined(Member::method("codePointAt", 1, access::code_point_at), StringIntrinsic::CodePointAt),
    inlined(Member::method("concat", 1, build::concat), StringIntrinsic::Concat),
    inlined(Member::method("endsWith", 1, access::ends_with), StringIntrinsic::EndsWith)
        .direct(const { &[&access::STRING_ENDS_WITH, &access::STRING_ENDS_WITH_AT] }),
    Member::method("includes", 1, access::includes)
        .direct(const { &[&access::STRING_INCLUDES, &access::STRING_INCLUDES_FROM] }),
    Member::method("indexOf", 1, access::index_of)
        .direct(const { &[&access::STRING_INDEX_OF, &access::STRING_INDEX_OF_FROM] }),
    Member::method("isWellFormed", 0, unicode::is_well_formed),
    Member::method("lastIndexOf", 1, access::last_index_of)
        .direct(const { &[&access::STRING_LAST_INDEX_OF, &access::STRING_LAST_INDEX_OF_FROM] }),
    inlined(Member::method("match", 1, pattern::match_), StringIntrinsic::Match),
    Member::method("matchAll", 1, pattern::match_all),
    Member::method("normalize", 0, unicode::normalize),
    Member::method("padEnd", 1, build::pad::<false>)
        .direct(const { &[&build::STRING_PAD_END, &build::STRING_PAD_END_WITH] }),
    Member::method("padStart", 1, build::pad::<true>)
        .direct(const { &[&build::STRING_PAD_START, &build::STRING_PAD_START_WITH] }),
    Member::method("repeat", 1, build::repeat).direct(const { &[&build::STRING_REPEAT] }),
    Member::method("replace", 2, pattern::replace::<false>),
    Member::method("replaceAll", 2, pattern::replace::<true>),
    Member::method("search", 1, pattern::search),
    inlined(Member::method("slice", 2, access::slice), StringIntrinsic::Slice),
    Member::method("split", 2, pattern::split).direct(const { &[&pattern::STRING_SPLIT] }),
    inlined(Member::method("startsWith", 1, access::starts_with), StringIntrinsic::StartsWith)
        .direct(const { &[&access::STRING_STARTS_WITH, &access::STRING_STARTS_WITH_AT] }),
    inlined(Member::method("substr", 2, access::substr), StringIntrinsic::Substr),
    inlined(Member::method("substring", 2, access::substring), StringIntrinsic::Substring),
    Member::method("toLowerCase", 0, unicode::change_case::<false>).direct(const { &[&unicode::STRING_TO_LOWER_CASE] }),
    inlined(Member::method("toString", 0, value_of), StringIntrinsic::ValueOf),
    Member::method("toUpperCase", 0, unicode::change_case::<true>).direct(const { &[&unicode::STRING_TO_UPPER_CASE] }),
    Member::method("toWellFormed", 0, unicode::to_well_formed),
    Member::method("trim", 0, access::trim::<true, true>).direct(const { &[&access::STRING_TRIM] }),
    Member::method("trimEnd", 0, access::trim::<false, true>).direct(const { &[&access::STRING_TRIM_END] }),
    Member::method("trimStart", 0, access::trim::<true, false>).direct(const { &[&access::STRING_TRIM_START] }),
    inlined(Member::method("valueOf", 0, value_of), StringIntrinsic::ValueOf),
    inlined(Member::method("[Symbol.iterator]", 0, iterator::create), StringIntrinsic::Iterator),
    Member::guard("[Symbol.iterator]", Protector::StringIteration),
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

#[runtime_call(Effects::ALLOCATES)]
fn string_of(vm: &mut Vm, _this: Value, value: Value) -> Option<JsString> {
    value.as_string().or_else(|| Some(vm.number_to_string(value.as_number()?)))
}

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

pub const WITHOUT_INTL: Definition = Definition::extend(
    Standard::StringPrototype,
    &[
        Member::method("localeCompare", 1, unicode::locale_compare)
            .direct(const { &[&unicode::STRING_LOCALE_COMPARE] }),
        Member::method("toLocaleLowerCase", 0, unicode::change_locale_case::<false>),
        Member::method("toLocaleUpperCase", 0, unicode::change_locale_case::<true>),
    ],
);

/// The receiver, converted to a string.
#[inline]
pub fn this_string(vm: &mut Vm, args: &Args) -> JsResult<JsString> {
    args.this.as_string().map_or_else(|| coercible_this(vm, args)?.to_string(vm), Ok)
}

/// 22.1.3.35.1 ThisStringValue
fn value_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Some(args.this.unwrapped()).filter(|value| value.is_string()).ok_or_else(|| incompatible_receiver(vm, args))
}
