//! Work that runs before the next timer, and the context that follows all work.

use fanjet_runtime::{Job, JsResult, List, Value as Raw, Vm};

use crate::timers::list_of;
use crate::{IntoJs, Result, Scope, Value};

fn run_callback(vm: &mut Vm, callback: Raw, arguments: Raw, _: Raw) -> JsResult<()> {
    match List::from_value(arguments) {
        Some(arguments) => callback.call(vm, Raw::UNDEFINED, arguments.values())?,
        None => callback.call(vm, Raw::UNDEFINED, &[])?,
    };
    Ok(())
}

fn job_of(vm: &mut Vm, callback: impl IntoJs, arguments: Vec<impl IntoJs>) -> JsResult<Job> {
    let callback = callback.into_js(vm)?.require_function(vm)?.into();
    vm.charge(size_of::<Job>())?;
    let arguments = if arguments.is_empty() { Raw::UNDEFINED } else { list_of(vm, arguments)?.into() };
    Ok(Job { run: run_callback, values: [callback, arguments, Raw::UNDEFINED] })
}

/// Work for the end of the running task.
impl Scope {
    /// Has `callback` called after the promise jobs that are queued now, and before any timer.
    pub fn queue_job(&mut self, callback: impl IntoJs) -> Result<()> {
        self.access(|vm| job_of(vm, callback, Vec::<()>::new()).map(|job| vm.enqueue_job(job)))
    }

    /// Has `callback` called as Node's `process.nextTick` does: before the promise jobs, or after all of them if one
    /// is running.
    pub fn queue_tick(&mut self, callback: impl IntoJs, arguments: Vec<impl IntoJs>) -> Result<()> {
        self.access(|vm| job_of(vm, callback, arguments).map(|job| vm.enqueue_tick(job)))
    }

    /// What [`Self::set_async_context`] has given the running work, or `undefined`.
    pub fn async_context(&mut self) -> Result<Value> {
        self.access(|vm| Ok(Value::new(vm, vm.async_context().unwrap_or(Raw::UNDEFINED))))
    }

    /// Gives `context` to the rest of the running job or task, and to the jobs, promise handlers and timers that this
    /// adds. From then on, an `await` of a settled value always takes a job.
    pub fn set_async_context(&mut self, context: impl IntoJs) -> Result<()> {
        self.access(|vm| context.into_js(vm).map(|context| vm.set_async_context(context)))
    }
}
