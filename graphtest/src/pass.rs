//! The passes, by name.

use fanjet_graph::{Builder, passes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// The reducers, and the removal of dead code.
    Reduce,
    Redundancy,
    Duplicate,
    Escape,
    Hoist,
    Predicate,
    DropProofs,
    Switches,
}

impl Pass {
    pub const ALL: [Self; 8] = [
        Self::Reduce,
        Self::Redundancy,
        Self::Duplicate,
        Self::Escape,
        Self::Hoist,
        Self::Predicate,
        Self::DropProofs,
        Self::Switches,
    ];

    pub fn run(self, builder: &mut Builder) {
        match self {
            Self::Reduce => passes::clean_up(builder),
            Self::Redundancy => _ = passes::eliminate_redundancy(builder),
            Self::Duplicate => _ = passes::duplicate_tails(builder),
            Self::Escape => _ = passes::remove_allocations(builder),
            Self::Hoist => passes::hoist_invariants(builder),
            Self::Predicate => _ = passes::predicate_loops(builder),
            Self::DropProofs => passes::drop_proofs(builder),
            Self::Switches => _ = passes::form_switches(builder),
        }
    }
}
