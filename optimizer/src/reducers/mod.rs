//! The reducers that know JavaScript.

mod boxing;
mod strings;

pub use boxing::{Boxing, as_int32};
pub use strings::Strings;
