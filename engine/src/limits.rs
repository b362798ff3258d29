//! Starts and stops the clock of a call, and frees the heap between calls.

use std::time::{Duration, Instant};

use fanjet_runtime::{Collection, Termination, Vm};

use crate::clock::Alarm;
use crate::state::State;
use crate::{Error, Options, Result, Scope, meter};

/// Those of the [`Options`] that the runtime does not keep itself.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub time: Option<Duration>,
    pub processor_time: Option<Duration>,
    pub slice: Option<Duration>,
    pub pending_calls: usize,
}

impl Limits {
    pub fn of(options: &Options) -> Self {
        Self {
            time: options.time_limit,
            processor_time: options.processor_time_limit,
            slice: options.time_slice,
            pending_calls: options.max_pending_calls,
        }
    }
}

/// Has whatever is running ended after `limit`, unless the clock is stopped first.
#[inline]
pub(crate) fn start_clock(vm: &mut Vm, limit: Option<Duration>) -> Result<()> {
    let state = State::of(vm);
    state.alarm = None;
    if let Some(deadline) = limit.and_then(|limit| Instant::now().checked_add(limit)) {
        let alarm = Alarm::set(deadline, state.cancellation.interrupter.clone());
        state.alarm = Some(alarm.map_err(|error| Error::new(format!("No thread can keep the time limit: {error}")))?);
    }
    Ok(())
}

#[inline]
pub(crate) fn stop_clock(vm: &mut Vm) {
    State::of(vm).alarm = None;
}

pub(crate) fn time_left(vm: &mut Vm) -> Option<Duration> {
    State::of(vm).alarm.as_ref().map(|alarm| alarm.deadline.saturating_duration_since(Instant::now()))
}

impl Scope {
    /// In a host function: runs `run`, and ends only that if it takes longer than `limit`. There is no result then.
    pub fn within<T>(&mut self, limit: Duration, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let outer_deadline = State::of(&mut self.vm).alarm.as_ref().map(|alarm| alarm.deadline);
        if time_left(&mut self.vm).is_some_and(|left| left <= limit) {
            return run(self).map(Some);
        }
        start_clock(&mut self.vm, Some(limit))?;
        let result = run(self);
        stop_clock(&mut self.vm);
        // The clock may also have gone off after the script's last look at it.
        self.vm.withdraw_time_limit();
        if meter::is_used_up(&mut self.vm) {
            _ = self.vm.terminate(Termination::TimeLimit);
            return Err(Error::Terminated(Termination::TimeLimit));
        }
        start_clock(&mut self.vm, outer_deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())))?;
        match result {
            Err(Error::Terminated(Termination::TimeLimit)) => Ok(None),
            result => result.map(Some),
        }
    }
}

/// Collects all garbage.
#[cold]
pub(crate) fn reclaim(vm: &mut Vm) {
    State::of(vm).heap_was_full = false;
    crate::value::release_dropped(vm);
    if !vm.is_entered() && !vm.has_jobs() {
        vm.clear_kept_objects();
    }
    collect(vm, Collection::Full);
}

/// A word that an earlier call left on the stack could keep a whole heap of garbage alive, also in the frame of
/// `enter`. If the engine breaks, its next call says so.
pub(crate) fn collect(vm: &mut Vm, collection: Collection) {
    let collect = |vm: &mut Vm| {
        vm.on_clean_stack(|vm| vm.collect(collection));
        Ok(())
    };
    _ = vm.on_clean_stack(|vm| vm.enter(|vm| vm.catch_fault(collect)));
}
