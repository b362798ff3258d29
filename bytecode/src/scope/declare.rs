//! The part of the walk that makes bindings.

use oxc_ast::ast::*;
use oxc_ast_visit::VisitJs;
use oxc_syntax::scope::ScopeFlags;

use super::collect::{Access, Collector};
use super::{BindingId, BindingKind, NEVER_READY, Name, ScopeId, ScopeKind, node};
use crate::Mutability;

pub(crate) const COMMON_JS_PARAMETERS: [&str; 5] = ["exports", "require", "module", "__filename", "__dirname"];

/// The function that a statement of a list declares, if any.
pub(crate) fn declared_function<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Function<'a>> {
    match statement {
        Statement::FunctionDeclaration(function) => Some(function),
        Statement::LabeledStatement(labeled) => declared_function(&labeled.body),
        Statement::ExportDeclaration(export) => match &export.declaration {
            Declaration::FunctionDeclaration(function) => Some(function),
            _ => None,
        },
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => Some(function),
            _ => None,
        },
        _ => None,
    }
}

impl Collector<'_> {
    /// Visits a pattern's expressions, and gives each of its names to `bind`.
    fn pattern(
        &mut self,
        pattern: &BindingPattern<'_>,
        bind: &mut impl FnMut(&mut Self, Name, &BindingIdentifier<'_>),
    ) {
        let rest = match pattern {
            BindingPattern::BindingIdentifier(it) => {
                let name = self.scopes.names.intern_copy(it.name.as_str());
                return bind(self, name, it);
            }
            BindingPattern::AssignmentPattern(it) => {
                self.pattern(&it.left, bind);
                return self.visit_expression(&it.right);
            }
            BindingPattern::ArrayPattern(it) => {
                for element in it.elements.iter().flatten() {
                    self.pattern(element, bind);
                }
                &it.rest
            }
            BindingPattern::ObjectPattern(it) => {
                for property in &it.properties {
                    self.visit_property_key(&property.key);
                    self.pattern(&property.value, bind);
                }
                &it.rest
            }
        };
        if let Some(rest) = rest {
            self.pattern(&rest.argument, bind);
        }
    }

    /// Declares a name in the current scope. A script's declarations are global and have no binding.
    pub fn declare_lexical(&mut self, name: Name, kind: BindingKind) -> Option<BindingId> {
        if self.scopes[self.here.scope].kind != ScopeKind::Global {
            return Some(self.scopes.ensure_binding(self.here.scope, name, kind));
        }
        let global = &mut self.scopes.outer_declarations;
        if kind == BindingKind::Const { &mut global.constants } else { &mut global.lets }.push(name);
        None
    }

    /// Notes that what follows runs after `binding` is initialized.
    pub fn initialized_here(&mut self, binding: BindingId) {
        let in_switch = self.scopes[self.scopes[binding].scope].kind == ScopeKind::Switch;
        self.scopes[binding].ready_at = if in_switch { NEVER_READY } else { self.position };
    }

    /// Declares a pattern's names, which are initialized once `initializer` has been visited.
    fn lexical_pattern(
        &mut self,
        pattern: &BindingPattern<'_>,
        kind: BindingKind,
        initializer: impl FnOnce(&mut Self),
    ) {
        let mut declared = Vec::new();
        self.pattern(pattern, &mut |this, name, _| declared.extend(this.declare_lexical(name, kind)));
        initializer(self);
        for binding in declared {
            self.initialized_here(binding);
        }
    }

    /// Visits a declaration. In the head of `for-in` or `for-of`, `iterated` is what gives its value.
    pub fn declare_variables(&mut self, it: &VariableDeclaration<'_>, iterated: Option<&Expression<'_>>) {
        if it.kind.is_await() {
            self.note_await();
        }
        for declarator in &it.declarations {
            let values = |this: &mut Self| {
                for value in declarator.init.iter().chain(iterated) {
                    this.visit_expression(value);
                }
            };
            if it.kind.is_var() {
                let assigns = declarator.init.is_some() || iterated.is_some();
                let access = if self.here.in_loop { Access::Write } else { Access::WriteOnce };
                self.pattern(&declarator.id, &mut |this, name, id| {
                    this.declare_var(name, BindingKind::Var, id.span);
                    if assigns {
                        this.refer(name, node!(id), access);
                    }
                });
                values(self);
                continue;
            }
            let kind = if it.kind == VariableDeclarationKind::Let { BindingKind::Let } else { BindingKind::Const };
            // A function that initializes a name cannot run before the name is initialized.
            let is_function = declarator.init.as_ref().is_some_and(Expression::is_function);
            if is_function && declarator.id.is_binding_identifier() && !it.kind.is_using() {
                self.lexical_pattern(&declarator.id, kind, |_| {});
                values(self);
            } else {
                self.lexical_pattern(&declarator.id, kind, values);
            }
        }
    }

    pub fn own_variable_scope(&self, from: ScopeId) -> ScopeId {
        self.scopes.chain(from).find(|&scope| self.scopes[scope].kind.holds_variables()).unwrap_or(self.top)
    }

    fn declare_var(&mut self, name: Name, kind: BindingKind, span: Span) {
        let scope = self.own_variable_scope(self.here.scope);
        if matches!(self.scopes[scope].kind, ScopeKind::Global | ScopeKind::SloppyEval) {
            if self.scopes[scope].parent.is_some_and(|caller| self.scopes.blocks_var(caller, name)) {
                let name = self.scopes.names.spelling(name);
                self.refuse(format!("Identifier '{name}' has already been declared"), span);
            }
            let outer = &mut self.scopes.outer_declarations;
            return if kind == BindingKind::Var { &mut outer.variables } else { &mut outer.functions }.push(name);
        }
        let existed = self.scopes.declared_in(scope, name).is_some();
        let id = self.scopes.ensure_binding(scope, name, kind);
        if kind == BindingKind::Function {
            let binding = &mut self.scopes[id];
            // A module's functions are made in one activation and used in another.
            binding.captured |= self.is_module && scope == self.top;
            if existed {
                binding.mutability = Mutability::Mutable;
            }
            if binding.kind == BindingKind::Var {
                binding.kind = kind;
            }
        }
    }

    pub fn declare_function(&mut self, it: &Function<'_>) {
        let name = it.id.as_ref().map_or(Name::DEFAULT_EXPORT, |id| self.scopes.names.intern_copy(id.name.as_str()));
        let scope = self.here.scope;
        if self.scopes[scope].kind.holds_variables() {
            return self.declare_var(name, BindingKind::Function, it.span);
        }
        if let Some(duplicate) = self.scopes.declared_in(scope, name) {
            self.scopes[duplicate].note_assignment();
        }
        self.scopes.ensure_binding(scope, name, BindingKind::Let);
        if !self.here.strict && !it.generator && !it.r#async {
            self.block_functions.push((scope, name, node!(it)));
        }
    }

    pub fn declare_parameters(&mut self, parameters: &FormalParameters<'_>) {
        let items = parameters.items.iter().map(|item| (&item.pattern, item.initializer.as_deref()));
        let rest = parameters.rest.iter().map(|rest| (&rest.rest.argument, None));
        let scope = self.here.scope;
        for (pattern, default) in items.chain(rest) {
            if self.scopes[scope].kind == ScopeKind::Parameters {
                self.lexical_pattern(pattern, BindingKind::Parameter, |this| {
                    if let Some(default) = default {
                        this.visit_expression(default);
                    }
                });
            } else {
                self.pattern(pattern, &mut |this, name, _| {
                    if let Some(duplicate) = this.scopes.declared_in(scope, name) {
                        this.scopes[duplicate].note_assignment();
                    }
                    this.scopes.ensure_binding(scope, name, BindingKind::Parameter);
                });
            }
        }
    }

    pub fn declare_common_js_parameters(&mut self) {
        for parameter in COMMON_JS_PARAMETERS {
            let name = self.scopes.names.intern_copy(parameter);
            let binding = self.scopes.ensure_binding(self.top, name, BindingKind::Parameter);
            // The parser does not know of them, so it lets `const module` through, which then writes this binding.
            self.scopes[binding].note_assignment();
        }
    }

    pub fn declare_catch_parameter(&mut self, pattern: &BindingPattern<'_>) {
        let kind = if pattern.is_binding_identifier() { BindingKind::CatchParameter } else { BindingKind::Let };
        self.lexical_pattern(pattern, kind, |_| {});
    }

    pub fn module_declaration(&mut self, it: &ModuleDeclaration<'_>) {
        match it {
            ModuleDeclaration::ImportDeclaration(import) => {
                self.refuse_phase(import.phase, import.span);
                for specifier in import.specifiers.iter().flatten() {
                    let name = self.scopes.names.intern_copy(specifier.name().as_str());
                    let id = self.scopes.ensure_binding(self.top, name, BindingKind::Import);
                    let binding = &mut self.scopes[id];
                    binding.boxed = true;
                    binding.ready_at = NEVER_READY;
                    binding.mutability = Mutability::Mutable;
                }
            }
            ModuleDeclaration::ExportDeclaration(export) => {
                self.visit_declaration(&export.declaration);
                for id in crate::codegen::declared_names(&export.declaration) {
                    self.export(id.name.as_str());
                }
            }
            ModuleDeclaration::ExportNamedDeclaration(export) => {
                for specifier in &export.specifiers {
                    self.export(specifier.local.name().as_str());
                }
            }
            ModuleDeclaration::ExportDefaultDeclaration(export) => self.default_export(&export.declaration),
            ModuleDeclaration::ExportAllDeclaration(_) | ModuleDeclaration::ExportFromDeclaration(_) => {}
            ModuleDeclaration::TSExportAssignment(_) | ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    fn export(&mut self, local: &str) {
        self.exported.push(self.scopes.names.intern_copy(local));
    }

    fn default_export(&mut self, it: &ExportDefaultDeclarationKind<'_>) {
        let id = match it {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                self.visit_function(function, ScopeFlags::Function);
                &function.id
            }
            ExportDefaultDeclarationKind::ClassDeclaration(class) => {
                self.class(class);
                &class.id
            }
            other => {
                if let Some(expression) = other.as_expression() {
                    self.visit_expression(expression);
                }
                &None
            }
        };
        match id {
            Some(id) => self.export(id.name.as_str()),
            None => {
                self.scopes.ensure_binding(self.top, Name::DEFAULT_EXPORT, BindingKind::Const);
                self.exported.push(Name::DEFAULT_EXPORT);
            }
        }
    }
}
