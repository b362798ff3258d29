//! Comparisons and tests. Each gives a bit.

use fanjet_bytecode::{CompareOp, Test};
use fanjet_graph::{BranchHint, Condition, IntOp, Label, NodeId, TypeBits};
use fanjet_runtime::abi::RuntimeCall;
use fanjet_runtime::{Value, layout};
use fanjet_typefeedback::Slot;

use super::Site;
use super::arithmetic::Expected;
use crate::strings::{COMPARABLE, STRING_ORDER, known_string};
use crate::types::{self, BOOLEAN, IDENTITY, INT32, NULLISH, NUMBER, OBJECT, ODDBALL, STRING};
use crate::values::{JsGraph, JsValues};
use crate::{claims, fields, natives};

impl Site<'_, '_, '_> {
    pub fn test(&mut self, test: Test, value: NodeId) -> NodeId {
        let types = match test {
            Test::Truthy => return self.b.truthy(value),
            Test::Undefined => types::UNDEFINED,
            Test::Null => types::NULL,
            Test::Nullish => NULLISH,
            Test::Hole => types::HOLE,
            Test::Object => OBJECT,
            Test::Callable => types::CALLABLE,
            Test::TypeofObject => types::UNCALLABLE | types::NULL,
            Test::Number => NUMBER,
            Test::String => STRING,
            Test::Boolean => BOOLEAN,
            Test::Symbol => types::SYMBOL,
            Test::BigInt => types::BIGINT,
        };
        self.b.has_type(value, types)
    }

    /// Whether `left op right` is `when`.
    pub fn compare(&mut self, op: CompareOp, when: bool, left: NodeId, right: NodeId, slot: Slot) -> NodeId {
        let expected = self.expect(slot, left, right);
        let of_bigints = expected.and_then(|expected| self.compare_bigints(op, [left, right], expected, slot));
        let outcome = match op {
            _ if of_bigints.is_some() => of_bigints,
            CompareOp::StrictEqual => Some(self.strictly_equal(left, right, expected)),
            CompareOp::Equal => expected.and_then(|expected| self.loosely_equal(left, right, expected)),
            _ => expected.and_then(|expected| self.ordered(op, left, right, expected)),
        };
        match outcome {
            Some(outcome) => {
                if when {
                    outcome
                } else {
                    self.b.not(outcome)
                }
            }
            None => {
                let op = self.b.int32(op as i32);
                let when = self.b.int32(when.into());
                let result = self.call(&natives::COMPARE, &[left, right, op, when]);
                self.b.is_value(result, Value::TRUE)
            }
        }
    }

    fn numbers(&mut self, condition: Condition, left: (NodeId, TypeBits), right: (NodeId, TypeBits)) -> NodeId {
        let are_integers = left.1 | right.1 == INT32;
        let [a, b] =
            [left, right].map(
                |(value, seen)| if are_integers { self.require_int32(value) } else { self.require_number(value, seen) },
            );
        self.b.compare(condition, a, b)
    }

    fn ordered(&mut self, op: CompareOp, left: NodeId, right: NodeId, expected: Expected) -> Option<NodeId> {
        let condition =
            if matches!(op, CompareOp::Less | CompareOp::Greater) { Condition::Less } else { Condition::LessOrEqual };
        let mut sides = [(left, expected.left), (right, expected.right)];
        if matches!(op, CompareOp::Greater | CompareOp::GreaterEqual) {
            sides.reverse();
        }
        if expected.operands_within(STRING) {
            for &(string, _) in &sides {
                self.require_type(string, STRING);
            }
            let order = self.b.custom(&STRING_ORDER, 0, &sides.map(|(string, _)| string));
            return Some(self.b.compare_with(condition, order, 0));
        }
        expected.operands_within(NUMBER | ODDBALL).then(|| self.numbers(condition, sides[0], sides[1]))
    }

    fn loosely_equal(&mut self, left: NodeId, right: NodeId, expected: Expected) -> Option<NodeId> {
        if expected.operands_within(NUMBER | BOOLEAN) && !expected.operands_within(BOOLEAN) {
            let [a, b] = [(left, expected.left), (right, expected.right)].map(|(value, seen)| {
                self.require_type(value, seen | NUMBER);
                (value, seen)
            });
            return Some(self.numbers(Condition::Equal, a, b));
        }
        let kind =
            [STRING, BOOLEAN, OBJECT, OBJECT | NULLISH].into_iter().find(|&kind| expected.operands_within(kind))?;
        for value in [left, right] {
            self.require_type(value, kind);
        }
        if kind == STRING {
            return Some(self.strings_equal(left, right));
        }
        let same = self.b.compare(Condition::Equal, left, right);
        if !kind.overlaps(NULLISH) {
            return Some(same);
        }
        let [a, b] = [left, right].map(|value| self.b.has_type(value, NULLISH));
        let both_nullish = self.b.int(IntOp::And, a, b);
        Some(self.b.int(IntOp::Or, same, both_nullish))
    }

    pub(super) fn strictly_equal(&mut self, left: NodeId, right: NodeId, expected: Option<Expected>) -> NodeId {
        let graph = &*self.b.graph;
        if graph.is_always(left, IDENTITY) || graph.is_always(right, IDENTITY) {
            return self.b.compare(Condition::Equal, left, right);
        }
        match expected {
            Some(expected) if expected.operands_within(NUMBER) => {
                self.numbers(Condition::Equal, (left, expected.left), (right, expected.right))
            }
            Some(expected) if expected.operands_within(STRING) => {
                for string in [left, right] {
                    self.require_type(string, STRING);
                }
                self.strings_equal(left, right)
            }
            Some(expected) if expected.left.is_within(IDENTITY) || expected.right.is_within(IDENTITY) => {
                let (value, seen) =
                    if expected.right.is_within(IDENTITY) { (right, expected.right) } else { (left, expected.left) };
                self.require_type(value, seen);
                self.b.compare(Condition::Equal, left, right)
            }
            _ => self.equals_literal(left, right, false).unwrap_or_else(|| self.anything_equal(left, right)),
        }
    }

    /// Strict equality, if one side is a short constant string. The cases of a `switch` share the other's stand-in.
    fn equals_literal(&mut self, left: NodeId, right: NodeId, are_strings: bool) -> Option<NodeId> {
        let (literal, value) = match known_string(self.b, right) {
            Some(literal) => (literal, left),
            None => (known_string(self.b, left)?, right),
        };
        if literal.len() > layout::MAX_COMPARED_ATOM {
            return None;
        }
        if literal.is_empty() && are_strings {
            let length = self.proved(&claims::STRING, value).load(self.b, fields::STRING_LENGTH);
            return Some(self.b.is(length, 0));
        }
        let atom = literal.intern(&mut self.cx.vm());
        let stand_in = self.b.custom(&COMPARABLE, are_strings.into(), &[value]);
        Some(self.b.is_value(stand_in, atom.into()))
    }

    /// Two different strings that are both interned differ in their characters.
    fn strings_equal(&mut self, left: NodeId, right: NodeId) -> NodeId {
        if let Some(is_equal) = self.equals_literal(left, right, true) {
            return is_equal;
        }
        let strings = [left, right].map(|string| self.proved(&claims::STRING, string));
        let b = &mut *self.b;
        let yes = b.boolean(true);
        let no = b.boolean(false);
        let mut done = Label::default();
        let same = b.compare(Condition::Equal, left, right);
        b.goto_if(same, BranchHint::None, &mut done, &[yes]);
        let [first, second] = strings.map(|string| fields::has_flag(b, fields::STRING_FLAGS, string, layout::ATOM));
        let are_atoms = b.int(IntOp::And, first, second);
        b.goto_if(are_atoms, BranchHint::None, &mut done, &[no]);
        let [first, second] = strings.map(|string| string.load(b, fields::STRING_LENGTH));
        let same_length = b.compare(Condition::Equal, first, second);
        b.goto_unless(same_length, BranchHint::None, &mut done, &[no]);
        self.equal_by_runtime(&natives::STRINGS_EQUAL, left, right, done)
    }

    fn anything_equal(&mut self, left: NodeId, right: NodeId) -> NodeId {
        let b = &mut *self.b;
        let mut done = Label::default();
        let mut not_numbers = Label::default();
        for value in [left, right] {
            let is_number = b.has_type(value, NUMBER);
            b.goto_unless(is_number, BranchHint::None, &mut not_numbers, &[]);
        }
        let [first, second] = [left, right].map(|value| b.unbox_number(value));
        let same_number = b.compare(Condition::Equal, first, second);
        b.goto(&mut done, &[same_number]);

        b.bind(not_numbers);
        let yes = b.boolean(true);
        let no = b.boolean(false);
        let same = b.compare(Condition::Equal, left, right);
        b.goto_if(same, BranchHint::None, &mut done, &[yes]);
        for value in [right, left] {
            let has_contents = b.has_type(value, STRING | types::BIGINT);
            b.goto_unless(has_contents, BranchHint::None, &mut done, &[no]);
        }
        self.equal_by_runtime(&natives::STRICTLY_EQUALS, left, right, done)
    }

    fn equal_by_runtime(&mut self, test: &'static RuntimeCall, left: NodeId, right: NodeId, mut done: Label) -> NodeId {
        let answer = self.call(test, &[left, right]);
        let answer = self.b.is_not(answer, 0);
        self.b.goto(&mut done, &[answer]);
        self.b.bind_value(done)
    }
}
