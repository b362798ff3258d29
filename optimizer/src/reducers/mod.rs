//! The reducers that know JavaScript.

mod bigints;
mod boxing;
mod strings;
mod type_names;

pub use bigints::BigInts;
pub use boxing::{Boxing, as_int32};
pub use strings::Strings;
pub use type_names::TypeNames;
