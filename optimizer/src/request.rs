//! What the optimizer is asked, and what it answers.

use std::cell::Cell;
use std::sync::Arc;

use fanjet_bytecode::Liveness;
use fanjet_graph::passes::EscapeReport;
use fanjet_graph::{Graph, Origin, Printer};
use fanjet_heuristic::{Budgets, Mode};
use fanjet_inliner::Decision;
use fanjet_runtime::{FeedbackCell, Function, ShapeId, Value, Watchpoint};

use crate::{Choice, Failures, Speculation};

/// What the optimizer may do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// How eagerly to inline.
    pub inlining: Mode,
    /// Within which limits.
    pub budgets: Budgets,
    /// Whether closures that are not constants are inlined.
    pub inline_closures: bool,
    /// Whether an inlined callee gets the feedback of its own path of calls. V8's budgets never use that.
    pub calling_contexts: bool,
    /// Whether allocations are removed.
    pub escape_analysis: bool,
    /// Whether code that never ran becomes an exit, rather than generic code.
    pub exit_where_never_ran: bool,
    /// Whether the code spends its [`CodeStatus::fuel`], and returns to the engine when that has run out.
    pub spends_fuel: bool,
    /// For testing: takes about one in this many exits that need not be taken.
    pub needless_exit_period: Option<u32>,
    /// Whether the graph is verified after every pass, and a compilation that fails is a panic.
    pub verify: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            inlining: Mode::General,
            budgets: Budgets::FANJET,
            inline_closures: true,
            calling_contexts: true,
            escape_analysis: true,
            exit_where_never_ran: true,
            spends_fuel: false,
            needless_exit_period: None,
            verify: cfg!(debug_assertions),
        }
    }
}

/// Where the code is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntryPoint {
    /// By a call, as an [`Entry`](fanjet_runtime::Entry).
    Call,
    /// At this instruction, with the engine and the registers of an interpreter frame.
    Middle(u32),
}

/// What running code and the engine tell each other.
#[derive(Debug, Default)]
#[repr(C)]
pub struct CodeStatus {
    /// Counts towards the next needless exit.
    pub(crate) exit_counter: Cell<u32>,
    /// How much more work, in nodes, the code does before it asks to be compiled better.
    pub fuel: Cell<i32>,
    /// Set when an assumption of the code breaks. The code then exits as soon as a call returns to it.
    pub invalidated: Cell<bool>,
}

impl CodeStatus {
    /// The address that the code has.
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self).expose_provenance()
    }
}

/// Sees the graph after each pass, with that pass's name.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str, &Printer);

/// One function to compile.
pub struct Request {
    /// The function. The code is for all closures of this cell.
    pub cell: FeedbackCell,
    /// Where it is entered.
    pub entry: EntryPoint,
    /// What may be done.
    pub options: Options,
    /// The guesses that earlier code of this function got wrong.
    pub failures: Failures,
    /// The address of the code's [`CodeStatus`]. The code keeps it, and puts it in its frame records.
    pub status_address: usize,
    /// Whether to leave out the passes that repay their time only in hot code.
    pub is_lean: bool,
    /// Whether an [`Observer`] is to see each pass.
    pub is_observed: bool,
}

/// One copy of a function's body. Its index is the `inlining` of origins and frame states; the first is the root.
#[derive(Clone, Debug)]
pub struct Inlined {
    /// The function, by the cell whose feedback it was built from. An exit's frames add to that feedback.
    pub cell: FeedbackCell,
    /// The call that it replaced.
    pub call: Option<Origin>,
    /// Says which registers its frame states hold.
    pub liveness: Arc<Liveness>,
}

/// A property access that has seen too many shapes to specialize.
#[derive(Clone, Debug)]
pub struct MegamorphicSite {
    /// Where it is.
    pub origin: Origin,
    /// The shapes that the stub cache knows for its name.
    pub shapes: Vec<ShapeId>,
}

/// The decisions that were made.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// A verdict for each call.
    pub calls: Vec<Decision>,
    /// The allocations that were removed, and where the others escape.
    pub allocations: EscapeReport,
    /// The accesses that stay generic.
    pub megamorphic: Vec<MegamorphicSite>,
    /// What became of chains of array methods, and of `await`s.
    pub choices: Vec<Choice>,
    /// Whether the graph is lean, and has a frequent call that larger budgets or a sample might inline.
    pub is_provisional: bool,
}

/// A function that is ready for a back end.
#[derive(Debug)]
pub struct Optimized {
    /// The machine-level graph.
    pub graph: Graph,
    /// Whether it has a loop that a vectorizer could help.
    pub has_vector_loop: bool,
    /// What its code will need.
    pub tables: CodeTables,
    /// Why it is as it is.
    pub report: Report,
}

/// What the engine needs in order to leave a function's code, walk its frames and keep it valid.
#[derive(Debug)]
pub struct CodeTables {
    /// Whether the code links a frame record, which an exit has to unlink.
    pub links_frame: bool,
    /// The stack that it and the frames of its deepest exit can take. Code for a call tests for that itself.
    pub stack_bytes: usize,
    /// The function bodies in it.
    pub inlined: Vec<Inlined>,
    /// Its guesses, by id.
    pub speculations: Vec<Speculation>,
    /// Its calls, by the site index of its frame record.
    pub call_sites: Vec<Origin>,
    /// It is valid while all of these are intact.
    pub watchpoints: Vec<Watchpoint>,
    /// The cells that it refers to, which must live as long as it does.
    pub constants: Vec<Value>,
    /// Likewise, the shapes.
    pub shapes: Vec<ShapeId>,
    /// Closures that it calls without inlining them, and that would gain from code of their own.
    pub worth_specializing: Vec<Function>,
}
