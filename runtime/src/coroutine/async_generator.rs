//! The queue of requests that drives an async generator (27.6.3).

use fanjet_bytecode::ResumeMode;

use super::async_call::AsyncCall;
use super::{Coroutine, Phase};
use crate::interpreter::coroutine;
use crate::{Awaited, Gc, Job, JsResult, Outcome, Promise, Trace, Value, Vm};

/// A request that came while another was being served.
#[derive(Clone, Copy, Trace)]
struct Request {
    #[trace(skip)]
    mode: ResumeMode,
    value: Value,
    promise: Promise,
    next: Option<Gc<Request>>,
}

#[derive(Default, Trace)]
struct Queue {
    /// Whether a request is being served. Settling its promise can run code that asks for more.
    is_busy: bool,
    /// The promise of that request. It is made only once the body has first returned.
    promise: Option<Promise>,
    first: Option<Gc<Request>>,
    last: Option<Gc<Request>>,
}

pub(super) fn new_queue(vm: &mut Vm) -> Value {
    vm.new_gc(Queue::default()).into()
}

impl Coroutine {
    #[inline]
    fn queue(self) -> Gc<Queue> {
        Gc::from_value(self.slots().extra).expect("an async generator has a queue")
    }

    /// The promise of the request that is being served, once it has one.
    pub(super) fn promise_of_request(self, vm: &Vm) -> Option<Promise> {
        self.queue().data(vm).promise
    }

    /// AsyncGeneratorEnqueue, and the work that it starts. Gives a promise of an iterator result. A caller that has
    /// `awaited` it may get the result itself.
    #[inline]
    pub fn request(self, vm: &mut Vm, mode: ResumeMode, value: Value, awaited: Option<Awaited>) -> JsResult<Value> {
        let queue = self.queue();
        if std::mem::replace(&mut queue.plain_data_mut(vm).is_busy, true) {
            return Ok(self.postpone_request(vm, mode, value).into());
        }
        if awaited.is_none() {
            vm.stop_running_ahead();
        }
        let outcome = self.start_request(vm, mode, value)?.map(|outcome| self.as_result(vm, outcome));
        if let (Some(awaited), Some(Ok(result))) = (awaited, outcome)
            && queue.data(vm).first.is_none()
            && awaited.can_take(vm, result)
        {
            queue.plain_data_mut(vm).is_busy = false;
            return Ok(result);
        }
        let call = awaited.map_or(AsyncCall::Plain, AsyncCall::Awaited);
        let promise = call.new_promise(vm);
        queue.data_mut(vm).promise = Some(promise);
        match outcome {
            None => {}
            // The caller would be waiting already, so it must get there before anything else happens.
            Some(outcome) if call.is_ahead(vm) => {
                let (Ok(result) | Err(result)) = outcome;
                vm.enqueue_job_first(Job {
                    run: complete_later,
                    values: [self.into(), result, outcome.is_ok().into()],
                });
            }
            Some(outcome) => {
                vm.stop_running_ahead();
                self.complete_requests(vm, outcome)?;
            }
        }
        Ok(promise.into())
    }

    fn postpone_request(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> Promise {
        let promise = vm.new_promise();
        let request = vm.new_gc(Request { mode, value, promise, next: None });
        let queue = self.queue().data_mut(vm);
        match queue.last.replace(request) {
            Some(last) => last.data_mut(vm).next = Some(request),
            None => queue.first = Some(request),
        }
        promise
    }

    /// Goes on with the request that is being served, after an `await`.
    pub(super) fn continue_request(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<()> {
        let outcome = match self.slots().phase {
            Phase::Done => Some(if mode == ResumeMode::Next { Ok(value) } else { Err(value) }),
            _ => self.advance(vm, mode, value)?,
        };
        let Some(outcome) = outcome else { return Ok(()) };
        let outcome = self.as_result(vm, outcome);
        self.complete_requests(vm, outcome)
    }

    /// AsyncGeneratorCompleteStep, and then serves requests until none is left, or one has to wait.
    fn complete_requests(self, vm: &mut Vm, mut outcome: Outcome) -> JsResult<()> {
        loop {
            if let Some(promise) = self.queue().plain_data_mut(vm).promise.take() {
                promise.settle(vm, outcome)?;
            }
            let Some(Request { mode, value, promise, next }) = self.queue().data(vm).first.map(|first| *first.data(vm))
            else {
                self.queue().plain_data_mut(vm).is_busy = false;
                return Ok(());
            };
            let queue = self.queue().data_mut(vm);
            queue.promise = Some(promise);
            queue.first = next;
            if next.is_none() {
                queue.last = None;
            }
            let Some(started) = self.start_request(vm, mode, value)? else { return Ok(()) };
            outcome = self.as_result(vm, started);
        }
    }

    /// Gives the request's outcome, or nothing if it has to wait.
    #[inline]
    fn start_request(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<Option<Outcome>> {
        if self.slots().phase == Phase::Start && mode != ResumeMode::Next {
            self.slots_mut(vm).phase = Phase::Done;
        }
        Ok(match (self.slots().phase, mode) {
            (Phase::Done, ResumeMode::Next) => Some(Ok(Value::UNDEFINED)),
            (Phase::Done, ResumeMode::Throw) => Some(Err(value)),
            (Phase::Done, ResumeMode::Return) => vm.attempt(|vm| self.begin_await(vm, value))?.err().map(Err),
            _ => self.advance(vm, mode, value)?,
        })
    }

    /// Runs the body. Gives what it yields, returns or throws, or nothing if it awaits.
    #[inline]
    fn advance(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<Option<Outcome>> {
        let outcome = vm.attempt(|vm| self.run(vm, mode, value))?;
        Ok((self.slots().phase != Phase::Awaiting).then_some(outcome))
    }

    #[inline]
    fn as_result(self, vm: &mut Vm, outcome: Outcome) -> Outcome {
        outcome.map(|value| vm.iterator_result(value, self.slots().phase == Phase::Done))
    }
}

fn complete_later(vm: &mut Vm, generator: Value, result: Value, is_ok: Value) -> JsResult<()> {
    coroutine(generator).complete_requests(vm, if is_ok == Value::TRUE { Ok(result) } else { Err(result) })
}
