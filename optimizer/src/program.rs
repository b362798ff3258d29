//! JavaScript functions as the inliner sees them, and the entry of the function being compiled.

use fanjet_bytecode::{Flavor, FunctionCode, FunctionKind, NotOptimizable, Op as Instruction, Reg};
use fanjet_graph::{Builder, Condition, Field, Graph, IntOp, NodeId, Op, Rep, SpeculationId, likely_value};
use fanjet_heuristic::Budgets;
use fanjet_inliner::{CallSite, Callee, ConstantFunction, FunctionSummary, Program, Refusal, Target};
use fanjet_runtime::{ClosureCount, FeedbackCell, Value};
use fanjet_typefeedback::{CallFrequency, CallTargets, Word};

use crate::build::{self, Arguments, Registers};
use crate::claims::{self, Proved};
use crate::compilation::Compilation;
use crate::constants::value_of;
use crate::emit::{KnownStates, OPEN_LIST_CALL, Site, construct_result};
use crate::feedback::completed_feedback;
use crate::live_size::live_instructions;
use crate::request::{EntryPoint, Request};
use crate::speculation::{Evidence, Guess};
use crate::values::{JsGraph, JsValues};
use crate::{fields, passes, types};

/// The budgets are in V8's bytecode bytes, of which one instruction here does the work of about this many.
const BYTES_PER_INSTRUCTION: u32 = 4;

pub fn realm_word(cell: FeedbackCell) -> Word {
    Word(cell.realm().index().into())
}

/// Builds the function being compiled. Gives its context, if that is a constant.
pub async fn build_root(cx: &Compilation<'_>, b: &mut Builder<'_>, request: &Request) -> Option<Word> {
    cx.analyze_alone(request.cell).await;
    let function = cx.function(request.cell);
    cx.add_unit(0, function, None, CallFrequency::ONCE);
    let sole = request.cell.sole_closure(&mut cx.vm());
    cx.depend_on(sole.map(|(_, watchpoint)| watchpoint));
    let sole = sole.map(|(closure, _)| closure);

    let mut registers = Registers::new(function, 0, Graph::NOTHING, b.undefined());
    let (entry, arguments) = match request.entry {
        EntryPoint::Call => {
            let [callee, this, new_target, count, pointer] = [1, 2, 3, 4, 5].map(|index| b.parameter(index));
            let context = b.load(cx.context_field_of(request.cell), callee);
            let parameters: Vec<NodeId> =
                (0..function.code.parameter_count).map(|index| argument(cx, b, count, pointer, index)).collect();
            registers.enter([callee, this, new_target, context], &parameters);
            (0, Arguments::Native { count, pointer })
        }
        EntryPoint::Middle(pc) => {
            let frame = b.parameter(1);
            for reg in function.liveness.before(pc) {
                registers.set(reg, b.load(fields::STACK_VALUES.at(reg.0.into()), frame));
            }
            // The frame waits for as long as this code runs, and must not keep what its variables held at the start.
            // A generator goes on too often to clear them all, and native code has saved no dead one.
            let is_loop = matches!(function.code.ops[pc as usize], Instruction::LoopHeader { .. });
            let undefined = b.undefined();
            for reg in (Reg::FIRST_PARAMETER.0..function.code.register_count).map(Reg) {
                if is_loop || function.liveness.is_live_before(pc, reg) {
                    b.store(fields::STACK_VALUES.at(reg.0.into()), frame, undefined);
                }
            }
            (pc, Arguments::Known(Vec::new()))
        }
    };
    if let Some(closure) = sole {
        registers.set(Reg::CALLEE, b.value(closure));
        registers.set(Reg::CONTEXT, b.value(closure.context()));
    } else if function.liveness.is_live_before(entry, Reg::CONTEXT) {
        registers.set(Reg::CONTEXT, cx.closure_context(b, 0, registers.get(Reg::CONTEXT)));
    }
    let context = sole.map(|closure| closure.context().into());
    let result = build::build_in_slices(cx, b, registers, arguments, entry).await;
    b.ret(result);
    context
}

/// Arguments do not change during the call, so the load can wait until the value is needed.
fn argument(cx: &Compilation, b: &mut Builder, count: NodeId, pointer: NodeId, index: u16) -> NodeId {
    static MISSING: u64 = Value::UNDEFINED.bits();
    let position = b.word(index.into());
    let missing = cx.named_address(b, &raw const MISSING as usize, "undefined");
    let is_given = b.compare(Condition::Below, position, count);
    let given = b.int_with(IntOp::Add, pointer, 8 * i64::from(index));
    let address = b.select(is_given, given, missing);
    b.add(Op::Read(fields::STACK_VALUES.holding(types::VALUE)), Rep::Tagged, &[address])
}

fn cell_of(word: Word) -> FeedbackCell {
    FeedbackCell::from_value(value_of(word.0)).expect("the inliner passes back the cells that it was given")
}

impl Compilation<'_> {
    /// The instructions that a callee is charged for: under V8's policy all, and else those that have run.
    fn counted_instructions(&self, cell: FeedbackCell, code: &FunctionCode) -> usize {
        /// The builder walks over the rest too.
        const MAX_DISCOUNT: usize = 32;
        let all = code.ops.len();
        if self.options.budgets == Budgets::V8 || !self.options.exit_where_never_ran {
            return all;
        }
        *self.callee_sizes.borrow_mut().entry(cell).or_insert_with(|| {
            let has_run = cell.linked(&self.vm()).is_some_and(|linked| linked.vector.invocations > 0);
            if !has_run {
                return all;
            }
            let is_doubted = self.doubts(cell);
            live_instructions(code, &completed_feedback(&self.vm(), cell, is_doubted)).max(all / MAX_DISCOUNT)
        })
    }

    /// The cell with the most exact feedback for a function of `family`, when it is called at `call`.
    fn feedback_cell(&self, family: FeedbackCell, call: &CallSite) -> FeedbackCell {
        let own = (self.unit(call.origin.inlining).function.feedback, call.origin.position);
        let (caller, position) = self.calls.borrow()[call.info.site as usize].made_at.unwrap_or(own);
        caller.twin_at(&self.vm(), position, family).unwrap_or(family)
    }
}

impl Program for Compilation<'_> {
    fn constant_function(&self, function: Word) -> Result<ConstantFunction, Refusal> {
        let function = value_of(function.0).as_function().ok_or(Refusal::UnknownTarget)?;
        function.code().ok_or(Refusal::Native)?;
        Ok(ConstantFunction { cell: Value::from(function.cell().family()).into(), context: function.context().into() })
    }

    fn summary(&self, cell: Word, call: &CallSite) -> Result<FunctionSummary, Refusal> {
        let cell = cell_of(cell);
        let code = cell.code().ok_or(Refusal::Native)?;
        let unsupported = if code.not_optimizable == Some(NotOptimizable::TooLong) {
            "the callee is too long"
        } else if code.not_optimizable.is_some() {
            "the callee uses `with` or direct `eval`"
        } else if code.flavor == Flavor::AsyncGenerator {
            "the callee is an async generator"
        } else if call.constructs && !code.is_constructor() {
            "the callee is not a constructor"
        } else if call.constructs && self.untried(call.origin, Guess::Shape).is_none() {
            "the new object's prototype keeps changing"
        } else if !self.options.inline_closures && cell.closure_count() == ClosureCount::Many {
            "inlining of closures is off"
        } else {
            return Ok(FunctionSummary {
                size: self.counted_instructions(self.feedback_cell(cell, call), code) as u32 * BYTES_PER_INSTRUCTION,
                realm: realm_word(cell),
                has_vector: cell.is_linked(),
                // A generator is to its body what a closure is to its function.
                makes_closures: code
                    .ops
                    .iter()
                    .any(|op| matches!(op, Instruction::CreateClosure { .. } | Instruction::CreateGenerator { .. })),
                has_many_closures: cell.closure_count() == ClosureCount::Many,
            });
        };
        Err(Refusal::Unsupported(unsupported))
    }

    fn only_function(&self, cell: Word) -> Option<Word> {
        let closure = cell_of(cell).only_closure()?;
        self.heap.hold(closure);
        Some(Value::from(closure).into())
    }

    fn usual_context(&self, cell: Word, call: &CallSite) -> Option<Word> {
        let feedback = self.feedback_cell(cell_of(cell), call);
        feedback.closure_mark(&self.vm()).map(Word)
    }

    fn ends_recursion(&self, cell: Word, call: &CallSite) -> bool {
        self.feedback_cell(cell_of(cell), call).is_last_of_its_closure(&self.vm())
    }

    fn resumes(&self, cell: Word) -> bool {
        self.is_pipeline_stage(cell_of(cell))
    }

    fn create_vector(&self, cell: Word) {
        cell_of(cell).ensure_linked(&mut self.vm());
    }

    fn feedback(&self, call: &CallSite) -> Option<CallTargets> {
        self.calls.borrow()[call.info.site as usize].targets.clone()
    }

    fn speculate(&self, call: &CallSite, targets: &[Target]) -> Option<SpeculationId> {
        self.untried(call.origin, targets).map(|evidence| self.speculate(call.origin, Guess::Target, evidence))
    }

    fn require_closure(
        &self,
        b: &mut Builder,
        value: NodeId,
        cell: Word,
        require: &mut dyn FnMut(&mut Builder, NodeId),
    ) {
        let is_function = b.has_type(value, types::CALLABLE);
        require(b, is_function);
        let speculation = self.speculate(b.origin, Guess::Target, Evidence::default());
        let own = Proved::new(b, &claims::CALLABLE, value, &[], speculation).follow(b, fields::FUNCTION_CELL);
        let family = own.load(b, fields::CELL_FAMILY);
        let is_of_family = b.is(family, cell.0);
        require(b, is_of_family);
    }

    fn context_field(&self) -> Field {
        fields::FUNCTION_CONTEXT
    }

    fn load_context(&self, b: &mut Builder, closure: NodeId, cell: Word) -> NodeId {
        let speculation = self.speculate(b.origin, Guess::Target, Evidence::default());
        let family = b.value(cell_of(cell).family());
        Proved::new(b, &claims::FAMILY, closure, &[family], speculation).load(b, self.context_field_of(cell_of(cell)))
    }

    fn build(&self, b: &mut Builder, call: &CallSite, callee: &Callee) -> NodeId {
        let function = self.function(self.feedback_cell(cell_of(callee.cell), call));
        let caller = self.unit(call.origin.inlining).function.feedback;
        let share = caller.share_of_calls(&self.vm(), call.origin.position, function.feedback).unwrap_or(1.0);
        self.add_unit(callee.inlining, function, Some(call.origin), call.info.frequency * CallFrequency::new(share));
        let undefined = b.undefined();
        let mut caller = call.waiting;
        let new_target = if call.receiver == call.target { callee.closure } else { call.receiver };
        let allocates_this = call.constructs && function.code.kind != FunctionKind::DerivedConstructor;
        let (this, new_target) = match (call.constructs, allocates_this) {
            (false, _) => (call.receiver, undefined),
            (true, false) => (b.value(Value::HOLE), new_target),
            (true, true) => {
                let states = &mut KnownStates { before: call.before, waiting: call.waiting };
                let this;
                (this, caller) = Site::new(self, b, states).new_instance(new_target);
                (this, new_target)
            }
        };
        let mut registers = Registers::new(function, callee.inlining, caller, undefined);
        let context = self.closure_context(b, callee.inlining, callee.context);
        registers.enter([callee.closure, this, new_target, context], &call.arguments);
        let result = build::build(self, b, registers, Arguments::Known(call.arguments.clone()));
        if allocates_this { construct_result(b, result, this) } else { result }
    }

    fn may_become_call(&self, graph: &Graph, value: NodeId) -> bool {
        graph.is_op(likely_value(graph, value), &OPEN_LIST_CALL)
    }

    fn after_round(&self, b: &mut Builder) {
        passes::specialize_late(self, b);
    }
}
