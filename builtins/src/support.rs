//! Steps that many families of built-ins share.

use fanjet_runtime::{Args, DataObject, JsResult, Object, Standard, Throw, Trace, Value, Vm};

/// RequireInternalSlot (10.1.15): the receiver, if it carries a `T`.
#[inline]
pub fn receiver<T: 'static>(vm: &mut Vm, args: &Args) -> JsResult<DataObject<T>> {
    args.this.as_data_object().ok_or_else(|| incompatible_receiver(vm, args))
}

/// Throws the error for a method that was called on the wrong kind of value.
#[cold]
pub fn incompatible_receiver(vm: &mut Vm, args: &Args) -> Throw {
    let name = args.callee.initial_length_and_name(vm).1;
    let this = vm.describe(args.this);
    vm.type_error(format!("Method {name} called on incompatible receiver {this}"))
}

/// What a constructor that requires `new` returns: an object that carries `data`, which holds no values yet.
pub fn construct<T: Trace + Send + 'static>(
    vm: &mut Vm,
    args: &Args,
    prototype: Standard,
    data: T,
) -> JsResult<DataObject<T>> {
    args.require_new(vm)?;
    let prototype = vm.prototype_from_constructor(args.new_target, prototype)?;
    Ok(vm.new_data_object(prototype, data))
}

/// `value` as an integer in `0..=length`, or `default` if it is undefined.
#[inline]
pub fn clamped_index(vm: &mut Vm, value: Value, length: usize, default: usize) -> JsResult<usize> {
    Ok(match value.as_int() {
        Some(index) => (index.max(0) as usize).min(length),
        None if value.is_undefined() => default,
        None => (value.to_integer_or_infinity(vm)? as usize).min(length),
    })
}

/// Like [`clamped_index`], but a negative `value` counts back from `length`.
#[inline]
pub fn relative_index(vm: &mut Vm, value: Value, length: usize, default: usize) -> JsResult<usize> {
    Ok(value.to_relative_index(vm, length as u64, default as u64)? as usize)
}

/// The index that `at(value)` reads, if it is in bounds.
pub fn relative_position(vm: &mut Vm, value: Value, length: usize) -> JsResult<Option<usize>> {
    let index = value.to_integer_or_infinity(vm)? as isize;
    let index = if index < 0 { length.checked_add_signed(index) } else { Some(index as usize) };
    Ok(index.filter(|&index| index < length))
}

/// CreateIteratorResultObject, for an iterator's next value or its end.
#[inline]
pub fn step_result(vm: &mut Vm, value: Option<Value>) -> Value {
    vm.iterator_result(value.unwrap_or_default(), value.is_none())
}

/// The receiver, if it is an object.
#[inline]
pub fn this_object(vm: &mut Vm, args: &Args) -> JsResult<Object> {
    args.this.as_object().ok_or_else(|| incompatible_receiver(vm, args))
}

/// GetOptionsObject: an object, or nothing for `undefined`.
pub fn options_object(vm: &mut Vm, options: Value) -> JsResult<Option<Object>> {
    options.defined().map(|options| options.require_object(vm)).transpose()
}

/// The option `name`, which is undefined if there are no options.
pub fn option(vm: &mut Vm, options: Option<Object>, name: &str) -> JsResult<Value> {
    options.map_or(Ok(Value::UNDEFINED), |options| options.get(vm, name))
}

/// What the string `value` names among `choices`. The first is the default.
pub fn choice<T: Copy>(vm: &mut Vm, value: Value, choices: &[(&str, T)]) -> JsResult<T> {
    let string = value.as_string();
    let text = string.as_ref().map(|text| text.chars(vm));
    let chosen = choices.iter().find(|(name, _)| value.is_undefined() || text.is_some_and(|text| text == *name));
    chosen.map(|&(_, meaning)| meaning).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("'{name}'")).collect();
        vm.value_error(value, &format!("is not one of {}", names.join(", ")))
    })
}
