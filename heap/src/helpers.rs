//! The threads that help to mark. All heaps of a process share them, and they start when they are first wanted.

use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::thread;

use fanjet_platform::fork;

/// Marking is bound by memory, so more threads than this gain little.
const MAX_THREADS: usize = 7;
/// Tracing does not recurse.
const THREAD_STACK: usize = 256 << 10;

type Task = Box<dyn FnOnce() + Send>;

struct Pool {
    /// Each has a thread that is on its way to it.
    tasks: Vec<Task>,
    threads: usize,
    /// How many of the threads are in a task.
    busy: usize,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { tasks: Vec::new(), threads: 0, busy: 0 });
static HAS_TASK: Condvar = Condvar::new();

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The thread that forks is not collecting, so the child needs none of the tasks.
impl fork::Shared for Pool {
    fn hold_still() -> MutexGuard<'static, Self> {
        pool()
    }

    fn forget_threads(&mut self) {
        self.tasks.clear();
        self.threads = 0;
        self.busy = 0;
    }
}

/// How many helpers the cores have room for, beside one script.
pub(crate) fn limit() -> usize {
    static LIMIT: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(0, |cores| cores.get() - 1).min(MAX_THREADS));
    *LIMIT
}

/// Runs `task` on a helper if one is free or can be started, and else drops it.
pub(crate) fn offer(task: Task) {
    static PROTECTED: Once = Once::new();
    PROTECTED.call_once(fork::protect::<Pool>);
    let mut pool = pool();
    if pool.busy + pool.tasks.len() == pool.threads {
        let builder = thread::Builder::new().name("marker".into()).stack_size(THREAD_STACK);
        if pool.threads >= limit().max(1) || builder.spawn(work).is_err() {
            return;
        }
        pool.threads += 1;
    }
    pool.tasks.push(task);
    drop(pool);
    HAS_TASK.notify_one();
}

#[cfg(test)]
pub(crate) fn has_tasks() -> bool {
    let pool = pool();
    pool.busy + pool.tasks.len() > 0
}

fn work() {
    let mut state = pool();
    loop {
        let Some(task) = state.tasks.pop() else {
            state = HAS_TASK.wait(state).unwrap_or_else(PoisonError::into_inner);
            continue;
        };
        state.busy += 1;
        drop(state);
        task();
        state = pool();
        state.busy -= 1;
    }
}
