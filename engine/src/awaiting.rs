//! Calls that wait for promises.
//!
//! No executor is assumed: the host functions' futures are polled by the future of the call.

use std::future::poll_fn;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use fanjet_runtime::{CallId, JsResult, Throw, Value as Raw, Vm};
use futures_util::FutureExt;

use crate::call::{self, Purpose};
use crate::scope::outcome;
use crate::state::State;
use crate::tasks::{self, Allowance, Completion};
use crate::{Callee, Engine, Error, FromJs, IntoArguments, Result, Termination, Value, limits, rejections};

/// After this many host functions have ended, a call lets the executor run others, and drop it if it wants to.
const COMPLETIONS_PER_POLL: usize = 64;

/// A call in progress. Dropping it early cancels it.
struct Call<'a> {
    vm: &'a mut Vm,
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

impl Call<'_> {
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
        State::of(self.vm).cancellation.interrupter.wake_on_interrupt(context.waker());
        for _ in 0..COMPLETIONS_PER_POLL {
            if let Some(result) = self.stretch(|vm| result_of(vm, awaited))? {
                return Poll::Ready(Ok(result));
            }
            match std::task::ready!(State::of(self.vm).tasks.poll_next(context)) {
                Some((call, complete)) if call == self.vm.current_call() => self.stretch(complete)?,
                Some((earlier, complete)) => self.continue_earlier(earlier, complete)?,
                None => return Poll::Ready(Err(Error::Stalled)),
            }
        }
        context.waker().wake_by_ref();
        Poll::Pending
    }

    /// Runs a stretch of an earlier call. This call's clock stands still meanwhile.
    fn continue_earlier(&mut self, earlier: CallId, complete: Completion) -> Result<()> {
        let time_left = limits::time_left(self.vm);
        limits::stop_clock(self.vm);
        State::of(self.vm).cancellation.suspend_call();
        if self.vm.is_interrupted() {
            // That is meant for this call, whose next stretch sees to it.
            State::of(self.vm).tasks.add(earlier, std::future::ready(complete).boxed());
        } else {
            self.vm.on_behalf_of(earlier, |vm| run_late_stretch(vm, complete));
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
fn run_late_stretch(vm: &mut Vm, complete: Completion) {
    let call = vm.current_call();
    let state = State::of(vm);
    let allowance = state.tasks.allowance(call);
    let limit = allowance.time.or(state.time_limit);
    state.given.hide_after(Some(allowance.given_by));

    let start = Instant::now();
    let mut result = limits::start_clock(vm, limit)
        .and_then(|()| call::stretch(vm, |vm| complete(vm).map_err(|Throw| Error::pending(vm))));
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
    /// The future is `Send` and runs on any executor. Dropping it cancels the call, with the async host functions that
    /// the call has started. The time limit covers the whole call, waiting included.
    pub async fn call_async<R: FromJs>(&mut self, function: impl Callee, arguments: impl IntoArguments) -> Result<R> {
        call::begin(&mut self.vm, Purpose::Run)?;
        let call = Call { vm: &mut self.vm, has_ended: false };
        call.finish(|vm| arguments.apply(function.find(vm)?, Raw::UNDEFINED, vm)).await
    }

    /// Waits for `value` if it is a promise, such as that of a module with a top-level `await`, and converts the result.
    ///
    /// This takes up the call that gave `value` again, with the state, console and time limit that the engine has now.
    /// Dropping the future cancels that call.
    pub async fn resolve<R: FromJs>(&mut self, value: &Value) -> Result<R> {
        call::begin(&mut self.vm, Purpose::Run)?;
        if let Some(call) = value.call_in(&mut self.vm) {
            self.vm.set_current_call(call);
        }
        Call { vm: &mut self.vm, has_ended: false }.finish(|vm| value.raw(vm)).await
    }
}
