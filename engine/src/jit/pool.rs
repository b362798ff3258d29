//! The threads that run LLVM. All engines of a process share them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, RwLock, Weak};
use std::thread;
use std::time::{Duration, Instant};

use fanjet_graph::Graph;
use fanjet_llvm_backend::{ExitHandler, NativeCode, Options, compile};

use super::CompilationId;

/// More threads than this would take cores from the scripts that they compile for.
const MAX_THREADS: usize = 4;
/// LLVM recurses on large functions.
const THREAD_STACK: usize = 16 << 20;

/// One graph to compile.
pub(super) struct Job {
    pub id: CompilationId,
    pub graph: Graph,
    pub options: Options,
    pub handler: ExitHandler,
}

pub(super) struct Finished {
    pub id: CompilationId,
    pub code: Result<NativeCode, String>,
    pub time: Duration,
}

/// Where one engine's results wait. Once it is dropped, that engine's jobs are skipped.
pub(super) type Inbox = Mutex<Vec<Finished>>;

impl Job {
    pub fn run(self) -> Finished {
        let start = Instant::now();
        let result = catch_unwind(AssertUnwindSafe(|| {
            compile(&self.graph, self.options, self.handler).map_err(|error| error.to_string())
        }));
        Finished {
            id: self.id,
            code: result.unwrap_or_else(|_| Err("the back end panicked".into())),
            time: start.elapsed(),
        }
    }
}

/// Each thread holds this while it is in LLVM.
static IN_LLVM: RwLock<()> = RwLock::new(());

/// LLVM's globals are destroyed when the process exits, so that must wait for the threads, and then keep them out.
extern "C" fn wait_for_llvm() {
    static DONE: std::sync::Once = std::sync::Once::new();
    DONE.call_once(|| std::mem::forget(IN_LLVM.write()));
}

static QUEUE: LazyLock<Sender<(Job, Weak<Inbox>)>> = LazyLock::new(|| {
    let (sender, receiver) = channel();
    let receiver = Arc::new(Mutex::new(receiver));
    for _ in 0..thread_count() {
        let receiver = Arc::clone(&receiver);
        let next = move || receiver.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
        // If no thread starts, nothing is compiled and scripts stay in the interpreter.
        _ = thread::Builder::new().name("fanjet compiler".into()).stack_size(THREAD_STACK).spawn(move || work(next));
    }
    sender
});

fn work(next: impl FnMut() -> Option<(Job, Weak<Inbox>)>) {
    for (index, (job, inbox)) in std::iter::from_fn(next).filter(|(_, inbox)| inbox.strong_count() > 0).enumerate() {
        let in_llvm = IN_LLVM.read();
        // Exit handlers run newest first, and LLVM registers more of its own as it warms up.
        if index == 0 || index.is_power_of_two() {
            // SAFETY: the handler is a plain function that does not unwind.
            unsafe { libc::atexit(wait_for_llvm) };
        }
        let finished = job.run();
        drop(in_llvm);
        if let Some(inbox) = inbox.upgrade() {
            inbox.lock().unwrap_or_else(PoisonError::into_inner).push(finished);
        }
    }
}

/// How many threads the pool has, or will have.
pub(super) fn thread_count() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, |cores| cores.get() - 1).clamp(1, MAX_THREADS));
    *COUNT
}

pub(super) fn submit(job: Job, inbox: &Arc<Inbox>) {
    _ = QUEUE.send((job, Arc::downgrade(inbox)));
}
