//! Defines functions that work only if the embedder has allowed what they reach.

use fanjet::{IntoJs, Invocation, Result};

use super::errno;
use crate::Access;
use crate::library::Exports;

pub(super) struct Guarded<'a, 'b> {
    exports: &'a mut Exports<'b>,
    access: Access,
}

impl<'a, 'b> Guarded<'a, 'b> {
    pub fn new(exports: &'a mut Exports<'b>, access: Access) -> Self {
        Self { exports, access }
    }

    pub fn function<R: IntoJs>(
        &mut self,
        name: &str,
        body: impl Fn(&mut Invocation<'_>) -> Result<R> + Send + Sync + 'static,
    ) -> Result<()> {
        let node = self.exports.node();
        let access = self.access;
        self.exports.variadic(name, move |call| {
            errno::require(call, &node, access)?;
            body(call)
        })
    }
}
