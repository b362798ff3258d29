//! Takes one random graph through the passes and the back ends.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fanjet_graph::{Builder, Graph, NodeId, Op, Printer, verify};
use fastrand::Rng;

use crate::generator::{self, Calls};
use crate::language::{self, Toy};
use crate::world::inputs::PARAMETERS;
use crate::world::{End, Run, World};
use crate::{Pass, interpreter};

/// How many different inputs each graph is run on.
const RUNS: u64 = 6;

/// A step that changed what a graph does, or broke it.
#[derive(Debug)]
pub struct Finding {
    pub seed: u64,
    pub step: String,
    pub problem: String,
    /// The last graph that was right.
    pub before: String,
    /// Empty if it cannot be printed.
    pub after: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, step, problem, before, after } = self;
        write!(f, "before:\n{before}\nafter:\n{after}\nseed {seed}, {step}: {problem}")
    }
}

/// How often each thing happened, which shows that the graphs reach it.
#[derive(Debug, Default)]
pub struct Tally(pub BTreeMap<String, u64>);

impl Tally {
    fn count(&mut self, what: impl Into<String>) {
        *self.0.entry(what.into()).or_default() += 1;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(what, count)| writeln!(f, "{count:>9} {what}"))
    }
}

/// Checks the graph of `seed`, and with `native` also its code.
pub fn check(seed: u64, native: bool, world: &mut World, tally: &mut Tally) -> Result<(), Finding> {
    let toy = world.toy;
    let mut trial = Trial { seed, world, tally, expected: Vec::new(), step: "building".into(), last_good: None };
    let mut graph = Graph::new(&PARAMETERS);
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        trial.run_original(&toy)?;
        optimize(seed, &toy, &mut graph, &mut trial)?;
        if native { trial.run_natively(&graph) } else { Ok(()) }
    }));
    let problem = match outcome {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(problem)) => problem,
        Err(_) => "it panicked".into(),
    };
    let before = trial.last_good.as_ref().map(text).unwrap_or_default();
    Err(Finding { seed, step: trial.step, problem, before, after: text(&graph) })
}

/// The graph of `seed` after all its passes, with no check.
pub fn optimized_graph(seed: u64, toy: &Toy) -> Graph {
    struct Unchecked;
    impl Watcher for Unchecked {}
    let mut graph = Graph::new(&PARAMETERS);
    optimize(seed, toy, &mut graph, &mut Unchecked).expect("only a watcher finds anything wrong");
    graph
}

fn text(graph: &Graph) -> String {
    if verify(graph).is_ok() { Printer::new(graph, &|_| None).text() } else { String::new() }
}

/// Sees each step.
trait Watcher {
    fn before(&mut self, _step: &str) {}

    fn after(&mut self, _graph: &Graph) -> Result<(), String> {
        Ok(())
    }
}

fn optimize(seed: u64, toy: &Toy, graph: &mut Graph, watcher: &mut dyn Watcher) -> Result<(), String> {
    let mut rng = Rng::with_seed(!seed);
    // Some folds then happen as nodes are added, and others in a finished graph.
    let start = if rng.bool() { Builder::new } else { Builder::verbatim };
    watcher.before("building");
    generator::function(&mut start(graph, toy), toy, seed, Calls::AsNodes);
    watcher.after(graph)?;

    let builder = &mut Builder::new(graph, toy);
    let run = |pass: Pass, builder: &mut Builder, watcher: &mut dyn Watcher| {
        watcher.before(&format!("{pass:?}"));
        pass.run(builder);
        watcher.after(builder.graph)
    };
    run(Pass::Reduce, builder, watcher)?;
    while let Some(call) = rng.choice(calls(builder.graph)) {
        watcher.before("inlining");
        generator::inline(builder, toy, call);
        watcher.after(builder.graph)?;
        run(Pass::Reduce, builder, watcher)?;
        if rng.u8(..4) == 0 {
            run(if rng.bool() { Pass::Redundancy } else { Pass::Duplicate }, builder, watcher)?;
        }
    }
    for pass in passes(&mut rng) {
        run(pass, builder, watcher)?;
    }
    Ok(())
}

/// The order that a client would use, or any other.
fn passes(rng: &mut Rng) -> Vec<Pass> {
    use Pass::{DropProofs, Duplicate, Escape, Hoist, Predicate, Redundancy, Switches};
    let mut passes = vec![Redundancy, Duplicate, Redundancy, Escape, Redundancy, Escape, Hoist, Redundancy, Predicate];
    if rng.bool() {
        passes.extend([Duplicate, Hoist, Switches]);
        rng.shuffle(&mut passes);
        passes.truncate(rng.usize(3..9));
    }
    passes.extend([DropProofs, Switches]);
    passes
}

fn calls(graph: &Graph) -> Vec<NodeId> {
    graph.nodes().filter(|&node| matches!(graph.op(node), Op::Call(_))).collect()
}

struct Trial<'a> {
    seed: u64,
    world: &'a mut World,
    tally: &'a mut Tally,
    /// The runs of the graph as it was written, by the seed of their inputs.
    expected: Vec<(u64, Run)>,
    step: String,
    last_good: Option<Graph>,
}

impl Trial<'_> {
    fn run_original(&mut self, toy: &Toy) -> Result<(), String> {
        let mut graph = Graph::new(&PARAMETERS);
        generator::function(&mut Builder::verbatim(&mut graph, toy), toy, self.seed, Calls::InPlace);
        verify(&graph).map_err(|error| error.to_string())?;
        let graph = self.last_good.insert(graph);
        self.tally.count("graphs");
        for inputs in (0..RUNS).map(|run| self.seed.wrapping_mul(RUNS).wrapping_add(run)) {
            let run =
                interpreter::run(graph, self.world, inputs).map_err(|trap| format!("the original traps at {trap}"))?;
            self.tally.count(match run.end {
                End::Returned(_) => "runs returned",
                End::Threw(_) => "runs threw",
                End::Exited(..) => "runs exited",
            });
            self.expected.push((inputs, run));
        }
        Ok(())
    }

    fn compare(&mut self, mut run: impl FnMut(&mut World, u64) -> Result<Run, String>) -> Result<(), String> {
        for (inputs, expected) in &self.expected {
            let found = run(self.world, *inputs).map_err(|trap| format!("with inputs {inputs}, it traps at {trap}"))?;
            if !found.is_allowed_by(expected) {
                return Err(format!(
                    "with inputs {inputs}, it ends with {:?} after the calls {:x?}, and not with {:?} after {:x?}",
                    found.end, found.calls, expected.end, expected.calls
                ));
            }
            if matches!(found.end, End::Exited(speculation, _) if language::is_hoisted(speculation)) {
                self.tally.count("exits before a loop");
            }
        }
        Ok(())
    }

    #[cfg(feature = "native")]
    fn run_natively(&mut self, graph: &Graph) -> Result<(), String> {
        use crate::native;
        self.step = "lowering".into();
        let lowered = native::lower(graph.clone(), &self.world.toy);
        verify(&lowered).map_err(|error| error.to_string())?;
        let hints = fanjet_backend::Hints { vectorize: self.seed.is_multiple_of(4) };
        if lowered.nodes().any(|node| *lowered.op(node) == Op::Switch) {
            self.tally.count("compiled graphs with a switch");
        }
        for backend in native::BACKENDS {
            self.step = format!("{} with {hints:?}", backend.name());
            let code = native::Code::new(&lowered, backend, hints)?;
            self.compare(|world, inputs| Ok(code.run(world, inputs)))?;
            self.tally.count("compilations");
        }
        Ok(())
    }

    #[cfg(not(feature = "native"))]
    fn run_natively(&mut self, _: &Graph) -> Result<(), String> {
        Err("this build has no back ends".into())
    }
}

impl Watcher for Trial<'_> {
    fn before(&mut self, step: &str) {
        self.step = step.into();
    }

    fn after(&mut self, graph: &Graph) -> Result<(), String> {
        verify(graph).map_err(|error| error.to_string())?;
        let edges = |graph: &Graph| -> Vec<_> {
            graph.nodes().map(|node| (node, graph.inputs(node).to_vec(), graph.next(node))).collect()
        };
        let has_changed = self.last_good.as_ref().is_none_or(|last| edges(last) != edges(graph));
        if has_changed {
            self.tally.count(format!("changes by {}", self.step));
        }
        // A call has no meaning until it is inlined.
        if has_changed && calls(graph).is_empty() {
            self.compare(|world, inputs| interpreter::run(graph, world, inputs))?;
        }
        self.last_good = Some(graph.clone());
        Ok(())
    }
}
