//! Puts finished code to use.

use std::rc::Rc;

use fanjet_optimizer::{EntryPoint, function_name};
use fanjet_runtime::{FeedbackCell, Vm};

use super::code::Code;
use super::pool::Finished;
use super::{Jit, policy};

impl Jit {
    pub(super) fn install_finished(&self, vm: &mut Vm) {
        while let Some((code, finished)) = self.next_finished() {
            self.install(vm, &code, finished);
        }
    }

    fn next_finished(&self) -> Option<(Rc<Code>, Finished)> {
        let pending = &mut self.state.borrow_mut().pending;
        for index in 0..pending.len() {
            let (_, ticket) = &pending[index];
            if let Some(finished) = ticket.take() {
                let (code, _) = pending.remove(index);
                return Some((code, finished));
            }
        }
        None
    }

    /// Puts code to use, unless an assumption broke while it was being compiled.
    pub(super) fn install(&self, vm: &mut Vm, code: &Rc<Code>, finished: Finished) {
        let mut state = self.state.borrow_mut();
        *state.stats.time_in(code.backend) += finished.time;
        let native = match finished.code {
            Ok(native) => native,
            Err(error) => {
                drop(state);
                return self.give_up(vm, code.cell, &error);
            }
        };
        if !code.tables.watchpoints.iter().all(|&watchpoint| vm.is_intact(watchpoint)) {
            log::debug!(target: "tier", "compilation {} is discarded: an assumption broke", code.id);
            state.stats.discarded += 1;
            let function = state.function(vm, code.cell);
            function.failure_count += 1;
            return code.cell.set_budget(self.warm_up(code.cell, function.failure_count));
        }
        let native = code.native.get_or_init(|| native);
        let size = native.size();
        log::debug!(target: "tier", "compilation {} is installed: {size} bytes in {:?}", code.id, finished.time);
        for &watchpoint in &code.tables.watchpoints {
            vm.depend_on(watchpoint);
            state.dependents.entry(watchpoint).or_default().push(Rc::downgrade(code));
        }
        state.by_address.insert(native.entry(), Rc::clone(code));
        state.by_status.insert(code.status.address(), Rc::clone(code));
        if let Some(replaced) = state.code(code.cell, code.entry).cloned() {
            state.retire(&replaced);
        }
        state.function(vm, code.cell).codes.push(Rc::clone(code));
        state.stats.count(code, native.size());
        self.code_bytes.set(state.stats.code_bytes);
        drop(state);
        // This is the write barrier for the code's constants.
        vm.trace_again(code.cell.into());
        match code.entry {
            // Another entry's compilation is waiting for the sample, whose end will put this code to use.
            _ if code.cell.is_sampling() => {}
            EntryPoint::Call => code.take_calls(),
            EntryPoint::Middle(_) => code.cell.set_budget(0),
        }
        self.observe(|observer| observer.installed(code.id));
        vm.without_collection(|vm| self.specialize_callees(vm, code));
    }

    /// The optimizer or a back end has failed. The function keeps the tier that it has.
    pub(super) fn give_up(&self, vm: &mut Vm, cell: FeedbackCell, error: &str) {
        assert!(!self.options.optimizer.verify, "{} cannot be compiled: {error}", function_name(cell));
        log::error!(target: "tier", "{} cannot be compiled: {error}", function_name(cell));
        let mut state = self.state.borrow_mut();
        state.stats.discarded += 1;
        state.function(vm, cell).failure_count = policy::MAX_FAILURES;
    }
}
