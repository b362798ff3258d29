//! One walk of escape analysis, within blocks.

use std::collections::BTreeMap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::joins::OpenLoop;
use super::{Edit, EscapeReport, KeptAllocation, Limit, Name};
use crate::graph::Inputs;
use crate::schedule::after_inputs;
use crate::{
    BlockId, Builder, Cfg, Condition, Field, FieldFlags, Graph, LayoutId, NodeId, Op, Origin, Rep, Traits, typer,
};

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

/// An object whose fields are being made real.
struct Waiting {
    object: NodeId,
    fields: Rc<Vec<NodeId>>,
    /// The real values of its first fields.
    inputs: Inputs,
}

impl Waiting {
    /// If `value` is virtual, marks it as real but not yet allocated.
    fn start(state: &mut State, value: NodeId) -> Option<Self> {
        let Some(Standing::Virtual(fields)) = state.get(&value) else { return None };
        let waiting = Self { object: value, fields: Rc::clone(fields), inputs: Inputs::new() };
        state.insert(value, Standing::Real(Graph::NOTHING));
        Some(waiting)
    }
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
                let origin = graph.origin(source);
                let escapes_at = graph.origin(cause);
                report.kept.push(KeptAllocation { name: name(source), origin, cause: *graph.op(cause), escapes_at });
            }
        }
        for &node in self.allocations.iter().filter(|node| !escaped.contains(node)) {
            let name = name(node);
            let origin = graph.origin(node);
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
        if matches!(op, Op::Proof(_)) && matches!(state.get(&operands[0]), Some(Standing::Virtual(_))) {
            // There is no object to test again, so any load that is left stays where it is.
            let stays = self.builder.boolean(false);
            return self.edits.push(Edit::Replace(node, stays));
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
            // Its owner has to exist.
            Op::Load(field) if field.flags.contains(FieldFlags::BORROWED) => return None,
            Op::Load(field) | Op::Store(field) => layout.position(&field)?,
            Op::LoadElement(field) | Op::StoreElement(field) => element(field)?,
            Op::Barrier => 0,
            _ => return None,
        };
        match *graph.op(node) {
            Op::Load(field) | Op::LoadElement(field) => {
                let value = self.builder.as_stored(field.storage, fields[position]);
                self.values.insert(node, value);
                self.edits.push(Edit::Replace(node, value));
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
            after_inputs(graph, node, &mut order, is_new);
            for pure in order {
                self.visit_pure(state, pure);
            }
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
            // No other node can hold a virtual object, unless a phi has taken its identity.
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
    ///
    /// An object is allocated after those in its fields. A field that leads back to an object that is still waiting
    /// for that starts as zero, and is stored at the end.
    pub fn make_real(&mut self, state: &mut State, value: NodeId, place: NodeId) -> NodeId {
        let mut waiting: Vec<Waiting> = Vec::new();
        let mut cycles = Vec::new();
        waiting.extend(Waiting::start(state, value));
        while let Some(top) = waiting.last_mut() {
            let index = top.inputs.len();
            let Some(&content) = top.fields.get(index) else {
                self.allocate(state, top.object, &top.inputs, place);
                waiting.pop();
                continue;
            };
            if let Some(inner) = Waiting::start(state, content) {
                waiting.push(inner);
                continue;
            }
            let mut real = self.real_value(state, content);
            if real == Graph::NOTHING {
                let field = self.builder.graph.layout(self.objects[&top.object].layout).fields[index];
                cycles.push((top.object, field, content));
                real = self.builder.constant(field.storage.rep(), 0);
            }
            top.inputs.push(real);
        }
        let origin = self.builder.graph.origin(place);
        for (owner, field, target) in cycles {
            let owner = self.real_value(state, owner);
            let target = self.real_value(state, target);
            self.insert(Op::Store(field), Rep::None, &[owner, target], place, origin);
            self.insert(Op::Barrier, Rep::None, &[owner, target, owner], place, origin);
        }
        self.real_value(state, value)
    }

    /// The node for a value that is not virtual.
    fn real_value(&mut self, state: &State, value: NodeId) -> NodeId {
        match state.get(&value) {
            Some(Standing::Real(real)) => *real,
            Some(Standing::MergedInto(name)) => {
                self.limits.insert(Limit::Real(*name));
                value
            }
            Some(Standing::Virtual(_)) | None => value,
        }
    }

    fn allocate(&mut self, state: &mut State, object: NodeId, inputs: &[NodeId], place: NodeId) {
        let Object { layout, ref sources, .. } = self.objects[&object];
        let origin = self.builder.graph.origin(sources[0]);
        let real = self.insert(Op::Allocate(layout), self.builder.graph.rep(object), inputs, place, origin);
        state.insert(object, Standing::Real(real));
        self.escapes.push((object, place));
    }

    fn insert(&mut self, op: Op, rep: Rep, inputs: &[NodeId], place: NodeId, origin: Origin) -> NodeId {
        let node = self.builder.graph.create(op, rep, inputs, origin);
        typer::retype(self.builder.graph, self.builder.language, node);
        self.edits.push(Edit::InsertBefore(place, node));
        node
    }

    /// `exit`, with each virtual object in it described so that the exit can build it.
    fn describe_exit(&mut self, state: &State, exit: NodeId) -> NodeId {
        let mut found = Found::default();
        let rewritten = self.describe_state(state, exit, &mut found);
        if found.in_order.is_empty() {
            return rewritten;
        }
        let graph = &*self.builder.graph;
        let mut parts =
            if *graph.op(rewritten) == Op::ExitState { graph.inputs(rewritten).to_vec() } else { vec![rewritten] };
        let mut next = 0;
        while let Some(&object) = found.in_order.get(next) {
            next += 1;
            let Some(Standing::Virtual(fields)) = state.get(&object) else { continue };
            let values = std::iter::once(&object).chain(fields.iter());
            let inputs: Inputs = values.map(|&value| self.describe_value(state, value, &mut found)).collect();
            parts.push(self.builder.add(Op::ObjectState(self.objects[&object].layout), Rep::None, &inputs));
        }
        self.builder.add(Op::ExitState, Rep::None, &parts)
    }

    fn describe_state(&mut self, state: &State, root: NodeId, found: &mut Found) -> NodeId {
        let graph = &*self.builder.graph;
        let may_hold_objects =
            |node: NodeId| graph.op(node).is(Traits::STATE) && !self.states_without_objects.contains(node.index());
        if !may_hold_objects(root) {
            return root;
        }
        let mut order = Vec::new();
        after_inputs(graph, root, &mut order, may_hold_objects);

        let mut rewritten: FxHashMap<NodeId, NodeId> = FxHashMap::default();
        for node in order {
            let old = Inputs::from_slice(self.builder.graph.inputs(node));
            let describe = |&input: &NodeId| match self.builder.graph.op(input).is(Traits::STATE) {
                true => rewritten.get(&input).copied().unwrap_or(input),
                false => self.describe_value(state, input, found),
            };
            let inputs: Inputs = old.iter().map(describe).collect();
            if inputs == old {
                self.states_without_objects.grow_and_insert(node.index());
            } else {
                rewritten.insert(node, self.builder.add(*self.builder.graph.op(node), Rep::None, &inputs));
            }
        }
        rewritten.get(&root).copied().unwrap_or(root)
    }

    fn describe_value(&mut self, state: &State, node: NodeId, found: &mut Found) -> NodeId {
        let value = self.resolve(state, node);
        match state.get(&value) {
            None => node,
            Some(Standing::Virtual(_)) => {
                if found.all.insert(value) {
                    found.in_order.push(value);
                }
                self.builder.add(Op::VirtualObject(value.0), Rep::None, &[])
            }
            Some(_) => self.real_value(state, value),
        }
    }
}

/// The virtual objects that one exit has to build.
#[derive(Default)]
struct Found {
    in_order: Vec<NodeId>,
    all: FxHashSet<NodeId>,
}
