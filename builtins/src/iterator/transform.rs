//! The helpers that give a new iterator (27.1.4), but for those in `transform.js`.

use fanjet_runtime::{Args, Array, IteratorRecord, JsResult, List, MAX_SAFE_INTEGER, Value, ValueList, Vm};

use super::helper::{Helper, Operation};
use super::open;

fn lazily(vm: &mut Vm, args: &Args, validate: impl FnOnce(&mut Vm) -> JsResult<Operation>) -> JsResult<Value> {
    let (source, operation) = open(vm, args, validate)?;
    Ok(Helper::new(vm, operation, Some(source)).into_iterator(vm))
}

/// A number of values to take or skip. Infinity becomes a count that is never reached.
pub fn checked_count(vm: &mut Vm, count: f64) -> JsResult<u64> {
    if count == f64::INFINITY || (0.0..=MAX_SAFE_INTEGER as f64).contains(&count.trunc()) {
        return Ok(count as u64);
    }
    Err(vm.range_error("The count must be from 0 to 2^53 - 1, or Infinity"))
}

fn group_size(vm: &mut Vm, size: Value) -> JsResult<u32> {
    match size.as_number().filter(|size| size.fract() == 0.0) {
        Some(size) if (1.0..=u32::MAX.into()).contains(&size) => Ok(size as u32),
        Some(_) => Err(vm.range_error("The size must be from 1 to 2^32 - 1")),
        None => Err(vm.value_error(size, "is not an integer")),
    }
}

/// Iterator.prototype.chunks
pub fn chunks(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    lazily(vm, args, |vm| group_size(vm, args.get(0)).map(Operation::Chunks))
}

/// Iterator.prototype.windows
pub fn windows(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    lazily(vm, args, |vm| {
        let size = group_size(vm, args.get(0))?;
        let allow_partial = crate::support::choice(vm, args.get(1), &[("only-full", false), ("allow-partial", true)])?;
        Ok(Operation::Windows { size, allow_partial, window: vm.new_array() })
    })
}

/// Iterator.concat
pub fn concat(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let mut iterables = ValueList::new();
    for &iterable in args.values {
        let method = iterable.require_object(vm)?.get(vm, vm.symbols.iterator)?;
        method.as_function().ok_or_else(|| vm.value_error(iterable, "is not iterable"))?;
        iterables.extend(vm, &[iterable, method]);
    }
    let operation = Operation::Concat(vm.new_list(&iterables));
    Ok(Helper::new(vm, operation, None).into_iterator(vm))
}

/// The next value of `helper`, unless it has ended.
pub fn produce(vm: &mut Vm, helper: Helper, operation: Operation, is_first: bool) -> JsResult<Option<Value>> {
    match operation {
        Operation::Chunks(size) => {
            let chunk = vm.new_array();
            fill(vm, helper, chunk, size)?;
            Ok((!chunk.is_empty()).then_some(chunk.into()))
        }
        Operation::Windows { size, allow_partial, window } => {
            window.splice(vm, 0..usize::from(!is_first), &[])?;
            fill(vm, helper, window, size)?;
            if window.len() < size && !(is_first && allow_partial && !window.is_empty()) {
                return Ok(None);
            }
            let copy = vm.new_array();
            copy.append_from(vm, window, 0..window.len() as usize)?;
            Ok(Some(copy.into()))
        }
        Operation::Concat(iterables) => next_of_concat(vm, helper, iterables),
        Operation::Zip(zip) => zip.produce(vm, helper),
    }
}

/// Appends values to `array` until it has `size`, or the source ends.
fn fill(vm: &mut Vm, helper: Helper, array: Array, size: u32) -> JsResult<()> {
    while array.len() < size
        && let Some(value) = helper.pull(vm, 0)?
    {
        array.push(vm, value)?;
    }
    Ok(())
}

fn next_of_concat(vm: &mut Vm, helper: Helper, iterables: List) -> JsResult<Option<Value>> {
    loop {
        if let Some(value) = helper.pull(vm, 0)? {
            return Ok(Some(value));
        }
        let Some(&[iterable, method]) = iterables.values().as_chunks().0.get(helper.count(vm) as usize) else {
            return Ok(None);
        };
        let source =
            method.require_function(vm).and_then(|method| IteratorRecord::from_method(vm, iterable, method))?;
        helper.set_source(vm, 0, source);
    }
}
