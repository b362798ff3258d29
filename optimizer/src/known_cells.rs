//! What the passes know of the cells that are constants of the graph. It is copied out in a slice, for use on any thread.

use fanjet_graph::{Graph, NodeId, Op, Rep, TypeBits};
use fanjet_runtime::{BigInt, CellKind, ClosureCount, FeedbackCell, JsString, ShapeId, Value};
use fanjet_typefeedback::Misfits;

use crate::compilation::Compilation;
use crate::constants::{immediate_of, value_of};
use crate::{heap, types};

#[derive(Clone, Copy)]
pub struct KnownCell {
    pub handle: Value,
    pub kind: CellKind,
    pub is_truthy: bool,
    pub contents: Contents,
}

#[derive(Clone, Copy)]
pub enum Contents {
    String(KnownString),
    BigInt(KnownBigInt),
    /// A function has its feedback cell, unless it is one of many closures and may yet be given one of its own.
    Object {
        shape: ShapeId,
        lasting_cell: Option<FeedbackCell>,
    },
    Other,
}

#[derive(Clone, Copy)]
pub struct KnownString {
    pub handle: JsString,
    pub length: usize,
    pub is_two_byte: bool,
    pub is_atom: bool,
    /// These two are unknown for a rope.
    pub first_unit: Option<u16>,
    pub only_code_point: Option<u32>,
    /// The values whose `typeof` is this atom.
    pub named_types: Option<TypeBits>,
}

#[derive(Clone, Copy)]
pub struct KnownBigInt {
    pub misfits: Misfits,
    pub bits: u64,
    pub is_negative: bool,
    pub low_word: u64,
}

impl KnownString {
    fn of(string: JsString) -> Self {
        let chars = string.flat_chars().filter(|chars| !chars.is_empty());
        let first_code_point = chars.map(|chars| chars.code_point_at(0));
        Self {
            handle: string,
            length: string.len(),
            is_two_byte: string.is_two_byte(),
            is_atom: string.is_atom(),
            first_unit: chars.and_then(|chars| chars.get(0)),
            only_code_point: first_code_point.filter(|&(_, units)| units == string.len()).map(|(code, _)| code),
            named_types: if string.is_atom() { chars.and_then(types::named) } else { None },
        }
    }
}

impl KnownBigInt {
    fn of(bigint: BigInt) -> Self {
        Self {
            misfits: bigint.misfits(),
            bits: bigint.bits(),
            is_negative: bigint.is_negative(),
            low_word: bigint.to_u64_wrapping(),
        }
    }
}

impl Contents {
    fn of(value: Value) -> Self {
        if let Some(string) = value.as_string() {
            Self::String(KnownString::of(string))
        } else if let Some(bigint) = value.as_bigint() {
            Self::BigInt(KnownBigInt::of(bigint))
        } else if let Some(object) = value.as_object() {
            let lasts = |cell: &FeedbackCell| cell.closure_count() != ClosureCount::Many || cell.code().is_none();
            let lasting_cell = value.as_function().map(|function| function.cell()).filter(lasts);
            Self::Object { shape: object.shape(), lasting_cell }
        } else {
            Self::Other
        }
    }
}

impl Compilation<'_> {
    /// The cell that a tagged constant is. In a slice this looks at it afresh, and holds it.
    pub fn known_cell(&self, bits: u64) -> Option<KnownCell> {
        if immediate_of(bits).is_some() {
            return None;
        }
        if !heap::is_lent() {
            return Some(*self.cells.borrow().get(&bits).expect("only a slice finds new cells"));
        }
        let value = value_of(bits);
        let cell = KnownCell {
            handle: value,
            kind: value.cell_kind()?,
            is_truthy: value.to_boolean(),
            contents: Contents::of(value),
        };
        if self.cells.borrow_mut().insert(bits, cell).is_none() {
            self.heap.hold(value);
        }
        if let Contents::Object { shape, lasting_cell } = cell.contents {
            self.note_shape(shape);
            if let Some(lasting_cell) = lasting_cell {
                self.known_cell(Value::from(lasting_cell).bits());
            }
        }
        Some(cell)
    }

    pub fn constant_cell(&self, graph: &Graph, node: NodeId) -> Option<KnownCell> {
        match *graph.op(node) {
            Op::Constant(bits) if graph.rep(node) == Rep::Tagged => self.known_cell(bits),
            _ => None,
        }
    }

    /// The string that `node` always is.
    pub fn constant_string(&self, graph: &Graph, node: NodeId) -> Option<KnownString> {
        match self.constant_cell(graph, node)?.contents {
            Contents::String(string) => Some(string),
            _ => None,
        }
    }

    /// The big integer that `node` always is.
    pub fn constant_bigint(&self, graph: &Graph, node: NodeId) -> Option<KnownBigInt> {
        match self.constant_cell(graph, node)?.contents {
            Contents::BigInt(bigint) => Some(bigint),
            _ => None,
        }
    }
}
