//! Calling, throwing and catching.

use fanjet_bytecode::ErrorKind;

use crate::abi::{Effects, runtime_call};
use crate::interpreter::{self, Operation};
use crate::{FrameRecord, JsResult, Object, PropertyKey, Throw, Value, Vm};

/// Stands in for the [`Entry`](crate::Entry) of a value that has none.
#[runtime_call(Effects::ANYTHING)]
fn not_callable(vm: &mut Vm, callee: Value, _this: Value, _new_target: Value, _arguments: &[Value]) -> Throw {
    interpreter::not_callable(vm, callee, "function")
}

#[runtime_call(Effects::ANYTHING)]
fn construct(vm: &mut Vm, callee: Value, new_target: Value, arguments: &[Value]) -> JsResult<Object> {
    let function = callee.as_constructor().ok_or_else(|| interpreter::not_callable(vm, callee, "constructor"))?;
    function.construct(vm, arguments, new_target)
}

#[runtime_call(Effects::ANYTHING)]
fn call_spread(vm: &mut Vm, callee: Value, this: Value, arguments: &[Value]) -> JsResult<Value> {
    let function = callee.as_function().ok_or_else(|| interpreter::not_callable(vm, callee, "function"))?;
    function.call_spread(vm, this, arguments)
}

#[runtime_call(Effects::ANYTHING)]
fn construct_spread(vm: &mut Vm, callee: Value, new_target: Value, arguments: &[Value]) -> JsResult<Object> {
    let arguments = interpreter::spread_arguments(vm, arguments)?;
    construct(vm, callee, new_target, &arguments)
}

#[runtime_call(Effects::ANYTHING)]
fn run_operation(vm: &mut Vm, operation: Operation, arguments: &[Value]) -> JsResult<Value> {
    operation(vm, arguments)
}

#[runtime_call(Effects::ANYTHING)]
fn throw(vm: &mut Vm, value: Value) -> Throw {
    let place = vm.frames().next();
    match place {
        Some((cell, pc)) => vm.throw_at(value, cell, pc),
        None => vm.throw(value),
    }
}

#[runtime_call(Effects::ANYTHING)]
fn rethrow(vm: &mut Vm, value: Value) -> Throw {
    vm.throw(value)
}

#[runtime_call(Effects::ANYTHING)]
fn throw_error(vm: &mut Vm, kind: ErrorKind, message: Value) -> Throw {
    vm.throw_error_of_kind(kind, message)
}

#[runtime_call(Effects::ANYTHING)]
fn throw_uninitialized(vm: &mut Vm, name: PropertyKey) -> Throw {
    vm.dead_zone_error(name)
}

/// Takes the pending exception, unless it is a termination.
#[runtime_call(Effects::ACTS)]
fn catch(vm: &mut Vm) -> Option<Value> {
    vm.catch().ok()
}

/// Serves a request for service from native code that stands at `site` of `code`. `own` is that code's record, which
/// need not be linked, or null. Other requests wait for the next poll.
#[runtime_call(Effects::BOOKKEEPING)]
fn serve(vm: &mut Vm, own: *const FrameRecord, code: usize, site: u32) {
    vm.serve_native(own, code, site);
}
