//! Runs scripts as one program, as a command does: to the end of all its work, or to its first uncaught error.
//!
//! These calls take up the work of all earlier ones. A failure returns at once, so unlike other calls they may leave
//! jobs and rejections behind, which the next call sees to.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;

use fanjet_runtime::{CallId, JsResult, Promise, PromiseSlots, Throw, Vm};
use futures_util::future::Either;

use crate::call::{self, Purpose};
use crate::event_loop::{self, Event, Waiter, Wakeup};
use crate::slices::{self, IfDropped};
use crate::state::State;
use crate::{Engine, Error, IntoArguments, Result, Script, Value, handlers, limits, rejections, tasks};

/// A call that runs a part of the program. Dropping it early ends the whole program.
struct Run<'a> {
    vm: &'a mut Vm,
    waiter: Waiter,
    has_ended: bool,
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        if !self.has_ended {
            tasks::drop_all(self.vm);
            State::of(self.vm).evaluations.clear();
        }
        call::close(self.vm, Purpose::Run);
    }
}

impl<'a> Run<'a> {
    fn begin(vm: &'a mut Vm) -> Result<Self> {
        call::begin(vm, Purpose::Run)?;
        Ok(Self { vm, waiter: Waiter::default(), has_ended: false })
    }

    fn begin_waiting(vm: &'a mut Vm) -> Result<Self> {
        call::begin_waiting(vm)?;
        Ok(Self { vm, waiter: Waiter::default(), has_ended: false })
    }

    fn end<T>(mut self, result: Result<T>) -> Result<T> {
        self.has_ended = !matches!(result, Err(Error::Terminated(_) | Error::Panic(_) | Error::Fault(_)));
        result
    }

    async fn run_event(&mut self, call: CallId, event: Event) -> Result<()> {
        tasks::leave_running(self.vm);
        self.vm.set_current_call(call);
        slices::run(self.vm, IfDropped::Cancel, |vm| step(vm, |vm| event.run(vm))).await
    }

    /// Runs the next event once there is one, with the clock started only then, unless `other` ends first.
    async fn untimed_turn_or<T>(&mut self, other: &mut (impl Future<Output = T> + Unpin)) -> Result<Option<T>> {
        limits::stop_clock(self.vm);
        let (call, event) = loop {
            let first = poll_fn(|context| match Pin::new(&mut *other).poll(context) {
                Poll::Ready(result) => Poll::Ready(Either::Left(result)),
                Poll::Pending => self.waiter.poll(self.vm, context).map(Either::Right),
            });
            match first.await {
                Either::Left(result) => return Ok(Some(result)),
                Either::Right(wakeup) => match wakeup? {
                    Wakeup::Event(call, event) => break (call, event),
                    Wakeup::Interrupt | Wakeup::Idle => enter(self.vm, |_| Ok(()))?,
                },
            }
        };
        let limit = State::of(self.vm).limits.time;
        limits::start_clock(self.vm, limit)?;
        self.run_event(call, event).await.map(|()| None)
    }

    /// Runs the next event. It is false if there will be none.
    async fn turn(&mut self) -> Result<bool> {
        loop {
            slices::run(self.vm, IfDropped::Cancel, |vm| enter(vm, finish_task)).await?;
            match self.waiter.next(self.vm).await? {
                Wakeup::Event(call, event) => return self.run_event(call, event).await.map(|()| true),
                Wakeup::Interrupt => {}
                Wakeup::Idle if State::of(self.vm).evaluations.is_empty() => return Ok(false),
                Wakeup::Idle => return Err(Error::Stalled),
            }
        }
    }

    async fn until_idle(&mut self) -> Result<()> {
        while self.turn().await? {}
        Ok(())
    }
}

fn enter(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> JsResult<()>) -> Result<()> {
    call::enter(vm, |vm| vm.poll().and_then(|()| run(vm)).map_err(|Throw| Error::pending(vm)))
}

/// Runs `task` for the current call, and then the jobs that it has queued.
fn step(vm: &mut Vm, task: impl FnOnce(&mut Vm) -> JsResult<()>) -> Result<()> {
    let task = |vm: &mut Vm| task(vm).or_else(|Throw| handlers::offer_exception(vm));
    let result = enter(vm, task).and_then(|()| enter(vm, finish_task));
    tasks::leave_running(vm);
    result
}

fn start(vm: &mut Vm, script: &Script) -> JsResult<()> {
    if let Some(code) = script.as_classic() {
        vm.run_script(Arc::clone(code))?;
        return Ok(());
    }
    let evaluation = vm.run_module(script.code().clone())?;
    follow(vm, evaluation, script.is_common_js())
}

fn start_module(vm: &mut Vm, name: &str) -> JsResult<()> {
    let is_common_js = vm.module_named(name)?.is_hosted(vm);
    let evaluation = vm.run_module_named(name)?;
    follow(vm, evaluation, is_common_js)
}

fn follow(vm: &mut Vm, evaluation: Promise, is_common_js: bool) -> JsResult<()> {
    evaluation.mark_handled(vm);
    // A module that has thrown stops the jobs that it queued, as a script does.
    if let Some(Err(error)) = evaluation.outcome(vm) {
        return Err(vm.throw(error));
    }
    let evaluation = Value::new(vm, evaluation.into());
    State::of(vm).evaluations.push(evaluation);
    // In Node, an ES module runs in a job.
    if is_common_js { Ok(()) } else { vm.run_jobs_before_ticks() }
}

/// Runs the jobs, and then throws the error of a module that has failed, or else the first unhandled rejection. Each of
/// those goes to the script's handler instead, if it has one.
fn finish_task(vm: &mut Vm) -> JsResult<()> {
    loop {
        if vm.run_jobs().and_then(|()| check_evaluations(vm)).is_err() {
            handlers::offer_exception(vm)?;
        } else if !vm.has_rejections() {
            return Ok(());
        } else if State::of(vm).ignores_rejections || !handlers::offer_rejections(vm)? {
            return rejections::throw_unreported(vm);
        }
    }
}

/// Forgets the modules that have ended, and throws the error of one that has failed.
fn check_evaluations(vm: &mut Vm) -> JsResult<()> {
    let mut index = 0;
    while let Some(evaluation) = State::of(vm).evaluations.get(index).cloned() {
        let promise = evaluation.raw(vm)?.as_data_object::<PromiseSlots>();
        match promise.and_then(|promise| promise.outcome(vm)) {
            None => index += 1,
            Some(outcome) => {
                State::of(vm).evaluations.remove(index);
                outcome.map_err(|error| vm.throw(error))?;
            }
        }
    }
    Ok(())
}

/// Running a whole program.
impl Engine {
    /// Runs a script or a module as a part of a program, and then the jobs that it queues.
    ///
    /// The first uncaught error or unhandled rejection is the result, and the jobs that are left then wait for the next
    /// call. A module may still be at a top-level `await` afterwards: [`Self::run_until_idle`] goes on with it. For the
    /// order of their timers, scripts that are run one after another are one task.
    pub fn run(&mut self, script: &Script) -> Result<()> {
        let task_time = State::of(&mut self.vm).tasks.task_time;
        let run = Run::begin(&mut self.vm)?;
        State::of(run.vm).tasks.task_time = task_time;
        let result = step(run.vm, |vm| start(vm, script));
        run.end(result)
    }

    /// Like [`Self::run`], for the module that the loader calls `name`.
    pub fn run_module(&mut self, name: &str) -> Result<()> {
        let run = Run::begin(&mut self.vm)?;
        let result = step(run.vm, |vm| start_module(vm, name));
        run.end(result)
    }

    /// Whether [`Self::run_until_idle`] would wait for a timer or an async host function.
    pub fn has_work(&mut self) -> bool {
        event_loop::has_work(&mut self.vm)
    }

    /// Like [`Self::run`], for a function that is called with `arguments`.
    pub fn run_function(&mut self, function: &Value, arguments: impl IntoArguments) -> Result<()> {
        let run = Run::begin(&mut self.vm)?;
        let result =
            step(run.vm, |vm| arguments.apply(function.raw(vm)?, fanjet_runtime::Value::UNDEFINED, vm).map(drop));
        run.end(result)
    }

    /// Runs timers and async host functions until none is left.
    ///
    /// This takes up the work of every earlier call, with the state, console and time limit that the engine has now.
    /// The limit covers waiting. Passing it, cancelling, or dropping the future drops all that work.
    ///
    /// The first uncaught error or unhandled rejection is the result, and the rest of the work stays. It is
    /// [`Error::Stalled`] if a module that was [run](Self::run) can never finish.
    pub async fn run_until_idle(&mut self) -> Result<()> {
        let mut run = Run::begin_waiting(&mut self.vm)?;
        let result = run.until_idle().await;
        run.end(result)
    }

    /// One turn of [`Self::run_until_idle`], with a time limit of its own: waits for the next timer or async host
    /// function, and runs it and its jobs. It is false if there was none.
    pub async fn run_turn(&mut self) -> Result<bool> {
        let mut run = Run::begin_waiting(&mut self.vm)?;
        let result = run.turn().await;
        run.end(result)
    }

    /// Like [`Self::run_turn`], but gives the result of `other` instead if that comes first, and drops no work then.
    /// It waits even if the engine has nothing to wait for, and the time limit does not cover the wait.
    pub async fn run_turn_or<T>(&mut self, other: &mut (impl Future<Output = T> + Unpin)) -> Result<Option<T>> {
        let mut run = Run::begin_waiting(&mut self.vm)?;
        let result = run.untimed_turn_or(other).await;
        run.end(result)
    }
}
