//! What tests show of a value, and the loads that this makes safe.

use fanjet_graph::{Builder, Claim, Field, NodeId, SpeculationId};

use crate::{fields, types};

pub static CELL: Claim = Claim { name: "cell", types: types::CELL, path: &[] };
pub static STRING: Claim = Claim { name: "string", types: types::STRING, path: &[] };
pub static CALLABLE: Claim = Claim { name: "callable", types: types::CALLABLE, path: &[] };
/// It has one of the given shapes.
pub static SHAPE: Claim = Claim { name: "shape", types: types::CELL, path: &[fields::SHAPE] };
/// It is a cell of one of the given kinds.
pub static KIND: Claim = Claim { name: "kind", types: types::CELL, path: &[fields::KIND] };
/// It is a closure of the given function, which decides what its context holds.
pub static FAMILY: Claim =
    Claim { name: "family", types: types::CALLABLE, path: &[fields::FUNCTION_CELL, fields::CELL_FAMILY] };

/// A value, and the proof that lets loads from it leave a loop.
#[derive(Clone, Copy)]
pub struct Proved {
    pub value: NodeId,
    pub proof: NodeId,
}

impl Proved {
    /// For a place where tests have shown `claim`.
    pub fn new(
        b: &mut Builder,
        claim: &'static Claim,
        value: NodeId,
        constants: &[NodeId],
        speculation: SpeculationId,
    ) -> Self {
        Self { value, proof: b.prove(claim, value, constants, speculation) }
    }

    /// A value that has the wanted fields wherever it is defined.
    pub fn always(b: &mut Builder, value: NodeId) -> Self {
        Self { value, proof: b.boolean(true) }
    }

    /// A value whose loads stay where they are.
    pub fn here(b: &mut Builder, value: NodeId) -> Self {
        Self { value, proof: b.boolean(false) }
    }

    pub fn load(self, b: &mut Builder, field: Field) -> NodeId {
        b.load_proved(field, self.value, self.proof)
    }

    /// What `field` points to, whose own fields the same claim makes safe.
    pub fn follow(self, b: &mut Builder, field: Field) -> Self {
        Self { value: self.load(b, field), ..self }
    }
}
