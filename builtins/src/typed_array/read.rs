//! The methods that read a typed array.

use std::ops::Range;

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{Args, JsResult, JsString, Object, StringBuilder, TypedArray, Value, Vm};

use super::valid_this;
use crate::support::{incompatible_receiver, relative_index, relative_position};

#[runtime_call(Effects::ALLOCATES)]
fn typed_array_buffer(vm: &mut Vm, this: Value) -> Option<Object> {
    Some(*this.as_typed_array()?.buffer(vm))
}

#[runtime_call(Effects::READS)]
fn typed_array_byte_length(this: Value) -> Option<i32> {
    Some(this.as_typed_array()?.byte_length() as i32)
}

#[runtime_call(Effects::READS)]
fn typed_array_byte_offset(this: Value) -> Option<i32> {
    let array = this.as_typed_array()?;
    Some(if array.is_out_of_bounds() { 0 } else { array.byte_offset() as i32 })
}

/// 23.2.3.4 get %TypedArray%.prototype.byteOffset
pub fn byte_offset(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    typed_array_byte_offset(args.this).map(Value::int).ok_or_else(|| incompatible_receiver(vm, args))
}

/// 23.2.3.38 get %TypedArray%.prototype\[Symbol.toStringTag]
pub fn tag(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(args.this.as_typed_array().map_or(Value::UNDEFINED, |array| vm.atom(array.element_type().name()).into()))
}

/// 23.2.3.1 %TypedArray%.prototype.at
pub fn at(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = valid_this(vm, args)?;
    let index = relative_position(vm, args.get(0), array.len())?;
    Ok(index.and_then(|index| array.element_at(vm, index)).unwrap_or_default())
}

/// `keys`, `values` and `entries`, by the mode that [`Vm::new_array_iterator`] takes.
pub fn iterate<const MODE: i32>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = valid_this(vm, args)?;
    Ok(vm.new_array_iterator(*array, Value::int(0), MODE).into())
}

/// The first of `indices` whose element satisfies `accept`.
#[inline]
fn find(
    vm: &mut Vm,
    array: TypedArray,
    indices: impl Iterator<Item = usize>,
    accept: impl Fn(&mut Vm, Option<Value>) -> bool,
) -> JsResult<Option<usize>> {
    for index in indices {
        let element = array.element_at(vm, index);
        if accept(vm, element) {
            return Ok(Some(index));
        }
        vm.poll()?;
    }
    Ok(None)
}

fn find_strictly(
    vm: &mut Vm,
    array: TypedArray,
    indices: impl Iterator<Item = usize>,
    wanted: Value,
) -> JsResult<Value> {
    let found =
        find(vm, array, indices, |vm, element| element.is_some_and(|element| element.strictly_equals(vm, wanted)))?;
    Ok(found.map_or(Value::int(-1), Value::from))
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
    Ok(find(vm, array, indices, |vm, element| element.unwrap_or_default().same_value_zero(vm, args.get(0)))?
        .is_some()
        .into())
}

/// 23.2.3.17 %TypedArray%.prototype.indexOf
pub fn index_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (array, indices) = forward_search(vm, args)?;
    find_strictly(vm, array, indices, args.get(0))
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
    find_strictly(vm, array, (0..end.min(length)).rev(), args.get(0))
}

fn join_with(
    vm: &mut Vm,
    args: &Args,
    separator: Value,
    format: impl Fn(&mut Vm, Value) -> JsResult<JsString>,
) -> JsResult<Value> {
    let array = valid_this(vm, args)?;
    let length = array.len();
    let separator = if separator.is_undefined() { vm.unit_string(b','.into()) } else { separator.to_string(vm)? };
    let mut result = StringBuilder::new();
    for index in 0..length {
        if index > 0 {
            result.push_string(vm, separator)?;
        }
        if let Some(element) = array.element_at(vm, index) {
            let text = format(vm, element)?;
            result.push_string(vm, text)?;
        }
        vm.poll()?;
    }
    Ok(result.finish(vm)?.into())
}

/// 23.2.3.18 %TypedArray%.prototype.join
pub fn join(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    join_with(vm, args, args.get(0), |vm, element| element.to_string(vm))
}

/// 23.2.3.31 %TypedArray%.prototype.toLocaleString
pub fn to_locale_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    join_with(vm, args, Value::UNDEFINED, |vm, element| element.invoke(vm, "toLocaleString", &[])?.to_string(vm))
}
