//! Puts finished code to use.

use std::rc::Rc;

use fanjet_optimizer::function_name;
use fanjet_runtime::{FeedbackCell, Vm};

use super::code::Code;
use super::pending::{Compilation, Compiled};
use super::{Jit, policy, sampling};

impl Jit {
    /// Puts code to use, unless an assumption broke while it was being compiled.
    pub(super) fn install(&self, vm: &mut Vm, compilation: Compilation, compiled: Compiled) {
        let Compiled { finished, tables, summary } = compiled;
        *self.state.borrow_mut().stats.time_in(compilation.backend) += finished.time;
        let native = match finished.code {
            Ok(native) => native,
            Err(error) => return self.give_up(vm, compilation.cell, &error),
        };
        if !tables.watchpoints.iter().all(|&watchpoint| vm.is_intact(watchpoint)) {
            return self.discard(vm, &compilation);
        }
        log::debug!(
            target: "tier",
            "compilation {} is installed: {} nodes, {} bytes in {:?}",
            compilation.id, summary.nodes, native.size(), finished.time
        );
        sampling::prune(vm, compilation.cell, &tables);
        let code = &Rc::new(Code::new(vm, compilation, tables, summary, native));
        let mut state = self.state.borrow_mut();
        code.refuel(policy::fuel(self.options.mode, code, state.usual_code_bytes));
        for &watchpoint in &code.tables.watchpoints {
            vm.depend_on(watchpoint);
            state.dependents.entry(watchpoint).or_default().push(Rc::downgrade(code));
        }
        state.by_address.insert(code.native.entry(), Rc::clone(code));
        state.by_status.insert(code.status.address(), Rc::clone(code));
        code.service.borrow_mut().since = state.request;
        if let Some(replaced) = state.code(code.cell, code.entry).cloned() {
            code.service.borrow_mut().since = replaced.service.borrow().since;
            state.retire(&replaced);
        }
        state.function(vm, code.cell).codes.push(Rc::clone(code));
        state.stats.count(code);
        state.usual_code_bytes += code.usual_bytes();
        drop(state);
        // This is the write barrier for the code's constants.
        vm.trace_again(code.cell.into());
        code.put_to_use();
        self.observe(|observer| observer.installed(code.id));
        self.specialize_callees(vm, code);
    }

    /// An assumption has broken before the code was done.
    pub(super) fn discard(&self, vm: &mut Vm, compilation: &Compilation) {
        log::debug!(target: "tier", "compilation {} is discarded: an assumption broke", compilation.id);
        let mut state = self.state.borrow_mut();
        state.stats.discarded += 1;
        let function = state.function(vm, compilation.cell);
        function.fail(1);
        compilation.cell.set_budget(self.warm_up(compilation.cell, function.failure_count.get()));
        state.note_failure(compilation.cell);
    }

    /// The optimizer or a back end has failed. The function keeps the tier that it has, for a long while.
    pub(super) fn give_up(&self, vm: &mut Vm, cell: FeedbackCell, error: &str) {
        assert!(!self.options.optimizer.verify, "{} cannot be compiled: {error}", function_name(cell));
        log::error!(target: "tier", "{} cannot be compiled: {error}", function_name(cell));
        let mut state = self.state.borrow_mut();
        state.stats.discarded += 1;
        state.function(vm, cell).fail(policy::FAILURES_OF_A_REFUSAL);
    }
}
