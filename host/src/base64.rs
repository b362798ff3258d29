//! `atob` and `btoa` (HTML 8.3).

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::BASE64_STANDARD;
use fanjet::{Coerced, Engine, Error, Invocation, Result, Utf16};

use crate::arguments::{define_function, require_one};

/// Decodes digits whose padding has been removed.
const UNPADDED: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::RequireNone)
        .with_decode_allow_trailing_bits(true),
);

pub fn install(engine: &mut Engine) -> Result<()> {
    define_function(engine, "atob", 1, atob)?;
    define_function(engine, "btoa", 1, btoa)
}

fn invalid_character(message: &str) -> Error {
    Error::named("InvalidCharacterError", message)
}

/// The first argument's code units, each of which must be a byte.
fn binary_string(call: &mut Invocation<'_>) -> Result<Vec<u8>> {
    require_one(call)?;
    let Coerced(text) = call.argument::<Coerced<String>>(0)?;
    if text.is_ascii() {
        return Ok(text.into_bytes());
    }
    text.chars().map(|character| u8::try_from(character).map_err(|_| invalid_character("Invalid character"))).collect()
}

/// The Infra standard's "forgiving-base64 decode".
pub(crate) fn atob(call: &mut Invocation<'_>) -> Result<Utf16> {
    let mut text = binary_string(call)?;
    text.retain(|byte| !byte.is_ascii_whitespace());
    let mut digits = text.as_slice();
    if digits.len().is_multiple_of(4) {
        digits = digits.strip_suffix(b"==").or(digits.strip_suffix(b"=")).unwrap_or(digits);
    }
    match UNPADDED.decode(digits) {
        Ok(bytes) => Ok(Utf16(bytes.into_iter().map(u16::from).collect())),
        Err(_) => Err(invalid_character("The string to be decoded is not correctly encoded")),
    }
}

pub(crate) fn btoa(call: &mut Invocation<'_>) -> Result<String> {
    Ok(BASE64_STANDARD.encode(binary_string(call)?))
}
