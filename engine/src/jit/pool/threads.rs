//! The threads that run the back ends. All engines of a process share them.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::fork;
use crate::jit::Backend;

/// More threads than this for one back end would take cores from the scripts that they compile for.
const MAX_THREADS: usize = 4;
/// LLVM recurses on large functions.
pub(super) const THREAD_STACK: usize = 16 << 20;
/// What LLVM compiles already has code, so where cores are short it gives way to scripts and to Cranelift.
const LLVM_NICENESS: i32 = 8;
/// How long to wait before asking again for a thread that the system has refused.
const RETRY_AFTER: Duration = Duration::from_secs(1);

type Task = Box<dyn FnOnce() + Send>;

/// One back end's share.
struct Queue {
    tasks: VecDeque<Task>,
    threads: usize,
    /// How many of the threads are in a task.
    busy: usize,
}

struct Pool {
    cranelift: Queue,
    llvm: Queue,
    /// How many threads are waiting to fork. No task starts meanwhile.
    forks: usize,
    is_exiting: bool,
    refused_at: Option<Instant>,
}

static POOL: Mutex<Pool> = {
    const EMPTY: Queue = Queue { tasks: VecDeque::new(), threads: 0, busy: 0 };
    Mutex::new(Pool { cranelift: EMPTY, llvm: EMPTY, forks: 0, is_exiting: false, refused_at: None })
};
/// A task has come, or may start now.
static CRANELIFT_HAS_WORK: Condvar = Condvar::new();
static LLVM_HAS_WORK: Condvar = Condvar::new();
static TASK_ENDED: Condvar = Condvar::new();
/// Whether there may be tasks with no thread to run them: after a fork, or a refusal.
static LACKS_THREADS: AtomicBool = AtomicBool::new(false);

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

fn has_work(backend: Backend) -> &'static Condvar {
    if backend == Backend::Llvm { &LLVM_HAS_WORK } else { &CRANELIFT_HAS_WORK }
}

impl Pool {
    fn queue(&mut self, backend: Backend) -> &mut Queue {
        if backend == Backend::Llvm { &mut self.llvm } else { &mut self.cranelift }
    }

    /// Starts the threads of each back end that has tasks and no thread.
    fn start_threads(&mut self) {
        if self.refused_at.is_some_and(|time| time.elapsed() < RETRY_AFTER) {
            return;
        }
        let mut is_refused = false;
        for backend in [Backend::Cranelift, Backend::Llvm] {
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
        let is_busy = |pool: &mut Self| pool.cranelift.busy + pool.llvm.busy > 0;
        pool = TASK_ENDED.wait_while(pool, is_busy).unwrap_or_else(PoisonError::into_inner);
        pool.forks -= 1;
        CRANELIFT_HAS_WORK.notify_all();
        LLVM_HAS_WORK.notify_all();
        pool
    }

    fn forget_threads(&mut self) {
        self.cranelift.threads = 0;
        self.llvm.threads = 0;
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
    LACKS_THREADS.store(pool.cranelift.lacks_threads() || pool.llvm.lacks_threads(), Ordering::Relaxed);
}

fn work(backend: Backend) {
    if backend == Backend::Llvm {
        // SAFETY: it takes no pointer. On Linux it affects only this thread.
        unsafe { libc::nice(LLVM_NICENESS) };
    }
    for index in 0_u64.. {
        let task = next_task(backend);
        // Exit handlers run newest first, and LLVM registers more of its own as it warms up.
        if backend == Backend::Llvm && (index == 0 || index.is_power_of_two()) {
            // SAFETY: the handler is a plain function that does not unwind.
            unsafe { libc::atexit(wait_for_llvm) };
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
        let may_start = pool.forks == 0 && !(pool.is_exiting && backend == Backend::Llvm);
        let queue = pool.queue(backend);
        if may_start && let Some(task) = queue.tasks.pop_front() {
            queue.busy += 1;
            return task;
        }
        pool = has_work(backend).wait(pool).unwrap_or_else(PoisonError::into_inner);
    }
}

/// LLVM's globals are destroyed when the process exits, so that must wait for the threads, and then keep them out.
extern "C" fn wait_for_llvm() {
    let mut pool = pool();
    pool.is_exiting = true;
    drop(TASK_ENDED.wait_while(pool, |pool| pool.llvm.busy > 0));
}

/// How many threads each back end has, or will have.
pub(in crate::jit) fn thread_count() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, |cores| cores.get() - 1).clamp(1, MAX_THREADS));
    *COUNT
}
