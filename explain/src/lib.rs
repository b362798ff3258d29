//! The record of what the optimizing tier decided in one run, and of what that cost.
//!
//! An engine fills a [`Record`]. This crate ranks its [`Finding`]s, and writes it as text, JSON, a web page or a
//! `.cpuprofile`. It knows nothing of the heap or the compiler: a record is plain data.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod comparison;
mod compilation;
mod cpuprofile;
mod findings;
mod html;
mod record;
mod saved;
mod source;
mod stacks;
mod text;

pub use comparison::Comparison;
pub use compilation::{
    Allocation, Block, Call, Choice, ChoiceKind, Compilation, Escape, EscapeKind, ListedLine, Listings,
    MegamorphicSite, Obstacle, Pass, Verdict,
};
pub use findings::{Finding, FindingKind, Scope};
pub use record::{Deopt, DeoptKind, Frame, Function, Path, Record, Tier, VERSION};
pub use saved::OpenError;
pub use source::{Place, SourceFile};
pub use stacks::{Package, Share, Site, SiteKind, Stack, Work};
