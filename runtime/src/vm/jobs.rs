//! The queue of jobs (9.5), such as promise reactions.
//!
//! Beside it is a queue of *ticks*, which Node has. The two take turns, ticks first, and each runs until it is empty.

use crate::{JsResult, Trace, Tracer, Value, Vm};

/// The room that an emptied queue keeps. The rest would count towards the heap limit.
const IDLE_CAPACITY: usize = 256;
/// Jobs run at one depth, so the stack is cleaned after this many. The queue reuses their places then.
const JOBS_PER_BATCH: usize = 256;

/// Work to do once the running script has finished.
#[derive(Clone, Copy, Trace)]
pub struct Job {
    /// What to run. It takes its values in registers: a job is often run just after it was written, and a copy of it
    /// in wider moves would have to wait for those stores.
    #[trace(skip)]
    pub run: fn(&mut Vm, Value, Value, Value) -> JsResult<()>,
    /// What to give it.
    pub values: [Value; 3],
}

/// The jobs that wait, after some that have been taken.
#[derive(Default)]
pub(crate) struct JobQueue {
    jobs: Vec<Job>,
    taken: usize,
}

// SAFETY: a job that has been taken is never read again.
unsafe impl Trace for JobQueue {
    fn trace(&self, tracer: &mut Tracer) {
        for job in &self.jobs[self.taken..] {
            job.trace(tracer);
        }
    }
}

impl JobQueue {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.jobs.len() - self.taken
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub(crate) fn push_back(&mut self, job: Job) {
        self.jobs.push(job);
    }

    fn push_front(&mut self, job: Job) {
        self.jobs.insert(self.taken, job);
    }

    #[inline(always)]
    fn pop_front(&mut self) -> Option<&Job> {
        let job = self.jobs.get(self.taken)?;
        self.taken += 1;
        Some(job)
    }

    /// Keeps the first `count` waiting jobs.
    pub(crate) fn truncate(&mut self, count: usize) {
        self.jobs.truncate(self.taken + count);
    }

    /// Reverses the order of the waiting jobs after the first `count`.
    pub(super) fn reverse_after(&mut self, count: usize) {
        self.jobs[self.taken + count..].reverse();
    }

    fn clear(&mut self) {
        self.truncate(0);
        self.compact();
        self.jobs.shrink_to(IDLE_CAPACITY);
    }

    /// Frees the places of the taken jobs, once moving the others costs no more than running those did.
    fn compact(&mut self) {
        if self.taken >= self.len() {
            self.jobs.drain(..self.taken);
            self.taken = 0;
        }
    }
}

impl Vm {
    /// Adds `job` to the end of the queue. It will run in the current [context](Self::async_context).
    #[inline(always)]
    pub fn enqueue_job(&mut self, job: Job) {
        let job = self.in_current_context(job);
        self.enqueue_job_as_it_is(job);
    }

    /// Like [`Self::enqueue_job`], for a job that got its context earlier.
    #[inline(always)]
    pub(crate) fn enqueue_job_as_it_is(&mut self, job: Job) {
        self.stop_running_ahead();
        self.jobs.push_back(job);
    }

    /// Adds `job` to the end of the ticks.
    pub fn enqueue_tick(&mut self, job: Job) {
        let job = self.in_current_context(job);
        self.ticks.push_back(job);
    }

    pub(crate) fn size_of_job_queues(&self) -> usize {
        (self.jobs.jobs.capacity() + self.ticks.jobs.capacity()) * size_of::<Job>()
    }

    /// Adds `job` to the front of the queue, as the rest of the running one.
    pub(crate) fn enqueue_job_first(&mut self, job: Job) {
        let job = self.in_current_context(job);
        self.stop_running_ahead();
        self.jobs.push_front(job);
    }

    /// How many jobs are waiting.
    #[inline]
    pub fn job_count(&self) -> usize {
        self.jobs.len()
    }

    /// Whether any job or tick is waiting.
    pub fn has_jobs(&self) -> bool {
        !self.jobs.is_empty() || !self.ticks.is_empty()
    }

    /// Runs ticks and jobs until none is left, or one throws.
    pub fn run_jobs(&mut self) -> JsResult<()> {
        while self.has_jobs() {
            while !self.ticks.is_empty() {
                self.run_batch(|vm| &mut vm.ticks)?;
            }
            self.run_jobs_before_ticks()?;
        }
        self.roots.kept_for_job.clear();
        self.withdraw_announcement();
        self.leave_async_context();
        Ok(())
    }

    /// Runs only the jobs, as after code that counts as a job itself.
    pub fn run_jobs_before_ticks(&mut self) -> JsResult<()> {
        while !self.jobs.is_empty() {
            self.run_batch(|vm| &mut vm.jobs)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn run_batch(&mut self, queue: impl Fn(&mut Self) -> &mut JobQueue) -> JsResult<()> {
        let result = self.on_clean_stack(|vm| vm.run_some_of(queue));
        self.promises.job_target = Value::UNDEFINED;
        result
    }

    #[inline(always)]
    fn run_some_of(&mut self, queue: impl Fn(&mut Self) -> &mut JobQueue) -> JsResult<()> {
        queue(self).compact();
        for _ in 0..JOBS_PER_BATCH {
            let Some(&Job { run, values: [first, second, third] }) = queue(self).pop_front() else { break };
            self.check_stack()?;
            self.leave_async_context();
            self.promises.job_target = first;
            run(self, first, second, third)?;
        }
        Ok(())
    }

    /// Drops the waiting jobs and ticks, as after a termination.
    pub fn clear_jobs(&mut self) {
        self.withdraw_announcement();
        self.leave_async_context();
        self.jobs.clear();
        self.ticks.clear();
    }
}
