//! Carries handles through serde, whose data has no place for them.
//!
//! Such a type asks for a newtype of a name that only Fanjet's own serializer and deserializer know. What is to be done
//! with the engine goes beside that request, in a variable of the thread. Any other format gives an error.

use std::cell::Cell;
use std::fmt;
use std::ptr::NonNull;
use std::thread::LocalKey;

use fanjet_runtime::{JsResult, Value as Raw, Vm};
use serde::{Deserializer, Serialize, Serializer, de, ser};

use super::Failure;

pub(super) const HANDLE: &str = "$fanjet::Handle";
const ELSEWHERE: &str = "a handle passes only straight to or from an engine, and not within `flatten` or `untagged`";

type Make<'a> = dyn FnMut(&mut Vm) -> JsResult<Raw> + 'a;
/// Gives the number of bytes that it has copied.
type Read<'a> = dyn FnMut(&mut Vm, Raw) -> Result<usize, Failure> + 'a;

thread_local! {
    static MAKE: Cell<Option<NonNull<Make<'static>>>> = const { Cell::new(None) };
    static READ: Cell<Option<NonNull<Read<'static>>>> = const { Cell::new(None) };
}

/// It is never inlined, since a script can change threads between two handles.
#[inline(never)]
fn exchange<E: ?Sized>(
    variable: &'static LocalKey<Cell<Option<NonNull<E>>>>,
    errand: Option<NonNull<E>>,
) -> Option<NonNull<E>> {
    variable.replace(errand)
}

/// Offers `errand` in `variable` while `run` runs.
#[inline]
fn offering<E: ?Sized, T>(
    variable: &'static LocalKey<Cell<Option<NonNull<E>>>>,
    errand: NonNull<E>,
    run: impl FnOnce() -> T,
) -> T {
    struct Offer<E: ?Sized + 'static>(&'static LocalKey<Cell<Option<NonNull<E>>>>);
    impl<E: ?Sized> Drop for Offer<E> {
        fn drop(&mut self) {
            exchange(self.0, None);
        }
    }
    exchange(variable, Some(errand));
    let _offer = Offer(variable);
    run()
}

/// Serializes as the value that `make` gives.
#[inline]
pub(crate) fn give<S: Serializer>(
    serializer: S,
    mut make: impl FnMut(&mut Vm) -> JsResult<Raw>,
) -> Result<S::Ok, S::Error> {
    // SAFETY: only the lifetime changes, and the offer ends within it.
    let make = unsafe { std::mem::transmute::<NonNull<Make<'_>>, NonNull<Make<'static>>>(NonNull::from(&mut make)) };
    offering(&MAKE, make, || serializer.serialize_newtype_struct(HANDLE, &Elsewhere))
}

/// Deserializes as what `read` makes of the script's value, which has had no `toJSON` applied.
#[inline]
pub(crate) fn take<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    mut read: impl FnMut(&mut Vm, Raw) -> Result<T, Failure>,
) -> Result<T, D::Error> {
    take_copy(deserializer, |vm, value| Ok((read(vm, value)?, 0)))
}

/// Like [`take`], for a `read` that also says how many bytes it has copied. They count towards the conversion's limit.
#[inline]
pub(crate) fn take_copy<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    mut read: impl FnMut(&mut Vm, Raw) -> Result<(T, usize), Failure>,
) -> Result<T, D::Error> {
    let mut result = None;
    let mut read = |vm: &mut Vm, value| {
        let (value, size) = read(vm, value)?;
        result = Some(value);
        Ok(size)
    };
    // SAFETY: as in `give`.
    let read = unsafe { std::mem::transmute::<NonNull<Read<'_>>, NonNull<Read<'static>>>(NonNull::from(&mut read)) };
    offering(&READ, read, || deserializer.deserialize_newtype_struct(HANDLE, Elsewhere))?;
    result.ok_or_else(|| de::Error::custom(ELSEWHERE))
}

/// The serializer's side of [`give`].
#[inline]
pub(super) fn make(vm: &mut Vm) -> Result<Raw, Failure> {
    let mut make = exchange(&MAKE, None).ok_or_else(|| Failure::mismatch(ELSEWHERE))?;
    // SAFETY: the offer has not ended, and is taken once.
    Ok(vm.catch_fault(unsafe { make.as_mut() })?)
}

/// The deserializer's side of [`take`].
#[inline]
pub(super) fn read(vm: &mut Vm, value: Raw) -> Result<usize, Failure> {
    let mut read = exchange(&READ, None).ok_or_else(|| Failure::mismatch(ELSEWHERE))?;
    // SAFETY: as in `make`.
    let read = unsafe { read.as_mut() };
    read(vm, value)
}

/// What any other format meets.
struct Elsewhere;

impl Serialize for Elsewhere {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(ser::Error::custom(ELSEWHERE))
    }
}

impl<'de> de::Visitor<'de> for Elsewhere {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a handle")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, _: D) -> Result<(), D::Error> {
        Ok(())
    }
}
