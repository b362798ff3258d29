//! Moves loads and checks that do not change in a loop to just before it.
//!
//! A check that moves exits to the loop's checkpoint, and may fail where the original would never have run; the client
//! then withdraws its consent. A load moves only after its [proof](crate::Claim), and a proof moves by testing its
//! claim before the loop. That test usually repeats one that is already there, so eliminate redundancy afterwards.
//! Element loads, which also need their bounds check, never move.
//!
//! ```text
//! for (...) { guard o.shape == S; use(o.x) }    =>    guard o.shape == S; x = o.x; for (...) use(x)
//! ```
//!
//! An early exit is sound because nothing happens between the moved check and the checkpoint, whose state runs the
//! whole loop in the interpreter. A moved load gives the same value because nothing in the loop may write its place.

use rustc_hash::FxHashSet;

use super::known_memory::{Place, Writes};
use super::loop_scope::LoopScope;
use crate::proof::PROOF_INPUT;
use crate::{BlockId, Builder, Cfg, Claim, Field, FieldFlags, Loop, NodeId, Op, Traits};

/// Hoists invariant loads and checks out of every loop that has a checkpoint, inner loops first.
pub fn hoist_invariants(builder: &mut Builder) {
    let cfg = builder.graph.cfg();
    for body in cfg.loops().iter().rev() {
        let graph = &*builder.graph;
        if let Some(scope) = LoopScope::new(graph, &cfg, body) {
            let writes = Writes::of(graph, &cfg, body);
            Hoister { builder, scope, writes, runs_every_turn: false }.run(&cfg, body);
        }
    }
    super::clean_up(builder);
}

struct Hoister<'a, 'g> {
    builder: &'a mut Builder<'g>,
    scope: LoopScope,
    writes: Writes,
    /// Of the block that is being looked at.
    runs_every_turn: bool,
}

impl Hoister<'_, '_> {
    fn run(&mut self, cfg: &Cfg, body: &Loop) {
        let back_edge = cfg[body.header].predecessors[1];
        let mut left_alone: FxHashSet<BlockId> = FxHashSet::default();
        for &block in &body.blocks {
            if left_alone.contains(&cfg[block].dominator) || self.is_arm_of_unchanging_branch(cfg[block].head) {
                left_alone.insert(block);
                continue;
            }
            // What an inner loop has kept cannot leave this one either.
            if cfg[block].loop_header != Some(body.header) {
                continue;
            }
            self.runs_every_turn = cfg.dominates(block, back_edge);
            for node in cfg.fixed_nodes(self.builder.graph, block) {
                self.visit(node);
            }
        }
    }

    /// Such arms often contradict each other, so their checks would fail before the loop.
    fn is_arm_of_unchanging_branch(&mut self, head: NodeId) -> bool {
        let graph = &*self.builder.graph;
        let Some(branch) = graph.previous(head) else { return false };
        graph.operands(branch).iter().all(|&condition| self.scope.is_invariant(graph, condition))
    }

    fn visit(&mut self, node: NodeId) {
        let op = *self.builder.graph.op(node);
        match op {
            Op::Load(field) => {
                let object = self.builder.graph.input(node, 0);
                if self.has_invariant_operands(node) && self.is_unchanged(object, field) && self.secure(node) {
                    self.scope.move_out(self.builder, node);
                }
            }
            _ if op.is(Traits::CHECK) && self.has_invariant_operands(node) => {
                let speculation = self.builder.graph.speculation(node);
                let Some(hoisted) = self.builder.language.hoisted(speculation) else { return };
                if op.is(Traits::DEREFERENCES) && !self.secure(node) {
                    return;
                }
                let graph = &mut *self.builder.graph;
                graph.nodes[node.index()].speculation = hoisted;
                graph.set_input(node, graph.inputs(node).len() - 1, graph.state(self.scope.checkpoint));
                self.scope.move_out(self.builder, node);
            }
            _ => {}
        }
    }

    /// Apart from its proof, which may yet move.
    fn has_invariant_operands(&mut self, node: NodeId) -> bool {
        let graph = &*self.builder.graph;
        let has_proof = graph.proof(node).is_some();
        let mut operands = graph.operands(node).iter().enumerate();
        operands.all(|(index, &operand)| (has_proof && index == PROOF_INPUT) || self.scope.is_invariant(graph, operand))
    }

    fn is_unchanged(&self, object: NodeId, field: Field) -> bool {
        let graph = &*self.builder.graph;
        let place = Place { object, index: None, field };
        if field.flags.contains(FieldFlags::VOLATILE) {
            false
        } else if field.flags.contains(FieldFlags::IMMUTABLE) {
            !self.writes.stores_to(graph, &place)
        } else {
            !self.writes.can_change(graph, &place)
        }
    }

    /// Whether `access` is safe before the loop, if need be after moving its proof there.
    fn secure(&mut self, access: NodeId) -> bool {
        let graph = &*self.builder.graph;
        let Some(proof) = graph.proof(access) else { return false };
        match *graph.op(proof) {
            // True stands for "safe anywhere". A choice of objects may have its kind only by a test on this path.
            Op::Constant(bits) => bits != 0 && !matches!(graph.op(graph.input(access, 0)), Op::Phi | Op::Select),
            _ if self.scope.is_invariant(graph, proof) => true,
            Op::Proof(claim) => self.move_proof(proof, claim),
            _ => false,
        }
    }

    fn move_proof(&mut self, proof: NodeId, claim: &Claim) -> bool {
        if !self.has_invariant_operands(proof) || !self.is_likely_to_hold_on_entry(proof, claim) {
            return false;
        }
        let graph = &*self.builder.graph;
        let Some(hoisted) = self.builder.language.hoisted(graph.speculation(proof)) else { return false };
        let state = graph.state(self.scope.checkpoint);
        self.scope.move_out(self.builder, proof);
        let inputs = self.builder.graph.inputs(proof).to_vec();
        self.builder.before(proof, |builder| builder.test_claim(claim, &inputs, state, hoisted));
        true
    }

    /// The new test is sound either way. But where the loop itself makes the claim true, it would always fail.
    fn is_likely_to_hold_on_entry(&self, proof: NodeId, claim: &Claim) -> bool {
        let graph = &*self.builder.graph;
        let value = graph.input(proof, 0);
        let [field] = claim.path else {
            return claim.path.iter().all(|field| field.flags.contains(FieldFlags::IMMUTABLE));
        };
        let is_final = |&constant: &NodeId| {
            graph.constant(constant).is_some_and(|bits| self.builder.language.is_final_value(field, bits))
        };
        // If the field is loaded anew in each turn, this may be one of several arms that a branch on it chooses.
        let is_only_arm = self.runs_every_turn || graph.constant(value).is_some();
        self.is_unchanged(value, *field) || (is_only_arm && graph.inputs(proof)[1..].iter().all(is_final))
    }
}
