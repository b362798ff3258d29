//! Turns JavaScript bytecode and feedback into an optimized machine-level graph.
//!
//! A [`Task`] builds and inlines on the engine's thread, in short slices, because that reads the heap. Its other passes
//! run on any thread, and so can the back end that gets its graph.

#![deny(unsafe_code)]

mod bigints;
mod build;
mod choices;
mod claims;
mod compilation;
mod constants;
mod emit;
mod feedback;
mod fields;
mod frame;
mod heap;
mod known_cells;
mod language;
mod live_size;
mod lower;
mod naming;
mod natives;
mod outer_scopes;
mod passes;
mod pipeline;
mod program;
mod reducers;
mod request;
mod speculation;
mod strings;
mod task;
mod types;
mod values;

pub use bigints::BigIntRecipe;
pub use choices::{Choice, Chosen, Unfused};
pub use fanjet_heuristic::{Budgets, Mode as InliningMode};
pub use frame::Resume;
pub use heap::Held;
pub use naming::function as function_name;
pub use natives::operator as call_operator;
pub use passes::is_argument_recipe;
pub use request::{
    CodeStatus, CodeTables, EntryPoint, Inlined, MegamorphicSite, Observer, Optimized, Options, Report, Request,
};
pub use speculation::{Failures, Guess, Speculation};
pub use task::{Progress, Task};
