//! The global `escape` and `unescape` of Annex B.

use std::fmt::Write;

use fanjet_runtime::{Args, JsResult, StringBuilder, Value, Vm};

/// B.2.1.1 escape
pub fn escape(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let mut result = StringBuilder::new();
    for unit in args.get(0).to_string(vm)?.chars(vm).iter() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() || b"@*_+-./".contains(&byte) => result.push_unit(unit),
            Ok(byte) => _ = write!(result, "%{byte:02X}"),
            Err(_) => _ = write!(result, "%u{unit:04X}"),
        }
        result.poll(vm)?;
    }
    Ok(result.finish(vm)?.into())
}

/// B.2.1.2 unescape
pub fn unescape(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let chars = args.get(0).to_string(vm)?;
    let chars = chars.chars(vm);
    let is = |index, byte: u8| chars.get(index) == Some(byte.into());
    let digit = |index| char::from_u32(chars.get(index)?.into())?.to_digit(16);
    let mut result = StringBuilder::new();
    let mut index = 0;
    while index < chars.len() {
        let digits = if is(index + 1, b'u') { index + 2..index + 6 } else { index + 1..index + 3 };
        let escaped = if is(index, b'%') {
            digits.clone().try_fold(0, |unit, at| Some(unit << 4 | digit(at)? as u16))
        } else {
            None
        };
        let (unit, next) = match escaped {
            Some(unit) => (unit, digits.end),
            None => (chars.at(index), index + 1),
        };
        result.push_unit(unit);
        index = next;
        result.poll(vm)?;
    }
    Ok(result.finish(vm)?.into())
}
