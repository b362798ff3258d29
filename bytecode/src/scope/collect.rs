//! The walk that finds scopes and references.

use oxc_ast::ast::*;
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_span::GetSpan;
use oxc_syntax::scope::ScopeFlags;

use super::collect_function::Role;
use super::deferred::Checker;
use super::{BindingKind, Exposure, FunctionId, Name, Receiver, ScopeId, ScopeKind, Scopes, node};
use crate::NotOptimizable;
use crate::compile::Unit;
use crate::error::Problem;
use crate::parse::AnyFunction;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Access {
    Read,
    /// Uses `arguments` in a member expression.
    Member(Exposure),
    Write,
    /// The initializer of a `var`, outside any loop.
    WriteOnce,
    /// A name that the compiler made up, which no object can shadow.
    Internal,
}

pub(super) struct Reference {
    pub name: Name,
    pub scope: ScopeId,
    pub node: u32,
    pub root: u32,
    pub access: Access,
}

/// What the walk knows of the function that it is in.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub scope: ScopeId,
    pub strict: bool,
    pub in_loop: bool,
    /// The outermost expression being visited.
    pub root: Option<u32>,
}

pub(super) struct Collector<'a> {
    pub scopes: Scopes<'a>,
    pub here: Place,
    pub references: Vec<Reference>,
    /// Functions in sloppy blocks: their scope, name and node.
    pub block_functions: Vec<(ScopeId, Name, u32)>,
    pub exported: Vec<Name>,
    /// Private names, which in direct `eval` code and in deferred functions the parser could not check.
    pub private_uses: Vec<(ScopeId, Name, Span)>,
    /// The latest node that is a reference or a function.
    pub position: u32,
    pub top: ScopeId,
    pub is_module: bool,
    pub problem: Option<Problem>,
    /// Present if the tree lacks the bodies of deferred functions.
    pub checker: Option<Box<Checker<'a>>>,
    /// Whether it has met `arguments` outside any function that has one.
    pub mentions_outer_arguments: bool,
    pub has_tagged_template: bool,
    pub are_patterns_checked: bool,
    binds_function_name: bool,
}

impl<'a> Collector<'a> {
    pub fn new(scopes: Scopes<'a>, top: ScopeId, strict: bool) -> Self {
        Self {
            scopes,
            here: Place { scope: top, strict, in_loop: false, root: None },
            references: Vec::new(),
            block_functions: Vec::new(),
            exported: Vec::new(),
            private_uses: Vec::new(),
            position: 1,
            top,
            is_module: false,
            problem: None,
            checker: None,
            mentions_outer_arguments: false,
            has_tagged_template: false,
            are_patterns_checked: false,
            binds_function_name: true,
        }
    }

    pub fn collect(
        mut scopes: Scopes<'a>,
        program: &Program<'_>,
        unit: Unit<'_>,
        checker: Option<Box<Checker<'a>>>,
    ) -> Self {
        let mut strict = program.has_use_strict_directive() || matches!(unit, Unit::Module | Unit::SelfHosted(_));
        let mut outer = None;
        let mut receiver = Receiver::TOP_LEVEL;
        match unit {
            Unit::Eval(Some(caller)) => {
                let (scope, inherited) = scopes.restore(caller);
                outer = Some(scope);
                receiver = inherited;
                strict = strict || caller.strict;
            }
            Unit::CommonJs => receiver = Receiver::FUNCTION,
            _ => {}
        }
        let kind = match unit {
            Unit::Script | Unit::AsyncScript | Unit::DynamicFunction { .. } | Unit::SelfHosted(_) => ScopeKind::Global,
            Unit::Eval(_) if !strict => ScopeKind::SloppyEval,
            _ => ScopeKind::Function,
        };
        let function = scopes.add_function(outer.map(|outer| scopes[outer].function), receiver, 0, 0);
        if outer.is_some() {
            scopes[function].this_owner = None;
        }
        let top = scopes.add_scope(kind, outer, function, 0);
        scopes.note_opened_by(node!(program), top);
        let mut collector = Self::new(scopes, top, strict);
        collector.is_module = matches!(unit, Unit::Module);
        collector.binds_function_name = !matches!(unit, Unit::DynamicFunction { .. });
        collector.checker = checker;
        if matches!(unit, Unit::CommonJs) {
            collector.declare_common_js_parameters();
        }
        collector.visit_statements(&program.body);
        if collector.checker.take().is_some_and(|checker| !checker.has_checked_all()) {
            collector.refuse("Something other than a function's body was left out", program.span);
        }
        collector
    }

    /// Forgets all but the names, and keeps the memory.
    pub fn clear(&mut self) {
        self.scopes.clear();
        self.references.clear();
        self.private_uses.clear();
        self.mentions_outer_arguments = false;
        self.has_tagged_template = false;
    }
}

impl Collector<'_> {
    pub fn refuse(&mut self, message: impl Into<String>, span: Span) {
        self.problem.get_or_insert_with(|| Problem::new(message, span));
    }

    pub fn function(&self) -> FunctionId {
        self.scopes[self.here.scope].function
    }

    pub fn receiver(&self) -> Receiver {
        self.scopes[self.function()].receiver
    }

    pub fn in_scope(&mut self, kind: ScopeKind, node: u32, visit: impl FnOnce(&mut Self)) {
        let outer = self.here.scope;
        self.here.scope = self.scopes.add_scope(kind, Some(outer), self.function(), node);
        self.scopes.note_opened_by(node, self.here.scope);
        visit(self);
        self.here.scope = outer;
    }

    fn in_block_if(&mut self, declares: bool, node: u32, visit: impl FnOnce(&mut Self)) {
        if declares { self.in_scope(ScopeKind::Block, node, visit) } else { visit(self) }
    }

    fn in_loop(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.here.in_loop, true);
        visit(self);
        self.here.in_loop = outer;
    }

    pub fn refer(&mut self, name: Name, node: u32, access: Access) {
        self.position = self.position.max(node);
        let root = self.here.root.unwrap_or(node);
        self.references.push(Reference { name, scope: self.here.scope, node, root, access });
    }

    fn identifier(&mut self, it: &IdentifierReference<'_>, access: Access) {
        let name = self.scopes.names.intern_copy(it.name.as_str());
        if name == Name::ARGUMENTS {
            if self.receiver().in_initializer {
                self.refuse("'arguments' is not allowed in a class field initializer or static block", it.span);
            }
            self.mention_arguments();
        }
        self.refer(name, node!(it), access);
    }

    pub fn mention_arguments(&mut self) {
        if let Some(owner) = self.scopes[self.function()].this_owner {
            let receiver = self.scopes[owner].receiver;
            self.scopes[owner].mentions_arguments = receiver.in_function && !receiver.in_initializer;
        } else {
            self.mentions_outer_arguments = true;
        }
    }

    pub fn use_internal(&mut self, name: Name) {
        self.refer(name, self.position, Access::Internal);
    }

    /// Uses `this`, `new.target` or the active function, which are declared when first needed.
    pub fn use_receiver_binding(&mut self, name: Name) {
        if let Some(owner) = self.scopes[self.function()].this_owner {
            let scope = self.scopes[owner].scope;
            if self.scopes.declared_in(scope, name).is_none() {
                let binding = self.scopes.ensure_binding(scope, name, BindingKind::Internal);
                if name == Name::THIS && self.receiver().in_derived_constructor {
                    self.scopes[binding].ready_at = super::NEVER_READY;
                }
            }
        }
        self.use_internal(name);
    }

    fn direct_eval(&mut self) {
        for name in [Name::THIS, Name::NEW_TARGET, Name::ACTIVE_FUNCTION] {
            self.use_receiver_binding(name);
        }
        self.mention_arguments();
        self.keep_interpreted(NotOptimizable::DirectEval);
        let mut next = Some(self.here.scope);
        while let Some(scope) = next.filter(|&scope| !self.scopes[scope].visible_to_eval) {
            self.scopes[scope].visible_to_eval = true;
            next = self.scopes[scope].parent;
        }
        if !self.here.strict
            && let Some(scope) = self.scopes.variable_scope(self.here.scope)
        {
            self.make_dynamic(scope);
        }
    }

    fn make_dynamic(&mut self, scope: ScopeId) {
        let object = self.scopes.ensure_binding(scope, Name::DYNAMIC_OBJECT, BindingKind::Internal);
        self.scopes[object].used = true;
        self.scopes[scope].dynamic = Some(object);
    }

    fn keep_interpreted(&mut self, reason: NotOptimizable) {
        let function = self.function();
        self.scopes[function].not_optimizable.get_or_insert(reason);
    }

    pub fn note_await(&mut self) {
        let function = self.function();
        self.scopes[function].awaits = true;
    }

    fn for_each(&mut self, node: u32, left: &ForStatementLeft<'_>, right: &Expression<'_>, body: &Statement<'_>) {
        self.in_block_if(left.is_lexical_declaration(), node, |this| {
            this.in_loop(|this| {
                match left {
                    ForStatementLeft::VariableDeclaration(declaration) => {
                        this.declare_variables(declaration, Some(right));
                    }
                    _ => {
                        this.visit_assignment_target(left.to_assignment_target());
                        this.visit_expression(right);
                    }
                }
                this.visit_statement(body);
            });
        });
    }

    /// Visits an expression whose value, if it is a property, is not simply read.
    fn operand_as_reference(&mut self, it: &Expression<'_>) {
        let it = it.without_parentheses();
        let chained =
            if let Expression::ChainExpression(chain) = it { chain.expression.member_expression() } else { None };
        match it.as_member_expression().or(chained) {
            Some(member) => walk_js::walk_member_expression(self, member),
            None => self.visit_expression(it),
        }
    }

    fn expose(&mut self, arguments: &Expression<'_>, exposure: Exposure) {
        if let Some(identifier) = arguments.get_identifier_reference() {
            self.identifier(identifier, Access::Member(exposure));
        }
    }

    fn unsupported(&mut self, feature: &str, span: Span) {
        self.refuse(format!("{feature} are not supported"), span);
    }

    pub fn refuse_phase(&mut self, phase: Option<ImportPhase>, span: Span) {
        if phase.is_some() {
            self.unsupported("Deferred and source imports", span);
        }
    }
}

fn declares_lexically(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::VariableDeclaration(declaration) => !declaration.kind.is_var(),
        Statement::ClassDeclaration(_) => true,
        _ => super::declared_function(statement).is_some(),
    }
}

impl<'a> VisitJs<'a> for Collector<'_> {
    fn visit_expression(&mut self, it: &Expression<'a>) {
        let outer = self.here.root;
        // Nothing is held in a register from one operand of an outermost comma to the next.
        if outer.is_none() && !matches!(it, Expression::SequenceExpression(_)) {
            self.here.root = Some(node!(it));
        }
        match it {
            Expression::ComputedMemberExpression(member) if member.object.is_specific_id("arguments") => {
                self.expose(&member.object, Exposure::Elements);
                self.visit_expression(&member.expression);
            }
            Expression::StaticMemberExpression(member)
                if member.property.name == "length" && member.object.is_specific_id("arguments") =>
            {
                self.expose(&member.object, Exposure::Length);
            }
            _ => walk_js::walk_expression(self, it),
        }
        self.here.root = outer;
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.identifier(it, Access::Read);
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        match it {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(identifier) => {
                self.identifier(identifier, Access::Write)
            }
            SimpleAssignmentTarget::ComputedMemberExpression(member) if member.object.is_specific_id("arguments") => {
                self.expose(&member.object, Exposure::Store);
                self.visit_expression(&member.expression);
            }
            _ => walk_js::walk_simple_assignment_target(self, it),
        }
    }

    fn visit_assignment_target_property_identifier(&mut self, it: &AssignmentTargetPropertyIdentifier<'a>) {
        self.identifier(&it.binding, Access::Write);
        if let Some(default) = &it.init {
            self.visit_expression(default);
        }
    }

    fn visit_this_expression(&mut self, it: &ThisExpression) {
        self.position = node!(it);
        self.use_receiver_binding(Name::THIS);
    }

    fn visit_new_target(&mut self, it: &NewTarget) {
        if !self.receiver().in_function {
            self.refuse("new.target is allowed only in functions", it.span);
        }
        self.use_receiver_binding(Name::NEW_TARGET);
    }

    fn visit_super(&mut self, it: &Super) {
        self.position = node!(it);
        self.use_receiver_binding(Name::THIS);
        match self.receiver().home {
            Some(home) => self.use_internal(home),
            None => self.refuse("'super' is allowed only in methods", it.span),
        }
    }

    fn visit_private_identifier(&mut self, it: &PrivateIdentifier<'a>) {
        let name = self.scopes.names.private(&it.name);
        self.private_uses.push((self.here.scope, name, it.span));
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if it.callee.is_super() {
            let receiver = self.receiver();
            if !receiver.in_derived_constructor {
                self.refuse("super() is allowed only in the constructor of a derived class", it.span);
            }
            for name in [Name::THIS, Name::NEW_TARGET, Name::ACTIVE_FUNCTION] {
                self.use_receiver_binding(name);
            }
            if let Some(fields) = receiver.fields {
                self.use_internal(fields);
            }
        } else {
            self.operand_as_reference(&it.callee);
        }
        if !it.optional && it.callee.is_specific_id("eval") {
            self.direct_eval();
        }
        self.visit_arguments(&it.arguments);
    }

    fn visit_tagged_template_expression(&mut self, it: &TaggedTemplateExpression<'a>) {
        self.has_tagged_template = true;
        self.operand_as_reference(&it.tag);
        self.visit_template_literal(&it.quasi);
    }

    fn visit_unary_expression(&mut self, it: &UnaryExpression<'a>) {
        if it.operator.is_delete() {
            self.operand_as_reference(&it.argument)
        } else {
            self.visit_expression(&it.argument)
        }
    }

    fn visit_await_expression(&mut self, it: &AwaitExpression<'a>) {
        self.note_await();
        self.visit_expression(&it.argument);
    }

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        self.refuse_phase(it.phase, it.span);
        walk_js::walk_import_expression(self, it);
    }

    fn visit_reg_exp_literal(&mut self, it: &RegExpLiteral<'a>) {
        if !self.are_patterns_checked
            && let Some(error) = fanjet_regexp::syntax_error(&it.regex.pattern.text, &it.regex.flags.to_inline_string())
        {
            self.refuse(format!("Invalid regular expression: {error}"), it.span);
        }
    }

    fn visit_decorator(&mut self, it: &Decorator<'a>) {
        self.unsupported("Decorators", it.span);
    }

    fn visit_accessor_property(&mut self, it: &AccessorProperty<'a>) {
        self.unsupported("Auto-accessors", it.span);
    }

    fn visit_object_expression(&mut self, it: &ObjectExpression<'a>) {
        self.object_literal(it);
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        self.class(it);
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        let mut role = Role::method(Receiver::FUNCTION, node!(it));
        if it.is_expression() {
            role.binds_name = std::mem::replace(&mut self.binds_function_name, true);
        } else {
            self.declare_function(it);
            role.created_at = self.scopes[self.here.scope].node;
        }
        self.any_function(AnyFunction::Full(it), role);
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.any_function(AnyFunction::Arrow(it), Role { receiver: None, created_at: node!(it), binds_name: false });
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        self.declare_variables(it, None);
    }

    fn visit_module_declaration(&mut self, it: &ModuleDeclaration<'a>) {
        if !self.is_module {
            self.refuse("'import' and 'export' are allowed only in a module", it.span());
        }
        self.module_declaration(it);
    }

    fn visit_block_statement(&mut self, it: &BlockStatement<'a>) {
        self.in_block_if(it.body.iter().any(declares_lexically), node!(it), |this| this.visit_statements(&it.body));
    }

    fn visit_if_statement(&mut self, it: &IfStatement<'a>) {
        self.visit_expression(&it.test);
        for branch in std::iter::once(&it.consequent).chain(&it.alternate) {
            // B.3.3: such a function acts as if it were alone in a block, which takes the node of its name.
            match branch {
                Statement::FunctionDeclaration(function) if let Some(id) = &function.id => {
                    self.in_scope(ScopeKind::Block, node!(id), |this| this.visit_statement(branch));
                }
                _ => self.visit_statement(branch),
            }
        }
    }

    fn visit_switch_statement(&mut self, it: &SwitchStatement<'a>) {
        self.visit_expression(&it.discriminant);
        if it.cases.iter().flat_map(|case| &case.consequent).any(declares_lexically) {
            self.in_scope(ScopeKind::Switch, node!(it), |this| this.visit_switch_cases(&it.cases));
        } else {
            self.visit_switch_cases(&it.cases);
        }
    }

    fn visit_catch_clause(&mut self, it: &CatchClause<'a>) {
        self.in_block_if(it.param.is_some(), node!(it), |this| {
            if let Some(parameter) = &it.param {
                this.declare_catch_parameter(&parameter.pattern);
            }
            this.visit_block_statement(&it.body);
        });
    }

    fn visit_with_statement(&mut self, it: &WithStatement<'a>) {
        self.keep_interpreted(NotOptimizable::With);
        self.visit_expression(&it.object);
        self.in_scope(ScopeKind::Block, node!(it), |this| {
            this.make_dynamic(this.here.scope);
            this.visit_statement(&it.body);
        });
    }

    fn visit_for_statement(&mut self, it: &ForStatement<'a>) {
        let declares = matches!(&it.init, Some(ForStatementInit::VariableDeclaration(d)) if !d.kind.is_var());
        self.in_block_if(declares, node!(it), |this| {
            // It runs once, so a `var` that only it assigns is a constant, as the rest array of transpiled code is.
            if let Some(init) = &it.init {
                this.visit_for_statement_init(init);
            }
            this.in_loop(|this| {
                for expression in it.test.iter().chain(&it.update) {
                    this.visit_expression(expression);
                }
                this.visit_statement(&it.body);
            });
        });
    }

    fn visit_for_in_statement(&mut self, it: &ForInStatement<'a>) {
        self.for_each(node!(it), &it.left, &it.right, &it.body);
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        if it.r#await {
            self.note_await();
        }
        self.for_each(node!(it), &it.left, &it.right, &it.body);
    }

    fn visit_while_statement(&mut self, it: &WhileStatement<'a>) {
        self.in_loop(|this| walk_js::walk_while_statement(this, it));
    }

    fn visit_do_while_statement(&mut self, it: &DoWhileStatement<'a>) {
        self.in_loop(|this| walk_js::walk_do_while_statement(this, it));
    }
}
