//! Small things that JavaScript cannot do.

use fanjet::{Coerced, Result, Value};
use unicode_width::UnicodeWidthStr;

use crate::base64;
use crate::library::Exports;

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    exports.function("textWidth", |Coerced(text): Coerced<String>| Ok(text.width()))?;
    exports.variadic("atob", base64::atob)?;
    exports.variadic("btoa", base64::btoa)?;
    // `clone(value, buffersToTransfer, copier)`
    exports.variadic("clone", |call| {
        let transfer: Value = call.argument(1)?;
        let transfer = call.spread(&transfer)?;
        let value = call.borrow_argument(0);
        let copier = call.borrow_argument(2);
        call.structured_clone_with(value, transfer, copier)
    })
}
