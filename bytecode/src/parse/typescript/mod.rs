//! Turns TypeScript and JSX into JavaScript. The tree keeps its spans, so positions are those of the source.
//!
//! Namespaces, enums and standard decorators are translated here, as tsc does it. oxc removes the types and does the rest.

mod build;
mod constant;
mod decorated_class;
mod decorators;
mod entities;
mod lower;
mod template;

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Program, Statement};
use oxc_semantic::SemanticBuilder;
use oxc_transformer::{
    DecoratorOptions, HelperLoaderMode, JsxOptions, JsxRuntime, Module, TransformOptions, Transformer,
};

use super::{Context, checked_semantics, problem_of};
use crate::error::Problem;
use crate::{Decorators, Jsx, Source, Translation};

pub(super) fn translate<'a>(
    allocator: &'a Allocator,
    source: &Source,
    translation: &Translation,
    program: &mut Program<'a>,
) -> Result<(), Problem> {
    let builder = SemanticBuilder::new().with_check_syntax_error(true);
    let mut scoping = checked_semantics(builder, program, Context::Known)?.into_scoping();
    if lower::namespaces_and_enums(allocator, &scoping, program)? {
        scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
    }
    let is_module = program.source_type.is_module();
    let mut options = options_of(translation, program.source_type.is_jsx());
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
    decorators::translate(allocator, program)
}

fn options_of(translation: &Translation, has_jsx: bool) -> TransformOptions {
    let mut options = TransformOptions { jsx: JsxOptions::disable(), ..TransformOptions::default() };
    options.helper_loader.mode = HelperLoaderMode::External;
    options.typescript.only_remove_type_imports = translation.keeps_imports;
    options.typescript.remove_class_fields_without_initializer = translation.assigns_fields;
    options.assumptions.set_public_class_fields = translation.assigns_fields;
    let legacy = DecoratorOptions { legacy: true, ..DecoratorOptions::default() };
    options.decorator = match translation.decorators {
        Decorators::Standard => DecoratorOptions::default(),
        Decorators::Legacy => legacy,
        Decorators::LegacyWithMetadata { strict_null_checks } => {
            DecoratorOptions { emit_decorator_metadata: true, strict_null_checks, ..legacy }
        }
    };
    if !has_jsx {
        return options;
    }
    options.jsx.jsx_plugin = true;
    options.jsx.throw_if_namespace = false;
    match &translation.jsx {
        Jsx::Automatic { package } => options.jsx.import_source.clone_from(package),
        Jsx::Classic { factory, fragment } => {
            options.jsx.runtime = JsxRuntime::Classic;
            options.jsx.pragma.clone_from(factory);
            options.jsx.pragma_frag.clone_from(fragment);
            // These keep the imports that only JSX uses.
            if let Some(factory) = factory {
                options.typescript.jsx_pragma = factory.clone().into();
            }
            if let Some(fragment) = fragment {
                options.typescript.jsx_pragma_frag = fragment.clone().into();
            }
        }
    }
    options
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
