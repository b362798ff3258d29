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

use crate::{Op, Reducer};

/// The reducers that know `op`.
#[inline]
pub(crate) fn built_in(op: &Op) -> &'static [&'static dyn Reducer] {
    match op {
        Op::Int(_) => &[&integer::Integer],
        Op::Float(_) | Op::FloatUnary(_) => &[&float::Float],
        Op::Compare(_) | Op::Not | Op::HasType(_) => &[&comparison::Comparison],
        Op::Convert(_) => &[&conversion::Conversions],
        Op::Phi | Op::Select => &[&selection::Selection],
        Op::Guard | Op::Checked(_) => &[&checks::Checks],
        Op::Load(_) => &[&loads::Loads],
        _ => &[],
    }
}
