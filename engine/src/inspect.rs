//! Shows one function at each stage of the compiler, with the feedback that a run has left.

use std::fmt::Write;
use std::sync::{Arc, Mutex, PoisonError};

use fanjet_backend::{Form, Hints};
use fanjet_graph::Printer;
use fanjet_inliner::Target;
use fanjet_optimizer::{CodeStatus, EntryPoint, Failures, Held, Optimized, Progress, Request, Task, function_name};
use fanjet_runtime::{FeedbackCell, Root, Value, Vm};
use fanjet_typefeedback::{Answer, CallFrequency, CallTargets, Oracle, SlotFamily, Word};

use crate::Engine;
use crate::call::bare_call;
use crate::explain::feedback_note;
use crate::jit::{Backend, JitObserver, OptimizerOptions};
use crate::value::Owner;

/// How many runs of each callee give it the feedback of its path.
const SAMPLED_RUNS: u32 = 1_000;

/// What to show of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Its instructions.
    Bytecode,
    /// What each site has seen.
    Feedback,
    /// The verdict on each call, chain of array methods and `await`.
    Decisions,
    /// The graph as text, after the last run of the named pass, or else just before lowering.
    Graph(Option<String>),
    /// That graph for Graphviz.
    Dot(Option<String>),
    /// LLVM IR for any processor of this family. It needs the feature `llvm`.
    Llvm,
    /// Assembly for this processor: LLVM's, or without that Cranelift's.
    Assembly,
}

/// Finds the first function of one name that an engine calls. Of a generator function it takes the body, once that
/// has run.
#[derive(Clone)]
pub struct Inspector {
    name: String,
    engine: Arc<Owner>,
    found: Arc<Mutex<Option<Root>>>,
    samples_calls: bool,
}

impl JitObserver for Inspector {
    fn first_call(&mut self, vm: &mut Vm, cell: FeedbackCell) {
        if cell.builtin().is_none() && function_name(cell) == self.name {
            let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
            let earlier = found.as_ref().and_then(|root| FeedbackCell::from_value(vm.rooted(root)));
            if earlier.is_none_or(|earlier| cell.is_body_of(earlier)) {
                *found = Some(vm.root(cell.into()));
            }
            if self.samples_calls {
                cell.start_sampling(vm, SAMPLED_RUNS);
            }
        }
    }
}

impl Inspector {
    /// Watches `engine` for a function called `name`. An anonymous one is called `<anonymous LINE:COLUMN>`.
    pub fn new(engine: &mut Engine, name: &str) -> Self {
        let samples_calls = engine.jit.options().uses_calling_contexts();
        let inspector = Self { name: name.into(), engine: engine.owner(), found: Arc::default(), samples_calls };
        engine.set_jit_observer(inspector.clone());
        inspector
    }

    /// The function at `stage`, or what stands in the way.
    pub fn show(&self, engine: &mut Engine, stage: &Stage) -> Result<String, String> {
        if !Arc::ptr_eq(&self.engine, &engine.owner()) {
            return Err("The inspector watches another engine".into());
        }
        let options = engine.jit.options().optimizer;
        let found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let show = |vm: &mut Vm| {
            let cell = found.as_ref().and_then(|root| FeedbackCell::from_value(vm.rooted(root)));
            Ok(cell
                .ok_or_else(|| format!("No function named `{}` was called", self.name))
                .and_then(|cell| show(vm, cell, options, stage)))
        };
        bare_call(&mut engine.vm, show).unwrap_or_else(|error| Err(error.to_string()))
    }
}

fn show(vm: &mut Vm, cell: FeedbackCell, options: OptimizerOptions, stage: &Stage) -> Result<String, String> {
    let code = cell.code().ok_or("The function has no bytecode")?;
    match (stage, code.not_optimizable) {
        (Stage::Bytecode, _) => return Ok(code.to_string()),
        (Stage::Feedback, _) => return Ok(feedback(vm, cell)),
        (_, Some(reason)) => return Err(format!("The function stays in the interpreter, because {reason}")),
        _ => {}
    }
    let mut printed = None;
    let observer = &mut |pass: &'static str, graph: &Printer| match stage {
        Stage::Graph(after) | Stage::Dot(after) if after.as_ref().map_or(pass != "lower", |after| after == pass) => {
            printed = Some(if matches!(stage, Stage::Dot(_)) { graph.dot() } else { graph.text() });
        }
        _ => {}
    };
    let status = CodeStatus::default();
    let task = Task::new(Request {
        cell,
        entry: EntryPoint::Call,
        options,
        failures: Failures::default(),
        status_address: status.address(),
        is_lean: false,
        is_observed: true,
    });
    let optimized = match task.run_to_end(vm, &mut Held::default(), Some(observer)) {
        Progress::Finished(optimized) => optimized,
        Progress::Failed(error) => return Err(error),
        Progress::Unfinished(_) | Progress::Outdated => unreachable!("no script has run meanwhile"),
    };
    let (backend, form) = match stage {
        Stage::Decisions => return Ok(decisions(vm, &optimized)),
        Stage::Llvm => ("llvm".parse::<Backend>().map_err(|missing| missing.to_string())?, Form::Ir),
        Stage::Assembly => (Backend::TOP_TIER, Form::Assembly),
        _ => return printed.ok_or_else(|| "No pass of that name ran".into()),
    };
    let hints = Hints { vectorize: optimized.has_vector_loop };
    backend.generator().text(&optimized.graph, hints, form).map_err(|error| error.to_string())
}

/// The name of the function or feedback cell that is a word of the feedback being printed.
fn name(word: Word) -> String {
    // SAFETY: `feedback` forbids collection while it reads the vector.
    let value = unsafe { Value::from_bits(word.0) };
    let cell = value.as_function().map(|function| function.cell()).or_else(|| FeedbackCell::from_value(value));
    cell.map(function_name).unwrap_or_default()
}

fn feedback(vm: &mut Vm, cell: FeedbackCell) -> String {
    let Some(code) = cell.code() else { return String::new() };
    let vector = cell.ensure_linked(vm).vector.clone();
    let _guard = vm.forbid_collection();
    let oracle = Oracle::new(&code.sites, &vector);
    let mut text = format!("{}: {} invocations\n", function_name(cell), oracle.invocations());
    for site in code.sites.sites() {
        let names = |words: &[Word]| words.iter().copied().map(name).collect::<Vec<_>>().join(", ");
        let seen = match site.kind.family() {
            SlotFamily::Operand => oracle.operand_types(site.id).seen().map(|seen| {
                let [left, right, result] = [seen.left, seen.right, seen.result]
                    .map(|types| types.iter_names().map(|(name, _)| name).collect::<Vec<_>>().join("|"));
                format!("({left}, {right}) -> {result}").to_lowercase()
            }),
            SlotFamily::Call => oracle.call_targets(site.id).seen().map(|targets| {
                let frequency = oracle.call_frequency(site.id, CallFrequency::ONCE);
                match targets {
                    CallTargets::Closures(closures) => format!("frequency {frequency}, calls {}", names(&closures)),
                    CallTargets::Cells(cells) => format!("frequency {frequency}, calls closures of {}", names(&cells)),
                    CallTargets::Megamorphic => format!("frequency {frequency}, megamorphic"),
                }
            }),
            SlotFamily::Property => matches!(oracle.keys(site.id), Answer::Seen(_)).then(|| {
                let slot = &vector.properties[site.slot.index()];
                let notes = slot
                    .observed
                    .iter_names()
                    .skip(1)
                    .map(|(note, _)| format!(", {}", note.replace('_', " ")))
                    .collect::<String>();
                format!("{:?}{notes}", slot.state()).to_lowercase()
            }),
            SlotFamily::Word => oracle.word(site.id).seen().map(name),
        };
        _ = writeln!(text, "{} {:?}: {}", site.id, site.kind, seen.as_deref().unwrap_or("never ran"));
    }
    text
}

fn decisions(vm: &Vm, optimized: &Optimized) -> String {
    let mut text = String::new();
    for call in &optimized.report.calls {
        let caller = optimized.tables.inlined[call.origin.inlining as usize].cell;
        let place = caller.code().map(|code| code.line_column(call.origin.position).to_string()).unwrap_or_default();
        let target = |target: &Target| match *target {
            Target::Function(function) => name(function),
            Target::ClosureOf(cell) => format!("a closure of {}", name(cell)),
        };
        let targets =
            Some(call.targets.iter().map(target).collect::<Vec<_>>().join(" or ")).filter(|names| !names.is_empty());
        let caller = function_name(caller);
        let targets = targets.as_deref().unwrap_or("?");
        let note = feedback_note(vm, optimized, call);
        _ = writeln!(text, "{caller} at {place} calls {targets}, frequency {}: {}{note}", call.frequency, call.verdict);
    }
    for choice in &optimized.report.choices {
        let cell = optimized.tables.inlined[choice.origin.inlining as usize].cell;
        let place = cell.code().map(|code| code.line_column(choice.origin.position).to_string()).unwrap_or_default();
        _ = writeln!(text, "{} at {place}: {}", function_name(cell), choice.chosen);
    }
    text
}
