//! The methods that build a new array from the elements of others.

use std::ops::Range;

use fanjet_runtime::{Args, JsResult, Object, Value, Vm};

use super::create::{instantiate, species, species_create};
use super::{ArrayLike, checked_length, direct};

/// Defines the elements of `range` that `source` has in `target`, from `start` on.
fn define_range(vm: &mut Vm, target: Object, start: u64, source: ArrayLike, range: Range<u64>) -> JsResult<()> {
    let appendable = target.as_array().filter(|array| array.has_fast_elements() && u64::from(array.len()) == start);
    if let (Some(target), Some(source)) = (appendable, source.fast(vm)) {
        return target.append_from(vm, source, range.start as usize..range.end as usize);
    }
    for (to, from) in (start..).zip(range) {
        if let Some(value) = source.get_present(vm, from)? {
            target.create_data_property(vm, to, value)?;
        }
    }
    Ok(())
}

/// A new array of the species of `this`, with the elements in `range`.
pub(super) fn copy_range(vm: &mut Vm, this: ArrayLike, range: Range<u64>) -> JsResult<Value> {
    let species = species(vm, this.object)?;
    let count = range.end - range.start;
    if let (None, Some(source)) = (species, this.fast(vm)) {
        let copy = vm.new_array();
        copy.append_from(vm, source, range.start as usize..range.end as usize)?;
        return Ok(copy.into());
    }
    let copy = instantiate(vm, species, count)?;
    define_range(vm, copy, 0, this, range)?;
    copy.set(vm, vm.names.length, count)?;
    Ok(copy.into())
}

/// 23.1.3.28
pub fn slice(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(result) = direct::array_slice(vm, args.this, args.get(0), args.get(1)) {
        return Ok(result.into());
    }
    let this = ArrayLike::this(vm, args)?;
    let start = args.get(0).to_relative_index(vm, this.length, 0)?;
    let end = args.get(1).to_relative_index(vm, this.length, this.length)?;
    copy_range(vm, this, start..end.max(start))
}

/// IsConcatSpreadable (23.1.3.2.1)
fn spreadable(vm: &mut Vm, value: Value) -> JsResult<Option<Object>> {
    let Some(object) = value.as_object() else { return Ok(None) };
    let wish = vm.get_cached(value, vm.symbols.is_concat_spreadable)?;
    let is_spreadable = if wish.is_undefined() { value.is_array(vm)? } else { wish.to_boolean() };
    Ok(is_spreadable.then_some(object))
}

/// 23.1.3.2
pub fn concat(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(result) = direct::array_concat(vm, args.this, args.values) {
        return Ok(result.into());
    }
    let this = args.this.to_object(vm)?;
    let result = species_create(vm, this, 0)?;
    let mut length = 0;
    for &item in [this.into()].iter().chain(args.values) {
        let source = match spreadable(vm, item)? {
            Some(object) => Some(ArrayLike::of(vm, object)?),
            None => None,
        };
        let end = checked_length(vm, length + source.map_or(1, |source| source.length))?;
        match source {
            Some(source) => define_range(vm, result, length, source, 0..source.length)?,
            None => result.create_data_property(vm, length, item)?,
        }
        length = end;
    }
    if !result.as_array().is_some_and(|array| array.has_fast_elements() && u64::from(array.len()) == length) {
        result.set(vm, vm.names.length, length)?;
    }
    Ok(result.into())
}

/// The part of FlattenIntoArray (23.1.3.13.1) for one element. Gives the next index of `target`.
fn flatten_value(vm: &mut Vm, target: Object, next: u64, value: Value, depth: u64) -> JsResult<u64> {
    match value.as_object() {
        Some(object) if depth > 0 && value.is_array(vm)? => {
            let source = ArrayLike::of(vm, object)?;
            flatten(vm, target, next, source, depth - 1)
        }
        _ => {
            target.create_data_property(vm, next, value)?;
            Ok(next + 1)
        }
    }
}

fn flatten(vm: &mut Vm, target: Object, next: u64, source: ArrayLike, depth: u64) -> JsResult<u64> {
    vm.check_stack()?;
    (0..source.length).try_fold(next, |next, index| {
        source.get_present(vm, index)?.map_or(Ok(next), |value| flatten_value(vm, target, next, value, depth))
    })
}

/// `(target, next, value)`: adds what `flatMap`'s callback gave, and gives the next index.
pub fn flatten_once(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let target = args.get(0).to_object(vm)?;
    let next = args.get(1).to_length(vm)?;
    flatten_value(vm, target, next, args.get(2), 1).map(Value::from)
}

/// 23.1.3.13
pub fn flat(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = ArrayLike::this(vm, args)?;
    let depth = args.get(0).defined().map_or(Ok(1), |depth| depth.to_length(vm))?;
    let result = species_create(vm, this.object, 0)?;
    flatten(vm, result, 0, this, depth)?;
    Ok(result.into())
}

/// A plain array of `length` elements, each from `element`.
pub(super) fn generate(
    vm: &mut Vm,
    length: u64,
    mut element: impl FnMut(&mut Vm, u64) -> JsResult<Value>,
) -> JsResult<Value> {
    if u32::try_from(length).is_err() {
        return Err(vm.range_error("Invalid array length"));
    }
    let array = vm.new_array();
    for index in 0..length {
        let value = element(vm, index)?;
        array.push(vm, value)?;
    }
    Ok(array.into())
}

/// 23.1.3.33
pub fn to_reversed(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = ArrayLike::this(vm, args)?;
    generate(vm, this.length, |vm, index| this.get(vm, this.length - 1 - index))
}

/// 23.1.3.35
pub fn to_spliced(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = ArrayLike::this(vm, args)?;
    let items = args.rest(2);
    let (removed, length) = this.splice_range(vm, args)?;
    generate(vm, length, |vm, index| match index.checked_sub(removed.start) {
        None => this.get(vm, index),
        Some(offset) if offset < items.len() as u64 => Ok(items[offset as usize]),
        Some(offset) => this.get(vm, removed.end + offset - items.len() as u64),
    })
}

/// 23.1.3.39
pub fn with(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = ArrayLike::this(vm, args)?;
    let replaced = this.position(vm, args.get(0))?.ok_or_else(|| vm.range_error("Invalid index"))?;
    generate(vm, this.length, |vm, index| if index == replaced { Ok(args.get(1)) } else { this.get(vm, index) })
}
