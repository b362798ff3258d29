//! `structuredClone` (HTML 2.7.10). The copying is the engine's, which alone can see inside built-in objects.

use fanjet::{Engine, Invocation, Kind, Result, Value};

use crate::arguments::{define_function, options, require_one};

pub fn install(engine: &mut Engine) -> Result<()> {
    define_function(engine, "structuredClone", 1, structured_clone)
}

fn structured_clone(call: &mut Invocation<'_>) -> Result<Value> {
    require_one(call)?;
    let value = call.borrow_argument(0);
    let transfer = transfer_list(call)?;
    call.structured_clone(value, transfer)
}

pub(crate) fn transfer_list(call: &mut Invocation<'_>) -> Result<Vec<Value>> {
    let Some(options) = options(call, 1)? else { return Ok(Vec::new()) };
    let list: Value = call.get(&options, "transfer")?;
    if call.convert::<Kind>(&list)? == Kind::Undefined { Ok(Vec::new()) } else { call.spread(&list) }
}
