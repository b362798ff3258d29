//! The methods of `String.prototype` that read, search and cut.

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{Args, JsResult, JsString, Value, Vm};

use super::search::{self, matches_at};
use super::this_string;
use crate::regexp::is_regexp;
use crate::support::{clamped_index, relative_index, relative_position};

/// The receiver and the first argument, if that is an index into it.
#[inline]
fn indexed(vm: &mut Vm, args: &Args) -> JsResult<Option<(JsString, usize)>> {
    let string = this_string(vm, args)?;
    let index = args.get(0).to_integer_or_infinity(vm)?;
    if !(0.0..string.len() as f64).contains(&index) {
        return Ok(None);
    }
    Ok(Some((string, index as usize)))
}

/// 22.1.3.1 String.prototype.at
pub fn at(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let unit = relative_position(vm, args.get(0), string.len())?.and_then(|index| string.unit_at(vm, index));
    Ok(unit.map_or(Value::UNDEFINED, |unit| vm.unit_string(unit).into()))
}

/// 22.1.3.2 String.prototype.charAt
pub fn char_at(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(match indexed(vm, args)? {
        Some((string, index)) => {
            let unit = string.chars(vm).at(index);
            vm.unit_string(unit).into()
        }
        None => vm.empty_string().into(),
    })
}

/// 22.1.3.3 String.prototype.charCodeAt
pub fn char_code_at(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(indexed(vm, args)?.map_or(Value::NAN, |(string, index)| Value::int(string.chars(vm).at(index).into())))
}

/// 22.1.3.4 String.prototype.codePointAt
pub fn code_point_at(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(indexed(vm, args)?
        .map_or(Value::UNDEFINED, |(string, index)| Value::int(string.chars(vm).code_point_at(index).0 as i32)))
}

/// The receiver and the string to look for, which must not be a regular expression.
fn plain_search(vm: &mut Vm, args: &Args) -> JsResult<(JsString, JsString)> {
    let string = this_string(vm, args)?;
    if is_regexp(vm, args.get(0))? {
        return Err(vm.type_error("The search string must not be a regular expression"));
    }
    Ok((string, args.get(0).to_string(vm)?))
}

/// An integer position, brought within `string`.
#[inline]
fn within(string: JsString, position: i32) -> usize {
    (position.max(0) as usize).min(string.len())
}

/// 22.1.3.7 String.prototype.endsWith
pub fn ends_with(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (string, needle) = plain_search(vm, args)?;
    let end = clamped_index(vm, args.get(1), string.len(), string.len())?;
    Ok(string_ends_with_at(vm, string, needle, end as i32).into())
}

#[runtime_call(Effects::COMPUTES)]
fn string_ends_with(vm: &mut Vm, string: JsString, needle: JsString) -> bool {
    string_ends_with_at(vm, string, needle, i32::MAX)
}

#[runtime_call(Effects::COMPUTES)]
fn string_ends_with_at(vm: &mut Vm, string: JsString, needle: JsString, end: i32) -> bool {
    let start = within(string, end).checked_sub(needle.len());
    start.is_some_and(|start| matches_at(string.chars(vm), needle.chars(vm), start))
}

/// 22.1.3.8 String.prototype.includes
pub fn includes(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (string, needle) = plain_search(vm, args)?;
    let from = clamped_index(vm, args.get(1), string.len(), 0)?;
    Ok(string_includes_from(vm, string, needle, from as i32).into())
}

#[runtime_call(Effects::COMPUTES)]
fn string_includes(vm: &mut Vm, string: JsString, needle: JsString) -> bool {
    string_includes_from(vm, string, needle, 0)
}

#[runtime_call(Effects::COMPUTES)]
fn string_includes_from(vm: &mut Vm, string: JsString, needle: JsString, from: i32) -> bool {
    string_index_of_from(vm, string, needle, from) >= 0
}

/// 22.1.3.24 String.prototype.startsWith
pub fn starts_with(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (string, needle) = plain_search(vm, args)?;
    let start = clamped_index(vm, args.get(1), string.len(), 0)?;
    Ok(string_starts_with_at(vm, string, needle, start as i32).into())
}

#[runtime_call(Effects::COMPUTES)]
fn string_starts_with(vm: &mut Vm, string: JsString, needle: JsString) -> bool {
    string_starts_with_at(vm, string, needle, 0)
}

#[runtime_call(Effects::COMPUTES)]
fn string_starts_with_at(vm: &mut Vm, string: JsString, needle: JsString, start: i32) -> bool {
    matches_at(string.chars(vm), needle.chars(vm), within(string, start))
}

/// 22.1.3.9 String.prototype.indexOf
pub fn index_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let needle = args.get(0).to_string(vm)?;
    let from = clamped_index(vm, args.get(1), string.len(), 0)?;
    Ok(Value::int(string_index_of_from(vm, string, needle, from as i32)))
}

#[runtime_call(Effects::COMPUTES)]
fn string_index_of(vm: &mut Vm, string: JsString, needle: JsString) -> i32 {
    string_index_of_from(vm, string, needle, 0)
}

#[runtime_call(Effects::COMPUTES)]
fn string_index_of_from(vm: &mut Vm, string: JsString, needle: JsString, from: i32) -> i32 {
    search::index_of(string.chars(vm), needle.chars(vm), within(string, from)).map_or(-1, |index| index as i32)
}

/// 22.1.3.11 String.prototype.lastIndexOf
pub fn last_index_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let needle = args.get(0).to_string(vm)?;
    let from = args.get(1).to_number(vm)?;
    let from = if from.is_nan() { i32::MAX } else { from as i32 };
    Ok(Value::int(string_last_index_of_from(vm, string, needle, from)))
}

#[runtime_call(Effects::COMPUTES)]
fn string_last_index_of(vm: &mut Vm, string: JsString, needle: JsString) -> i32 {
    string_last_index_of_from(vm, string, needle, i32::MAX)
}

#[runtime_call(Effects::COMPUTES)]
fn string_last_index_of_from(vm: &mut Vm, string: JsString, needle: JsString, from: i32) -> i32 {
    search::last_index_of(string.chars(vm), needle.chars(vm), within(string, from)).map_or(-1, |index| index as i32)
}

/// 22.1.3.22 String.prototype.slice
pub fn slice(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let start = relative_index(vm, args.get(0), string.len(), 0)?;
    let end = relative_index(vm, args.get(1), string.len(), string.len())?;
    Ok(string.substring(vm, start..end.max(start)).into())
}

/// 22.1.3.25 String.prototype.substring
pub fn substring(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let start = clamped_index(vm, args.get(0), string.len(), 0)?;
    let end = clamped_index(vm, args.get(1), string.len(), string.len())?;
    Ok(string.substring(vm, start.min(end)..start.max(end)).into())
}

/// B.2.2.1 String.prototype.substr
pub fn substr(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let start = relative_index(vm, args.get(0), string.len(), 0)?;
    let length = clamped_index(vm, args.get(1), string.len() - start, string.len() - start)?;
    Ok(string.substring(vm, start..start + length).into())
}

/// 22.1.3.32 String.prototype.trim, and `trimEnd` and `trimStart`
pub fn trim<const START: bool, const END: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    Ok(trimmed::<START, END>(vm, string).into())
}

/// 22.1.3.32.1 TrimString
#[inline]
fn trimmed<const START: bool, const END: bool>(vm: &mut Vm, string: JsString) -> JsString {
    let chars = string.chars(vm);
    let rest = if START { chars.trim_start() } else { chars };
    let start = chars.len() - rest.len();
    let length = if END { rest.trim_end().len() } else { rest.len() };
    string.substring(vm, start..start + length)
}

#[runtime_call(Effects::ALLOCATES)]
fn string_trim(vm: &mut Vm, string: JsString) -> JsString {
    trimmed::<true, true>(vm, string)
}

#[runtime_call(Effects::ALLOCATES)]
fn string_trim_end(vm: &mut Vm, string: JsString) -> JsString {
    trimmed::<false, true>(vm, string)
}

#[runtime_call(Effects::ALLOCATES)]
fn string_trim_start(vm: &mut Vm, string: JsString) -> JsString {
    trimmed::<true, false>(vm, string)
}
