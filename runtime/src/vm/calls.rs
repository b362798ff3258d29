//! Keeps apart the promise jobs and the rejections of the host's calls.
//!
//! A job belongs to the call that queues it. The exception is while one call waits, and the work of an earlier one goes
//! on: the waiting call's own reactions are then set aside for it.

use crate::{Job, Promise, Trace, Vm};

/// Names one call from the host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Trace)]
pub struct CallId(pub u64);

#[derive(Default, Trace)]
pub(crate) struct Calls {
    current: CallId,
    waiting: Option<CallId>,
    waiting_jobs: Vec<Job>,
    waiting_rejections: Vec<Promise>,
}

impl Vm {
    /// The call whose work is running.
    #[inline]
    pub fn current_call(&self) -> CallId {
        self.calls.current
    }

    /// Says whose work runs from now on.
    #[inline]
    pub fn set_current_call(&mut self, call: CallId) {
        self.calls.current = call;
    }

    /// Runs `run` as part of `earlier`, while the current call waits. The job queue must be empty before and after.
    pub fn on_behalf_of(&mut self, earlier: CallId, run: impl FnOnce(&mut Self)) {
        let waiting = std::mem::replace(&mut self.calls.current, earlier);
        self.calls.waiting = Some(waiting);
        self.calls.waiting_rejections = std::mem::take(&mut self.promises.rejected);
        run(self);
        self.promises.rejected = std::mem::take(&mut self.calls.waiting_rejections);
        for job in std::mem::take(&mut self.calls.waiting_jobs) {
            self.enqueue_job_as_it_is(job);
        }
        self.calls.waiting = None;
        self.calls.current = waiting;
    }

    /// Queues the job of a reaction that `call` added to a promise.
    #[inline(always)]
    pub(crate) fn enqueue_reaction(&mut self, call: CallId, job: Job) {
        if self.calls.waiting == Some(call) {
            self.calls.waiting_jobs.push(job);
        } else {
            self.enqueue_job_as_it_is(job);
        }
    }

    /// Runs `enqueue`, and reverses the order of the jobs that it has queued.
    #[inline]
    pub(crate) fn enqueue_in_reverse(&mut self, enqueue: impl FnOnce(&mut Self)) {
        let first = self.jobs.len();
        let first_waiting = self.calls.waiting_jobs.len();
        enqueue(self);
        self.jobs.reverse_after(first);
        self.calls.waiting_jobs[first_waiting..].reverse();
    }
}
