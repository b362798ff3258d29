//! Stable names for the heap's things in a printed graph.

use fanjet_graph::{Graph, NodeId, Op, Rep};
use fanjet_runtime::{CellKind, FeedbackCell, Value};

use crate::compilation::Compilation;
use crate::constants::value_of;
use crate::frame::Resume;
use crate::types;

/// The name of a constant, or the parameters of another node.
pub fn describe(cx: &Compilation, graph: &Graph, node: NodeId) -> Option<String> {
    match *graph.op(node) {
        Op::Constant(bits) if graph.rep(node) == Rep::Tagged => Some(value(value_of(bits))),
        Op::Constant(bits) if graph.rep(node) == Rep::Word => {
            cx.address_names.borrow().get(&bits).map(|name| format!("<{name}>"))
        }
        Op::HasType(types) => Some(types::describe(types)),
        Op::CreateClosure(_, cell) => FeedbackCell::from_value(value_of(cell.0)).map(function),
        Op::FrameState(info) => Some(match Resume::from_code(info.resume) {
            Resume::Returned => "returned".into(),
            Resume::Start => format!("{} at {}", function(cx.unit(info.inlining).function.cell), info.position),
            _ => format!("{} in {}", function(cx.unit(info.inlining).function.cell), info.position),
        }),
        _ => None,
    }
}

/// A function's name, or else its position.
pub fn function(cell: FeedbackCell) -> String {
    match (cell.builtin(), cell.code()) {
        (Some(builtin), _) => builtin.name.into(),
        (_, Some(code)) if code.name.is_empty() => format!("<anonymous {}>", code.source.line_column(code.span.start)),
        (_, Some(code)) => code.name.to_string(),
        _ => "<bound>".into(),
    }
}

fn value(value: Value) -> String {
    /// Enough to recognize a string.
    const MAX_CHARACTERS: usize = 24;
    let cell = value.as_function().map(|function| function.cell());
    match (value.cell_kind(), value.as_number(), value.as_boolean(), value.as_string()) {
        (Some(CellKind::FeedbackCell), ..) => {
            format!("<cell of {}>", FeedbackCell::from_value(value).map(function).unwrap_or_default())
        }
        (.., Some(string)) => format!("{:?}", string.to_string().chars().take(MAX_CHARACTERS).collect::<String>()),
        (Some(kind), ..) => cell.map_or_else(|| format!("<{kind:?}>"), |cell| format!("<function {}>", function(cell))),
        (_, Some(number), ..) if value.is_int() => format!("js {number}"),
        (_, Some(number), ..) => format!("js {number:?}"),
        (_, _, Some(boolean), _) => format!("js {boolean}"),
        _ if value == Value::EXCEPTION => "exception".into(),
        _ => types::describe(types::of(value)),
    }
}
