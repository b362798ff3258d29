//! `Promise.all`, `allSettled`, `any` and `race` (27.2.4).

use fanjet_runtime::{
    Args, Array, Builtin, Capability, Gc, IteratorRecord, JsResult, Outcome, Trace, Value, ValueList, Vm,
};

#[derive(Clone, Copy, PartialEq, Eq, Trace)]
pub(super) enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

/// What one call has gathered so far.
#[derive(Clone, Copy, Trace)]
struct Gathering {
    combinator: Combinator,
    results: Array,
    /// How many elements are not settled, plus one while the iteration goes on.
    remaining: usize,
    functions: [Value; 2],
}

/// What the handlers of one element share. It holds the gathering until either has been called.
#[derive(Trace)]
struct Element {
    gathering: Option<Gc<Gathering>>,
    index: u32,
}

static ELEMENT_FULFILLED: Builtin = Builtin::new("", 1, |vm, args| element_settled(vm, args, Ok(args.get(0))));
static ELEMENT_REJECTED: Builtin = Builtin::new("", 1, |vm, args| element_settled(vm, args, Err(args.get(0))));

pub(super) fn combine(vm: &mut Vm, args: &Args<'_>, combinator: Combinator) -> JsResult<Value> {
    let mut capability = Capability::new(vm, args.this)?;
    let functions = capability.functions(vm);
    if let Err(reason) = vm.attempt(|vm| subscribe_all(vm, args, combinator, functions))? {
        capability.settle(vm, Err(reason))?;
    }
    Ok(capability.promise.into())
}

fn subscribe_all(vm: &mut Vm, args: &Args<'_>, combinator: Combinator, functions: [Value; 2]) -> JsResult<()> {
    let resolve = args.this.get(vm, vm.names.resolve)?.require_function(vm)?;
    let iterator = IteratorRecord::of(vm, args.get(0))?;
    let results = vm.new_array();
    let gathering = vm.new_gc(Gathering { combinator, results, remaining: 1, functions });
    iterator.for_each(vm, |vm, value| {
        let index = results.len();
        results.push(vm, Value::UNDEFINED)?;
        let promise = resolve.call(vm, args.this, &[value])?;
        let element = vm.new_gc(Element { gathering: Some(gathering), index });
        let mut handlers = functions;
        if matches!(combinator, Combinator::All | Combinator::AllSettled) {
            handlers[0] = vm.new_native_closure(&ELEMENT_FULFILLED, element).into();
        }
        if matches!(combinator, Combinator::Any | Combinator::AllSettled) {
            handlers[1] = vm.new_native_closure(&ELEMENT_REJECTED, element).into();
        }
        gathering.data_mut(vm).remaining += 1;
        promise.invoke(vm, vm.names.then, &handlers).map(drop)
    })?;
    let outcome = count_down(vm, gathering);
    // A race of no promises stays pending.
    if combinator == Combinator::Race {
        return Ok(());
    }
    match outcome {
        Some(Ok(values)) => functions[0].call(vm, Value::UNDEFINED, &[values]).map(drop),
        Some(Err(error)) => Err(vm.throw(error)),
        None => Ok(()),
    }
}

/// The combined outcome, if nothing remains after one more is done.
fn count_down(vm: &mut Vm, gathering: Gc<Gathering>) -> Option<Outcome> {
    gathering.data_mut(vm).remaining -= 1;
    let Gathering { combinator, results, remaining, .. } = *gathering.data(vm);
    if remaining != 0 {
        return None;
    }
    if combinator != Combinator::Any {
        return Some(Ok(results.into()));
    }
    let mut errors = ValueList::new();
    for error in (0..results.len() as usize).filter_map(|index| results.dense_element(index)) {
        errors.push(vm, error);
    }
    Some(Err(vm.new_aggregate_error(&errors, "All promises were rejected").into()))
}

fn element_settled(vm: &mut Vm, args: &Args<'_>, outcome: Outcome) -> JsResult<Value> {
    let Some(element) = Gc::<Element>::from_value(args.captured()) else { return Ok(Value::UNDEFINED) };
    let Some(gathering) = element.data_mut(vm).gathering.take() else { return Ok(Value::UNDEFINED) };
    let Gathering { combinator, results, functions, .. } = *gathering.data(vm);
    let index = element.data(vm).index;
    let mut result = args.get(0);
    if combinator == Combinator::AllSettled {
        let (status, key) = if outcome.is_ok() { ("fulfilled", "value") } else { ("rejected", "reason") };
        let status = vm.atom(status).into();
        result = super::record(vm, &[("status", status), (key, result)]).into();
    }
    results.create_data_property(vm, index, result)?;
    match count_down(vm, gathering) {
        Some(Ok(values)) => functions[0].call(vm, Value::UNDEFINED, &[values]),
        Some(Err(error)) => functions[1].call(vm, Value::UNDEFINED, &[error]),
        None => Ok(Value::UNDEFINED),
    }
}
