//! Lets async code go straight on past an `await`, where the job that would resume it is sure to be the next.
//!
//! That is so if the awaited value is settled, the queue is empty, and nothing would run between suspending and the
//! loop of jobs. The last holds for a coroutine that a job has resumed. It also holds for what such a coroutine calls
//! by `await f()`, since all that is left for the caller is to wait for the promise, which no script sees it do:
//!
//! ```text
//! async function f() { await 1; return 2; }     f goes on at once, and gives 2 in place of a promise
//! async function g() { await 0; await f(); }    g suspends at its first `await`, and goes on at once at its second
//! ```
//!
//! A caller *announces* such a call, and the callee takes the announcement before it runs anything else. One whose own
//! caller would go on after it also ends the running ahead.

use crate::{Function, Protector, Standard, Trace, Value, Vm};

/// How many `await`s and announcements one job may take. The job's own values stay on the stack until it ends, and
/// what it calls lies deeper there than a later job would.
const MAX_STEPS: i32 = 256;
/// With less than [`AMPLE_STACK`], a few frames more can matter.
const MAX_STEPS_ON_SMALL_STACK: i32 = 8;
const AMPLE_STACK: usize = 1 << 20;

/// Native code reads and writes all of this.
#[derive(Default, Trace)]
#[repr(C)]
pub(crate) struct RunAhead {
    /// The function that is about to be called, and whose result will be awaited at once.
    pub(crate) announced: Value,
    /// How many `await`s the running job has skipped.
    pub(crate) skipped: i32,
    /// It may skip this many in all. It is zero while any job waits.
    pub(crate) limit: i32,
}

/// Shows that the running function's caller awaits its result at once. It is the count of skipped `await`s at the call.
#[derive(Clone, Copy)]
pub struct Awaited(pub(crate) i32);

impl Awaited {
    /// Whether an `await` has been skipped since the call, so that the caller would be waiting by now.
    #[inline]
    pub(crate) fn is_ahead(self, vm: &Vm) -> bool {
        self.0 != vm.run_ahead.skipped
    }

    /// Whether the caller can be given `value` in place of a promise that is resolved with it.
    #[inline]
    pub(crate) fn can_take(self, vm: &mut Vm, value: Value) -> bool {
        vm.holds(Protector::Promise) && vm.is_surely_no_thenable(value)
    }

    /// What the caller can be given in place of a promise of `{ value: await value, done }`, if that can be skipped.
    #[inline]
    pub fn iterator_result_after_await(self, vm: &mut Vm, value: Value, done: bool) -> Option<Value> {
        let prototype = vm.standard(Standard::ObjectPrototype);
        if !self.can_take(vm, prototype.into()) {
            return None;
        }
        let value = vm.skip_await(value)?;
        Some(vm.iterator_result(value, done))
    }
}

impl Vm {
    /// Runs `resume`, which is all that the running job does.
    #[inline(always)]
    pub(crate) fn as_whole_job<R>(&mut self, resume: impl FnOnce(&mut Self) -> R) -> R {
        if self.jobs.is_empty() && !self.uses_async_contexts() {
            self.run_ahead.skipped = 0;
            self.run_ahead.limit = if self.has_stack_for(AMPLE_STACK) { MAX_STEPS } else { MAX_STEPS_ON_SMALL_STACK };
        }
        let result = resume(self);
        self.stop_running_ahead();
        result
    }

    /// Has every `await` suspend, for the rest of the running job.
    #[inline(always)]
    pub(crate) fn stop_running_ahead(&mut self) {
        self.run_ahead.limit = 0;
    }

    /// Announces a call of `callee`. `is_last` says that nothing would run if the caller suspended.
    #[inline]
    pub(crate) fn announce_awaited_call(&mut self, callee: Value, is_last: bool) {
        // An `await` wraps another realm's promise in one of its own.
        if self.holds(Protector::OneRealm) {
            self.run_ahead.announced = callee;
            self.run_ahead.limit = if is_last { (self.run_ahead.limit - 1).max(0) } else { 0 };
        }
    }

    /// Takes the announcement, if `callee` has one. A function that ever does so must do it first in every call.
    #[inline]
    pub fn take_announcement(&mut self, callee: Function) -> Option<Awaited> {
        let announced = std::mem::replace(&mut self.run_ahead.announced, Value::UNDEFINED);
        (announced == callee.into()).then_some(Awaited(self.run_ahead.skipped))
    }

    /// Every exception does this, since an announced call can fail before it has begun.
    #[inline]
    pub(crate) fn withdraw_announcement(&mut self) {
        self.run_ahead.announced = Value::UNDEFINED;
    }

    /// What `await value` gives, if it can be skipped. Nothing must be left to run if the awaiting function suspended.
    #[inline]
    pub(crate) fn skip_await(&mut self, value: Value) -> Option<Value> {
        if self.run_ahead.skipped >= self.run_ahead.limit || !self.holds(Protector::Promise) {
            return None;
        }
        let result = self.awaited_result(value)?;
        self.run_ahead.skipped += 1;
        Some(result)
    }
}
