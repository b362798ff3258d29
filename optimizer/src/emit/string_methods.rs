//! The functions of `String` and of its prototype as inline code.

use fanjet_graph::{BranchHint, Builder, Condition, IntOp, Label, NodeId};
use fanjet_runtime::{StringIntrinsic, Value};

use super::Site;
use super::strings::Units;
use crate::speculation::Guess;
use crate::strings::{PLAIN_PRIMITIVE, SUBSTRING, known_string};
use crate::values::{JsGraph, JsValues};
use crate::{fields, types};

/// A longer prefix or suffix is compared by the runtime.
const MAX_INLINE_AFFIX: usize = 6;

impl Site<'_, '_, '_> {
    pub(super) fn string_method(
        &mut self,
        method: StringIntrinsic,
        this: NodeId,
        arguments: &[NodeId],
    ) -> Option<NodeId> {
        let undefined = self.b.undefined();
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(undefined);
        match method {
            StringIntrinsic::Constructor => self.string_of(*arguments.first()?),
            StringIntrinsic::FromCharCode | StringIntrinsic::FromCodePoint => self.character_of(method, arguments),
            StringIntrinsic::At
            | StringIntrinsic::CharAt
            | StringIntrinsic::CharCodeAt
            | StringIntrinsic::CodePointAt => self.character(method, this, argument(0)),
            StringIntrinsic::CharacterAt => self.character(method, argument(0), argument(1)),
            StringIntrinsic::Match => self.string_match(this, argument(0)),
            StringIntrinsic::Concat => self.concat(this, arguments),
            StringIntrinsic::StartsWith | StringIntrinsic::EndsWith => {
                self.has_affix(method, this, argument(0), argument(1))
            }
            StringIntrinsic::Slice | StringIntrinsic::Substr | StringIntrinsic::Substring => {
                self.part(method, this, argument(0), argument(1))
            }
            StringIntrinsic::ValueOf => self.attempt(method).then(|| self.require_string(this).value),
            StringIntrinsic::Iterator => self.attempt(method).then(|| {
                self.require_string(this);
                let shape = self.cx.vm().string_iterator_shape();
                let start = self.b.value(0);
                self.create_object(shape, &[this, start])
            }),
        }
    }

    /// `String(value)`. A call has no feedback on its arguments, so the guess is any primitive that it can be.
    fn string_of(&mut self, value: NodeId) -> Option<NodeId> {
        let expected = self.b.graph.ty(value).bits & PLAIN_PRIMITIVE;
        let may_fit = self.b.graph.can_be(value, expected) && self.attempt(StringIntrinsic::Constructor);
        may_fit.then(|| self.require_text(value, expected).value)
    }

    fn character_of(&mut self, method: StringIntrinsic, arguments: &[NodeId]) -> Option<NodeId> {
        let &[code] = arguments else { return None };
        if !self.attempt(method) {
            return None;
        }
        let mut code = self.require_int32(code);
        if method == StringIntrinsic::FromCharCode {
            code = self.b.int_with(IntOp::And, code, 0xFFFF);
        } else {
            let is_code_point = self.b.compare_with(Condition::Below, code, u64::from(char::MAX) + 1);
            self.guard(is_code_point, Guess::InBounds);
        }
        Some(self.unit_string(code))
    }

    /// An argument that is expected to be an integer, unless it is always `undefined`.
    fn integer_or(&mut self, argument: NodeId, default: NodeId) -> NodeId {
        if self.b.graph.is_always(argument, types::UNDEFINED) { default } else { self.require_int32(argument) }
    }

    /// The methods that read one character. Scanners read past the end once per input, so that is the second guess.
    fn character(&mut self, method: StringIntrinsic, string: NodeId, index: NodeId) -> Option<NodeId> {
        let stays_inside = self.attempt((method, Guess::InBounds));
        if !stays_inside && !self.attempt(method) {
            return None;
        }
        let string = self.require_string(string);
        let zero = self.b.int32(0);
        let mut index = self.integer_or(index, zero);
        let length = string.load(self.b, fields::STRING_LENGTH);
        if method == StringIntrinsic::At {
            index = counted_from_end(self.b, index, length);
        }
        let outside = match method {
            StringIntrinsic::CharCodeAt => Value::NAN,
            StringIntrinsic::CharAt => self.cx.vm().empty_string().into(),
            _ => Value::UNDEFINED,
        };
        let outside = (!stays_inside).then(|| self.b.value(outside));
        Some(self.bounded(index, length, outside, |emit| {
            let code = match method {
                StringIntrinsic::CodePointAt | StringIntrinsic::CharacterAt => emit.code_point_within(string, index),
                _ => emit.code_unit_within(string, index),
            };
            match method {
                StringIntrinsic::CharCodeAt | StringIntrinsic::CodePointAt => emit.b.boxed(code),
                _ => emit.unit_string(code),
            }
        }))
    }

    /// Compilers turn template literals into these calls, so the second guess is any primitive.
    fn concat(&mut self, this: NodeId, arguments: &[NodeId]) -> Option<NodeId> {
        let could_be = |types| arguments.iter().all(|&argument| self.b.graph.can_be(argument, types));
        let guesses: Vec<_> = [types::STRING, PLAIN_PRIMITIVE].into_iter().filter(|&types| could_be(types)).collect();
        let expected = guesses.into_iter().find(|&types| self.attempt((StringIntrinsic::Concat, types)))?;
        let mut result = self.require_string(this);
        for &argument in arguments {
            let piece = self.require_text(argument, expected & self.b.graph.ty(argument).bits);
            result = self.concatenate(result, piece);
        }
        Some(result.value)
    }

    /// `startsWith` and `endsWith`, for a short constant.
    fn has_affix(&mut self, method: StringIntrinsic, this: NodeId, affix: NodeId, position: NodeId) -> Option<NodeId> {
        let affix = known_string(self.b, affix).filter(|affix| affix.len() <= MAX_INLINE_AFFIX)?;
        let affix: Vec<u16> = affix.flat_chars()?.iter().collect();
        if !self.attempt(method) {
            return None;
        }
        let string = self.require_string(this);
        let length = string.load(self.b, fields::STRING_LENGTH);
        let is_prefix = method == StringIntrinsic::StartsWith;
        let default = if is_prefix { self.b.int32(0) } else { length };
        let position = self.integer_or(position, default);
        let Units { data, is_wide } = self.units(string);

        let b = &mut *self.b;
        let position = clamped(b, position, length);
        let room = if is_prefix { b.int(IntOp::Sub, length, position) } else { position };
        let start = if is_prefix { position } else { b.int_with(IntOp::Sub, position, affix.len() as i64) };
        let yes = b.boolean(true);
        let no = b.boolean(false);
        let mut done = Label::default();
        let is_too_short = b.compare_with(Condition::Less, room, affix.len() as u64);
        b.goto_if(is_too_short, BranchHint::None, &mut done, &[no]);
        let (wide, narrow) = b.branch(is_wide, BranchHint::None);
        for (path, field) in [(narrow, fields::LATIN1_UNIT), (wide, fields::UTF16_UNIT)] {
            b.resume(path);
            for (&expected, offset) in affix.iter().zip(0..) {
                let index = b.int_with(IntOp::Add, start, offset);
                let unit = b.load_element(field, data, index);
                let matches = b.is(unit, expected.into());
                b.goto_unless(matches, BranchHint::None, &mut done, &[no]);
            }
            b.goto(&mut done, &[yes]);
        }
        Some(b.bind_value(done))
    }

    /// `slice`, `substr` and `substring`.
    fn part(&mut self, method: StringIntrinsic, this: NodeId, first: NodeId, second: NodeId) -> Option<NodeId> {
        if !self.attempt(method) {
            return None;
        }
        let length = self.require_string(this).load(self.b, fields::STRING_LENGTH);
        let zero = self.b.int32(0);
        let first = self.integer_or(first, zero);
        let second = self.integer_or(second, length);
        let b = &mut *self.b;
        let relative = |b: &mut Builder, index| {
            let index = counted_from_end(b, index, length);
            clamped(b, index, length)
        };
        let (start, count) = match method {
            StringIntrinsic::Slice => {
                let start = relative(b, first);
                let end = relative(b, second);
                let distance = b.int(IntOp::Sub, end, start);
                (start, larger(b, distance, zero))
            }
            StringIntrinsic::Substr => {
                let start = relative(b, first);
                let rest = b.int(IntOp::Sub, length, start);
                (start, clamped(b, second, rest))
            }
            _ => {
                let [first, second] = [first, second].map(|index| clamped(b, index, length));
                let start = smaller(b, first, second);
                let end = larger(b, first, second);
                (start, b.int(IntOp::Sub, end, start))
            }
        };
        Some(b.custom(&SUBSTRING, 0, &[count, this, start]))
    }
}

fn smaller(b: &mut Builder, left: NodeId, right: NodeId) -> NodeId {
    let is_less = b.compare(Condition::Less, right, left);
    b.select(is_less, right, left)
}

fn larger(b: &mut Builder, left: NodeId, right: NodeId) -> NodeId {
    let is_less = b.compare(Condition::Less, left, right);
    b.select(is_less, right, left)
}

/// `index` brought within `0..=length`.
fn clamped(b: &mut Builder, index: NodeId, length: NodeId) -> NodeId {
    let zero = b.int32(0);
    let not_negative = larger(b, index, zero);
    smaller(b, not_negative, length)
}

/// `index`, or `length + index` if it is negative.
fn counted_from_end(b: &mut Builder, index: NodeId, length: NodeId) -> NodeId {
    let is_negative = b.compare_with(Condition::Less, index, 0);
    let from_end = b.int(IntOp::Add, length, index);
    b.select(is_negative, from_end, index)
}
