//! JavaScript's operations as nodes, specialized on feedback and on what the graph already knows.

mod allocation;
mod arguments;
mod arithmetic;
mod array_iterators;
mod arrays;
mod bigint;
mod calls;
mod collections;
mod comparison;
mod concatenation;
mod copies;
mod data_view;
mod dates;
mod direct;
mod dispatch;
mod elements;
mod for_in;
mod function_lists;
mod functions;
mod fused_loop;
mod generators;
mod intrinsics;
mod known_keys;
mod list_calls;
mod lists;
mod lookups;
mod math;
mod object_elements;
mod operators;
mod promises;
mod properties;
mod prototypes;
mod regexps;
mod seen_lists;
mod short_lists;
mod shortcuts;
mod stores;
mod string_methods;
mod strings;
mod typed_arrays;
mod variables;

use std::hash::Hash;

use fanjet_graph::{Builder, Claim, Conversion, Graph, NodeId, Op, Rep, SpeculationId, TypeBits};
use fanjet_runtime::Value;
use fanjet_runtime::abi::{Can, RuntimeCall};
use fanjet_typefeedback::Answer;

pub use array_iterators::MAX_EXPECTED_ELEMENTS;
pub use calls::{CallFeedback, construct_result};
pub use for_in::slot_base;
pub use fused_loop::{ChainStep, StepCallback};
pub use generators::{VACANT, delegation_depth, fixed_generator_slot, generator_slot};
pub use list_calls::{ListCalls, OPEN_APPEND, OPEN_LIST_CALL, is_awaited};
pub use lookups::{LOOK_UP, LOOK_UP_NAME, PROBE, TRY_STORE};
pub use properties::{GENERIC_LOAD, PropertySite};
pub use prototypes::{INHERITS, PROTOTYPE_OF};

use crate::claims::{self, Proved};
use crate::compilation::{Compilation, Unit};
use crate::natives::{Native, SPILL};
use crate::speculation::{Evidence, Guess};
use crate::types;
use crate::values::{CHECK_INT32, JsGraph, JsValues};

/// The frame states of one instruction, made only if they are needed.
pub trait States {
    /// A state from which the interpreter runs the instruction again.
    fn before(&mut self, b: &mut Builder) -> NodeId;
    /// The state in which a result completes the instruction.
    fn waiting(&mut self, b: &mut Builder) -> NodeId;
}

/// The states of a node that is being replaced.
pub struct KnownStates {
    pub before: NodeId,
    pub waiting: NodeId,
}

impl States for KnownStates {
    fn before(&mut self, _: &mut Builder) -> NodeId {
        self.before
    }

    fn waiting(&mut self, _: &mut Builder) -> NodeId {
        self.waiting
    }
}

/// Builds one instruction. All its guards must come before its first effect, because an exit runs it again.
pub struct Site<'s, 'g, 'c> {
    pub cx: &'s Compilation<'c>,
    pub b: &'s mut Builder<'g>,
    pub unit: Unit<'c>,
    states: &'s mut dyn States,
    evidence: Evidence,
}

impl<'s, 'g, 'c> Site<'s, 'g, 'c> {
    /// For the instruction at the builder's origin.
    pub fn new(cx: &'s Compilation<'c>, b: &'s mut Builder<'g>, states: &'s mut dyn States) -> Self {
        Self { cx, unit: cx.unit(b.origin.inlining), b, states, evidence: Evidence::default() }
    }

    /// Bases the guards that follow on `grounds`. False if a guess on those grounds has failed here before.
    pub fn attempt(&mut self, grounds: impl Hash) -> bool {
        self.cx.untried(self.b.origin, grounds).inspect(|&evidence| self.evidence = evidence).is_some()
    }

    fn speculation(&self, guess: Guess) -> SpeculationId {
        self.cx.speculate(self.b.origin, guess, self.evidence)
    }

    pub fn guard(&mut self, condition: NodeId, guess: Guess) {
        if self.b.is_reachable() && self.b.graph.constant(condition) != Some(1) {
            let state = self.states.before(self.b);
            self.b.guard(condition, state, self.speculation(guess));
        }
    }

    pub fn exit(&mut self, guess: Guess) {
        let never = self.b.boolean(false);
        self.guard(never, guess);
    }

    /// Starts a loop's turn. The interpreter answers an interrupt, so the loop has no call in it.
    pub fn poll(&mut self) {
        let vm = self.b.parameter(0);
        let limit = self.b.load(crate::fields::STACK_LIMIT, vm);
        let is_quiet = self.b.is_not(limit, u64::MAX);
        self.guard(is_quiet, Guess::NotInterrupted);
    }

    /// Adds a node that gives a value or exits.
    fn checked(&mut self, op: Op, operands: &[NodeId], guess: Guess) -> NodeId {
        let inputs = [operands, &[self.states.before(self.b)]].concat();
        self.b.add_speculative(op, Rep::Int32, &inputs, self.speculation(guess))
    }

    /// What a site saw. If it never ran, the path ends in an exit; where that is not allowed, the caller goes generic.
    pub fn seen<T>(&mut self, answer: Answer<T>) -> Option<T> {
        if matches!(answer, Answer::NeverRan) && self.cx.options.exit_where_never_ran && self.attempt(Guess::NeverRuns)
        {
            self.exit(Guess::NeverRuns);
        }
        answer.seen()
    }

    fn require_type(&mut self, value: NodeId, expected: TypeBits) {
        let has_type = self.b.has_type(value, expected);
        self.guard(has_type, Guess::Type(expected));
    }

    /// Notes that the tests before this place have shown `value` to have the types of `claim`.
    fn proved(&mut self, claim: &'static Claim, value: NodeId) -> Proved {
        let speculation = self.speculation(Guess::Type(claim.types));
        Proved::new(self.b, claim, value, &[], speculation)
    }

    fn require_string(&mut self, value: NodeId) -> Proved {
        self.require_type(value, types::STRING);
        self.proved(&claims::STRING, value)
    }

    pub fn require_int32(&mut self, value: NodeId) -> NodeId {
        match self.b.graph.unboxed(value) {
            Some(int) if self.b.graph.rep(int) == Rep::Int32 => int,
            _ => self.checked(Op::Custom(&CHECK_INT32, 0), &[value], Guess::Type(types::INT32)),
        }
    }

    /// ToNumber of a value that is expected to have one of the types `seen`: numbers, booleans, `null` or `undefined`.
    fn require_number(&mut self, value: NodeId, seen: TypeBits) -> NodeId {
        if seen == types::INT32 && !self.b.graph.is_always(value, types::NUMBER) {
            let int = self.require_int32(value);
            return self.b.convert(Conversion::SignedToFloat, Rep::Float64, int);
        }
        if !seen.overlaps(types::ODDBALL) || self.b.graph.is_always(value, types::NUMBER) {
            self.require_type(value, types::NUMBER);
            return self.b.unbox_number(value);
        }
        self.require_type(value, types::NUMBER | types::ODDBALL);
        let b = &mut *self.b;
        let is_true = b.is_value(value, Value::TRUE);
        let bit = b.convert(Conversion::ZeroExtend, Rep::Int32, is_true);
        let is_undefined = b.is_value(value, Value::UNDEFINED);
        let nan = b.float64(f64::NAN);
        let bit = b.convert(Conversion::SignedToFloat, Rep::Float64, bit);
        let oddball = b.select(is_undefined, nan, bit);
        let is_number = b.has_type(value, types::NUMBER);
        let number = b.unbox_number(value);
        b.select(is_number, number, oddball)
    }

    /// Calls the runtime. The engine is passed first.
    pub fn call(&mut self, native: &'static RuntimeCall, arguments: &[NodeId]) -> NodeId {
        if !self.b.is_reachable() {
            return Graph::NOTHING;
        }
        let state = native.effects.can(Can::THROW).then(|| self.states.waiting(self.b));
        native.call(self.cx, self.b, &[arguments, state.as_slice()].concat())
    }

    /// Calls a runtime function whose last parameters are the count and address of `list`.
    pub fn call_with_list(&mut self, native: &'static RuntimeCall, arguments: &[NodeId], list: &[NodeId]) -> NodeId {
        let count = self.b.word(list.len() as u64);
        let address = self.b.custom(&SPILL, 0, list);
        self.call(native, &[arguments, &[count, address]].concat())
    }

    /// Calls a runtime function that always throws.
    pub fn throw_with(&mut self, native: &'static RuntimeCall, arguments: &[NodeId]) {
        self.call(native, arguments);
        self.b.throw();
    }
}
