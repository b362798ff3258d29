//! Big integers that live in registers.
//!
//! A big integer has no identity, so one that fits a word is a pure box of that word, as a number is. An operation on
//! such boxes whose result may be wider is *deferred*: it is pure too, and knows its own low word. In
//! `(a * b) & 0xffffn` the mask asks only for that word, and the product is never made unless an exit needs it.
//!
//! Neither node makes code. [`place_bigints`](crate::passes::place_bigints) turns those that are left into allocations.

use fanjet_bytecode::BinaryOp;
use fanjet_graph::{Builder, Field, Graph, Layout, NodeId, Op, Operator, Regions, Rep, Storage, Traits};
use fanjet_runtime::{BigInt, Value};
use fanjet_typefeedback::Misfits;

use crate::compilation::Compilation;
use crate::values::JsGraph;
use crate::{fields, types};

/// `(word)` Its parameter is a [`Reading`] that is not `Wrapped`.
pub static BOX_BIGINT: Operator = Operator::pure("BoxBigInt", Rep::Tagged).giving(types::BIGINT);
/// `(left, right, low word)` Each operand is a box, a constant or deferred. Its parameter is a [`Deferred`].
pub static DEFERRED_BIGINT: Operator = Operator::pure("DeferredBigInt", Rep::Tagged).giving(types::BIGINT);
/// `(value, state)` Gives the word of a big integer by the [`Reading`] that is its parameter, or exits.
pub static CHECK_BIGINT: Operator = Operator::fixed("CheckBigInt", Rep::Word, Traits::CHECK, Regions::NONE);

/// How a word stands for a big integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    Signed,
    Unsigned,
    /// It is the low word of any big integer, in two's complement.
    Wrapped,
}

impl Reading {
    /// That of a box or a check.
    pub fn of(graph: &Graph, node: NodeId, operator: &'static Operator) -> Option<Self> {
        parameter(graph, node, operator).map(|code| [Self::Signed, Self::Unsigned, Self::Wrapped][code as usize])
    }

    /// Whether it can stand for each integer with these misfits.
    pub fn suits(self, misfits: Misfits) -> bool {
        match self {
            Self::Signed => !misfits.contains(Misfits::SIGNED),
            Self::Unsigned => !misfits.contains(Misfits::UNSIGNED),
            Self::Wrapped => true,
        }
    }

    /// The misfits that its integers can have.
    pub fn misfits(self) -> Misfits {
        match self {
            Self::Signed => Misfits::UNSIGNED,
            Self::Unsigned => Misfits::SIGNED,
            Self::Wrapped => Misfits::all(),
        }
    }
}

fn parameter(graph: &Graph, node: NodeId, operator: &'static Operator) -> Option<u64> {
    match *graph.op(node) {
        Op::Custom(own, parameter) if std::ptr::eq(own, operator) => Some(parameter),
        _ => None,
    }
}

/// The operations whose low word follows from their operands' low words, each with the name of its recipe.
const DEFERRABLE: [(BinaryOp, &str); 7] = [
    (BinaryOp::Add, "bigint sum"),
    (BinaryOp::Sub, "bigint difference"),
    (BinaryOp::Mul, "bigint product"),
    (BinaryOp::BitAnd, "bigint and"),
    (BinaryOp::BitOr, "bigint or"),
    (BinaryOp::BitXor, "bigint xor"),
    (BinaryOp::Shl, "bigint shift"),
];

fn rank(op: BinaryOp) -> usize {
    DEFERRABLE.iter().position(|&(own, _)| own == op).expect("only these are deferred")
}

/// An operation that is put off.
#[derive(Clone, Copy)]
pub struct Deferred {
    pub op: BinaryOp,
    /// The most bits of its magnitude.
    pub bits: u64,
    pub can_be_negative: bool,
}

impl Deferred {
    /// No operation of this size can fail, so it may run anywhere, or not at all.
    pub const MAX_BITS: u64 = 512;

    pub fn of(graph: &Graph, node: NodeId) -> Option<Self> {
        let code = parameter(graph, node, &DEFERRED_BIGINT)?;
        Some(Self { op: DEFERRABLE[code as u8 as usize].0, bits: code >> 9, can_be_negative: code >> 8 & 1 == 1 })
    }

    pub fn add(self, b: &mut Builder, left: NodeId, right: NodeId, low_word: NodeId) -> NodeId {
        let code = self.bits << 9 | u64::from(self.can_be_negative) << 8 | rank(self.op) as u64;
        b.custom(&DEFERRED_BIGINT, code, &[left, right, low_word])
    }
}

pub fn box_bigint(b: &mut Builder, reading: Reading, word: NodeId) -> NodeId {
    b.custom(&BOX_BIGINT, reading as u64, &[word])
}

/// For a pass that has the heap.
pub fn known_bigint(graph: &Graph, node: NodeId) -> Option<BigInt> {
    graph.known_value(node).and_then(Value::as_bigint)
}

/// The kinds of word that the graph does not know to hold `value`.
pub fn known_misfits(cx: &Compilation, graph: &Graph, value: NodeId) -> Misfits {
    match Reading::of(graph, value, &BOX_BIGINT) {
        Some(_) if graph.ty(graph.input(value, 0)).min >= 0 => Misfits::empty(),
        Some(reading) => reading.misfits(),
        None => cx.constant_bigint(graph, value).map_or(Misfits::all(), |constant| constant.misfits),
    }
}

/// The most bits in the magnitude of a box, a constant or a deferred operation.
pub fn known_bits(cx: &Compilation, graph: &Graph, value: NodeId) -> Option<u64> {
    match Deferred::of(graph, value) {
        Some(deferred) => Some(deferred.bits),
        None if graph.is_op(value, &BOX_BIGINT) => Some(u64::BITS.into()),
        None => cx.constant_bigint(graph, value).map(|constant| constant.bits),
    }
}

pub fn can_be_negative(cx: &Compilation, graph: &Graph, value: NodeId) -> bool {
    match (Deferred::of(graph, value), cx.constant_bigint(graph, value)) {
        (Some(deferred), _) => deferred.can_be_negative,
        (_, Some(constant)) => constant.is_negative,
        _ => !Reading::Unsigned.suits(known_misfits(cx, graph, value)),
    }
}

/// The low word of a box, a constant or a deferred operation.
pub fn known_low_word(cx: &Compilation, b: &mut Builder, value: NodeId) -> Option<NodeId> {
    if b.graph.is_op(value, &BOX_BIGINT) || b.graph.is_op(value, &DEFERRED_BIGINT) {
        return b.graph.inputs(value).last().copied();
    }
    cx.constant_bigint(b.graph, value).map(|constant| b.word(constant.low_word))
}

/// How to make a big integer from the fields of an allocation. They are no memory, so an exit gets a word or two
/// operands as they are, and the fast path computes nothing for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BigIntRecipe {
    /// From a signed word.
    Signed,
    /// From an unsigned word.
    Unsigned,
    /// From two big integers, by an operation that cannot fail on them.
    Operation(BinaryOp),
}

impl BigIntRecipe {
    /// The recipe that `layout` stands for, if it is no real layout.
    pub fn of(layout: &Layout) -> Option<Self> {
        if layout.types != types::BIGINT {
            return None;
        }
        let operations = DEFERRABLE.map(|(op, _)| Self::Operation(op));
        [Self::Signed, Self::Unsigned].into_iter().chain(operations).find(|recipe| recipe.name() == layout.name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Signed => "signed bigint",
            Self::Unsigned => "unsigned bigint",
            Self::Operation(op) => DEFERRABLE[rank(op)].1,
        }
    }

    pub(crate) fn layout(self) -> Layout {
        // The fields lie past all that is ever loaded from a big integer, so no load is answered with one of them.
        let ingredient = |storage| Field { name: "ingredient", storage, ..fields::BIGINT_LIMB.at(1) };
        let fields = match self {
            Self::Signed | Self::Unsigned => vec![ingredient(Storage::Word)],
            Self::Operation(_) => vec![ingredient(Storage::Tagged), ingredient(Storage::Tagged).at(1)],
        };
        Layout { name: self.name(), size: 0, fields, types: types::BIGINT }
    }
}
