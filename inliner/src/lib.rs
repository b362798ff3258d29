//! Finds a call's target and splices the callee into the caller's graph.
//!
//! The [`Inliner`] has the mechanics. A [`Policy`] decides what is worth inlining, and a [`Program`] says what
//! functions there are and builds their graphs.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod candidate;
mod dispatch;
mod inliner;
mod program;
mod remains;
mod target;
mod verdict;

pub use candidate::{Candidate, Policy, Unlocks};
pub use inliner::{Decision, Inliner, Instance};
pub use program::{CallSite, Callee, ConstantFunction, FunctionSummary, Program};
pub use target::{Evidence, Target};
pub use verdict::{Acceptance, Refusal, Verdict};
