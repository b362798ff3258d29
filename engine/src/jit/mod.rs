//! The optimizing tier: compiles hot functions, installs their code, and takes it back when it turns out wrong.

mod code;
mod deoptimize;
mod observer;
mod options;
mod perf_map;
mod policy;
mod pool;
mod state;
mod stats;
mod tiering;

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::{Arc, PoisonError};
use std::time::Instant;

use code::Code;
use fanjet_inliner::{Target, Verdict};
use fanjet_llvm_backend::ExitHandler;
use fanjet_optimizer::{CodeStatus, EntryPoint, Guess, Optimized, Request, Speculation, function_name, optimize};
use fanjet_runtime::interpreter::RebuiltFrame;
use fanjet_runtime::{ClosureCount, Entry, FeedbackCell, Vm, Watchpoint};
pub use observer::{CompilationId, JitObserver};
pub use options::{Budgets, InliningMode, JitMode, JitOptions, OptimizerOptions};
pub(crate) use policy::MAX_INSTRUCTIONS;
use pool::{Finished, Inbox, Job};
use state::State;
pub use stats::JitStats;

/// One engine's optimizing tier. Its state is never borrowed while a cell is allocated, since a collection needs it.
pub(crate) struct Jit {
    options: JitOptions,
    state: RefCell<State>,
    inbox: Arc<Inbox>,
    observer: RefCell<Option<Box<dyn JitObserver>>>,
}

impl Jit {
    pub fn attach(vm: &mut Vm, options: JitOptions) -> Rc<Self> {
        let jit =
            Rc::new(Self { options, state: RefCell::default(), inbox: Arc::default(), observer: RefCell::default() });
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

    /// The code for `entry`, if it is ready. If not, and the budget has run out, this moves it a step closer.
    fn code_for(&self, vm: &mut Vm, cell: FeedbackCell, entry: EntryPoint) -> Option<usize> {
        if cell.budget() < 0 {
            self.install_finished(vm);
            if self.state.borrow().entry_address(cell, entry).is_none() {
                self.heat(vm, cell, entry);
            }
        }
        let address = self.state.borrow().entry_address(cell, entry)?;
        // A loop is entered at its first turn from now on, and the next call asks for the whole function.
        cell.set_budget(0);
        Some(address)
    }

    fn heat(&self, vm: &mut Vm, cell: FeedbackCell, entry: EntryPoint) {
        let mode = self.options.mode;
        let Some(bytecode) = cell.code() else { return };
        if cell.mark_called() {
            self.observe(|observer| observer.first_call(vm, cell));
            if mode != JitMode::Always {
                return cell.set_budget(policy::warm_up(mode, cell, 0));
            }
        }
        let failure_count =
            self.state.borrow().functions.get(&cell.tier_data()).map_or(0, |function| function.failure_count);
        let is_hopeless = bytecode.not_optimizable.is_some()
            || bytecode.ops.len() > policy::MAX_INSTRUCTIONS
            || failure_count >= policy::MAX_FAILURES;
        if mode == JitMode::Off || is_hopeless {
            return cell.set_budget(i32::MAX);
        }
        if mode != JitMode::Normal {
            cell.set_budget(policy::warm_up(mode, cell, failure_count));
            let job = self.optimize(vm, cell, entry);
            return self.install(vm, job.run());
        }
        cell.set_budget(policy::wait(cell));
        let state = self.state.borrow();
        let is_pending =
            state.pending.iter().any(|code| code.cell == cell && (code.entry == entry || entry == EntryPoint::Call));
        // One more than the threads, so that none idles while the next graph is built.
        let has_room = state.pending.len() <= pool::thread_count();
        drop(state);
        if has_room && !is_pending {
            pool::submit(self.optimize(vm, cell, entry), &self.inbox);
        }
    }

    fn optimize(&self, vm: &mut Vm, cell: FeedbackCell, entry: EntryPoint) -> Job {
        let (start, status, mut options) = (Instant::now(), Box::<CodeStatus>::default(), self.options.optimizer);
        let mut state = self.state.borrow_mut();
        let id = state.next_compilation;
        state.next_compilation += 1;
        let function = state.function(vm, cell);
        if function.failure_count >= policy::CAUTIOUS_AFTER {
            options.exit_where_never_ran = false;
        }
        let failures = function.failures.clone();
        drop(state);

        self.observe(|observer| observer.compiling());
        let wants_passes = self.observer.borrow().as_ref().is_some_and(|observer| observer.wants_passes(cell));
        let show_pass =
            &mut |name, graph: &fanjet_graph::Printer| self.observe(|observer| observer.pass(id, name, graph));
        let observer = wants_passes.then_some(show_pass as fanjet_optimizer::Observer);
        log::debug!(target: "tier", "compilation {id}: {} at {entry:?}", function_name(cell));
        let mut optimized =
            optimize(vm, &Request { cell, entry, options, failures: &failures, status: &status }, observer);
        self.observe(|observer| observer.optimized(vm, id, entry, &optimized));
        self.observe(|observer| observer.instrument(&mut optimized, &status));

        let Optimized {
            graph,
            has_vector_loop,
            links_frame,
            inlined,
            speculations,
            call_sites,
            watchpoints,
            constants,
            shapes,
            worth_specializing,
            report,
        } = optimized;
        let inlined_calls = report.calls.iter().filter(|call| matches!(call.verdict, Verdict::Inlined(_)));
        let code = Rc::new(Code {
            id,
            cell,
            entry,
            status,
            links_frame,
            inlined,
            speculations,
            call_sites,
            watchpoints,
            constants,
            shapes,
            worth_specializing,
            inlined_closures: inlined_calls
                .clone()
                .filter(|call| call.targets.iter().any(|target| matches!(target, Target::ClosureOf(_))))
                .count() as u32,
            inlined_calls: inlined_calls.count() as u32,
            removed_allocations: report.allocations.removed.len() as u32,
            native: Default::default(),
            harmless_exits: Default::default(),
            is_running: Default::default(),
        });
        let handler = self.exit_handler(vm, &code);
        let mut state = self.state.borrow_mut();
        state.pending.push(code);
        state.stats.graph_time += start.elapsed();
        Job {
            id,
            graph,
            options: fanjet_llvm_backend::Options { vectorize: has_vector_loop, ..Default::default() },
            handler,
        }
    }

    fn exit_handler(&self, vm: &mut Vm, code: &Rc<Code>) -> ExitHandler {
        let addresses = (std::ptr::from_ref(self) as usize, std::ptr::from_mut(vm) as usize, Rc::as_ptr(code) as usize);
        Box::new(move |exit| {
            // SAFETY: only this code calls the handler, on its engine's thread. The engine and its tier never move and
            // outlive running code, and code is freed only when no return address into it is on the stack.
            let (jit, vm, code) = unsafe {
                (&*(addresses.0 as *const Self), &mut *(addresses.1 as *mut Vm), &*(addresses.2 as *const Code))
            };
            deoptimize::leave(jit, vm, code, exit).bits()
        })
    }

    fn install_finished(&self, vm: &mut Vm) {
        let finished = std::mem::take(&mut *self.inbox.lock().unwrap_or_else(PoisonError::into_inner));
        finished.into_iter().for_each(|finished| self.install(vm, finished));
    }

    /// Puts code to use, unless an assumption broke while it was being compiled.
    fn install(&self, vm: &mut Vm, finished: Finished) {
        let mut state = self.state.borrow_mut();
        let Some(code) = state.pending.extract_if(.., |code| code.id == finished.id).next() else { return };
        state.stats.llvm_time += finished.time;
        let native = match finished.code {
            Ok(native) if code.watchpoints.iter().all(|&watchpoint| vm.is_intact(watchpoint)) => {
                code.native.get_or_init(|| native)
            }
            outcome => {
                log::debug!(target: "tier", "compilation {} is discarded: {}", code.id, outcome.as_ref().err().map_or("an assumption broke", |error| error));
                assert!(outcome.is_ok() || !self.options.optimizer.verify, "the back end refused a graph: {outcome:?}");
                state.stats.discarded += 1;
                let function = state.function(vm, code.cell);
                function.failure_count += if outcome.is_ok() { 1 } else { policy::MAX_FAILURES };
                return code.cell.set_budget(policy::warm_up(self.options.mode, code.cell, function.failure_count));
            }
        };
        log::debug!(target: "tier", "compilation {} is installed: {} bytes in {:?}", code.id, native.size(), finished.time);
        for &watchpoint in &code.watchpoints {
            vm.depend_on(watchpoint);
            state.dependents.entry(watchpoint).or_default().push(Rc::downgrade(&code));
        }
        state.by_address.insert(native.entry(), Rc::clone(&code));
        state.by_status.insert(code.status.address(), Rc::clone(&code));
        state.function(vm, code.cell).codes.push(Rc::clone(&code));
        state.stats.count(&code, native.size());
        drop(state);
        // This is the write barrier for the code's constants.
        code.cell.set_tier_data(vm, code.cell.tier_data());
        match code.entry {
            // SAFETY: code for a call is compiled with this signature, and the entry is reset before it is freed.
            EntryPoint::Call => code.cell.set_entry(unsafe { std::mem::transmute::<usize, Entry>(native.entry()) }),
            EntryPoint::Middle(_) => code.cell.set_budget(0),
        }
        if self.options.perf_map
            && let Err(error) = perf_map::announce(&code, native)
        {
            log::warn!(target: "tier", "cannot write the map for perf: {error}");
        }
        self.observe(|observer| observer.installed(code.id));
        vm.without_collection(|vm| self.specialize_closures(vm, &code));
    }

    /// Gives each constant closure that `code` calls a cell of its own, so that its code can treat captures as constants.
    fn specialize_closures(&self, vm: &mut Vm, code: &Code) {
        for &closure in
            code.worth_specializing.iter().filter(|closure| closure.cell().closure_count() == ClosureCount::Many)
        {
            let mut state = self.state.borrow_mut();
            let family = state.function(vm, closure.cell());
            if family.specialized_closures < policy::MAX_SPECIALIZED_CLOSURES {
                family.specialized_closures += 1;
                vm.specialize_closure(closure);
            }
        }
    }

    /// Learns from an exit, and retires the code if it guessed wrong. Its other activations may go on: they have guards.
    fn note_exit(&self, vm: &mut Vm, code: &Code, speculation: &Speculation, frames: &[RebuiltFrame]) {
        let mut state = self.state.borrow_mut();
        state.stats.exits += 1;
        let leaves_its_loop = speculation.guess == Guess::NeverRuns && code.is_outside_its_loop(speculation.origin);
        if matches!(speculation.guess, Guess::NotInterrupted | Guess::StillValid)
            || (leaves_its_loop
                && code.harmless_exits.replace(code.harmless_exits.get() + 1) < policy::MAX_HARMLESS_EXITS)
        {
            return;
        }
        let function = state.function(vm, code.cell);
        function.failures.record(speculation);
        let budget = policy::warm_up(self.options.mode, code.cell, function.failure_count + 1);
        let was_in_use = state.retire(code);
        drop(state);
        if was_in_use {
            code.cell.set_budget(budget);
            log::debug!(target: "tier", "compilation {} exits{} at {:?}: {}", code.id, if speculation.hoisted { " before its loop" } else { "" },
                code.frames_at(speculation.origin).map(|(cell, pc)| format!("{} {pc}", function_name(cell))).collect::<Vec<_>>(), speculation.guess);
            self.observe(|observer| {
                observer.guess_failed(vm, code.id, speculation, &code.operands(speculation.origin, frames))
            });
        }
    }

    fn invalidate(&self, vm: &mut Vm, watchpoint: Watchpoint) {
        let dependents = self.state.borrow_mut().dependents.remove(&watchpoint).unwrap_or_default();
        for code in dependents.iter().filter_map(Weak::upgrade) {
            code.status.invalidated.set(true);
            let was_in_use = self.state.borrow_mut().retire(&code);
            if let Some(assumption) = vm.assumption(watchpoint).filter(|_| was_in_use) {
                code.cell.set_budget(policy::warm_up(self.options.mode, code.cell, 0));
                log::debug!(target: "tier", "compilation {} assumed that {assumption}", code.id);
                self.observe(|observer| observer.invalidated(vm, code.id, assumption));
            }
        }
    }
}
