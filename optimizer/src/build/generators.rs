//! A generator's body: a row of tests of its state, each of which leads to a resume point.
//!
//! A point may lie inside loops. As for any entry in their middle, the walk goes from there to the loop's end, and only
//! then to its header. The paths from before the loop wait at the header meanwhile.

use std::cmp::Reverse;

use fanjet_bytecode::{GeneratorLayout, Label as Target, Op as Instruction, Reg, ResumePoint};
use fanjet_graph::{BranchHint, IntOp, NodeId};
use fanjet_runtime::{FeedbackCell, GeneratorState};
use fanjet_typefeedback::{JumpCounts, Slot, SlotFamily};
use fixedbitset::FixedBitSet;

use super::Walker;
use crate::emit::{VACANT, delegation_depth, fixed_generator_slot, generator_slot};
use crate::speculation::Guess;
use crate::values::JsGraph;
use crate::{fields, types};

impl<'c> Walker<'_, '_, 'c> {
    fn layout(&self) -> &'c GeneratorLayout {
        self.function.code.generator.as_deref().expect("only a body resumes and yields")
    }

    fn jump_counts(&self, slot: Slot) -> JumpCounts {
        let oracle = &self.function.oracle;
        oracle.operand_types(oracle.id_of(SlotFamily::Operand, slot)).seen().unwrap_or_default().jumps
    }

    /// How often the body went on at `point`.
    fn resumptions(&self, point: &ResumePoint) -> u64 {
        let slot = self.function.code.ops[point.pc as usize].slot().expect("a resume point is a conditional jump");
        let counts = self.jump_counts(slot);
        u64::from(counts.taken) + u64::from(counts.not_taken)
    }

    pub(super) fn resume(&mut self, slot: Slot) {
        let layout = self.layout();
        let generator = self.registers.get(Reg::THIS);
        // All points share these loads, so no phi hides what the generator was made with.
        let mut fixed = Vec::new();
        for saved in &layout.fixed {
            let field = fixed_generator_slot(self.cx, self.function.cell, saved.slot);
            fixed.push((saved.reg, self.b.load(field, generator)));
        }
        let mut key = self.b.load(fields::GENERATOR_STATE, generator);
        if layout.delegates() {
            key = self.b.int_with(IntOp::And, key, (GeneratorState::COMPARED as i32).into());
        }

        let mut points: Vec<(u32, &ResumePoint)> = (0..).zip(&layout.points).collect();
        points.sort_by_key(|&(_, point)| Reverse(self.resumptions(point)));
        let reached = points.partition_point(|&(_, point)| self.resumptions(point) > 0);
        let went_on = self.jump_counts(slot).not_taken > 0;
        let grounds = (Guess::NeverRuns, reached, went_on);
        let may_exit = self.cx.options.exit_where_never_ran && self.cx.untried(self.b.origin, grounds).is_some();

        for (rank, &(index, point)) in points.iter().enumerate() {
            if may_exit && rank >= reached && !went_on {
                break;
            }
            let is_here = self.b.is(key, index.into());
            let (here, elsewhere) = self.b.branch(is_here, BranchHint::None);
            self.b.resume(here);
            if may_exit && rank >= reached {
                self.exit_unreached(grounds);
            }
            self.go_on_at(generator, &fixed, point);
            self.b.resume(elsewhere);
        }
        if may_exit && !went_on {
            self.exit_unreached(grounds);
        }
    }

    fn exit_unreached(&mut self, grounds: impl std::hash::Hash) {
        let mut site = self.site();
        site.attempt(grounds);
        site.exit(Guess::NeverRuns);
    }

    /// Restores the registers of `point` and jumps there. The registers stay as they were for the other points.
    fn go_on_at(&mut self, generator: NodeId, fixed: &[(Reg, NodeId)], point: &ResumePoint) {
        if !self.b.is_reachable() {
            return;
        }
        let body = self.function.cell;
        let waiting = self.registers.clone();
        for &(reg, value) in fixed {
            self.registers.set(reg, value);
        }
        self.specialize_outer_context(point.pc);
        let vacant = self.b.custom(&VACANT, 0, &[]);
        for saved in &*point.saved {
            let field = generator_slot(self.cx, body, saved.slot);
            let value = self.b.load(field, generator);
            self.b.store(field, generator, vacant);
            self.registers.set(saved.reg, value);
        }
        self.registers.set(point.received, waiting.get(Reg::FIRST_PARAMETER));
        self.registers.set(point.mode(), waiting.get(Reg(Reg::FIRST_PARAMETER.0 + 1)));
        self.set_state(generator, GeneratorState::RUNNING.0);
        self.jump(Target(point.pc));
        self.registers = waiting;
    }

    /// Notes what all closures of a body's generator function have in common of the outer context.
    pub(super) fn specialize_outer_context(&mut self, pc: u32) {
        let Some(layout) = &self.function.code.generator else { return };
        let owner = self.function.cell.only_closure().and_then(|body| FeedbackCell::from_value(body.context()));
        if let Some(owner) = owner
            && self.function.liveness.is_live_before(pc, layout.outer_context)
        {
            let context = self.registers.get(layout.outer_context);
            let context = self.cx.context_of_closure(self.b, owner, self.registers.inlining, context);
            self.registers.set(layout.outer_context, context);
        }
    }

    pub(super) fn set_state(&mut self, generator: NodeId, state: u32) {
        let state = self.b.int32(state as i32);
        self.b.store(fields::GENERATOR_STATE, generator, state);
    }

    pub(super) fn yield_result(&mut self, generator: NodeId, result: NodeId, index: u32) {
        let point = &self.layout().points[index as usize];
        let mut state = self.b.int32(index as i32);
        let mut saves_cell = false;
        for saved in &*point.saved {
            let value = self.registers.get(saved.reg);
            if point.delegate_slot.map(u32::from) == Some(saved.slot) {
                let slot = self.b.int32(saved.slot as i32);
                self.b.store(fields::GENERATOR_DELEGATE_SLOT, generator, slot);
                let depth = delegation_depth(self.b, value);
                state = self.b.int(IntOp::Or, state, depth);
            }
            self.b.store(generator_slot(self.cx, self.function.cell, saved.slot), generator, value);
            saves_cell |= self.b.graph.can_be(value, types::CELL);
        }
        if saves_cell {
            self.b.barrier(generator, generator, generator);
        }
        self.b.store(fields::GENERATOR_STATE, generator, state);
        self.b.goto(&mut self.returns, &[result]);
    }

    /// Whether the current `AppendSpread` has mostly declined. Either way of going on is right for any iterable.
    pub(super) fn spreads_generators(&self) -> bool {
        let next = self.function.code.ops[self.registers.pc as usize + 1];
        let Instruction::JumpIfFalse { slot, .. } = next else { unreachable!("a jump tests whether it has declined") };
        let counts = self.jump_counts(slot);
        counts.not_taken > counts.taken
    }

    /// Whether `Resume` has jumped into the loop at `header`, and the walk has yet to get there.
    pub(super) fn is_entered_inside(&self, header: u32, end: u32) -> bool {
        self.jumps.range(header + 1..end).next().is_some()
    }

    /// Whether each way around the loop at `header` passes a `Yield`. It is then no loop in the graph.
    pub(super) fn yields_in_each_turn(&self, header: u32, end: u32) -> bool {
        let code = &self.function.code;
        if code.generator.is_none() {
            return false;
        }
        let mut reached = FixedBitSet::with_capacity(code.ops.len());
        reached.insert(header as usize);
        for pc in header..end {
            if reached.contains(pc as usize) && !matches!(code.ops[pc as usize], Instruction::Yield { .. }) {
                code.for_each_successor(pc, |next| reached.insert(next.index()));
                reached.extend(code.handler_for(pc).map(Target::index));
            }
        }
        !reached.contains(end as usize - 1)
    }
}
