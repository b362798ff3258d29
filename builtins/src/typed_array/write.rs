//! The methods that store into a typed array, or into a copy of it.

use std::ops::Range;

use fanjet_runtime::abi::{Effects, Memory, runtime_call};
use fanjet_runtime::{Args, Array, ElementType, JsResult, Object, TypedArray, Value, Vm};

use super::create::duplicate;
use super::{as_valid_array, in_bounds, plain_index, plain_range, this_array, valid_this};
use crate::support::relative_index;

const WRITES_BYTES: Effects = Effects::READS.writing(Memory::BUFFERS);

/// Evaluates `$body` with `$elements` as a slice of byte arrays, one for each element of `$array` in `$range`.
macro_rules! with_elements {
    ($vm:expr, $array:expr, $range:expr, |$elements:ident| $body:expr) => {
        with_elements!($vm, $array, $range, |$elements| $body, 1 2 4 8)
    };
    ($vm:expr, $array:expr, $range:expr, |$elements:ident| $body:expr, $($size:literal)*) => {
        match $array.element_type().size() {
            $($size => {
                let $elements = $array.bytes_mut($vm, $range).as_chunks_mut::<$size>().0;
                $body
            })*
            _ => unreachable!("elements have one of these sizes"),
        }
    };
}
pub(super) use with_elements;

pub fn require_same_content(vm: &mut Vm, left: TypedArray, right: TypedArray) -> JsResult<()> {
    if left.element_type().is_bigint() != right.element_type().is_bigint() {
        return Err(vm.type_error("Cannot mix BigInt and other types in typed arrays"));
    }
    Ok(())
}

/// Whether converting an element leaves its bytes as they are.
pub fn keeps_bytes(from: ElementType, to: ElementType) -> bool {
    let are_integers = !from.is_float() && !to.is_float();
    from == to
        || (from.size() == to.size() && are_integers && (from, to) != (ElementType::Int8, ElementType::Uint8Clamped))
}

/// Copies `range` of `source` to index `at` of `target`, as if through a copy. Both ranges are in bounds.
pub fn copy_elements(
    vm: &mut Vm,
    mut source: TypedArray,
    range: Range<usize>,
    target: TypedArray,
    at: usize,
) -> JsResult<()> {
    let from = source.element_type();
    let to = target.element_type();
    if range.is_empty() {
        return Ok(());
    }
    if keeps_bytes(from, to) {
        source.copy_to(vm, range, target, at);
        return Ok(());
    }
    if source.shares_buffer_with(target) && range.len() > 1 {
        source = duplicate(vm, source, range.end)?;
    }
    const BLOCK: usize = 128;
    let mut block = [0.0; BLOCK];
    for start in range.clone().step_by(BLOCK) {
        let numbers = &mut block[..(range.end - start).min(BLOCK)];
        read_floats(from, &source.bytes(vm)[start * from.size()..], numbers);
        let first = at + start - range.start;
        write_floats(to, target.bytes_mut(vm, first..first + numbers.len()), numbers);
        vm.poll()?;
    }
    Ok(())
}

/// Evaluates `$body` with `$constant` for the type that `$element` is, so that each type gets code of its own.
macro_rules! for_type {
    ($element:expr, |$constant:ident| $body:expr) => {
        for_type!($element, |$constant| $body, Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64)
    };
    ($element:expr, |$constant:ident| $body:expr, $($type:ident)*) => {
        match $element {
            $(ElementType::$type => {
                const $constant: ElementType = ElementType::$type;
                $body
            })*
            ElementType::BigInt64 | ElementType::BigUint64 => unreachable!("big integers keep their bytes"),
        }
    };
}

fn read_floats(element: ElementType, bytes: &[u8], numbers: &mut [f64]) {
    for_type!(element, |TYPE| {
        for (number, own) in numbers.iter_mut().zip(bytes.as_chunks::<{ TYPE.size() }>().0) {
            let mut word = [0; 8];
            word[..own.len()].copy_from_slice(own);
            *number = TYPE.decode_float(u64::from_le_bytes(word));
        }
    });
}

fn write_floats(element: ElementType, bytes: &mut [u8], numbers: &[f64]) {
    for_type!(element, |TYPE| {
        for (own, &number) in bytes.as_chunks_mut::<{ TYPE.size() }>().0.iter_mut().zip(numbers) {
            own.copy_from_slice(&TYPE.encode_float(number).to_le_bytes()[..TYPE.size()]);
        }
    });
}

/// The array that `value` is, if all its elements are numbers that elements of this type can take.
pub fn as_numbers(vm: &Vm, value: Value, element: ElementType) -> Option<Array> {
    let array = value.as_array()?;
    let values = array.elements(vm);
    let are_numbers = values.len() == array.len() as usize && values.iter().all(|value| value.is_number());
    (are_numbers && !element.is_bigint()).then_some(array)
}

/// Copies what [`as_numbers`] gave to index `at` of `target`.
pub fn copy_numbers(vm: &mut Vm, numbers: Array, target: TypedArray, at: usize) {
    let element = target.element_type();
    for index in 0..numbers.len() as usize {
        let number = numbers.elements(vm)[index];
        target.set_raw_at(vm, at + index, element.encode_number(number));
    }
}

/// Copies the first `length` values of `source` to index `at` of `target`.
pub fn copy_array_like(vm: &mut Vm, source: Object, length: usize, target: TypedArray, at: usize) -> JsResult<()> {
    if let Some(numbers) = as_numbers(vm, source.into(), target.element_type())
        && numbers.len() as usize == length
    {
        copy_numbers(vm, numbers, target, at);
        return vm.poll();
    }
    if let Some(array) = source.as_typed_array()
        && array.element_type().is_bigint() == target.element_type().is_bigint()
        && !array.shares_buffer_with(target)
        && length <= array.len().min(target.len().saturating_sub(at))
    {
        return copy_elements(vm, array, 0..length, target, at);
    }
    for index in 0..length {
        let value = source.get_element(vm, index as u64)?;
        target.set_at(vm, at + index, value)?;
        vm.poll()?;
    }
    Ok(())
}

/// 23.2.3.26 %TypedArray%.prototype.set
pub fn set(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let target = this_array(vm, args)?;
    let offset = args.get(1).to_integer_or_infinity(vm)?;
    let check_fit =
        |vm: &mut Vm, fits: bool| if fits { Ok(()) } else { Err(vm.range_error("The offset is out of bounds")) };
    check_fit(vm, offset >= 0.0)?;
    let room = in_bounds(vm, target)?.len() as f64 - offset;
    if let Some(source) = args.get(0).as_typed_array() {
        in_bounds(vm, source)?;
        check_fit(vm, source.len() as f64 <= room)?;
        require_same_content(vm, source, target)?;
        copy_elements(vm, source, 0..source.len(), target, offset as usize)?;
    } else {
        let source = args.get(0).to_object(vm)?;
        let length = source.length_of_array_like(vm)?;
        check_fit(vm, length as f64 <= room)?;
        copy_array_like(vm, source, length as usize, target, offset as usize)?;
    }
    Ok(Value::UNDEFINED)
}

#[runtime_call(WRITES_BYTES)]
fn typed_array_set(vm: &mut Vm, this: Value, source: Value, offset: Value) -> Option<Value> {
    let target = as_valid_array(this)?;
    let offset = plain_index(offset)?.unwrap_or(0);
    let room = target.len().checked_sub(offset)?;
    match as_valid_array(source) {
        Some(source) if source.len() <= room && keeps_bytes(source.element_type(), target.element_type()) => {
            source.copy_to(vm, 0..source.len(), target, offset);
        }
        _ => {
            let numbers = as_numbers(vm, source, target.element_type()).filter(|it| it.len() as usize <= room)?;
            copy_numbers(vm, numbers, target, offset);
        }
    }
    Some(Value::UNDEFINED)
}

#[runtime_call(WRITES_BYTES)]
fn typed_array_copy_within(vm: &mut Vm, this: Value, to: Value, start: Value, end: Value) -> Option<Object> {
    let array = as_valid_array(this)?;
    let to = plain_range(to, Value::UNDEFINED, array.len())?;
    let from = plain_range(start, end, array.len())?;
    array.copy_to(vm, from.start..from.start + from.len().min(to.len()), array, to.start);
    Some(*array)
}

/// 23.2.3.6 %TypedArray%.prototype.copyWithin
pub fn copy_within(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = valid_this(vm, args)?;
    let length = array.len();
    let to = relative_index(vm, args.get(0), length, 0)?;
    let from = relative_index(vm, args.get(1), length, 0)?;
    let count = relative_index(vm, args.get(2), length, length)?.saturating_sub(from).min(length - to);
    if count > 0 {
        let count = count.min(in_bounds(vm, array)?.len().saturating_sub(to.max(from)));
        copy_elements(vm, array, from..from + count, array, to)?;
    }
    Ok(args.this)
}

/// 23.2.3.9 %TypedArray%.prototype.fill
pub fn fill(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = valid_this(vm, args)?;
    let length = array.len();
    let raw = array.element_type().encode(vm, args.get(0))?;
    let start = relative_index(vm, args.get(1), length, 0)?;
    let end = relative_index(vm, args.get(2), length, length)?;
    let end = end.min(in_bounds(vm, array)?.len());
    fill_range(vm, array, raw, start.min(end)..end);
    Ok(args.this)
}

#[runtime_call(WRITES_BYTES)]
fn typed_array_fill(vm: &mut Vm, this: Value, value: Value, start: Value, end: Value) -> Option<Object> {
    let array = as_valid_array(this)?;
    let raw = match (value.as_bigint(), array.element_type().is_bigint()) {
        (Some(bigint), true) => bigint.to_u64_wrapping(),
        (None, false) if value.is_number() => array.element_type().encode_number(value),
        _ => return None,
    };
    fill_range(vm, array, raw, plain_range(start, end, array.len())?);
    Some(*array)
}

fn fill_range(vm: &mut Vm, array: TypedArray, raw: u64, range: Range<usize>) {
    let bytes = raw.to_le_bytes();
    let size = array.element_type().size();
    if bytes[..size].iter().all(|&byte| byte == bytes[0]) {
        return array.bytes_mut(vm, range).fill(bytes[0]);
    }
    with_elements!(vm, array, range, |elements| elements.fill(std::array::from_fn(|index| bytes[index])));
}

/// 23.2.3.25 %TypedArray%.prototype.reverse
pub fn reverse(vm: &mut Vm, array: TypedArray) -> Value {
    with_elements!(vm, array, 0..array.len(), |elements| elements.reverse());
    array.into()
}

/// 23.2.3.32 %TypedArray%.prototype.toReversed
pub fn to_reversed(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = valid_this(vm, args)?;
    duplicate(vm, array, array.len()).map(|copy| reverse(vm, copy))
}

/// 23.2.3.36 %TypedArray%.prototype.with
pub fn with(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = valid_this(vm, args)?;
    let length = array.len();
    let index = args.get(0).to_integer_or_infinity(vm)?;
    let index = if index < 0.0 { index + length as f64 } else { index };
    let raw = array.element_type().encode(vm, args.get(1))?;
    if !(0.0..array.len() as f64).contains(&index) {
        return Err(vm.range_error("Invalid typed array index"));
    }
    let copy = duplicate(vm, array, length)?;
    // The conversions may have shortened the array.
    for lost in array.len()..length {
        copy.set_at(vm, lost, Value::UNDEFINED)?;
    }
    copy.set_raw_at(vm, index as usize, raw);
    Ok(copy.into())
}
