//! The operators and conversions that look at an operand's type: `typeof` and its like.

use fanjet_graph::{BranchHint, Label, NodeId, TypeBits};
use fanjet_runtime::abi::RuntimeCall;
use fanjet_runtime::{Protector, Value};
use fanjet_typefeedback::{OperandTypes, Slot, SlotFamily};

use super::Site;
use crate::values::{JsGraph, JsValues, TYPE_NAME};
use crate::{natives, types};

impl Site<'_, '_, '_> {
    /// `value` if it has one of `unchanged`, which it nearly always does, and otherwise what `convert` gives.
    pub fn convert_unless(
        &mut self,
        value: NodeId,
        unchanged: TypeBits,
        convert: &'static RuntimeCall,
        arguments: &[NodeId],
    ) -> NodeId {
        if self.b.graph.can_be(value, unchanged) && self.attempt(unchanged) {
            self.require_type(value, unchanged);
            return value;
        }
        let is_unchanged = self.b.has_type(value, unchanged);
        let mut done = Label::default();
        self.b.goto_if(is_unchanged, BranchHint::Likely, &mut done, &[value]);
        let converted = self.call(convert, arguments);
        self.b.goto(&mut done, &[converted]);
        self.b.bind_value(done)
    }

    /// The `this` of a sloppy function. Inlining stays within one realm, so the global object is the callee's.
    pub fn convert_receiver(&mut self, this: NodeId) -> NodeId {
        if !self.b.graph.is_always(this, types::NULLISH) {
            return self.convert_unless(this, types::OBJECT, &natives::CONVERT_RECEIVER, &[this]);
        }
        let global = self.cx.vm().global_object();
        self.b.value(global)
    }

    pub fn type_of(&mut self, value: NodeId) -> NodeId {
        let graph = &*self.b.graph;
        let examples = [
            (types::NUMBER, Value::int(0)),
            (types::BOOLEAN, Value::TRUE),
            (types::UNCALLABLE | types::NULL, Value::NULL),
        ];
        let example =
            examples.into_iter().find(|&(types, _)| graph.is_always(value, types)).map(|(_, example)| example);
        match example.or(graph.known_value(value)).map(|example| example.type_of(&self.cx.vm())) {
            Some(name) => self.b.value(name),
            None => self.b.custom(&TYPE_NAME, 0, &[value]),
        }
    }

    pub fn is_fast_array(&mut self, value: NodeId, slot: Slot) -> NodeId {
        let oracle = &self.unit.function.oracle;
        let seen = self.seen(oracle.operand_types(oracle.id_of(SlotFamily::Operand, slot))).map(|seen| seen.left);
        // The generic way is right for anything, and is the only one that has feedback.
        if seen == Some(OperandTypes::BOOLEAN)
            || !self.cx.relies_on(Protector::ArrayIteration)
            || !self.cx.relies_on(Protector::NoPrototypeElements)
        {
            return self.b.boolean(false);
        }
        let shape = self.cx.vm().realm_shapes().array;
        if seen == Some(OperandTypes::OBJECT) && self.attempt(shape) {
            self.require_shape(value, shape);
            return self.b.boolean(true);
        }
        let is_cell = self.b.has_type(value, types::CELL);
        let no = self.b.boolean(false);
        let mut done = Label::default();
        self.b.goto_unless(is_cell, BranchHint::Likely, &mut done, &[no]);
        let own = self.load_shape(value);
        let is_array = self.b.is(own, shape.0.into());
        self.b.goto(&mut done, &[is_array]);
        self.b.bind_value(done)
    }
}
