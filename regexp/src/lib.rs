//! An ECMAScript regular expression matcher for Latin-1 and UTF-16 text.
//!
//! A pattern goes from oxc's syntax tree to a small tree of sets and loops (`syntax`), then to instructions with
//! look-ahead tables (`program`), which a backtracking machine runs (`matcher`). The machine's stack is bounded, it
//! polls for interrupts, and it allocates nothing once its [`Matcher`] is warm. With the feature `graph`, a host can
//! compile a hot pattern, and the machine then leaves its attempts to that code.
//!
//! ```
//! use fanjet_regexp::{Flags, Matcher, Regex, Subject};
//!
//! let source: Vec<u16> = r"(\d+)-(\d+)".encode_utf16().collect();
//! let regex = Regex::new(&source, Flags::empty())?;
//! let mut matcher = Matcher::default();
//! let found = matcher.find(&regex, Subject::Latin1(b"pages 12-34"), 0, &mut || false)?;
//! assert_eq!(found.and_then(|captures| captures.group(2)), Some(9..11));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod char_set;
mod flags;
#[cfg(feature = "graph")]
mod graph;
mod matcher;
mod native;
mod program;
mod syntax;
#[cfg(test)]
mod tests;
mod unicode;

pub use flags::Flags;
#[cfg(feature = "graph")]
pub use graph::PatternGraph;
pub use matcher::{Captures, MatchError, Matcher, Subject};
pub use native::{Attempt, NativeAttempt, Width};
pub use syntax::{GroupName, MAX_LENGTH, MAX_NESTING, PatternError, syntax_error};

use program::Program;

/// A compiled pattern.
#[derive(Debug)]
pub struct Regex {
    program: Program,
    flags: Flags,
    group_count: usize,
    names: Box<[GroupName]>,
    tiers: [native::Tier; 2],
}

impl Regex {
    /// Compiles `source`, which may hold lone surrogates.
    pub fn new(source: &[u16], flags: Flags) -> Result<Self, PatternError> {
        let pattern = syntax::parse(source, flags)?;
        let program = Program::new(&pattern, flags)?;
        Ok(Self {
            program,
            flags,
            group_count: pattern.group_count as usize,
            names: pattern.names.into(),
            tiers: Default::default(),
        })
    }

    /// The flags it was compiled with.
    #[inline]
    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The number of groups, counting the whole match as group 0.
    #[inline]
    pub fn group_count(&self) -> usize {
        self.group_count
    }

    /// The distinct group names, in order of first appearance.
    #[inline]
    pub fn names(&self) -> &[GroupName] {
        &self.names
    }

    /// Roughly how many bytes it occupies, for a host that accounts for memory.
    pub fn size_in_bytes(&self) -> usize {
        size_of::<Self>() + self.program.size_in_bytes()
    }
}
