//! The iterator protocol, spelled out in plain instructions, with a path for arrays that needs no iterator.

use fanjet_typefeedback::SiteKind;

use super::Generator;
use super::builder::At;
use crate::scope::Name;
use crate::{CompareOp, Constant, Label, Op, Reg, RegOrInt, Regs, RuntimeFn, Test, UnaryOp};

/// The registers of an iterator record.
#[derive(Clone, Copy)]
pub(super) struct Iterator {
    /// The iterator, or the array on the fast path.
    pub object: Reg,
    pub next: Reg,
    pub is_async: bool,
    pub at: At,
    fast: Option<FastPath>,
}

#[derive(Clone, Copy)]
struct FastPath {
    taken: Reg,
    index: Reg,
}

impl Iterator {
    /// A synchronous iterator whose `next` has been read.
    pub fn direct(object: Reg, next: Reg, at: At) -> Self {
        Self { object, next, is_async: false, at, fast: None }
    }
}

impl Generator<'_> {
    pub fn is_fast_array(&mut self, src: Reg, at: At) -> Reg {
        let dst = self.b.temp();
        let slot = self.site(at, SiteKind::Test);
        self.b.emit(Op::IsFastArray { dst, src, slot });
        dst
    }

    /// GetIterator. The iterator replaces the iterable in `object`.
    pub fn open_iterator(&mut self, object: Reg, at: At) -> Iterator {
        let next = self.b.temp();
        self.get_iterator(object, next, at);
        Iterator::direct(object, next, at)
    }

    /// As `open_iterator`, but an ordinary array stays as it is.
    pub fn open_fast_iterator(&mut self, object: Reg, at: At) -> Iterator {
        let next = self.undefined();
        let index = self.b.temp();
        self.load_int(0, index);
        let taken = self.is_fast_array(object, at);
        self.only_if(Test::Truthy, false, taken, |g| g.get_iterator(object, next, at));
        Iterator { object, next, is_async: false, at, fast: Some(FastPath { taken, index }) }
    }

    pub fn open_async_iterator(&mut self, object: Reg, at: At) -> Iterator {
        let next = self.b.temp();
        self.b.at = at;
        self.runtime(RuntimeFn::GetAsyncIterator, &[object.into()], object);
        self.load_named(object, Name::NEXT, next, at);
        Iterator { object, next, is_async: true, at, fast: None }
    }

    fn get_iterator(&mut self, object: Reg, next: Reg, at: At) {
        let not_iterable = format!("{} is not iterable", self.quote(at));
        self.require(Test::Nullish, false, object, &not_iterable, at);
        self.load_constant(Constant::IteratorSymbol, next);
        self.load_keyed(object, next, next, at);
        self.require(Test::Callable, true, next, &not_iterable, at);
        self.call_method(next, object, Regs::NONE, object, at);
        self.require(Test::Object, true, object, "Result of the Symbol.iterator method is not an object", at);
        self.load_named(object, Name::NEXT, next, at);
    }

    /// Calls a method of the iterator, awaits the result if it is asynchronous, and checks that it is an object.
    pub fn call_iterator(&mut self, iterator: Iterator, method: Reg, args: Regs, dst: Reg) {
        if iterator.is_async {
            self.announce_call(method);
        }
        self.call_method(method, iterator.object, args, dst, iterator.at);
        if iterator.is_async {
            self.await_value(dst, dst, iterator.at);
        }
        self.require(Test::Object, true, dst, "Iterator result is not an object", iterator.at);
    }

    /// IteratorStepValue: jumps to `done`, or puts the value in `dst`.
    pub fn step(&mut self, iterator: Iterator, dst: Option<Reg>, done: Label) {
        let Iterator { object, at, .. } = iterator;
        let mark = self.b.mark();
        let stepped = self.b.label();
        let result = self.b.temp();
        let is_done = self.b.temp();
        let generic = |g: &mut Self| {
            g.call_iterator(iterator, iterator.next, Regs::NONE, result);
            g.load_named(result, Name::DONE, is_done, at);
            g.jump_if(Test::Truthy, true, is_done, done);
            if let Some(dst) = dst {
                g.load_named(result, Name::VALUE, dst, at);
            }
        };
        match iterator.fast {
            None => generic(self),
            Some(FastPath { taken, index }) => {
                self.only_if(Test::Truthy, false, taken, |g| {
                    generic(g);
                    g.b.jump(stepped);
                });
                self.load_named(object, Name::LENGTH, result, at);
                self.jump_unless(CompareOp::Less, index, RegOrInt::Reg(result), done, at);
                self.load_keyed(object, index, dst.unwrap_or(result), at);
                self.unary(UnaryOp::Increment, index, index, at);
            }
        }
        self.b.bind(stepped);
        self.b.release(mark);
    }

    /// IteratorClose, for any completion but a throw.
    pub fn close(&mut self, iterator: Iterator) {
        let Iterator { object, at, .. } = iterator;
        let mark = self.b.mark();
        let end = self.b.label();
        if let Some(FastPath { taken, index }) = iterator.fast {
            // Array iterators may have been given a `return` method since the loop began.
            self.only_if(Test::Truthy, true, taken, |g| {
                let is_still_fast = g.is_fast_array(object, at);
                g.jump_if(Test::Truthy, true, is_still_fast, end);
                g.runtime(RuntimeFn::CreateArrayIterator, &[object.into(), index.into()], object);
            });
        }
        let method = self.b.temp();
        self.load_named(object, Name::RETURN, method, at);
        self.jump_if(Test::Nullish, true, method, end);
        self.call_iterator(iterator, method, Regs::NONE, method);
        self.b.bind(end);
        self.b.release(mark);
    }

    /// IteratorClose after a throw, which wins over anything that closing throws.
    pub fn close_quietly(&mut self, iterator: Iterator) {
        self.try_catch(|g| g.close(iterator), |_, _| {});
    }
}
