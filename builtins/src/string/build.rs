//! The functions that make a string out of pieces.

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{Args, Chars, JsResult, JsString, StringBuilder, Value, Vm};

use super::this_string;

/// Padding and indentation are mostly shorter than this, and cheaper to write out than to link.
const SHORT_LENGTH: usize = 64;

/// 22.1.2.1 String.fromCharCode
pub fn from_char_code(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let [code] = args.values {
        let unit = code.to_int32(vm)? as u16;
        return Ok(vm.unit_string(unit).into());
    }
    let byte_of = |code: &Value| u8::try_from(code.as_int()?).ok();
    if args.values.iter().all(|code| byte_of(code).is_some()) {
        let string = vm.latin1_string_with(args.values.len(), |result| {
            for (place, byte) in result.iter_mut().zip(args.values.iter().filter_map(byte_of)) {
                *place = byte;
            }
        });
        return Ok(string.into());
    }
    let mut result = StringBuilder::with_capacity(args.values.len());
    for code in args.values {
        result.push_unit(code.to_int32(vm)? as u16);
    }
    Ok(result.finish(vm)?.into())
}

/// 22.1.2.2 String.fromCodePoint
pub fn from_code_point(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let mut result = StringBuilder::new();
    for code in args.values {
        let number = code.to_number(vm)?;
        if f64::from(number as u32) != number || number as u32 > char::MAX.into() {
            let number = vm.number_to_string(number);
            return Err(vm.range_error(format!("Invalid code point {number}")));
        }
        result.push_code_point(number as u32);
    }
    Ok(result.finish(vm)?.into())
}

/// 22.1.2.4 String.raw
pub fn raw(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let template = args.get(0).to_object(vm)?;
    let literals = template.get(vm, "raw")?.to_object(vm)?;
    let mut result = StringBuilder::new();
    for index in 0..literals.length_of_array_like(vm)? {
        vm.poll()?;
        if index > 0
            && let Some(substitution) = args.values.get(index as usize)
        {
            let substitution = substitution.to_string(vm)?;
            result.push_string(vm, substitution)?;
        }
        let literal = literals.get(vm, index)?.to_string(vm)?;
        result.push_string(vm, literal)?;
    }
    Ok(result.finish(vm)?.into())
}

/// 22.1.3.5 String.prototype.concat
pub fn concat(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let mut result = this_string(vm, args)?;
    for value in args.values {
        let piece = value.to_string(vm)?;
        result = result.concat(vm, piece)?;
    }
    Ok(result.into())
}

#[inline]
fn fill_with(target: &mut [u8], piece: &[u8]) {
    if let &[byte] = piece {
        return target.fill(byte);
    }
    for (place, &byte) in target.iter_mut().zip(piece.iter().cycle()) {
        *place = byte;
    }
}

/// `piece` over and over, cut off at `length`. A long result is a rope of doublings, which copies nothing yet.
fn repeated(vm: &mut Vm, mut piece: JsString, length: usize) -> JsResult<JsString> {
    if length <= SHORT_LENGTH {
        if let Chars::Latin1(bytes) = piece.chars(vm) {
            return Ok(vm.latin1_string_with(length, |result| fill_with(result, bytes)));
        }
        let mut units = [0; SHORT_LENGTH];
        for (place, unit) in units[..length].iter_mut().zip(piece.chars(vm).iter().cycle()) {
            *place = unit;
        }
        return Ok(vm.string_from_utf16(&units[..length]));
    }
    vm.check_string_length(length)?;
    let mut count = length / piece.len();
    let mut result = piece.substring(vm, 0..length % piece.len());
    while count > 0 {
        if count % 2 == 1 {
            result = piece.concat(vm, result)?;
        }
        count /= 2;
        if count > 0 {
            piece = piece.concat(vm, piece)?;
        }
    }
    Ok(result)
}

/// 22.1.3.17.1 StringPaddingBuiltinsImpl
pub fn pad<const AT_START: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let length = args.get(0).to_length(vm)? as usize;
    if length <= string.len() {
        return Ok(string.into());
    }
    let filler = match args.get(1).defined() {
        Some(filler) => filler.to_string(vm)?,
        None => vm.unit_string(b' '.into()),
    };
    Ok(padded::<AT_START>(vm, string, length, filler)?.into())
}

/// 22.1.3.17.2 StringPad
fn padded<const AT_START: bool>(vm: &mut Vm, string: JsString, length: usize, filler: JsString) -> JsResult<JsString> {
    if length <= string.len() || filler.is_empty() {
        return Ok(string);
    }
    let missing = length - string.len();
    if length <= SHORT_LENGTH
        && let (Chars::Latin1(text), Chars::Latin1(filler)) = (string.chars(vm), filler.chars(vm))
    {
        return Ok(vm.latin1_string_with(length, |result| {
            let (first, second) = result.split_at_mut(if AT_START { missing } else { text.len() });
            let (padding, rest) = if AT_START { (first, second) } else { (second, first) };
            fill_with(padding, filler);
            rest.copy_from_slice(text);
        }));
    }
    let padding = repeated(vm, filler, missing)?;
    if AT_START { padding.concat(vm, string) } else { string.concat(vm, padding) }
}

#[runtime_call(Effects::QUIET)]
fn string_pad_end(vm: &mut Vm, string: JsString, length: i32) -> JsResult<JsString> {
    let space = vm.unit_string(b' '.into());
    string_pad_end_with(vm, string, length, space)
}

#[runtime_call(Effects::QUIET)]
fn string_pad_end_with(vm: &mut Vm, string: JsString, length: i32, filler: JsString) -> JsResult<JsString> {
    padded::<false>(vm, string, length.max(0) as usize, filler)
}

#[runtime_call(Effects::QUIET)]
fn string_pad_start(vm: &mut Vm, string: JsString, length: i32) -> JsResult<JsString> {
    let space = vm.unit_string(b' '.into());
    string_pad_start_with(vm, string, length, space)
}

#[runtime_call(Effects::QUIET)]
fn string_pad_start_with(vm: &mut Vm, string: JsString, length: i32, filler: JsString) -> JsResult<JsString> {
    padded::<true>(vm, string, length.max(0) as usize, filler)
}

/// 22.1.3.18 String.prototype.repeat
pub fn repeat(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let count = args.get(0).to_number(vm)?;
    Ok(string_repeat(vm, string, count)?.into())
}

#[runtime_call(Effects::QUIET)]
fn string_repeat(vm: &mut Vm, string: JsString, count: f64) -> JsResult<JsString> {
    if count <= -1.0 || count == f64::INFINITY {
        let count = vm.number_to_string(count.trunc());
        return Err(vm.range_error(format!("Invalid count value: {count}")));
    }
    if string.is_empty() {
        return Ok(string);
    }
    repeated(vm, string, string.len().saturating_mul(count as usize))
}

/// B.2.2.2.1 CreateHTML
pub fn html(vm: &mut Vm, args: &Args, tag: &str, attribute: Option<&str>) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let mut result = StringBuilder::new();
    result.push_str(&format!("<{tag}"));
    if let Some(attribute) = attribute {
        result.push_str(&format!(" {attribute}=\""));
        for unit in args.get(0).to_string(vm)?.chars(vm).iter() {
            if unit == u16::from(b'"') {
                result.push_str("&quot;")
            } else {
                result.push_unit(unit)
            }
            result.poll(vm)?;
        }
        result.push('"');
    }
    result.push('>');
    result.push_string(vm, string)?;
    result.push_str(&format!("</{tag}>"));
    Ok(result.finish(vm)?.into())
}
