//! Compilations, and how their results come back from the threads that run them.

mod threads;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use fanjet_backend::{Hints, NativeCode};
use fanjet_graph::{ExitHandler, Graph};

use self::threads::THREAD_STACK;
pub(super) use self::threads::{core_count, spawn, thread_count};
use super::{Backend, perf_map};

/// One graph to compile.
pub(super) struct Job {
    pub graph: Graph,
    pub backend: Backend,
    pub hints: Hints,
    pub handler: ExitHandler,
    /// What to call the code in the map for `perf`, if that is wanted.
    pub perf_name: Option<String>,
}

pub(super) struct Finished {
    pub code: Result<NativeCode, String>,
    pub time: Duration,
}

impl Job {
    pub fn run(self) -> Finished {
        let start = Instant::now();
        let Self { graph, backend, hints, handler, perf_name } = self;
        let mut code =
            contain(|| backend.generator().compile(&graph, hints, handler).map_err(|error| error.to_string()));
        if let Some(name) = perf_name
            && let Ok(native) = &mut code
        {
            perf_map::announce(&name, backend, native);
        }
        Finished { code, time: start.elapsed() }
    }
}

/// Runs `work` on a thread of `backend`. A panic is passed on to whoever takes the result.
pub(super) fn submit<T: Send + 'static>(backend: Backend, work: impl FnOnce() -> T + Send + 'static) -> Ticket<T> {
    let ticket = Ticket(Arc::default());
    let place = Arc::downgrade(&ticket.0);
    spawn(backend, move || {
        if place.strong_count() == 0 {
            return;
        }
        let outcome = catch_unwind(AssertUnwindSafe(work));
        if let Some(place) = place.upgrade() {
            *place.lock().unwrap_or_else(PoisonError::into_inner) = Some(outcome);
        }
    });
    ticket
}

/// Runs a step of a compilation with a stack that is large enough, also on a script's thread. A panic is its error.
pub(super) fn contain<T>(step: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    let outcome =
        catch_unwind(AssertUnwindSafe(|| fanjet_platform::stack::with_room(THREAD_STACK / 4, THREAD_STACK, step)));
    outcome.unwrap_or_else(|panic| Err(fanjet_runtime::panic_message(&*panic).into()))
}

/// Where a job's result arrives. Once it is dropped, the job is skipped.
pub(super) struct Ticket<T>(Arc<Mutex<Option<std::thread::Result<T>>>>);

impl<T> Ticket<T> {
    pub fn take(&self) -> Option<T> {
        threads::start_missing();
        let outcome = self.0.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        Some(outcome.unwrap_or_else(|panic| resume_unwind(panic)))
    }
}
