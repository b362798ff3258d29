//! The part of the walk for functions.

use oxc_ast::ast::*;
use oxc_ast_visit::VisitJs;

use super::collect::{Collector, Place};
use super::{Name, Receiver, ScopeId, ScopeKind, node};
use crate::parse::AnyFunction;

/// What a function's position in the source says of it.
#[derive(Clone, Copy)]
pub(super) struct Role {
    /// An arrow has none of its own.
    pub receiver: Option<Receiver>,
    /// The node before which the closure cannot exist.
    pub created_at: u32,
    /// Whether its name, if it has one, is a binding inside it.
    pub binds_name: bool,
}

impl Role {
    pub fn method(receiver: Receiver, created_at: u32) -> Self {
        Self { receiver: Some(receiver), created_at, binds_name: false }
    }
}

impl Collector<'_> {
    /// Opens a function and its outermost scope. `offset` is one that no other function of the source is given.
    pub fn new_function(&mut self, kind: ScopeKind, role: Role, offset: u32) -> ScopeId {
        let parent = self.function();
        let receiver = role.receiver.unwrap_or(self.receiver());
        let function = self.scopes.add_function(Some(parent), receiver, role.created_at, offset);
        if role.receiver.is_none() {
            self.scopes[function].this_owner = self.scopes[parent].this_owner;
        }
        self.scopes.add_scope(kind, Some(self.here.scope), function, 0)
    }

    pub fn in_function(&mut self, scope: ScopeId, strict: bool, visit: impl FnOnce(&mut Self)) {
        let outer = self.here;
        self.here = Place { scope, strict: strict || outer.strict, in_loop: false, root: None };
        visit(self);
        self.here = outer;
    }

    pub fn any_function(&mut self, it: AnyFunction<'_, '_>, role: Role) {
        let parameters = it.parameters();
        let scope = self.new_function(outermost_scope_kind(parameters), role, parameters.span.end);
        self.scopes.note_opened_by(it.node(), scope);
        self.position = it.node();
        if let Some(cut) = self.cut_of(it) {
            return self.defer(it, cut.body, scope, role);
        }
        self.in_function(scope, it.has_use_strict_directive(), |this| {
            let function = this.function();
            if role.binds_name {
                this.scopes[function].own_name = it.name().map(|name| this.scopes.names.intern_copy(name));
            }
            this.declare_parameters(parameters);
            if let Some(receiver) = role.receiver {
                this.begin_full_function(parameters, receiver);
            }
            if let Some(body) = it.block() {
                this.function_body(body);
            }
            if let Some(expression) = it.expression() {
                this.visit_expression(expression);
            }
        });
    }

    /// What only a function with its own `this` and `arguments` needs.
    fn begin_full_function(&mut self, parameters: &FormalParameters<'_>, receiver: Receiver) {
        let is_plain = |p: &FormalParameter<'_>| p.initializer.is_none() && p.pattern.is_binding_identifier();
        if !self.here.strict && parameters.rest.is_none() && parameters.items.iter().all(is_plain) {
            let function = self.function();
            self.scopes[function].mappable_parameters = parameters.items.len();
        }
        if let Some(fields) = receiver.fields {
            self.use_internal(fields);
            self.use_receiver_binding(Name::THIS);
        }
        if receiver.in_derived_constructor {
            self.use_receiver_binding(Name::THIS);
        }
    }

    fn function_body(&mut self, body: &FunctionBody<'_>) {
        let statements = |this: &mut Self| {
            for statement in &body.statements {
                this.visit_statement(statement);
                if matches!(statement, Statement::ExpressionStatement(s) if s.expression.is_super_call_expression()) {
                    this.note_super_called();
                }
            }
        };
        let parameters = self.here.scope;
        if self.scopes[parameters].kind == ScopeKind::Function {
            return statements(self);
        }
        self.in_scope(ScopeKind::Body, node!(body), |this| {
            this.scopes[this.here.scope].host = parameters;
            statements(this);
        });
    }

    /// After a `super()` that is a statement of the constructor itself, `this` needs no check.
    fn note_super_called(&mut self) {
        if let Some(this) = self.scopes.declared_in(self.scopes[self.function()].scope, Name::THIS) {
            self.scopes[this].ready_at = self.scopes[this].ready_at.min(self.position);
        }
    }
}

fn outermost_scope_kind(parameters: &FormalParameters<'_>) -> ScopeKind {
    fn has_expressions(pattern: &BindingPattern<'_>) -> bool {
        let in_rest = |rest: &Option<oxc_allocator::Box<'_, BindingRestElement<'_>>>| {
            rest.as_ref().is_some_and(|rest| has_expressions(&rest.argument))
        };
        match pattern {
            BindingPattern::BindingIdentifier(_) => false,
            BindingPattern::AssignmentPattern(_) => true,
            BindingPattern::ArrayPattern(it) => it.elements.iter().flatten().any(has_expressions) || in_rest(&it.rest),
            BindingPattern::ObjectPattern(it) => {
                it.properties.iter().any(|p| p.computed || has_expressions(&p.value)) || in_rest(&it.rest)
            }
        }
    }
    let any =
        parameters.items.iter().any(|p| p.initializer.is_some()) || parameters.iter_bindings().any(has_expressions);
    if any { ScopeKind::Parameters } else { ScopeKind::Function }
}
