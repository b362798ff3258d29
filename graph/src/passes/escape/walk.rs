//! One walk of escape analysis, within blocks.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::Choice;
use super::limits::{Limit, Limits, Name};
use super::loops::OpenLoop;
use super::reach::Reach;
use super::standings::{Standing, State};
use super::{Edit, EscapeReport, KeptAllocation};
use crate::graph::Inputs;
use crate::schedule::after_inputs;
use crate::{BlockId, Builder, Cfg, LayoutId, NodeId, Op, Traits};

/// An object that escapes in more places than this is made where the program makes it, to keep the code small.
const MAX_COPIES: usize = 4;
/// Each exit lists all fields of a virtual object, so large ones stay real.
pub(super) const MAX_FIELDS: usize = 40;

/// What does not depend on the path.
#[derive(Clone)]
pub(super) struct Object {
    pub name: Name,
    /// What has to be [real](Limit::Real) for there to be no such object: its allocation, or the value at its join.
    pub maker: Name,
    pub layout: LayoutId,
    /// How often its identity has been [split](Standing::Split).
    pub splits: u8,
    /// The allocations that it can be.
    pub sources: Inputs,
}

pub(super) struct Walk<'a, 'g> {
    pub builder: &'a mut Builder<'g>,
    pub cfg: &'a Cfg,
    pub reach: &'a Reach,
    /// Nodes from this id on were made by walks.
    pub original_count: usize,
    pub limits: &'a mut Limits,
    pub objects: FxHashMap<NodeId, Object>,
    pub choices: FxHashMap<NodeId, Choice>,
    /// At the end of each block, until its successors have been visited.
    pub states: Vec<State>,
    pub open_loops: FxHashMap<BlockId, OpenLoop>,
    pub edits: Vec<Edit>,
    /// The value of each load or test that goes.
    pub values: FxHashMap<NodeId, NodeId>,
    visited: FixedBitSet,
    pub states_without_objects: FixedBitSet,
    /// Each object that was made real, and the node that needed it.
    pub escapes: Vec<(NodeId, NodeId)>,
    /// The latest exit of this block and its description, unless an object has changed since.
    last_exit: Option<(NodeId, NodeId)>,
}

impl<'a, 'g> Walk<'a, 'g> {
    pub fn new(
        builder: &'a mut Builder<'g>,
        cfg: &'a Cfg,
        reach: &'a Reach,
        original_count: usize,
        limits: &'a mut Limits,
    ) -> Self {
        Self {
            builder,
            cfg,
            reach,
            original_count,
            limits,
            objects: FxHashMap::default(),
            choices: FxHashMap::default(),
            states: Vec::with_capacity(cfg.ids().len()),
            open_loops: FxHashMap::default(),
            edits: Vec::new(),
            values: FxHashMap::default(),
            visited: FixedBitSet::with_capacity(original_count),
            states_without_objects: FixedBitSet::with_capacity(original_count),
            escapes: Vec::new(),
            last_exit: None,
        }
    }

    /// Gives nothing if an assumption has failed.
    pub fn run(mut self) -> Option<(Vec<Edit>, EscapeReport)> {
        let mut fixed = self.reach.fixed.iter().peekable();
        for block in self.cfg.ids() {
            let mut state = match self.builder.graph.op(self.cfg[block].head) {
                Op::Start => State::default(),
                Op::Merge => self.merge(block),
                Op::Loop => self.enter_loop(block),
                _ => self.states[self.cfg[block].predecessors[0].index()].clone(),
            };
            for &from in self.cfg[block].predecessors.iter().filter(|&&from| from < block) {
                if self.cfg[from].successors.last() == Some(&block) && self.cfg[from].successors.is_sorted() {
                    self.states[from.index()] = State::default();
                }
            }
            self.last_exit = None;
            while let Some(&(_, node)) = fixed.next_if(|&&(home, _)| home == block) {
                self.visit(&mut state, node);
            }
            let open = self.cfg[block].successors.first().and_then(|header| self.open_loops.remove(header));
            self.states.push(state);
            if let Some(open) = open {
                self.close_loop(&open, block);
            }
        }
        let mut copies: FxHashMap<NodeId, usize> = FxHashMap::default();
        for &(object, _) in &self.escapes {
            let count = copies.entry(object).or_default();
            *count += 1;
            if *count > MAX_COPIES {
                self.limits.note(Limit::Real(self.objects[&object].maker));
            }
        }
        if self.limits.finish_walk() {
            return None;
        }
        let report = self.report();
        Some((self.edits, report))
    }

    fn report(&self) -> EscapeReport {
        let graph = &*self.builder.graph;
        let name = |node: NodeId| graph.op(node).allocates().map_or("", |layout| graph.layout(layout).name);
        let mut report = EscapeReport::default();
        let mut escaped = FxHashSet::default();
        for &(object, cause) in &self.escapes {
            for &source in self.objects.get(&object).map_or(&[object][..], |object| &object.sources) {
                escaped.insert(source);
                let origin = graph.origin(source);
                let escapes_at = graph.origin(cause);
                report.kept.push(KeptAllocation { name: name(source), origin, cause: *graph.op(cause), escapes_at });
            }
        }
        for &node in self.reach.allocations.iter().filter(|node| !escaped.contains(node)) {
            let name = name(node);
            let origin = graph.origin(node);
            match graph.uses(node).iter().copied().filter(|&user| !graph.has(user, Traits::STATE)).max() {
                Some(user) if !self.objects.contains_key(&node) => {
                    report.kept.push(KeptAllocation {
                        name,
                        origin,
                        cause: *graph.op(user),
                        escapes_at: graph.origin(user),
                    });
                }
                _ => report.removed.push((name, origin)),
            }
        }
        report
    }

    /// Whether `value` stands for an object or a choice, and so will not be in the graph.
    pub fn is_tracked(&self, value: NodeId) -> bool {
        self.objects.contains_key(&value) || self.choices.contains_key(&value)
    }

    fn visit(&mut self, state: &mut State, node: NodeId) {
        let op = *self.builder.graph.op(node);
        let mut operands = Inputs::from_slice(self.builder.graph.operands(node));
        for operand in &mut operands {
            *operand = self.resolve(state, *operand);
        }
        if operands.iter().any(|&operand| self.is_tracked(operand)) {
            self.last_exit = None;
        }
        if let Some(layout) = op.allocates() {
            let name = node.index() as Name;
            if !self.limits.has(Limit::Real(name)) && self.reach.may_be_virtual(node) {
                self.objects
                    .insert(node, Object { name, maker: name, layout, splits: 0, sources: smallvec::smallvec![node] });
                operands.push(self.builder.boolean(true));
                state.insert(node, Standing::Virtual(Rc::new(operands.to_vec())));
                return self.edits.push(Edit::Remove(node));
            }
        }
        if operands.first().is_some_and(|&first| self.is_tracked(first)) && self.access(state, node, &mut operands) {
            return;
        }
        for (index, &operand) in operands.iter().enumerate() {
            if self.is_tracked(operand) {
                let real = self.make_real(state, operand, node);
                self.edits.push(Edit::SetInput(node, index, real));
            }
        }
        for index in operands.len()..self.builder.graph.inputs(node).len() {
            let old = self.builder.graph.input(node, index);
            let new = match self.last_exit {
                Some((last, described)) if last == old => described,
                _ => self.describe_exit(state, old),
            };
            self.last_exit = Some((old, new));
            if new != old {
                self.edits.push(Edit::SetInput(node, index, new));
            }
        }
    }

    /// Notes that `node` goes, and that its users get `value`.
    pub fn replace(&mut self, node: NodeId, value: NodeId) {
        self.values.insert(node, value);
        self.edits.push(Edit::Replace(node, value));
    }

    /// Notes that `phi` is `value`, which may be the phi itself.
    pub fn alias(&mut self, phi: NodeId, value: NodeId) {
        self.values.insert(phi, value);
    }

    /// The node that `node` will be after the edits, or the object that it is.
    pub fn resolve(&mut self, state: &State, node: NodeId) -> NodeId {
        let graph = &*self.builder.graph;
        if !self.reach.concerns(node) {
            return node;
        }
        let mut is_new = |node| self.reach.concerns(node) && graph.floats(node) && !self.visited.put(node.index());
        if is_new(node) {
            let mut order = Vec::new();
            after_inputs(graph, node, &mut order, is_new);
            for pure in order {
                self.decide_test(state, pure);
            }
        }
        self.values.get(&node).copied().unwrap_or(node)
    }
}
