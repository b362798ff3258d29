//! `Iterator.prototype.includes`. The other helpers that run an iterator for a result are in `consume.js`.

use fanjet_runtime::{Args, JsResult, Value, Vm};

use super::open;
use super::transform::checked_count;

pub fn includes(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (source, skipped) = open(vm, args, |vm| match args.get(1).defined().map_or(Some(0.0), Value::as_number) {
        Some(count) if count.trunc() == count => checked_count(vm, count),
        _ => Err(vm.value_error(args.get(1), "is not an integer")),
    })?;
    let mut index = 0;
    while let Some(value) = source.step_value(vm)? {
        if index >= skipped && value.same_value_zero(vm, args.get(0)) {
            source.close(vm)?;
            return Ok(Value::TRUE);
        }
        index += 1;
    }
    Ok(Value::FALSE)
}
