//! Gives each floating node a block: as late as its uses allow, but outside every loop that its inputs allow.
//!
//! The verifier has each value defined before its uses. So the deepest block of a node's inputs dominates the common
//! dominator of its uses, and each block on the dominator path between the two is a legal place. A phi uses its value
//! at the end of that edge's predecessor.
//!
//! Leaving a loop may run a node on a path that has no use for it. That is harmless, since a floating node has no
//! effect and cannot trap: divisions and loads of memory that can change are fixed.

use fixedbitset::FixedBitSet;

use crate::{BlockId, Cfg, Graph, NodeId, Traits};

/// An order of execution for the nodes that make code.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// The blocks.
    pub cfg: Cfg,
    nodes: Vec<NodeId>,
    /// Where the nodes of each block start, and where those of the last end.
    starts: Vec<usize>,
}

impl Schedule {
    /// Schedules the nodes that the fixed nodes need.
    pub fn new(graph: &Graph) -> Self {
        let cfg = graph.cfg.get().map_or_else(|| Cfg::new(graph), |known| Cfg::clone(known));
        let mut placer = Placer::new(graph, &cfg);
        placer.find_needed();
        placer.place_floating();
        let (nodes, starts) = placer.order();
        Self { cfg, nodes, starts }
    }

    /// The nodes of `block`: its head, its phis, and then each node after its inputs. Constants are in no block.
    #[inline]
    pub fn nodes(&self, block: BlockId) -> &[NodeId] {
        &self.nodes[self.starts[block.index()]..self.starts[block.index() + 1]]
    }
}

struct Placer<'a> {
    graph: &'a Graph,
    cfg: &'a Cfg,
    /// The floating nodes that are needed, each after its inputs.
    floating: Vec<NodeId>,
    /// Those, and the phis that are needed.
    needed: FixedBitSet,
    /// For a floating node, the common dominator of the uses that have been seen. In the end, its block.
    latest: Vec<BlockId>,
    is_used: FixedBitSet,
}

impl<'a> Placer<'a> {
    fn new(graph: &'a Graph, cfg: &'a Cfg) -> Self {
        Self {
            graph,
            cfg,
            floating: Vec::with_capacity(graph.id_count() / 4),
            needed: FixedBitSet::with_capacity(graph.id_count()),
            latest: vec![BlockId::default(); graph.id_count()],
            is_used: FixedBitSet::with_capacity(graph.id_count()),
        }
    }

    /// The block of a phi or of a fixed node.
    fn home(&self, node: NodeId) -> BlockId {
        let anchor = if self.graph.is_phi(node) { self.graph.input(node, 0) } else { node };
        self.cfg.block_of(anchor).unwrap_or_default()
    }

    #[inline]
    fn is_placed_here(&self, node: NodeId) -> bool {
        self.graph.floats(node) && !self.graph.is_everywhere(node)
    }

    /// Notes that the floating `node` is used in `block`.
    #[inline]
    fn use_in(&mut self, node: NodeId, block: BlockId) {
        let latest = &mut self.latest[node.index()];
        *latest = if self.is_used.put(node.index()) { self.cfg.common_dominator(*latest, block) } else { block };
    }

    fn find_needed(&mut self) {
        let graph = self.graph;
        let cfg = self.cfg;
        let mut phis = Vec::new();
        for block in cfg.ids() {
            for node in cfg.chain(graph, block).skip(1) {
                for &input in graph.inputs(node) {
                    self.need(input, block, &mut phis);
                }
            }
        }
        while let Some(phi) = phis.pop() {
            for (&input, &predecessor) in graph.inputs(phi)[1..].iter().zip(&cfg[self.home(phi)].predecessors) {
                self.need(input, predecessor, &mut phis);
            }
        }
    }

    /// Notes a use of `node` by a phi or fixed node. Adds the phis that it is the first to need to `phis`.
    #[inline]
    fn need(&mut self, node: NodeId, block: BlockId, phis: &mut Vec<NodeId>) {
        let graph = self.graph;
        if self.is_placed_here(node) {
            self.use_in(node, block);
        }
        let mut enter = |node: NodeId| {
            let is_new =
                !graph.has(node, Traits::FIXED) && !graph.is_everywhere(node) && !self.needed.put(node.index());
            if is_new && graph.is_phi(node) {
                phis.push(node);
            }
            is_new && graph.floats(node)
        };
        if enter(node) {
            after_inputs(graph, node, &mut self.floating, enter);
        }
    }

    fn place_floating(&mut self) {
        let graph = self.graph;
        let cfg = self.cfg;
        let earliest = if cfg.loops().is_empty() { Vec::new() } else { self.earliest_blocks() };
        for index in (0..self.floating.len()).rev() {
            let node = self.floating[index];
            let mut best = self.latest[node.index()];
            // Every dominator between a block and its loop's header is in that loop too. The verifier also schedules
            // graphs whose loops have other ways in.
            while let Some(header) = cfg[best].loop_header
                && !graph.has(node, Traits::STATE)
                && header > earliest[node.index()]
                && cfg.dominates(header, best)
            {
                best = cfg[header].dominator;
            }
            self.latest[node.index()] = best;
            for &input in graph.inputs(node) {
                if self.is_placed_here(input) {
                    self.use_in(input, best);
                }
            }
        }
    }

    /// For each floating value, the deepest block of its inputs. They all dominate it, so that is the last in order.
    fn earliest_blocks(&self) -> Vec<BlockId> {
        let graph = self.graph;
        let mut earliest = vec![BlockId::default(); graph.id_count()];
        for &node in self.floating.iter().filter(|&&node| !graph.has(node, Traits::STATE)) {
            let block_of =
                |&input: &NodeId| if graph.floats(input) { earliest[input.index()] } else { self.home(input) };
            earliest[node.index()] = graph.inputs(node).iter().map(block_of).max().unwrap_or_default();
        }
        earliest
    }

    /// All nodes in order, and where each block starts among them.
    fn order(mut self) -> (Vec<NodeId>, Vec<usize>) {
        let graph = self.graph;
        let cfg = self.cfg;
        let mut floating: Vec<(BlockId, u32)> =
            self.floating.iter().map(|node| self.latest[node.index()]).zip(0..).collect();
        floating.sort_unstable_by_key(|&(block, index)| u64::from(block.0) << 32 | u64::from(index));
        let mut floating = floating.into_iter().peekable();

        // A floating node is marked as used for as long as it has no place in the order.
        let mut take = |node: NodeId| {
            let is_waiting = self.is_used.contains(node.index());
            self.is_used.remove(node.index());
            is_waiting
        };
        let mut nodes = Vec::with_capacity(graph.id_count() / 2);
        let mut starts = Vec::with_capacity(cfg.ids().len() + 1);
        for block in cfg.ids() {
            starts.push(nodes.len());
            let head = cfg[block].head;
            nodes.push(head);
            let first_phi = nodes.len();
            nodes.extend(graph.uses(head).iter().filter(|phi| self.needed.contains(phi.index())));
            nodes[first_phi..].sort_unstable();
            for node in cfg.chain(graph, block).skip(1) {
                while node == cfg[block].end
                    && let Some((_, index)) = floating.next_if(|&(home, _)| home == block)
                {
                    let rest = self.floating[index as usize];
                    if take(rest) {
                        after_inputs(graph, rest, &mut nodes, &mut take);
                    }
                }
                after_inputs(graph, node, &mut nodes, &mut take);
            }
        }
        starts.push(nodes.len());
        (nodes, starts)
    }
}

/// Appends `root` to `order`, after those of its transitive inputs that `enter` accepts.
#[inline]
pub(crate) fn after_inputs(
    graph: &Graph,
    root: NodeId,
    order: &mut Vec<NodeId>,
    mut enter: impl FnMut(NodeId) -> bool,
) {
    let mut waiting = smallvec::SmallVec::<[(NodeId, std::slice::Iter<NodeId>); 8]>::new();
    let mut node = root;
    let mut inputs = graph.inputs(root).iter();
    loop {
        if let Some(&input) = inputs.find(|&&input| enter(input)) {
            waiting.push((node, inputs));
            node = input;
            inputs = graph.inputs(input).iter();
            continue;
        }
        order.push(node);
        let Some(user) = waiting.pop() else { return };
        (node, inputs) = user;
    }
}
