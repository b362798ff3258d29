//! `using` and `await using`: a list of resources, and a `finally` block that disposes of them.

use fanjet_typefeedback::SiteKind;
use oxc_ast::ast::{VariableDeclaration, VariableDeclarationKind};

use super::builder::At;
use super::control::{Finally, THROWN};
use super::{Arg, Generator};
use crate::scope::Name;
use crate::{CompareJump, CompareOp, Op, Reg, RegOrInt, Regs, RuntimeFn, Test, UnaryOp};

/// Whether an `await using` of nothing still owes its `await`, and whether any disposal has awaited.
#[derive(Clone, Copy)]
struct Awaits {
    needed: Reg,
    happened: Reg,
}

impl<'a> Generator<'a> {
    /// Generates code that has these declarations, and then disposes of what any `using` among them took.
    pub fn with_resources<'s>(
        &mut self,
        declarations: impl IntoIterator<Item = &'s VariableDeclaration<'a>>,
        generate: impl FnOnce(&mut Self),
    ) where
        'a: 's,
    {
        let using = declarations.into_iter().filter(|it| it.kind.is_using()).max_by_key(|it| it.kind.is_await());
        let Some(using) = using else { return generate(self) };
        let resources = self.b.temp();
        self.b.emit(Op::CreateArray { dst: resources, values: Regs::NONE });
        let outer = self.f.resources.replace(resources);
        self.try_finally(generate, |g, finally| g.dispose_all(resources, using.kind.is_await(), finally, at!(using)));
        self.f.resources = outer;
    }

    pub fn add_resource(&mut self, kind: VariableDeclarationKind, value: Reg, at: At) {
        if kind.is_using()
            && let Some(resources) = self.f.resources
        {
            self.b.at = at;
            self.runtime_effect(RuntimeFn::AddResource, &[resources.into(), value.into(), Arg::Bool(kind.is_await())]);
        }
    }

    /// DisposeResources.
    fn dispose_all(&mut self, resources: Reg, may_await: bool, finally: &Finally, at: At) {
        let awaits =
            if may_await { Some(Awaits { needed: self.undefined(), happened: self.undefined() }) } else { None };
        let index = self.b.temp();
        let end = self.b.label();
        self.load_named(resources, Name::LENGTH, index, at);
        self.repeat(at, |g| {
            g.jump_if(Test::Truthy, false, index, end);
            let mut pop = || {
                let field = g.b.temp();
                g.unary(UnaryOp::Decrement, index, index, at);
                g.load_keyed(resources, index, field, at);
                field
            };
            let is_async = pop();
            let method = pop();
            let value = pop();
            if let Some(awaits) = awaits {
                g.only_if(Test::Truthy, false, is_async, |g| g.await_if_owed(awaits, at));
            }
            g.try_catch(|g| g.dispose(value, method, is_async, awaits, at), |g, error| g.add_error(error, finally, at));
        });
        self.b.bind(end);
        if let Some(awaits) = awaits {
            self.await_if_owed(awaits, at);
        }
    }

    fn dispose(&mut self, value: Reg, method: Reg, is_async: Reg, awaits: Option<Awaits>, at: At) {
        let Some(Awaits { needed, happened }) = awaits else {
            return self.call_method(method, value, Regs::NONE, value, at);
        };
        let call = |g: &mut Self| {
            g.call_method(method, value, Regs::NONE, value, at);
            g.only_if(Test::Truthy, true, is_async, |g| {
                g.load_bool(true, happened);
                g.await_value(value, value, at);
            });
        };
        self.either(Test::Undefined, method, |g| g.load_bool(true, needed), call);
    }

    fn await_if_owed(&mut self, awaits: Awaits, at: At) {
        self.only_if(Test::Truthy, true, awaits.needed, |g| {
            g.only_if(Test::Truthy, false, awaits.happened, |g| {
                let nothing = g.undefined();
                g.await_value(nothing, nothing, at);
                g.load_bool(false, awaits.needed);
            });
        });
    }

    /// Makes the block end by throwing `error`, which suppresses what it was throwing before.
    fn add_error(&mut self, error: Reg, finally: &Finally, at: At) {
        let first = self.b.label();
        let slot = self.site(at, SiteKind::Compare);
        let op = CompareOp::StrictEqual;
        let right = RegOrInt::Int(THROWN);
        self.emit_compare_jump(CompareJump { op, when: false, left: finally.token, right, target: first, slot });
        self.runtime(RuntimeFn::SuppressError, &[error.into(), finally.value.into()], error);
        self.b.bind(first);
        self.b.mov(finally.value, error);
        self.load_int(THROWN, finally.token);
    }
}
