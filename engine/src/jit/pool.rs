//! The threads that run the back ends. All engines of a process share them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use fanjet_graph::{ExitHandler, Graph, NativeCode};

use super::{Backend, perf_map};

/// More threads than this for one back end would take cores from the scripts that they compile for.
const MAX_THREADS: usize = 4;
/// LLVM recurses on large functions.
const THREAD_STACK: usize = 16 << 20;
/// What LLVM compiles already has code, so where cores are short it gives way to scripts and to Cranelift.
const LLVM_NICENESS: i32 = 8;

/// One graph to compile.
pub(super) struct Job {
    pub graph: Graph,
    pub backend: Backend,
    pub vectorize: bool,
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
        let (start, Self { graph, backend, vectorize, handler, perf_name }) = (Instant::now(), self);
        let options = fanjet_llvm_backend::Options { vectorize, ..Default::default() };
        let mut code = contain(|| match backend {
            Backend::Cranelift => fanjet_cranelift_backend::compile(&graph, handler).map_err(|error| error.to_string()),
            Backend::Llvm => fanjet_llvm_backend::compile(&graph, options, handler).map_err(|error| error.to_string()),
        });
        if let (Some(name), Ok(native)) = (perf_name, &mut code) {
            perf_map::announce(&name, backend, native);
        }
        Finished { code, time: start.elapsed() }
    }

    pub fn submit(self) -> Ticket {
        let ticket = Ticket::default();
        let outcome = Arc::downgrade(&ticket.0);
        spawn(self.backend, move || {
            if let Some((finished, outcome)) = (outcome.strong_count() > 0).then(|| self.run()).zip(outcome.upgrade()) {
                *outcome.lock().unwrap_or_else(PoisonError::into_inner) = Some(finished);
            }
        });
        ticket
    }
}

/// Runs a step of a compilation with a stack that is large enough, also on a script's thread. A panic is its error.
pub(super) fn contain<T>(step: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    let outcome = catch_unwind(AssertUnwindSafe(|| stacker::maybe_grow(THREAD_STACK / 4, THREAD_STACK, step)));
    outcome.unwrap_or_else(|panic| Err(fanjet_optimizer::panic_message(&*panic).into()))
}

type Task = Box<dyn FnOnce() + Send>;

/// Runs `task` on a thread of `backend`.
pub(super) fn spawn(backend: Backend, task: impl FnOnce() + Send + 'static) {
    static CRANELIFT: LazyLock<Sender<Task>> = LazyLock::new(|| start(Backend::Cranelift));
    static LLVM: LazyLock<Sender<Task>> = LazyLock::new(|| start(Backend::Llvm));
    _ = if backend == Backend::Llvm { &LLVM } else { &CRANELIFT }.send(Box::new(task));
}

/// Where a job's result arrives. Once it is dropped, the job is skipped.
#[derive(Default)]
pub(super) struct Ticket(Arc<Mutex<Option<Finished>>>);

impl Ticket {
    pub fn take(&self) -> Option<Finished> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

fn start(backend: Backend) -> Sender<Task> {
    let (sender, receiver) = channel();
    let receiver = Arc::new(Mutex::new(receiver));
    for _ in 0..thread_count() {
        let receiver = Arc::clone(&receiver);
        let next = move || receiver.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
        let builder = thread::Builder::new().name(backend.to_string()).stack_size(THREAD_STACK);
        // If no thread starts, nothing is compiled and scripts stay in the interpreter.
        _ = builder.spawn(move || work(backend, next));
    }
    sender
}

fn work(backend: Backend, next: impl FnMut() -> Option<Task>) {
    if backend == Backend::Cranelift {
        return std::iter::from_fn(next).for_each(|task| task());
    }
    // SAFETY: it takes no pointer. On Linux it affects only this thread.
    unsafe { libc::nice(LLVM_NICENESS) };
    for (index, task) in std::iter::from_fn(next).enumerate() {
        let _in_llvm = IN_LLVM.read();
        // Exit handlers run newest first, and LLVM registers more of its own as it warms up.
        if index == 0 || index.is_power_of_two() {
            // SAFETY: the handler is a plain function that does not unwind.
            unsafe { libc::atexit(wait_for_llvm) };
        }
        task();
    }
}

/// Each thread holds this while it is in LLVM.
static IN_LLVM: RwLock<()> = RwLock::new(());

/// LLVM's globals are destroyed when the process exits, so that must wait for the threads, and then keep them out.
extern "C" fn wait_for_llvm() {
    static DONE: std::sync::Once = std::sync::Once::new();
    DONE.call_once(|| std::mem::forget(IN_LLVM.write()));
}

/// How many threads each back end has, or will have.
pub(super) fn thread_count() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, |cores| cores.get() - 1).clamp(1, MAX_THREADS));
    *COUNT
}
