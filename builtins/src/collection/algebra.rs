//! The methods that combine a `Set` with anything that has `size`, `has` and `keys` (24.2.4).

use fanjet_runtime::{Args, DataObject, Function, IteratorRecord, JsResult, Object, Value, Vm};

use super::{Cursor, Set};
use crate::support::receiver;

/// The receiver, and a Set Record (24.2.1.1) for the argument.
struct Operands {
    set: DataObject<Set>,
    other: Object,
    other_size: f64,
    has: Function,
    keys: Function,
}

impl Operands {
    /// 24.2.1.2 GetSetRecord
    fn new(vm: &mut Vm, args: &Args) -> JsResult<Self> {
        let set = receiver(vm, args)?;
        let other = args.get(0).require_object(vm)?;
        let other_size = other.get(vm, vm.names.size)?.to_number(vm)?.trunc();
        if other_size.is_nan() {
            return Err(vm.type_error("The size of a set must be a number"));
        }
        if other_size < 0.0 {
            return Err(vm.range_error("The size of a set must not be negative"));
        }
        let has = other.get(vm, vm.names.has)?.require_function(vm)?;
        let keys = other.get(vm, vm.names.keys)?.require_function(vm)?;
        Ok(Self { set, other, other_size, has, keys })
    }

    fn own_size(&self, vm: &Vm) -> f64 {
        self.set.data(vm).0.len() as f64
    }

    fn owns(&self, vm: &mut Vm, value: Value) -> bool {
        Set::get(vm, self.set, value).is_some()
    }

    fn copy(&self, vm: &mut Vm) -> JsResult<DataObject<Set>> {
        let copy = Set::create(vm);
        Set::copy_from(vm, copy, self.set)?;
        Ok(copy)
    }

    fn other_keys(&self, vm: &mut Vm) -> JsResult<IteratorRecord> {
        IteratorRecord::from_method(vm, self.other.into(), self.keys)
    }

    /// Whether `test` holds for each value of `set`, given also whether the other operand has it.
    fn all_of(
        &self,
        vm: &mut Vm,
        set: DataObject<Set>,
        test: impl Fn(&mut Vm, Value, bool) -> JsResult<bool>,
    ) -> JsResult<bool> {
        let mut cursor = Cursor::default();
        while let Some((value, _)) = set.data(vm).0.next(&mut cursor) {
            let shared = self.has.call(vm, self.other, &[value])?.to_boolean();
            if !test(vm, value, shared)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the receiver has each of the other operand's values, or with `wanted` false none of them.
    fn owns_each(&self, vm: &mut Vm, wanted: bool) -> JsResult<bool> {
        let keys = self.other_keys(vm)?;
        while let Some(value) = keys.step_value(vm)? {
            if self.owns(vm, value) != wanted {
                keys.close(vm)?;
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Adds `value` to `set`, or removes it.
fn include(vm: &mut Vm, set: DataObject<Set>, value: Value, wanted: bool) -> JsResult<()> {
    if wanted {
        return Set::insert(vm, set, value, value);
    }
    Set::remove(vm, set, value);
    Ok(())
}

/// Includes in `result` those of `keys` that are `wanted`, and excludes the rest.
fn apply(
    vm: &mut Vm,
    result: DataObject<Set>,
    keys: IteratorRecord,
    wanted: impl Fn(&mut Vm, Value) -> bool,
) -> JsResult<Value> {
    keys.for_each(vm, |vm, value| {
        let wanted = wanted(vm, value);
        include(vm, result, value, wanted)
    })?;
    Ok(result.into())
}

/// 24.2.4.16 Set.prototype.union
pub fn union(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let operands = Operands::new(vm, args)?;
    let keys = operands.other_keys(vm)?;
    let result = operands.copy(vm)?;
    apply(vm, result, keys, |_, _| true)
}

/// 24.2.4.15 Set.prototype.symmetricDifference
pub fn symmetric_difference(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let operands = Operands::new(vm, args)?;
    let keys = operands.other_keys(vm)?;
    let result = operands.copy(vm)?;
    apply(vm, result, keys, |vm, value| !operands.owns(vm, value))
}

/// 24.2.4.9 Set.prototype.intersection
pub fn intersection(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let operands = Operands::new(vm, args)?;
    let result = Set::create(vm);
    let keep = |vm: &mut Vm, value, shared| if shared { Set::insert(vm, result, value, value) } else { Ok(()) };
    if operands.own_size(vm) <= operands.other_size {
        operands.all_of(vm, operands.set, |vm, value, shared| {
            keep(vm, value, shared)?;
            Ok(true)
        })?;
    } else {
        let keys = operands.other_keys(vm)?;
        while let Some(value) = keys.step_value(vm)? {
            let shared = operands.owns(vm, value);
            keep(vm, value, shared)?;
        }
    }
    Ok(result.into())
}

/// 24.2.4.5 Set.prototype.difference
pub fn difference(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let operands = Operands::new(vm, args)?;
    let result = operands.copy(vm)?;
    if operands.own_size(vm) > operands.other_size {
        let keys = operands.other_keys(vm)?;
        return apply(vm, result, keys, |_, _| false);
    }
    operands.all_of(vm, result, |vm, value, shared| {
        include(vm, result, value, !shared)?;
        Ok(true)
    })?;
    Ok(result.into())
}

/// 24.2.4.11 Set.prototype.isSubsetOf
pub fn is_subset_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let operands = Operands::new(vm, args)?;
    Ok((operands.own_size(vm) <= operands.other_size
        && operands.all_of(vm, operands.set, |_, _, shared| Ok(shared))?)
    .into())
}

/// 24.2.4.12 Set.prototype.isSupersetOf
pub fn is_superset_of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let operands = Operands::new(vm, args)?;
    Ok((operands.own_size(vm) >= operands.other_size && operands.owns_each(vm, true)?).into())
}

/// 24.2.4.10 Set.prototype.isDisjointFrom
pub fn is_disjoint_from(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let operands = Operands::new(vm, args)?;
    if operands.own_size(vm) <= operands.other_size {
        return operands.all_of(vm, operands.set, |_, _, shared| Ok(!shared)).map(Value::from);
    }
    operands.owns_each(vm, false).map(Value::from)
}
