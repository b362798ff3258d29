//! Keeps an engine's native code within its limit.

use fanjet_runtime::{Collection, Vm};

use super::Jit;

impl Jit {
    /// Past the limit, retires the oldest code until half is left. What is still hot is then compiled again.
    pub(super) fn keep_to_code_limit(&self, vm: &mut Vm) {
        let limit = self.options.max_code_bytes;
        let mut state = self.state.borrow_mut();
        if state.stats.live_code_bytes <= limit {
            return;
        }
        state.empty_reserves();
        let mut in_use: Vec<_> = state.functions.values().flat_map(|function| function.codes.clone()).collect();
        in_use.sort_unstable_by_key(|code| code.id);
        let mut bytes: usize = in_use.iter().map(|code| code.bytes()).sum();
        let mut evicted = Vec::new();
        for code in in_use {
            if bytes <= limit / 2 {
                break;
            }
            bytes -= code.bytes();
            state.retire(&code);
            let function = state.function(vm, code.cell);
            function.is_sampled = false;
            function.has_outgrown_lean = false;
            state.stats.evictions += 1;
            evicted.push(code.cell);
        }
        drop(state);
        for cell in evicted {
            cell.set_budget(self.warm_up(cell, 0));
        }
        // Only a collection finds out which retired code has no frame left.
        vm.collect(Collection::Minor);
    }
}
