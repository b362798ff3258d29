//! The usual cases of some built-ins, as tests before their call. Where the graph knows the operands, the call goes.

use fanjet_graph::{BranchHint, Condition, IntOp, Label, NodeId};
use fanjet_runtime::ic::LoadPlan;
use fanjet_runtime::{Intrinsic, Standard, Value};

use super::Site;
use crate::types;
use crate::values::JsValues;

impl Site<'_, '_, '_> {
    /// Jumps to `done` with the result in the cases that need no call, and has no effect.
    pub(super) fn shortcuts(&mut self, intrinsic: Intrinsic, this: NodeId, arguments: &[NodeId], done: &mut Label) {
        match (intrinsic, arguments) {
            (Intrinsic::NumberConstructor, &[value]) => {
                let is_number = self.b.has_type(value, types::NUMBER);
                self.b.goto_if(is_number, BranchHint::None, done, &[value]);
            }
            (Intrinsic::ObjectIs, &[left, right]) => self.same_value(left, right, done),
            (Intrinsic::ObjectToString, _) => self.builtin_tag(this, done),
            _ => {}
        }
    }

    /// Only two numbers are left over: they have two encodings, and are not compared as by `===`.
    fn same_value(&mut self, left: NodeId, right: NodeId, done: &mut Label) {
        let mut numbers = Label::default();
        let [first, second] = [left, right].map(|value| self.b.has_type(value, types::NUMBER));
        let are_numbers = self.b.int(IntOp::And, first, second);
        self.b.goto_if(are_numbers, BranchHint::None, &mut numbers, &[]);
        let is_equal = self.strictly_equal(left, right, None);
        let is_equal = self.b.boxed(is_equal);
        self.b.goto(done, &[is_equal]);

        self.b.bind(numbers);
        let has_same_bits = self.b.compare(Condition::Equal, left, right);
        let yes = self.b.value(Value::TRUE);
        self.b.goto_if(has_same_bits, BranchHint::None, done, &[yes]);
    }

    /// `Object.prototype.toString` of a string or an ordinary array, while nothing gives them a `Symbol.toStringTag`.
    fn builtin_tag(&mut self, value: NodeId, done: &mut Label) {
        let tag = self.cx.vm().symbols.to_string_tag;
        let string_prototype = self.cx.vm().standard(Standard::StringPrototype);
        if self.cx.plan(|vm| vm.plan_load_from(string_prototype, tag)) == Some(LoadPlan::Missing) {
            let is_string = self.b.has_type(value, types::STRING);
            let text = self.cx.vm().names.string_text;
            let text = self.key(text);
            self.b.goto_if(is_string, BranchHint::None, done, &[text]);
        }
        let array_shape = self.cx.vm().realm_shapes().array;
        if self.b.is_reachable() && self.cx.plan(|vm| vm.plan_load(array_shape, tag)) == Some(LoadPlan::Missing) {
            self.cx.keep_shape(array_shape);
            let mut other = Label::default();
            let is_cell = self.b.has_type(value, types::CELL);
            self.b.goto_unless(is_cell, BranchHint::None, &mut other, &[]);
            let shape = self.load_shape(value);
            let is_array = self.b.is(shape, array_shape.0.into());
            let text = self.cx.vm().names.array_text;
            let text = self.key(text);
            self.b.goto_if(is_array, BranchHint::None, done, &[text]);
            self.b.goto(&mut other, &[]);
            self.b.bind(other);
        }
    }
}
