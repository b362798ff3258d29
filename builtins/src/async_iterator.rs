//! %AsyncIteratorPrototype% (27.1.3), and the wrapper that makes a synchronous iterator asynchronous (27.1.6).

use fanjet_bytecode::ResumeMode;
use fanjet_runtime::{
    Args, AsyncFromSync, Awaited, Builtin, Definition, JsResult, Member, Promise, Standard, Value, Vm,
};

pub(crate) const DEFINITIONS: &[Definition] = &[
    Definition::object(
        Standard::AsyncIteratorPrototype,
        &[
            Member::method("[Symbol.asyncIterator]", 0, |_, args| Ok(args.this)),
            Member::method("[Symbol.asyncDispose]", 0, |vm, args| {
                promise_to(vm, |vm, promise| dispose(vm, args.this, promise))
            }),
        ],
    ),
    Definition::object(
        Standard::AsyncFromSyncIteratorPrototype,
        &[
            Member::method("next", 1, |vm, args| forward(vm, args, ResumeMode::Next)),
            Member::method("return", 1, |vm, args| forward(vm, args, ResumeMode::Return)),
            Member::method("throw", 1, |vm, args| forward(vm, args, ResumeMode::Throw)),
        ],
    )
    .inherits(Standard::AsyncIteratorPrototype),
];

static IGNORE: Builtin = Builtin::new("", 1, |_, _| Ok(Value::UNDEFINED));

static WRAP_RESULT: Builtin =
    Builtin::new("", 1, |vm, args| Ok(vm.iterator_result(args.get(0), args.captured() == Value::TRUE)));

static CLOSE_AND_THROW: Builtin = Builtin::new("", 1, |vm, args| {
    let thrown = vm.throw(args.get(0));
    Err(args
        .captured()
        .as_data_object::<AsyncFromSync>()
        .map_or(thrown, |wrapper| { wrapper.data(vm).0 }.close_abruptly(vm)))
});

/// A promise that `start` arranges to settle, or that is rejected with what it throws (IfAbruptRejectPromise).
fn promise_to(vm: &mut Vm, start: impl FnOnce(&mut Vm, Promise) -> JsResult<()>) -> JsResult<Value> {
    let promise = vm.new_promise();
    if let Err(reason) = vm.attempt(|vm| start(vm, promise))? {
        promise.settle(vm, Err(reason))?;
    }
    Ok(promise.into())
}

fn dispose(vm: &mut Vm, iterator: Value, promise: Promise) -> JsResult<()> {
    let Some(method) = iterator.get_method(vm, vm.names.return_)? else {
        return promise.settle(vm, Ok(Value::UNDEFINED));
    };
    let result = method.call(vm, iterator, &[])?;
    let ignore = vm.new_native_closure(&IGNORE, Value::UNDEFINED).into();
    vm.promise_resolve(result)?.then(vm, ignore, Value::UNDEFINED, Some(promise.into()));
    Ok(())
}

/// The three methods of %AsyncFromSyncIteratorPrototype%, with AsyncFromSyncIteratorContinuation.
fn forward(vm: &mut Vm, args: &Args<'_>, mode: ResumeMode) -> JsResult<Value> {
    let awaited = vm.take_announcement(args.callee);
    match vm.attempt(|vm| forward_or_throw(vm, args, mode, awaited))? {
        Ok(result) => Ok(result),
        Err(reason) => vm.settled_promise(Err(reason)).map(Value::from),
    }
}

fn forward_or_throw(vm: &mut Vm, args: &Args<'_>, mode: ResumeMode, awaited: Option<Awaited>) -> JsResult<Value> {
    let wrapper =
        args.this.as_data_object::<AsyncFromSync>().ok_or_else(|| vm.value_error(args.this, "is not an iterator"))?;
    let record = wrapper.data(vm).0;
    let iterator = Value::from(record.iterator);
    let method = match mode {
        ResumeMode::Next => Some(record.next),
        ResumeMode::Return => iterator.get_method(vm, vm.names.return_)?.map(Value::from),
        ResumeMode::Throw => iterator.get_method(vm, vm.names.throw)?.map(Value::from),
    };
    let Some(method) = method else {
        if mode == ResumeMode::Throw {
            record.close(vm)?;
            return Err(vm.type_error("The iterator does not provide a 'throw' method"));
        }
        let result = vm.iterator_result(args.get(0), true);
        return vm.settled_promise(Ok(result)).map(Value::from);
    };
    let result = method.call(vm, iterator, &args.values[..args.len().min(1)])?.require_object(vm)?;
    let done = vm.get_cached(result.into(), vm.names.done)?.to_boolean();
    let value = vm.get_cached(result.into(), vm.names.value)?;
    if let Some(result) = awaited.and_then(|awaited| awaited.iterator_result_after_await(vm, value, done)) {
        return Ok(result);
    }
    let closes = !done && mode != ResumeMode::Return;
    let settled =
        vm.promise_resolve(value).map_err(|thrown| if closes { record.close_abruptly(vm) } else { thrown })?;
    let on_fulfilled = vm.new_native_closure(&WRAP_RESULT, done).into();
    let on_rejected = if closes { vm.new_native_closure(&CLOSE_AND_THROW, wrapper).into() } else { Value::UNDEFINED };
    let promise = vm.new_promise();
    settled.then(vm, on_fulfilled, on_rejected, Some(promise.into()));
    Ok(promise.into())
}
