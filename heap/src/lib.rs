//! A generational collector that never moves a cell.
//!
//! Small cells are bump-allocated from the free runs of size-class blocks, and large ones come from the system
//! allocator. Marks are sticky: a marked cell is old, and a minor collection traces only from the roots and from the
//! old cells that the write barrier remembered. Roots may be any words, so stacks are scanned without maps.
//!
//! The crate does not know what a cell holds. Its client drains a [`Marker`] between [`Heap::begin_collection`] and
//! [`Heap::finish_collection`], alone or through [`mark_together`].

#![warn(missing_docs)]

mod arena;
mod block;
mod cell;
mod heap;
mod helpers;
mod large;
mod marker;
mod parallel;
mod policy;
mod size_class;
#[cfg(test)]
mod tests;

pub use cell::{CellPtr, Header, NEEDS_BARRIER};
pub use heap::{Heap, Run};
pub use marker::Marker;
pub use parallel::{HelpReport, Worker, mark_together};
pub use policy::{Collection, HeapStats};
pub use size_class::{MAX_SMALL_SIZE, SizeClass};
