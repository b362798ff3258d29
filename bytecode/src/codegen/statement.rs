//! Statements other than loops.

use fanjet_typefeedback::SiteKind;
use oxc_ast::ast::*;

use super::control::Exit;
use super::function::Naming;
use super::literal::int_value;
use super::reference::Key;
use super::{Arg, Generator};
use crate::scope::{Name, VarHome, node};
use crate::{CompareJump, CompareOp, Flavor, Label, Literal, Op, Reg, RuntimeFn};

/// With fewer cases than this, comparisons are as quick as a table, and they give feedback.
const MIN_TABLE_CASES: usize = 4;
/// A table may have this many entries for each case.
const MAX_TABLE_SPARSENESS: i64 = 16;

impl<'a> Generator<'a> {
    /// The statements of a scope that is open, whose functions have been hoisted.
    pub fn statements(&mut self, statements: &[Statement<'a>]) {
        self.with_resources(statements.iter().filter_map(variable_declaration), |g| {
            for statement in statements {
                g.statement(statement);
            }
        });
    }

    pub fn block(&mut self, node: u32, statements: &[Statement<'a>]) {
        self.in_scope(node, |g| {
            g.hoist_functions(statements);
            g.statements(statements);
        });
    }

    pub fn statement(&mut self, statement: &Statement<'a>) {
        let mark = self.b.mark();
        self.b.at = at!(statement);
        match statement {
            Statement::ExpressionStatement(it) => match self.f.completion {
                Some(completion) => self.expression(&it.expression, completion),
                None => self.effect(&it.expression),
            },
            Statement::BlockStatement(it) => self.block(node!(it), &it.body),
            Statement::IfStatement(it) => self.if_statement(it),
            Statement::ReturnStatement(it) => self.return_statement(it),
            Statement::BreakStatement(_) | Statement::ContinueStatement(_) => {
                if let Some(exit) = self.jump_exit(statement) {
                    self.leave(exit, Reg::CALLEE);
                }
            }
            Statement::ThrowStatement(it) => {
                let src = self.operand(&it.argument);
                self.b.at = at!(it);
                self.b.emit(Op::Throw { rethrow: false, src });
            }
            Statement::LabeledStatement(it) => self.labeled(it, Vec::new()),
            Statement::SwitchStatement(it) => self.switch_statement(it),
            Statement::TryStatement(it) => self.try_statement(it),
            Statement::WithStatement(it) => self.with_statement(it),
            Statement::EmptyStatement(_) | Statement::DebuggerStatement(_) => {}
            Statement::ExportDeclaration(it) => self.declaration(&it.declaration),
            Statement::ExportDefaultDeclaration(it) => self.export_default(&it.declaration),
            _ if statement.is_iteration_statement() => self.loop_statement(statement, Vec::new()),
            _ => {
                if let Some(declaration) = statement.as_declaration() {
                    self.declaration(declaration);
                }
            }
        }
        self.b.release(mark);
    }

    /// A compound statement's value is `undefined` unless something inside it gives one.
    pub fn reset_completion(&mut self) {
        if let Some(completion) = self.f.completion {
            self.load_literal(Literal::Undefined, completion);
        }
    }

    fn declaration(&mut self, declaration: &Declaration<'a>) {
        match declaration {
            Declaration::VariableDeclaration(it) => self.variable_declaration(it),
            Declaration::FunctionDeclaration(it) => self.copy_block_function(it),
            Declaration::ClassDeclaration(it) => self.class_declaration(it),
            _ => self.refuse("This syntax is not JavaScript", self.b.at),
        }
    }

    pub fn class_declaration(&mut self, it: &Class<'a>) {
        let class = self.b.temp();
        self.class(it, &Naming::Static("default".into()), class);
        let name = it.id.as_ref().map_or(Name::DEFAULT_EXPORT, |id| self.intern(id.name));
        self.initialize_name(name, class);
    }

    /// B.3.2: passing the declaration of a function in a sloppy block assigns it to a variable.
    fn copy_block_function(&mut self, it: &Function<'a>) {
        let (Some(&home), Some(id)) = (self.scopes.hoisted_functions.get(&node!(it)), &it.id) else { return };
        let name = self.intern(id.name);
        let function = self.internal(name);
        match home {
            VarHome::Global => self.runtime_effect(RuntimeFn::StoreHoistedGlobal, &[Arg::Name(name), function.into()]),
            _ => self.store_in_var_home(home, name, function),
        }
    }

    /// Assigns to a variable of a function, passing over any block or `with` in between.
    pub fn store_in_var_home(&mut self, home: VarHome, name: Name, value: Reg) {
        match home {
            VarHome::Binding(binding) => self.initialize_binding(binding, value),
            VarHome::Object(object) => {
                let object = self.binding_operand(object);
                self.define_property(object, Key::Name(name), value, self.b.at);
            }
            VarHome::Global => {}
        }
    }

    pub fn variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        for declarator in &it.declarations {
            self.with_temps(|g| g.declarator(it.kind, declarator));
        }
    }

    fn declarator(&mut self, kind: VariableDeclarationKind, it: &VariableDeclarator<'a>) {
        let BindingPattern::BindingIdentifier(id) = &it.id else {
            let Some(init) = &it.init else { return };
            let value = self.b.temp();
            self.expression(init, value);
            let pattern = self.binding_pattern(&it.id, !kind.is_var());
            return self.assign_pattern(&pattern, value, at!(init));
        };
        let name = self.intern(id.name);
        if kind.is_var() {
            if let Some(init) = &it.init {
                let reference = self.variable_reference(name, at!(id));
                self.assign_reference(reference, init, true);
            }
            return;
        }
        let register = self.scopes.lookup(name).and_then(|binding| self.register_of(binding));
        let value = match register {
            Some(register) if !kind.is_using() => register,
            _ => self.b.temp(),
        };
        match &it.init {
            Some(init) => self.named_expression(init, |g| g.naming(Key::Name(name)), value),
            None => self.load_literal(Literal::Undefined, value),
        }
        self.add_resource(kind, value, at!(it));
        self.initialize_name(name, value);
    }

    fn jump_exit(&mut self, statement: &Statement<'a>) -> Option<Exit> {
        let (is_break, label) = match statement {
            Statement::BreakStatement(it) => (true, &it.label),
            Statement::ContinueStatement(it) => (false, &it.label),
            Statement::BlockStatement(it) if let [only] = &it.body[..] => return self.jump_exit(only),
            _ => return None,
        };
        let name = label.as_ref().map(|label| self.intern(label.name));
        self.find_exit(is_break, name)
    }

    fn if_statement(&mut self, it: &IfStatement<'a>) {
        self.reset_completion();
        if let Some(alternate) = &it.alternate {
            return self.if_else(&it.test, |g| g.if_branch(&it.consequent), |g| g.if_branch(alternate));
        }
        if let Some(target) = self.jump_exit(&it.consequent).and_then(|exit| self.direct_target(exit)) {
            return self.branch(&it.test, true, target);
        }
        let end = self.b.label();
        self.branch(&it.test, false, end);
        self.if_branch(&it.consequent);
        self.b.bind(end);
    }

    fn if_branch(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::FunctionDeclaration(function) if let Some(id) = &function.id => {
                self.block(node!(id), std::slice::from_ref(statement));
            }
            _ => self.statement(statement),
        }
    }

    fn return_statement(&mut self, it: &ReturnStatement<'a>) {
        let value = match &it.argument {
            Some(argument) if self.f.flavor == Flavor::AsyncGenerator => {
                let value = self.operand(argument);
                let awaited = self.b.temp();
                self.await_value(value, awaited, at!(it));
                awaited
            }
            Some(argument) => return self.return_expression(argument),
            None => self.undefined(),
        };
        self.leave(Exit::Return, value);
    }

    pub fn return_expression(&mut self, expression: &Expression<'a>) {
        let value = self.operand(expression);
        self.leave(Exit::Return, value);
    }

    fn labeled(&mut self, it: &LabeledStatement<'a>, mut names: Vec<Name>) {
        let name = self.intern(it.label.name);
        names.push(name);
        self.breakable(Some(name), |g, _| match &it.body {
            Statement::LabeledStatement(inner) => g.labeled(inner, names),
            body if body.is_iteration_statement() => g.loop_statement(body, names),
            body => g.statement(body),
        });
    }

    fn switch_statement(&mut self, it: &SwitchStatement<'a>) {
        let keeps_variables = |test: &Expression<'_>| test.is_literal() || test.is_identifier_reference();
        let value = if it.cases.iter().filter_map(|case| case.test.as_ref()).all(keeps_variables) {
            self.operand(&it.discriminant)
        } else {
            let copy = self.b.temp();
            self.expression(&it.discriminant, copy);
            copy
        };
        self.reset_completion();
        let statements = || it.cases.iter().flat_map(|case| &case.consequent);
        self.in_scope(node!(it), |g| {
            g.hoist_functions(statements());
            g.with_resources(statements().filter_map(variable_declaration), |g| {
                g.breakable(None, |g, end| {
                    let labels: Vec<Label> = it.cases.iter().map(|_| g.b.label()).collect();
                    let default =
                        it.cases.iter().position(SwitchCase::is_default_case).map_or(end, |index| labels[index]);
                    let cases =
                        it.cases.iter().zip(&labels).filter_map(|(case, &label)| Some((case.test.as_ref()?, label)));
                    g.dispatch(value, &cases.collect::<Vec<_>>(), default);
                    for (case, label) in it.cases.iter().zip(labels) {
                        g.b.bind(label);
                        for statement in &case.consequent {
                            g.statement(statement);
                        }
                    }
                });
            });
        });
    }

    fn dispatch(&mut self, value: Reg, cases: &[(&Expression<'a>, Label)], default: Label) {
        if let Some((low, targets)) = jump_table(cases, default) {
            self.b.switch(value, low, targets);
        } else {
            for &(test, target) in cases {
                self.with_temps(|g| {
                    let op = CompareOp::StrictEqual;
                    let right = g.right_operand(test);
                    let slot = g.site(at!(test), SiteKind::SwitchCase);
                    g.emit_compare_jump(CompareJump { op, when: true, left: value, right, target, slot });
                });
            }
        }
        self.b.jump(default);
    }

    fn try_statement(&mut self, it: &TryStatement<'a>) {
        self.reset_completion();
        let block = |g: &mut Self| g.block(node!(it.block), &it.block.body);
        let guarded = |g: &mut Self| match &it.handler {
            Some(clause) => g.try_catch(block, |g, exception| g.catch_clause(clause, exception)),
            None => block(g),
        };
        let Some(finalizer) = &it.finalizer else { return guarded(self) };
        self.try_finally(guarded, |g, _| {
            // The block's own value counts only if it leaves by a jump.
            let saved = g.f.completion.map(|completion| (completion, g.b.temp()));
            if let Some((completion, saved)) = saved {
                g.b.mov(saved, completion);
            }
            g.reset_completion();
            g.block(node!(finalizer), &finalizer.body);
            if let Some((completion, saved)) = saved {
                g.b.mov(completion, saved);
            }
        });
    }

    fn catch_clause(&mut self, it: &CatchClause<'a>, exception: Reg) {
        self.reset_completion();
        self.in_scope(node!(it), |g| {
            if let Some(parameter) = &it.param {
                let pattern = g.binding_pattern(&parameter.pattern, true);
                g.assign_pattern(&pattern, exception, at!(parameter));
            }
            g.block(node!(it.body), &it.body.body);
        });
    }

    fn with_statement(&mut self, it: &WithStatement<'a>) {
        let src = self.operand(&it.object);
        let object = self.b.temp();
        self.b.at = at!(it.object);
        self.b.emit(Op::ToObject { dst: object, src });
        self.reset_completion();
        self.in_scope(node!(it), |g| {
            g.initialize_name(Name::DYNAMIC_OBJECT, object);
            g.statement(&it.body);
        });
    }
}

fn variable_declaration<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s VariableDeclaration<'a>> {
    if let Statement::VariableDeclaration(declaration) = statement { Some(declaration) } else { None }
}

/// The lowest case and the targets from it up, if all cases are integers that lie close together.
fn jump_table(cases: &[(&Expression<'_>, Label)], default: Label) -> Option<(i32, Vec<Label>)> {
    let values: Vec<i32> = cases.iter().map(|(test, _)| int_value(test)).collect::<Option<_>>()?;
    let low = *values.iter().min()?;
    let high = *values.iter().max()?;
    let length = i64::from(high) - i64::from(low) + 1;
    if cases.len() < MIN_TABLE_CASES || length > cases.len() as i64 * MAX_TABLE_SPARSENESS {
        return None;
    }
    let mut targets = vec![default; length as usize];
    // Of two equal cases the first wins.
    for (value, &(_, label)) in values.into_iter().zip(cases).rev() {
        targets[value.abs_diff(low) as usize] = label;
    }
    Some((low, targets))
}
