//! Calls that wait for a promise, and run the event loop meanwhile.

use std::time::{Duration, Instant};

use fanjet_runtime::{CallId, JsResult, Throw, Value as Raw, Vm};
use futures_util::FutureExt;

use crate::call::{self, Purpose};
use crate::event_loop::{Event, Waiter, Wakeup};
use crate::scope::outcome;
use crate::slices::{self, IfDropped};
use crate::state::State;
use crate::tasks::{self, Allowance, Standing};
use crate::{Callee, Engine, Error, FromJs, IntoArguments, Result, Termination, Value, limits, meter, rejections};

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
            _ = call::end(self.vm, Purpose::Run, Ok(()));
        }
    }
}

impl<'a> Call<'a> {
    fn begin(vm: &'a mut Vm) -> Result<Self> {
        call::begin_waiting(vm)?;
        Ok(Self { vm, waiter: Waiter::default(), has_ended: false })
    }

    async fn stretch<T>(&mut self, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
        let stretch = |vm: &mut Vm| call::stretch(vm, |vm| run(vm).map_err(|Throw| Error::pending(vm)));
        slices::run(self.vm, IfDropped::Cancel, stretch).await
    }

    async fn finish<R: FromJs>(mut self, start: impl FnOnce(&mut Vm) -> JsResult<Raw>) -> Result<R> {
        let result = self.wait_for(start).await;
        self.has_ended = true;
        call::end(self.vm, Purpose::Run, result)
    }

    async fn wait_for<R: FromJs>(&mut self, start: impl FnOnce(&mut Vm) -> JsResult<Raw>) -> Result<R> {
        let awaited = self.stretch(|vm| start(vm).map(|value| Value::new(vm, value))).await?;
        loop {
            if let Some(result) = self.stretch(|vm| result_of(vm, &awaited)).await? {
                return Ok(result);
            }
            match self.waiter.next(self.vm).await? {
                Wakeup::Event(call, event) if call == self.vm.current_call() => {
                    self.stretch(|vm| event.run(vm)).await?;
                }
                Wakeup::Event(earlier, event) => self.continue_earlier(earlier, event).await?,
                Wakeup::Interrupt => {}
                Wakeup::Idle => return Err(Error::Stalled),
            }
        }
    }

    /// Runs a stretch of an earlier call. This call's clock stands still meanwhile.
    async fn continue_earlier(&mut self, earlier: CallId, event: Event) -> Result<()> {
        let time_left = limits::time_left(self.vm);
        limits::stop_clock(self.vm);
        State::of(self.vm).cancellation.suspend_call();
        // An interrupt is meant for this call, whose next stretch sees to it. The event then waits.
        if !self.vm.is_interrupted() {
            let stretch = |vm: &mut Vm| vm.on_behalf_of(earlier, |vm| run_late_stretch(vm, event));
            slices::run(self.vm, IfDropped::Finish, stretch).await;
        } else if let Event::Completion(complete) = event {
            State::of(self.vm).tasks.add(earlier, Standing::Awaited, std::future::ready(complete).boxed());
        }
        State::of(self.vm).cancellation.resume_call();
        limits::start_clock(self.vm, time_left)?;
        self.stretch(Vm::run_jobs).await
    }
}

fn result_of<R: FromJs>(vm: &mut Vm, awaited: &Value) -> JsResult<Option<R>> {
    let awaited = awaited.raw(vm)?;
    let Some(value) = outcome(vm, awaited, true)? else { return Ok(None) };
    let result = R::from_js(vm, value)?;
    // The host's type may not be `Send`.
    slices::stop_no_more(vm);
    Ok(Some(result))
}

/// Goes on with the current call, which has returned. So a failure can only be reported, as a rejection is.
fn run_late_stretch(vm: &mut Vm, event: Event) {
    let call = vm.current_call();
    let state = State::of(vm);
    let allowance = state.tasks.allowance(call);
    let limit = allowance.time.or(state.limits.time);
    state.given.hide_after(Some(allowance.given_by));

    let start = Instant::now();
    let mut result = limits::start_clock(vm, limit);
    let used = meter::on_account_of(vm, allowance.processor_time_used, |vm| {
        if result.is_ok() {
            result = call::stretch(vm, |vm| event.run(vm).map_err(|Throw| Error::pending(vm)));
        }
    });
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
    state.tasks.set_allowance(call, Allowance { time, processor_time_used: used, ..allowance });
}

impl Engine {
    /// Calls a function like [`Scope::call`](crate::Scope::call), and waits for the promise that it may return.
    ///
    /// The future is `Send` and runs on any executor, whose other tasks get a turn after each
    /// [slice](crate::Options::time_slice). Dropping it cancels the call, with the timers and async host functions that
    /// the call has started. The time limit covers the whole call, waiting included.
    pub async fn call_async<R: FromJs>(&mut self, function: impl Callee, arguments: impl IntoArguments) -> Result<R> {
        let call = Call::begin(&mut self.vm)?;
        call.finish(|vm| arguments.apply(function.find(vm)?, Raw::UNDEFINED, vm)).await
    }

    /// Like [`Self::call_async`], for the method `name` of `object`, or the export `name` of a namespace.
    pub async fn call_method_async<R: FromJs>(
        &mut self,
        object: &Value,
        name: &str,
        arguments: impl IntoArguments,
    ) -> Result<R> {
        let start = |vm: &mut Vm| {
            let this = object.raw(vm)?;
            arguments.apply(this.get(vm, name)?, this, vm)
        };
        Call::begin(&mut self.vm)?.finish(start).await
    }

    /// Like [`Scope::load`](crate::Scope::load), and waits as [`Self::call_async`] does, such as for a module's top-level
    /// `await`.
    pub async fn load_async<R: FromJs>(&mut self, script: &crate::Script) -> Result<R> {
        Call::begin(&mut self.vm)?.finish(|vm| script.start(vm)).await
    }

    /// Waits for `value` if it is a promise, such as that of a module that awaits, and converts the result.
    ///
    /// This takes up the call that gave `value` again, with the state, console and time limit that the engine has now.
    /// Dropping the future cancels that call.
    pub async fn resolve<R: FromJs>(&mut self, value: &Value) -> Result<R> {
        let call = Call::begin(&mut self.vm)?;
        if let Some(earlier) = value.call_in(call.vm) {
            call.vm.set_current_call(earlier);
        }
        call.finish(|vm| value.raw(vm)).await
    }
}
