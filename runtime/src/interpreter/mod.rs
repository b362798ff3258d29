//! The entry of functions with bytecode.

use std::sync::Arc;

use fanjet_bytecode::{FunctionCode, Source};

use crate::{Value, Vm};

#[derive(Default)]
pub(crate) struct State {}

crate::trace_fields!(State);

/// The [`Entry`](crate::Entry) of a function that has no native code.
///
/// # Safety
/// The arguments follow the calling convention.
pub unsafe extern "C" fn entry(
    vm: *mut Vm,
    f: Value,
    this: Value,
    new: Value,
    argc: usize,
    argv: *const Value,
) -> Value {
    // SAFETY: the caller's promise.
    unsafe {
        crate::function::enter_native(vm, [f, this, new], argc, argv, |vm, _| Err(vm.type_error("Cannot run bytecode")))
    }
}

pub(crate) fn compile_builtin(source: &'static str) -> Arc<FunctionCode> {
    fanjet_bytecode::compile_self_hosted(&Source::new("native", source)).expect("a built-in is valid")
}
