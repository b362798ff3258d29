//! The nodes, their edges, and value numbering.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::{Layout, LayoutId, NodeId, Op, Origin, Rep, SpeculationId, Traits, Type, typer};

pub(crate) type Inputs = SmallVec<[NodeId; 4]>;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub rep: Rep,
    pub ty: Type,
    pub origin: Origin,
    pub speculation: SpeculationId,
    pub inputs: Inputs,
    /// One entry for each edge. Not kept for constants, which have thousands and are never replaced.
    pub uses: Inputs,
    pub previous: Option<NodeId>,
    pub next: [Option<NodeId>; 2],
}

/// One function with all that is inlined into it. It owns its data, so it can move to another thread.
#[derive(Clone, Debug)]
pub struct Graph {
    pub(crate) nodes: Vec<Node>,
    /// Nodes whose inputs changed since the reducers last ran.
    pub(crate) touched: Vec<NodeId>,
    /// Entries go stale when a node changes. That is harmless, because a hit is compared with the node itself.
    numbering: HashTable<(u64, NodeId)>,
    /// The successors of each `Switch`, for which a node has no room.
    pub(crate) arms: FxHashMap<NodeId, Vec<NodeId>>,
    layouts: Vec<Arc<Layout>>,
    parameters: Vec<Rep>,
    pub(crate) unused_allocations: Vec<(&'static str, Origin)>,
}

impl Graph {
    /// The function's entry.
    pub const START: NodeId = NodeId(0);
    /// The [`Op::Nothing`] node.
    pub const NOTHING: NodeId = NodeId(1);

    /// An empty function that takes `parameters` and returns 64 bits.
    pub fn new(parameters: &[Rep]) -> Self {
        let mut graph = Self {
            nodes: Vec::new(),
            touched: Vec::new(),
            numbering: HashTable::new(),
            arms: FxHashMap::default(),
            layouts: Vec::new(),
            parameters: parameters.to_vec(),
            unused_allocations: Vec::new(),
        };
        graph.create(Op::Start, Rep::None, &[], Origin::default());
        graph.create(Op::Nothing, Rep::None, &[], Origin::default());
        graph
    }

    /// The native function's parameters.
    pub fn parameters(&self) -> &[Rep] {
        &self.parameters
    }

    pub(crate) fn declare_parameter(&mut self, index: usize, rep: Rep) {
        self.parameters.resize(self.parameters.len().max(index + 1), Rep::Word);
        self.parameters[index] = rep;
    }

    /// The layout's name and the origin of each allocation that went as dead code, with no need for escape analysis.
    pub fn unused_allocations(&self) -> &[(&'static str, Origin)] {
        &self.unused_allocations
    }

    /// How many ids have been given out, those of dead nodes included.
    #[inline]
    pub fn id_count(&self) -> usize {
        self.nodes.len()
    }

    /// The nodes from id `first` on that are not dead.
    pub fn nodes_from(&self, first: usize) -> impl Iterator<Item = NodeId> + '_ {
        (first as u32..self.nodes.len() as u32).map(NodeId).filter(|&node| !self.is_dead(node))
    }

    /// The nodes that are not dead, by id.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.nodes_from(0)
    }

    /// What `node` does.
    #[inline]
    pub fn op(&self, node: NodeId) -> &Op {
        &self.nodes[node.index()].op
    }

    /// Whether `node` was removed.
    #[inline]
    pub fn is_dead(&self, node: NodeId) -> bool {
        matches!(self.op(node), Op::Dead)
    }

    /// How its value is held.
    #[inline]
    pub fn rep(&self, node: NodeId) -> Rep {
        self.nodes[node.index()].rep
    }

    /// What is known of its value, wherever it is used.
    #[inline]
    pub fn ty(&self, node: NodeId) -> Type {
        self.nodes[node.index()].ty
    }

    /// Where it comes from.
    #[inline]
    pub fn origin(&self, node: NodeId) -> Origin {
        self.nodes[node.index()].origin
    }

    /// The guess that a node that exits tests.
    pub fn speculation(&self, node: NodeId) -> SpeculationId {
        self.nodes[node.index()].speculation
    }

    /// Its inputs, as [`Op`] lists them.
    #[inline]
    pub fn inputs(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node.index()].inputs
    }

    /// One of its inputs.
    #[inline]
    pub fn input(&self, node: NodeId, index: usize) -> NodeId {
        self.inputs(node)[index]
    }

    /// Its inputs without the states that follow them.
    #[inline]
    pub fn operands(&self, node: NodeId) -> &[NodeId] {
        let inputs = self.inputs(node);
        let is_state = |input: &&NodeId| **input == Self::NOTHING || self.op(**input).is(Traits::STATE);
        let states = if self.op(node).is(Traits::EXITS) { inputs.iter().rev().take_while(is_state).count() } else { 0 };
        &inputs[..inputs.len() - states]
    }

    /// The state through which `node` exits.
    #[inline]
    pub fn state(&self, node: NodeId) -> NodeId {
        debug_assert!(self.op(node).is(Traits::EXITS));
        self.inputs(node)[self.inputs(node).len() - 1]
    }

    /// The nodes that have it as an input, once per edge. Unused floating nodes count until dead code is removed.
    /// Always empty for a constant.
    #[inline]
    pub fn uses(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node.index()].uses
    }

    /// The fixed node before it. A `Merge` or `Loop` has its inputs instead.
    #[inline]
    pub fn previous(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.index()].previous
    }

    /// The fixed node after it; for a branch, the `IfTrue`. A `Switch` has only [successors](Self::successors).
    #[inline]
    pub fn next(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.index()].next[0]
    }

    /// All fixed nodes directly after it.
    #[inline]
    pub fn successors(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + use<'_> {
        let Node { op, next, .. } = &self.nodes[node.index()];
        let arms = if matches!(op, Op::Switch) { self.arms(node) } else { &[] };
        next.iter().flatten().chain(arms).copied()
    }

    /// The phis of a `Merge` or `Loop`, by id.
    pub fn phis(&self, merge: NodeId) -> SmallVec<[NodeId; 4]> {
        let mut phis = Inputs::from_slice(self.uses(merge));
        phis.sort_unstable();
        phis
    }

    /// The bits of a constant.
    #[inline]
    pub fn constant(&self, node: NodeId) -> Option<u64> {
        match self.op(node) {
            Op::Constant(bits) => Some(*bits),
            _ => None,
        }
    }

    /// The value of an integer constant.
    #[inline]
    pub fn int_constant(&self, node: NodeId) -> Option<i64> {
        self.constant(node).map(|bits| bits as i64)
    }

    /// The value of a float constant.
    pub fn float_constant(&self, node: NodeId) -> Option<f64> {
        self.constant(node).map(f64::from_bits)
    }

    /// Names a layout. Equal layouts get one id, and only objects of one layout can be merged unallocated.
    pub fn add_layout(&mut self, layout: Layout) -> LayoutId {
        let index = self.layouts.iter().position(|known| **known == layout).unwrap_or_else(|| {
            self.layouts.push(Arc::new(layout));
            self.layouts.len() - 1
        });
        LayoutId(index as u32)
    }

    /// A layout by its id.
    pub fn layout(&self, id: LayoutId) -> &Layout {
        &self.layouts[id.0 as usize]
    }

    pub(crate) fn shared_layout(&self, id: LayoutId) -> Arc<Layout> {
        Arc::clone(&self.layouts[id.0 as usize])
    }

    /// Changes one input.
    pub fn set_input(&mut self, node: NodeId, index: usize, value: NodeId) {
        let old = std::mem::replace(&mut self.nodes[node.index()].inputs[index], value);
        if old != value {
            self.forget_use(old, node);
            self.note_new_input(node, old, value);
        }
    }

    /// Makes every use of `old` a use of `new`, and removes `old`, which must not throw.
    pub fn replace(&mut self, old: NodeId, new: NodeId) {
        self.replace_uses(old, new);
        self.remove(old);
    }

    pub(crate) fn replace_uses(&mut self, old: NodeId, new: NodeId) {
        for user in std::mem::take(&mut self.nodes[old.index()].uses) {
            if let Some(input) = self.nodes[user.index()].inputs.iter_mut().find(|input| **input == old) {
                *input = new;
                self.note_new_input(user, old, new);
            }
        }
    }

    /// Has the reducers look at `node` again, since its [`Language`](crate::Language) may know more by now.
    pub fn revisit(&mut self, node: NodeId) {
        self.touched.push(node);
    }

    fn note_new_input(&mut self, user: NodeId, old: NodeId, new: NodeId) {
        self.note_use(new, user);
        self.touched.push(user);
        if !self.ty(old).contains(self.ty(new)) {
            typer::widen(self, user);
        }
    }

    pub(crate) fn create(&mut self, op: Op, rep: Rep, inputs: &[NodeId], origin: Origin) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node {
            op,
            rep,
            ty: Type::of(rep),
            origin,
            speculation: SpeculationId::default(),
            inputs: Inputs::from_slice(inputs),
            uses: Inputs::new(),
            previous: None,
            next: [None; 2],
        });
        for &input in inputs {
            self.note_use(input, id);
        }
        id
    }

    pub(crate) fn push_input(&mut self, node: NodeId, value: NodeId) {
        self.nodes[node.index()].inputs.push(value);
        self.note_use(value, node);
        self.touched.push(node);
    }

    pub(crate) fn remove_input(&mut self, node: NodeId, index: usize) {
        let old = self.nodes[node.index()].inputs.remove(index);
        self.forget_use(old, node);
        self.touched.push(node);
    }

    /// Marks a node dead and drops its edges, leaving its neighbours in the chain as they are.
    pub(crate) fn kill(&mut self, node: NodeId) {
        for input in std::mem::take(&mut self.nodes[node.index()].inputs) {
            self.forget_use(input, node);
        }
        let node = &mut self.nodes[node.index()];
        node.op = Op::Dead;
        node.previous = None;
        node.next = [None; 2];
    }

    /// The floating node with this operator and these inputs, if it has been numbered.
    pub(crate) fn find_equal(&self, op: &Op, rep: Rep, inputs: &[NodeId]) -> Option<NodeId> {
        let is_equal = |&(_, id): &(u64, NodeId)| {
            let node = &self.nodes[id.index()];
            node.op == *op && node.rep == rep && node.inputs.as_slice() == inputs
        };
        self.numbering.find(FxBuildHasher.hash_one((op, rep, inputs)), is_equal).map(|&(_, id)| id)
    }

    pub(crate) fn number(&mut self, id: NodeId) {
        let hash = FxBuildHasher.hash_one((self.op(id), self.rep(id), self.inputs(id)));
        self.numbering.insert_unique(hash, (hash, id), |&(hash, _)| hash);
    }

    fn note_use(&mut self, input: NodeId, user: NodeId) {
        let input = &mut self.nodes[input.index()];
        if !matches!(input.op, Op::Constant(_) | Op::Nothing) {
            input.uses.push(user);
        }
    }

    fn forget_use(&mut self, input: NodeId, user: NodeId) {
        let uses = &mut self.nodes[input.index()].uses;
        if let Some(index) = uses.iter().rposition(|&other| other == user) {
            uses.swap_remove(index);
        }
    }
}
