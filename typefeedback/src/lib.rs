//! Type feedback by AST id, and the oracle that a compiler asks.
//!
//! A front end lists its feedback sites in a [`SiteTable`]. An interpreter fills one [`FeedbackVector`] per function.
//! A compiler takes an [`Oracle`], an immutable snapshot of both, and asks it by [`AstId`].
//!
//! The crate knows nothing of a heap: shapes, functions and keys are opaque [`ShapeId`]s and [`Word`]s.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod call;
mod frequency;
mod ids;
mod operand;
mod oracle;
mod property;
mod sites;
mod vector;

pub use call::{CallSlot, CallTargets, MAX_CALL_TARGETS};
pub use frequency::CallFrequency;
pub use ids::{AstId, ShapeId, Word};
pub use operand::{JumpCounts, Misfits, OperandMisfits, OperandSlot, OperandTypes};
pub use oracle::{Answer, BuiltinLoad, CallCheck, Oracle, OracleHost, PrimitiveKind, Receivers};
pub use property::{CacheEntry, IcState, KeyFeedback, MAX_POLYMORPHISM, Observed, PropertySlot};
pub use sites::{DuplicateSite, Site, SiteKind, SiteTable, Slot, SlotFamily};
pub use vector::{FeedbackVector, WeakVisitor};
