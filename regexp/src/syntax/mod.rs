//! From a pattern's text to a tree in which flags, classes and names are resolved.

mod class;
mod lower;
mod tree;

use std::fmt::Write;

use oxc_allocator::Allocator;
use oxc_regular_expression::{LiteralParser, Options};

pub use tree::{Assertion, GroupName, Node, Pattern, Repeat, UNBOUNDED};

use crate::Flags;

/// How deeply groups and classes may nest. Parsing and compiling recurse, at up to about 1 KB of stack a level.
pub const MAX_NESTING: usize = 200;

/// The longest pattern, in code units. Syntax trees take tens of bytes for each.
const MAX_LENGTH: usize = 1 << 20;

/// Why a pattern cannot be compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PatternError {
    /// It breaks the grammar.
    #[error("{0}")]
    Syntax(String),
    /// It nests more deeply than [`MAX_NESTING`].
    #[error("Groups nest more than {MAX_NESTING} deep")]
    TooDeep,
    /// It, or its compiled form, is too big.
    #[error("Regular expression too large")]
    TooLarge,
}

pub fn parse(source: &[u16], flags: Flags) -> Result<Pattern, PatternError> {
    if source.len() > MAX_LENGTH {
        return Err(PatternError::TooLarge);
    }
    let text = escape_lone_surrogates(source, flags)?;
    check_nesting(&text, flags)?;
    let allocator = Allocator::default();
    let pattern = LiteralParser::new(&allocator, &text, Some(&flags.to_string()), Options::default()).parse().map_err(
        |error| PatternError::Syntax(error.message.trim_start_matches("Invalid regular expression: ").into()),
    )?;
    lower::lower(&pattern, flags)
}

/// Refuses a pattern that nests too deeply to be handed to a recursive parser.
pub fn check_nesting(text: &str, flags: Flags) -> Result<(), PatternError> {
    let (mut groups, mut classes) = (0_usize, 0_usize);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'[' if classes == 0 || flags.contains(Flags::UNICODE_SETS) => classes += 1,
            b']' => classes = classes.saturating_sub(1),
            b'(' if classes == 0 => groups += 1,
            b')' if classes == 0 => groups = groups.saturating_sub(1),
            _ => {}
        }
        if groups + classes > MAX_NESTING {
            return Err(PatternError::TooDeep);
        }
    }
    Ok(())
}

/// oxc reads UTF-8, so a lone surrogate is spelled as the escape that means the same.
fn escape_lone_surrogates(source: &[u16], flags: Flags) -> Result<String, PatternError> {
    let mut text = String::with_capacity(source.len());
    let mut after_backslash = false;
    for decoded in char::decode_utf16(source.iter().copied()) {
        match decoded.as_ref().map_err(|error| error.unpaired_surrogate()) {
            Ok(&c) => text.push(c),
            Err(_) if after_backslash && flags.is_unicode() => {
                return Err(PatternError::Syntax("Invalid escape".into()));
            }
            Err(unit) if after_backslash => _ = write!(text, "u{unit:X}"),
            Err(unit) if flags.is_unicode() => _ = write!(text, "\\u{{{unit:X}}}"),
            Err(unit) => _ = write!(text, "\\u{unit:X}"),
        }
        after_backslash = decoded == Ok('\\') && !after_backslash;
    }
    Ok(text)
}
