//! Proves that the callbacks of each fused chain cannot notice it, and sends its exits to the start of the chain.
//!
//! ```text
//! a.filter(f).map(g).reduce(h, 0)    =>    for (x of a) if (f(x)) total = h(total, g(x))
//! ```
//!
//! The builder makes that loop on trust, between two marks. Once the callbacks are inlined, all that lies between the
//! marks must leave no trace: it stores only into what it has made itself, and nothing in it throws. So the callbacks'
//! order cannot be seen, and each guard can exit to the state before the first call, from which the interpreter runs the
//! chain as it is written. A step that breaks the rule is refused, and the function is built again.
//!
//! Each step but the first must also be sure to end. It runs before the first has seen the later elements, on which that
//! may throw.

use fanjet_bytecode::Op as Instruction;
use fanjet_graph::{Builder, Graph, NodeId, Op, Operator, Origin, Regions, Rep, Traits, passes};
use fanjet_runtime::{ArrayMethod, Intrinsic};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::choices::Unfused;
use crate::compilation::Compilation;
use crate::speculation::Evidence;
use crate::values::JsGraph;
use crate::{fields, natives, types};

/// `(state)` Starts the chain whose number is its parameter.
pub static CHAIN_START: Operator = Operator::fixed("ChainStart", Rep::None, Traits::EXITS, Regions::NONE);
/// Ends that chain.
pub static CHAIN_END: Operator = Operator::fixed("ChainEnd", Rep::None, Traits::FIXED, Regions::NONE);
/// Stands for an array that a fused chain does not make. Its parameter is an index in [`Chains::readers`].
pub static UNMADE_ARRAY: Operator = Operator::pure("UnmadeArray", Rep::Tagged).giving(types::UNCALLABLE);

/// A function is built this often with fused chains, and then without any.
const MAX_TRIES: usize = 3;

/// The chains of one try at building a function.
#[derive(Default)]
pub struct Chains {
    /// The steps of each fused chain.
    pub fused: Vec<Vec<Origin>>,
    /// For each unmade array, the step that would be called on it.
    pub readers: Vec<Origin>,
    /// The steps that earlier tries have refused, by their site.
    refused: FxHashMap<Evidence, Unfused>,
    tries: usize,
}

impl Chains {
    /// What the next try starts with.
    pub fn for_next_try(self) -> Self {
        Self { refused: self.refused, tries: self.tries + 1, ..Self::default() }
    }

    /// What earlier tries have against the step at `site`.
    pub fn refusal(&self, site: Evidence) -> Option<Unfused> {
        let reason = self.refused.get(&site).copied();
        let is_given_up = self.tries >= MAX_TRIES;
        if is_given_up && reason.is_none_or(Unfused::allows_first_step) { Some(Unfused::TooManyTries) } else { reason }
    }
}

fn refuse(cx: &Compilation, step: Origin, reason: Unfused) {
    let refused = &mut cx.chains.borrow_mut().refused;
    // The stricter reason stays.
    if refused.get(&cx.site(step)).is_none_or(|earlier| earlier.allows_first_step()) {
        refused.insert(cx.site(step), reason);
    }
}

fn parameter_of(graph: &Graph, node: NodeId, operator: &'static Operator) -> Option<usize> {
    match *graph.op(node) {
        Op::Custom(own, parameter) if own == operator => Some(parameter as usize),
        _ => None,
    }
}

/// Returns whether every chain is free of effects. If not, the graph is of no use.
pub fn prove_chains(cx: &Compilation, b: &mut Builder) -> bool {
    let fused = cx.chains.borrow().fused.clone();
    let mut starts = vec![Vec::new(); fused.len()];
    for node in b.graph.nodes() {
        if let Some(number) = parameter_of(b.graph, node, &CHAIN_START) {
            starts[number].push(node);
        }
    }
    let mut proved = Vec::new();
    let mut all_hold = true;
    for (number, (steps, starts)) in fused.iter().zip(starts).enumerate() {
        let Some(&start) = starts.first() else { continue };
        let region = Region::after(b.graph, start, number);
        // Copies of the start have states of their own, none of which holds for the whole loop.
        let mut holds = starts.len() == 1;
        let mut is_blamed = false;
        for &node in &region.nodes {
            let step = || step_of(cx, steps, b.graph.origin(node));
            let reason = match region.breach(b.graph, node) {
                Some(reason) => reason,
                None if may_loop_forever(cx, b.graph, node) && step() != Some(steps[0]) => Unfused::Loops,
                None => continue,
            };
            holds = false;
            if let Some(step) = step() {
                refuse(cx, step, reason);
                is_blamed = true;
            }
        }
        if !holds && !is_blamed {
            refuse(cx, steps[0], Unfused::Copied);
        }
        all_hold &= holds;
        proved.push((start, region));
    }
    if !all_hold {
        return false;
    }
    for (start, region) in proved {
        let state = b.graph.state(start);
        for node in region.nodes {
            if b.graph.has(node, Traits::EXITS) {
                b.graph.set_input(node, b.graph.inputs(node).len() - 1, state);
            }
        }
        for mark in region.ends.into_iter().chain([start]) {
            b.graph.remove(mark);
        }
    }
    passes::clean_up(b);
    true
}

/// Returns whether nothing needs an unmade array, now that what need not exist has gone. If something does, the graph is
/// of no use.
pub fn prove_arrays_unused(cx: &Compilation, b: &mut Builder) -> bool {
    passes::clean_up(b);
    let mut are_unused = true;
    for node in b.graph.nodes() {
        if let Some(index) = parameter_of(b.graph, node, &UNMADE_ARRAY)
            && !b.graph.uses(node).is_empty()
        {
            let step = cx.chains.borrow().readers[index];
            refuse(cx, step, Unfused::TakesArray);
            are_unused = false;
        }
    }
    are_unused
}

/// The step whose arguments or callback the code at `origin` belongs to.
fn step_of(cx: &Compilation, steps: &[Origin], origin: Origin) -> Option<Origin> {
    let mut outwards = std::iter::successors(Some(origin), |origin| cx.unit(origin.inlining).call);
    let own = outwards.find(|origin| origin.inlining == steps[0].inlining && origin.position >= steps[0].position)?;
    steps.iter().copied().find(|step| step.position >= own.position)
}

/// Whether `node` starts a loop, other than that of a fused chain or of a method that can be a step.
fn may_loop_forever(cx: &Compilation, graph: &Graph, node: NodeId) -> bool {
    if *graph.op(node) != Op::Loop {
        return false;
    }
    let origin = graph.origin(node);
    let function = cx.unit(origin.inlining).function;
    let is_fused = matches!(function.code.ops[origin.position as usize], Instruction::CallMethod { .. });
    !is_fused && !matches!(function.intrinsic, Some(Intrinsic::Array(ArrayMethod::Traverse(_))))
}

/// The fixed nodes between the marks of one chain. If one of them can throw, also those that this leads to.
#[derive(Default)]
struct Region {
    nodes: Vec<NodeId>,
    members: FxHashSet<NodeId>,
    ends: Vec<NodeId>,
}

impl Region {
    fn after(graph: &Graph, start: NodeId, number: usize) -> Self {
        let mut region = Self::default();
        let mut pending: Vec<NodeId> = graph.successors(start).collect();
        while let Some(node) = pending.pop() {
            if !region.members.insert(node) {
                continue;
            }
            if parameter_of(graph, node, &CHAIN_END) == Some(number) {
                region.ends.push(node);
                continue;
            }
            region.nodes.push(node);
            pending.extend(graph.successors(node));
        }
        region
    }

    /// Why `node` could be noticed if it ran early, or ran and was then run again.
    fn breach(&self, graph: &Graph, node: NodeId) -> Option<Unfused> {
        match *graph.op(node) {
            Op::Store(_) | Op::StoreElement(_) => {
                (!self.has_made(graph, graph.input(node, 0))).then_some(Unfused::Writes)
            }
            Op::CallNative(operator) | Op::Custom(operator, _) if leaves_no_trace(operator) => None,
            Op::CallNative(_) | Op::Custom(..) | Op::Call(_) | Op::Construct(_) | Op::Return | Op::Unwind => {
                Some(Unfused::Calls)
            }
            _ => None,
        }
    }

    /// Whether `object` is always made in the region, or is the buffer of an object that is.
    ///
    /// No other step can see such an object before the step that has it is done with it: it passes only from one step
    /// to the next with its element, or stays in the total of the last. A closure is not counted, since two steps may
    /// share one.
    fn has_made(&self, graph: &Graph, object: NodeId) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![object];
        while let Some(node) = pending.pop() {
            if !seen.insert(node) {
                continue;
            }
            let is_new = matches!(graph.op(node), Op::Allocate(_))
                || graph.is_op(node, &natives::NEW_ELEMENTS)
                || graph.is_op(node, &natives::LARGER_ELEMENTS);
            match *graph.op(node) {
                _ if is_new && self.members.contains(&node) => {}
                // A phi outside could have what an earlier run of the chain has made.
                Op::Phi if self.members.contains(&graph.input(node, 0)) => pending.extend(&graph.inputs(node)[1..]),
                Op::Load(fields::ARRAY_ELEMENTS | fields::STORAGE) => pending.push(graph.input(node, 0)),
                // A number or the hole, on a path that a guard ends before the store.
                Op::Constant(_) if !graph.can_be(node, types::CELL) && graph.rep(node) == Rep::Tagged => {}
                _ => return false,
            }
        }
        true
    }
}

fn leaves_no_trace(operator: &'static Operator) -> bool {
    // A larger buffer matters only once it is stored, and nobody can tell a flat string from a rope.
    let unseen = [&natives::SPILL, &natives::LARGER_ELEMENTS, natives::operator(&natives::FLATTEN)];
    if unseen.contains(&operator) || [&CHAIN_START, &CHAIN_END].contains(&operator) {
        return true;
    }
    let only_reads = operator.traits.contains(Traits::REMOVABLE) || operator.traits.contains(Traits::EXITS);
    only_reads && !operator.traits.contains(Traits::THROWS) && operator.writes == Regions::NONE
}
