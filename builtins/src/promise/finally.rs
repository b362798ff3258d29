//! `Promise.prototype.finally` (27.2.5.3). Where `then` is the built-in one, listeners take the place of its handlers.

use fanjet_runtime::{Args, Builtin, JsResult, List, Listener, Outcome, Promise, PromiseSlots, Standard, Value, Vm};

static THEN_FINALLY: Builtin = Builtin::new("", 1, |vm, args| call_handler(vm, args, Ok(args.get(0))));
static CATCH_FINALLY: Builtin = Builtin::new("", 1, |vm, args| call_handler(vm, args, Err(args.get(0))));
static RETURN_CAPTURED: Builtin = Builtin::new("", 0, |_, args| Ok(args.captured()));
static THROW_CAPTURED: Builtin = Builtin::new("", 0, |vm, args| Err(vm.throw(args.captured())));

pub(super) fn finally(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let callback = args.get(0);
    let is_plain = args.this.as_data_object::<PromiseSlots>().is_some_and(|promise| promise.has_plain_species(vm));
    let constructor = if is_plain {
        vm.standard(Standard::Promise).into()
    } else {
        args.this.require_object(vm)?.species_constructor(vm, Standard::Promise)?.into()
    };
    let then = vm.get_cached(args.this, vm.names.then)?;
    if !callback.is_callable() {
        return then.call(vm, args.this, &[callback; 2]);
    }
    if is_plain && let Some(promise) = vm.promise_with_plain_then(args.this, then) {
        return Ok(derive(vm, promise, Listener { run: hear_original, state: callback, settles: None }));
    }
    let captured = vm.new_list(&[callback, constructor]);
    let handlers = [&THEN_FINALLY, &CATCH_FINALLY].map(|builtin| vm.new_native_closure(builtin, captured).into());
    then.call(vm, args.this, &handlers)
}

/// The promise that `then` would give. The listener has it as its detail, and settles it.
fn derive(vm: &mut Vm, promise: Promise, listener: Listener) -> Value {
    let derived = vm.new_promise().into();
    let listener = vm.new_gc(listener);
    promise.listen(vm, listener, derived);
    derived
}

fn settle_derived(vm: &mut Vm, derived: Value, outcome: Outcome) -> JsResult<()> {
    derived.as_data_object::<PromiseSlots>().expect("the detail is a promise").settle(vm, outcome)
}

fn call_handler(vm: &mut Vm, args: &Args<'_>, original: Outcome) -> JsResult<Value> {
    let captured = List::from_value(args.captured());
    let Some(&[callback, constructor]) = captured.as_ref().map(List::values) else {
        return Ok(Value::UNDEFINED);
    };
    run_callback(vm, callback, constructor, original)
}

fn hear_original(vm: &mut Vm, [callback, derived]: [Value; 2], original: Outcome) -> JsResult<()> {
    let constructor = vm.standard(Standard::Promise).into();
    let outcome = vm.attempt(|vm| run_callback(vm, callback, constructor, original))?;
    settle_derived(vm, derived, outcome)
}

/// Runs the callback. Gives a promise that waits for its result, and then passes the `original` outcome on.
fn run_callback(vm: &mut Vm, callback: Value, constructor: Value, original: Outcome) -> JsResult<Value> {
    let result = callback.call(vm, Value::UNDEFINED, &[])?;
    let promise = super::promise_resolve(vm, constructor, result)?;
    let then = vm.get_cached(promise, vm.names.then)?;
    let (Ok(state) | Err(state)) = original;
    if let Some(promise) = vm.promise_with_plain_then(promise, then) {
        let run = if original.is_ok() { pass_value_on } else { pass_reason_on };
        return Ok(derive(vm, promise, Listener { run, state, settles: None }));
    }
    let pass_on = vm.new_native_closure(if original.is_ok() { &RETURN_CAPTURED } else { &THROW_CAPTURED }, state);
    then.call(vm, promise, &[pass_on.into()])
}

fn pass_value_on(vm: &mut Vm, [value, derived]: [Value; 2], outcome: Outcome) -> JsResult<()> {
    settle_derived(vm, derived, outcome.and(Ok(value)))
}

fn pass_reason_on(vm: &mut Vm, [reason, derived]: [Value; 2], outcome: Outcome) -> JsResult<()> {
    settle_derived(vm, derived, outcome.and(Err(reason)))
}
