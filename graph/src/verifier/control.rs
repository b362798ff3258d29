//! The rules of the chain of fixed nodes.

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Check, VerifyError};
use crate::{BlockId, Cfg, Graph, NodeId, Op, Traits};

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
        Op::Merge | Op::Loop if !graph.inputs(node).iter().all(leads_here) => Err("a predecessor does not lead to it"),
        Op::Loop if graph.inputs(node).len() > 2 => Err("a loop has one entry and one back edge"),
        _ => Ok(()),
    }
}

pub(super) fn check_loops(graph: &Graph, cfg: &Cfg) -> Result<(), VerifyError> {
    let fail = |block: BlockId, problem: &str| Err(VerifyError::new(graph, cfg[block].head, problem));
    if let Some(block) = first_wrong_dominator(cfg) {
        return fail(block, "control flow is not reducible");
    }
    for block in cfg.ids() {
        for (index, &predecessor) in cfg[block].predecessors.iter().enumerate() {
            let is_back_edge = *graph.op(cfg[block].head) == Op::Loop && index == 1;
            let is_in_order = if is_back_edge { cfg.dominates(block, predecessor) } else { predecessor < block };
            if !is_in_order {
                return fail(block, "a loop's second edge goes back, and no other does");
            }
        }
    }
    Ok(())
}

/// The one-pass dominators agree with a general algorithm only if the graph is reducible.
fn first_wrong_dominator(cfg: &Cfg) -> Option<BlockId> {
    let edges = cfg.ids().flat_map(|block| cfg[block].successors.iter().map(move |next| (block.0, next.0)));
    let mut flow = DiGraph::<(), ()>::from_edges(edges);
    if flow.node_count() == 0 {
        flow.add_node(());
    }
    let dominators = simple_fast(&flow, NodeIndex::new(0));
    let differs = |block: &BlockId| {
        dominators.immediate_dominator(NodeIndex::new(block.index()))
            != Some(NodeIndex::new(cfg[*block].dominator.index()))
    };
    cfg.ids().skip(1).find(differs)
}
