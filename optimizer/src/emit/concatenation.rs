//! `+` on strings, and the conversions of template literals.

use fanjet_graph::{BranchHint, Condition, IntOp, NodeId, TypeBits};
use fanjet_runtime::JsString;
use fanjet_typefeedback::Slot;

use super::Site;
use super::arithmetic::Expected;
use crate::claims::{self, Proved};
use crate::natives::Native;
use crate::speculation::Guess;
use crate::strings::{CONCATENATION, PLAIN_PRIMITIVE, known_string};
use crate::types::{NUMBER, STRING};
use crate::{fields, natives};

impl Expected {
    pub(super) fn is_concatenation(self) -> bool {
        [self.left, self.right].contains(&STRING) && self.operands_within(PLAIN_PRIMITIVE)
    }
}

impl Site<'_, '_, '_> {
    /// `left + right`, where a concatenation is expected.
    pub(super) fn add_strings(&mut self, left: NodeId, right: NodeId, expected: Expected) -> NodeId {
        let left = self.require_text(left, expected.left);
        let right = self.require_text(right, expected.right);
        self.concatenate(left, right).value
    }

    /// Exits if the result is too long. The interpreter then throws.
    pub(super) fn concatenate(&mut self, left: Proved, right: Proved) -> Proved {
        for (one, other) in [(left, right), (right, left)] {
            if known_string(self.b, one.value).is_some_and(JsString::is_empty) {
                return other;
            }
        }
        let [left_length, right_length] = [left, right].map(|string| string.load(self.b, fields::STRING_LENGTH));
        let length = self.b.int(IntOp::Add, left_length, right_length);
        let limit = JsString::MAX_LENGTH.min(self.cx.vm().heap_limit());
        let fits = self.b.compare_with(Condition::Below, length, limit as u64 + 1);
        self.guard(fits, Guess::InBounds);
        let joined = self.b.custom(&CONCATENATION, 0, &[length, left.value, right.value]);
        Proved::always(self.b, joined)
    }

    /// ToString
    pub fn stringify(&mut self, value: NodeId, slot: Slot) -> NodeId {
        match self.expect(slot, value, value).map(|expected| expected.left) {
            Some(seen) if seen.is_within(PLAIN_PRIMITIVE) => self.require_text(value, seen).value,
            _ => self.call(&natives::TO_STRING, &[value]),
        }
    }

    /// ToString of a primitive that is expected to have one of the types `seen`.
    pub(super) fn require_text(&mut self, value: NodeId, seen: TypeBits) -> Proved {
        if seen == STRING {
            return self.require_string(value);
        }
        if seen.is_within(NUMBER) {
            self.require_type(value, NUMBER);
            let text = self.call(&natives::NUMBER_TO_STRING, &[value]);
            return Proved::always(self.b, text);
        }
        self.require_type(value, PLAIN_PRIMITIVE);
        let cx = self.cx;
        let is_string = self.b.has_type(value, STRING);
        let convert = |b: &mut fanjet_graph::Builder| natives::PRIMITIVE_TO_STRING.call(cx, b, &[value]);
        let text = self.b.choose(is_string, BranchHint::None, |_| value, convert);
        self.proved(&claims::STRING, text)
    }
}
