//! The language's operators and conversions.

use fanjet_bytecode::{BinaryOp, CompareOp, UnaryOp};

use crate::abi::{Effects, Types, runtime_call};
use crate::{JsResult, JsString, Object, Value, Vm, ops};

#[runtime_call(Effects::ANYTHING)]
fn binary(vm: &mut Vm, op: BinaryOp, left: Value, right: Value) -> JsResult<Value> {
    ops::binary(vm, op, left, right)
}

#[runtime_call(Effects::ANYTHING)]
fn unary(vm: &mut Vm, op: UnaryOp, value: Value) -> JsResult<Value> {
    ops::unary(vm, op, value)
}

#[runtime_call(Effects::ANYTHING)]
fn compare(vm: &mut Vm, left: Value, right: Value, op: CompareOp, when: bool) -> JsResult<bool> {
    Ok(ops::compare(vm, op, left, right)? == when)
}

#[runtime_call(Effects::ANYTHING)]
fn instance_of(vm: &mut Vm, value: Value, constructor: Value) -> JsResult<bool> {
    value.instance_of(vm, constructor)
}

#[runtime_call(Effects::ANYTHING)]
fn to_string(vm: &mut Vm, value: Value) -> JsResult<JsString> {
    value.to_string(vm)
}

/// A nullish `base` is about to throw, which must come before the key's conversion.
#[runtime_call(Effects::ANYTHING)]
fn to_key(vm: &mut Vm, value: Value, base: Value) -> JsResult<Value> {
    if base.is_nullish() { Ok(value) } else { Ok(value.to_key(vm)?.to_value(vm)) }
}

#[runtime_call(Effects::ANYTHING)]
fn to_object(vm: &mut Vm, value: Value) -> JsResult<Object> {
    value.to_object(vm)
}

#[runtime_call(Effects::ANYTHING, gives = Types::OBJECT)]
fn convert_receiver(vm: &mut Vm, this: Value) -> JsResult<Value> {
    vm.convert_receiver(this)
}

#[runtime_call(Effects::PURE)]
fn to_boolean(value: Value) -> bool {
    value.to_boolean()
}

#[runtime_call(Effects::COMPUTES)]
fn strictly_equals(vm: &mut Vm, left: Value, right: Value) -> bool {
    left.strictly_equals(vm, right)
}

#[runtime_call(Effects::ALLOCATES)]
fn number_to_string(vm: &mut Vm, number: Value) -> JsString {
    vm.number_to_string(number.as_number().unwrap_or(f64::NAN))
}
