//! `atob`, `btoa` and `structuredClone` as Node has them. They throw a `DOMException`, and know the library's classes.

use fanjet::{Engine, Error, Invocation, Result, Scope, Value};

use crate::arguments::{define_function, require_one};
use crate::library::Library;
use crate::{base64, structured_clone};

/// It has the classes and marks that cloning must know of, so there are none until it has been loaded.
const CLONE_MODULE: &str = "internal/clone";

pub(super) fn install(engine: &mut Engine, library: &Library) -> Result<()> {
    let shared = library.clone();
    define_function(engine, "atob", 1, move |call| {
        base64::atob(call).map_err(|error| as_dom_exception(call, &shared, error))
    })?;
    let shared = library.clone();
    define_function(engine, "btoa", 1, move |call| {
        base64::btoa(call).map_err(|error| as_dom_exception(call, &shared, error))
    })?;
    let shared = library.clone();
    define_function(engine, "structuredClone", 1, move |call| clone_global(call, &shared))
}

fn clone_global(call: &mut Invocation<'_>, library: &Library) -> Result<Value> {
    require_one(call)?;
    let value = call.borrow_argument(0);
    let transfer = structured_clone::transfer_list(call)?;
    if library.has_started(call, CLONE_MODULE)? {
        return library.call(call, CLONE_MODULE, "clone", (value, transfer));
    }
    call.structured_clone(value, transfer).map_err(|error| as_dom_exception(call, library, error))
}

/// The same error, or the `DOMException` of its name if it has one of those that these functions give.
pub(super) fn as_dom_exception(scope: &mut Scope, library: &Library, error: Error) -> Error {
    let Some(report) = error.report().filter(|it| ["DataCloneError", "InvalidCharacterError"].contains(&&*it.name))
    else {
        return error;
    };
    let thrown = library.call(scope, "internal/dom_exception", "throwException", (&report.message, &report.name));
    thrown.err().unwrap_or(error)
}
