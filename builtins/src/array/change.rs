//! The methods that change an array in place.

use std::ops::Range;

use fanjet_runtime::{Args, JsResult, Value, Vm};

use super::{ArrayLike, checked_length, copy, direct};

impl ArrayLike {
    /// Moves the elements and holes of `source` to start at `target`, the last first if `backward`.
    fn move_elements(self, vm: &mut Vm, source: Range<u64>, target: u64, backward: bool) -> JsResult<()> {
        let count = source.end - source.start;
        for step in 0..count {
            let offset = if backward { count - 1 - step } else { step };
            let value = self.get_present(vm, source.start + offset)?;
            self.put(vm, target + offset, value)?;
        }
        Ok(())
    }

    /// Replaces `range` by `values`: the steps that `splice`, `shift` and `unshift` share.
    fn replace(self, vm: &mut Vm, range: Range<u64>, values: &[Value]) -> JsResult<()> {
        if let Some(array) = self.fast(vm) {
            return array.splice(vm, range.start as usize..range.end as usize, values);
        }
        let target = range.start + values.len() as u64;
        let length = self.length - range.end + target;
        if target != range.end {
            self.move_elements(vm, range.end..self.length, target, target > range.end)?;
        }
        for index in (length..self.length).rev() {
            self.put(vm, index, None)?;
        }
        for (index, &value) in (range.start..).zip(values) {
            self.put(vm, index, Some(value))?;
        }
        self.set_length(vm, length)
    }
}

/// 23.1.3.23
pub fn push(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(result) = direct::array_push(vm, args.this, args.values) {
        return Ok(result.into());
    }
    let this = ArrayLike::this(vm, args)?;
    let length = checked_length(vm, this.length + args.len() as u64)?;
    this.replace(vm, this.length..this.length, args.values)?;
    Ok(length.into())
}

/// 23.1.3.22
pub fn pop(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = ArrayLike::this(vm, args)?;
    match this.fast(vm) {
        Some(array) => Ok(array.pop(vm).unwrap_or_default().or_undefined()),
        None => remove_one(vm, this, this.length.saturating_sub(1)),
    }
}

/// 23.1.3.27
pub fn shift(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(result) = direct::array_shift(vm, args.this) {
        return Ok(result);
    }
    let this = ArrayLike::this(vm, args)?;
    remove_one(vm, this, 0)
}

fn remove_one(vm: &mut Vm, this: ArrayLike, index: u64) -> JsResult<Value> {
    if this.length == 0 {
        this.set_length(vm, 0)?;
        return Ok(Value::UNDEFINED);
    }
    let value = this.get(vm, index)?;
    this.replace(vm, index..index + 1, &[])?;
    Ok(value)
}

/// 23.1.3.37
pub fn unshift(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(result) = direct::array_unshift(vm, args.this, args.values) {
        return Ok(result.into());
    }
    let this = ArrayLike::this(vm, args)?;
    let length = checked_length(vm, this.length + args.len() as u64)?;
    this.replace(vm, 0..0, args.values)?;
    Ok(length.into())
}

/// 23.1.3.31
pub fn splice(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(result) = direct::array_splice(vm, args.this, args.values) {
        return Ok(result.into());
    }
    let this = ArrayLike::this(vm, args)?;
    let (range, _) = this.splice_range(vm, args)?;
    let removed = copy::copy_range(vm, this, range.clone())?;
    this.replace(vm, range, args.rest(2))?;
    Ok(removed)
}

/// 23.1.3.26
pub fn reverse(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if let Some(result) = direct::array_reverse(vm, args.this) {
        return Ok(result.into());
    }
    let this = ArrayLike::this(vm, args)?;
    for (lower, upper) in (0..this.length / 2).map(|lower| (lower, this.length - 1 - lower)) {
        let first = this.get_present(vm, lower)?;
        let second = this.get_present(vm, upper)?;
        if first.is_some() || second.is_some() {
            this.put(vm, lower, second)?;
            this.put(vm, upper, first)?;
        }
    }
    Ok(this.object.into())
}

/// 23.1.3.7
pub fn fill(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = ArrayLike::this(vm, args)?;
    let value = args.get(0);
    let start = args.get(1).to_relative_index(vm, this.length, 0)?;
    let end = args.get(2).to_relative_index(vm, this.length, this.length)?.max(start);
    match this.fast(vm) {
        Some(array) => array.fill(vm, start as usize..end as usize, value),
        None => {
            for index in start..end {
                this.put(vm, index, Some(value))?;
            }
        }
    }
    Ok(this.object.into())
}

/// 23.1.3.4
pub fn copy_within(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = ArrayLike::this(vm, args)?;
    let target = args.get(0).to_relative_index(vm, this.length, 0)?;
    let start = args.get(1).to_relative_index(vm, this.length, 0)?;
    let end = args.get(2).to_relative_index(vm, this.length, this.length)?.clamp(start, start + this.length - target);
    match this.fast(vm) {
        Some(array) => array.copy_within(vm, start as usize..end as usize, target as usize),
        None => this.move_elements(vm, start..end, target, start < target && target < end)?,
    }
    Ok(this.object.into())
}
