//! Partial escape analysis: an object is allocated only on the paths where it escapes, and only once it does.
//!
//! One forward walk keeps the fields of each *virtual* object and plans edits. It is optimistic: at a loop or merge it
//! assumes the best, and when that turns out wrong it notes a limit and the walk starts again. Limits only grow.
//!
//! ```text
//! p = { x: a }; if (c) keep(p); else use(p.x)    =>    if (c) keep({ x: a }); else use(a)
//! ```
//!
//! Nothing outside the graph can refer to a virtual object, so only the accesses that the walk sees can read or change
//! it, whatever calls run. Any other use makes it real first, once for each path, which keeps its identity. An exit
//! builds it from its state, and the verifier checks that each virtual object there is described. Edits are applied
//! only after a walk in which no assumption failed, so giving up leaves the program as it was.
//!
//! A value that is a virtual object on some paths only is a *choice*; see `choices`.

mod accesses;
mod blanks;
mod choices;
mod limits;
mod loops;
mod merges;
mod reach;
mod real;
mod standings;
mod states;
mod walk;

use rustc_hash::FxHashMap;

use self::limits::Limits;
use self::reach::Reach;
use crate::{Builder, NodeId, Op, Origin};

/// Each walk finds all limits of one level of nesting, so more walks than this mean a pathological graph.
const MAX_WALKS: usize = 24;

/// Choices give loops more to find out. If this many walks have not settled them, the pass starts again without.
const MAX_WALKS_WITH_CHOICES: usize = 16;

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

enum Edit {
    SetInput(NodeId, usize, NodeId),
    /// Like `SetInput`, for an input of a phi whose value no path that comes that way will use.
    Blank(NodeId, usize),
    InsertBefore(NodeId, NodeId),
    Replace(NodeId, NodeId),
    Remove(NodeId),
}

/// Removes allocations, or moves them to where they escape.
pub fn remove_allocations(builder: &mut Builder) -> EscapeReport {
    if !builder.graph.nodes().any(|node| builder.graph.op(node).allocates().is_some()) {
        return EscapeReport::default();
    }
    let cfg = builder.graph.cfg();
    let reach = Reach::new(builder.graph, &cfg);
    let original_count = builder.graph.id_count();
    let mut attempt = |mut limits: Limits, walks: usize| {
        (1..=walks).find_map(|number| {
            log::debug!(target: "escape", "walk {number}");
            walk::Walk::new(builder, &cfg, &reach, original_count, &mut limits).run()
        })
    };
    let outcome = attempt(Limits::new(true), MAX_WALKS_WITH_CHOICES).or_else(|| attempt(Limits::new(false), MAX_WALKS));
    let (edits, report) = outcome.unwrap_or_default();
    apply(builder, edits);
    super::remove_dead_code(builder.graph);
    real::expand_conditions(builder, original_count);
    super::clean_up(builder);
    report
}

fn apply(builder: &mut Builder, mut edits: Vec<Edit>) {
    // Nodes go last, because the other edits name them. The sort is stable.
    edits.sort_by_key(|edit| matches!(edit, Edit::Replace(..) | Edit::Remove(_)));
    let mut blanks = Vec::new();
    let mut replaced = FxHashMap::default();
    for edit in edits {
        match edit {
            Edit::SetInput(node, index, value) => builder.graph.set_input(node, index, value),
            Edit::Blank(phi, index) => blanks.push((phi, index)),
            Edit::InsertBefore(place, node) => builder.graph.insert_before(place, node),
            Edit::Replace(node, value) => {
                // A fold can look through a box and give a load that has gone.
                let value = replaced.get(&value).copied().unwrap_or(value);
                replaced.insert(node, value);
                builder.graph.replace(node, value);
            }
            Edit::Remove(node) => builder.graph.remove(node),
        }
    }
    blanks::fill(builder, &blanks);
}
