//! The five loop statements.

use oxc_ast::ast::*;

use super::Generator;
use crate::scope::{Name, ScopeId, node};
use crate::{Label, Op, Reg, RuntimeFn, Test, UnaryOp};

impl<'a> Generator<'a> {
    /// `names` are the labels by which `continue` may name the loop.
    pub fn loop_statement(&mut self, statement: &Statement<'a>, names: Vec<Name>) {
        self.reset_completion();
        let mark = self.b.mark();
        self.breakable(None, |g, exit| match statement {
            Statement::WhileStatement(it) => g.repeat(at!(it), |g| {
                g.branch(&it.test, false, exit);
                g.continuable(names, |g| g.statement(&it.body));
            }),
            Statement::DoWhileStatement(it) => g.repeat(at!(it), |g| {
                g.continuable(names, |g| g.statement(&it.body));
                g.branch(&it.test, false, exit);
            }),
            Statement::ForStatement(it) => g.for_statement(it, names),
            Statement::ForInStatement(it) => g.for_in(it, names, exit),
            Statement::ForOfStatement(it) => g.for_of(it, names, exit),
            _ => {}
        });
        self.b.release(mark);
    }

    /// Generates a loop around what `body` makes.
    pub fn repeat(&mut self, at: super::At, body: impl FnOnce(&mut Self)) {
        self.b.at = at;
        let header = self.b.begin_loop();
        self.with_temps(body);
        self.b.at = at;
        self.b.end_loop(header);
    }

    fn for_statement(&mut self, it: &ForStatement<'a>, names: Vec<Name>) {
        let declaration = if let Some(ForStatementInit::VariableDeclaration(d)) = &it.init { Some(&**d) } else { None };
        let is_let = declaration.is_some_and(|declaration| declaration.kind == VariableDeclarationKind::Let);
        let copied = if is_let { self.scopes.opened_by(node!(it)) } else { None };
        self.in_scope(node!(it), |g| {
            g.with_resources(declaration, |g| {
                let functions_before = g.b.children.len();
                if let Some(declaration) = declaration {
                    g.variable_declaration(declaration);
                }
                if let Some(init) = it.init.as_ref().and_then(ForStatementInit::as_expression) {
                    g.effect(init);
                }
                // Only a closure made by the initializer could tell its context from the first iteration's.
                let may_be_captured = g.b.children.len() > functions_before || g.calls_eval();
                if may_be_captured && let Some(scope) = copied {
                    g.copy_loop_context(scope);
                }
                let done = g.b.label();
                g.repeat(at!(it), |g| {
                    if let Some(test) = &it.test {
                        g.branch(test, false, done);
                    }
                    g.continuable(names, |g| g.statement(&it.body));
                    if let Some(scope) = copied {
                        g.copy_loop_context(scope);
                    }
                    if let Some(update) = &it.update {
                        g.effect(update);
                    }
                });
                g.b.bind(done);
            });
        });
    }

    fn calls_eval(&self) -> bool {
        self.scopes[self.scopes[self.scope].function].not_optimizable.is_some()
    }

    /// Evaluates what a loop goes over, while the loop's own names are in view but not initialized.
    fn loop_subject(&mut self, node: u32, subject: &Expression<'a>) -> Reg {
        let dst = self.b.temp();
        let sees_names =
            |scope: ScopeId| self.scopes[scope].bindings.iter().any(|&binding| self.scopes[binding].needs_hole);
        let has_context = |scope: ScopeId| self.scopes[scope].context_length > 0;
        // A function in the subject counts contexts as if the loop's own were there.
        if self.scopes.opened_by(node).is_some_and(|scope| sees_names(scope) || has_context(scope)) {
            self.in_scope(node, |g| g.expression(subject, dst));
        } else {
            self.expression(subject, dst);
        }
        dst
    }

    /// One iteration: binds `value` and runs the body.
    fn iteration(&mut self, node: u32, left: &ForStatementLeft<'a>, value: Reg, body: &Statement<'a>) {
        let declaration = if let ForStatementLeft::VariableDeclaration(it) = left { Some(&**it) } else { None };
        self.in_scope(node, |g| {
            g.with_resources(declaration, |g| {
                let pattern = match declaration {
                    Some(it) => {
                        g.add_resource(it.kind, value, at!(it));
                        g.binding_pattern(&it.declarations[0].id, !it.kind.is_var())
                    }
                    None => g.assignment_pattern(left.to_assignment_target()),
                };
                g.assign_pattern(&pattern, value, at!(left));
                g.statement(body);
            });
        });
    }

    fn for_in(&mut self, it: &ForInStatement<'a>, names: Vec<Name>, exit: Label) {
        // B.3.5: the `var` of a sloppy loop may have an initializer.
        if let ForStatementLeft::VariableDeclaration(declaration) = &it.left
            && declaration.has_init()
        {
            self.variable_declaration(declaration);
        }
        let object = self.loop_subject(node!(it), &it.right);
        let at = at!(it.right);
        self.jump_if(Test::Nullish, true, object, exit);
        self.b.at = at;
        self.b.emit(Op::ToObject { dst: object, src: object });
        let keys = self.b.temp();
        let index = self.b.temp();
        self.runtime(RuntimeFn::ForInKeys, &[object.into()], keys);
        self.load_int(0, index);
        self.repeat(at!(it), |g| {
            let key = g.b.temp();
            let is_there = g.b.temp();
            g.runtime(RuntimeFn::ForInKey, &[keys.into(), index.into()], key);
            g.jump_if(Test::Undefined, true, key, exit);
            g.unary(UnaryOp::Increment, index, index, at);
            g.runtime(RuntimeFn::ForInHas, &[object.into(), keys.into(), key.into()], is_there);
            g.only_if(Test::Truthy, true, is_there, |g| {
                g.continuable(names, |g| g.iteration(node!(it), &it.left, key, &it.body));
            });
        });
    }

    fn for_of(&mut self, it: &ForOfStatement<'a>, names: Vec<Name>, exit: Label) {
        let iterator = self.direct_iterator(&it.right).unwrap_or_else(|| {
            let subject = self.loop_subject(node!(it), &it.right);
            let at = at!(it.right);
            if it.r#await { self.open_async_iterator(subject, at) } else { self.open_fast_iterator(subject, at) }
        });
        let mut handler = exit;
        let finally = self.intercept_exits(|g| {
            g.repeat(at!(it), |g| {
                let value = g.b.temp();
                g.step(iterator, Some(value), exit);
                let start = g.b.pc();
                g.continuable(names, |g| g.iteration(node!(it), &it.left, value, &it.body));
                handler = g.b.protect(start);
            });
        });
        self.b.catch(handler, finally.value);
        self.close_quietly(iterator);
        self.b.emit(Op::Throw { rethrow: true, src: finally.value });
        self.b.bind(finally.entry);
        self.close(iterator);
        self.resume_exits(&finally);
    }
}
