//! Iteration over a `Map` or a `Set`.
//!
//! `next` and `forEach` are JavaScript, so that an optimizer can inline the callback and remove the result object.
//! They take each step with one call of a helper.

use fanjet_bytecode::{ScriptFile, ScriptFunction};
use fanjet_runtime::{Args, DataObject, JsResult, Member, Standard, Trace, Value, Vm};

use super::{Collection, Cursor, MAP, SET};
use crate::support::receiver;

const SCRIPT: ScriptFile = ScriptFile::new(include_str!("iterator.js"));
pub const MAP_NEXT: ScriptFunction = SCRIPT.function("nextOfMap");
pub const SET_NEXT: ScriptFunction = SCRIPT.function("nextOfSet");
pub const MAP_FOR_EACH: ScriptFunction = SCRIPT.function("forEachOfMap");
pub const SET_FOR_EACH: ScriptFunction = SCRIPT.function("forEachOfSet");

pub const HELPERS: &[Member] = &[
    Member::method("visitMap", 2, visit::<MAP>),
    Member::method("visitSet", 2, visit::<SET>),
    Member::method("stepMap", 1, step::<MAP>),
    Member::method("stepSet", 1, step::<SET>),
    Member::method("finishedMap", 1, finished::<MAP>),
    Member::method("finishedSet", 1, finished::<SET>),
    Member::method("currentKey", 1, |vm, args| Ok(iterator::<MAP>(vm, args)?.data(vm).key)),
];

/// What an iterator gives for each entry.
#[derive(Clone, Copy, Trace)]
pub enum Part {
    Keys,
    Values,
    Entries,
}

#[derive(Clone, Copy, Trace)]
struct Steps<const IS_MAP: bool> {
    /// Absent once it is finished, which it then stays.
    collection: Option<DataObject<Collection<IS_MAP>>>,
    cursor: Cursor,
    part: Part,
    /// The key of the latest entry.
    key: Value,
}

/// 24.1.5.1 CreateMapIterator and 24.2.6.1 CreateSetIterator
pub fn iterate<const IS_MAP: bool>(vm: &mut Vm, args: &Args, part: Part) -> JsResult<Value> {
    let collection = receiver::<Collection<IS_MAP>>(vm, args)?;
    Ok(new_iterator(vm, collection, part))
}

fn new_iterator<const IS_MAP: bool>(vm: &mut Vm, collection: DataObject<Collection<IS_MAP>>, part: Part) -> Value {
    let prototype = vm.standard(if IS_MAP { Standard::MapIteratorPrototype } else { Standard::SetIteratorPrototype });
    let steps = Steps { collection: Some(collection), cursor: Cursor::default(), part, key: Value::UNDEFINED };
    vm.new_data_object(prototype, steps).into()
}

/// `(collection, callback)`: checks the operands of `forEach`, and gives an iterator of the values.
fn visit<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let complaint = if IS_MAP { "is not a Map" } else { "is not a Set" };
    let collection = args.get(0).as_data_object().ok_or_else(|| vm.value_error(args.get(0), complaint))?;
    args.get(1).require_function(vm)?;
    Ok(new_iterator::<IS_MAP>(vm, collection, Part::Values))
}

#[inline]
fn iterator<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<DataObject<Steps<IS_MAP>>> {
    let complaint = if IS_MAP { "is not a Map iterator" } else { "is not a Set iterator" };
    args.get(0).as_data_object().ok_or_else(|| vm.value_error(args.get(0), complaint))
}

/// `(iterator)`: the next item, which is also undefined at the end.
fn step<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let iterator = iterator::<IS_MAP>(vm, args)?;
    let Steps { collection, mut cursor, part, .. } = *iterator.data(vm);
    let Some((key, value)) = collection.and_then(|collection| collection.data(vm).0.next(&mut cursor)) else {
        iterator.data_mut(vm).collection = None;
        return Ok(Value::UNDEFINED);
    };
    let steps = iterator.data_mut(vm);
    steps.cursor = cursor;
    steps.key = key;
    Ok(match part {
        Part::Keys => key,
        Part::Values => value,
        Part::Entries => vm.new_array_from(&[key, value]).into(),
    })
}

/// `(iterator)`: whether the latest step found the end.
fn finished<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(iterator::<IS_MAP>(vm, args)?.data(vm).collection.is_none().into())
}
