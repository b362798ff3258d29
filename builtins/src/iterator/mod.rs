//! `Iterator` (27.1) and its helpers.

mod consume;
mod helper;
mod transform;
mod zip;

use fanjet_bytecode::ScriptFile;
use fanjet_runtime::{
    Args, Builtin, Definition, Intrinsic, IteratorRecord, JsResult, Member, Object, PropertyKey, Standard, Trace,
    Value, Vm,
};

use crate::support::{receiver, step_result, this_object};

const CONSUME: ScriptFile = ScriptFile::new(include_str!("consume.js"));
const TRANSFORM: ScriptFile = ScriptFile::new(include_str!("transform.js"));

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
            Member::script("drop", 1, &TRANSFORM.function("drop")),
            Member::script("every", 1, &CONSUME.function("every")),
            Member::script("filter", 1, &TRANSFORM.function("filter")),
            Member::script("find", 1, &CONSUME.function("find")),
            Member::script("flatMap", 1, &TRANSFORM.function("flatMap")),
            Member::script("forEach", 1, &CONSUME.function("forEach")),
            Member::method("includes", 1, consume::includes),
            Member::script("map", 1, &TRANSFORM.function("map")),
            Member::script("reduce", 1, &CONSUME.function("reduce")),
            Member::script("some", 1, &CONSUME.function("some")),
            Member::script("take", 1, &TRANSFORM.function("take")),
            Member::script("toArray", 0, &CONSUME.function("toArray")),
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
            Member::script("next", 0, &TRANSFORM.function("next")).intrinsic(Intrinsic::OtherResumption),
            Member::script("return", 0, &TRANSFORM.function("close")).intrinsic(Intrinsic::OtherResumption),
            Member::tag("Iterator Helper"),
        ],
    )
    .inherits(Standard::IteratorPrototype),
    Definition::object(
        Standard::WrapForValidIteratorPrototype,
        &[Member::method("next", 0, wrapped_next), Member::method("return", 0, wrapped_return)],
    )
    .inherits(Standard::IteratorPrototype),
    Definition::extend(Standard::Helpers, HELPERS),
];

const HELPERS: &[Member] = &[
    Member::computed("steps", |vm| vm.symbols.helper_steps.to_value(vm)),
    Member::computed("resume", |vm| vm.symbols.helper_resume.to_value(vm)),
    Member::computed("source", |vm| vm.symbols.helper_source.to_value(vm)),
    Member::computed("isUnread", |vm| vm.symbols.is_unread.to_value(vm)),
    Member::method("newHelper", 3, |vm, args| Ok(vm.new_iterator_helper(args.get(0), args.get(1), args.get(2)).into()))
        .intrinsic(Intrinsic::NewIteratorHelper),
    Member::script("appendAll", 2, &CONSUME.function("appendAll")),
    Member::method("notObject", 1, |vm, args| args.get(0).require_object(vm).map(Value::from)),
    Member::method("closeIterator", 1, |vm, args| unopened(vm, args.get(0))?.close(vm).map(|()| Value::UNDEFINED)),
    Member::method("refuseCallback", 2, |vm, args| {
        validate(vm, args.get(0), |vm| args.get(1).require_function(vm)).map(Value::from)
    }),
    Member::method("checkedCount", 2, |vm, args| {
        let count = validate(vm, args.get(0), |vm| {
            let count = args.get(1).to_number(vm)?;
            transform::checked_count(vm, count)
        })?;
        Ok(Value::number(count as f64))
    }),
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

/// An iterator whose `next` has not been read, and which can only be closed.
fn unopened(vm: &mut Vm, iterator: Value) -> JsResult<IteratorRecord> {
    Ok(IteratorRecord { iterator: iterator.require_object(vm)?, next: Value::UNDEFINED })
}

/// What `check` makes of a helper's arguments. If that throws, `iterator` is closed.
fn validate<T>(vm: &mut Vm, iterator: Value, check: impl FnOnce(&mut Vm) -> JsResult<T>) -> JsResult<T> {
    let iterator = unopened(vm, iterator)?;
    let checked = check(vm);
    iterator.close_on_error(vm, checked)
}

/// The receiver as an iterator, and what `check` makes of the arguments.
fn open<T>(vm: &mut Vm, args: &Args, check: impl FnOnce(&mut Vm) -> JsResult<T>) -> JsResult<(IteratorRecord, T)> {
    let iterator: Object = this_object(vm, args)?;
    let checked = validate(vm, args.this, check)?;
    Ok((IteratorRecord::direct(vm, iterator)?, checked))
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
