//! Formatted text as a list of typed parts, and patterns with places such as `{0}`.

use fanjet_runtime::{JsResult, Value, Vm};

use crate::record::{Field, record};

pub const LITERAL: &str = "literal";

keywords! {
    /// Which end of a range a part shows.
    pub enum Source { Start = "startRange", End = "endRange", Shared = "shared" }
}

#[derive(Clone, PartialEq)]
pub struct Part {
    pub kind: &'static str,
    pub text: String,
    pub unit: Option<&'static str>,
    pub source: Option<Source>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Parts(pub Vec<Part>);

/// Spaces and marks of direction, which are literal even at the edge of a symbol.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
}

impl Parts {
    pub fn push(&mut self, kind: &'static str, text: impl Into<String>) {
        self.push_part(Part { kind, text: text.into(), unit: None, source: None });
    }

    fn push_part(&mut self, part: Part) {
        match self.0.last_mut() {
            _ if part.text.is_empty() => {}
            Some(last)
                if [last.kind, part.kind] == [LITERAL; 2] && (last.unit, last.source) == (part.unit, part.source) =>
            {
                last.text.push_str(&part.text);
            }
            _ => self.0.push(part),
        }
    }

    /// As [`Self::push`], but padding at either end of `text` becomes literal.
    pub fn push_trimmed(&mut self, kind: &'static str, text: &str) {
        let rest = text.trim_start_matches(is_padding);
        let core = rest.trim_end_matches(is_padding);
        self.push(LITERAL, &text[..text.len() - rest.len()]);
        self.push(kind, core);
        self.push(LITERAL, &rest[core.len()..]);
    }

    pub fn append(&mut self, more: Self) {
        for part in more.0 {
            self.push_part(part);
        }
    }

    /// `pattern` with `arguments` in its places. Its own text gets the type `kind`.
    pub fn from_pattern(pattern: &str, kind: &'static str, arguments: &[Self]) -> Self {
        let mut parts = Self::default();
        for piece in pieces(pattern) {
            match piece {
                Piece::Text(text) => parts.push_trimmed(kind, text),
                Piece::Argument(index) => parts.append(arguments.get(index).cloned().unwrap_or_default()),
            }
        }
        parts
    }

    pub fn with_unit(mut self, unit: &'static str) -> Self {
        for part in &mut self.0 {
            part.unit = Some(unit);
        }
        self
    }

    /// Gives `source` to the parts that have none.
    pub fn with_source(self, source: Source) -> Self {
        let mut parts = Self::default();
        for part in self.0 {
            parts.push_part(Part { source: part.source.or(Some(source)), ..part });
        }
        parts
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|part| part.text.as_str()).collect()
    }

    /// What a method returns: an array for those whose names end in `ToParts`, and else a string.
    pub fn into_value(self, vm: &mut Vm, as_parts: bool) -> JsResult<Value> {
        if !as_parts {
            return Ok(vm.new_string(&self.text()).into());
        }
        let record =
            |part: Part| record! { "type": part.kind, "value": part.text, "unit": part.unit, "source": part.source };
        Field::list(self.0.into_iter().map(record)).into_value(vm)
    }
}

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Text(&'a str),
    Argument(usize),
}

pub fn pieces(mut pattern: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let place = pattern.as_bytes().windows(3).position(|window| matches!(window, [b'{', b'0'..=b'9', b'}']));
        let (piece, length) = match place.unwrap_or(pattern.len()) {
            _ if pattern.is_empty() => return None,
            0 => (Piece::Argument(usize::from(pattern.as_bytes()[1] - b'0')), 3),
            length => (Piece::Text(&pattern[..length]), length),
        };
        pattern = &pattern[length..];
        Some(piece)
    })
}

/// `pattern` with `arguments` in its places.
pub fn fill(pattern: &str, arguments: &[&str]) -> String {
    let texts = pieces(pattern).map(|piece| match piece {
        Piece::Text(text) => text,
        Piece::Argument(index) => arguments.get(index).copied().unwrap_or_default(),
    });
    texts.collect()
}
