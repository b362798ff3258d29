//! Decides comparisons and type tests from constants and types.
//!
//! Integers are decided when their ranges lie wholly on one side: `(x & 7) < 8`. A float is never taken to equal
//! itself, since it may be NaN. Tagged values are compared by their bits, so two with no type in common differ.

use super::conversion::as_int32;
use crate::{Builder, Condition, Conversion, Graph, NodeId, Op, Reducer, Reduction, Rep};

pub(super) struct Comparison;

impl Reducer for Comparison {
    fn name(&self) -> &'static str {
        "comparison"
    }

    fn reduce(&self, builder: &mut Builder, node: NodeId) -> Reduction {
        let graph = &*builder.graph;
        let first = graph.input(node, 0);
        match *graph.op(node) {
            Op::Compare(condition) => compare(builder, condition, first, graph.input(node, 1)).into(),
            Op::Not if *graph.op(first) == Op::Not => Reduction::Replace(graph.input(first, 0)),
            Op::Not => graph.constant(first).map(|bits| builder.boolean(bits == 0)).into(),
            Op::HasType(types) if graph.ty(first).bits.is_within(types) => Reduction::Replace(builder.boolean(true)),
            Op::HasType(types) if !graph.ty(first).bits.overlaps(types) => Reduction::Replace(builder.boolean(false)),
            _ => Reduction::Unchanged,
        }
    }
}

fn compare(builder: &mut Builder, condition: Condition, left: NodeId, right: NodeId) -> Option<NodeId> {
    let graph = &*builder.graph;
    let rep = graph.rep(left);
    let outcome = match rep {
        Rep::Float64 => floats(graph, condition, left, right),
        Rep::Tagged if condition == Condition::Equal => identities(graph, left, right),
        Rep::Tagged => None,
        _ => integers(graph, condition, left, right),
    };
    if let Some(outcome) = outcome {
        return Some(builder.boolean(outcome));
    }
    if rep == Rep::Float64 {
        // Neither is NaN, and negative zero compares as zero does, so their integers compare alike.
        let left = as_int32(builder, left)?;
        let right = as_int32(builder, right)?;
        // Floats have a sign even for `Below`.
        let condition = if condition == Condition::Below { Condition::Less } else { condition };
        return Some(builder.compare(condition, left, right));
    }
    if condition != Condition::Equal {
        return None;
    }
    if graph.constant(left).is_some() {
        return Some(builder.compare(condition, right, left));
    }
    let bit = match *graph.op(left) {
        _ if rep == Rep::Bool => left,
        Op::Convert(Conversion::ZeroExtend) if graph.rep(graph.input(left, 0)) == Rep::Bool => graph.input(left, 0),
        _ => return None,
    };
    // The ranges have decided every constant but 0 and 1.
    Some(if graph.constant(right)? == 0 { builder.not(bit) } else { bit })
}

fn floats(graph: &Graph, condition: Condition, left: NodeId, right: NodeId) -> Option<bool> {
    let a = graph.float_constant(left)?;
    let b = graph.float_constant(right)?;
    Some(match condition {
        Condition::Equal => a == b,
        Condition::Less | Condition::Below => a < b,
        Condition::LessOrEqual => a <= b,
    })
}

fn identities(graph: &Graph, left: NodeId, right: NodeId) -> Option<bool> {
    if left == right {
        return Some(true);
    }
    (graph.are_distinct(left, right) || !graph.ty(left).bits.overlaps(graph.ty(right).bits)).then_some(false)
}

fn integers(graph: &Graph, condition: Condition, left: NodeId, right: NodeId) -> Option<bool> {
    if left == right {
        return Some(matches!(condition, Condition::Equal | Condition::LessOrEqual));
    }
    let a = graph.ty(left);
    let b = graph.ty(right);
    let (always, never) = match condition {
        Condition::Equal => (a.min == a.max && (a.min, a.max) == (b.min, b.max), a.max < b.min || b.max < a.min),
        Condition::Less => (a.max < b.min, a.min >= b.max),
        Condition::LessOrEqual => (a.max <= b.min, a.min > b.max),
        Condition::Below if a.min >= 0 && b.min >= 0 => (a.max < b.min, a.min >= b.max),
        // Without a sign, each negative number lies above all the others, and nothing lies below zero.
        Condition::Below => (a.min >= 0 && b.max < 0, (a.max < 0 && b.min >= 0) || (b.min, b.max) == (0, 0)),
    };
    (always || never).then_some(always)
}

impl Graph {
    /// Whether two nodes are never the same object: a new object is no other new object, constant or parameter.
    pub(crate) fn are_distinct(&self, a: NodeId, b: NodeId) -> bool {
        let is_new = |node: NodeId| self.op(node).allocates().is_some();
        let is_old = |node: NodeId| matches!(self.op(node), Op::Constant(_) | Op::Parameter(_));
        match (self.constant(a), self.constant(b)) {
            (Some(a), Some(b)) => a != b,
            _ => a != b && ((is_new(a) && (is_new(b) || is_old(b))) || (is_old(a) && is_new(b))),
        }
    }
}
