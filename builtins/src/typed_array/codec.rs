//! Decoding base64 and hexadecimal as `Uint8Array` does: up to a limit, keeping what came before an error.

use base64::Engine;
use base64::alphabet::Alphabet;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

/// What to do with a final chunk of fewer than four characters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LastChunk {
    /// Decode it.
    Loose,
    /// Require padding, and that its spare bits are zero.
    Strict,
    /// Leave it unread, unless it is padded.
    StopBeforePartial,
}

/// The outcome of decoding.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Decoded {
    /// All that was decoded, up to the error if there was one.
    pub bytes: Vec<u8>,
    /// How many characters gave those bytes.
    pub read: usize,
    /// Whether decoding stopped at an error.
    pub malformed: bool,
}

/// FromBase64. `text` has a byte for each code unit.
pub fn from_base64(text: &[u8], alphabet: &Alphabet, last_chunk: LastChunk, max_length: usize) -> Decoded {
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::RequireNone)
        .with_decode_allow_trailing_bits(last_chunk != LastChunk::Strict);
    let engine = GeneralPurpose::new(alphabet, config);
    let mut decoded = Decoded::default();
    decoded.malformed = decode_chunks(text, &engine, last_chunk, max_length, &mut decoded).is_none();
    decoded
}

fn decode_chunks(
    text: &[u8],
    engine: &GeneralPurpose,
    last_chunk: LastChunk,
    max_length: usize,
    decoded: &mut Decoded,
) -> Option<()> {
    let is_digit = |digit: u8| engine.decode_slice([digit, b'A', b'A', b'A'], &mut [0; 3]).is_ok();
    let mut characters = text.iter().copied().zip(1..).filter(|(byte, _)| !byte.is_ascii_whitespace()).peekable();
    while decoded.bytes.len() < max_length {
        let room = max_length - decoded.bytes.len();
        let mut chunk = [0; 4];
        let mut length = 0;
        let mut end = text.len();
        while let Some((digit, after)) = characters.next_if(|&(byte, _)| length < 4 && byte != b'=') {
            chunk[length] = digit;
            length += 1;
            end = after;
            if length - 1 > room {
                return chunk[..length].iter().copied().all(is_digit).then_some(());
            }
        }
        if length < 4 {
            let padding = std::iter::from_fn(|| characters.next_if(|&(byte, _)| byte == b'=')).count();
            if characters.peek().is_some() || padding > 0 && (length < 2 || length + padding > 4) {
                return None;
            }
            match last_chunk {
                _ if length == 0 || length + padding == 4 => end = text.len(),
                LastChunk::Loose if padding == 0 => end = text.len(),
                LastChunk::StopBeforePartial => return chunk[..length].iter().copied().all(is_digit).then_some(()),
                _ => return None,
            }
        }
        let mut bytes = [0; 3];
        let count = engine.decode_slice(&chunk[..length], &mut bytes).ok()?;
        decoded.bytes.extend_from_slice(&bytes[..count]);
        decoded.read = end;
        if length < 4 {
            break;
        }
    }
    Some(())
}

/// FromHex. `text` has a byte for each code unit.
pub fn from_hex(text: &[u8], max_length: usize) -> Decoded {
    let (pairs, []) = text.as_chunks::<2>() else { return Decoded { malformed: true, ..Decoded::default() } };
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let bytes: Vec<u8> =
        pairs.iter().take(max_length).map_while(|&[high, low]| Some(digit(high)? << 4 | digit(low)?)).collect();
    Decoded { read: 2 * bytes.len(), malformed: bytes.len() < pairs.len().min(max_length), bytes }
}

#[cfg(test)]
mod tests {
    use super::LastChunk::*;
    use super::*;

    #[test]
    fn base64_chunks() {
        for (text, last_chunk, max_length, bytes, read, malformed) in [
            ("Zm 9v\nYg = = ", Strict, 9, "foob", 13, false),
            ("Zm9vYg", Loose, 9, "foob", 6, false),
            ("Zm9vYg", Strict, 9, "foo", 4, true),
            ("Zm9vYh==", Strict, 9, "foo", 4, true),
            ("Zm9vYg=", StopBeforePartial, 9, "foo", 4, false),
            ("Zm9vYmFy", Loose, 5, "foo", 4, false),
            ("Zm9vY", Loose, 9, "foo", 4, true),
            ("Zm9v!", Loose, 3, "foo", 4, false),
        ] {
            let decoded = from_base64(text.as_bytes(), &base64::alphabet::STANDARD, last_chunk, max_length);
            assert_eq!(decoded, Decoded { bytes: bytes.into(), read, malformed }, "{text:?}");
        }
    }
}
