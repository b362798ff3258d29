//! The async host functions that have not ended, each with the call that started it, and the count of its timers.
//!
//! One may outlast its call. It then goes on whenever the host awaits the engine, but still as a part of that call.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use fanjet_runtime::{CallId, JsResult, PromiseSlots, Trace, Value as Raw, Vm};
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use rustc_hash::FxHashMap;

use crate::given::Stamp;
use crate::host::panicked;
use crate::state::State;
use crate::{IntoJs, Result, Value, timers};

/// What an unfinished function takes besides its future and its arguments: its place in the list, and two handles.
const BYTES_PER_TASK: usize = 320;

/// Settles the promise of an async host function that has ended.
pub(crate) type Completion = Box<dyn FnOnce(&mut Vm) -> JsResult<()> + Send>;

/// Whether the event loop waits for an async host function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Awaited,
    Background,
}

struct Task {
    call: CallId,
    standing: Standing,
    future: BoxFuture<'static, Completion>,
}

impl Future for Task {
    type Output = (CallId, Completion);

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.future.poll_unpin(context).map(|completion| (self.call, completion))
    }
}

/// What a call's work may use once that call has returned.
#[derive(Clone, Copy, Default)]
pub(crate) struct Allowance {
    /// It sees no state or console that the host gave after this.
    pub given_by: Stamp,
    /// How long it may still run. With none, it gets the engine's time limit, if there is one when it next runs.
    pub time: Option<Duration>,
    /// It may use the engine's limit on processor time once more.
    pub processor_time_used: Duration,
}

#[derive(Default)]
struct Work {
    /// Its functions and timers.
    running: usize,
    allowance: Allowance,
}

#[derive(Default)]
pub(crate) struct Tasks {
    running: Option<FuturesUnordered<Task>>,
    by_call: FxHashMap<CallId, Work>,
    timer_count: usize,
    /// The time from which delays count. It stands still while a task runs.
    pub task_time: Option<Instant>,
    /// Whether the latest event was a timer.
    pub timer_was_last: bool,
}

impl Tasks {
    /// Whether no async host function is running, and no timer is set.
    pub fn is_empty(&self) -> bool {
        !self.has_timers() && self.running.as_ref().is_none_or(FuturesUnordered::is_empty)
    }

    pub fn is_any_function_awaited(&self) -> bool {
        self.running.iter().flatten().any(|task| task.standing == Standing::Awaited)
    }

    pub fn has_timers(&self) -> bool {
        self.timer_count > 0
    }

    #[inline]
    pub fn begin_task(&mut self) {
        self.task_time = None;
    }

    pub fn task_time(&mut self) -> Instant {
        *self.task_time.get_or_insert_with(Instant::now)
    }

    pub fn add_timer(&mut self, call: CallId) {
        self.by_call.entry(call).or_default().running += 1;
        self.timer_count += 1;
    }

    /// Forgets `call` too if nothing of it is left, since any call may clear its timers.
    pub fn remove_timers(&mut self, call: CallId, count: usize) {
        self.timer_count -= count;
        if let Some(work) = self.by_call.get_mut(&call) {
            work.running -= count;
            if work.running == 0 {
                self.by_call.remove(&call);
            }
        }
    }

    pub fn add(&mut self, call: CallId, standing: Standing, future: BoxFuture<'static, Completion>) {
        self.by_call.entry(call).or_default().running += 1;
        self.running.get_or_insert_default().push(Task { call, standing, future });
    }

    /// The next function to end, or none if none is running.
    pub fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Option<(CallId, Completion)>> {
        let Some(running) = &mut self.running else { return Poll::Ready(None) };
        let next = std::task::ready!(running.poll_next_unpin(context));
        if let Some((call, _)) = &next
            && let Some(work) = self.by_call.get_mut(call)
        {
            work.running -= 1;
        }
        Poll::Ready(next)
    }

    pub fn allowance(&self, call: CallId) -> Allowance {
        self.by_call.get(&call).map(|work| work.allowance).unwrap_or_default()
    }

    /// Notes what the rest of `call` may use, or forgets the call if nothing of it is left.
    pub fn set_allowance(&mut self, call: CallId, allowance: Allowance) {
        match self.by_call.get_mut(&call) {
            Some(work) if work.running > 0 => work.allowance = allowance,
            Some(_) => _ = self.by_call.remove(&call),
            None => {}
        }
    }

    /// Drops the functions of every call, and forgets the timers, which the caller then rewinds.
    pub fn clear(&mut self) {
        self.by_call.clear();
        self.timer_count = 0;
        self.timer_was_last = false;
        self.drop_functions();
    }

    fn drop_functions(&mut self) {
        for task in self.running.take().into_iter().flatten() {
            discard(task);
        }
    }
}

/// A panic in the future's destructor stops here.
fn discard(task: Task) {
    _ = catch_unwind(AssertUnwindSafe(|| drop(task)));
}

/// Stands in the heap for the memory of an unfinished function, so that this counts towards the limit.
#[derive(Trace)]
#[trace(external_size = |weight: &Self| weight.0)]
struct Weight(usize);

/// The collector counts only what it has to drop.
impl Drop for Weight {
    fn drop(&mut self) {}
}

/// Calls the async host function `name`: `start` converts its arguments and makes its future, which runs while the host
/// awaits the engine. Gives a promise, which is rejected if `start` throws.
pub(crate) fn spawn<R: IntoJs + Send + 'static, F: Future<Output = Result<R>> + Send + 'static>(
    vm: &mut Vm,
    name: &str,
    standing: Standing,
    start: impl FnOnce(&mut Vm) -> JsResult<F>,
) -> JsResult<Raw> {
    let copied_before = State::of(vm).bytes_copied_out;
    let future = vm.attempt(|vm| {
        let State { tasks, limits, .. } = State::of(vm);
        let limit = limits.pending_calls;
        if tasks.running.as_ref().map_or(0, FuturesUnordered::len) >= limit {
            return Err(vm.range_error(format!("Cannot call {name}: {limit} calls of the host are unfinished")));
        }
        start(vm)
    });
    let future = match future? {
        Ok(future) => future,
        Err(error) => return vm.settled_promise(Err(error)).map(Raw::from),
    };
    let bytes = BYTES_PER_TASK + size_of::<F>() + State::of(vm).bytes_copied_out.wrapping_sub(copied_before);
    vm.ensure_room(bytes)?;
    let weight = vm.new_gc(Weight(bytes)).into();
    let weight = Value::new(vm, weight);
    let promise = vm.new_promise().into();
    let handle = Value::new(vm, promise);
    let task = AssertUnwindSafe(future).catch_unwind().map(move |result| -> Completion {
        Box::new(move |vm| {
            drop(weight);
            let result = result.map_err(|payload| panicked(vm, payload))?;
            let outcome = vm.attempt(|vm| result.map_err(|error| error.throw(vm))?.into_js(vm))?;
            let Some(promise) = handle.raw(vm)?.as_data_object::<PromiseSlots>() else { return Ok(()) };
            promise.settle(vm, outcome)
        })
    });
    let call = vm.current_call();
    State::of(vm).tasks.add(call, standing, task.boxed());
    Ok(promise)
}

/// Lets the current call's work go on after it, with what the host has given so far and a time limit of their own.
#[inline]
pub(crate) fn leave_running(vm: &mut Vm) {
    let call = vm.current_call();
    let state = State::of(vm);
    if !state.tasks.by_call.is_empty() {
        let allowance = Allowance { given_by: state.given.latest(), time: state.limits.time, ..Allowance::default() };
        state.tasks.set_allowance(call, allowance);
    }
}

/// Does [`drop_current`] for every call that has work left.
pub(crate) fn drop_all(vm: &mut Vm) {
    drop_current(vm);
    let current = vm.current_call();
    let calls: Vec<CallId> = State::of(vm).tasks.by_call.keys().copied().collect();
    State::of(vm).tasks.drop_functions();
    for call in calls {
        vm.set_current_call(call);
        drop_current(vm);
    }
    vm.set_current_call(current);
}

/// Drops the current call's functions and timers, and gives up the modules that it has left waiting.
pub(crate) fn drop_current(vm: &mut Vm) {
    vm.abandon_awaiting_modules();
    let call = vm.current_call();
    timers::drop_those_of(vm, call);
    let tasks = &mut State::of(vm).tasks;
    if tasks.by_call.remove(&call).is_none() {
        return;
    }
    for task in tasks.running.take().unwrap_or_default() {
        if task.call == call {
            discard(task);
        } else {
            tasks.running.get_or_insert_default().push(task);
        }
    }
}
