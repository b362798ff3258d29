//! The reducer driver: applies local rewrites until none is left.

use fixedbitset::FixedBitSet;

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
    if builder.graph.inputs(node).is_empty() || builder.graph.op(node).is(Traits::STATE) {
        return Reduction::Unchanged;
    }
    match Reduction::first_of(reducers::BUILT_IN, builder, node) {
        Reduction::Unchanged => builder.language.reduce(builder, node),
        found => found,
    }
}

/// Reduces every node whose inputs have changed, and those that this changes in turn.
pub fn reduce(builder: &mut Builder) {
    let mut queued = FixedBitSet::new();
    while !builder.graph.touched.is_empty() {
        let mut batch = std::mem::take(&mut builder.graph.touched);
        queued.clear();
        queued.grow(builder.graph.id_count());
        batch.retain(|node| !queued.put(node.index()));
        batch.sort_unstable();
        for node in batch {
            visit(builder, node);
        }
    }
}

fn visit(builder: &mut Builder, node: NodeId) {
    let graph = &mut *builder.graph;
    let op = *graph.op(node);
    // Only unused nodes can have a dead input, and only unfinished ones lack a place.
    if op == Op::Dead || graph.inputs(node).iter().any(|&input| graph.is_dead(input)) {
        return;
    }
    match op {
        Op::Merge | Op::Loop => return graph.collapse_if_single(node),
        Op::Branch(_) => return simplify_branch(graph, node),
        Op::Switch => return graph.fold_switch(node),
        _ if op.is(Traits::FIXED) && graph.previous(node).is_none() => return,
        _ => {}
    }
    let retyped = typer::retype(graph, builder.language, node);
    match builder.before(node, |builder| reduce_node(builder, node)) {
        Reduction::Replace(value) if value != node => builder.graph.replace(node, value),
        Reduction::AlwaysExits => builder.graph.always_exit(node),
        _ => renumber(builder.graph, node, retyped),
    }
}

fn renumber(graph: &mut Graph, node: NodeId, retyped: bool) {
    let op = *graph.op(node);
    let mut changed = retyped;
    if op.floats() {
        match graph.find_equal(&op, graph.rep(node), graph.inputs(node)) {
            Some(equal) if equal != node => return graph.replace(node, equal),
            Some(_) => {}
            None => {
                graph.number(node);
                // Patterns look through their inputs, so users may match now.
                changed |= !op.is(Traits::STATE);
            }
        }
    }
    if changed {
        let users = graph.nodes[node.index()].uses.clone();
        graph.touched.extend(users);
    }
}

fn simplify_branch(graph: &mut Graph, branch: NodeId) {
    let condition = graph.input(branch, 0);
    match (*graph.op(condition), *graph.op(branch)) {
        (Op::Constant(bits), _) => graph.decide(branch, bits != 0),
        (Op::Not, Op::Branch(hint)) => {
            graph.set_input(branch, 0, graph.input(condition, 0));
            let node = &mut graph.nodes[branch.index()];
            node.op = Op::Branch(hint.reversed());
            node.next.reverse();
            for (successor, op) in node.next.into_iter().flatten().zip([Op::IfTrue, Op::IfFalse]) {
                graph.nodes[successor.index()].op = op;
            }
        }
        _ => {}
    }
}
