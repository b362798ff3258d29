//! Carries the scopes around a direct `eval` from one compilation to the next.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Binding, BindingId, BindingKind, NEVER_READY, Name, Receiver, ScopeId, ScopeKind, Scopes};
use crate::Mutability;

/// The scopes that are visible at a direct `eval`. All their variables live in contexts.
#[derive(Debug)]
pub struct EvalScope {
    pub(crate) strict: bool,
    receiver: Receiver<Box<str>>,
    /// Outermost first.
    chain: Vec<Arc<SavedScope>>,
}

#[derive(Debug)]
struct SavedScope {
    kind: ScopeKind,
    context_depth: u32,
    bindings: Vec<SavedBinding>,
}

#[derive(Debug)]
pub(super) struct SavedBinding {
    name: Box<str>,
    kind: BindingKind,
    slot: Option<u32>,
    mutability: Mutability,
    boxed: bool,
    has_dead_zone: bool,
}

/// Shares saved scopes between the `eval` calls of one compilation.
#[derive(Default)]
pub(crate) struct EvalScopeCache(FxHashMap<ScopeId, Arc<SavedScope>>);

impl<N> Receiver<N> {
    pub(super) fn map<M>(&self, mut convert: impl FnMut(&N) -> M) -> Receiver<M> {
        let Self { in_function, in_derived_constructor, in_initializer, .. } = *self;
        let home = self.home.as_ref().map(&mut convert);
        let fields = self.fields.as_ref().map(&mut convert);
        Receiver { home, fields, in_function, in_derived_constructor, in_initializer }
    }
}

impl Scopes<'_> {
    pub fn save(&self, scope: ScopeId, strict: bool, cache: &mut EvalScopeCache) -> EvalScope {
        let saved = |scope| cache.0.entry(scope).or_insert_with(|| Arc::new(self.save_scope(scope))).clone();
        let mut chain: Vec<_> = self.chain(scope).map(saved).collect();
        chain.reverse();
        let receiver = self[self[scope].function].receiver.map(|&name| self.names.spelling(name).into());
        EvalScope { strict, receiver, chain }
    }

    fn save_scope(&self, scope: ScopeId) -> SavedScope {
        let bindings = self[scope].bindings.iter().map(|&id| self.save_binding(id, self[id].ready_at != 0));
        SavedScope { kind: self[scope].kind, context_depth: self[scope].context_depth, bindings: bindings.collect() }
    }

    pub(super) fn save_binding(&self, id: BindingId, has_dead_zone: bool) -> SavedBinding {
        let Binding { name, kind, slot, mutability, boxed, .. } = self[id];
        SavedBinding { name: self.names.spelling(name).into(), kind, slot, mutability, boxed, has_dead_zone }
    }

    pub(super) fn restore_binding(&mut self, scope: ScopeId, saved: &SavedBinding) {
        let name = self.names.intern_copy(&saved.name);
        let id = self.ensure_binding(scope, name, saved.kind);
        let binding = &mut self[id];
        binding.slot = saved.slot;
        binding.mutability = saved.mutability;
        binding.boxed = saved.boxed;
        binding.ready_at = if saved.has_dead_zone { NEVER_READY } else { 0 };
        if name == Name::DYNAMIC_OBJECT {
            self[scope].dynamic = Some(id);
        }
    }

    /// Rebuilds the saved scopes as those of one enclosing function, and gives the innermost.
    pub(super) fn restore(&mut self, saved: &EvalScope) -> (ScopeId, Receiver) {
        let receiver = saved.receiver.map(|name| self.names.intern_copy(name));
        let function = self.add_function(None, receiver, 0, 0);
        let mut innermost = None;
        for saved in &saved.chain {
            let scope = self.add_scope(saved.kind, innermost, function, 0);
            self[scope].context_depth = saved.context_depth;
            for binding in &saved.bindings {
                self.restore_binding(scope, binding);
            }
            innermost = Some(scope);
        }
        (innermost.unwrap_or(self[function].scope), receiver)
    }
}
