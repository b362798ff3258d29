//! The first steps of an array iterator that this graph makes, as the helpers of transpiled code take them.
//!
//! `next` is written in JavaScript, and in a loop it is inlined like any other function. But a loop is unrolled only
//! while it is built, so here a step from a known index is inline code, whose `done` is a constant.

use fanjet_graph::{Condition, Field, NodeId, Storage, agreed_field_at, likely_value};
use fanjet_runtime::{Part, Value, layout};

use super::Site;
use crate::fields;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};

const SOURCE: Field = Field::new("property", layout::OBJECT_SLOTS, Storage::Tagged, fields::PROPERTIES);
const NEXT_INDEX: Field = SOURCE.at(1);
const PART: Field = SOURCE.at(2);

/// An array of unknown length is expected to have the elements below this index that are asked for.
pub const MAX_EXPECTED_ELEMENTS: usize = 4;

/// Where an iterator probably stands.
#[derive(Clone, Copy)]
pub struct Position {
    source: NodeId,
    part: i32,
    pub index: usize,
    /// Of its source, if that is known.
    pub length: Option<usize>,
}

impl Site<'_, '_, '_> {
    pub fn iterator_position(&self, iterator: NodeId) -> Option<Position> {
        let graph = &*self.b.graph;
        let object = likely_value(graph, iterator);
        let int = |node: NodeId| graph.known_value(node)?.as_int();
        let part = int(graph.initial_value(object, &PART)?)?;
        if int(graph.initial_value(object, &NEXT_INDEX)?) != Some(0) {
            return None;
        }
        let shape = graph.constant(graph.initial_value(object, &fields::SHAPE)?)?;
        if shape != u64::from(self.cx.vm().array_iterator_shape().0) {
            return None;
        }
        let place = self.b.last_fixed()?;
        let index = agreed_field_at(graph, object, &NEXT_INDEX, place).filter(|index| !index.was_passed_on)?;
        let source = agreed_field_at(graph, object, &SOURCE, place)?.value;
        if graph.known_value(source) == Some(Value::UNDEFINED) {
            return None;
        }
        Some(Position { source, part, index: int(index.value)? as usize, length: self.likely_length(source) })
    }

    /// %ArrayIteratorPrototype%.next (23.1.5.2.1)
    pub(super) fn step_from_known_index(&mut self, iterator: NodeId) -> Option<NodeId> {
        let Position { source, part, index, length } = self.iterator_position(iterator)?;
        let source_shape = match Self::likely_shapes(self.b.graph, source) {
            Some(_) => self.list_shape(source)?,
            None => self.cx.vm().realm_shapes().array,
        };
        if (length.is_none() && index >= MAX_EXPECTED_ELEMENTS) || !self.attempt("the position of an iterator") {
            return None;
        }
        let shape = self.cx.vm().array_iterator_shape();
        let iterator = self.require_shape(iterator, shape);
        let position = self.b.value(index as i32);
        for (field, expected) in [(SOURCE, source), (NEXT_INDEX, position), (PART, self.b.value(part))] {
            let actual = iterator.load(self.b, field);
            self.require_same(actual, expected);
        }
        let list = self.require_dense_list(source, source_shape)?;
        let has_length = match length {
            Some(length) => self.b.is(list.length, length as u64),
            None => {
                let index = self.b.int32(index as i32);
                self.b.compare(Condition::Less, index, list.length)
            }
        };
        self.guard(has_length, Guess::InBounds);

        let is_done = length.is_some_and(|length| index >= length);
        let value = if is_done {
            let undefined = self.b.undefined();
            self.b.store(SOURCE, iterator.value, undefined);
            undefined
        } else {
            let value = if part == Part::Keys as i32 { position } else { self.present_element(list.object, index) };
            let next = self.b.value(index as i32 + 1);
            self.b.store(NEXT_INDEX, iterator.value, next);
            if part == Part::Entries as i32 { self.create_array(&[position, value]) } else { value }
        };
        let done = self.b.value(is_done);
        let shape = self.cx.vm().realm_shapes().iterator_result;
        Some(self.create_object(shape, &[value, done]))
    }
}
