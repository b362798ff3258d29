//! The steps of generators that native code leaves to the runtime.

use crate::abi::{Effects, Types, runtime_call};
use crate::interpreter::closure;
use crate::{Coroutine, JsResult, Value, Vm};

#[runtime_call(Effects::ANYTHING, gives = Types::UNCALLABLE)]
fn create_generator(vm: &mut Vm, callee: Value) -> JsResult<Value> {
    Coroutine::new_generator(vm, closure(callee))
}
