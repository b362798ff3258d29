//! Conversions between strings and bytes, and searches in bytes. The callers have checked the arguments.

use std::cmp::Ordering;
use std::ops::Range;

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use fanjet::{Bytes, Coerced, Invocation, Latin1, Result, Scope, Utf16};
use memchr::memmem;

use crate::library::Exports;

/// Up to this many bytes are allocated without asking whether the heap has room.
const SMALL: usize = 1 << 20;
/// Two views cannot be borrowed at once, so one is copied, in pieces of this size.
const PIECE: usize = 4096;

const LENIENT_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// Gives the bytes of the first argument, a string.
type Encode = fn(&mut Invocation<'_>) -> Result<Vec<u8>>;
/// How many of the bytes fit in the room without splitting a character. The room is too small for all.
type Fit = fn(&[u8], usize) -> usize;

const ENCODERS: [(&str, Encode, Fit); 5] = [
    ("Utf8", encode_utf8, fit_utf8),
    ("Utf16", encode_utf16, |_, room| room & !1),
    ("Latin1", |call| Ok(call.argument::<Latin1>(0)?.0), |_, room| room),
    ("Hex", encode_hex, |_, room| room),
    ("Base64", encode_base64, |_, room| room),
];

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    for (name, encode, fit) in ENCODERS {
        exports.variadic(&format!("encode{name}"), move |call| encode(call).map(Bytes))?;
        // `write(string, view, start, end)` gives the number of bytes written.
        exports.variadic(&format!("write{name}"), move |call| {
            let bytes = encode(call)?;
            let target = span(call, 1)?;
            let count = if bytes.len() <= target.len() { bytes.len() } else { fit(&bytes, target.len()) };
            target[..count].copy_from_slice(&bytes[..count]);
            Ok(count)
        })?;
    }
    exports.variadic("utf8Length", |call| Ok(encode_utf8(call)?.len()))?;

    // Each of these takes `(view, start, end)`.
    exports.variadic("decodeUtf8", |call| source(call, 1).map(decode_utf8))?;
    exports.variadic("decodeUtf16", |call| {
        Ok(Utf16(source(call, 1)?.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect()))
    })?;
    exports.variadic("decodeLatin1", |call| Ok(Latin1(source(call, 1)?.to_vec())))?;
    exports.variadic("decodeAscii", |call| Ok(Latin1(source(call, 1)?.iter().map(|byte| byte & 0x7f).collect())))?;
    exports.variadic("decodeHex", |call| source(call, 2).map(decode_hex))?;
    exports.variadic("decodeBase64", |call| Ok(BASE64_STANDARD.encode(source(call, 2)?)))?;
    exports.variadic("decodeBase64Url", |call| Ok(BASE64_URL_SAFE_NO_PAD.encode(source(call, 2)?)))?;

    exports.variadic("isAscii", |call| Ok(bytes_of(call, 0).is_ascii()))?;
    exports.variadic("isUtf8", |call| Ok(str::from_utf8(bytes_of(call, 0)).is_ok()))?;
    exports.variadic("compare", |call| Ok(compare(call) as i8))?;
    exports.variadic("find", |call| find(call, memmem::find))?;
    exports.variadic("findLast", |call| find(call, memmem::rfind))
}

/// The bytes of an argument. What is no view has none.
pub(super) fn bytes_of<'a>(call: &'a mut Invocation<'_>, index: usize) -> &'a mut [u8] {
    call.argument_bytes(index).unwrap_or_default()
}

/// Asks the heap before a large allocation.
pub(super) fn reserve(scope: &mut Scope, size: usize) -> Result<()> {
    if size > SMALL { scope.ensure_room(size) } else { Ok(()) }
}

fn range_after(call: &mut Invocation<'_>, index: usize) -> Result<Range<usize>> {
    let Coerced(start) = call.argument::<Coerced<f64>>(index + 1)?;
    let Coerced(end) = call.argument::<Coerced<f64>>(index + 2)?;
    let end = (end as usize).min(bytes_of(call, index).len());
    Ok((start as usize).min(end)..end)
}

/// The part of the view at `index` that the next two arguments bound.
fn span<'a>(call: &'a mut Invocation<'_>, index: usize) -> Result<&'a mut [u8]> {
    let range = range_after(call, index)?;
    Ok(&mut bytes_of(call, index)[range])
}

/// Bytes to decode into a string that is about `growth` times their size.
fn source<'a>(call: &'a mut Invocation<'_>, growth: usize) -> Result<&'a [u8]> {
    let range = range_after(call, 0)?;
    reserve(call, range.len() * growth)?;
    Ok(bytes_of(call, 0).get(range).unwrap_or_default())
}

fn encode_utf8(call: &mut Invocation<'_>) -> Result<Vec<u8>> {
    Ok(call.argument::<Coerced<String>>(0)?.0.into_bytes())
}

fn fit_utf8(bytes: &[u8], room: usize) -> usize {
    bytes[..=room].iter().rposition(|byte| byte & 0xc0 != 0x80).unwrap_or(0)
}

fn decode_utf8(bytes: &[u8]) -> String {
    // The strict check is much the quicker.
    match str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => String::from_utf8_lossy(bytes).into_owned(),
    }
}

fn encode_utf16(call: &mut Invocation<'_>) -> Result<Vec<u8>> {
    Ok(call.argument::<Utf16>(0)?.0.into_iter().flat_map(u16::to_le_bytes).collect())
}

/// It stops at the first pair that is not two digits.
fn encode_hex(call: &mut Invocation<'_>) -> Result<Vec<u8>> {
    let Latin1(text) = call.argument(0)?;
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|value| value as u8);
    Ok(text.as_chunks().0.iter().map_while(|&[high, low]| Some(digit(high)? << 4 | digit(low)?)).collect())
}

fn decode_hex(bytes: &[u8]) -> Latin1 {
    let digit = |value: u8| b"0123456789abcdef"[usize::from(value & 15)];
    Latin1(bytes.iter().flat_map(|&byte| [digit(byte >> 4), digit(byte)]).collect())
}

/// It takes both alphabets, skips what is in neither, and stops at the first `=`.
fn encode_base64(call: &mut Invocation<'_>) -> Result<Vec<u8>> {
    let Latin1(text) = call.argument(0)?;
    if let Ok(bytes) = LENIENT_BASE64.decode(&text) {
        return Ok(bytes);
    }
    let standard_digit = |&byte: &u8| match byte {
        b'-' | b'+' => Some(b'+'),
        b'_' | b'/' => Some(b'/'),
        _ => byte.is_ascii_alphanumeric().then_some(byte),
    };
    let mut digits: Vec<u8> = text.iter().take_while(|&&byte| byte != b'=').filter_map(standard_digit).collect();
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    Ok(LENIENT_BASE64.decode(digits).unwrap_or_default())
}

fn compare(call: &mut Invocation<'_>) -> Ordering {
    let first_length = bytes_of(call, 0).len();
    let second_length = bytes_of(call, 1).len();
    let shared = first_length.min(second_length);
    let mut piece = [0; PIECE];
    for start in (0..shared).step_by(PIECE) {
        let range = start..shared.min(start + PIECE);
        let piece = &mut piece[..range.len()];
        piece.copy_from_slice(&bytes_of(call, 0)[range.clone()]);
        let order = (*piece).cmp(&bytes_of(call, 1)[range]);
        if order.is_ne() {
            return order;
        }
    }
    first_length.cmp(&second_length)
}

/// `find(haystack, start, end, needle)` gives an index in the whole haystack, or -1.
fn find(call: &mut Invocation<'_>, search: fn(&[u8], &[u8]) -> Option<usize>) -> Result<f64> {
    let range = range_after(call, 0)?;
    let needle = bytes_of(call, 3).to_vec();
    let found = search(&bytes_of(call, 0)[range.clone()], &needle);
    Ok(found.map_or(-1.0, |index| (range.start + index) as f64))
}
