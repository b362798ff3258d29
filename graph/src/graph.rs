//! The nodes, and the edits of their inputs.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::control::Links;
use crate::edges::Edges;
use crate::numbering::Numbering;
use crate::passes::{Idle, Swept};
use crate::{Cfg, Layout, LayoutId, NodeId, Op, Origin, Rep, SpeculationId, Traits, Type, typer};

pub(crate) type Inputs = SmallVec<[NodeId; 4]>;

/// Even a small function has about this many nodes.
const FIRST_CAPACITY: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    op: Op,
    rep: Rep,
    pub ty: Type,
    origin: Origin,
    pub speculation: SpeculationId,
}

bitflags::bitflags! {
    /// What walks over the graph ask of each node. It is kept apart, so that they need not touch the node itself.
    #[derive(Clone, Copy, Debug)]
    struct Marks: u16 {
        /// The [`Traits`] of its operator.
        const TRAITS = Traits::all().bits();
        const DEAD = 1 << 11;
        const FLOATS = 1 << 12;
        const PHI = 1 << 13;
        /// It is a constant or nothing.
        const EVERYWHERE = 1 << 14;
        /// It waits for the reducers.
        const TOUCHED = 1 << 15;
    }
}

const _: () = assert!(Marks::TRAITS.bits() < Marks::DEAD.bits());

impl Marks {
    #[inline]
    fn of(op: &Op) -> Self {
        match op {
            Op::Dead => Self::DEAD,
            Op::Phi => Self::PHI,
            Op::Constant(_) | Op::Nothing => Self::FLOATS | Self::EVERYWHERE,
            _ if op.is(Traits::FIXED) => Self::from_bits_retain(op.traits().bits()),
            _ => Self::from_bits_retain(op.traits().bits()) | Self::FLOATS,
        }
    }
}

/// One function with all that is inlined into it. It owns its data, so it can move to another thread.
#[derive(Clone, Debug)]
pub struct Graph {
    pub(crate) nodes: Vec<Node>,
    marks: Vec<Marks>,
    pub(crate) links: Vec<Links>,
    pub(crate) edges: Edges,
    /// Nodes whose inputs changed since the reducers last ran.
    pub(crate) touched: Vec<NodeId>,
    pub(crate) numbering: Numbering,
    /// The successors of each `Switch`, for which a node has no room.
    pub(crate) arms: FxHashMap<NodeId, Vec<NodeId>>,
    pub(crate) cfg: OnceLock<Arc<Cfg>>,
    pub(crate) swept: Swept,
    pub(crate) idle: Idle,
    layouts: Vec<Arc<Layout>>,
    layout_ids: HashTable<LayoutId>,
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
            nodes: Vec::with_capacity(FIRST_CAPACITY),
            marks: Vec::with_capacity(FIRST_CAPACITY),
            links: Vec::with_capacity(FIRST_CAPACITY),
            edges: Edges::with_capacity(FIRST_CAPACITY),
            touched: Vec::new(),
            numbering: Numbering::with_capacity(FIRST_CAPACITY),
            arms: FxHashMap::default(),
            cfg: OnceLock::new(),
            swept: Swept::default(),
            idle: Idle::default(),
            layouts: Vec::new(),
            layout_ids: HashTable::new(),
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
    #[inline]
    pub fn nodes_from(&self, first: usize) -> impl Iterator<Item = NodeId> + '_ {
        let marks = self.marks.get(first..).unwrap_or_default().iter().enumerate();
        marks.filter(|(_, marks)| !marks.contains(Marks::DEAD)).map(move |(index, _)| NodeId((first + index) as u32))
    }

    /// The nodes that are not dead, by id.
    #[inline]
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
        self.marks[node.index()].contains(Marks::DEAD)
    }

    /// The traits of its operator.
    #[inline]
    pub fn traits(&self, node: NodeId) -> Traits {
        Traits::from_bits_truncate(self.marks[node.index()].bits())
    }

    /// Whether its operator has all of `traits`. It is quicker than asking the operator.
    #[inline]
    pub fn has(&self, node: NodeId, traits: Traits) -> bool {
        self.traits(node).contains(traits)
    }

    /// Whether its operator [floats](Op::floats).
    #[inline]
    pub fn floats(&self, node: NodeId) -> bool {
        self.marks[node.index()].contains(Marks::FLOATS)
    }

    /// Whether it is a `Phi`.
    #[inline]
    pub fn is_phi(&self, node: NodeId) -> bool {
        self.marks[node.index()].contains(Marks::PHI)
    }

    /// Whether it is a constant or [nothing](Self::NOTHING), and so has no place and no list of uses.
    #[inline]
    pub fn is_everywhere(&self, node: NodeId) -> bool {
        self.marks[node.index()].contains(Marks::EVERYWHERE)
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
    #[inline]
    pub fn speculation(&self, node: NodeId) -> SpeculationId {
        self.nodes[node.index()].speculation
    }

    /// Its inputs, as [`Op`] lists them.
    #[inline]
    pub fn inputs(&self, node: NodeId) -> &[NodeId] {
        self.edges.inputs(node)
    }

    /// One of its inputs.
    #[inline]
    pub fn input(&self, node: NodeId, index: usize) -> NodeId {
        self.inputs(node)[index]
    }

    /// Its inputs without the states that follow them.
    #[inline]
    pub fn operands(&self, node: NodeId) -> &[NodeId] {
        let mut operands = self.inputs(node);
        if self.has(node, Traits::EXITS) {
            while let [rest @ .., last] = operands
                && (*last == Self::NOTHING || self.has(*last, Traits::STATE))
            {
                operands = rest;
            }
        }
        operands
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
        self.edges.uses(node)
    }

    /// The phis of a `Merge` or `Loop`, by id.
    pub fn phis(&self, merge: NodeId) -> SmallVec<[NodeId; 4]> {
        let mut phis = Inputs::from_slice(self.uses(merge));
        if !phis.is_sorted() {
            phis.sort_unstable();
        }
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
        let hash = |layout: &Layout| {
            let keys = layout.fields.iter().fold(0, |all: u32, field| all.rotate_left(5) ^ field.key);
            FxBuildHasher.hash_one((layout.size, layout.fields.len(), keys))
        };
        let layouts = &mut self.layouts;
        if let Some(&known) = self.layout_ids.find(hash(&layout), |id| *layouts[id.0 as usize] == layout) {
            return known;
        }
        let id = LayoutId(layouts.len() as u32);
        self.layout_ids.insert_unique(hash(&layout), id, |id| hash(&layouts[id.0 as usize]));
        layouts.push(Arc::new(layout));
        id
    }

    /// A layout by its id.
    #[inline]
    pub fn layout(&self, id: LayoutId) -> &Layout {
        &self.layouts[id.0 as usize]
    }

    pub(crate) fn shared_layout(&self, id: LayoutId) -> Arc<Layout> {
        Arc::clone(&self.layouts[id.0 as usize])
    }

    /// Changes one input.
    pub fn set_input(&mut self, node: NodeId, index: usize, value: NodeId) {
        let old = self.input(node, index);
        if old != value {
            self.edges.set_input(node, index, value);
            self.note_new_input(node, old, value);
        }
    }

    /// Makes every use of `old` a use of `new`, and removes `old`, which must not throw.
    pub fn replace(&mut self, old: NodeId, new: NodeId) {
        self.replace_uses(old, new);
        self.remove(old);
    }

    pub(crate) fn replace_uses(&mut self, old: NodeId, new: NodeId) {
        if old == new {
            return;
        }
        while let Some(user) = self.edges.move_last_use(old, new) {
            self.note_new_input(user, old, new);
        }
    }

    /// Has the reducers look at `node` again, since its [`Language`](crate::Language) may know more by now.
    pub fn revisit(&mut self, node: NodeId) {
        self.touch(node);
    }

    #[inline]
    fn note_new_input(&mut self, user: NodeId, old: NodeId, new: NodeId) {
        self.touch(user);
        if !self.has(user, Traits::STATE) && !self.ty(old).contains(self.ty(new)) {
            typer::widen(self, user);
        }
    }

    /// Has the reducers look at `node`, which has changed.
    #[inline]
    pub(crate) fn touch(&mut self, node: NodeId) {
        self.note_edit(node);
        if !self.is_touched(node) {
            self.marks[node.index()].insert(Marks::TOUCHED);
            self.touched.push(node);
        }
    }

    #[inline]
    pub(crate) fn is_touched(&self, node: NodeId) -> bool {
        self.marks[node.index()].contains(Marks::TOUCHED)
    }

    #[inline]
    pub(crate) fn clear_touched(&mut self, node: NodeId) {
        self.marks[node.index()].remove(Marks::TOUCHED);
    }

    #[inline]
    pub(crate) fn note_edit(&mut self, node: NodeId) {
        self.swept.is_stale = true;
        self.idle.note_edit(node);
    }

    pub(crate) fn create(&mut self, op: Op, rep: Rep, inputs: &[NodeId], origin: Origin) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        let marks = Marks::of(&op);
        self.nodes.push(Node { op, rep, ty: Type::of(rep), origin, speculation: SpeculationId::default() });
        self.marks.push(marks);
        self.links.push(Links::NONE);
        // Constants have thousands of uses, and are never replaced.
        self.edges.add_node(inputs, !marks.contains(Marks::EVERYWHERE));
        id
    }

    /// Changes the operator of a fixed node.
    pub(crate) fn set_op(&mut self, node: NodeId, op: Op) {
        self.note_new_control(node);
        self.marks[node.index()] = Marks::of(&op) | self.marks[node.index()] & Marks::TOUCHED;
        self.nodes[node.index()].op = op;
    }

    pub(crate) fn push_input(&mut self, node: NodeId, value: NodeId) {
        self.edges.push_input(node, value);
        self.touch(node);
    }

    pub(crate) fn remove_input(&mut self, node: NodeId, index: usize) {
        self.edges.remove_input(node, index);
        self.touch(node);
    }

    /// Marks a node dead and drops its edges, leaving its neighbours in the chain as they are.
    pub(crate) fn kill(&mut self, node: NodeId) {
        if self.has(node, Traits::STARTS_BLOCK) || self.has(node, Traits::ENDS_BLOCK) {
            self.note_new_control(node);
        }
        self.note_edit(node);
        self.edges.clear_inputs(node);
        self.nodes[node.index()].op = Op::Dead;
        self.marks[node.index()] = Marks::DEAD;
        self.links[node.index()] = Links::NONE;
    }
}
