//! What waits for a promise (27.2.1.2), and the jobs that run it (27.2.2.1).

use super::{Capability, Marks, Outcome, Promise, PromiseSlots};
use crate::{CallId, Coroutine, Gc, Job, JsResult, List, Object, Trace, Value, Vm};

/// Says what a reaction's two values are.
///
/// The target of a handler is a promise, a foreign capability or `undefined`. It gets what the handler gives, and any
/// outcome that has no handler.
#[derive(Clone, Copy, Default, PartialEq, Eq, Trace)]
#[repr(u8)]
pub(super) enum Kind {
    /// Nothing waits.
    #[default]
    None,
    /// The target is the latest [`Link`] of several.
    Several,
    /// The target is a coroutine, which goes on.
    Await,
    /// There is no handler.
    Forward,
    /// The detail handles a value.
    OnFulfilled,
    /// The detail handles a reason.
    OnRejected,
    /// The detail is a list of both handlers.
    OnEither,
    /// The target is a [`Listener`], which is given the detail.
    Listener,
    /// The target is a [`Reaction`], and the detail is the [context](Vm::async_context) that it runs in.
    InContext,
}

#[derive(Clone, Copy, Trace)]
pub(super) struct Reaction {
    kind: Kind,
    target: Value,
    detail: Value,
    /// The host's call that added it.
    call: CallId,
}

#[derive(Clone, Copy, Trace)]
struct Link {
    reaction: Reaction,
    earlier: Option<Gc<Link>>,
}

/// A built-in's own reaction, in place of handlers that no script could see. One can wait for many promises.
#[derive(Clone, Copy, Trace)]
pub struct Listener {
    /// Runs as a job. It is given the `state`, the detail that was passed to [`Promise::listen`], and the outcome.
    #[trace(skip)]
    pub run: fn(&mut Vm, [Value; 2], Outcome) -> JsResult<()>,
    /// What all its runs share.
    pub state: Value,
    /// The promise that it may settle, unless that is its detail. Stack traces go on from there.
    pub settles: Option<Object>,
}

impl PromiseSlots {
    /// The reaction of a pending promise, whose place is free afterwards.
    #[inline(always)]
    pub(super) fn take_reaction(&mut self) -> Reaction {
        let kind = std::mem::take(&mut self.reaction);
        let detail = std::mem::take(&mut self.detail);
        Reaction { kind, target: self.result, detail, call: CallId(self.call.into()) }
    }
}

impl Promise {
    /// PerformPromiseThen (27.2.5.4.1)
    #[inline(always)]
    pub fn then(self, vm: &mut Vm, on_fulfilled: Value, on_rejected: Value, result: Option<Capability>) {
        let target = result.map_or(Value::UNDEFINED, |capability| capability.to_target(vm));
        let (kind, detail) = match (on_fulfilled.is_callable(), on_rejected.is_callable()) {
            (false, false) => (Kind::Forward, Value::UNDEFINED),
            (true, false) => (Kind::OnFulfilled, on_fulfilled),
            (false, true) => (Kind::OnRejected, on_rejected),
            (true, true) => match self.outcome(vm) {
                Some(Ok(_)) => (Kind::OnFulfilled, on_fulfilled),
                Some(Err(_)) => (Kind::OnRejected, on_rejected),
                None => (Kind::OnEither, vm.new_list(&[on_fulfilled, on_rejected]).into()),
            },
        };
        self.react(vm, kind, target, detail);
    }

    /// Runs `listener` with `detail` in the job that a handler would have had.
    #[inline]
    pub fn listen(self, vm: &mut Vm, listener: Gc<Listener>, detail: Value) {
        self.react(vm, Kind::Listener, listener.into(), detail);
    }

    #[inline(always)]
    fn react(self, vm: &mut Vm, kind: Kind, target: Value, detail: Value) {
        let (kind, target, detail) = match vm.async_context() {
            Some(context) => (Kind::InContext, boxed_reaction(vm, kind, target, detail), context),
            None => (kind, target, detail),
        };
        let reaction = Reaction { kind, target, detail, call: vm.current_call() };
        let outcome = self.outcome(vm);
        let slots = self.plain_data_mut(vm);
        slots.marks |= Marks::HANDLED;
        match (outcome, u32::try_from(reaction.call.0)) {
            (Some(outcome), _) => vm.enqueue_job_as_it_is(reaction.job(outcome)),
            (None, Ok(call)) if slots.reaction == Kind::None => {
                slots.reaction = kind;
                slots.call = call;
                slots.result = target;
                slots.detail = detail;
                vm.write_barrier(Object::from(self).0);
            }
            (None, _) => self.link(vm, kind, target, detail),
        }
    }

    /// The coroutine or promise that waits for this one, if it is pending and has just one reaction.
    pub(super) fn only_dependent(self, vm: &Vm) -> Option<Value> {
        let mut reaction = self.data(vm).clone().take_reaction();
        if reaction.kind == Kind::InContext {
            reaction = *Gc::<Reaction>::from_value(reaction.target)?.data(vm);
        }
        match reaction.kind {
            Kind::None | Kind::Several => None,
            Kind::Listener => {
                let listener = Gc::<Listener>::from_value(reaction.target)?;
                Some(listener.data(vm).settles.map_or(reaction.detail, Value::from))
            }
            _ => Some(reaction.target),
        }
    }

    /// Adds a reaction that has no room in the promise itself.
    fn link(self, vm: &mut Vm, kind: Kind, target: Value, detail: Value) {
        let reaction = Reaction { kind, target, detail, call: vm.current_call() };
        let first = self.plain_data_mut(vm).take_reaction();
        let earlier = match first.kind {
            Kind::None => None,
            Kind::Several => Gc::from_value(first.target),
            _ => Some(vm.new_gc(Link { reaction: first, earlier: None })),
        };
        let latest = vm.new_gc(Link { reaction, earlier });
        let slots = self.data_mut(vm);
        slots.reaction = Kind::Several;
        slots.result = latest.into();
    }
}

#[cold]
fn boxed_reaction(vm: &mut Vm, kind: Kind, target: Value, detail: Value) -> Value {
    vm.new_gc(Reaction { kind, target, detail, call: vm.current_call() }).into()
}

impl Reaction {
    /// TriggerPromiseReactions (27.2.1.8)
    #[inline(always)]
    pub(super) fn trigger(self, vm: &mut Vm, outcome: Outcome) {
        match self.kind {
            Kind::None => {}
            Kind::Several => trigger_all(vm, Gc::from_value(self.target), outcome),
            _ => vm.enqueue_reaction(self.call, self.job(outcome)),
        }
    }

    #[inline(always)]
    fn job(self, outcome: Outcome) -> Job {
        match outcome {
            Ok(value) => Job { run: self.kind.runner::<true>(), values: [self.target, self.detail, value] },
            Err(reason) => Job { run: self.kind.runner::<false>(), values: [self.target, self.detail, reason] },
        }
    }
}

fn trigger_all(vm: &mut Vm, latest: Option<Gc<Link>>, outcome: Outcome) {
    let mut next = latest;
    vm.enqueue_in_reverse(|vm| {
        while let Some(Link { reaction, earlier }) = next.map(|link| *link.data(vm)) {
            vm.enqueue_reaction(reaction.call, reaction.job(outcome));
            next = earlier;
        }
    });
}

impl Kind {
    /// The job's function, which takes the target, the detail, and the value or the reason.
    #[inline(always)]
    fn runner<const FULFILLED: bool>(self) -> fn(&mut Vm, Value, Value, Value) -> JsResult<()> {
        match self {
            Self::Await => resume::<FULFILLED>,
            Self::OnFulfilled if FULFILLED => run_handler,
            Self::OnRejected if !FULFILLED => run_handler,
            Self::OnEither => run_either::<FULFILLED>,
            Self::Listener => run_listener::<FULFILLED>,
            Self::InContext => run_in_context::<FULFILLED>,
            _ => |vm, target, _, result| Capability::settle_target(vm, target, outcome::<FULFILLED>(result)),
        }
    }
}

#[inline(always)]
fn outcome<const FULFILLED: bool>(result: Value) -> Outcome {
    if FULFILLED { Ok(result) } else { Err(result) }
}

fn resume<const FULFILLED: bool>(vm: &mut Vm, target: Value, _: Value, result: Value) -> JsResult<()> {
    let coroutine = Coroutine::from_value(target).expect("a coroutine awaits");
    vm.as_whole_job(|vm| coroutine.finish_await(vm, outcome::<FULFILLED>(result)))
}

fn run_handler(vm: &mut Vm, target: Value, handler: Value, argument: Value) -> JsResult<()> {
    let outcome = vm.attempt(|vm| handler.call(vm, Value::UNDEFINED, &[argument]))?;
    Capability::settle_target(vm, target, outcome)
}

fn run_either<const FULFILLED: bool>(vm: &mut Vm, target: Value, handlers: Value, argument: Value) -> JsResult<()> {
    let handlers = List::from_value(handlers).expect("two handlers are in a list");
    run_handler(vm, target, handlers.values()[usize::from(!FULFILLED)], argument)
}

fn run_listener<const FULFILLED: bool>(vm: &mut Vm, target: Value, detail: Value, result: Value) -> JsResult<()> {
    let Listener { run, state, .. } = *Gc::<Listener>::from_value(target).expect("a listener listens").data(vm);
    run(vm, [state, detail], outcome::<FULFILLED>(result))
}

fn run_in_context<const FULFILLED: bool>(vm: &mut Vm, target: Value, context: Value, result: Value) -> JsResult<()> {
    let reaction = *Gc::<Reaction>::from_value(target).expect("a context wraps a reaction").data(vm);
    vm.run_job_in_context(reaction.job(outcome::<FULFILLED>(result)), context)
}

impl Vm {
    /// Await (27.7.5.3): has `coroutine` go on when `value` is settled.
    #[inline(always)]
    pub(crate) fn await_value(&mut self, coroutine: Coroutine, value: Value) -> JsResult<()> {
        let promise = match self.ordinary_promise(value) {
            Some(promise) => promise,
            None if self.is_surely_no_thenable(value) => {
                self.enqueue_job(Job { run: resume::<true>, values: [coroutine.into(), Value::UNDEFINED, value] });
                return Ok(());
            }
            None => self.promise_resolve(value)?,
        };
        promise.react(self, Kind::Await, coroutine.into(), Value::UNDEFINED);
        Ok(())
    }
}
