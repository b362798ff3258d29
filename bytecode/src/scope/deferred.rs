//! The scope analysis of [deferred](crate::deferred) functions.
//!
//! At load such a function is walked alone, and the scopes around it see only its free references. What those are
//! bound to is saved, and stands for the scopes around it when it is walked again.

use std::ops::Range;
use std::sync::Arc;

use oxc_allocator::Allocator;
use oxc_span::SourceType;
use rustc_hash::{FxHashMap, FxHashSet};

use super::collect::{Access, Collector, Place};
use super::collect_function::Role;
use super::eval::SavedBinding;
use super::{BindingId, BindingKind, FunctionId, Name, PrivateKind, Receiver, ScopeId, ScopeKind, Scopes};
use crate::error::Problem;
use crate::parse::{AnyFunction, Arity, Cut, FunctionText};
use crate::{FunctionCode, Source, Span};

/// The bodies that a tree lacks.
#[derive(Clone, Copy)]
pub(crate) struct LeftOut<'a> {
    pub source: &'a Source,
    /// In order.
    pub cuts: &'a [Cut],
}

/// What the walk of an outline needs for those bodies. It is used again for each, to save allocating.
pub(super) struct Checker<'a> {
    left_out: LeftOut<'a>,
    source_type: SourceType,
    checked: usize,
    arena: Allocator,
    walk: Collector<'a>,
    seen: FxHashSet<(Name, Access)>,
}

/// What is kept of a deferred function's walk.
#[derive(Clone)]
pub(crate) struct Summary {
    pub text: FunctionText,
    pub arity: Arity,
    pub strict: bool,
    pub has_tagged_template: bool,
    binds_name: bool,
    /// Of [`Scopes::free_names`].
    free_names: Range<u32>,
}

/// All that a deferred function can see of the code around it.
pub(crate) struct Surroundings {
    receiver: Receiver<Box<str>>,
    binds_name: bool,
    /// That of the scope in which it is written.
    innermost: Position,
    /// Outermost first.
    captures: Box<[Arc<Capture>]>,
}

/// Where a scope is in its chain.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Position {
    level: u32,
    context_depth: u32,
}

struct Capture {
    binding: SavedBinding,
    scope_kind: ScopeKind,
    position: Position,
}

/// Shares captures between the functions of one compilation, by binding and by whether it must be checked.
#[derive(Default)]
pub(crate) struct CaptureCache(FxHashMap<(BindingId, bool), Arc<Capture>>);

impl<'a> Checker<'a> {
    pub fn new(allocator: &'a Allocator, left_out: LeftOut<'a>, source_type: SourceType) -> Self {
        let walk = Collector::new(Scopes::new(allocator), ScopeId(0), false);
        Self { left_out, source_type, checked: 0, arena: Allocator::default(), walk, seen: FxHashSet::default() }
    }

    /// Whether each guess has been a function's body.
    pub fn has_checked_all(&self) -> bool {
        self.checked == self.left_out.cuts.len()
    }
}

/// Analyzes a deferred function for its first call.
pub(crate) fn analyze_deferred<'a>(
    allocator: &'a Allocator,
    function: AnyFunction<'_, '_>,
    code: &FunctionCode,
    around: &Surroundings,
) -> Result<Scopes<'a>, Problem> {
    let mut scopes = Scopes::new(allocator);
    let receiver = around.receiver.map(|name| scopes.names.intern_copy(name));
    let outer = scopes.add_surroundings(receiver, code.enclosing, &around.captures, around.innermost);
    let mut walk = Collector::new(scopes, outer, code.strict);
    walk.are_patterns_checked = true;
    walk.function_alone(function, around.binds_name);
    walk.resolve()
}

impl Collector<'_> {
    /// What the tree lacks of the function.
    pub fn cut_of(&self, it: AnyFunction<'_, '_>) -> Option<Cut> {
        let cuts = self.checker.as_ref()?.left_out.cuts;
        let body = Span::from(it.block().filter(|body| body.is_empty())?.span);
        let cut = cuts[cuts.binary_search_by_key(&body.start, |cut| cut.body.start).ok()?];
        let is_keyword_function = matches!(it, AnyFunction::Full(_)) && !it.is_method();
        let are_parameters = |start| is_keyword_function && start == it.parameters().span.start;
        (cut.body == body && cut.parameters.is_none_or(are_parameters)).then_some(cut)
    }

    /// Checks the function that has opened `scope`, and makes its free references from there.
    pub fn defer(&mut self, it: AnyFunction<'_, '_>, body: Span, scope: ScopeId, role: Role) {
        if self.problem.is_some() {
            return;
        }
        let Some(mut checker) = self.checker.take() else { return };
        let text = FunctionText::new(it, checker.source_type);
        checker.arena.reset();
        if let Some(whole) = text.check(&checker.arena, checker.left_out.source, body, self.here.strict) {
            let function = self.scopes[scope].function;
            self.walk_apart(&mut checker.walk, whole, self.scopes[function].receiver, role.binds_name);
            let strict = self.here.strict || whole.has_use_strict_directive();
            let start = self.scopes.free_names.len() as u32;
            self.in_function(scope, strict, |this| this.refer_for(&mut checker.walk, &mut checker.seen));
            let free_names = start..self.scopes.free_names.len() as u32;
            let has_tagged_template = checker.walk.has_tagged_template;
            let summary = Summary {
                text,
                arity: whole.arity(),
                strict,
                has_tagged_template,
                binds_name: role.binds_name,
                free_names,
            };
            self.scopes[function].deferred = Some(summary);
            self.problem = checker.walk.problem.take();
            checker.checked += 1;
        } else {
            self.problem = Some(Problem::new("The function cannot be compiled alone", body));
        }
        self.checker = Some(checker);
    }

    /// Has `walk` forget its last function, and find the declarations and references of this one.
    fn walk_apart(&mut self, walk: &mut Self, it: AnyFunction<'_, '_>, receiver: Receiver, binds_name: bool) {
        walk.clear();
        let outer = walk.scopes.add_surroundings(receiver, 0, &[], self.scopes.position(self.here.scope));
        walk.here = Place { scope: outer, strict: self.here.strict, in_loop: false, root: None };
        std::mem::swap(&mut self.scopes.names, &mut walk.scopes.names);
        walk.function_alone(it, binds_name);
        walk.finish_declarations();
        std::mem::swap(&mut self.scopes.names, &mut walk.scopes.names);
        if walk.scopes[outer].visible_to_eval {
            walk.refuse("A function that calls eval cannot be compiled alone", it.parameters().span);
        }
    }

    fn function_alone(&mut self, it: AnyFunction<'_, '_>, binds_name: bool) {
        let receiver = matches!(it, AnyFunction::Full(_)).then_some(self.receiver());
        self.top = ScopeId(self.scopes.scopes.len() as u32);
        self.any_function(it, Role { receiver, created_at: it.node(), binds_name });
    }

    /// Makes each reference that `walk` cannot bind, once. The order is kept, since a first use of `this` declares it.
    fn refer_for(&mut self, walk: &mut Self, seen: &mut FxHashSet<(Name, Access)>) {
        seen.clear();
        for reference in &walk.references {
            let name = reference.name;
            walk.scopes.look_from(reference.scope);
            if walk.scopes.lookup(name).is_none() && seen.insert((name, reference.access)) {
                self.scopes.free_names.push(name);
                match name {
                    Name::THIS | Name::NEW_TARGET | Name::ACTIVE_FUNCTION => self.use_receiver_binding(name),
                    _ => self.refer(name, self.position, reference.access),
                }
            }
        }
        for &(scope, name, span) in &walk.private_uses {
            walk.scopes.look_from(scope);
            if walk.scopes.lookup(name).is_none() && seen.insert((name, Access::Internal)) {
                self.scopes.free_names.push(name);
                self.private_uses.push((self.here.scope, name, span));
            }
        }
        if walk.mentions_outer_arguments {
            self.mention_arguments();
        }
    }
}

impl Scopes<'_> {
    fn position(&self, scope: ScopeId) -> Position {
        Position { level: self[scope].level, context_depth: self[scope].context_depth }
    }

    /// What the deferred `function` needs of the scopes around it.
    pub fn surroundings(&mut self, function: FunctionId, summary: &Summary, cache: &mut CaptureCache) -> Surroundings {
        let innermost = self[self[function].scope].parent.expect("a deferred function is written in some scope");
        self.look_from(innermost);
        let mut bindings = Vec::new();
        for index in summary.free_names.clone() {
            if let Some(binding) = self.lookup(self.free_names[index as usize]) {
                bindings.push(binding);
                self.add_private_companions(binding, &mut bindings);
            }
        }
        if !summary.free_names.is_empty() {
            bindings.extend(self.visible.dynamic.iter().filter(|&&object| self[object].slot.is_some()));
        }
        bindings.sort_unstable_by_key(|&binding| (self[self[binding].scope].level, binding.0));
        bindings.dedup();
        let captures = bindings.into_iter().map(|binding| self.capture(binding, function, cache)).collect();
        let receiver = self[function].receiver.map(|&name| self.names.spelling(name).into());
        Surroundings { receiver, binds_name: summary.binds_name, innermost: self.position(innermost), captures }
    }

    /// A use of a private method or accessor also needs the class's brand, and perhaps the setter.
    fn add_private_companions(&mut self, binding: BindingId, bindings: &mut Vec<BindingId>) {
        if let BindingKind::Private(PrivateKind::Method { is_static } | PrivateKind::Accessor { is_static, .. }) =
            self[binding].kind
        {
            let scope = self[binding].scope;
            let private = self[binding].name;
            for name in [self.brand_name(scope, is_static), self.names.setter_of(private)] {
                bindings.extend(self.declared_in(scope, name));
            }
        }
    }

    fn capture(&self, id: BindingId, from: FunctionId, cache: &mut CaptureCache) -> Arc<Capture> {
        // For a use in an inner function, it matters only where that function is made.
        let has_dead_zone = self.may_be_uninitialized(id, from, 0);
        let scope = self[id].scope;
        let capture = cache.0.entry((id, has_dead_zone)).or_insert_with(|| {
            let binding = self.save_binding(id, has_dead_zone);
            Arc::new(Capture { binding, scope_kind: self[scope].kind, position: self.position(scope) })
        });
        Arc::clone(capture)
    }

    /// Makes a function to stand for all those around a deferred one, with only the scopes that have captures. Gives
    /// the scope in which the deferred one is written.
    fn add_surroundings(
        &mut self,
        receiver: Receiver,
        offset: u32,
        captures: &[Arc<Capture>],
        innermost: Position,
    ) -> ScopeId {
        let function = self.add_function(None, receiver, 0, offset);
        self[function].this_owner = None;
        let mut parent = None;
        for group in captures.chunk_by(|a, b| a.position == b.position) {
            let scope = self.add_scope_at(group[0].position, group[0].scope_kind, parent, function);
            for capture in group {
                self.restore_binding(scope, &capture.binding);
            }
            parent = Some(scope);
        }
        self.add_scope_at(innermost, ScopeKind::Block, parent, function)
    }

    fn add_scope_at(
        &mut self,
        at: Position,
        kind: ScopeKind,
        parent: Option<ScopeId>,
        function: FunctionId,
    ) -> ScopeId {
        let scope = self.add_scope(kind, parent, function, 0);
        self[scope].level = at.level;
        self[scope].context_depth = at.context_depth;
        scope
    }
}
