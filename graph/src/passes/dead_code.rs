//! Removes the nodes that no effect, exit or result needs. A guard is never dead: a fold may have relied on it.
//!
//! It marks from the fixed nodes that are not `REMOVABLE`, so phis that only feed each other go too. A frame state is
//! an input like any other, which keeps all that an exit will need.

use crate::{Graph, NodeId, Op, Traits};

/// Removes unneeded nodes, after which use lists are exact.
pub fn remove_dead_code(graph: &mut Graph) {
    let mut needed = vec![false; graph.id_count()];
    let is_root = |&node: &NodeId| {
        let traits = graph.op(node).traits();
        let is_placed = traits.contains(Traits::STARTS_BLOCK) || graph.previous(node).is_some();
        traits.contains(Traits::FIXED) && !traits.contains(Traits::REMOVABLE) && is_placed
    };
    let mut pending: Vec<NodeId> = graph.nodes().filter(is_root).chain([Graph::NOTHING]).collect();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut needed[node.index()], true) {
            pending.extend(graph.inputs(node).iter().filter(|input| !needed[input.index()]));
        }
    }
    for (index, is_needed) in needed.iter().enumerate() {
        let node = NodeId(index as u32);
        if *is_needed {
            graph.nodes[index].uses.retain(|user| needed[user.index()]);
        } else if !matches!(graph.op(node), Op::Dead | Op::Constant(_)) {
            if let Some(layout) = graph.op(node).allocates() {
                graph.unused_allocations.push((graph.layout(layout).name, graph.origin(node)));
            }
            graph.unlink(node);
            graph.nodes[index].inputs.clear();
            graph.nodes[index].uses.clear();
            graph.kill(node);
        }
    }
}
