//! What Linux and macOS do alike.

pub(super) mod pages;
pub(super) mod process;
pub(super) mod thread;

/// A path is any bytes here.
pub use std::os::unix::ffi::OsStrExt;
