//! How much of a function has ever run. The rest compiles to exits, so it costs an inliner next to nothing.

use fanjet_bytecode::FunctionCode;
use fanjet_typefeedback::FeedbackVector;
use fixedbitset::FixedBitSet;

use crate::feedback::{jump_counts, successors};

/// The number of instructions that can be reached through the ways that each test has gone and the sites that have run.
pub fn live_instructions(code: &FunctionCode, feedback: &FeedbackVector) -> usize {
    let mut reached = FixedBitSet::with_capacity(code.ops.len());
    let mut pending = vec![0];
    while let Some(pc) = pending.pop() {
        let instruction = &code.ops[pc];
        let exits = instruction.feedback_site().is_some_and(|(family, slot)| !feedback.has_run(family, slot));
        if !exits && !reached.put(pc) {
            pending.extend(successors(code, pc, jump_counts(instruction, feedback)));
        }
    }
    reached.count_ones(..)
}
