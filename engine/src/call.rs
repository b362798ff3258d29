//! One call from the host, from its beginning to its end.
//!
//! Work belongs to the call that started it. So every stretch of a call ends with an empty job queue, whatever the
//! result, and a call that is ended from outside takes only its own timers and async host functions with it.

use fanjet_platform::fork;
use fanjet_runtime::{CallId, JsResult, Termination, Throw, Vm};

use crate::state::State;
use crate::{Error, Result, limits, meter, rejections, tasks};

pub(crate) const OFF_THE_STACK: &str =
    "The engine cannot run on another stack than the one its call began on, beyond the end of that, or on a fiber's";

/// What a call is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It runs code that the host has named.
    Run,
    /// It reads or writes a value, which may run a getter or a setter.
    Access,
}

/// A whole call that does not wait, or a part of the one that is running a host function.
#[inline(always)]
pub(crate) fn call<T>(vm: &mut Vm, purpose: Purpose, run: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
    if vm.is_entered() {
        return contained(vm, run);
    }
    begin(vm, purpose)?;
    let result = stretch(vm, run);
    end(vm, purpose, result)
}

/// A whole call that reads or writes a value. It is kept apart, so that a host function's own accesses stay small.
#[inline(never)]
pub(crate) fn access<T>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
    call(vm, Purpose::Access, |vm| run(vm).map_err(|Throw| Error::pending(vm)))
}

/// A part of a call that a host function asks for.
#[inline(always)]
pub(crate) fn nested<T>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
    check_usable(vm)?;
    match vm.contain(run) {
        Ok(value) => Ok(value),
        Err(Throw) => Err(passing(vm)),
    }
}

/// Making the report runs the engine's code too.
#[cold]
fn passing(vm: &mut Vm) -> Error {
    match contained(vm, |vm| Ok(Error::passing(vm))) {
        Ok(error) | Err(error) => error,
    }
}

/// A call that leaves jobs and rejections where they are.
pub(crate) fn bare_call<T>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
    if vm.is_entered() {
        return nested(vm, run);
    }
    begin(vm, Purpose::Access)?;
    let result = enter(vm, |vm| run(vm).map_err(|Throw| Error::pending(vm)));
    limits::stop_clock(vm);
    meter::end(vm);
    result
}

/// Starts a new call and its clock, and drops any request to end an earlier one.
#[inline]
pub(crate) fn begin(vm: &mut Vm, purpose: Purpose) -> Result<()> {
    if State::of(vm).heap_was_full {
        limits::reclaim(vm);
    }
    if vm.is_interrupted() {
        vm.take_termination();
    }
    if State::of(vm).forks != fork::count() {
        State::of(vm).forks = fork::count();
        vm.reseed_random();
    }
    let state = State::of(vm);
    state.tasks.begin_task();
    state.calls += 1;
    let id = CallId(state.calls);
    if purpose == Purpose::Run {
        state.rejections.begin_run();
        state.cancellation.begin_run();
    }
    state.cancellation.begin_call();
    let limit = state.limits.time;
    vm.set_current_call(id);
    limits::start_clock(vm, limit)?;
    meter::begin(vm)
}

/// Starts a call that runs code and can wait.
pub(crate) fn begin_waiting(vm: &mut Vm) -> Result<()> {
    if vm.is_entered() {
        return Err(Error::new("The engine is still in a call whose future was forgotten"));
    }
    begin(vm, Purpose::Run)?;
    meter::begin_waiting_call(vm)
}

/// Stops the clock, and notes what the call's unfinished work may use.
#[inline]
pub(crate) fn close(vm: &mut Vm, purpose: Purpose) {
    limits::stop_clock(vm);
    let used = meter::end(vm);
    if purpose == Purpose::Run {
        State::of(vm).meter.latest_run = used;
    }
    vm.leave_async_context();
    State::of(vm).cancellation.end_call();
    tasks::leave_running(vm);
}

/// Closes the call, and reports its unhandled rejections.
#[inline(always)]
pub(crate) fn end<T>(vm: &mut Vm, purpose: Purpose, result: Result<T>) -> Result<T> {
    close(vm, purpose);
    match result {
        Ok(value) if !vm.has_rejections() => Ok(value),
        result => end_with_rejections(vm, result),
    }
}

#[cold]
fn end_with_rejections<T>(vm: &mut Vm, result: Result<T>) -> Result<T> {
    let reported = if vm.has_rejections() { rejections::report_unhandled(vm) } else { Ok(()) };
    result.and_then(|value| reported.map(|()| value))
}

/// Runs `run`, and then the jobs that it has queued, even if it failed.
#[inline(always)]
pub(crate) fn stretch<T>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
    enter(vm, |vm| {
        vm.poll().map_err(|Throw| Error::pending(vm))?;
        match run(vm) {
            Ok(value) if !vm.has_jobs() => Ok(value),
            result => finish_jobs(vm, result),
        }
    })
}

#[cold]
fn finish_jobs<T>(vm: &mut Vm, mut result: Result<T>) -> Result<T> {
    while !vm.is_terminating() && vm.run_jobs().is_err() {
        let error = Error::pending(vm);
        if result.is_ok() {
            result = Err(error);
        } else if !vm.is_terminating() {
            _ = rejections::report(vm, error);
        }
    }
    result
}

/// Runs `run` inside the engine. If it is ended, the current call's work goes, and the engine is ready for the next.
#[inline(always)]
pub(crate) fn enter<T>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
    // A whole `Result` that is handed up through each frame stalls the processor at each copy.
    let mut run = Some(run);
    let mut value = None;
    let mut error = None;
    let mut attempt = |vm: &mut Vm| match run.take().map(|run| run(vm)) {
        Some(Ok(result)) => value = Some(result),
        Some(Err(failure)) => error = Some(failure),
        None => {}
    };
    let refusal = enter_contained(vm, &mut attempt);
    if vm.is_terminating() {
        return Err(clear_termination(vm));
    }
    match (value, refusal) {
        (Some(value), None) => Ok(value),
        (_, refusal) => Err(refusal.map(|error| *error).or(error).expect("what gives no value has failed")),
    }
}

/// Says why `run` was not started, or did not return.
fn enter_contained(vm: &mut Vm, run: &mut dyn FnMut(&mut Vm)) -> Option<Box<Error>> {
    vm.enter(|vm| {
        if let Err(error) = check_usable(vm) {
            return Some(Box::new(error));
        }
        let result = vm.contain(|vm| {
            run(vm);
            Ok(())
        });
        result.err().map(|Throw| Box::new(Error::ending(vm)))
    })
}

/// A part of a call that is running, for the host's own code.
#[inline]
pub(crate) fn contained<T>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
    check_usable(vm)?;
    vm.contain(|vm| Ok(run(vm))).unwrap_or_else(|Throw| Err(Error::ending(vm)))
}

#[inline(always)]
fn check_usable(vm: &mut Vm) -> Result<()> {
    if vm.fault().is_some() {
        return Err(Error::ending(vm));
    }
    if !vm.is_on_own_stack() {
        return Err(Error::named("RangeError", OFF_THE_STACK));
    }
    Ok(())
}

#[cold]
fn clear_termination(vm: &mut Vm) -> Error {
    let error = Error::ending(vm);
    let reason = vm.take_termination();
    vm.clear_jobs();
    tasks::drop_current(vm);
    let state = State::of(vm);
    state.heap_was_full |= reason == Some(Termination::HeapLimit);
    state.panic = None;
    error
}
