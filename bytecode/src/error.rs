//! Why source text could not be compiled.

use std::sync::Arc;

use crate::{Source, Span};

/// An early error, or source that passes one of the compiler's limits.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub message: String,
    pub source_text: Arc<Source>,
    pub span: Span,
}

/// A [`SyntaxError`] that does not know its source yet.
#[derive(Debug)]
pub(crate) struct Problem {
    pub message: String,
    pub span: Span,
}

impl Problem {
    pub fn new(message: impl Into<String>, span: impl Into<Span>) -> Self {
        Self { message: message.into(), span: span.into() }
    }

    pub fn within(self, source: &Arc<Source>) -> SyntaxError {
        SyntaxError { message: self.message, source_text: source.clone(), span: self.span }
    }
}

impl From<oxc_span::Span> for Span {
    fn from(span: oxc_span::Span) -> Self {
        Self { start: span.start, end: span.end }
    }
}
