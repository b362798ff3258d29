//! What `Map` has and `Set` lacks.

use fanjet_runtime::{Args, JsResult, Value, Vm};

use super::{Key, Map};
use crate::support::receiver;

/// 24.1.3.6 Map.prototype.get
pub fn get(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let map = receiver(vm, args)?;
    Ok(Map::get(vm, map, args.get(0)).unwrap_or(Value::UNDEFINED))
}

/// Map.prototype.getOrInsert
pub fn get_or_insert(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let map = receiver(vm, args)?;
    if let Some(value) = Map::get(vm, map, args.get(0)) {
        return Ok(value);
    }
    Map::insert(vm, map, args.get(0), args.get(1))?;
    Ok(args.get(1))
}

/// Map.prototype.getOrInsertComputed
pub fn get_or_insert_computed(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let map = receiver(vm, args)?;
    let compute = args.get(1).require_function(vm)?;
    let key = Key::new(vm, args.get(0)).value;
    if let Some(value) = Map::get(vm, map, key) {
        return Ok(value);
    }
    let value = compute.call(vm, Value::UNDEFINED, &[key])?;
    Map::insert(vm, map, key, value)?;
    Ok(value)
}

/// 24.1.2.1 Map.groupBy
pub fn group_by(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let classify = args.get(1).require_function(vm)?;
    let groups = Map::create(vm);
    let mut index = 0_usize;
    vm.iterate(args.get(0), |vm, item| {
        let key = classify.call(vm, Value::UNDEFINED, &[item, index.into()])?;
        index += 1;
        match Map::get(vm, groups, key).and_then(Value::as_array) {
            Some(group) => group.push(vm, item),
            None => {
                let group = vm.new_array_from(&[item]).into();
                Map::insert(vm, groups, key, group)
            }
        }
    })?;
    Ok(groups.into())
}
