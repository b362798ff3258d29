//! Fanjet's JavaScript standard library.
#![forbid(unsafe_code)]

mod async_iterator;
mod generator;
mod promise;

use fanjet_runtime::Library;

/// Every standard object.
pub const LIBRARY: Library = &[async_iterator::DEFINITIONS, generator::DEFINITIONS, promise::DEFINITIONS];
