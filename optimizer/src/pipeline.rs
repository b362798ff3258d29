//! The list of passes. Those that need the heap run in slices on the engine's thread, and the others on any thread.

use std::rc::Rc;

use fanjet_graph::{Builder, Graph, Op, Printer, Rep, passes as neutral, reduce, verify};
use fanjet_heuristic::{Budgets, Heuristic};
use fanjet_inliner::{Decision, Inliner, Refusal, Verdict};
use fanjet_runtime::Value;
use typed_arena::Arena;

use crate::compilation::Compilation;
use crate::heap::Heap;
use crate::request::{EntryPoint, Optimized, Report, Request};
use crate::{lower, naming, passes, program};

/// Forwarded loads can show new targets, and inlining those shows new loads. This many turns reach the end in practice.
const INLINING_TURNS: usize = 3;

/// An answer of the heap can lead to new questions. Those after this many turns stay open.
const ANSWERING_TURNS: usize = 2;

/// Builds the function again for as long as a fused chain is refused.
pub async fn run(heap: Rc<Heap>, request: Request) -> Optimized {
    let mut chains = passes::Chains::default();
    loop {
        let functions = Arena::new();
        let cx = Compilation::new(&heap, &request, &functions);
        cx.chains.replace(chains);
        let mut graph = Graph::new(match request.entry {
            EntryPoint::Call => &[Rep::Word, Rep::Tagged, Rep::Tagged, Rep::Tagged, Rep::Word, Rep::Word],
            EntryPoint::Middle(_) => &[Rep::Word, Rep::Word],
        });
        let mut pipeline = Pipeline { cx: &cx, request: &request, b: Builder::new(&mut graph, &cx) };
        if let Some((report, lowered, has_vector_loop)) = pipeline.run().await {
            return cx.finish(graph, report, lowered, has_vector_loop);
        }
        chains = cx.chains.take().for_next_try();
        heap.take_watchpoints();
        heap.borrow().await;
    }
}

fn is_worth_another_try(call: &Decision) -> bool {
    match call.verdict {
        Verdict::Inlined(_) | Verdict::Refused(Refusal::Native | Refusal::Unsupported(_) | Refusal::OtherRealm) => {
            false
        }
        Verdict::Refused(_) => call.frequency.value().is_none_or(|calls| calls >= Budgets::FANJET.plain.min_frequency),
    }
}

struct Pipeline<'p, 'c> {
    cx: &'p Compilation<'c>,
    request: &'p Request,
    b: Builder<'p>,
}

impl Pipeline<'_, '_> {
    /// Gives nothing if a fused chain is refused.
    async fn run(&mut self) -> Option<(Report, lower::Lowered, bool)> {
        let cx = self.cx;
        let request = self.request;
        let mut report = self.build().await;
        let has_chains = !cx.chains.borrow().fused.is_empty();
        if has_chains && !self.pass("fuse", |b| passes::prove_chains(cx, b)).await {
            return None;
        }

        let has_generators = cx.options.escape_analysis && passes::has_vacant_slots(self.b.graph);
        if !has_generators {
            passes::clear_vacant_slots(&mut self.b);
        }
        if cx.options.escape_analysis {
            self.pass("concatenate", |b| passes::join_concatenations(cx, b)).await;
            report.allocations =
                if has_generators { self.remove_generators().await } else { self.remove_allocations().await };
            if self.pass("arguments", |b| passes::read_arguments_in_place(cx, b)).await {
                self.pass("escape", neutral::remove_allocations).await;
            }
        }
        if has_chains && !self.pass("fuse", |b| passes::prove_arrays_unused(cx, b)).await {
            return None;
        }
        self.pass("unbox", |b| passes::unbox_phis(cx, b)).await;
        let has_bigints = passes::has_bigints(self.b.graph);
        if has_bigints {
            self.pass("unbox", |b| passes::unbox_bigint_phis(cx, b)).await;
        }
        self.simplify().await;

        let has_vector_loop = passes::has_loop(self.b.graph) && self.optimize_loops().await;
        if has_bigints {
            self.make_bigints().await;
        }
        let lowered = self.pass("lower", |b| lower::lower(cx, b, request)).await;
        Some((report, lowered, has_vector_loop))
    }

    /// The passes that need the heap: the function's own graph, its callees, and the generic forms of what is left.
    async fn build(&mut self) -> Report {
        let cx = self.cx;
        let root = self.request.cell;
        let context = program::build_root(cx, &mut self.b, self.request).await;
        self.check("build").await;

        let mut policy = Heuristic::new(cx.options.inlining, cx.options.budgets);
        let mut inliner =
            Inliner::new(cx, &mut policy, Value::from(root.family()).into(), program::realm_word(root), context);
        for turn in 0..INLINING_TURNS {
            let inlined_before = inliner.inlined_count();
            while inliner.round(&mut self.b) {
                cx.heap.pause_if_due().await;
            }
            self.check("inline").await;
            if self.request.is_lean || (turn > 0 && inliner.inlined_count() == inlined_before) {
                break;
            }
            self.simplify().await;
            cx.heap.borrow().await;
        }
        let calls = inliner.decisions(self.b.graph);
        let megamorphic = passes::settle_generic_operations(cx, &mut self.b).await;
        self.pass("settle", neutral::clean_up).await;
        let is_provisional = self.request.is_lean && calls.iter().any(is_worth_another_try);
        Report { calls, megamorphic, choices: cx.choices.take(), is_provisional, ..Report::default() }
    }

    /// Removes allocations after it has filled the generators' slots. A decoy that had to be made would cost more than
    /// all of them save, so then it starts again without.
    async fn remove_generators(&mut self) -> neutral::EscapeReport {
        let unfilled = self.b.graph.clone();
        let decoys = self.pass("fill", |b| passes::fill_vacant_slots(b, true)).await;
        let mut report = self.remove_allocations().await;
        if decoys.have_failed(&report) {
            *self.b.graph = unfilled;
            self.pass("fill", |b| passes::fill_vacant_slots(b, false)).await;
            report = self.remove_allocations().await;
        }
        self.pass("phis", passes::fold_idle_phis).await;
        report
    }

    /// Removing some objects can decide the branches on which others escape, so those get a second try.
    async fn remove_allocations(&mut self) -> neutral::EscapeReport {
        let mut report = self.pass("escape", neutral::remove_allocations).await;
        if report.removed.is_empty() || self.request.is_lean {
            return report;
        }
        let changed = self.simplify().await;
        if changed && !report.kept.is_empty() {
            let again = self.pass("escape", neutral::remove_allocations).await;
            report.removed.extend(again.removed);
            report.kept = again.kept;
        }
        report
    }

    /// Returns whether a vectorizer could help one of them.
    async fn optimize_loops(&mut self) -> bool {
        let cx = self.cx;
        self.pass("hoist", neutral::hoist_invariants).await;
        if self.pass("widen", passes::widen_before_loops).await {
            self.pass("hoist", neutral::hoist_invariants).await;
        }
        self.pass("redundancy", neutral::eliminate_redundancy).await;
        let bounded = self.pass("predicate", neutral::predicate_loops).await;
        // Fuel is spent at the polls.
        !cx.options.spends_fuel && self.pass("polls", |b| passes::remove_polls(cx, b, &bounded)).await
    }

    async fn make_bigints(&mut self) {
        let cx = self.cx;
        self.pass("bigints", passes::place_bigints).await;
        if cx.options.escape_analysis {
            self.pass("escape", neutral::remove_allocations).await;
        }
        self.pass("bigints", |b| passes::expand_bigints(cx, b)).await;
    }

    /// Returns whether anything changed.
    async fn simplify(&mut self) -> bool {
        let forwarded = self.eliminate_redundancy().await;
        if self.request.is_lean {
            return forwarded;
        }
        let duplicated = self.pass("duplicate", neutral::duplicate_tails).await;
        if duplicated {
            self.eliminate_redundancy().await;
        }
        forwarded || duplicated
    }

    /// A forwarded load can show a constant whose fields only the heap has. That is rare, and takes another slice.
    async fn eliminate_redundancy(&mut self) -> bool {
        let mut changed = self.pass("redundancy", neutral::eliminate_redundancy).await;
        for _ in 0..ANSWERING_TURNS {
            if !self.cx.has_questions.take() {
                break;
            }
            let graph = &mut *self.b.graph;
            let may_fold = |&node: &_| {
                matches!(graph.op(node), Op::Load(_) | Op::Custom(..))
                    && graph.inputs(node).first().is_some_and(|&input| graph.constant(input).is_some())
            };
            for node in graph.nodes().filter(may_fold).collect::<Vec<_>>() {
                graph.revisit(node);
            }
            self.cx.heap.borrow().await;
            reduce(&mut self.b);
            changed |= self.pass("redundancy", neutral::eliminate_redundancy).await;
        }
        changed
    }

    /// Runs a pass that needs no heap.
    async fn pass<T>(&mut self, name: &'static str, run: impl FnOnce(&mut Builder) -> T) -> T {
        self.cx.give_heap_back().await;
        let result = run(&mut self.b);
        self.check(name).await;
        result
    }

    /// Verifies the graph that a pass has left, and shows it to those who ask.
    async fn check(&mut self, name: &'static str) {
        let cx = self.cx;
        let graph = &*self.b.graph;
        if cx.options.verify
            && let Err(error) = verify(graph)
        {
            cx.heap.borrow().await;
            panic!("the graph of {} is broken after `{name}`: {error}", naming::function(self.request.cell));
        }
        log::debug!(target: name, "{} nodes", graph.nodes().count());
        if self.request.is_observed || log::log_enabled!(target: name, log::Level::Trace) {
            let had_heap = cx.heap.is_needed();
            cx.heap.borrow().await;
            let describe = |node| naming::describe(cx, graph, node);
            let printer = Printer::new(graph, &describe);
            log::trace!(target: name, "\n{}", printer.text());
            cx.heap.show(name, &printer);
            if !had_heap {
                cx.heap.give_back().await;
            }
        }
    }
}
