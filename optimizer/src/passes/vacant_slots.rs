//! Fills the vacant slots of generators, so that escape analysis can follow them around their consumer's loop.
//!
//! A slot is vacant before the `yield` that saves its register, and again while the generator runs. No load that can run
//! sees it then, so it may hold any valid value, and every choice here is correct. `undefined` is a poor one: at the
//! loop's header it would meet the inner iterator, which would then have to exist. So a slot gets
//!
//! - the one value that it ever holds, if that is made in time;
//! - else a *decoy*, which is a new object with the layout of those that it holds;
//! - else a constant of its type.
//!
//! ```text
//! g = { source: r, iterator: _ }; loop { it = started ? g.iterator : g.source; g.iterator = it }
//!     =>    g = { source: r, iterator: r }, and `it` is `r`
//! ```

use std::sync::Arc;

use fanjet_graph::passes::{EscapeReport, clean_up};
use fanjet_graph::{Builder, Cfg, Field, Graph, NodeId, Op, Origin, Rep, Storage, Traits};
use fanjet_runtime::Value;
use rustc_hash::FxHashMap;

use super::points_to::{Place, PointsTo, Sources};
use crate::emit::VACANT;
use crate::values::{JsGraph, JsValues};
use crate::{fields, types};

/// The most objects that one decoy has inside each other.
const MAX_NESTING: usize = 8;
/// The most that a graph gets in all.
const MAX_DECOYS: usize = 200;
/// Bounds the walk through a pure expression.
const MAX_EXPRESSION_DEPTH: u32 = 3;
/// Bounds the phis that one of a loop is followed through.
const MAX_PHIS: usize = 24;

/// Whether the graph makes a generator, and has vacant slots.
pub fn has_vacant_slots(graph: &Graph) -> bool {
    graph.nodes().any(|node| graph.is_op(node, &VACANT)) && graph.nodes().any(|node| is_generator(graph, node))
}

fn is_generator(graph: &Graph, node: NodeId) -> bool {
    graph.op(node).allocates().is_some_and(|layout| graph.layout(layout).fields.contains(&fields::GENERATOR_BODY))
}

/// Gives `undefined` to each slot that is still vacant.
pub fn clear_vacant_slots(b: &mut Builder) {
    let vacant: Vec<NodeId> = b.graph.nodes().filter(|&node| b.graph.is_op(node, &VACANT)).collect();
    for &node in &vacant {
        let undefined = b.undefined();
        b.graph.replace(node, undefined);
    }
    if !vacant.is_empty() {
        clean_up(b);
    }
}

/// The places of the allocations that have got decoys.
#[derive(Default)]
pub struct Decoys(Vec<Origin>);

impl Decoys {
    /// Whether an object with decoys has to exist for another reason than a call, so that they are made too.
    pub fn have_failed(&self, report: &EscapeReport) -> bool {
        report.kept.iter().any(|kept| self.0.contains(&kept.origin) && !kept.cause.is(Traits::THROWS))
    }
}

pub fn fill_vacant_slots(b: &mut Builder, makes_decoys: bool) -> Decoys {
    let graph = &*b.graph;
    let vacancies: Vec<(NodeId, usize)> = graph
        .nodes()
        .flat_map(|user| (0..graph.inputs(user).len()).map(move |index| (user, index)))
        .filter(|&(user, index)| graph.is_op(graph.input(user, index), &VACANT))
        .collect();
    let room = if makes_decoys { MAX_DECOYS } else { 0 };
    let mut filler = Filler { cfg: graph.cfg(), points_to: PointsTo::new(graph), room, made: Vec::new(), b };
    let mut needless = Vec::new();
    for (user, index) in vacancies {
        let graph = &*filler.b.graph;
        match *graph.op(user) {
            Op::Store(field) if index == 1 => needless.extend(filler.fill_store(user, &field)),
            Op::Allocate(_) if is_generator(graph, user) => filler.fill_allocation(user, index),
            Op::Phi => filler.fill_phi(user, index),
            _ => {}
        }
    }
    let decoys = Decoys(filler.made);
    for store in needless {
        b.graph.remove(store);
    }
    clear_vacant_slots(b);
    clean_up(b);
    decoys
}

struct Filler<'f, 'g> {
    b: &'f mut Builder<'g>,
    cfg: Arc<Cfg>,
    points_to: PointsTo,
    /// How many more decoys may be made.
    room: usize,
    made: Vec<Origin>,
}

/// What one decoy has inside it so far, by the allocation that each is like. None while that is being made.
type Parts = FxHashMap<NodeId, Option<NodeId>>;

impl Filler<'_, '_> {
    fn fill_allocation(&mut self, generator: NodeId, position: usize) {
        if let Some(value) = self.value_for((generator, position), generator, &mut Parts::default()) {
            self.b.graph.set_input(generator, position, value);
        }
    }

    /// Gives the store back if it is better left out.
    fn fill_store(&mut self, store: NodeId, field: &Field) -> Option<NodeId> {
        let owner = self.b.graph.input(store, 0);
        let place = *self.points_to.places(self.b.graph, owner, field).first()?;
        if let Some(value) = self.only_value(place) {
            return self.may_linger(value).then_some(store);
        }
        let value = self.substitute(self.points_to.contents(place).into(), store, &mut Parts::default())?;
        self.b.graph.set_input(store, 1, value);
        if self.b.graph.can_be(value, types::CELL) {
            let next = self.b.graph.next(store)?;
            self.b.before(next, |b| b.barrier(owner, value, owner));
        }
        None
    }

    /// Such a phi has taken the place of a load.
    fn fill_phi(&mut self, phi: NodeId, index: usize) {
        let graph = &*self.b.graph;
        let goto = graph.input(graph.input(phi, 0), index - 1);
        let sources = self.points_to.sources(graph, phi);
        let value = match sources[..] {
            [only] if self.is_made_before(only, goto, 0) => Some(only),
            _ => self.substitute(sources, goto, &mut Parts::default()),
        };
        if let Some(value) = value {
            self.b.graph.set_input(phi, index, value);
        }
    }

    /// A value like those of `place`, for use just before the fixed node `user`.
    fn value_for(&mut self, place: Place, user: NodeId, parts: &mut Parts) -> Option<NodeId> {
        match self.only_value(place) {
            Some(value) if self.is_made_before(value, user, 0) => Some(value),
            _ => self.substitute(self.points_to.contents(place).into(), user, parts),
        }
    }

    /// The one value of `place`, if that is at hand wherever the place is used.
    fn only_value(&self, place: Place) -> Option<NodeId> {
        let &[value] = self.points_to.contents(place) else { return None };
        let mut users = self.points_to.accesses(place).iter().chain([&place.0]);
        users.all(|&user| self.is_made_before(value, user, 0)).then_some(value)
    }

    /// Whether a slot that goes on holding `value` keeps only a bounded amount of garbage. The head of a list that grows
    /// would keep all of it.
    fn may_linger(&self, value: NodeId) -> bool {
        let graph = &*self.b.graph;
        if graph.constant(value).is_some() || !graph.can_be(value, types::CELL) || is_generator(graph, value) {
            return true;
        }
        let is_older =
            |&content: &NodeId| !graph.can_be(content, types::CELL) || self.is_made_before(content, value, 0);
        let holds_only_older = |position| {
            let is_tagged = graph.rep(graph.input(value, position)) == Rep::Tagged;
            !is_tagged || self.points_to.contents((value, position)).iter().all(is_older)
        };
        graph.op(value).allocates().is_some()
            && !self.points_to.is_passed_on(value)
            && (0..graph.inputs(value).len()).all(holds_only_older)
    }

    /// A decoy or a constant that merges well with `sources`.
    fn substitute(&mut self, sources: Sources, user: NodeId, parts: &mut Parts) -> Option<NodeId> {
        let graph = &*self.b.graph;
        let &first = sources.first()?;
        if graph.op(first).allocates().is_some() {
            let is_alike = |&source: &NodeId| graph.op(source).allocates() == graph.op(first).allocates();
            return if sources.iter().all(is_alike) { self.decoy(first, user, parts) } else { None };
        }
        let has = |types| sources.iter().any(|&source| graph.is_always(source, types));
        let constant = if has(types::NUMBER) {
            Value::int(0)
        } else if has(types::BOOLEAN) {
            Value::FALSE
        } else {
            return None;
        };
        Some(self.b.value(constant))
    }

    /// A new object like `model`, just before `user`. Nothing reads it, but the collector may trace it.
    fn decoy(&mut self, model: NodeId, user: NodeId, parts: &mut Parts) -> Option<NodeId> {
        if let Some(&known) = parts.get(&model) {
            return known;
        }
        let nesting = parts.values().filter(|part| part.is_none()).count();
        if self.room == 0 || nesting >= MAX_NESTING {
            return None;
        }
        self.room -= 1;
        parts.insert(model, None);
        let layout = self.b.graph.op(model).allocates()?;
        let mut inputs = Vec::new();
        for (position, field) in self.b.graph.layout(layout).fields.clone().iter().enumerate() {
            inputs.push(self.decoy_field((model, position), field, user, parts)?);
        }
        let origin = self.b.graph.origin(model);
        let decoy = self.b.before(user, |b| {
            b.origin = origin;
            b.add(Op::Allocate(layout), Rep::Tagged, &inputs)
        });
        self.made.push(origin);
        parts.insert(model, Some(decoy));
        Some(decoy)
    }

    fn decoy_field(&mut self, place: Place, field: &Field, user: NodeId, parts: &mut Parts) -> Option<NodeId> {
        let (model, position) = place;
        let graph = &*self.b.graph;
        let initial = graph.input(model, position);
        let regions = [fields::PROPERTIES, fields::VARIABLES, fields::ELEMENTS, fields::GENERATOR_SLOT.region];
        if field.storage == Storage::Tagged && regions.contains(&field.region) {
            // An integer fits a field of any type.
            return self.value_for(place, user, parts).or_else(|| Some(self.b.value(0)));
        }
        // The other fields describe the object, and must agree with each other as they do in a new one.
        if graph.constant(initial).is_some() {
            Some(initial)
        } else if *field == fields::FLAGS {
            Some(self.b.int32(0))
        } else if *field == fields::GENERATOR_FUNCTION {
            let body = graph.initial_value(model, &fields::GENERATOR_BODY);
            self.only_value(place).filter(|&function| self.is_made_before(function, user, 0)).or(body)
        } else if *field == fields::ARRAY_ELEMENTS || *field == fields::STORAGE {
            self.decoy(initial, user, parts)
        } else if field.offset == fields::FUNCTION_CONTEXT.offset && graph.is_always(model, types::CALLABLE) {
            self.value_for(place, user, parts).or_else(|| Some(self.b.undefined()))
        } else {
            None
        }
    }

    /// Whether `value` is defined on every way to the fixed node `user`.
    fn is_made_before(&self, value: NodeId, user: NodeId, depth: u32) -> bool {
        let graph = &*self.b.graph;
        if graph.floats(value) {
            let is_made = |&input: &NodeId| depth < MAX_EXPRESSION_DEPTH && self.is_made_before(input, user, depth + 1);
            return graph.inputs(value).iter().all(is_made);
        }
        let place = match graph.op(value) {
            Op::Phi => Some(graph.input(value, 0)),
            // It has no value where it has thrown.
            _ => graph.catch_of(value).map_or(Some(value), |catch| graph.successors(catch).next_back()),
        };
        let (Some(place), Some(user_block)) = (place, self.cfg.block_of(user)) else { return false };
        match self.cfg.block_of(place) {
            Some(block) if block != user_block => self.cfg.dominates(block, user_block),
            _ => std::iter::successors(graph.previous(user), |&node| graph.previous(node)).any(|node| node == place),
        }
    }
}

/// Replaces the phis that only pass one value around a loop, as those of a filled slot do.
pub fn fold_idle_phis(b: &mut Builder) {
    let is_loop_phi = |graph: &Graph, node| *graph.op(node) == Op::Phi && *graph.op(graph.input(node, 0)) == Op::Loop;
    for phi in b.graph.nodes().collect::<Vec<_>>() {
        if is_loop_phi(b.graph, phi)
            && let Some(value) = only_input(b.graph, phi)
        {
            b.graph.replace(phi, value);
        }
    }
    clean_up(b);
}

/// The value that a loop's `phi` starts with, if no other comes round through further phis.
fn only_input(graph: &Graph, phi: NodeId) -> Option<NodeId> {
    let first = graph.input(phi, 1);
    let mut phis = vec![phi];
    let mut next = 0;
    while let Some(&current) = phis.get(next) {
        next += 1;
        for &input in &graph.inputs(current)[1..] {
            if input == first || phis.contains(&input) {
                continue;
            }
            if *graph.op(input) != Op::Phi || phis.len() == MAX_PHIS {
                return None;
            }
            phis.push(input);
        }
    }
    Some(first)
}
