//! Starts a compilation.

use fanjet_optimizer::{CodeStatus, EntryPoint, Progress, Request, Task, function_name};
use fanjet_runtime::{FeedbackCell, Vm};

use super::pending::{Compilation, Pending, Place, Stage};
use super::tier::Tier;
use super::{Jit, JitMode, perf_map, policy, share};

impl Jit {
    /// Whether a function that has no code may be compiled for `tier` now.
    pub(super) fn can_start(&self, tier: Tier) -> bool {
        let has_credit = self.options.mode != JitMode::Normal || share::has_credit(self.account(tier));
        has_credit && self.state.borrow().has_room(tier, tier.backend(&self.options))
    }

    /// The tier whose share of the processors a compilation for `tier` spends.
    pub(super) fn account(&self, tier: Tier) -> Tier {
        if self.options.has_one_tier() { Tier::Lean } else { tier }
    }

    /// Does nothing if the function is being compiled already, or the back end has no room.
    pub(super) fn request(&self, vm: &mut Vm, cell: FeedbackCell, entry: EntryPoint, tier: Tier) {
        let backend = tier.backend(&self.options);
        let mut state = self.state.borrow_mut();
        if state.is_compiling(cell, entry) || !state.has_room(tier, backend) {
            return;
        }
        let id = state.next_compilation;
        state.next_compilation += 1;
        let function = state.function(vm, cell);
        function.interpreted = 0;
        function.has_outgrown_lean |= tier != Tier::Lean;
        let mut options = self.options.optimizer;
        options.spends_fuel = tier != Tier::Top;
        if tier == Tier::Lean {
            options.budgets = options.budgets.lean();
        }
        if function.failure_count.get() >= policy::CAUTIOUS_AFTER {
            options.exit_where_never_ran = false;
        }
        let status = Box::<CodeStatus>::default();
        let task = Task::new(Request {
            cell,
            entry,
            options,
            failures: function.failures.clone(),
            status_address: status.address(),
            is_lean: tier == Tier::Lean,
            is_observed: self.observer.borrow().as_ref().is_some_and(|observer| observer.wants_passes(cell)),
        });
        log::debug!(target: "tier", "compilation {id}: {} at {entry:?}, {tier:?} for {backend}", function_name(cell));
        let perf_name = if self.options.perf_map { Some(perf_map::name(cell, entry)) } else { None };
        let compilation = Compilation { id, cell, entry, tier, backend, status, perf_name, held: Default::default() };
        state.pending.push(Pending { compilation, place: Place::Here(Stage::Passes(Progress::Unfinished(task))) });
        drop(state);
        self.advance(vm);
    }
}
