//! What is left of each inlined body after folding, in the unit of its size.

use fanjet_graph::{Graph, NodeId, Op, Traits};

/// An instruction of four bytes that does not fold becomes about four nodes, so a node counts as a byte. Those that
/// only structure the graph, or describe an exit, are free.
fn weight(graph: &Graph, node: NodeId) -> u32 {
    let op = graph.op(node);
    match op {
        Op::Call(_) | Op::Construct(_) => graph.operands(node).len() as u32 + 2,
        Op::Dead | Op::Constant(_) | Op::Proof(_) | Op::Checkpoint | Op::Goto => 0,
        _ if op.is(Traits::STATE) || op.is(Traits::STARTS_BLOCK) => 0,
        _ => u32::from(op.is(Traits::FIXED) || !graph.uses(node).is_empty()),
    }
}

/// The weight of the nodes from the id `first` on, for each of `bodies` copies of a function.
pub(crate) fn by_body(graph: &Graph, first: usize, bodies: usize) -> Vec<u32> {
    let mut weights = vec![0; bodies];
    for node in graph.nodes_from(first) {
        if let Some(total) = weights.get_mut(graph.origin(node).inlining as usize) {
            *total += weight(graph, node);
        }
    }
    weights
}
