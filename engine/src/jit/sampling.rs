//! Has the interpreter sample a hot function's calls, so that each inlined callee gets the feedback of its own path.

use fanjet_optimizer::{CodeTables, EntryPoint};
use fanjet_runtime::{FeedbackCell, Vm, interpreter};
use rustc_hash::FxHashSet;

use super::{Backend, Jit, policy};

impl Jit {
    /// Starts to sample if the next compilation, for `backend`, should wait for that. Returns whether it has.
    pub(super) fn start_sampling(&self, vm: &mut Vm, cell: FeedbackCell, backend: Backend) -> bool {
        let is_wanted = self.options.uses_calling_contexts() && !self.is_lean(cell, backend);
        let has_called = cell.linked(vm).is_some_and(|linked| linked.vector.calls.iter().any(|call| call.count() > 0));
        let mut state = self.state.borrow_mut();
        let function = state.function(vm, cell);
        if !is_wanted || !has_called || function.is_sampled || function.failure_count >= policy::CAUTIOUS_AFTER {
            return false;
        }
        function.is_sampled = true;
        let runs = policy::sampled_runs(self.options.mode);
        cell.start_sampling(vm, 2 * runs);
        cell.set_budget(policy::sample(cell, runs));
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
