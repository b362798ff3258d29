//! The exports of a module in Rust, while they are being defined.

use std::sync::Arc;

use fanjet::{Callback, Function, IntoJs, Invocation, Result, Scope, Value};

use super::Library;
use crate::Node;

pub(crate) struct Exports<'a> {
    scope: &'a mut Scope,
    object: &'a Value,
    library: &'a Library,
}

impl<'a> Exports<'a> {
    pub(super) fn new(scope: &'a mut Scope, object: &'a Value, library: &'a Library) -> Self {
        Self { scope, object, library }
    }

    pub fn library(&self) -> &Library {
        self.library
    }

    /// What the embedder has chosen.
    pub fn node(&self) -> Arc<Node> {
        self.library.node().cloned().unwrap_or_default()
    }

    pub fn value(&mut self, name: &str, value: impl IntoJs) -> Result<()> {
        self.scope.define(self.object, name, value)
    }

    /// See [`Function::new`].
    pub fn function<M, R: IntoJs>(
        &mut self,
        name: &str,
        body: impl Callback<Scope, M, Output = Result<R>>,
    ) -> Result<()> {
        self.value(name, Function::new(name, body))
    }

    /// See [`Function::variadic`].
    pub fn variadic<R: IntoJs>(
        &mut self,
        name: &str,
        body: impl Fn(&mut Invocation<'_>) -> Result<R> + Send + Sync + 'static,
    ) -> Result<()> {
        self.value(name, Function::variadic(name, body))
    }
}
