//! Promises (27.2): their states, reactions and jobs. The `Promise` constructor and its methods build on this.

mod awaiting;
mod capability;
mod reaction;
mod rejections;

use std::mem::offset_of;

use fanjet_typefeedback::ShapeId;

pub use self::capability::Capability;
use self::reaction::Kind;
pub use self::reaction::Listener;
use crate::gc::DataCell;
use crate::ic::Question;
use crate::shape::{ShapeFlags, Transition};
use crate::{
    Backup, CellKind, DataObject, ErrorType, Intrinsic, Job, JsResult, Object, Protector, Standard, Trace, Value, Vm,
};

/// The outcome of a promise or a call: a value, or the reason for a failure.
pub type Outcome = Result<Value, Value>;

/// What an engine keeps about all its promises.
#[derive(Default, Trace)]
pub(crate) struct Promises {
    /// Those that had no handler when they were rejected.
    pub(crate) rejected: Vec<Promise>,
    /// The first value of the running job. In a reaction, it is the coroutine that goes on or the promise to settle.
    pub(crate) job_target: Value,
}

/// The internal slots of a promise. Most promises get one reaction, so that one needs no cell of its own.
///
/// Native code makes fulfilled promises, and leaves all but `state` and `result` zero.
#[derive(Clone, Default, Trace)]
#[trace(backup = Backup::copy)]
#[repr(C)]
pub struct PromiseSlots {
    state: State,
    #[trace(skip)]
    marks: Marks,
    /// The kind of its reaction. This and the following fields hold that while the promise is pending.
    reaction: Kind,
    /// The host's call that added the reaction.
    call: u32,
    /// The value or the reason, or before that the reaction's target.
    result: Value,
    detail: Value,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Trace)]
#[repr(u8)]
enum State {
    #[default]
    Pending,
    Fulfilled,
    Rejected,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    #[repr(transparent)]
    struct Marks: u8 {
        /// \[\[PromiseIsHandled]]
        const HANDLED = 1;
        /// \[\[AlreadyResolved]] of its first pair of resolving functions, whether or not they have been made.
        const RESOLVED = 1 << 1;
        /// It stands for a promise that its caller began to await earlier, and whose `constructor` was read then.
        const AWAITED = 1 << 2;
    }
}

/// A promise object.
pub type Promise = DataObject<PromiseSlots>;

impl PromiseSlots {
    /// The size of a promise.
    pub const CELL_SIZE: usize = size_of::<DataCell<Self>>();
    /// The offset of a promise's state (u8).
    pub const STATE_OFFSET: usize = DataCell::<Self>::DATA_OFFSET + offset_of!(Self, state);
    /// The offset of a settled promise's value or reason.
    pub const RESULT_OFFSET: usize = DataCell::<Self>::DATA_OFFSET + offset_of!(Self, result);
    /// The state of a fulfilled promise.
    pub const FULFILLED: u8 = State::Fulfilled as u8;
    /// The offset of the word that says what a promise's cell holds.
    pub const TYPE_OFFSET: usize = DataCell::<Self>::DATA_OFFSET - size_of::<usize>();

    /// The word at [`Self::TYPE_OFFSET`].
    pub fn type_word() -> usize {
        DataCell::<Self>::type_word()
    }
}

impl Promise {
    /// The shape of a new, ordinary promise in the current realm. Nothing else has it.
    #[inline]
    pub fn standard_shape(vm: &mut Vm) -> ShapeId {
        vm.standard_shape(Standard::PromisePrototype, |vm, prototype| {
            let root = vm.root_shape(Some(prototype), CellKind::DataObject, 0);
            vm.transition(root, Transition::Set(ShapeFlags::PROMISE))
        })
    }

    /// How it was settled, if it was.
    #[inline]
    pub fn outcome(self, vm: &Vm) -> Option<Outcome> {
        let slots = self.data(vm);
        match slots.state {
            State::Pending => None,
            State::Fulfilled => Some(Ok(slots.result)),
            State::Rejected => Some(Err(slots.result)),
        }
    }

    #[inline]
    fn has_mark(self, vm: &Vm, mark: Marks) -> bool {
        self.data(vm).marks.contains(mark)
    }

    /// Keeps a rejection from being reported as unhandled.
    #[inline]
    pub fn mark_handled(self, vm: &mut Vm) {
        self.plain_data_mut(vm).marks |= Marks::HANDLED;
    }

    /// Has `await` take it as it is. Only the caller that is about to await it may ever see it.
    pub(crate) fn mark_awaited(self, vm: &mut Vm) {
        self.plain_data_mut(vm).marks |= Marks::AWAITED;
    }

    /// Resolves or rejects a promise that nothing has resolved before. It fails only if the script is being ended.
    #[inline(always)]
    pub fn settle(self, vm: &mut Vm, outcome: Outcome) -> JsResult<()> {
        match outcome.ok().and_then(Value::as_object) {
            Some(object) => self.resolve_with_object(vm, object),
            None => {
                self.complete(vm, outcome);
                Ok(())
            }
        }
    }

    /// Promise Resolve Functions (27.2.1.3.2), from step 7.
    fn resolve_with_object(self, vm: &mut Vm, object: Object) -> JsResult<()> {
        let then = if object == *self {
            Err(vm.new_error(ErrorType::Type, "Chaining cycle detected for promise").into())
        } else {
            vm.attempt(|vm| vm.get_cached(object.into(), vm.names.then))?
        };
        match then {
            Ok(then) if then.is_callable() => {
                vm.enqueue_job(Job { run: resolve_thenable, values: [self.into(), object.into(), then] });
            }
            _ => self.complete(vm, then.and(Ok(object.into()))),
        }
        Ok(())
    }

    /// FulfillPromise and RejectPromise
    #[inline(always)]
    fn complete(self, vm: &mut Vm, outcome: Outcome) {
        let (Ok(result) | Err(result)) = outcome;
        let slots = self.plain_data_mut(vm);
        let reaction = slots.take_reaction();
        slots.state = if outcome.is_ok() { State::Fulfilled } else { State::Rejected };
        slots.result = result;
        let is_handled = slots.marks.contains(Marks::HANDLED);
        vm.write_barrier_for(Object::from(self).0, result);
        if outcome.is_err() && !is_handled {
            vm.note_rejection(self);
        }
        reaction.trigger(vm, outcome);
    }

    /// Whether `then` would make a plain promise, and no script could see it find that out.
    #[inline(always)]
    pub fn has_plain_species(self, vm: &mut Vm) -> bool {
        vm.ordinary_promise(self.into()).is_some() || self.finds_plain_species(vm)
    }

    #[inline(never)]
    fn finds_plain_species(self, vm: &mut Vm) -> bool {
        let constructor = vm.find_data(*self, vm.names.constructor).flatten();
        vm.holds(Protector::Promise) && constructor.is_some_and(|found| vm.is_standard(found, Standard::Promise))
    }
}

/// NewPromiseResolveThenableJob (27.2.2.2)
fn resolve_thenable(vm: &mut Vm, promise: Value, thenable: Value, then: Value) -> JsResult<()> {
    let Some(promise) = promise.as_data_object::<PromiseSlots>() else { return Ok(()) };
    if let Some(inner) = vm.promise_with_plain_then(thenable, then) {
        inner.then(vm, Value::UNDEFINED, Value::UNDEFINED, Some(promise.into()));
        return Ok(());
    }
    let functions = promise.further_resolving_functions(vm);
    if let Err(reason) = vm.attempt(|vm| then.call(vm, thenable, &functions))? {
        functions[1].call(vm, Value::UNDEFINED, &[reason])?;
    }
    Ok(())
}

impl Vm {
    /// A pending promise.
    #[inline(always)]
    pub fn new_promise(&mut self) -> Promise {
        let shape = Promise::standard_shape(self);
        self.new_data_object_with_shape(shape, PromiseSlots::default())
    }

    /// `value`, if its shape shows that it is a promise whose `constructor` and species are this realm's `Promise`.
    #[inline(always)]
    pub fn ordinary_promise(&self, value: Value) -> Option<Promise> {
        let object = value.as_object()?;
        let is_ordinary = self.has_standard_shape(object, Standard::PromisePrototype) && self.holds(Protector::Promise);
        // SAFETY: only promises have that shape.
        is_ordinary.then(|| unsafe { Promise::from_object_unchecked(object) })
    }

    /// A promise that is resolved or rejected with `outcome`.
    #[inline]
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
        if let Some(promise) = self.ordinary_promise(value) {
            return Ok(promise);
        }
        if let Some(promise) = value.as_data_object::<PromiseSlots>() {
            if promise.has_mark(self, Marks::AWAITED) {
                return Ok(promise);
            }
            let constructor = self.standard(Standard::Promise).into();
            if self.promise_of_class(value, constructor)?.is_some() {
                return Ok(promise);
            }
        }
        self.settled_promise(Ok(value))
    }

    /// `value`, if it is a promise on which a call of `then` would show nobody the handlers, or the promise that it
    /// makes.
    #[inline(always)]
    pub fn promise_with_plain_then(&mut self, value: Value, then: Value) -> Option<Promise> {
        let then = then.as_function()?;
        let promise = value.as_data_object::<PromiseSlots>()?;
        let is_built_in = then.intrinsic() == Some(Intrinsic::PromiseThen) && then.cell().realm() == self.realm();
        (is_built_in && promise.has_plain_species(self)).then_some(promise)
    }

    /// Whether `value` is no promise, and no script could see the search for its `then` find nothing.
    #[inline(always)]
    pub fn is_surely_no_thenable(&mut self, value: Value) -> bool {
        value.as_object().is_none_or(|object| self.surely_lacks_then(object))
    }

    fn surely_lacks_then(&mut self, object: Object) -> bool {
        object.as_data_object::<PromiseSlots>().is_none()
            && self.look_up_name(object.into(), self.names.then, Question::Has) == Some(Value::FALSE)
    }

    /// What `await value` gives after one job, if that is known now and no script could see it being found out.
    #[inline]
    pub(crate) fn awaited_result(&mut self, value: Value) -> Option<Value> {
        match self.ordinary_promise(value) {
            Some(promise) => promise.outcome(self)?.ok(),
            None => self.is_surely_no_thenable(value).then_some(value),
        }
    }
}
