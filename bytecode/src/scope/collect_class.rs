//! The part of the walk for classes and object literals, whose methods need bindings that the compiler makes up.

use oxc_ast::ast::*;
use oxc_ast_visit::VisitJs;

use super::collect::Collector;
use super::collect_function::Role;
use super::{BindingId, BindingKind, ClassInfo, Name, PrivateKind, Receiver, ScopeId, ScopeKind, Scopes, node};
use crate::parse::AnyFunction;

impl Scopes<'_> {
    /// The binding of the home object of the methods of the class or object literal that opens `scope`.
    pub fn home_name(&mut self, scope: ScopeId, is_static: bool) -> Name {
        let level = self[scope].level;
        self.names.internal(if is_static { "static home" } else { "home" }, level)
    }

    /// The binding of the symbol that objects have if they have the private methods of the class body `scope`.
    pub fn brand_name(&mut self, scope: ScopeId, is_static: bool) -> Name {
        let level = self[scope].level;
        self.names.internal(if is_static { "static brand" } else { "brand" }, level)
    }

    /// The binding of the key of the field at `node`, which is computed once for the class.
    pub fn field_key_name(&mut self, node: u32) -> Name {
        self.names.internal("key", node)
    }
}

impl Collector<'_> {
    pub fn object_literal(&mut self, it: &ObjectExpression<'_>) {
        let is_method = |property: &ObjectProperty<'_>| property.method || property.kind != PropertyKind::Init;
        if !it.properties.iter().filter_map(ObjectPropertyKind::as_property).any(is_method) {
            return self.visit_object_property_kinds(&it.properties);
        }
        self.in_scope(ScopeKind::Block, node!(it), |this| {
            let home = this.declare_home(false);
            for property in &it.properties {
                match property.as_property() {
                    Some(method)
                        if is_method(method)
                            && let Expression::FunctionExpression(function) = &method.value =>
                    {
                        this.visit_property_key(&method.key);
                        let receiver = Receiver { home: Some(home), ..Receiver::FUNCTION };
                        this.any_function(AnyFunction::Full(function), Role::method(receiver, node!(function)));
                    }
                    _ => this.visit_object_property_kind(property),
                }
            }
        });
    }

    pub fn class(&mut self, it: &Class<'_>) {
        self.visit_decorators(&it.decorators);
        let name = it.id.as_ref().map(|id| self.scopes.names.intern_copy(id.name.as_str()));
        let outer = match name {
            Some(name) if it.is_declaration() => self.declare_lexical(name, BindingKind::Let),
            _ => None,
        };
        let was_strict = std::mem::replace(&mut self.here.strict, true);
        self.position = node!(it);
        self.in_scope(ScopeKind::Block, node!(it), |this| {
            let scope = this.here.scope;
            let inner = name.and_then(|name| this.declare_lexical(name, BindingKind::Const));
            if let Some(heritage) = it.heritage_expression() {
                this.visit_expression(heritage);
            }
            this.in_scope(ScopeKind::Block, node!(it.body), |this| {
                this.scopes[this.here.scope].host = scope;
                this.class_body(it);
            });
            for binding in [inner, outer].into_iter().flatten() {
                this.initialized_here(binding);
            }
        });
        self.here.strict = was_strict;
    }

    fn declare_home(&mut self, is_static: bool) -> Name {
        let name = self.scopes.home_name(self.here.scope, is_static);
        self.scopes.ensure_binding(self.here.scope, name, BindingKind::Internal);
        name
    }

    /// Declares a binding that the class's functions use.
    fn declare_shared(&mut self, name: Name, kind: BindingKind) -> BindingId {
        let binding = self.scopes.ensure_binding(self.here.scope, name, kind);
        self.scopes[binding].used = true;
        self.scopes[binding].captured = true;
        binding
    }

    /// Opens the function that initializes the instance or the static side, if that side needs one.
    fn initializer(&mut self, class: &Class<'_>, is_static: bool, home: Name) -> Option<ScopeId> {
        let needs_initializer = |element: &ClassElement<'_>| match element {
            ClassElement::StaticBlock(_) => is_static,
            ClassElement::PropertyDefinition(field) => field.r#static == is_static,
            ClassElement::MethodDefinition(method) => {
                method.r#static == is_static && method.key.is_private_identifier()
            }
            _ => false,
        };
        if !class.body.body.iter().any(needs_initializer) {
            return None;
        }
        let receiver = Receiver { home: Some(home), in_initializer: true, ..Receiver::FUNCTION };
        let offset = if is_static { class.body.span.end } else { class.body.span.start };
        Some(self.new_function(ScopeKind::Function, Role::method(receiver, node!(class)), offset))
    }

    fn class_body(&mut self, class: &Class<'_>) {
        let home = self.declare_home(false);
        let static_home = self.declare_home(true);
        let fields = self.initializer(class, false, home).map(|scope| {
            let name = self.scopes.names.internal("fields", self.scopes[self.here.scope].level);
            self.declare_shared(name, BindingKind::Internal);
            (name, scope)
        });
        let static_fields = self.initializer(class, true, static_home);
        self.scopes.classes.insert(node!(class), ClassInfo { home, static_home, fields, static_fields });
        let initializer_of = |is_static| if is_static { static_fields } else { fields.map(|(_, scope)| scope) };
        for element in &class.body.body {
            match element {
                ClassElement::MethodDefinition(method) => {
                    self.visit_decorators(&method.decorators);
                    self.method_key(method);
                    let home = Some(if method.r#static { static_home } else { home });
                    let mut receiver = Receiver { home, ..Receiver::FUNCTION };
                    if method.kind.is_constructor() {
                        receiver.fields = fields.map(|(name, _)| name);
                        receiver.in_derived_constructor = class.heritage.is_some();
                    }
                    self.any_function(AnyFunction::Full(&method.value), Role::method(receiver, node!(method)));
                }
                ClassElement::PropertyDefinition(field) => {
                    self.visit_decorators(&field.decorators);
                    self.field_key(field);
                    if let Some((value, scope)) = field.value.as_ref().zip(initializer_of(field.r#static)) {
                        self.in_function(scope, true, |this| this.visit_expression(value));
                    }
                }
                ClassElement::StaticBlock(block) if let Some(scope) = static_fields => {
                    self.in_function(scope, true, |this| {
                        this.in_scope(ScopeKind::Body, node!(block), |this| this.visit_statements(&block.body));
                    });
                }
                _ => self.visit_class_element(element),
            }
        }
    }

    fn field_key(&mut self, field: &PropertyDefinition<'_>) {
        if let Some(private) = field.key.private_name() {
            let name = self.scopes.names.private(&private);
            self.declare_shared(name, BindingKind::Private(PrivateKind::Field));
        } else if field.computed {
            self.visit_property_key(&field.key);
            let name = self.scopes.field_key_name(node!(field));
            self.declare_shared(name, BindingKind::Internal);
        }
    }

    fn method_key(&mut self, method: &MethodDefinition<'_>) {
        let Some(private) = method.key.private_name() else { return self.visit_property_key(&method.key) };
        let is_static = method.r#static;
        let brand = self.scopes.brand_name(self.here.scope, is_static);
        self.declare_shared(brand, BindingKind::Internal);
        let name = self.scopes.names.private(&private);
        let kind = match method.kind {
            MethodDefinitionKind::Method => PrivateKind::Method { is_static },
            _ => PrivateKind::Accessor { is_static, getter: false, setter: false },
        };
        let binding = self.declare_shared(name, BindingKind::Private(kind));
        if let BindingKind::Private(PrivateKind::Accessor { getter, setter, .. }) = &mut self.scopes[binding].kind {
            *getter |= method.kind.is_get();
            *setter |= method.kind.is_set();
        }
        if method.kind.is_set() {
            let setter = self.scopes.names.setter_of(name);
            self.declare_shared(setter, BindingKind::Internal);
        }
    }
}
