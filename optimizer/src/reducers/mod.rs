//! The reducers that know JavaScript.

mod bigints;
mod boxing;
mod strings;

pub use bigints::BigInts;
pub use boxing::{Boxing, as_int32};
pub use strings::Strings;
