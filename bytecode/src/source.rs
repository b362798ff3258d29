//! Source text, and the way from byte offsets to lines and columns.

use std::fmt::{self, Write};
use std::sync::{Arc, OnceLock};

use crate::origin::trailing_directive;
use crate::{SourceMap, SourceMapReader, Text};

/// A column further than this many bytes into its line is found through an index, since minified lines are long.
const BLOCK_SIZE: usize = 512;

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
    lone_surrogates: Box<[LoneSurrogate]>,
    /// What is added to each line that is shown, and to the columns of the first.
    shift: (i32, i32),
    reads_original_globals: bool,
    line_starts: OnceLock<Box<[u32]>>,
    /// How many code units come before each block of bytes.
    units_before_blocks: OnceLock<Box<[u32]>>,
    url: OnceLock<Option<Box<str>>>,
    map: OnceLock<Option<Box<dyn SourceMap>>>,
}

/// UTF-8 cannot hold one, so the text has the escape that means the same in a string, template or pattern.
struct LoneSurrogate {
    /// The part of the escape that was not in the original.
    spelling: Span,
    unit: u16,
}

impl Source {
    /// A source called `name`, such as a file's path.
    pub fn new(name: impl Into<Arc<str>>, text: impl Into<Box<str>>) -> Arc<Self> {
        Self::shifted(name, text, 0, 0)
    }

    /// A source whose places are shown so many `lines` further on, and in its first line so many `columns`. It has been
    /// cut from a larger text, or has had something put before it.
    pub fn shifted(name: impl Into<Arc<str>>, text: impl Into<Box<str>>, lines: i32, columns: i32) -> Arc<Self> {
        Arc::new(Self { shift: (lines, columns), ..Self::plain(name.into(), text.into()) })
    }

    /// A source of a host's own library, which must work whatever scripts do with the names of globals.
    ///
    /// Reading a name that it does not declare gives the value that the standard or the host defined that global with,
    /// even if a script has since replaced or deleted it, or declared its own. Any other such name is `undefined`.
    pub fn with_original_globals(name: impl Into<Arc<str>>, text: impl Into<Box<str>>) -> Arc<Self> {
        Arc::new(Self { reads_original_globals: true, ..Self::plain(name.into(), text.into()) })
    }

    /// A source made of UTF-16 code units, such as a string that is passed to `eval`.
    pub fn from_units(name: Arc<str>, units: impl Iterator<Item = u16>) -> Arc<Self> {
        let mut text = String::with_capacity(units.size_hint().0);
        let mut lone_surrogates = Vec::new();
        for decoded in char::decode_utf16(units) {
            match decoded.map_err(|error| error.unpaired_surrogate()) {
                Ok(c) => text.push(c),
                Err(unit) => {
                    let start = text.len() as u32;
                    let is_escaped = text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
                    _ = write!(text, "{}u{unit:04X}", if is_escaped { "" } else { "\\" });
                    lone_surrogates.push(LoneSurrogate { spelling: Span { start, end: text.len() as u32 }, unit });
                }
            }
        }
        Arc::new(Self { lone_surrogates: lone_surrogates.into(), ..Self::plain(name, text.into()) })
    }

    fn plain(name: Arc<str>, text: Box<str>) -> Self {
        Self {
            name,
            text,
            lone_surrogates: [].into(),
            shift: (0, 0),
            reads_original_globals: false,
            line_starts: OnceLock::new(),
            units_before_blocks: OnceLock::new(),
            url: OnceLock::new(),
            map: OnceLock::new(),
        }
    }

    pub(crate) fn reads_original_globals(&self) -> bool {
        self.reads_original_globals
    }

    /// The name that it was given, against which imports resolve.
    pub fn name(&self) -> &Arc<str> {
        &self.name
    }

    /// The name that stack traces show: that of a `//# sourceURL` comment, if there is one.
    pub fn shown_name(&self) -> &str {
        let url = self.url.get_or_init(|| trailing_directive(&self.text, "sourceURL").map(Box::from));
        url.as_deref().unwrap_or(&self.name)
    }

    /// The map that a `//# sourceMappingURL` comment names. Only the first call uses `read`.
    pub fn source_map(&self, read: SourceMapReader) -> Option<&dyn SourceMap> {
        self.map.get_or_init(|| read(self, trailing_directive(&self.text, "sourceMappingURL")?)).as_deref()
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of a span.
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// The text of a span as it was given, or `None` if that is just its [`slice`](Self::slice).
    pub fn with_lone_surrogates(&self, span: Span) -> Option<Text> {
        let before = |offset: u32| self.lone_surrogates.partition_point(|lone| lone.spelling.start < offset);
        let mut units = Vec::new();
        let mut start = span.start;
        for lone in &self.lone_surrogates[before(span.start)..before(span.end)] {
            units.extend(self.slice(Span { start, end: lone.spelling.start }).encode_utf16().chain([lone.unit]));
            start = lone.spelling.end;
        }
        if units.is_empty() {
            return None;
        }
        units.extend(self.slice(Span { start, end: span.end }).encode_utf16());
        Some(Text::from_units(&units))
    }

    /// The line and column of a byte offset. The first call indexes the lines.
    pub fn line_column(&self, offset: u32) -> LineColumn {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        let start = starts[line - 1] as usize;
        let end = self.text.len().min(offset as usize);
        let units = if end - start <= BLOCK_SIZE {
            count_units(&self.text.as_bytes()[start..end])
        } else {
            self.units_before(end) - self.units_before(start)
        };
        LineColumn { line: line as u32, column: units + 1 }
    }

    /// The same as errors show it, which differs only in a [shifted](Self::shifted) source.
    pub fn shown_place(&self, offset: u32) -> LineColumn {
        let LineColumn { line, column } = self.line_column(offset);
        let (lines, columns) = self.shift;
        let column = if line == 1 { column.saturating_add_signed(columns) } else { column };
        LineColumn { line: line.saturating_add_signed(lines), column }
    }

    fn units_before(&self, offset: usize) -> u32 {
        let bytes = self.text.as_bytes();
        let blocks = self.units_before_blocks.get_or_init(|| {
            let mut totals = vec![0];
            for block in bytes.chunks_exact(BLOCK_SIZE) {
                totals.push(totals[totals.len() - 1] + count_units(block));
            }
            totals.into()
        });
        blocks[offset / BLOCK_SIZE] + count_units(&bytes[offset - offset % BLOCK_SIZE..offset])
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

/// The UTF-16 code units of the characters that begin in these bytes of UTF-8.
fn count_units(bytes: &[u8]) -> u32 {
    let units = |&byte: &u8| match byte {
        0x80..0xC0 => 0,
        0xF0.. => 2,
        _ => 1,
    };
    bytes.iter().map(units).sum()
}

fn is_line_terminator(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}
