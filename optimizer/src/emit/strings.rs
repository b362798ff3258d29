//! The characters of strings, and their atoms.

use fanjet_graph::{BranchHint, Condition, IntOp, Label, NodeId, Op, Rep};
use fanjet_runtime::layout;

use super::Site;
use crate::claims::Proved;
use crate::fields;
use crate::natives::FLAT_STRING;
use crate::speculation::Guess;
use crate::strings::{CHARACTER, INTERNED};

/// Where a string's code units are.
#[derive(Clone, Copy)]
pub(super) struct Units {
    pub data: NodeId,
    pub is_wide: NodeId,
}

impl Site<'_, '_, '_> {
    /// The code unit at `index`, after a guard that there is one.
    pub(super) fn code_unit(&mut self, string: Proved, index: NodeId) -> NodeId {
        let length = string.load(self.b, fields::STRING_LENGTH);
        self.require_below(index, length);
        self.code_unit_within(string, index)
    }

    /// Flattens `string` if it is a rope.
    pub(super) fn units(&mut self, string: Proved) -> Units {
        let state = self.states.before(self.b);
        let speculation = self.speculation(Guess::InBounds);
        let b = &mut *self.b;
        let inputs = [string.value, string.proof, state];
        let flat = b.add_speculative(Op::Custom(&FLAT_STRING, 0), Rep::Tagged, &inputs, speculation);
        let flat = Proved::always(b, flat);
        let data = flat.load(b, fields::STRING_DATA);
        Units { data, is_wide: fields::has_flag(b, fields::STRING_FLAGS, flat, layout::TWO_BYTE) }
    }

    pub(super) fn code_unit_within(&mut self, string: Proved, index: NodeId) -> NodeId {
        let Units { data, is_wide } = self.units(string);
        self.b.choose(
            is_wide,
            BranchHint::None,
            |b| b.load_element(fields::UTF16_UNIT, data, index),
            |b| b.load_element(fields::LATIN1_UNIT, data, index),
        )
    }

    /// CodePointAt, for an index that is in bounds.
    pub(super) fn code_point_within(&mut self, string: Proved, index: NodeId) -> NodeId {
        let length = string.load(self.b, fields::STRING_LENGTH);
        let Units { data, is_wide } = self.units(string);
        let b = &mut *self.b;
        let mut done = Label::default();
        let (wide, narrow) = b.branch(is_wide, BranchHint::None);
        b.resume(narrow);
        let byte = b.load_element(fields::LATIN1_UNIT, data, index);
        b.goto(&mut done, &[byte]);

        b.resume(wide);
        let unit = b.load_element(fields::UTF16_UNIT, data, index);
        let high_bits = b.int_with(IntOp::Sub, unit, 0xD800);
        let is_lead = b.compare_with(Condition::Below, high_bits, 0x400);
        b.goto_unless(is_lead, BranchHint::Unlikely, &mut done, &[unit]);
        let next = b.int_with(IntOp::Add, index, 1);
        let has_next = b.compare(Condition::Below, next, length);
        b.goto_unless(has_next, BranchHint::Likely, &mut done, &[unit]);
        let second = b.load_element(fields::UTF16_UNIT, data, next);
        let low_bits = b.int_with(IntOp::Sub, second, 0xDC00);
        let is_trail = b.compare_with(Condition::Below, low_bits, 0x400);
        b.goto_unless(is_trail, BranchHint::Likely, &mut done, &[unit]);
        let shifted = b.int_with(IntOp::ShiftLeft, high_bits, 10);
        let both = b.int(IntOp::Or, shifted, low_bits);
        // The mask changes nothing but the type.
        let offset = b.int_with(IntOp::And, both, 0xF_FFFF);
        let code_point = b.int_with(IntOp::Add, offset, 0x1_0000);
        b.goto(&mut done, &[code_point]);
        b.bind_value(done)
    }

    /// The string of one code unit, or of one code point.
    pub(super) fn unit_string(&mut self, unit: NodeId) -> NodeId {
        self.b.custom(&CHARACTER, 0, &[unit])
    }

    /// The atom with the text of `string`. Only a string that does not know it yet calls the runtime.
    pub(super) fn interned(&mut self, string: Proved) -> NodeId {
        self.b.custom(&INTERNED, 0, &[string.value])
    }
}
