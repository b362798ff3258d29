//! Calls that take their arguments from a list, and built-ins that copy one.
//!
//! Where the graph knows the list's length, they become a plain call or an array literal. Where the list comes out of a
//! call that may yet be inlined, they wait for that as an [`OPEN_LIST_CALL`].

use fanjet_graph::{Graph, NodeId, Op, Operator, Regions, Rep, Traits, likely_value};
use fanjet_runtime::ic::LoadPlan;
use fanjet_runtime::{ArrayMethod, CellKind, Function, Intrinsic, Protector, Standard, Value};
use fanjet_typefeedback::Slot;

use super::Site;
use super::calls::CallFeedback;
use super::lists::MAX_KNOWN_LENGTH;
use crate::claims::Proved;
use crate::values::{JsGraph, JsValues};
use crate::{natives, types};

/// `(callee, receiver, arguments..., state before, waiting state)` A call whose list inlining may yet show.
pub static OPEN_LIST_CALL: Operator =
    Operator::fixed("OpenListCall", Rep::Tagged, Traits::CALL, Regions::ALL).giving(types::VALUE);

/// `(array, value, state before, waiting state)` Appends to a literal, once inlining has shown what that is or what
/// comes before it. With a parameter other than zero, the value is spread.
pub static OPEN_APPEND: Operator =
    Operator::fixed("OpenAppend", Rep::Tagged, Traits::CALL, Regions::ALL).giving(types::VALUE);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    /// The callee is one of the built-ins here.
    Builtin,
    /// The last argument is an array of the others.
    SpreadCall,
    SpreadConstruct,
}

/// What an [`OPEN_LIST_CALL`] stands for.
#[derive(Clone, Debug)]
pub struct ListCall {
    form: Form,
    feedback: CallFeedback,
    /// Which of the node's inputs it waits for.
    pub lists: Vec<usize>,
}

/// The calls of one graph that have waited for their lists.
#[derive(Default)]
pub struct ListCalls {
    /// By the parameter of their operator.
    pub all: Vec<ListCall>,
    /// Those that still wait.
    pub open: Vec<NodeId>,
    /// Whether inlining is over.
    pub are_settled: bool,
}

/// Whether `value` comes out of a call that may yet be replaced, or has yet to be appended to. If the question is that
/// of the open node `asker`, only older nodes count.
pub fn is_awaited(graph: &Graph, value: NodeId, asker: Option<NodeId>) -> bool {
    let value = likely_value(graph, value);
    let appends = |&user: &NodeId| {
        graph.is_op(user, &OPEN_APPEND) && graph.input(user, 0) == value && asker.is_none_or(|asker| user < asker)
    };
    let is_result = |&value: &NodeId| matches!(graph.op(value), Op::Call(_)) || graph.is_op(value, &OPEN_LIST_CALL);
    // Inlining may also decide the branch before a phi.
    let is_merged_result = *graph.op(value) == Op::Phi && graph.inputs(value).iter().any(is_result);
    is_result(&value) || is_merged_result || graph.uses(value).iter().any(appends)
}

impl Site<'_, '_, '_> {
    /// The last of `arguments` is an array of the others.
    pub fn call_spread(
        &mut self,
        callee: NodeId,
        receiver: NodeId,
        arguments: &[NodeId],
        slot: Slot,
        constructs: bool,
    ) -> NodeId {
        let form = if constructs { Form::SpreadConstruct } else { Form::SpreadCall };
        let call = ListCall { form, feedback: self.call_feedback(slot), lists: Vec::new() };
        self.list_call(call, callee, receiver, arguments)
    }

    /// Builds `call`, for the first time or in place of the node that has waited.
    pub fn list_call(&mut self, call: ListCall, callee: NodeId, receiver: NodeId, arguments: &[NodeId]) -> NodeId {
        let (Form::SpreadCall | Form::SpreadConstruct, Some((&list, leading))) = (call.form, arguments.split_last())
        else {
            return self.call_value(callee, receiver, arguments, call.feedback);
        };
        let constructs = call.form == Form::SpreadConstruct;
        if let Some(elements) = self.likely_elements(list).or_else(|| self.elements_as_seen(list, &call.feedback)) {
            let all = [leading, &elements].concat();
            return if constructs {
                self.call_node(true, callee, receiver, &all, call.feedback)
            } else {
                self.call_value(callee, receiver, &all, call.feedback)
            };
        }
        if let Some(result) = self.wait_for(&[list], &call, callee, receiver, arguments) {
            return result;
        }
        if constructs {
            return self.call_with_list(&natives::CONSTRUCT_SPREAD, &[callee, receiver], arguments);
        }
        self.forward_elements(callee, receiver, leading, list)
            .unwrap_or_else(|| self.call_with_list(&natives::CALL_SPREAD, &[callee, receiver], arguments))
    }

    pub(super) fn may_wait(&self) -> bool {
        self.b.is_reachable() && !self.cx.list_calls.borrow().are_settled
    }

    /// Appends `value`, or the values that it `spreads`, to the array that a literal is building.
    pub fn append(&mut self, array: NodeId, value: NodeId, spreads: bool) -> NodeId {
        let graph = &*self.b.graph;
        if !self.may_wait() || !(is_awaited(graph, array, None) || (spreads && is_awaited(graph, value, None))) {
            return self.append_now(array, value, spreads);
        }
        let inputs = [array, value, self.states.before(self.b), self.states.waiting(self.b)];
        let node = self.b.custom(&OPEN_APPEND, spreads.into(), &inputs);
        self.cx.list_calls.borrow_mut().open.push(node);
        node
    }

    pub fn append_now(&mut self, array: NodeId, value: NodeId, spreads: bool) -> NodeId {
        if !spreads {
            self.append_to_literal(array, value);
        } else if self.spread_into_short_array(array, value).is_none() {
            self.call(&natives::APPEND_SPREAD, &[array, value]);
        }
        self.b.undefined()
    }

    fn spread_into_short_array(&mut self, array: NodeId, list: NodeId) -> Option<NodeId> {
        self.short_list(array)?;
        let values = self.likely_iteration(list)?;
        let array = Proved::here(self.b, array);
        self.store_in_short_array(array, None, &values)
    }

    /// Leaves `call` open, if one of `lists` is awaited.
    fn wait_for(
        &mut self,
        lists: &[NodeId],
        call: &ListCall,
        callee: NodeId,
        receiver: NodeId,
        arguments: &[NodeId],
    ) -> Option<NodeId> {
        let mut inputs = [&[callee, receiver], arguments].concat();
        let awaits = |&index: &usize| lists.contains(&inputs[index]) && is_awaited(self.b.graph, inputs[index], None);
        let lists: Vec<usize> = (0..inputs.len()).filter(awaits).collect();
        if !self.may_wait() || lists.is_empty() {
            return None;
        }
        let index = self.cx.list_calls.borrow().all.len();
        inputs.extend([self.states.before(self.b), self.states.waiting(self.b)]);
        let node = self.b.custom(&OPEN_LIST_CALL, index as u64, &inputs);
        let mut calls = self.cx.list_calls.borrow_mut();
        calls.all.push(ListCall { lists, ..call.clone() });
        calls.open.push(node);
        Some(node)
    }

    /// The call of `function`, if that is a built-in which takes a list. Gives nothing if it declines, before it has
    /// had any effect.
    pub(super) fn list_builtin(
        &mut self,
        function: Function,
        this: NodeId,
        arguments: &[NodeId],
        feedback: &CallFeedback,
    ) -> Option<NodeId> {
        let undefined = self.b.undefined();
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(undefined);
        let (result, lists) = match function.intrinsic()? {
            Intrinsic::FunctionApply if self.b.graph.is_always(argument(1), types::NULLISH) => {
                self.require_callable(this)?;
                return Some(self.call_value(this, argument(0), &[], feedback.indirect()));
            }
            Intrinsic::FunctionApply => (self.apply(this, argument(0), argument(1), feedback), vec![argument(1)]),
            Intrinsic::ReflectApply => (self.apply(argument(0), argument(1), argument(2), feedback), vec![argument(2)]),
            Intrinsic::ReflectConstruct => (self.reflect_construct(arguments, feedback), arguments.to_vec()),
            Intrinsic::Array(ArrayMethod::Slice) => (self.slice_list(this, argument(0), argument(1)), vec![this]),
            Intrinsic::Array(ArrayMethod::Concat) => {
                (self.concat_lists(this, arguments), [&[this], arguments].concat())
            }
            Intrinsic::Array(ArrayMethod::From) if arguments.len() == 1 && self.is_array_constructor(this) => {
                return self.copy_iterable(argument(0));
            }
            Intrinsic::Array(ArrayMethod::Of) if self.is_array_constructor(this) => {
                return Some(self.create_array(arguments));
            }
            Intrinsic::ArrayConstructor => {
                let callee = self.b.value(function);
                return self.construct_array(function, callee, arguments);
            }
            _ => return None,
        };
        result.or_else(|| {
            let callee = self.b.value(function);
            let call = ListCall { form: Form::Builtin, feedback: feedback.clone(), lists: Vec::new() };
            self.wait_for(&lists, &call, callee, this, arguments)
        })
    }

    fn is_array_constructor(&self, value: NodeId) -> bool {
        self.b.graph.known_value(value).is_some_and(|value| self.cx.vm().is_standard(value, Standard::Array))
    }

    fn apply(&mut self, callee: NodeId, this: NodeId, list: NodeId, feedback: &CallFeedback) -> Option<NodeId> {
        if self.list_shape(list).is_none() && feedback.list_length.is_none() {
            return None;
        }
        self.require_callable(callee)?;
        match self.likely_elements(list).or_else(|| self.elements_as_seen(list, feedback)) {
            Some(arguments) => Some(self.call_value(callee, this, &arguments, feedback.indirect())),
            None => self.forward_elements(callee, this, &[], list),
        }
    }

    /// `Reflect.construct`, of constructors that the graph knows.
    fn reflect_construct(&mut self, arguments: &[NodeId], feedback: &CallFeedback) -> Option<NodeId> {
        let (&target, &list) = arguments.first().zip(arguments.get(1))?;
        let new_target = arguments.get(2).copied().unwrap_or(target);
        let feedback = feedback.indirect();
        let constructor = |value| self.likely_function(value, &feedback).filter(|function| function.is_constructor());
        let functions = [constructor(target)?, constructor(new_target)?];
        if !self.attempt(functions.map(Value::from)) {
            return None;
        }
        self.require_function(target, functions[0]);
        self.require_function(new_target, functions[1]);
        let arguments = self.likely_elements(list)?;
        let [target, new_target] = functions.map(|function| self.b.value(function));
        Some(self.call_node(true, target, new_target, &arguments, feedback))
    }

    /// Whether ArraySpeciesCreate makes a plain array for `list`, as long as that has its likely shape.
    fn has_plain_species(&self, list: NodeId) -> bool {
        self.list_shape(list).is_some_and(|shape| {
            let is_plain_array = shape == self.cx.vm().realm_shapes().array;
            self.cx.shape(shape, |shape| shape.kind()) == CellKind::Arguments
                || (is_plain_array && self.cx.relies_on(Protector::ArraySpecies))
        })
    }

    fn slice_list(&mut self, list: NodeId, start: NodeId, end: NodeId) -> Option<NodeId> {
        if !self.has_plain_species(list) {
            return None;
        }
        let Some(length) = self.likely_length(list) else { return self.slice_of_copy(list, start, end) };
        let index = |node: NodeId, default: usize| match self.b.graph.known_value(node)? {
            Value::UNDEFINED => Some(default),
            value => {
                let relative = value.as_int()? as isize;
                Some(if relative < 0 { length.saturating_add_signed(relative) } else { length.min(relative as usize) })
            }
        };
        let start = index(start, 0)?;
        let end = index(end, length)?.max(start);
        let elements = self.likely_elements(list)?;
        Some(self.create_array(&elements[start..end]))
    }

    fn copy_iterable(&mut self, list: NodeId) -> Option<NodeId> {
        if let Some(elements) = self.likely_iteration(list) {
            return Some(self.create_array(&elements));
        }
        if !self.holds_copy(list) {
            return None;
        }
        self.require_plain_iteration(list)?;
        let undefined = self.b.undefined();
        self.slice_of_copy(list, undefined, undefined)
    }

    /// Whether `concat` spreads `item`, if the graph can tell. That rests on the item's shape, if it has one.
    fn is_spread_by_concat(&mut self, item: NodeId) -> Option<bool> {
        if !self.b.graph.can_be(item, types::OBJECT) {
            return Some(false);
        }
        let &[shape] = &Self::likely_shapes(self.b.graph, item)?[..] else { return None };
        if shape == self.cx.vm().realm_shapes().array {
            return self.likely_length(item).map(|_| true);
        }
        let key = self.cx.vm().symbols.is_concat_spreadable;
        let is_single = self.cx.shape(shape, |shape| matches!(shape.kind(), CellKind::Object | CellKind::Closure))
            && self.cx.plan(|vm| vm.plan_load(shape, key)) == Some(LoadPlan::Missing)
            && self.attempt(shape);
        if !is_single {
            return None;
        }
        self.require_shape(item, shape);
        Some(false)
    }

    fn concat_lists(&mut self, first: NodeId, items: &[NodeId]) -> Option<NodeId> {
        let array_shape = self.cx.vm().realm_shapes().array;
        self.likely_length(first)?;
        if self.list_shape(first) != Some(array_shape) || !self.cx.relies_on(Protector::ArraySpecies) {
            return None;
        }
        let spreads: Vec<bool> = items.iter().map(|&item| self.is_spread_by_concat(item)).collect::<Option<_>>()?;
        let mut all = self.likely_elements(first)?;
        for (&item, is_spread) in items.iter().zip(spreads) {
            if is_spread {
                all.extend(self.likely_elements(item)?);
            } else {
                all.push(item);
            }
        }
        if all.len() <= MAX_KNOWN_LENGTH { Some(self.create_array(&all)) } else { None }
    }
}
