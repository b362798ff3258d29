//! Makes the few kinds of node that namespaces and enums become.

use oxc_allocator::{Allocator, ArenaVec};
use oxc_ast::ast::*;
use oxc_ast::builder::AstBuilder;

use super::constant::Constant;

/// Gives every node that it makes one span.
pub(super) struct Build<'a> {
    pub ast: AstBuilder<'a>,
    span: Span,
}

impl<'a> Build<'a> {
    pub fn new(allocator: &'a Allocator, span: Span) -> Self {
        Self { ast: AstBuilder::new(allocator), span }
    }

    pub fn variable(&self, name: &'a str) -> Expression<'a> {
        Expression::new_identifier(self.span, name, &self.ast)
    }

    pub fn string(&self, text: &'a str) -> Expression<'a> {
        Expression::new_string_literal(self.span, text, None, &self.ast)
    }

    pub fn number(&self, value: f64) -> Expression<'a> {
        Expression::new_numeric_literal(self.span, value, None, NumberBase::Decimal, &self.ast)
    }

    pub fn constant(&self, value: Constant<'a>) -> Expression<'a> {
        match value {
            Constant::Number(number) if number.is_nan() => {
                self.binary(self.number(0.0), BinaryOperator::Division, self.number(0.0))
            }
            Constant::Number(number) => self.number(number),
            Constant::String(text) => self.string(text),
        }
    }

    pub fn binary(&self, left: Expression<'a>, operator: BinaryOperator, right: Expression<'a>) -> Expression<'a> {
        Expression::new_binary_expression(self.span, left, operator, right, &self.ast)
    }

    pub fn or(&self, left: Expression<'a>, right: Expression<'a>) -> Expression<'a> {
        Expression::new_logical_expression(self.span, left, LogicalOperator::Or, right, &self.ast)
    }

    /// `typeof value === "string"`
    pub fn is_string(&self, value: Expression<'a>) -> Expression<'a> {
        let type_name = Expression::new_unary_expression(self.span, UnaryOperator::Typeof, value, &self.ast);
        self.binary(type_name, BinaryOperator::StrictEquality, self.string("string"))
    }

    /// `object.name`
    pub fn member(&self, object: Expression<'a>, name: &'a str) -> MemberExpression<'a> {
        let name = IdentifierName::new(self.span, name, &self.ast);
        MemberExpression::new_static_member_expression(self.span, object, name, false, &self.ast)
    }

    /// `object.name`, where `object` is a variable.
    pub fn property(&self, object: &'a str, name: &'a str) -> MemberExpression<'a> {
        self.member(self.variable(object), name)
    }

    /// `object[key]`, where `object` is a variable.
    pub fn element(&self, object: &'a str, key: Expression<'a>) -> MemberExpression<'a> {
        MemberExpression::new_computed_member_expression(self.span, self.variable(object), key, false, &self.ast)
    }

    pub fn assign(&self, target: impl Into<AssignmentTarget<'a>>, value: Expression<'a>) -> Expression<'a> {
        Expression::new_assignment_expression(self.span, AssignmentOperator::Assign, target.into(), value, &self.ast)
    }

    pub fn statement(&self, expression: Expression<'a>) -> Statement<'a> {
        Statement::new_expression_statement(self.span, expression, &self.ast)
    }

    pub fn declaration(
        &self,
        kind: VariableDeclarationKind,
        name: &'a str,
        value: Option<Expression<'a>>,
    ) -> Declaration<'a> {
        let id = BindingPattern::new_binding_identifier(self.span, name, &self.ast);
        let declarator = VariableDeclarator::new(self.span, id, None, value, false, &self.ast);
        Declaration::new_variable_declaration(self.span, kind, [declarator], false, &self.ast)
    }

    /// `name || (name = {})`, or `name = exporter.name || (exporter.name = {})`
    pub fn find_or_make_object(&self, name: &'a str, exporter: Option<&'a str>) -> Expression<'a> {
        let variable = AssignmentTarget::new_assignment_target_identifier(self.span, name, &self.ast);
        let empty = Expression::new_object_expression(self.span, [], &self.ast);
        match exporter {
            Some(exporter) => {
                let made = self.assign(self.property(exporter, name), empty);
                self.assign(variable, self.or(self.property(exporter, name).into(), made))
            }
            None => self.or(self.variable(name), self.assign(variable, empty)),
        }
    }

    /// `(function (parameter) { ... })(argument);`
    pub fn call_at_once(
        &self,
        parameter: &'a str,
        directives: ArenaVec<'a, Directive<'a>>,
        statements: ArenaVec<'a, Statement<'a>>,
        argument: Expression<'a>,
    ) -> Statement<'a> {
        let Self { ast, span } = self;
        let parameter = BindingPattern::new_binding_identifier(*span, parameter, ast);
        let parameter = FormalParameter::new_plain(*span, parameter, ast);
        let parameters = FormalParameters::boxed(*span, FormalParameterKind::FormalParameter, [parameter], None, ast);
        let body = FunctionBody::boxed(*span, directives, statements, ast);
        let kind = FunctionType::FunctionExpression;
        let function = Expression::new_function_expression(
            *span,
            kind,
            None,
            false,
            false,
            false,
            None,
            None,
            parameters,
            None,
            Some(body),
            ast,
        );
        self.statement(Expression::new_call_expression(*span, function, None, [argument.into()], false, ast))
    }

    /// The pattern that assigns to properties of `object` what `pattern` would bind to variables.
    pub fn pattern_of_properties(&self, object: &'a str, pattern: BindingPattern<'a>) -> AssignmentTarget<'a> {
        let ast = &self.ast;
        let rest = |rest: oxc_allocator::Box<'a, BindingRestElement<'a>>| {
            AssignmentTargetRest::boxed(rest.span, self.pattern_of_properties(object, rest.unbox().argument), ast)
        };
        match pattern {
            BindingPattern::BindingIdentifier(it) => self.property(object, it.name.as_str()).into(),
            BindingPattern::AssignmentPattern(it) => self.pattern_of_properties(object, it.unbox().left),
            BindingPattern::ArrayPattern(it) => {
                let it = it.unbox();
                let elements = it.elements.into_iter().map(|element| Some(self.with_default(object, element?)));
                let elements = ArenaVec::from_iter_in(elements, ast);
                AssignmentTarget::new_array_assignment_target(it.span, elements, it.rest.map(rest), ast)
            }
            BindingPattern::ObjectPattern(it) => {
                let it = it.unbox();
                let properties =
                    it.properties.into_iter().map(|BindingProperty { span, key, value, computed, .. }| {
                        let target = self.with_default(object, value);
                        AssignmentTargetProperty::new_assignment_target_property_property(
                            span, key, target, computed, ast,
                        )
                    });
                let properties = ArenaVec::from_iter_in(properties, ast);
                AssignmentTarget::new_object_assignment_target(it.span, properties, it.rest.map(rest), ast)
            }
        }
    }

    fn with_default(&self, object: &'a str, pattern: BindingPattern<'a>) -> AssignmentTargetMaybeDefault<'a> {
        let BindingPattern::AssignmentPattern(it) = pattern else {
            return self.pattern_of_properties(object, pattern).into();
        };
        let AssignmentPattern { left, right, .. } = it.unbox();
        self.target_with_default(self.pattern_of_properties(object, left), right)
    }

    fn target_with_default(
        &self,
        target: AssignmentTarget<'a>,
        default: Expression<'a>,
    ) -> AssignmentTargetMaybeDefault<'a> {
        AssignmentTargetMaybeDefault::new_assignment_target_with_default(self.span, target, default, &self.ast)
    }

    /// `name: object.name = default`, in an object pattern.
    pub fn pattern_property(
        &self,
        object: &'a str,
        name: &'a str,
        default: Option<Expression<'a>>,
    ) -> AssignmentTargetProperty<'a> {
        let target = AssignmentTarget::from(self.property(object, name));
        let target = match default {
            Some(default) => self.target_with_default(target, default),
            None => target.into(),
        };
        let key = PropertyKey::new_static_identifier(self.span, name, &self.ast);
        AssignmentTargetProperty::new_assignment_target_property_property(self.span, key, target, false, &self.ast)
    }
}
