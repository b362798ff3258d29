//! Cuts a long chain of binary operators into a list of short ones, so that its length is no depth.
//!
//! With pieces of two operators, `a + b + c + d + e` would become `%chain(a + b + c, %chain() + d + e)`. The pieces
//! are evaluated in order, and the empty `%chain()` is the value of the piece before. The parser is not asked to accept
//! that syntax, so it can mean nothing else.

use oxc_allocator::{Allocator, ArenaVec};
use oxc_ast::ast::{Argument, Expression, IdentifierName, Span};
use oxc_ast::builder::AstBuilder;
use oxc_span::GetSpan;

const OPERATORS_PER_PIECE: usize = 256;

pub(super) fn left_operand<'e, 'a>(expression: &'e mut Expression<'a>) -> Option<&'e mut Expression<'a>> {
    match expression {
        Expression::BinaryExpression(it) => Some(&mut it.left),
        Expression::LogicalExpression(it) => Some(&mut it.left),
        _ => None,
    }
}

pub(super) fn cut_if_long<'a>(allocator: &'a Allocator, expression: &mut Expression<'a>) {
    let builder = AstBuilder::new(allocator);
    let Some(mut earlier) = cut_off_start(&builder, expression) else { return };
    let mut pieces = ArenaVec::new_in(&builder);
    let last = std::mem::replace(expression, chain(&builder, expression.span(), ArenaVec::new_in(&builder)));
    pieces.push(Argument::from(last));
    while let Some(start) = cut_off_start(&builder, &mut earlier) {
        pieces.push(std::mem::replace(&mut earlier, start).into());
    }
    pieces.push(earlier.into());
    pieces.reverse();
    *expression = chain(&builder, expression.span(), pieces);
}

/// Leaves one piece's worth of operators in `expression`, and gives what came before them if that has more.
fn cut_off_start<'a>(builder: &AstBuilder<'a>, expression: &mut Expression<'a>) -> Option<Expression<'a>> {
    let mut start = expression;
    for _ in 0..OPERATORS_PER_PIECE {
        start = left_operand(start)?;
    }
    left_operand(start)?;
    let previous_value = chain(builder, start.span(), ArenaVec::new_in(builder));
    Some(std::mem::replace(start, previous_value))
}

fn chain<'a>(builder: &AstBuilder<'a>, span: Span, pieces: ArenaVec<'a, Argument<'a>>) -> Expression<'a> {
    Expression::new_v8_intrinsic_expression(span, IdentifierName::new(span, "chain", builder), pieces, builder)
}
