//! One use of a sealed engine, and the rewind that ends it.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use fanjet_runtime::{Fault, Vm};

use super::{Aftermath, RebuildReason, Usage};
use crate::limits::Limits;
use crate::state::State;
use crate::{Callee, CancelHandle, Engine, Error, FromJs, IntoArguments, Level, Result, Scope, Script, Value};
use crate::{call, limits, value};

/// How much garbage requests may leave. Collecting after one is cheap, since next to nothing survives, and it keeps
/// each of many engines small and in the processor's caches.
const GARBAGE_BETWEEN_REQUESTS: usize = 64 << 10;

/// One use of a [`SealedEngine`](super::SealedEngine). Dropping it undoes all that it did, and ends the limits and the
/// console that it was given. It dereferences to [`Scope`].
pub struct Request<'a> {
    engine: &'a mut Engine,
    aftermath: &'a mut Aftermath,
    usual_limits: Limits,
    usual_heap_limit: usize,
}

impl<'a> Request<'a> {
    pub(super) fn begin(engine: &'a mut Engine, aftermath: &'a mut Aftermath) -> Self {
        aftermath.spoiled = Some(RebuildReason::Unended);
        let usual_heap_limit = engine.vm.heap_limit();
        let state = State::of(&mut engine.vm);
        state.request += 1;
        state.meter.total = Duration::ZERO;
        Self { usual_limits: state.limits, usual_heap_limit, engine, aftermath }
    }

    /// See [`Engine::call_async`].
    pub async fn call_async<R: FromJs>(&mut self, function: impl Callee, arguments: impl IntoArguments) -> Result<R> {
        self.engine.call_async(function, arguments).await
    }

    /// See [`Engine::call_method_async`].
    pub async fn call_method_async<R: FromJs>(
        &mut self,
        object: &Value,
        name: &str,
        arguments: impl IntoArguments,
    ) -> Result<R> {
        self.engine.call_method_async(object, name, arguments).await
    }

    /// See [`Engine::load_async`].
    pub async fn load_async<R: FromJs>(&mut self, script: &Script) -> Result<R> {
        self.engine.load_async(script).await
    }

    /// See [`Engine::resolve`].
    pub async fn resolve<R: FromJs>(&mut self, value: &Value) -> Result<R> {
        self.engine.resolve(value).await
    }

    /// See [`Engine::run_until_idle`].
    pub async fn run_until_idle(&mut self) -> Result<()> {
        self.engine.run_until_idle().await
    }

    /// A handle that cancels this request: its call in progress, and each later one. It reaches no other request.
    pub fn cancel_handle(&mut self) -> CancelHandle {
        State::of(&mut self.engine.vm).cancellation.request_handle()
    }

    /// See [`Engine::set_time_limit`].
    pub fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.engine.set_time_limit(limit);
    }

    /// See [`Engine::set_processor_time_limit`].
    pub fn set_processor_time_limit(&mut self, limit: Option<Duration>) {
        self.engine.set_processor_time_limit(limit);
    }

    /// See [`Engine::set_heap_limit`]. The set-up's objects count towards it.
    pub fn set_heap_limit(&mut self, bytes: usize) {
        self.engine.set_heap_limit(bytes);
    }

    /// See [`Engine::set_max_pending_calls`].
    pub fn set_max_pending_calls(&mut self, count: usize) {
        self.engine.set_max_pending_calls(count);
    }

    /// Gives `write` this request's messages, in place of the console of the set-up.
    pub fn set_console(&mut self, write: impl FnMut(Level, &str) + Send + 'static) {
        State::of(&mut self.engine.vm).given.set_console_of_request(Box::new(write));
    }

    /// The processor time of this request's calls so far.
    pub fn processor_time(&self) -> Duration {
        State::of_shared(&self.engine.vm).meter.total
    }

    /// Gives the number of cells that the request had changed.
    fn rewind(&mut self) -> Result<usize, RebuildReason> {
        let vm = &mut *self.engine.vm;
        // A cancellation that came after the last call must not end the rewinding.
        limits::stop_clock(vm);
        vm.take_termination();
        let changed = match call::enter(vm, |vm| Ok(vm.rewind())) {
            Ok(Ok(changed)) => changed,
            Ok(Err(change)) => return Err(RebuildReason::Irreversible(change.to_string())),
            Err(Error::Fault(fault)) => return Err(RebuildReason::Fault(fault)),
            Err(_) => return Err(RebuildReason::Unended),
        };
        if let Err(difference) = vm.verify_rewind() {
            let leak = self.aftermath.leak.insert(Fault::Panic(format!("after a rewind, {difference}")));
            return Err(RebuildReason::Fault(leak.clone()));
        }
        #[cfg(feature = "optimizer")]
        self.engine.jit.end_request(vm);
        collect_if_due(vm);
        vm.fault().map_or(Ok(changed), |fault| Err(RebuildReason::Fault(fault.clone())))
    }
}

fn collect_if_due(vm: &mut Vm) {
    if let Some(collection) = vm.collection_due_after(GARBAGE_BETWEEN_REQUESTS) {
        limits::collect(vm, collection);
    }
}

impl Deref for Request<'_> {
    type Target = Scope;

    fn deref(&self) -> &Scope {
        self.engine
    }
}

impl DerefMut for Request<'_> {
    fn deref_mut(&mut self) -> &mut Scope {
        self.engine
    }
}

impl Drop for Request<'_> {
    fn drop(&mut self) {
        let vm = &mut *self.engine.vm;
        vm.set_heap_limit(self.usual_heap_limit);
        let state = State::of(vm);
        state.limits = self.usual_limits;
        state.cancellation.end_request();
        state.tasks.clear();
        state.given.end_request();
        self.aftermath.rejections.adopt(&mut state.rejections);
        let processor_time = state.meter.total;
        value::release_dropped(vm);
        let changed = self.rewind();
        self.aftermath.usage = Usage { processor_time, changed: *changed.as_ref().unwrap_or(&0) };
        self.aftermath.spoiled = changed.err();
    }
}
