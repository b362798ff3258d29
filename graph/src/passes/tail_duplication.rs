//! Copies a short block into its predecessors when the merge before it hides the outcome of the branch that ends it.
//!
//! ```text
//! t = c ? true : f(); if (t) A else B    =>    if (c) A else if (f()) A else B
//! ```
//!
//! Each path runs the same nodes in the same order as before, with each phi replaced by that path's value. What is lost
//! is the one definition of each of the block's values, which the verifier wants before every use. The block dominated
//! all their users, so `Repair` can give each the copy that reaches it. A loop's header is never copied, so loops keep
//! their one way in.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::idle::Repeated;
use crate::graph::Inputs;
use crate::schedule::after_inputs;
use crate::{BlockId, Builder, Cfg, Graph, Label, NodeId, Op, Traits};

/// Longer blocks cost more code than a branch saves.
const MAX_COPIED_NODES: usize = 12;
/// Each user outside the block gets its own copy of the expression that leads to it.
const MAX_DEPENDENTS: usize = 400;
/// A condition is followed through this many floating nodes, to see whether a path decides it.
const MAX_CONDITION: usize = 64;
/// One copy often shows the next, but each round finds the blocks again.
const MAX_ROUNDS: usize = 12;

/// Threads each path past the branches whose outcome it already knows. Returns whether it changed anything.
pub fn duplicate_tails(builder: &mut Builder) -> bool {
    let mut changed = false;
    for _ in 0..MAX_ROUNDS {
        let has_found = builder.graph.begin(Repeated::TAIL_DUPLICATION) && round(builder);
        super::clean_up(builder);
        if !has_found {
            break;
        }
        changed = true;
    }
    changed
}

/// Returns whether it changed anything.
fn round(builder: &mut Builder) -> bool {
    let cfg = builder.graph.cfg();
    // A copy changes the blocks from its merge to the last use of its values. The others are still as found.
    let mut stale = FixedBitSet::with_capacity(cfg.ids().len());
    let mut has_folded = false;
    for block in cfg.ids() {
        if stale.contains(block.index()) || !is_short_tail(builder.graph, &cfg, block) {
            continue;
        }
        match Known::of(builder, cfg[block].head, cfg[block].end) {
            Known::Nothing => {}
            Known::Always(outcome) => {
                builder.graph.set_input(cfg[block].end, 0, outcome);
                has_folded = true;
            }
            Known::OnSomePaths => {
                let neighbours = || cfg[block].predecessors.iter().chain(&cfg[block].successors).map(|it| it.index());
                if !neighbours().any(|other| stale.contains(other))
                    && let Some(tail) = Tail::find(builder.graph, &cfg, block)
                    && !stale.contains_any_in_range(tail.span())
                {
                    stale.insert_range(tail.span());
                    stale.extend(neighbours());
                    if tail.duplicate(builder, &cfg) == Paths::SomeRemoved {
                        break;
                    }
                }
            }
        }
    }
    has_folded || !stale.is_clear()
}

/// Whether `block` goes from a merge with phis to a branch, and can be copied.
fn is_short_tail(graph: &Graph, cfg: &Cfg, block: BlockId) -> bool {
    let merge = cfg[block].head;
    let branch = cfg[block].end;
    if graph.uses(merge).is_empty() || !matches!((graph.op(merge), graph.op(branch)), (Op::Merge, Op::Branch(_))) {
        return false;
    }
    let mut copies = 0;
    body_of(graph, cfg, block).all(|node| {
        if !matches!(graph.op(node), Op::Proof(_)) {
            copies += graph.inputs(merge).len();
        }
        copies <= 2 * MAX_COPIED_NODES && !graph.has(node, Traits::THROWS)
    })
}

fn body_of<'g>(graph: &'g Graph, cfg: &Cfg, block: BlockId) -> impl Iterator<Item = NodeId> + use<'g> {
    let end = cfg[block].end;
    cfg.chain(graph, block).skip(1).take_while(move |&node| node != end)
}

/// What the paths into a merge know of the branch after it.
enum Known {
    Nothing,
    OnSomePaths,
    /// The condition is this constant on each, so nothing has to be copied.
    Always(NodeId),
}

impl Known {
    fn of(builder: &mut Builder, merge: NodeId, branch: NodeId) -> Self {
        let condition = builder.graph.input(branch, 0);
        let parts = parts_that_depend_on(builder.graph, merge, condition);
        if parts.is_empty() {
            return Self::Nothing;
        }
        let mut known = Self::Nothing;
        let mut copies = parts.clone();
        for path in 0..builder.graph.inputs(merge).len() {
            for (index, &part) in parts.iter().enumerate() {
                if builder.graph.is_phi(part) {
                    copies[index] = builder.graph.input(part, path + 1);
                    continue;
                }
                let mut inputs = Inputs::from_slice(builder.graph.inputs(part));
                for input in &mut inputs {
                    *input = parts.iter().position(|part| part == input).map_or(*input, |earlier| copies[earlier]);
                }
                copies[index] = add_like(builder, part, &inputs);
            }
            let outcome = copies[copies.len() - 1];
            known = match (known, builder.graph.constant(outcome)) {
                (Self::Nothing, None) => Self::Nothing,
                (Self::Nothing, Some(_)) if path == 0 => Self::Always(outcome),
                (Self::Always(earlier), _) if earlier == outcome => Self::Always(outcome),
                _ => return Self::OnSomePaths,
            };
        }
        known
    }
}

/// The phis of `merge` that `condition` is computed from, and the nodes in between, each after its inputs. Unless there
/// are none, the last is the condition.
fn parts_that_depend_on(graph: &Graph, merge: NodeId, condition: NodeId) -> SmallVec<[NodeId; 8]> {
    let is_own_phi = |node: NodeId| graph.is_phi(node) && graph.input(node, 0) == merge;
    let mut parts = SmallVec::new();
    if !graph.floats(condition) {
        parts.extend(is_own_phi(condition).then_some(condition));
        return parts;
    }
    let mut seen = SmallVec::<[NodeId; MAX_CONDITION]>::new();
    let mut order = Vec::new();
    after_inputs(graph, condition, &mut order, |input| {
        if is_own_phi(input) && !parts.contains(&input) {
            parts.push(input);
        }
        let enters =
            graph.floats(input) && !graph.is_everywhere(input) && seen.len() < MAX_CONDITION && !seen.contains(&input);
        if enters {
            seen.push(input);
        }
        enters
    });
    for node in order {
        if graph.inputs(node).iter().any(|input| parts.contains(input)) {
            parts.push(node);
        }
    }
    parts
}

/// Removing a path can change blocks anywhere.
#[derive(PartialEq, Eq)]
enum Paths {
    AllKept,
    SomeRemoved,
}

/// A block from a merge to a branch.
struct Tail {
    block: BlockId,
    merge: NodeId,
    branch: NodeId,
    body: Vec<NodeId>,
    /// The phis and the body's values, by id.
    values: Vec<NodeId>,
    /// The floating nodes that depend on those.
    dependents: FxHashSet<NodeId>,
    /// The fixed nodes and phis outside the block that use either, with the block in which each input is used.
    users: Vec<(NodeId, usize, BlockId)>,
}

impl Tail {
    fn find(graph: &Graph, cfg: &Cfg, block: BlockId) -> Option<Self> {
        let merge = cfg[block].head;
        let branch = cfg[block].end;
        let body: Vec<NodeId> = body_of(graph, cfg, block).collect();
        let mut values: Vec<NodeId> = graph
            .phis(merge)
            .into_iter()
            .chain(body.iter().copied().filter(|&node| !graph.uses(node).is_empty()))
            .collect();
        values.sort_unstable();
        let mut tail = Self { block, merge, branch, body, values, dependents: FxHashSet::default(), users: Vec::new() };
        tail.find_users(graph, cfg)?;
        // A later user would get a phi of the copies, which hides whose a borrowed pointer is.
        let is_borrowed_here = |value: NodeId| graph.lender(value).is_some() && tail.body.contains(&value);
        if tail.users.iter().any(|&(user, index, _)| is_borrowed_here(graph.input(user, index))) {
            return None;
        }
        Some(tail)
    }

    fn find_users(&mut self, graph: &Graph, cfg: &Cfg) -> Option<()> {
        let mut pending = self.values.clone();
        while let Some(value) = pending.pop() {
            for &user in graph.uses(value) {
                if graph.floats(user) {
                    if self.dependents.insert(user) {
                        pending.push(user);
                    }
                    continue;
                }
                for (index, _) in graph.inputs(user).iter().enumerate().filter(|&(_, &input)| input == value) {
                    let place = match graph.op(user) {
                        Op::Phi => graph.input(graph.input(user, 0), index - 1),
                        _ => user,
                    };
                    // A user with no block was added in this round.
                    self.users.push((user, index, cfg.block_of(place)?));
                }
            }
            if self.dependents.len() > MAX_DEPENDENTS {
                return None;
            }
        }
        self.users.retain(|&(.., block)| block != self.block);
        self.users.sort_unstable();
        self.users.dedup();
        Some(())
    }

    /// The blocks from this one to the last that uses its values.
    fn span(&self) -> Range<usize> {
        let last = self.users.iter().map(|&(.., block)| block).max().unwrap_or(self.block);
        self.block.index()..last.index() + 1
    }

    fn inputs_from(&self, graph: &Graph, predecessor: usize) -> FxHashMap<NodeId, NodeId> {
        graph.phis(self.merge).into_iter().map(|phi| (phi, graph.input(phi, predecessor + 1))).collect()
    }

    /// `node` with each of the block's values replaced: by its entry in `copies`, or else by `lookup`.
    fn copy(
        &self,
        builder: &mut Builder,
        node: NodeId,
        copies: &mut FxHashMap<NodeId, NodeId>,
        lookup: &mut dyn FnMut(&mut Builder, NodeId) -> NodeId,
    ) -> NodeId {
        let is_left = |node: NodeId| self.dependents.contains(&node) && !copies.contains_key(&node);
        let mut order = Vec::new();
        if is_left(node) {
            let mut seen = FxHashSet::default();
            after_inputs(builder.graph, node, &mut order, |input| is_left(input) && seen.insert(input));
        }
        let mut replaced = |builder: &mut Builder, copies: &FxHashMap<NodeId, NodeId>, node| match copies.get(&node) {
            Some(&copy) => copy,
            None if self.values.binary_search(&node).is_ok() => lookup(builder, node),
            None => node,
        };
        for part in order {
            let old = Inputs::from_slice(builder.graph.inputs(part));
            let inputs: Inputs = old.into_iter().map(|input| replaced(builder, copies, input)).collect();
            copies.insert(part, add_like(builder, part, &inputs));
        }
        replaced(builder, copies, node)
    }

    /// Adds a copy of one of the body's nodes.
    fn copy_fixed(&self, builder: &mut Builder, node: NodeId, copies: &mut FxHashMap<NodeId, NodeId>) {
        let old = Inputs::from_slice(builder.graph.inputs(node));
        let inputs: Inputs =
            old.iter().map(|&input| self.copy(builder, input, copies, &mut |_, value| value)).collect();
        copies.insert(node, add_like(builder, node, &inputs));
    }

    fn duplicate(self, builder: &mut Builder, cfg: &Cfg) -> Paths {
        let Op::Branch(hint) = *builder.graph.op(self.branch) else { return Paths::AllKept };
        let mut sides = [Label::default(), Label::default()];
        for (index, goto) in builder.graph.inputs(self.merge).to_vec().into_iter().enumerate() {
            let mut copies = self.inputs_from(builder.graph, index);
            let end = builder.graph.previous(goto).expect("a goto has a predecessor");
            builder.graph.cut_after(end);
            builder.resume_after(end);
            for &node in &self.body {
                self.copy_fixed(builder, node, &mut copies);
            }
            let condition = self.copy(builder, builder.graph.input(self.branch, 0), &mut copies, &mut |_, value| value);
            let values: Vec<NodeId> = self.values.iter().map(|value| copies[value]).collect();
            let edges: [_; 2] = builder.branch(condition, hint).into();
            for (edge, side) in edges.into_iter().zip(&mut sides) {
                builder.resume(edge);
                builder.goto(side, &values);
            }
        }

        let mut repair = Repair { cfg, tail: &self, known: FxHashMap::default() };
        let mut unreachable = Vec::new();
        for (side, &successor) in sides.into_iter().zip(&cfg[self.block].successors) {
            let rest = builder.graph.cut_after(cfg[successor].head).expect("a block has an end");
            let mut values = builder.bind(side);
            match builder.suspend().into_end() {
                Some(end) => builder.graph.link(end, rest),
                None => {
                    unreachable.push(rest);
                    values = Inputs::from_slice(&self.values);
                }
            }
            repair.known.extend(self.values.iter().map(|&value| (value, successor)).zip(values));
        }
        for &(user, index, block) in &self.users {
            let lookup = &mut |builder: &mut Builder, value| repair.value_in(builder, value, block);
            let copy = self.copy(builder, builder.graph.input(user, index), &mut FxHashMap::default(), lookup);
            builder.graph.set_input(user, index, copy);
        }

        let paths = if unreachable.is_empty() { Paths::AllKept } else { Paths::SomeRemoved };
        builder.graph.kill_paths(unreachable);
        let graph = &mut *builder.graph;
        let edges = graph.inputs(self.merge).iter().copied().chain(graph.successors(self.branch));
        let old: Vec<NodeId> =
            edges.chain(graph.phis(self.merge)).chain(self.body).chain([self.merge, self.branch]).collect();
        for node in old {
            graph.kill(node);
        }
        paths
    }
}

fn add_like(builder: &mut Builder, original: NodeId, inputs: &[NodeId]) -> NodeId {
    let graph = &*builder.graph;
    builder.origin = graph.origin(original);
    builder.add_speculative(*graph.op(original), graph.rep(original), inputs, graph.speculation(original))
}

/// Finds the copy of a value that reaches a block, adding phis where both sides of the branch meet.
struct Repair<'a> {
    cfg: &'a Cfg,
    tail: &'a Tail,
    known: FxHashMap<(NodeId, BlockId), NodeId>,
}

impl Repair<'_> {
    fn value_in(&mut self, builder: &mut Builder, value: NodeId, block: BlockId) -> NodeId {
        let wanted = self.region_of(block);
        let mut pending = vec![wanted];
        while let Some(&merge) = pending.last() {
            if self.known.contains_key(&(value, merge)) {
                pending.pop();
                continue;
            }
            let sources: Vec<BlockId> = self.cfg[merge].predecessors.iter().map(|&from| self.region_of(from)).collect();
            match sources.iter().map(|&source| self.known.get(&(value, source)).copied()).collect::<Option<Inputs>>() {
                Some(values) => {
                    self.known.insert((value, merge), builder.phi(self.cfg[merge].head, &values));
                }
                None => pending.extend(sources),
            }
        }
        self.known[&(value, wanted)]
    }

    /// The dominator of `block` that the copied block dominates directly: a side of its branch, or a merge of both.
    fn region_of(&self, block: BlockId) -> BlockId {
        self.cfg.child_toward(self.tail.block, block)
    }
}
