//! The helpers that run an iterator for a result (27.1.4).

use fanjet_runtime::{Args, Function, IteratorRecord, JsResult, Value, Vm};

use super::open;
use super::transform::checked_count;

fn open_with_callback(vm: &mut Vm, args: &Args) -> JsResult<(IteratorRecord, Function)> {
    open(vm, args, |vm| args.get(0).require_function(vm))
}

/// The first value that `test` accepts, given also its index. The iterator is closed if there is one.
fn search(
    vm: &mut Vm,
    source: IteratorRecord,
    mut test: impl FnMut(&mut Vm, Value, u64) -> JsResult<bool>,
) -> JsResult<Option<Value>> {
    let mut index = 0;
    while let Some(value) = source.step_value(vm)? {
        let accepted = test(vm, value, index);
        if source.close_on_error(vm, accepted)? {
            source.close(vm)?;
            return Ok(Some(value));
        }
        index += 1;
    }
    Ok(None)
}

/// The first value for which the callback's result is `wanted`.
fn search_by_callback(vm: &mut Vm, args: &Args, wanted: Option<bool>) -> JsResult<Option<Value>> {
    let (source, callback) = open_with_callback(vm, args)?;
    search(vm, source, |vm, value, index| {
        Ok(Some(callback.call(vm, Value::UNDEFINED, &[value, index.into()])?.to_boolean()) == wanted)
    })
}

pub fn every(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(search_by_callback(vm, args, Some(false))?.is_none().into())
}

pub fn find(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(search_by_callback(vm, args, Some(true))?.unwrap_or_default())
}

pub fn for_each(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    search_by_callback(vm, args, None)?;
    Ok(Value::UNDEFINED)
}

pub fn some(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(search_by_callback(vm, args, Some(true))?.is_some().into())
}

pub fn includes(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (source, skipped) = open(vm, args, |vm| match args.get(1).defined().map_or(Some(0.0), Value::as_number) {
        Some(count) if count.trunc() == count => checked_count(vm, count),
        _ => Err(vm.value_error(args.get(1), "is not an integer")),
    })?;
    Ok(search(vm, source, |vm, value, index| Ok(index >= skipped && value.same_value_zero(vm, args.get(0))))?
        .is_some()
        .into())
}

pub fn reduce(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (source, reducer) = open_with_callback(vm, args)?;
    let mut total = args.values.get(1).copied();
    search(vm, source, |vm, value, index| {
        total =
            Some(total.map_or(Ok(value), |total| reducer.call(vm, Value::UNDEFINED, &[total, value, index.into()]))?);
        Ok(false)
    })?;
    total.ok_or_else(|| vm.type_error("Reduce of an empty iterator with no initial value"))
}

pub fn to_array(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (source, ()) = open(vm, args, |_| Ok(()))?;
    let array = vm.new_array();
    source.for_each(vm, |vm, value| array.push(vm, value))?;
    Ok(array.into())
}
