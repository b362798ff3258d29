//! `DataView` (25.3).

use std::ops::Range;

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{
    Args, Builtin, DataView, Definition, ElementType, Intrinsic, JsResult, Member, Object, Standard, Value, Vm,
};

use super::buffer::attached_length;
use super::{optional_index, plain_index};
use crate::support::incompatible_receiver;

pub const CONSTRUCTOR: Definition = Definition::constructor(
    Standard::DataView,
    Builtin::constructor("DataView", 1, constructor).direct_new(const { &[&NEW_DATA_VIEW] }),
    Standard::DataViewPrototype,
    &[],
);

macro_rules! members {
    ($($type:ident)*) => {&[
        Member::getter("buffer", |vm, args| Ok(this_view(vm, args)?.buffer().into()))
            .direct(const { &[&DATA_VIEW_BUFFER] }),
        Member::getter("byteLength", |vm, args| Ok(this_range(vm, args)?.len().into()))
            .intrinsic(Intrinsic::DataViewByteLength),
        Member::getter("byteOffset", |vm, args| Ok(this_range(vm, args)?.start.into()))
            .direct(const { &[&DATA_VIEW_BYTE_OFFSET] }),
        $(
            Member::method(concat!("get", stringify!($type)), 1, |vm, args| get(vm, args, ElementType::$type))
                .intrinsic(Intrinsic::DataViewGet(ElementType::$type)),
            Member::method(concat!("set", stringify!($type)), 2, |vm, args| set(vm, args, ElementType::$type))
                .intrinsic(Intrinsic::DataViewSet(ElementType::$type)),
        )*
        Member::tag("DataView"),
    ]};
}

pub const PROTOTYPE: Definition = Definition::prototype(
    Standard::DataViewPrototype,
    Standard::DataView,
    members!(Int8 Uint8 Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64),
);

#[inline]
fn this_view(vm: &mut Vm, args: &Args) -> JsResult<DataView> {
    args.this.as_data_view().ok_or_else(|| incompatible_receiver(vm, args))
}

/// The bytes of its buffer that the receiver covers.
#[inline]
fn this_range(vm: &mut Vm, args: &Args) -> JsResult<Range<usize>> {
    this_view(vm, args)?.range().ok_or_else(|| vm.type_error("The DataView's buffer is detached or too short"))
}

/// Where in its buffer the receiver's `size` bytes at `index` are.
#[inline]
fn locate(vm: &mut Vm, args: &Args, index: usize, size: usize) -> JsResult<Range<usize>> {
    let range = this_range(vm, args)?;
    if index + size > range.len() {
        return Err(vm.range_error("Offset is outside the bounds of the DataView"));
    }
    Ok(range.start + index..range.start + index + size)
}

#[runtime_call(Effects::READS)]
fn data_view_buffer(this: Value) -> Option<Object> {
    Some(*this.as_data_view()?.buffer())
}

#[runtime_call(Effects::READS)]
fn data_view_byte_offset(this: Value) -> Option<i32> {
    Some(this.as_data_view()?.range()?.start as i32)
}

#[runtime_call(Effects::ALLOCATES)]
fn new_data_view(vm: &mut Vm, _constructor: Value, buffer: Value, offset: Value, length: Value) -> Option<Object> {
    let buffer = buffer.as_array_buffer().filter(|buffer| !buffer.is_detached(vm))?;
    let offset = plain_index(offset)?.unwrap_or(0);
    let length = plain_index(length)?;
    let prototype = vm.standard_if_made(Standard::DataViewPrototype)?;
    let fits = offset + length.unwrap_or(0) <= buffer.byte_length(vm);
    if !fits {
        return None;
    }
    Some(*vm.new_data_view(prototype, buffer, offset, length))
}

/// 25.3.2.1 DataView
fn constructor(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    args.require_new(vm)?;
    let buffer = args.get(0).as_array_buffer().ok_or_else(|| vm.value_error(args.get(0), "is not an ArrayBuffer"))?;
    let offset = args.get(1).to_index(vm)? as usize;
    let check = |vm: &mut Vm, available: usize, length: Option<usize>| {
        if offset + length.unwrap_or(0) > available {
            Err(vm.range_error("The DataView does not fit its buffer"))
        } else {
            Ok(())
        }
    };
    let available = attached_length(vm, buffer)?;
    check(vm, available, None)?;
    let length = optional_index(vm, args.get(2))?;
    check(vm, available, length)?;
    let prototype = vm.prototype_from_constructor(args.new_target, Standard::DataViewPrototype)?;
    let available = attached_length(vm, buffer)?;
    check(vm, available, length)?;
    Ok(vm.new_data_view(prototype, buffer, offset, length).into())
}

/// Reverses the low `size` bytes of `raw`, unless the argument asks for little-endian order.
#[inline(always)]
fn in_order(raw: u64, size: usize, little_endian: Value) -> u64 {
    if little_endian.to_boolean() { raw } else { raw.swap_bytes() >> (64 - 8 * size) }
}

/// 25.3.1.5 GetViewValue
#[inline(always)]
fn get(vm: &mut Vm, args: &Args, element: ElementType) -> JsResult<Value> {
    let view = this_view(vm, args)?;
    let index = args.get(0).to_index(vm)?;
    let size = element.size();
    let range = locate(vm, args, index as usize, size)?;
    let mut bytes = [0; 8];
    bytes[..size].copy_from_slice(&view.buffer().bytes(vm)[range]);
    Ok(element.decode(vm, in_order(u64::from_le_bytes(bytes), size, args.get(1))))
}

/// 25.3.1.6 SetViewValue
#[inline(always)]
fn set(vm: &mut Vm, args: &Args, element: ElementType) -> JsResult<Value> {
    let view = this_view(vm, args)?;
    let index = args.get(0).to_index(vm)?;
    let size = element.size();
    let raw = in_order(element.encode(vm, args.get(1))?, size, args.get(2));
    let range = locate(vm, args, index as usize, size)?;
    view.buffer().bytes_mut(vm, range).copy_from_slice(&raw.to_le_bytes()[..size]);
    Ok(Value::UNDEFINED)
}
