//! `Intl` (ECMA-402), on ICU4X.
#![forbid(unsafe_code)]

use fanjet_runtime::Library;

/// The objects of `Intl`, and the standard methods that depend on a locale.
pub const LIBRARY: Library = &[];
