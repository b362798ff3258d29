//! The methods of `String.prototype` that take a pattern: a string, or an object that does the work itself.

use fanjet_regexp::Flags;
use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{Args, Array, JsResult, JsString, PropertyKey, Value, ValueList, Vm};

use super::coercible_this;
use super::search::index_of;
use crate::regexp::{self, Found, RegExp, Replacer, is_regexp, split_limit};

/// A method of `RegExp.prototype` that a string delegates to.
#[derive(Clone, Copy)]
struct Protocol {
    symbol: PropertyKey,
    /// What a pristine regular expression has there.
    original: fn(&mut Vm, &Args) -> JsResult<Value>,
}

/// Calls the first argument's method with the receiver and `extra`, if it is an object that has one.
#[inline]
fn delegate(vm: &mut Vm, args: &Args, protocol: Protocol, extra: Option<Value>) -> JsResult<Option<Value>> {
    let this = coercible_this(vm, args)?;
    let pattern = args.get(0);
    if !pattern.is_object() {
        return Ok(None);
    }
    let arguments = &[this, extra.unwrap_or_default()][..1 + usize::from(extra.is_some())];
    if RegExp::pristine(vm, pattern).is_some() {
        return (protocol.original)(vm, &Args { this: pattern, values: arguments, ..*args }).map(Some);
    }
    let method = vm.get_cached(pattern, protocol.symbol)?;
    if method.is_nullish() {
        return Ok(None);
    }
    method.call(vm, pattern, arguments).map(Some)
}

/// Delegates to the first argument, or else to a regular expression that is made from it.
fn delegate_or_compile(vm: &mut Vm, args: &Args, protocol: Protocol, flags: Value) -> JsResult<Value> {
    if let Some(result) = delegate(vm, args, protocol, None)? {
        return Ok(result);
    }
    let string = args.this.to_string(vm)?;
    Value::from(regexp::create(vm, args.get(0), flags)?).invoke(vm, protocol.symbol, &[string.into()])
}

/// Refuses a first argument that is a regular expression without the `g` flag.
fn require_global(vm: &mut Vm, args: &Args) -> JsResult<()> {
    coercible_this(vm, args)?;
    let is_global = |regexp: RegExp| regexp.flags(vm).contains(Flags::GLOBAL);
    if !RegExp::pristine(vm, args.get(0)).is_some_and(is_global) && is_regexp(vm, args.get(0))? {
        let flags = args.get(0).get(vm, vm.names.flags)?;
        if flags.is_nullish() || !flags.to_string(vm)?.chars(vm).iter().any(|flag| flag == u16::from(b'g')) {
            let name = args.callee.initial_length_and_name(vm).1;
            return Err(vm.type_error(format!("{name} must be called with a global RegExp")));
        }
    }
    Ok(())
}

/// 22.1.3.13 String.prototype.match
pub fn match_(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    delegate_or_compile(vm, args, Protocol { symbol: vm.symbols.match_, original: regexp::match_ }, Value::UNDEFINED)
}

/// 22.1.3.14 String.prototype.matchAll
pub fn match_all(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    require_global(vm, args)?;
    let flags = vm.unit_string(b'g'.into()).into();
    delegate_or_compile(vm, args, Protocol { symbol: vm.symbols.match_all, original: regexp::match_all }, flags)
}

/// 22.1.3.21 String.prototype.search
pub fn search(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    delegate_or_compile(vm, args, Protocol { symbol: vm.symbols.search, original: regexp::search }, Value::UNDEFINED)
}

/// 22.1.3.19 String.prototype.replace and 22.1.3.20 replaceAll
pub fn replace<const ALL: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if ALL {
        require_global(vm, args)?;
    }
    if let Some(subject) = args.this.as_string()
        && let Some(regexp) = RegExp::pristine(vm, args.get(0))
        && (args.get(1).is_string() || args.get(1).is_callable())
    {
        return regexp::replace_plainly(vm, regexp, subject, args.get(1));
    }
    if let Some(result) =
        delegate(vm, args, Protocol { symbol: vm.symbols.replace, original: regexp::replace }, Some(args.get(1)))?
    {
        return Ok(result);
    }
    let string = args.this.to_string(vm)?;
    let needle = args.get(0).to_string(vm)?;
    let mut replacer = Replacer::new(vm, string, args.get(1))?;
    let mut from = 0;
    while let Some(position) = index_of(string.chars(vm), needle.chars(vm), from) {
        replacer.replace(vm, &Found::Values { matched: needle, position, groups: &[] }, Value::UNDEFINED)?;
        if !ALL {
            break;
        }
        from = position + needle.len().max(1);
    }
    replacer.finish(vm)
}

/// 22.1.3.23 String.prototype.split
pub fn split(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(result) =
        delegate(vm, args, Protocol { symbol: vm.symbols.split, original: regexp::split }, Some(args.get(1)))?
    {
        return Ok(result);
    }
    let string = args.this.to_string(vm)?;
    let limit = split_limit(vm, args.get(1))?;
    let separator = args.get(0).to_string(vm)?;
    if args.get(0).is_undefined() {
        return Ok(vm.new_array_from(&[string.into()][..limit.min(1)]).into());
    }
    Ok(split_up_to(vm, string, separator, limit)?.into())
}

#[runtime_call(Effects::QUIET)]
fn string_split(vm: &mut Vm, string: JsString, separator: JsString) -> JsResult<Array> {
    split_up_to(vm, string, separator, usize::MAX)
}

fn split_up_to(vm: &mut Vm, string: JsString, separator: JsString, limit: usize) -> JsResult<Array> {
    let mut pieces = ValueList::new();
    if separator.is_empty() {
        for unit in string.chars(vm).iter().take(limit) {
            let piece = vm.unit_string(unit);
            pieces.push(vm, piece);
            vm.poll()?;
        }
    } else {
        split_at(vm, string, separator, limit, &mut pieces)?;
    }
    Ok(vm.new_array_from(&pieces))
}

fn split_at(vm: &mut Vm, string: JsString, separator: JsString, limit: usize, pieces: &mut ValueList) -> JsResult<()> {
    let mut start = 0;
    while pieces.len() < limit && start <= string.len() {
        let end = index_of(string.chars(vm), separator.chars(vm), start).unwrap_or(string.len());
        let piece = string.substring(vm, start..end);
        pieces.push(vm, piece);
        start = end + separator.len();
        vm.poll()?;
    }
    Ok(())
}
