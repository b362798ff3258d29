//! `DataView` (25.3).

use std::ops::Range;

use fanjet_runtime::{
    Args, ArrayBuffer, Builtin, Definition, ElementType, JsResult, Member, Standard, Trace, Value, Vm,
};

use super::buffer::attached_length;
use super::optional_index;
use crate::support::receiver;

pub const CONSTRUCTOR: Definition = Definition::constructor(
    Standard::DataView,
    Builtin::constructor("DataView", 1, constructor),
    Standard::DataViewPrototype,
    &[],
);

macro_rules! members {
    ($($type:ident)*) => {&[
        Member::getter("buffer", |vm, args| Ok(this_view(vm, args)?.buffer.into())),
        Member::getter("byteLength", |vm, args| Ok(this_view(vm, args)?.require_range(vm)?.len().into())),
        Member::getter("byteOffset", |vm, args| Ok(this_view(vm, args)?.require_range(vm)?.start.into())),
        $(
            Member::method(concat!("get", stringify!($type)), 1, |vm, args| get(vm, args, ElementType::$type)),
            Member::method(concat!("set", stringify!($type)), 2, |vm, args| set(vm, args, ElementType::$type)),
        )*
        Member::tag("DataView"),
    ]};
}

pub const PROTOTYPE: Definition = Definition::prototype(
    Standard::DataViewPrototype,
    Standard::DataView,
    members!(Int8 Uint8 Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64),
);

/// The internal slots of a `DataView`.
#[derive(Clone, Copy, Trace)]
pub struct DataView {
    /// What it views.
    pub buffer: ArrayBuffer,
    /// Where it starts.
    pub offset: usize,
    /// Absent if it reaches to the end of the buffer, however long that is.
    pub length: Option<usize>,
}

impl DataView {
    /// The bytes that it covers, unless the buffer is detached or too short.
    #[inline]
    pub fn range(self, vm: &Vm) -> Option<Range<usize>> {
        if self.buffer.is_detached(vm) {
            return None;
        }
        let available = self.buffer.byte_length(vm).checked_sub(self.offset)?;
        let length = self.length.unwrap_or(available);
        (length <= available).then_some(self.offset..self.offset + length)
    }

    #[inline]
    fn require_range(self, vm: &mut Vm) -> JsResult<Range<usize>> {
        self.range(vm).ok_or_else(|| vm.type_error("The DataView's buffer is detached or too short"))
    }

    /// Where in the buffer the `size` bytes at `index` are.
    #[inline]
    fn locate(self, vm: &mut Vm, index: usize, size: usize) -> JsResult<Range<usize>> {
        let range = self.require_range(vm)?;
        if index + size > range.len() {
            return Err(vm.range_error("Offset is outside the bounds of the DataView"));
        }
        Ok(range.start + index..range.start + index + size)
    }
}

#[inline]
fn this_view(vm: &mut Vm, args: &Args) -> JsResult<DataView> {
    Ok(*receiver(vm, args)?.data(vm))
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
    Ok(vm.new_data_object(prototype, DataView { buffer, offset, length }).into())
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
    let range = view.locate(vm, index as usize, size)?;
    let mut bytes = [0; 8];
    bytes[..size].copy_from_slice(&view.buffer.bytes(vm)[range]);
    Ok(element.decode(vm, in_order(u64::from_le_bytes(bytes), size, args.get(1))))
}

/// 25.3.1.6 SetViewValue
#[inline(always)]
fn set(vm: &mut Vm, args: &Args, element: ElementType) -> JsResult<Value> {
    let view = this_view(vm, args)?;
    let index = args.get(0).to_index(vm)?;
    let size = element.size();
    let raw = in_order(element.encode(vm, args.get(1))?, size, args.get(2));
    let range = view.locate(vm, index as usize, size)?;
    view.buffer.bytes_mut(vm)[range].copy_from_slice(&raw.to_le_bytes()[..size]);
    Ok(Value::UNDEFINED)
}
