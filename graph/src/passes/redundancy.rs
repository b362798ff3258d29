//! One forward pass that forwards loads, and removes the guards, branches and checks that earlier ones have decided.
//!
//! Blocks are visited after their predecessors, back edges aside. The verifier lets those lead only to a `Loop`, so
//! that is the one place where the walk must allow for code that it has not seen. It knows two kinds of thing:
//!
//! - Facts about values, which never change. They hold in every block that their test dominates.
//! - The contents of memory. A store or call forgets what it may change, a merge keeps what all its edges know, and a
//!   loop's header forgets all that its body may write.
//!
//! ```text
//! o.x = 1; if (c) o.x = 2; use(o.x)    =>    use(Phi 1, 2)
//! ```
//!
//! A fact holds on one path, and a floating node is shared by all. So a fact rewrites only fixed nodes, and never
//! narrows a type. Removing a guard frees no load to move, because the load's `Proof` stays.

use smallvec::{SmallVec, smallvec};

use super::facts::{Facts, Scoped};
use super::idle::Repeated;
use super::known_memory::{Entry, FieldName, KnownMemory, Place, Writes};
use crate::graph::Inputs;
use crate::proof::PROOF_INPUT;
use crate::reducer::reduce_node;
use crate::{BlockId, Builder, Cfg, FieldFlags, Graph, IntOp, NodeId, Op, Reduction, Regions, Traits, Type};

/// Removes loads, guards and branches whose outcome is known. Returns whether it found any.
pub fn eliminate_redundancy(builder: &mut Builder) -> bool {
    let changed = builder.graph.begin(Repeated::REDUNDANCY) && walk(builder);
    super::clean_up(builder);
    changed
}

fn walk(builder: &mut Builder) -> bool {
    let cfg = builder.graph.cfg();
    let mut pass = Pass {
        cfg: &cfg,
        facts: Facts::new(builder.graph, &cfg),
        memory: KnownMemory::default(),
        memory_after: vec![KnownMemory::default(); cfg.ids().len()],
        unvisited: cfg.ids().map(|block| cfg[block].successors.len()).collect(),
        constants: Scoped::default(),
        repeatable: Scoped::default(),
        simplified: vec![Graph::START; builder.graph.id_count()],
        changed: false,
        builder,
    };
    for block in cfg.in_dominator_order() {
        pass.visit_block(block);
    }
    pass.changed
}

struct Pass<'a, 'g> {
    builder: &'a mut Builder<'g>,
    cfg: &'a Cfg,
    facts: Facts<'a>,
    memory: KnownMemory,
    /// By block, until its successors have been visited.
    memory_after: Vec<KnownMemory>,
    /// By block: how many of those are left.
    unvisited: Vec<usize>,
    /// Write-once fields that have had their write. Nothing can change them.
    constants: Scoped<FieldName, NodeId>,
    repeatable: Scoped<(Op, Inputs), NodeId>,
    /// By floating node: its simplest form, or the start if that has not been looked for.
    simplified: Vec<NodeId>,
    changed: bool,
}

impl Pass<'_, '_> {
    fn visit_block(&mut self, block: BlockId) {
        self.facts.enter(block);
        let head = self.cfg[block].head;
        let predecessors = &self.cfg[block].predecessors;
        if let Some(first) = predecessors.first() {
            self.memory = self.memory_after[first.index()].clone();
        }
        if matches!(self.builder.graph.op(head), Op::Merge) {
            self.merge(block);
        }
        for predecessor in predecessors.iter().filter(|&&predecessor| predecessor < block) {
            self.unvisited[predecessor.index()] -= 1;
            if self.unvisited[predecessor.index()] == 0 {
                self.memory_after[predecessor.index()] = KnownMemory::default();
            }
        }
        let graph = &*self.builder.graph;
        match (graph.op(head), graph.previous(head)) {
            (Op::Loop, _) => self.enter_loop(block),
            (side, Some(branch)) if matches!(graph.op(branch), Op::Branch(_)) => {
                self.assume(graph.input(branch, 0), matches!(side, Op::IfTrue))
            }
            _ => {}
        }
        // A visit adds nodes only before its own, and removes no other.
        let mut next = self.builder.graph.next(head);
        while let Some(node) = next {
            next = if node == self.cfg[block].end { None } else { self.builder.graph.next(node) };
            self.visit(node);
        }
        let memory = std::mem::take(&mut self.memory);
        if self.cfg[block].successors.iter().any(|&successor| successor > block) {
            self.memory_after[block.index()] = memory;
        }
    }

    fn enter_loop(&mut self, header: BlockId) {
        let graph = &*self.builder.graph;
        if !self.memory.entries().is_empty()
            && let Some(body) = self.cfg.loop_at(header)
        {
            let writes = Writes::of(graph, self.cfg, body);
            self.memory.forget(graph, self.builder.language, |place| writes.can_change(graph, place));
        }
    }

    /// Keeps what every predecessor knows, through phis where the values, or the objects, differ.
    fn merge(&mut self, block: BlockId) {
        let graph = &*self.builder.graph;
        let merge = self.cfg[block].head;
        let predecessors = &self.cfg[block].predecessors[..];
        let first = std::mem::take(&mut self.memory);
        if first.entries().is_empty() {
            return;
        }
        let is_of_known_object = |phi: &mut NodeId| {
            let object = graph.input(*phi, 1);
            first.entries().iter().any(|entry| entry.place.object == object)
        };
        let mut phis = graph.phis(merge);
        phis.retain(is_of_known_object);
        if phis.is_empty() && predecessors.iter().all(|from| self.memory_after[from.index()].is_copy_of(&first)) {
            self.memory = first;
            return;
        }
        let mut cursors: SmallVec<[usize; 4]> = smallvec![0; predecessors.len()];
        let mut values = Inputs::from_elem(Graph::NOTHING, predecessors.len());
        for entry in first.entries() {
            self.merge_entry(block, entry, None, &mut cursors, &mut values);
            for &phi in &phis {
                if self.builder.graph.input(phi, 1) == entry.place.object {
                    self.merge_entry(block, entry, Some(phi), &mut cursors, &mut values);
                }
            }
        }
    }

    /// Keeps the first predecessor's `entry`, for its own object or else for `phi`, if all others know that place too.
    /// The two slices have room for each predecessor.
    fn merge_entry(
        &mut self,
        block: BlockId,
        entry: &Entry,
        phi: Option<NodeId>,
        cursors: &mut [usize],
        values: &mut [NodeId],
    ) {
        let Entry { place, value, is_final } = *entry;
        values[0] = value;
        for (index, from) in self.cfg[block].predecessors.iter().enumerate().skip(1) {
            let object = phi.map_or(place.object, |phi| self.builder.graph.input(phi, index + 1));
            match self.memory_after[from.index()].get_from(&mut cursors[index], &Place { object, ..place }) {
                Some(value) => values[index] = value,
                None => return,
            }
        }
        let place = Place { object: phi.unwrap_or(place.object), ..place };
        if values.iter().all(|&other| other == value) {
            self.memory.push(Entry { place, value, is_final });
        } else if !place.field.flags.contains(FieldFlags::BORROWED) {
            // A phi of borrowed pointers would hide which object has to stay alive.
            self.memory.insert(place, self.builder.phi(self.cfg[block].head, values));
        }
    }

    fn assume(&mut self, condition: NodeId, outcome: bool) {
        self.facts.assume(self.builder.graph, condition, outcome);
        let graph = &*self.builder.graph;
        if let (Op::Compare(_), &[tested, _]) = (graph.op(condition), graph.inputs(condition)) {
            // Memory is known for each path, so it can take a value that holds on this one alone.
            self.memory.substitute(tested, self.facts.refine(tested));
        }
    }

    fn visit(&mut self, node: NodeId) {
        for index in 0..self.builder.graph.operands(node).len() {
            let operand = self.builder.graph.input(node, index);
            let simpler = self.simplify(operand, 0);
            if simpler != operand {
                self.builder.graph.set_input(node, index, simpler);
            }
        }
        let op = *self.builder.graph.op(node);
        let is_repeatable = self.builder.graph.has(node, Traits::REPEATABLE);
        if is_repeatable || matches!(op, Op::Load(_)) {
            let known = self.builder.graph.id_count();
            if let Reduction::Replace(value) = self.builder.before(node, |builder| reduce_node(builder, node)) {
                self.replace(node, value);
                let graph = &*self.builder.graph;
                let added: Inputs = graph.nodes_from(known).filter(|&new| graph.has(new, Traits::FIXED)).collect();
                for new in added {
                    if new != value {
                        self.visit(new);
                    }
                }
                return;
            }
        }
        let graph = &*self.builder.graph;
        match (op, Place::of(graph, node)) {
            (Op::Load(_) | Op::LoadElement(_) | Op::Custom(..), Some(place)) => self.load(node, place),
            (_, Some(place)) => self.store(place, graph.inputs(node)[graph.inputs(node).len() - 1]),
            (Op::Guard | Op::Branch(_), _) => self.test(node),
            (Op::Allocate(layout) | Op::CreateClosure(layout, _), _) => {
                for index in 0..graph.layout(layout).fields.len() {
                    let field = self.builder.graph.layout(layout).fields[index];
                    let value = self.builder.graph.input(node, index);
                    self.learn(Place { object: node, index: None, field }, value);
                }
            }
            (Op::Checked(kind), _) if self.cannot_overflow(node, kind) => {
                let left = graph.input(node, 0);
                let right = graph.input(node, 1);
                // This sum floats, but its users all lie behind the tests that make it exact.
                let exact = self.builder.int(kind.exact(), left, right);
                self.replace(node, exact);
            }
            _ if is_repeatable => self.repeat(node),
            _ if op.clobbers() != Regions::NONE => {
                self.memory.forget(graph, self.builder.language, |place| op.clobbers().contains(place.field.region));
            }
            _ => {}
        }
    }

    /// Folds a pure expression whose loads were forwarded, so that this same walk can use the result.
    #[inline]
    fn simplify(&mut self, node: NodeId, depth: u32) -> NodeId {
        const MAX_DEPTH: u32 = 32;
        let graph = &*self.builder.graph;
        if !graph.floats(node) || graph.is_everywhere(node) || depth > MAX_DEPTH {
            return node;
        }
        match self.simplified.get(node.index()) {
            Some(&Graph::START) => self.simplify_anew(node, depth),
            Some(&known) if !graph.is_dead(known) => known,
            _ => node,
        }
    }

    fn simplify_anew(&mut self, node: NodeId, depth: u32) -> NodeId {
        let mut inputs = Inputs::from_slice(self.builder.graph.inputs(node));
        // The reducers have seen any other node as it is.
        let mut has_changed = self.builder.graph.is_touched(node) && !inputs.is_empty();
        for input in &mut inputs {
            let simpler = self.simplify(*input, depth + 1);
            has_changed |= simpler != *input;
            *input = simpler;
        }
        let mut simpler = node;
        if has_changed {
            let graph = &*self.builder.graph;
            self.builder.origin = graph.origin(node);
            simpler = self.builder.add(*graph.op(node), graph.rep(node), &inputs);
        }
        self.simplified[node.index()] = simpler;
        simpler
    }

    fn replace(&mut self, node: NodeId, value: NodeId) {
        self.builder.graph.replace(node, value);
        self.changed = true;
    }

    fn load(&mut self, node: NodeId, place: Place) {
        let is_write_once = place.index.is_none() && place.field.flags.contains(FieldFlags::WRITE_ONCE);
        let constant = || self.constants.get(self.cfg, self.facts.block(), &place.name());
        match is_write_once.then(constant).flatten().or_else(|| self.memory.get(&place)) {
            Some(value) => self.replace(node, value),
            None if place.field.flags.contains(FieldFlags::VOLATILE) => {}
            None if is_write_once && place.field.flags.contains(FieldFlags::IMMUTABLE) => {
                self.constants.insert(self.facts.block(), place.name(), node);
            }
            None => self.memory.insert(place, node),
        }
    }

    fn store(&mut self, place: Place, value: NodeId) {
        self.memory.overwrite(self.builder.graph, &place);
        self.learn(place, value);
    }

    fn learn(&mut self, place: Place, value: NodeId) {
        let graph = &*self.builder.graph;
        let storage = place.field.storage;
        // A narrow field cuts what is stored, so a load gives back only what the narrowest one keeps whole.
        let fits_any_integer = storage.rep() == crate::Rep::Int32 && graph.ty(value).is_within(0, i8::MAX.into());
        // Only its load says whose a borrowed pointer is.
        if (!storage.is_lossless() && !fits_any_integer) || place.field.flags.contains(FieldFlags::BORROWED) {
            return;
        }
        if place.index.is_none()
            && place.field.flags.contains(FieldFlags::WRITE_ONCE)
            && graph.is_written(&place.field, value)
        {
            self.constants.insert(self.facts.block(), place.name(), value);
        } else {
            self.memory.insert(place, value);
        }
    }

    fn test(&mut self, node: NodeId) {
        let condition = self.builder.graph.input(node, 0);
        let is_guard = matches!(self.builder.graph.op(node), Op::Guard);
        match self.facts.decide(self.builder.graph, condition) {
            Some(true) if is_guard => self.replace(node, Graph::NOTHING),
            Some(outcome) => {
                // The reducers fold it after the walk, because the blocks must not change now.
                let constant = self.builder.boolean(outcome);
                self.builder.graph.set_input(node, 0, constant);
                self.changed = true;
            }
            None if is_guard => self.assume(condition, true),
            None => {}
        }
    }

    fn cannot_overflow(&self, node: NodeId, kind: IntOp) -> bool {
        let graph = &*self.builder.graph;
        let [left, right] = [0, 1].map(|index| self.facts.range(graph, graph.input(node, index)));
        Type::arithmetic(kind, left, right).fits_int32()
    }

    fn repeat(&mut self, node: NodeId) {
        let graph = &*self.builder.graph;
        let mut operands = Inputs::from_slice(graph.operands(node));
        // The earlier node has run, so it was safe by whatever proof.
        if graph.proof(node).is_some() {
            operands.remove(PROOF_INPUT);
        }
        let key = (*graph.op(node), operands);
        let first = self.repeatable.get_or_insert(self.cfg, self.facts.block(), key, node);
        if first != node {
            self.replace(node, first);
        }
    }
}
