//! `ArrayBuffer` (25.1).

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{Args, ArrayBuffer, Builtin, CellKind, Definition, JsResult, Member, Object, Standard, Value, Vm};

use super::{optional_index, plain_index};
use crate::support::{incompatible_receiver, option, relative_index};

pub const CONSTRUCTOR: Definition = Definition::constructor(
    Standard::ArrayBuffer,
    Builtin::constructor("ArrayBuffer", 1, constructor).direct_new(const { &[&NEW_ARRAY_BUFFER] }),
    Standard::ArrayBufferPrototype,
    &[
        Member::method("isView", 1, |_, args| Ok(is_view(args.this, args.get(0)).into())).direct(const { &[&IS_VIEW] }),
        Member::species(),
    ],
);

pub const PROTOTYPE: Definition = Definition::prototype(
    Standard::ArrayBufferPrototype,
    Standard::ArrayBuffer,
    &[
        Member::getter("byteLength", |vm, args| Ok(this_buffer(vm, args)?.byte_length(vm).into()))
            .direct(const { &[&ARRAY_BUFFER_BYTE_LENGTH] }),
        Member::getter("detached", |vm, args| Ok(this_buffer(vm, args)?.is_detached(vm).into())),
        Member::getter("maxByteLength", max_byte_length),
        Member::getter("resizable", |vm, args| Ok(this_buffer(vm, args)?.max_byte_length(vm).is_some().into())),
        Member::method("resize", 1, resize),
        Member::method("slice", 2, slice),
        Member::method("transfer", 0, transfer::<true>),
        Member::method("transferToFixedLength", 0, transfer::<false>),
        Member::tag("ArrayBuffer"),
    ],
);

fn this_buffer(vm: &mut Vm, args: &Args) -> JsResult<ArrayBuffer> {
    args.this.as_unshared_buffer(vm).ok_or_else(|| incompatible_receiver(vm, args))
}

/// The length of `buffer`, which must not be detached.
pub fn attached_length(vm: &mut Vm, buffer: ArrayBuffer) -> JsResult<usize> {
    if buffer.is_detached(vm) { Err(vm.type_error("The ArrayBuffer is detached")) } else { Ok(buffer.byte_length(vm)) }
}

fn check_length(vm: &mut Vm, length: usize, max: Option<usize>) -> JsResult<()> {
    if max.is_some_and(|max| length > max) { Err(vm.range_error("Invalid array buffer length")) } else { Ok(()) }
}

/// 25.1.4.1 ArrayBuffer
fn constructor(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    allocate(vm, args, Standard::ArrayBufferPrototype).map(Value::from)
}

/// The steps that both kinds of buffer are constructed by.
pub(super) fn allocate(vm: &mut Vm, args: &Args, prototype: Standard) -> JsResult<ArrayBuffer> {
    args.require_new(vm)?;
    let length = args.get(0).to_index(vm)? as usize;
    let max = option(vm, args.get(1).as_object(), "maxByteLength")?;
    let max = optional_index(vm, max)?;
    check_length(vm, length, max)?;
    let prototype = vm.prototype_from_constructor(args.new_target, prototype)?;
    vm.new_array_buffer(prototype, length, max)
}

#[runtime_call(Effects::ALLOCATES)]
fn new_array_buffer(vm: &mut Vm, _constructor: Value, length: Value) -> Option<Object> {
    let prototype = vm.standard_if_made(Standard::ArrayBufferPrototype)?;
    Some(*vm.try_new_array_buffer(prototype, plain_index(length)?.unwrap_or(0))?)
}

/// 25.1.5.1 ArrayBuffer.isView
#[runtime_call(Effects::PURE)]
fn is_view(_this: Value, value: Value) -> bool {
    value.cell_kind().is_some_and(CellKind::is_view)
}

#[runtime_call(Effects::READS)]
fn array_buffer_byte_length(vm: &mut Vm, this: Value) -> Option<i32> {
    Some(this.as_unshared_buffer(vm)?.byte_length(vm) as i32)
}

/// 25.1.6.4 get ArrayBuffer.prototype.maxByteLength
fn max_byte_length(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let buffer = this_buffer(vm, args)?;
    match buffer.max_byte_length(vm) {
        Some(max) if !buffer.is_detached(vm) => Ok(max.into()),
        _ => Ok(buffer.byte_length(vm).into()),
    }
}

/// 25.1.6.6 ArrayBuffer.prototype.resize
fn resize(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let buffer = this_buffer(vm, args)?;
    let max = buffer.max_byte_length(vm).ok_or_else(|| vm.type_error("The ArrayBuffer is not resizable"))?;
    let length = args.get(0).to_index(vm)? as usize;
    attached_length(vm, buffer)?;
    check_length(vm, length, Some(max))?;
    buffer.resize(vm, length)?;
    Ok(Value::UNDEFINED)
}

/// 25.1.6.7 ArrayBuffer.prototype.slice
fn slice(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let buffer = this_buffer(vm, args)?;
    let length = attached_length(vm, buffer)?;
    let start = relative_index(vm, args.get(0), length, 0)?;
    let count = relative_index(vm, args.get(1), length, length)?.saturating_sub(start);
    let constructor = buffer.species_constructor(vm, Standard::ArrayBuffer)?;
    let result = Value::from(constructor.construct(vm, &[count.into()], constructor)?);
    let copy = result.as_unshared_buffer(vm).ok_or_else(|| vm.value_error(result, "is not an ArrayBuffer"))?;
    if attached_length(vm, copy)? < count || copy == buffer {
        return Err(vm.type_error("The species constructor must give a new ArrayBuffer that is long enough"));
    }
    let end = attached_length(vm, buffer)?.min(start + count);
    buffer.copy_to(vm, start.min(end)..end, copy, 0);
    Ok(result)
}

/// 25.1.3.3 ArrayBufferCopyAndDetach. The contents move, and are copied only if they must grow.
fn transfer<const KEEP_RESIZABLE: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let buffer = this_buffer(vm, args)?;
    let length = optional_index(vm, args.get(0))?.unwrap_or(buffer.byte_length(vm));
    let old_length = attached_length(vm, buffer)?;
    let max = if KEEP_RESIZABLE { buffer.max_byte_length(vm) } else { None };
    check_length(vm, length, max)?;
    let prototype = vm.standard(Standard::ArrayBufferPrototype);
    if length > old_length {
        let larger = vm.new_array_buffer(prototype, length, max)?;
        buffer.copy_to(vm, 0..old_length, larger, 0);
        buffer.detach(vm);
        return Ok(larger.into());
    }
    let mut bytes = buffer.detach(vm);
    bytes.truncate(length);
    bytes.shrink_to_fit();
    Ok(vm.array_buffer_from(prototype, bytes, max).into())
}
