//! A sea-of-nodes graph and optimization passes for languages with closures.
//!
//! Pure nodes float: only their value edges order them. A node with an effect is *fixed*: one edge, to the fixed node
//! before it, carries both effect and control. The [`Builder`] alone threads that edge.
//!
//! The crate knows calls, closures, frame states, guards, memory and machine operations. A client adds its own
//! [`Operator`]s and answers questions about its runtime through [`Language`].

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod builder;
mod cfg;
mod control;
mod edges;
mod exit_states;
mod exits;
mod graph;
mod hints;
mod keep_alive;
mod language;
mod machine;
mod memory;
mod node;
mod numbering;
mod op;
mod parse;
pub mod passes;
mod print;
mod proof;
mod reducer;
mod reducers;
mod schedule;
mod shorthand;
mod switch;
mod typer;
mod verifier;

pub use builder::{Builder, Edge, Label, LoopHeader};
pub use cfg::{Block, BlockId, Cfg, Loop};
pub use exit_states::{ExitStates, StateId};
pub use exits::{Exit, ExitDescription, ExitHandler, FrameDescription, ObjectDescription, ValueSource};
pub use graph::Graph;
pub use hints::{AgreedField, FieldAt, agreed_field_at, likely_field, likely_field_at, likely_value};
pub use keep_alive::{KeepAlive, Kept};
pub use language::{Language, PlainLanguage};
pub use machine::{Condition, Conversion, FloatOp, FloatUnary, IntOp, float_remainder, wrap_to_int32};
pub use memory::{Field, FieldFlags, Layout, LayoutId, Region, Regions, Storage};
pub use node::{NodeId, Origin, Rep, SpeculationId};
pub use op::{BranchHint, CallInfo, FrameInfo, Op, Operator, Traits};
pub use parse::{ParseError, Vocabulary, parse};
pub use print::Printer;
pub use proof::Claim;
pub use reducer::{Reducer, Reduction, reduce};
pub use schedule::Schedule;
pub use typer::{Type, TypeBits};
pub use verifier::{VerifyError, verify};
