//! Places in source text, and excerpts of it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A minified line is cut to this many characters around the place.
const EXCERPT_WIDTH: usize = 100;

/// A place in a source. Lines and columns count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The source's name.
    pub file: String,
    /// The line.
    pub line: u32,
    /// The column, in UTF-16 code units.
    pub column: u32,
}

impl Place {
    /// The package of `node_modules` that the file is in, or `node` for Node's own library.
    pub fn package(&self) -> Option<&str> {
        if self.file.starts_with("node:") {
            return Some("node");
        }
        let (_, inside) = self.file.rsplit_once("node_modules/")?;
        let folders = if inside.starts_with('@') { 2 } else { 1 };
        inside.match_indices('/').nth(folders - 1).map(|(end, _)| &inside[..end])
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The text of one of the program's scripts or modules.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceFile {
    /// The name that places give.
    pub name: String,
    /// Its lines, without their terminators.
    pub lines: Vec<String>,
}

/// The line of `place`, trimmed, and how many of its characters lie before the place.
pub(crate) fn excerpt(sources: &[SourceFile], place: &Place) -> Option<(String, usize)> {
    let source = sources.iter().find(|source| source.name == place.file)?;
    let line = source.lines.get((place.line as usize).checked_sub(1)?)?;
    let mut units = 0;
    let is_before = |character: &char| {
        units += character.len_utf16();
        units < place.column as usize
    };
    let before = line.chars().take_while(is_before).count();
    let indent = line.chars().take_while(|character| character.is_whitespace()).count().min(before);
    let start = if before - indent < EXCERPT_WIDTH * 3 / 4 { indent } else { before - EXCERPT_WIDTH / 2 };
    Some((line.chars().skip(start).take(EXCERPT_WIDTH).collect(), before - start))
}
