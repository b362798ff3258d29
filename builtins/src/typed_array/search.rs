//! The methods that look for a value in a typed array. They compare bytes, and make no value of an element.

use std::ops::Range;

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{Args, ElementType, JsResult, TypedArray, Value, Vm};

use super::{as_valid_array, plain_range, valid_this};
use crate::support::relative_index;

/// The elements that equal a value.
#[derive(Clone, Copy)]
enum Wanted {
    /// Those with these bytes, apart from the bits that are not in the mask.
    Bytes { raw: u64, mask: u64 },
    /// Those whose bits other than the sign are above those of infinity.
    NotANumber { infinity: u64, mask: u64 },
}

impl Wanted {
    /// Nothing if no element of the type can equal `value`. Only SameValueZero has a NaN equal itself.
    fn new(element: ElementType, value: Value, finds_nan: bool) -> Option<Self> {
        if element.is_bigint() {
            let bigint = value.as_bigint()?;
            let fits = if element == ElementType::BigInt64 { bigint.fits_i64() } else { bigint.fits_u64() };
            return fits.then_some(Self::Bytes { raw: bigint.to_u64_wrapping(), mask: u64::MAX });
        }
        let number = value.as_number()?;
        let all_bits = u64::MAX >> (64 - 8 * element.size());
        if number.is_nan() {
            let infinity = element.encode_float(f64::INFINITY);
            return (finds_nan && element.is_float()).then_some(Self::NotANumber { infinity, mask: all_bits >> 1 });
        }
        let raw = element.encode_float(number);
        // Both zeros are equal.
        let mask = if element.is_float() && number == 0.0 { all_bits >> 1 } else { all_bits };
        (element.decode_float(raw) == number).then_some(Self::Bytes { raw: raw & mask, mask })
    }
}

/// The first index in `range` of an element that is `wanted`, or the last. The array may have become shorter.
fn find(vm: &Vm, array: TypedArray, range: Range<usize>, wanted: Wanted, from_end: bool) -> Option<usize> {
    let size = array.element_type().size();
    let bytes = array.bytes(vm).get(range.start * size..range.end.min(array.len()) * size)?;
    // Each width compares at its own, so that a vector has as many lanes as it can.
    macro_rules! find_as {
        ($type:ty) => {{
            let elements = bytes.as_chunks().0;
            match wanted {
                Wanted::Bytes { raw, mask } => {
                    position(elements, from_end, |it| <$type>::from_le_bytes(it) & mask as $type == raw as $type)
                }
                Wanted::NotANumber { infinity, mask } => {
                    position(elements, from_end, |it| <$type>::from_le_bytes(it) & (mask as $type) > infinity as $type)
                }
            }
        }};
    }
    let found = match size {
        1 => find_as!(u8),
        2 => find_as!(u16),
        4 => find_as!(u32),
        _ => find_as!(u64),
    };
    found.map(|index| range.start + index)
}

/// Whole blocks are tested without a branch, which the compiler turns into vector instructions.
#[inline(always)]
fn position<T: Copy>(elements: &[T], from_end: bool, is_wanted: impl Fn(T) -> bool) -> Option<usize> {
    const BLOCK: usize = 32;
    let has_one = |block: &[T; BLOCK]| block.iter().fold(false, |found, &element| found | is_wanted(element));
    if from_end {
        let passed = elements.as_rchunks().1.iter().rev().take_while(|block| !has_one(block)).count();
        return elements[..elements.len() - passed * BLOCK].iter().rposition(|&element| is_wanted(element));
    }
    let start = elements.as_chunks().0.iter().take_while(|block| !has_one(block)).count() * BLOCK;
    elements[start..].iter().position(|&element| is_wanted(element)).map(|index| start + index)
}

/// The index of an element that is strictly equal to `value`, or -1.
fn index_in(vm: &Vm, array: TypedArray, range: Range<usize>, value: Value, from_end: bool) -> i32 {
    let wanted = Wanted::new(array.element_type(), value, false);
    wanted.and_then(|wanted| find(vm, array, range, wanted, from_end)).map_or(-1, |index| index as i32)
}

fn is_in(vm: &Vm, array: TypedArray, range: Range<usize>, value: Value) -> bool {
    match Wanted::new(array.element_type(), value, true) {
        Some(wanted) => find(vm, array, range, wanted, false).is_some(),
        // The elements that the array has lost since its length was read are undefined.
        None => value.is_undefined() && range.start.max(array.len()) < range.end,
    }
}

/// The receiver, and its indices from the second argument on.
fn forward_search(vm: &mut Vm, args: &Args) -> JsResult<(TypedArray, Range<usize>)> {
    let array = valid_this(vm, args)?;
    let length = array.len();
    Ok((array, if length == 0 { 0 } else { relative_index(vm, args.get(1), length, 0)? }..length))
}

/// 23.2.3.16 %TypedArray%.prototype.includes
pub fn includes(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (array, indices) = forward_search(vm, args)?;
    Ok(is_in(vm, array, indices, args.get(0)).into())
}

#[runtime_call(Effects::READS)]
fn typed_array_includes(vm: &mut Vm, this: Value, value: Value, start: Value) -> Option<bool> {
    let array = as_valid_array(this)?;
    Some(is_in(vm, array, plain_range(start, Value::UNDEFINED, array.len())?, value))
}

/// 23.2.3.17 %TypedArray%.prototype.indexOf
pub fn index_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (array, indices) = forward_search(vm, args)?;
    Ok(index_in(vm, array, indices, args.get(0), false).into())
}

#[runtime_call(Effects::READS)]
fn typed_array_index_of(vm: &mut Vm, this: Value, value: Value, start: Value) -> Option<i32> {
    let array = as_valid_array(this)?;
    Some(index_in(vm, array, plain_range(start, Value::UNDEFINED, array.len())?, value, false))
}

/// 23.2.3.20 %TypedArray%.prototype.lastIndexOf
pub fn last_index_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = valid_this(vm, args)?;
    let length = array.len();
    // An empty array does not convert the index, and an index that is passed as undefined is 0.
    let last = match args.values.get(1) {
        Some(from) if length > 0 => from.to_integer_or_infinity(vm)?,
        _ => -1.0,
    };
    let end = (if last < 0.0 { last + length as f64 } else { last } + 1.0) as usize;
    Ok(index_in(vm, array, 0..end.min(length), args.get(0), true).into())
}
