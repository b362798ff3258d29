//! Has the interpreter sample a hot function's calls, so that each inlined callee gets the feedback of its own path.

use fanjet_optimizer::{CodeTables, EntryPoint};
use fanjet_runtime::{FeedbackCell, Vm, interpreter};
use fanjet_typefeedback::SlotFamily;
use rustc_hash::FxHashSet;

use super::{Backend, Jit, JitMode, policy};

impl Jit {
    /// The budget before a function's next compilation, less the sample that will end it.
    pub(super) fn warm_up(&self, cell: FeedbackCell, failures: u32) -> i32 {
        let mode = self.options.mode;
        let is_sampled = mode != JitMode::Off && self.wants_sample(cell, self.options.first_backend(), failures);
        policy::warm_up(mode, cell, failures)
            - if is_sampled { policy::sample(cell, policy::sampled_runs(mode)) } else { 0 }
    }

    fn wants_sample(&self, cell: FeedbackCell, backend: Backend, failures: u32) -> bool {
        let has_calls = cell.code().is_some_and(|code| code.sites.slot_count(SlotFamily::Call) > 0);
        has_calls
            && failures < policy::CAUTIOUS_AFTER
            && self.options.uses_calling_contexts()
            && !self.is_lean(cell, backend)
    }

    /// Starts to sample if the next compilation, for `backend`, should wait for that. Returns whether it has.
    pub(super) fn start_sampling(&self, vm: &mut Vm, cell: FeedbackCell, backend: Backend) -> bool {
        let mut state = self.state.borrow_mut();
        let function = state.function(vm, cell);
        if function.is_sampled || !self.wants_sample(cell, backend, function.failure_count) {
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
