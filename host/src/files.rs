//! Reads source files, and tells from a file's name how to compile it.

use std::io::ErrorKind;
use std::path::Path;

use base64::Engine as _;
use fanjet::{Goal, Language};
use percent_encoding::percent_decode_str;
use url::Url;

/// The text of a file, without its byte order mark, or a message that names the file.
pub fn read_text(path: &Path) -> Result<String, String> {
    let mut text = std::fs::read_to_string(path).map_err(|error| unreadable(path, &error))?;
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    Ok(text)
}

/// The media type and the text of a `data:` URL.
pub(crate) fn read_data_url(url: &str) -> Option<(&str, String)> {
    let (header, body) = url.strip_prefix("data:")?.split_once(',')?;
    let mut bytes: Vec<u8> = percent_decode_str(body).collect();
    if header.ends_with(";base64") {
        bytes = base64::prelude::BASE64_STANDARD.decode(bytes).ok()?;
    }
    Some((header.split(';').next()?, String::from_utf8(bytes).ok()?))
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
    match extension(path) {
        "ts" | "mts" | "cts" => Language::TypeScript,
        "tsx" => Language::Tsx,
        "jsx" => Language::Jsx,
        _ => Language::JavaScript,
    }
}

/// The goal that the file's extension demands, if it demands one.
pub fn fixed_goal(path: &Path) -> Option<Goal> {
    match extension(path) {
        "mjs" | "mts" => Some(Goal::Module),
        "cjs" | "cts" => Some(Goal::CommonJs),
        _ => None,
    }
}

/// The URL of the module called `name`. A query or fragment that tells two instances apart stays one.
pub(crate) fn url_of(name: &str) -> String {
    let (path, suffix) = split_name(name);
    match Url::from_file_path(path) {
        Ok(url) => format!("{url}{suffix}"),
        Err(()) => name.into(),
    }
}

/// The URL that `specifier` means in the module called `referrer`, if it is a path.
pub(crate) fn url_of_relative(specifier: &str, referrer: &str) -> Option<String> {
    if !["/", "./", "../"].iter().any(|start| specifier.starts_with(start)) && !matches!(specifier, "." | "..") {
        return None;
    }
    Some(Url::from_file_path(split_name(referrer).0).ok()?.join(specifier).ok()?.into())
}

/// The path in a module's name, and the query or fragment after it. A file's own name may have those marks too.
pub(crate) fn split_name(name: &str) -> (&str, &str) {
    let mut marks = name.match_indices(['?', '#']).map(|(index, _)| index).peekable();
    if marks.peek().is_none() || Path::new(name).exists() {
        return (name, "");
    }
    name.split_at(marks.find(|&index| Path::new(&name[..index]).is_file()).unwrap_or(name.len()))
}
