//! The optimizing tier: compiles hot functions, installs their code, and takes it back when it turns out wrong.

mod code;
mod deoptimize;
mod observer;
mod options;
mod patterns;
mod perf_map;
mod policy;
mod pool;
mod state;
mod stats;
mod tiering;

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::Instant;

use code::Code;
use fanjet_graph::{ExitHandler, NativeCode};
use fanjet_inliner::{Target, Verdict};
use fanjet_optimizer::{CodeStatus, EntryPoint, Guess, Optimized, Request, Speculation, function_name, optimize};
use fanjet_runtime::interpreter::RebuiltFrame;
use fanjet_runtime::{ClosureCount, Entry, FeedbackCell, Vm, Watchpoint};
pub use observer::{CompilationId, JitObserver};
pub use options::{Backend, Budgets, InliningMode, JitMode, JitOptions, OptimizerOptions};
pub(crate) use policy::MAX_INSTRUCTIONS;
use pool::{Finished, Job};
use state::State;
pub use stats::JitStats;

/// One engine's optimizing tier. Its state is never borrowed while a cell is allocated, since a collection needs it.
pub(crate) struct Jit {
    options: JitOptions,
    state: RefCell<State>,
    observer: RefCell<Option<Box<dyn JitObserver>>>,
}

impl Jit {
    pub fn attach(vm: &mut Vm, options: JitOptions) -> Rc<Self> {
        let jit = Rc::new(Self { options, state: RefCell::default(), observer: RefCell::default() });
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
        let address = self.state.borrow().code(cell, entry).and_then(|code| code.native.get().map(NativeCode::entry));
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
        cell.set_budget(if mode == JitMode::Normal {
            policy::wait(cell)
        } else {
            policy::warm_up(mode, cell, failure_count)
        });
        self.request(vm, cell, entry, self.options.backend.unwrap_or(Backend::Cranelift));
    }

    /// Asks LLVM for code to replace Cranelift's. Code that waits comes back as often as it runs, so the hottest is next.
    fn upgrade(&self, vm: &mut Vm, code: &Code) {
        let is_hopeless = self.state.borrow_mut().function(vm, code.cell).failure_count >= policy::MAX_FAILURES;
        code.status.fuel.set(if is_hopeless { i32::MAX } else { policy::WAITING_FUEL });
        if !is_hopeless {
            self.request(vm, code.cell, code.entry, Backend::Llvm);
        }
    }

    fn request(&self, vm: &mut Vm, cell: FeedbackCell, entry: EntryPoint, backend: Backend) {
        let state = self.state.borrow();
        let mut pending = state.pending.iter().map(|(code, _)| code).filter(|code| code.backend == backend);
        let has_room = pending.clone().count() < policy::max_pending(backend);
        if !has_room || pending.any(|code| code.cell == cell && (code.entry == entry || entry == EntryPoint::Call)) {
            return;
        }
        drop(state);
        let (code, job) = self.optimize(vm, cell, entry, backend);
        match self.options.mode {
            JitMode::Normal => self.state.borrow_mut().pending.push((code, job.submit())),
            _ => self.install(vm, &code, job.run()),
        }
    }

    fn optimize(&self, vm: &mut Vm, cell: FeedbackCell, entry: EntryPoint, backend: Backend) -> (Rc<Code>, Job) {
        let (start, status, mut options) = (Instant::now(), Box::<CodeStatus>::default(), self.options.optimizer);
        options.spends_fuel = backend == Backend::Cranelift && self.options.backend.is_none();
        let mut state = self.state.borrow_mut();
        if options.spends_fuel && policy::is_lean(cell, state.stats.code_bytes) {
            options.budgets = options.budgets.lean();
        }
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
        log::debug!(target: "tier", "compilation {id}: {} at {entry:?}, for {backend}", function_name(cell));
        let request = Request { cell, entry, options, failures: &failures, status: &status };
        let mut optimized = optimize(vm, &request, observer);
        status.fuel.set(policy::fuel(self.options.mode, optimized.graph.nodes().count()));
        self.observe(|observer| observer.optimized(vm, id, entry, backend, &optimized));
        self.observe(|observer| observer.instrument(&mut optimized, &status));

        let Optimized { graph, has_vector_loop, tables, report } = optimized;
        let inlined_calls = report.calls.iter().filter(|call| matches!(call.verdict, Verdict::Inlined(_)));
        let code = Rc::new(Code {
            id,
            cell,
            entry,
            status,
            backend,
            tables,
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
        log::debug!(target: "tier", "compilation {id} has {} nodes after {:?}", graph.nodes().count(), start.elapsed());
        self.state.borrow_mut().stats.graph_time += start.elapsed();
        (code, Job { graph, backend, vectorize: has_vector_loop, handler })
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
        let next = || {
            let pending = &mut self.state.borrow_mut().pending;
            let (index, finished) =
                pending.iter().enumerate().find_map(|(index, (_, it))| Some((index, it.take()?)))?;
            Some((pending.remove(index).0, finished))
        };
        std::iter::from_fn(next).for_each(|(code, finished)| self.install(vm, &code, finished));
    }

    /// Puts code to use, unless an assumption broke while it was being compiled.
    fn install(&self, vm: &mut Vm, code: &Rc<Code>, finished: Finished) {
        let mut state = self.state.borrow_mut();
        match code.backend {
            Backend::Cranelift => state.stats.cranelift_time += finished.time,
            Backend::Llvm => state.stats.llvm_time += finished.time,
        }
        let native = match finished.code {
            Ok(native) if code.tables.watchpoints.iter().all(|&watchpoint| vm.is_intact(watchpoint)) => {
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
        vm.without_collection(|vm| self.specialize_closures(vm, code));
    }

    /// Gives each constant closure that `code` calls a cell of its own, so that its code can treat captures as constants.
    fn specialize_closures(&self, vm: &mut Vm, code: &Code) {
        for &closure in
            code.tables.worth_specializing.iter().filter(|closure| closure.cell().closure_count() == ClosureCount::Many)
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
        let never_ran = speculation.guess == Guess::NeverRuns;
        let leaves_its_loop = never_ran && code.is_outside_its_loop(speculation.origin);
        let is_tolerated = (leaves_its_loop || (never_ran && self.options.mode == JitMode::Normal))
            && code.harmless_exits.replace(code.harmless_exits.get() + 1) < policy::MAX_HARMLESS_EXITS;
        if matches!(speculation.guess, Guess::NotInterrupted | Guess::StillValid) || (is_tolerated && leaves_its_loop) {
            return;
        }
        let function = state.function(vm, code.cell);
        let is_news = function.failures.record(speculation);
        let budget = policy::warm_up(self.options.mode, code.cell, function.failure_count + 1);
        let is_thrown_away = !is_tolerated && state.throw_away(code);
        drop(state);
        if is_thrown_away {
            code.cell.set_budget(budget);
        }
        if is_thrown_away || (is_tolerated && is_news) {
            let frames_there =
                code.frames_at(speculation.origin).map(|(cell, pc)| format!("{} {pc}", function_name(cell)));
            log::debug!(target: "tier", "compilation {} exits at {:?}: {}", code.id, frames_there.collect::<Vec<_>>(), speculation.guess);
            let operands = code.operands(speculation.origin, frames);
            self.observe(|observer| observer.guess_failed(vm, code.id, speculation, &operands, is_thrown_away));
        }
    }

    fn invalidate(&self, vm: &mut Vm, watchpoint: Watchpoint) {
        let dependents = self.state.borrow_mut().dependents.remove(&watchpoint).unwrap_or_default();
        for code in dependents.iter().filter_map(Weak::upgrade) {
            code.status.invalidated.set(true);
            let was_in_use = self.state.borrow_mut().throw_away(&code);
            if let Some(assumption) = vm.assumption(watchpoint).filter(|_| was_in_use) {
                code.cell.set_budget(policy::warm_up(self.options.mode, code.cell, 0));
                log::debug!(target: "tier", "compilation {} assumed that {assumption}", code.id);
                self.observe(|observer| observer.invalidated(vm, code.id, assumption));
            }
        }
    }
}
