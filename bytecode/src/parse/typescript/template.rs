//! Makes nodes from short JavaScript texts, in which `$0`, `$1` and so on stand for given expressions.

use oxc_allocator::{Allocator, ArenaVec, TakeIn};
use oxc_ast::ast::*;
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_parser::Parser;
use oxc_span::SourceType;

/// Gives every node that it makes one span.
#[derive(Clone, Copy)]
pub(super) struct Template<'a> {
    pub allocator: &'a Allocator,
    pub span: Span,
}

impl<'a> Template<'a> {
    pub fn statements(self, text: &str, holes: Vec<Expression<'a>>) -> ArenaVec<'a, Statement<'a>> {
        let parsed = Parser::new(self.allocator, self.allocator.alloc_str(text), SourceType::script()).parse();
        assert!(!parsed.panicked, "a template is JavaScript: {text}");
        let mut statements = parsed.program.body;
        Filler { span: self.span, holes: holes.into_iter().map(Some).collect() }.visit_statements(&mut statements);
        statements
    }

    pub fn expression(self, text: &str, holes: Vec<Expression<'a>>) -> Expression<'a> {
        match self.statements(&format!("({text})"), holes).pop() {
            Some(Statement::ExpressionStatement(mut it)) => {
                it.expression.without_parentheses_mut().take_in(&self.allocator)
            }
            _ => unreachable!("a text in parentheses is an expression"),
        }
    }

    pub fn class_elements(self, text: &str, holes: Vec<Expression<'a>>) -> ArenaVec<'a, ClassElement<'a>> {
        match self.expression(&format!("class {{ {text} }}"), holes) {
            Expression::ClassExpression(class) => class.unbox().body.unbox().body,
            _ => unreachable!("the text is a class"),
        }
    }
}

struct Filler<'a> {
    span: Span,
    /// Each is used at most once.
    holes: Vec<Option<Expression<'a>>>,
}

impl<'a> VisitMut<'a> for Filler<'a> {
    fn visit_span(&mut self, it: &mut Span) {
        *it = self.span;
    }

    fn visit_expression(&mut self, it: &mut Expression<'a>) {
        if let Expression::Identifier(identifier) = it
            && let Some(index) = identifier.name.strip_prefix('$').and_then(|digits| digits.parse::<usize>().ok())
            && let Some(filling) = self.holes.get_mut(index).and_then(Option::take)
        {
            *it = filling;
        } else {
            walk_mut::walk_expression(self, it);
        }
    }
}
