//! Expressions in general, and the operators.

use fanjet_typefeedback::SiteKind;
use oxc_ast::ast::*;

use super::builder::At;
use super::function::Naming;
use super::literal::int_value;
use super::reference::Base;
use super::{Arg, Generator};
use crate::scope::Name;
use crate::{Binary, BinaryOp, Constant, ErrorKind, Literal, Op, Reg, RegOrInt, RuntimeFn, Test, Unary, UnaryOp};

pub(super) fn arithmetic(operator: BinaryOperator) -> Option<BinaryOp> {
    Some(match operator {
        BinaryOperator::Addition => BinaryOp::Add,
        BinaryOperator::Subtraction => BinaryOp::Sub,
        BinaryOperator::Multiplication => BinaryOp::Mul,
        BinaryOperator::Division => BinaryOp::Div,
        BinaryOperator::Remainder => BinaryOp::Mod,
        BinaryOperator::Exponential => BinaryOp::Exp,
        BinaryOperator::BitwiseAnd => BinaryOp::BitAnd,
        BinaryOperator::BitwiseOR => BinaryOp::BitOr,
        BinaryOperator::BitwiseXOR => BinaryOp::BitXor,
        BinaryOperator::ShiftLeft => BinaryOp::Shl,
        BinaryOperator::ShiftRight => BinaryOp::Sar,
        BinaryOperator::ShiftRightZeroFill => BinaryOp::Shr,
        _ => return None,
    })
}

/// The test, and its result, for which a logical operator gives its left operand.
pub(super) fn short_circuit(operator: LogicalOperator) -> (Test, bool) {
    match operator {
        LogicalOperator::Or => (Test::Truthy, true),
        LogicalOperator::And => (Test::Truthy, false),
        LogicalOperator::Coalesce => (Test::Nullish, false),
    }
}

impl<'a> Generator<'a> {
    /// A register that holds the expression's value: its variable's own if it can be, else a new one.
    pub fn operand(&mut self, expression: &Expression<'a>) -> Reg {
        self.in_place(expression).unwrap_or_else(|| {
            let reg = self.b.temp();
            self.expression(expression, reg);
            reg
        })
    }

    /// As `operand`, for an instruction that will write `dst`.
    pub fn operand_using(&mut self, expression: &Expression<'a>, dst: Reg) -> Reg {
        self.in_place(expression).unwrap_or_else(|| {
            let reg = self.b.scratch(dst);
            self.expression(expression, reg);
            reg
        })
    }

    /// Builds a value in several steps, of which only the last may write a variable.
    pub fn build_into(&mut self, dst: Reg, build: impl FnOnce(&mut Self, Reg)) {
        let reg = self.b.scratch(dst);
        build(self, reg);
        self.b.mov(dst, reg);
    }

    /// Evaluates an expression whose value is not needed.
    pub fn effect(&mut self, expression: &Expression<'a>) {
        let mark = self.b.mark();
        match expression.without_parentheses() {
            Expression::AssignmentExpression(it) => _ = self.assignment(it),
            Expression::UpdateExpression(it) => self.update(it, None),
            Expression::SequenceExpression(it) => {
                for part in &it.expressions {
                    self.effect(part);
                }
            }
            Expression::LogicalExpression(it) if !it.operator.is_coalesce() => {
                let end = self.b.label();
                self.branch(&it.left, it.operator.is_or(), end);
                self.effect(&it.right);
                self.b.bind(end);
            }
            Expression::ConditionalExpression(it) => {
                self.if_else(&it.test, |g| g.effect(&it.consequent), |g| g.effect(&it.alternate));
            }
            literal if literal.is_literal() => {}
            other => _ = self.operand(other),
        }
        self.b.release(mark);
    }

    pub fn if_else(&mut self, test: &Expression<'a>, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let alternate = self.b.label();
        let end = self.b.label();
        self.branch(test, false, alternate);
        then(self);
        self.b.jump(end);
        self.b.bind(alternate);
        otherwise(self);
        self.b.bind(end);
    }

    /// As `expression`, and names an anonymous function or class (NamedEvaluation).
    pub fn named_expression(
        &mut self,
        expression: &Expression<'a>,
        naming: impl FnOnce(&mut Self) -> Naming,
        dst: Reg,
    ) {
        if !expression.is_anonymous_function_definition() {
            return self.expression(expression, dst);
        }
        let naming = naming(self);
        self.with_temps(|g| g.function_like(expression.without_parentheses(), &naming, dst));
    }

    pub fn function_like(&mut self, expression: &Expression<'a>, naming: &Naming, dst: Reg) {
        match expression {
            Expression::FunctionExpression(it) => self.function_expression(it, naming, dst),
            Expression::ArrowFunctionExpression(it) => self.arrow_function(it, naming, dst),
            Expression::ClassExpression(it) => self.build_into(dst, |g, dst| g.class(it, naming, dst)),
            other => self.expression(other, dst),
        }
    }

    pub fn expression(&mut self, expression: &Expression<'a>, dst: Reg) {
        let mark = self.b.mark();
        let at = at!(expression);
        match expression {
            Expression::BooleanLiteral(it) => self.load_bool(it.value, dst),
            Expression::NullLiteral(_) => self.load_literal(Literal::Null, dst),
            Expression::NumericLiteral(it) => self.load_number(it.value, dst),
            Expression::BigIntLiteral(it) => self.load_constant(Constant::BigInt(it.value.as_str().into()), dst),
            Expression::StringLiteral(it) => self.load_text(it.value.as_str(), it.lone_surrogates, dst),
            Expression::RegExpLiteral(it) => self.regexp_literal(it, dst),
            Expression::TemplateLiteral(it) => self.template_literal(it, dst),
            Expression::ArrayExpression(it) => self.array_literal(it, dst),
            Expression::ObjectExpression(it) => self.object_literal(it, dst),
            Expression::Identifier(it) => self.identifier(it, false, dst),
            Expression::ThisExpression(_) => {
                let this = self.this_operand(at);
                self.b.mov(dst, this);
            }
            Expression::NewTarget(_) => {
                let new_target = self.internal(Name::NEW_TARGET);
                self.b.mov(dst, new_target);
            }
            Expression::FunctionExpression(_)
            | Expression::ArrowFunctionExpression(_)
            | Expression::ClassExpression(_) => {
                self.function_like(expression, &Naming::anonymous(), dst);
            }
            Expression::AssignmentExpression(it) => {
                let value = self.assignment(it);
                self.b.mov(dst, value);
            }
            Expression::UpdateExpression(it) => self.update(it, Some(dst)),
            Expression::BinaryExpression(it) => self.binary_expression(it, dst),
            Expression::UnaryExpression(it) => self.unary_expression(it, dst),
            Expression::LogicalExpression(it) => self.build_into(dst, |g, dst| {
                g.expression(&it.left, dst);
                let (test, when) = short_circuit(it.operator);
                g.only_if(test, !when, dst, |g| g.expression(&it.right, dst));
            }),
            Expression::ConditionalExpression(it) => {
                self.if_else(&it.test, |g| g.expression(&it.consequent, dst), |g| g.expression(&it.alternate, dst));
            }
            Expression::SequenceExpression(it) => {
                if let Some((last, others)) = it.expressions.split_last() {
                    for part in others {
                        self.effect(part);
                    }
                    self.expression(last, dst);
                }
            }
            Expression::ParenthesizedExpression(it) => self.expression(&it.expression, dst),
            Expression::CallExpression(it) => self.call(it, dst),
            Expression::NewExpression(it) => self.new_expression(it, dst),
            Expression::TaggedTemplateExpression(it) => self.tagged_template(it, dst),
            Expression::ChainExpression(it) => self.in_chain(Literal::Undefined, dst, |g| g.chain_element(it, dst)),
            Expression::AwaitExpression(it) => self.build_into(dst, |g, dst| g.await_expression(it, dst)),
            Expression::YieldExpression(it) => self.build_into(dst, |g, dst| g.yield_expression(it, dst)),
            Expression::PrivateInExpression(it) => {
                let object = self.operand(&it.right);
                let name = self.scopes.names.private(&it.left.name);
                let (_, key) = self.private_key(name);
                self.b.at = at;
                self.runtime(RuntimeFn::HasPrivate, &[object.into(), key.into()], dst);
            }
            Expression::ImportExpression(it) => {
                let specifier = self.operand(&it.source);
                let options = if let Some(options) = &it.options { self.operand(options) } else { self.undefined() };
                self.b.at = at;
                self.runtime(RuntimeFn::DynamicImport, &[Reg::CALLEE.into(), specifier.into(), options.into()], dst);
            }
            Expression::ImportMeta(_) => self.runtime(RuntimeFn::ImportMeta, &[Reg::CALLEE.into()], dst),
            Expression::V8IntrinsicExpression(it) => self.operator_chain(&it.arguments, dst),
            other => match other.as_member_expression() {
                Some(member) => self.member(member, dst),
                None => self.refuse("This syntax is not JavaScript", at),
            },
        }
        self.b.release(mark);
    }

    /// A long chain that was cut into pieces. With none, it is the first operand of a piece: the value so far.
    fn operator_chain(&mut self, pieces: &[Argument<'a>], dst: Reg) {
        if pieces.is_empty() {
            return self.b.mov(dst, self.f.chain_value);
        }
        self.build_into(dst, |g, dst| {
            for piece in pieces {
                g.f.chain_value = dst;
                g.item(piece.into(), dst);
            }
        });
    }

    fn identifier(&mut self, it: &IdentifierReference<'a>, for_typeof: bool, dst: Reg) {
        let name = self.intern(it.name);
        let object = self.find_object(name, None, at!(it));
        self.load_variable(name, object, for_typeof, dst, at!(it));
    }

    fn member(&mut self, member: &MemberExpression<'a>, dst: Reg) {
        let reference = self.member_reference(member, Some(dst));
        self.load_reference(reference, dst);
    }

    /// Generates an optional chain, which gives `short` if it is cut short.
    pub fn in_chain(&mut self, short: Literal, dst: Reg, generate: impl FnOnce(&mut Self)) {
        let exit = self.b.label();
        let end = self.b.label();
        let outer = self.f.chain_exit.replace(exit);
        generate(self);
        self.f.chain_exit = outer;
        self.b.jump(end);
        self.b.bind(exit);
        self.load_literal(short, dst);
        self.b.bind(end);
    }

    fn chain_element(&mut self, chain: &ChainExpression<'a>, dst: Reg) {
        match &chain.expression {
            ChainElement::CallExpression(call) => self.call(call, dst),
            other => {
                if let Some(member) = other.member_expression() {
                    self.member(member, dst);
                }
            }
        }
    }

    fn binary_expression(&mut self, it: &BinaryExpression<'a>, dst: Reg) {
        let at = at!(it);
        if let Some(op) = arithmetic(it.operator) {
            let commutes = matches!(op, BinaryOp::Mul | BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor);
            let (left, right) =
                if commutes && int_value(&it.left).is_some() { (&it.right, &it.left) } else { (&it.left, &it.right) };
            let left = self.operand_using(left, dst);
            return self.binary(op, left, right, dst, at);
        }
        if !it.operator.is_relational() {
            return self.comparison_value(it, dst);
        }
        let left = self.operand_using(&it.left, dst);
        let right = self.operand(&it.right);
        let op = if it.operator.is_in() {
            Op::In { dst, key: left, object: right, slot: self.site(at, SiteKind::KeyedLoad) }
        } else {
            Op::InstanceOf { dst, value: left, constructor: right, slot: self.site(at, SiteKind::Construct) }
        };
        self.b.emit(op);
    }

    pub fn binary(&mut self, op: BinaryOp, left: Reg, right: &Expression<'a>, dst: Reg, at: At) {
        let right = match int_value(right) {
            Some(value) if op != BinaryOp::Exp => RegOrInt::Int(value),
            _ => RegOrInt::Reg(self.operand(right)),
        };
        let slot = self.site(at, SiteKind::Binary);
        if let Some(op) = (Binary { op, dst, left, right, slot }).to_op() {
            self.b.emit(op);
        }
    }

    pub fn unary(&mut self, op: UnaryOp, src: Reg, dst: Reg, at: At) {
        let slot = self.site(at, SiteKind::Binary);
        self.b.emit(Unary { op, dst, src, slot }.to_op());
    }

    /// The operand of `typeof`, which may be a missing global.
    pub fn typeof_operand(&mut self, argument: &Expression<'a>) -> Reg {
        let Expression::Identifier(it) = argument.without_parentheses() else { return self.operand(argument) };
        self.in_place(argument).unwrap_or_else(|| {
            let reg = self.b.temp();
            self.identifier(it, true, reg);
            reg
        })
    }

    fn unary_expression(&mut self, it: &UnaryExpression<'a>, dst: Reg) {
        let op = match (it.operator, &it.argument) {
            (UnaryOperator::UnaryNegation, Expression::NumericLiteral(number)) => {
                return self.load_number(-number.value, dst);
            }
            (UnaryOperator::LogicalNot, Expression::NumericLiteral(number)) => {
                return self.load_bool(number.value == 0.0, dst);
            }
            (UnaryOperator::LogicalNot, argument) => {
                let (when, argument) = match argument {
                    Expression::UnaryExpression(inner) if inner.operator.is_not() => (true, &inner.argument),
                    _ => (false, argument),
                };
                let src = self.operand_using(argument, dst);
                return self.b.emit(Op::Test { test: Test::Truthy, when, dst, src });
            }
            (UnaryOperator::Typeof, argument) => {
                let src = self.typeof_operand(argument);
                return self.b.emit(Op::TypeOf { dst, src });
            }
            (UnaryOperator::Void, argument) => {
                self.effect(argument);
                return self.load_literal(Literal::Undefined, dst);
            }
            (UnaryOperator::Delete, argument) => return self.delete(argument.without_parentheses(), dst),
            (UnaryOperator::UnaryNegation, _) => UnaryOp::Negate,
            (UnaryOperator::UnaryPlus, _) => UnaryOp::ToNumber,
            (UnaryOperator::BitwiseNot, _) => UnaryOp::BitNot,
        };
        let src = self.operand_using(&it.argument, dst);
        self.unary(op, src, dst, at!(it));
    }

    fn delete(&mut self, argument: &Expression<'a>, dst: Reg) {
        match argument {
            Expression::Identifier(it) => {
                let name = self.intern(it.name);
                self.delete_variable(name, dst, at!(it));
            }
            Expression::ChainExpression(chain) if let Some(member) = chain.expression.member_expression() => {
                self.in_chain(Literal::True, dst, |g| g.delete_member(member, dst));
            }
            _ if let Some(member) = argument.as_member_expression() => self.delete_member(member, dst),
            _ => {
                self.effect(argument);
                self.load_bool(true, dst);
            }
        }
    }

    fn delete_member(&mut self, member: &MemberExpression<'a>, dst: Reg) {
        let reference = self.member_reference(member, Some(dst));
        self.b.at = reference.at;
        match reference.base {
            Base::Property { object, key } => {
                self.runtime(RuntimeFn::DeleteProperty, &[object.into(), key.into(), Arg::Bool(self.f.strict)], dst);
            }
            _ => self.throw_error(ErrorKind::Reference, "A property of 'super' cannot be deleted", reference.at),
        }
    }
}
