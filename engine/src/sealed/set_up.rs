//! Makes an engine, runs the host's set-up on it, and takes the checkpoint.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use fanjet_builtins::iso_text;
use fanjet_runtime::{Date, Value as Raw, Vm};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use crate::state::State;
use crate::{Callee, Engine, Error, IntoArguments, Options, Result, Value, call, console, value};

/// Libraries make their tables at a first call, and some compile or cache more at the second.
const WARM_UP_CALLS: usize = 3;
/// As much as a program's main thread has.
const SET_UP_STACK: usize = 8 << 20;

/// An `async` closure or function that sets an engine up. It is cloned for each run, and its future is `Send`.
pub trait AsyncSetUp<'a>: FnOnce(&'a mut Engine) -> Self::Future + Clone + Send + Sync + 'static {
    /// One run of it.
    type Future: Future<Output = Result<()>> + Send + 'a;
}

impl<'a, F, Run> AsyncSetUp<'a> for F
where
    F: FnOnce(&'a mut Engine) -> Run + Clone + Send + Sync + 'static,
    Run: Future<Output = Result<()>> + Send + 'a,
{
    type Future = Run;
}

type Blocking = dyn Fn(&mut Engine) -> Result<()> + Send + Sync;
type Awaiting = dyn for<'a> Fn(&'a mut Engine) -> BoxFuture<'a, Result<()>> + Send + Sync;

#[derive(Clone)]
enum SetUp {
    Blocking(Arc<Blocking>),
    Awaiting(Arc<Awaiting>),
}

/// All that it takes to make a sealed engine.
#[derive(Clone)]
pub(super) struct Recipe {
    options: Options,
    set_up: SetUp,
}

impl Recipe {
    pub fn blocking(options: &Options, set_up: impl Fn(&mut Engine) -> Result<()> + Send + Sync + 'static) -> Self {
        Self { options: options.clone(), set_up: SetUp::Blocking(Arc::new(set_up)) }
    }

    pub fn awaiting(options: &Options, set_up: impl for<'a> AsyncSetUp<'a>) -> Self {
        Self {
            options: options.clone(),
            set_up: SetUp::Awaiting(Arc::new(move |engine| set_up.clone()(engine).boxed())),
        }
    }

    pub fn follow(&self) -> Result<Engine> {
        let SetUp::Blocking(set_up) = &self.set_up else {
            return Err(Error::new("The set-up is async and has to run again: use `request_async` or `call_async`"));
        };
        let mut engine = self.new_engine();
        set_up(&mut engine)?;
        self.seal(engine)
    }

    pub async fn follow_async(&self) -> Result<Engine> {
        let SetUp::Awaiting(set_up) = &self.set_up else { return self.follow() };
        let mut engine = self.new_engine();
        set_up(&mut engine).await?;
        self.seal(engine)
    }

    /// Like [`Self::follow_async`], but a set-up that blocks gets a thread of its own. That gives the engine to `wrap`
    /// even if this future has been dropped.
    pub async fn follow_aside<T: Send + 'static>(&self, wrap: impl FnOnce(Engine) -> T + Send + 'static) -> Result<T> {
        if let SetUp::Awaiting(_) = self.set_up {
            return self.follow_async().await.map(wrap);
        }
        let recipe = self.clone();
        let (sender, receiver) = futures_channel::oneshot::channel();
        let follow = move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| recipe.follow().map(wrap))));
        let thread = std::thread::Builder::new().name("fanjet set-up".into()).stack_size(SET_UP_STACK);
        thread.spawn(follow).map_err(|error| Error::new(format!("No thread can run the set-up: {error}")))?;
        receiver.await.expect("the thread always sends").unwrap_or_else(|panic| resume_unwind(panic))
    }

    fn new_engine(&self) -> Engine {
        let mut engine = Engine::new(&self.options);
        engine.vm.expect_checkpoint();
        engine
    }

    fn seal(&self, mut engine: Engine) -> Result<Engine> {
        if !engine.vm.expects_checkpoint() {
            return Err(Error::new("The set-up has replaced the engine that it was given"));
        }
        let state = State::of(&mut engine.vm);
        if !state.tasks.is_empty() {
            return Err(Error::Unfinished);
        }
        if !state.evaluations.is_empty() {
            return Err(Error::Stalled);
        }
        state.cancellation.end_request();
        state.meter.measures_all = true;
        value::release_dropped(&mut engine.vm);
        call::enter(&mut engine.vm, |vm| {
            vm.take_checkpoint();
            if self.options.verify_rewinds || self.options.gc_stress {
                vm.take_census(plain_state);
            }
            Ok(())
        })?;
        #[cfg(feature = "optimizer")]
        engine.jit.begin_requests();
        Ok(engine)
    }
}

/// What built-ins hold besides values, for [`Options::verify_rewinds`].
fn plain_state(vm: &Vm, value: Raw) -> Option<String> {
    if let Some(date) = value.as_data_object::<Date>() {
        return Some(iso_text(*date.data(vm)).unwrap_or("Invalid Date".into()));
    }
    console::describe_state(vm, value)
}

/// Preparing for a seal.
impl Engine {
    /// Calls `function` a few times and discards its results, at the end of a [`SealedEngine`](crate::SealedEngine)'s
    /// set-up. What its libraries make on first use then belongs to the set-up, and no request has to make it again.
    ///
    /// So does all else that the calls change, so pass made-up `arguments` that reach the usual code.
    pub fn warm_up(&mut self, function: impl Callee + Clone, arguments: impl IntoArguments + Clone) -> Result<()> {
        (0..WARM_UP_CALLS).try_for_each(|_| self.call(function.clone(), arguments.clone()))
    }

    /// Like [`Self::warm_up`], for a function that awaits the host. It also waits for the work that each call leaves.
    pub async fn warm_up_async(
        &mut self,
        function: impl Callee + Clone,
        arguments: impl IntoArguments + Clone,
    ) -> Result<()> {
        for _ in 0..WARM_UP_CALLS {
            self.call_async::<Value>(function.clone(), arguments.clone()).await?;
            self.run_until_idle().await?;
        }
        Ok(())
    }
}
