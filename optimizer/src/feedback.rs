//! Completes the feedback of one calling context from that of all callers.
//!
//! A context has had few runs, so a way that it never took may only be rare. If the other callers take that way often
//! enough for the context to have met it, the context really differs, and the way's sites stay as never run. Otherwise
//! they borrow what all callers saw, which spares an exit.

use fanjet_bytecode::{FunctionCode, GeneratorLayout, Label, Op as Instruction};
use fanjet_runtime::ClosureCount;
use fanjet_typefeedback::{CallTargets, FeedbackVector, JumpCounts, SlotFamily};
use fixedbitset::FixedBitSet;

use crate::constants::value_of;

/// A way that was to be expected this many times would have been missed in one sample of twenty.
const TELLING_ABSENCE: f32 = 3.0;

/// `own`, with the sites that it may have missed by chance taken from `shared`. If it has not seen all its runs end,
/// every absence is chance.
pub fn completed(
    code: &FunctionCode,
    own: &FeedbackVector,
    shared: &FeedbackVector,
    is_partial: bool,
) -> FeedbackVector {
    if own.invocations == 0 {
        return shared.clone();
    }
    let mut vector = own.clone();
    let mut reached = FixedBitSet::with_capacity(code.ops.len());
    let mut taken = vec![0];
    let mut missed = Vec::new();
    while let Some(pc) = taken.pop() {
        if reached.put(pc) {
            continue;
        }
        let instruction = &code.ops[pc];
        if instruction.feedback_site().is_some_and(|(family, slot)| !own.has_run(family, slot)) {
            // A switch counts nothing, so this is how an arm that was not taken shows.
            if is_partial || may_have_missed_resuming(code, pc, own, shared) {
                reached.remove(pc);
                missed.push(pc);
            }
            continue;
        }
        if let Some((SlotFamily::Call, slot)) = instruction.feedback_site()
            && is_hasty(own.calls[slot.index()].targets(), shared.calls[slot.index()].targets())
        {
            vector.calls[slot.index()].widen_to_cells();
        }
        let Some(slot) = instruction.target().and(instruction.slot()) else {
            taken.extend(successors(code, pc, None));
            continue;
        };
        let counts = own.operands[slot.index()].jumps;
        let usual = shared.operands[slot.index()].jumps;
        let completed = &mut vector.operands[slot.index()].jumps;
        taken.extend(successors(code, pc, Some(counts)));
        let may_be_chance = |times: u32| times > 0 && (is_partial || expected(times, usual, counts) < TELLING_ABSENCE);
        let chance = JumpCounts {
            not_taken: u32::from(counts.not_taken == 0 && may_be_chance(usual.not_taken)),
            taken: u32::from(counts.taken == 0 && may_be_chance(usual.taken)),
        };
        completed.not_taken += chance.not_taken;
        completed.taken += chance.taken;
        missed.extend(successors(code, pc, Some(chance)));
    }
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

/// Whether `pc` is a resume point at which generators go on too seldom for the context to have met it.
fn may_have_missed_resuming(code: &FunctionCode, pc: usize, own: &FeedbackVector, shared: &FeedbackVector) -> bool {
    let is_point = |layout: &GeneratorLayout| layout.points.binary_search_by_key(&(pc as u32), |it| it.pc).is_ok();
    if !code.generator.as_deref().is_some_and(is_point) {
        return false;
    }
    let counts = jump_counts(&code.ops[pc], shared).unwrap_or_default();
    let times = counts.taken as f32 + counts.not_taken as f32;
    own.invocations as f32 * times < TELLING_ABSENCE * shared.invocations as f32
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

/// The instructions that can follow the one at `pc`, but for the ways that `counts` has at zero.
pub fn successors(code: &FunctionCode, pc: usize, counts: Option<JumpCounts>) -> impl Iterator<Item = usize> {
    let instruction = &code.ops[pc];
    let goes_on = instruction.falls_through() && counts.is_none_or(|counts| counts.not_taken > 0);
    let jumps = counts.is_none_or(|counts| counts.taken > 0);
    let target = if jumps { instruction.target() } else { None };
    let cases = match instruction {
        Instruction::Switch { table, .. } => &code.jump_tables[table.index()].targets[..],
        _ => &[],
    };
    let points = match (instruction, &code.generator) {
        (Instruction::Resume { .. }, Some(layout)) => &layout.points[..],
        _ => &[],
    };
    let others = cases.iter().copied().chain(points.iter().map(|point| Label(point.pc)));
    target.into_iter().chain(others).map(|target| target.index()).chain(goes_on.then_some(pc + 1))
}
