//! What `match`, `matchAll` and `search` delegate to.

use fanjet_regexp::Flags;
use fanjet_runtime::{Args, JsResult, JsString, Object, Standard, Trace, Value, ValueList, Vm};

use super::exec::{advance, find, for_each_match, generic_exec, read_flags, step_past};
use super::{RegExp, this_object};
use crate::support::{receiver, step_result};

/// 22.2.6.8 RegExp.prototype\[Symbol.match]
pub fn match_(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let subject = args.get(0).to_string(vm)?;
    let pristine = RegExp::pristine(vm, args.this);
    let flags = match pristine {
        Some(regexp) => regexp.flags(vm),
        None => read_flags(vm, object)?.1,
    };
    if !flags.contains(Flags::GLOBAL) {
        return Ok(generic_exec(vm, object, subject)?.map_or(Value::NULL, Value::from));
    }
    let mut matches = ValueList::new();
    if let Some(regexp) = pristine {
        for_each_match(vm, regexp, subject, |vm, found| {
            let matched = subject.substring(vm, found.range());
            matches.push(vm, matched);
            Ok(())
        })?;
    } else {
        object.set(vm, vm.names.last_index, Value::int(0))?;
        while let Some(result) = generic_exec(vm, object, subject)? {
            let matched = step_past(vm, object, result, subject, flags.is_unicode())?;
            matches.push(vm, matched);
        }
    }
    Ok(if matches.is_empty() { Value::NULL } else { vm.new_array_from(&matches).into() })
}

/// 22.2.6.12 RegExp.prototype\[Symbol.search]
pub fn search(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let subject = args.get(0).to_string(vm)?;
    if let Some(regexp) = RegExp::pristine(vm, args.this) {
        let found = regexp.pattern().search(vm, subject, 0)?;
        return Ok(found.map_or(Value::int(-1), |found| found.range().start.into()));
    }
    let replace_last_index = |vm: &mut Vm, wanted: Value| {
        let previous = object.get(vm, vm.names.last_index)?;
        if !previous.same_value(vm, wanted) {
            object.set(vm, vm.names.last_index, wanted)?;
        }
        Ok(previous)
    };
    let previous = replace_last_index(vm, Value::int(0))?;
    let result = generic_exec(vm, object, subject)?;
    replace_last_index(vm, previous)?;
    result.map_or(Ok(Value::int(-1)), |result| result.get(vm, vm.names.index))
}

#[derive(Clone, Copy, Trace)]
struct MatchIterator {
    /// Absent once it is done.
    regexp: Option<Object>,
    subject: JsString,
    flags: Flags,
}

/// 22.2.6.9 RegExp.prototype\[Symbol.matchAll]
pub fn match_all(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let subject = args.get(0).to_string(vm)?;
    let (copy, flags) = match RegExp::pristine(vm, args.this) {
        Some(regexp) => (Value::from(regexp.duplicate(vm)).require_object(vm)?, regexp.flags(vm)),
        None => {
            let constructor = object.species_constructor(vm, Standard::RegExp)?;
            let (letters, flags) = read_flags(vm, object)?;
            (constructor.construct(vm, &[args.this, letters.into()], constructor)?, flags)
        }
    };
    let last_index = object.get(vm, vm.names.last_index)?.to_length(vm)?;
    copy.set(vm, vm.names.last_index, last_index)?;
    let prototype = vm.standard(Standard::RegExpStringIteratorPrototype);
    Ok(vm.new_data_object(prototype, MatchIterator { regexp: Some(copy), subject, flags }).into())
}

/// 22.2.9.2.1 %RegExpStringIteratorPrototype%.next
pub fn next(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let iterator = receiver::<MatchIterator>(vm, args)?;
    let MatchIterator { regexp: Some(regexp), subject, flags } = *iterator.data(vm) else {
        return Ok(step_result(vm, None));
    };
    if flags.contains(Flags::GLOBAL)
        && let Some(regexp) = RegExp::pristine(vm, regexp.into())
    {
        let Some(found) = find(vm, regexp, subject)? else {
            iterator.data_mut(vm).regexp = None;
            return Ok(step_result(vm, None));
        };
        if found.range().is_empty() {
            let index = regexp.last_index(vm)?;
            let next = advance(vm, subject, index, flags.is_unicode());
            regexp.set_last_index(vm, next)?;
        }
        let array = found.to_array(vm);
        return Ok(step_result(vm, Some(array.into())));
    }
    let result = generic_exec(vm, regexp, subject)?;
    match result {
        Some(result) if flags.contains(Flags::GLOBAL) => {
            _ = step_past(vm, regexp, result, subject, flags.is_unicode())?
        }
        _ => iterator.data_mut(vm).regexp = None,
    }
    Ok(step_result(vm, result.map(Value::from)))
}
