//! What is known of a node's value. The typer computes; it never rewrites.
//!
//! A phi's type only ever narrows. Any other node's follows from its operator and its inputs' types, and so widens when
//! an input is replaced with a node of which less is known. It must, because equal nodes are shared: after
//! `array.length = n`, the load of the length is known not to be negative, but `n` is so only on that path.
//!
//! Each rule gives a type that holds all results of the operator on its inputs' types. A loop's phi starts as anything
//! and is narrowed from types that are already true, so the typer is right after every step, and may stop at any. The
//! verifier checks that no other node claims more than `implied` gives.

use std::ops::{BitAnd, BitOr};

use smallvec::smallvec;

use crate::graph::Inputs;
use crate::{Conversion, Field, FieldFlags, FloatOp, Graph, IntOp, Language, NodeId, Op, Rep, Storage, Traits};

/// A set of the client's types of tagged values, one bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeBits(pub u16);

impl TypeBits {
    /// Every type.
    pub const ANY: Self = Self(u16::MAX);

    /// Both sets.
    #[inline]
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// This set without `other`.
    #[inline]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether every type here is in `other`.
    #[inline]
    pub const fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Whether some type here is in `other`.
    #[inline]
    pub const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for TypeBits {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

impl BitAnd for TypeBits {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The possible types of a tagged value, or the range of a number.
///
/// A float with a range narrower than 64 bits is an integer in that range, or negative zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    /// The types of a tagged value.
    pub bits: TypeBits,
    /// The least value.
    pub min: i64,
    /// The greatest value.
    pub max: i64,
}

/// Floats hold every integer up to this size.
const MAX_EXACT_FLOAT: i64 = 1 << 53;

impl Type {
    const ANY: Self = Self::range(i64::MIN, i64::MAX);
    const INT32: Self = Self::range(i32::MIN as i64, i32::MAX as i64);

    const fn range(min: i64, max: i64) -> Self {
        Self { bits: TypeBits::ANY, min, max }
    }

    const fn tagged(bits: TypeBits) -> Self {
        Self { bits, ..Self::ANY }
    }

    /// Every value of `rep`.
    #[inline]
    pub const fn of(rep: Rep) -> Self {
        match rep {
            Rep::Bool => Self::range(0, 1),
            Rep::Int32 => Self::INT32,
            _ => Self::ANY,
        }
    }

    /// Whether every value is between `min` and `max`.
    #[inline]
    pub const fn is_within(self, min: i64, max: i64) -> bool {
        min <= self.min && self.max <= max
    }

    /// Whether every value fits a 32-bit integer.
    pub const fn fits_int32(self) -> bool {
        self.is_within(Self::INT32.min, Self::INT32.max)
    }

    /// Whether a float is an integer that arithmetic has not rounded.
    pub const fn is_exact_integer(self) -> bool {
        self.is_within(-MAX_EXACT_FLOAT, MAX_EXACT_FLOAT)
    }

    /// Whether every value of `other` is one of this type.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        other.bits.is_within(self.bits) && other.is_within(self.min, self.max)
    }

    fn is_empty(self) -> bool {
        self.min > self.max || self.bits.0 == 0
    }

    fn union(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits, min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn intersect(self, other: Self) -> Self {
        Self { bits: self.bits & other.bits, min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    fn or_any_unless(self, keep: fn(Self) -> bool) -> Self {
        if keep(self) { self } else { Self::ANY }
    }

    /// The range of the true sum, difference or product; everything if that needs more than 64 bits.
    pub fn arithmetic(op: IntOp, a: Self, b: Self) -> Self {
        let apply = match op {
            IntOp::Add | IntOp::ExactAdd => i64::checked_add,
            IntOp::Sub | IntOp::ExactSub => i64::checked_sub,
            IntOp::Mul => i64::checked_mul,
            _ => return Self::ANY,
        };
        let corners = [(a.min, b.min), (a.min, b.max), (a.max, b.min), (a.max, b.max)];
        let ranges = corners.map(|(a, b)| apply(a, b).map_or(Self::ANY, |value| Self::range(value, value)));
        ranges.into_iter().fold(ranges[0], Self::union)
    }
}

/// Gives `node` the type that its inputs now imply. Returns whether it changed.
pub(crate) fn retype(graph: &mut Graph, language: &dyn Language, node: NodeId) -> bool {
    let old = graph.ty(node);
    let new = match *graph.op(node) {
        Op::Constant(bits) => constant(language, graph.rep(node), bits),
        Op::Phi => old.intersect(phi(graph, node)),
        _ => implied(graph, node).unwrap_or(old),
    };
    if new == old || new.is_empty() {
        return false;
    }
    graph.nodes[node.index()].ty = new;
    graph.note_edit(node);
    true
}

/// Widens the types that rest on an input that `node` no longer has. This cannot wait for the reducers, because until
/// then a new node could be given one of them as its equal.
pub(crate) fn widen(graph: &mut Graph, node: NodeId) {
    let mut pending: Inputs = smallvec![node];
    while let Some(node) = pending.pop() {
        let old = graph.ty(node);
        if let Some(implied) = implied(graph, node)
            && !old.contains(implied)
        {
            graph.nodes[node.index()].ty = old.union(implied);
            pending.extend_from_slice(graph.uses(node));
        }
    }
}

/// The type that follows from the operator and inputs of `node`. None for the nodes whose type does not.
pub(crate) fn implied(graph: &Graph, node: NodeId) -> Option<Type> {
    if graph.has(node, Traits::STATE) || matches!(graph.op(node), Op::Phi | Op::Constant(_) | Op::Dead) {
        return None;
    }
    let implied = Type::of(graph.rep(node)).intersect(compute(graph, node));
    // An empty type belongs to code that cannot run. Nothing is gained by folding there.
    (!implied.is_empty()).then_some(implied)
}

fn compute(graph: &Graph, node: NodeId) -> Type {
    let input = |index: usize| graph.ty(graph.input(node, index));
    let rep = graph.rep(node);
    match *graph.op(node) {
        Op::Select => input(1).union(input(2)),
        // A result that may wrap can be anything. So can an exact sum, which is exact only where it is used.
        Op::Int(op) if rep == Rep::Int32 => int32(op, input(0), input(1)).or_any_unless(Type::fits_int32),
        Op::Int(op) if rep == Rep::Word => word(op, input(0), input(1)),
        // A checked result exists only if it fits, so `implied` may cut the true range to 32 bits.
        Op::Checked(IntOp::Mul) if graph.input(node, 0) == graph.input(node, 1) => Type::range(0, i64::MAX),
        Op::Checked(op) => Type::arithmetic(op, input(0), input(1)),
        Op::LeadingZeros => Type::range(0, 64),
        Op::Float(op) if input(0).is_exact_integer() && input(1).is_exact_integer() => float(op, input(0), input(1)),
        Op::Convert(_) if rep == Rep::Bool => Type::ANY,
        Op::Convert(conversion) => convert(conversion, graph.rep(graph.input(node, 0)), input(0)),
        Op::Load(field) | Op::Read(field) | Op::LoadElement(field) => loaded(&field),
        Op::Allocate(layout) | Op::CreateClosure(layout, _) => Type::tagged(graph.layout(layout).types),
        Op::Custom(operator, _) | Op::CallNative(operator) => Type::tagged(operator.types),
        _ => Type::ANY,
    }
}

fn constant(language: &dyn Language, rep: Rep, bits: u64) -> Type {
    let number = f64::from_bits(bits);
    match rep {
        Rep::Tagged => Type::tagged(language.constant_type(bits)),
        Rep::Float64 if number.fract() == 0.0 => {
            Type::range(number as i64, number as i64).or_any_unless(Type::is_exact_integer)
        }
        Rep::Float64 => Type::ANY,
        _ => Type::range(bits as i64, bits as i64),
    }
}

fn phi(graph: &Graph, node: NodeId) -> Type {
    let (&merge, values) = graph.inputs(node).split_first().expect("a phi has a merge");
    if *graph.op(merge) != Op::Loop {
        return values.iter().map(|&value| graph.ty(value)).reduce(Type::union).unwrap_or(Type::ANY);
    }
    let &[first, next] = values else { return Type::ANY };
    let first = graph.ty(first);
    // A counter that exits rather than wrap never gets behind its start.
    if let Op::Checked(op @ (IntOp::Add | IntOp::Sub)) | Op::Int(op @ (IntOp::ExactAdd | IntOp::ExactSub)) =
        *graph.op(next)
        && graph.input(next, 0) == node
    {
        let step = Type::arithmetic(op, Type::range(0, 0), graph.ty(graph.input(next, 1)));
        return Type::range(
            if step.min >= 0 { first.min } else { i64::MIN },
            if step.max <= 0 { first.max } else { i64::MAX },
        );
    }
    // Bounds that are not round would creep inward one step per visit.
    let both = first.union(graph.ty(next));
    let round = |bound: i64| bound.unsigned_abs().checked_add(1).and_then(u64::checked_next_power_of_two);
    let widen = |bound: i64| round(bound).map_or(i64::MAX, |power| (power - 1).min(i64::MAX as u64) as i64);
    let range = Type::range(if both.min >= 0 { 0 } else { -widen(both.min) - 1 }, widen(both.max.max(0)));
    let is_float = graph.rep(node) == Rep::Float64;
    Type { bits: both.bits, ..if is_float { range.or_any_unless(Type::is_exact_integer) } else { range } }
}

fn int32(op: IntOp, a: Type, b: Type) -> Type {
    let count = (b.min == b.max).then_some(b.min & 31);
    match (op, count) {
        (IntOp::And, _) if a.min >= 0 || b.min >= 0 => {
            Type::range(0, [a, b].iter().filter(|ty| ty.min >= 0).map(|ty| ty.max).min().unwrap_or(0))
        }
        (IntOp::Or | IntOp::Xor, _) if a.min >= 0 && b.min >= 0 => {
            Type::range(0, (a.max.max(b.max) as u64 + 1).next_power_of_two() as i64 - 1)
        }
        (IntOp::ShiftLeft, Some(count)) => Type::range(a.min << count, a.max << count),
        (IntOp::ShiftRight, Some(count)) => Type::range(a.min >> count, a.max >> count),
        (IntOp::ShiftRight, None) => Type::range(a.min.min(0), a.max.max(0)),
        (IntOp::ShiftRightUnsigned, _) if a.min >= 0 => Type::range(0, a.max >> count.unwrap_or(0)),
        (IntOp::ShiftRightUnsigned, Some(count)) => Type::range(0, i64::from(u32::MAX) >> count),
        (IntOp::Rem, _) => {
            let bound = (b.min.abs().max(b.max.abs()) - 1).max(0);
            Type::range(if a.min >= 0 { 0 } else { -bound }, bound)
        }
        (IntOp::RemUnsigned, _) if b.min >= 0 => Type::range(0, (b.max - 1).max(0)),
        (IntOp::Div, _) if b.min >= 0 => Type::range(a.min.min(0), a.max.max(0)),
        _ => Type::arithmetic(op, a, b),
    }
}

fn word(op: IntOp, a: Type, b: Type) -> Type {
    let count = (b.min == b.max).then_some(b.min & 63);
    match (op, count) {
        (IntOp::And, _) if b.min >= 0 => Type::range(0, b.max),
        (IntOp::ShiftRight, Some(count)) => Type::range(a.min >> count, a.max >> count),
        (IntOp::ShiftRightUnsigned, Some(count @ 1..)) => Type::range(0, (u64::MAX >> count) as i64),
        (IntOp::RemUnsigned, _) if b.min >= 0 => Type::range(0, (b.max - 1).max(0)),
        _ => Type::arithmetic(op, a, b),
    }
}

fn float(op: FloatOp, a: Type, b: Type) -> Type {
    let result = match op {
        FloatOp::Add => Type::arithmetic(IntOp::Add, a, b),
        FloatOp::Sub => Type::arithmetic(IntOp::Sub, a, b),
        FloatOp::Mul => Type::arithmetic(IntOp::Mul, a, b),
        FloatOp::Rem if b.min > 0 => Type::range(if a.min >= 0 { 0 } else { 1 - b.max }, b.max - 1),
        FloatOp::Min | FloatOp::Max => a.union(b),
        FloatOp::Div | FloatOp::Rem => Type::ANY,
    };
    result.or_any_unless(Type::is_exact_integer)
}

fn convert(conversion: Conversion, from: Rep, input: Type) -> Type {
    match conversion {
        Conversion::SignExtend => input,
        Conversion::SignedToFloat => input.or_any_unless(Type::is_exact_integer),
        Conversion::ZeroExtend | Conversion::UnsignedToFloat if from != Rep::Word => {
            if input.min >= 0 {
                input
            } else {
                Type::range(0, u32::MAX.into())
            }
        }
        Conversion::Truncate | Conversion::FloatToSigned | Conversion::WrapFloat => {
            input.or_any_unless(Type::fits_int32)
        }
        _ => Type::ANY,
    }
}

fn loaded(field: &Field) -> Type {
    match field.storage {
        Storage::Int8 => Type::range(i8::MIN.into(), i8::MAX.into()),
        Storage::Uint8 => Type::range(0, u8::MAX.into()),
        Storage::Int16 => Type::range(i16::MIN.into(), i16::MAX.into()),
        Storage::Uint16 => Type::range(0, u16::MAX.into()),
        Storage::Tagged => Type::tagged(field.types),
        _ if field.flags.contains(FieldFlags::COUNT) => Type::range(0, i64::MAX),
        _ => Type::ANY,
    }
}
