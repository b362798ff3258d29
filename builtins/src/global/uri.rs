//! Percent-encoding of URIs (19.2.6).

use std::fmt::Write;

use fanjet_runtime::{Chars, JsResult, StringBuilder, Value, Vm};

/// What separates the components of a URI, and so is left alone in a whole one.
pub const RESERVED: &[u8] = b";/?:@&=+$,#";
const MARKS: &[u8] = b"-_.!~*'()";
const MALFORMED: &str = "URI malformed";

/// Encode (19.2.6.5)
pub fn encode(vm: &mut Vm, value: Value, kept: &[u8]) -> JsResult<Value> {
    let text = value.to_string(vm)?;
    let text = text.chars(vm);
    let mut encoded = StringBuilder::new();
    for decoded in char::decode_utf16(text.iter()) {
        let character = decoded.map_err(|_| vm.uri_error(MALFORMED))?;
        for byte in character.encode_utf8(&mut [0; 4]).bytes() {
            if byte.is_ascii_alphanumeric() || MARKS.contains(&byte) || kept.contains(&byte) {
                encoded.push_unit(byte.into());
            } else {
                _ = write!(encoded, "%{byte:02X}");
            }
        }
        encoded.poll(vm)?;
    }
    encoded.finish(vm).map(Value::from)
}

/// The byte that `%XX` at `index` stands for.
fn escaped_byte(text: Chars<'_>, index: usize) -> Option<u8> {
    let digit = |offset: usize| char::from_u32(text.get(index + offset)?.into())?.to_digit(16);
    (text.get(index)? == u16::from(b'%')).then_some((digit(1)? * 16 + digit(2)?) as u8)
}

/// The character whose escaped UTF-8 starts at `index`.
fn escaped_character(text: Chars<'_>, index: usize) -> Option<char> {
    let mut bytes = [0; 4];
    let bytes = bytes.get_mut(..escaped_byte(text, index)?.leading_ones().max(1) as usize)?;
    for (offset, byte) in bytes.iter_mut().enumerate() {
        *byte = escaped_byte(text, index + 3 * offset)?;
    }
    std::str::from_utf8(bytes).ok()?.chars().next()
}

/// Decode (19.2.6.6)
pub fn decode(vm: &mut Vm, value: Value, kept: &[u8]) -> JsResult<Value> {
    let text = value.to_string(vm)?;
    let text = text.chars(vm);
    let mut decoded = StringBuilder::new();
    let mut index = 0;
    while let Some(unit) = text.get(index) {
        if unit != u16::from(b'%') || escaped_byte(text, index).is_some_and(|byte| kept.contains(&byte)) {
            decoded.push_unit(unit);
            index += 1;
        } else {
            let character = escaped_character(text, index).ok_or_else(|| vm.uri_error(MALFORMED))?;
            decoded.push(character);
            index += 3 * character.len_utf8();
        }
        decoded.poll(vm)?;
    }
    decoded.finish(vm).map(Value::from)
}
