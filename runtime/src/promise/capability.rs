//! The ways to settle a promise that scripts can hold: resolving functions (27.2.1.3) and capabilities (27.2.1.1).

use super::{Marks, Outcome, Promise, PromiseSlots};
use crate::{Args, Backup, Builtin, Function, Gc, JsResult, Object, Standard, Trace, Value, Vm};

/// A promise and the way to settle it. One of this realm's own needs no functions for that.
#[derive(Clone, Copy, Trace)]
pub struct Capability {
    /// The promise.
    pub promise: Object,
    functions: Option<[Value; 2]>,
}

/// Shared by a further pair of resolving functions. It holds the promise until either has been called.
#[derive(Clone, Trace)]
#[trace(backup = Backup::copy)]
struct Unresolved(Option<Promise>);

/// What a foreign constructor has passed to its executor.
#[derive(Trace)]
struct ExecutorArguments([Value; 2]);

static RESOLVE: Builtin = Builtin::new("", 1, |vm, args| call_resolving_function(vm, args, Ok(args.get(0))));
static REJECT: Builtin = Builtin::new("", 1, |vm, args| call_resolving_function(vm, args, Err(args.get(0))));

/// GetCapabilitiesExecutor
static EXECUTOR: Builtin = Builtin::new("", 2, |vm, args| {
    let Some(shared) = Gc::<ExecutorArguments>::from_value(args.captured()) else { return Ok(Value::UNDEFINED) };
    if shared.data(vm).0 != [Value::UNDEFINED; 2] {
        return Err(vm.type_error("Promise executor has already been invoked with non-undefined arguments"));
    }
    shared.data_mut(vm).0 = [args.get(0), args.get(1)];
    Ok(Value::UNDEFINED)
});

#[inline]
fn call_resolving_function(vm: &mut Vm, args: &Args<'_>, outcome: Outcome) -> JsResult<Value> {
    if let Some(promise) = args.captured().as_data_object::<PromiseSlots>() {
        promise.settle_once(vm, outcome)?;
    } else if let Some(shared) = Gc::<Unresolved>::from_value(args.captured())
        && let Some(promise) = shared.plain_data_mut(vm).0.take()
    {
        promise.settle(vm, outcome)?;
    }
    Ok(Value::UNDEFINED)
}

#[inline]
fn resolving_functions_of(vm: &mut Vm, shared: Value) -> [Value; 2] {
    [vm.new_native_closure(&RESOLVE, shared).into(), vm.new_native_closure(&REJECT, shared).into()]
}

impl Promise {
    /// CreateResolvingFunctions, for a new promise: `resolve`, then `reject`.
    #[inline]
    pub fn resolving_functions(self, vm: &mut Vm) -> [Value; 2] {
        resolving_functions_of(vm, self.into())
    }

    /// Likewise, for one that has been resolved with a thenable.
    pub(super) fn further_resolving_functions(self, vm: &mut Vm) -> [Value; 2] {
        let shared = vm.new_gc(Unresolved(Some(self)));
        resolving_functions_of(vm, shared.into())
    }

    /// What its first resolving functions do.
    #[inline]
    pub fn settle_once(self, vm: &mut Vm, outcome: Outcome) -> JsResult<()> {
        if self.has_mark(vm, Marks::RESOLVED) {
            return Ok(());
        }
        self.plain_data_mut(vm).marks |= Marks::RESOLVED;
        self.settle(vm, outcome)
    }
}

impl Capability {
    /// NewPromiseCapability (27.2.1.5)
    #[inline]
    pub fn new(vm: &mut Vm, constructor: Value) -> JsResult<Self> {
        if vm.is_standard(constructor, Standard::Promise) {
            return Ok(vm.new_promise().into());
        }
        Self::foreign(vm, constructor)
    }

    fn foreign(vm: &mut Vm, constructor: Value) -> JsResult<Self> {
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

    /// The `resolve` and `reject` functions.
    pub fn functions(&mut self, vm: &mut Vm) -> [Value; 2] {
        let promise = self.promise.into();
        *self.functions.get_or_insert_with(|| resolving_functions_of(vm, promise))
    }

    /// Calls `resolve` or `reject`, or does what they would. Gives what they return.
    #[inline]
    pub fn settle(self, vm: &mut Vm, outcome: Outcome) -> JsResult<Value> {
        if let Some([resolve, reject]) = self.functions {
            return match outcome {
                Ok(value) => resolve.call(vm, Value::UNDEFINED, &[value]),
                Err(reason) => reject.call(vm, Value::UNDEFINED, &[reason]),
            };
        }
        if let Some(promise) = self.promise.as_data_object::<PromiseSlots>() {
            promise.settle_once(vm, outcome)?;
        }
        Ok(Value::UNDEFINED)
    }

    /// As the target of a reaction.
    #[inline(always)]
    pub(super) fn to_target(self, vm: &mut Vm) -> Value {
        if self.functions.is_none() { self.promise.into() } else { vm.new_gc(self).into() }
    }

    /// Settles what [`Self::to_target`] gave. Any other value is left alone.
    #[inline(always)]
    pub(super) fn settle_target(vm: &mut Vm, target: Value, outcome: Outcome) -> JsResult<()> {
        if let Some(promise) = target.as_data_object::<PromiseSlots>() {
            promise.settle(vm, outcome)
        } else if let Some(foreign) = Gc::<Self>::from_value(target) {
            foreign.data(vm).settle(vm, outcome).map(drop)
        } else {
            Ok(())
        }
    }
}

impl From<Promise> for Capability {
    #[inline]
    fn from(promise: Promise) -> Self {
        Self { promise: *promise, functions: None }
    }
}
