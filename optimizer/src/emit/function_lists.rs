//! Short arrays of functions, such as the steps of a `pipe`. A loop over one is unrolled, so each step has one target.

use fanjet_graph::{Condition, NodeId, Op, likely_field, likely_value};
use fanjet_runtime::Value;

use super::Site;
use crate::fields;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};

/// Each step is a copy of the loop's body.
const MAX_LENGTH: usize = 8;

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
                || graph.known_value(element).is_some_and(Value::is_callable)
        };
        (!elements.is_empty() && elements.iter().all(is_function)).then_some(elements)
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
