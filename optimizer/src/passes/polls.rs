//! Removes the interrupt poll of an innermost loop that ends by itself, after at most one pass over an array.
//!
//! An interrupt is then answered late, but never lost: such a loop has no inner loop and no call that can run a script,
//! and the loops around it keep their polls. No fold relies on a poll, whose word is loaded anew each time.

use fanjet_graph::{Builder, Graph, NodeId, Op, Regions, Rep, Traits, passes};
use rustc_hash::FxHashSet;

use crate::compilation::Compilation;
use crate::{fields, types};

pub fn has_loop(graph: &Graph) -> bool {
    graph.nodes().any(|node| *graph.op(node) == Op::Loop)
}

/// Returns whether one of the `bounded` loops now has neither exit nor call, and works on arrays of numbers.
pub fn remove_polls(cx: &Compilation, b: &mut Builder, bounded: &[NodeId]) -> bool {
    let cfg = b.graph.cfg();
    let bounded: FxHashSet<NodeId> = bounded.iter().copied().collect();
    let mut has_vector_loop = false;
    for body in cfg.loops().iter().filter(|body| bounded.contains(&cfg[body.header].head)) {
        let graph = &*b.graph;
        let nodes: Vec<NodeId> = body.blocks.iter().flat_map(|&block| cfg.chain(graph, block)).collect();
        let is_innermost = body.blocks.iter().all(|&block| cfg[block].loop_header == Some(body.header));
        if !is_innermost || nodes.iter().any(|&node| can_take_long(graph, node)) {
            continue;
        }
        let (polls, others): (Vec<NodeId>, Vec<NodeId>) = nodes.into_iter().partition(|&node| cx.is_poll(graph, node));
        let is_plain = others.iter().all(|&node| is_plain(graph.op(node)));
        has_vector_loop |= is_plain && others.iter().any(|&node| is_element_access(graph.op(node)));
        for poll in polls {
            b.graph.remove(poll);
        }
    }
    passes::clean_up(b);
    has_vector_loop
}

/// A call that is given a value can take time in proportion to its size, as one on big integers does.
fn can_take_long(graph: &Graph, node: NodeId) -> bool {
    let is_given_value = || graph.operands(node).iter().any(|&operand| graph.rep(operand) == Rep::Tagged);
    graph.op(node).clobbers() != Regions::NONE || (matches!(graph.op(node), Op::CallNative(_)) && is_given_value())
}

fn is_plain(op: &Op) -> bool {
    !op.is(Traits::EXITS) && !op.is(Traits::COLLECTS) && *op != Op::Barrier
}

fn is_element_access(op: &Op) -> bool {
    let (Op::LoadElement(field) | Op::StoreElement(field)) = op else { return false };
    field.region == fields::BUFFERS || (field.region == fields::ELEMENTS && field.types == types::NUMBER)
}
