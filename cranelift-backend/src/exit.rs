//! What happens when a guard fails: the code has stored its live values, and they are handed to the client.

use fanjet_graph::{Exit, ExitDescription, ExitHandler, SpeculationId};

/// One guard's way out.
pub(crate) struct Way {
    pub speculation: SpeculationId,
    /// An index into the descriptions.
    pub state: usize,
}

/// The exits of one function.
pub(crate) struct ExitTable {
    pub handler: ExitHandler,
    /// Each with the number of its live values.
    pub descriptions: Vec<(ExitDescription, usize)>,
    pub ways: Vec<Way>,
}

/// The values stay in the exiting frame, where a conservative collector sees them.
///
/// # Safety
/// `live` points to the values of that way's description.
pub(crate) unsafe extern "C" fn leave(table: &ExitTable, way: u32, live: *const u64) -> u64 {
    let Way { speculation, state } = table.ways[way as usize];
    let (description, count) = &table.descriptions[state];
    // SAFETY: the caller's promise.
    (table.handler)(&Exit { description, speculation, live: unsafe { std::slice::from_raw_parts(live, *count) } })
}
