//! Takes code out of use when a guess fails or an assumption breaks.

use std::rc::Weak;

use fanjet_optimizer::{Guess, Speculation, function_name};
use fanjet_runtime::interpreter::RebuiltFrame;
use fanjet_runtime::{Vm, Watchpoint};

use super::code::Code;
use super::{Jit, JitMode, policy};

impl Jit {
    /// Learns from an exit, and retires the code if it guesses wrong too often. Its other activations may go on: they have
    /// guards.
    pub(super) fn note_exit(&self, vm: &mut Vm, code: &Code, speculation: &Speculation, frames: &[RebuiltFrame]) {
        let mut state = self.state.borrow_mut();
        state.stats.exits += 1;
        if matches!(speculation.guess, Guess::NotInterrupted | Guess::StillValid) {
            return;
        }
        let leaves_its_loop = speculation.guess == Guess::NeverRuns && code.is_outside_its_loop(speculation.origin);
        code.exits.update(|exits| exits + 1);
        let is_tolerated = (leaves_its_loop || self.options.mode == JitMode::Normal)
            && code.exits.get() <= policy::harmless_exits(code);
        if is_tolerated && leaves_its_loop {
            return;
        }
        state.note_upset(vm, code);
        let body = code.tables.inlined[speculation.origin.inlining as usize].cell;
        let is_in_twin = body.is_twin(vm);
        let function = state.function(vm, code.cell);
        if is_in_twin {
            let is_in_use = function.codes.iter().any(|installed| installed.id == code.id);
            function.failures.record_misleading(body, is_in_use && !is_tolerated);
        }
        let is_news = function.failures.record(speculation);
        let budget = self.warm_up(code.cell, function.failure_count.get() + 1);
        let is_thrown_away = !is_tolerated && state.throw_away(code);
        if is_thrown_away {
            code.cell.set_budget(budget);
            state.set_aside(code);
        }
        drop(state);
        if is_thrown_away || (is_tolerated && is_news) {
            let frames_there =
                code.frames_at(speculation.origin).map(|(cell, pc)| format!("{} {pc}", function_name(cell)));
            let places: Vec<_> = frames_there.collect();
            log::debug!(target: "tier", "compilation {} exits at {places:?}: {}", code.id, speculation.guess);
            let operands = code.operands(speculation.origin, frames);
            self.observe(|observer| observer.guess_failed(vm, code.id, speculation, &operands, is_thrown_away));
        }
    }

    pub(super) fn invalidate(&self, vm: &mut Vm, watchpoint: Watchpoint) {
        let dependents = self.state.borrow_mut().dependents.remove(&watchpoint).unwrap_or_default();
        for code in dependents.iter().filter_map(Weak::upgrade) {
            code.status.invalidated.set(true);
            self.state.borrow_mut().note_broken(vm, &code, watchpoint);
            let was_in_use = self.state.borrow_mut().throw_away(&code);
            if was_in_use && let Some(assumption) = vm.assumption(watchpoint) {
                code.cell.set_budget(self.warm_up(code.cell, 0));
                self.state.borrow_mut().set_aside(&code);
                log::debug!(target: "tier", "compilation {} assumed that {assumption}", code.id);
                self.observe(|observer| observer.invalidated(vm, code.id, assumption));
            }
        }
    }
}
