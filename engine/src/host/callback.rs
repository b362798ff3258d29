//! The closures that can be host functions and methods.

use fanjet_runtime::{Args, JsResult, Vm};
use futures_util::TryFutureExt;
use futures_util::future::ErrInto;

use super::borrowed::{Borrowed, Parameter};
use crate::convert::{ArgumentPlace, for_each_arity, sealed};
use crate::{FromJs, Result, Scope};

/// A closure with up to eight [`FromJs`] parameters, which may follow one of type `&mut Receiver` or `&Receiver`.
///
/// The receiver is a [`Scope`] for a function. For a method it is the Rust value, and `&mut Scope` may come next. `Form`
/// is inferred. A missing argument is `undefined`, so an `Option` makes one optional.
///
/// [`Borrowed`] lets a closure take `&str`, and [`AnyError`] lets it use `?` on any error.
pub trait Callback<Receiver: ?Sized, Form>: sealed::Callback<Receiver, Form> + Send + Sync + 'static {
    /// What the closure returns.
    type Output;
    #[doc(hidden)]
    type Arguments;
    #[doc(hidden)]
    const CHANGES_RECEIVER: bool;

    #[doc(hidden)]
    fn arguments(vm: &mut Vm, passed: Passed<'_>) -> JsResult<Self::Arguments>;
    #[doc(hidden)]
    fn invoke(&self, lent: Lent<'_, Receiver>, arguments: Self::Arguments) -> Self::Output;
}

/// What a script has passed to the function of this name.
#[derive(Clone, Copy)]
pub struct Passed<'a> {
    function: &'a str,
    args: &'a Args<'a>,
    /// Whether the closure takes `this` before the arguments.
    starts_with_this: bool,
}

impl<'a> Passed<'a> {
    #[inline]
    pub(super) fn new(function: &'a str, args: &'a Args<'a>) -> Self {
        Self { function, args, starts_with_this: false }
    }

    pub(super) fn after_this(self) -> Self {
        Self { starts_with_this: true, ..self }
    }

    #[inline]
    fn convert<T: FromJs>(self, vm: &mut Vm, parameter: usize) -> JsResult<T> {
        match parameter.checked_sub(self.starts_with_this.into()) {
            Some(index) => T::from_argument(vm, self.args.get(index), ArgumentPlace(self.function, index)),
            None => T::from_js(vm, self.args.this),
        }
    }
}

/// What a closure can take before its arguments.
pub struct Lent<'a, Receiver: ?Sized> {
    receiver: Access<'a, Receiver>,
    /// Absent if it is the receiver.
    scope: Option<&'a mut Scope>,
}

enum Access<'a, T: ?Sized> {
    Shared(&'a T),
    Exclusive(&'a mut T),
}

impl<'a> Lent<'a, Scope> {
    #[inline]
    pub(super) fn to_function(vm: &'a mut Vm) -> Self {
        Self { receiver: Access::Exclusive(Scope::of(vm)), scope: None }
    }
}

impl<'a, T> Lent<'a, T> {
    #[inline]
    pub(super) fn to_reading_method(receiver: &'a T, vm: &'a mut Vm) -> Self {
        Self { receiver: Access::Shared(receiver), scope: Some(Scope::of(vm)) }
    }

    #[inline]
    pub(super) fn to_changing_method(receiver: &'a mut T, vm: &'a mut Vm) -> Self {
        Self { receiver: Access::Exclusive(receiver), scope: Some(Scope::of(vm)) }
    }
}

impl<'a, T: ?Sized> Access<'a, T> {
    #[inline]
    fn shared(self) -> &'a T {
        match self {
            Self::Shared(value) => value,
            Self::Exclusive(value) => value,
        }
    }

    #[inline]
    fn exclusive(self) -> &'a mut T {
        let Self::Exclusive(value) = self else { unreachable!("the closure has said that it changes its receiver") };
        value
    }
}

#[inline]
fn scope_of_method(scope: Option<&mut Scope>) -> &mut Scope {
    scope.expect("a receiver that has a size is no scope")
}

/// The forms of a closure, by what it takes before its arguments.
mod takes {
    pub struct Nothing;
    pub struct Shared;
    pub struct Exclusive;
    pub struct SharedAndScope;
    pub struct ExclusiveAndScope;
}

/// Implements [`Callback`] for the closures of one form and one number of arguments, bare and in a [`Borrowed`].
macro_rules! callback {
    (
        $form:ident, Receiver: [$($bound:tt)*], $changes:literal, |$lent:pat_param| [$($first:expr => $first_type:ty),*];
        $($type:ident $index:tt)*
    ) => {
        impl<Receiver: $($bound)*, Body, Output, $($type: FromJs),*>
            sealed::Callback<Receiver, (takes::$form, ($($type,)*))> for Body
        where
            Body: Fn($($first_type,)* $($type),*) -> Output + Send + Sync + 'static,
        {
        }

        impl<Receiver: $($bound)*, Body, Output, $($type: FromJs),*> Callback<Receiver, (takes::$form, ($($type,)*))>
            for Body
        where
            Body: Fn($($first_type,)* $($type),*) -> Output + Send + Sync + 'static,
        {
            type Output = Output;
            type Arguments = ($($type,)*);
            const CHANGES_RECEIVER: bool = $changes;

            fn arguments(_vm: &mut Vm, _passed: Passed<'_>) -> JsResult<Self::Arguments> {
                Ok(($(_passed.convert::<$type>(_vm, $index)?,)*))
            }

            fn invoke(&self, $lent: Lent<'_, Receiver>, _arguments: Self::Arguments) -> Output {
                self($($first,)* $(_arguments.$index),*)
            }
        }

        impl<Receiver: $($bound)*, Body, Output, $($type: Parameter),*>
            sealed::Callback<Receiver, Borrowed<(takes::$form, ($($type,)*))>> for Borrowed<Body>
        where
            Body: Fn($($first_type,)* $($type),*) -> Output,
        {
        }

        // The first bound on `Body` lets the parameters be inferred, and the second keeps it from holding on to them.
        impl<Receiver: $($bound)*, Body, Output, $($type: Parameter),*>
            Callback<Receiver, Borrowed<(takes::$form, ($($type,)*))>> for Borrowed<Body>
        where
            Body: Fn($($first_type,)* $($type),*) -> Output + Send + Sync + 'static,
            Body: for<'a> Fn($($first_type,)* $($type::Lent<'a>),*) -> Output,
        {
            type Output = Output;
            type Arguments = ($(Option<$type::Converted>,)*);
            const CHANGES_RECEIVER: bool = $changes;

            fn arguments(_vm: &mut Vm, _passed: Passed<'_>) -> JsResult<Self::Arguments> {
                Ok(($(Some(_passed.convert::<$type::Converted>(_vm, $index)?),)*))
            }

            fn invoke(&self, $lent: Lent<'_, Receiver>, mut _arguments: Self::Arguments) -> Output {
                // Here only one of the two bounds is in sight.
                #[allow(clippy::extra_unused_type_parameters, reason = "only some forms name the receiver")]
                fn one_signature<Receiver: $($bound)*, Output, $($type),*>(
                    body: &impl Fn($($first_type,)* $($type),*) -> Output,
                ) -> &impl Fn($($first_type,)* $($type),*) -> Output {
                    body
                }
                let body = one_signature::<Receiver, Output, $($type::Lent<'_>),*>(&self.0);
                body($($first,)* $($type::lend(&mut _arguments.$index)),*)
            }
        }
    };
}

macro_rules! callbacks {
    ($($parameters:tt)*) => {
        callback!(Nothing, Receiver: [?Sized], false, |_| []; $($parameters)*);
        callback!(Shared, Receiver: [?Sized], false, |lent| [lent.receiver.shared() => &Receiver]; $($parameters)*);
        callback!(
            Exclusive, Receiver: [?Sized], true, |lent| [lent.receiver.exclusive() => &mut Receiver];
            $($parameters)*
        );
        callback!(
            SharedAndScope, Receiver: [Sized], false,
            |lent| [lent.receiver.shared() => &Receiver, scope_of_method(lent.scope) => &mut Scope];
            $($parameters)*
        );
        callback!(
            ExclusiveAndScope, Receiver: [Sized], true,
            |lent| [lent.receiver.exclusive() => &mut Receiver, scope_of_method(lent.scope) => &mut Scope];
            $($parameters)*
        );
    };
}

for_each_arity!(callbacks);

type BoxedError = Box<dyn std::error::Error + Send + Sync>;

/// Wraps a host function or method, async or not, in which `?` takes any error. The script gets an `Error` with that
/// error's text, and an [`Error`](crate::Error) of Fanjet's passes as it is.
///
/// The errors of the standard library and of `serde_json` need no wrapper.
///
/// ```
/// use fanjet::{AnyError, Engine};
///
/// #[derive(Debug, thiserror::Error)]
/// #[error("{0} is sold out")]
/// struct SoldOut(String);
///
/// fn reserve(item: String) -> Result<u32, SoldOut> {
///     Err(SoldOut(item))
/// }
///
/// let mut engine = Engine::default();
/// engine.register("reserve", AnyError(|item: String| Ok(reserve(item)? + 1)))?;
/// assert_eq!(engine.eval::<String>("try { reserve('tea') } catch (error) { error.message }")?, "tea is sold out");
/// # Ok::<(), fanjet::Error>(())
/// ```
pub struct AnyError<F>(pub F);

/// The result of a closure in an [`AnyError`], or a future of one.
pub trait Fallible<Timing> {
    type Converted;

    fn convert(self) -> Self::Converted;
}

pub struct Now;
pub struct Later;

impl<T> Fallible<Now> for Result<T, BoxedError> {
    type Converted = Result<T>;

    fn convert(self) -> Result<T> {
        Ok(self?)
    }
}

impl<T, F: Future<Output = Result<T, BoxedError>>> Fallible<Later> for F {
    type Converted = ErrInto<F, crate::Error>;

    fn convert(self) -> Self::Converted {
        self.err_into()
    }
}

impl<Receiver: ?Sized, Form, Timing, F> sealed::Callback<Receiver, AnyError<(Form, Timing)>> for AnyError<F> {}

impl<Receiver: ?Sized, Form, Timing, F> Callback<Receiver, AnyError<(Form, Timing)>> for AnyError<F>
where
    F: Callback<Receiver, Form, Output: Fallible<Timing>>,
{
    type Output = <F::Output as Fallible<Timing>>::Converted;
    type Arguments = F::Arguments;
    const CHANGES_RECEIVER: bool = F::CHANGES_RECEIVER;

    fn arguments(vm: &mut Vm, passed: Passed<'_>) -> JsResult<F::Arguments> {
        F::arguments(vm, passed)
    }

    fn invoke(&self, lent: Lent<'_, Receiver>, arguments: F::Arguments) -> Self::Output {
        self.0.invoke(lent, arguments).convert()
    }
}
