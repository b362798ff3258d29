//! Calls of async functions (27.7.5), and `await`.

use std::mem::offset_of;

use fanjet_bytecode::{Flavor, ResumeMode};

use super::{Coroutine, Phase, Slots, room_for_registers};
use crate::gc::DataCell;
use crate::interpreter::coroutine;
use crate::{Awaited, Function, JsResult, Outcome, Promise, PromiseSlots, Value, Vm};

/// How far a call of an async function has come, as one of its registers holds it. It gets a coroutine and a promise
/// only when it needs them.
#[derive(Clone, Copy)]
pub(crate) enum AsyncCall {
    /// `undefined`: it has not suspended yet, and its caller goes on when it does.
    Plain,
    /// An int32: it has not suspended yet, and its caller awaits it.
    Awaited(Awaited),
    /// It has suspended before, or it is an async generator.
    Resumed(Coroutine),
}

impl AsyncCall {
    /// The register's first value, in a call of `function`.
    #[inline]
    pub(crate) fn begin(vm: &mut Vm, function: Function) -> Value {
        vm.take_announcement(function).map_or(Value::UNDEFINED, |awaited| Value::int(awaited.0))
    }

    #[inline]
    pub(crate) fn from_register(value: Value) -> Self {
        match value.as_int() {
            Some(skipped) => Self::Awaited(Awaited(skipped)),
            None if value.is_undefined() => Self::Plain,
            None => Self::Resumed(coroutine(value)),
        }
    }

    /// What `AnnounceCall` does.
    #[inline]
    pub(crate) fn announce(self, vm: &mut Vm, callee: Value) {
        vm.announce_awaited_call(callee, !matches!(self, Self::Plain));
    }

    /// What `SkipAwait` gives.
    #[inline]
    pub(crate) fn skip_await(self, vm: &mut Vm, value: Value) -> Value {
        match self {
            Self::Plain => Value::HOLE,
            _ => vm.skip_await(value).unwrap_or(Value::HOLE),
        }
    }

    /// What `Await` does, in a call of `function`.
    #[inline]
    pub(crate) fn begin_await(self, vm: &mut Vm, function: Function, value: Value) -> JsResult<Coroutine> {
        let coroutine = match self {
            Self::Resumed(coroutine) => coroutine,
            _ => {
                let promise = self.new_promise(vm);
                let registers = Some(room_for_registers(vm, function));
                Coroutine(vm.new_gc(Slots { registers, ..Slots::new(function, Flavor::Async, promise.into()) }).0)
            }
        };
        coroutine.begin_await(vm, value)?;
        Ok(coroutine)
    }

    /// Settles the call's promise, and gives it. A caller that awaits the call may get the value instead.
    #[inline]
    pub(crate) fn end(self, vm: &mut Vm, outcome: Outcome) -> JsResult<Value> {
        let promise = match (self, outcome) {
            (Self::Resumed(coroutine), _) => coroutine.promise(),
            (Self::Awaited(awaited), Ok(value)) if awaited.can_take(vm, value) => return Ok(value),
            _ => self.new_promise(vm),
        };
        promise.settle(vm, outcome)?;
        Ok(promise.into())
    }

    /// The promise that the caller is given.
    #[inline]
    pub(super) fn new_promise(self, vm: &mut Vm) -> Promise {
        let promise = vm.new_promise();
        if self.is_ahead(vm) {
            promise.mark_awaited(vm);
        }
        promise
    }

    /// Whether its caller would be waiting for it by now.
    #[inline]
    pub(super) fn is_ahead(self, vm: &Vm) -> bool {
        matches!(self, Self::Awaited(awaited) if awaited.is_ahead(vm))
    }
}

impl Coroutine {
    /// The offset of an async call's promise.
    pub const PROMISE_OFFSET: usize = DataCell::<Slots>::DATA_OFFSET + offset_of!(Slots, extra);

    /// An async call's promise.
    #[inline]
    pub(crate) fn promise(self) -> Promise {
        self.slots().extra.as_data_object::<PromiseSlots>().expect("an async call has a promise")
    }

    /// Arranges to go on when `value` is settled.
    #[inline]
    pub(super) fn begin_await(self, vm: &mut Vm, value: Value) -> JsResult<()> {
        vm.await_value(self, value)?;
        let slots = self.slots_mut(vm);
        if slots.phase != Phase::Done {
            slots.phase = Phase::Awaiting;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn finish_await(self, vm: &mut Vm, outcome: Outcome) -> JsResult<()> {
        let (mode, value) = outcome.map_or_else(|reason| (ResumeMode::Throw, reason), |v| (ResumeMode::Next, v));
        if self.slots().flavor == Flavor::AsyncGenerator {
            return self.continue_request(vm, mode, value);
        }
        // The body catches all that it throws, but the stack may be too full for it to start.
        if let Err(reason) = vm.attempt(|vm| self.run(vm, mode, value))? {
            self.promise().settle(vm, Err(reason))?;
        }
        // A caller's state is made just after that of the first call which it awaits, and a pointer to a cell also
        // keeps the one before it. That must not keep this call's result for as long as the caller runs.
        if self.slots().phase == Phase::Done {
            let slots = self.slots_mut(vm);
            slots.extra = Value::UNDEFINED;
            slots.value = Value::UNDEFINED;
        }
        Ok(())
    }
}
