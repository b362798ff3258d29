//! The threads that run the back ends. All engines of a process share them.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use fanjet_platform::{fork, system};

use crate::jit::Backend;

/// More threads than this for one back end would take cores from the scripts that they compile for.
const MAX_THREADS: usize = 4;
/// LLVM recurses on large functions.
pub(super) const THREAD_STACK: usize = 16 << 20;
/// How long to wait before asking again for a thread that the system has refused.
const RETRY_AFTER: Duration = Duration::from_secs(1);

const BACKENDS: usize = Backend::ALL.len();

type Task = Box<dyn FnOnce() + Send>;

/// One back end's share.
struct Queue {
    tasks: VecDeque<Task>,
    threads: usize,
    /// How many of the threads are in a task.
    busy: usize,
}

struct Pool {
    /// By the index of their back end.
    queues: [Queue; BACKENDS],
    /// How many threads are waiting to fork. No task starts meanwhile.
    forks: usize,
    is_exiting: bool,
    refused_at: Option<Instant>,
}

static POOL: Mutex<Pool> = {
    const EMPTY: Queue = Queue { tasks: VecDeque::new(), threads: 0, busy: 0 };
    Mutex::new(Pool { queues: [EMPTY; BACKENDS], forks: 0, is_exiting: false, refused_at: None })
};
/// For each back end: a task has come, or may start now.
static HAS_WORK: [Condvar; BACKENDS] = [const { Condvar::new() }; BACKENDS];
static TASK_ENDED: Condvar = Condvar::new();
/// Whether there may be tasks with no thread to run them: after a fork, or a refusal.
static LACKS_THREADS: AtomicBool = AtomicBool::new(false);

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

fn has_work(backend: Backend) -> &'static Condvar {
    &HAS_WORK[backend.index()]
}

impl Pool {
    fn queue(&mut self, backend: Backend) -> &mut Queue {
        &mut self.queues[backend.index()]
    }

    /// Starts the threads of each back end that has tasks and no thread.
    fn start_threads(&mut self) {
        if self.refused_at.is_some_and(|time| time.elapsed() < RETRY_AFTER) {
            return;
        }
        let mut is_refused = false;
        for &backend in Backend::ALL {
            if let Err(error) = self.queue(backend).start_threads(backend) {
                log::warn!(target: "tier", "{backend} compiles nothing until a thread can be started for it: {error}");
                is_refused = true;
            }
        }
        self.refused_at = is_refused.then(Instant::now);
    }
}

impl Queue {
    fn lacks_threads(&self) -> bool {
        self.threads == 0 && !self.tasks.is_empty()
    }

    /// Fails only if not even one starts.
    fn start_threads(&mut self, backend: Backend) -> std::io::Result<()> {
        if !self.lacks_threads() {
            return Ok(());
        }
        while self.threads < thread_count() {
            let builder = thread::Builder::new().name(backend.to_string()).stack_size(THREAD_STACK);
            match builder.spawn(move || work(backend)) {
                Ok(_) => self.threads += 1,
                Err(error) if self.threads == 0 => return Err(error),
                Err(_) => break,
            }
        }
        Ok(())
    }
}

/// A back end has locks of its own, which the child could never take if a thread held one. So a fork waits for the
/// tasks that are running. The child keeps those that have not started, since its engines are waiting for them.
impl fork::Shared for Pool {
    fn hold_still() -> MutexGuard<'static, Self> {
        let mut pool = pool();
        pool.forks += 1;
        let is_busy = |pool: &mut Self| pool.queues.iter().any(|queue| queue.busy > 0);
        pool = TASK_ENDED.wait_while(pool, is_busy).unwrap_or_else(PoisonError::into_inner);
        pool.forks -= 1;
        for has_work in &HAS_WORK {
            has_work.notify_all();
        }
        pool
    }

    fn forget_threads(&mut self) {
        for queue in &mut self.queues {
            queue.threads = 0;
        }
        self.forks = 0;
        LACKS_THREADS.store(true, Ordering::Relaxed);
    }
}

/// Runs `task` on a thread of `backend`.
pub(in crate::jit) fn spawn(backend: Backend, task: impl FnOnce() + Send + 'static) {
    static PROTECTED: Once = Once::new();
    PROTECTED.call_once(fork::protect::<Pool>);
    let mut pool = pool();
    pool.queue(backend).tasks.push_back(Box::new(task));
    provide_threads(&mut pool);
    has_work(backend).notify_one();
}

/// Sees to it that the tasks which are waiting get run.
pub(super) fn start_missing() {
    if LACKS_THREADS.load(Ordering::Relaxed) {
        provide_threads(&mut pool());
    }
}

fn provide_threads(pool: &mut Pool) {
    pool.start_threads();
    LACKS_THREADS.store(pool.queues.iter().any(Queue::lacks_threads), Ordering::Relaxed);
}

fn work(backend: Backend) {
    // What a later tier compiles already has code, so where cores are short it gives way to scripts and to the first.
    if backend != Backend::FIRST_TIER {
        system::lower_thread_priority();
    }
    for index in 0_u64.. {
        let task = next_task(backend);
        // Exit handlers run newest first, and a back end registers more of its own as it warms up.
        if backend.generator().has_exit_handlers() && (index == 0 || index.is_power_of_two()) {
            system::at_exit(wait_before_exit);
        }
        // The thread must outlive a panic, or all would wait for it for ever. The panic hook has reported it.
        _ = catch_unwind(AssertUnwindSafe(task));
        pool().queue(backend).busy -= 1;
        TASK_ENDED.notify_all();
    }
}

fn next_task(backend: Backend) -> Task {
    let mut pool = pool();
    loop {
        let may_start = pool.forks == 0 && !(pool.is_exiting && backend.generator().has_exit_handlers());
        let queue = pool.queue(backend);
        if may_start && let Some(task) = queue.tasks.pop_front() {
            queue.busy += 1;
            return task;
        }
        pool = has_work(backend).wait(pool).unwrap_or_else(PoisonError::into_inner);
    }
}

/// A back end's globals are destroyed when the process exits, so that must wait for its threads, and then keep them
/// out.
extern "C" fn wait_before_exit() {
    let mut pool = pool();
    pool.is_exiting = true;
    for &backend in Backend::ALL {
        if backend.generator().has_exit_handlers() {
            let is_busy = |pool: &mut Pool| pool.queue(backend).busy > 0;
            pool = TASK_ENDED.wait_while(pool, is_busy).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

/// How many cores the process may use.
pub(in crate::jit) fn core_count() -> usize {
    static COUNT: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    *COUNT
}

/// How many threads each back end has, or will have.
pub(in crate::jit) fn thread_count() -> usize {
    (core_count() - 1).clamp(1, MAX_THREADS)
}
