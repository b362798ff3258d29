//! Turns each declaration of a namespace or enum into a function that fills its object.
//!
//! ```text
//! namespace N { export let a = 1 }       var N; (function (n) { n.a = 1 })(N || (N = {}));
//! namespace N { export const b = a }     (function (n) { n.b = n.a })(N || (N = {}));
//! ```
//!
//! An exported variable or an enum's member exists only as a property. An exported function, class, enum or namespace
//! is a variable in the declaration that makes it, and a property to all others.

use hashbrown::HashSet;
use oxc_allocator::{Allocator, ArenaVec, TakeIn};
use oxc_ast::ast::*;
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_semantic::{Scoping, SymbolId};
use oxc_span::GetSpan;
use rustc_hash::FxHashSet;

use super::build::Build;
use super::constant::Constant;
use super::entities::{Body, Entities, EntityId, declaration_of, has_values, path_of};
use crate::error::Problem;

/// Whether anything was changed, so that `scoping` no longer describes the program.
pub(super) fn namespaces_and_enums<'a>(
    allocator: &'a Allocator,
    scoping: &Scoping,
    program: &mut Program<'a>,
) -> Result<bool, Problem> {
    let mut entities = Entities::new(allocator);
    entities.collect(scoping, &program.body);
    let used_aliases = entities.used_aliases(scoping);
    let mut lowering = Lowering { allocator, scoping, entities, used_aliases, changed: false, problem: None };
    lowering.lower_list(&mut program.body, List::Program);
    lowering.problem.map_or(Ok(lowering.changed), Err)
}

struct Lowering<'a, 's> {
    allocator: &'a Allocator,
    scoping: &'s Scoping,
    entities: Entities<'a>,
    used_aliases: FxHashSet<SymbolId>,
    changed: bool,
    problem: Option<Problem>,
}

/// What a list of statements is the body of.
#[derive(Clone, Copy)]
enum List<'a> {
    Program,
    Namespace { object: &'a str },
    Block,
}

/// A list of statements as it is being rewritten.
struct Output<'a> {
    list: List<'a>,
    statements: ArenaVec<'a, Statement<'a>>,
    /// The names that need no further variable.
    declared: HashSet<&'a str>,
}

impl<'a> Lowering<'a, '_> {
    fn at(&self, span: Span) -> Build<'a> {
        Build::new(self.allocator, span)
    }

    fn symbol_of(&self, it: &IdentifierReference<'a>) -> Option<SymbolId> {
        self.scoping.get_reference(it.reference_id.get()?).symbol_id()
    }

    /// The declaration whose object has the property that an identifier means, unless it means a variable.
    fn holder_of(&self, it: &IdentifierReference<'a>) -> Option<Body<'a>> {
        let symbol = self.symbol_of(it);
        for &body in self.entities.open.iter().rev() {
            // Of two scopes around one place, the inner has the higher number.
            if let Some(symbol) = symbol
                && let scope = self.scoping.symbol_scope_id(symbol)
                && scope >= body.scope
            {
                let is_property = scope == body.scope && (body.is_enum || self.entities.properties.contains(&symbol));
                return is_property.then_some(body);
            }
            let entity = &self.entities[body.entity];
            let names = if body.is_enum { &entity.enum_members } else { &entity.values };
            if names.contains(it.name.as_str()) {
                return Some(body);
            }
        }
        None
    }

    /// The namespace or enum that the first name of an alias means. A class or a variable does not hide it.
    fn entity_of_name(&self, it: &IdentifierReference<'a>) -> Option<EntityId> {
        let symbol = self.symbol_of(it);
        let scope = symbol.map(|symbol| self.scoping.symbol_scope_id(symbol));
        let mut passed = self.entities.open.iter().rev().take_while(|body| scope < Some(body.scope));
        let exported = passed.find_map(|body| self.entities[body.entity].inner.get(it.name.as_str()));
        exported.copied().or_else(|| self.entities.of_symbol(symbol?))
    }

    /// The namespace or enum that an expression such as `A.B` names.
    fn entity_of(&self, expression: &Expression<'a>, links_left: usize) -> Option<EntityId> {
        match expression.without_parentheses() {
            Expression::Identifier(it) => self.entities.of_value(self.scoping, it),
            other => {
                let member = other.as_member_expression()?;
                let outer = self.entity_of(member.object(), links_left.checked_sub(1)?)?;
                self.entities[outer].inner.get(member.static_property_name()?).copied()
            }
        }
    }

    /// The value of `E.A`, if `E` is a `const enum`.
    fn constant_of(&mut self, member: &MemberExpression<'a>) -> Option<Expression<'a>> {
        /// Each link of `a.b.c` is asked about, so a long chain must not be followed to its start every time.
        const MAX_LINKS: usize = 32;
        let entity = &self.entities[self.entity_of(member.object(), MAX_LINKS)?];
        if !entity.is_const {
            return None;
        }
        let value = member.static_property_name().and_then(|name| entity.constants.get(name));
        if value.is_none() && entity.is_only_constants {
            let message = "This member of a 'declare const enum' has no known value";
            self.problem.get_or_insert_with(|| Problem::new(message, member.span()));
        }
        Some(self.at(member.span()).constant(*value?))
    }

    fn lower_list(&mut self, statements: &mut ArenaVec<'a, Statement<'a>>, list: List<'a>) {
        let declarations = || statements.iter().filter_map(declaration_of).map(|(declaration, _)| declaration);
        if !matches!(list, List::Namespace { .. }) && !declarations().any(is_lowered) {
            return walk_mut::walk_statements(self, statements);
        }
        self.changed = true;
        let has_own_variable = |it: &&Declaration<'a>| {
            matches!(it, Declaration::FunctionDeclaration(_) | Declaration::ClassDeclaration(_)) && !it.declare()
        };
        let declared = declarations().filter(has_own_variable).filter_map(name_of).collect();
        let made: HashSet<_> = declarations().filter(|it| makes_object(it)).filter_map(name_of).collect();
        let ast = self.at(Span::default()).ast;
        let mut output = Output { list, statements: ArenaVec::new_in(&ast), declared };
        for mut statement in statements.take_in(&ast) {
            let Some((declaration, is_exported)) = declaration_of(&statement) else {
                self.visit_statement(&mut statement);
                output.statements.push(statement);
                continue;
            };
            // oxc would take the variable for a type if a declaration without code were left to merge with it.
            let is_erased = declaration.declare() || (is_lowered(declaration) && !makes_object(declaration));
            if is_erased && name_of(declaration).is_some_and(|name| made.contains(name)) {
                continue;
            }
            let span = statement.span();
            let declaration = match statement {
                Statement::ExportDeclaration(export) => export.unbox().declaration,
                other => other.into_declaration(),
            };
            self.lower_declaration(declaration, is_exported.then_some(span), &mut output);
        }
        *statements = output.statements;
    }

    fn lower_declaration(&mut self, mut declaration: Declaration<'a>, export: Option<Span>, output: &mut Output<'a>) {
        let build = self.at(declaration.span());
        let exporter = match output.list {
            List::Namespace { object } if export.is_some() => Some(object),
            _ => None,
        };
        if makes_object(&declaration) {
            return self.lower_object(declaration, export, exporter, output);
        }
        if let Declaration::TSImportEqualsDeclaration(alias) = &declaration {
            if self.is_alias_of_type(&alias.module_reference) {
                return;
            }
            if matches!(output.list, List::Namespace { .. }) {
                return output.statements.extend(self.lower_alias(alias, exporter));
            }
        }
        if matches!(output.list, List::Namespace { .. }) && (is_lowered(&declaration) || declaration.declare()) {
            return;
        }
        if !is_lowered(&declaration) {
            self.visit_declaration(&mut declaration);
        }
        let Some(exporter) = exporter else { return output.push_declaration(declaration, export, &build) };
        match declaration {
            Declaration::VariableDeclaration(variables) => {
                for VariableDeclarator { id, init, span, .. } in variables.unbox().declarations {
                    if let Some(value) = init {
                        let build = self.at(span);
                        let target = build.pattern_of_properties(exporter, id);
                        output.statements.push(build.statement(build.assign(target, value)));
                    }
                }
            }
            Declaration::FunctionDeclaration(ref overload) if overload.body.is_none() => {}
            Declaration::FunctionDeclaration(_) | Declaration::ClassDeclaration(_) => {
                let name = name_of(&declaration).unwrap_or_default();
                let publish = build.assign(build.property(exporter, name), build.variable(name));
                output.statements.extend([declaration.into(), build.statement(publish)]);
            }
            _ => output.statements.push(declaration.into()),
        }
    }

    /// Lowers one declaration of a namespace or enum.
    fn lower_object(
        &mut self,
        declaration: Declaration<'a>,
        export: Option<Span>,
        exporter: Option<&'a str>,
        output: &mut Output<'a>,
    ) {
        let build = self.at(declaration.span());
        let (id, scope, is_enum) = match &declaration {
            Declaration::TSNamespaceDeclaration(it) => (&it.id, it.scope_id(), false),
            Declaration::TSEnumDeclaration(it) => (&it.id, it.body.scope_id(), true),
            _ => return,
        };
        let Some(entity) = self.entities.of_symbol(id.symbol_id()) else { return };
        let name = id.name.as_str();
        if output.declared.insert(name) {
            // Scripts share a `var`, so that their declarations merge.
            let is_top = matches!(output.list, List::Program);
            let kind = if is_top { VariableDeclarationKind::Var } else { VariableDeclarationKind::Let };
            output.push_declaration(self.at(id.span).declaration(kind, name, None), export, &build);
        }
        let object = self.entities.enter(entity, name, is_enum, scope);
        let mut directives = ArenaVec::new_in(&build.ast);
        let mut statements = ArenaVec::new_in(&build.ast);
        match declaration {
            Declaration::TSEnumDeclaration(it) => {
                self.lower_members(it.unbox().body.members, entity, object, &mut statements)
            }
            Declaration::TSNamespaceDeclaration(it) => {
                match it.unbox().body {
                    TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                        TSModuleBlock { directives, body: statements, .. } = block.unbox();
                    }
                    // `namespace A.B {}` is `namespace A { export namespace B {} }`.
                    TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                        let inner = Declaration::TSNamespaceDeclaration(inner);
                        statements.push(Statement::new_export_declaration(inner.span(), inner, &build.ast));
                    }
                }
                self.lower_list(&mut statements, List::Namespace { object });
            }
            _ => {}
        }
        self.entities.open.pop();
        let argument = build.find_or_make_object(name, exporter);
        output.statements.push(build.call_at_once(object, directives, statements, argument));
    }

    /// A member that is no string also maps its value back to its name.
    fn lower_members(
        &mut self,
        members: ArenaVec<'a, TSEnumMember<'a>>,
        entity: EntityId,
        object: &'a str,
        statements: &mut ArenaVec<'a, Statement<'a>>,
    ) {
        let mut previous = None;
        for member in members {
            let build = self.at(member.span);
            let name = member.id.static_name().as_str();
            let property = |name| build.element(object, build.string(name));
            let last = previous.replace(name);
            if let Some(&constant) = self.entities[entity].constants.get(name) {
                let define = build.assign(property(name), build.constant(constant));
                statements.push(build.statement(match constant {
                    Constant::Number(_) => build.assign(build.element(object, define), build.string(name)),
                    Constant::String(_) => define,
                }));
                continue;
            }
            let value = match (member.initializer, last) {
                (Some(mut value), _) => {
                    self.visit_expression(&mut value);
                    value
                }
                (None, Some(last)) => build.binary(property(last).into(), BinaryOperator::Addition, build.number(1.0)),
                (None, None) => build.number(0.0),
            };
            let define = build.assign(property(name), value);
            let map_back = build.assign(build.element(object, property(name).into()), build.string(name));
            statements.push(build.statement(build.or(build.is_string(define), map_back)));
        }
    }

    /// Whether `import A = ...` is known to name no value.
    fn is_alias_of_type(&self, target: &TSModuleReference<'a>) -> bool {
        let Some((first, names)) = path_of(target) else { return false };
        let Some((last, between)) = names.split_last() else {
            return self
                .symbol_of(first)
                .is_some_and(|symbol| !self.scoping.symbol_flags(symbol).can_be_referenced_by_value());
        };
        let start = self.entity_of_name(first);
        let holder = between.iter().fold(start, |outer, name| self.entities[outer?].inner.get(name).copied());
        holder.is_some_and(|it| self.entities[it].types.contains(last) && !self.entities[it].values.contains(last))
    }

    /// `import A = B.C` inside a namespace, unless only types use it.
    fn lower_alias(
        &mut self,
        alias: &TSImportEqualsDeclaration<'a>,
        exporter: Option<&'a str>,
    ) -> Option<Statement<'a>> {
        let Some((first, names)) = path_of(&alias.module_reference) else {
            self.problem.get_or_insert_with(|| Problem::new("A namespace cannot import a module", alias.span));
            return None;
        };
        let build = self.at(alias.span);
        let start = match self.holder_of(first) {
            Some(body) => build.property(body.object, first.name.as_str()).into(),
            None => build.variable(first.name.as_str()),
        };
        let value = names.into_iter().fold(start, |object, name| build.member(object, name).into());
        let name = alias.id.name.as_str();
        if let Some(exporter) = exporter {
            return Some(build.statement(build.assign(build.property(exporter, name), value)));
        }
        if !self.used_aliases.contains(&alias.id.symbol_id()) {
            return None;
        }
        Some(build.declaration(VariableDeclarationKind::Var, name, Some(value)).into())
    }
}

impl<'a> Output<'a> {
    fn push_declaration(&mut self, declaration: Declaration<'a>, export: Option<Span>, build: &Build<'a>) {
        self.statements.push(match (export, self.list) {
            (Some(span), List::Program | List::Block) => {
                Statement::new_export_declaration(span, declaration, &build.ast)
            }
            _ => declaration.into(),
        });
    }
}

fn is_lowered(declaration: &Declaration<'_>) -> bool {
    matches!(declaration, Declaration::TSNamespaceDeclaration(_) | Declaration::TSEnumDeclaration(_))
}

fn makes_object(declaration: &Declaration<'_>) -> bool {
    match declaration {
        Declaration::TSNamespaceDeclaration(it) => !it.declare && has_values(it),
        Declaration::TSEnumDeclaration(it) => !it.declare,
        _ => false,
    }
}

fn name_of<'a>(declaration: &Declaration<'a>) -> Option<&'a str> {
    match declaration {
        Declaration::TSNamespaceDeclaration(it) => Some(it.id.name.as_str()),
        other => other.id().map(|id| id.name.as_str()),
    }
}

impl<'a> VisitMut<'a> for Lowering<'a, '_> {
    fn visit_statements(&mut self, it: &mut ArenaVec<'a, Statement<'a>>) {
        self.entities.collect(self.scoping, it);
        self.lower_list(it, List::Block);
    }

    /// Only one that is in no list of statements is left to be visited.
    fn visit_ts_enum_declaration(&mut self, it: &mut TSEnumDeclaration<'a>) {
        self.problem.get_or_insert_with(|| Problem::new("An enum must be declared in a block", it.span));
    }

    fn visit_expression(&mut self, it: &mut Expression<'a>) {
        let replacement = match &*it {
            Expression::Identifier(name) if let Some(body) = self.holder_of(name) => {
                Some(self.at(name.span).property(body.object, name.name.as_str()).into())
            }
            other => other.as_member_expression().and_then(|member| self.constant_of(member)),
        };
        match replacement {
            Some(replacement) => *it = replacement,
            None => walk_mut::walk_expression(self, it),
        }
    }

    fn visit_simple_assignment_target(&mut self, it: &mut SimpleAssignmentTarget<'a>) {
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(name) = it
            && let Some(body) = self.holder_of(name)
        {
            *it = self.at(name.span).property(body.object, name.name.as_str()).into();
        } else {
            walk_mut::walk_simple_assignment_target(self, it);
        }
    }

    fn visit_assignment_target_property(&mut self, it: &mut AssignmentTargetProperty<'a>) {
        walk_mut::walk_assignment_target_property(self, it);
        if let AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(short) = it
            && let Some(body) = self.holder_of(&short.binding)
        {
            *it = self.at(short.span).pattern_property(body.object, short.binding.name.as_str(), short.init.take());
        }
    }
}
