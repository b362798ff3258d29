//! Clears the reads of `arguments` and `eval` that oxc takes for assignments. It blames each one inside a pattern, as in
//! `[a = f(arguments)] = b`.

use oxc_ast::ast::{Expression, Program};
use oxc_ast_visit::{Visit, walk};
use oxc_diagnostics::OxcDiagnostic;
use rustc_hash::FxHashSet;

/// Where each read starts.
#[derive(Default)]
pub(super) struct Reads(FxHashSet<u32>);

impl Reads {
    pub fn of(program: &Program<'_>) -> Self {
        let mut reads = Self::default();
        reads.visit_program(program);
        reads
    }

    pub fn is_taken_for_assignment_by(&self, error: &OxcDiagnostic) -> bool {
        error.message.starts_with("Cannot assign to '")
            && error.labels.iter().any(|label| self.0.contains(&label.offset()))
    }
}

impl<'a> Visit<'a> for Reads {
    /// What is assigned to is a target, and no expression.
    fn visit_expression(&mut self, it: &Expression<'a>) {
        if let Expression::Identifier(name) = it
            && matches!(name.name.as_str(), "arguments" | "eval")
        {
            self.0.insert(name.span.start);
        }
        walk::walk_expression(self, it);
    }
}
