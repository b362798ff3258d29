//! An engine that starts every request from the state that its set-up left.

mod pool;
mod request;
mod set_up;

use std::time::Duration;

use fanjet_runtime::Fault;

pub use self::pool::{PooledEngine, SealedPool};
pub use self::request::Request;
pub use self::set_up::AsyncSetUp;
use self::set_up::Recipe;
use crate::rejections::Rejections;
use crate::state::State;
use crate::{Callee, Engine, Error, FromJs, IntoArguments, Options, Result};

/// Why a [`SealedEngine`] has had to run its set-up again.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RebuildReason {
    /// A request made a change that cannot be undone. The text says which, and to what.
    #[error("a request made a change that cannot be undone: {0}")]
    Irreversible(String),
    /// The engine broke, or [`Options::verify_rewinds`] found a difference.
    #[error("{0}")]
    Fault(Fault),
    /// A [`Request`] or its future was forgotten, or was dropped on a stack that the engine cannot use.
    #[error("a request was not ended")]
    Unended,
}

/// What a request has cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The processor time of all its calls.
    pub processor_time: Duration,
    /// How many of the set-up's objects, scopes and buffers it changed. If that is many, the set-up lacks a
    /// [warm-up](Engine::warm_up).
    pub changed: usize,
}

/// What the requests so far have left for the next.
#[derive(Default)]
struct Aftermath {
    /// Why the engine is not as the set-up left it, unless it is.
    spoiled: Option<RebuildReason>,
    /// What [`Options::verify_rewinds`] has found, until it is reported.
    leak: Option<Fault>,
    /// Those that the set-up and the requests have not taken themselves.
    rejections: Rejections,
    usage: Usage,
}

/// Serves requests that must not see each other's state, and keeps its native code from one to the next.
///
/// After each request, all that it changed is put back: globals, prototypes, built-ins, captured and module variables,
/// collections and buffers. That costs as much as it changed. A few changes cannot be undone, such as resuming a
/// generator that the set-up started or freezing one of its objects. Then the next request gets a new engine, from
/// running the set-up again.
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
    recipe: Recipe,
    aftermath: Aftermath,
    rebuilds: u64,
    latest_reason: Option<RebuildReason>,
}

impl SealedEngine {
    /// Runs `set_up` on a new engine, and seals it. It is [`Error::Unfinished`] if an async host function is still
    /// running then, or a timer is set.
    ///
    /// The limits of `options` hold for the set-up too. Requests get those that the set-up leaves.
    pub fn new(options: &Options, set_up: impl Fn(&mut Engine) -> Result<()> + Send + Sync + 'static) -> Result<Self> {
        let recipe = Recipe::blocking(options, set_up);
        Ok(Self::of(recipe.follow()?, recipe))
    }

    /// Like [`Self::new`], for a set-up that awaits. Start its requests with [`Self::request_async`].
    ///
    /// ```
    /// use fanjet::{Export, Options, Script, SealedEngine};
    ///
    /// # tokio::runtime::Runtime::new().unwrap().block_on(async {
    /// let module = Script::module("tax", "const rate = await lookUpRate(); export const tax = net => net * rate")?;
    /// let set_up = async move |engine: &mut fanjet::Engine| {
    ///     engine.register_async("lookUpRate", || async { Ok(0.25) })?;
    ///     engine.load_async(&module).await
    /// };
    /// let mut sealed = SealedEngine::new_async(&Options::default(), set_up).await?;
    /// assert_eq!(sealed.call_async::<f64>(Export("tax", "tax"), (80,)).await?, 20.0);
    /// # Ok::<(), fanjet::Error>(())
    /// # }).unwrap();
    /// ```
    pub async fn new_async(
        options: &Options,
        set_up: impl AsyncFnOnce(&mut Engine) -> Result<()> + for<'a> AsyncSetUp<'a>,
    ) -> Result<Self> {
        let recipe = Recipe::awaiting(options, set_up);
        Ok(Self::of(recipe.follow_async().await?, recipe))
    }

    fn of(engine: Engine, recipe: Recipe) -> Self {
        let mut sealed =
            Self { engine: None, recipe, aftermath: Aftermath::default(), rebuilds: 0, latest_reason: None };
        sealed.install(engine);
        sealed
    }

    fn install(&mut self, mut engine: Engine) {
        self.aftermath.rejections.adopt(&mut State::of(&mut engine.vm).rejections);
        self.engine = Some(engine);
        if let Some(reason) = self.aftermath.spoiled.take() {
            log::warn!(target: "sealed", "the set-up has run again, because {reason}");
            self.latest_reason = Some(reason);
            self.rebuilds += 1;
        }
    }

    /// Says whether there has to be a new engine. Memory may be what the old one ran out of, so it goes first.
    fn drop_if_spoiled(&mut self) -> Result<bool> {
        self.report_leak()?;
        if self.aftermath.spoiled.is_some() {
            self.engine = None;
        }
        Ok(self.engine.is_none())
    }

    /// Starts a request, which may make several calls. It fails if the set-up has to run again and fails, or if
    /// [`Options::verify_rewinds`] found that the last request left something behind.
    ///
    /// It cannot wait, so it also fails if an [async set-up](Self::new_async) has to run again.
    pub fn request(&mut self) -> Result<Request<'_>> {
        if self.drop_if_spoiled()? {
            self.install(self.recipe.follow()?);
        }
        Ok(self.begin_request())
    }

    /// Like [`Self::request`], and waits for an async set-up that has to run again.
    pub async fn request_async(&mut self) -> Result<Request<'_>> {
        if self.drop_if_spoiled()? {
            let engine = self.recipe.follow_async().await?;
            self.install(engine);
        }
        Ok(self.begin_request())
    }

    fn begin_request(&mut self) -> Request<'_> {
        Request::begin(self.engine.as_mut().expect("it was clean, or has just been built"), &mut self.aftermath)
    }

    fn report_leak(&mut self) -> Result<()> {
        self.aftermath.leak.take().map_or(Ok(()), |fault| Err(Error::Fault(fault)))
    }

    /// A request that is one [`Scope::call`](crate::Scope::call).
    pub fn call<R: FromJs>(&mut self, function: impl Callee, arguments: impl IntoArguments) -> Result<R> {
        let result = self.request()?.call(function, arguments);
        self.report_leak()?;
        result
    }

    /// A request that is one [`Engine::call_async`].
    pub async fn call_async<R: FromJs>(&mut self, function: impl Callee, arguments: impl IntoArguments) -> Result<R> {
        let mut request = self.request_async().await?;
        let result = request.call_async(function, arguments).await;
        drop(request);
        self.report_leak()?;
        result
    }

    /// Like [`Scope::take_rejections`](crate::Scope::take_rejections), for all that the set-up and the requests so far
    /// have not taken themselves.
    pub fn take_rejections(&mut self) -> Vec<Error> {
        self.aftermath.rejections.take_all()
    }

    /// What the latest request has cost.
    pub fn usage(&self) -> Usage {
        self.aftermath.usage
    }

    /// How often the set-up had to run again. Each time, the native code is lost.
    pub fn rebuilds(&self) -> u64 {
        self.rebuilds
    }

    /// Why the set-up has to run again before the next request, or else why it last did. Each rebuild is also logged as a
    /// warning.
    pub fn rebuild_reason(&self) -> Option<&RebuildReason> {
        self.aftermath.spoiled.as_ref().or(self.latest_reason.as_ref())
    }

    /// What the current engine's optimizing tier has done so far.
    #[cfg(feature = "optimizer")]
    pub fn jit_stats(&self) -> crate::jit::JitStats {
        self.engine.as_ref().map(Engine::jit_stats).unwrap_or_default()
    }
}
