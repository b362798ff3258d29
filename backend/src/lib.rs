//! What all back ends have in common: the [`Backend`] trait, the [`NativeCode`] that they give, and its [`ExitTable`].
//!
//! A back end takes a graph with no operator that its client has to lower: no allocation, barrier, type test, proof,
//! call, catch, unwind or custom operator.

#![warn(missing_docs)]

mod code;
mod exits;
mod slots;

pub use code::NativeCode;
pub use exits::{ExitTable, Location, WayOut};
use fanjet_graph::{ExitHandler, Graph, Origin};
pub use slots::{SlotStore, Slots};

/// Turns machine-level graphs into native code. Any number of threads may use one at once.
pub trait Backend: Sync {
    /// For people to read.
    fn name(&self) -> &'static str;

    /// Whether it compiles in about the time that a graph takes to build.
    fn is_quick(&self) -> bool;

    /// The most live nodes that it is worth its time for, if that grows faster than the graph. It compiles a larger
    /// graph too, but a client that has another back end does better with that.
    fn max_nodes(&self) -> usize {
        usize::MAX
    }

    /// Whether it has globals that the end of the process destroys. No compilation may be running then.
    fn has_exit_handlers(&self) -> bool;

    /// Compiles `graph` for this process. A failed guard calls `handler`.
    fn compile(&self, graph: &Graph, hints: Hints, handler: ExitHandler) -> Result<NativeCode, Error>;

    /// Compiles `graph` for reading.
    fn text(&self, graph: &Graph, hints: Hints, form: Form) -> Result<String, Error>;

    /// Compiles `graph` for a tool that shows code beside its source. By default no line has an origin.
    fn listing(&self, graph: &Graph, hints: Hints) -> Result<Listing, Error> {
        let lines = |text: String| text.lines().map(|line| (line.to_owned(), None)).collect();
        Ok(Listing {
            ir: lines(self.text(graph, hints, Form::Ir)?),
            assembly: lines(self.text(graph, hints, Form::Assembly)?),
        })
    }
}

/// What a client knows of a graph. A back end may ignore it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    /// Whether to try to vectorize, which is worth its time only for loops without exits.
    pub vectorize: bool,
}

/// What [`Backend::text`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The back end's own IR, the same on any processor of this family.
    Ir,
    /// The instructions for this processor.
    Assembly,
}

/// One function's instructions, each line with the origin of the node that it was made for, if that is known.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The back end's IR, after its passes.
    pub ir: Vec<(String, Option<Origin>)>,
    /// The assembly.
    pub assembly: Vec<(String, Option<Origin>)>,
}

/// Why there is no code.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The graph has an operator that only its client can lower.
    #[error("the operator {0} is not a machine operator")]
    NotLowered(String),
    /// The code generator failed.
    #[error("{backend}: {message}")]
    Refused {
        /// Its name.
        backend: &'static str,
        /// What it said.
        message: String,
    },
    /// The region for code is at its limit, or the system refused to give or publish its pages.
    #[error("no pages for code: {0}")]
    Memory(#[from] std::io::Error),
}
