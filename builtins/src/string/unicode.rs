//! The methods of `String.prototype` that need Unicode's rules: case, normalization and ordering.

use std::borrow::Cow;
use std::cmp::Ordering;

use fanjet_runtime::{Args, Chars, JsResult, JsString, StringBuilder, Value, Vm};
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use icu_properties::{CodePointMapData, props::GeneralCategory};
use smallvec::SmallVec;

use super::this_string;

/// Maps each well-formed stretch of `string`, and keeps the lone surrogates between them.
fn map_text(vm: &mut Vm, string: JsString, map: impl Fn(&str) -> Cow<str>) -> JsResult<Value> {
    vm.ensure_room(string.len() * size_of::<char>())?;
    let (mut result, mut stretch) = (StringBuilder::new(), String::new());
    for decoded in char::decode_utf16(string.chars(vm).iter()) {
        match decoded {
            Ok(c) => stretch.push(c),
            Err(error) => {
                result.push_str(&map(&std::mem::take(&mut stretch)));
                result.push_unit(error.unpaired_surrogate());
            }
        }
    }
    result.push_str(&map(&stretch));
    Ok(result.finish(vm)?.into())
}

/// 22.1.3.28 String.prototype.toLowerCase and 22.1.3.30 toUpperCase
pub fn change_case<const UPPER: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    match string.chars(vm) {
        Chars::Latin1(bytes) if bytes.is_ascii() => {
            let change = if UPPER { u8::to_ascii_uppercase } else { u8::to_ascii_lowercase };
            if bytes.iter().all(|byte| change(byte) == *byte) {
                return Ok(string.into());
            }
            Ok(vm.string_from_latin1(&bytes.iter().map(change).collect::<SmallVec<[u8; 64]>>()).into())
        }
        _ => map_text(vm, string, |text| if UPPER { text.to_uppercase() } else { text.to_lowercase() }.into()),
    }
}

/// 22.1.3.15 String.prototype.normalize
pub fn normalize(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let form = args.get(0).defined().map(|form| form.to_string(vm)).transpose()?;
    let normalize: fn(&str) -> Cow<str> = match form.map(|form| form.to_string()).as_deref() {
        None | Some("NFC") => |text| ComposingNormalizer::new_nfc().normalize(text),
        Some("NFKC") => |text| ComposingNormalizer::new_nfkc().normalize(text),
        Some("NFD") => |text| DecomposingNormalizer::new_nfd().normalize(text),
        Some("NFKD") => |text| DecomposingNormalizer::new_nfkd().normalize(text),
        _ => return Err(vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD")),
    };
    map_text(vm, string, normalize)
}

/// 22.1.3.10 String.prototype.isWellFormed
pub fn is_well_formed(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    Ok((!string.is_two_byte() || char::decode_utf16(string.chars(vm).iter()).all(|c| c.is_ok())).into())
}

/// 22.1.3.31 String.prototype.toWellFormed
pub fn to_well_formed(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    Ok(if string.is_two_byte() { vm.new_string(&string.to_string()) } else { string }.into())
}

/// 22.1.3.12 String.prototype.localeCompare
pub fn locale_compare(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (left, right) = (this_string(vm, args)?.chars(vm), args.get(0).to_string(vm)?.chars(vm));
    let order = match (left, right) {
        (Chars::Latin1(left), Chars::Latin1(right)) if left.is_ascii() && right.is_ascii() => {
            collate([left, right].map(|text| text.iter().map(|&byte| char::from(byte))))
        }
        _ => {
            let [left, right] = [left, right].map(|text| text.to_string());
            let texts = [&left, &right].map(|text| DecomposingNormalizer::new_nfd().normalize(text));
            collate(texts.each_ref().map(|text| text.chars()))
        }
    };
    Ok(Value::int(order as i32))
}

/// Orders decomposed text as dictionaries do, for no language in particular: by letters, then accents, then case.
fn collate([left, right]: [impl Iterator<Item = char> + Clone; 2]) -> Ordering {
    let is_base = |c: &char| {
        c.is_ascii() || CodePointMapData::<GeneralCategory>::new().get(*c) != GeneralCategory::NonspacingMark
    };
    let lower = |c: char| c.to_lowercase().next().unwrap_or(c);
    let rank = |c: char| (c.is_alphabetic(), c.is_numeric(), lower(c));
    (left.clone().filter(is_base).map(rank).cmp(right.clone().filter(is_base).map(rank)))
        .then_with(|| left.clone().map(lower).cmp(right.clone().map(lower)))
        .then_with(|| left.map(|c| (c.is_uppercase(), c)).cmp(right.map(|c| (c.is_uppercase(), c))))
}
