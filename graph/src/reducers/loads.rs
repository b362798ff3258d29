//! Folds loads of fields that cannot change.

use crate::{Builder, Field, FieldFlags, Graph, NodeId, Op, Reducer, Reduction};

pub(super) struct Loads;

impl Reducer for Loads {
    fn name(&self) -> &'static str {
        "loads"
    }

    fn reduce(&self, builder: &mut Builder, node: NodeId) -> Reduction {
        let Op::Load(field) = *builder.graph.op(node) else { return Reduction::Unchanged };
        let object = builder.graph.input(node, 0);
        if let Some(address) = builder.graph.constant(object) {
            let bits = builder.language.constant_field(address, &field);
            return bits.map(|bits| builder.constant(field.storage.rep(), bits)).into();
        }
        if !field.flags.contains(FieldFlags::WRITE_ONCE) {
            return Reduction::Unchanged;
        }
        builder.graph.initial_value(object, &field).filter(|&value| builder.graph.is_written(&field, value)).into()
    }
}

impl Graph {
    /// What `field` holds just after `object`, an allocation, is made.
    pub fn initial_value(&self, object: NodeId, field: &Field) -> Option<NodeId> {
        let layout = self.layout(self.op(object).allocates()?);
        layout.position(field).map(|index| self.input(object, index))
    }

    /// Whether a write-once field that starts as `value` has had its write. Only pointers are ever filled in later.
    pub(crate) fn is_written(&self, field: &Field, value: NodeId) -> bool {
        field.storage.size() < 8 || self.constant(value) != Some(0)
    }
}
