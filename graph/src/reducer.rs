//! The reducer driver: applies local rewrites until none is left.

use crate::{Builder, Graph, NodeId, Op, Traits, reducers, typer};

/// What a reducer found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    /// Nothing.
    Unchanged,
    /// The node can go, and this is its value: [`Graph::NOTHING`] if it has none.
    Replace(NodeId),
    /// The node always takes its exit.
    AlwaysExits,
}

impl From<Option<NodeId>> for Reduction {
    fn from(value: Option<NodeId>) -> Self {
        value.map_or(Self::Unchanged, Self::Replace)
    }
}

/// One family of local rewrites. It adds nodes through the builder and edits nothing itself.
pub trait Reducer {
    /// For tracing.
    fn name(&self) -> &'static str;

    /// Looks at one node. For a fixed node the builder stands just before it.
    fn reduce(&self, builder: &mut Builder, node: NodeId) -> Reduction;
}

impl Reduction {
    /// The first finding of `reducers`.
    #[inline]
    pub fn first_of(reducers: &[&dyn Reducer], builder: &mut Builder, node: NodeId) -> Self {
        for reducer in reducers {
            let reduction = reducer.reduce(builder, node);
            if reduction != Self::Unchanged {
                let op = builder.graph.op(node);
                log::trace!(target: "reduce", "{}: {node} {op:?} -> {reduction:?}", reducer.name());
                return reduction;
            }
        }
        Self::Unchanged
    }
}

pub(crate) fn reduce_node(builder: &mut Builder, node: NodeId) -> Reduction {
    if builder.graph.inputs(node).is_empty() || builder.graph.has(node, Traits::STATE) {
        return Reduction::Unchanged;
    }
    let built_in = reducers::built_in(builder.graph.op(node));
    match Reduction::first_of(built_in, builder, node) {
        Reduction::Unchanged => builder.language.reduce(builder, node),
        found => found,
    }
}

/// Ranges can narrow a little at a time along a chain of phis, in as many waves as the chain is long. So after this many
/// visits for each node of the graph, a node's users are no longer told of its better type. Theirs stay true.
const VISITS_PER_NODE: usize = 2;
/// A small graph always has time to settle.
const MIN_VISITS: usize = 20_000;

/// Reduces every node whose inputs have changed, and those that this changes in turn.
pub fn reduce(builder: &mut Builder) {
    let mut batch = Vec::new();
    let mut visits_left = MIN_VISITS.max(VISITS_PER_NODE * builder.graph.id_count());
    while !builder.graph.touched.is_empty() {
        std::mem::swap(&mut batch, &mut builder.graph.touched);
        batch.sort_unstable();
        for node in batch.drain(..) {
            builder.graph.clear_touched(node);
            visits_left = visits_left.saturating_sub(1);
            visit(builder, node, visits_left > 0);
        }
    }
}

fn visit(builder: &mut Builder, node: NodeId, passes_type_on: bool) {
    let graph = &mut *builder.graph;
    // Only unused nodes can have a dead input, and only unfinished ones lack a place.
    if graph.is_dead(node) || graph.inputs(node).iter().any(|&input| graph.is_dead(input)) {
        return;
    }
    match graph.op(node) {
        Op::Merge | Op::Loop => return graph.collapse_if_single(node),
        Op::Branch(_) => return simplify_branch(graph, node),
        Op::Switch => return graph.fold_switch(node),
        _ if graph.has(node, Traits::FIXED) && graph.previous(node).is_none() => return,
        _ if graph.has(node, Traits::STATE) => return renumber(graph, node, false),
        _ => {}
    }
    let retyped = typer::retype(graph, builder.language, node);
    match builder.before(node, |builder| reduce_node(builder, node)) {
        Reduction::Replace(value) if value != node => builder.graph.replace(node, value),
        Reduction::AlwaysExits => builder.graph.always_exit(node),
        _ => renumber(builder.graph, node, retyped && passes_type_on),
    }
}

fn renumber(graph: &mut Graph, node: NodeId, retyped: bool) {
    let mut changed = retyped;
    if graph.floats(node) {
        let digest = graph.digest(node);
        match graph.find_equal(digest, graph.op(node), graph.rep(node), graph.inputs(node)) {
            Some(equal) if equal != node => return graph.replace(node, equal),
            Some(_) => {}
            None => {
                graph.number(digest, node);
                // Patterns look through their inputs, so users may match now.
                changed |= !graph.has(node, Traits::STATE);
            }
        }
    }
    if changed {
        for index in 0..graph.uses(node).len() {
            let user = graph.uses(node)[index];
            // A state has no type, and no reducer looks through it.
            if !graph.has(user, Traits::STATE) {
                graph.touch(user);
            }
        }
    }
}

fn simplify_branch(graph: &mut Graph, branch: NodeId) {
    let condition = graph.input(branch, 0);
    match (*graph.op(condition), *graph.op(branch)) {
        (Op::Constant(bits), _) => graph.decide(branch, bits != 0),
        (Op::Not, Op::Branch(hint)) => {
            graph.set_input(branch, 0, graph.input(condition, 0));
            let [if_true, if_false] = graph.sides(branch);
            graph.set_op(branch, Op::Branch(hint.reversed()));
            graph.set_sides(branch, [if_false, if_true]);
            for (successor, op) in [if_false, if_true].into_iter().flatten().zip([Op::IfTrue, Op::IfFalse]) {
                graph.set_op(successor, op);
            }
        }
        _ => {}
    }
}
