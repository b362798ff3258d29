//! The methods that read or look for one element.

use fanjet_runtime::{Args, JsResult, Search, Value, Vm};

use super::{ArrayLike, direct};

/// 23.1.3.1
pub fn at(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = ArrayLike::this(vm, args)?;
    this.position(vm, args.get(0))?.map_or(Ok(Value::UNDEFINED), |index| this.get(vm, index))
}

/// The first of `indices` whose element exists and is strictly equal to `wanted`.
fn find(vm: &mut Vm, this: ArrayLike, indices: impl Iterator<Item = u64>, wanted: Value) -> JsResult<Option<u64>> {
    for index in indices {
        if this.get_present(vm, index)?.is_some_and(|value| value.strictly_equals(vm, wanted)) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Where a forward search starts. For an empty receiver the argument is not converted.
fn start(vm: &mut Vm, this: ArrayLike, from: Value) -> JsResult<u64> {
    if this.length == 0 { Ok(0) } else { from.to_relative_index(vm, this.length, 0) }
}

/// 23.1.3.17
pub fn index_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(result) = direct::array_index_of(vm, args.this, args.get(0), args.get(1)) {
        return Ok(result.into());
    }
    let this = ArrayLike::this(vm, args)?;
    let start = start(vm, this, args.get(1))?;
    Ok(find(vm, this, start..this.length, args.get(0))?.map_or(Value::int(-1), Value::from))
}

/// 23.1.3.20
pub fn last_index_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = ArrayLike::this(vm, args)?;
    let from = if args.len() > 1 && this.length > 0 { args.get(1).to_integer_or_infinity(vm)? } else { -1.0 };
    let end = if from < 0.0 { this.length as f64 + from + 1.0 } else { from + 1.0 } as u64;
    let end = end.min(this.length);
    if let Some(array) = this.fast(vm)
        && let Some(index) = array.try_search(vm, Search::LastIndexOf, 0..end as usize, args.get(0))
    {
        return Ok(index.into());
    }
    Ok(find(vm, this, (0..end).rev(), args.get(0))?.map_or(Value::int(-1), Value::from))
}

/// 23.1.3.16
pub fn includes(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(result) = direct::array_includes(vm, args.this, args.get(0), args.get(1)) {
        return Ok(result.into());
    }
    let this = ArrayLike::this(vm, args)?;
    let wanted = args.get(0);
    let indices = start(vm, this, args.get(1))?..this.length;
    for index in indices {
        if this.get(vm, index)?.same_value_zero(vm, wanted) {
            return Ok(Value::TRUE);
        }
    }
    Ok(Value::FALSE)
}
