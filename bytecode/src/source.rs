//! Source text, and the way from byte offsets to lines and columns.

use std::fmt;
use std::sync::{Arc, OnceLock};

/// A range of byte offsets into a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

/// A place in a source. Both count from 1; columns count UTF-16 code units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineColumn {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

impl fmt::Display for LineColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// The text of one script or module, with the name that errors show.
pub struct Source {
    name: Arc<str>,
    text: Box<str>,
    line_starts: OnceLock<Box<[u32]>>,
}

impl Source {
    /// A source called `name`, such as a file's path.
    pub fn new(name: impl Into<Arc<str>>, text: impl Into<Box<str>>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), line_starts: OnceLock::new() })
    }

    /// The name that errors and stack traces show, and against which imports resolve.
    pub fn name(&self) -> &Arc<str> {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of a span.
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// The line and column of a byte offset. The first call indexes the lines.
    pub fn line_column(&self, offset: u32) -> LineColumn {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        let before = self.slice(Span { start: starts[line - 1], end: offset });
        LineColumn { line: line as u32, column: before.encode_utf16().count() as u32 + 1 }
    }

    /// The span of a line, counted from 1, without its terminator.
    pub fn line_span(&self, line: u32) -> Span {
        let starts = self.line_starts();
        let start_of = |index: u32| starts.get(index as usize).copied().unwrap_or(self.text.len() as u32);
        let start = start_of(line.saturating_sub(1));
        let text = self.slice(Span { start, end: start_of(line) }).trim_end_matches(is_line_terminator);
        Span { start, end: start + text.len() as u32 }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = self
                .text
                .match_indices(is_line_terminator)
                .filter(|&(at, _)| !self.text[at..].starts_with("\r\n"))
                .map(|(at, terminator)| (at + terminator.len()) as u32);
            std::iter::once(0).chain(breaks).collect()
        })
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name).finish()
    }
}

pub(crate) fn is_line_terminator(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}
