//! Compilations, and how their results come back from the threads that run them.

mod threads;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use fanjet_backend::{Hints, NativeCode};
use fanjet_graph::{ExitHandler, Graph};

use self::threads::THREAD_STACK;
pub(super) use self::threads::{spawn, thread_count};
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

    pub fn submit(self) -> Ticket {
        let ticket = Ticket::default();
        let outcome = Arc::downgrade(&ticket.0);
        spawn(self.backend, move || {
            if outcome.strong_count() == 0 {
                return;
            }
            let finished = self.run();
            if let Some(outcome) = outcome.upgrade() {
                *outcome.lock().unwrap_or_else(PoisonError::into_inner) = Some(finished);
            }
        });
        ticket
    }
}

/// Runs a step of a compilation with a stack that is large enough, also on a script's thread. A panic is its error.
pub(super) fn contain<T>(step: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    let outcome = catch_unwind(AssertUnwindSafe(|| stacker::maybe_grow(THREAD_STACK / 4, THREAD_STACK, step)));
    outcome.unwrap_or_else(|panic| Err(fanjet_runtime::panic_message(&*panic).into()))
}

/// Where a job's result arrives. Once it is dropped, the job is skipped.
#[derive(Default)]
pub(super) struct Ticket(Arc<Mutex<Option<Finished>>>);

impl Ticket {
    pub fn take(&self) -> Option<Finished> {
        threads::start_missing();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}
