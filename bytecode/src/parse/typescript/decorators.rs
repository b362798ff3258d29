//! Finds the classes that have standard decorators or `accessor`, and adds the functions that decorators need.

use oxc_allocator::{Allocator, ArenaBox, TakeIn};
use oxc_ast::ast::*;
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_syntax::scope::ScopeFlags;

use super::build::Build;
use super::decorated_class::{is_decorated, lower_accessors, lower_decorated};
use super::template::Template;
use crate::error::Problem;

const STANDARD_HELPERS: &str = include_str!("standard_decorators.js");
const LEGACY_HELPERS: &str = include_str!("legacy_decorators.js");

/// The variable through which oxc's translation of legacy decorators calls its helpers.
const OXC_HELPERS: &str = "babelHelpers";

pub(super) fn translate<'a>(allocator: &'a Allocator, program: &mut Program<'a>) -> Result<(), Problem> {
    split_default_export(allocator, program);
    let mut finder = Finder { allocator, suspensions: 0, has_standard: false, has_legacy: false, problem: None };
    finder.visit_program(program);
    for (is_needed, helpers) in [(finder.has_standard, STANDARD_HELPERS), (finder.has_legacy, LEGACY_HELPERS)] {
        if is_needed {
            // They are function declarations, so their place does not matter, and a script keeps its completion value.
            program.body.extend(Template { allocator, span: Span::default() }.statements(helpers, Vec::new()));
        }
    }
    finder.problem.map_or(Ok(()), Err)
}

/// `export default class C {}` becomes `class C {} export default C`, and one with no name an expression.
fn split_default_export<'a>(allocator: &'a Allocator, program: &mut Program<'a>) {
    for index in 0..program.body.len() {
        if let Statement::ExportDefaultDeclaration(export) = &mut program.body[index]
            && let ExportDefaultDeclarationKind::ClassDeclaration(class) = &mut export.declaration
            && is_decorated(class)
        {
            let mut class = class.take_in_box(&allocator);
            match class.id.as_ref().map(|id| id.name.as_str()) {
                Some(name) => {
                    export.declaration = Build::new(allocator, class.span).variable(name).into();
                    program.body.insert(index, Statement::ClassDeclaration(class));
                }
                None => {
                    class.r#type = ClassType::ClassExpression;
                    export.declaration = Expression::ClassExpression(class).into();
                }
            }
            return;
        }
    }
}

struct Finder<'a> {
    allocator: &'a Allocator,
    /// How many `await`s and `yield`s the current function has had so far.
    suspensions: usize,
    has_standard: bool,
    has_legacy: bool,
    problem: Option<Problem>,
}

impl<'a> Finder<'a> {
    /// What takes the place of a class, if it is decorated. `name` is the one that its place gives it.
    fn lowered(&mut self, class: &mut ArenaBox<'a, Class<'a>>, name: Option<&'a str>) -> Option<Expression<'a>> {
        let suspensions = self.suspensions;
        self.visit_class(class);
        if !is_decorated(class) {
            lower_accessors(self.allocator, class);
            return None;
        }
        // The class moves into an arrow function.
        if self.suspensions > suspensions {
            let message = "A decorated class cannot have 'await' or 'yield' in its decorators, keys or 'extends'";
            self.problem.get_or_insert_with(|| Problem::new(message, class.span));
        }
        self.has_standard = true;
        Some(lower_decorated(self.allocator, class.take_in_box(&self.allocator), name))
    }

    fn visit_named(&mut self, it: &mut Expression<'a>, name: Option<&'a str>) {
        match it {
            Expression::ClassExpression(class) => {
                if let Some(lowered) = self.lowered(class, name) {
                    *it = lowered;
                }
            }
            Expression::StaticMemberExpression(member)
                if member.object.is_specific_id(OXC_HELPERS) && member.span.is_empty() =>
            {
                let name = self.allocator.alloc_str(&format!("${}$", member.property.name));
                *it = Build::new(self.allocator, member.span).variable(name);
                self.has_legacy = true;
            }
            _ => {
                if matches!(it, Expression::AwaitExpression(_) | Expression::YieldExpression(_)) {
                    self.suspensions += 1;
                }
                walk_mut::walk_expression(self, it);
            }
        }
    }

    fn in_function(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.suspensions;
        walk(self);
        self.suspensions = outer;
    }
}

impl<'a> VisitMut<'a> for Finder<'a> {
    fn visit_expression(&mut self, it: &mut Expression<'a>) {
        self.visit_named(it, None);
    }

    fn visit_declaration(&mut self, it: &mut Declaration<'a>) {
        let Declaration::ClassDeclaration(class) = it else { return walk_mut::walk_declaration(self, it) };
        let name = class.id.as_ref().map_or("", |id| id.name.as_str());
        let build = Build::new(self.allocator, class.span);
        if let Some(lowered) = self.lowered(class, None) {
            *it = build.declaration(VariableDeclarationKind::Let, name, Some(lowered));
        }
    }

    fn visit_variable_declarator(&mut self, it: &mut VariableDeclarator<'a>) {
        self.visit_binding_pattern(&mut it.id);
        if let Some(value) = &mut it.init {
            self.visit_named(value, it.id.get_binding_identifier().map(|id| id.name.as_str()));
        }
    }

    fn visit_export_default_declaration(&mut self, it: &mut ExportDefaultDeclaration<'a>) {
        match &mut it.declaration {
            // It has no decorators, or it would have been split.
            ExportDefaultDeclarationKind::ClassDeclaration(class) => _ = self.lowered(class, None),
            other => match other.as_expression_mut() {
                Some(value) => self.visit_named(value, Some("default")),
                None => self.visit_export_default_declaration_kind(other),
            },
        }
    }

    fn visit_function(&mut self, it: &mut Function<'a>, flags: ScopeFlags) {
        self.in_function(|this| walk_mut::walk_function(this, it, flags));
    }

    fn visit_arrow_function_expression(&mut self, it: &mut ArrowFunctionExpression<'a>) {
        self.in_function(|this| walk_mut::walk_arrow_function_expression(this, it));
    }
}
