//! The `Promise` constructor and prototype (27.2).

mod combinators;

use fanjet_runtime::{
    Args, Builtin, Capability, Definition, Intrinsic, JsResult, List, Member, Object, Outcome, PromiseSlots, Protector,
    Standard, Value, Vm,
};

use self::combinators::{Combinator, combine};

pub(crate) const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Promise,
        Builtin::constructor("Promise", 1, construct),
        Standard::PromisePrototype,
        &[
            Member::method("all", 1, |vm, args| combine(vm, args, Combinator::All)),
            Member::method("allSettled", 1, |vm, args| combine(vm, args, Combinator::AllSettled)),
            Member::method("any", 1, |vm, args| combine(vm, args, Combinator::Any)),
            Member::method("race", 1, |vm, args| combine(vm, args, Combinator::Race)),
            Member::method("reject", 1, |vm, args| settled(vm, args.this, Err(args.get(0)))),
            Member::method("resolve", 1, resolve),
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
            Member::method("then", 2, then).intrinsic(Intrinsic::PromiseThen),
            Member::method("catch", 1, |vm, args| {
                args.this.invoke(vm, vm.names.then, &[Value::UNDEFINED, args.get(0)])
            }),
            Member::method("finally", 1, finally),
            Member::tag("Promise"),
        ],
    ),
];

/// 27.2.3.1
fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    args.require_new(vm)?;
    let executor = args.get(0).require_function(vm)?;
    let prototype = vm.prototype_from_constructor(args.new_target, Standard::PromisePrototype)?;
    let promise = vm.new_data_object(prototype, PromiseSlots::default());
    let functions = promise.resolving_functions(vm);
    if let Err(reason) = vm.attempt(|vm| executor.call(vm, Value::UNDEFINED, &functions))? {
        functions[1].call(vm, Value::UNDEFINED, &[reason])?;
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
    let promise =
        args.this.as_data_object::<PromiseSlots>().ok_or_else(|| vm.value_error(args.this, "is not a promise"))?;
    let capability = if promise.has_plain_species(vm) {
        vm.new_promise().into()
    } else {
        let constructor = promise.species_constructor(vm, Standard::Promise)?;
        Capability::new(vm, constructor.into())?
    };
    promise.then(vm, args.get(0), args.get(1), Some(capability));
    Ok(capability.promise.into())
}

static THEN_FINALLY: Builtin = Builtin::new("", 1, |vm, args| run_finally(vm, args, &RETURN_CAPTURED));
static CATCH_FINALLY: Builtin = Builtin::new("", 1, |vm, args| run_finally(vm, args, &THROW_CAPTURED));
static RETURN_CAPTURED: Builtin = Builtin::new("", 0, |_, args| Ok(args.captured()));
static THROW_CAPTURED: Builtin = Builtin::new("", 0, |vm, args| Err(vm.throw(args.captured())));

/// 27.2.5.3
fn finally(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let constructor = args.this.require_object(vm)?.species_constructor(vm, Standard::Promise)?;
    let mut handlers = [args.get(0); 2];
    if args.get(0).is_callable() {
        let captured = vm.new_list(&[args.get(0), constructor.into()]);
        handlers = [&THEN_FINALLY, &CATCH_FINALLY].map(|builtin| vm.new_native_closure(builtin, captured).into());
    }
    args.this.invoke(vm, vm.names.then, &handlers)
}

/// Runs the callback, waits for its result, and then passes the original outcome on with `pass_on`.
fn run_finally(vm: &mut Vm, args: &Args<'_>, pass_on: &'static Builtin) -> JsResult<Value> {
    let captured = List::from_value(args.captured());
    let Some(&[callback, constructor]) = captured.as_ref().map(List::values) else {
        return Ok(Value::UNDEFINED);
    };
    let result = callback.call(vm, Value::UNDEFINED, &[])?;
    let promise = promise_resolve(vm, constructor, result)?;
    let pass_on = vm.new_native_closure(pass_on, args.get(0));
    promise.invoke(vm, vm.names.then, &[pass_on.into()])
}
