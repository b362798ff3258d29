//! Boxing, unboxing and type tests as bit operations on NaN-boxed words.

use fanjet_graph::{Builder, Condition, Conversion, IntOp, NodeId, Op, Rep, TypeBits};
use fanjet_runtime::{CellKind, TypeNames, Value};

use fixedbitset::FixedBitSet;

use crate::types::{self, CELL, DOUBLE, HOLE, INT32, NUMBER};
use crate::values::{BOX_BOOL, BOX_FLOAT64, BOX_INT32, BOX_NUMBER, JsGraph, TYPE_NAME, UNBOX_INT32, UNBOX_NUMBER};
use crate::{fields, reducers};

/// Every value that is neither a cell nor a number is below this, and no cell is.
const FIRST_ADDRESS: u64 = 0x100;

/// The lowering of a floating node that needs no control flow.
pub fn lower_pure(b: &mut Builder, node: NodeId, impure: &FixedBitSet) -> Option<NodeId> {
    let input = *b.graph.inputs(node).first()?;
    let word = match *b.graph.op(node) {
        Op::HasType(types) => return Some(has_type(b, input, types)),
        _ if b.graph.is_op(node, &TYPE_NAME) => return Some(type_name(b, input)),
        _ if b.graph.is_op(node, &UNBOX_INT32) => return Some(low_bits(b, input)),
        _ if b.graph.is_op(node, &UNBOX_NUMBER) => return Some(unbox_number(b, input)),
        _ if b.graph.is_op(node, &BOX_INT32) => tag(b, input, Value::NUMBER_TAG),
        _ if b.graph.is_op(node, &BOX_BOOL) => tag(b, input, Value::FALSE.bits()),
        _ if b.graph.is_op(node, &BOX_FLOAT64) => box_float(b, input, impure),
        _ if b.graph.is_op(node, &BOX_NUMBER) => {
            let (int, is_exact) = reducers::as_int32(b, input);
            let double = box_float(b, input, impure);
            let int = tag(b, int, Value::NUMBER_TAG);
            b.select(is_exact, int, double)
        }
        _ => return None,
    };
    Some(b.convert(Conversion::Reinterpret, Rep::Tagged, word))
}

fn box_float(b: &mut Builder, float: NodeId, impure: &FixedBitSet) -> NodeId {
    let float = if impure.contains(float.index()) { super::nans::purify(b, float) } else { float };
    let bits = bits(b, float);
    b.int_with(IntOp::Add, bits, Value::DOUBLE_OFFSET as i64)
}

pub fn bits(b: &mut Builder, value: NodeId) -> NodeId {
    b.convert(Conversion::Reinterpret, Rep::Word, value)
}

fn tag(b: &mut Builder, unboxed: NodeId, tag: u64) -> NodeId {
    let word = b.convert(Conversion::ZeroExtend, Rep::Word, unboxed);
    b.int_with(IntOp::Or, word, tag as i64)
}

pub fn low_bits(b: &mut Builder, value: NodeId) -> NodeId {
    let word = bits(b, value);
    b.convert(Conversion::Truncate, Rep::Int32, word)
}

fn at_least(b: &mut Builder, value: NodeId, least: u64) -> NodeId {
    let is_below = b.compare_with(Condition::Below, value, least);
    b.not(is_below)
}

fn between(b: &mut Builder, value: NodeId, first: u64, end: u64) -> NodeId {
    let offset = b.int_with(IntOp::Sub, value, first as i64);
    b.compare_with(Condition::Below, offset, end - first)
}

pub fn is_int32(b: &mut Builder, value: NodeId) -> NodeId {
    let word = bits(b, value);
    at_least(b, word, Value::NUMBER_TAG)
}

fn unbox_number(b: &mut Builder, value: NodeId) -> NodeId {
    let word = bits(b, value);
    let shifted = b.int_with(IntOp::Sub, word, Value::DOUBLE_OFFSET as i64);
    let double = b.convert(Conversion::Reinterpret, Rep::Float64, shifted);
    if !b.graph.can_be(value, INT32) {
        return double;
    }
    let is_int = is_int32(b, value);
    let int = low_bits(b, value);
    let int = b.convert(Conversion::SignedToFloat, Rep::Float64, int);
    b.select(is_int, int, double)
}

fn is_cell(b: &mut Builder, value: NodeId) -> NodeId {
    let word = bits(b, value);
    if b.graph.can_be(value, HOLE) {
        return between(b, word, FIRST_ADDRESS, Value::DOUBLE_OFFSET);
    }
    let tags = b.int_with(IntOp::And, word, Value::NOT_CELL_MASK as i64);
    b.is(tags, 0)
}

/// The kind of cell that `value` is, or the blank kind. It has no branch, so it can stand anywhere.
fn kind(b: &mut Builder, value: NodeId) -> NodeId {
    static BLANK_HEADER: u64 = 0;
    let mut address = bits(b, value);
    if !b.graph.is_always(value, CELL) {
        let is_cell = is_cell(b, value);
        let blank = b.word(&raw const BLANK_HEADER as u64);
        address = b.select(is_cell, address, blank);
    }
    b.add(Op::Read(fields::KIND), Rep::Int32, &[address])
}

fn type_name(b: &mut Builder, value: NodeId) -> NodeId {
    let word = bits(b, value);
    let kind = kind(b, value);
    let kind = b.convert(Conversion::ZeroExtend, Rep::Word, kind);
    let is_number = at_least(b, word, Value::DOUBLE_OFFSET);
    let number = b.word(TypeNames::NUMBER as u64);
    let low_bits = b.int_with(IntOp::And, word, TypeNames::ODDBALL_BITS as i64);
    let oddball = b.int_with(IntOp::Add, low_bits, TypeNames::ODDBALLS as i64);
    let no_cell = b.select(is_number, number, oddball);
    let is_cell = is_cell(b, value);
    let index = b.select(is_cell, kind, no_cell);
    let offset = b.int_with(IntOp::Mul, index, size_of::<Value>() as i64);
    let vm = b.parameter(0);
    let address = b.int(IntOp::Add, vm, offset);
    b.add(Op::Read(fields::TYPE_NAMES), Rep::Tagged, &[address])
}

fn has_type(b: &mut Builder, value: NodeId, wanted: TypeBits) -> NodeId {
    let word = bits(b, value);
    let possible = b.graph.ty(value).bits;
    let mut left = wanted & possible;
    let mut tests = Vec::new();
    // A test may take in types that the value cannot have.
    let mut takes = |group: TypeBits| {
        let fits = left.overlaps(group) && (group & possible).is_within(wanted);
        left = if fits { left.without(group) } else { left };
        fits
    };
    if takes(NUMBER) {
        tests.push(at_least(b, word, Value::DOUBLE_OFFSET));
    }
    if takes(INT32) {
        tests.push(is_int32(b, value));
    }
    if takes(DOUBLE) {
        tests.push(between(b, word, Value::DOUBLE_OFFSET, Value::NUMBER_TAG));
    }
    if takes(types::ODDBALL | HOLE) {
        tests.push(b.compare_with(Condition::Below, word, FIRST_ADDRESS));
    }
    let singles = [(types::UNDEFINED, Value::UNDEFINED), (types::NULL, Value::NULL), (HOLE, Value::HOLE)];
    let pairs = [(types::NULLISH, Value::NULL, Value::UNDEFINED), (types::BOOLEAN, Value::FALSE, Value::TRUE)];
    for (group, low, high) in pairs.into_iter().chain(singles.map(|(group, only)| (group, only, only))) {
        if takes(group) {
            let masked = b.int_with(IntOp::And, word, !(low.bits() ^ high.bits()) as i64);
            tests.push(b.is(masked, low.bits()));
        }
    }
    if takes(CELL) {
        tests.push(is_cell(b, value));
    }
    let kinds = [
        (types::OBJECT, CellKind::FIRST_OBJECT as u64, 256),
        (types::CALLABLE, CellKind::FIRST_CALLABLE as u64, 256),
        (types::UNCALLABLE, CellKind::FIRST_OBJECT as u64, CellKind::FIRST_CALLABLE as u64),
    ];
    let primitives = [CellKind::String, CellKind::Symbol, CellKind::BigInt]
        .map(|kind| (types::of_kind(kind), kind as u64, kind as u64 + 1));
    for (group, first, end) in kinds.into_iter().chain(primitives) {
        if takes(group) {
            let kind = kind(b, value);
            tests.push(match end {
                256 => at_least(b, kind, first),
                _ if end == first + 1 => b.is(kind, first),
                _ => between(b, kind, first, end),
            });
        }
    }
    tests.into_iter().reduce(|a, other| b.int(IntOp::Or, a, other)).unwrap_or_else(|| b.boolean(false))
}
