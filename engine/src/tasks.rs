//! The async host functions that have not ended, each with the call that started it.
//!
//! One may outlast its call. It then goes on whenever the host awaits the engine, but still as a part of that call.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use fanjet_runtime::{CallId, JsResult, PromiseSlots, Value as Raw, Vm};
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use rustc_hash::FxHashMap;

use crate::given::Stamp;
use crate::host::panicked;
use crate::state::State;
use crate::{IntoJs, Result, Value};

/// Settles the promise of an async host function that has ended.
pub(crate) type Completion = Box<dyn FnOnce(&mut Vm) -> JsResult<()> + Send>;

struct Task {
    call: CallId,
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
}

#[derive(Default)]
struct Work {
    running: usize,
    allowance: Allowance,
}

#[derive(Default)]
pub(crate) struct Tasks {
    running: Option<FuturesUnordered<Task>>,
    by_call: FxHashMap<CallId, Work>,
}

impl Tasks {
    /// Whether no async host function is running.
    pub fn is_empty(&self) -> bool {
        self.running.as_ref().is_none_or(FuturesUnordered::is_empty)
    }

    pub fn add(&mut self, call: CallId, future: BoxFuture<'static, Completion>) {
        self.by_call.entry(call).or_default().running += 1;
        self.running.get_or_insert_default().push(Task { call, future });
    }

    /// The next function to end, or none if none is running.
    pub fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Option<(CallId, Completion)>> {
        let next = std::task::ready!(self.running.get_or_insert_default().poll_next_unpin(context));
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

    /// Drops the functions of every call.
    pub fn clear(&mut self) {
        self.by_call.clear();
        if let Some(running) = self.running.take() {
            running.into_iter().for_each(discard);
        }
    }
}

/// A panic in the future's destructor stops here.
fn discard(task: Task) {
    _ = catch_unwind(AssertUnwindSafe(|| drop(task)));
}

/// A promise for the result of `future`, which runs while the host awaits the engine.
pub(crate) fn spawn<R: IntoJs + Send + 'static>(
    vm: &mut Vm,
    future: impl Future<Output = Result<R>> + Send + 'static,
) -> Raw {
    let promise = vm.new_promise().into();
    let handle = Value::new(vm, promise);
    let task = AssertUnwindSafe(future).catch_unwind().map(move |result| -> Completion {
        Box::new(move |vm| {
            let result = result.map_err(|payload| panicked(vm, payload))?;
            let outcome = vm.attempt(|vm| result.map_err(|error| error.throw(vm))?.into_js(vm))?;
            handle.raw(vm)?.as_host::<PromiseSlots>().map_or(Ok(()), |promise| promise.settle(vm, outcome))
        })
    });
    let call = vm.current_call();
    State::of(vm).tasks.add(call, task.boxed());
    promise
}

/// Lets the current call's functions go on after it, with what the host has given so far and a time limit of their own.
#[inline]
pub(crate) fn leave_running(vm: &mut Vm) {
    let call = vm.current_call();
    let state = State::of(vm);
    if !state.tasks.by_call.is_empty() {
        state.tasks.set_allowance(call, Allowance { given_by: state.given.latest(), time: state.time_limit });
    }
}

/// Drops the current call's functions, and gives up the modules that it has left waiting.
pub(crate) fn drop_current(vm: &mut Vm) {
    vm.abandon_awaiting_modules();
    let call = vm.current_call();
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
