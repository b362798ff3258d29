//! The blocks of fixed nodes, with their dominators and loops. Any edit of control flow makes it stale.

use std::fmt;
use std::ops::Index;

use smallvec::SmallVec;

use crate::{Graph, NodeId, Op, Traits};

/// A block's place in reverse postorder. The entry is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub(crate) u32);

impl BlockId {
    /// The id as an array index.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for BlockId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "b{}", self.0)
    }
}

/// A run of fixed nodes with one way in and one end.
#[derive(Clone, Debug)]
pub struct Block {
    /// Its first node.
    pub head: NodeId,
    /// Its last node.
    pub end: NodeId,
    /// In the order of the head's inputs.
    pub predecessors: SmallVec<[BlockId; 2]>,
    /// The true successor comes first, and a default last.
    pub successors: SmallVec<[BlockId; 2]>,
    /// The immediate dominator. The entry is its own.
    pub dominator: BlockId,
    /// How many loops it is in.
    pub loop_depth: u32,
    /// The header of the innermost of them.
    pub loop_header: Option<BlockId>,
    /// Its subtree of the dominator tree, as a range of a preorder.
    subtree: (u32, u32),
}

/// A natural loop.
#[derive(Clone, Debug)]
pub struct Loop {
    /// The block that starts with the `Loop` node.
    pub header: BlockId,
    /// All its blocks in order, those of inner loops included.
    pub blocks: Vec<BlockId>,
}

/// The control-flow graph, which is always reducible.
#[derive(Clone, Debug)]
pub struct Cfg {
    blocks: Vec<Block>,
    loops: Vec<Loop>,
    block_of: Vec<Option<BlockId>>,
}

impl Index<BlockId> for Cfg {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }
}

impl Cfg {
    /// Finds the blocks of a finished graph.
    pub fn new(graph: &Graph) -> Self {
        let mut cfg = Self { blocks: Vec::new(), loops: Vec::new(), block_of: vec![None; graph.id_count()] };
        for (head, end) in reverse_postorder(graph) {
            let id = BlockId(cfg.blocks.len() as u32);
            for node in chain(graph, head) {
                cfg.block_of[node.index()] = Some(id);
            }
            cfg.blocks.push(Block {
                head,
                end,
                predecessors: SmallVec::new(),
                successors: SmallVec::new(),
                dominator: BlockId::default(),
                loop_depth: 0,
                loop_header: None,
                subtree: (0, 0),
            });
        }
        for index in 0..cfg.blocks.len() {
            let Block { head, end, .. } = cfg.blocks[index];
            let sources = graph.inputs(head).iter().copied().chain(graph.previous(head));
            // Skipping an edge would pair the phis' later values with the wrong predecessors.
            let block_of = |node| cfg.block_of(node).expect("every predecessor can be reached");
            cfg.blocks[index].predecessors = sources.map(block_of).collect();
            cfg.blocks[index].successors = graph.successors(end).filter_map(|node| cfg.block_of(node)).collect();
        }
        cfg.find_dominators();
        cfg.find_loops(graph);
        cfg
    }

    /// Every block, each before its successors other than through a back edge.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    /// Every loop, each before the loops inside it.
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    /// The block that a fixed node was in when the blocks were found.
    #[inline]
    pub fn block_of(&self, node: NodeId) -> Option<BlockId> {
        self.block_of.get(node.index()).copied().flatten()
    }

    /// The fixed nodes that `block` now has, its head and end included.
    pub fn fixed_nodes(&self, graph: &Graph, block: BlockId) -> Vec<NodeId> {
        chain(graph, self[block].head).collect()
    }

    /// Whether every path to `b` passes through `a`.
    #[inline]
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        (self[a].subtree.0..self[a].subtree.1).contains(&self[b].subtree.0)
    }

    /// The last block that dominates both. It takes a step for each level that it is above `a`.
    pub fn common_dominator(&self, mut a: BlockId, b: BlockId) -> BlockId {
        while !self.dominates(a, b) {
            a = self[a].dominator;
        }
        a
    }

    /// In a reducible graph back edges change no dominator, so one pass in order is enough.
    fn find_dominators(&mut self) {
        let mut climbed_for = vec![BlockId::default(); self.blocks.len()];
        for id in self.ids().skip(1) {
            let forward = self[id].predecessors.iter().copied().filter(|&predecessor| predecessor < id);
            // A climb ends early where an earlier one for this block has passed, or wide merges would be quadratic.
            let meet = |mut found: BlockId, mut other: BlockId| {
                while found != other && climbed_for[other.index()] != id {
                    let lower = if found > other { &mut found } else { &mut other };
                    climbed_for[lower.index()] = id;
                    *lower = self[*lower].dominator;
                }
                found
            };
            self.blocks[id.index()].dominator = forward.reduce(meet).unwrap_or_default();
        }
        let mut sizes = vec![1; self.blocks.len()];
        for id in self.ids().skip(1).rev() {
            sizes[self[id].dominator.index()] += sizes[id.index()];
        }
        let mut next_child = vec![0; self.blocks.len()];
        for id in self.ids() {
            let start = next_child[self[id].dominator.index()];
            next_child[self[id].dominator.index()] += sizes[id.index()];
            next_child[id.index()] = start + 1;
            self.blocks[id.index()].subtree = (start, start + sizes[id.index()]);
        }
    }

    fn find_loops(&mut self, graph: &Graph) {
        for header in self.ids() {
            let (Op::Loop, &[_, back_edge]) = (graph.op(self[header].head), &self[header].predecessors[..]) else {
                continue;
            };
            let mut blocks = Vec::new();
            let mut pending = vec![back_edge];
            while let Some(id) = pending.pop() {
                let block = &mut self.blocks[id.index()];
                if block.loop_header.replace(header) != Some(header) {
                    block.loop_depth += 1;
                    blocks.push(id);
                    if id != header {
                        pending.extend(&block.predecessors);
                    }
                }
            }
            blocks.sort_unstable();
            self.loops.push(Loop { header, blocks });
        }
    }
}

fn chain(graph: &Graph, head: NodeId) -> impl Iterator<Item = NodeId> + '_ {
    std::iter::successors(
        Some(head),
        |&node| if graph.op(node).is(Traits::ENDS_BLOCK) { None } else { graph.next(node) },
    )
}

/// The head and end of each block.
fn reverse_postorder(graph: &Graph) -> Vec<(NodeId, NodeId)> {
    let mut seen = vec![false; graph.id_count()];
    let mut order = Vec::new();
    let open = |head: NodeId| {
        let end = chain(graph, head).last().unwrap_or(head);
        (head, end, graph.successors(end))
    };
    let mut stack = vec![open(Graph::START)];
    while let Some((head, end, successors)) = stack.last_mut() {
        match successors.next_back() {
            Some(next) if !std::mem::replace(&mut seen[next.index()], true) => stack.push(open(next)),
            Some(_) => {}
            None => {
                order.push((*head, *end));
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
