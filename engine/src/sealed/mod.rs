//! An engine that starts every request from the state that its set-up left.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use fanjet_builtins::iso_text;
use fanjet_runtime::{Date, Fault, Value as Raw, Vm};

use crate::rejections::Rejections;
use crate::state::State;
use crate::{
    Callee, CancelHandle, Engine, Error, FromJs, IntoArguments, Options, Result, Scope, Value, call, console, limits,
    value,
};

/// How much garbage requests may leave. Collecting after one is cheap, since next to nothing survives, and it keeps
/// each of many engines small and in the processor's caches.
const GARBAGE_BETWEEN_REQUESTS: usize = 64 << 10;

type SetUp = Arc<dyn Fn(&mut Engine) -> Result<()> + Send + Sync>;

/// Serves requests that must not see each other's state, and keeps its native code from one to the next.
///
/// After each request, all that it changed is put back: globals, prototypes, built-ins, captured and module variables,
/// collections and buffers. A few changes cannot be undone, such as resuming a generator that the set-up started or
/// freezing one of its objects. Then the next request gets a new engine, from running the set-up again.
///
/// ```
/// use fanjet::{Options, SealedEngine};
///
/// let mut sealed = SealedEngine::new(&Options::default(), |engine| {
///     engine.eval("let visits = 0; function visit() { return ++visits }")
/// })?;
/// assert_eq!(sealed.call::<u32>("visit", ())?, 1);
/// assert_eq!(sealed.call::<u32>("visit", ())?, 1);
/// # Ok::<(), fanjet::Error>(())
/// ```
pub struct SealedEngine {
    /// None if it had to be built again, and that failed.
    engine: Option<Engine>,
    /// Whether the engine is known to be as the set-up left it.
    is_clean: bool,
    options: Options,
    set_up: SetUp,
    rebuilds: u64,
    /// Those that the set-up and the requests have not taken themselves.
    rejections: Rejections,
    /// What [`Options::verify_rewinds`] has found, until it is reported.
    leak: Option<Fault>,
}

impl SealedEngine {
    /// Runs `set_up` on a new engine, and seals it. It is [`Error::Unfinished`] if an async host function is still
    /// running then, or a timer is set.
    pub fn new(options: &Options, set_up: impl Fn(&mut Engine) -> Result<()> + Send + Sync + 'static) -> Result<Self> {
        let mut sealed = Self {
            engine: None,
            is_clean: true,
            options: options.clone(),
            set_up: Arc::new(set_up),
            rebuilds: 0,
            rejections: Rejections::default(),
            leak: None,
        };
        sealed.engine = Some(sealed.build()?);
        Ok(sealed)
    }

    fn build(&mut self) -> Result<Engine> {
        let mut engine = Engine::new(&self.options);
        (self.set_up)(&mut engine)?;
        let state = State::of(&mut engine.vm);
        if !state.tasks.is_empty() {
            return Err(Error::Unfinished);
        }
        if !state.evaluations.is_empty() {
            return Err(Error::Stalled);
        }
        state.cancellation.end_request();
        self.rejections.adopt(&mut state.rejections);
        value::release_dropped(&mut engine.vm);
        call::enter(&mut engine.vm, |vm| {
            vm.take_checkpoint();
            if self.options.verify_rewinds || self.options.gc_stress {
                vm.take_census(plain_state);
            }
            Ok(())
        })?;
        Ok(engine)
    }

    /// Starts a request, which may make several calls. It fails if the set-up has to run again and fails, or if
    /// [`Options::verify_rewinds`] found that the last request left something behind.
    pub fn request(&mut self) -> Result<Request<'_>> {
        self.report_leak()?;
        if !self.is_clean {
            // Memory may be what the old engine ran out of, so it goes first.
            self.engine = None;
            self.engine = Some(self.build()?);
            self.rebuilds += 1;
        }
        let engine = self.engine.as_mut().expect("the engine was clean, or has just been built");
        self.is_clean = false;
        State::of(&mut engine.vm).request += 1;
        Ok(Request { engine, is_clean: &mut self.is_clean, rejections: &mut self.rejections, leak: &mut self.leak })
    }

    fn report_leak(&mut self) -> Result<()> {
        self.leak.take().map_or(Ok(()), |fault| Err(Error::Fault(fault)))
    }

    /// A request that is one [`Scope::call`].
    pub fn call<R: FromJs>(&mut self, function: &str, arguments: impl IntoArguments) -> Result<R> {
        let result = self.request()?.call(function, arguments);
        self.report_leak()?;
        result
    }

    /// A request that is one [`Engine::call_async`].
    pub async fn call_async<R: FromJs>(&mut self, function: &str, arguments: impl IntoArguments) -> Result<R> {
        let result = self.request()?.call_async(function, arguments).await;
        self.report_leak()?;
        result
    }

    /// Like [`Scope::take_rejections`], for all that the set-up and the requests so far have not taken themselves.
    pub fn take_rejections(&mut self) -> Vec<Error> {
        self.rejections.take_all()
    }

    /// How often the set-up had to run again. Each time, the native code is lost.
    pub fn rebuilds(&self) -> u64 {
        self.rebuilds
    }

    /// What the current engine's optimizing tier has done so far.
    #[cfg(feature = "optimizer")]
    pub fn jit_stats(&self) -> crate::jit::JitStats {
        self.engine.as_ref().map(Engine::jit_stats).unwrap_or_default()
    }
}

/// What built-ins hold besides values, for [`Options::verify_rewinds`].
fn plain_state(vm: &Vm, value: Raw) -> Option<String> {
    if let Some(date) = value.as_data_object::<Date>() {
        return Some(iso_text(*date.data(vm)).unwrap_or("Invalid Date".into()));
    }
    console::describe_state(vm, value)
}

/// One use of a [`SealedEngine`]. Dropping it undoes all that it did. It dereferences to [`Scope`].
pub struct Request<'a> {
    engine: &'a mut Engine,
    is_clean: &'a mut bool,
    rejections: &'a mut Rejections,
    leak: &'a mut Option<Fault>,
}

impl Request<'_> {
    /// See [`Engine::call_async`].
    pub async fn call_async<R: FromJs>(&mut self, function: impl Callee, arguments: impl IntoArguments) -> Result<R> {
        self.engine.call_async(function, arguments).await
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
        let state = State::of(vm);
        state.cancellation.end_request();
        state.tasks.clear();
        state.given.end_request();
        self.rejections.adopt(&mut state.rejections);
        value::release_dropped(vm);
        // A cancellation that came after the last call must not end the rewinding.
        limits::stop_clock(vm);
        vm.take_termination();
        if !matches!(call::enter(vm, |vm| Ok(vm.rewind())), Ok(Ok(()))) {
            return;
        }
        if let Err(difference) = vm.verify_rewind() {
            *self.leak = Some(Fault::Panic(format!("after a rewind, {difference}")));
            return;
        }
        if let Some(collection) = vm.collection_due_after(GARBAGE_BETWEEN_REQUESTS) {
            limits::collect(vm, collection);
        }
        *self.is_clean = vm.fault().is_none();
    }
}
