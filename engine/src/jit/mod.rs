//! The optimizing tier: compiles hot functions, installs their code, and takes it back when it turns out wrong.

mod backend;
mod closures;
mod code;
mod deoptimize;
mod install;
mod observer;
mod options;
mod patterns;
mod perf_map;
mod policy;
mod pool;
mod request;
mod retire;
mod sampling;
mod state;
mod stats;
mod tiering;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use backend::{Backend, MissingBackend};
use code::Code;
use fanjet_backend::NativeCode;
use fanjet_optimizer::EntryPoint;
use fanjet_runtime::{FeedbackCell, IDLE_BUDGET, Vm};
pub use observer::{CompilationId, JitObserver};
pub use options::{Budgets, InliningMode, JitMode, JitOptions, OptimizerOptions};
pub(crate) use policy::is_too_large;
use state::State;
pub use stats::JitStats;

/// One engine's optimizing tier. Its state is never borrowed while a cell is allocated, since a collection needs it.
pub(crate) struct Jit {
    options: JitOptions,
    state: RefCell<State>,
    /// The count of the statistics, which is also needed while the state is borrowed.
    code_bytes: Cell<usize>,
    observer: RefCell<Option<Box<dyn JitObserver>>>,
}

impl Jit {
    pub fn attach(vm: &mut Vm, options: JitOptions) -> Rc<Self> {
        let jit = Rc::new(Self {
            options,
            state: RefCell::default(),
            code_bytes: Cell::new(0),
            observer: RefCell::default(),
        });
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
            self.install_finished(vm);
        }
        if wants_more() {
            let code = self.state.borrow().code(cell, entry).cloned();
            match code {
                Some(code) => self.upgrade(vm, &code),
                None => self.heat(vm, cell, entry),
            }
        }
        if cell.is_sampling() {
            return None;
        }
        let state = self.state.borrow();
        let fits = |code: &&Rc<Code>| entry == EntryPoint::Call || vm.has_stack_for(code.tables.stack_bytes);
        let address = state.code(cell, entry).filter(fits).and_then(|code| code.native.get().map(NativeCode::entry));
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
        let failure_count =
            self.state.borrow().functions.get(&cell.tier_data()).map_or(0, |function| function.failure_count);
        let is_hopeless = bytecode.not_optimizable.is_some()
            || policy::is_too_large(bytecode)
            || failure_count >= policy::MAX_FAILURES;
        if mode == JitMode::Off || is_hopeless {
            return cell.set_budget(IDLE_BUDGET);
        }
        cell.set_budget(if mode == JitMode::Normal { policy::wait(cell) } else { self.warm_up(cell, failure_count) });
        // A call that is in a loop now will soon end like the others, and code for that loop would be wasted. If it
        // goes on, it spends the next budget alone.
        let entry = if mode == JitMode::Normal && self.is_hot_by_calls(vm, cell) { EntryPoint::Call } else { entry };
        let backend = self.options.first_backend();
        if self.state.borrow().code(cell, entry).is_none() && !self.start_sampling(vm, cell, backend) {
            self.request(vm, cell, entry, backend);
        }
    }

    /// Whether the function gets lean budgets from `backend`. Code that nothing will replace never does.
    fn is_lean(&self, cell: FeedbackCell, backend: Backend) -> bool {
        backend != self.options.last_backend() && policy::is_lean(cell, self.code_bytes.get())
    }

    /// Whether many calls have shared the budget that has just run out.
    fn is_hot_by_calls(&self, vm: &mut Vm, cell: FeedbackCell) -> bool {
        let invocations = cell.linked(vm).map_or(0, |linked| linked.vector.invocations);
        let before = std::mem::replace(&mut self.state.borrow_mut().function(vm, cell).invocations, invocations);
        invocations.saturating_sub(before) >= policy::MANY_CALLS
    }

    /// Asks the top tier for code to replace `code`. Code that waits comes back as often as it runs, so the hottest is
    /// next.
    fn upgrade(&self, vm: &mut Vm, code: &Code) {
        let is_hopeless = self.state.borrow_mut().function(vm, code.cell).failure_count >= policy::MAX_FAILURES;
        // The fuel stays spent, so that the sample's end leads here again.
        if !is_hopeless && self.start_sampling(vm, code.cell, self.options.last_backend()) {
            return;
        }
        code.status.fuel.set(if is_hopeless { i32::MAX } else { policy::WAITING_FUEL });
        if !is_hopeless {
            self.request(vm, code.cell, code.entry, self.options.last_backend());
        }
    }
}
