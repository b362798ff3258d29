//! The language-neutral reducers.

mod checks;
mod comparison;
mod conversion;
mod float;
mod integer;
mod loads;
mod selection;

use crate::Reducer;

pub(crate) const BUILT_IN: &[&dyn Reducer] = &[
    &integer::Integer,
    &float::Float,
    &comparison::Comparison,
    &conversion::Conversions,
    &selection::Selection,
    &checks::Checks,
    &loads::Loads,
];
