//! Sealed engines with one set-up, for requests that overlap.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_lock::{Semaphore, SemaphoreGuardArc};

use super::set_up::Recipe;
use super::{AsyncSetUp, RebuildReason, SealedEngine};
use crate::{Callee, Engine, Error, FromJs, IntoArguments, Options, Result};

/// Up to some number of [`SealedEngine`]s with one set-up. It is `Send + Sync`, and its clones share the engines.
///
/// A request keeps its engine while it awaits the host, so a tenant needs as many as it has requests at once. They are
/// made as that need arises. The one that was used last is given out first, so that few have to get hot.
///
/// ```
/// use fanjet::{Options, SealedPool};
///
/// # tokio::runtime::Runtime::new().unwrap().block_on(async {
/// let pool = SealedPool::new(8, &Options::default(), |engine| engine.eval("const double = n => n * 2"))?;
/// let task = tokio::spawn(async move { pool.call_async::<u32>("double", (21,)).await });
/// assert_eq!(task.await.unwrap()?, 42);
/// # Ok::<(), fanjet::Error>(())
/// # }).unwrap();
/// ```
#[derive(Clone)]
pub struct SealedPool(Arc<Shared>);

struct Shared {
    recipe: Recipe,
    /// One for each engine that is idle or could be made.
    permits: Arc<Semaphore>,
    stock: Mutex<Stock>,
}

#[derive(Default)]
struct Stock {
    idle: Vec<SealedEngine>,
    rebuilds: u64,
    latest_reason: Option<RebuildReason>,
}

impl SealedPool {
    /// A pool of at most `size` engines. It makes the first as [`SealedEngine::new`] does.
    ///
    /// For each later one, `set_up` runs on a thread of its own, so that it holds up no other task.
    pub fn new(
        size: usize,
        options: &Options,
        set_up: impl Fn(&mut Engine) -> Result<()> + Send + Sync + 'static,
    ) -> Result<Self> {
        Self::starting_with(size, SealedEngine::new(options, set_up)?)
    }

    /// Like [`Self::new`], for a set-up that awaits. It runs in the task that needs the engine.
    pub async fn new_async(
        size: usize,
        options: &Options,
        set_up: impl AsyncFnOnce(&mut Engine) -> Result<()> + for<'a> AsyncSetUp<'a>,
    ) -> Result<Self> {
        Self::starting_with(size, SealedEngine::new_async(options, set_up).await?)
    }

    fn starting_with(size: usize, first: SealedEngine) -> Result<Self> {
        if size == 0 {
            return Err(Error::named("RangeError", "A pool needs room for at least one engine"));
        }
        let recipe = first.recipe.clone();
        let stock = Mutex::new(Stock { idle: vec![first], ..Stock::default() });
        Ok(Self(Arc::new(Shared { recipe, permits: Arc::new(Semaphore::new(size)), stock })))
    }

    fn stock(&self) -> MutexGuard<'_, Stock> {
        self.0.stock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for an engine that is ready for a request. It fails if the set-up has to run, and fails.
    pub async fn engine(&self) -> Result<PooledEngine> {
        let permit = self.0.permits.acquire_arc().await;
        let idle = self.stock().idle.pop();
        if let Some(engine) = idle {
            return Ok(self.lend(engine, permit));
        }
        // If the caller gives up, the new engine still counts towards the size, and goes into the stock.
        let pool = self.clone();
        self.0
            .recipe
            .follow_aside(move |engine| pool.lend(SealedEngine::of(engine, pool.0.recipe.clone()), permit))
            .await
    }

    fn lend(&self, engine: SealedEngine, permit: SemaphoreGuardArc) -> PooledEngine {
        PooledEngine { rebuilds_before: engine.rebuilds(), engine: Some(engine), pool: self.clone(), _permit: permit }
    }

    /// A request that is one [`Engine::call_async`]. Its time limit starts once it has an engine.
    pub async fn call_async<R: FromJs>(&self, function: impl Callee, arguments: impl IntoArguments) -> Result<R> {
        let mut engine = self.engine().await?;
        engine.call_async(function, arguments).await
    }

    /// How many engines have had to be replaced.
    pub fn rebuilds(&self) -> u64 {
        self.stock().rebuilds
    }

    /// Why the latest of them had to.
    pub fn rebuild_reason(&self) -> Option<RebuildReason> {
        self.stock().latest_reason.clone()
    }
}

/// An engine of a [`SealedPool`], which gets it back when this is dropped. It dereferences to [`SealedEngine`].
pub struct PooledEngine {
    /// Absent only while this is dropped.
    engine: Option<SealedEngine>,
    rebuilds_before: u64,
    pool: SealedPool,
    _permit: SemaphoreGuardArc,
}

impl Deref for PooledEngine {
    type Target = SealedEngine;

    fn deref(&self) -> &SealedEngine {
        self.engine.as_ref().expect("it has not been dropped")
    }
}

impl DerefMut for PooledEngine {
    fn deref_mut(&mut self) -> &mut SealedEngine {
        self.engine.as_mut().expect("it has not been dropped")
    }
}

impl Drop for PooledEngine {
    fn drop(&mut self) {
        let Some(mut engine) = self.engine.take() else { return };
        // They have been written to the console, and the next user of the engine must not get them.
        engine.take_rejections();
        let spoiled = engine.aftermath.spoiled.as_ref();
        if let Some(reason) = spoiled {
            log::warn!(target: "sealed", "an engine leaves its pool, because {reason}");
        }
        let rebuilds = engine.rebuilds() - self.rebuilds_before + u64::from(spoiled.is_some());
        let mut stock = self.pool.stock();
        if rebuilds > 0 {
            stock.rebuilds += rebuilds;
            stock.latest_reason = engine.rebuild_reason().cloned();
        }
        if spoiled.is_none() {
            stock.idle.push(engine);
        }
    }
}
