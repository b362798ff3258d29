//! Cancels boxing against unboxing, and answers tests of values whose type is known.
//!
//! Boxes are plain bits with no identity, so `Unbox(Box(x))` is `x`. The other way round is not folded: an integer has
//! two encodings, and a node's type promises one of them. Unboxing floats and never traps, so it may meet a constant of
//! the wrong type on a path whose guard has yet to fold. Any answer does there.

use fanjet_graph::{
    Builder, Condition, Conversion, FloatUnary, IntOp, NodeId, Op, Reducer, Reduction, Rep, SpeculationId,
};
use fanjet_runtime::Value;

use crate::compilation::Compilation;
use crate::types;
use crate::values::{
    BOX_BOOL, BOX_FLOAT64, BOX_INT32, BOX_NUMBER, CHECK_INT32, JsGraph, JsValues, TRUTHY, UNBOX_INT32, UNBOX_NUMBER,
};

pub struct Boxing<'a, 'c>(pub &'a Compilation<'c>);

impl Reducer for Boxing<'_, '_> {
    fn name(&self) -> &'static str {
        "boxing"
    }

    fn reduce(&self, b: &mut Builder, node: NodeId) -> Reduction {
        let input = b.graph.input(node, 0);
        match *b.graph.op(node) {
            Op::Compare(Condition::Equal) => boxed_equality(b, input, b.graph.input(node, 1)).into(),
            Op::Custom(operator, _) if operator == &CHECK_INT32 => check_int32(b, node),
            Op::Custom(operator, _) if operator == &UNBOX_INT32 => unbox_int32(b, input).into(),
            Op::Custom(operator, _) if operator == &UNBOX_NUMBER => unbox_number(b, input).into(),
            Op::Custom(operator, _) if operator == &TRUTHY => truthy(self.0, b, input).into(),
            Op::Custom(operator, _) if operator == &BOX_NUMBER => {
                b.graph.float_constant(input).map(|number| b.value(number)).into()
            }
            Op::Custom(operator, _) if [&BOX_INT32, &BOX_FLOAT64, &BOX_BOOL].contains(&operator) => {
                box_value(b, input).into()
            }
            _ => Reduction::Unchanged,
        }
    }
}

fn box_value(b: &mut Builder, input: NodeId) -> Option<NodeId> {
    match (*b.graph.op(input), b.graph.rep(input)) {
        (Op::Constant(bits), Rep::Bool) => Some(b.value(bits != 0)),
        (Op::Constant(bits), Rep::Int32) => Some(b.value(bits as i32)),
        // The encoding stays, because the node's type has already promised it.
        (Op::Constant(bits), _) => Some(b.value(Value::float(f64::from_bits(bits)))),
        _ => None,
    }
}

/// What the box `value` holds, if that has `rep`.
fn unboxed_as(b: &Builder, value: NodeId, rep: Rep) -> Option<NodeId> {
    b.graph.unboxed(value).filter(|&inner| b.graph.rep(inner) == rep)
}

/// The integer in a box or constant, whichever its encoding.
fn plain_int32(b: &mut Builder, value: NodeId) -> Option<NodeId> {
    if let Some(constant) = b.graph.known_immediate(value) {
        return Value::number(constant.as_number()?).as_int().map(|int| b.int32(int));
    }
    let unboxed = b.graph.unboxed(value)?;
    match *b.graph.op(unboxed) {
        _ if b.graph.rep(unboxed) == Rep::Int32 => Some(unboxed),
        Op::Convert(Conversion::SignedToFloat) => {
            Some(b.graph.input(unboxed, 0)).filter(|&int| b.graph.rep(int) == Rep::Int32)
        }
        _ => None,
    }
}

/// A phi that was an integer on this path may since have become a float on all of them.
fn unbox_int32(b: &mut Builder, value: NodeId) -> Option<NodeId> {
    if let Some(int) = plain_int32(b, value) {
        return Some(int);
    }
    let float = unboxed_as(b, value, Rep::Float64)?;
    Some(b.convert(Conversion::FloatToSigned, Rep::Int32, float))
}

fn check_int32(b: &mut Builder, node: NodeId) -> Reduction {
    let value = b.graph.input(node, 0);
    if let Some(int) = plain_int32(b, value) {
        return Reduction::Replace(int);
    }
    match b.graph.unboxed(value) {
        _ if b.graph.is_always(value, types::INT32) => Reduction::Replace(b.custom(&UNBOX_INT32, 0, &[value])),
        // A constant that is an integer has been taken above.
        _ if !b.graph.can_be(value, types::NUMBER) || b.graph.constant(value).is_some() => Reduction::AlwaysExits,
        Some(float) => Reduction::Replace(exact_int32(b, float, b.graph.state(node), b.graph.speculation(node))),
        None => Reduction::Unchanged,
    }
}

fn exact_int32(b: &mut Builder, float: NodeId, state: NodeId, speculation: SpeculationId) -> NodeId {
    let (int, is_exact) = as_int32(b, float);
    b.guard(is_exact, state, speculation);
    int
}

/// `float` as an integer, and whether it is one. Comparing bits rules out NaN and negative zero too.
pub fn as_int32(b: &mut Builder, float: NodeId) -> (NodeId, NodeId) {
    let int = b.convert(Conversion::FloatToSigned, Rep::Int32, float);
    let back = b.convert(Conversion::SignedToFloat, Rep::Float64, int);
    let before = b.convert(Conversion::Reinterpret, Rep::Word, float);
    let after = b.convert(Conversion::Reinterpret, Rep::Word, back);
    (int, b.compare(Condition::Equal, before, after))
}

fn unbox_number(b: &mut Builder, value: NodeId) -> Option<NodeId> {
    if let Some(constant) = b.graph.known_immediate(value) {
        return Some(b.float64(constant.as_number().unwrap_or(f64::NAN)));
    }
    if b.graph.is_always(value, types::INT32) {
        let int = b.custom(&UNBOX_INT32, 0, &[value]);
        return Some(b.convert(Conversion::SignedToFloat, Rep::Float64, int));
    }
    unboxed_as(b, value, Rep::Float64)
}

fn truthy(cx: &Compilation, b: &mut Builder, value: NodeId) -> Option<NodeId> {
    if let Some(cell) = cx.constant_cell(b.graph, value) {
        return Some(b.boolean(cell.is_truthy));
    }
    let is = |types| b.graph.is_always(value, types);
    Some(match b.graph.known_immediate(value) {
        Some(constant) => b.boolean(!constant.is_hole() && constant.to_boolean()),
        None if is(types::OBJECT | types::SYMBOL) => b.boolean(true),
        None if is(types::ODDBALL) => b.is_value(value, Value::TRUE),
        None if is(types::OBJECT | types::NULLISH) => b.has_type(value, types::CELL),
        None if is(types::INT32) => {
            let int = b.custom(&UNBOX_INT32, 0, &[value]);
            b.is_not(int, 0)
        }
        None if is(types::NUMBER) => {
            // `0 < |x|` is false for just the falsy numbers: both zeros and NaN.
            let number = b.unbox_number(value);
            let zero = b.float64(0.0);
            let magnitude = b.float_unary(FloatUnary::Abs, number);
            b.compare(Condition::Less, zero, magnitude)
        }
        None => return None,
    })
}

fn boxed_equality(b: &mut Builder, left: NodeId, right: NodeId) -> Option<NodeId> {
    let bit = unboxed_as(b, left, Rep::Bool)?;
    let other = match b.graph.known_immediate(right) {
        Some(constant) => b.boolean(constant.as_boolean()?),
        None => unboxed_as(b, right, Rep::Bool)?,
    };
    Some(match b.graph.constant(other) {
        Some(_) => b.compare(Condition::Equal, bit, other),
        None => {
            let differ = b.int(IntOp::Xor, bit, other);
            b.not(differ)
        }
    })
}
