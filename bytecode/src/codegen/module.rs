//! A module's body, and its imports and exports (ParseModule).

use std::sync::Arc;

use oxc_ast::ast::*;
use rustc_hash::FxHashMap;

use super::function::{Naming, Signature};
use super::{Generator, literal_text};
use crate::scope::{Name, ScopeId};
use crate::{
    Flavor, FunctionCode, FunctionKind, ImportEntry, ImportName, IndirectExport, LocalExport, ModuleCode,
    ModuleRequest, Reg, Test, Text,
};

/// The names that a declaration binds.
pub(crate) fn declared_names<'s, 'a>(declaration: &'s Declaration<'a>) -> Vec<&'s BindingIdentifier<'a>> {
    match declaration {
        Declaration::VariableDeclaration(it) => {
            it.declarations.iter().flat_map(|d| d.id.get_binding_identifiers()).collect()
        }
        other => other.id().into_iter().collect(),
    }
}

fn export_name(name: &ModuleExportName<'_>) -> Text {
    literal_text(&name.name(), false)
}

/// Builds a module's record, and numbers its requests.
struct Record {
    code: ModuleCode,
    known: hashbrown::HashMap<(String, Vec<(String, String)>), usize>,
}

impl Record {
    fn request(&mut self, source: &StringLiteral<'_>, clause: Option<&WithClause<'_>>) -> usize {
        let entries = clause.iter().flat_map(|clause| &clause.with_entries);
        let mut attributes: Vec<_> =
            entries.map(|e| (e.key.as_arena_str().to_string(), e.value.value.to_string())).collect();
        attributes.sort();
        let specifier = source.value.to_string();
        *self.known.entry((specifier.clone(), attributes.clone())).or_insert_with(|| {
            self.code.requests.push(ModuleRequest { specifier, attributes, span: source.span.into() });
            self.code.requests.len() - 1
        })
    }

    fn export_from(&mut self, name: Text, request: usize, import: ImportName, span: Span) {
        self.code.indirect_exports.push(IndirectExport { name, request, import, span: span.into() });
    }
}

impl<'a> Generator<'a> {
    pub fn module_body(&mut self, program: &Program<'a>, top: ScopeId) -> Arc<FunctionCode> {
        let flavor = Flavor::new(self.scopes[self.scopes[top].function].awaits, false);
        let signature = Signature::new(Text::default(), FunctionKind::Module, Some(top), at!(program));
        self.function_code(Signature { flavor, parameter_count: 1, ..signature }, |g| {
            g.f.contexts.push((top, Reg::CONTEXT));
            g.set_scope(top);
            g.only_if(Test::Truthy, true, Reg::FIRST_PARAMETER, |g| {
                g.initialize_variables(top);
                g.hoist_functions(&program.body);
                g.return_undefined();
            });
            g.with_epilogue(FunctionKind::Module, |g| {
                let incoming = g.receiver_bindings(top, FunctionKind::Module);
                g.assign_registers(top, &incoming);
                g.statements(&program.body);
                g.return_undefined();
            });
        })
    }

    pub fn export_default(&mut self, it: &ExportDefaultDeclarationKind<'a>) {
        if let ExportDefaultDeclarationKind::ClassDeclaration(class) = it {
            self.class_declaration(class);
        } else if let Some(expression) = it.as_expression() {
            let value = self.b.temp();
            self.named_expression(expression, |_| Naming::Static("default".into()), value);
            self.initialize_name(Name::DEFAULT_EXPORT, value);
        }
    }

    pub fn module_record(&mut self, program: &Program<'a>, top: ScopeId, body: Arc<FunctionCode>) -> ModuleCode {
        let code = ModuleCode {
            body,
            context_length: self.scopes[top].context_length,
            requests: Vec::new(),
            imports: Vec::new(),
            local_exports: Vec::new(),
            indirect_exports: Vec::new(),
            star_exports: Vec::new(),
        };
        let mut record = Record { code, known: hashbrown::HashMap::new() };
        let mut exports: Vec<(Text, Name, Span)> = Vec::new();
        for declaration in program.body.iter().filter_map(Statement::as_module_declaration) {
            self.record_requests(declaration, top, &mut record);
            self.exported_locals(declaration, &mut exports);
        }
        let imports: FxHashMap<u32, ImportEntry> = record.code.imports.iter().map(|i| (i.slot, i.clone())).collect();
        for (name, local, span) in exports {
            let slot = self.slot_of(top, local);
            match imports.get(&slot) {
                Some(import) => record.export_from(name, import.request, import.name.clone(), span),
                None => record.code.local_exports.push(LocalExport { name, slot }),
            }
        }
        record.code
    }

    fn slot_of(&mut self, top: ScopeId, name: Name) -> u32 {
        self.scopes.declared_in(top, name).and_then(|binding| self.scopes[binding].slot).unwrap_or_else(|| {
            self.refuse(&format!("Export '{}' is not defined", self.scopes.names.spelling(name)), self.b.at);
            0
        })
    }

    fn record_requests(&mut self, declaration: &ModuleDeclaration<'a>, top: ScopeId, record: &mut Record) {
        let Some(source) = declaration.source() else { return };
        let request = record.request(source, declaration.with_clause());
        match declaration {
            ModuleDeclaration::ImportDeclaration(import) => {
                for specifier in import.specifiers.iter().flatten() {
                    let name = match specifier {
                        ImportDeclarationSpecifier::ImportSpecifier(it) => ImportName::Named(export_name(&it.imported)),
                        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => ImportName::Named("default".into()),
                        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => ImportName::Namespace,
                    };
                    let local = self.intern(specifier.name());
                    let slot = self.slot_of(top, local);
                    let span = at!(specifier).span;
                    record.code.imports.push(ImportEntry { request, name, slot, span });
                }
            }
            ModuleDeclaration::ExportFromDeclaration(export) => {
                for it in &export.specifiers {
                    record.export_from(
                        export_name(&it.exported),
                        request,
                        ImportName::Named(export_name(&it.local)),
                        it.span,
                    );
                }
            }
            ModuleDeclaration::ExportAllDeclaration(export) => match &export.exported {
                Some(name) => record.export_from(export_name(name), request, ImportName::Namespace, export.span),
                None => record.code.star_exports.push(request),
            },
            _ => {}
        }
    }

    /// Adds each name that the declaration exports, with the local name that it stands for.
    fn exported_locals(&mut self, declaration: &ModuleDeclaration<'a>, exports: &mut Vec<(Text, Name, Span)>) {
        match declaration {
            ModuleDeclaration::ExportDeclaration(export) => {
                for id in declared_names(&export.declaration) {
                    exports.push((id.name.as_str().into(), self.intern(id.name), id.span));
                }
            }
            ModuleDeclaration::ExportNamedDeclaration(export) => {
                for it in &export.specifiers {
                    exports.push((export_name(&it.exported), self.intern(it.local.name().as_str()), it.span));
                }
            }
            ModuleDeclaration::ExportDefaultDeclaration(export) => {
                let id = match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref(),
                    ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref(),
                    _ => None,
                };
                exports.push((
                    "default".into(),
                    id.map_or(Name::DEFAULT_EXPORT, |id| self.intern(id.name)),
                    export.span,
                ));
            }
            _ => {}
        }
    }
}
