//! The reducers that know JavaScript.

mod bigints;
mod boxing;

pub use bigints::BigInts;
pub use boxing::{Boxing, as_int32};
