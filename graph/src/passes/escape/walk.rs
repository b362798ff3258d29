//! One walk of escape analysis, within blocks.

use std::collections::BTreeMap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::joins::OpenLoop;
use super::{Edit, EscapeReport, KeptAllocation, Limit, Name};
use crate::graph::Inputs;
use crate::{BlockId, Builder, Cfg, Condition, Field, Graph, LayoutId, NodeId, Op, Origin, Rep, Traits, typer};

/// An object that escapes in more places than this is made where the program makes it, to keep the code small.
const MAX_COPIES: usize = 4;
/// Each exit lists all fields of a virtual object, so large ones stay real.
const MAX_FIELDS: usize = 40;

/// Where one object stands on one path.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Standing {
    Virtual(Rc<Vec<NodeId>>),
    Real(NodeId),
    /// A phi took over its identity. Using it under its own name proves that merge wrong.
    MergedInto(Name),
}

/// The standing of each object, by the node that stands for it: its allocation, or a phi.
pub(super) type State = BTreeMap<NodeId, Standing>;

/// What does not depend on the path.
#[derive(Clone)]
pub(super) struct Object {
    pub name: Name,
    pub layout: LayoutId,
    /// The allocations that it can be.
    pub sources: Inputs,
}

pub(super) struct Walk<'a, 'g> {
    pub builder: &'a mut Builder<'g>,
    pub cfg: &'a Cfg,
    /// Nodes from this id on were made by walks.
    pub original_count: usize,
    pub limits: &'a mut FxHashSet<Limit>,
    pub objects: FxHashMap<NodeId, Object>,
    pub states: Vec<State>,
    pub open_loops: FxHashMap<BlockId, OpenLoop>,
    pub edits: Vec<Edit>,
    /// The value of each load or test that goes.
    values: FxHashMap<NodeId, NodeId>,
    visited: FixedBitSet,
    states_without_objects: FixedBitSet,
    /// Each object that was made real, and the node that needed it.
    pub escapes: Vec<(NodeId, NodeId)>,
    allocations: Vec<NodeId>,
}

impl<'a, 'g> Walk<'a, 'g> {
    pub fn new(
        builder: &'a mut Builder<'g>,
        cfg: &'a Cfg,
        original_count: usize,
        limits: &'a mut FxHashSet<Limit>,
    ) -> Self {
        let (objects, states, open_loops, edits, values, escapes, allocations) = Default::default();
        let [visited, states_without_objects] = [(); 2].map(|()| FixedBitSet::with_capacity(original_count));
        Self {
            builder,
            cfg,
            original_count,
            limits,
            objects,
            states,
            open_loops,
            edits,
            values,
            visited,
            states_without_objects,
            escapes,
            allocations,
        }
    }

    pub fn run(mut self) -> (Vec<Edit>, EscapeReport) {
        for block in self.cfg.ids() {
            let mut state = match self.builder.graph.op(self.cfg[block].head) {
                Op::Start => State::new(),
                Op::Merge => self.merge(block),
                Op::Loop => self.enter_loop(block),
                _ => self.states[self.cfg[block].predecessors[0].index()].clone(),
            };
            for node in self.cfg.fixed_nodes(self.builder.graph, block).into_iter().skip(1) {
                self.visit(&mut state, node);
            }
            if let Some(open) = self.cfg[block].successors.first().and_then(|header| self.open_loops.remove(header)) {
                self.close_loop(open, &mut state, self.cfg[block].end);
            }
            self.states.push(state);
        }
        let mut copies: FxHashMap<NodeId, usize> = FxHashMap::default();
        for &(object, _) in &self.escapes {
            let count = copies.entry(object).or_default();
            *count += 1;
            if *count > MAX_COPIES {
                self.limits.insert(Limit::Real(self.objects[&object].name));
            }
        }
        let report = self.report();
        (self.edits, report)
    }

    fn report(&self) -> EscapeReport {
        let graph = &*self.builder.graph;
        let name = |node: NodeId| graph.op(node).allocates().map_or("", |layout| graph.layout(layout).name);
        let mut report = EscapeReport::default();
        let mut escaped = FxHashSet::default();
        for &(object, cause) in &self.escapes {
            for &source in self.objects.get(&object).map_or(&[object][..], |object| &object.sources) {
                escaped.insert(source);
                let (origin, escapes_at) = (graph.origin(source), graph.origin(cause));
                report.kept.push(KeptAllocation { name: name(source), origin, cause: *graph.op(cause), escapes_at });
            }
        }
        for &node in self.allocations.iter().filter(|node| !escaped.contains(node)) {
            let (name, origin) = (name(node), graph.origin(node));
            match graph.uses(node).iter().copied().filter(|&user| !graph.op(user).is(Traits::STATE)).max() {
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

    fn visit(&mut self, state: &mut State, node: NodeId) {
        let op = *self.builder.graph.op(node);
        let operands = Inputs::from_slice(self.builder.graph.operands(node));
        let mut operands: Inputs = operands.into_iter().map(|operand| self.resolve(state, operand)).collect();
        if let Some(layout) = op.allocates() {
            self.allocations.push(node);
            let name = node.index() as Name;
            if !self.limits.contains(&Limit::Real(name)) && operands.len() <= MAX_FIELDS {
                self.objects.insert(node, Object { name, layout, sources: smallvec::smallvec![node] });
                state.insert(node, Standing::Virtual(Rc::new(operands.to_vec())));
                return self.edits.push(Edit::Remove(node));
            }
        }
        if op == Op::Barrier && matches!(state.get(&operands[0]), Some(Standing::Virtual(_))) {
            operands[0] = operands[2];
            self.edits.push(Edit::SetInput(node, 0, operands[2]));
        }
        if self.access(state, node, &operands).is_some() {
            return;
        }
        for (index, &operand) in operands.iter().enumerate() {
            if self.objects.contains_key(&operand) {
                let real = self.make_real(state, operand, node);
                self.edits.push(Edit::SetInput(node, index, real));
            }
        }
        for index in operands.len()..self.builder.graph.inputs(node).len() {
            let old = self.builder.graph.input(node, index);
            let new = self.describe_exit(state, old);
            if new != old {
                self.edits.push(Edit::SetInput(node, index, new));
            }
        }
    }

    /// Does a load, store or barrier on a virtual object.
    fn access(&mut self, state: &mut State, node: NodeId, operands: &[NodeId]) -> Option<()> {
        let graph = &*self.builder.graph;
        let Some(Standing::Virtual(fields)) = state.get_mut(operands.first()?) else { return None };
        let layout = graph.layout(self.objects[&operands[0]].layout);
        let element = |field: Field| {
            let index = graph.constant(operands[1]).filter(|&index| index < MAX_FIELDS as u64)?;
            layout.position(&field.at(index as u32))
        };
        let position = match *graph.op(node) {
            Op::Load(field) | Op::Store(field) => layout.position(&field)?,
            Op::LoadElement(field) | Op::StoreElement(field) => element(field)?,
            Op::Barrier => 0,
            _ => return None,
        };
        match graph.op(node) {
            Op::Load(_) | Op::LoadElement(_) => {
                self.values.insert(node, fields[position]);
                self.edits.push(Edit::Replace(node, fields[position]));
                return Some(());
            }
            Op::Barrier => {}
            _ => Rc::make_mut(fields)[position] = *operands.last()?,
        }
        self.edits.push(Edit::Remove(node));
        Some(())
    }

    /// Notes that `phi` is `value`, which may be the phi itself.
    pub fn alias(&mut self, phi: NodeId, value: NodeId) {
        self.values.insert(phi, value);
    }

    /// The node that `node` will be after the edits, or the object that it is.
    pub fn resolve(&mut self, state: &State, node: NodeId) -> NodeId {
        let graph = &*self.builder.graph;
        let mut is_new = |node: NodeId| {
            node.index() < self.original_count && graph.op(node).floats() && !self.visited.put(node.index())
        };
        if is_new(node) {
            let mut order = Vec::new();
            crate::schedule::after_inputs(graph, node, &mut order, is_new);
            order.into_iter().for_each(|pure| self.visit_pure(state, pure));
        }
        self.values.get(&node).copied().unwrap_or(node)
    }

    /// A pure node has no place at which an object could be made real, so it is decided here or the object stays.
    fn visit_pure(&mut self, state: &State, node: NodeId) {
        let graph = &*self.builder.graph;
        let inputs: Inputs =
            graph.inputs(node).iter().map(|input| self.values.get(input).copied().unwrap_or(*input)).collect();
        let Some(object) = inputs.iter().copied().find(|input| self.objects.contains_key(input)) else { return };
        let own_types = graph.layout(self.objects[&object].layout).types;
        let is_virtual = |input: &NodeId| matches!(state.get(input), Some(Standing::Virtual(_)));
        let is_merged = |input: &NodeId| matches!(state.get(input), Some(Standing::MergedInto(_)));
        let outcome = match graph.op(node) {
            Op::HasType(types) if own_types.is_within(*types) || !own_types.overlaps(*types) => {
                Some(own_types.overlaps(*types))
            }
            Op::Compare(Condition::Equal) if inputs[0] == inputs[1] => Some(true),
            Op::Compare(Condition::Equal) if inputs.iter().any(|&input| graph.constant(input).is_some()) => Some(false),
            Op::Compare(Condition::Equal) if inputs.iter().any(is_virtual) && !inputs.iter().any(is_merged) => {
                Some(false)
            }
            _ => None,
        };
        match outcome {
            Some(outcome) => {
                let constant = self.builder.boolean(outcome);
                self.values.insert(node, constant);
                self.edits.push(Edit::Replace(node, constant));
            }
            None => self.limits.extend(
                inputs.iter().filter_map(|input| self.objects.get(input)).map(|object| Limit::Real(object.name)),
            ),
        }
    }

    /// The real value of `value`, allocating it and what it refers to just before `place` if they are virtual.
    pub fn make_real(&mut self, state: &mut State, value: NodeId, place: NodeId) -> NodeId {
        let mut cycles = Vec::new();
        let real = self.allocate(state, value, place, &mut cycles);
        for (owner, field, target) in cycles {
            let (owner, target) = (
                self.allocate(state, owner, place, &mut Vec::new()),
                self.allocate(state, target, place, &mut Vec::new()),
            );
            let origin = self.builder.graph.origin(place);
            self.insert(Op::Store(field), Rep::None, &[owner, target], place, origin);
            self.insert(Op::Barrier, Rep::None, &[owner, target, owner], place, origin);
        }
        real
    }

    fn allocate(
        &mut self,
        state: &mut State,
        value: NodeId,
        place: NodeId,
        cycles: &mut Vec<(NodeId, Field, NodeId)>,
    ) -> NodeId {
        let fields = match state.get(&value) {
            None => return value,
            Some(Standing::Real(real)) => return *real,
            Some(Standing::MergedInto(name)) => {
                self.limits.insert(Limit::Real(*name));
                return value;
            }
            Some(Standing::Virtual(fields)) => Rc::clone(fields),
        };
        state.insert(value, Standing::Real(Graph::NOTHING));
        let Object { layout, ref sources, .. } = self.objects[&value];
        let origin = self.builder.graph.origin(sources[0]);
        let mut inputs = Inputs::new();
        for (index, &content) in fields.iter().enumerate() {
            let mut real = self.allocate(state, content, place, cycles);
            if real == Graph::NOTHING {
                let field = self.builder.graph.layout(layout).fields[index];
                cycles.push((value, field, content));
                real = self.builder.constant(field.storage.rep(), 0);
            }
            inputs.push(real);
        }
        let real = self.insert(Op::Allocate(layout), self.builder.graph.rep(value), &inputs, place, origin);
        state.insert(value, Standing::Real(real));
        self.escapes.push((value, place));
        real
    }

    fn insert(&mut self, op: Op, rep: Rep, inputs: &[NodeId], place: NodeId, origin: Origin) -> NodeId {
        let node = self.builder.graph.create(op, rep, inputs, origin);
        typer::narrow(self.builder.graph, self.builder.language, node);
        self.edits.push(Edit::InsertBefore(place, node));
        node
    }

    /// `exit`, with each virtual object in it described so that the exit can build it.
    fn describe_exit(&mut self, state: &State, exit: NodeId) -> NodeId {
        let mut found = Vec::new();
        let rewritten = self.describe(state, exit, &mut found);
        if found.is_empty() {
            return rewritten;
        }
        let graph = &*self.builder.graph;
        let mut parts =
            if *graph.op(rewritten) == Op::ExitState { graph.inputs(rewritten).to_vec() } else { vec![rewritten] };
        let mut next = 0;
        while let Some(&object) = found.get(next) {
            next += 1;
            let Some(Standing::Virtual(fields)) = state.get(&object) else { continue };
            let values = std::iter::once(&object).chain(fields.iter());
            let inputs: Inputs = values.map(|&value| self.describe(state, value, &mut found)).collect();
            parts.push(self.builder.add(Op::ObjectState(self.objects[&object].layout), Rep::None, &inputs));
        }
        self.builder.add(Op::ExitState, Rep::None, &parts)
    }

    fn describe(&mut self, state: &State, node: NodeId, found: &mut Vec<NodeId>) -> NodeId {
        let op = *self.builder.graph.op(node);
        if op.is(Traits::STATE) {
            if self.states_without_objects.contains(node.index()) {
                return node;
            }
            let old = Inputs::from_slice(self.builder.graph.inputs(node));
            let inputs: Inputs = old.iter().map(|&input| self.describe(state, input, found)).collect();
            if inputs == old {
                self.states_without_objects.grow_and_insert(node.index());
                return node;
            }
            return self.builder.add(op, Rep::None, &inputs);
        }
        let value = self.resolve(state, node);
        match state.get(&value) {
            None => node,
            Some(Standing::Real(real)) => *real,
            Some(Standing::MergedInto(name)) => {
                self.limits.insert(Limit::Real(*name));
                node
            }
            Some(Standing::Virtual(_)) => {
                if !found.contains(&value) {
                    found.push(value);
                }
                self.builder.add(Op::VirtualObject(value.0), Rep::None, &[])
            }
        }
    }
}
