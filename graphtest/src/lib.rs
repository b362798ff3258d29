//! Tests the graph crate and the back ends with no JavaScript.
//!
//! A seed gives a random graph in a [toy language](language). An interpreter runs it as it was written, and again after
//! each pass. The calls that it makes, the heap that they see, and its result or exit must stay the same. The code of
//! both back ends is then held to the same runs.

mod check;
mod generator;
mod interpreter;
pub mod language;
#[cfg(feature = "native")]
mod native;
mod pass;
mod world;

pub use check::{Finding, Tally, check, optimized_graph};
pub use interpreter::run as interpret;
pub use pass::Pass;
pub use world::{Run, World};
