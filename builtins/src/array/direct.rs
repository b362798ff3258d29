//! The usual cases of the array methods. Native code calls them, and most general bodies try them first.
//!
//! Each declines, before it has changed anything, if its receiver or an argument would need a script or an error.

use std::ops::Range;

use fanjet_runtime::abi::{Effects, Memory, runtime_call};
use fanjet_runtime::{Array, Protector, Search, Value, Vm};

const CHANGES: Effects = Effects::ACTS.writing(Memory::ARRAYS);
const REORDERS: Effects = Effects::BOOKKEEPING.writing(Memory::ELEMENTS);

/// ToIntegerOrInfinity (7.1.5) of a number, or `default` for `undefined`.
#[inline]
fn integer(value: Value, default: i64) -> Option<i64> {
    match value.as_int() {
        Some(int) => Some(int.into()),
        None if value.is_undefined() => Some(default),
        None => Some(value.as_number()? as i64),
    }
}

/// An index in `0..=length`, counting from the end if `value` is negative.
#[inline]
fn relative_index(value: Value, length: usize, default: usize) -> Option<usize> {
    let length = length as i64;
    let index = integer(value, default as i64)?;
    Some(if index < 0 { (length + index).max(0) } else { index.min(length) } as usize)
}

#[inline]
fn relative_range(start: Value, end: Value, length: usize) -> Option<Range<usize>> {
    let start = relative_index(start, length, 0)?;
    Some(start..relative_index(end, length, length)?.max(start))
}

/// An array whose elements can be changed freely.
#[inline]
fn changeable(vm: &Vm, this: Value) -> Option<Array> {
    this.as_plain_array(vm).or_else(|| this.as_array().filter(|array| array.is_fast(vm)))
}

#[inline]
fn readable(vm: &Vm, this: Value) -> Option<Array> {
    this.as_plain_array(vm).or_else(|| this.as_array().filter(|array| array.reads_densely(vm)))
}

#[inline]
fn search_forward(vm: &mut Vm, search: Search, this: Value, wanted: Value, from: Value) -> Option<i32> {
    let array = readable(vm, this)?;
    let length = array.len() as usize;
    array.try_search(vm, search, relative_index(from, length, 0)?..length, wanted)
}

#[runtime_call(Effects::ALLOCATES)]
pub fn array_index_of(vm: &mut Vm, this: Value, wanted: Value, from: Value) -> Option<i32> {
    search_forward(vm, Search::IndexOf, this, wanted, from)
}

#[runtime_call(Effects::ALLOCATES)]
pub fn array_includes(vm: &mut Vm, this: Value, wanted: Value, from: Value) -> Option<bool> {
    Some(search_forward(vm, Search::Includes, this, wanted, from)? >= 0)
}

#[runtime_call(Effects::ALLOCATES)]
fn array_last_index_of(vm: &mut Vm, this: Value, wanted: Value) -> Option<i32> {
    let array = readable(vm, this)?;
    array.try_search(vm, Search::LastIndexOf, 0..array.len() as usize, wanted)
}

#[runtime_call(Effects::ALLOCATES)]
pub fn array_slice(vm: &mut Vm, this: Value, start: Value, end: Value) -> Option<Array> {
    vm.try_slice(this, |length| relative_range(start, end, length))
}

#[runtime_call(Effects::ALLOCATES)]
pub fn array_concat(vm: &mut Vm, this: Value, items: &[Value]) -> Option<Array> {
    vm.try_concat(this, items)
}

#[runtime_call(CHANGES)]
pub fn array_shift(vm: &mut Vm, this: Value) -> Option<Value> {
    let array = changeable(vm, this)?;
    let Some(&first) = array.elements(vm).first() else { return Some(Value::UNDEFINED) };
    array.splice_in_place(vm, 0..1, &[]);
    Some(first.or_undefined())
}

/// Inserts `items` at `index`, and gives the new length.
#[inline]
fn insert(vm: &mut Vm, array: Array, index: usize, items: &[Value]) -> Option<i32> {
    array.try_reserve(vm, array.len() as usize + items.len())?;
    array.splice_in_place(vm, index..index, items);
    Some(array.len() as i32)
}

#[runtime_call(CHANGES)]
pub fn array_unshift(vm: &mut Vm, this: Value, items: &[Value]) -> Option<i32> {
    let array = changeable(vm, this)?;
    insert(vm, array, 0, items)
}

#[runtime_call(CHANGES)]
pub fn array_push(vm: &mut Vm, this: Value, items: &[Value]) -> Option<i32> {
    let array = changeable(vm, this)?;
    insert(vm, array, array.len() as usize, items)
}

#[runtime_call(CHANGES)]
pub fn array_splice(vm: &mut Vm, this: Value, arguments: &[Value]) -> Option<Array> {
    if !vm.holds(Protector::ArraySpecies) {
        return None;
    }
    let array = this.as_plain_array(vm)?;
    let length = array.len() as usize;
    let (start, wanted, items) = match *arguments {
        [] => (0, 0, &[][..]),
        [start] => (relative_index(start, length, 0)?, i64::MAX, &[][..]),
        [start, count, ref items @ ..] => (relative_index(start, length, 0)?, integer(count, 0)?, items),
    };
    let range = start..start + wanted.clamp(0, (length - start) as i64) as usize;
    let removed = array.try_copy(vm, range.clone())?;
    array.try_reserve(vm, length - range.len() + items.len())?;
    array.splice_in_place(vm, range, items);
    Some(removed)
}

#[runtime_call(REORDERS.writing(Memory::ELEMENT_KINDS))]
fn array_fill(vm: &mut Vm, this: Value, value: Value, start: Value, end: Value) -> Option<Array> {
    let array = changeable(vm, this)?;
    array.fill(vm, relative_range(start, end, array.len() as usize)?, value);
    Some(array)
}

#[runtime_call(REORDERS)]
pub fn array_reverse(vm: &mut Vm, this: Value) -> Option<Array> {
    let array = changeable(vm, this)?;
    array.reverse(vm);
    Some(array)
}
