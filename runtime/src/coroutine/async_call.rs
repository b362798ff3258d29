//! Calls of async functions (27.7.5), and `await`.

use fanjet_bytecode::{Flavor, ResumeMode};

use super::{Coroutine, Phase, Slots, room_for_registers};
use crate::{Function, JsResult, Outcome, Promise, PromiseSlots, Value, Vm};

impl Coroutine {
    /// The state of a call of the async `function`, whose bytecode is running.
    #[inline]
    pub(crate) fn new_async_call(vm: &mut Vm, function: Function) -> Value {
        let promise = vm.new_promise();
        vm.new_gc(Slots::new(function, Flavor::Async, promise.into())).into()
    }

    /// An async call's promise.
    #[inline]
    fn promise(self) -> Option<Promise> {
        self.slots().extra.as_data_object::<PromiseSlots>()
    }

    /// Settles an async call's promise, and gives it.
    #[inline]
    pub(crate) fn end_call(self, vm: &mut Vm, outcome: Outcome) -> JsResult<Value> {
        self.promise().map(|promise| promise.settle(vm, outcome)).transpose().map(|_| self.slots().extra)
    }

    /// Arranges to go on when `value` is settled. Gives what to suspend with: an async call's promise.
    #[inline]
    pub(crate) fn begin_await(self, vm: &mut Vm, value: Value) -> JsResult<Value> {
        if self.slots().registers.is_none() {
            let registers = room_for_registers(vm, self.slots().function);
            self.slots_mut(vm).registers = Some(registers);
            vm.write_barrier(self.0);
        }
        vm.await_value(self, value)?;
        let slots = self.slots_mut(vm);
        if slots.phase != Phase::Done {
            slots.phase = Phase::Awaiting;
        }
        Ok(if slots.flavor == Flavor::Async { slots.extra } else { Value::UNDEFINED })
    }

    pub(crate) fn finish_await(self, vm: &mut Vm, outcome: Outcome) -> JsResult<()> {
        let (mode, value) = outcome.map_or_else(|reason| (ResumeMode::Throw, reason), |v| (ResumeMode::Next, v));
        if self.slots().flavor == Flavor::AsyncGenerator {
            return self.continue_request(vm, mode, value);
        }
        // The body catches all that it throws, but the stack may be too full for it to start.
        let outcome = vm.attempt(|vm| self.run(vm, mode, value))?;
        if outcome.is_err() { self.end_call(vm, outcome).map(drop) } else { Ok(()) }
    }
}
