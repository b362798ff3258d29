//! Folds float arithmetic, only where every bit of the result stays the same.
//!
//! So `x + 0` stays, since it turns negative zero into zero, and `x * 0` stays for NaN and the infinities. `x / 4`
//! becomes `x * 0.25`: the reciprocal of a power of two is exact, so both round the same true quotient.

use crate::{Builder, Conversion, FloatOp, FloatUnary, NodeId, Op, Reducer, Reduction};

pub(super) struct Float;

impl Reducer for Float {
    fn name(&self) -> &'static str {
        "float"
    }

    fn reduce(&self, builder: &mut Builder, node: NodeId) -> Reduction {
        match *builder.graph.op(node) {
            Op::Float(op) => binary(builder, op, builder.graph.input(node, 0), builder.graph.input(node, 1)).into(),
            Op::FloatUnary(op) => unary(builder, op, builder.graph.input(node, 0)).into(),
            _ => Reduction::Unchanged,
        }
    }
}

fn binary(builder: &mut Builder, op: FloatOp, left: NodeId, right: NodeId) -> Option<NodeId> {
    let constant = builder.graph.float_constant(right)?;
    if let Some(left) = builder.graph.float_constant(left) {
        return Some(builder.float64(op.evaluate(left, constant)));
    }
    let has_exact_reciprocal = constant.is_normal() && constant.to_bits() << 12 == 0 && constant.recip().is_normal();
    match op {
        FloatOp::Mul if constant == 1.0 => Some(left),
        FloatOp::Div if has_exact_reciprocal => {
            let reciprocal = builder.float64(constant.recip());
            Some(builder.float(FloatOp::Mul, left, reciprocal))
        }
        _ => None,
    }
}

fn unary(builder: &mut Builder, op: FloatUnary, value: NodeId) -> Option<NodeId> {
    if let Some(constant) = builder.graph.float_constant(value) {
        return Some(builder.float64(op.evaluate(constant)));
    }
    let rounds = matches!(op, FloatUnary::Floor | FloatUnary::Ceil | FloatUnary::Trunc | FloatUnary::RoundEven);
    let is_integer = builder.graph.ty(value).is_exact_integer()
        || *builder.graph.op(value) == Op::Convert(Conversion::SignedToFloat);
    (rounds && is_integer).then_some(value)
}
