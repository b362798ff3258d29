//! Running a regular expression once, and the arrays that describe a match.

use std::sync::Arc;

use fanjet_regexp::{Flags, GroupName};
use fanjet_runtime::{Args, Gc, JsResult, JsString, Object, PropertyFlags, ShapeId, Trace, Value, ValueList, Vm};

use super::compiled::{Compiled, Match, search};
use super::{RegExp, this_object, this_regexp};

/// 22.2.7.2 RegExpBuiltinExec, short of making the array.
#[inline]
pub fn find(vm: &mut Vm, regexp: RegExp, found: &mut Match) -> JsResult<bool> {
    let last_index = regexp.last_index(vm)?;
    let resumes = regexp.flags(vm).intersects(Flags::GLOBAL | Flags::STICKY);
    let is_found = search(vm, regexp.compiled(vm), found, if resumes { last_index } else { 0 })?;
    if resumes {
        regexp.set_last_index(vm, if is_found { found.range().end } else { 0 })?;
    }
    Ok(is_found)
}

/// Calls `visit` with each match of a pristine global regular expression.
#[inline]
pub fn for_each_match(
    vm: &mut Vm,
    regexp: RegExp,
    subject: JsString,
    mut visit: impl FnMut(&mut Vm, &Match) -> JsResult<()>,
) -> JsResult<()> {
    let compiled = regexp.compiled(vm);
    let unicode = regexp.flags(vm).is_unicode();
    regexp.set_last_index(vm, 0)?;
    let found = &mut Match::new(subject);
    let mut from = 0;
    while search(vm, compiled, found, from)? {
        let range = found.range();
        from = if range.is_empty() { advance(vm, subject, range.end, unicode) } else { range.end };
        visit(vm, found)?;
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

/// The shape of a realm's match arrays.
#[derive(Trace)]
struct MatchShape(ShapeId);

fn builtin_exec(vm: &mut Vm, regexp: RegExp, subject: JsString) -> JsResult<Option<Object>> {
    let found = &mut Match::new(subject);
    let mut values = ValueList::new();
    if !find(vm, regexp, found)? {
        return Ok(None);
    }
    let compiled = regexp.compiled(vm);
    found.push_groups(vm, &mut values, 0);
    let array = *vm.new_array_from(&values);
    let groups = named_groups(vm, compiled, &values);
    let keys = [vm.names.index, vm.names.input, vm.names.groups];
    let shape = vm.realm_state(|vm| MatchShape(vm.extended_shape(array.shape(), &keys))).data(vm).0;
    array.extend_to(vm, shape, &[found.range().start.into(), subject.into(), groups]);
    if regexp.flags(vm).contains(Flags::HAS_INDICES) {
        let indices = indices(vm, compiled, found);
        array.insert(vm, vm.names.indices, indices, PropertyFlags::DEFAULT);
    }
    Ok(Some(array))
}

/// The `groups` object, which takes the value of each named group from `values`. Undefined if none has a name.
#[inline]
pub fn named_groups(vm: &mut Vm, compiled: Gc<Compiled>, values: &[Value]) -> Value {
    if compiled.data(vm).regex.names().is_empty() {
        return Value::UNDEFINED;
    }
    let regex = Arc::clone(&compiled.data(vm).regex);
    let object = vm.new_object_with_prototype(None);
    for GroupName { name, groups } in regex.names() {
        let value = groups.iter().find_map(|&group| values[group as usize].defined()).unwrap_or(Value::UNDEFINED);
        let key = vm.key(name);
        object.insert(vm, key, value, PropertyFlags::DEFAULT);
    }
    object.into()
}

/// 22.2.7.8 MakeMatchIndicesIndexPairArray
fn indices(vm: &mut Vm, compiled: Gc<Compiled>, found: &Match) -> Object {
    let mut pairs = ValueList::new();
    for index in 0..found.captures().group_count() {
        let pair =
            found.captures().group(index).map(|range| vm.new_array_from(&[range.start.into(), range.end.into()]));
        pairs.push(vm, pair.map_or(Value::UNDEFINED, Value::from));
    }
    let array = *vm.new_array_from(&pairs);
    let groups = named_groups(vm, compiled, &pairs);
    array.insert(vm, vm.names.groups, groups, PropertyFlags::DEFAULT);
    array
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
        Some(regexp) => find(vm, regexp, &mut Match::new(subject))?,
        None => generic_exec(vm, object, subject)?.is_some(),
    }))
}
