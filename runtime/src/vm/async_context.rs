//! A value that follows work across jobs, as `AsyncLocalStorage` needs.
//!
//! Each job starts with none. One that is queued, or added to a promise, while there is one is wrapped in a job that
//! sets it again. So a program that uses none pays one test for each.

use crate::{Gc, Job, JsResult, Trace, Value, Vm};

#[derive(Trace)]
pub(crate) struct AsyncContext {
    current: Value,
    /// An `await` that is skipped would not put its function's context back.
    is_in_use: bool,
}

impl Default for AsyncContext {
    fn default() -> Self {
        Self { current: Value::UNDEFINED, is_in_use: false }
    }
}

fn run_in_context(vm: &mut Vm, job: Value, context: Value, _: Value) -> JsResult<()> {
    let job = *Gc::<Job>::from_value(job).expect("it wraps a job").data(vm);
    vm.run_job_in_context(job, context)
}

impl Vm {
    /// The context of the running work, if it has one.
    #[inline(always)]
    pub fn async_context(&self) -> Option<Value> {
        self.async_context.current.defined()
    }

    /// Gives the rest of the running job or task, and all the work that it queues, this context.
    pub fn set_async_context(&mut self, context: Value) {
        self.async_context = AsyncContext { current: context, is_in_use: true };
        self.stop_running_ahead();
    }

    /// Ends the context, as each job and task must before the next.
    #[inline(always)]
    pub fn leave_async_context(&mut self) {
        self.async_context.current = Value::UNDEFINED;
    }

    #[inline(always)]
    pub(super) fn uses_async_contexts(&self) -> bool {
        self.async_context.is_in_use
    }

    /// `job`, in the context of the running work.
    #[inline(always)]
    pub(super) fn in_current_context(&mut self, job: Job) -> Job {
        match self.async_context() {
            Some(context) => self.wrap_job(job, context),
            None => job,
        }
    }

    #[cold]
    fn wrap_job(&mut self, job: Job, context: Value) -> Job {
        Job { run: run_in_context, values: [self.new_gc(job).into(), context, Value::UNDEFINED] }
    }

    pub(crate) fn run_job_in_context(&mut self, job: Job, context: Value) -> JsResult<()> {
        self.set_async_context(context);
        let [first, second, third] = job.values;
        self.promises.job_target = first;
        (job.run)(self, first, second, third)
    }
}
