//! Chooses the code that is compiled better next: that which will soonest have repaid it.

use std::rc::Rc;
use std::time::Instant;

use fanjet_runtime::Vm;

use super::code::Code;
use super::tier::Tier;
use super::{Jit, JitMode, policy, share};

impl Jit {
    /// For code whose fuel has run out. It gets more, and so comes back as often as it runs.
    pub(super) fn consider_promotion(&self, vm: &mut Vm, code: &Rc<Code>) {
        if self.state.borrow_mut().function(vm, code.cell).failure_count.get() >= policy::MAX_FAILURES {
            return code.refuel(i32::MAX);
        }
        if code.promotion.get().is_none() {
            code.promotion.set(self.next_tier(code));
        }
        let Some(tier) = code.promotion.get() else { return code.refuel(policy::waiting_fuel(&self.options)) };
        // The fuel stays spent, so that the sample's end leads here again.
        if self.start_sampling(vm, code.cell, tier) {
            return;
        }
        code.refuel(policy::waiting_fuel(&self.options));
        self.request(vm, code.cell, code.entry, tier);
    }

    fn next_tier(&self, code: &Rc<Code>) -> Option<Tier> {
        if self.options.mode != JitMode::Normal {
            return Some(Tier::Top);
        }
        let now = Instant::now();
        let mut state = self.state.borrow_mut();
        if code.asked_at.replace(Some(now)).is_none() {
            state.waiting.push(Rc::downgrade(code));
        }
        [Tier::Top, Tier::Full].into_iter().find(|&tier| {
            let is_hottest = |waiting: &[Rc<Code>]| {
                let mut rivals = waiting.iter().filter(|rival| policy::deserves(rival, tier));
                rivals.all(|rival| !policy::is_much_hotter(rival, code))
            };
            policy::deserves(code, tier)
                && share::has_credit(tier)
                && state.has_room(tier, tier.backend(&self.options))
                && is_hottest(&state.still_waiting(now))
        })
    }
}
