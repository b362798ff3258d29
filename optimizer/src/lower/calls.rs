//! Calls, the frame record that lets the runtime walk the stack, and the ways out of the function.

use fanjet_graph::{
    BranchHint, Builder, Condition, FrameInfo, IntOp, Label, NodeId, Op, Operator, Origin, Regions, Rep, Traits,
};
use fanjet_runtime::{Entry, FrameRecord, Value, interpreter};

use crate::compilation::Compilation;
use crate::frame::Resume;
use crate::natives::Native;
use crate::request::{EntryPoint, Request};
use crate::speculation::{Evidence, Guess};
use crate::values::JsValues;
use crate::{fields, natives, types};

/// A call whose exception and invalidation are tested by the nodes after it.
static CHECKED_CALL: Operator =
    Operator::fixed("call", Rep::Tagged, Traits::FIXED.union(Traits::COLLECTS), Regions::ALL);

/// Likewise, of an [`Entry`].
static CHECKED_ENTRY: Operator =
    Operator::fixed("call", Rep::Tagged, Traits::FIXED.union(Traits::COLLECTS), Regions::ALL).taking(ENTRY_PARAMETERS);

/// Hands the whole call to the interpreter. Its result, or its exception, is returned at once, so nothing is tested.
static INTERPRET: Operator =
    Operator::fixed("INTERPRET", Rep::Tagged, Traits::FIXED.union(Traits::COLLECTS), Regions::ALL)
        .taking(ENTRY_PARAMETERS);

const ENTRY_PARAMETERS: &[Rep] = &[Rep::Word, Rep::Tagged, Rep::Tagged, Rep::Tagged, Rep::Word, Rep::Word];

const RECORD_SLOT: u32 = 0;
const ARGUMENTS_SLOT: u32 = 1;

/// The calls of one function.
pub struct Calls<'a, 'c> {
    pub cx: &'a Compilation<'c>,
    pub request: &'a Request,
    /// A function without calls links no record.
    pub links_frame: bool,
    /// What must be left of the stack at the entry, so that no exit is ever refused its frames.
    pub stack_bytes: usize,
    /// Every call passes its arguments in one place, of this many values.
    pub most_arguments: usize,
    pub sites: Vec<Origin>,
}

impl Calls<'_, '_> {
    fn record(b: &mut Builder) -> NodeId {
        b.add(Op::StackSlot(size_of::<FrameRecord>() as u32, RECORD_SLOT), Rep::Word, &[])
    }

    /// Leaves a full stack, an interrupt, a change of realm or spent fuel to the interpreter, and links the record.
    pub fn prologue(&self, b: &mut Builder, weight: Option<i64>) {
        b.origin = Origin::default();
        let vm = b.parameter(0);
        let record = Self::record(b);
        let mut interpret = Label::default();
        let has_fuel = weight.map(|weight| super::heat::charge(self.cx, b, self.request, weight, 0));
        if self.request.entry == EntryPoint::Call {
            if let Some(has_fuel) = has_fuel {
                let is_spent = b.not(has_fuel);
                b.when(is_spent, BranchHint::Unlikely, |b| {
                    // With no budget either, the interpreter asks the engine before it runs anything.
                    let cell = b.value(self.request.cell);
                    let none = b.int32(-1);
                    b.store(fields::CELL_BUDGET, cell, none);
                    b.goto(&mut interpret, &[]);
                });
            }
            let deepest = b.int_with(IntOp::Sub, record, self.stack_bytes as i64);
            let limit = b.load(fields::STACK_LIMIT, vm);
            let is_full = b.compare(Condition::Below, deepest, limit);
            b.goto_if(is_full, BranchHint::Unlikely, &mut interpret, &[]);
            let realm = b.load(fields::CURRENT_REALM, vm);
            let is_abroad = b.is_not(realm, self.cx.realm.index().into());
            b.goto_if(is_abroad, BranchHint::Unlikely, &mut interpret, &[]);
            let rest = b.suspend();
            b.bind(interpret);
            let arguments = [0, 1, 2, 3, 4, 5].map(|index| b.parameter(index));
            let address = self.cx.named_address(b, interpreter::entry as Entry as usize, INTERPRET.name);
            let result = b.call_native(&INTERPRET, address, &arguments);
            b.ret(result);
            b.resume(rest);
        }
        if !self.links_frame {
            return;
        }
        let previous = b.load(fields::TOP_FRAME, vm);
        let code = self.cx.named_address(b, self.request.status_address | FrameRecord::NATIVE_TAG, "this code");
        b.store(fields::RECORD_PREVIOUS, record, previous);
        b.store(fields::RECORD_CODE, record, code);
        b.store(fields::TOP_FRAME, vm, record);
    }

    pub fn leave(&self, b: &mut Builder, result: NodeId) {
        if self.links_frame {
            let vm = b.parameter(0);
            let record = Self::record(b);
            let previous = b.load(fields::RECORD_PREVIOUS, record);
            b.store(fields::TOP_FRAME, vm, previous);
        }
        b.ret(result);
    }

    /// Puts `values` in consecutive memory, and gives their address.
    pub fn spill(&self, b: &mut Builder, values: &[NodeId]) -> NodeId {
        let slot = b.add(Op::StackSlot(8 * self.most_arguments.max(1) as u32, ARGUMENTS_SLOT), Rep::Word, &[]);
        for (&value, index) in values.iter().zip(0..) {
            b.store(fields::STACK_VALUES.at(index), slot, value);
        }
        slot
    }

    /// `(callee, this, new target, arguments..., state)`
    pub fn enter(&mut self, b: &mut Builder, node: NodeId) -> NodeId {
        let operands = b.graph.operands(node).to_vec();
        let callee = operands[0];
        let arguments = &operands[3..];
        let is_callable = b.has_type(callee, types::CALLABLE);
        let own_entry = |b: &mut Builder| {
            let cell = b.load(fields::FUNCTION_CELL, callee);
            b.load(fields::CELL_ENTRY, cell)
        };
        let entry =
            b.choose(is_callable, BranchHint::Likely, own_entry, |b| natives::NOT_CALLABLE.address_node(self.cx, b));
        let vm = b.parameter(0);
        let count = b.word(arguments.len() as u64);
        let pointer = self.spill(b, arguments);
        self.checked_call(b, node, &CHECKED_ENTRY, entry, &[vm, callee, operands[1], operands[2], count, pointer])
    }

    /// A runtime call that can throw. The verifier has seen its signature.
    pub fn call(&mut self, b: &mut Builder, node: NodeId, address: NodeId, arguments: &[NodeId]) -> NodeId {
        self.checked_call(b, node, &CHECKED_CALL, address, arguments)
    }

    /// Makes the call that `node` stands for, and then deals with what it may have done.
    fn checked_call(
        &mut self,
        b: &mut Builder,
        node: NodeId,
        operator: &'static Operator,
        address: NodeId,
        arguments: &[NodeId],
    ) -> NodeId {
        let record = Self::record(b);
        let site = b.int32(self.sites.len() as i32);
        self.sites.push(b.origin);
        b.store(fields::RECORD_SITE, record, site);
        let result = b.call_native(operator, address, arguments);

        let flag = self.cx.named_address(b, self.request.status_address, "status");
        let flag = b.load(fields::INVALIDATED, flag);
        let is_valid = b.is(flag, 0);
        let state = with_result(b, b.graph.state(node), result);
        b.guard(is_valid, state, self.cx.speculate(b.origin, Guess::StillValid, Evidence::default()));
        let threw = b.is_value(result, Value::EXCEPTION);
        b.when(threw, BranchHint::Unlikely, Builder::throw);
        result
    }
}

/// `waiting`, with one more frame that stands for a callee which has already given `result`.
fn with_result(b: &mut Builder, waiting: NodeId, result: NodeId) -> NodeId {
    let mut parts =
        if *b.graph.op(waiting) == Op::ExitState { b.graph.inputs(waiting).to_vec() } else { vec![waiting] };
    parts[0] =
        b.frame_state(FrameInfo { inlining: 0, position: 0, resume: Resume::Returned as u32 }, parts[0], &[result]);
    if let [frame] = parts[..] { frame } else { b.add(Op::ExitState, Rep::None, &parts) }
}
