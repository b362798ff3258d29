//! Promises (27.2): their states, reactions and jobs. The `Promise` constructor and its methods build on this.

use crate::coroutine::Coroutine;
use crate::{
    Args, Backup, Builtin, CallId, DataObject, ErrorType, Function, Gc, Intrinsic, Job, JsResult, Object, Protector,
    Standard, Trace, Value, ValueList, Vm,
};

/// The outcome of a promise or a call: a value, or the reason for a failure.
pub type Outcome = Result<Value, Value>;

/// What an engine keeps about all its promises.
#[derive(Default, Trace)]
pub(crate) struct Promises {
    /// Those that had no handler when they were rejected.
    pub(crate) rejected: Vec<Promise>,
}

/// The internal slots of a promise.
#[derive(Clone, Default, Trace)]
#[trace(backup = Backup::copy)]
pub struct PromiseSlots {
    state: State,
    result: Value,
    /// The latest reaction, which links to the earlier ones.
    reactions: Option<Gc<Reaction>>,
    is_handled: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Trace)]
enum State {
    #[default]
    Pending,
    Fulfilled,
    Rejected,
}

/// A promise object.
pub type Promise = DataObject<PromiseSlots>;

/// A handler that is not callable passes the outcome on. `target` is a capability, a coroutine or `undefined`.
#[derive(Clone, Copy, Trace)]
struct Reaction {
    on_fulfilled: Value,
    on_rejected: Value,
    target: Value,
    link: Option<Gc<Reaction>>,
    /// The host's call that added it.
    call: CallId,
}

/// A promise and the way to settle it (27.2.1.1). One of this realm's own needs no functions for that.
#[derive(Clone, Copy, Trace)]
pub struct Capability {
    /// The promise.
    pub promise: Object,
    functions: Option<[Value; 2]>,
}

/// Shared by a pair of resolving functions. It holds the promise until either has been called.
#[derive(Clone, Trace)]
#[trace(backup = Backup::copy)]
struct Unresolved(Option<Promise>);

/// What a foreign constructor has passed to its executor.
#[derive(Trace)]
struct ExecutorArguments([Value; 2]);

static RESOLVE: Builtin = Builtin::new("", 1, |vm, args| settle_once(vm, args, Ok(args.get(0))));
static REJECT: Builtin = Builtin::new("", 1, |vm, args| settle_once(vm, args, Err(args.get(0))));

/// GetCapabilitiesExecutor
static EXECUTOR: Builtin = Builtin::new("", 2, |vm, args| {
    let Some(shared) = Gc::<ExecutorArguments>::from_value(args.captured()) else { return Ok(Value::UNDEFINED) };
    if shared.data(vm).0 != [Value::UNDEFINED; 2] {
        return Err(vm.type_error("Promise executor has already been invoked with non-undefined arguments"));
    }
    shared.data_mut(vm).0 = [args.get(0), args.get(1)];
    Ok(Value::UNDEFINED)
});

fn settle_once(vm: &mut Vm, args: &Args<'_>, outcome: Outcome) -> JsResult<Value> {
    if let Some(shared) = Gc::<Unresolved>::from_value(args.captured())
        && let Some(promise) = shared.plain_data_mut(vm).0.take()
    {
        promise.settle(vm, outcome)?;
    }
    Ok(Value::UNDEFINED)
}

impl Promise {
    /// How it was settled, if it was.
    pub fn outcome(self, vm: &Vm) -> Option<Outcome> {
        let slots = self.data(vm);
        match slots.state {
            State::Pending => None,
            State::Fulfilled => Some(Ok(slots.result)),
            State::Rejected => Some(Err(slots.result)),
        }
    }

    /// Keeps a rejection from being reported as unhandled.
    pub fn mark_handled(self, vm: &mut Vm) {
        self.plain_data_mut(vm).is_handled = true;
    }

    /// CreateResolvingFunctions (27.2.1.3): `resolve`, then `reject`.
    pub fn resolving_functions(self, vm: &mut Vm) -> [Value; 2] {
        let shared = vm.new_gc(Unresolved(Some(self)));
        [&RESOLVE, &REJECT].map(|builtin| vm.new_native_closure(builtin, shared).into())
    }

    /// Resolves or rejects a promise that nothing has resolved before. It fails only if the script is being ended.
    #[inline]
    pub fn settle(self, vm: &mut Vm, outcome: Outcome) -> JsResult<()> {
        let outcome = match outcome.ok().and_then(Value::as_object) {
            None => outcome,
            Some(object) if object == *self => {
                Err(vm.new_error(ErrorType::Type, "Chaining cycle detected for promise").into())
            }
            Some(object) => match vm.attempt(|vm| vm.get_cached(object.into(), vm.names.then))? {
                Ok(then) if then.is_callable() => {
                    vm.enqueue_job(Job { run: resolve_thenable, values: [self.into(), object.into(), then] });
                    return Ok(());
                }
                then => then.and(outcome),
            },
        };
        self.complete(vm, outcome);
        Ok(())
    }

    /// FulfillPromise and RejectPromise
    #[inline]
    fn complete(self, vm: &mut Vm, outcome: Outcome) {
        let slots = self.data_mut(vm);
        let (Ok(result) | Err(result)) = outcome;
        slots.state = if outcome.is_ok() { State::Fulfilled } else { State::Rejected };
        slots.result = result;
        let latest = slots.reactions.take();
        if outcome.is_err() && !slots.is_handled {
            vm.note_rejection(self);
        }
        if let Some(latest) = latest {
            Reaction::trigger(vm, latest, outcome);
        }
    }

    /// Whether `then` would make a plain promise, and no script could see it find that out.
    #[inline]
    pub fn has_plain_species(self, vm: &mut Vm) -> bool {
        let constructor = vm.find_data(*self, vm.names.constructor).flatten();
        vm.holds(Protector::Promise) && constructor.is_some_and(|found| vm.is_standard(found, Standard::Promise))
    }

    /// PerformPromiseThen (27.2.5.4.1)
    #[inline]
    pub fn then(self, vm: &mut Vm, on_fulfilled: Value, on_rejected: Value, result: Option<Capability>) {
        let target = match result {
            None => Value::UNDEFINED,
            Some(Capability { promise, functions: None }) => promise.into(),
            Some(foreign) => vm.new_gc(foreign).into(),
        };
        self.react(vm, Reaction { on_fulfilled, on_rejected, target, link: None, call: vm.current_call() });
    }

    #[inline(always)]
    fn react(self, vm: &mut Vm, reaction: Reaction) {
        self.mark_handled(vm);
        match self.outcome(vm) {
            Some(outcome) => vm.enqueue_job(reaction.job(outcome)),
            None => {
                let reaction = vm.new_gc(Reaction { link: self.data(vm).reactions, ..reaction });
                self.data_mut(vm).reactions = Some(reaction);
            }
        }
    }
}

impl Reaction {
    /// TriggerPromiseReactions (27.2.1.8), for the list that starts at `latest`.
    fn trigger(vm: &mut Vm, latest: Gc<Self>, outcome: Outcome) {
        let first = *latest.data(vm);
        if first.link.is_none() {
            return vm.enqueue_reaction(first.call, first.job(outcome));
        }
        let mut next = Some(latest);
        vm.enqueue_in_reverse(|vm| {
            while let Some(reaction) = next.map(|reaction| *reaction.data(vm)) {
                vm.enqueue_reaction(reaction.call, reaction.job(outcome));
                next = reaction.link;
            }
        });
    }

    #[inline(always)]
    fn job(self, outcome: Outcome) -> Job {
        match outcome {
            Ok(value) => Job {
                run: |vm, [handler, value, target]| run_reaction(vm, handler, Ok(value), target),
                values: [self.on_fulfilled, value, self.target],
            },
            Err(reason) => Job {
                run: |vm, [handler, reason, target]| run_reaction(vm, handler, Err(reason), target),
                values: [self.on_rejected, reason, self.target],
            },
        }
    }
}

/// NewPromiseReactionJob (27.2.2.1)
#[inline(always)]
fn run_reaction(vm: &mut Vm, handler: Value, outcome: Outcome, target: Value) -> JsResult<()> {
    let outcome = match (handler.as_function(), outcome) {
        (Some(handler), Ok(argument) | Err(argument)) => {
            vm.attempt(|vm| handler.call(vm, Value::UNDEFINED, &[argument]))?
        }
        (None, _) => outcome,
    };
    if let Some(coroutine) = Coroutine::from_value(target) {
        coroutine.finish_await(vm, outcome)
    } else if let Some(promise) = target.as_data_object::<PromiseSlots>() {
        promise.settle(vm, outcome)
    } else if let Some(foreign) = Gc::<Capability>::from_value(target) {
        foreign.data(vm).settle(vm, outcome)
    } else {
        Ok(())
    }
}

/// NewPromiseResolveThenableJob (27.2.2.2)
fn resolve_thenable(vm: &mut Vm, [promise, thenable, then]: [Value; 3]) -> JsResult<()> {
    let Some(promise) = promise.as_data_object::<PromiseSlots>() else { return Ok(()) };
    // The built-in `then` would show nobody the resolving functions, or the promise that it makes.
    let is_built_in =
        |then: Function| then.intrinsic() == Some(Intrinsic::PromiseThen) && then.cell().realm() == vm.realm();
    if then.as_function().is_some_and(is_built_in)
        && let Some(inner) = thenable.as_data_object::<PromiseSlots>()
        && inner.has_plain_species(vm)
    {
        inner.then(vm, Value::UNDEFINED, Value::UNDEFINED, Some(promise.into()));
        return Ok(());
    }
    let functions = promise.resolving_functions(vm);
    if let Err(reason) = vm.attempt(|vm| then.call(vm, thenable, &functions))? {
        functions[1].call(vm, Value::UNDEFINED, &[reason])?;
    }
    Ok(())
}

impl Capability {
    /// NewPromiseCapability (27.2.1.5). The result may be settled only once.
    pub fn new(vm: &mut Vm, constructor: Value) -> JsResult<Self> {
        if vm.is_standard(constructor, Standard::Promise) {
            return Ok(vm.new_promise().into());
        }
        let constructor: Function = constructor.require_constructor(vm)?;
        let shared = vm.new_gc(ExecutorArguments([Value::UNDEFINED; 2]));
        let executor = vm.new_native_closure(&EXECUTOR, shared);
        let promise = constructor.construct(vm, &[executor.into()], constructor)?;
        let functions = shared.data(vm).0;
        if !functions.iter().all(|function| function.is_callable()) {
            return Err(vm.type_error("Promise resolve or reject function is not callable"));
        }
        Ok(Self { promise, functions: Some(functions) })
    }

    /// The `resolve` and `reject` functions. From now on the capability may be settled any number of times.
    pub fn functions(&mut self, vm: &mut Vm) -> [Value; 2] {
        let own = self.promise.as_data_object::<PromiseSlots>();
        *self.functions.get_or_insert_with(|| own.map(|promise| promise.resolving_functions(vm)).unwrap_or_default())
    }

    /// Calls `resolve` or `reject`, or does what they would.
    pub fn settle(self, vm: &mut Vm, outcome: Outcome) -> JsResult<()> {
        match (self.functions, outcome) {
            (Some([function, _]), Ok(value)) | (Some([_, function]), Err(value)) => {
                function.call(vm, Value::UNDEFINED, &[value]).map(drop)
            }
            (None, _) => {
                self.promise.as_data_object::<PromiseSlots>().map_or(Ok(()), |promise| promise.settle(vm, outcome))
            }
        }
    }
}

impl From<Promise> for Capability {
    fn from(promise: Promise) -> Self {
        Self { promise: *promise, functions: None }
    }
}

impl Vm {
    /// A pending promise.
    #[inline]
    pub fn new_promise(&mut self) -> Promise {
        let prototype = self.standard(Standard::PromisePrototype);
        self.new_data_object(prototype, PromiseSlots::default())
    }

    /// A promise that is resolved or rejected with `outcome`.
    pub fn settled_promise(&mut self, outcome: Outcome) -> JsResult<Promise> {
        let promise = self.new_promise();
        promise.settle(self, outcome)?;
        Ok(promise)
    }

    /// `value`, if it is a promise whose `constructor` is `constructor`.
    #[inline]
    pub fn promise_of_class(&mut self, value: Value, constructor: Value) -> JsResult<Option<Promise>> {
        let Some(promise) = value.as_data_object::<PromiseSlots>() else { return Ok(None) };
        Ok((self.get_cached(value, self.names.constructor)? == constructor).then_some(promise))
    }

    /// PromiseResolve (27.2.4.7.1), for this realm's `Promise`.
    #[inline]
    pub fn promise_resolve(&mut self, value: Value) -> JsResult<Promise> {
        let constructor = self.standard(Standard::Promise).into();
        self.promise_of_class(value, constructor)?.map_or_else(|| self.settled_promise(Ok(value)), Ok)
    }

    /// Await (27.7.5.3): has `coroutine` go on when `value` is settled.
    #[inline]
    pub(crate) fn await_value(&mut self, coroutine: Coroutine, value: Value) -> JsResult<()> {
        let on_fulfilled = Value::UNDEFINED;
        let on_rejected = Value::UNDEFINED;
        let reaction =
            Reaction { on_fulfilled, on_rejected, target: coroutine.into(), link: None, call: self.current_call() };
        if value.is_object() {
            self.promise_resolve(value)?.react(self, reaction);
        } else {
            self.enqueue_job(reaction.job(Ok(value)));
        }
        Ok(())
    }

    fn note_rejection(&mut self, promise: Promise) {
        let mut rejected = std::mem::take(&mut self.promises.rejected);
        // Most are handled a moment later. Dropping those when the list is full keeps it short.
        if rejected.len() == rejected.capacity() {
            rejected.retain(|earlier| !earlier.data(self).is_handled);
            rejected.reserve(rejected.len());
        }
        rejected.push(promise);
        self.promises.rejected = rejected;
    }

    /// Whether [`Self::take_unhandled_rejections`] may have anything to give.
    #[inline]
    pub fn has_rejections(&self) -> bool {
        !self.promises.rejected.is_empty()
    }

    /// Takes the promises that have been rejected since this was last asked, and still have no handler. Gives the
    /// reasons of the first `most`, and the number of the others.
    pub fn take_unhandled_rejections(&mut self, most: usize) -> (ValueList, usize) {
        let mut reasons = ValueList::new();
        let mut others = 0;
        // The promises keep their reasons alive while the list grows.
        for index in 0..self.promises.rejected.len() {
            let PromiseSlots { is_handled, result, .. } = *self.promises.rejected[index].data(self);
            if is_handled {
                continue;
            }
            if reasons.len() < most {
                reasons.push(self, result);
            } else {
                others += 1;
            }
        }
        self.promises.rejected = Vec::new();
        (reasons, others)
    }
}
