//! Clears the reads of `arguments` and `eval` that oxc takes for assignments. It blames each one inside a pattern, as in
//! `[a = f(arguments)] = b`.

use std::cell::OnceCell;

use oxc_ast::ast::{Expression, Program};
use oxc_ast_visit::{Visit, walk};
use oxc_diagnostics::OxcDiagnostic;
use rustc_hash::FxHashSet;

/// The tree is walked only once an error needs it.
pub(super) struct Reads<'a> {
    program: &'a Program<'a>,
    starts: OnceCell<Starts>,
}

impl<'a> Reads<'a> {
    pub fn of(program: &'a Program<'a>) -> Self {
        Self { program, starts: OnceCell::new() }
    }

    pub fn is_taken_for_assignment_by(&self, error: &OxcDiagnostic) -> bool {
        let starts = || self.starts.get_or_init(|| Starts::of(self.program));
        error.message.starts_with("Cannot assign to '")
            && error.labels.iter().any(|label| starts().0.contains(&label.offset()))
    }
}

/// Where each read starts.
#[derive(Default)]
struct Starts(FxHashSet<u32>);

impl Starts {
    fn of(program: &Program<'_>) -> Self {
        let mut starts = Self::default();
        starts.visit_program(program);
        starts
    }
}

impl<'a> Visit<'a> for Starts {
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
