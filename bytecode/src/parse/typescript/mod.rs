//! Turns TypeScript into JavaScript. The tree keeps its spans, so positions are those of the TypeScript source.
//!
//! Namespaces and enums are translated here, as tsc does it. oxc removes the types and does the rest.

mod build;
mod constant;
mod entities;
mod lower;

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Program, Statement};
use oxc_semantic::SemanticBuilder;
use oxc_transformer::{JsxOptions, Module, TransformOptions, Transformer};

use super::{Context, first_problem, problem_of};
use crate::Source;
use crate::error::Problem;

pub(super) fn translate<'a>(
    allocator: &'a Allocator,
    source: &Source,
    program: &mut Program<'a>,
) -> Result<(), Problem> {
    let checked = SemanticBuilder::new().with_check_syntax_error(true).build(program);
    first_problem(&checked.diagnostics, Context::Known)?;
    let mut scoping = checked.semantic.into_scoping();
    if lower::namespaces_and_enums(allocator, &scoping, program)? {
        scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
    }
    let is_module = program.source_type.is_module();
    let mut options = TransformOptions { jsx: JsxOptions::disable(), ..TransformOptions::default() };
    if is_module {
        options.env.module = Module::Esm;
    }
    let transformer = Transformer::new(allocator, Path::new(&**source.name()), &options);
    // What the transformer cannot translate, it reports as a mere warning.
    if let Some(diagnostic) = transformer.build_with_scoping(scoping, program).diagnostics.iter().next() {
        return Err(problem_of(diagnostic));
    }
    if !is_module {
        // It puts `export {}` in the place of imports and exports that it has removed.
        program.body.retain(|it| !matches!(it, Statement::ExportNamedDeclaration(export) if export.span.is_empty()));
    }
    Ok(())
}

/// Whether an `import` or `export` statement is about types only, or is `export =`.
pub(super) fn suits_common_js(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::ImportDeclaration(it) => it.import_kind.is_type(),
        Statement::ExportAllDeclaration(it) => it.export_kind.is_type(),
        Statement::ExportFromDeclaration(it) => it.export_kind.is_type(),
        Statement::ExportNamedDeclaration(it) => it.export_kind.is_type(),
        Statement::ExportDeclaration(it) => it.declaration.is_type() || it.declaration.declare(),
        Statement::TSExportAssignment(_) => true,
        _ => false,
    }
}
