//! The queue of requests that drives an async generator (27.6.3).

use std::collections::VecDeque;

use fanjet_bytecode::ResumeMode;

use super::{Coroutine, Phase};
use crate::{Gc, JsResult, Outcome, Promise, Trace, Value, Vm};

#[derive(Clone, Copy, Trace)]
struct Request {
    #[trace(skip)]
    mode: ResumeMode,
    value: Value,
    promise: Promise,
}

#[derive(Default, Trace)]
struct Queue {
    requests: VecDeque<Request>,
    /// Whether a request is being served. Settling its promise can run code that asks for more.
    is_busy: bool,
}

pub(super) fn new_queue(vm: &mut Vm) -> Value {
    vm.new_gc(Queue::default()).into()
}

impl Coroutine {
    fn queue(self) -> Gc<Queue> {
        Gc::from_value(self.slots().extra).expect("an async generator has a queue")
    }

    /// AsyncGeneratorEnqueue, and the work that it starts. Gives a promise of an iterator result.
    pub fn request(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<Promise> {
        let promise = vm.new_promise();
        let queue = self.queue().data_mut(vm);
        queue.requests.push_back(Request { mode, value, promise });
        if !std::mem::replace(&mut queue.is_busy, true) {
            self.serve_requests(vm)?;
        }
        Ok(promise)
    }

    /// Goes on with the first request after an `await`.
    pub(super) fn continue_request(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<()> {
        let outcome = match self.slots().phase {
            Phase::Done => Some(if mode == ResumeMode::Next { Ok(value) } else { Err(value) }),
            _ => self.advance(vm, mode, value)?,
        };
        let Some(outcome) = outcome else { return Ok(()) };
        self.complete_request(vm, outcome)?;
        self.serve_requests(vm)
    }

    /// Serves requests until none is left, or one has to wait.
    fn serve_requests(self, vm: &mut Vm) -> JsResult<()> {
        while let Some(&Request { mode, value, .. }) = self.queue().data(vm).requests.front() {
            if self.slots().phase == Phase::Start && mode != ResumeMode::Next {
                self.slots_mut(vm).phase = Phase::Done;
            }
            let outcome = match (self.slots().phase, mode) {
                (Phase::Done, ResumeMode::Next) => Some(Ok(Value::UNDEFINED)),
                (Phase::Done, ResumeMode::Throw) => Some(Err(value)),
                (Phase::Done, ResumeMode::Return) => vm.attempt(|vm| self.begin_await(vm, value))?.err().map(Err),
                _ => self.advance(vm, mode, value)?,
            };
            let Some(outcome) = outcome else { return Ok(()) };
            self.complete_request(vm, outcome)?;
        }
        self.queue().plain_data_mut(vm).is_busy = false;
        Ok(())
    }

    /// Runs the body. Gives what it yields, returns or throws, or nothing if it awaits.
    fn advance(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<Option<Outcome>> {
        let outcome = vm.attempt(|vm| self.run(vm, mode, value))?;
        Ok((self.slots().phase != Phase::Awaiting).then_some(outcome))
    }

    /// AsyncGeneratorCompleteStep
    fn complete_request(self, vm: &mut Vm, outcome: Outcome) -> JsResult<()> {
        let Some(request) = self.queue().plain_data_mut(vm).requests.pop_front() else { return Ok(()) };
        let outcome = outcome.map(|value| vm.iterator_result(value, self.slots().phase == Phase::Done));
        request.promise.settle(vm, outcome)
    }
}
