//! The one loop that stands for a chain of array methods. All its guards exit to the start of the chain.
//!
//! It never ends early. `map(f).some(g)` calls `f` on every element, and only its guards can show that none throws.

use fanjet_graph::{BranchHint, Condition, Graph, IntOp, Label, NodeId, Op, Rep};
use fanjet_runtime::{Function, Traversal, Value};
use fanjet_typefeedback::Observed;

use super::allocation::element_kind;
use super::arrays::{MAX_HOLES, MAX_SPARE_ROOM};
use super::{CallFeedback, Site};
use crate::claims::Proved;
use crate::speculation::Guess;
use crate::values::JsValues;
use crate::{fields, natives, types};

/// One step of a chain.
pub struct ChainStep {
    /// Its instruction.
    pub position: u32,
    /// None for the load of `length`.
    pub callback: Option<StepCallback>,
}

pub struct StepCallback {
    pub traversal: Traversal,
    /// What the step calls and what that is expected to be, if it has to be tested.
    pub method: Option<(NodeId, Function)>,
    /// The receiver, which is the source or an unmade array.
    pub array: NodeId,
    pub function: NodeId,
    /// The second argument of `reduce`.
    pub initial: Option<NodeId>,
    pub feedback: CallFeedback,
}

/// What one turn of the loop passes on to the next.
#[derive(Clone)]
struct Variables {
    /// The total, or what has been found.
    answer: NodeId,
    /// 1 once a search has its answer, and else 0.
    is_answered: NodeId,
    /// For each step, how many elements have passed it.
    counts: Vec<NodeId>,
}

impl Variables {
    fn to_list(&self) -> Vec<NodeId> {
        [&[self.answer, self.is_answered], &self.counts[..]].concat()
    }

    fn from_list(list: &[NodeId]) -> Self {
        Self { answer: list[0], is_answered: list[1], counts: list[2..].to_vec() }
    }
}

/// An element on its way through the steps.
#[derive(Clone, Copy)]
struct Element {
    value: NodeId,
    /// Its index in the array that the next step is called on.
    index: NodeId,
}

impl Site<'_, '_, '_> {
    /// Bases the guards that follow on the source having such `elements`. False if that has failed before.
    pub fn may_guess_chain(&mut self, elements: Observed) -> bool {
        self.attempt(("chain", elements.bits()))
    }

    /// Gives the result of the last of `steps`.
    pub fn fused_loop(&mut self, steps: &[ChainStep], elements: Observed) -> NodeId {
        let callbacks: Vec<&StepCallback> = steps.iter().filter_map(|step| step.callback.as_ref()).collect();
        let last = steps[steps.len() - 1].callback.as_ref();
        let origin = self.b.origin;
        self.may_guess_chain(elements);
        for callback in &callbacks {
            if let Some((method, expected)) = callback.method {
                self.require_function(method, expected);
            }
            self.require_type(callback.function, types::CALLABLE);
        }
        let array_shape = self.cx.vm().realm_shapes().array;
        let source = self.require_shape(callbacks[0].array, array_shape);
        let length = source.load(self.b, fields::ARRAY_LENGTH);
        let makes_array = last.is_some_and(|last| matches!(last.traversal, Traversal::Filter | Traversal::Map));
        let filters = callbacks.iter().any(|callback| callback.traversal == Traversal::Filter);
        let output = if makes_array { Some(self.output_array(filters, length)) } else { None };
        if !self.b.is_reachable() {
            return Graph::NOTHING;
        }

        let zero = self.b.int32(0);
        let start = Variables { answer: self.first_answer(last), is_answered: zero, counts: vec![zero; steps.len()] };
        let state = self.states.before(self.b);
        self.b.add(Op::Checkpoint, Rep::None, &[state]);
        let header = self.b.begin_loop(&[&[zero], &start.to_list()[..]].concat());
        let index = header.phis[0];
        let so_far = Variables::from_list(&header.phis[1..]);
        self.poll();
        let mut done = Label::default();
        let has_more = self.b.compare(Condition::Less, index, length);
        self.b.goto_unless(has_more, BranchHint::None, &mut done, &[]);

        let mut next_turn = Label::default();
        let mut variables = so_far.clone();
        let mut element = Element { value: self.dense_element(source, index, elements), index };
        for (number, step) in steps.iter().enumerate() {
            self.b.origin.position = step.position;
            let count = variables.counts[number];
            if let Some(callback) = &step.callback {
                element = self.pass_step(callback, element, count, &mut variables, &mut next_turn);
            }
            variables.counts[number] = self.b.int_with(IntOp::ExactAdd, count, 1);
        }
        self.b.origin = origin;
        self.may_guess_chain(elements);
        if let Some(output) = output {
            if filters {
                self.lengthen(output, element.index, 1);
            }
            let needed = element_kind(self.b, element.value);
            self.write_element(output, element.index, element.value, needed);
        }
        self.b.goto(&mut next_turn, &variables.to_list());
        let after = self.b.bind(next_turn);
        let next_index = self.b.int_with(IntOp::ExactAdd, index, 1);
        self.b.end_loop(header, &[&[next_index], &after[..]].concat());

        self.b.bind(done);
        output.map_or_else(|| self.last_answer(last, &so_far), |output| output.value)
    }

    /// The result for a source of `length`. If the chain `filters` it starts empty, and else with its whole length.
    /// Nobody sees the holes that it has until then.
    fn output_array(&mut self, filters: bool, length: NodeId) -> Proved {
        let zero = self.b.int32(0);
        let most = self.b.int32(if filters { MAX_SPARE_ROOM } else { MAX_HOLES });
        let is_short = self.b.compare(Condition::Less, length, most);
        let room = if filters { self.b.select(is_short, length, most) } else { length };
        let capacity = self.b.int_with(IntOp::Or, room, 1);

        let mut has_buffer = Label::default();
        if !filters {
            let mut short = Label::default();
            self.b.goto_if(is_short, BranchHint::Likely, &mut short, &[]);
            // Only this way asks whether the heap has room.
            let none = self.b.value(Value::HOLE);
            let buffer = self.b.custom(&natives::LARGER_ELEMENTS, 0, &[none, zero, capacity]);
            let fits = self.b.is_not(buffer, 0);
            self.guard(fits, Guess::InBounds);
            self.b.goto(&mut has_buffer, &[buffer]);
            self.b.bind(short);
        }
        let buffer = self.b.custom(&natives::NEW_ELEMENTS, 0, &[capacity]);
        self.b.goto(&mut has_buffer, &[buffer]);
        let buffer = self.b.bind_value(has_buffer);
        let array = self.array(zero, [buffer, if filters { zero } else { length }, capacity]);
        Proved::here(self.b, array)
    }

    fn first_answer(&mut self, last: Option<&StepCallback>) -> NodeId {
        match last {
            Some(StepCallback { initial: Some(initial), .. }) => *initial,
            // Nothing reads this one, and as a number it lets a numeric total stay unboxed.
            Some(StepCallback { traversal: Traversal::Reduce, .. }) => self.b.value(0),
            Some(StepCallback { traversal: Traversal::FindIndex, .. }) => self.b.value(-1),
            Some(StepCallback { traversal: Traversal::Some, .. }) => self.b.value(false),
            Some(StepCallback { traversal: Traversal::Every, .. }) => self.b.value(true),
            _ => self.b.undefined(),
        }
    }

    fn last_answer(&mut self, last: Option<&StepCallback>, variables: &Variables) -> NodeId {
        let count = variables.counts[variables.counts.len() - 1];
        let Some(last) = last else { return self.b.boxed(count) };
        if last.traversal == Traversal::Reduce && last.initial.is_none() {
            let has_total = self.b.is_not(count, 0);
            self.guard(has_total, Guess::InBounds);
        }
        variables.answer
    }

    /// Builds one step for an element that `count` others have passed before it. One that goes no further goes to
    /// `next_turn`.
    fn pass_step(
        &mut self,
        callback: &StepCallback,
        element: Element,
        count: NodeId,
        variables: &mut Variables,
        next_turn: &mut Label,
    ) -> Element {
        match callback.traversal {
            Traversal::Map => return Element { value: self.call_back(callback, None, element), ..element },
            Traversal::Filter => {
                let result = self.call_back(callback, None, element);
                let is_kept = self.b.truthy(result);
                self.b.goto_unless(is_kept, BranchHint::None, next_turn, &variables.to_list());
                return Element { index: count, ..element };
            }
            Traversal::ForEach => _ = self.call_back(callback, None, element),
            Traversal::Reduce => {
                let mut totalled = Label::default();
                if callback.initial.is_none() {
                    let is_first = self.b.is(count, 0);
                    self.b.goto_if(is_first, BranchHint::None, &mut totalled, &[element.value]);
                }
                let total = self.call_back(callback, Some(variables.answer), element);
                self.b.goto(&mut totalled, &[total]);
                variables.answer = self.b.bind_value(totalled);
            }
            Traversal::Some | Traversal::Every | Traversal::Find | Traversal::FindIndex => {
                self.pass_search(callback, element, variables, next_turn);
            }
        }
        element
    }

    fn pass_search(
        &mut self,
        callback: &StepCallback,
        element: Element,
        variables: &mut Variables,
        next_turn: &mut Label,
    ) {
        let is_open = self.b.is(variables.is_answered, 0);
        self.b.goto_unless(is_open, BranchHint::None, next_turn, &variables.to_list());
        let result = self.call_back(callback, None, element);
        let holds = self.b.truthy(result);
        let decides = if callback.traversal == Traversal::Every { self.b.not(holds) } else { holds };
        self.b.goto_unless(decides, BranchHint::None, next_turn, &variables.to_list());
        variables.is_answered = self.b.int32(1);
        variables.answer = match callback.traversal {
            Traversal::Find => element.value,
            Traversal::FindIndex => self.b.boxed(element.index),
            traversal => self.b.value(traversal == Traversal::Some),
        };
    }

    fn call_back(&mut self, callback: &StepCallback, total: Option<NodeId>, element: Element) -> NodeId {
        if !self.b.is_reachable() {
            return Graph::NOTHING;
        }
        let undefined = self.b.undefined();
        let index = self.b.boxed(element.index);
        let arguments = [total.as_slice(), &[element.value, index, callback.array]].concat();
        self.call_value(callback.function, undefined, &arguments, callback.feedback.clone())
    }
}
