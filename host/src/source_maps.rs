//! Readers of source maps, for [`Engine::set_source_map_reader`](fanjet::Engine::set_source_map_reader).

use std::path::Path;
use std::sync::Arc;

use fanjet::{LineColumn, OriginalPlace, Source, SourceMap};
use oxc_sourcemap::Token;
use url::Url;

use crate::files;

/// Reads a map that is a `data:` URL in its source.
pub fn inline(source: &Source, url: &str) -> Option<Box<dyn SourceMap>> {
    Some(Box::new(read_inline(source, url)?))
}

fn read_inline(source: &Source, url: &str) -> Option<Mappings> {
    let (_, json) = files::read_data_url(url)?;
    decode(&json, url_of(source).as_ref())
}

/// Reads a map that is [`inline`], or in any file that the process can read.
pub fn inline_or_file(source: &Source, url: &str) -> Option<Box<dyn SourceMap>> {
    let mappings = if url.starts_with("data:") {
        read_inline(source, url)?
    } else {
        let url = url_of(source)?.join(url).ok().filter(|url| url.scheme() == "file")?;
        decode(&read_file(&url.to_file_path().ok()?)?, Some(&url))?
    };
    Some(Box::new(Mappings { may_read_files: true, ..mappings }))
}

/// Reading a pipe or a device might never end.
fn read_file(path: &Path) -> Option<String> {
    path.is_file().then(|| files::read_text(path).ok())?
}

fn url_of(source: &Source) -> Option<Url> {
    Url::from_file_path(std::path::absolute(&**source.name()).ok()?).ok()
}

struct Mappings {
    files: Vec<Option<Arc<str>>>,
    /// In the order of their generated places.
    tokens: Vec<Token>,
    /// The text of each file, where the map has it.
    texts: Vec<Option<String>>,
    may_read_files: bool,
}

/// The map's files are relative to `base`.
fn decode(json: &str, base: Option<&Url>) -> Option<Mappings> {
    let map = oxc_sourcemap::SourceMap::from_json_string(json).ok()?;
    let root = map.get_source_root().unwrap_or_default();
    let separator = if root.is_empty() || root.ends_with('/') { "" } else { "/" };
    let files = map.get_sources().map(|file| Some(resolve(&format!("{root}{separator}{}", file?), base))).collect();
    let mut tokens: Vec<Token> = map.get_tokens().collect();
    tokens.sort_by_key(generated_place);
    let texts = map.get_source_contents().map(|text| text.map(|text| text.to_string())).collect();
    Some(Mappings { files, tokens, texts, may_read_files: false })
}

/// A path where there is one, and otherwise the name as the map has it, such as `webpack://app/main.js`.
fn resolve(file: &str, base: Option<&Url>) -> Arc<str> {
    let url = base.and_then(|base| base.join(file).ok()).filter(|url| url.scheme() == "file");
    match url.and_then(|url| url.to_file_path().ok()) {
        Some(path) => path.to_string_lossy().into(),
        None => file.into(),
    }
}

/// A map counts lines and columns from 0.
fn generated_place(token: &Token) -> LineColumn {
    LineColumn { line: token.get_dst_line().saturating_add(1), column: token.get_dst_col().saturating_add(1) }
}

impl SourceMap for Mappings {
    fn original(&self, place: LineColumn) -> Option<OriginalPlace> {
        let before = &self.tokens[..self.tokens.partition_point(|token| generated_place(token) <= place)];
        let token = before.last().filter(|token| generated_place(token).line == place.line)?;
        let file = self.files.get(token.get_source_id()? as usize)?.clone()?;
        let line = token.get_src_line().saturating_add(1);
        let column = token.get_src_col().saturating_add(1);
        Some(OriginalPlace { file, place: LineColumn { line, column } })
    }

    fn text_of(&self, file: &str) -> Option<String> {
        let index = self.files.iter().position(|name| name.as_deref() == Some(file))?;
        let embedded = self.texts.get(index).cloned().flatten();
        embedded.or_else(|| self.may_read_files.then(|| read_file(Path::new(file)))?)
    }
}
