//! Reads source files, and tells from a file's name how to compile it.

use std::io::ErrorKind;
use std::path::Path;

use fanjet::{Goal, Language};

/// The text of a file, without its byte order mark, or a message that names the file.
pub fn read_text(path: &Path) -> Result<String, String> {
    let mut text = std::fs::read_to_string(path).map_err(|error| unreadable(path, &error))?;
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    Ok(text)
}

/// The message for a failure to read `path`.
pub fn unreadable(path: &Path, error: &std::io::Error) -> String {
    match error.kind() {
        ErrorKind::InvalidData => format!("Cannot read {}: the file is not UTF-8", path.display()),
        _ => format!("Cannot read {}: {error}", path.display()),
    }
}

pub(crate) fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

/// The language that the file's extension stands for.
pub fn language(path: &Path) -> Language {
    if matches!(extension(path), "ts" | "mts" | "cts") { Language::TypeScript } else { Language::JavaScript }
}

/// The goal that the file's extension demands, if it demands one.
pub fn fixed_goal(path: &Path) -> Option<Goal> {
    match extension(path) {
        "mjs" | "mts" => Some(Goal::Module),
        "cjs" | "cts" => Some(Goal::CommonJs),
        _ => None,
    }
}
