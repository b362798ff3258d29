//! What a generated source says of where it came from, in the comments at its end (ECMA-426, 11.1).

use std::sync::Arc;

use crate::{LineColumn, Source};

/// A place in a file that a source was generated from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OriginalPlace {
    /// The file's path or URL.
    pub file: Arc<str>,
    /// The line and column there.
    pub place: LineColumn,
}

/// Leads from the places of a generated source back to what its author wrote.
pub trait SourceMap: Send + Sync {
    /// Where the code at `place` came from, if the map says.
    fn original(&self, place: LineColumn) -> Option<OriginalPlace>;

    /// The text of a `file` that [`Self::original`] has named, if that can be had.
    fn text_of(&self, _file: &str) -> Option<String> {
        None
    }
}

/// Reads the map that a source names with `url`. One that is missing or broken is none.
pub type SourceMapReader = fn(source: &Source, url: &str) -> Option<Box<dyn SourceMap>>;

/// The value of the last comment `//# name=value`, if only such comments and blank lines follow it.
pub(crate) fn trailing_directive<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    for line in text.lines().rev().map(str::trim).filter(|line| !line.is_empty()) {
        let start = line.rfind("//#").or_else(|| line.rfind("//@"))?;
        let (key, value) = line[start + "//#".len()..].trim_start().split_once('=')?;
        // With one of these, it may be the end of a string that only looks like a comment.
        if value.is_empty() || value.contains(['"', '\'', '`', ' ', '\t']) {
            return None;
        }
        if key == name {
            return Some(value);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::trailing_directive;

    #[test]
    fn finds_only_comments_at_the_end() {
        let url = |text| trailing_directive(text, "sourceURL");
        assert_eq!(url("f()\r\n//# sourceURL=a.js\r\n//# sourceMappingURL=a.map\r\n\r\n"), Some("a.js"));
        assert_eq!(url("f() //@ sourceURL=http://host/é.js"), Some("http://host/é.js"));
        assert_eq!(url("//# sourceURL=a.js\nf()"), None);
        assert_eq!(url("f('//# sourceURL=a.js')"), None);
        assert_eq!(url("//# sourceURL="), None);
    }
}
