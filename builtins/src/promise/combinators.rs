//! `Promise.all`, `allSettled`, `any` and `race` (27.2.4).
//!
//! An element whose `then` is the built-in one needs no handlers, since nobody could see them. If it is settled as
//! well, all that its job could show is when the count runs out, so a row of such elements shares one job.

use fanjet_runtime::{
    Args, Array, Builtin, Capability, Function, Gc, Intrinsic, Job, JsResult, Listener, Outcome, Promise, Standard,
    Trace, Value, ValueList, Vm,
};

#[derive(Clone, Copy, PartialEq, Eq, Trace)]
pub(super) enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

impl Combinator {
    /// Whether an element's `outcome` is kept for later. Any other settles the combined promise at once.
    fn gathers(self, outcome: Outcome) -> bool {
        match self {
            Self::All => outcome.is_ok(),
            Self::AllSettled => true,
            Self::Any => outcome.is_err(),
            Self::Race => false,
        }
    }
}

/// What one call has gathered so far.
#[derive(Clone, Copy, Trace)]
struct Gathering {
    combinator: Combinator,
    results: Array,
    /// How many jobs and handlers are still to count down, plus one while the iteration goes on.
    remaining: usize,
    capability: Capability,
}

/// What the handlers of one element share. It holds the gathering until either has been called.
#[derive(Trace)]
struct Element {
    gathering: Option<Gc<Gathering>>,
    index: u32,
}

static ELEMENT_FULFILLED: Builtin = Builtin::new("", 1, |vm, args| call_handler(vm, args, Ok(args.get(0))));
static ELEMENT_REJECTED: Builtin = Builtin::new("", 1, |vm, args| call_handler(vm, args, Err(args.get(0))));

pub(super) fn combine(vm: &mut Vm, args: &Args<'_>, combinator: Combinator) -> JsResult<Value> {
    let capability = Capability::new(vm, args.this)?;
    if let Err(reason) = vm.attempt(|vm| subscribe_all(vm, args, combinator, capability))? {
        capability.settle(vm, Err(reason))?;
    }
    Ok(capability.promise.into())
}

fn subscribe_all(vm: &mut Vm, args: &Args<'_>, combinator: Combinator, capability: Capability) -> JsResult<()> {
    let resolve = vm.get_cached(args.this, vm.names.resolve)?.require_function(vm)?;
    let results = vm.new_array();
    let gathering = vm.new_gc(Gathering { combinator, results, remaining: 1, capability });
    let is_standard = vm.is_standard(args.this, Standard::Promise);
    let mut subscriber =
        Subscriber { constructor: args.this, resolve, is_standard, gathering, listener: None, shared_job: None };
    vm.iterate(args.get(0), |vm, value| subscriber.subscribe(vm, value))?;
    let outcome = count_down(vm, gathering);
    // A race of no promises stays pending.
    if combinator == Combinator::Race {
        return Ok(());
    }
    match outcome {
        Some(Ok(values)) => capability.settle(vm, Ok(values)).map(drop),
        Some(Err(error)) => Err(vm.throw(error)),
        None => Ok(()),
    }
}

/// The loop over one call's elements.
struct Subscriber {
    constructor: Value,
    resolve: Function,
    /// Whether the constructor is this realm's `Promise`, whose resolving functions never throw.
    is_standard: bool,
    gathering: Gc<Gathering>,
    listener: Option<Gc<Listener>>,
    /// How many jobs were waiting, once the last job for settled elements had been queued.
    shared_job: Option<usize>,
}

impl Subscriber {
    #[inline]
    fn subscribe(&mut self, vm: &mut Vm, value: Value) -> JsResult<()> {
        let is_built_in =
            self.resolve.intrinsic() == Some(Intrinsic::PromiseResolve) && self.resolve.cell().realm() == vm.realm();
        let promise = if self.is_standard && is_built_in {
            vm.promise_resolve(value)?.into()
        } else {
            self.resolve.call(vm, self.constructor, &[value])?
        };
        let then = vm.get_cached(promise, vm.names.then)?;
        match vm.promise_with_plain_then(promise, then) {
            Some(promise) if self.is_standard => self.listen_to(vm, promise),
            _ => {
                let handlers = self.handlers(vm)?;
                then.call(vm, promise, &handlers).map(drop)
            }
        }
    }

    #[inline]
    fn listen_to(&mut self, vm: &mut Vm, promise: Promise) -> JsResult<()> {
        let gathering = self.gathering;
        let Gathering { combinator, results, capability, .. } = *gathering.data(vm);
        let Some(outcome) = promise.outcome(vm).filter(|&outcome| combinator.gathers(outcome)) else {
            let index = self.expect_result(vm)?;
            let listener = Listener { run: hear_outcome, state: gathering.into(), settles: Some(capability.promise) };
            let listener = *self.listener.get_or_insert_with(|| vm.new_gc(listener));
            promise.listen(vm, listener, index.into());
            return Ok(());
        };
        promise.mark_handled(vm);
        let result = result_of(vm, combinator, outcome);
        results.push(vm, result)?;
        if self.shared_job != Some(vm.job_count()) {
            gathering.data_mut(vm).remaining += 1;
            vm.enqueue_job(Job { run: finish_settled_elements, values: [gathering.into(); 3] });
            self.shared_job = Some(vm.job_count());
        }
        Ok(())
    }

    /// Makes room for one more result, and gives its index.
    fn expect_result(&self, vm: &mut Vm) -> JsResult<u32> {
        let gathering = self.gathering.data_mut(vm);
        gathering.remaining += 1;
        let results = gathering.results;
        // No script sees this, and it leaves the array free to hold only integers.
        results.push(vm, Value::int(0))?;
        Ok(results.len() - 1)
    }

    /// The arguments of the next element's `then`.
    fn handlers(&self, vm: &mut Vm) -> JsResult<[Value; 2]> {
        let Gathering { combinator, mut capability, .. } = *self.gathering.data(vm);
        let mut handlers = capability.functions(vm);
        self.gathering.data_mut(vm).capability = capability;
        let index = self.expect_result(vm)?;
        let element = vm.new_gc(Element { gathering: Some(self.gathering), index });
        if matches!(combinator, Combinator::All | Combinator::AllSettled) {
            handlers[0] = vm.new_native_closure(&ELEMENT_FULFILLED, element).into();
        }
        if matches!(combinator, Combinator::Any | Combinator::AllSettled) {
            handlers[1] = vm.new_native_closure(&ELEMENT_REJECTED, element).into();
        }
        Ok(handlers)
    }
}

/// What the combined list holds for an element.
#[inline]
fn result_of(vm: &mut Vm, combinator: Combinator, outcome: Outcome) -> Value {
    let (Ok(result) | Err(result)) = outcome;
    if combinator != Combinator::AllSettled {
        return result;
    }
    let (status, key) =
        if outcome.is_ok() { (vm.names.fulfilled, vm.names.value) } else { (vm.names.rejected, vm.names.reason) };
    let status = status.to_value(vm);
    let shape = vm.literal_shape(&[vm.names.status, key], 0);
    vm.new_object_with_shape(shape, &[status, result]).into()
}

fn call_handler(vm: &mut Vm, args: &Args<'_>, outcome: Outcome) -> JsResult<Value> {
    let Some(element) = Gc::<Element>::from_value(args.captured()) else { return Ok(Value::UNDEFINED) };
    let Some(gathering) = element.data_mut(vm).gathering.take() else { return Ok(Value::UNDEFINED) };
    let index = element.data(vm).index;
    element_settled(vm, gathering, index as usize, outcome)
}

fn hear_outcome(vm: &mut Vm, [gathering, index]: [Value; 2], outcome: Outcome) -> JsResult<()> {
    let gathering = Gc::from_value(gathering).expect("the listener has a gathering");
    let index = index.as_int().expect("an element has an index");
    element_settled(vm, gathering, index as usize, outcome).map(drop)
}

#[inline]
fn element_settled(vm: &mut Vm, gathering: Gc<Gathering>, index: usize, outcome: Outcome) -> JsResult<Value> {
    let Gathering { combinator, results, capability, .. } = *gathering.data(vm);
    if !combinator.gathers(outcome) {
        return capability.settle(vm, outcome);
    }
    let result = result_of(vm, combinator, outcome);
    results.set_dense(vm, index, result);
    finish_one(vm, gathering)
}

fn finish_settled_elements(vm: &mut Vm, gathering: Value, _: Value, _: Value) -> JsResult<()> {
    finish_one(vm, Gc::from_value(gathering).expect("the job has a gathering")).map(drop)
}

#[inline]
fn finish_one(vm: &mut Vm, gathering: Gc<Gathering>) -> JsResult<Value> {
    match count_down(vm, gathering) {
        Some(outcome) => gathering.data(vm).capability.settle(vm, outcome),
        None => Ok(Value::UNDEFINED),
    }
}

/// The combined outcome, if nothing remains after one more is done.
#[inline]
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
