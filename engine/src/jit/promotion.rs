//! Chooses the code that is compiled better next: that which will soonest have repaid it.

use std::rc::Rc;
use std::time::Instant;

use fanjet_bytecode::Flavor;
use fanjet_optimizer::EntryPoint;
use fanjet_runtime::Vm;

use super::code::{Code, interpreted_calls};
use super::tier::Tier;
use super::{Jit, JitMode, policy};

impl Jit {
    /// For code whose fuel has run out. It gets more, and so comes back as often as it runs.
    pub(super) fn consider_promotion(&self, vm: &mut Vm, code: &Rc<Code>) {
        let failure_count = self.state.borrow_mut().function(vm, code.cell).failure_count.get();
        let next_backend = policy::next_tier(code).backend(&self.options);
        if failure_count >= policy::MAX_FAILURES || code.summary.nodes > next_backend.generator().max_nodes() {
            return code.refuel(i32::MAX);
        }
        if code.promotion.get().is_none() {
            code.promotion.set(self.grant(code));
        }
        let Some(tier) = code.promotion.get() else { return code.refuel(policy::waiting_fuel(&self.options, code)) };
        let entry = if self.is_better_entered_by_call(vm, code) { EntryPoint::Call } else { code.entry };
        let is_done = self.state.borrow().code(code.cell, entry).is_some_and(|other| other.tier >= tier);
        if is_done {
            // The calls have their code. A frame that is still in this loop after as much work again gets its own.
            code.calls_before.set(interpreted_calls(vm, code.cell));
            return code.refuel(policy::fuel(self.options.mode, code, self.state.borrow().usual_code_bytes));
        }
        // The fuel stays spent, so that the sample's end leads here again.
        if self.start_sampling(vm, code.cell, tier) {
            return;
        }
        code.refuel(policy::waiting_fuel(&self.options, code));
        self.request(vm, code.cell, entry, tier);
    }

    /// Whether `code` is for a loop whose function has been called again and again since. Code for calls will then
    /// replace it, and has the loop too.
    fn is_better_entered_by_call(&self, vm: &Vm, code: &Code) -> bool {
        let calls = interpreted_calls(vm, code.cell).saturating_sub(code.calls_before.get());
        let suspends =
            code.cell.code().is_some_and(|bytecode| bytecode.flavor != Flavor::Plain || bytecode.generator.is_some());
        self.options.mode == JitMode::Normal && !suspends && calls >= policy::MANY_CALLS
    }

    /// The tier that `code` may have now.
    fn grant(&self, code: &Rc<Code>) -> Option<Tier> {
        let tier = policy::next_tier(code);
        if self.options.mode != JitMode::Normal {
            return Some(if self.options.interleaves { tier } else { Tier::Top });
        }
        let now = Instant::now();
        if code.asked_at.replace(Some(now)).is_none() {
            self.state.borrow_mut().waiting.push(Rc::downgrade(code));
        }
        if !self.can_start(tier) {
            return None;
        }
        let rivals = self.state.borrow_mut().still_waiting(now);
        if rivals.iter().any(|rival| policy::goes_before(rival, code)) { None } else { Some(tier) }
    }
}
