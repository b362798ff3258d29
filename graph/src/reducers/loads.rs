//! Folds loads of fields that cannot change.
//!
//! For a constant object the client answers, and must keep its answer true while the code lives. A write-once field of
//! a new object holds what it was allocated with, whatever has run since, unless that may be the zero of a field that
//! has yet to get its write.

use smallvec::{SmallVec, smallvec};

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
        // Only its load says whose a borrowed pointer is.
        if !field.flags.contains(FieldFlags::WRITE_ONCE) || field.flags.contains(FieldFlags::BORROWED) {
            return Reduction::Unchanged;
        }
        match builder.graph.initial_value(object, &field) {
            Some(value) if builder.graph.is_written(&field, value) => {
                Reduction::Replace(builder.as_stored(field.storage, value))
            }
            _ => Reduction::Unchanged,
        }
    }
}

impl Graph {
    /// What `field` holds just after `object`, an allocation, is made.
    pub fn initial_value(&self, object: NodeId, field: &Field) -> Option<NodeId> {
        let layout = self.layout(self.op(object).allocates()?);
        layout.position(field).map(|index| self.input(object, index))
    }

    /// Whether a write-once field that starts as `value` has had its write. Only pointers are ever filled in later.
    ///
    /// Escape analysis can allocate an object late, with a phi of the zero and of what some paths have written since.
    pub(crate) fn is_written(&self, field: &Field, value: NodeId) -> bool {
        /// Past this many values, one of the others is taken to be zero.
        const MAX_VALUES: usize = 24;
        if field.storage.size() < 8 {
            return true;
        }
        let mut values: SmallVec<[NodeId; MAX_VALUES]> = smallvec![value];
        let mut next = 0;
        while let Some(&value) = values.get(next) {
            next += 1;
            match self.op(value) {
                Op::Constant(0) => return false,
                Op::Phi | Op::Select if values.len() + self.inputs(value).len() > MAX_VALUES => return false,
                Op::Phi | Op::Select => {
                    for &input in &self.inputs(value)[1..] {
                        if !values.contains(&input) {
                            values.push(input);
                        }
                    }
                }
                _ => {}
            }
        }
        true
    }
}
