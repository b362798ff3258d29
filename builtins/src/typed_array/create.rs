//! Making typed arrays.

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{
    Args, ArrayBuffer, ElementType, Intrinsic, IteratorRecord, JsResult, Object, Standard, TypedArray, Value, Vm,
};

use super::buffer::attached_length;
use super::write::{as_numbers, copy_array_like, copy_elements, copy_numbers, keeps_bytes, require_same_content};
use super::{as_valid_array, in_bounds, optional_index, plain_index, plain_range, this_array, valid_this, validate};
use crate::support::relative_index;

/// 23.2.5.1.1 AllocateTypedArray, with a buffer of its own.
fn allocate(vm: &mut Vm, prototype: Object, element: ElementType, length: usize) -> JsResult<TypedArray> {
    let buffer_prototype = vm.standard(Standard::ArrayBufferPrototype);
    if let Some(array) = vm.try_new_typed_array(prototype, element, length) {
        return Ok(array);
    }
    let buffer = vm.new_array_buffer(buffer_prototype, length.saturating_mul(element.size()), None)?;
    Ok(vm.new_typed_array(prototype, element, buffer, 0, Some(length)))
}

/// A `Uint8Array` that takes over `bytes`.
pub fn new_uint8_array(vm: &mut Vm, bytes: Vec<u8>) -> JsResult<TypedArray> {
    vm.ensure_room(bytes.len())?;
    let [buffer_prototype, prototype] =
        [Standard::ArrayBufferPrototype, Standard::Uint8ArrayPrototype].map(|id| vm.standard(id));
    let length = bytes.len();
    let buffer = vm.array_buffer_from(buffer_prototype, bytes, None);
    Ok(vm.new_typed_array(prototype, ElementType::Uint8, buffer, 0, Some(length)))
}

/// 23.2.4.3 TypedArrayCreateSameType: `length` elements, the first of which are those of `array`.
pub fn duplicate(vm: &mut Vm, array: TypedArray, length: usize) -> JsResult<TypedArray> {
    let prototype = vm.standard(array.element_type().prototype());
    let copy = allocate(vm, prototype, array.element_type(), length)?;
    copy_elements(vm, array, 0..length.min(array.len()), copy, 0)?;
    Ok(copy)
}

/// 23.2.5.1 TypedArray
pub fn construct(vm: &mut Vm, args: &Args, element: ElementType) -> JsResult<Value> {
    args.require_new(vm)?;
    let first = args.get(0);
    let length = if first.is_object() { 0 } else { first.to_index(vm)? as usize };
    let prototype = vm.prototype_from_constructor(args.new_target, element.prototype())?;
    let array = if let Some(buffer) = first.as_array_buffer() {
        view(vm, args, prototype, element, buffer)?
    } else if let Some(source) = first.as_typed_array() {
        let length = in_bounds(vm, source)?.len();
        let array = allocate(vm, prototype, element, length)?;
        require_same_content(vm, source, array)?;
        copy_elements(vm, source, 0..length, array, 0)?;
        array
    } else if let Some(numbers) = as_numbers(vm, first, element).filter(|array| array.iterates_plainly(vm)) {
        let array = allocate(vm, prototype, element, numbers.len() as usize)?;
        copy_numbers(vm, numbers, array, 0);
        array
    } else if first.is_object() {
        let (source, length) = array_like(vm, first)?;
        let array = allocate(vm, prototype, element, length)?;
        copy_array_like(vm, source, length, array, 0)?;
        array
    } else {
        allocate(vm, prototype, element, length)?
    };
    Ok(array.into())
}

#[runtime_call(Effects::ALLOCATES)]
fn new_typed_array(vm: &mut Vm, constructor: Value, first: Value, offset: Value, length: Value) -> Option<Object> {
    let Intrinsic::TypedArrayConstructor(element) = constructor.as_function()?.intrinsic()? else { return None };
    let prototype = vm.standard_if_made(element.prototype())?;
    let array = if let Some(length) = plain_index(first) {
        vm.try_new_typed_array(prototype, element, length.unwrap_or(0))?
    } else if let Some(buffer) = first.as_array_buffer().filter(|buffer| !buffer.is_detached(vm)) {
        let offset = plain_index(offset)?.unwrap_or(0);
        let length = view_length(vm, element, buffer, offset, plain_index(length)?).ok()?;
        vm.new_typed_array(prototype, element, buffer, offset, length)
    } else if let Some(source) = as_valid_array(first).filter(|source| keeps_bytes(source.element_type(), element)) {
        let array = vm.try_new_typed_array(prototype, element, source.len())?;
        source.copy_to(vm, 0..source.len(), array, 0);
        array
    } else {
        let numbers = as_numbers(vm, first, element).filter(|array| array.iterates_plainly(vm))?;
        let array = vm.try_new_typed_array(prototype, element, numbers.len() as usize)?;
        copy_numbers(vm, numbers, array, 0);
        array
    };
    Some(*array)
}

/// An array-like object with the values of `source`, which may be iterable instead, and its length.
fn array_like(vm: &mut Vm, source: Value) -> JsResult<(Object, usize)> {
    if let Some(array) = source.as_typed_array().filter(|array| array.iterates_plainly(vm)) {
        return Ok((*duplicate(vm, array, array.len())?, array.len()));
    }
    let object = if source.as_array().is_some_and(|array| array.iterates_plainly(vm)) {
        let values = vm.new_array();
        values.append_iterable(vm, source)?;
        *values
    } else if let Some(method) = source.get_method(vm, vm.symbols.iterator)? {
        let values = vm.new_array();
        IteratorRecord::from_method(vm, source, method)?.for_each(vm, |vm, value| values.push(vm, value))?;
        *values
    } else {
        source.to_object(vm)?
    };
    Ok((object, object.length_of_array_like(vm)? as usize))
}

/// 23.2.5.1.3 InitializeTypedArrayFromArrayBuffer
fn view(
    vm: &mut Vm,
    args: &Args,
    prototype: Object,
    element: ElementType,
    buffer: ArrayBuffer,
) -> JsResult<TypedArray> {
    let refuse = |vm: &mut Vm, misfit: BadView| {
        let name = element.name();
        let size = element.size();
        vm.range_error(match misfit {
            BadView::Offset => format!("The start offset of {name} should be a multiple of {size}"),
            BadView::Length => format!("The byte length of {name} should be a multiple of {size}"),
            BadView::Bounds => format!("The {name} does not fit its buffer"),
        })
    };
    let offset = args.get(1).to_index(vm)? as usize;
    if !offset.is_multiple_of(element.size()) {
        return Err(refuse(vm, BadView::Offset));
    }
    let length = optional_index(vm, args.get(2))?;
    attached_length(vm, buffer)?;
    let length = view_length(vm, element, buffer, offset, length).map_err(|misfit| refuse(vm, misfit))?;
    Ok(vm.new_typed_array(prototype, element, buffer, offset, length))
}

/// Why a buffer has no such view.
enum BadView {
    Offset,
    Length,
    Bounds,
}

/// The length of a view of an attached buffer. It has none if it follows the buffer's.
#[inline]
fn view_length(
    vm: &Vm,
    element: ElementType,
    buffer: ArrayBuffer,
    offset: usize,
    length: Option<usize>,
) -> Result<Option<usize>, BadView> {
    let shift = element.size().ilog2();
    let is_aligned = |bytes: usize| bytes.trailing_zeros() >= shift;
    let available = buffer.byte_length(vm);
    match length {
        _ if !is_aligned(offset) => Err(BadView::Offset),
        _ if offset + (length.unwrap_or(0) << shift) > available => Err(BadView::Bounds),
        None if buffer.max_byte_length(vm).is_some() => Ok(None),
        None if !is_aligned(available) => Err(BadView::Length),
        None => Ok(Some((available - offset) >> shift)),
        Some(_) => Ok(length),
    }
}

/// 23.2.4.2 TypedArrayCreateFromCtor. A sole argument is the least length.
fn create(vm: &mut Vm, constructor: Value, arguments: &[Value]) -> JsResult<TypedArray> {
    let result = constructor.construct(vm, arguments)?;
    let array = validate(vm, result.into())?;
    match arguments {
        [length] if length.as_number() > Some(array.len() as f64) => {
            Err(vm.type_error("The new typed array is too short"))
        }
        _ => Ok(array),
    }
}

/// 23.2.4.1 TypedArraySpeciesCreate
pub fn species_create(vm: &mut Vm, exemplar: TypedArray, arguments: &[Value]) -> JsResult<TypedArray> {
    if let &[length] = arguments
        && let Some(Some(length)) = plain_index(length)
        && let Some(array) = exemplar.try_new_of_species(vm, length)
    {
        return Ok(array);
    }
    let constructor = exemplar.species_constructor(vm, exemplar.element_type().constructor())?;
    let array = create(vm, constructor.into(), arguments)?;
    require_same_content(vm, exemplar, array)?;
    Ok(array)
}

/// 23.2.2.1 %TypedArray%.from
pub fn from(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    args.this.require_constructor(vm)?;
    let map = args.get(1).defined().map(|map| map.require_function(vm)).transpose()?;
    let (source, length) = array_like(vm, args.get(0))?;
    let array = create(vm, args.this, &[length.into()])?;
    let Some(map) = map else {
        copy_array_like(vm, source, length, array, 0)?;
        return Ok(array.into());
    };
    for index in 0..length {
        let value = source.get_element(vm, index as u64)?;
        let value = map.call(vm, args.get(2), &[value, index.into()])?;
        array.set_at(vm, index, value)?;
    }
    Ok(array.into())
}

/// 23.2.2.2 %TypedArray%.of
pub fn of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = create(vm, args.this, &[args.len().into()])?;
    for (index, &value) in args.values.iter().enumerate() {
        array.set_at(vm, index, value)?;
    }
    Ok(array.into())
}

/// 23.2.3.27 %TypedArray%.prototype.slice
pub fn slice(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = valid_this(vm, args)?;
    let length = array.len();
    let start = relative_index(vm, args.get(0), length, 0)?;
    let end = relative_index(vm, args.get(1), length, length)?;
    let copy = species_create(vm, array, &[end.saturating_sub(start).into()])?;
    if start < end {
        let end = end.min(in_bounds(vm, array)?.len()).min(start + copy.len());
        // Within one buffer, elements are copied one by one in ascending order, and so may be read again.
        let stride = if copy.shares_buffer_with(array) { 1 } else { length };
        for from in (start..end).step_by(stride) {
            copy_elements(vm, array, from..end.min(from + stride), copy, from - start)?;
        }
    }
    Ok(copy.into())
}

#[runtime_call(Effects::ALLOCATES)]
fn typed_array_slice(vm: &mut Vm, this: Value, start: Value, end: Value) -> Option<Object> {
    let array = as_valid_array(this)?;
    let range = plain_range(start, end, array.len())?;
    let copy = array.try_new_of_species(vm, range.len())?;
    array.copy_to(vm, range, copy, 0);
    Some(*copy)
}

#[runtime_call(Effects::ALLOCATES)]
fn typed_array_subarray(vm: &mut Vm, this: Value, start: Value, end: Value) -> Option<Object> {
    let array = this.as_typed_array().filter(|array| !(array.tracks_length() && end.is_undefined()))?;
    array.part_of_species(vm, plain_range(start, end, array.len())?).map(Object::from)
}

/// 23.2.3.30 %TypedArray%.prototype.subarray
pub fn subarray(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(part) = typed_array_subarray(vm, args.this, args.get(0), args.get(1)) {
        return Ok(part.into());
    }
    let array = this_array(vm, args)?;
    let length = array.len();
    let start = relative_index(vm, args.get(0), length, 0)?;
    let end = relative_index(vm, args.get(1), length, length)?;
    let offset = array.byte_offset() + start * array.element_type().size();
    let arguments = [array.buffer(vm).into(), offset.into(), end.saturating_sub(start).into()];
    let count = if array.tracks_length() && args.get(1).is_undefined() { 2 } else { 3 };
    Ok(species_create(vm, array, &arguments[..count])?.into())
}
