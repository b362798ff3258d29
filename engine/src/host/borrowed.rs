//! Parameters that borrow their arguments.
//!
//! A bare closure cannot have them. The compiler chooses among traits before it checks lifetimes, and until then `&str`
//! passes for one of serde's owned types. So these have a list of their own.

use serde::de::DeserializeOwned;

use crate::{Bytes, Callable, Coerced, FromJs, Handle, Instance, Json, Kind, Value};

/// Wraps a host function or method that takes `&str` or `&[u8]`, or an `Option` of one.
///
/// Its other parameters are of the types that implement [`Parameter`], and any other goes in an [`Owned`].
///
/// ```
/// use fanjet::{Borrowed, Engine};
///
/// fn count(text: &str, part: Option<&str>) -> fanjet::Result<usize> {
///     Ok(text.matches(part.unwrap_or(" ")).count())
/// }
///
/// let mut engine = Engine::default();
/// engine.register("count", Borrowed(count))?;
/// assert_eq!(engine.eval::<[u32; 2]>("[count('a b c'), count('banana', 'an')]")?, [2, 2]);
/// # Ok::<(), fanjet::Error>(())
/// ```
///
/// The text lasts only for the call:
///
/// ```compile_fail
/// fanjet::Function::new("keep", fanjet::Borrowed(|text: &'static str| Ok(text.len())));
/// ```
pub struct Borrowed<F>(pub F);

/// Any [`FromJs`] type, as a parameter of a [`Borrowed`] function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owned<T>(pub T);

/// What a [`Borrowed`] function can take.
pub trait Parameter {
    #[doc(hidden)]
    type Converted: FromJs + 'static;
    #[doc(hidden)]
    type Lent<'a>;

    /// It is called once, on an argument that is there.
    #[doc(hidden)]
    fn lend(argument: &mut Option<Self::Converted>) -> Self::Lent<'_>;
}

const LENT_ONCE: &str = "an argument is lent once";

impl Parameter for &str {
    type Converted = String;
    type Lent<'a> = &'a str;

    fn lend(argument: &mut Option<String>) -> &str {
        argument.as_ref().expect(LENT_ONCE)
    }
}

impl Parameter for &[u8] {
    type Converted = Bytes;
    type Lent<'a> = &'a [u8];

    fn lend(argument: &mut Option<Bytes>) -> &[u8] {
        &argument.as_ref().expect(LENT_ONCE).0
    }
}

impl<P: Parameter<Converted: DeserializeOwned>> Parameter for Option<P> {
    type Converted = Option<P::Converted>;
    type Lent<'a> = Option<P::Lent<'a>>;

    fn lend(argument: &mut Option<Self::Converted>) -> Self::Lent<'_> {
        let inner = argument.as_mut().expect(LENT_ONCE);
        if inner.is_some() { Some(P::lend(inner)) } else { None }
    }
}

impl<T: FromJs + 'static> Parameter for Owned<T> {
    type Converted = T;
    type Lent<'a> = Self;

    fn lend(argument: &mut Option<T>) -> Self {
        Self(argument.take().expect(LENT_ONCE))
    }
}

macro_rules! by_value {
    ($($name:ident $(<$inner:ident>)?)*) => {$(
        impl$(<$inner: 'static>)? Parameter for $name$(<$inner>)?
        where
            Self: FromJs,
        {
            type Converted = Self;
            type Lent<'a> = Self;

            fn lend(argument: &mut Option<Self>) -> Self {
                argument.take().expect(LENT_ONCE)
            }
        }
    )*};
}

by_value!(bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize String Vec<T>);
by_value!(Bytes Callable Coerced<T> Handle<T> Instance<T> Json Kind Value);
