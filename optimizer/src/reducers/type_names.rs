//! Turns a comparison of a stored `typeof` with a name into a test of the type.
//!
//! ```text
//! const type = typeof x; if (type === "string")    =>    if (HasType(x, string))
//! ```

use fanjet_graph::{Builder, Condition, NodeId, Op, Reducer, Reduction, TypeBits};

use crate::strings::COMPARABLE;
use crate::types;
use crate::values::{JsGraph, TYPE_NAME};

pub struct TypeNames;

impl Reducer for TypeNames {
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
                let atom = graph.known_value(other).and_then(|other| other.as_string()).filter(|text| text.is_atom());
                let types = atom.and_then(|atom| types_named(&atom.to_string()));
                types.map(|types| b.has_type(value, types)).into()
            }
            _ => Reduction::Unchanged,
        }
    }
}

fn types_named(name: &str) -> Option<TypeBits> {
    Some(match name {
        "bigint" => types::BIGINT,
        "boolean" => types::BOOLEAN,
        "function" => types::CALLABLE,
        "number" => types::NUMBER,
        "object" => types::UNCALLABLE | types::NULL,
        "string" => types::STRING,
        "symbol" => types::SYMBOL,
        "undefined" => types::UNDEFINED,
        _ => return None,
    })
}
