//! `RegExp` (22.2).
//!
//! The methods that strings delegate to follow the specification's observable steps, unless their receiver is
//! [pristine](RegExp::pristine). Then nothing could observe them, and they run the matcher directly.

mod escape;
mod exec;
mod legacy;
mod matching;
mod object;
mod replace;
mod split;

use fanjet_regexp::Flags;
pub use fanjet_runtime::regexp::RegExp;
use fanjet_runtime::{
    Args, Builtin, Definition, Intrinsic, JsResult, Member, Protector, Standard, StringBuilder, Value, Vm,
};

pub use self::matching::{match_, match_all, search};
pub use self::object::create;
pub use self::replace::{Found, Replacer, replace, replace_plainly};
pub use self::split::{split, split_limit};
use crate::support::{incompatible_receiver, this_object};

/// The properties that `flags` reads, in order.
const FLAG_NAMES: [(&str, Flags); 8] = [
    ("hasIndices", Flags::HAS_INDICES),
    ("global", Flags::GLOBAL),
    ("ignoreCase", Flags::IGNORE_CASE),
    ("multiline", Flags::MULTILINE),
    ("dotAll", Flags::DOT_ALL),
    ("unicode", Flags::UNICODE),
    ("unicodeSets", Flags::UNICODE_SETS),
    ("sticky", Flags::STICKY),
];

const fn flag_getter<const INDEX: usize>() -> Member {
    Member::getter(FLAG_NAMES[INDEX].0, |vm, args| {
        let regexp = regexp_or_prototype(vm, args)?;
        Ok(regexp.map_or(Value::UNDEFINED, |regexp| regexp.flags(vm).contains(FLAG_NAMES[INDEX].1).into()))
    })
}

const fn guard(name: &'static str) -> Member {
    Member::guard(name, Protector::RegExp)
}

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::RegExp,
        Builtin::constructor("RegExp", 2, constructor),
        Standard::RegExpPrototype,
        &[Member::method("escape", 1, escape::escape), Member::species(), guard("[Symbol.species]")],
    ),
    Definition::extend(Standard::RegExp, legacy::MEMBERS),
    Definition::prototype(Standard::RegExpPrototype, Standard::RegExp, PROTOTYPE),
    Definition::object(
        Standard::RegExpStringIteratorPrototype,
        &[Member::method("next", 0, matching::next), Member::tag("RegExp String Iterator")],
    )
    .inherits(Standard::IteratorPrototype),
];

const PROTOTYPE: &[Member] = &[
    Member::method("compile", 2, compile),
    Member::method("exec", 1, exec::exec).intrinsic(Intrinsic::RegExpExec),
    Member::method("test", 1, exec::test).intrinsic(Intrinsic::RegExpTest),
    Member::method("toString", 0, to_string),
    Member::method("[Symbol.match]", 1, matching::match_),
    Member::method("[Symbol.matchAll]", 1, matching::match_all),
    Member::method("[Symbol.replace]", 2, replace::replace),
    Member::method("[Symbol.search]", 1, matching::search),
    Member::method("[Symbol.split]", 2, split::split),
    Member::getter("flags", flags),
    Member::getter("source", source),
    flag_getter::<0>(),
    flag_getter::<1>(),
    flag_getter::<2>(),
    flag_getter::<3>(),
    flag_getter::<4>(),
    flag_getter::<5>(),
    flag_getter::<6>(),
    flag_getter::<7>(),
    guard("constructor"),
    guard("exec"),
    guard("flags"),
    guard("[Symbol.match]"),
    guard("[Symbol.matchAll]"),
    guard("[Symbol.replace]"),
    guard("[Symbol.search]"),
    guard("[Symbol.split]"),
    guard(FLAG_NAMES[0].0),
    guard(FLAG_NAMES[1].0),
    guard(FLAG_NAMES[2].0),
    guard(FLAG_NAMES[3].0),
    guard(FLAG_NAMES[4].0),
    guard(FLAG_NAMES[5].0),
    guard(FLAG_NAMES[6].0),
    guard(FLAG_NAMES[7].0),
];

/// 7.2.6 IsRegExp
pub fn is_regexp(vm: &mut Vm, value: Value) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    if RegExp::pristine(vm, value).is_some() {
        return Ok(true);
    }
    let matcher = object.get(vm, vm.symbols.match_)?;
    Ok(matcher.defined().map_or(RegExp::of(value).is_some(), Value::to_boolean))
}

/// 22.2.4.1 RegExp
fn constructor(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let pattern = args.get(0);
    let flags = args.get(1).defined();
    let like_regexp = is_regexp(vm, pattern)?;
    if args.new_target.is_undefined()
        && like_regexp
        && flags.is_none()
        && pattern.get(vm, vm.names.constructor)? == args.callee.into()
    {
        return Ok(pattern);
    }
    let (source, flags) = match RegExp::of(pattern) {
        Some(regexp) => (regexp.source(vm).into(), flags.unwrap_or_else(|| flag_letters(vm, regexp))),
        None if like_regexp => {
            let source = pattern.get(vm, vm.names.source)?;
            let flags = match flags {
                Some(flags) => flags,
                None => pattern.get(vm, vm.names.flags)?,
            };
            (source, flags)
        }
        None => (pattern, args.get(1)),
    };
    let prototype = vm.prototype_from_constructor(args.new_target, Standard::RegExpPrototype)?;
    let compiled = object::compile_values(vm, source, flags)?;
    Ok(RegExp::with_prototype(vm, prototype, compiled).into())
}

fn flag_letters(vm: &mut Vm, regexp: RegExp) -> Value {
    vm.new_string(&regexp.flags(vm).to_string()).into()
}

fn this_regexp(vm: &mut Vm, args: &Args) -> JsResult<RegExp> {
    RegExp::of(args.this).ok_or_else(|| incompatible_receiver(vm, args))
}

/// The receiver of a getter, which may also be `RegExp.prototype`.
fn regexp_or_prototype(vm: &mut Vm, args: &Args) -> JsResult<Option<RegExp>> {
    if vm.is_standard(args.this, Standard::RegExpPrototype) { Ok(None) } else { this_regexp(vm, args).map(Some) }
}

/// B.2.4.1 RegExp.prototype.compile
fn compile(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let regexp = this_regexp(vm, args)?;
    let compiled = match RegExp::of(args.get(0)) {
        Some(other) if args.get(1).is_undefined() => other.pattern(),
        Some(_) => return Err(vm.type_error("Flags cannot be given together with a RegExp")),
        None => object::compile_values(vm, args.get(0), args.get(1))?,
    };
    regexp.set_pattern(vm, compiled);
    regexp.set_last_index(vm, 0)?;
    Ok(args.this)
}

/// 22.2.6.4 get RegExp.prototype.flags
fn flags(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(regexp) = RegExp::pristine(vm, args.this) {
        return Ok(flag_letters(vm, regexp));
    }
    let object = this_object(vm, args)?;
    let mut flags = Flags::empty();
    for (name, flag) in FLAG_NAMES {
        flags.set(flag, object.get(vm, name)?.to_boolean());
    }
    Ok(vm.new_string(&flags.to_string()).into())
}

/// 22.2.6.13 get RegExp.prototype.source
fn source(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let source = regexp_or_prototype(vm, args)?.map_or(vm.empty_string(), |regexp| regexp.source(vm));
    Ok(escape::escape_source(vm, source)?.into())
}

/// The literal that makes such a regular expression. It reads no property.
pub fn regexp_text(vm: &mut Vm, regexp: RegExp) -> JsResult<String> {
    let source = escape::escape_source(vm, regexp.source(vm))?;
    Ok(format!("/{source}/{}", regexp.flags(vm)))
}

/// 22.2.6.17 RegExp.prototype.toString
fn to_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let mut result = StringBuilder::new();
    for key in [vm.names.source, vm.names.flags] {
        let part = object.get(vm, key)?.to_string(vm)?;
        result.push('/');
        result.push_string(vm, part)?;
    }
    Ok(result.finish(vm)?.into())
}
