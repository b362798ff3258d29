//! Small things that JavaScript cannot do.

use fanjet::{Coerced, Result, Value};
use unicode_width::UnicodeWidthStr;

use crate::library::Exports;
use crate::node::web_functions::as_dom_exception;

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    exports.function("textWidth", |Coerced(text): Coerced<String>| Ok(text.width()))?;
    let library = exports.library().clone();
    // `clone(value, buffersToTransfer, copier)`
    exports.variadic("clone", move |call| {
        let transfer: Value = call.argument(1)?;
        let transfer = call.spread(&transfer)?;
        let value = call.borrow_argument(0);
        let copier = call.borrow_argument(2);
        call.structured_clone_with(value, transfer, copier).map_err(|error| as_dom_exception(call, &library, error))
    })
}
