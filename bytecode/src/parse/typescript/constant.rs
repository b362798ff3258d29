//! Evaluates the initializers of an enum.
//!
//! oxc can do so too, but without a bound, and a few lines that each double a string would take all memory.

use oxc_allocator::Allocator;
use oxc_ast::ast::{BinaryOperator, Expression, UnaryOperator};

#[derive(Clone, Copy)]
pub(super) enum Constant<'a> {
    Number(f64),
    String(&'a str),
}

pub(super) struct Evaluator<'a, 'e> {
    pub allocator: &'a Allocator,
    /// How many more bytes all concatenations may make.
    pub budget: &'e mut usize,
    /// The value of a name or of a member such as `E.A`.
    pub look_up: &'e dyn Fn(&Expression<'a>) -> Option<Constant<'a>>,
}

impl<'a> Evaluator<'a, '_> {
    /// The value, if it is known before the program runs.
    pub fn evaluate(&mut self, expression: &Expression<'a>) -> Option<Constant<'a>> {
        match expression.without_parentheses() {
            Expression::NumericLiteral(it) => Some(Constant::Number(it.value)),
            Expression::StringLiteral(it) if !it.lone_surrogates => Some(Constant::String(it.value.as_str())),
            Expression::TemplateLiteral(it) if it.quasis.iter().all(|quasi| !quasi.lone_surrogates) => {
                let mut parts = vec![Constant::String(it.quasis.first()?.value.cooked?.as_str())];
                for (expression, quasi) in it.expressions.iter().zip(&it.quasis[1..]) {
                    parts.extend([self.evaluate(expression)?, Constant::String(quasi.value.cooked?.as_str())]);
                }
                self.concatenate(&parts)
            }
            Expression::UnaryExpression(it) => {
                let Constant::Number(operand) = self.evaluate(&it.argument)? else { return None };
                Some(Constant::Number(match it.operator {
                    UnaryOperator::UnaryPlus => operand,
                    UnaryOperator::UnaryNegation => -operand,
                    UnaryOperator::BitwiseNot => f64::from(!to_int32(operand)),
                    _ => return None,
                }))
            }
            Expression::BinaryExpression(it) => match [self.evaluate(&it.left)?, self.evaluate(&it.right)?] {
                [Constant::Number(left), Constant::Number(right)] => {
                    arithmetic(it.operator, left, right).map(Constant::Number)
                }
                parts if it.operator == BinaryOperator::Addition => self.concatenate(&parts),
                _ => None,
            },
            other => (self.look_up)(other),
        }
    }

    fn concatenate(&mut self, parts: &[Constant<'a>]) -> Option<Constant<'a>> {
        let mut text = String::new();
        for part in parts {
            let part = match *part {
                Constant::String(part) => part,
                // Rust writes these as JavaScript does.
                Constant::Number(number) if number == 0.0 || (1e-6..1e21).contains(&number.abs()) => {
                    &(number + 0.0).to_string()
                }
                Constant::Number(_) => return None,
            };
            *self.budget = self.budget.checked_sub(part.len())?;
            text.push_str(part);
        }
        Some(Constant::String(self.allocator.alloc_str(&text)))
    }
}

fn to_int32(number: f64) -> i32 {
    (number % 4_294_967_296.0) as i64 as i32
}

fn arithmetic(operator: BinaryOperator, left: f64, right: f64) -> Option<f64> {
    let bits = to_int32(left);
    let other_bits = to_int32(right);
    Some(match operator {
        BinaryOperator::Addition => left + right,
        BinaryOperator::Subtraction => left - right,
        BinaryOperator::Multiplication => left * right,
        BinaryOperator::Division => left / right,
        BinaryOperator::Remainder => left % right,
        BinaryOperator::Exponential if right.is_finite() => left.powf(right),
        BinaryOperator::BitwiseAnd => (bits & other_bits).into(),
        BinaryOperator::BitwiseOR => (bits | other_bits).into(),
        BinaryOperator::BitwiseXOR => (bits ^ other_bits).into(),
        BinaryOperator::ShiftLeft => bits.wrapping_shl(other_bits as u32).into(),
        BinaryOperator::ShiftRight => bits.wrapping_shr(other_bits as u32).into(),
        BinaryOperator::ShiftRightZeroFill => (bits as u32).wrapping_shr(other_bits as u32).into(),
        _ => return None,
    })
}
