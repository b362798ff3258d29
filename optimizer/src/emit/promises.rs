//! Async calls, `await` and fulfilled promises, as tests and plain memory. The runtime's `RunAhead` has the rules.
//!
//! None of this guesses. Whatever is not the simple case goes to the runtime, or suspends, which is always right.

use fanjet_graph::{BranchHint, Condition, Field, IntOp, Label, Layout, NodeId, Op, Rep, Storage};
use fanjet_runtime::ic::LoadPlan;
use fanjet_runtime::{CellKind, Coroutine, Promise, PromiseSlots, Protector, ShapeId, Standard, Value, layout};

use super::Site;
use crate::fields::{self, COROUTINES, engine, internal};
use crate::speculation::Guess;
use crate::values::JsValues;
use crate::{natives, types};

const ANNOUNCED: Field = engine("announced", layout::VM_ANNOUNCED_CALLEE, Storage::Tagged);
const SKIPPED: Field = engine("skipped awaits", layout::VM_SKIPPED_AWAITS, Storage::Int32);
const SKIP_LIMIT: Field = engine("skip limit", layout::VM_SKIP_LIMIT, Storage::Int32);

const DATA_TYPE: Field = internal("data type", PromiseSlots::TYPE_OFFSET, Storage::Word);
const STATE: Field = Field::new("state", PromiseSlots::STATE_OFFSET, Storage::Uint8, COROUTINES);
/// Only of a settled promise.
const RESULT: Field =
    Field::new("result", PromiseSlots::RESULT_OFFSET, Storage::Tagged, COROUTINES).holding(types::VALUE);
const CALL_PROMISE: Field =
    Field::new("promise", Coroutine::PROMISE_OFFSET, Storage::Tagged, COROUTINES).holding(types::UNCALLABLE);

impl Site<'_, '_, '_> {
    /// `BeginAsyncCall`. Where the callee is inlined at its announcement, the test folds.
    pub fn begin_async_call(&mut self, callee: NodeId) -> NodeId {
        let b = &mut *self.b;
        let vm = b.parameter(0);
        let undefined = b.undefined();
        let announced = b.load(ANNOUNCED, vm);
        b.store(ANNOUNCED, vm, undefined);
        let is_awaited = b.compare(Condition::Equal, announced, callee);
        let skipped = b.load(SKIPPED, vm);
        let awaited = b.boxed(skipped);
        b.select(is_awaited, awaited, undefined)
    }

    /// `AnnounceCall`
    pub fn announce_call(&mut self, call: NodeId, callee: NodeId) {
        if !self.cx.relies_on(Protector::OneRealm) {
            return;
        }
        let b = &mut *self.b;
        let vm = b.parameter(0);
        b.store(ANNOUNCED, vm, callee);
        let limit = b.load(SKIP_LIMIT, vm);
        let zero = b.int32(0);
        let is_plain = b.has_type(call, types::UNDEFINED);
        let is_spent = b.is(limit, 0);
        let stops = b.int(IntOp::Or, is_plain, is_spent);
        let lower = b.int_with(IntOp::Sub, limit, 1);
        let limit = b.select(stops, zero, lower);
        b.store(SKIP_LIMIT, vm, limit);
    }

    /// `SkipAwait`: goes on with what `await value` gives, or else goes to `suspends`.
    pub fn skip_await(&mut self, call: NodeId, value: NodeId, suspends: &mut Label) -> NodeId {
        let vm = self.b.parameter(0);
        let is_plain = self.b.has_type(call, types::UNDEFINED);
        self.b.goto_if(is_plain, BranchHint::None, suspends, &[]);
        let skipped = self.b.load(SKIPPED, vm);
        let limit = self.b.load(SKIP_LIMIT, vm);
        let may_skip = self.b.compare(Condition::Less, skipped, limit);
        self.b.goto_unless(may_skip, BranchHint::Likely, suspends, &[]);

        let mut settled = Label::default();
        let mut other = Label::default();
        self.unless_ordinary_promise(value, &mut other);
        let state = self.b.load(STATE, value);
        let is_fulfilled = self.b.is(state, PromiseSlots::FULFILLED.into());
        self.b.goto_unless(is_fulfilled, BranchHint::Likely, suspends, &[]);
        let result = self.b.load(RESULT, value);
        self.b.goto(&mut settled, &[result]);
        self.b.bind(other);
        self.if_maybe_thenable(value, suspends);
        self.b.goto(&mut settled, &[value]);

        let result = self.b.bind_value(settled);
        let skipped = self.b.int_with(IntOp::Add, skipped, 1);
        self.b.store(SKIPPED, vm, skipped);
        result
    }

    /// `PromiseOfCall`
    pub fn promise_of_call(&mut self, call: NodeId) -> NodeId {
        self.b.load(CALL_PROMISE, call)
    }

    /// `ResolveAsyncCall`
    pub fn resolve_async_call(&mut self, call: NodeId, value: NodeId) -> NodeId {
        let mut done = Label::default();
        let mut by_runtime = Label::default();
        if self.cx.relies_on(Protector::Promise) {
            let has_suspended = self.b.has_type(call, types::CELL);
            self.b.goto_if(has_suspended, BranchHint::None, &mut by_runtime, &[]);
            self.if_maybe_thenable(value, &mut by_runtime);
            let is_plain = self.b.has_type(call, types::UNDEFINED);
            self.b.goto_unless(is_plain, BranchHint::None, &mut done, &[value]);
            let promise = self.fulfilled_promise(value);
            self.b.goto(&mut done, &[promise]);
        }
        self.b.goto(&mut by_runtime, &[]);
        self.b.bind(by_runtime);
        let result = self.call(&natives::RESOLVE_ASYNC_CALL, &[call, value]);
        self.b.goto(&mut done, &[result]);
        self.b.bind_value(done)
    }

    /// `Promise.resolve(value)`
    pub(super) fn promise_resolve(&mut self, this: NodeId, value: NodeId) -> Option<NodeId> {
        if !self.attempt(Guess::QuickCase) {
            return None;
        }
        let constructor = self.cx.vm().standard(Standard::Promise);
        let is_standard = self.b.is_value(this, Value::from(constructor));
        self.guard(is_standard, Guess::QuickCase);

        let mut done = Label::default();
        let mut by_runtime = Label::default();
        self.if_maybe_thenable(value, &mut by_runtime);
        let promise = self.fulfilled_promise(value);
        self.b.goto(&mut done, &[promise]);
        self.b.bind(by_runtime);
        let promise = self.call(&natives::PROMISE_RESOLVE, &[value]);
        self.b.goto(&mut done, &[promise]);
        Some(self.b.bind_value(done))
    }

    /// The realm keeps it alive.
    fn promise_shape(&self) -> ShapeId {
        Promise::standard_shape(&mut self.cx.vm())
    }

    fn fulfilled_promise(&mut self, value: NodeId) -> NodeId {
        let shape = self.promise_shape();
        let contents = [
            (fields::SHAPE, self.b.int32(shape.0 as i32)),
            (fields::KIND, self.b.int32(CellKind::DataObject as i32)),
            (fields::FLAGS, self.b.int32(0)),
            (fields::STORAGE, self.b.value(Value::HOLE)),
            (DATA_TYPE, self.cx.named_address(self.b, PromiseSlots::type_word(), "promise type")),
            (STATE, self.b.int32(PromiseSlots::FULFILLED.into())),
            (RESULT, value),
        ];
        let layout = self.b.graph.add_layout(Layout {
            name: "promise",
            size: PromiseSlots::CELL_SIZE as u32,
            fields: contents.map(|(field, _)| field).to_vec(),
            types: types::UNCALLABLE,
        });
        self.b.add(Op::Allocate(layout), Rep::Tagged, &contents.map(|(_, value)| value))
    }

    fn unless_ordinary_promise(&mut self, value: NodeId, other: &mut Label) {
        let is_object = self.b.has_type(value, types::OBJECT);
        self.b.goto_unless(is_object, BranchHint::None, other, &[]);
        let expected = self.promise_shape();
        let shape = self.b.load(fields::SHAPE, value);
        let is_promise = self.b.is(shape, expected.0.into());
        self.b.goto_unless(is_promise, BranchHint::None, other, &[]);
    }

    /// Goes on only if `value` is no promise, and surely has no `then`.
    fn if_maybe_thenable(&mut self, value: NodeId, thenable: &mut Label) {
        let mut plain = Label::default();
        let is_object = self.b.has_type(value, types::OBJECT);
        self.b.goto_unless(is_object, BranchHint::None, &mut plain, &[]);
        if self.b.is_reachable() {
            // With this test, an object that the graph makes need not exist for the runtime to look at.
            for likely in Self::likely_shapes(self.b.graph, value).unwrap_or_default() {
                if self.lacks_then(likely) {
                    let shape = self.b.load(fields::SHAPE, value);
                    let is_likely = self.b.is(shape, likely.0.into());
                    self.b.goto_if(is_likely, BranchHint::Likely, &mut plain, &[]);
                }
            }
            let answer = self.call(&natives::IS_SURELY_NO_THENABLE, &[value]);
            let is_plain = self.b.is_not(answer, 0);
            self.b.goto_unless(is_plain, BranchHint::None, thenable, &[]);
        }
        self.b.goto(&mut plain, &[]);
        self.b.bind(plain);
    }

    fn lacks_then(&self, shape: ShapeId) -> bool {
        self.cx.shape(shape, |shape| shape.kind() != CellKind::DataObject)
            && self.cx.plan(|vm| vm.plan_load(shape, vm.names.then)) == Some(LoadPlan::Missing)
    }
}
