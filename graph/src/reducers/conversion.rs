//! Folds conversions, and does float arithmetic in integers where only the low 32 bits are wanted.
//!
//! The low 32 bits of a sum, difference or product depend only on those of its operands. So `(a + b + c) | 0` can wrap
//! at each step, if no float step would have rounded. The typer shows that by a range within 2^53, which it gives only
//! to arithmetic on exact integers.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::schedule::after_inputs;
use crate::{Builder, Conversion, FloatOp, Graph, IntOp, NodeId, Op, Reducer, Reduction, Rep, wrap_to_int32};

pub(super) struct Conversions;

impl Reducer for Conversions {
    fn name(&self) -> &'static str {
        "conversion"
    }

    fn reduce(&self, builder: &mut Builder, node: NodeId) -> Reduction {
        let Op::Convert(conversion) = *builder.graph.op(node) else { return Reduction::Unchanged };
        let value = builder.graph.input(node, 0);
        let rep = builder.graph.rep(node);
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
        // A client may have to tell the NaNs that come from raw bits, which a constant would hide.
        Conversion::Reinterpret if to == Rep::Float64 && f64::from_bits(bits).is_nan() => return None,
        Conversion::FromFloat32Bits if f32::from_bits(bits as u32).is_nan() => return None,
        Conversion::SignExtend | Conversion::Truncate | Conversion::Reinterpret => bits,
        Conversion::ZeroExtend => unsigned,
        Conversion::SignedToFloat => (bits as i64 as f64).to_bits(),
        Conversion::UnsignedToFloat => (unsigned as f64).to_bits(),
        Conversion::FloatToSigned => f64::from_bits(bits) as i64 as u64,
        Conversion::WrapFloat => wrap_to_int32(f64::from_bits(bits)) as u64,
        Conversion::FromFloat32Bits => f64::from(f32::from_bits(bits as u32)).to_bits(),
        Conversion::ToFloat32Bits => (f64::from_bits(bits) as f32).to_bits().into(),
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
        | (WrapFloat, Op::Convert(UnsignedToFloat))
            if source.is_some() =>
        {
            source
        }
        // A float rounds a large word.
        (FloatToSigned | WrapFloat, Op::Convert(SignedToFloat)) if source.is_some() && is_integer => source,
        (UnsignedToFloat, _) if graph.ty(value).min >= 0 => Some(builder.convert(SignedToFloat, rep, value)),
        // The two agree on what fits, and the next arm can take `WrapFloat` further.
        (FloatToSigned, _) if rep == Rep::Int32 && graph.ty(value).fits_int32() => {
            Some(builder.convert(WrapFloat, rep, value))
        }
        (WrapFloat, _) if integer_op(graph, value).is_some() => Some(in_integers(builder, value)),
        _ => None,
    }
}

/// The integer operation that gives the low 32 bits of the float `value`. One does if nothing was rounded.
fn integer_op(graph: &Graph, value: NodeId) -> Option<IntOp> {
    match graph.op(value) {
        _ if !graph.ty(value).is_exact_integer() => None,
        Op::Float(FloatOp::Add) => Some(IntOp::Add),
        Op::Float(FloatOp::Sub) => Some(IntOp::Sub),
        Op::Float(FloatOp::Mul) => Some(IntOp::Mul),
        _ => None,
    }
}

/// The low 32 bits of a whole expression at once, since a sum can be thousands deep and can share its parts.
fn in_integers(builder: &mut Builder, root: NodeId) -> NodeId {
    let graph = &*builder.graph;
    let mut order = Vec::new();
    let mut seen = FxHashSet::default();
    after_inputs(graph, root, &mut order, |input| integer_op(graph, input).is_some() && seen.insert(input));

    let mut integers: FxHashMap<NodeId, NodeId> = FxHashMap::default();
    for float in order {
        let op = integer_op(builder.graph, float).expect("only such nodes were entered");
        let [left, right] = [0, 1].map(|index| {
            let operand = builder.graph.input(float, index);
            let known = integers.get(&operand).copied();
            known.unwrap_or_else(|| builder.convert(Conversion::WrapFloat, Rep::Int32, operand))
        });
        integers.insert(float, builder.int(op, left, right));
    }
    integers[&root]
}

/// A float that is plainly a 32-bit integer, as that integer. Negative zero counts as zero.
pub(super) fn as_int32(builder: &mut Builder, value: NodeId) -> Option<NodeId> {
    let graph: &Graph = builder.graph;
    let is_plain = matches!(graph.op(value), Op::Constant(_) | Op::Convert(Conversion::SignedToFloat));
    if !is_plain || !graph.ty(value).fits_int32() {
        return None;
    }
    Some(builder.convert(Conversion::WrapFloat, Rep::Int32, value))
}
