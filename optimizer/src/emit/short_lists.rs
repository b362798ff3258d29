//! Arrays and `arguments` objects that this graph makes, and whose length it has followed to the current place.
//!
//! The length is then a constant, behind a guard that escape analysis folds. So a loop over the list can be unrolled,
//! and an array can grow into buffers that are plain memory too.

use fanjet_graph::{Condition, IntOp, NodeId, Op, agreed_field_at, likely_field, likely_value};
use fanjet_runtime::{CellKind, PropertyKey, Value, layout};

use super::Site;
use super::allocation::{element_kind, new_elements};
use super::lists::MAX_KNOWN_LENGTH;
use crate::claims::Proved;
use crate::fields;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};

/// The capacities that a short array grows through. The last bounds its length.
const CAPACITIES: [usize; 3] = [3, 7, 11];

/// What a guess about such a list rests on.
const EVIDENCE: &str = "the length of a new list";

/// What a list probably holds at the current place.
#[derive(Clone, Copy)]
pub struct ShortList {
    pub length: usize,
    /// An allocation, or the constant for none.
    buffer: NodeId,
    capacity: usize,
}

impl Site<'_, '_, '_> {
    pub fn short_list(&self, list: NodeId) -> Option<ShortList> {
        let graph = &*self.b.graph;
        let object = likely_value(graph, list);
        graph.constant(graph.initial_value(object, &fields::ARRAY_LENGTH)?)?;
        let kind = graph.constant(graph.initial_value(object, &fields::KIND)?)?;
        let is_arguments = kind == CellKind::Arguments as u64;
        if !is_arguments && kind != CellKind::Array as u64 {
            return None;
        }
        let place = self.b.last_fixed()?;
        let length = agreed_field_at(graph, object, &fields::ARRAY_LENGTH, place)?;
        // An array is passed to a call, or made empty for a closure, in order to be filled.
        let is_held = |&user: &NodeId| {
            graph.op(user).allocates().is_some()
                || matches!(graph.op(user), Op::Store(_) | Op::StoreElement(_) if graph.input(user, 0) != object)
        };
        let is_empty = graph.constant(length.value) == Some(0);
        let is_for_filling = is_empty && length.follows_call && graph.uses(object).iter().any(is_held);
        if !is_arguments && (length.was_passed_on || is_for_filling) {
            return None;
        }
        let length = graph.constant(length.value)? as usize;
        let buffer = agreed_field_at(graph, object, &fields::ARRAY_ELEMENTS, place)?.value;
        let capacity = match graph.op(buffer).allocates() {
            Some(id) => (graph.layout(id).size as usize - layout::ELEMENTS_VALUES) / size_of::<Value>(),
            None if graph.known_value(buffer) == Some(Value::HOLE) => 0,
            None => return None,
        };
        (length <= capacity.min(MAX_KNOWN_LENGTH)).then_some(ShortList { length, buffer, capacity })
    }

    pub(super) fn require_same(&mut self, actual: NodeId, expected: NodeId) {
        let is_same = self.b.compare(Condition::Equal, actual, expected);
        self.guard(is_same, Guess::InBounds);
    }

    /// The buffer of a list, as the node that made it if the list has grown since it was made.
    pub(super) fn likely_buffer(&mut self, list: Proved) -> NodeId {
        let buffer = list.load(self.b, fields::ARRAY_ELEMENTS);
        match self.short_list(list.value) {
            Some(short) if likely_value(self.b.graph, buffer) != short.buffer && self.attempt(EVIDENCE) => {
                self.require_same(buffer, short.buffer);
                short.buffer
            }
            _ => buffer,
        }
    }

    /// `length`, which has been loaded from `list`, as a constant if the list is short.
    pub(super) fn pin_short_length(&mut self, list: NodeId, length: NodeId) -> Option<NodeId> {
        let short = self.short_list(list)?;
        if !self.attempt(EVIDENCE) {
            return None;
        }
        let expected = self.b.int32(short.length as i32);
        let expected =
            if self.b.graph.rep(length) == self.b.graph.rep(expected) { expected } else { self.b.boxed(expected) };
        self.require_same(length, expected);
        Some(expected)
    }

    /// Stores `values` in a short array with fast elements, from `start` or else from its end. Nothing may show through
    /// its holes. Gives the new length.
    pub(super) fn store_in_short_array(
        &mut self,
        array: Proved,
        start: Option<usize>,
        values: &[NodeId],
    ) -> Option<NodeId> {
        let short = self.short_list(array.value)?;
        let start = start.unwrap_or(short.length);
        let end = start + values.len();
        let capacity =
            if end <= short.capacity { short.capacity } else { *CAPACITIES.iter().find(|&&it| end <= it)? };
        if start > short.length || !self.attempt(EVIDENCE) {
            return None;
        }
        let old_length = self.b.int32(short.length as i32);
        let old_capacity = self.b.int32(short.capacity as i32);
        for (field, expected) in [
            (fields::ARRAY_LENGTH, old_length),
            (fields::ARRAY_CAPACITY, old_capacity),
            (fields::ARRAY_ELEMENTS, short.buffer),
        ] {
            let actual = array.load(self.b, field);
            self.require_same(actual, expected);
        }

        let mut flags = array.load(self.b, fields::FLAGS);
        for &value in values {
            let needed = element_kind(self.b, value);
            flags = self.b.int(IntOp::Or, flags, needed);
        }
        self.b.store(fields::FLAGS, array.value, flags);
        if capacity == short.capacity {
            for (&value, index) in values.iter().zip(start as u32..) {
                self.b.store(fields::ELEMENT.at(index), short.buffer, value);
                self.barrier(array.value, value, short.buffer);
            }
        } else {
            self.move_to_larger_buffer(array.value, short, start, values, capacity);
        }
        let length = self.b.int32(end.max(short.length) as i32);
        if end > short.length {
            self.b.store(fields::ARRAY_LENGTH, array.value, length);
        }
        Some(length)
    }

    /// Gives `array` a buffer with its first `kept` elements, and then `values`.
    fn move_to_larger_buffer(
        &mut self,
        array: NodeId,
        old: ShortList,
        kept: usize,
        values: &[NodeId],
        capacity: usize,
    ) {
        let b = &mut *self.b;
        let mut all: Vec<NodeId> =
            (0..kept as u32).map(|index| b.load(fields::ELEMENT.at(index), old.buffer)).collect();
        all.extend(values);
        all.resize(capacity, b.value(Value::HOLE));
        let buffer = new_elements(b, &all);
        if old.capacity > 0 {
            let abandoned = b.int32(layout::ABANDONED.into());
            b.store(fields::FLAGS, old.buffer, abandoned);
        }
        let capacity = b.int32(capacity as i32);
        b.store(fields::ARRAY_ELEMENTS, array, buffer);
        b.store(fields::ARRAY_CAPACITY, array, capacity);
        b.barrier(array, buffer, buffer);
    }

    /// `indexOf`, or else `includes`, of a constant among the constants of a short array.
    pub(super) fn search_constants(&mut self, array: NodeId, wanted: NodeId, gives_index: bool) -> Option<NodeId> {
        // Keys and other literal strings are interned, so each of these is equal only to itself.
        let is_unique = |value: &Value| PropertyKey::from_value(*value).is_some_and(|key| key.as_index().is_none());
        let wanted = self.b.graph.known_value(wanted).filter(is_unique)?;
        let short = self.short_list(array)?;
        let graph = &*self.b.graph;
        let constant = |index: usize| {
            graph.known_value(likely_field(graph, short.buffer, &fields::ELEMENT.at(index as u32))?).filter(is_unique)
        };
        let constants: Vec<Value> = (0..short.length).map(constant).collect::<Option<_>>()?;
        for (element, &expected) in self.likely_elements(array)?.into_iter().zip(&constants) {
            let expected = self.b.value(expected);
            self.require_same(element, expected);
        }
        let position = constants.iter().position(|&constant| constant == wanted);
        Some(if gives_index {
            self.b.value(position.map_or(-1, |index| index as i32))
        } else {
            self.b.value(position.is_some())
        })
    }
}
