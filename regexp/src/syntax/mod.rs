//! From a pattern's text to a tree in which flags, classes and names are resolved.

mod class;
mod lower;
mod prepare;
mod tree;
mod word_list;

use oxc_allocator::Allocator;
use oxc_regular_expression::{LiteralParser, Options, ast};

pub use prepare::MAX_LENGTH;
pub use tree::{Assertion, GroupName, Node, Pattern, Repeat, UNBOUNDED};

use crate::Flags;

/// How deeply groups and classes may nest. Parsing and compiling recurse, at up to about 1 KB of stack a level.
pub const MAX_NESTING: usize = 200;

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
    let mut pattern = with_tree(source, flags, |pattern| lower::lower(pattern, flags))??;
    word_list::share_beginnings(&mut pattern.root);
    Ok(pattern)
}

/// How a literal's pattern breaks the grammar, if it does. One that passes a limit is refused when it is compiled.
pub fn syntax_error(source: &str, flags: &str) -> Option<String> {
    let source: Vec<u16> = source.encode_utf16().collect();
    match with_tree(&source, Flags::parse(flags.encode_utf16())?, |_| ()) {
        Err(PatternError::Syntax(message)) => Some(message),
        _ => None,
    }
}

fn with_tree<T>(source: &[u16], flags: Flags, read: impl FnOnce(&ast::Pattern) -> T) -> Result<T, PatternError> {
    let text = prepare::prepare(source, flags)?;
    let allocator = Allocator::default();
    let pattern = LiteralParser::new(&allocator, &text, Some(&flags.to_string()), Options::default()).parse().map_err(
        |error| PatternError::Syntax(error.message.trim_start_matches("Invalid regular expression: ").into()),
    )?;
    Ok(read(&pattern))
}
