//! Captured and global variables.

use fanjet_bytecode::Mutability;
use fanjet_graph::{BranchHint, Field, FieldFlags, Label, NodeId, Op, likely_field, likely_value};
use fanjet_runtime::ic::{GlobalPlan, Plan};
use fanjet_runtime::{Context, PropertyKey, Protector, Realm, Value, Vm};
use fanjet_typefeedback::Slot;

use super::Site;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};
use crate::{fields, natives};

fn slot_field(index: u32, mutability: Mutability) -> Field {
    let field = fields::CONTEXT_SLOT.at(index);
    if mutability == Mutability::Mutable { field } else { field.with(FieldFlags::WRITE_ONCE) }
}

impl Site<'_, '_, '_> {
    /// A parameter that only a store to `arguments` could change is taken to be immutable, until one does.
    fn assumed(&self, mutability: Mutability) -> Mutability {
        match mutability {
            Mutability::Mirrored if self.cx.relies_on(Protector::FixedParameters) => Mutability::Immutable,
            Mutability::Mirrored => Mutability::Mutable,
            other => other,
        }
    }

    /// A context needs no test: the function that it was made for, or loaded for, decides what it holds.
    pub(super) fn context_at(&mut self, context: NodeId, depth: u16) -> NodeId {
        (0..depth).fold(context, |context, _| self.cx.parent_context(self.b, context))
    }

    /// `is_checked`: the next instruction tests for the hole. If not, the compiler has proved that it is not there.
    pub fn load_variable(
        &mut self,
        context: NodeId,
        depth: u16,
        index: u32,
        mutability: Mutability,
        is_checked: bool,
    ) -> NodeId {
        let context = self.context_at(context, depth);
        let mutability = self.assumed(mutability);
        let field = slot_field(index, mutability);
        let is_written = mutability == Mutability::Immutable && !is_checked;
        let value = self.b.load_anywhere(if is_written { field.with(FieldFlags::IMMUTABLE) } else { field }, context);
        if mutability != Mutability::ImmutableVar {
            return value;
        }
        if self.b.graph.constant(value).is_none() && self.attempt(Guess::Initialized) {
            let is_set = self.b.is_not(value, Value::HOLE.bits());
            self.guard(is_set, Guess::Initialized);
            return value;
        }
        self.b.or_undefined(value)
    }

    /// What a variable probably holds, if its context is a constant or made in this graph. It builds no load.
    pub fn likely_variable(&mut self, context: NodeId, depth: u16, index: u32) -> Option<NodeId> {
        let mut slots = std::iter::repeat_n(0, depth.into()).chain([index]);
        slots.try_fold(context, |context, slot| {
            let context = likely_value(self.b.graph, context);
            match self.b.graph.known_value(context) {
                Some(constant) => Some(self.b.value(Context::from_value(constant)?.try_get(slot as usize)?)),
                None => likely_field(self.b.graph, context, &fields::CONTEXT_SLOT.at(slot)),
            }
        })
    }

    pub fn store_variable(&mut self, context: NodeId, depth: u16, index: u32, mutability: Mutability, value: NodeId) {
        let context = self.context_at(context, depth);
        let field = slot_field(index, self.assumed(mutability));
        if !self.initialize_in_place(context, field, value) {
            self.b.store(field, context, value);
            self.barrier(context, value, context);
        }
    }

    /// Folds a store into the allocation just before it, so that captured parameters are inputs of their context.
    fn initialize_in_place(&mut self, context: NodeId, field: Field, value: NodeId) -> bool {
        let Op::Allocate(layout) = *self.b.graph.op(context) else { return false };
        let is_unseen =
            self.b.last_fixed() == Some(context) && self.b.graph.uses(context).is_empty() && value != context;
        if is_unseen && let Some(position) = self.b.graph.layout(layout).position(&field) {
            self.b.graph.set_input(context, position, value);
            return true;
        }
        false
    }

    pub fn check_initialized(&mut self, value: NodeId, name: PropertyKey) {
        let is_set = self.b.is_not(value, Value::HOLE.bits());
        if self.attempt(Guess::Initialized) {
            return self.guard(is_set, Guess::Initialized);
        }
        let name = self.key(name);
        let mut done = Label::default();
        self.b.goto_if(is_set, BranchHint::Likely, &mut done, &[]);
        self.throw_with(&natives::THROW_UNINITIALIZED, &[name]);
        self.b.bind(done);
    }

    fn plan_global<T>(&mut self, slot: Slot, plan: impl FnOnce(&mut Vm, Realm) -> Option<Plan<T>>) -> Option<T> {
        self.receivers(slot, None);
        let realm = self.unit.function.cell.realm();
        self.b.is_reachable().then(|| self.cx.plan(|vm| plan(vm, realm)))?
    }

    pub fn load_global(&mut self, key: PropertyKey, for_typeof: bool, slot: Slot) -> NodeId {
        match self.plan_global(slot, |vm, realm| vm.plan_global_load(realm, key)) {
            Some(GlobalPlan::Constant(value)) => self.b.value(value),
            Some(GlobalPlan::Slot(holder, place)) => {
                let holder = self.holder(holder);
                self.load_slot(holder, place, key)
            }
            None => {
                let arguments = [self.key(key), self.b.int32(for_typeof.into())];
                self.call_cached(&natives::LOAD_GLOBAL, slot, &arguments)
            }
        }
    }

    pub fn store_global(&mut self, key: PropertyKey, value: NodeId, strict: bool, slot: Slot) {
        if let Some((holder, place)) = self.plan_global(slot, |vm, realm| vm.plan_global_store(realm, key)) {
            let holder = self.holder(holder);
            return self.store_slot(holder, place, key, value);
        }
        let arguments = [self.key(key), value, self.b.int32(strict.into())];
        self.call_cached(&natives::STORE_GLOBAL, slot, &arguments);
    }
}
