//! How Rust values become JavaScript values, and back.

mod calls;
mod from_js;
mod into_js;
mod loose;
pub(crate) mod opaque;
pub(crate) mod sealed;
mod structured_clone;

use std::any::TypeId;
use std::fmt::Display;
use std::ops::Range;

use fanjet_runtime::{ArrayBuffer, Chars, JsResult, Throw, Value as Raw, ValueList, Vm};
use serde::de::{DeserializeOwned, Expected, Unexpected};
use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use self::calls::for_each_arity;
pub use self::calls::{Callable, Callee, Export, IntoArguments};
pub use self::loose::{AsIs, Coerced, Kind, Latin1, Utf16};
pub(crate) use self::structured_clone::structured_clone;
use crate::Value;
use crate::host::guarded;
use crate::state::State;

/// How deeply converted data may nest. It stops cycles, and data that would overflow the stack when Rust drops it.
const MAX_DEPTH: usize = 256;
/// A number, or a short string.
const MAX_UNCOUNTED_COPY: usize = 64;

/// What can be given to a script: all that implements [`Serialize`], as [`Value`] and [`Function`](crate::Function) do,
/// and [`Json`], [`Bytes`], [`Utf16`], [`Argument`](crate::Argument) and [`Instance`](crate::Instance).
///
/// Data takes the form that `serde_json` would give it, but a lone `()` is `undefined`, bytes are a `Uint8Array`, and
/// an integer that a number cannot hold exactly is a `BigInt`.
pub trait IntoJs: sealed::IntoJs {
    #[doc(hidden)]
    fn into_js(self, vm: &mut Vm) -> JsResult<Raw>;
}

/// What can be taken from a script: all that implements [`DeserializeOwned`], as [`Value`] and [`Bytes`] do, and
/// [`Json`], [`Coerced`], [`Kind`] and [`AsIs`].
///
/// Serde coerces nothing: a value of another type is a `TypeError` that names its place. So is a string with a lone
/// surrogate. `()` accepts any value. As in JSON, an object with a `toJSON` method stands for the result of that.
pub trait FromJs: sealed::FromJs + Sized {
    /// Whether the outcome of a settled promise takes its place.
    #[doc(hidden)]
    const UNWRAPS_PROMISE: bool = true;

    #[doc(hidden)]
    fn from_js(vm: &mut Vm, value: Raw) -> JsResult<Self>;

    /// Likewise, with an error that names the argument.
    #[doc(hidden)]
    #[inline]
    fn from_argument(vm: &mut Vm, value: Raw, _place: ArgumentPlace<'_>) -> JsResult<Self> {
        Self::from_js(vm, value)
    }

    /// Whether it can hold a promise that is still pending.
    #[doc(hidden)]
    #[inline]
    fn is_handle() -> bool {
        false
    }

    /// The conversion, if it needs nothing of the engine and so none of a call's guards.
    #[doc(hidden)]
    #[inline]
    fn at_a_glance(_value: Raw) -> Option<Self> {
        None
    }
}

impl<T: Serialize> IntoJs for T {
    #[inline]
    fn into_js(self, vm: &mut Vm) -> JsResult<Raw> {
        guarded(vm, move |vm| Ok(into_js::convert(vm, &self)))?.map_err(|failure| failure.throw(vm))
    }
}

impl<T: DeserializeOwned> FromJs for T {
    #[inline]
    fn from_js(vm: &mut Vm, value: Raw) -> JsResult<Self> {
        guarded(vm, |vm| Ok(from_js::convert(vm, value)))?.map_err(|failure| failure.throw(vm))
    }

    #[inline]
    fn from_argument(vm: &mut Vm, value: Raw, place: ArgumentPlace<'_>) -> JsResult<Self> {
        guarded(vm, |vm| Ok(from_js::convert(vm, value)))?.map_err(|failure| failure.in_argument(place).throw(vm))
    }

    #[inline]
    fn is_handle() -> bool {
        is_one_of::<T, Value, Option<Value>>()
    }
}

#[inline]
fn is_one_of<T, A: 'static, B: 'static>() -> bool {
    [TypeId::of::<A>(), TypeId::of::<B>()].contains(&typeid::of::<T>())
}

/// JSON text, which scripts see as the value that it spells. It saves a pass through Rust types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Json<T = String>(pub T);

impl<T: AsRef<str>> IntoJs for Json<T> {
    fn into_js(self, vm: &mut Vm) -> JsResult<Raw> {
        let text = new_string(vm, self.0.as_ref())?;
        fanjet_builtins::parse_json(vm, text)
    }
}

impl FromJs for Json {
    fn from_js(vm: &mut Vm, value: Raw) -> JsResult<Self> {
        refuse_promise(value).map_err(|failure| failure.throw(vm))?;
        let text = fanjet_builtins::stringify_json(vm, value)?.as_string();
        note_copied(vm, text.map_or(0, |text| text.len()));
        Ok(Self(text.map_or_else(|| "null".into(), |text| text.to_string())))
    }
}

/// Bytes that become a `Uint8Array` without being copied, or a copy of an `ArrayBuffer` or any view of one.
///
/// [`Scope::bytes`](crate::Scope::bytes) reaches a script's bytes in place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

impl IntoJs for Bytes {
    fn into_js(self, vm: &mut Vm) -> JsResult<Raw> {
        if self.0.len() > ArrayBuffer::MAX_BYTE_LENGTH {
            return Err(vm.range_error("Too many bytes for a typed array"));
        }
        fanjet_builtins::new_uint8_array(vm, self.0).map(Raw::from)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        opaque::take_copy(deserializer, |vm, value| {
            let Some((buffer, range)) = find_bytes(vm, value) else {
                return Err(Failure::mismatch(format!("{} {NO_BYTES}", vm.describe(value))));
            };
            Ok((Self(buffer.bytes(vm)[range.clone()].to_vec()), range.len()))
        })
    }
}

const NO_BYTES: &str = "is not a typed array or an ArrayBuffer";

/// Where the bytes of an `ArrayBuffer` or a view of one are. A view that is out of bounds has an empty range.
#[inline]
pub(crate) fn find_bytes(vm: &mut Vm, value: Raw) -> Option<(ArrayBuffer, Range<usize>)> {
    if let Some(array) = value.as_typed_array() {
        let start = if array.is_empty() { 0 } else { array.byte_offset() };
        Some((array.buffer(vm), start..start + array.byte_length()))
    } else if let Some(buffer) = value.as_array_buffer() {
        Some((buffer, 0..buffer.byte_length(vm)))
    } else {
        let view = value.as_data_view()?;
        Some((view.buffer(), view.range().unwrap_or_default()))
    }
}

/// [`find_bytes`], or a `TypeError`.
pub(crate) fn byte_range(vm: &mut Vm, value: Raw) -> JsResult<(ArrayBuffer, Range<usize>)> {
    find_bytes(vm, value).ok_or_else(|| vm.value_error(value, NO_BYTES))
}

/// Converts `values` onto the end of `list`.
#[inline]
pub(crate) fn push_all(vm: &mut Vm, list: &mut ValueList, values: Vec<impl IntoJs>) -> JsResult<()> {
    for value in values {
        let value = value.into_js(vm)?;
        list.push(vm, value);
    }
    Ok(())
}

fn new_string(vm: &mut Vm, text: &str) -> JsResult<fanjet_runtime::JsString> {
    vm.check_string_length(text.len())?;
    Ok(vm.new_string(text))
}

/// The text, with U+FFFD for each lone surrogate. ASCII is copied as it is, with no formatter.
fn lossy_text(chars: Chars<'_>) -> String {
    if let Chars::Latin1(bytes) = chars
        && bytes.is_ascii()
        && let Ok(text) = str::from_utf8(bytes)
    {
        return text.to_owned();
    }
    chars.to_string()
}

/// A promise has no properties, so it would pass for an empty object.
fn refuse_promise(value: Raw) -> Result<(), Failure> {
    match value.as_data_object::<fanjet_runtime::PromiseSlots>() {
        Some(_) => Err(Failure::mismatch("a promise has no value yet: await it, or use `call_async` or `resolve`")),
        None => Ok(()),
    }
}

/// Notes that `bytes` have been copied out of the heap, which an async host function may keep for long.
#[inline]
fn note_copied(vm: &mut Vm, bytes: usize) {
    if bytes > MAX_UNCOUNTED_COPY {
        let copied = &mut State::of(vm).bytes_copied_out;
        *copied = copied.wrapping_add(bytes);
    }
}

/// A host function's name, and the index of one of its arguments.
#[derive(Clone, Copy)]
pub struct ArgumentPlace<'a>(pub &'a str, pub usize);

/// Why a conversion failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("an exception was thrown")]
    Thrown,
    /// What is wrong, and the path to the place.
    #[error("{}", .0.0)]
    Mismatch(Box<(String, String)>),
}

impl Failure {
    #[cold]
    pub fn mismatch(message: impl Display) -> Self {
        Self::Mismatch(Box::new((message.to_string(), String::new())))
    }

    #[cold]
    fn inside(mut self, step: impl Display) -> Self {
        if let Self::Mismatch(mismatch) = &mut self {
            mismatch.1.insert_str(0, &step.to_string());
        }
        self
    }

    #[cold]
    fn in_argument(mut self, ArgumentPlace(function, index): ArgumentPlace<'_>) -> Self {
        if let Self::Mismatch(mismatch) = &mut self {
            let function = if function.is_empty() { "a host function" } else { function };
            mismatch.0.insert_str(0, &format!("Argument {} of {function}: ", index + 1));
        }
        self
    }

    #[cold]
    pub fn throw(self, vm: &mut Vm) -> Throw {
        let Self::Mismatch(mismatch) = self else { return Throw };
        match *mismatch {
            (message, path) if path.is_empty() => vm.type_error(message),
            (message, path) => vm.type_error(format!("{message}, at {}", path.trim_start_matches('.'))),
        }
    }
}

/// Guards one more level of nesting, and serves interrupts.
fn check_depth(vm: &mut Vm, depth: usize) -> JsResult<()> {
    if depth >= MAX_DEPTH {
        return Err(vm.range_error(format!("The data is circular, or nests more than {MAX_DEPTH} deep")));
    }
    vm.check_stack()
}

impl From<Throw> for Failure {
    fn from(_: Throw) -> Self {
        Self::Thrown
    }
}

impl serde::ser::Error for Failure {
    fn custom<T: Display>(message: T) -> Self {
        Self::mismatch(message)
    }
}

impl serde::de::Error for Failure {
    fn custom<T: Display>(message: T) -> Self {
        Self::mismatch(message)
    }

    /// In a script's words, where serde has its own.
    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Unit => Unexpected::Other("undefined or null"),
            Unexpected::Seq => Unexpected::Other("array"),
            Unexpected::Map => Unexpected::Other("object"),
            other => other,
        };
        Self::mismatch(format!("invalid type: {found}, expected {expected}"))
    }
}
