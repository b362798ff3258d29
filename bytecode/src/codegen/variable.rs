//! Opens scopes, and reads and writes variables wherever they live.

use fanjet_typefeedback::SiteKind;
use oxc_ast::ast::{AssignmentTarget, Expression, Statement};

use super::builder::At;
use super::function::Naming;
use super::{Arg, Generator};
use crate::scope::{BindingId, BindingKind, Name, ScopeId, ScopeKind, declared_function, node};
use crate::{Constant, ErrorKind, Literal, ModuleCode, Mutability, Op, Reg, RuntimeFn, Test};

/// A context slot, as instructions name it.
#[derive(Clone, Copy)]
struct ContextSlot {
    context: Reg,
    depth: u16,
    index: u32,
}

impl<'a> Generator<'a> {
    pub fn set_scope(&mut self, scope: ScopeId) {
        self.scope = scope;
        self.scopes.look_from(scope);
    }

    /// The innermost context.
    pub fn context(&self) -> Reg {
        self.f.contexts.last().map_or(self.f.outer_context, |&(_, reg)| reg)
    }

    /// Generates inside the scope that `node` opens, if it opens one.
    pub fn in_scope(&mut self, node: u32, generate: impl FnOnce(&mut Self)) {
        let Some(scope) = self.scopes.opened_by(node) else { return self.with_temps(generate) };
        let outer = self.scope;
        let contexts = self.f.contexts.len();
        self.with_temps(|g| {
            g.enter_scope(scope, &[]);
            generate(g);
        });
        self.f.contexts.truncate(contexts);
        self.set_scope(outer);
    }

    /// Gives a scope's variables their storage. `incoming` names those whose values are in registers already.
    pub fn enter_scope(&mut self, scope: ScopeId, incoming: &[(BindingId, Reg)]) {
        let length = self.scopes[scope].context_length;
        if length > 0 {
            let parent = self.context();
            let dst = self.b.variable();
            self.b.emit(Op::CreateContext { dst, parent, length });
            self.f.contexts.push((scope, dst));
        }
        self.assign_registers(scope, incoming);
        self.initialize_variables(scope);
    }

    pub fn assign_registers(&mut self, scope: ScopeId, incoming: &[(BindingId, Reg)]) {
        self.set_scope(scope);
        let mut placed = rustc_hash::FxHashSet::default();
        for &(binding, reg) in incoming {
            placed.insert(binding);
            self.registers[binding.index()] = reg;
            self.initialize_binding(binding, reg);
        }
        for index in 0..self.scopes[scope].bindings.len() {
            let id = self.scopes[scope].bindings[index];
            if self.scopes[id].slot.is_none() && self.has_storage(id) && !placed.contains(&id) {
                let reg = self.b.variable();
                self.registers[id.index()] = reg;
                if self.scopes[id].needs_hole {
                    self.load_literal(Literal::Hole, reg);
                }
            }
        }
    }

    /// Gives each `var` its first value, and makes the object for those that `eval` may add.
    pub fn initialize_variables(&mut self, scope: ScopeId) {
        let kind = self.scopes[scope].kind;
        if !kind.holds_variables() {
            return;
        }
        self.with_temps(|g| {
            let mut undefined = None;
            for index in 0..g.scopes[scope].bindings.len() {
                let id = g.scopes[scope].bindings[index];
                let binding = &g.scopes[id];
                // A frame's registers start undefined, and a function's own variables are the first to get them.
                let is_ready = match binding.slot {
                    // A hole stands for undefined until the one write. With none to come, compiled code would keep
                    // meeting it.
                    Some(_) => binding.mutability == Mutability::ImmutableVar && binding.has_initializer,
                    None => kind == ScopeKind::Function,
                };
                if let Some(parameter) = g.scopes.initial_value_of(id) {
                    let value = g.binding_operand(parameter);
                    g.initialize_binding(id, value);
                } else if binding.kind == BindingKind::Var && !is_ready {
                    let value = *undefined.get_or_insert_with(|| g.undefined());
                    g.initialize_binding(id, value);
                }
            }
            if let Some(binding) = g.scopes[scope].dynamic {
                let object = g.b.temp();
                g.runtime(RuntimeFn::CreateEvalVariables, &[], object);
                g.initialize_binding(binding, object);
            }
        });
    }

    /// Creates the functions that these statements declare in the current scope.
    pub fn hoist_functions<'s>(&mut self, statements: impl IntoIterator<Item = &'s Statement<'a>>)
    where
        'a: 's,
    {
        for function in statements.into_iter().filter_map(declared_function) {
            let name = function.id.as_ref().map_or(Name::DEFAULT_EXPORT, |id| self.intern(id.name));
            let Some(binding) = self.scopes.declared_in(self.scope, name) else { continue };
            self.with_temps(|g| {
                let dst = g.register_of(binding).unwrap_or_else(|| g.b.temp());
                g.function_expression(function, &Naming::Static("default".into()), dst);
                g.initialize_binding(binding, dst);
            });
        }
    }

    /// Gives the next iteration of a `for` loop its own copy of the captured loop variables.
    pub fn copy_loop_context(&mut self, scope: ScopeId) {
        let length = self.scopes[scope].context_length;
        let old = self.context();
        if length == 0 {
            return;
        }
        let parent = self.f.contexts.iter().rev().nth(1).map_or(self.f.outer_context, |&(_, reg)| reg);
        self.with_temps(|g| {
            let context = g.b.temp();
            let value = g.b.temp();
            g.b.emit(Op::CreateContext { dst: context, parent, length });
            for &binding in &g.scopes[scope].bindings {
                let mutability = g.scopes[binding].mutability;
                if let Some(index) = g.scopes[binding].slot {
                    g.b.emit(Op::LoadContext { mutability, dst: value, context: old, depth: 0, index });
                    g.b.emit(Op::StoreContext { mutability, src: value, context, depth: 0, index });
                }
            }
            g.b.mov(old, context);
        });
    }

    pub fn intern(&mut self, name: impl Into<&'a str>) -> Name {
        self.scopes.names.intern(name.into())
    }

    fn has_storage(&self, binding: BindingId) -> bool {
        self.scopes[binding].used || !matches!(self.scopes[binding].kind, BindingKind::Internal | BindingKind::Callee)
    }

    pub fn register_of(&self, binding: BindingId) -> Option<Reg> {
        if self.scopes[binding].slot.is_none() { Some(self.registers[binding.index()]) } else { None }
    }

    /// Where a captured variable's value is. For one in a box, this loads the box into a new register.
    fn context_slot(&mut self, binding: BindingId, index: u32) -> ContextSlot {
        let host = self.scopes[self.scopes[binding].scope].host;
        let (context, depth) = match self.f.contexts.iter().rfind(|&&(scope, _)| scope == host) {
            Some(&(_, context)) => (context, 0),
            None => (self.f.outer_context, self.f.outer_contexts - self.scopes[host].context_depth),
        };
        let depth = u16::try_from(depth).unwrap_or_else(|_| {
            self.refuse("The source is nested too deeply", self.b.at);
            0
        });
        if !self.scopes[binding].boxed {
            return ContextSlot { context, depth, index };
        }
        let dst = self.b.temp();
        self.b.emit(Op::LoadContext { mutability: Mutability::Immutable, dst, context, depth, index });
        ContextSlot { context: dst, depth: 0, index: ModuleCode::BOX_SLOT }
    }

    /// Reads a binding with no check.
    pub fn load_binding(&mut self, binding: BindingId, dst: Reg) {
        let Some(slot) = self.scopes[binding].slot else { return self.b.mov(dst, self.registers[binding.index()]) };
        self.with_temps(|g| {
            let ContextSlot { context, depth, index } = g.context_slot(binding, slot);
            g.b.emit(Op::LoadContext { mutability: g.scopes[binding].mutability, dst, context, depth, index });
        });
    }

    pub fn binding_operand(&mut self, binding: BindingId) -> Reg {
        let reg = self.register_of(binding).unwrap_or_else(|| self.b.temp());
        self.load_binding(binding, reg);
        reg
    }

    /// Writes a binding with no check.
    pub fn initialize_binding(&mut self, binding: BindingId, src: Reg) {
        match self.scopes[binding].slot {
            _ if !self.has_storage(binding) => {}
            None => self.b.mov(self.registers[binding.index()], src),
            Some(slot) => self.with_temps(|g| {
                let ContextSlot { context, depth, index } = g.context_slot(binding, slot);
                g.b.emit(Op::StoreContext { mutability: g.scopes[binding].mutability, src, context, depth, index });
                if let Some((scope, arguments)) = g.f.mirror
                    && (g.scopes[binding].scope, g.scopes[binding].kind) == (scope, BindingKind::Parameter)
                {
                    let operands = [arguments.into(), Arg::Int(slot as i32 - 1), src.into()];
                    g.runtime_effect(RuntimeFn::MirrorAssignment, &operands);
                }
            }),
        }
    }

    /// Initializes a lexical name, or one that the compiler made up.
    pub fn initialize_name(&mut self, name: Name, src: Reg) {
        match self.scopes.lookup(name) {
            Some(binding) => self.initialize_binding(binding, src),
            None => self.runtime_effect(RuntimeFn::InitializeGlobal, &[Arg::Name(name), src.into()]),
        }
    }

    /// A register that holds a binding that the compiler made up.
    pub fn internal(&mut self, name: Name) -> Reg {
        match self.scopes.lookup(name) {
            Some(binding) => self.binding_operand(binding),
            None => self.undefined(),
        }
    }

    /// A register that holds `this`, checked if `super()` may not have run.
    pub fn this_operand(&mut self, at: At) -> Reg {
        let this = self.internal(Name::THIS);
        if let Some(binding) = self.scopes.lookup(Name::THIS) {
            self.check_initialized(binding, this, at);
        }
        this
    }

    fn needs_check(&self, binding: BindingId, at: At) -> bool {
        self.scopes[binding].needs_hole
            && self.scopes.may_be_uninitialized(binding, self.scopes[self.scope].function, at.node)
    }

    fn check_initialized(&mut self, binding: BindingId, src: Reg, at: At) {
        if self.needs_check(binding, at) {
            let name = self.name_id(self.scopes[binding].name);
            self.b.at = at;
            self.b.emit(Op::CheckInitialized { src, name });
        }
    }

    /// The binding of `name`, if no object can hide it.
    fn certain_binding(&self, name: Name) -> Option<BindingId> {
        self.scopes.lookup(name).filter(|&binding| self.scopes.objects_before(Some(binding)).next().is_none())
    }

    pub fn is_certainly_global(&self, name: Name) -> bool {
        self.scopes.lookup(name).is_none() && self.scopes.objects_before(None).next().is_none()
    }

    /// The binding of `name`, if assigning to it here does no more than write it.
    pub fn plain_target(&self, name: Name, at: At) -> Option<BindingId> {
        self.certain_binding(name).filter(|&binding| {
            !matches!(self.scopes[binding].kind, BindingKind::Const | BindingKind::Import | BindingKind::Callee)
                && !self.needs_check(binding, at)
        })
    }

    /// The register of the variable that `expression` is or assigns, if it keeps that value to the expression's end.
    /// The expression has then been generated.
    pub fn in_place(&mut self, expression: &Expression<'a>) -> Option<Reg> {
        match expression.without_parentheses() {
            Expression::Identifier(it) => {
                let name = self.intern(it.name);
                let binding = self.certain_binding(name)?;
                let reg = self.register_of(binding)?;
                if self.scopes[binding].is_overwritten_after(node!(it)) {
                    return None;
                }
                self.check_initialized(binding, reg, at!(it));
                Some(reg)
            }
            Expression::ThisExpression(it) => {
                let this = self.scopes.lookup(Name::THIS)?;
                if self.register_of(this).is_some() { Some(self.this_operand(at!(it))) } else { None }
            }
            Expression::AssignmentExpression(it) => {
                let AssignmentTarget::AssignmentTargetIdentifier(target) = &it.left else { return None };
                let name = self.intern(target.name);
                let binding = self.plain_target(name, at!(it.left))?;
                let reg = self.register_of(binding)?;
                if self.scopes[binding].is_overwritten_after(node!(it.left)) {
                    return None;
                }
                self.effect(expression);
                Some(reg)
            }
            _ => None,
        }
    }

    /// If objects may hide `name`: a register with the first that has it, or `undefined`. Its `receiver`, if wanted,
    /// is that object for a `with`, and else `undefined`.
    pub fn find_object(&mut self, name: Name, receiver: Option<Reg>, at: At) -> Option<Reg> {
        self.scopes.objects_before(self.scopes.lookup(name)).next()?;
        let objects: Vec<BindingId> = self.scopes.objects_before(self.scopes.lookup(name)).collect();
        let found = self.b.temp();
        let end = self.b.label();
        self.b.at = at;
        if let Some(receiver) = receiver {
            self.load_literal(Literal::Undefined, receiver);
        }
        self.with_temps(|g| {
            let has = g.b.temp();
            for object in objects {
                g.load_binding(object, found);
                g.runtime(RuntimeFn::WithHas, &[found.into(), Arg::Name(name)], has);
                let is_with = g.scopes[g.scopes[object].scope].kind == ScopeKind::Block;
                g.only_if(Test::Truthy, true, has, |g| {
                    if is_with && let Some(receiver) = receiver {
                        g.b.mov(receiver, found);
                    }
                    g.b.jump(end);
                });
            }
        });
        self.load_literal(Literal::Undefined, found);
        self.b.bind(end);
        Some(found)
    }

    pub fn load_variable(&mut self, name: Name, object: Option<Reg>, for_typeof: bool, dst: Reg, at: At) {
        if let Some(object) = object {
            self.b.at = at;
            let arguments = [object.into(), Arg::Name(name), Arg::Bool(self.f.strict)];
            let statically = |g: &mut Self| g.load_variable(name, None, for_typeof, dst, at);
            return self
                .either(Test::Undefined, object, statically, |g| g.runtime(RuntimeFn::WithLoad, &arguments, dst));
        }
        match self.scopes.lookup(name) {
            Some(binding) if self.needs_check(binding, at) => self.with_temps(|g| {
                let value = g.register_of(binding).unwrap_or_else(|| g.b.scratch(dst));
                g.load_binding(binding, value);
                g.check_initialized(binding, value, at);
                g.b.mov(dst, value);
            }),
            Some(binding) => self.load_binding(binding, dst),
            None => self.load_global(name, for_typeof, dst, at),
        }
    }

    fn load_global(&mut self, name: Name, for_typeof: bool, dst: Reg, at: At) {
        match name {
            Name::UNDEFINED => self.load_literal(Literal::Undefined, dst),
            Name::NAN => self.load_number(f64::NAN, dst),
            Name::INFINITY => self.load_number(f64::INFINITY, dst),
            _ if self.self_hosted
                && let Some(helper) = self.scopes.names.spelling(name).strip_prefix('$') =>
            {
                self.load_constant(Constant::Helper(helper.into()), dst);
            }
            _ if self.source.reads_original_globals() => {
                self.load_constant(Constant::OriginalGlobal(self.scopes.names.spelling(name).into()), dst);
            }
            _ => {
                let name = self.name_id(name);
                let slot = self.site(at, SiteKind::Load);
                self.b.emit(Op::LoadGlobal { for_typeof, dst, name, slot });
            }
        }
    }

    pub fn store_variable(&mut self, name: Name, object: Option<Reg>, src: Reg, at: At) {
        if let Some(object) = object {
            self.b.at = at;
            let arguments = [object.into(), Arg::Name(name), src.into(), Arg::Bool(self.f.strict)];
            let statically = |g: &mut Self| g.store_variable(name, None, src, at);
            return self
                .either(Test::Undefined, object, statically, |g| g.runtime_effect(RuntimeFn::WithStore, &arguments));
        }
        let Some(binding) = self.scopes.lookup(name) else {
            let name = self.name_id(name);
            let slot = self.site(at, SiteKind::Store);
            return self.b.emit(Op::StoreGlobal { strict: self.f.strict, src, name, slot });
        };
        let kind = self.scopes[binding].kind;
        if kind != BindingKind::Import && self.needs_check(binding, at) {
            self.with_temps(|g| {
                let old = g.binding_operand(binding);
                g.check_initialized(binding, old, at);
            });
        }
        match kind {
            BindingKind::Callee if !self.f.strict => {}
            BindingKind::Const | BindingKind::Import | BindingKind::Callee => {
                self.throw_error(ErrorKind::Type, "Assignment to constant variable.", at);
            }
            _ => self.initialize_binding(binding, src),
        }
    }

    pub fn delete_variable(&mut self, name: Name, dst: Reg, at: At) {
        self.b.at = at;
        let statically = |g: &mut Self| match g.scopes.lookup(name) {
            Some(_) => g.load_bool(false, dst),
            None => g.runtime(RuntimeFn::DeleteGlobal, &[Arg::Name(name)], dst),
        };
        match self.find_object(name, None, at) {
            Some(object) => self.either(Test::Undefined, object, statically, |g| {
                g.runtime(RuntimeFn::DeleteProperty, &[object.into(), Arg::Name(name), Arg::Bool(false)], dst);
            }),
            None => statically(self),
        }
    }
}
