//! Primitive values as text.

use std::fmt::Write;

use fanjet_runtime::{Chars, Value, Vm};

use super::layout::{LINE_WIDTH, more};

/// Longer strings are cut off.
const MAX_STRING_LENGTH: usize = 10_000;

/// Shorter strings are never split at their line breaks.
const MIN_SPLIT_LENGTH: usize = 17;

pub fn describe(vm: &mut Vm, value: Value, indent: usize) -> String {
    match value.as_string() {
        Some(string) => describe_string(string.chars(vm), indent),
        None if value.as_number().is_some_and(|number| number == 0.0 && number.is_sign_negative()) => "-0".into(),
        None => vm.describe(value),
    }
}

fn describe_string(chars: Chars, indent: usize) -> String {
    let shown: Vec<u16> = chars.iter().take(MAX_STRING_LENGTH).collect();
    let text = if shown.len() >= MIN_SPLIT_LENGTH && shown.len() + indent + 4 > LINE_WIDTH {
        let lines = shown.split_inclusive(|&unit| unit == u16::from(b'\n')).map(|line| quote(Chars::Utf16(line)));
        lines.collect::<Vec<_>>().join(&format!(" +\n{}", " ".repeat(indent + 2)))
    } else {
        quote(Chars::Utf16(&shown))
    };
    text + &more(chars.len() - shown.len(), "character").unwrap_or_default()
}

/// A string literal, in whichever quotes need no escapes.
pub fn quote(chars: Chars) -> String {
    let plain = chars.to_string();
    let is_free = |&quote: &char| !plain.contains(quote) && (quote != '`' || !plain.contains("${"));
    let quote = ['\'', '"', '`'].into_iter().find(is_free).unwrap_or('\'');
    let mut text = String::from(quote);
    for decoded in char::decode_utf16(chars.iter()) {
        _ = match decoded {
            Ok(c) if c == quote || c == '\\' => write!(text, "\\{c}"),
            Ok(c @ ('\u{8}'..='\n' | '\u{C}' | '\r')) => write!(text, "\\{}", char::from(b"btnvfr"[c as usize - 8])),
            Ok(c) if c.is_control() => write!(text, "\\x{:02X}", u32::from(c)),
            Ok(c) => text.write_char(c),
            Err(error) => write!(text, "\\u{:x}", error.unpaired_surrogate()),
        };
    }
    text.push(quote);
    text
}
