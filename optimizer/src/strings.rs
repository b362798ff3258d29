//! The operators that make and compare strings. Each stays one node until lowering, so that it can fold or be dropped.

use fanjet_graph::{Builder, Field, IntOp, Layout, NodeId, Op, Operator, Regions, Rep, Storage, Traits, TypeBits};
use fanjet_runtime::{CellKind, JsString, Value, layout};

use crate::compilation::Compilation;
use crate::values::JsGraph;
use crate::{fields, types};

const fn computing(name: &'static str, rep: Rep) -> Operator {
    Operator::fixed(name, rep, Traits::REMOVABLE.union(Traits::REPEATABLE).union(Traits::COLLECTS), Regions::NONE)
}

/// `(code point)` The atom of one character.
pub static CHARACTER: Operator = computing("Character", Rep::Tagged).giving(types::STRING);
/// `(string)` Its atom.
pub static INTERNED: Operator = computing("Interned", Rep::Tagged).giving(types::STRING);
/// `(value)` A stand-in that is only compared with constant atoms of up to [`layout::MAX_COMPARED_ATOM`] units. It is
/// such an atom just if the value is a string with that text. The parameter is 1 if the value is sure to be a string.
pub static COMPARABLE: Operator = computing("Comparable", Rep::Tagged).giving(types::VALUE);
/// `(left, right)` An integer whose sign is the order of two strings.
pub static STRING_ORDER: Operator = computing("StringOrder", Rep::Int32);
/// `(length, pieces...)` Two or more strings in a row. Their length is within the limit.
pub static CONCATENATION: Operator = computing("Concatenation", Rep::Tagged).giving(types::STRING);
/// `(length, string, start)` A part that is in bounds.
pub static SUBSTRING: Operator = computing("Substring", Rep::Tagged).giving(types::STRING);

/// The values whose text needs no script, and cannot fail.
pub const PLAIN_PRIMITIVE: TypeBits = types::STRING.or(types::NUMBER).or(types::ODDBALL);

const LEFT_HALF: Field =
    Field { name: "half", offset: layout::STRING_TAIL as u32, storage: Storage::Tagged, ..fields::STRING_FLAGS };

/// The string that `node` always is, for a pass that has the heap.
pub fn known_string(b: &Builder, node: NodeId) -> Option<JsString> {
    b.graph.known_value(node).and_then(Value::as_string)
}

/// A new rope of two strings that have `length` code units in all.
pub fn rope(cx: &Compilation, b: &mut Builder, length: NodeId, left: NodeId, right: NodeId) -> NodeId {
    let [left_flags, right_flags] = [left, right].map(|half| match cx.constant_string(b.graph, half) {
        Some(string) => b.int32(if string.is_two_byte { layout::TWO_BYTE.into() } else { 0 }),
        None => b.load(fields::STRING_FLAGS, half),
    });
    let either = b.int(IntOp::Or, left_flags, right_flags);
    let width = b.int_with(IntOp::And, either, layout::TWO_BYTE.into());
    let flags = b.int_with(IntOp::Or, width, layout::LINKED.into());
    let kind = b.int32(CellKind::String as i32);
    let layout = b.graph.add_layout(Layout {
        name: "rope",
        size: layout::ROPE_SIZE as u32,
        fields: vec![fields::KIND, fields::STRING_FLAGS, fields::STRING_LENGTH, LEFT_HALF, LEFT_HALF.at(1)],
        types: types::STRING,
    });
    b.add(Op::Allocate(layout), Rep::Tagged, &[kind, flags, length, left, right])
}
