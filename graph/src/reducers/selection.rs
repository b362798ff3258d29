//! Removes phis and selects that have only one outcome.
//!
//! A phi whose values are all `x` or itself, as in `p = Phi x, p`, is `x`. The verifier has `x` defined on each edge by
//! which the merge is first reached, so it dominates the phi's users too. Twins have the same merge among their inputs,
//! so they choose alike.

use crate::{Builder, Graph, NodeId, Op, Reducer, Reduction, Rep};

pub(super) struct Selection;

impl Reducer for Selection {
    fn name(&self) -> &'static str {
        "selection"
    }

    fn reduce(&self, builder: &mut Builder, node: NodeId) -> Reduction {
        match builder.graph.op(node) {
            Op::Phi => only_value(builder.graph, node).or_else(|| twin(builder.graph, node)).into(),
            Op::Select => select(builder, node).into(),
            _ => Reduction::Unchanged,
        }
    }
}

fn only_value(graph: &Graph, phi: NodeId) -> Option<NodeId> {
    let mut values = graph.inputs(phi)[1..].iter().copied().filter(|&value| value != phi);
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

fn twin(graph: &Graph, phi: NodeId) -> Option<NodeId> {
    let inputs = graph.inputs(phi);
    let is_twin = |other: &NodeId| *other != phi && graph.inputs(*other).iter().eq(inputs);
    graph.uses(graph.input(phi, 0)).iter().copied().filter(is_twin).min()
}

fn select(builder: &mut Builder, node: NodeId) -> Option<NodeId> {
    let graph = &*builder.graph;
    let &[condition, if_true, if_false] = graph.inputs(node) else { return None };
    match (graph.constant(condition), graph.constant(if_true), graph.constant(if_false)) {
        _ if if_true == if_false => Some(if_true),
        (Some(bits), ..) => Some(if bits != 0 { if_true } else { if_false }),
        (_, Some(1), Some(0)) if graph.rep(node) == Rep::Bool => Some(condition),
        (_, Some(0), Some(1)) if graph.rep(node) == Rep::Bool => Some(builder.not(condition)),
        _ => None,
    }
}
