//! Functions that read their own arguments, and refuse them with the messages that the standard built-ins give.

use fanjet::{Coerced, Engine, Error, Function, IntoJs, Invocation, Kind, Result, Value};

/// Defines a global function that reads its own arguments.
pub fn define_function<R: IntoJs>(
    engine: &mut Engine,
    name: &str,
    length: u8,
    body: impl Fn(&mut Invocation<'_>) -> Result<R> + Send + Sync + 'static,
) -> Result<()> {
    engine.define_global(name, Function::variadic(name, body).with_length(length))
}

pub fn type_error(message: impl ToString) -> Error {
    Error::named("TypeError", message)
}

/// An error such as "3 is not a function", for the argument at `index`.
pub fn mismatch(call: &mut Invocation<'_>, index: usize, expected: &str) -> Error {
    let argument = call.borrow_argument(index);
    match call.describe(argument) {
        Ok(description) => type_error(format!("{description} is not {expected}")),
        Err(error) => error,
    }
}

#[inline]
pub fn require_one(call: &Invocation<'_>) -> Result<()> {
    if call.argument_count() == 0 { Err(type_error("An argument is required")) } else { Ok(()) }
}

/// The argument at `index` as a string, unless it is undefined.
#[inline]
pub fn optional_string(call: &mut Invocation<'_>, index: usize) -> Result<Option<String>> {
    if call.argument::<Kind>(index)? == Kind::Undefined {
        return Ok(None);
    }
    Ok(Some(call.argument::<Coerced<String>>(index)?.0))
}

/// The object of options at `index`, unless that is undefined or null.
#[inline]
pub fn options(call: &mut Invocation<'_>, index: usize) -> Result<Option<Value>> {
    match call.argument(index)? {
        Kind::Undefined | Kind::Null => Ok(None),
        kind if kind.is_object() => call.argument(index).map(Some),
        _ => Err(mismatch(call, index, "an object")),
    }
}
