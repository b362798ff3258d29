//! Finds the nodes that a virtual object can matter to, so that the walks pass over all others.
//!
//! Only three kinds of node can stand for such an object: its allocation, a phi of one, and a load from one. Any other
//! user makes it real, or tests it.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use super::walk::MAX_FIELDS;
use crate::{BlockId, Cfg, Graph, NodeId, Op};

/// Each block can copy the list of all objects. So the allocations that may become virtual, those in the deepest loops
/// first, are this many, or else this many for each node of the average block.
const MIN_CANDIDATES: usize = 500;
const CANDIDATES_PER_NODE: usize = 16;

pub(super) struct Reach {
    /// Every allocation, in the order of the walks.
    pub allocations: Vec<NodeId>,
    /// The fixed nodes that are concerned, likewise.
    pub fixed: Vec<(BlockId, NodeId)>,
    /// A path that has this many objects gets no more at its merges.
    pub most_objects: usize,
    may_be_object: FixedBitSet,
    concerned: FixedBitSet,
}

impl Reach {
    pub fn new(graph: &Graph, cfg: &Cfg) -> Self {
        let all_fixed = || cfg.ids().flat_map(|block| cfg.chain(graph, block).map(move |node| (block, node)));
        let mut candidates: Vec<_> = all_fixed().filter(|&(_, node)| graph.op(node).allocates().is_some()).collect();
        let allocations = candidates.iter().map(|&(_, node)| node).collect();
        candidates.retain(|&(_, node)| graph.inputs(node).len() <= MAX_FIELDS);
        candidates.sort_by_key(|&(block, _)| Reverse(cfg[block].loop_depth));
        let most = MIN_CANDIDATES.max(CANDIDATES_PER_NODE * graph.id_count() / cfg.ids().len());
        let mut pending: Vec<NodeId> = candidates.iter().take(most).map(|&(_, node)| node).collect();

        let mut reps = Vec::new();
        for rep in pending.iter().map(|&node| graph.rep(node)) {
            if !reps.contains(&rep) {
                reps.push(rep);
            }
        }
        let mut may_be_object = FixedBitSet::with_capacity(graph.id_count());
        may_be_object.extend(pending.iter().map(|node| node.index()));
        let mut concerned = may_be_object.clone();
        while let Some(node) = pending.pop() {
            let is_object = may_be_object.contains(node.index());
            for &user in graph.uses(node) {
                let is_new = !concerned.put(user.index());
                let goes_on = if graph.floats(user) {
                    is_new
                } else {
                    let passes_on = match graph.op(user) {
                        Op::Phi => true,
                        Op::Load(_) | Op::LoadElement(_) => graph.input(user, 0) == node,
                        _ => false,
                    };
                    is_object && passes_on && reps.contains(&graph.rep(user)) && !may_be_object.put(user.index())
                };
                if goes_on {
                    pending.push(user);
                }
            }
        }
        let fixed = all_fixed().filter(|(_, node)| concerned.contains(node.index())).collect();
        Self { allocations, fixed, most_objects: 2 * most, may_be_object, concerned }
    }

    pub fn may_be_virtual(&self, allocation: NodeId) -> bool {
        self.may_be_object.contains(allocation.index())
    }

    /// Whether `node` was there before the walks, and can be an object or uses one, if only through floating nodes.
    #[inline]
    pub fn concerns(&self, node: NodeId) -> bool {
        self.concerned.contains(node.index())
    }
}
