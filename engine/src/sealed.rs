//! An engine that starts every request from the state that its set-up left.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use crate::awaiting::abandon_work;
use crate::state::State;
use crate::{Callee, CancelHandle, Engine, FromJs, IntoArguments, Options, Result, Scope, Value, limits, value};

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
    engine: Engine,
    /// Whether the engine is known to be as the set-up left it.
    is_clean: bool,
    options: Options,
    set_up: SetUp,
    rebuilds: u64,
}

fn build(options: &Options, set_up: &SetUp) -> Result<Engine> {
    let mut engine = Engine::new(options);
    set_up(&mut engine)?;
    abandon_work(&mut engine.vm);
    value::release_dropped(&mut engine.vm);
    engine.vm.enter(fanjet_runtime::Vm::take_checkpoint);
    Ok(engine)
}

impl SealedEngine {
    /// Runs `set_up` on a new engine, and seals it. Async host functions that are still running then are dropped.
    pub fn new(options: &Options, set_up: impl Fn(&mut Engine) -> Result<()> + Send + Sync + 'static) -> Result<Self> {
        let set_up: SetUp = Arc::new(set_up);
        Ok(Self { engine: build(options, &set_up)?, is_clean: true, options: options.clone(), set_up, rebuilds: 0 })
    }

    /// Starts a request, which may make several calls. It fails only if the set-up has to run again, and fails.
    pub fn request(&mut self) -> Result<Request<'_>> {
        if !self.is_clean {
            self.engine = build(&self.options, &self.set_up)?;
            self.rebuilds += 1;
        }
        self.is_clean = false;
        State::of(&mut self.engine.vm).request += 1;
        Ok(Request(self))
    }

    /// A request that is one [`Scope::call`].
    pub fn call<R: FromJs>(&mut self, function: &str, arguments: impl IntoArguments) -> Result<R> {
        self.request()?.call(function, arguments)
    }

    /// A request that is one [`Engine::call_async`].
    pub async fn call_async<R: FromJs>(&mut self, function: &str, arguments: impl IntoArguments) -> Result<R> {
        self.request()?.call_async(function, arguments).await
    }

    /// How often the set-up had to run again. Each time, the native code is lost.
    pub fn rebuilds(&self) -> u64 {
        self.rebuilds
    }

    /// What the current engine's optimizing tier has done so far.
    #[cfg(feature = "jit")]
    pub fn jit_stats(&self) -> crate::jit::JitStats {
        self.engine.jit_stats()
    }
}

/// One use of a [`SealedEngine`]. Dropping it undoes all that it did. It dereferences to [`Scope`].
pub struct Request<'a>(&'a mut SealedEngine);

impl Request<'_> {
    /// See [`Engine::call_async`].
    pub async fn call_async<R: FromJs>(&mut self, function: impl Callee, arguments: impl IntoArguments) -> Result<R> {
        self.0.engine.call_async(function, arguments).await
    }

    /// See [`Engine::resolve`].
    pub async fn resolve<R: FromJs>(&mut self, value: &Value) -> Result<R> {
        self.0.engine.resolve(value).await
    }

    /// A handle that cancels this request's calls. It may reach later requests too, until the engine is rebuilt.
    pub fn cancel_handle(&mut self) -> CancelHandle {
        self.0.engine.cancel_handle()
    }
}

impl Deref for Request<'_> {
    type Target = Scope;

    fn deref(&self) -> &Scope {
        &self.0.engine
    }
}

impl DerefMut for Request<'_> {
    fn deref_mut(&mut self) -> &mut Scope {
        &mut self.0.engine
    }
}

impl Drop for Request<'_> {
    fn drop(&mut self) {
        let vm = &mut *self.0.engine.vm;
        abandon_work(vm);
        State::of(vm).owned.retain(|&(giver, _)| giver == 0);
        value::release_dropped(vm);
        self.0.is_clean = vm.enter(fanjet_runtime::Vm::rewind).is_ok();
        if let Some(collection) = vm.collection_due_after(GARBAGE_BETWEEN_REQUESTS).filter(|_| self.0.is_clean) {
            limits::collect(vm, collection);
        }
    }
}
