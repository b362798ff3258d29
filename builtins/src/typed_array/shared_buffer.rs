//! `SharedArrayBuffer` (25.2). There is no other thread to share one with, but packages use it to sleep and test for it.

use fanjet_runtime::{Args, ArrayBuffer, Builtin, Definition, JsResult, Member, Standard, Value, Vm};

use super::buffer::allocate;
use crate::support::{incompatible_receiver, relative_index};

pub const CONSTRUCTOR: Definition = Definition::constructor(
    Standard::SharedArrayBuffer,
    Builtin::constructor("SharedArrayBuffer", 1, constructor),
    Standard::SharedArrayBufferPrototype,
    &[Member::species()],
);

pub const PROTOTYPE: Definition = Definition::prototype(
    Standard::SharedArrayBufferPrototype,
    Standard::SharedArrayBuffer,
    &[
        Member::getter("byteLength", |vm, args| Ok(this_buffer(vm, args)?.byte_length(vm).into())),
        Member::method("grow", 1, grow),
        Member::getter("growable", |vm, args| Ok(this_buffer(vm, args)?.max_byte_length(vm).is_some().into())),
        Member::getter("maxByteLength", |vm, args| {
            let buffer = this_buffer(vm, args)?;
            Ok(buffer.max_byte_length(vm).unwrap_or(buffer.byte_length(vm)).into())
        }),
        Member::method("slice", 2, slice),
        Member::tag("SharedArrayBuffer"),
    ],
);

fn as_shared(vm: &Vm, value: Value) -> Option<ArrayBuffer> {
    value.as_array_buffer().filter(|buffer| buffer.is_shared(vm))
}

fn this_buffer(vm: &mut Vm, args: &Args) -> JsResult<ArrayBuffer> {
    as_shared(vm, args.this).ok_or_else(|| incompatible_receiver(vm, args))
}

/// 25.2.3.1 SharedArrayBuffer
fn constructor(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let buffer = allocate(vm, args, Standard::SharedArrayBufferPrototype)?;
    buffer.mark_shared(vm);
    Ok(buffer.into())
}

/// 25.2.5.3 SharedArrayBuffer.prototype.grow
fn grow(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let buffer = this_buffer(vm, args)?;
    let max = buffer.max_byte_length(vm).ok_or_else(|| vm.type_error("The SharedArrayBuffer is not growable"))?;
    let length = args.get(0).to_index(vm)? as usize;
    if !(buffer.byte_length(vm)..=max).contains(&length) {
        return Err(vm.range_error("Invalid array buffer length"));
    }
    buffer.resize(vm, length)?;
    Ok(Value::UNDEFINED)
}

/// 25.2.5.6 SharedArrayBuffer.prototype.slice
fn slice(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let buffer = this_buffer(vm, args)?;
    let length = buffer.byte_length(vm);
    let start = relative_index(vm, args.get(0), length, 0)?;
    let count = relative_index(vm, args.get(1), length, length)?.saturating_sub(start);
    let constructor = buffer.species_constructor(vm, Standard::SharedArrayBuffer)?;
    let result = Value::from(constructor.construct(vm, &[count.into()], constructor)?);
    let copy = as_shared(vm, result).ok_or_else(|| vm.value_error(result, "is not a SharedArrayBuffer"))?;
    if copy.byte_length(vm) < count || copy == buffer {
        return Err(vm.type_error("The species constructor must give a new SharedArrayBuffer that is long enough"));
    }
    buffer.copy_to(vm, start..start + count, copy, 0);
    Ok(result)
}
