//! Partial escape analysis: an object is allocated only on the paths where it escapes, and only once it does.
//!
//! One forward walk keeps the fields of each *virtual* object and plans edits. It is optimistic: at a loop or merge it
//! assumes the best, and when that turns out wrong it notes a [`Limit`] and the walk starts again. Limits only grow.
//!
//! ```text
//! p = { x: a }; if (c) keep(p); else use(p.x)    =>    if (c) keep({ x: a }); else use(a)
//! ```
//!
//! Nothing outside the graph can refer to a virtual object, so only the accesses that the walk sees can read or change
//! it, whatever calls run. Any other use makes it real first, once for each path, which keeps its identity. An exit
//! builds it from its state, and the verifier checks that each virtual object there is described. Edits are applied
//! only after a walk in which no assumption failed, so giving up leaves the program as it was.

mod joins;
mod walk;

use rustc_hash::FxHashSet;

use crate::{Builder, Cfg, NodeId, Op, Origin};

/// Each walk finds all limits of one level of nesting, so more walks than this mean a pathological graph.
const MAX_WALKS: usize = 24;

/// An allocation that stays on some path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeptAllocation {
    /// Its layout's name.
    pub name: &'static str,
    /// Where it is made.
    pub origin: Origin,
    /// The operator that needs the real object.
    pub cause: Op,
    /// Where that is.
    pub escapes_at: Origin,
}

/// What escape analysis did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EscapeReport {
    /// The layout's name and the origin of each allocation that is gone from every path.
    pub removed: Vec<(&'static str, Origin)>,
    /// The others, once for each place where they escape.
    pub kept: Vec<KeptAllocation>,
}

/// Names an object, or a phi or field at a join, the same way in every walk.
type Name = u64;

/// An assumption that failed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Limit {
    /// This object, or what this phi merges, must be real from the start.
    Real(Name),
    /// This field changes in its loop.
    Varies(Name),
    /// This object must be real before its loop.
    RealBeforeLoop(Name),
}

enum Edit {
    SetInput(NodeId, usize, NodeId),
    InsertBefore(NodeId, NodeId),
    Replace(NodeId, NodeId),
    Remove(NodeId),
}

/// Removes allocations, or moves them to where they escape.
pub fn remove_allocations(builder: &mut Builder) -> EscapeReport {
    if !builder.graph.nodes().any(|node| builder.graph.op(node).allocates().is_some()) {
        return EscapeReport::default();
    }
    let cfg = Cfg::new(builder.graph);
    let original_count = builder.graph.id_count();
    let mut limits = FxHashSet::default();
    let mut report = EscapeReport::default();
    for _ in 0..MAX_WALKS {
        let known_limits = limits.len();
        let (edits, findings) = walk::Walk::new(builder, &cfg, original_count, &mut limits).run();
        if limits.len() == known_limits {
            apply(builder, edits);
            report = findings;
            break;
        }
    }
    super::remove_dead_code(builder.graph);
    super::clean_up(builder);
    report
}

fn apply(builder: &mut Builder, mut edits: Vec<Edit>) {
    // Nodes go last, because the other edits name them. The sort is stable.
    edits.sort_by_key(|edit| matches!(edit, Edit::Replace(..) | Edit::Remove(_)));
    for edit in edits {
        match edit {
            Edit::SetInput(node, index, value) => builder.graph.set_input(node, index, value),
            Edit::InsertBefore(place, node) => builder.graph.insert_before(place, node),
            Edit::Replace(node, value) => builder.graph.replace(node, value),
            Edit::Remove(node) => builder.graph.remove(node),
        }
    }
}
