//! Sorting a typed array.

use fanjet_runtime::{Args, ElementType, Function, JsResult, TypedArray, Value, Vm};

use super::create::duplicate;
use super::valid_this;
use super::write::with_elements;

/// Up to this many elements are sorted between polls for an interrupt, in some tens of milliseconds.
const UNINTERRUPTED_LENGTH: usize = 1 << 20;

/// 23.2.3.29 %TypedArray%.prototype.sort and 23.2.3.33 toSorted
pub fn sort<const COPY: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let comparator = args.get(0).defined().map(|comparator| comparator.require_function(vm)).transpose()?;
    let array = valid_this(vm, args)?;
    let array = if COPY { duplicate(vm, array, array.len())? } else { array };
    match comparator {
        Some(comparator) => sort_by(vm, array, comparator)?,
        None => sort_numerically(vm, array)?,
    }
    Ok(array.into())
}

/// An unsigned key for an element's bytes that has the order of its number, with -0 before 0 and NaN last.
#[inline(always)]
fn ordering_key<const SIZE: usize>(bytes: &[u8; SIZE], signed: bool, infinity: Option<u64>) -> u64 {
    let raw = u64::from_le_bytes(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)));
    let sign = 1 << (8 * SIZE - 1);
    match infinity {
        None => raw ^ if signed { sign } else { 0 },
        Some(infinity) if raw & !sign > infinity => u64::MAX,
        Some(_) => raw ^ if raw & sign == 0 { sign } else { sign | (sign - 1) },
    }
}

fn sort_numerically(vm: &mut Vm, array: TypedArray) -> JsResult<()> {
    use ElementType::{BigInt64, Float16, Float32, Float64, Int8, Int16, Int32};
    let element = array.element_type();
    let signed = matches!(element, Int8 | Int16 | Int32 | BigInt64);
    let is_float = matches!(element, Float16 | Float32 | Float64);
    let infinity = if is_float { Some(element.encode(vm, f64::INFINITY.into())?) } else { None };
    let mut unsorted = Vec::from_iter(std::iter::once(0..array.len()));
    while let Some(range) = unsorted.pop() {
        with_elements!(vm, array, 0..array.len(), |elements| {
            let elements = &mut elements[range.clone()];
            let middle = range.len() / 2;
            if range.len() <= UNINTERRUPTED_LENGTH {
                elements.sort_unstable_by_key(|bytes| ordering_key(bytes, signed, infinity));
            } else {
                elements.select_nth_unstable_by_key(middle, |bytes| ordering_key(bytes, signed, infinity));
                unsorted.extend([range.start..range.start + middle, range.start + middle..range.end]);
            }
        });
        vm.poll()?;
    }
    Ok(())
}

/// A merge sort of a copy, since the comparator may throw, contradict itself or change the array.
fn sort_by(vm: &mut Vm, array: TypedArray, comparator: Function) -> JsResult<()> {
    let length = array.len();
    let element = array.element_type();
    let mut source = duplicate(vm, array, length)?;
    let mut target = duplicate(vm, array, length)?;
    let raw = |array: TypedArray, index| array.raw_at(index).unwrap_or_default();
    let mut width = 1;
    while width < length {
        for start in (0..length).step_by(2 * width) {
            let middle = length.min(start + width);
            let end = length.min(start + 2 * width);
            let mut left = start;
            let mut right = middle;
            for index in start..end {
                let take_right = left == middle
                    || right < end && {
                        let pair = [left, right].map(|index| element.decode(vm, raw(source, index)));
                        comparator.call(vm, Value::UNDEFINED, &pair)?.to_number(vm)? > 0.0
                    };
                let next = if take_right { &mut right } else { &mut left };
                target.set_raw_at(vm, index, raw(source, *next));
                *next += 1;
            }
        }
        (source, target, width) = (target, source, 2 * width);
    }
    for index in 0..length {
        array.set_raw_at(vm, index, raw(source, index));
    }
    Ok(())
}
