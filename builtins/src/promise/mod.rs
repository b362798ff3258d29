//! The `Promise` constructor and prototype (27.2).

mod combinators;
mod finally;

use fanjet_runtime::abi::{Effects, Memory, Types, runtime_call};
use fanjet_runtime::{
    Args, Builtin, Capability, Definition, Intrinsic, JsResult, Member, Object, Outcome, PromiseSlots, Protector,
    Standard, Value, Vm,
};

use self::combinators::{Combinator, combine};

pub(crate) const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Promise,
        Builtin::constructor("Promise", 1, construct).direct_new(const { &[&NEW_PROMISE] }),
        Standard::PromisePrototype,
        &[
            Member::method("all", 1, |vm, args| combine(vm, args, Combinator::All)),
            Member::method("allSettled", 1, |vm, args| combine(vm, args, Combinator::AllSettled)),
            Member::method("any", 1, |vm, args| combine(vm, args, Combinator::Any)),
            Member::method("race", 1, |vm, args| combine(vm, args, Combinator::Race)),
            Member::method("reject", 1, |vm, args| settled(vm, args.this, Err(args.get(0)))),
            Member::method("resolve", 1, resolve).intrinsic(Intrinsic::PromiseResolve),
            Member::method("try", 1, try_call),
            Member::method("withResolvers", 0, with_resolvers),
            Member::species(),
            Member::guard("[Symbol.species]", Protector::Promise),
        ],
    ),
    Definition::prototype(
        Standard::PromisePrototype,
        Standard::Promise,
        &[
            Member::method("then", 2, then).intrinsic(Intrinsic::PromiseThen).direct(const { &[&PLAIN_THEN] }),
            Member::method("catch", 1, |vm, args| promise_catch(vm, args.this, args.get(0)))
                .direct(const { &[&PROMISE_CATCH] }),
            Member::method("finally", 1, finally::finally),
            Member::guard("constructor", Protector::Promise),
            Member::tag("Promise"),
        ],
    ),
];

/// 27.2.3.1
fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    args.require_new(vm)?;
    new_promise(vm, args.new_target, args.get(0))
}

#[runtime_call(Effects::ANYTHING, gives = Types::UNCALLABLE)]
fn new_promise(vm: &mut Vm, new_target: Value, executor: Value) -> JsResult<Value> {
    let executor = executor.require_function(vm)?;
    let promise = if vm.is_standard(new_target, Standard::Promise) {
        vm.new_promise()
    } else {
        let prototype = vm.prototype_from_constructor(new_target, Standard::PromisePrototype)?;
        vm.new_data_object(prototype, PromiseSlots::default())
    };
    let functions = promise.resolving_functions(vm);
    if let Err(reason) = vm.attempt(|vm| executor.call(vm, Value::UNDEFINED, &functions))? {
        promise.settle_once(vm, Err(reason))?;
    }
    Ok(promise.into())
}

fn settled(vm: &mut Vm, constructor: Value, outcome: Outcome) -> JsResult<Value> {
    let capability = Capability::new(vm, constructor)?;
    capability.settle(vm, outcome)?;
    Ok(capability.promise.into())
}

/// PromiseResolve (27.2.4.7.1)
fn promise_resolve(vm: &mut Vm, constructor: Value, value: Value) -> JsResult<Value> {
    match vm.promise_of_class(value, constructor)? {
        Some(promise) => Ok(promise.into()),
        None => settled(vm, constructor, Ok(value)),
    }
}

/// 27.2.4.7
fn resolve(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    args.this.require_object(vm)?;
    promise_resolve(vm, args.this, args.get(0))
}

/// 27.2.4.8
fn try_call(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let capability = Capability::new(vm, args.this)?;
    let outcome = vm.attempt(|vm| args.get(0).call(vm, Value::UNDEFINED, args.rest(1)))?;
    capability.settle(vm, outcome)?;
    Ok(capability.promise.into())
}

/// 27.2.4.9
fn with_resolvers(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let mut capability = Capability::new(vm, args.this)?;
    let [resolve, reject] = capability.functions(vm);
    Ok(record(vm, &[("promise", capability.promise.into()), ("resolve", resolve), ("reject", reject)]).into())
}

fn record(vm: &mut Vm, properties: &[(&str, Value)]) -> Object {
    let object = vm.new_object();
    for &(key, value) in properties {
        object.insert(vm, key, value, fanjet_runtime::PropertyFlags::DEFAULT);
    }
    object
}

/// 27.2.5.4
fn then(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    if let Some(derived) = plain_then(vm, args.this, args.get(0), args.get(1)) {
        return Ok(derived.into());
    }
    let promise =
        args.this.as_data_object::<PromiseSlots>().ok_or_else(|| vm.value_error(args.this, "is not a promise"))?;
    let constructor = promise.species_constructor(vm, Standard::Promise)?;
    let capability = Capability::new(vm, constructor.into())?;
    promise.then(vm, args.get(0), args.get(1), Some(capability));
    Ok(capability.promise.into())
}

/// `then`, where its species is the usual one.
#[runtime_call(Effects::ACTS.writing(Memory::ENGINE.union(Memory::COROUTINES)))]
#[inline(always)]
fn plain_then(vm: &mut Vm, this: Value, on_fulfilled: Value, on_rejected: Value) -> Option<Object> {
    let promise = match vm.ordinary_promise(this) {
        Some(promise) => promise,
        None => this.as_data_object::<PromiseSlots>().filter(|promise| promise.has_plain_species(vm))?,
    };
    let derived = vm.new_promise();
    promise.then(vm, on_fulfilled, on_rejected, Some(derived.into()));
    Some(*derived)
}

/// 27.2.5.1
#[runtime_call(Effects::ANYTHING)]
fn promise_catch(vm: &mut Vm, this: Value, on_rejected: Value) -> JsResult<Value> {
    let then = vm.get_cached(this, vm.names.then)?;
    if vm.promise_with_plain_then(this, then).is_some()
        && let Some(derived) = plain_then(vm, this, Value::UNDEFINED, on_rejected)
    {
        return Ok(derived.into());
    }
    then.call(vm, this, &[Value::UNDEFINED, on_rejected])
}
