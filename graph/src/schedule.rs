//! Gives each floating node a block: as late as its uses allow, but outside every loop that its inputs allow.
//!
//! The verifier has each value defined before its uses. So the deepest block of a node's inputs dominates the common
//! dominator of its uses, and each block on the dominator path between the two is a legal place. A phi uses its value
//! at the end of that edge's predecessor.
//!
//! Leaving a loop may run a node on a path that has no use for it. That is harmless, since a floating node has no
//! effect and cannot trap: divisions and loads of memory that can change are fixed.

use crate::{BlockId, Cfg, Graph, NodeId, Op, Traits};

/// An order of execution for the nodes that make code.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// The blocks.
    pub cfg: Cfg,
    blocks: Vec<Vec<NodeId>>,
}

impl Schedule {
    /// Schedules the nodes that the fixed nodes need.
    pub fn new(graph: &Graph) -> Self {
        let cfg = Cfg::new(graph);
        let mut placer = Placer::new(graph, &cfg);
        placer.place_floating();
        let blocks = placer.order();
        Self { cfg, blocks }
    }

    /// The nodes of `block`: its head, its phis, and then each node after its inputs. Constants are in no block.
    pub fn nodes(&self, block: BlockId) -> &[NodeId] {
        &self.blocks[block.index()]
    }
}

struct Placer<'a> {
    graph: &'a Graph,
    cfg: &'a Cfg,
    /// The needed nodes, each floating one after its inputs.
    needed: Vec<NodeId>,
    block: Vec<Option<BlockId>>,
}

impl<'a> Placer<'a> {
    fn new(graph: &'a Graph, cfg: &'a Cfg) -> Self {
        let mut placer = Self { graph, cfg, needed: Vec::new(), block: vec![None; graph.id_count()] };
        let mut seen = vec![false; graph.id_count()];
        let mut roots: Vec<NodeId> = cfg.ids().rev().flat_map(|block| cfg.fixed_nodes(graph, block)).collect();
        while let Some(root) = roots.pop() {
            if std::mem::replace(&mut seen[root.index()], true) {
                continue;
            }
            let anchor = if *graph.op(root) == Op::Phi { graph.input(root, 0) } else { root };
            placer.block[root.index()] = cfg.block_of(anchor);
            after_inputs(graph, root, &mut placer.needed, |input| {
                if *graph.op(input) == Op::Phi {
                    roots.push(input);
                }
                graph.op(input).floats() && !std::mem::replace(&mut seen[input.index()], true)
            });
        }
        placer
    }

    fn place_floating(&mut self) {
        let graph = self.graph;
        let cfg = self.cfg;
        let mut earliest: Vec<BlockId> = self.block.iter().map(|block| block.unwrap_or_default()).collect();
        let mut latest: Vec<Option<BlockId>> = vec![None; graph.id_count()];
        let need = |latest: &mut [Option<BlockId>], input: NodeId, block: BlockId| {
            let place = &mut latest[input.index()];
            *place = Some(place.map_or(block, |other| cfg.common_dominator(other, block)));
        };
        for &node in &self.needed {
            match self.block[node.index()] {
                // Inputs all dominate the node, so the last in order is the deepest.
                None => {
                    earliest[node.index()] =
                        graph.inputs(node).iter().map(|input| earliest[input.index()]).max().unwrap_or_default()
                }
                Some(block) if *graph.op(node) == Op::Phi => {
                    let edges = graph.inputs(node)[1..].iter().zip(&cfg[block].predecessors);
                    for (&input, &predecessor) in edges {
                        need(&mut latest, input, predecessor);
                    }
                }
                Some(block) => {
                    for &input in graph.inputs(node) {
                        need(&mut latest, input, block);
                    }
                }
            }
        }
        for &node in self.needed.iter().rev().filter(|&&node| graph.op(node).floats()) {
            let mut candidate = latest[node.index()].expect("a needed node has a use");
            let mut best = candidate;
            while cfg[best].loop_depth > 0 && candidate > earliest[node.index()] && !graph.op(node).is(Traits::STATE) {
                candidate = cfg[candidate].dominator;
                if cfg[candidate].loop_depth < cfg[best].loop_depth {
                    best = candidate;
                }
            }
            self.block[node.index()] = Some(best);
            for &input in graph.inputs(node) {
                need(&mut latest, input, best);
            }
        }
    }

    fn order(&self) -> Vec<Vec<NodeId>> {
        let graph = self.graph;
        let mut floating = vec![Vec::new(); self.cfg.ids().len()];
        for &node in self.needed.iter().filter(|&&node| graph.op(node).floats()) {
            floating[self.block[node.index()].unwrap_or_default().index()].push(node);
        }
        let mut done: Vec<bool> =
            graph.nodes.iter().map(|node| matches!(node.op, Op::Constant(_) | Op::Nothing)).collect();
        let order_block = |block: BlockId| {
            let mut fixed = self.cfg.fixed_nodes(graph, block);
            let end = fixed.split_off(fixed.len().max(2) - 1);
            let mut nodes = vec![fixed[0]];
            if matches!(graph.op(fixed[0]), Op::Merge | Op::Loop) {
                nodes.extend(graph.phis(fixed[0]).into_iter().filter(|phi| self.block[phi.index()].is_some()));
            }
            for &node in fixed[1..].iter().chain(&floating[block.index()]).chain(&end) {
                if !std::mem::replace(&mut done[node.index()], true) {
                    after_inputs(graph, node, &mut nodes, |input| {
                        graph.op(input).floats() && !std::mem::replace(&mut done[input.index()], true)
                    });
                }
            }
            nodes
        };
        self.cfg.ids().map(order_block).collect()
    }
}

/// Appends `root` to `order`, after those of its transitive inputs that `enter` accepts.
pub(crate) fn after_inputs(
    graph: &Graph,
    root: NodeId,
    order: &mut Vec<NodeId>,
    mut enter: impl FnMut(NodeId) -> bool,
) {
    let mut stack: smallvec::SmallVec<[(NodeId, usize); 16]> = smallvec::smallvec![(root, 0)];
    while let Some((node, next)) = stack.last_mut() {
        match graph.inputs(*node).get(*next) {
            Some(&input) => {
                *next += 1;
                if enter(input) {
                    stack.push((input, 0));
                }
            }
            None => {
                order.push(*node);
                stack.pop();
            }
        }
    }
}
