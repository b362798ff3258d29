//! The blocks of fixed nodes, with their dominators and loops. Any edit of control flow makes it stale.

use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use crate::{Graph, NodeId, Op, Traits};

/// A block's place in reverse postorder. The entry is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub(crate) u32);

impl BlockId {
    /// The id as an array index.
    #[inline]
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
#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// Its depth in that tree.
    depth: u32,
    /// A dominator that is further up, chosen so that any is a logarithmic number of such steps away.
    shortcut: BlockId,
}

/// A natural loop.
#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// By node: the number of its block, counted from 1, or else 0.
    block_of: Vec<u32>,
}

impl Graph {
    /// The blocks of a finished graph. They are found again only after an edit has changed them, or has put a node in
    /// one.
    pub fn cfg(&self) -> Arc<Cfg> {
        Arc::clone(self.cfg.get_or_init(|| Arc::new(Cfg::new(self))))
    }

    /// The fixed nodes from `node` to the end of its block.
    #[inline]
    pub(crate) fn rest_of_block(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let mut next = Some(node);
        std::iter::from_fn(move || {
            let node = next?;
            next = if self.has(node, Traits::ENDS_BLOCK) { None } else { self.next(node) };
            Some(node)
        })
    }
}

impl Index<BlockId> for Cfg {
    type Output = Block;

    #[inline]
    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }
}

impl Cfg {
    /// Finds the blocks of a finished graph.
    pub fn new(graph: &Graph) -> Self {
        let order = reverse_postorder(graph);
        let mut block_of = vec![0; graph.id_count()];
        for (&head, number) in order.iter().zip(1..) {
            block_of[head.index()] = number;
        }
        let mut cfg = Self { blocks: Vec::with_capacity(order.len()), loops: Vec::new(), block_of };
        for (&head, number) in order.iter().zip(1..) {
            let mut end = head;
            for node in graph.rest_of_block(head) {
                cfg.block_of[node.index()] = number;
                end = node;
            }
            let mut successors = SmallVec::new();
            for_each_successor(graph, end, |next| successors.push(BlockId(cfg.block_of[next.index()] - 1)));
            cfg.blocks.push(Block {
                head,
                end,
                predecessors: SmallVec::new(),
                successors,
                dominator: BlockId::default(),
                loop_depth: 0,
                loop_header: None,
                subtree: (0, 0),
                depth: 0,
                shortcut: BlockId::default(),
            });
        }
        for block in &mut cfg.blocks {
            for &source in graph.inputs(block.head).iter().chain(&graph.previous(block.head)) {
                // Skipping an edge would pair the phis' later values with the wrong predecessors.
                let index = cfg.block_of[source.index()].checked_sub(1).expect("every predecessor can be reached");
                block.predecessors.push(BlockId(index));
            }
        }
        cfg.find_dominators();
        cfg.find_loops(graph);
        cfg
    }

    /// Every block, each before its successors other than through a back edge.
    #[inline]
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    /// Every loop, each before the loops inside it.
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    /// The loop that starts with `header`.
    pub(crate) fn loop_at(&self, header: BlockId) -> Option<&Loop> {
        self.loops.binary_search_by_key(&header, |found| found.header).ok().map(|index| &self.loops[index])
    }

    /// Every block, each before its successors other than through a back edge, and each directly followed by all that
    /// it dominates.
    pub(crate) fn in_dominator_order(&self) -> Vec<BlockId> {
        let mut order = vec![BlockId::default(); self.blocks.len()];
        for id in self.ids() {
            order[self[id].subtree.0 as usize] = id;
        }
        order
    }

    /// Whether these are still the blocks of `graph`, with the same nodes or fewer.
    pub(crate) fn is_current(&self, graph: &Graph) -> bool {
        let fresh = Self::new(graph);
        let is_in_place = |node| self.block_of(node) == fresh.block_of(node);
        self.blocks == fresh.blocks && self.loops == fresh.loops && graph.nodes().all(is_in_place)
    }

    /// The block that a fixed node was in when the blocks were found.
    #[inline]
    pub fn block_of(&self, node: NodeId) -> Option<BlockId> {
        self.block_of.get(node.index())?.checked_sub(1).map(BlockId)
    }

    /// The fixed nodes that `block` now has, its head and end included.
    pub fn fixed_nodes(&self, graph: &Graph, block: BlockId) -> Vec<NodeId> {
        self.chain(graph, block).collect()
    }

    /// The same nodes, for a caller that leaves the graph as it is meanwhile.
    #[inline]
    pub fn chain<'g>(&self, graph: &'g Graph, block: BlockId) -> impl Iterator<Item = NodeId> + use<'g> {
        graph.rest_of_block(self[block].head)
    }

    /// Whether every path to `b` passes through `a`.
    #[inline]
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        (self[a].subtree.0..self[a].subtree.1).contains(&self[b].subtree.0)
    }

    /// The last block that dominates both.
    #[inline]
    pub fn common_dominator(&self, a: BlockId, b: BlockId) -> BlockId {
        if self.dominates(a, b) { a } else { self[self.climb(a, |block| !self.dominates(block, b))].dominator }
    }

    /// The dominator of `block` whose own immediate dominator is `ancestor`, which dominates `block` strictly.
    pub(crate) fn child_toward(&self, ancestor: BlockId, block: BlockId) -> BlockId {
        self.climb(block, |block| block > ancestor)
    }

    /// The highest dominator of `block` that `accepts`, which takes `block` and all up to that one, and not the entry.
    #[inline]
    fn climb(&self, mut block: BlockId, accepts: impl Fn(BlockId) -> bool) -> BlockId {
        loop {
            let Block { dominator, shortcut, .. } = self[block];
            if !accepts(dominator) {
                return block;
            }
            block = if accepts(shortcut) { shortcut } else { dominator };
        }
    }

    /// The common dominator, found from depths alone. Blocks of one depth have shortcuts of one length.
    fn meet(&self, a: BlockId, b: BlockId) -> BlockId {
        let raised = |block: BlockId, depth: u32| match self[block].depth > depth {
            true => self[self.climb(block, |block| self[block].depth > depth)].dominator,
            false => block,
        };
        let mut a = raised(a, self[b].depth);
        let mut b = raised(b, self[a].depth);
        while a != b {
            let is_below = self[a].shortcut != self[b].shortcut;
            let up = |block: BlockId| if is_below { self[block].shortcut } else { self[block].dominator };
            a = up(a);
            b = up(b);
        }
        a
    }

    /// In a reducible graph back edges change no dominator, so one pass in order is enough.
    fn find_dominators(&mut self) {
        for id in self.ids().skip(1) {
            let forward = self[id].predecessors.iter().copied().filter(|&predecessor| predecessor < id);
            let dominator = forward.reduce(|found, other| self.meet(found, other)).unwrap_or_default();
            // Two shortcuts of one length in a row make one, as in a skew binary number.
            let parent = &self[dominator];
            let above = &self[parent.shortcut];
            let are_alike = parent.depth - above.depth == above.depth - self[above.shortcut].depth;
            let shortcut = if are_alike { above.shortcut } else { dominator };
            let depth = parent.depth + 1;
            let block = &mut self.blocks[id.index()];
            block.dominator = dominator;
            block.shortcut = shortcut;
            block.depth = depth;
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
            let [_, back_edge] = self[header].predecessors[..] else { continue };
            if !matches!(graph.op(self[header].head), Op::Loop) {
                continue;
            }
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

/// As [`Graph::successors`], but quicker.
#[inline]
fn for_each_successor(graph: &Graph, end: NodeId, mut visit: impl FnMut(NodeId)) {
    match graph.sides(end) {
        [Some(only), None] => visit(only),
        [Some(if_true), Some(if_false)] => {
            visit(if_true);
            visit(if_false);
        }
        _ => graph.successors(end).for_each(visit),
    }
}

/// The head of each block.
fn reverse_postorder(graph: &Graph) -> Vec<NodeId> {
    enum Step {
        Enter(NodeId),
        Leave(NodeId),
    }
    let mut seen = FixedBitSet::with_capacity(graph.id_count());
    let mut order = Vec::with_capacity(graph.id_count() / 8);
    let mut steps = Vec::with_capacity(graph.id_count() / 8);
    steps.push(Step::Enter(Graph::START));
    while let Some(step) = steps.pop() {
        match step {
            Step::Enter(head) if seen.put(head.index()) => {}
            Step::Enter(head) => {
                steps.push(Step::Leave(head));
                let end = graph.rest_of_block(head).last().unwrap_or(head);
                for_each_successor(graph, end, |next| steps.push(Step::Enter(next)));
            }
            Step::Leave(head) => order.push(head),
        }
    }
    order.reverse();
    order
}
