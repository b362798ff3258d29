//! The language-neutral reducers.
//!
//! A reducer looks only at a node, its inputs and their types. By the verifier's rule on types, those hold wherever the
//! node is used, so a fold is right for all the users that share it. What holds on one path is for the redundancy pass.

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
