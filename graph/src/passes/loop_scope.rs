//! What the loop passes share: which values change in a loop, and how one that does not is used before it.
//!
//! A value does not change if each fixed node and phi that it is computed from lies outside the loop. The verifier has
//! them defined before their use, and a loop has one way in, so they are defined before the loop too.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::Inputs;
use crate::schedule::after_inputs;
use crate::{Builder, Cfg, Graph, IntOp, Loop, NodeId, Op, Rep, Type};

/// Tells which values change in one loop.
pub(super) struct LoopScope {
    /// The `Checkpoint` just before the loop. What leaves the loop goes before it.
    pub checkpoint: NodeId,
    inside: FxHashSet<NodeId>,
    invariant: FxHashMap<NodeId, bool>,
}

impl LoopScope {
    pub fn new(graph: &Graph, cfg: &Cfg, body: &Loop) -> Option<Self> {
        let entry = graph.input(cfg[body.header].head, 0);
        let checkpoint = graph.previous(entry).filter(|&node| *graph.op(node) == Op::Checkpoint)?;
        let inside = body.blocks.iter().flat_map(|&block| cfg.chain(graph, block)).collect();
        Some(Self { checkpoint, inside, invariant: FxHashMap::default() })
    }

    /// Ask only about values whose fixed inputs have already been moved, or have stayed for good.
    pub fn is_invariant(&mut self, graph: &Graph, node: NodeId) -> bool {
        let mut order = Vec::new();
        let is_new = |known: &FxHashMap<NodeId, bool>, node: NodeId| graph.floats(node) && !known.contains_key(&node);
        if is_new(&self.invariant, node) {
            after_inputs(graph, node, &mut order, |input| {
                is_new(&self.invariant, input) && self.invariant.insert(input, false).is_none()
            });
        }
        for floating in order {
            let is_invariant = graph.inputs(floating).iter().all(|&input| self.is_known_invariant(graph, input));
            self.invariant.insert(floating, is_invariant);
        }
        self.is_known_invariant(graph, node)
    }

    fn is_known_invariant(&self, graph: &Graph, node: NodeId) -> bool {
        match graph.op(node) {
            Op::Phi => !self.inside.contains(&graph.input(node, 0)),
            op if op.floats() => self.invariant[&node],
            _ => !self.inside.contains(&node),
        }
    }

    /// Moves the fixed `node`, whose operands are invariant, to just before the checkpoint.
    pub fn move_out(&mut self, builder: &mut Builder, node: NodeId) {
        for index in 0..builder.graph.operands(node).len() {
            let operand = defined_everywhere(builder, builder.graph.input(node, index));
            builder.graph.set_input(node, index, operand);
        }
        builder.graph.unlink(node);
        builder.graph.insert_before(self.checkpoint, node);
        self.inside.remove(&node);
    }
}

/// `value`, with sums that wrap in place of those that are exact only where they are used now.
///
/// In `if (n < i) use(n + 1)` the test makes the sum exact. Before the loop over `i` it can overflow, and a back end
/// may do anything with an exact sum that does.
pub(super) fn defined_everywhere(builder: &mut Builder, value: NodeId) -> NodeId {
    let graph = &*builder.graph;
    if !graph.floats(value) {
        return value;
    }
    let mut order = Vec::new();
    let mut seen = FxHashSet::default();
    after_inputs(graph, value, &mut order, |input| graph.floats(input) && seen.insert(input));

    let mut copies: FxHashMap<NodeId, NodeId> = FxHashMap::default();
    for node in order {
        let graph = &*builder.graph;
        let inputs: Inputs = graph.inputs(node).iter().map(|input| *copies.get(input).unwrap_or(input)).collect();
        let is_always_exact = |op: IntOp| {
            graph.rep(node) == Rep::Int32 && Type::arithmetic(op, graph.ty(inputs[0]), graph.ty(inputs[1])).fits_int32()
        };
        let op = match *graph.op(node) {
            Op::Int(op @ (IntOp::ExactAdd | IntOp::ExactSub)) if !is_always_exact(op) => Op::Int(op.wrapping()),
            op => op,
        };
        if op != *graph.op(node) || inputs[..] != *graph.inputs(node) {
            builder.origin = graph.origin(node);
            let copy = builder.add(op, graph.rep(node), &inputs);
            copies.insert(node, copy);
        }
    }
    copies.get(&value).copied().unwrap_or(value)
}
