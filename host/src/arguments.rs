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

/// Fails with an error such as "3 is not a function", unless the argument at `index` is of a kind that `fits`.
pub fn check_kind(call: &mut Invocation<'_>, index: usize, fits: fn(Kind) -> bool, expected: &str) -> Result<()> {
    if fits(call.argument(index)?) {
        return Ok(());
    }
    let value: Value = call.argument(index)?;
    Err(type_error(format!("{} is not {expected}", call.describe(&value)?)))
}

pub fn require_one(call: &Invocation<'_>) -> Result<()> {
    if call.argument_count() == 0 { Err(type_error("An argument is required")) } else { Ok(()) }
}

/// The argument at `index` as a string, unless it is undefined.
pub fn optional_string(call: &mut Invocation<'_>, index: usize) -> Result<Option<String>> {
    if call.argument::<Kind>(index)? == Kind::Undefined {
        return Ok(None);
    }
    Ok(Some(call.argument::<Coerced<String>>(index)?.0))
}

/// The object of options at `index`, unless that is undefined or null.
pub fn options(call: &mut Invocation<'_>, index: usize) -> Result<Option<Value>> {
    if matches!(call.argument(index)?, Kind::Undefined | Kind::Null) {
        return Ok(None);
    }
    check_kind(call, index, Kind::is_object, "an object")?;
    call.argument(index).map(Some)
}
