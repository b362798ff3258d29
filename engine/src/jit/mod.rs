//! The optimizing tier: compiles hot functions, installs their code, and takes it back when it turns out wrong.

mod backend;
mod closures;
mod code;
mod deoptimize;
mod failure_count;
mod fresh_start;
mod install;
mod limit;
mod observer;
mod options;
mod patterns;
mod pending;
mod perf_map;
mod policy;
mod pool;
mod promotion;
mod request;
mod reserve;
mod retire;
mod sampling;
mod share;
mod slices;
mod state;
mod stats;
mod tier;
mod tiering;

use std::cell::RefCell;
use std::rc::Rc;

pub use backend::{Backend, MissingBackend};
use code::{Code, interpreted_calls};
use fanjet_optimizer::EntryPoint;
use fanjet_runtime::{FeedbackCell, IDLE_BUDGET, Vm};
pub use observer::{CompilationId, JitObserver};
pub use options::{Budgets, InliningMode, JitMode, JitOptions, OptimizerOptions};
pub(crate) use policy::has_too_many_registers;
use state::State;
pub use stats::JitStats;
use tier::Tier;

/// One engine's optimizing tier. Its state is never borrowed while a cell is allocated, since a collection needs it.
pub(crate) struct Jit {
    options: JitOptions,
    state: RefCell<State>,
    observer: RefCell<Option<Box<dyn JitObserver>>>,
}

impl Jit {
    pub fn attach(vm: &mut Vm, options: JitOptions) -> Rc<Self> {
        let jit = Rc::new(Self { options, state: RefCell::default(), observer: RefCell::default() });
        vm.set_audit(options.optimizer.verify);
        vm.set_tiering(tiering::Hooks(Rc::clone(&jit)));
        jit
    }

    pub fn options(&self) -> &JitOptions {
        &self.options
    }

    pub fn stats(&self) -> JitStats {
        self.state.borrow().stats
    }

    pub fn set_observer(&self, observer: Box<dyn JitObserver>) {
        self.observer.replace(Some(observer));
    }

    fn observe(&self, tell: impl FnOnce(&mut dyn JitObserver)) {
        if let Some(observer) = self.observer.borrow_mut().as_deref_mut() {
            tell(observer);
        }
    }

    /// The code for `entry`, if it is ready. If a budget or its fuel has run out, this moves it a step further.
    fn code_for(&self, vm: &mut Vm, cell: FeedbackCell, entry: EntryPoint) -> Option<usize> {
        if cell.is_sampling() {
            if cell.budget() >= 0 {
                return None;
            }
            self.stop_sampling(cell);
        }
        let wants_more = || match self.state.borrow().code(cell, entry) {
            Some(code) => code.status.fuel.get() < 0,
            None => cell.budget() < 0,
        };
        if wants_more() {
            self.advance(vm);
        }
        if wants_more() {
            let code = self.state.borrow().code(cell, entry).cloned();
            match code {
                Some(code) => self.consider_promotion(vm, &code),
                None => self.heat(vm, cell, entry),
            }
        }
        if cell.is_sampling() {
            return None;
        }
        let state = self.state.borrow();
        let fits = |code: &&Rc<Code>| entry == EntryPoint::Call || vm.has_stack_for(code.tables.stack_bytes);
        let address = state.code(cell, entry).filter(fits).map(|code| code.native.entry());
        match entry {
            EntryPoint::Call if address.is_some() => cell.set_budget(policy::wait(cell)),
            // A loop is entered at its first turn from now on, and the next call asks for the whole function.
            EntryPoint::Middle(_) if address.is_some() => cell.set_budget(0),
            _ => {}
        }
        address
    }

    fn heat(&self, vm: &mut Vm, cell: FeedbackCell, entry: EntryPoint) {
        let mode = self.options.mode;
        let Some(bytecode) = cell.code() else { return };
        if cell.mark_called() {
            self.observe(|observer| observer.first_call(vm, cell));
            if mode != JitMode::Always {
                return cell.set_budget(self.warm_up(cell, 0));
            }
        }
        if self.call_up_substitutes(vm, cell) {
            return;
        }
        let failure_count =
            self.state.borrow().functions.get(&cell.tier_data()).map_or(0, |function| function.failure_count.get());
        let is_hopeless = bytecode.not_optimizable.is_some()
            || policy::has_too_many_registers(bytecode)
            || failure_count >= policy::MAX_FAILURES;
        if mode == JitMode::Off || is_hopeless {
            return cell.set_budget(IDLE_BUDGET);
        }
        cell.set_budget(if mode == JitMode::Normal { policy::wait(cell) } else { self.warm_up(cell, failure_count) });
        // A call that is in a loop now will soon end like the others, and code for that loop would be wasted. If it
        // goes on, it spends the next budget alone.
        let entry = if mode == JitMode::Normal && self.is_hot_by_calls(vm, cell) { EntryPoint::Call } else { entry };
        let Some(tier) = self.tier_for(vm, cell, entry) else { return };
        if !self.start_sampling(vm, cell, tier) {
            self.request(vm, cell, entry, tier);
        }
    }

    /// The tier for an entry of a hot function, if that is to be compiled now.
    fn tier_for(&self, vm: &mut Vm, cell: FeedbackCell, entry: EntryPoint) -> Option<Tier> {
        let mut state = self.state.borrow_mut();
        if state.code(cell, entry).is_some() || state.is_compiling(cell, entry) {
            return None;
        }
        let function = state.function(vm, cell);
        let has_outgrown_lean = function.has_outgrown_lean;
        let has_top_loop = function.codes.iter().any(|code| code.tier == Tier::Top);
        if self.options.mode == JitMode::Normal {
            function.interpreted += i64::from(policy::wait(cell));
            if function.interpreted < policy::further_wait(cell, !function.codes.is_empty()) {
                return None;
            }
        }
        drop(state);
        match self.first_tier(cell) {
            // Calls would leave the best code for worse.
            _ if has_top_loop && entry == EntryPoint::Call => self.can_start(Tier::Top).then_some(Tier::Top),
            Tier::Lean if has_outgrown_lean && self.can_start(Tier::Full) => Some(Tier::Full),
            tier => self.can_start(tier).then_some(tier),
        }
    }

    /// The tier of a function that has no code.
    fn first_tier(&self, cell: FeedbackCell) -> Tier {
        if self.options.has_one_tier() {
            Tier::Top
        } else if policy::starts_lean(&self.options, cell) {
            Tier::Lean
        } else {
            Tier::Full
        }
    }

    /// Whether many calls have shared the budget that has just run out.
    fn is_hot_by_calls(&self, vm: &mut Vm, cell: FeedbackCell) -> bool {
        let invocations = interpreted_calls(vm, cell);
        let before = std::mem::replace(&mut self.state.borrow_mut().function(vm, cell).invocations, invocations);
        invocations.saturating_sub(before) >= policy::MANY_CALLS
    }
}
