//! Binds references once all declarations are known, and gives captured variables their slots.

use super::collect::{Access, Collector, Reference};
use super::{
    Aliasing, BindingId, BindingKind, Exposure, FunctionId, Name, NestedWrite, ScopeId, ScopeKind, Scopes, VarHome,
};
use crate::Mutability;
use crate::error::Problem;

/// Variables past this many in one function live in contexts, which keeps registers within 16 bits and frames small.
const MAX_REGISTER_VARIABLES: u32 = 8_000;

impl<'a> Collector<'a> {
    /// Makes the bindings that depend on all the others.
    pub fn finish_declarations(&mut self) {
        for (scope, name, node) in std::mem::take(&mut self.block_functions) {
            self.hoist_block_function(scope, name, node);
        }
        for function in (0..self.scopes.functions.len() as u32).map(FunctionId) {
            self.scopes.declare_implicit_names(function);
        }
    }

    pub fn resolve(mut self) -> Result<Scopes<'a>, Problem> {
        self.finish_declarations();
        for &name in &self.exported {
            if let Some(binding) = self.scopes.declared_in(self.top, name) {
                let binding = &mut self.scopes[binding];
                binding.boxed = true;
                // An importer would take the hole of a `var` for a binding that is not initialized.
                if binding.kind == BindingKind::Var {
                    binding.note_assignment();
                }
            }
        }
        for (scope, name, span) in std::mem::take(&mut self.private_uses) {
            self.scopes.look_from(scope);
            if self.scopes.lookup(name).is_none() {
                let name = self.scopes.names.spelling(name);
                self.refuse(format!("Private name '{name}' must be declared in an enclosing class"), span);
            }
        }
        if let Some(problem) = self.problem {
            return Err(problem);
        }
        for reference in &self.references {
            self.scopes.bind(reference);
        }
        let own_scopes = (self.top.0..self.scopes.scopes.len() as u32).map(ScopeId);
        for scope in own_scopes.clone() {
            self.scopes.note_hidden_uses(scope);
        }
        for function in (0..self.scopes.functions.len() as u32).map(FunctionId) {
            self.scopes.decide_arguments_aliasing(function);
        }
        if self.is_module {
            self.scopes[self.top].context_length = 1;
        }
        self.scopes.assign_slots(own_scopes);
        Ok(self.scopes)
    }

    /// B.3.2: a function in a sloppy block also gets a `var`, unless that would be an error or hide a parameter.
    fn hoist_block_function(&mut self, block: ScopeId, name: Name, node: u32) {
        let scope = self.own_variable_scope(block);
        let scopes = &mut self.scopes;
        if scopes[block].parent.is_some_and(|parent| scopes.blocks_var(parent, name)) {
            return;
        }
        let home = if matches!(scopes[scope].kind, ScopeKind::Global | ScopeKind::SloppyEval) {
            scopes.outer_declarations.hoisted.push(name);
            scopes.var_home(scope, name)
        } else {
            let parameter = scopes.declared_in(scopes[scope].host, name);
            if name == Name::ARGUMENTS || parameter.is_some_and(|p| scopes[p].kind == BindingKind::Parameter) {
                return;
            }
            let binding = scopes.ensure_binding(scope, name, BindingKind::Var);
            scopes[binding].note_assignment();
            VarHome::Binding(binding)
        };
        scopes.hoisted_functions.insert(node, home);
    }
}

impl Scopes<'_> {
    /// Whether a `var` called `name`, hoisted from `from`, would pass a lexical declaration of that name.
    pub(super) fn blocks_var(&self, from: ScopeId, name: Name) -> bool {
        let last = self.variable_scope(from);
        for scope in self.chain(from) {
            let conflicts = |binding: BindingId| match self[binding].kind {
                BindingKind::Let | BindingKind::Const => true,
                BindingKind::Parameter | BindingKind::Arguments => self[scope].kind == ScopeKind::Parameters,
                _ => false,
            };
            if self.declared_in(scope, name).is_some_and(conflicts) {
                return true;
            }
            if Some(scope) == last {
                break;
            }
        }
        false
    }

    /// Declares `arguments` and a function expression's own name, where no declaration hides them.
    fn declare_implicit_names(&mut self, function: FunctionId) {
        let scope = self[function].scope;
        if self[function].mentions_arguments {
            let binding = self.ensure_binding(scope, Name::ARGUMENTS, BindingKind::Arguments);
            if self[binding].kind == BindingKind::Var {
                self[binding].kind = BindingKind::Arguments;
                self[binding].mutability = Mutability::Mutable;
            }
        }
        if let Some(name) = self[function].own_name {
            self.ensure_binding(scope, name, BindingKind::Callee);
        }
    }

    fn bind(&mut self, reference: &Reference) {
        let &Reference { name, scope, node, root, access } = reference;
        self.look_from(scope);
        let function = self[scope].function;
        let found = self.lookup(name);
        if access != Access::Internal && !self.visible.dynamic.is_empty() {
            for object in self.objects_before(found).collect::<Vec<_>>() {
                self[object].captured |= self[self[object].scope].function != function;
            }
        }
        let Some(id) = found else { return };
        let is_outer = self[self[id].scope].function != function;
        let needs_hole = self[id].needs_hole || self.may_be_uninitialized(id, function, node);
        let binding = &mut self[id];
        binding.used = true;
        binding.needs_hole = needs_hole;
        binding.captured |= is_outer;
        let exposure = if let Access::Member(exposure) = access { exposure } else { Exposure::Object };
        binding.exposure = binding.exposure.max(exposure);
        let is_first_initializer = access == Access::WriteOnce
            && binding.kind == BindingKind::Var
            && !is_outer
            && !std::mem::replace(&mut binding.has_initializer, true);
        if matches!(access, Access::Write | Access::WriteOnce) && !is_first_initializer {
            binding.note_assignment();
            binding.is_assigned_elsewhere |= is_outer;
            // The target of an outermost assignment is its first child: nothing is read before it.
            if node > root + 1 && !is_outer {
                binding.nested_writes.push(NestedWrite { node, root });
            }
        }
    }

    /// Accounts for what `eval` may do, and for a body's variables that start with a parameter's value.
    fn note_hidden_uses(&mut self, scope: ScopeId) {
        let host = self[scope].host;
        let visible_to_eval = self[scope].visible_to_eval;
        for index in 0..self[scope].bindings.len() {
            let id = self[scope].bindings[index];
            let copies_parameter = self[scope].kind == ScopeKind::Body && self.initial_value_of(id).is_some();
            if copies_parameter && let Some(parameter) = self.declared_in(host, self[id].name) {
                self[parameter].used = true;
                self[parameter].exposure = Exposure::Store;
            }
            let binding = &mut self[id];
            if visible_to_eval {
                binding.used = true;
                binding.captured = true;
                binding.exposure = Exposure::Store;
                binding.is_assigned_elsewhere = true;
                binding.needs_hole = true;
            }
            if visible_to_eval || copies_parameter {
                binding.note_assignment();
            }
        }
    }

    /// The parameter whose value a `var` of a separate function body starts with.
    pub fn initial_value_of(&self, variable: BindingId) -> Option<BindingId> {
        let binding = &self[variable];
        let scope = self[variable].scope;
        let host = self[scope].host;
        if host == scope || binding.kind != BindingKind::Var {
            return None;
        }
        let outer = self.declared_in(host, binding.name)?;
        matches!(self[outer].kind, BindingKind::Parameter | BindingKind::Arguments).then_some(outer)
    }

    /// Aliasing shows only if an element is read after its parameter is assigned, or if the object is written to.
    ///
    /// Any callee that is handed the object may write to it, but nearly none does. That is left to the object itself.
    fn decide_arguments_aliasing(&mut self, function: FunctionId) {
        let scope = self[function].scope;
        let count = self[function].mappable_parameters;
        if count == 0 || !self[function].mentions_arguments {
            return;
        }
        let arguments = self.declared_in(scope, Name::ARGUMENTS).filter(|&b| self[b].kind == BindingKind::Arguments);
        let Some(arguments) = arguments else { return };
        let is_parameter = |&binding: &BindingId| self[binding].kind == BindingKind::Parameter;
        let parameters: Vec<BindingId> = self[scope].bindings.iter().copied().filter(is_parameter).collect();
        let is_assigned = parameters.iter().any(|&parameter| self[parameter].mutability == Mutability::Mutable);
        // Distinct parameters that are the scope's first bindings get its first slots, in their order.
        let is_in_order = self[scope].bindings.get(..count) == Some(&parameters);
        let can_mirror = is_in_order
            && self[arguments].mutability != Mutability::Mutable
            && parameters.iter().all(|&parameter| !self[parameter].is_assigned_elsewhere);
        let (aliasing, mutability) = match self[arguments].exposure {
            Exposure::Length => return,
            Exposure::Elements if !is_assigned => return,
            _ if !can_mirror => (Aliasing::Mapped, Mutability::Mutable),
            Exposure::Object if !is_assigned => (Aliasing::Mirrored, Mutability::Mirrored),
            _ => (Aliasing::Mirrored, Mutability::Mutable),
        };
        self[function].aliasing = aliasing;
        for parameter in parameters {
            self[parameter].captured = true;
            self[parameter].mutability = mutability;
        }
    }

    fn assign_slots(&mut self, own_scopes: impl Iterator<Item = ScopeId> + Clone) {
        let mut register_variables = vec![0; self.functions.len()];
        for scope in own_scopes.clone() {
            let host = self[scope].host;
            let function = self[scope].function;
            for index in 0..self[scope].bindings.len() {
                let id = self[scope].bindings[index];
                let count = &mut register_variables[function.0 as usize];
                if self[id].captured || self[id].boxed || *count >= MAX_REGISTER_VARIABLES {
                    let slot = self[host].context_length.max(1);
                    self[id].slot = Some(slot);
                    self[host].context_length = slot + 1;
                } else {
                    *count += 1;
                }
            }
        }
        for scope in own_scopes {
            let outer = self[scope].parent.map_or(0, |parent| self[parent].context_depth);
            self[scope].context_depth = outer + u32::from(self[scope].context_length > 0);
        }
    }
}
