//! Generates JavaScript that gets hot and then changes, and compares Fanjet's tiers on it.
//!
//! What programs can hold is data: see `grammar/README.md`.

#![forbid(unsafe_code)]

mod compare;
mod generator;
mod grammar;
mod modes;
mod production;
mod program;
mod scope;
mod shrink;

pub use compare::{Engines, Finding, Symptom, Tally};
pub use generator::generate;
pub use program::Program;
