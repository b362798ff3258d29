//! Builds a function's graph and hands it to a back end.

use std::rc::Rc;
use std::time::Instant;

use fanjet_backend::Hints;
use fanjet_graph::ExitHandler;
use fanjet_inliner::{Target, Verdict};
use fanjet_optimizer::{CodeStatus, EntryPoint, Optimized, Request, function_name, optimize};
use fanjet_runtime::{FeedbackCell, Vm};

use super::code::Code;
use super::pool::Job;
use super::{Backend, Jit, JitMode, deoptimize, perf_map, policy, sampling};

impl Jit {
    pub(super) fn request(&self, vm: &mut Vm, cell: FeedbackCell, entry: EntryPoint, backend: Backend) {
        let state = self.state.borrow();
        let mut pending = state.pending.iter().map(|(code, _)| code).filter(|code| code.backend == backend);
        let has_room = pending.clone().count() < policy::max_pending(backend);
        if !has_room || pending.any(|code| code.cell == cell && (code.entry == entry || entry == EntryPoint::Call)) {
            return;
        }
        drop(state);
        let (code, job) = match self.optimize(vm, cell, entry, backend) {
            Ok(optimized) => optimized,
            Err(error) => return self.give_up(vm, cell, &error),
        };
        match self.options.mode {
            JitMode::Normal => self.state.borrow_mut().pending.push((code, job.submit())),
            _ => self.install(vm, &code, job.run()),
        }
    }

    fn optimize(
        &self,
        vm: &mut Vm,
        cell: FeedbackCell,
        entry: EntryPoint,
        backend: Backend,
    ) -> Result<(Rc<Code>, Job), String> {
        let start = Instant::now();
        let status = Box::<CodeStatus>::default();
        let mut options = self.options.optimizer;
        // Code that nothing will replace counts no fuel.
        options.spends_fuel = backend != self.options.last_backend();
        if self.is_lean(cell, backend) {
            options.budgets = options.budgets.lean();
        }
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
        log::debug!(target: "tier", "compilation {id}: {} at {entry:?}, for {backend}", function_name(cell));
        let request = Request { cell, entry, options, failures: &failures, status: &status };
        let mut optimized = optimize(vm, &request, observer)?;
        status.fuel.set(policy::fuel(self.options.mode, optimized.graph.nodes().count(), self.stats().code_bytes));
        self.observe(|observer| observer.optimized(vm, id, entry, backend, &optimized));
        self.observe(|observer| observer.instrument(vm, &mut optimized, &status));

        let Optimized { graph, has_vector_loop, tables, report } = optimized;
        sampling::prune(vm, cell, &tables);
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
        let perf_name = if self.options.perf_map { Some(perf_map::name(&code)) } else { None };
        Ok((code, Job { graph, backend, hints: Hints { vectorize: has_vector_loop }, handler, perf_name }))
    }

    fn exit_handler(&self, vm: &mut Vm, code: &Rc<Code>) -> ExitHandler {
        let jit = std::ptr::from_ref(self) as usize;
        let vm = std::ptr::from_mut(vm) as usize;
        let code = Rc::as_ptr(code) as usize;
        Box::new(move |exit| {
            // SAFETY: only this code calls the handler, on its engine's thread. The engine and its tier never move and
            // outlive running code, and code is freed only when no return address into it is on the stack.
            let (jit, vm, code) = unsafe { (&*(jit as *const Self), &mut *(vm as *mut Vm), &*(code as *const Code)) };
            vm.or_exception(|vm| deoptimize::leave(jit, vm, code, exit)).bits()
        })
    }
}
