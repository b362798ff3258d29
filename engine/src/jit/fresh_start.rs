//! In a sealed engine, lets the functions that odd requests have misled learn again from nothing.
//!
//! The [reserve](super::reserve) serves a function that had proven code when such a request came. Any other has only
//! feedback in which the odd and the usual are mixed. Two things show that it may be so: a request has broken a protector,
//! or a function's code has failed often or for good. Once the requests have been quiet for a while, that feedback is
//! cleared.

use std::rc::Rc;

use fanjet_runtime::{FeedbackCell, Vm};
use rustc_hash::FxHashSet;

use super::code::Code;
use super::failure_count::FailureCount;
use super::state::State;
use super::{Jit, policy};

#[derive(Default)]
pub(super) struct Disturbances {
    /// The latest request that was odd, unless a fresh start has followed.
    latest: Option<u64>,
    /// The first of those that broke a protector.
    first_break: Option<u64>,
    /// What [`Vm::protector_breaks`] has last said.
    breaks: u64,
    /// The keys of the functions that have failed often, or have lost their proven code for good.
    failing: FxHashSet<u32>,
    latest_fresh_start: u64,
    /// How many fresh starts in a row have been of no lasting use.
    relapses: u32,
}

impl Disturbances {
    fn patience(&self) -> u64 {
        policy::QUIET_REQUESTS.saturating_mul(policy::PATIENCE_PER_RELAPSE.saturating_pow(self.relapses))
    }

    fn note(&mut self, request: u64) {
        if self.latest.replace(request).is_none() && self.latest_fresh_start > 0 {
            let has_relapsed = (request - self.latest_fresh_start) / policy::PATIENCES_TO_RELAPSE < self.patience();
            self.relapses = if has_relapsed { self.relapses + 1 } else { 0 };
        }
    }

    /// The function with this key has failed often, or for good.
    pub fn note_failing(&mut self, key: u32, request: u64) {
        self.failing.insert(key);
        self.note(request);
    }

    /// Its proven code is back.
    pub fn note_recovered(&mut self, key: u32) {
        self.failing.remove(&key);
    }
}

impl State {
    /// The cells behind the functions that have failed often, and have no proven code to go back to.
    fn misled_by_failures(&mut self) -> Vec<FeedbackCell> {
        let mut misled = Vec::new();
        for function in self.disturbances.failing.drain().filter_map(|key| self.functions.get(&key)) {
            if !function.has_proven_code_away() {
                misled.extend(function.all_codes().flat_map(|code| code.sources()).chain([function.cell]));
            }
        }
        misled
    }

    fn forget_failures(&mut self, cell: FeedbackCell) {
        let Some(function) = self.functions.get_mut(&cell.tier_data()) else { return };
        function.failures = Default::default();
        function.failure_count = FailureCount::default();
        function.invocations = 0;
        function.interpreted = 0;
        function.is_sampled = false;
        let codes: Vec<Rc<Code>> = function.codes.clone();
        for code in codes {
            self.retire(&code);
        }
    }
}

impl Jit {
    /// Must follow each rewind.
    pub(super) fn start_afresh_if_due(&self, vm: &mut Vm) {
        let mut state = self.state.borrow_mut();
        let request = state.request;
        let disturbances = &mut state.disturbances;
        if std::mem::replace(&mut disturbances.breaks, vm.protector_breaks()) != disturbances.breaks {
            disturbances.first_break.get_or_insert(request);
            disturbances.note(request);
        }
        if disturbances.latest.is_none_or(|latest| request - latest < disturbances.patience()) {
            return;
        }
        disturbances.latest = None;
        let first_break = disturbances.first_break.take();
        if first_break.is_some() || !disturbances.failing.is_empty() {
            disturbances.latest_fresh_start = request;
            drop(state);
            _ = crate::call::enter(vm, |vm| {
                self.start_afresh(vm, first_break);
                Ok(())
            });
        }
    }

    /// All cells but those whose code was proven before `request` broke a protector.
    fn misled_by_break(&self, vm: &mut Vm, request: u64) -> FxHashSet<FeedbackCell> {
        let mut misled = FxHashSet::from_iter(vm.cells_with_feedback());
        let state = self.state.borrow();
        let codes = state.functions.values().flat_map(|function| function.all_codes());
        for cell in codes.filter(|code| code.is_proven_by(request)).flat_map(|code| code.sources()) {
            misled.remove(&cell);
        }
        misled
    }

    fn start_afresh(&self, vm: &mut Vm, first_break: Option<u64>) {
        let mut misled = first_break.map(|request| self.misled_by_break(vm, request)).unwrap_or_default();
        let mut state = self.state.borrow_mut();
        // A graph that is half built must not see its feedback go.
        state.pending.clear();
        state.functions.values_mut().for_each(|function| function.fail(0));
        state.stats.fresh_starts += 1;
        misled.extend(state.misled_by_failures());
        log::debug!(target: "tier", "{} functions start afresh", misled.len());
        for cell in misled {
            if !cell.is_twin(vm) {
                state.forget_failures(cell);
                cell.forget_feedback(vm);
                cell.set_budget(self.warm_up(cell, 0));
            }
        }
    }
}
