//! Functions that long-lived data holds: the steps of a `pipe`, or the closure in each of a few parsers.
//!
//! What such data holds now is expected to stay. A loop over a short list is unrolled, so each step has one target.

use fanjet_graph::{Condition, NodeId, Op, likely_field, likely_value};
use fanjet_runtime::{ClosureCount, PropertyKey, Value};

use super::Site;
use crate::fields;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};

/// Each step is a copy of the loop's body.
const MAX_LENGTH: usize = 8;

/// A larger object is more likely state than a combinator.
const MAX_HOLDER_SLOTS: usize = 4;

fn is_one_of_many(value: Value) -> bool {
    value.as_function().is_some_and(|function| {
        let is_single = function.cell().family().closure_count() != ClosureCount::Many;
        function.code().is_some() && !is_single
    })
}

impl Site<'_, '_, '_> {
    /// The functions that `array` is expected to hold, if it is a constant or made in this graph.
    pub fn function_list(&mut self, array: NodeId) -> Option<Vec<NodeId>> {
        let list = likely_value(self.b.graph, array);
        let elements: Vec<NodeId> = match self.b.graph.known_value(list) {
            Some(constant) => {
                let array = constant.as_array().filter(|array| array.len() as usize <= MAX_LENGTH)?;
                let values: Vec<Value> = array.elements(&self.cx.vm()).to_vec();
                values.into_iter().map(|value| self.b.value(value)).collect()
            }
            None => {
                let graph = &*self.b.graph;
                let length = graph.constant(likely_field(graph, list, &fields::ARRAY_LENGTH)?)?;
                if length > MAX_LENGTH as u64 {
                    return None;
                }
                let buffer = likely_field(graph, list, &fields::ARRAY_ELEMENTS)?;
                (0..length as u32)
                    .map(|index| likely_field(graph, buffer, &fields::ELEMENT.at(index)))
                    .collect::<Option<_>>()?
            }
        };
        let graph = &*self.b.graph;
        let is_function = |&element: &NodeId| {
            let element = likely_value(graph, element);
            matches!(graph.op(element), Op::CreateClosure(..) | Op::Call(_))
                || graph.known_value(element).is_some_and(|value| value.is_callable() || self.holds_closure(value))
        };
        (!elements.is_empty() && elements.iter().all(is_function)).then_some(elements)
    }

    /// Whether `value` is a small object with a closure of its own, as combinators make them.
    fn holds_closure(&self, value: Value) -> bool {
        let vm = self.cx.vm();
        value.as_object().is_some_and(|object| {
            let shape = vm.shape(object.shape());
            let is_small = !shape.is_unique() && shape.slot_count() <= MAX_HOLDER_SLOTS;
            is_small && (0..shape.slot_count()).any(|index| is_one_of_many(object.value_at(&vm, index)))
        })
    }

    /// `loaded`, as a constant if it is a closure in the property `key` of a constant. Feedback would tell only its
    /// function, and not what it has captured.
    pub(super) fn pin_closure(&mut self, holder: NodeId, key: PropertyKey, loaded: NodeId) -> NodeId {
        let current = self.b.graph.known_value(holder).and_then(Value::as_object).and_then(|object| {
            let property = object.named_property(&mut self.cx.vm(), key)?;
            Some(property.value).filter(|&value| is_one_of_many(value))
        });
        match current {
            Some(closure) if self.attempt("a closure in a constant") => {
                let expected = self.b.value(closure);
                self.pin(loaded, expected)
            }
            _ => loaded,
        }
    }

    /// `length`, as a constant if `array` is a list of functions.
    pub(super) fn pin_length(&mut self, array: NodeId, length: NodeId) -> NodeId {
        match self.function_list(array) {
            Some(list) if self.attempt("the length of a list") => {
                let expected = self.b.int32(list.len() as i32);
                self.pin(length, expected)
            }
            _ => self.pin_short_length(array, length).unwrap_or(length),
        }
    }

    /// `element`, as a constant if it comes from a known place in a list of constant functions.
    pub(super) fn pin_element(&mut self, array: NodeId, index: NodeId, element: NodeId) -> NodeId {
        let expected =
            self.b.graph.constant(index).and_then(|index| self.function_list(array)?.get(index as usize).copied());
        match expected
            .filter(|&expected| self.b.graph.constant(expected).is_some() && self.attempt("an element of a list"))
        {
            Some(expected) => self.pin(element, expected),
            None => element,
        }
    }

    fn pin(&mut self, value: NodeId, expected: NodeId) -> NodeId {
        let is_as_expected = self.b.compare(Condition::Equal, value, expected);
        self.guard(is_as_expected, Guess::Target);
        expected
    }
}
