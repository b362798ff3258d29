//! The queue of jobs (9.5), such as promise reactions.

use crate::{JsResult, Trace, Value, Vm};

/// The room that an emptied queue keeps. The rest would count towards the heap limit.
const IDLE_CAPACITY: usize = 256;
/// Jobs run at one depth, so the stack is cleaned after this many.
const JOBS_PER_BATCH: usize = 1024;

/// Work to do once the running script has finished.
#[derive(Clone, Copy, Trace)]
pub struct Job {
    /// What to run.
    #[trace(skip)]
    pub run: fn(&mut Vm, [Value; 3]) -> JsResult<()>,
    /// What to give it.
    pub values: [Value; 3],
}

impl Vm {
    /// Adds `job` to the end of the queue.
    #[inline]
    pub fn enqueue_job(&mut self, job: Job) {
        self.stop_running_ahead();
        self.jobs.push_back(job);
    }

    /// Adds `job` to the front of the queue, as the rest of the running one.
    pub(crate) fn enqueue_job_first(&mut self, job: Job) {
        self.stop_running_ahead();
        self.jobs.push_front(job);
    }

    /// How many jobs are waiting.
    #[inline]
    pub fn job_count(&self) -> usize {
        self.jobs.len()
    }

    /// Whether any job is waiting.
    pub fn has_jobs(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// Runs jobs until none is left, or one throws.
    pub fn run_jobs(&mut self) -> JsResult<()> {
        while !self.jobs.is_empty() {
            self.on_clean_stack(Self::run_some_jobs)?;
        }
        self.roots.kept_for_job.clear();
        self.withdraw_announcement();
        Ok(())
    }

    fn run_some_jobs(&mut self) -> JsResult<()> {
        for _ in 0..JOBS_PER_BATCH {
            let Some(job) = self.jobs.pop_front() else { break };
            self.check_stack()?;
            (job.run)(self, job.values)?;
        }
        Ok(())
    }

    /// Drops the waiting jobs, as after a termination.
    pub fn clear_jobs(&mut self) {
        self.withdraw_announcement();
        self.jobs.clear();
        self.jobs.shrink_to(IDLE_CAPACITY);
    }
}
