//! The reducers that know JavaScript.

mod boxing;
mod strings;
mod type_names;

pub use boxing::{Boxing, as_int32};
pub use strings::Strings;
pub use type_names::TypeNames;
