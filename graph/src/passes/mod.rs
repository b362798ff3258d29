//! Language-neutral passes over a finished graph. Each leaves it reduced and free of dead code.

mod dead_code;
mod escape;
mod facts;
mod hoist;
mod idle;
mod known_memory;
mod loop_scope;
mod predication;
mod proofs;
mod redundancy;
mod switches;
mod tail_duplication;

pub(crate) use dead_code::Swept;
pub use dead_code::remove_dead_code;
pub use escape::{EscapeReport, KeptAllocation, remove_allocations};
pub use hoist::hoist_invariants;
pub(crate) use idle::Idle;
pub use predication::predicate_loops;
pub use proofs::drop_proofs;
pub use redundancy::eliminate_redundancy;
pub use switches::form_switches;
pub use tail_duplication::duplicate_tails;

use crate::{Builder, reduce};

/// Runs the reducers, then removes what they left unused.
pub fn clean_up(builder: &mut Builder) {
    reduce(builder);
    remove_dead_code(builder.graph);
}
