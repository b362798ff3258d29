//! The steps of async functions and promises that native code leaves to the runtime.

use crate::abi::{Effects, Types, runtime_call};
use crate::coroutine::AsyncCall;
use crate::interpreter::closure;
use crate::{JsResult, Object, Value, Vm};

#[runtime_call(Effects::ANYTHING, gives = Types::INTERNAL.union(Types::UNCALLABLE))]
fn begin_await(vm: &mut Vm, call: Value, value: Value, callee: Value) -> JsResult<Value> {
    AsyncCall::from_register(call).begin_await(vm, closure(callee), value).map(Value::from)
}

#[runtime_call(Effects::ANYTHING)]
fn resolve_async_call(vm: &mut Vm, call: Value, value: Value) -> JsResult<Value> {
    AsyncCall::from_register(call).end(vm, Ok(value))
}

#[runtime_call(Effects::ANYTHING, gives = Types::UNCALLABLE)]
fn promise_resolve(vm: &mut Vm, value: Value) -> JsResult<Value> {
    vm.promise_resolve(value).map(Value::from)
}

#[runtime_call(Effects::READS)]
fn is_surely_no_thenable(vm: &mut Vm, object: Object) -> bool {
    vm.is_surely_no_thenable(object.into())
}
