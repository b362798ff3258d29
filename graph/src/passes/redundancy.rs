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

use super::facts::{Facts, Scoped};
use super::known_memory::{FieldName, KnownMemory, Place, Writes};
use crate::graph::Inputs;
use crate::proof::PROOF_INPUT;
use crate::reducer::reduce_node;
use crate::{BlockId, Builder, Cfg, Field, FieldFlags, Graph, IntOp, NodeId, Op, Reduction, Regions, Traits, Type};

/// Removes loads, guards and branches whose outcome is known. Returns whether it found any.
pub fn eliminate_redundancy(builder: &mut Builder) -> bool {
    let cfg = Cfg::new(builder.graph);
    let mut pass = Pass {
        cfg: &cfg,
        facts: Facts::new(&cfg),
        memory: KnownMemory::default(),
        memory_after: Vec::new(),
        constants: Scoped::default(),
        repeatable: Scoped::default(),
        simplified: vec![None; builder.graph.id_count()],
        changed: false,
        builder,
    };
    for block in cfg.ids() {
        pass.visit_block(block);
    }
    let changed = pass.changed;
    super::clean_up(builder);
    changed
}

struct Pass<'a, 'g> {
    builder: &'a mut Builder<'g>,
    cfg: &'a Cfg,
    facts: Facts<'a>,
    memory: KnownMemory,
    memory_after: Vec<KnownMemory>,
    /// Write-once fields that have had their write. Nothing can change them.
    constants: Scoped<FieldName, NodeId>,
    repeatable: Scoped<(Op, Inputs), NodeId>,
    simplified: Vec<Option<NodeId>>,
    changed: bool,
}

impl Pass<'_, '_> {
    fn visit_block(&mut self, block: BlockId) {
        self.facts.block = block;
        let head = self.cfg[block].head;
        let graph = &*self.builder.graph;
        self.memory = self.cfg[block]
            .predecessors
            .first()
            .map(|first| self.memory_after[first.index()].clone())
            .unwrap_or_default();
        match (*graph.op(head), graph.previous(head)) {
            (Op::Merge, _) => self.merge(block),
            (Op::Loop, _) => self.enter_loop(block),
            (side, Some(branch)) if matches!(graph.op(branch), Op::Branch(_)) => {
                self.assume(graph.input(branch, 0), side == Op::IfTrue)
            }
            _ => {}
        }
        for node in self.cfg.fixed_nodes(self.builder.graph, block).into_iter().skip(1) {
            self.visit(node);
        }
        self.memory_after.push(std::mem::take(&mut self.memory));
    }

    fn enter_loop(&mut self, header: BlockId) {
        let graph = &*self.builder.graph;
        let blocks = self.cfg.loops().iter().filter(|found| found.header == header).flat_map(|found| &found.blocks);
        let writes = Writes::of(graph, blocks.flat_map(|&block| self.cfg.fixed_nodes(graph, block)));
        self.memory.forget(graph, self.builder.language, |place| writes.can_change(graph, place));
    }

    /// Keeps what every predecessor knows, through phis where the values, or the objects, differ.
    fn merge(&mut self, block: BlockId) {
        let merge = self.cfg[block].head;
        let predecessors = &self.cfg[block].predecessors;
        let phis = self.builder.graph.phis(merge);
        let mut merged = KnownMemory::default();
        for &(place, _) in &self.memory.0 {
            let graph = &*self.builder.graph;
            let through_phis = phis.iter().copied().filter(|&phi| graph.input(phi, 1) == place.object);
            for object in std::iter::once(place.object).chain(through_phis).collect::<Inputs>() {
                let graph = &*self.builder.graph;
                let value_in = |(index, predecessor): (usize, &BlockId)| {
                    let object = if object == place.object { object } else { graph.input(object, index + 1) };
                    self.memory_after[predecessor.index()].get(&Place { object, ..place })
                };
                let values = predecessors.iter().enumerate().map(value_in).collect::<Option<Inputs>>();
                // A phi of borrowed pointers would hide which object has to stay alive.
                let is_borrowed = place.field.flags.contains(FieldFlags::BORROWED);
                if let Some(values) =
                    values.filter(|values| !is_borrowed || values.iter().all(|&value| value == values[0]))
                {
                    let value = self.builder.phi(merge, &values);
                    merged.insert(Place { object, ..place }, value);
                }
            }
        }
        self.memory = merged;
    }

    fn assume(&mut self, condition: NodeId, outcome: bool) {
        self.facts.assume(self.builder.graph, condition, outcome);
        let graph = &*self.builder.graph;
        if let (Op::Compare(_), &[tested, _]) = (graph.op(condition), graph.inputs(condition)) {
            // Memory is known for each path, so it can take a value that holds on this one alone.
            let constant = self.facts.refine(tested);
            for (_, value) in self.memory.0.iter_mut().filter(|(_, value)| *value == tested) {
                *value = constant;
            }
        }
    }

    fn visit(&mut self, node: NodeId) {
        for index in 0..self.builder.graph.operands(node).len() {
            let simpler = self.simplify(self.builder.graph.input(node, index), 0);
            self.builder.graph.set_input(node, index, simpler);
        }
        let op = *self.builder.graph.op(node);
        if op.is(Traits::REPEATABLE) || matches!(op, Op::Load(_)) {
            let known = self.builder.graph.id_count();
            if let Reduction::Replace(value) = self.builder.before(node, |builder| reduce_node(builder, node)) {
                self.replace(node, value);
                let graph = &*self.builder.graph;
                let added: Inputs = graph.nodes_from(known).filter(|&new| graph.op(new).is(Traits::FIXED)).collect();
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
                let fields: Vec<(Field, NodeId)> =
                    graph.layout(layout).fields.iter().copied().zip(graph.inputs(node).iter().copied()).collect();
                for (field, value) in fields {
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
            _ if op.is(Traits::REPEATABLE) => self.repeat(node),
            _ if op.clobbers() != Regions::NONE => {
                self.memory.forget(graph, self.builder.language, |place| op.clobbers().contains(place.field.region));
            }
            _ => {}
        }
    }

    /// Folds a pure expression whose loads were forwarded, so that this same walk can use the result.
    fn simplify(&mut self, node: NodeId, depth: u32) -> NodeId {
        const MAX_DEPTH: u32 = 32;
        let graph = &*self.builder.graph;
        let op = *graph.op(node);
        if !op.floats() || graph.inputs(node).is_empty() || depth > MAX_DEPTH {
            return node;
        }
        match self.simplified.get(node.index()) {
            Some(None) => {}
            Some(Some(known)) if !graph.is_dead(*known) => return *known,
            _ => return node,
        }
        let rep = graph.rep(node);
        let old = Inputs::from_slice(graph.inputs(node));
        let inputs: Inputs = old.iter().map(|&input| self.simplify(input, depth + 1)).collect();
        self.builder.origin = self.builder.graph.origin(node);
        let simpler = self.builder.add(op, rep, &inputs);
        self.simplified[node.index()] = Some(simpler);
        simpler
    }

    fn replace(&mut self, node: NodeId, value: NodeId) {
        self.builder.graph.replace(node, value);
        self.changed = true;
    }

    fn load(&mut self, node: NodeId, place: Place) {
        let is_write_once = place.index.is_none() && place.field.flags.contains(FieldFlags::WRITE_ONCE);
        let constant = || self.constants.get(self.cfg, self.facts.block, &place.name());
        match is_write_once.then(constant).flatten().or_else(|| self.memory.get(&place)) {
            Some(value) => self.replace(node, value),
            None if place.field.flags.contains(FieldFlags::VOLATILE) => {}
            None if is_write_once && place.field.flags.contains(FieldFlags::IMMUTABLE) => {
                self.constants.insert(self.facts.block, place.name(), node);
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
            self.constants.insert(self.facts.block, place.name(), value);
        } else {
            self.memory.insert(place, value);
        }
    }

    fn test(&mut self, node: NodeId) {
        let condition = self.builder.graph.input(node, 0);
        let is_guard = *self.builder.graph.op(node) == Op::Guard;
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
        match self.repeatable.get(self.cfg, self.facts.block, &key) {
            Some(earlier) => self.replace(node, earlier),
            None => self.repeatable.insert(self.facts.block, key, node),
        }
    }
}
