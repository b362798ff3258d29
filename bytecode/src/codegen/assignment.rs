//! Assignment, compound assignment, `++` and `--`.

use oxc_ast::ast::{AssignmentExpression, Expression, SimpleAssignmentTarget, UpdateExpression, UpdateOperator};
use oxc_span::GetSpan;

use super::expression::{arithmetic, short_circuit};
use super::function::Naming;
use super::reference::{Base, Key, Reference};
use super::{Generator, labels};
use crate::scope::BindingId;
use crate::{Reg, UnaryOp};

impl<'a> Generator<'a> {
    /// Gives a register that holds the assigned value.
    pub fn assignment(&mut self, it: &AssignmentExpression<'a>) -> Reg {
        let Some(target) = it.left.as_simple_assignment_target() else {
            let value = self.b.temp();
            self.expression(&it.right, value);
            let pattern = self.assignment_pattern(&it.left);
            self.assign_pattern(&pattern, value, at!(it.right));
            return value;
        };
        let mut reference = self.target_reference(target);
        // The parser drops the parentheses of `(name) = function () {}`, which does not name the function.
        let names = it.span.start == target.span().start;
        if it.operator.is_assign() {
            self.note_property_of_this(target, reference);
            if let Some(label) = labels::of_assigned_function(it) {
                let function = self.b.temp();
                self.with_temps(|g| g.function_like(&it.right, &Naming::Labelled(label), function));
                self.store_reference(reference, function);
                return function;
            }
            return self.assign_reference(reference, &it.right, names);
        }
        self.settle_key(&mut reference);
        let variable = self.plain_register(reference);
        let value = variable.map_or_else(|| self.b.temp(), |(_, reg)| reg);
        if let Some(operator) = it.operator.to_logical_operator() {
            let (test, when) = short_circuit(operator);
            self.load_reference(reference, value);
            self.only_if(test, !when, value, |g| {
                g.named_expression(&it.right, |g| g.naming_of(reference, names), value);
                g.store_reference(reference, value);
            });
        } else if let Some(op) = it.operator.to_binary_operator().and_then(arithmetic) {
            let is_overwritten = variable.is_some_and(|(b, _)| self.scopes[b].is_overwritten_after(reference.at.node));
            let old = if is_overwritten { self.b.temp() } else { value };
            self.load_reference(reference, old);
            self.binary(op, old, &it.right, value, at!(it));
            self.store_reference(reference, value);
        }
        value
    }

    /// Evaluates `value` and stores it. Gives a register that holds it.
    pub fn assign_reference(&mut self, reference: Reference, value: &Expression<'a>, names: bool) -> Reg {
        let variable = self.plain_register(reference).map(|(_, reg)| reg);
        let src = if variable.is_some() || value.is_anonymous_function_definition() {
            let dst = variable.unwrap_or_else(|| self.b.temp());
            self.named_expression(value, |g| g.naming_of(reference, names), dst);
            dst
        } else {
            self.operand(value)
        };
        self.store_reference(reference, src);
        src
    }

    /// Leaves the expression's value in `dst`, if that is wanted.
    pub fn update(&mut self, it: &UpdateExpression<'a>, dst: Option<Reg>) {
        let op = if it.operator == UpdateOperator::Increment { UnaryOp::Increment } else { UnaryOp::Decrement };
        let mut reference = self.target_reference(&it.argument);
        self.settle_key(&mut reference);
        let value = self.plain_register(reference).map_or_else(|| self.b.temp(), |(_, reg)| reg);
        self.load_reference(reference, value);
        let old = match dst {
            Some(dst) if !it.prefix => Some(self.b.scratch(dst)),
            _ => None,
        };
        if let Some(old) = old {
            self.unary(UnaryOp::ToNumeric, value, old, at!(it));
        }
        self.unary(op, old.unwrap_or(value), value, at!(it));
        self.store_reference(reference, value);
        if let Some(dst) = dst {
            self.b.mov(dst, old.unwrap_or(value));
        }
    }

    /// The variable and its register, if storing through the reference only writes that register.
    pub fn plain_register(&self, reference: Reference) -> Option<(BindingId, Reg)> {
        let Base::Variable { name, .. } = reference.base else { return None };
        let binding = self.plain_target(name, reference.at)?;
        Some((binding, self.register_of(binding)?))
    }

    pub fn naming_of(&mut self, reference: Reference, names: bool) -> Naming {
        match reference.base {
            Base::Variable { name, .. } if names => self.naming(Key::Name(name)),
            _ => Naming::anonymous(),
        }
    }

    fn note_property_of_this(&mut self, target: &SimpleAssignmentTarget<'a>, reference: Reference) {
        let is_on_this =
            target.as_member_expression().is_some_and(|m| matches!(m.object(), Expression::ThisExpression(_)));
        if is_on_this && let Base::Property { key: Key::Name(name), .. } = reference.base {
            self.f.this_properties.insert(name);
        }
    }
}
