//! Folds integer arithmetic.
//!
//! Each rule holds in wrapping arithmetic at the node's width, or else asks the operands' ranges: `x % 8` is `x & 7`
//! only if `x` is not negative. A division can trap, so it is a fixed node, and stays behind the client's tests of its
//! divisor.

use crate::{Builder, IntOp, NodeId, Op, Reducer, Reduction, Rep};

pub(super) struct Integer;

impl Reducer for Integer {
    fn name(&self) -> &'static str {
        "integer"
    }

    fn reduce(&self, builder: &mut Builder, node: NodeId) -> Reduction {
        match *builder.graph.op(node) {
            Op::Int(op) => fold(builder, op, node).into(),
            _ => Reduction::Unchanged,
        }
    }
}

fn fold(builder: &mut Builder, op: IntOp, node: NodeId) -> Option<NodeId> {
    let graph = &*builder.graph;
    let left = graph.input(node, 0);
    let right = graph.input(node, 1);
    let rep = graph.rep(node);
    let (width, all_ones) = match rep {
        Rep::Bool => (1, 1),
        Rep::Int32 => (32, -1),
        _ => (64, -1),
    };
    let range = graph.ty(left);
    let constant = match (graph.int_constant(left), graph.int_constant(right)) {
        (Some(a), Some(b)) => return op.evaluate(a, b, width).map(|value| builder.constant(rep, value as u64)),
        (Some(_), None) if op.is_commutative() => return Some(builder.int(op, right, left)),
        (_, None) if op == IntOp::Rem && range.min >= 0 && graph.ty(right).min >= 0 => {
            return Some(builder.int(IntOp::RemUnsigned, left, right));
        }
        (_, None) => return (left == right && matches!(op, IntOp::And | IntOp::Or)).then_some(left),
        (None, Some(constant)) => constant,
    };
    let is_power_of_two = constant > 0 && constant.count_ones() == 1;
    match (op, constant) {
        (IntOp::Mul | IntOp::MulHigh | IntOp::MulHighUnsigned | IntOp::And, 0) => Some(right),
        (IntOp::Mul | IntOp::Div | IntOp::DivUnsigned, 1) => Some(left),
        // What is left is a sum, a difference, a shift, `Or` or `Xor`.
        (_, 0) if !op.is_division() => Some(left),
        (IntOp::Or, _) if constant == all_ones => Some(right),
        (IntOp::And, _) if constant == all_ones => Some(left),
        // A mask of low bits that covers the whole range.
        (IntOp::And, _) if constant & constant.wrapping_add(1) == 0 && range.is_within(0, constant) => Some(left),
        (IntOp::Rem, 1..) if range.min >= 0 => Some(builder.int(IntOp::RemUnsigned, left, right)),
        (IntOp::RemUnsigned, _) if is_power_of_two => Some(builder.int_with(IntOp::And, left, constant - 1)),
        _ => None,
    }
}
