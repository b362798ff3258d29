//! Folds conversions, and does float arithmetic in integers where only the low 32 bits are wanted.

use crate::{Builder, Conversion, FloatOp, Graph, IntOp, NodeId, Op, Reducer, Reduction, Rep, wrap_to_int32};

pub(super) struct Conversions;

impl Reducer for Conversions {
    fn name(&self) -> &'static str {
        "conversion"
    }

    fn reduce(&self, builder: &mut Builder, node: NodeId) -> Reduction {
        let Op::Convert(conversion) = *builder.graph.op(node) else { return Reduction::Unchanged };
        let (value, rep) = (builder.graph.input(node, 0), builder.graph.rep(node));
        match builder.graph.constant(value) {
            Some(bits) => {
                constant(conversion, builder.graph.rep(value), rep, bits).map(|bits| builder.constant(rep, bits))
            }
            None => simplify(builder, conversion, rep, value),
        }
        .into()
    }
}

fn constant(conversion: Conversion, from: Rep, to: Rep, bits: u64) -> Option<u64> {
    let unsigned = if from == Rep::Int32 { u64::from(bits as u32) } else { bits };
    Some(match conversion {
        // Made-up bits need not be a valid tagged value, so the client is never asked for their type.
        Conversion::Reinterpret if to == Rep::Tagged => return None,
        Conversion::SignExtend | Conversion::Truncate | Conversion::Reinterpret => bits,
        Conversion::ZeroExtend => unsigned,
        Conversion::SignedToFloat => (bits as i64 as f64).to_bits(),
        Conversion::UnsignedToFloat => (unsigned as f64).to_bits(),
        Conversion::FloatToSigned => f64::from_bits(bits) as i64 as u64,
        Conversion::WrapFloat => wrap_to_int32(f64::from_bits(bits)) as u64,
    })
}

fn simplify(builder: &mut Builder, conversion: Conversion, rep: Rep, value: NodeId) -> Option<NodeId> {
    use Conversion::*;
    let graph = &*builder.graph;
    let source = graph.inputs(value).first().copied().filter(|&source| graph.rep(source) == rep);
    let is_integer = graph.ty(value).is_exact_integer();
    match (conversion, *graph.op(value)) {
        (Reinterpret, _) if graph.rep(value) == rep => Some(value),
        (Reinterpret, Op::Convert(Reinterpret))
        | (Truncate, Op::Convert(SignExtend | ZeroExtend))
        | (FloatToSigned | WrapFloat, Op::Convert(SignedToFloat))
        | (WrapFloat, Op::Convert(UnsignedToFloat))
            if source.is_some() =>
        {
            source
        }
        (UnsignedToFloat, _) if graph.ty(value).min >= 0 => Some(builder.convert(SignedToFloat, rep, value)),
        (FloatToSigned, _) if rep == Rep::Int32 && graph.ty(value).fits_int32() => {
            Some(builder.convert(WrapFloat, rep, value))
        }
        (WrapFloat, Op::Float(op)) if is_integer => {
            let op = match op {
                FloatOp::Add => IntOp::Add,
                FloatOp::Sub => IntOp::Sub,
                FloatOp::Mul => IntOp::Mul,
                _ => return None,
            };
            let [left, right] = [0, 1].map(|index| graph.input(value, index));
            let [left, right] = [left, right].map(|operand| builder.convert(WrapFloat, rep, operand));
            Some(builder.int(op, left, right))
        }
        _ => None,
    }
}

/// A float that is plainly a 32-bit integer, as that integer. Negative zero counts as zero.
pub(super) fn as_int32(builder: &mut Builder, value: NodeId) -> Option<NodeId> {
    let graph: &Graph = builder.graph;
    let is_plain = matches!(graph.op(value), Op::Constant(_) | Op::Convert(Conversion::SignedToFloat));
    (is_plain && graph.ty(value).fits_int32()).then(|| builder.convert(Conversion::WrapFloat, Rep::Int32, value))
}
