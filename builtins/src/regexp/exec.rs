//! Running a regular expression once, or over a whole string.

use fanjet_regexp::Flags;
use fanjet_runtime::regexp::Match;
use fanjet_runtime::{Args, JsResult, JsString, Object, Value, Vm};

use super::{RegExp, this_object, this_regexp};

/// 22.2.7.2 RegExpBuiltinExec, short of making the array.
#[inline]
pub fn find(vm: &mut Vm, regexp: RegExp, subject: JsString) -> JsResult<Option<Match>> {
    let last_index = regexp.last_index(vm)?;
    let resumes = regexp.flags(vm).intersects(Flags::GLOBAL | Flags::STICKY);
    let found = regexp.pattern().search(vm, subject, if resumes { last_index } else { 0 })?;
    if resumes {
        regexp.set_last_index(vm, found.map_or(0, |found| found.range().end))?;
    }
    Ok(found)
}

/// Calls `visit` with each match of a pristine global regular expression.
#[inline(always)]
pub fn for_each_match(
    vm: &mut Vm,
    regexp: RegExp,
    subject: JsString,
    mut visit: impl FnMut(&mut Vm, &Match) -> JsResult<()>,
) -> JsResult<()> {
    let pattern = regexp.pattern();
    let unicode = regexp.flags(vm).is_unicode();
    regexp.set_last_index(vm, 0)?;
    let mut from = 0;
    while let Some(found) = pattern.search(vm, subject, from)? {
        let range = found.range();
        from = if range.is_empty() { advance(vm, subject, range.end, unicode) } else { range.end };
        visit(vm, &found)?;
        vm.poll()?;
    }
    Ok(())
}

/// 22.2.7.3 AdvanceStringIndex
pub fn advance(vm: &mut Vm, subject: JsString, index: usize, unicode: bool) -> usize {
    index + if unicode && index < subject.len() { subject.chars(vm).code_point_at(index).1 } else { 1 }
}

/// Moves `lastIndex` on if `result` is an empty match. Returns the matched text.
pub fn step_past(vm: &mut Vm, regexp: Object, result: Object, subject: JsString, unicode: bool) -> JsResult<JsString> {
    let matched = result.get(vm, 0_u32)?.to_string(vm)?;
    if matched.is_empty() {
        let index = regexp.get(vm, vm.names.last_index)?.to_length(vm)?;
        let next = advance(vm, subject, index as usize, unicode);
        regexp.set(vm, vm.names.last_index, next)?;
    }
    vm.poll()?;
    Ok(matched)
}

/// The `flags` property, as text and as the flags that appear in it.
pub fn read_flags(vm: &mut Vm, regexp: Object) -> JsResult<(JsString, Flags)> {
    let letters = regexp.get(vm, vm.names.flags)?.to_string(vm)?;
    Ok((letters, letters.chars(vm).iter().filter_map(|letter| Flags::parse([letter])).collect()))
}

/// 22.2.7.1 RegExpExec
pub fn generic_exec(vm: &mut Vm, object: Object, subject: JsString) -> JsResult<Option<Object>> {
    if let Some(regexp) = RegExp::pristine(vm, object.into()) {
        return builtin_exec(vm, regexp, subject);
    }
    match (object.get(vm, vm.names.exec)?.as_function(), RegExp::of(object.into())) {
        (Some(exec), _) => {
            let result = exec.call(vm, object, &[subject.into()])?;
            if result.is_null() { Ok(None) } else { result.require_object(vm).map(Some) }
        }
        (None, Some(regexp)) => builtin_exec(vm, regexp, subject),
        (None, None) => Err(vm.value_error(object, "is not a RegExp")),
    }
}

fn builtin_exec(vm: &mut Vm, regexp: RegExp, subject: JsString) -> JsResult<Option<Object>> {
    Ok(find(vm, regexp, subject)?.map(|found| *found.to_array(vm)))
}

/// 22.2.6.2 RegExp.prototype.exec
pub fn exec(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let regexp = this_regexp(vm, args)?;
    let subject = args.get(0).to_string(vm)?;
    Ok(builtin_exec(vm, regexp, subject)?.map_or(Value::NULL, Value::from))
}

/// 22.2.6.16 RegExp.prototype.test
pub fn test(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let subject = args.get(0).to_string(vm)?;
    Ok(Value::from(match RegExp::pristine(vm, args.this) {
        Some(regexp) => find(vm, regexp, subject)?.is_some(),
        None => generic_exec(vm, object, subject)?.is_some(),
    }))
}
