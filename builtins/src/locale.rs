//! The methods that depend on a locale, as far as they do without `Intl`.

use fanjet_runtime::{Args, Definition, JsResult, JsString, Value, Vm};

use crate::{bigint, date, number, string};

/// `localeCompare` and the `toLocale…` methods, for a build that has no `Intl` to define them.
pub const WITHOUT_INTL: &[Definition] =
    &[bigint::WITHOUT_INTL, date::WITHOUT_INTL, number::WITHOUT_INTL, string::WITHOUT_INTL];

/// Throws if a method of [`WITHOUT_INTL`] is given a locale or options, which are the first two of `arguments`.
pub fn refuse_locale(vm: &mut Vm, arguments: &[Value]) -> JsResult<()> {
    if arguments.iter().take(2).all(|argument| argument.is_undefined()) {
        return Ok(());
    }
    Err(vm.type_error("A locale or options cannot be honoured, because this build has no Intl"))
}

/// An element's part of an array's `toLocaleString`, which hands on its locale and options (ECMA-402, 20.5.1).
pub fn element_text(vm: &mut Vm, element: Value, args: &Args) -> JsResult<JsString> {
    element.invoke(vm, "toLocaleString", &[args.get(0), args.get(1)])?.to_string(vm)
}
