//! Checks the invariants that every pass keeps, and relies on:
//!
//! Control
//! - The chain of fixed nodes is linked both ways, and every block has one start and one end.
//! - Every fixed node can be reached, so a dead path leaves no orphan and no merge has an edge from one.
//! - A `Catch` directly follows a node that can throw. A phi has one value for each predecessor.
//! - A `Switch` leads to different `Case`s that are close enough together for a table, and then to one `Default`.
//! - Control flow is reducible, and the only edges that go back are the second ones of `Loop`s.
//! - The blocks that the graph remembers are those that it has.
//!
//! Values
//! - No needed node has a dead input, and each input lists its user.
//! - Operands have the number and the representations that their operator, or the native function, takes.
//! - Every value is defined before each of its uses, on every path.
//! - Apart from a phi, a node's type claims no more than its operator and inputs imply, so equal nodes can be shared.
//! - A node that exits has a state, which describes each virtual object in it. States are inputs of nothing else.
//! - After dead code has been removed, and until the next edit, every node is needed.
//!
//! Memory
//! - A load's proof is a `Proof`, a constant, or a phi of those. As an input it comes first, so the load cannot move
//!   above its check. A proof's constants are of the field that its claim tests, and nothing else uses a proof.
//! - A lookup is fixed, writes nothing, and depends on its two operands and no parameter, so it can stand for a load.
//! - A borrowed pointer is only accessed, compared or passed to a native call. It is never merged or stored, so its
//!   owner is always the object of its load.

mod control;
mod operands;
mod safety;

use crate::{Graph, NodeId, Op, Schedule, typer};

/// A broken invariant, and the node that breaks it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{node} ({op}): {problem}")]
pub struct VerifyError {
    /// The place.
    pub node: NodeId,
    /// Its operator and inputs.
    pub op: String,
    /// What is wrong.
    pub problem: String,
}

impl VerifyError {
    fn new(graph: &Graph, node: NodeId, problem: impl Into<String>) -> Self {
        let inputs: Vec<String> = graph.inputs(node).iter().map(|&it| format!("{it}: {:?}", graph.rep(it))).collect();
        Self { node, op: format!("{:?} of [{}]", graph.op(node), inputs.join(", ")), problem: problem.into() }
    }
}

/// What is wrong with one node.
type Check = Result<(), &'static str>;

/// Checks a finished graph.
pub fn verify(graph: &Graph) -> Result<(), VerifyError> {
    // Each step can assume the ones before it. The scheduler needs the first two.
    let fixed = control::check_chain(graph)?;
    let needed = with_all_inputs(graph, fixed);
    let check_each = |check: fn(&Graph, NodeId) -> Check| {
        needed.iter().try_for_each(|&node| check(graph, node).map_err(|problem| VerifyError::new(graph, node, problem)))
    };
    check_each(operands::check_edges)?;
    check_each(operands::check_representations)?;
    if graph.cfg.get().is_some_and(|cfg| !cfg.is_current(graph)) {
        return Err(VerifyError::new(graph, Graph::START, "the blocks that the graph remembers are stale"));
    }
    check_dead_code(graph)?;
    let schedule = Schedule::new(graph);
    control::check_loops(graph, &schedule.cfg)?;
    check_order(graph, &schedule)?;
    check_each(operands::check_state)?;
    check_each(check_type)?;
    check_each(safety::check_proofs)?;
    check_each(safety::check_borrowed_pointers)
}

fn with_all_inputs(graph: &Graph, mut nodes: Vec<NodeId>) -> Vec<NodeId> {
    let mut seen = vec![false; graph.id_count()];
    for node in &nodes {
        seen[node.index()] = true;
    }
    let mut next = 0;
    while let Some(&node) = nodes.get(next) {
        next += 1;
        nodes.extend(graph.inputs(node).iter().filter(|input| !std::mem::replace(&mut seen[input.index()], true)));
    }
    nodes
}

fn check_dead_code(graph: &Graph) -> Result<(), VerifyError> {
    if !graph.is_swept() {
        return Ok(());
    }
    let mut is_needed = vec![false; graph.id_count()];
    for node in with_all_inputs(graph, graph.nodes().filter(|&node| graph.is_root(node)).collect()) {
        is_needed[node.index()] = true;
    }
    match graph.nodes().find(|&node| !is_needed[node.index()] && !graph.is_everywhere(node)) {
        Some(node) => Err(VerifyError::new(graph, node, "it has outlived the removal of dead code")),
        None => Ok(()),
    }
}

fn check_order(graph: &Graph, schedule: &Schedule) -> Result<(), VerifyError> {
    let cfg = &schedule.cfg;
    let mut places = vec![None; graph.id_count()];
    for block in cfg.ids() {
        for (index, node) in schedule.nodes(block).iter().enumerate() {
            places[node.index()] = Some((block, index));
        }
    }
    for block in cfg.ids() {
        for (index, &node) in schedule.nodes(block).iter().enumerate().skip(1) {
            for (position, &input) in graph.inputs(node).iter().enumerate() {
                let (used_in, used_at) = match graph.op(node) {
                    Op::Phi if position > 0 => (cfg[block].predecessors[position - 1], usize::MAX),
                    _ => (block, index),
                };
                let comes_first =
                    |(home, at)| if home == used_in { at < used_at } else { cfg.dominates(home, used_in) };
                let is_everywhere = matches!(graph.op(input), Op::Constant(_) | Op::Nothing);
                if !is_everywhere && !places[input.index()].is_some_and(comes_first) {
                    let problem = format!("its input {position} does not come before it");
                    return Err(VerifyError::new(graph, node, problem));
                }
            }
        }
    }
    Ok(())
}

fn check_type(graph: &Graph, node: NodeId) -> Check {
    match typer::implied(graph, node) {
        Some(implied) if !graph.ty(node).contains(implied) => Err("its type claims more than its inputs imply"),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::verify;
    use crate::passes::remove_dead_code;
    use crate::{BranchHint, Builder, Graph, NodeId, PlainLanguage, Rep};

    /// A graph with no dead code that returns one of two parameters, and the first of those.
    fn choice() -> (Graph, NodeId) {
        let mut graph = Graph::new(&[Rep::Bool, Rep::Word, Rep::Word]);
        let mut builder = Builder::new(&mut graph, &PlainLanguage);
        let [condition, first, second] = [0, 1, 2].map(|index| builder.parameter(index));
        let result = builder.choose(condition, BranchHint::None, |_| first, |_| second);
        builder.ret(result);
        remove_dead_code(&mut graph);
        verify(&graph).unwrap();
        (graph, first)
    }

    #[test]
    fn blocks_that_are_remembered_past_an_edit_are_found_out() {
        let (mut graph, _) = choice();
        let before = graph.cfg();
        graph.decide(before[Default::default()].end, true);
        verify(&graph).unwrap();
        graph.cfg = before.into();
        assert!(verify(&graph).unwrap_err().problem.contains("stale"));
    }

    #[test]
    fn a_node_that_the_removal_of_dead_code_has_missed_is_found_out() {
        let (mut graph, first) = choice();
        let phi = graph.uses(first)[0];
        graph.set_input(phi, 1, graph.input(phi, 2));
        graph.edges.unused.clear();
        remove_dead_code(&mut graph);
        assert_eq!(verify(&graph).unwrap_err().node, first);
    }
}
