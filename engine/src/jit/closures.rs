//! Gives long-lived closures feedback and code of their own, in which their captures are constants.
//!
//! Such code inlines the closures that it has captured, and those that it still calls get their own code in turn. So it
//! is enough to find one hot closure of a parser or a pipeline.

use fanjet_optimizer::EntryPoint;
use fanjet_runtime::{ClosureCount, Function, Vm};

use super::code::Code;
use super::{Jit, JitMode, policy};

impl Jit {
    /// For the constant closures that newly installed `code` calls.
    pub(super) fn specialize_callees(&self, vm: &mut Vm, code: &Code) {
        for &closure in &code.tables.worth_specializing {
            self.specialize(vm, closure);
        }
    }

    /// The call that finds a function's fuel spent is a sample of all its calls, so its closure is likely a hot one. It
    /// is singled out if the code that it shares has had to leave calls open. The others then spend new fuel.
    pub(super) fn specialize_if_hot(&self, vm: &mut Vm, closure: Function) {
        let cell = closure.cell();
        let Some(code) = self.state.borrow().code(cell, EntryPoint::Call).cloned() else { return };
        let is_lasting = self.options.mode == JitMode::Stress || vm.is_old(closure);
        let is_worth_it = code.has_open_calls && code.status.fuel.get() < 0 && is_lasting && !cell.is_sampling();
        if self.options.uses_calling_contexts() && is_worth_it && self.specialize(vm, closure) {
            code.status.fuel.set(policy::fuel_between_samples(self.options.mode));
            cell.set_budget(policy::wait(cell));
        }
    }

    fn specialize(&self, vm: &mut Vm, closure: Function) -> bool {
        if closure.cell().closure_count() != ClosureCount::Many {
            return false;
        }
        let mut state = self.state.borrow_mut();
        let family = state.function(vm, closure.cell());
        if family.specialized_closures >= policy::MAX_SPECIALIZED_CLOSURES {
            return false;
        }
        family.specialized_closures += 1;
        drop(state);
        vm.without_collection(|vm| vm.specialize_closure(closure));
        true
    }
}
