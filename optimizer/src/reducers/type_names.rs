//! Turns a comparison of a stored `typeof` with a name into a test of the type.
//!
//! ```text
//! const type = typeof x; if (type === "string")    =>    if (HasType(x, string))
//! ```

use fanjet_graph::{Builder, Condition, NodeId, Op, Reducer, Reduction};

use crate::compilation::Compilation;
use crate::strings::COMPARABLE;
use crate::values::{JsGraph, TYPE_NAME};

pub struct TypeNames<'a, 'c>(pub &'a Compilation<'c>);

impl Reducer for TypeNames<'_, '_> {
    fn name(&self) -> &'static str {
        "type names"
    }

    fn reduce(&self, b: &mut Builder, node: NodeId) -> Reduction {
        let graph = &*b.graph;
        match (*graph.op(node), graph.inputs(node)) {
            // The name is an atom already.
            (Op::Custom(operator, _), &[name]) if operator == &COMPARABLE && graph.is_op(name, &TYPE_NAME) => {
                Reduction::Replace(name)
            }
            (Op::Compare(Condition::Equal), &[name, other]) if graph.is_op(name, &TYPE_NAME) => {
                let value = graph.input(name, 0);
                let types = self.0.constant_string(graph, other).and_then(|string| string.named_types);
                types.map(|types| b.has_type(value, types)).into()
            }
            _ => Reduction::Unchanged,
        }
    }
}
