//! The engine's thread's part in compilations: short slices with the heap, and the hand-over to compiler threads.

use std::time::Instant;

use fanjet_graph::{ExitHandler, Printer};
use fanjet_optimizer::{Observer, Progress, Task};
use fanjet_runtime::Vm;

use super::pending::{Compilation, Errand, Pending, Place, Stage, Worked};
use super::{Jit, JitMode, deoptimize, policy, pool, share};

/// How much of the compilations the engine's thread does at one visit.
enum Pace {
    /// What needs the heap, until this time.
    Until(Instant),
    /// For testing: all work, but only this many of its smallest steps.
    Steps(u32),
    /// For testing: everything.
    ToTheEnd,
}

impl Pace {
    fn has_room_for_slice(&mut self) -> bool {
        match self {
            Self::Until(deadline) => Instant::now() < *deadline,
            Self::Steps(left) => std::mem::replace(left, left.saturating_sub(1)) > 0,
            Self::ToTheEnd => true,
        }
    }

    fn deadline(&self) -> Option<Instant> {
        match self {
            Self::Until(deadline) => Some(*deadline),
            Self::Steps(_) => Some(Instant::now()),
            Self::ToTheEnd => None,
        }
    }
}

impl Jit {
    /// Installs what is finished, and takes the other compilations further, the oldest first.
    pub(super) fn advance(&self, vm: &mut Vm) {
        if !self.take_back_errands() {
            return;
        }
        let start = Instant::now();
        let mut pace = match self.options.mode {
            JitMode::Normal if self.state.borrow().rests_until.is_some_and(|end| start < end) => Pace::Until(start),
            JitMode::Normal => Pace::Until(start + policy::SLICE),
            _ if self.options.interleaves => Pace::Steps(policy::INTERLEAVED_STEPS),
            _ => Pace::ToTheEnd,
        };
        // A compilation is out of the list while it is worked on, where the collector would not find what it holds.
        vm.without_collection(|vm| {
            let mut next_id = 0;
            while let Some((compilation, stage)) = self.take_next_here(next_id) {
                next_id = compilation.id + 1;
                if let Some(pending) = self.work_on(vm, compilation, stage, &mut pace) {
                    let list = &mut self.state.borrow_mut().pending;
                    list.insert(list.partition_point(|other| other.compilation.id < next_id), pending);
                }
            }
        });
        let mut state = self.state.borrow_mut();
        let pause = start.elapsed();
        state.stats.graph_time += pause;
        state.stats.longest_pause = state.stats.longest_pause.max(pause);
        if state.rests_until.is_none_or(|end| end <= start) {
            state.rests_until = Some(start + 2 * pause);
        }
        drop(state);
        self.keep_to_code_limit(vm);
    }

    /// Returns whether any compilation waits for this thread.
    fn take_back_errands(&self) -> bool {
        let state = &mut *self.state.borrow_mut();
        if !state.pending.is_empty() {
            state.last_visit = Some(Instant::now());
        }
        for pending in &mut state.pending {
            if let Place::Away(ticket) = &pending.place
                && let Some(Worked { stage, in_passes, .. }) = ticket.take()
            {
                state.stats.pass_time += in_passes;
                pending.place = Place::Here(stage);
            }
        }
        state.pending.iter().any(|pending| matches!(pending.place, Place::Here(_)))
    }

    fn take_next_here(&self, first_id: u32) -> Option<(Compilation, Stage)> {
        let list = &mut self.state.borrow_mut().pending;
        let is_next = |pending: &Pending| pending.compilation.id >= first_id && matches!(pending.place, Place::Here(_));
        match list.remove(list.iter().position(is_next)?) {
            Pending { compilation, place: Place::Here(stage) } => Some((compilation, stage)),
            Pending { place: Place::Away(_), .. } => unreachable!("it was found to be here"),
        }
    }

    /// Gives nothing once the compilation has ended.
    fn work_on(&self, vm: &mut Vm, mut compilation: Compilation, mut stage: Stage, pace: &mut Pace) -> Option<Pending> {
        loop {
            stage = match stage {
                Stage::Passes(Progress::Unfinished(task)) if task.needs_heap() => {
                    if !pace.has_room_for_slice() {
                        let place = Place::Here(Stage::Passes(Progress::Unfinished(task)));
                        return Some(Pending { compilation, place });
                    }
                    Stage::Passes(self.run_slice(vm, &mut compilation, task, pace))
                }
                Stage::Passes(Progress::Unfinished(_) | Progress::Finished(_)) => {
                    let errand = self.errand(vm, &compilation);
                    if self.options.mode == JitMode::Normal {
                        return Some(self.send_away(compilation, errand, stage));
                    }
                    errand.run(stage).stage
                }
                Stage::Passes(Progress::Outdated) => {
                    self.discard(vm, &compilation);
                    return None;
                }
                Stage::Passes(Progress::Failed(error)) => {
                    self.give_up(vm, compilation.cell, &error);
                    return None;
                }
                Stage::Compiled(compiled) => {
                    self.install(vm, compilation, *compiled);
                    return None;
                }
            };
        }
    }

    fn run_slice(&self, vm: &mut Vm, compilation: &mut Compilation, task: Task, pace: &Pace) -> Progress {
        if self.observer.borrow().is_some() {
            return self.run_observed(vm, compilation, task);
        }
        let start = Instant::now();
        let progress = task.run_slice(vm, &mut compilation.held, pace.deadline(), None);
        if self.options.mode == JitMode::Normal {
            share::spend(self.account(compilation.tier), start.elapsed());
        }
        progress
    }

    /// An observer sees one graph at a time, on its own thread.
    fn run_observed(&self, vm: &mut Vm, compilation: &mut Compilation, task: Task) -> Progress {
        let Compilation { id, entry, backend, .. } = *compilation;
        self.observe(|observer| observer.compiling());
        let show_pass = &mut |name, graph: &Printer| self.observe(|observer| observer.pass(id, name, graph));
        let mut progress = task.run_to_end(vm, &mut compilation.held, Some(show_pass as Observer));
        if let Progress::Finished(optimized) = &mut progress {
            self.observe(|observer| observer.optimized(vm, id, entry, backend, optimized));
            self.observe(|observer| observer.instrument(vm, optimized, &compilation.status));
        }
        progress
    }

    fn send_away(&self, compilation: Compilation, errand: Errand, stage: Stage) -> Pending {
        let account = self.account(compilation.tier);
        let ticket = pool::submit(compilation.backend, move || {
            let worked = errand.run(stage);
            share::spend(account, worked.cost);
            worked
        });
        Pending { compilation, place: Place::Away(ticket) }
    }

    fn errand(&self, vm: &mut Vm, compilation: &Compilation) -> Errand {
        let handler = self.exit_handler(vm, compilation.status.address());
        Errand { backend: compilation.backend, handler, perf_name: compilation.perf_name.clone() }
    }

    fn exit_handler(&self, vm: &mut Vm, status: usize) -> ExitHandler {
        let jit = std::ptr::from_ref(self) as usize;
        let vm = std::ptr::from_mut(vm) as usize;
        Box::new(move |exit| {
            // SAFETY: only installed code calls the handler, on its engine's thread. The engine and its tier never move
            // and outlive running code.
            let (jit, vm) = unsafe { (&*(jit as *const Self), &mut *(vm as *mut Vm)) };
            let code = std::rc::Rc::as_ptr(&jit.state.borrow().by_status[&status]);
            // SAFETY: code is freed only when no return address into it is on the stack.
            vm.or_exception(|vm| deoptimize::leave(jit, vm, unsafe { &*code }, exit)).bits()
        })
    }
}
