//! ClassDefinitionEvaluation (15.7.14), and the functions that initialize fields.

use std::sync::Arc;

use fanjet_typefeedback::SiteKind;
use oxc_ast::ast::{Class, ClassElement, MethodDefinition, MethodDefinitionKind, PropertyDefinition};

use super::builder::At;
use super::call::Arguments;
use super::function::{Naming, Signature};
use super::reference::Key;
use super::{Arg, Generator};
use crate::parse::AnyFunction;
use crate::scope::{BindingKind, ClassInfo, Name, PrivateKind, ScopeId, node};
use crate::{FunctionCode, FunctionKind, Literal, MethodKind, Op, Reg, Regs, RuntimeFn, Text};

impl<'a> Generator<'a> {
    /// `dst` must not hold a variable.
    pub fn class(&mut self, it: &Class<'a>, naming: &Naming, dst: Reg) {
        let Some(&info) = self.scopes.classes.get(&node!(it)) else { return };
        let was_strict = std::mem::replace(&mut self.f.strict, true);
        self.in_scope(node!(it), |g| {
            let heritage = it.heritage_expression().map(|heritage| (g.operand(heritage), at!(heritage)));
            g.in_scope(node!(it.body), |g| g.class_body(it, info, naming, heritage, dst));
        });
        self.f.strict = was_strict;
    }

    fn class_body(
        &mut self,
        it: &Class<'a>,
        info: ClassInfo,
        naming: &Naming,
        heritage: Option<(Reg, At)>,
        class: Reg,
    ) {
        let at = at!(it);
        let own_name = it.id.as_ref().map(|id| self.intern(id.name));
        let name = own_name.map_or_else(|| naming.text(), |name| self.scopes.names.text(name));
        self.create_private_names(it);
        let code = self.constructor(it, info, name.clone());
        self.create_closure(code, naming, class, at);
        let prototype = self.b.temp();
        let arguments: Vec<Arg> = std::iter::once(class).chain(heritage.map(|(reg, _)| reg)).map(Arg::Reg).collect();
        self.b.at = heritage.map_or(at, |(_, at)| at);
        self.runtime(RuntimeFn::CreateClass, &arguments, prototype);
        self.initialize_name(info.home, prototype);
        self.initialize_name(info.static_home, class);
        for element in &it.body.body {
            self.with_temps(|g| match element {
                ClassElement::MethodDefinition(method) if !method.kind.is_constructor() => {
                    g.class_method(method, &name, if method.r#static { class } else { prototype });
                }
                ClassElement::PropertyDefinition(field) if field.computed => {
                    if let Key::Value(key) = g.property_key(&field.key) {
                        let binding = g.scopes.field_key_name(node!(field));
                        g.initialize_name(binding, key);
                    }
                }
                _ => {}
            });
        }
        if let Some((binding, scope)) = info.fields {
            self.initializer(it, scope, false, prototype);
            self.initialize_name(binding, prototype);
        }
        if let Some(name) = own_name {
            self.initialize_name(name, class);
        }
        if let Some(scope) = info.static_fields {
            self.initializer(it, scope, true, prototype);
            self.call_method(prototype, class, Regs::NONE, prototype, at);
        }
    }

    /// Makes a symbol for each private field, and one for each side that has private methods.
    fn create_private_names(&mut self, class: &Class<'a>) {
        let fields = self.scopes[self.scope].bindings.iter().map(|&id| &self.scopes[id]);
        let fields = fields.filter(|binding| binding.kind == BindingKind::Private(PrivateKind::Field));
        let mut symbols: Vec<(Name, Name)> = fields.map(|binding| (binding.name, binding.name)).collect();
        for is_static in [false, true] {
            let mut methods = class.body.body.iter().filter(|e| !e.is_property() && e.r#static() == is_static);
            if let Some(first) = methods.find_map(|method| method.property_key()?.private_name()) {
                symbols.push((self.scopes.brand_name(self.scope, is_static), self.scopes.names.private(&first)));
            }
        }
        for (binding, description) in symbols {
            self.with_temps(|g| {
                let symbol = g.b.temp();
                g.runtime(RuntimeFn::CreatePrivateName, &[Arg::Name(description)], symbol);
                g.initialize_name(binding, symbol);
            });
        }
    }

    fn constructor(&mut self, class: &Class<'a>, info: ClassInfo, name: Text) -> Arc<FunctionCode> {
        let at = at!(class);
        let is_derived = class.heritage.is_some();
        let kind = if is_derived { FunctionKind::DerivedConstructor } else { FunctionKind::BaseConstructor };
        let elements = class.body.body.iter();
        let fields = elements.clone().filter(|element| element.is_property() && !element.r#static()).count();
        let signature = Signature { fields, ..Signature::new(name, kind, None, at) };
        for element in elements {
            if let ClassElement::MethodDefinition(method) = element
                && method.kind.is_constructor()
            {
                return self.written_function(AnyFunction::Full(&method.value), signature);
            }
        }
        self.function_code(signature, |g| {
            let arguments = g.b.temp();
            let parent = g.b.temp();
            if is_derived {
                let slot = g.site(at, SiteKind::Cache);
                g.b.emit(Op::CreateRest { dst: arguments, skip: 0, slot });
            }
            g.require_new(at);
            if is_derived {
                g.b.emit(Op::GetPrototype { dst: parent, object: Reg::CALLEE });
                let arguments = Arguments { regs: arguments.into(), spread: true };
                g.emit_construct(parent, Reg::NEW_TARGET, arguments, Reg::THIS, at);
            }
            g.initialize_fields(info.fields.map(|(binding, _)| binding), Reg::THIS, at);
            g.b.emit(Op::Return { src: Reg::THIS });
        })
    }

    fn class_method(&mut self, it: &MethodDefinition<'a>, class: &Text, home: Reg) {
        let kind = match it.kind {
            MethodDefinitionKind::Get => MethodKind::Getter,
            MethodDefinitionKind::Set => MethodKind::Setter,
            _ => MethodKind::Method,
        };
        let private = it.key.private_name().map(|name| self.scopes.names.private(&name));
        let key = private.map_or_else(|| self.property_key(&it.key), Key::Name);
        let function = self.b.temp();
        self.method(&it.value, key, kind, class, self.without_static(it), function);
        match private {
            Some(name) => {
                let binding = if kind == MethodKind::Setter { self.scopes.names.setter_of(name) } else { name };
                self.initialize_name(binding, function);
            }
            None => self.define_method(home, key, function, kind, false),
        }
    }

    /// A method's source text, which starts at the first token after `static`.
    fn without_static(&self, method: &MethodDefinition<'a>) -> oxc_span::Span {
        if !method.r#static {
            return method.span;
        }
        let text = self.source.slice(method.span.into());
        let Some(mut rest) = text.strip_prefix("static") else { return method.span };
        loop {
            rest = rest.trim_start();
            let after_block = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/"));
            let after_line = rest.strip_prefix("//").and_then(|comment| comment.split_once(['\n', '\r']));
            match after_block.or(after_line) {
                Some((_, after)) => rest = after,
                None => return oxc_span::Span::new(method.span.end - rest.len() as u32, method.span.end),
            }
        }
    }

    /// Makes the method that gives `this` the brand and the fields of one side, and runs the static blocks.
    fn initializer(&mut self, class: &Class<'a>, scope: ScopeId, is_static: bool, dst: Reg) {
        let at = at!(class);
        let brand = self.scopes.brand_name(self.scope, is_static);
        let brand = self.scopes.declared_in(self.scope, brand);
        let name = if is_static { "<static_initializer>" } else { "<instance_members_initializer>" };
        let code = self.function_code(Signature::new(name.into(), FunctionKind::Method, Some(scope), at), |g| {
            let incoming = g.receiver_bindings(scope, FunctionKind::Method);
            g.enter_scope(scope, &incoming);
            if let Some(brand) = brand {
                let key = g.binding_operand(brand);
                let value = g.undefined();
                g.define_private(key, value, at);
            }
            for element in &class.body.body {
                match element {
                    ClassElement::PropertyDefinition(field) if field.r#static == is_static => {
                        g.with_temps(|g| g.field(field))
                    }
                    ClassElement::StaticBlock(block) if is_static => g.block(node!(block), &block.body),
                    _ => {}
                }
            }
            g.return_undefined();
        });
        self.create_closure(code, &Naming::anonymous(), dst, at);
    }

    fn field(&mut self, it: &PropertyDefinition<'a>) {
        let private = it.key.private_name().map(|name| self.scopes.names.private(&name));
        let key = match private.or_else(|| self.static_key(&it.key)) {
            Some(name) => Key::Name(name),
            None if it.computed => {
                let binding = self.scopes.field_key_name(node!(it));
                Key::Value(self.internal(binding))
            }
            None => self.property_key(&it.key),
        };
        let value = self.b.temp();
        match &it.value {
            Some(initializer) => self.named_expression(initializer, |g| g.naming(key), value),
            None => self.load_literal(Literal::Undefined, value),
        }
        match private {
            Some(name) => {
                let symbol = self.internal(name);
                self.define_private(symbol, value, at!(it));
            }
            None => self.define_property(Reg::THIS, key, value, at!(it)),
        }
    }

    fn define_private(&mut self, key: Reg, src: Reg, at: At) {
        let slot = self.site(at, SiteKind::KeyedStore);
        self.b.emit(Op::DefinePrivate { object: Reg::THIS, key, src, slot });
    }
}
