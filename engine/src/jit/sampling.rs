//! Has the interpreter sample a hot function's calls, so that each inlined callee gets the feedback of its own path.

use fanjet_optimizer::{CodeTables, EntryPoint};
use fanjet_runtime::{FeedbackCell, Vm, interpreter};
use fanjet_typefeedback::SlotFamily;
use rustc_hash::FxHashSet;

use super::tier::Tier;
use super::{Jit, JitMode, policy};

impl Jit {
    /// The budget before a function's next compilation, less the sample that will end it.
    pub(super) fn warm_up(&self, cell: FeedbackCell, failures: u32) -> i32 {
        let mode = self.options.mode;
        let is_sampled = mode != JitMode::Off && self.wants_sample(cell, self.first_tier(cell), failures);
        policy::warm_up(mode, cell, failures)
            - if is_sampled { policy::sample(cell, policy::sampled_runs(mode)) } else { 0 }
    }

    fn wants_sample(&self, cell: FeedbackCell, tier: Tier, failures: u32) -> bool {
        let has_calls = cell.code().is_some_and(|code| code.sites.slot_count(SlotFamily::Call) > 0);
        has_calls && failures < policy::CAUTIOUS_AFTER && self.options.uses_calling_contexts() && tier != Tier::Lean
    }

    /// Starts to sample if the next compilation, for `tier`, should wait for that. Returns whether it has.
    pub(super) fn start_sampling(&self, vm: &mut Vm, cell: FeedbackCell, tier: Tier) -> bool {
        let mut state = self.state.borrow_mut();
        let function = state.function(vm, cell);
        if function.is_sampled || !self.wants_sample(cell, tier, function.failure_count.get()) {
            return false;
        }
        function.is_sampled = true;
        let runs = policy::sampled_runs(self.options.mode);
        cell.start_sampling(vm, 2 * runs);
        // The run that has asked is the first.
        cell.set_budget(policy::sample(cell, runs - 1));
        // SAFETY: the interpreter runs any function with bytecode.
        unsafe { cell.set_entry(interpreter::entry) };
        true
    }

    /// Sends the function's calls to its code again, if it has any.
    pub(super) fn stop_sampling(&self, cell: FeedbackCell) {
        cell.stop_sampling();
        if let Some(code) = self.state.borrow().code(cell, EntryPoint::Call) {
            code.take_calls();
        }
    }
}

/// Frees the feedback of the calls that a compilation did not inline.
pub(super) fn prune(vm: &mut Vm, cell: FeedbackCell, tables: &CodeTables) {
    let inlined: FxHashSet<FeedbackCell> = tables.inlined.iter().map(|inlined| inlined.cell).collect();
    cell.prune_twins(vm, |twin| inlined.contains(&twin));
}
