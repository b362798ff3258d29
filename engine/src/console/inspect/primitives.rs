//! Primitive values as text.

use std::fmt::Write;

use fanjet_runtime::{Chars, JsResult, JsString, Value, Vm};

use super::Inspector;
use super::layout::more;
use super::options::Compact;

/// Shorter strings are never split at their line breaks.
const MIN_SPLIT_LENGTH: usize = 17;

/// The most that an escape takes.
const BYTES_PER_UNIT: usize = "\\ud800".len();

pub fn style(value: Value) -> &'static str {
    match value {
        Value::UNDEFINED => "undefined",
        Value::NULL => "null",
        _ if value.is_number() => "number",
        _ if value.is_string() => "string",
        _ if value.is_bigint() => "bigint",
        _ if value.is_symbol() => "symbol",
        _ => "boolean",
    }
}

impl Inspector {
    pub(super) fn primitive(&self, vm: &mut Vm, value: Value) -> JsResult<String> {
        if let Some(string) = value.as_string() {
            return self.string(vm, string);
        }
        let text = match value.as_number() {
            Some(number) if number == 0.0 && number.is_sign_negative() => "-0".into(),
            _ if value.is_symbol() => vm.describe(value),
            _ => value.to_string(vm)?.to_string(),
        };
        let is_separated = self.options.numeric_separator && !value.is_symbol();
        let text = if is_separated { with_separators(text) } else { text };
        self.paint(vm, if value.is_bigint() { text + "n" } else { text }, style(value))
    }

    fn string(&self, vm: &mut Vm, string: JsString) -> JsResult<String> {
        let length = string.len().min(self.options.max_string_length);
        vm.ensure_room(length * BYTES_PER_UNIT)?;
        let shown: Vec<u16> = string.chars(vm).iter().take(length).collect();
        let is_split = self.options.compact != Compact::Tight
            && length >= MIN_SPLIT_LENGTH
            && length + self.indent + 4 > self.options.break_length;
        let mut text = String::new();
        for line in shown.split_inclusive(|&unit| is_split && unit == u16::from(b'\n')) {
            if !text.is_empty() {
                _ = write!(text, " +\n{}", " ".repeat(self.indent + 2));
            }
            text += &self.paint(vm, quote(Chars::Utf16(line)), "string")?;
            vm.ensure_room(text.len())?;
        }
        if shown.is_empty() {
            text = self.paint(vm, "''", "string")?;
        }
        Ok(text + &more(string.len() - length, "character").unwrap_or_default())
    }
}

/// A number with its digits in threes. Any other text, and a number with an exponent, stays as it is.
fn with_separators(text: String) -> String {
    let digits = text.trim_start_matches('-');
    if !digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return text;
    }
    let point = digits.find('.').unwrap_or(digits.len());
    let mut separated = String::from(&text[..text.len() - digits.len()]);
    for (index, digit) in digits.char_indices() {
        let starts_group = match index.checked_sub(point + 1) {
            Some(place) => place > 0 && place.is_multiple_of(3),
            None => index > 0 && index < point && (point - index).is_multiple_of(3),
        };
        if starts_group {
            separated.push('_');
        }
        separated.push(digit);
    }
    separated
}

/// A string literal, in whichever quotes need no escapes.
pub fn quote(chars: Chars) -> String {
    let plain = chars.to_string();
    let is_free = |&quote: &char| !plain.contains(quote) && (quote != '`' || !plain.contains("${"));
    let quote = ['\'', '"', '`'].into_iter().find(is_free).unwrap_or('\'');
    format!("{quote}{}{quote}", escape(chars.iter(), quote))
}

/// `text` as it would be between single quotes.
pub fn escaped(text: &str) -> String {
    escape(text.encode_utf16(), '\'')
}

fn escape(units: impl Iterator<Item = u16>, quote: char) -> String {
    let mut text = String::new();
    for decoded in char::decode_utf16(units) {
        _ = match decoded {
            Ok(c) if c == quote || c == '\\' => write!(text, "\\{c}"),
            Ok(c @ ('\u{8}'..='\n' | '\u{C}' | '\r')) => write!(text, "\\{}", char::from(b"btnvfr"[c as usize - 8])),
            Ok(c) if c.is_control() => write!(text, "\\x{:02X}", u32::from(c)),
            Ok(c) => text.write_char(c),
            Err(error) => write!(text, "\\u{:x}", error.unpaired_surrogate()),
        };
    }
    text
}
