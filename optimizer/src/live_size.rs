//! How much of a function has ever run. The rest compiles to exits, so it costs an inliner next to nothing.

use fanjet_bytecode::{FunctionCode, Op as Instruction};
use fanjet_typefeedback::FeedbackVector;
use fixedbitset::FixedBitSet;

/// The number of instructions that can be reached through the ways that each test has gone.
pub fn live_instructions(code: &FunctionCode, feedback: &FeedbackVector) -> usize {
    let mut reached = FixedBitSet::with_capacity(code.ops.len());
    let mut pending = vec![0];
    while let Some(pc) = pending.pop() {
        if reached.put(pc) {
            continue;
        }
        let instruction = &code.ops[pc];
        let mut goes_on = instruction.falls_through();
        if let Some(target) = instruction.target() {
            let counts = instruction.slot().map(|slot| feedback.operands[slot.index()].jumps);
            goes_on &= counts.is_none_or(|counts| counts.not_taken > 0);
            if counts.is_none_or(|counts| counts.taken > 0) {
                pending.push(target.index());
            }
        }
        if let Instruction::Switch { table, .. } = instruction {
            pending.extend(code.jump_tables[table.index()].targets.iter().map(|target| target.index()));
        }
        if let Instruction::Resume { .. } = instruction {
            code.for_each_successor(pc as u32, |point| pending.push(point.index()));
        }
        if goes_on {
            pending.push(pc + 1);
        }
    }
    reached.count_ones(..)
}
