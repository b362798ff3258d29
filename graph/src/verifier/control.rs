//! The rules of the chain of fixed nodes.

use super::{Check, VerifyError};
use crate::{Cfg, Graph, NodeId, Op, Traits, switch};

/// Gives the fixed nodes.
pub(super) fn check_chain(graph: &Graph) -> Result<Vec<NodeId>, VerifyError> {
    let mut reached = vec![false; graph.id_count()];
    let mut fixed = Vec::new();
    let mut pending = vec![Graph::START];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node.index()], true) {
            check_links(graph, node).map_err(|problem| VerifyError::new(graph, node, problem))?;
            fixed.push(node);
            pending.extend(graph.successors(node));
        }
    }
    match graph.nodes().find(|&node| graph.op(node).is(Traits::FIXED) && !reached[node.index()]) {
        Some(orphan) => Err(VerifyError::new(graph, orphan, "it cannot be reached")),
        None => Ok(fixed),
    }
}

fn check_links(graph: &Graph, node: NodeId) -> Check {
    let op = graph.op(node);
    let successors: Vec<&Op> = graph.successors(node).map(|next| graph.op(next)).collect();
    let is_continued = match (op, &successors[..]) {
        (Op::Goto, successors) => matches!(successors, [Op::Merge | Op::Loop]),
        (Op::Branch(_) | Op::Catch, successors) => matches!(successors, [Op::IfTrue, Op::IfFalse]),
        (Op::Switch, [cases @ .., Op::Default]) => cases.iter().all(|case| matches!(case, Op::Case(_))),
        (Op::Switch, _) => false,
        (op, successors) if op.is(Traits::ENDS_BLOCK) => successors.is_empty(),
        (_, []) => return Err("its block has no end"),
        (_, successors) => matches!(successors, [next] if next.is(Traits::FIXED) && !next.is(Traits::STARTS_BLOCK)),
    };
    let links_back = |next: NodeId| match op {
        Op::Goto => graph.inputs(next).contains(&node),
        _ => graph.previous(next) == Some(node),
    };
    let leads_here = |&goto: &NodeId| *graph.op(goto) == Op::Goto && graph.next(goto) == Some(node);
    match op {
        _ if !is_continued => Err("it has the wrong successors"),
        _ if !graph.successors(node).all(links_back) => Err("its successor does not link back"),
        Op::Catch if !graph.previous(node).is_some_and(|thrower| graph.op(thrower).is(Traits::THROWS)) => {
            Err("the node before it cannot throw")
        }
        Op::Switch => {
            let value = |successor: &&Op| if let Op::Case(value) = successor { Some(*value) } else { None };
            switch::check_cases(&successors.iter().filter_map(value).collect::<Vec<_>>())
        }
        Op::Merge | Op::Loop if !graph.inputs(node).iter().all(leads_here) => Err("a predecessor does not lead to it"),
        Op::Loop if graph.inputs(node).len() > 2 => Err("a loop has one entry and one back edge"),
        _ => Ok(()),
    }
}

/// If each edge that goes back leads to a dominator of its source, control flow is reducible.
pub(super) fn check_loops(graph: &Graph, cfg: &Cfg) -> Result<(), VerifyError> {
    for block in cfg.ids() {
        for (index, &predecessor) in cfg[block].predecessors.iter().enumerate() {
            let is_back_edge = *graph.op(cfg[block].head) == Op::Loop && index == 1;
            let is_in_order = if is_back_edge { cfg.dominates(block, predecessor) } else { predecessor < block };
            if !is_in_order {
                let problem = "only a loop's second edge may go back, and it must come from inside the loop";
                return Err(VerifyError::new(graph, cfg[block].head, problem));
            }
        }
    }
    Ok(())
}
