//! The methods that read a typed array.

use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{Args, JsResult, JsString, Object, StringBuilder, Value, Vm};

use super::{as_valid_array, valid_this};
use crate::locale::element_text;
use crate::support::{incompatible_receiver, relative_position};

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

#[runtime_call(Effects::ALLOCATES)]
fn typed_array_at(vm: &mut Vm, this: Value, index: i32) -> Option<Value> {
    let array = as_valid_array(this)?;
    let index = if index < 0 { array.len().wrapping_add_signed(index as isize) } else { index as usize };
    Some(array.element_at(vm, index).unwrap_or_default())
}

/// `keys`, `values` and `entries`, by the mode that [`Vm::new_array_iterator`] takes.
pub fn iterate<const MODE: i32>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = valid_this(vm, args)?;
    Ok(vm.new_array_iterator(*array, Value::int(0), MODE).into())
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
    join_with(vm, args, Value::UNDEFINED, |vm, element| element_text(vm, element, args))
}
