//! Percent-encoding of URIs (19.2.6).

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{Args, Chars, JsResult, JsString, StringBuilder, Value, Vm};

/// A set of ASCII characters, with a bit for each.
#[derive(Clone, Copy)]
struct AsciiSet(u128);

impl AsciiSet {
    const EMPTY: Self = Self(0);

    const fn with(self, members: &[u8]) -> Self {
        match members {
            [first, rest @ ..] => Self(self.0 | 1 << *first).with(rest),
            [] => self,
        }
    }

    #[inline]
    fn contains(self, unit: u16) -> bool {
        unit < 0x80 && self.0 >> unit & 1 != 0
    }
}

/// What separates the components of a URI, and so is left alone in a whole one.
const RESERVED: &[u8] = b";/?:@&=+$,#";
const UNRESERVED: AsciiSet = AsciiSet::EMPTY
    .with(b"abcdefghijklmnopqrstuvwxyz")
    .with(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    .with(b"0123456789-_.!~*'()");
const MALFORMED: &str = "URI malformed";

/// The body of the function whose work on a string is `convert`.
pub fn on_argument(
    vm: &mut Vm,
    args: &Args,
    convert: fn(&mut Vm, Value, JsString) -> JsResult<JsString>,
) -> JsResult<Value> {
    let text = args.get(0).to_string(vm)?;
    Ok(convert(vm, args.this, text)?.into())
}

/// 19.2.6.1
#[runtime_call(Effects::QUIET)]
pub fn decode_uri(vm: &mut Vm, _: Value, text: JsString) -> JsResult<JsString> {
    decode(vm, text, const { AsciiSet::EMPTY.with(RESERVED) })
}

/// 19.2.6.2
#[runtime_call(Effects::QUIET)]
pub fn decode_uri_component(vm: &mut Vm, _: Value, text: JsString) -> JsResult<JsString> {
    decode(vm, text, AsciiSet::EMPTY)
}

/// 19.2.6.3
#[runtime_call(Effects::QUIET)]
pub fn encode_uri(vm: &mut Vm, _: Value, text: JsString) -> JsResult<JsString> {
    encode(vm, text, const { UNRESERVED.with(RESERVED) })
}

/// 19.2.6.4
#[runtime_call(Effects::QUIET)]
pub fn encode_uri_component(vm: &mut Vm, _: Value, text: JsString) -> JsResult<JsString> {
    encode(vm, text, UNRESERVED)
}

/// Copies the code units from `start` on to `result`, until one is not `is_plain`. Gives its index.
#[inline]
fn copy_run(result: &mut StringBuilder, text: Chars<'_>, start: usize, is_plain: impl Fn(u16) -> bool) -> usize {
    let end = (start..text.len()).find(|&index| !is_plain(text.at(index))).unwrap_or(text.len());
    if end > start {
        result.push_chars(text.slice(start..end));
    }
    end
}

/// Encode (19.2.6.5)
fn encode(vm: &mut Vm, string: JsString, kept: AsciiSet) -> JsResult<JsString> {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    let text = string.chars(vm);
    if text.iter().all(|unit| kept.contains(unit)) {
        return Ok(string);
    }
    let mut encoded = StringBuilder::new();
    let mut index = 0;
    loop {
        index = copy_run(&mut encoded, text, index, |unit| kept.contains(unit));
        if index == text.len() {
            return encoded.finish(vm);
        }
        let (code_point, length) = text.code_point_at(index);
        let character = char::from_u32(code_point).ok_or_else(|| vm.uri_error(MALFORMED))?;
        for byte in character.encode_utf8(&mut [0; 4]).bytes().map(usize::from) {
            encoded.push_chars(Chars::Latin1(&[b'%', DIGITS[byte / 16], DIGITS[byte % 16]]));
        }
        index += length;
        encoded.poll(vm)?;
    }
}

/// The byte that `%XX` at `index` stands for.
#[inline]
fn escaped_byte(text: Chars<'_>, index: usize) -> Option<u8> {
    let digit = |offset: usize| char::from_u32(text.get(index + offset)?.into())?.to_digit(16);
    (text.get(index)? == u16::from(b'%')).then_some((digit(1)? * 16 + digit(2)?) as u8)
}

/// The character whose escaped UTF-8 starts at `index`.
fn escaped_character(text: Chars<'_>, index: usize) -> Option<char> {
    let first = escaped_byte(text, index)?;
    if first.is_ascii() {
        return Some(first.into());
    }
    let mut bytes = [0; 4];
    let bytes = bytes.get_mut(..first.leading_ones() as usize)?;
    for (offset, byte) in bytes.iter_mut().enumerate() {
        *byte = escaped_byte(text, index + 3 * offset)?;
    }
    std::str::from_utf8(bytes).ok()?.chars().next()
}

/// Decode (19.2.6.6)
fn decode(vm: &mut Vm, string: JsString, kept: AsciiSet) -> JsResult<JsString> {
    let is_plain = |unit| unit != u16::from(b'%');
    let text = string.chars(vm);
    if text.iter().all(is_plain) {
        return Ok(string);
    }
    let mut decoded = StringBuilder::new();
    let mut index = 0;
    loop {
        index = copy_run(&mut decoded, text, index, is_plain);
        if index == text.len() {
            return decoded.finish(vm);
        }
        let character = escaped_character(text, index).ok_or_else(|| vm.uri_error(MALFORMED))?;
        let end = index + 3 * character.len_utf8();
        if character.is_ascii() && kept.contains(character as u16) {
            decoded.push_chars(text.slice(index..end));
        } else {
            decoded.push(character);
        }
        index = end;
        decoded.poll(vm)?;
    }
}
