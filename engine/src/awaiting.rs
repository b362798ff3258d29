//! Calls that wait for a promise, and run the event loop meanwhile.

use std::future::poll_fn;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use fanjet_runtime::{CallId, JsResult, Throw, Value as Raw, Vm};
use futures_util::FutureExt;

use crate::call::{self, Purpose};
use crate::event_loop::{EVENTS_PER_POLL, Event, Waiter};
use crate::scope::outcome;
use crate::state::State;
use crate::tasks::{self, Allowance, Standing};
use crate::{Callee, Engine, Error, FromJs, IntoArguments, Result, Termination, Value, limits, rejections};

/// A call in progress. Dropping it early cancels it.
struct Call<'a> {
    vm: &'a mut Vm,
    waiter: Waiter,
    has_ended: bool,
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        if !self.has_ended {
            tasks::drop_current(self.vm);
            _ = call::end(self.vm, Ok(()));
        }
    }
}

impl<'a> Call<'a> {
    fn new(vm: &'a mut Vm) -> Self {
        Self { vm, waiter: Waiter::default(), has_ended: false }
    }

    fn stretch<T>(&mut self, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
        call::stretch(self.vm, |vm| run(vm).map_err(|Throw| Error::pending(vm)))
    }

    async fn finish<R: FromJs>(mut self, start: impl FnOnce(&mut Vm) -> JsResult<Raw>) -> Result<R> {
        let result = match self.stretch(|vm| start(vm).map(|value| Value::new(vm, value))) {
            Ok(awaited) => poll_fn(|context| self.poll(&awaited, context)).await,
            Err(error) => Err(error),
        };
        self.has_ended = true;
        call::end(self.vm, result)
    }

    fn poll<R: FromJs>(&mut self, awaited: &Value, context: &mut Context<'_>) -> Poll<Result<R>> {
        self.waiter.listen(self.vm, context);
        for _ in 0..EVENTS_PER_POLL {
            if let Some(result) = self.stretch(|vm| result_of(vm, awaited))? {
                return Poll::Ready(Ok(result));
            }
            match std::task::ready!(self.waiter.poll_next(self.vm, context))? {
                Some((call, event)) if call == self.vm.current_call() => self.stretch(|vm| event.run(vm))?,
                Some((earlier, event)) => self.continue_earlier(earlier, event)?,
                None => return Poll::Ready(Err(Error::Stalled)),
            }
        }
        context.waker().wake_by_ref();
        Poll::Pending
    }

    /// Runs a stretch of an earlier call. This call's clock stands still meanwhile.
    fn continue_earlier(&mut self, earlier: CallId, event: Event) -> Result<()> {
        let time_left = limits::time_left(self.vm);
        limits::stop_clock(self.vm);
        State::of(self.vm).cancellation.suspend_call();
        // An interrupt is meant for this call, whose next stretch sees to it. The event then waits.
        if !self.vm.is_interrupted() {
            self.vm.on_behalf_of(earlier, |vm| run_late_stretch(vm, event));
        } else if let Event::Completion(complete) = event {
            State::of(self.vm).tasks.add(earlier, Standing::Awaited, std::future::ready(complete).boxed());
        }
        State::of(self.vm).cancellation.resume_call();
        limits::start_clock(self.vm, time_left)?;
        self.stretch(Vm::run_jobs)
    }
}

fn result_of<R: FromJs>(vm: &mut Vm, awaited: &Value) -> JsResult<Option<R>> {
    let awaited = awaited.raw(vm)?;
    outcome(vm, awaited, true)?.map(|value| R::from_js(vm, value)).transpose()
}

/// Goes on with the current call, which has returned. So a failure can only be reported, as a rejection is.
fn run_late_stretch(vm: &mut Vm, event: Event) {
    let call = vm.current_call();
    let state = State::of(vm);
    let allowance = state.tasks.allowance(call);
    let limit = allowance.time.or(state.time_limit);
    state.given.hide_after(Some(allowance.given_by));

    let start = Instant::now();
    let mut result = limits::start_clock(vm, limit)
        .and_then(|()| call::stretch(vm, |vm| event.run(vm).map_err(|Throw| Error::pending(vm))));
    limits::stop_clock(vm);
    let time = limit.map(|time| time.saturating_sub(start.elapsed()));
    // Stretches that are each too short for the clock's thread to catch still add up.
    if time == Some(Duration::ZERO) {
        tasks::drop_current(vm);
        result = result.and(Err(Error::Terminated(Termination::TimeLimit)));
    }

    if let Err(error) = result {
        _ = call::enter(vm, |vm| rejections::report(vm, error));
    }
    _ = rejections::report_unhandled(vm);
    vm.take_termination();
    let state = State::of(vm);
    state.given.hide_after(None);
    // What was reported is not the waiting call's.
    state.rejections.begin_run();
    state.tasks.set_allowance(call, Allowance { time, ..allowance });
}

impl Engine {
    /// Calls a function like [`Scope::call`](crate::Scope::call), and waits for the promise that it may return.
    ///
    /// The future is `Send` and runs on any executor. Dropping it cancels the call, with the timers and async host
    /// functions that the call has started. The time limit covers the whole call, waiting included.
    pub async fn call_async<R: FromJs>(&mut self, function: impl Callee, arguments: impl IntoArguments) -> Result<R> {
        call::begin(&mut self.vm, Purpose::Run)?;
        let call = Call::new(&mut self.vm);
        call.finish(|vm| arguments.apply(function.find(vm)?, Raw::UNDEFINED, vm)).await
    }

    /// Waits for `value` if it is a promise, such as that of a module that awaits, and converts the result.
    ///
    /// This takes up the call that gave `value` again, with the state, console and time limit that the engine has now.
    /// Dropping the future cancels that call.
    pub async fn resolve<R: FromJs>(&mut self, value: &Value) -> Result<R> {
        call::begin(&mut self.vm, Purpose::Run)?;
        if let Some(call) = value.call_in(&mut self.vm) {
            self.vm.set_current_call(call);
        }
        Call::new(&mut self.vm).finish(|vm| value.raw(vm)).await
    }
}
