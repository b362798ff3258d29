//! Starts and stops the clock of a call, and frees the heap between calls.

use std::time::{Duration, Instant};

use fanjet_runtime::{Collection, Termination, Vm};

use crate::clock::Alarm;
use crate::state::State;
use crate::{Error, Result, Scope};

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
