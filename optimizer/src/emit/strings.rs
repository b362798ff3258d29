//! The characters of strings.

use fanjet_graph::{BranchHint, Condition, NodeId, Op, Rep};
use fanjet_runtime::layout;

use super::Site;
use crate::claims::Proved;
use crate::natives::{FLAT_STRING, Native};
use crate::speculation::Guess;
use crate::{fields, natives};

impl Site<'_, '_, '_> {
    /// The code unit at `index`, after a guard that there is one.
    pub(super) fn code_unit(&mut self, string: Proved, index: NodeId) -> NodeId {
        let length = string.load(self.b, fields::STRING_LENGTH);
        self.require_below(index, length);
        self.code_unit_within(string, index)
    }

    pub(super) fn code_unit_within(&mut self, string: Proved, index: NodeId) -> NodeId {
        let state = self.states.before(self.b);
        let speculation = self.speculation(Guess::InBounds);
        let b = &mut *self.b;
        let inputs = [string.value, string.proof, state];
        let flat = b.add_speculative(Op::Custom(&FLAT_STRING, 0), Rep::Tagged, &inputs, speculation);
        let flat = Proved::always(b, flat);
        let data = flat.load(b, fields::STRING_DATA);
        let is_wide = fields::has_flag(b, fields::STRING_FLAGS, flat, layout::TWO_BYTE);
        b.choose(
            is_wide,
            BranchHint::None,
            |b| b.load_element(fields::UTF16_UNIT, data, index),
            |b| b.load_element(fields::LATIN1_UNIT, data, index),
        )
    }

    /// The string of one code unit.
    pub(super) fn unit_string(&mut self, unit: NodeId) -> NodeId {
        let cx = self.cx;
        let b = &mut *self.b;
        let vm = b.parameter(0);
        let is_latin1 = b.compare_with(Condition::Below, unit, 256);
        b.choose(
            is_latin1,
            BranchHint::Likely,
            |b| b.load_element(fields::SINGLE_CHARACTERS, vm, unit),
            |b| natives::UNIT_STRING.call(cx, b, &[unit]),
        )
    }
}
