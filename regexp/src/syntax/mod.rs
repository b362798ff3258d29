//! From a pattern's text to a tree in which flags, classes and names are resolved.

mod class;
mod lower;
mod prepare;
mod tree;

use oxc_allocator::Allocator;
use oxc_regular_expression::{LiteralParser, Options};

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
    let text = prepare::prepare(source, flags)?;
    let allocator = Allocator::default();
    let pattern = LiteralParser::new(&allocator, &text, Some(&flags.to_string()), Options::default()).parse().map_err(
        |error| PatternError::Syntax(error.message.trim_start_matches("Invalid regular expression: ").into()),
    )?;
    lower::lower(&pattern, flags)
}
