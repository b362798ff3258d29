//! Chooses which calls to inline, by frequency and budget.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod budgets;

use std::cmp::Ordering;

pub use budgets::{Allowance, Budgets};
use fanjet_inliner::{Acceptance, Candidate, Policy, Refusal, Unlocks, Verdict};

/// How eagerly to inline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Never.
    Off,
    /// By frequency, within the budgets.
    #[default]
    General,
    /// Within the same budgets, but in the order the calls were built. For measuring what frequencies buy.
    SourceOrder,
    /// All that the absolute limits allow. For testing.
    Stress,
    /// By a coin, tossed from this seed. For testing.
    Random(u64),
}

/// Highest frequency first, unknown last, ties by node id. The order is total, so every build makes the same choices.
pub fn by_frequency(a: &Candidate, b: &Candidate) -> Ordering {
    b.frequency.cmp(&a.frequency).then(a.node.cmp(&b.node))
}

/// The inlining policy of one compilation.
#[derive(Clone, Debug)]
pub struct Heuristic {
    mode: Mode,
    budgets: Budgets,
    coin: fastrand::Rng,
    /// Spent on calls that unlock nothing.
    spent_plainly: u32,
    /// Spent on all calls, tiny ones included.
    spent: u32,
    /// The highest frequency among them.
    hottest: f32,
    /// For each accepted call.
    charges: Vec<Charge>,
}

#[derive(Clone, Copy, Debug)]
struct Charge {
    size: u32,
    is_plain: bool,
}

impl Heuristic {
    /// A heuristic that has spent nothing.
    pub fn new(mode: Mode, budgets: Budgets) -> Self {
        let seed = if let Mode::Random(seed) = mode { seed } else { 0 };
        Self {
            mode,
            budgets,
            coin: fastrand::Rng::with_seed(seed),
            spent_plainly: 0,
            spent: 0,
            hottest: 0.0,
            charges: Vec::new(),
        }
    }

    fn weigh(&mut self, candidate: &Candidate) -> Result<Acceptance, Refusal> {
        let Budgets {
            max_targets,
            max_depth,
            absolute,
            always_inline,
            plain,
            passing_objects,
            unlocking,
            max_recursive_callee,
            small_and_hot,
            looks_at_arguments,
            share_of_hottest,
            ..
        } = self.budgets;
        let &Candidate { size, largest, depth, targets, unlocks, .. } = candidate;
        let recursion = if looks_at_arguments { candidate.repeats } else { candidate.recursion };
        // A closure that is a constant can have code of its own, so its captures are no reason to inline a rare call,
        // or to fill a graph.
        let is_rare = candidate.frequency.value().is_some_and(|frequency| frequency < plain.min_frequency);
        let has_room = self.spent + size <= self.budgets.for_constant_captures;
        let unlocks = Unlocks { constant_captures: unlocks.constant_captures && !is_rare && has_room, ..unlocks };
        let unlocking = if unlocks.closures() {
            unlocking
        } else if unlocks.fresh_argument {
            passing_objects
        } else {
            None
        };
        // Passing an object on is what most recursion does, so only closures and resumptions earn more copies.
        let max_recursion = match unlocking {
            Some(allowance) if unlocks.function_argument || unlocks.resumption => allowance.max_recursion,
            _ if largest <= max_recursive_callee => plain.max_recursion,
            _ => 0,
        };
        require(self.mode != Mode::Off, Refusal::Disabled)?;
        require(targets <= max_targets, Refusal::TooManyTargets { count: targets, limit: max_targets })?;
        require(depth <= max_depth, Refusal::TooDeep { depth, limit: max_depth })?;
        require(recursion <= max_recursion, Refusal::Recursive { copies: recursion, limit: max_recursion })?;
        require(self.spent + size <= absolute, Refusal::OverBudget { size, spent: self.spent, budget: absolute })?;
        match self.mode {
            Mode::Stress => return Ok(Acceptance::Forced),
            Mode::Random(_) => {
                require(self.coin.bool(), Refusal::Skipped)?;
                return Ok(Acceptance::Forced);
            }
            _ if largest <= always_inline => return Ok(Acceptance::Tiny { size: largest, limit: always_inline }),
            _ => {}
        }
        let Allowance { max_callee, cumulative: budget, min_frequency: minimum, .. } = unlocking.unwrap_or(plain);
        require(largest <= max_callee, Refusal::TooLarge { size: largest, limit: max_callee })?;
        if let Some(frequency) = candidate.frequency.value() {
            let frees_closure = unlocks.fresh_target || unlocks.function_argument || unlocks.fresh_result;
            let fullness = self.spent as f32 / absolute as f32;
            let beside_hottest = if frees_closure { 0.0 } else { self.hottest * share_of_hottest * fullness };
            let minimum = minimum.max(beside_hottest);
            require(frequency >= minimum, Refusal::TooCold { frequency, minimum })?;
        }
        let spent = if unlocking.is_some() { self.spent } else { self.spent_plainly };
        if spent + size > budget
            && let Some(allowance) = small_and_hot
            && size <= allowance.max_callee
            && candidate.frequency.value().is_some_and(|frequency| frequency >= allowance.min_frequency)
            && recursion <= allowance.max_recursion
            && self.spent + size <= allowance.cumulative
        {
            return Ok(Acceptance::SmallAndHot { size, spent: self.spent, budget: allowance.cumulative });
        }
        require(spent + size <= budget, Refusal::OverBudget { size, spent, budget })?;
        Ok(match unlocking {
            Some(_) => Acceptance::Unlocks { size, spent, budget },
            None => Acceptance::WithinBudget { size, spent, budget },
        })
    }
}

fn require(condition: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise) }
}

impl Policy for Heuristic {
    fn sort(&self, candidates: &mut [Candidate]) {
        match self.mode {
            Mode::SourceOrder => candidates.sort_by_key(|candidate| candidate.node),
            _ => candidates.sort_by(by_frequency),
        }
    }

    fn judge(&mut self, candidate: &Candidate) -> Verdict {
        match self.weigh(candidate) {
            Ok(acceptance) => {
                let is_plain = matches!(acceptance, Acceptance::WithinBudget { .. });
                self.spent += candidate.size;
                if is_plain {
                    self.spent_plainly += candidate.size;
                }
                self.hottest = self.hottest.max(candidate.frequency.value().unwrap_or_default());
                self.charges.push(Charge { size: candidate.size, is_plain });
                Verdict::Inlined(acceptance)
            }
            Err(refusal) => Verdict::Refused(refusal),
        }
    }

    fn correct(&mut self, nth: usize, size: u32) -> bool {
        /// Building a body takes time even if nothing is left of it, and its frame is in each exit below it.
        const LEAST_CHARGE: u32 = 8;
        let Some(charge) = self.charges.get_mut(nth) else { return false };
        let refund = charge.size.saturating_sub(size.max(LEAST_CHARGE));
        // Stress mode would spend every refund at once, on each function of a large program.
        if !self.budgets.looks_at_arguments || self.mode == Mode::Stress || refund == 0 {
            return false;
        }
        charge.size -= refund;
        self.spent -= refund;
        if charge.is_plain {
            self.spent_plainly -= refund;
        }
        true
    }
}
