//! What is generated for a [deferred](crate::deferred) function, at load and at its first call.

use std::sync::Arc;

use super::Generator;
use super::builder::At;
use super::function::Signature;
use crate::FunctionCode;
use crate::code::Body;
use crate::deferred::Deferred;
use crate::error::Problem;
use crate::parse::AnyFunction;
use crate::scope::{FunctionId, Scopes, Summary};

/// Generates a twin of `code` that has its bytecode.
pub(crate) fn generate_deferred<'a>(
    code: &FunctionCode,
    function: AnyFunction<'_, 'a>,
    node_count: u32,
    scopes: Scopes<'a>,
    fields: u32,
) -> Result<Arc<FunctionCode>, Problem> {
    let outer = scopes.opened_by(function.node()).and_then(|scope| scopes[scope].parent);
    let outer = outer.ok_or_else(|| Problem::new("The function has no scope", code.span))?;
    let mut generator = Generator::new(&code.source, node_count, scopes, outer);
    generator.f.strict = code.strict;
    generator.set_scope(outer);
    let at = At::new(function.node(), oxc_span::Span::new(code.span.start, code.span.end));
    let signature = Signature { fields: fields as usize, ..Signature::new(code.name.clone(), code.kind, None, at) };
    let twin = generator.written_function(function, signature.with_label(code.label.clone()));
    generator.problem.map_or(Ok(twin), Err)
}

impl Generator<'_> {
    /// The code of a function that has no bytecode yet.
    pub fn deferred_code(&mut self, function: FunctionId, summary: &Summary, signature: Signature) -> FunctionCode {
        let deferred = Deferred {
            text: summary.text,
            surroundings: self.scopes.surroundings(function, summary, &mut self.captures),
            fields: signature.fields as u32,
            has_tagged_template: summary.has_tagged_template,
        };
        self.set_scope(self.scope);
        let strict = signature.strict || summary.strict;
        self.code_with(Signature { strict, ..signature }.with_arity(summary.arity), Body::deferred(deferred))
    }
}
