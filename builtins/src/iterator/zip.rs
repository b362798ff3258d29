//! `Iterator.zip` and `Iterator.zipKeyed`.

use fanjet_runtime::{Args, IteratorRecord, JsResult, List, Object, Property, Trace, Value, ValueList, Vm};

use super::flattenable_object;
use super::helper::{Helper, Operation};
use crate::support::{choice, option, options_object};

#[derive(Clone, Copy, PartialEq, Trace)]
enum Mode {
    Shortest,
    Longest,
    Strict,
}

#[derive(Clone, Copy, Trace)]
pub struct Zip {
    mode: Mode,
    /// What stands in for each source that has ended. Those beyond it get undefined.
    padding: Option<List>,
    /// The property of each source, if results are objects and not arrays.
    keys: Option<List>,
}

pub fn zip<const KEYED: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let iterables = args.get(0).require_object(vm)?;
    let options = options_object(vm, args.get(1))?;
    let mode = option(vm, options, "mode")?;
    let mode = choice(vm, mode, &[("shortest", Mode::Shortest), ("longest", Mode::Longest), ("strict", Mode::Strict)])?;
    let padding = if mode == Mode::Longest { option(vm, options, "padding")? } else { Value::UNDEFINED };
    let padding = options_object(vm, padding)?;
    let helper = Helper::new(vm, Operation::Zip(Zip { mode, padding: None, keys: None }), None);
    let opened =
        if KEYED { open_keyed(vm, helper, iterables, padding) } else { open_listed(vm, helper, iterables, padding) };
    let (padding, keys) = opened.or_else(|throw| helper.close_all(vm, Err(throw)))?;
    let padding = Some(vm.new_list(&padding));
    helper.set_operation(vm, Operation::Zip(Zip { mode, padding, keys }));
    Ok(helper.into_iterator(vm))
}

fn add_source(vm: &mut Vm, helper: Helper, iterable: Value) -> JsResult<()> {
    let source = flattenable_object(vm, iterable)?;
    helper.set_source(vm, helper.source_count(vm), source);
    vm.charge(size_of::<IteratorRecord>())
}

fn open_listed(
    vm: &mut Vm,
    helper: Helper,
    iterables: Object,
    padding: Option<Object>,
) -> JsResult<(ValueList, Option<List>)> {
    IteratorRecord::of(vm, iterables.into())?.for_each(vm, |vm, iterable| {
        add_source(vm, helper, iterable).or_else(|throw| helper.close_all(vm, Err(throw)))
    })?;
    let mut values = ValueList::new();
    if let Some(padding) = padding {
        let padding = IteratorRecord::of(vm, padding.into())?;
        while values.len() < helper.source_count(vm) {
            let Some(value) = padding.step_value(vm)? else { return Ok((values, None)) };
            values.push(vm, value);
        }
        padding.close(vm)?;
    }
    Ok((values, None))
}

fn open_keyed(
    vm: &mut Vm,
    helper: Helper,
    iterables: Object,
    padding: Option<Object>,
) -> JsResult<(ValueList, Option<List>)> {
    let mut keys = ValueList::new();
    let mut values = ValueList::new();
    for key in iterables.own_keys(vm)?.iter() {
        if iterables.get_own_property(vm, key)?.is_some_and(Property::is_enumerable)
            && let Some(iterable) = iterables.get(vm, key)?.defined()
        {
            let key = key.to_value(vm);
            keys.push(vm, key);
            add_source(vm, helper, iterable)?;
        }
    }
    for (padding, key) in padding.into_iter().cycle().zip(keys.iter()) {
        let key = key.to_key(vm)?;
        let value = padding.get(vm, key)?;
        values.push(vm, value);
    }
    Ok((values, Some(vm.new_list(&keys))))
}

impl Zip {
    /// One turn of IteratorZip.
    pub fn produce(self, vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
        let mut values = ValueList::new();
        let mut any = false;
        for index in 0..helper.source_count(vm) {
            let value = helper.pull(vm, index)?;
            any |= value.is_some();
            let value = match (value, self.mode) {
                (Some(value), _) => value,
                (None, Mode::Shortest) => return Ok(None),
                (None, Mode::Strict) => {
                    require_all_ended(vm, helper, index)?;
                    return Ok(None);
                }
                (None, Mode::Longest) => {
                    self.padding.and_then(|list| list.values().get(index).copied()).unwrap_or_default()
                }
            };
            values.push(vm, value);
        }
        if any { self.result(vm, &values).map(Some) } else { Ok(None) }
    }

    fn result(self, vm: &mut Vm, values: &[Value]) -> JsResult<Value> {
        let Some(keys) = self.keys else { return Ok(vm.new_array_from(values).into()) };
        let object = vm.new_object_with_prototype(None);
        for (key, &value) in keys.values().iter().zip(values) {
            let key = key.to_key(vm)?;
            object.create_data_property(vm, key, value)?;
        }
        Ok(object.into())
    }
}

/// Throws unless `ended` is the first source, and all the others end with it.
fn require_all_ended(vm: &mut Vm, helper: Helper, ended: usize) -> JsResult<()> {
    for index in 1..helper.source_count(vm) {
        if ended > 0 || helper.skip(vm, index)? {
            return Err(vm.type_error("The iterables have different lengths"));
        }
    }
    Ok(())
}
