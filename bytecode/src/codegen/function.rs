//! Functions: their prologue, parameters, body and epilogue, and the instructions that make their closures.

use std::sync::Arc;

use fanjet_typefeedback::SiteKind;
use oxc_ast::ast::{ArrowFunctionExpression, FormalParameters, Function, FunctionBody};

use super::builder::{At, Builder};
use super::control::Exit;
use super::pattern::{Element, Pattern};
use super::reference::Key;
use super::{Arg, FunctionState, Generator, labels};
use crate::code::Body;
use crate::parse::{AnyFunction, Arity};
use crate::scope::{Aliasing, BindingId, BindingKind, Name, ScopeId, ScopeKind, node};
use crate::{
    ArgumentsKind, Bytecode, ChildId, ErrorKind, Flavor, FunctionCode, FunctionKind, MethodKind, Mutability, Op, Reg,
    RuntimeFn, Test, Text,
};

/// Where an anonymous function or class gets its name.
pub(super) enum Naming {
    Static(Text),
    /// It gets none, but has a [label](FunctionCode::label).
    Labelled(Text),
    /// From the property key in a register.
    Computed(Reg, MethodKind),
}

impl Naming {
    pub fn anonymous() -> Self {
        Self::Static(Text::default())
    }

    pub fn text(&self) -> Text {
        if let Self::Static(text) = self { text.clone() } else { Text::default() }
    }

    fn label(&self) -> Option<Text> {
        if let Self::Labelled(label) = self { Some(label.clone()) } else { None }
    }
}

/// What is known of a function before its code is generated.
pub(super) struct Signature {
    pub name: Text,
    pub label: Option<Text>,
    pub kind: FunctionKind,
    pub flavor: Flavor,
    pub strict: bool,
    pub length: usize,
    pub parameter_count: usize,
    /// How many fields its class declares.
    pub fields: usize,
    /// Its outermost scope. With none, it uses no variables of its own.
    pub scope: Option<ScopeId>,
    pub at: At,
}

impl Signature {
    /// A strict function with no parameters.
    pub fn new(name: Text, kind: FunctionKind, scope: Option<ScopeId>, at: At) -> Self {
        Self {
            name,
            label: None,
            kind,
            flavor: Flavor::Plain,
            strict: true,
            length: 0,
            parameter_count: 0,
            fields: 0,
            scope,
            at,
        }
    }

    pub fn with_label(self, label: Option<Text>) -> Self {
        Self { label, ..self }
    }

    pub fn with_arity(self, arity: Arity) -> Self {
        Self { length: arity.length.into(), parameter_count: arity.parameter_count.into(), ..self }
    }
}

impl<'a> Generator<'a> {
    pub fn naming(&mut self, key: Key) -> Naming {
        match key {
            Key::Name(name) => Naming::Static(self.scopes.names.text(name)),
            Key::Value(key) => Naming::Computed(key, MethodKind::Method),
        }
    }

    /// Generates a function of its own, whose instructions `generate` makes.
    pub fn function_code(&mut self, signature: Signature, generate: impl FnOnce(&mut Self)) -> Arc<FunctionCode> {
        let Signature { flavor, strict, parameter_count, scope, at, .. } = signature;
        let name = signature.name.clone();
        let around = scope.map_or(Some(self.scope), |scope| self.scopes[scope].parent);
        let state =
            FunctionState::new(name, flavor, strict, around.map_or(0, |around| self.scopes[around].context_depth));
        let state = FunctionState { label: signature.label.clone(), ..state };
        let outer_scope = self.scope;
        let outer_state = std::mem::replace(&mut self.f, state);
        let outer_builder = std::mem::replace(&mut self.b, Builder::new(parameter_count));
        self.b.at = at;
        generate(self);
        self.set_scope(outer_scope);
        let state = std::mem::replace(&mut self.f, outer_state);
        let builder = std::mem::replace(&mut self.b, outer_builder);
        let bytecode = self.finish_bytecode(&signature, builder, state.this_properties.len());
        Arc::new(self.code_with(Signature { name: state.name, ..signature }, Body::generated(bytecode)))
    }

    pub fn code_with(&self, signature: Signature, body: Body) -> FunctionCode {
        let Signature { name, label, kind, flavor, strict, length, scope, at, .. } = signature;
        let outer = scope.and_then(|scope| self.scopes[self.scopes[scope].function].parent);
        FunctionCode {
            name,
            label,
            kind,
            flavor,
            strict,
            self_hosted: self.self_hosted,
            length: length as u16,
            enclosing: outer.map_or(0, |outer| self.scopes[outer].offset),
            source: self.source.clone(),
            span: at.span,
            body,
        }
    }

    /// The instructions that `b` has collected, for a function that assigns so many properties to `this`.
    pub fn finish_bytecode(&mut self, signature: &Signature, mut b: Builder, this_properties: usize) -> Bytecode {
        let Signature { parameter_count, fields, scope, at, .. } = *signature;
        b.resolve_labels();
        let register_count = u16::try_from(b.register_count).unwrap_or_else(|_| {
            self.refuse("The function has too many arguments or other pending values", at);
            0
        });
        let sites = b.sites.finish().unwrap_or_else(|duplicate| {
            self.refuse(&duplicate.to_string(), at);
            Default::default()
        });
        Bytecode {
            parameter_count: parameter_count as u16,
            register_count,
            expected_properties: u16::try_from(this_properties.max(fields)).unwrap_or(u16::MAX),
            not_optimizable: scope.and_then(|scope| self.scopes[self.scopes[scope].function].not_optimizable),
            ops: b.ops.into(),
            names: b.names.into(),
            constants: b.constants.into(),
            children: b.children.into(),
            layouts: b.layouts.into(),
            jump_tables: b.jump_tables.into(),
            handlers: b.handlers.into(),
            generator: None,
            sites: Arc::new(sites),
            positions: b.positions.into(),
        }
    }

    pub fn create_closure(&mut self, code: Arc<FunctionCode>, naming: &Naming, dst: Reg, at: At) {
        let child = ChildId(self.b.children.len() as u32);
        let slot = self.site(at, SiteKind::Closure);
        self.b.children.push(code);
        self.b.emit(Op::CreateClosure { dst, context: self.context(), child, slot });
        if let &Naming::Computed(key, kind) = naming {
            self.runtime_effect(RuntimeFn::SetFunctionName, &[dst.into(), key.into(), Arg::Int(kind as i32)]);
        }
    }

    pub fn function_expression(&mut self, it: &Function<'a>, naming: &Naming, dst: Reg) {
        let name = it.id.as_ref().map(|id| self.intern(id.name));
        let name = name.map_or_else(|| naming.text(), |name| self.scopes.names.text(name));
        let kind = if self.self_hosted { FunctionKind::Method } else { FunctionKind::Normal };
        let signature = Signature::new(name, kind, None, at!(it)).with_label(naming.label());
        let code = self.written_function(AnyFunction::Full(it), signature);
        self.create_closure(code, naming, dst, at!(it));
    }

    /// A method or accessor, whose source is `span`. `class` is the name of its class, or empty.
    pub fn method(
        &mut self,
        it: &Function<'a>,
        key: Key,
        kind: MethodKind,
        class: &Text,
        span: oxc_span::Span,
        dst: Reg,
    ) {
        let naming = match (key, kind) {
            (Key::Value(key), _) => Naming::Computed(key, kind),
            (Key::Name(_), MethodKind::Method) => self.naming(key),
            (Key::Name(name), _) => {
                let prefix = if kind == MethodKind::Getter { "get" } else { "set" };
                Naming::Static(format!("{prefix} {}", self.scopes.names.spelling(name)).as_str().into())
            }
        };
        let at = At::new(node!(it), span);
        let label = if kind == MethodKind::Method { labels::of_method(class, &naming.text()) } else { None };
        let signature = Signature::new(naming.text(), FunctionKind::Method, None, at).with_label(label);
        let code = self.written_function(AnyFunction::Full(it), signature);
        self.create_closure(code, &naming, dst, at);
    }

    /// The code of a function that is written in the source. Its syntax fills in the rest of the signature.
    pub fn written_function(&mut self, it: AnyFunction<'_, 'a>, signature: Signature) -> Arc<FunctionCode> {
        let kind = signature.kind;
        let at = signature.at;
        let scope = self.scopes.opened_by(it.node());
        let strict = self.f.strict || it.has_use_strict_directive();
        let signature = Signature { flavor: it.flavor(), strict, scope, ..signature }.with_arity(it.arity());
        if let Some(function) = scope.map(|scope| self.scopes[scope].function)
            && let Some(summary) = self.scopes[function].deferred.clone()
        {
            return Arc::new(self.deferred_code(function, &summary, signature));
        }
        self.function_code(signature, |g| {
            let Some(scope) = scope else { return g.return_undefined() };
            g.activation(scope, kind, it.parameters(), at, |g| match (it.block(), it.expression()) {
                (Some(body), _) => g.function_body(body, at),
                (_, Some(expression)) => g.return_expression(expression),
                (None, None) => g.return_undefined(),
            });
        })
    }

    pub fn arrow_function(&mut self, it: &ArrowFunctionExpression<'a>, naming: &Naming, dst: Reg) {
        let signature = Signature::new(naming.text(), FunctionKind::Arrow, None, at!(it)).with_label(naming.label());
        let code = self.written_function(AnyFunction::Arrow(it), signature);
        self.create_closure(code, naming, dst, at!(it));
    }

    pub fn return_undefined(&mut self) {
        let value = self.undefined();
        self.leave(Exit::Return, value);
    }

    fn function_body(&mut self, body: &FunctionBody<'a>, at: At) {
        self.in_scope(node!(body), |g| {
            g.hoist_functions(&body.statements);
            if g.f.flavor == Flavor::Generator {
                return g.generator_body(body, at);
            }
            if g.f.flavor == Flavor::AsyncGenerator {
                let generator = g.b.temp();
                g.f.generator = generator;
                g.runtime(RuntimeFn::CreateGenerator, &[Reg::CALLEE.into()], generator);
                g.b.emit(Op::Suspend { generator, value: generator });
            }
            g.statements(&body.statements);
            g.return_undefined();
        });
    }

    /// FunctionDeclarationInstantiation, then the body.
    fn activation(
        &mut self,
        scope: ScopeId,
        kind: FunctionKind,
        parameters: &FormalParameters<'a>,
        at: At,
        body: impl FnOnce(&mut Self),
    ) {
        let arguments = self.arguments_object(scope, parameters, at);
        let mut elements: Vec<(Element<'_, 'a>, Reg)> = Vec::with_capacity(parameters.items.len() + 1);
        for (item, index) in parameters.items.iter().zip(Reg::FIRST_PARAMETER.0..u16::MAX) {
            let element = self.binding_element(&item.pattern, true);
            elements.push((Element { default: item.initializer.as_deref(), ..element }, Reg(index)));
        }
        if let Some(rest) = &parameters.rest {
            let dst = self.b.variable();
            let slot = self.site(at, SiteKind::Cache);
            self.b.emit(Op::CreateRest { dst, skip: elements.len() as u16, slot });
            elements.push((self.binding_element(&rest.rest.argument, true), dst));
        }
        if kind.is_class_constructor() {
            self.require_new(at);
        }
        let mut incoming = self.receiver_bindings(scope, kind);
        if self.f.flavor == Flavor::Generator {
            self.f.outer_context = self.lasting_copy(Reg::CONTEXT);
            for (_, reg) in &mut incoming {
                *reg = self.lasting_copy(*reg);
            }
        }
        incoming.extend(arguments);
        let placed: Vec<Option<BindingId>> =
            elements.iter().map(|(element, _)| self.stays_put(scope, element)).collect();
        incoming.extend(placed.iter().zip(&elements).filter_map(|(&binding, &(_, reg))| Some((binding?, reg))));
        self.with_epilogue(kind, |g| {
            g.enter_scope(scope, &incoming);
            match (arguments, g.scopes[g.scopes[scope].function].aliasing) {
                (None, _) | (_, Aliasing::Unseen) => {}
                (Some((_, object)), Aliasing::Mirrored) => {
                    let are_fixed = placed[0].is_some_and(|first| g.scopes[first].mutability == Mutability::Mirrored);
                    let count = Arg::Int(placed.len() as i32);
                    let operands = [object.into(), g.context().into(), count, Arg::Bool(are_fixed)];
                    g.runtime_effect(RuntimeFn::MirrorArguments, &operands);
                    g.f.mirror = Some((scope, object));
                }
                (Some((_, object)), Aliasing::Mapped) => g.map_arguments(object, &placed),
            }
            if kind == FunctionKind::BaseConstructor {
                g.initialize_fields(g.scopes[g.scopes[scope].function].receiver.fields, Reg::THIS, at);
            }
            for ((element, reg), placed) in elements.iter().zip(placed) {
                match placed {
                    Some(_) => g.apply_default(element, *reg),
                    None if element.default.is_none() => g.assign_pattern(&element.target, *reg, element.at),
                    None => g.assign_element(element, |g, dst| g.b.mov(dst, *reg)),
                }
            }
            body(g);
        });
    }

    /// The binding of a parameter that is ready as soon as its argument is, but for a default in its own register.
    fn stays_put(&self, scope: ScopeId, element: &Element<'_, 'a>) -> Option<BindingId> {
        let Pattern::Name { name, .. } = element.target else { return None };
        self.scopes.declared_in(scope, name).filter(|&id| {
            let binding = &self.scopes[id];
            let has_dead_zone = binding.needs_hole && self.scopes[scope].kind == ScopeKind::Parameters;
            !has_dead_zone && (element.default.is_none() || binding.slot.is_none())
        })
    }

    fn arguments_object(
        &mut self,
        scope: ScopeId,
        parameters: &FormalParameters<'a>,
        at: At,
    ) -> Option<(BindingId, Reg)> {
        let binding = self.scopes.declared_in(scope, Name::ARGUMENTS)?;
        if self.scopes[binding].kind != BindingKind::Arguments {
            return None;
        }
        let is_simple = parameters.rest.is_none()
            && parameters.items.iter().all(|p| p.initializer.is_none() && p.pattern.is_binding_identifier());
        let kind = match self.scopes[self.scopes[scope].function].aliasing {
            Aliasing::Mirrored => ArgumentsKind::Mirroring,
            _ if is_simple && !self.f.strict => ArgumentsKind::Sloppy,
            _ => ArgumentsKind::Strict,
        };
        let dst = self.b.variable();
        let slot = self.site(at, SiteKind::Cache);
        self.b.emit(Op::CreateArguments { kind, dst, slot });
        Some((binding, dst))
    }

    fn map_arguments(&mut self, object: Reg, parameters: &[Option<BindingId>]) {
        let mut seen = rustc_hash::FxHashSet::default();
        // Of parameters with one name, only the last is aliased.
        let slot = |&binding: &Option<BindingId>| binding.filter(|&b| seen.insert(b)).and_then(|b| self.scopes[b].slot);
        let mut arguments: Vec<Arg> =
            parameters.iter().rev().map(slot).map(|s| Arg::Int(s.unwrap_or(0) as i32)).collect();
        arguments.extend([Arg::Reg(self.context()), Arg::Reg(object)]);
        arguments.reverse();
        self.runtime_effect(RuntimeFn::MapArguments, &arguments);
    }

    /// The bindings of `scope` that start in the fixed registers.
    pub fn receiver_bindings(&mut self, scope: ScopeId, kind: FunctionKind) -> Vec<(BindingId, Reg)> {
        let mut incoming = Vec::new();
        for &id in &self.scopes[scope].bindings {
            let binding = &self.scopes[id];
            incoming.push(match binding.name {
                Name::THIS if kind == FunctionKind::DerivedConstructor && binding.slot.is_some() => continue,
                Name::THIS => (id, Reg::THIS),
                Name::NEW_TARGET => (id, Reg::NEW_TARGET),
                Name::ACTIVE_FUNCTION => (id, Reg::CALLEE),
                _ if binding.kind == BindingKind::Callee => (id, Reg::CALLEE),
                _ => continue,
            });
            if binding.name == Name::THIS
                && !self.f.strict
                && matches!(kind, FunctionKind::Normal | FunctionKind::Method)
            {
                self.b.emit(Op::ConvertReceiver { dst: Reg::THIS, src: Reg::THIS });
            }
        }
        incoming
    }

    pub fn require_new(&mut self, at: At) {
        let space = if self.f.name.is_empty() { "" } else { " " };
        let message = format!("Class constructor{space}{} cannot be invoked without 'new'", self.f.name);
        self.require(Test::Undefined, false, Reg::NEW_TARGET, &message, at);
    }

    /// Generates a body, and what an async function or a derived constructor does with its result.
    pub fn with_epilogue(&mut self, kind: FunctionKind, body: impl FnOnce(&mut Self)) {
        if self.f.flavor != Flavor::Async && kind != FunctionKind::DerivedConstructor {
            return body(self);
        }
        let at = self.b.at;
        let result = self.b.temp();
        let epilogue = self.b.label();
        self.f.epilogue = Some((result, epilogue));
        if kind == FunctionKind::DerivedConstructor {
            body(self);
            self.b.bind(epilogue);
            return self.derived_result(result, at);
        }
        let call = self.b.temp();
        self.f.generator = call;
        self.runtime(RuntimeFn::BeginAsyncCall, &[Reg::CALLEE.into()], call);
        let start = self.b.pc();
        body(self);
        let handler = self.b.protect(start);
        self.b.bind(epilogue);
        self.runtime(RuntimeFn::ResolveAsyncCall, &[call.into(), result.into()], result);
        self.b.emit(Op::Return { src: result });
        self.b.catch(handler, result);
        self.runtime(RuntimeFn::RejectAsyncCall, &[call.into(), result.into()], result);
        self.b.emit(Op::Return { src: result });
    }

    fn derived_result(&mut self, result: Reg, at: At) {
        self.only_if(Test::Undefined, true, result, |g| {
            let this = g.internal(Name::THIS);
            let name = g.name_id(Name::THIS);
            g.b.at = at;
            g.b.emit(Op::CheckInitialized { src: this, name });
            g.b.emit(Op::Return { src: this });
        });
        self.only_if(Test::Object, true, result, |g| g.b.emit(Op::Return { src: result }));
        self.throw_error(ErrorKind::Type, "Derived constructors may only return object or undefined", at);
    }
}
