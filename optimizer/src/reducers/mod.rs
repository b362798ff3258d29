//! The reducers that know JavaScript.

mod boxing;

pub use boxing::{Boxing, as_int32};
