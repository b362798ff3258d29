//! Calls that wait for promises, and the async host functions that settle those.
//!
//! No executor is assumed: the host functions' futures are polled by the future of the call.

use std::future::poll_fn;
use std::task::{Context, Poll};

use fanjet_runtime::{JsResult, PromiseSlots, Value as Raw, Vm};
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt};

use crate::host::{guarded, panicked};
use crate::scope::{outcome, step};
use crate::state::State;
use crate::{Callee, Engine, Error, FromJs, IntoArguments, IntoJs, Result, Value, limits};

/// After this many host functions have ended, a call lets the executor run others, and drop it if it wants to.
const COMPLETIONS_PER_POLL: usize = 64;

/// Settles the promise of an async host function that has ended.
type Completion = Box<dyn FnOnce(&mut Vm) -> JsResult<()> + Send>;
/// A running async host function.
pub(crate) type Task = BoxFuture<'static, Completion>;

/// A promise for the result of `future`, which runs while the host awaits the engine.
pub(crate) fn spawn<R: IntoJs + Send + 'static>(
    vm: &mut Vm,
    future: impl Future<Output = Result<R>> + Send + 'static,
) -> Raw {
    let promise = vm.new_promise().into();
    let handle = Value::new(vm, promise);
    let task = std::panic::AssertUnwindSafe(future).catch_unwind().map(move |result| -> Completion {
        Box::new(move |vm| {
            let result = result.map_err(|payload| panicked(vm, payload))?;
            let outcome = vm.attempt(|vm| guarded(vm, |vm| result.map_err(|error| error.throw(vm))?.into_js(vm)))?;
            handle.raw(vm)?.as_host::<PromiseSlots>().map_or(Ok(()), |promise| promise.settle(vm, outcome))
        })
    });
    State::of(vm).tasks.get_or_insert_default().push(task.boxed());
    promise
}

/// Drops all that would have gone on later.
pub(crate) fn abandon_work(vm: &mut Vm) {
    vm.clear_jobs();
    State::of(vm).tasks = None;
}

/// A call in progress. Dropping it early cancels it.
struct Call<'a> {
    vm: &'a mut Vm,
    has_ended: bool,
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        limits::end_call(self.vm);
        if !self.has_ended {
            abandon_work(self.vm);
        }
    }
}

impl Call<'_> {
    fn poll<R: FromJs>(&mut self, awaited: &Value, context: &mut Context<'_>) -> Poll<Result<R>> {
        State::of(self.vm).cancel.wake_on_cancel(context.waker());
        let mut completion: Option<Completion> = None;
        for _ in 0..COMPLETIONS_PER_POLL {
            let result = step(self.vm, |vm| {
                vm.poll()?;
                completion.take().map_or(Ok(()), |complete| complete(vm))?;
                vm.run_jobs()?;
                let awaited = awaited.raw(vm)?;
                outcome(vm, awaited)?.map(|value| R::from_js(vm, value)).transpose()
            });
            if let Some(result) = result.transpose() {
                return Poll::Ready(result);
            }
            completion = std::task::ready!(State::of(self.vm).tasks.get_or_insert_default().poll_next_unpin(context));
            if completion.is_none() {
                return Poll::Ready(Err(Error::Stalled));
            }
        }
        step(self.vm, |vm| completion.map_or(Ok(()), |complete| complete(vm)))?;
        context.waker().wake_by_ref();
        Poll::Pending
    }
}

impl Engine {
    /// Calls a function like [`Scope::call`](crate::Scope::call), and waits for the promise that it may return.
    ///
    /// The future is `Send` and runs on any executor. Dropping it cancels the call: its queued jobs and every running
    /// async host function are dropped. The time limit covers the whole call, waiting included.
    pub async fn call_async<R: FromJs>(&mut self, function: impl Callee, arguments: impl IntoArguments) -> Result<R> {
        self.await_result(|vm| arguments.apply(function.find(vm)?, Raw::UNDEFINED, vm)).await
    }

    /// Waits for `value` if it is a promise, such as that of a module with a top-level `await`, and converts the result.
    pub async fn resolve<R: FromJs>(&mut self, value: &Value) -> Result<R> {
        self.await_result(|vm| value.raw(vm)).await
    }

    async fn await_result<R: FromJs>(&mut self, start: impl FnOnce(&mut Vm) -> JsResult<Raw>) -> Result<R> {
        limits::begin_call(&mut self.vm);
        let mut call = Call { vm: &mut self.vm, has_ended: false };
        let awaited = step(call.vm, |vm| {
            vm.take_unhandled_rejection();
            start(vm).map(|value| Value::new(vm, value))
        })?;
        let result = poll_fn(|context| call.poll(&awaited, context)).await;
        call.has_ended = true;
        result
    }
}
