//! `await`, and the `yield` and `yield*` of async generators.
//!
//! An async generator suspends with the yielded value, and the runtime tells that from an `await`, which it was asked
//! to arrange.

use oxc_ast::ast::{AwaitExpression, Expression, YieldExpression};

use super::Generator;
use super::builder::At;
use super::control::Exit;
use crate::scope::Name;
use crate::{ErrorKind, Label, Literal, Op, Reg, ResumeMode, RuntimeFn, Test};

impl<'a> Generator<'a> {
    /// Suspends. On resuming, `mode` and `dst` hold how and with what.
    fn suspend(&mut self, value: Reg, mode: Reg, dst: Reg, at: At) {
        let generator = self.f.generator;
        self.b.at = at;
        self.b.emit(Op::Suspend { generator, value });
        self.b.emit(Op::ResumeMode { dst: mode, generator });
        self.b.emit(Op::ResumeValue { dst, generator });
    }

    /// Awaits `value`, and leaves the outcome in `mode` and `dst`.
    fn await_outcome(&mut self, value: Reg, mode: Reg, dst: Reg, at: At) {
        self.b.at = at;
        let call = self.f.generator;
        if self.f.flavor.is_generator() {
            self.b.emit(Op::Await { dst: mode, call, value, callee: Reg::CALLEE });
        } else {
            self.b.emit(Op::Await { dst: call, call, value, callee: Reg::CALLEE });
            self.runtime(RuntimeFn::PromiseOfCall, &[call.into()], mode);
        }
        self.suspend(mode, mode, dst, at);
    }

    /// `dst` must not hold a variable.
    pub fn await_value(&mut self, value: Reg, dst: Reg, at: At) {
        self.with_temps(|g| {
            let result = g.b.temp();
            g.b.at = at;
            g.b.emit(Op::SkipAwait { dst: result, call: g.f.generator, value });
            g.only_if(Test::Hole, true, result, |g| {
                let mode = g.b.temp();
                g.await_outcome(value, mode, result, at);
                g.only_if(Test::Truthy, true, mode, |g| g.b.emit(Op::Throw { rethrow: false, src: result }));
            });
            g.b.mov(dst, result);
        });
    }

    pub fn await_expression(&mut self, it: &AwaitExpression<'a>, dst: Reg) {
        if let Expression::CallExpression(call) = it.argument.without_parentheses() {
            self.f.awaited_call = Some(call.span);
        }
        let value = self.operand_using(&it.argument, dst);
        self.await_value(value, dst, at!(it));
    }

    /// Must come directly before a call of `callee` whose result is awaited at once.
    pub fn announce_call(&mut self, callee: Reg) {
        self.b.emit(Op::AnnounceCall { call: self.f.generator, callee });
    }

    /// Goes on for `Next`, and jumps for the other modes.
    fn switch_on_mode(&mut self, mode: Reg) -> (Label, Label) {
        let thrown = self.b.label();
        let returned = self.b.label();
        self.b.switch(mode, ResumeMode::Throw as i32, vec![thrown, returned]);
        (thrown, returned)
    }

    pub fn yield_expression(&mut self, it: &YieldExpression<'a>, dst: Reg) {
        if !self.f.flavor.is_async() {
            return self.yield_in_generator(it, dst);
        }
        let at = at!(it);
        let value = self.b.temp();
        let mode = self.b.temp();
        match &it.argument {
            Some(argument) => self.expression(argument, value),
            None => self.load_literal(Literal::Undefined, value),
        }
        if it.delegate {
            return self.yield_all(value, mode, dst, it.argument.as_ref().map_or(at, |argument| at!(argument)));
        }
        self.await_value(value, value, at);
        self.suspend(value, mode, dst, at);
        self.only_if(Test::Truthy, true, mode, |g| {
            let (thrown, returned) = g.switch_on_mode(mode);
            g.b.bind(thrown);
            g.b.emit(Op::Throw { rethrow: false, src: dst });
            g.b.bind(returned);
            g.await_value(dst, dst, at);
            g.leave(Exit::Return, dst);
        });
    }

    /// 15.5.5, `yield*`: passes each way of resuming on to the inner iterator.
    fn yield_all(&mut self, iterable: Reg, mode: Reg, received: Reg, at: At) {
        let iterator = self.open_async_iterator(iterable, at);
        let method = self.b.temp();
        let result = self.b.temp();
        let finished = self.b.label();
        let cannot_throw = self.b.label();
        let cannot_return = self.b.label();
        let leave = self.b.label();
        let end = self.b.label();
        self.load_int(ResumeMode::Next as i32, mode);
        self.load_literal(Literal::Undefined, received);
        self.repeat(at, |g| {
            let call = g.b.label();
            let (thrown, returned) = g.switch_on_mode(mode);
            g.b.mov(method, iterator.next);
            for (label, name, missing) in [(thrown, Name::THROW, cannot_throw), (returned, Name::RETURN, cannot_return)]
            {
                g.b.jump(call);
                g.b.bind(label);
                g.load_named(iterator.object, name, method, at);
                g.jump_if(Test::Nullish, true, method, missing);
            }
            g.b.bind(call);
            g.call_iterator(iterator, method, received.into(), result);
            g.load_named(result, Name::DONE, method, at);
            g.jump_if(Test::Truthy, true, method, finished);
            g.load_named(result, Name::VALUE, result, at);
            g.suspend(result, mode, received, at);
            g.await_returned_value(mode, received, at);
        });
        self.b.bind(cannot_throw);
        self.close(iterator);
        self.throw_error(ErrorKind::Type, "The iterator does not provide a 'throw' method", at);
        self.b.bind(cannot_return);
        self.await_value(received, received, at);
        self.b.jump(leave);
        self.b.bind(finished);
        self.load_named(result, Name::VALUE, received, at);
        self.b.switch(mode, ResumeMode::Next as i32, vec![end, end]);
        self.b.bind(leave);
        self.leave(Exit::Return, received);
        self.b.bind(end);
    }

    /// AsyncGeneratorUnwrapYieldResumption: a return awaits its value, and becomes a throw if that is rejected.
    fn await_returned_value(&mut self, mode: Reg, value: Reg, at: At) {
        let end = self.b.label();
        self.b.switch(mode, ResumeMode::Next as i32, vec![end, end]);
        self.await_outcome(value, mode, value, at);
        self.only_if(Test::Truthy, false, mode, |g| g.load_int(ResumeMode::Return as i32, mode));
        self.b.bind(end);
    }
}
