//! Makes a pattern fit for oxc's parser, which reads UTF-8, recurses without a limit, and misreads some escapes.

use std::fmt::Write;

use super::{MAX_NESTING, PatternError};
use crate::Flags;

/// The longest pattern, in code units. Syntax trees take tens of bytes for each.
pub const MAX_LENGTH: usize = 1 << 22;

/// The most named groups and lookbehinds. Each name is compared with all before it.
const MAX_NAMES: usize = 4096;

/// Text with the same meaning as `source`, unless that is too large or too deep.
pub fn prepare(source: &[u16], flags: Flags) -> Result<String, PatternError> {
    let opening = b"(?<".map(u16::from);
    if source.len() > MAX_LENGTH || source.windows(3).filter(|&window| window == opening).count() > MAX_NAMES {
        return Err(PatternError::TooLarge);
    }
    let invalid_escape = || Err(PatternError::Syntax("Invalid escape".into()));
    let mut text = String::with_capacity(source.len());
    let mut groups = 0_usize;
    let mut classes = 0_usize;
    let mut characters =
        char::decode_utf16(source.iter().copied()).map(|c| c.map_err(|error| error.unpaired_surrogate())).peekable();
    while let Some(next) = characters.next() {
        match next {
            Ok('[') if classes == 0 || flags.contains(Flags::UNICODE_SETS) => classes += 1,
            Ok(']') => classes = classes.saturating_sub(1),
            Ok('(') if classes == 0 => groups += 1,
            Ok(')') if classes == 0 => groups = groups.saturating_sub(1),
            _ => {}
        }
        if groups + classes > MAX_NESTING {
            return Err(PatternError::TooDeep);
        }
        // Annex B allows more control letters in a class.
        let is_control_letter =
            |c: char| c.is_ascii_alphabetic() || classes > 0 && !flags.is_unicode() && (c.is_ascii_digit() || c == '_');
        let escaped = if next == Ok('\\') { characters.next() } else { None };
        _ = match (next, escaped) {
            (_, Some(Ok('c'))) => match characters.next_if(|c| c.is_ok_and(is_control_letter)) {
                Some(Ok(letter)) => write!(text, "\\x{:02X}", u32::from(letter) % 32),
                _ if flags.is_unicode() => return invalid_escape(),
                _ => text.write_str("\\\\c"),
            },
            (_, Some(Ok(escaped))) => write!(text, "\\{escaped}"),
            (_, Some(Err(_))) if flags.is_unicode() => return invalid_escape(),
            (Err(lone), _) if flags.is_unicode() => write!(text, "\\u{{{lone:X}}}"),
            (Err(lone), _) | (_, Some(Err(lone))) => write!(text, "\\u{lone:X}"),
            (Ok('\\'), None) => return Err(PatternError::Syntax("\\ at end of pattern".into())),
            (Ok(c), None) => text.write_char(c),
        };
    }
    Ok(text)
}
