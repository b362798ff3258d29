//! A NaN from a typed array can have any payload, and some payloads would box as other values.
//!
//! Arithmetic passes payloads on, so the NaN is made canonical not where it is loaded but where it is boxed.

use fanjet_graph::{Builder, Condition, Conversion, Graph, NodeId, Op, Rep};
use fixedbitset::FixedBitSet;

/// The floats that can carry a payload from raw memory.
pub fn floats_from_memory(graph: &Graph) -> FixedBitSet {
    let mut found = FixedBitSet::with_capacity(graph.id_count());
    let is_raw = |&node: &NodeId| {
        matches!(
            graph.op(node),
            Op::LoadElement(_) | Op::Convert(Conversion::Reinterpret | Conversion::FromFloat32Bits)
        )
    };
    let mut pending: Vec<NodeId> = graph.nodes().filter(is_raw).collect();
    while let Some(node) = pending.pop() {
        if graph.rep(node) == Rep::Float64 && !found.put(node.index()) {
            pending.extend(graph.uses(node));
        }
    }
    found
}

pub fn purify(b: &mut Builder, float: NodeId) -> NodeId {
    let is_ordered = b.compare(Condition::Equal, float, float);
    let nan = b.float64(f64::NAN);
    b.select(is_ordered, float, nan)
}
