//! Guesses at values that pass through memory, made without regard to order or aliasing.
//!
//! A guess is only good for choosing what to speculate on. It breaks a circle: a call hides what a field holds until
//! it is inlined, and it cannot be inlined until the field gives up its target.

use crate::{Field, Graph, NodeId, Op};

/// Bounds the chain of objects that one guess follows.
const MAX_DEPTH: u32 = 24;

/// Beyond the end of any allocation that has its elements as inputs.
const MAX_INDEX: u64 = 256;

/// The node that `node` probably equals: itself, unless it is loaded from an object that this graph allocates.
pub fn likely_value(graph: &Graph, node: NodeId) -> NodeId {
    follow(graph, node, MAX_DEPTH)
}

/// What `field` of `object` probably holds: the last value that this graph stores there.
pub fn likely_field(graph: &Graph, object: NodeId, field: &Field) -> Option<NodeId> {
    let object = likely_value(graph, object);
    let value = stores(graph, object, field).max().map(|store| graph.input(store, 1));
    graph.op(object).allocates().and(value.or_else(|| graph.initial_value(object, field)))
}

fn follow(graph: &Graph, node: NodeId, depth: u32) -> NodeId {
    let field = &match (graph.op(node), graph.inputs(node).get(1).and_then(|&index| graph.constant(index)), depth) {
        (Op::Load(field), _, 1..) => *field,
        (Op::LoadElement(field), Some(index @ 0..MAX_INDEX), 1..) => field.at(index as u32),
        _ => return node,
    };
    let object = follow(graph, graph.input(node, 0), depth - 1);
    let Some(initial) = graph.initial_value(object, field) else { return node };
    let mut stored = stores(graph, object, field).map(|store| graph.input(store, 1));
    match (stored.next(), stored.next()) {
        (None, _) => follow(graph, initial, depth - 1),
        (Some(value), None) if graph.constant(initial).is_some() => follow(graph, value, depth - 1),
        _ => node,
    }
}

fn stores<'g>(graph: &'g Graph, object: NodeId, field: &'g Field) -> impl Iterator<Item = NodeId> + 'g {
    let is_store = move |&user: &NodeId| {
        matches!(graph.op(user), Op::Store(other) if other.offset == field.offset) && graph.input(user, 0) == object
    };
    graph.uses(object).iter().copied().filter(is_store)
}
