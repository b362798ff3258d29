//! What the host can do with an engine, both from outside and from within a host function.

use std::any::Any;
use std::marker::PhantomData;
use std::ptr::NonNull;

use fanjet_runtime::{JsResult, PromiseSlots, Throw, Value as Raw, Vm};

use crate::state::{Loan, State};
use crate::{Callback, Callee, Error, FromJs, Function, IntoArguments, IntoJs, Result, Script, Value, host, limits};

/// Access to an engine. An [`Engine`](crate::Engine) and a [`Request`](crate::Request) dereference to it, and a host
/// function may take `&mut Scope` as its first parameter.
///
/// A method that runs a script then runs the jobs that it queued, unless a host function called it. If the result is
/// a promise that has been settled by then, its outcome takes its place. A pending one can be taken as a [`Value`].
#[repr(C)]
pub struct Scope {
    vm: Vm,
    /// A running engine must stay on the thread whose stack its collector reads.
    thread: PhantomData<*const ()>,
    /// Being unsized keeps safe code from moving the runtime, as `mem::swap` would.
    tail: [()],
}

impl Scope {
    #[inline]
    pub(crate) fn of(vm: &mut Vm) -> &mut Self {
        // SAFETY: a scope is a `Vm` followed by nothing.
        unsafe { &mut *(std::ptr::slice_from_raw_parts_mut(std::ptr::from_mut(vm).cast::<()>(), 0) as *mut Self) }
    }

    pub(crate) fn of_shared(vm: &Vm) -> &Self {
        // SAFETY: as above.
        unsafe { &*(std::ptr::slice_from_raw_parts(std::ptr::from_ref(vm).cast::<()>(), 0) as *const Self) }
    }

    /// Runs `run` on the runtime itself, within the limits, and reports what it throws. This is no part of the safe
    /// interface: `run` must keep the runtime's rules, and values must not outlive it.
    #[doc(hidden)]
    #[inline]
    pub fn with_vm<T>(&mut self, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
        if self.vm.is_entered() {
            return run(&mut self.vm).map_err(|Throw| Error::pending(&mut self.vm));
        }
        limits::begin_call(&mut self.vm);
        let result = step(&mut self.vm, run);
        limits::end_call(&mut self.vm);
        result
    }

    #[inline]
    fn complete<R: FromJs>(&mut self, run: impl FnOnce(&mut Vm) -> JsResult<Raw>) -> Result<R> {
        let is_outermost = !self.vm.is_entered();
        self.with_vm(|vm| {
            if is_outermost {
                vm.take_unhandled_rejection();
            }
            let value = run(vm)?;
            if is_outermost {
                vm.run_jobs()?;
            }
            let value = outcome(vm, value)?.unwrap_or(value);
            R::from_js(vm, value)
        })
    }

    /// Runs `text` as a classic script, and gives its completion value.
    pub fn eval<R: FromJs>(&mut self, text: &str) -> Result<R> {
        self.load(&Script::new("<eval>", text)?)
    }

    /// Runs a script and gives its completion value, or evaluates a module and gives its namespace.
    pub fn load<R: FromJs>(&mut self, script: &Script) -> Result<R> {
        self.complete(|vm| script.start(vm))
    }

    /// Loads and evaluates the module that `specifier` names, and gives its namespace.
    pub fn import<R: FromJs>(&mut self, specifier: &str) -> Result<R> {
        self.complete(|vm| vm.import_module(specifier).map(Raw::from))
    }

    /// Calls a function, given as a global's name or as a [`Value`], with a tuple of arguments.
    #[inline]
    pub fn call<R: FromJs>(&mut self, function: impl Callee, arguments: impl IntoArguments) -> Result<R> {
        self.complete(|vm| arguments.apply(function.find(vm)?, Raw::UNDEFINED, vm))
    }

    /// Calls the method `name` of `object`, or the export `name` of a namespace.
    pub fn call_method<R: FromJs>(&mut self, object: &Value, name: &str, arguments: impl IntoArguments) -> Result<R> {
        self.complete(|vm| {
            let this = object.raw(vm)?;
            arguments.apply(this.get(vm, name)?, this, vm)
        })
    }

    /// The global variable `name`.
    pub fn global<R: FromJs>(&mut self, name: &str) -> Result<R> {
        self.with_vm(|vm| Callee::find(name, vm).and_then(|value| R::from_js(vm, value)))
    }

    /// Assigns to the global variable `name`, which is created if need be.
    pub fn set_global(&mut self, name: &str, value: impl IntoJs) -> Result<()> {
        self.with_vm(|vm| {
            let (value, key) = (value.into_js(vm)?, vm.key(name));
            vm.store_global(key, value, false)
        })
    }

    /// The property `key` of `object`.
    pub fn get<R: FromJs>(&mut self, object: &Value, key: &str) -> Result<R> {
        self.with_vm(|vm| object.raw(vm)?.get(vm, key).and_then(|value| R::from_js(vm, value)))
    }

    /// Assigns to the property `key` of `object`.
    pub fn set(&mut self, object: &Value, key: &str, value: impl IntoJs) -> Result<()> {
        self.with_vm(|vm| {
            let (object, value) = (object.raw(vm)?.require_object(vm)?, value.into_js(vm)?);
            object.set(vm, key, value)
        })
    }

    /// A new, empty object.
    pub fn object(&mut self) -> Result<Value> {
        self.with_vm(|vm| {
            let object = vm.new_object().into();
            Ok(Value::new(vm, object))
        })
    }

    /// Passes `value` through JavaScript: Rust data to a [`Value`], or a `&Value` to Rust data.
    pub fn convert<R: FromJs>(&mut self, value: impl IntoJs) -> Result<R> {
        self.with_vm(|vm| value.into_js(vm).and_then(|value| R::from_js(vm, value)))
    }

    /// `value` as `console.log` shows it inside an array.
    pub fn inspect(&mut self, value: &Value) -> Result<String> {
        self.with_vm(|vm| value.raw(vm).and_then(|value| crate::console::describe(vm, value)))
    }

    /// The memory of a typed array or an `ArrayBuffer`, to read or change in place.
    pub fn bytes(&mut self, array: &Value) -> Result<&mut [u8]> {
        let (buffer, range) =
            self.with_vm(|vm| array.raw(vm).and_then(|array| crate::convert::byte_range(vm, array)))?;
        Ok(&mut buffer.bytes_mut(&mut self.vm)[range])
    }

    /// The Rust value inside an instance of a [`Class`](crate::Class).
    pub fn instance<T: Send + 'static>(&mut self, object: &Value) -> Result<&mut T> {
        let instance = self.with_vm(|vm| object.raw(vm).and_then(|object| host::instance_of::<T>(vm, object)))?;
        Ok(host::contents(&mut self.vm, instance))
    }

    /// Makes `function` the global `name`. See [`Function::new`].
    pub fn register<M, R: IntoJs>(
        &mut self,
        name: &str,
        function: impl Callback<Self, M, Output = Result<R>>,
    ) -> Result<()> {
        self.set_global(name, Function::new(name, function))
    }

    /// Makes the async `function` the global `name`. See [`Function::new_async`].
    pub fn register_async<M, R: IntoJs + Send + 'static>(
        &mut self,
        name: &str,
        function: impl Callback<Self, M, Output: Future<Output = Result<R>> + Send + 'static>,
    ) -> Result<()> {
        self.set_global(name, Function::new_async(name, function))
    }

    /// Lets scripts import `name` with no loader. The module exports the properties of `exports`, and that whole
    /// object as its default.
    pub fn register_module(&mut self, name: &str, exports: impl IntoJs) -> Result<()> {
        self.with_vm(|vm| {
            let exports = exports.into_js(vm)?.require_object(vm)?;
            vm.define_module(name, exports)
        })
    }

    /// Runs `run`, during which host functions can reach `state` through [`Self::state`].
    pub fn lend<T: 'static, R>(&mut self, state: &mut T, run: impl FnOnce(&mut Self) -> R) -> R {
        struct Lending<'a>(&'a mut Scope);
        impl Drop for Lending<'_> {
            fn drop(&mut self) {
                State::of(&mut self.0.vm).lent.pop();
            }
        }
        State::of(&mut self.vm).lent.push(Loan(NonNull::from(state as &mut dyn Any)));
        run(Lending(self).0)
    }

    /// Gives host functions `state` until it is [taken](Self::take_state) or the request ends. Unlike a loan, it lasts
    /// across `await`.
    pub fn set_state<T: Send + 'static>(&mut self, state: T) {
        self.take_state::<T>();
        let State { owned, request, .. } = State::of(&mut self.vm);
        owned.push((*request, Box::new(state)));
    }

    /// Takes back what [`Self::set_state`] gave. A request can take only what it gave itself.
    pub fn take_state<T: 'static>(&mut self) -> Option<T> {
        let State { owned, request, .. } = State::of(&mut self.vm);
        let index = owned.iter().position(|(giver, state)| giver == request && state.is::<T>())?;
        owned.remove(index).1.downcast().ok().map(|state| *state)
    }

    /// The `T` that the host has [lent](Self::lend) or [set](Self::set_state).
    pub fn state<T: 'static>(&mut self) -> Result<&mut T> {
        let State { lent, owned, .. } = State::of(&mut self.vm);
        // SAFETY: `lend` holds the only other borrow, and outlasts this one, which holds the scope exclusively.
        let lent = lent.iter_mut().rev().find_map(|loan| unsafe { loan.0.as_mut() }.downcast_mut());
        lent.or_else(|| owned.iter_mut().rev().find_map(|(_, state)| state.downcast_mut()))
            .ok_or_else(|| Error::new(format!("The host has given no {}", std::any::type_name::<T>())))
    }

    /// Fails if a promise was rejected during the latest call, and still has no handler.
    pub fn check_rejections(&mut self) -> Result<()> {
        self.with_vm(|vm| vm.take_unhandled_rejection().map_or(Ok(()), |reason| Err(vm.throw(reason))))
    }

    /// Frees all that scripts and handles can no longer reach, with the native code of dead functions.
    pub fn collect_garbage(&mut self) {
        limits::reclaim(&mut self.vm);
    }

    /// What the heap has done so far.
    pub fn heap_stats(&self) -> crate::HeapStats {
        self.vm.heap_stats()
    }
}

/// One stretch of a call from the host. If it is ended, the engine is left ready for the next call.
#[inline]
pub(crate) fn step<T>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
    vm.enter(|vm| run(vm).map_err(|Throw| Error::ending_call(vm)))
}

/// `value`, or what it was settled with if it is a promise. There is none while that is pending.
#[inline]
pub(crate) fn outcome(vm: &mut Vm, value: Raw) -> JsResult<Option<Raw>> {
    let Some(promise) = value.as_host::<PromiseSlots>() else { return Ok(Some(value)) };
    promise.mark_handled(vm);
    promise.outcome(vm).transpose().map_err(|reason| vm.throw(reason))
}
