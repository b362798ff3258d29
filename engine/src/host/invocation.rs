//! One call of a host function that reads its own arguments.

use std::cell::Ref;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use fanjet_runtime::{Args, DataObject, JsResult, Value as Raw, Vm};

use super::instance::{Slot, borrow, lend};
use crate::convert::{ArgumentPlace, find_bytes, sealed};
use crate::value::ANOTHER_ENGINES;
use crate::{Error, FromJs, IntoJs, Result, Scope, call};

/// What a [variadic](crate::Function::variadic) function was called with. It dereferences to [`Scope`].
pub struct Invocation<'a> {
    scope: &'a mut Scope,
    name: &'a str,
    args: &'a Args<'a>,
}

impl<'a> Invocation<'a> {
    #[inline]
    pub(super) fn new(vm: &'a mut Vm, name: &'a str, args: &'a Args<'a>) -> Self {
        Self { scope: Scope::of(vm), name, args }
    }

    #[inline]
    fn read<T>(&mut self, read: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
        call::nested(&mut self.scope.vm, read)
    }

    /// How many arguments were passed.
    #[inline]
    pub fn argument_count(&self) -> usize {
        self.args.len()
    }

    /// Converts the argument at `index`, which is `undefined` if it is missing. It may be read more than once: first as
    /// a [`Kind`](crate::Kind), for instance.
    #[inline]
    pub fn argument<T: FromJs>(&mut self, index: usize) -> Result<T> {
        let value = self.args.get(index);
        match T::at_a_glance(value) {
            Some(converted) => Ok(converted),
            None => {
                let place = ArgumentPlace(self.name, index);
                self.read(|vm| T::from_argument(vm, value, place))
            }
        }
    }

    /// The argument at `index` itself, to pass on during this call. It costs less than a [`Value`](crate::Value).
    #[inline]
    pub fn borrow_argument(&self, index: usize) -> Argument<'a> {
        Argument { value: self.args.get(index), engine: &raw const self.scope.vm, call: PhantomData }
    }

    /// The memory of the argument at `index`, if that is an `ArrayBuffer` or a view of one.
    #[inline]
    pub fn argument_bytes(&mut self, index: usize) -> Option<&mut [u8]> {
        let (buffer, range) = find_bytes(&mut self.scope.vm, self.args.get(index))?;
        Some(buffer.bytes_mut(&mut self.scope.vm, range))
    }

    /// The Rust value inside `this`, which must be an instance of its [`Class`](crate::Class).
    #[inline]
    pub fn receiver<T: Send + 'static>(&mut self) -> Result<Ref<'_, T>> {
        let instance = self.instance_in_this::<T>()?;
        self.read(|vm| borrow(vm, instance))
    }

    /// Like [`Self::receiver`], for changing. See [`Scope::instance`] for a sealed engine.
    pub fn receiver_mut<T: Send + 'static>(&mut self) -> Result<&mut T> {
        let instance = self.instance_in_this::<T>()?;
        let value = self.read(|vm| lend(vm, instance))?;
        // SAFETY: nothing else has borrowed it, and nothing runs or is collected while this is borrowed.
        Ok(unsafe { &mut *value })
    }

    #[inline]
    fn instance_in_this<T: 'static>(&mut self) -> Result<DataObject<Slot<T>>> {
        match self.args.this.as_data_object() {
            Some(instance) => Ok(instance),
            None => Err(self.wrong_receiver()),
        }
    }

    #[cold]
    fn wrong_receiver(&mut self) -> Error {
        let this = self.args.this;
        match self.read(|vm| Ok(vm.describe(this))) {
            Ok(this) => {
                Error::named("TypeError", format!("Method {} called on incompatible receiver {this}", self.name))
            }
            Err(error) => error,
        }
    }
}

/// An argument that an [`Invocation`] has lent. The caller keeps it alive, so it cannot outlast the call:
///
/// ```compile_fail
/// fanjet::Function::variadic("first", |call| Ok(call.borrow_argument(0)));
/// ```
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    value: Raw,
    engine: *const Vm,
    call: PhantomData<&'a Raw>,
}

impl sealed::IntoJs for Argument<'_> {}

impl IntoJs for Argument<'_> {
    #[inline]
    fn into_js(self, vm: &mut Vm) -> JsResult<Raw> {
        if std::ptr::eq(self.engine, vm) { Ok(self.value) } else { Err(vm.type_error(ANOTHER_ENGINES)) }
    }
}

impl Deref for Invocation<'_> {
    type Target = Scope;

    #[inline]
    fn deref(&self) -> &Scope {
        self.scope
    }
}

impl DerefMut for Invocation<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Scope {
        self.scope
    }
}
