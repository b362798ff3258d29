//! `Temporal`, on the crate temporal_rs.
#![forbid(unsafe_code)]

use fanjet_runtime::Library;

/// The objects of `Temporal`.
pub const LIBRARY: Library = &[];
