//! The methods of `String.prototype` that read, search and cut.

use fanjet_runtime::{Args, Chars, JsResult, JsString, Value, Vm};

use super::search::{self, matches_at};
use super::this_string;
use crate::regexp::is_regexp;
use crate::support::{clamped_index, relative_index, relative_position};

/// The code point at `index`, which is in bounds, and its length in code units (11.1.4 CodePointAt).
#[inline]
pub fn code_point(chars: Chars, index: usize) -> (u32, usize) {
    match (u32::from(chars.at(index)), chars.get(index + 1).map(u32::from)) {
        (lead @ 0xD800..0xDC00, Some(trail @ 0xDC00..0xE000)) => (0x1_0000 + ((lead & 0x3FF) << 10 | trail & 0x3FF), 2),
        (unit, _) => (unit, 1),
    }
}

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
        .map_or(Value::UNDEFINED, |(string, index)| Value::int(code_point(string.chars(vm), index).0 as i32)))
}

/// The receiver and the string to look for, which must not be a regular expression.
fn plain_search(vm: &mut Vm, args: &Args) -> JsResult<(JsString, JsString)> {
    let string = this_string(vm, args)?;
    if is_regexp(vm, args.get(0))? {
        return Err(vm.type_error("The search string must not be a regular expression"));
    }
    Ok((string, args.get(0).to_string(vm)?))
}

/// 22.1.3.7 String.prototype.endsWith
pub fn ends_with(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (string, needle) = plain_search(vm, args)?;
    let start = clamped_index(vm, args.get(1), string.len(), string.len())?.checked_sub(needle.len());
    Ok(start.is_some_and(|start| matches_at(string.chars(vm), needle.chars(vm), start)).into())
}

/// 22.1.3.8 String.prototype.includes
pub fn includes(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (string, needle) = plain_search(vm, args)?;
    let from = clamped_index(vm, args.get(1), string.len(), 0)?;
    Ok(search::index_of(string.chars(vm), needle.chars(vm), from).is_some().into())
}

/// 22.1.3.24 String.prototype.startsWith
pub fn starts_with(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (string, needle) = plain_search(vm, args)?;
    let start = clamped_index(vm, args.get(1), string.len(), 0)?;
    Ok(matches_at(string.chars(vm), needle.chars(vm), start).into())
}

/// 22.1.3.9 String.prototype.indexOf
pub fn index_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let needle = args.get(0).to_string(vm)?;
    let from = clamped_index(vm, args.get(1), string.len(), 0)?;
    Ok(Value::int(search::index_of(string.chars(vm), needle.chars(vm), from).map_or(-1, |index| index as i32)))
}

/// 22.1.3.11 String.prototype.lastIndexOf
pub fn last_index_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let needle = args.get(0).to_string(vm)?;
    let from = args.get(1).to_number(vm)?;
    let from = if from.is_nan() { usize::MAX } else { from as usize };
    Ok(Value::int(search::last_index_of(string.chars(vm), needle.chars(vm), from).map_or(-1, |index| index as i32)))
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

/// 22.1.3.32.1 TrimString
pub fn trim<const START: bool, const END: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let chars = string.chars(vm);
    let rest = if START { chars.trim_start() } else { chars };
    let start = chars.len() - rest.len();
    let length = if END { rest.trim_end().len() } else { rest.len() };
    Ok(string.substring(vm, start..start + length).into())
}
