//! Making RegExp objects from what scripts pass.

use fanjet_runtime::regexp::{Pattern, RegExp, compile_text};
use fanjet_runtime::{Gc, JsResult, Value, Vm};

/// The conversions and checks of RegExpInitialize (22.2.3.3).
pub fn compile_values(vm: &mut Vm, source: Value, flags: Value) -> JsResult<Gc<Pattern>> {
    let mut text = |value: Value| if value.is_undefined() { Ok(vm.empty_string()) } else { value.to_string(vm) };
    let source = text(source)?;
    let letters = text(flags)?;
    compile_text(vm, source, letters)
}

/// 22.2.3.1 RegExpCreate
pub fn create(vm: &mut Vm, source: Value, flags: Value) -> JsResult<RegExp> {
    let pattern = compile_values(vm, source, flags)?;
    Ok(RegExp::new(vm, pattern))
}
