//! Stable names for the heap's things in a printed graph.

use fanjet_graph::{Graph, NodeId, Op, Rep};
use fanjet_runtime::{FeedbackCell, Value};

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
    if let Some(cell) = FeedbackCell::from_value(value) {
        format!("<cell of {}>", function(cell))
    } else if let Some(string) = value.as_string() {
        format!("{:?}", string.to_string().chars().take(MAX_CHARACTERS).collect::<String>())
    } else if let Some(callable) = value.as_function() {
        format!("<function {}>", function(callable.cell()))
    } else if let Some(kind) = value.cell_kind() {
        format!("<{kind:?}>")
    } else if let Some(int) = value.as_int() {
        format!("js {int}")
    } else if let Some(number) = value.as_number() {
        format!("js {number:?}")
    } else if let Some(boolean) = value.as_boolean() {
        format!("js {boolean}")
    } else if value == Value::EXCEPTION {
        "exception".into()
    } else {
        types::describe(types::of(value))
    }
}
