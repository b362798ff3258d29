//! The observer that fills a record.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use fanjet_bytecode::FunctionKind;
use fanjet_explain::{Compilation, Deopt, DeoptKind, Place, Record, Tier, VERSION};
use fanjet_graph::{NodeId, Printer};
use fanjet_optimizer::{CodeStatus, EntryPoint, Optimized, Speculation};
use fanjet_runtime::profile::TallySite;
use fanjet_runtime::{Assumption, FeedbackCell, Value, Vm};
use rustc_hash::FxHashMap;

use super::catalog::{self, Catalog, FunctionId};
use super::decisions::{self, Bodies};
use super::listings::Stages;
use super::profile::Profile;
use super::{ListingsOf, calls, deopts, sample_points};
use crate::jit::{Backend, CompilationId, JitObserver};

/// With no function named, graphs are kept until they have this many lines, which bounds the size of the page.
const MAX_LISTED_LINES: usize = 100_000;
/// The record then has the listings of this many compilations.
const MAX_LISTINGS: usize = 8;

pub struct Recorder {
    start: Instant,
    record: Record,
    catalog: Catalog,
    profile: Profile,
    /// The index in the record of each compilation, and its bodies.
    compilations: FxHashMap<CompilationId, (usize, Bodies)>,
    /// For each function that has lost its code, the index of that deoptimization.
    without_code: FxHashMap<FunctionId, usize>,
    /// The deoptimizations that wait for feedback, by their index.
    unexplained: Vec<(usize, deopts::Unexplained)>,
    listings_of: ListingsOf,
    listed_lines: usize,
    stages: FxHashMap<CompilationId, Stages>,
    /// For the graph that is about to be instrumented.
    tally_sites: Vec<(NodeId, TallySite)>,
}

// SAFETY: its cells are read only in the observer's hooks, on the thread that then runs the engine.
unsafe impl Send for Recorder {}

impl Recorder {
    pub fn new(vm: &mut Vm, is_due: Arc<AtomicBool>, listings_of: ListingsOf) -> Self {
        Self {
            start: Instant::now(),
            record: Record::default(),
            catalog: Catalog::new(vm.stack_traces.source_map_reader),
            profile: Profile::new(vm, is_due),
            compilations: FxHashMap::default(),
            without_code: FxHashMap::default(),
            unexplained: Vec::new(),
            listings_of,
            listed_lines: 0,
            stages: FxHashMap::default(),
            tally_sites: Vec::new(),
        }
    }

    fn now_ms(&self) -> f64 {
        self.start.elapsed().as_secs_f64() * 1e3
    }

    fn add_compilation(
        &mut self,
        vm: &mut Vm,
        id: CompilationId,
        entry: EntryPoint,
        backend: Backend,
        optimized: &Optimized,
    ) {
        let bodies = Bodies::new(&mut self.catalog, optimized);
        let catalog = &self.catalog;
        let function_id = bodies.0[0].function;
        let graph_ms = self.profile.charge_compiler("building optimized code");
        let tally_site = |call| {
            let origin = optimized.graph.origin(call);
            let code = catalog.code(bodies.of(origin).function);
            let instruction = bodies.instruction(catalog, origin);
            let site = match code.self_hosted {
                true => TallySite::of_builtin(instruction),
                false if TallySite::is_worth_counting(instruction) => vm.tally_site(code, origin.position),
                false => TallySite::NONE,
            };
            (call, site)
        };
        self.tally_sites = sample_points::engine_calls(&optimized.graph).into_iter().map(tally_site).collect();
        self.record.compile_ms += graph_ms;
        if let Some(&deopt) = self.without_code.get(&function_id) {
            self.record.deopts[deopt].lost_ms += graph_ms;
        }
        let all = &mut self.record.deopts;
        let of_function: Vec<_> =
            self.unexplained.extract_if(.., |(index, _)| all[*index].function_id == function_id).collect();
        for (index, failure) in of_function {
            failure.explain(vm, &mut all[index]);
        }
        if let Some(stages) = self.stages.get_mut(&id) {
            stages.add_result(optimized, backend);
        }
        self.record.compilations.push(Compilation {
            id,
            function: catalog.name(function_id),
            function_id,
            entry_line: if let EntryPoint::Middle(pc) = entry {
                Some(catalog.place(function_id, pc).line)
            } else {
                None
            },
            backend: backend.to_string(),
            provisional: optimized.report.is_provisional,
            started_ms: (self.now_ms() - graph_ms).max(0.0),
            installed_ms: None,
            calls: calls::calls(vm, catalog, &bodies, entry, optimized),
            allocations: decisions::allocations(catalog, &bodies, optimized),
            megamorphic: decisions::megamorphic_sites(vm, catalog, &bodies, optimized),
            choices: decisions::choices(catalog, &bodies, optimized),
            listings: None,
        });
        self.compilations.insert(id, (self.record.compilations.len() - 1, bodies));
    }

    fn add_deopt(
        &mut self,
        compilation: CompilationId,
        function_id: FunctionId,
        place: Place,
        kind: DeoptKind,
        reason: String,
    ) {
        let function = self.catalog.name(function_id);
        let at_ms = self.now_ms();
        self.without_code.insert(function_id, self.record.deopts.len());
        self.record.deopts.push(Deopt { function, function_id, compilation, place, kind, reason, at_ms, lost_ms: 0.0 });
    }

    /// Lets go of the engine.
    pub fn stop(&mut self, vm: &mut Vm) {
        self.record.wall_ms = self.now_ms();
        self.profile.stop(vm);
        for (index, failure) in self.unexplained.drain(..) {
            failure.explain(vm, &mut self.record.deopts[index]);
        }
    }

    pub fn finish(&mut self, policy: String) -> Record {
        let mut record = Record { version: VERSION, policy, ..std::mem::take(&mut self.record) };
        self.profile.report(&self.catalog, &mut record);
        record.functions = self.catalog.functions.clone();
        record.sources = self.catalog.sources();
        record.summarize();
        self.add_listings(&mut record);
        record
    }

    /// Gives them to the latest code of the hottest functions, and only then to earlier code.
    fn add_listings(&mut self, record: &mut Record) {
        let ranks: FxHashMap<FunctionId, usize> =
            record.functions.iter().map(|function| function.id).zip(0..).collect();
        let mut later: FxHashMap<FunctionId, usize> = FxHashMap::default();
        let mut listed = Vec::new();
        for compilation in record.compilations.iter_mut().rev().filter(|it| self.stages.contains_key(&it.id)) {
            let is_unused = compilation.installed_ms.is_none();
            let age = later.entry(compilation.function_id).or_default();
            let order = (is_unused, ranks[&compilation.function_id] + *age * MAX_LISTINGS / 2);
            *age += usize::from(!is_unused);
            listed.push((order, compilation));
        }
        listed.sort_by_key(|&(order, _)| order);
        for (_, compilation) in listed.into_iter().take(MAX_LISTINGS) {
            let stages = self.stages.remove(&compilation.id);
            let (_, bodies) = &self.compilations[&compilation.id];
            compilation.listings = stages.map(|stages| stages.into_listings(&self.catalog, bodies));
        }
    }
}

/// The recorder, as both the engine and the [`Explainer`](super::Explainer) hold it.
#[derive(Clone)]
pub struct SharedRecorder(Arc<Mutex<Recorder>>);

impl SharedRecorder {
    pub fn new(recorder: Recorder) -> Self {
        Self(Arc::new(Mutex::new(recorder)))
    }

    pub fn lock(&self) -> MutexGuard<'_, Recorder> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl JitObserver for SharedRecorder {
    fn first_call(&mut self, vm: &mut Vm, cell: FeedbackCell) {
        if cell.code().is_some_and(|code| matches!(code.kind, FunctionKind::Script | FunctionKind::Module)) {
            let mut recorder = self.lock();
            recorder.catalog.id(cell);
            // Reading and parsing a file are not the time of its first statement. One that a script has asked for is
            // sampled in the built-in that loads it.
            if vm.top_frame().is_null() {
                recorder.profile.charge_compiler("parsing");
            }
        }
    }

    fn compiling(&mut self) {
        self.lock().profile.pause();
    }

    fn wants_passes(&self, cell: FeedbackCell) -> bool {
        let recorder = self.lock();
        match &recorder.listings_of {
            ListingsOf::Nothing => false,
            ListingsOf::Hottest => recorder.listed_lines < MAX_LISTED_LINES,
            ListingsOf::Function(name) => catalog::name(cell) == *name,
        }
    }

    fn pass(&mut self, id: CompilationId, name: &'static str, graph: &Printer) {
        let recorder = &mut *self.lock();
        recorder.listed_lines += recorder.stages.entry(id).or_default().add_pass(name, graph);
    }

    fn optimized(
        &mut self,
        vm: &mut Vm,
        id: CompilationId,
        entry: EntryPoint,
        backend: Backend,
        optimized: &Optimized,
    ) {
        self.lock().add_compilation(vm, id, entry, backend, optimized);
    }

    fn instrument(&mut self, vm: &Vm, optimized: &mut Optimized, status: &CodeStatus) {
        let mut recorder = self.lock();
        sample_points::add(optimized, status, vm, std::mem::take(&mut recorder.tally_sites));
        recorder.profile.resume();
    }

    fn installed(&mut self, id: CompilationId) {
        let recorder = &mut *self.lock();
        let Some((index, bodies)) = recorder.compilations.get(&id) else { return };
        recorder.record.compilations[*index].installed_ms = Some(recorder.now_ms());
        recorder.without_code.remove(&bodies.0[0].function);
        for body in &bodies.0 {
            recorder.catalog.promote(body.function, if body.call.is_some() { Tier::Inlined } else { Tier::Optimized });
        }
    }

    fn service(&mut self, vm: &mut Vm) {
        let Recorder { profile, catalog, without_code, record, .. } = &mut *self.lock();
        if let Some((function, time)) = profile.sample(vm, catalog)
            && let Some(&deopt) = without_code.get(&function)
        {
            record.deopts[deopt].lost_ms += time;
        }
    }

    fn guess_failed(
        &mut self,
        vm: &mut Vm,
        id: CompilationId,
        speculation: &Speculation,
        operands: &[Value],
        is_thrown_away: bool,
    ) {
        let recorder = &mut *self.lock();
        let Some((_, bodies)) = recorder.compilations.get(&id) else { return };
        let (reason, unexplained) = deopts::reason(vm, bodies.of(speculation.origin).cell, speculation, operands);
        recorder.unexplained.extend(unexplained.map(|failure| (recorder.record.deopts.len(), failure)));
        let place = bodies.place(&recorder.catalog, speculation.origin);
        let function = bodies.0[0].function;
        recorder.add_deopt(id, function, place, deopts::kind(speculation.guess), reason);
        if !is_thrown_away {
            recorder.without_code.remove(&function);
        }
    }

    fn invalidated(&mut self, vm: &mut Vm, id: CompilationId, assumption: Assumption) {
        let recorder = &mut *self.lock();
        let Recorder { compilations, catalog, .. } = recorder;
        let Some(function) = compilations.get(&id).map(|(_, bodies)| bodies.0[0].function) else { return };
        // With no frame of the program's, the host made the write.
        let write = vm.frames().find(|(cell, _)| cell.is_user_code());
        let (writer, pc) = write.map_or((function, 0), |(cell, pc)| (catalog.id(cell), pc));
        let place = catalog.place(writer, pc);
        let writer = write.map_or("the host".into(), |_| catalog.name(writer));
        let (kind, reason) = match assumption {
            Assumption::CommonContext(cell) => (
                DeoptKind::SecondClosure,
                format!("the closures of {} share a scope, and {writer} made one in another", catalog::name(cell)),
            ),
            Assumption::OneClosure(cell) => (
                DeoptKind::SecondClosure,
                format!("{} has one closure, and {writer} made a second", catalog::name(cell)),
            ),
            _ => (DeoptKind::Invalidated, format!("{assumption}, and {writer} changed that")),
        };
        recorder.add_deopt(id, function, place, kind, format!("the code assumed that {reason}"));
    }
}
