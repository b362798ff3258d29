//! Comparisons, and expressions that decide a jump.

use fanjet_typefeedback::SiteKind;
use oxc_ast::ast::{BinaryExpression, BinaryOperator, Expression};

use super::Generator;
use super::builder::At;
use super::literal::int_value;
use crate::scope::Name;
use crate::{CompareJump, CompareOp, Label, Op, Reg, RegOrInt, Test};

/// The comparison, and the result for which the operator is true.
fn comparison(operator: BinaryOperator) -> (CompareOp, bool) {
    match operator {
        BinaryOperator::Equality => (CompareOp::Equal, true),
        BinaryOperator::Inequality => (CompareOp::Equal, false),
        BinaryOperator::StrictInequality => (CompareOp::StrictEqual, false),
        BinaryOperator::LessThan => (CompareOp::Less, true),
        BinaryOperator::LessEqualThan => (CompareOp::LessEqual, true),
        BinaryOperator::GreaterThan => (CompareOp::Greater, true),
        BinaryOperator::GreaterEqualThan => (CompareOp::GreaterEqual, true),
        _ => (CompareOp::StrictEqual, true),
    }
}

fn type_test(name: &str) -> Option<Test> {
    Some(match name {
        "undefined" => Test::Undefined,
        "function" => Test::Callable,
        "object" => Test::TypeofObject,
        "number" => Test::Number,
        "string" => Test::String,
        "boolean" => Test::Boolean,
        "symbol" => Test::Symbol,
        "bigint" => Test::BigInt,
        _ => return None,
    })
}

/// The truth of a literal such as `true` or `1`.
fn literal_truth(expression: &Expression<'_>) -> Option<bool> {
    match expression {
        Expression::BooleanLiteral(it) => Some(it.value),
        Expression::NumericLiteral(it) => Some(it.value != 0.0),
        _ => None,
    }
}

impl<'a> Generator<'a> {
    /// Jumps to `target` if the expression's truth is `when`, and else goes on.
    pub fn branch(&mut self, expression: &Expression<'a>, when: bool, target: Label) {
        let mark = self.b.mark();
        match expression.without_parentheses() {
            literal if let Some(truth) = literal_truth(literal) => {
                if truth == when {
                    self.b.jump(target);
                }
            }
            Expression::UnaryExpression(it) if it.operator.is_not() => self.branch(&it.argument, !when, target),
            Expression::LogicalExpression(it) if !it.operator.is_coalesce() => {
                let decides = it.operator.is_or();
                let end = self.b.label();
                self.branch(&it.left, decides, if decides == when { target } else { end });
                self.branch(&it.right, when, target);
                self.b.bind(end);
            }
            Expression::SequenceExpression(it) if let Some((last, others)) = it.expressions.split_last() => {
                for part in others {
                    self.effect(part);
                }
                self.branch(last, when, target);
            }
            Expression::BinaryExpression(it) if it.operator.is_equality() || it.operator.is_compare() => {
                self.comparison_branch(it, when, target);
            }
            other => {
                let value = self.operand(other);
                self.jump_if(Test::Truthy, when, value, target);
            }
        }
        self.b.release(mark);
    }

    fn comparison_branch(&mut self, it: &BinaryExpression<'a>, when: bool, target: Label) {
        let (op, sense) = comparison(it.operator);
        if let Some((test, value)) = self.simple_test(it, op) {
            return self.jump_if(test, when == sense, value, target);
        }
        let (op, left, right) = match int_value(&it.left) {
            Some(_) => (it.operator.compare_inverse_operator().map_or(op, |o| comparison(o).0), &it.right, &it.left),
            None => (op, &it.left, &it.right),
        };
        let left = self.operand(left);
        let right = self.right_operand(right);
        let slot = self.site(at!(it), SiteKind::Compare);
        self.emit_compare_jump(CompareJump { op, when: when == sense, left, right, target, slot });
    }

    pub fn right_operand(&mut self, right: &Expression<'a>) -> RegOrInt {
        int_value(right).map_or_else(|| RegOrInt::Reg(self.operand(right)), RegOrInt::Int)
    }

    pub fn emit_compare_jump(&mut self, jump: CompareJump) {
        if let Some(op) = jump.to_op() {
            self.b.emit(op);
        }
    }

    /// Jumps unless `left op right`.
    pub fn jump_unless(&mut self, op: CompareOp, left: Reg, right: RegOrInt, target: Label, at: At) {
        let slot = self.site(at, SiteKind::Compare);
        self.emit_compare_jump(CompareJump { op, when: false, left, right, target, slot });
    }

    pub fn comparison_value(&mut self, it: &BinaryExpression<'a>, dst: Reg) {
        let (op, when) = comparison(it.operator);
        if let Some((test, src)) = self.simple_test(it, op) {
            return self.b.emit(Op::Test { test, when, dst, src });
        }
        let left = self.operand_using(&it.left, dst);
        let right = self.operand(&it.right);
        let slot = self.site(at!(it), SiteKind::Compare);
        self.b.emit(Op::Compare { op, when, dst, left, right, slot });
    }

    /// If an equality is with `null`, `undefined` or a type's name: its test, and the evaluated other side.
    fn simple_test(&mut self, it: &BinaryExpression<'a>, op: CompareOp) -> Option<(Test, Reg)> {
        if !it.operator.is_equality() {
            return None;
        }
        let left = it.left.without_parentheses();
        let right = it.right.without_parentheses();
        [(left, right), (right, left)].into_iter().find_map(|(value, constant)| {
            if let (Expression::UnaryExpression(unary), Expression::StringLiteral(name)) = (value, constant) {
                if !unary.operator.is_typeof() {
                    return None;
                }
                let test = type_test(&name.value)?;
                return Some((test, self.typeof_operand(&unary.argument)));
            }
            let is_undefined =
                constant.is_void_0() || constant.is_undefined() && self.is_certainly_global(Name::UNDEFINED);
            let exact = if constant.is_null() {
                Test::Null
            } else if is_undefined {
                Test::Undefined
            } else {
                return None;
            };
            Some((if op == CompareOp::Equal { Test::Nullish } else { exact }, self.operand(value)))
        })
    }
}
