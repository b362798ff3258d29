//! The steps of generators that native code leaves to the runtime.

use crate::abi::{Effects, Types, runtime_call};
use crate::interpreter::closure;
use crate::{Coroutine, JsResult, Value, Vm};

#[runtime_call(Effects::ANYTHING, gives = Types::UNCALLABLE)]
fn create_generator(vm: &mut Vm, callee: Value) -> JsResult<Value> {
    Coroutine::new_generator(vm, closure(callee))
}

/// The shape of a new generator of `callee`, which has a prototype of its own.
#[runtime_call(Effects::ANYTHING, gives = Types::INT32)]
fn generator_shape(vm: &mut Vm, callee: Value) -> JsResult<Value> {
    Ok(Value::int(vm.own_generator_template(closure(callee)).shape.0 as i32))
}

#[runtime_call(Effects::QUIET, gives = Types::CALLABLE)]
fn generator_body(vm: &mut Vm, generator: Value) -> JsResult<Value> {
    Ok(generator.require_generator(vm)?.body().into())
}
