//! Joins the steps of `a + b + c`, or of a template literal, into one concatenation.
//!
//! ```text
//! ab = Concatenation a, b          ab = Allocate rope a, b
//! Guard ..., state(ab)       =>    Guard ..., state(ab)
//! Concatenation ab, c              Concatenation a, b, c
//! ```
//!
//! The exits between the steps still need the partial results. Those become plain ropes that nothing else uses, so
//! escape analysis, which must follow, leaves them to the exits.

use fanjet_graph::{Builder, Cfg, Graph, NodeId, Traits, passes};
use rustc_hash::FxHashSet;

use crate::compilation::Compilation;
use crate::strings::{CONCATENATION, rope};
use crate::values::JsGraph;

/// All the pieces of one concatenation are alive at once.
const MAX_PIECES: usize = 24;

pub fn join_concatenations(cx: &Compilation, b: &mut Builder) {
    let graph = &*b.graph;
    let has_step = |node| graph.inputs(node).iter().any(|&input| graph.is_op(input, &CONCATENATION));
    if !graph.nodes().any(|node| graph.is_op(node, &CONCATENATION) && has_step(node)) {
        return;
    }
    let cfg = graph.cfg();
    let mut steps = FxHashSet::default();
    let mut joined = Vec::new();
    // Users come first, so each whole takes its steps before they could be wholes themselves.
    for block in cfg.ids().rev() {
        for node in cfg.fixed_nodes(graph, block).into_iter().rev() {
            if graph.is_op(node, &CONCATENATION) && !steps.contains(&node) {
                joined.push((node, take_steps(graph, &cfg, node, &mut steps)));
            }
        }
    }
    // Oldest last: replacing a whole must not leave its old node among the pieces of another.
    for (whole, pieces) in joined.into_iter().filter(|(_, pieces)| pieces.len() > 2) {
        let inputs = [&[b.graph.input(whole, 0)], &pieces[..]].concat();
        let all = b.before(whole, |b| b.custom(&CONCATENATION, 0, &inputs));
        b.graph.replace(whole, all);
    }
    let mut steps: Vec<NodeId> = steps.into_iter().collect();
    steps.sort_unstable();
    for step in steps {
        let &[length, left, right] = b.graph.inputs(step) else { unreachable!("a step has two pieces") };
        let partial = b.before(step, |b| rope(cx, b, length, left, right));
        b.graph.replace(step, partial);
    }
    passes::clean_up(b);
}

/// The pieces of `whole`, with each partial result that only it uses opened up and added to `steps`.
fn take_steps(graph: &Graph, cfg: &Cfg, whole: NodeId, steps: &mut FxHashSet<NodeId>) -> Vec<NodeId> {
    let loop_of = |node| cfg.block_of(node).map(|block| cfg[block].loop_header);
    let is_step = |node| {
        graph.is_op(node, &CONCATENATION)
            && loop_of(node) == loop_of(whole)
            && graph.uses(node).iter().filter(|&&user| !graph.has(user, Traits::STATE)).count() == 1
    };
    let mut pieces = graph.inputs(whole)[1..].to_vec();
    let mut index = 0;
    while let Some(&piece) = pieces.get(index) {
        if pieces.len() < MAX_PIECES && is_step(piece) && steps.insert(piece) {
            pieces.splice(index..=index, graph.inputs(piece)[1..].iter().copied());
        } else {
            index += 1;
        }
    }
    pieces
}
