//! The methods of `String.prototype` that need Unicode's rules: case, normalization and ordering.
//!
//! They work one character at a time, since a result may be many times as long as its string.

use std::cmp::Ordering;

use fanjet_runtime::abi::{Effects, Types, runtime_call};
use fanjet_runtime::{Args, Chars, JsResult, JsString, StringBuilder, Value, Vm};
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use icu_properties::props::{CaseIgnorable, Cased, GeneralCategory};
use icu_properties::{CodePointMapData, CodePointSetData};

use super::this_string;
use crate::locale::refuse_locale;

/// Longer strings are not searched for what is not ASCII, since a comparison mostly ends within a few characters.
const MAX_ASCII_COLLATION: usize = 256;

/// The characters, with U+FFFD for each lone surrogate.
fn characters(chars: Chars<'_>) -> impl Iterator<Item = char> {
    char::decode_utf16(chars.iter()).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
}

fn append(vm: &mut Vm, result: &mut StringBuilder, characters: impl Iterator<Item = char>) -> JsResult<()> {
    for character in characters {
        result.push(character);
        result.poll(vm)?;
    }
    Ok(())
}

/// 22.1.3.28 String.prototype.toLowerCase and 22.1.3.30 toUpperCase
pub fn change_case<const UPPER: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    Ok(in_case::<UPPER>(vm, string)?.into())
}

/// 22.1.3.26 String.prototype.toLocaleLowerCase and 22.1.3.27 toLocaleUpperCase
pub fn change_locale_case<const UPPER: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    refuse_locale(vm, args.rest(0))?;
    change_case::<UPPER>(vm, args)
}

#[runtime_call(Effects::QUIET)]
fn string_to_lower_case(vm: &mut Vm, string: JsString) -> JsResult<JsString> {
    in_case::<false>(vm, string)
}

#[runtime_call(Effects::QUIET)]
fn string_to_upper_case(vm: &mut Vm, string: JsString) -> JsResult<JsString> {
    in_case::<true>(vm, string)
}

#[inline]
fn ascii_in_case<const UPPER: bool>(byte: u8) -> u8 {
    if UPPER { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() }
}

/// `string` in upper or lower case, by the rules that all languages share.
#[inline]
pub fn in_case<const UPPER: bool>(vm: &mut Vm, string: JsString) -> JsResult<JsString> {
    let Chars::Latin1(bytes) = string.chars(vm) else { return unicode_in_case::<UPPER>(vm, string) };
    let mut all_bits = 0;
    let mut changed_bits = 0;
    for &byte in bytes {
        all_bits |= byte;
        changed_bits |= byte ^ ascii_in_case::<UPPER>(byte);
    }
    if !all_bits.is_ascii() {
        return unicode_in_case::<UPPER>(vm, string);
    }
    if changed_bits == 0 {
        return Ok(string);
    }
    vm.ensure_room(bytes.len())?;
    Ok(vm.latin1_string_with(bytes.len(), |result| {
        for (place, &byte) in result.iter_mut().zip(bytes) {
            *place = ascii_in_case::<UPPER>(byte);
        }
    }))
}

fn unicode_in_case<const UPPER: bool>(vm: &mut Vm, string: JsString) -> JsResult<JsString> {
    let chars = string.chars(vm);
    let mut result = StringBuilder::with_capacity(chars.len());
    result.check_room(vm, chars.len())?;
    let mut index = 0;
    while index < chars.len() {
        if let Ok(byte @ ..0x80) = u8::try_from(chars.at(index)) {
            result.push_unit(ascii_in_case::<UPPER>(byte).into());
            index += 1;
            continue;
        }
        let (point, length) = chars.code_point_at(index);
        match char::from_u32(point) {
            Some(c) if UPPER => append(vm, &mut result, c.to_uppercase())?,
            Some('Σ') if ends_word(chars, index) => result.push('ς'),
            Some(c) => append(vm, &mut result, c.to_lowercase())?,
            None => result.push_code_point(point),
        }
        index += length;
        vm.poll()?;
    }
    result.finish(vm)
}

/// Unicode's Final_Sigma: a cased letter comes before the sigma at `index`, and none after it.
fn ends_word(chars: Chars<'_>, index: usize) -> bool {
    fn next_is_cased(mut points: impl Iterator<Item = u32>) -> bool {
        let next = points.find(|&point| !CodePointSetData::new::<CaseIgnorable>().contains32(point));
        next.is_some_and(|point| CodePointSetData::new::<Cased>().contains32(point))
    }
    let is_second_half = |at: usize| at > 0 && chars.code_point_at(at - 1).1 == 2;
    let point_at = |at: usize| if is_second_half(at) { None } else { Some(chars.code_point_at(at).0) };
    next_is_cased((0..index).rev().filter_map(point_at))
        && !next_is_cased((index + 1..chars.len()).filter_map(point_at))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Nfc,
    Nfd,
    Nfkc,
    Nfkd,
}

fn form(vm: &mut Vm, name: Value) -> JsResult<Form> {
    let Some(name) = name.defined() else { return Ok(Form::Nfc) };
    let name = name.to_string(vm)?;
    let name = name.chars(vm);
    let forms = [("NFC", Form::Nfc), ("NFD", Form::Nfd), ("NFKC", Form::Nfkc), ("NFKD", Form::Nfkd)];
    match forms.into_iter().find(|(known, _)| name == *known) {
        Some((_, form)) => Ok(form),
        None => Err(vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD")),
    }
}

/// 22.1.3.15 String.prototype.normalize
pub fn normalize(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let form = form(vm, args.get(0))?;
    let chars = string.chars(vm);
    if matches!(chars, Chars::Latin1(bytes) if form == Form::Nfc || bytes.is_ascii()) {
        return Ok(string.into());
    }
    // The normalizer gathers each run of combining marks, which may be the whole string.
    vm.ensure_room(string.len() * size_of::<char>())?;
    let mut result = StringBuilder::with_capacity(chars.len());
    let mut rest = char::decode_utf16(chars.iter()).peekable();
    while rest.peek().is_some() {
        let text = std::iter::from_fn(|| rest.next_if(Result::is_ok)?.ok());
        match form {
            Form::Nfc => append(vm, &mut result, ComposingNormalizer::new_nfc().normalize_iter(text)),
            Form::Nfd => append(vm, &mut result, DecomposingNormalizer::new_nfd().normalize_iter(text)),
            Form::Nfkc => append(vm, &mut result, ComposingNormalizer::new_nfkc().normalize_iter(text)),
            Form::Nfkd => append(vm, &mut result, DecomposingNormalizer::new_nfkd().normalize_iter(text)),
        }?;
        if let Some(Err(lone)) = rest.next() {
            result.push_unit(lone.unpaired_surrogate());
            vm.poll()?;
        }
    }
    Ok(result.finish(vm)?.into())
}

/// 22.1.3.10 String.prototype.isWellFormed
pub fn is_well_formed(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    Ok((!string.is_two_byte() || char::decode_utf16(string.chars(vm).iter()).all(|c| c.is_ok())).into())
}

/// 22.1.3.31 String.prototype.toWellFormed
pub fn to_well_formed(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    if !string.is_two_byte() {
        return Ok(string.into());
    }
    let chars = string.chars(vm);
    let mut result = StringBuilder::new();
    append(vm, &mut result, characters(chars))?;
    Ok(result.finish(vm)?.into())
}

/// 22.1.3.12 String.prototype.localeCompare
pub fn locale_compare(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let left = this_string(vm, args)?;
    let right = args.get(0).to_string(vm)?;
    refuse_locale(vm, args.rest(1))?;
    string_locale_compare(vm, left, right)
}

#[runtime_call(Effects::QUIET, gives = Types::INT32)]
fn string_locale_compare(vm: &mut Vm, left: JsString, right: JsString) -> JsResult<Value> {
    let left = left.chars(vm);
    let right = right.chars(vm);
    let is_short_ascii = |bytes: &[u8]| bytes.len() <= MAX_ASCII_COLLATION && bytes.is_ascii();
    let order = match (left, right) {
        _ if left == right => Ordering::Equal,
        (Chars::Latin1(left), Chars::Latin1(right)) if is_short_ascii(left) && is_short_ascii(right) => {
            collate_ascii(left, right)
        }
        _ => {
            let normalizer = DecomposingNormalizer::new_nfd();
            collate(vm, [left, right], |text| normalizer.normalize_iter(characters(text)))?
        }
    };
    Ok(Value::int(order as i32))
}

/// As [`collate`], in one pass.
fn collate_ascii(left: &[u8], right: &[u8]) -> Ordering {
    let rank = |byte: u8| (byte.is_ascii_alphabetic(), byte.is_ascii_digit(), byte.to_ascii_lowercase());
    let mut by_case = Ordering::Equal;
    for (&left, &right) in left.iter().zip(right).filter(|(left, right)| left != right) {
        let by_letter = rank(left).cmp(&rank(right));
        if by_letter.is_ne() {
            return by_letter;
        }
        by_case = by_case.then(left.is_ascii_uppercase().cmp(&right.is_ascii_uppercase()));
    }
    left.len().cmp(&right.len()).then(by_case)
}

/// Orders text as dictionaries do, for no language in particular: by letters, then accents, then case.
fn collate<T: Copy, I: Iterator<Item = char>>(
    vm: &mut Vm,
    texts: [T; 2],
    decompose: impl Fn(T) -> I,
) -> JsResult<Ordering> {
    let is_base = |c: &char| {
        c.is_ascii() || CodePointMapData::<GeneralCategory>::new().get(*c) != GeneralCategory::NonspacingMark
    };
    let lower = |c: char| c.to_lowercase().next().unwrap_or(c);
    let rank = |c: char| (c.is_alphabetic(), c.is_numeric(), lower(c));
    let mut order = compare(vm, texts.map(|text| decompose(text).filter(is_base)), rank)?;
    if order.is_eq() {
        order = compare(vm, texts.map(&decompose), lower)?;
    }
    if order.is_eq() {
        order = compare(vm, texts.map(&decompose), |c| (c.is_uppercase(), c))?;
    }
    Ok(order)
}

fn compare<K: Ord>(
    vm: &mut Vm,
    [mut left, mut right]: [impl Iterator<Item = char>; 2],
    key: impl Fn(char) -> K,
) -> JsResult<Ordering> {
    loop {
        let order = match (left.next(), right.next()) {
            (None, None) => return Ok(Ordering::Equal),
            (left, right) if left == right => Ordering::Equal,
            (left, right) => left.map(&key).cmp(&right.map(&key)),
        };
        if order.is_ne() {
            return Ok(order);
        }
        vm.poll()?;
    }
}
