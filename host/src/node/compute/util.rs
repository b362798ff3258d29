//! Small things that JavaScript cannot do.

use fanjet::{Coerced, Result, Value};
use unicode_width::UnicodeWidthStr;

use crate::library::Exports;

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    exports.function("textWidth", |Coerced(text): Coerced<String>| Ok(text.width()))?;
    // `clone(value, buffersToTransfer)`
    exports.variadic("clone", |call| {
        let transfer: Value = call.argument(1)?;
        let transfer = call.spread(&transfer)?;
        let value = call.borrow_argument(0);
        call.structured_clone(value, transfer)
    })
}
