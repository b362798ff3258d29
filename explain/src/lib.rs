//! The record of what the optimizing tier decided in one run, and of what that cost.
//!
//! An engine fills a [`Record`]. This crate ranks its [`Finding`]s, and writes it as text, JSON or a web page. It knows
//! nothing of the heap or the compiler: a record is plain data.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod compilation;
mod findings;
mod html;
mod record;
mod source;
mod text;

pub use compilation::{
    Allocation, Block, Call, Choice, ChoiceKind, Compilation, Escape, EscapeKind, ListedLine, Listings,
    MegamorphicSite, Obstacle, Pass, Verdict,
};
pub use findings::{Finding, FindingKind};
pub use record::{Deopt, DeoptKind, Frame, Function, Path, Record, Tier, VERSION};
pub use source::{Place, SourceFile};
