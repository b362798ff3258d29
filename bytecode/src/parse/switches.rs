//! Puts in the constants of [`ScriptFunction::with`](crate::ScriptFunction::with), and drops the arms they rule out.
//!
//! This comes before the scope analysis, so a dropped arm leaves no register, constant or feedback site behind.

use oxc_allocator::{Allocator, TakeIn};
use oxc_ast::ast::{Expression, Program, Statement};
use oxc_ast::builder::AstBuilder;
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_span::GetSpan;

use crate::self_hosted::Switches;

pub(super) fn apply<'a>(allocator: &'a Allocator, program: &mut Program<'a>, switches: Switches) {
    if !switches.is_empty() {
        Specializer { builder: AstBuilder::new(allocator), switches }.visit_program(program);
    }
}

struct Specializer<'a> {
    builder: AstBuilder<'a>,
    switches: Switches,
}

impl Specializer<'_> {
    /// The constant, if the expression is a switch.
    fn setting(&self, expression: &Expression<'_>) -> Option<bool> {
        let name = expression.get_identifier_reference()?.name.as_str();
        self.switches.iter().find(|&&(switch, _)| switch == name).map(|&(_, is_on)| is_on)
    }
}

impl<'a> VisitMut<'a> for Specializer<'a> {
    fn visit_statement(&mut self, statement: &mut Statement<'a>) {
        while let Statement::IfStatement(it) = statement
            && let Some(is_on) = self.setting(&it.test)
        {
            let taken = if is_on { Some(it.consequent.take_in(&self.builder)) } else { it.alternate.take() };
            *statement = taken.unwrap_or_else(|| Statement::new_empty_statement(statement.span(), &self.builder));
        }
        walk_mut::walk_statement(self, statement);
    }

    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        while let Expression::ConditionalExpression(it) = expression
            && let Some(is_on) = self.setting(&it.test)
        {
            let taken = if is_on { &mut it.consequent } else { &mut it.alternate };
            *expression = taken.take_in(&self.builder);
        }
        if let Some(is_on) = self.setting(expression) {
            *expression = Expression::new_boolean_literal(expression.span(), is_on, &self.builder);
        }
        walk_mut::walk_expression(self, expression);
    }
}
