//! Gives long-lived closures feedback and code of their own, in which their captures are constants.
//!
//! Such code inlines the closures that it has captured, and those that it still calls get their own code in turn.

use fanjet_runtime::{ClosureCount, Vm};

use super::code::Code;
use super::{Jit, policy};

impl Jit {
    /// For the constant closures that newly installed `code` calls, and that no better tier may yet inline.
    pub(super) fn specialize_callees(&self, vm: &mut Vm, code: &Code) {
        if code.summary.is_provisional {
            return;
        }
        for &closure in &code.tables.worth_specializing {
            if closure.cell().closure_count() != ClosureCount::Many {
                continue;
            }
            let mut state = self.state.borrow_mut();
            let family = state.function(vm, closure.cell());
            if family.specialized_closures < policy::MAX_SPECIALIZED_CLOSURES {
                family.specialized_closures += 1;
                vm.specialize_closure(closure);
                // Lean code would not inline the captures, which is what the cell is for.
                state.function(vm, closure.cell()).has_outgrown_lean = true;
            }
        }
    }
}
