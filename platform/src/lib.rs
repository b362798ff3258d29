//! All that Fanjet asks of the operating system and the processor. No other crate names either.
//!
//! A folder of `system` or `processor` holds the bare facts and calls of one of them. The other modules are written
//! once, on top of those. So a port adds a folder with the same items, and chooses it in its parent's `mod.rs`.

#![warn(missing_docs)]

pub mod code;
pub mod fiber;
pub mod fork;
pub mod landing;
pub mod memory;
pub mod processor;
pub mod stack;
pub mod system;
