//! Calls and constructs: as nodes for the inliner, and as what they become when they are not inlined.

use std::sync::Arc;

use fanjet_bytecode::Op as Instruction;
use fanjet_graph::{BranchHint, Builder, CallInfo, FrameInfo, Graph, Label, NodeId, Op, Rep, likely_value};
use fanjet_inliner::CallSite;
use fanjet_runtime::abi::Effects;
use fanjet_runtime::{ClosureCount, FeedbackCell, Function, Intrinsic, Value};
use fanjet_typefeedback::{Answer, CallFrequency, CallTargets, Slot, SlotFamily, Word};
use rustc_hash::FxHashSet;

use super::Site;
use super::allocation::new_object;
use super::direct::direct_forms;
use crate::compilation::FunctionData;
use crate::constants::value_of;
use crate::frame::Resume;
use crate::natives::{ENTER, ENTER_QUIETLY};
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};
use crate::{natives, types};

/// How many of `bind`, `call` and `apply` one call is followed through. Each is a level of recursion here.
const MAX_INDIRECTIONS: u8 = 8;

/// What is known of a call besides its operands.
#[derive(Clone, Debug)]
pub struct CallFeedback {
    pub targets: Option<CallTargets>,
    pub frequency: CallFrequency,
    /// The cell and instruction that made the call in the interpreter, if those are not the call's own.
    pub made_at: Option<(FeedbackCell, u32)>,
    /// The site's own copy of a built-in that is written in JavaScript.
    companion: Option<Function>,
    /// What `call` or `apply` has passed on to, if the site spells out one of those names.
    forwarded: Option<CallTargets>,
    /// The one length of the arrays that it has spread, or passed to `apply`.
    pub(super) list_length: Option<usize>,
    /// How many built-ins and bound functions it has been followed through.
    indirections: u8,
}

impl CallFeedback {
    /// For a call that has no site of its own.
    fn of_frequency(frequency: CallFrequency) -> Self {
        Self {
            targets: None,
            frequency,
            made_at: None,
            companion: None,
            forwarded: None,
            list_length: None,
            indirections: 0,
        }
    }

    /// For the call that this one stands for, as `f.call(...)` does.
    pub(super) fn indirect(&self) -> Self {
        let targets = self.forwarded.clone();
        Self { targets, indirections: self.indirections + 1, ..Self::of_frequency(self.frequency) }
    }
}

/// What a construct gives, when its base constructor has returned `result`.
pub fn construct_result(b: &mut Builder, result: NodeId, this: NodeId) -> NodeId {
    let is_object = b.has_type(result, types::OBJECT);
    b.choose(is_object, BranchHint::Unlikely, |_| result, |_| this)
}

impl Site<'_, '_, '_> {
    pub(super) fn call_feedback(&mut self, slot: Slot) -> CallFeedback {
        let oracle = &self.unit.function.oracle;
        let id = oracle.id_of(SlotFamily::Call, slot);
        let companion = oracle.call_companion(id).and_then(|word| value_of(word.0).as_function());
        CallFeedback {
            targets: self.seen(oracle.call_targets(id)).map(|targets| self.generalized(targets)),
            frequency: oracle.call_frequency(id, self.unit.frequency),
            made_at: None,
            companion,
            forwarded: self.forwarded_targets(),
            list_length: oracle.call_list_length(id),
            indirections: 0,
        }
    }

    /// For a call that a built-in has made at `made_at`, and that the graph makes in its stead.
    pub fn feedback_at(
        &self,
        targets: Option<CallTargets>,
        frequency: CallFrequency,
        made_at: (FeedbackCell, u32),
    ) -> CallFeedback {
        let targets = targets.map(|targets| self.generalized(targets));
        CallFeedback { targets, made_at: Some(made_at), ..CallFeedback::of_frequency(frequency) }
    }

    /// What the `NoteCallee` before the current instruction has seen, if there is one.
    fn forwarded_targets(&self) -> Option<CallTargets> {
        let FunctionData { code, oracle, .. } = self.unit.function;
        let previous = code.ops.get(self.b.origin.position.checked_sub(1)? as usize)?;
        let &Instruction::NoteCallee { slot, .. } = previous else { return None };
        oracle.call_targets(oracle.id_of(SlotFamily::Call, slot)).seen().map(|targets| self.generalized(targets))
    }

    /// Functions instead of closures, where more closures are likely to come: in lean code, which is made early, after
    /// a wrong guess at this call, or once two runs of a factory have been seen whose closures call each other.
    fn generalized(&self, targets: CallTargets) -> CallTargets {
        let CallTargets::Closures(closures) = &targets else { return targets };
        let family =
            |&word: &Word| Some(value_of(word.0).as_function().filter(|it| it.code().is_some())?.cell().family());
        let Some(mut families) = closures.iter().map(family).collect::<Option<Vec<_>>>() else { return targets };
        let mut seen = FxHashSet::default();
        families.retain(|&family| seen.insert(family));
        let has_siblings = families.len() < closures.len();
        let more_will_come = match families[..] {
            [only] if has_siblings && self.is_beside(only) => true,
            _ => {
                families.iter().any(|family| family.closure_count() == ClosureCount::Many)
                    && (self.cx.is_lean || self.cx.has_guessed_wrong(self.b.origin, Guess::Target))
            }
        };
        if !more_will_come {
            return targets;
        }
        CallTargets::Cells(families.into_iter().map(|family| Value::from(family).into()).collect())
    }

    /// Whether one function makes the closures of both `other` and the function being built, again and again.
    fn is_beside(&self, other: FeedbackCell) -> bool {
        let own = &self.unit.function.code;
        self.unit.function.cell.closure_count() == ClosureCount::Many
            && other.code().is_some_and(|other| {
                !Arc::ptr_eq(other, own) && Arc::ptr_eq(&other.source, &own.source) && other.enclosing == own.enclosing
            })
    }

    /// The one function that `callee` is expected to be.
    pub(super) fn likely_function(&self, callee: NodeId, feedback: &CallFeedback) -> Option<Function> {
        let likely = likely_value(self.b.graph, callee);
        match (self.b.graph.known_value(likely), &feedback.targets) {
            (Some(constant), _) => constant.as_function(),
            _ if self.b.graph.op(likely).allocates().is_some() => None,
            (None, Some(CallTargets::Closures(closures))) if closures.len() == 1 => {
                value_of(closures[0].0).as_function()
            }
            _ => None,
        }
    }

    pub(super) fn require_function(&mut self, callee: NodeId, function: Function) {
        let is_function = self.b.is_value(callee, function.into());
        self.guard(is_function, Guess::Target);
    }

    pub fn call_function(&mut self, callee: NodeId, this: NodeId, arguments: &[NodeId], slot: Slot) -> NodeId {
        let feedback = self.call_feedback(slot);
        self.call_value(callee, this, arguments, feedback)
    }

    /// No counter stands behind the call of a getter or setter.
    pub(super) fn call_accessor(&mut self, accessor: Function, this: NodeId, arguments: &[NodeId]) -> NodeId {
        let accessor = self.b.value(accessor);
        self.call_uncounted(accessor, this, arguments)
    }

    pub(super) fn call_uncounted(&mut self, callee: NodeId, this: NodeId, arguments: &[NodeId]) -> NodeId {
        self.call_value(callee, this, arguments, CallFeedback::of_frequency(CallFrequency::UNKNOWN))
    }

    /// The call of `bind` whose result `function` is.
    fn bind_that_made(&self, function: NodeId) -> Option<CallSite> {
        let call = CallSite::of(self.b.graph, function).filter(|call| !call.constructs)?;
        (self.b.graph.known_value(call.target)?.as_function()?.intrinsic()? == Intrinsic::FunctionBind).then_some(call)
    }

    /// Sees through built-ins and bound functions, and leaves the rest to the inliner.
    pub(super) fn call_value(
        &mut self,
        callee: NodeId,
        this: NodeId,
        arguments: &[NodeId],
        feedback: CallFeedback,
    ) -> NodeId {
        if feedback.indirections >= MAX_INDIRECTIONS {
            return self.call_node(false, callee, this, arguments, feedback);
        }
        if let Some(bind) = self.bind_that_made(callee) {
            let this = bind.arguments.first().copied().unwrap_or_else(|| self.b.undefined());
            let all = [bind.arguments.get(1..).unwrap_or_default(), arguments].concat();
            return self.call_value(bind.receiver, this, &all, feedback.indirect());
        }
        if let Some((target, this, bound)) = self.bound_parts(callee) {
            return self.call_value(target, this, &[&bound, arguments].concat(), feedback.indirect());
        }
        let is_special = |function: &Function| {
            let is_at_home = function.cell().realm() == self.unit.function.cell.realm();
            let is_known = function.intrinsic().is_some() || !direct_forms(*function).is_empty();
            is_at_home && (is_known || function.is_self_hosted() || function.bound_parts().is_some())
        };
        let special = self.likely_function(callee, &feedback).filter(is_special);
        if let Some(function) = special
            && self.b.is_reachable()
            && self.attempt(Value::from(function))
        {
            self.require_function(callee, function);
            if let Some((target, this, bound)) =
                function.bound_parts().filter(|(target, ..)| target.bound_parts().is_none())
            {
                let all: Vec<NodeId> =
                    bound.iter().map(|&value| self.b.value(value)).chain(arguments.iter().copied()).collect();
                let target = self.b.value(target);
                let this = self.b.value(this);
                return self.call_value(target, this, &all, feedback.indirect());
            }
            if let Some(result) = self.list_builtin(function, this, arguments, &feedback) {
                return result;
            }
            if let Some(result) =
                function.intrinsic().and_then(|intrinsic| self.intrinsic(intrinsic, this, arguments, &feedback))
            {
                return self.b.boxed(result);
            }
            let mut done = Label::default();
            if let Some(intrinsic) = function.intrinsic() {
                self.shortcuts(intrinsic, this, arguments, &mut done);
            }
            if self.b.is_reachable() {
                let result = self.call_built_in(function, this, arguments, feedback);
                self.b.goto(&mut done, &[result]);
            }
            return self.b.bind_value(done);
        }
        self.call_node(false, callee, this, arguments, feedback)
    }

    fn call_built_in(
        &mut self,
        function: Function,
        this: NodeId,
        arguments: &[NodeId],
        feedback: CallFeedback,
    ) -> NodeId {
        if let Some(result) = self.read_date(function, this).or_else(|| self.call_directly(function, this, arguments)) {
            return result;
        }
        let code = |function: Function| function.code().map(Arc::as_ptr);
        let copy =
            feedback.companion.filter(|&copy| code(copy) == code(function) && copy.context() == function.context());
        let callee = self.b.value(copy.unwrap_or(function));
        self.call_node(false, callee, this, arguments, feedback)
    }

    pub fn construct(&mut self, callee: NodeId, new_target: NodeId, arguments: &[NodeId], slot: Slot) -> NodeId {
        let feedback = self.call_feedback(slot);
        let builtin = self
            .likely_function(callee, &feedback)
            .filter(|function| callee == new_target && function.cell().realm() == self.unit.function.cell.realm());
        let made = builtin.and_then(|function| {
            self.intrinsic_constructor(function, callee, arguments)
                .or_else(|| self.new_small_typed_array(function, callee, arguments))
                .or_else(|| self.construct_directly(function, callee, arguments))
        });
        match made {
            Some(result) => result,
            None => self.call_node(true, callee, new_target, arguments, feedback),
        }
    }

    pub(super) fn call_node(
        &mut self,
        constructs: bool,
        target: NodeId,
        receiver: NodeId,
        arguments: &[NodeId],
        feedback: CallFeedback,
    ) -> NodeId {
        if !self.b.is_reachable() {
            return Graph::NOTHING;
        }
        let info = CallInfo { frequency: feedback.frequency, site: self.cx.calls.borrow().len() as u32 };
        self.cx.calls.borrow_mut().push(feedback);
        let inputs =
            [&[target, receiver], arguments, &[self.states.before(self.b), self.states.waiting(self.b)]].concat();
        self.b.add(if constructs { Op::Construct(info) } else { Op::Call(info) }, Rep::Tagged, &inputs)
    }

    /// The `this` of a base constructor, and the caller's state while that constructor runs.
    pub fn new_instance(&mut self, new_target: NodeId) -> (NodeId, NodeId) {
        let class = self.b.graph.known_value(new_target).and_then(Value::as_function);
        let this = match class.and_then(|class| self.cx.plan(|vm| vm.plan_construct(class))) {
            Some(shape) => new_object(self.cx, self.b, shape, &[]),
            None => {
                self.attempt(Guess::Shape);
                let this = self.call(&natives::NEW_INSTANCE, &[new_target]);
                let was_made = self.b.is_not(this, Value::HOLE.bits());
                self.guard(was_made, Guess::Shape);
                this
            }
        };
        let waiting = self.states.waiting(self.b);
        let (Op::FrameState(info), [caller, values @ ..]) = (*self.b.graph.op(waiting), self.b.graph.inputs(waiting))
        else {
            unreachable!("calls are settled before any state gets objects")
        };
        let caller = *caller;
        let values = [values, &[this]].concat();
        (this, self.b.frame_state(FrameInfo { resume: Resume::Constructed as u32, ..info }, caller, &values))
    }

    /// A call or construct that the inliner left.
    pub fn uninlined(&mut self, call: &CallSite) -> NodeId {
        // No closure of that function has ever been called, so neither has this one here.
        if let Op::CreateClosure(_, cell) = *self.b.graph.op(call.target)
            && FeedbackCell::from_value(value_of(cell.0)).is_some_and(|cell| !cell.is_linked())
        {
            self.seen::<()>(Answer::NeverRan);
        }
        if !self.b.is_reachable() {
            return Graph::NOTHING;
        }
        let known = self.b.graph.known_value(call.target).and_then(Value::as_function);
        self.cx.worth_specializing.borrow_mut().extend(
            known.filter(|function| function.code().is_some() && function.cell().closure_count() == ClosureCount::Many),
        );
        let builtin = known.and_then(|function| function.cell().builtin());
        let is_quiet = !call.constructs && builtin.is_some_and(|builtin| builtin.effects == Effects::QUIET);
        let operator = if is_quiet { &ENTER_QUIETLY } else { &ENTER };
        let enter = |b: &mut Builder, callee, this, new_target, state| {
            b.custom(operator, 0, &[&[callee, this, new_target], &call.arguments[..], &[state]].concat())
        };
        if !call.constructs {
            let undefined = self.b.undefined();
            return enter(self.b, call.target, call.receiver, undefined, call.waiting);
        }
        let feedback = self.cx.calls.borrow()[call.info.site as usize].clone();
        let is_usual = |function: &Function| {
            function.is_base_constructor() && self.cx.untried(call.origin, Guess::Shape).is_some()
        };
        let Some(class) = self
            .likely_function(call.target, &feedback)
            .filter(is_usual)
            .filter(|&class| self.attempt(Value::from(class)))
        else {
            return self.call_with_list(&natives::CONSTRUCT, &[call.target, call.receiver], &call.arguments);
        };
        self.require_function(call.target, class);
        let class = self.b.value(class);
        let new_target = if call.receiver == call.target { class } else { call.receiver };
        let (this, waiting) = self.new_instance(new_target);
        let result = enter(self.b, class, this, new_target, waiting);
        construct_result(self.b, result, this)
    }
}
