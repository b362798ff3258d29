//! Generates JavaScript that gets hot and then changes, and compares Fanjet's tiers on it.

#![forbid(unsafe_code)]

mod compare;
mod expressions;
mod generator;
mod idioms;
mod program;
mod statements;

pub use compare::{Engines, Finding, Tally};
pub use generator::generate;
pub use program::Program;
