//! A compilation that is under way, and the part of its work that any thread can do.

use std::time::Duration;

use fanjet_backend::Hints;
use fanjet_graph::ExitHandler;
use fanjet_inliner::{Decision, Target, Verdict};
use fanjet_optimizer::{CodeStatus, CodeTables, EntryPoint, Held, Optimized, Progress, Report};
use fanjet_platform::system::thread_processor_time;
use fanjet_runtime::{FeedbackCell, Trace, Tracer};

use super::pool::{Finished, Job, Ticket};
use super::tier::Tier;
use super::{Backend, CompilationId};

pub(super) struct Pending {
    pub compilation: Compilation,
    pub place: Place,
}

/// What stays with the engine.
pub(super) struct Compilation {
    pub id: CompilationId,
    pub cell: FeedbackCell,
    pub entry: EntryPoint,
    pub tier: Tier,
    pub backend: Backend,
    /// Boxed, because the code has its address.
    pub status: Box<CodeStatus>,
    /// What to call the code in the map for `perf`, if that is wanted.
    pub perf_name: Option<String>,
    pub held: Held,
}

impl Compilation {
    pub fn trace(&self, tracer: &mut Tracer) {
        let Self { cell, held, id: _, entry: _, tier: _, backend: _, status: _, perf_name: _ } = self;
        cell.trace(tracer);
        held.trace(tracer);
    }
}

pub(super) enum Place {
    /// It waits for the engine's thread.
    Here(Stage),
    /// It is with a compiler thread.
    Away(Ticket<Worked>),
}

pub(super) enum Stage {
    Passes(Progress),
    Compiled(Box<Compiled>),
}

// SAFETY: the handles in a stage's tables and report are only moved and counted until they are back with their engine.
unsafe impl Send for Stage {}

/// A back end's result, and what is needed to install it.
pub(super) struct Compiled {
    pub finished: Finished,
    pub tables: CodeTables,
    pub summary: Summary,
}

/// What the policy and the statistics want to know of a graph.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub nodes: usize,
    pub inlined_calls: u32,
    pub inlined_closures: u32,
    pub removed_allocations: u32,
    pub is_provisional: bool,
}

impl Summary {
    fn of(nodes: usize, report: &Report) -> Self {
        let inlined = report.calls.iter().filter(|call| matches!(call.verdict, Verdict::Inlined(_)));
        let is_closure = |call: &&Decision| call.targets.iter().any(|target| matches!(target, Target::ClosureOf(_)));
        Self {
            nodes,
            inlined_closures: inlined.clone().filter(is_closure).count() as u32,
            inlined_calls: inlined.count() as u32,
            removed_allocations: report.allocations.removed.len() as u32,
            is_provisional: report.is_provisional,
        }
    }
}

/// What a back end needs besides the graph.
pub(super) struct Errand {
    pub backend: Backend,
    pub handler: ExitHandler,
    pub perf_name: Option<String>,
}

/// How far an errand has got.
pub(super) struct Worked {
    pub stage: Stage,
    pub in_passes: Duration,
    /// The processor time of passes and back end together.
    pub cost: Duration,
}

impl Errand {
    /// Goes on until the compilation needs its engine.
    pub fn run(self, mut stage: Stage) -> Worked {
        let start = thread_processor_time();
        if let Stage::Passes(Progress::Unfinished(task)) = stage {
            stage = Stage::Passes(task.run_alone());
        }
        let in_passes = thread_processor_time() - start;
        if let Stage::Passes(Progress::Finished(optimized)) = stage {
            stage = Stage::Compiled(Box::new(self.compile(*optimized)));
        }
        Worked { stage, in_passes, cost: thread_processor_time() - start }
    }

    fn compile(self, optimized: Optimized) -> Compiled {
        let Self { backend, handler, perf_name } = self;
        let Optimized { graph, has_vector_loop, tables, report } = optimized;
        let summary = Summary::of(graph.nodes().count(), &report);
        let job = Job { graph, backend, hints: Hints { vectorize: has_vector_loop }, handler, perf_name };
        Compiled { finished: job.run(), tables, summary }
    }
}
