//! The list of passes.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fanjet_graph::{Builder, Graph, Printer, Rep, passes as neutral, verify};
use fanjet_heuristic::Heuristic;
use fanjet_inliner::Inliner;
use fanjet_runtime::{Value, Vm, panic_message};
use typed_arena::Arena;

use crate::compilation::Compilation;
use crate::request::{EntryPoint, Observer, Optimized, Report, Request};
use crate::{lower, naming, passes, program};

/// Forwarded loads can show new targets, and inlining those shows new loads. This many turns reach the end in practice.
const INLINING_TURNS: usize = 3;

/// Each copied tail costs time in proportion to the graph, so graphs with more ids than this keep their merges.
const MAX_DUPLICATED_GRAPH: usize = 20_000;

/// Every recursion of the passes is bounded, and fits in this much stack many times over. The script may have left
/// less.
const STACK: usize = 1 << 20;

/// Builds and optimizes one function. No collection runs meanwhile, so the caller can root the result's constants.
///
/// A panic gives up the compilation, and its message is the error. With [`Options::verify`](crate::Options::verify) it
/// is passed on, so that tests fail.
pub fn optimize(vm: &mut Vm, request: &Request, observer: Option<Observer>) -> Result<Optimized, String> {
    // What the passes do to the engine, such as linking a function, is valid with or without the code.
    let attempt = |vm: &mut Vm| {
        catch_unwind(AssertUnwindSafe(|| stacker::maybe_grow(STACK, STACK, || run_passes(vm, request, observer))))
    };
    let outcome = vm.without_collection(|vm| vm.in_realm(request.cell.realm(), attempt));
    match outcome {
        Ok(optimized) => Ok(optimized),
        Err(panic) if request.options.verify => resume_unwind(panic),
        Err(panic) => Err(panic_message(&*panic).into()),
    }
}

/// Builds the function again for as long as a fused chain is refused.
fn run_passes(vm: &mut Vm, request: &Request, mut observer: Option<Observer>) -> Optimized {
    let mut chains = passes::Chains::default();
    loop {
        let functions = Arena::new();
        let cx = Compilation::new(vm, request, &functions);
        cx.chains.replace(chains);
        let mut graph = Graph::new(match request.entry {
            EntryPoint::Call => &[Rep::Word, Rep::Tagged, Rep::Tagged, Rep::Tagged, Rep::Word, Rep::Word],
            EntryPoint::Middle(_) => &[Rep::Word, Rep::Word],
        });
        let mut pipeline = Pipeline { cx: &cx, b: Builder::new(&mut graph, &cx), observer };
        let outcome = pipeline.run(request);
        observer = pipeline.observer;
        if let Some((report, lowered, has_vector_loop)) = outcome {
            return cx.finish(graph, report, lowered, has_vector_loop);
        }
        chains = cx.chains.take().for_next_try();
    }
}

struct Pipeline<'p, 'c, 'o> {
    cx: &'p Compilation<'c>,
    b: Builder<'p>,
    observer: Option<Observer<'o>>,
}

impl Pipeline<'_, '_, '_> {
    /// Gives nothing if a fused chain is refused.
    fn run(&mut self, request: &Request) -> Option<(Report, lower::Lowered, bool)> {
        let cx = self.cx;
        let context = self.pass("build", |b| program::build_root(cx, b, request));

        let mut policy = Heuristic::new(cx.options.inlining, cx.options.budgets);
        let cell = Value::from(request.cell.family()).into();
        let mut inliner = Inliner::new(cx, &mut policy, cell, program::realm_word(request.cell), context);
        for turn in 0..INLINING_TURNS {
            let inlined = self.pass("inline", |b| inliner.run(b));
            if !inlined && turn > 0 {
                break;
            }
            self.simplify();
        }
        let mut report = Report { calls: inliner.decisions(self.b.graph), ..Report::default() };
        report.megamorphic = self.pass("settle", |b| passes::settle_generic_operations(cx, b));
        report.choices = cx.choices.take();
        let has_chains = !cx.chains.borrow().fused.is_empty();
        if has_chains && !self.pass("fuse", |b| passes::prove_chains(cx, b)) {
            return None;
        }

        let has_generators = cx.options.escape_analysis && passes::has_vacant_slots(self.b.graph);
        if !has_generators {
            passes::clear_vacant_slots(&mut self.b);
        }
        if cx.options.escape_analysis {
            self.pass("concatenate", passes::join_concatenations);
            report.allocations = if has_generators { self.remove_generators() } else { self.remove_allocations() };
            if self.pass("arguments", |b| passes::read_arguments_in_place(cx, b)) {
                self.pass("escape", neutral::remove_allocations);
            }
        }
        if has_chains && !self.pass("fuse", |b| passes::prove_arrays_unused(cx, b)) {
            return None;
        }
        self.pass("unbox", |b| passes::unbox_phis(cx, b));
        let has_bigints = passes::has_bigints(self.b.graph);
        if has_bigints {
            self.pass("unbox", |b| passes::unbox_bigint_phis(cx, b));
        }
        self.simplify();

        let mut has_vector_loop = false;
        if passes::has_loop(self.b.graph) {
            self.pass("hoist", neutral::hoist_invariants);
            if self.pass("widen", passes::widen_before_loops) {
                self.pass("hoist", neutral::hoist_invariants);
            }
            self.pass("redundancy", neutral::eliminate_redundancy);
            let bounded = self.pass("predicate", neutral::predicate_loops);
            // Fuel is spent at the polls.
            if !cx.options.spends_fuel {
                has_vector_loop = self.pass("polls", |b| passes::remove_polls(cx, b, &bounded));
            }
        }
        if has_bigints {
            self.make_bigints();
        }
        let lowered = self.pass("lower", |b| lower::lower(cx, b, request));
        Some((report, lowered, has_vector_loop))
    }

    /// Removes allocations after it has filled the generators' slots. A decoy that had to be made would cost more than
    /// all of them save, so then it starts again without.
    fn remove_generators(&mut self) -> neutral::EscapeReport {
        let unfilled = self.b.graph.clone();
        let decoys = self.pass("fill", |b| passes::fill_vacant_slots(b, true));
        let mut report = self.remove_allocations();
        if decoys.have_failed(&report) {
            *self.b.graph = unfilled;
            self.pass("fill", |b| passes::fill_vacant_slots(b, false));
            report = self.remove_allocations();
        }
        self.pass("phis", passes::fold_idle_phis);
        report
    }

    /// Removing some objects can decide the branches on which others escape, so those get a second try.
    fn remove_allocations(&mut self) -> neutral::EscapeReport {
        let mut report = self.pass("escape", neutral::remove_allocations);
        if report.removed.is_empty() {
            return report;
        }
        let changed = self.simplify();
        if changed && !report.kept.is_empty() {
            let again = self.pass("escape", neutral::remove_allocations);
            report.removed.extend(again.removed);
            report.kept = again.kept;
        }
        report
    }

    fn make_bigints(&mut self) {
        let cx = self.cx;
        self.pass("bigints", passes::place_bigints);
        if cx.options.escape_analysis {
            self.pass("escape", neutral::remove_allocations);
        }
        self.pass("bigints", |b| passes::expand_bigints(cx, b));
    }

    /// Returns whether anything changed.
    fn simplify(&mut self) -> bool {
        let forwarded = self.pass("redundancy", neutral::eliminate_redundancy);
        if self.b.graph.id_count() > MAX_DUPLICATED_GRAPH {
            return forwarded;
        }
        let duplicated = self.pass("duplicate", neutral::duplicate_tails);
        if duplicated {
            self.pass("redundancy", neutral::eliminate_redundancy);
        }
        forwarded || duplicated
    }

    fn pass<T>(&mut self, name: &'static str, run: impl FnOnce(&mut Builder) -> T) -> T {
        let result = run(&mut self.b);
        let cx = self.cx;
        let graph = &*self.b.graph;
        let describe = |node| naming::describe(cx, graph, node);
        if cx.options.verify
            && let Err(error) = verify(graph)
        {
            panic!("the graph of {} is broken after `{name}`: {error}", naming::function(cx.unit(0).function.cell));
        }
        log::debug!(target: name, "{} nodes", graph.nodes().count());
        log::trace!(target: name, "\n{}", Printer::new(graph, &describe).text());
        if let Some(observer) = &mut self.observer {
            observer(name, &Printer::new(graph, &describe));
        }
        result
    }
}
