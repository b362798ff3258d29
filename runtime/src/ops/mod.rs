//! The language's conversions, operators and iteration, in their generic forms.

mod arithmetic;
mod compare;
mod convert;
mod iteration;
pub mod math;
mod number;

pub use self::arithmetic::{binary, unary};
pub use self::compare::compare;
pub use self::convert::{Hint, MAX_SAFE_INTEGER};
pub use self::iteration::IteratorRecord;
pub(crate) use self::number::NumberStrings;
pub use self::number::{
    decimal_prefix, digits_to_number, f16_to_f64, f64_to_f16, power, remainder, string_to_bigint, string_to_number,
    to_int32,
};
