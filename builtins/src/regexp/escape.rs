//! Escaping text so that it can stand in a pattern, and a pattern so that it can stand between slashes.

use std::fmt::Write;

use fanjet_runtime::{Args, JsResult, JsString, StringBuilder, Value, Vm, is_whitespace};

/// 22.2.5.1 RegExp.escape
pub fn escape(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let text = args.get(0).as_string().ok_or_else(|| vm.value_error(args.get(0), "is not a string"))?;
    let mut result = StringBuilder::new();
    for decoded in char::decode_utf16(text.chars(vm).iter()) {
        _ = match decoded {
            Err(error) => write!(result, "\\u{:x}", error.unpaired_surrogate()),
            Ok(c) if "^$\\.*+?()[]{}|/".contains(c) => write!(result, "\\{c}"),
            Ok(c @ '\t'..='\r') => write!(result, "\\{}", char::from(b"tnvfr"[c as usize - '\t' as usize])),
            Ok(c) if !needs_code(c, result.is_empty()) => result.write_char(c),
            Ok(c @ ..='\u{FF}') => write!(result, "\\x{:02x}", u32::from(c)),
            Ok(c) => write!(result, "\\u{:04x}", u32::from(c)),
        };
        result.poll(vm)?;
    }
    Ok(result.finish(vm)?.into())
}

/// Whether `c` could join what stands before it into an escape, or has a meaning in some kind of class.
fn needs_code(c: char, is_first: bool) -> bool {
    (is_first && c.is_ascii_alphanumeric())
        || ",-=<>#&!%:;@~'`\"".contains(c)
        || u16::try_from(c).is_ok_and(is_whitespace)
}

/// 22.2.6.13.1 EscapeRegExpPattern
pub fn escape_source(vm: &mut Vm, source: JsString) -> JsResult<JsString> {
    if source.is_empty() {
        return Ok(vm.atom("(?:)"));
    }
    if !source.chars(vm).iter().any(|unit| matches!(unit, 0x0A | 0x0D | 0x2F | 0x2028 | 0x2029)) {
        return Ok(source);
    }
    let mut result = StringBuilder::with_capacity(source.len());
    let mut in_class = false;
    let mut after_backslash = false;
    for unit in source.chars(vm).iter() {
        let c = char::from_u32(unit.into()).unwrap_or_default();
        let escape = match c {
            '\n' => Some("n"),
            '\r' => Some("r"),
            '\u{2028}' => Some("u2028"),
            '\u{2029}' => Some("u2029"),
            '/' if !in_class => Some("/"),
            _ => None,
        };
        match escape {
            Some(escape) if after_backslash => result.push_str(escape),
            Some(escape) => _ = write!(result, "\\{escape}"),
            None => result.push_unit(unit),
        }
        if matches!(c, '[' | ']') && !after_backslash {
            in_class = c == '[';
        }
        after_backslash = c == '\\' && !after_backslash;
    }
    result.finish(vm)
}
