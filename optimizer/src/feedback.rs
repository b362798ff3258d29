//! Completes the feedback of one calling context from that of all callers.
//!
//! A context has had few runs, so a way that it never took may only be rare. If the other callers take that way often
//! enough for the context to have met it, the context really differs, and the way's sites stay as never run. Otherwise
//! they borrow what all callers saw, which spares an exit. So does a property access that has had few runs for its shapes.
//!
//! Runs come in bursts, so all that can mislead. Once it has, the context is *doubted*: it takes all that the other
//! callers saw, and keeps its own feedback only where theirs is megamorphic.

use std::borrow::Cow;
use std::collections::BTreeMap;

use fanjet_bytecode::{FunctionCode, GeneratorLayout, Op as Instruction};
use fanjet_runtime::{ClosureCount, FeedbackCell, Vm};
use fanjet_typefeedback::{CallTargets, FeedbackVector, IcState, JumpCounts, OperandSlot, SlotFamily};
use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use crate::constants::value_of;

/// A way is really not taken if it was to be expected this many times. Runs come in bursts, so chance alone would need
/// fewer.
const TELLING_ABSENCE: f32 = 6.0;
/// A site has seen all its shapes after this many runs, times the square of how many it has seen.
const RUNS_PER_SHAPE: usize = 24;

/// The vector of a linked cell, completed from its family's.
pub fn completed_feedback(vm: &Vm, cell: FeedbackCell, is_doubted: bool) -> Cow<'_, FeedbackVector> {
    let vector = |cell: FeedbackCell| &cell.linked(vm).expect("the cell and its family are linked").vector;
    match cell.code() {
        Some(code) if cell != cell.family() => {
            let shared = vector(cell.family());
            let mut own = completed(code, vector(cell), shared, is_doubted || cell.was_cut_short(vm));
            if is_doubted {
                widen(&mut own, shared);
            }
            Cow::Owned(own)
        }
        _ => Cow::Borrowed(vector(cell)),
    }
}

/// Adds to each site that has run what it saw in `shared`, unless that was too much to specialize on.
fn widen(own: &mut FeedbackVector, shared: &FeedbackVector) {
    for (own, shared) in own.properties.iter_mut().zip(&shared.properties) {
        if own.state() != IcState::NeverRan && shared.state() != IcState::Megamorphic {
            own.include(shared);
        }
    }
    for (own, shared) in own.calls.iter_mut().zip(&shared.calls) {
        if own.count() > 0 {
            own.include(shared);
        }
    }
    for (own, shared) in own.operands.iter_mut().zip(&shared.operands) {
        if *own != OperandSlot::default() {
            own.record(shared.left, shared.right, shared.result);
        }
    }
}

/// `own`, with what it may have missed by chance taken from `shared`. If it has not seen its runs end, every absence is
/// chance.
fn completed(code: &FunctionCode, own: &FeedbackVector, shared: &FeedbackVector, is_partial: bool) -> FeedbackVector {
    if own.invocations == 0 {
        return shared.clone();
    }
    let mut sample = Sample { code, own, shared, is_partial, vector: own.clone(), missed: Vec::new() };
    // The instructions that wait, each with about how often it has run. In order, so that all ways there are summed.
    let mut waiting = BTreeMap::from([(0, own.invocations)]);
    let mut reached = FixedBitSet::with_capacity(code.ops.len());
    while let Some((pc, runs)) = waiting.pop_first() {
        if runs > 0 && !reached.contains(pc) && sample.visit(pc, runs) {
            reached.insert(pc);
            for (next, times) in ways(code, pc, jump_counts(&code.ops[pc], own)) {
                let sum = waiting.entry(next).or_default();
                *sum = sum.saturating_add(times.unwrap_or(runs));
            }
        }
    }
    let Sample { mut vector, mut missed, .. } = sample;
    while let Some(pc) = missed.pop() {
        if reached.put(pc) {
            continue;
        }
        let instruction = &code.ops[pc];
        if let Some((family, slot)) = instruction.feedback_site() {
            vector.borrow(shared, family, slot);
        }
        missed.extend(successors(code, pc, jump_counts(instruction, &vector)));
    }
    vector
}

struct Sample<'a> {
    code: &'a FunctionCode,
    own: &'a FeedbackVector,
    shared: &'a FeedbackVector,
    is_partial: bool,
    vector: FeedbackVector,
    /// Where the ways start that it has missed by chance.
    missed: Vec<usize>,
}

impl Sample<'_> {
    /// Completes an instruction that about `runs` runs have led to. Returns whether it has run.
    fn visit(&mut self, pc: usize, runs: u32) -> bool {
        let Self { code, own, shared, .. } = *self;
        let Some((family, slot)) = code.ops[pc].feedback_site() else { return true };
        let index = slot.index();
        if !own.has_run(family, slot) {
            if self.is_partial || self.may_have_missed_arm(pc) {
                self.missed.push(pc);
            }
            return false;
        }
        match family {
            SlotFamily::Call if is_hasty(own.calls[index].targets(), shared.calls[index].targets()) => {
                self.vector.calls[index].widen_to_cells();
            }
            SlotFamily::Property
                if (runs as usize) < RUNS_PER_SHAPE * own.properties[index].shapes().count().pow(2) =>
            {
                self.vector.properties[index].include(&shared.properties[index]);
            }
            SlotFamily::Operand if code.ops[pc].target().is_some() => self.visit_jump(pc, index),
            _ => {}
        }
        true
    }

    /// Whether chance may be why a `Switch` or a `Resume` has not led to `pc`. The first counts nothing to tell by.
    fn may_have_missed_arm(&self, pc: usize) -> bool {
        let is_point = |layout: &GeneratorLayout| layout.points.binary_search_by_key(&(pc as u32), |it| it.pc).is_ok();
        if !self.code.generator.as_deref().is_some_and(is_point) {
            return true;
        }
        let counts = jump_counts(&self.code.ops[pc], self.shared).unwrap_or_default();
        let times = counts.taken as f32 + counts.not_taken as f32;
        self.own.invocations as f32 * times < TELLING_ABSENCE * self.shared.invocations as f32
    }

    fn visit_jump(&mut self, pc: usize, index: usize) {
        let counts = self.own.operands[index].jumps;
        let usual = self.shared.operands[index].jumps;
        let may_be_chance =
            |times: u32| times > 0 && (self.is_partial || expected(times, usual, counts) < TELLING_ABSENCE);
        let chance = JumpCounts {
            not_taken: u32::from(counts.not_taken == 0 && may_be_chance(usual.not_taken)),
            taken: u32::from(counts.taken == 0 && may_be_chance(usual.taken)),
        };
        let completed = &mut self.vector.operands[index].jumps;
        completed.not_taken += chance.not_taken;
        completed.taken += chance.taken;
        self.missed.extend(successors(self.code, pc, Some(chance)));
    }
}

/// Whether a context names closures whose siblings may yet come. A sample is often shorter than a closure's life.
fn is_hasty(own: CallTargets, shared: CallTargets) -> bool {
    let CallTargets::Closures(closures) = &own else { return false };
    let cells = || closures.iter().map(|word| value_of(word.0).as_function().map(|closure| closure.cell()));
    own != shared
        && cells().all(|cell| cell.is_some_and(|cell| cell.code().is_some()))
        && cells().flatten().any(|cell| cell.closure_count() == ClosureCount::Many)
}

/// How often the context would have gone a way that all callers went `times`, if it were like them.
fn expected(times: u32, usual: JumpCounts, own: JumpCounts) -> f32 {
    let total = |counts: JumpCounts| counts.taken as f32 + counts.not_taken as f32;
    total(own) * times as f32 / total(usual)
}

/// How often a conditional jump has gone each way.
pub fn jump_counts(instruction: &Instruction, feedback: &FeedbackVector) -> Option<JumpCounts> {
    instruction.target().and(instruction.slot()).map(|slot| feedback.operands[slot.index()].jumps)
}

/// The instructions that can follow the one at `pc`, each with its part of `counts`.
fn ways(code: &FunctionCode, pc: usize, counts: Option<JumpCounts>) -> SmallVec<[(usize, Option<u32>); 2]> {
    let target = code.ops[pc].target();
    let mut ways = SmallVec::new();
    code.for_each_successor(pc as u32, |next| {
        ways.push((
            next.index(),
            counts.map(|counts| if Some(next) == target { counts.taken } else { counts.not_taken }),
        ));
    });
    ways
}

/// Those of them that `counts` does not have at zero.
pub fn successors(code: &FunctionCode, pc: usize, counts: Option<JumpCounts>) -> impl Iterator<Item = usize> {
    ways(code, pc, counts).into_iter().filter(|&(_, times)| times != Some(0)).map(|(next, _)| next)
}
