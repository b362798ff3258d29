//! Removes the interrupt poll of an innermost loop that ends by itself, after at most one pass over an array.

use fanjet_graph::{Builder, Cfg, Graph, NodeId, Op, Regions, Traits, passes};

use crate::compilation::Compilation;
use crate::speculation::Guess;

pub fn has_loop(graph: &Graph) -> bool {
    graph.nodes().any(|node| *graph.op(node) == Op::Loop)
}

/// Returns whether one of the `bounded` loops now has neither exit nor call, and works on typed arrays.
pub fn remove_polls(cx: &Compilation, b: &mut Builder, bounded: &[NodeId]) -> bool {
    let cfg = Cfg::new(b.graph);
    let mut has_vector_loop = false;
    for body in cfg.loops().iter().filter(|body| bounded.contains(&cfg[body.header].head)) {
        let graph = &*b.graph;
        let nodes: Vec<NodeId> = body.blocks.iter().flat_map(|&block| cfg.fixed_nodes(graph, block)).collect();
        let is_innermost = body.blocks.iter().all(|&block| cfg[block].loop_header == Some(body.header));
        if !is_innermost || nodes.iter().any(|&node| graph.op(node).clobbers() != Regions::NONE) {
            continue;
        }
        let is_poll = |&node: &NodeId| {
            *graph.op(node) == Op::Guard && cx.speculation(graph.speculation(node)).guess == Guess::NotInterrupted
        };
        let (polls, others): (Vec<NodeId>, Vec<NodeId>) = nodes.into_iter().partition(is_poll);
        let is_plain = |&node: &NodeId| {
            !graph.op(node).is(Traits::EXITS) && !graph.op(node).is(Traits::COLLECTS) && *graph.op(node) != Op::Barrier
        };
        let is_typed = |&node: &NodeId| matches!(graph.op(node), Op::LoadElement(field) | Op::StoreElement(field) if field.region == crate::fields::BUFFERS);
        has_vector_loop |= others.iter().all(is_plain) && others.iter().any(is_typed);
        polls.into_iter().for_each(|poll| b.graph.remove(poll));
    }
    passes::clean_up(b);
    has_vector_loop
}
