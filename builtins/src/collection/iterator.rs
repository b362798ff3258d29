//! Iteration over a `Map` or a `Set`. `forEach` is JavaScript, so that an optimizer can inline its callback.

use fanjet_bytecode::{ScriptFile, ScriptFunction};
use fanjet_runtime::{Args, CollectionIterator, CollectionMethod, JsResult, Member, Part, Value, Vm};

use super::{Collection, MAP, SET, intrinsic};
use crate::support::{receiver, step_result};

const SCRIPT: ScriptFile = ScriptFile::new(include_str!("iterator.js"));
pub const MAP_FOR_EACH: ScriptFunction = SCRIPT.function("forEachOfMap");
pub const SET_FOR_EACH: ScriptFunction = SCRIPT.function("forEachOfSet");

pub const HELPERS: &[Member] = &[
    Member::method("visitMap", 1, visit::<MAP>).intrinsic(intrinsic::<MAP>(CollectionMethod::Visit)),
    Member::method("visitSet", 1, visit::<SET>).intrinsic(intrinsic::<SET>(CollectionMethod::Visit)),
    Member::method("advanceMap", 1, advance::<MAP>).intrinsic(intrinsic::<MAP>(CollectionMethod::Advance)),
    Member::method("advanceSet", 1, advance::<SET>).intrinsic(intrinsic::<SET>(CollectionMethod::Advance)),
    Member::method("currentKey", 1, |vm, args| current::<MAP>(vm, args, Part::Keys))
        .intrinsic(intrinsic::<MAP>(CollectionMethod::Current(Part::Keys))),
    Member::method("currentValue", 1, |vm, args| current::<MAP>(vm, args, Part::Values))
        .intrinsic(intrinsic::<MAP>(CollectionMethod::Current(Part::Values))),
    Member::method("currentMember", 1, |vm, args| current::<SET>(vm, args, Part::Keys))
        .intrinsic(intrinsic::<SET>(CollectionMethod::Current(Part::Keys))),
];

pub const fn keys<const IS_MAP: bool>() -> Member {
    Member::method("keys", 0, |vm, args| iterate::<IS_MAP>(vm, args, Part::Keys))
        .intrinsic(intrinsic::<IS_MAP>(CollectionMethod::Iterate(Part::Keys)))
}

pub const fn values<const IS_MAP: bool>() -> Member {
    Member::method("values", 0, |vm, args| iterate::<IS_MAP>(vm, args, Part::Values))
        .intrinsic(intrinsic::<IS_MAP>(CollectionMethod::Iterate(Part::Values)))
}

pub const fn entries<const IS_MAP: bool>() -> Member {
    Member::method("entries", 0, |vm, args| iterate::<IS_MAP>(vm, args, Part::Entries))
        .intrinsic(intrinsic::<IS_MAP>(CollectionMethod::Iterate(Part::Entries)))
}

/// 24.1.5.1 CreateMapIterator and 24.2.6.1 CreateSetIterator
fn iterate<const IS_MAP: bool>(vm: &mut Vm, args: &Args, part: Part) -> JsResult<Value> {
    let collection = receiver::<Collection<IS_MAP>>(vm, args)?;
    Ok(CollectionIterator::new(vm, collection, part).object.into())
}

/// 24.1.5.2.1 %MapIteratorPrototype%.next and 24.2.6.2.1 %SetIteratorPrototype%.next
pub fn next<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let item = iterator::<IS_MAP>(vm, args.this)?.step(vm);
    Ok(step_result(vm, item))
}

#[inline]
fn iterator<const IS_MAP: bool>(vm: &mut Vm, value: Value) -> JsResult<CollectionIterator> {
    let complaint = if IS_MAP { "is not a Map iterator" } else { "is not a Set iterator" };
    CollectionIterator::from_value(vm, Collection::<IS_MAP>::KIND, value)
        .ok_or_else(|| vm.value_error(value, complaint))
}

fn visit<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let complaint = if IS_MAP { "is not a Map" } else { "is not a Set" };
    let collection = args.get(0).as_data_object().ok_or_else(|| vm.value_error(args.get(0), complaint))?;
    Ok(CollectionIterator::new::<IS_MAP>(vm, collection, Part::Values).object.into())
}

fn advance<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(iterator::<IS_MAP>(vm, args.get(0))?.advance(vm).into())
}

fn current<const IS_MAP: bool>(vm: &mut Vm, args: &Args, part: Part) -> JsResult<Value> {
    Ok(iterator::<IS_MAP>(vm, args.get(0))?.current().map_or(Value::UNDEFINED, |pair| pair[part as usize]))
}
