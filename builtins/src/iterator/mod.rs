//! `Iterator` (27.1) and its helpers.

mod consume;
mod helper;
mod transform;
mod zip;

use fanjet_runtime::{
    Args, Builtin, Definition, Intrinsic, IteratorRecord, JsResult, Member, Object, PropertyKey, Standard, Trace,
    Value, Vm,
};

use self::helper::Operation;
use self::transform::{by_callback, by_count};
use crate::support::{receiver, step_result, this_object};

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Iterator,
        Builtin::constructor("Iterator", 0, constructor),
        Standard::IteratorPrototype,
        &[
            Member::method("concat", 0, transform::concat),
            Member::method("from", 1, from),
            Member::method("zip", 1, zip::zip::<false>),
            Member::method("zipKeyed", 1, zip::zip::<true>),
        ],
    ),
    Definition::object(
        Standard::IteratorPrototype,
        &[
            Member::accessor(
                "constructor",
                |vm, _| Ok(vm.standard(Standard::Iterator).into()),
                |vm, args| set_on_instance(vm, args, vm.names.constructor),
            ),
            Member::method("chunks", 1, transform::chunks),
            Member::method("drop", 1, |vm, args| by_count(vm, args, Operation::Drop)),
            Member::method("every", 1, consume::every),
            Member::method("filter", 1, |vm, args| by_callback(vm, args, Operation::Filter)),
            Member::method("find", 1, consume::find),
            Member::method("flatMap", 1, |vm, args| by_callback(vm, args, Operation::FlatMap)),
            Member::method("forEach", 1, consume::for_each),
            Member::method("includes", 1, consume::includes),
            Member::method("map", 1, |vm, args| by_callback(vm, args, Operation::Map)),
            Member::method("reduce", 1, consume::reduce),
            Member::method("some", 1, consume::some),
            Member::method("take", 1, |vm, args| by_count(vm, args, Operation::Take)),
            Member::method("toArray", 0, consume::to_array),
            Member::method("windows", 1, transform::windows),
            Member::method("[Symbol.dispose]", 0, dispose),
            Member::method("[Symbol.iterator]", 0, |_, args| Ok(args.this)).intrinsic(Intrinsic::Receiver),
            Member::accessor(
                "[Symbol.toStringTag]",
                |vm, _| Ok(vm.atom("Iterator").into()),
                |vm, args| set_on_instance(vm, args, vm.symbols.to_string_tag),
            ),
        ],
    ),
    Definition::object(
        Standard::IteratorHelperPrototype,
        &[
            Member::method("next", 0, helper::next),
            Member::method("return", 0, helper::return_),
            Member::tag("Iterator Helper"),
        ],
    )
    .inherits(Standard::IteratorPrototype),
    Definition::object(
        Standard::WrapForValidIteratorPrototype,
        &[Member::method("next", 0, wrapped_next), Member::method("return", 0, wrapped_return)],
    )
    .inherits(Standard::IteratorPrototype),
];

/// 27.1.3.1.1 Iterator
fn constructor(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    args.require_new(vm)?;
    if args.new_target == args.callee.into() {
        return Err(vm.type_error("Abstract class Iterator not directly constructable"));
    }
    let prototype = vm.prototype_from_constructor(args.new_target, Standard::IteratorPrototype)?;
    Ok(vm.new_object_with_prototype(Some(prototype)).into())
}

/// 7.3.37 SetterThatIgnoresPrototypeProperties
fn set_on_instance(vm: &mut Vm, args: &Args, key: PropertyKey) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    if vm.is_standard(object, Standard::IteratorPrototype) {
        return Err(vm.type_error(format!("Cannot assign to '{key}' of Iterator.prototype")));
    }
    if object.has_own_property(vm, key)? {
        object.set(vm, key, args.get(0))?;
    } else {
        object.create_data_property(vm, key, args.get(0))?;
    }
    Ok(Value::UNDEFINED)
}

/// Calls the `return` method of `iterator`, if it has one.
fn call_return(vm: &mut Vm, iterator: Value) -> JsResult<Option<Value>> {
    let Some(method) = iterator.get_method(vm, vm.names.return_)? else { return Ok(None) };
    method.call(vm, iterator, &[]).map(Some)
}

/// %IteratorPrototype%\[Symbol.dispose]
fn dispose(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    call_return(vm, args.this)?;
    Ok(Value::UNDEFINED)
}

/// 7.4.5 GetIteratorFlattenable, of a value that is already known to be acceptable.
fn flattenable(vm: &mut Vm, value: Value) -> JsResult<IteratorRecord> {
    match value.get_method(vm, vm.symbols.iterator)? {
        Some(method) => IteratorRecord::from_method(vm, value, method),
        None => value.require_object(vm).and_then(|iterator| IteratorRecord::direct(vm, iterator)),
    }
}

/// GetIteratorFlattenable, rejecting primitives.
fn flattenable_object(vm: &mut Vm, value: Value) -> JsResult<IteratorRecord> {
    value.require_object(vm)?;
    flattenable(vm, value)
}

/// The receiver as an iterator, and what `validate` makes of the arguments. If that throws, the receiver is closed.
fn open<T>(vm: &mut Vm, args: &Args, validate: impl FnOnce(&mut Vm) -> JsResult<T>) -> JsResult<(IteratorRecord, T)> {
    let iterator: Object = this_object(vm, args)?;
    let validated = validate(vm);
    let validated = IteratorRecord { iterator, next: Value::UNDEFINED }.close_on_error(vm, validated)?;
    Ok((IteratorRecord::direct(vm, iterator)?, validated))
}

/// An iterator that `Iterator.from` has given the helpers to.
#[derive(Trace)]
struct Wrapped(IteratorRecord);

/// 27.1.3.2.1 Iterator.from
fn from(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let source =
        if args.get(0).is_string() { flattenable(vm, args.get(0)) } else { flattenable_object(vm, args.get(0)) }?;
    if Value::from(vm.standard(Standard::Iterator)).ordinary_has_instance(vm, source.iterator.into())? {
        return Ok(source.iterator.into());
    }
    let prototype = vm.standard(Standard::WrapForValidIteratorPrototype);
    Ok(vm.new_data_object(prototype, Wrapped(source)).into())
}

fn wrapped_next(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let source = receiver::<Wrapped>(vm, args)?.data(vm).0;
    source.next.call(vm, source.iterator, &[])
}

fn wrapped_return(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let source = receiver::<Wrapped>(vm, args)?.data(vm).0;
    Ok(call_return(vm, source.iterator.into())?.unwrap_or_else(|| step_result(vm, None)))
}
