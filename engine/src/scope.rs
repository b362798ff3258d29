//! What the host can do with an engine, both from outside and from within a host function.

use std::any::Any;
use std::marker::PhantomData;
use std::ptr::NonNull;

use fanjet_runtime::{JsResult, PromiseSlots, Throw, Value as Raw, Vm};

use crate::call::{self, Purpose};
use crate::given::Loan;
use crate::state::State;
use crate::{
    Callback, Callee, Error, FromJs, Function, IntoArguments, IntoJs, Result, Script, Value, limits, rejections,
};

/// Access to an engine. An [`Engine`](crate::Engine) and a [`Request`](crate::Request) dereference to it, and a host
/// function may take `&mut Scope` as its first parameter.
///
/// Each method runs the jobs that it has queued before it returns, even if it fails, unless a host function called it.
/// If a script's result is a promise that has been settled by then, its outcome takes its place, except in an
/// [`AsIs`](crate::AsIs). A pending one can be taken as a [`Value`]; discarding it as `()` is an error if the script
/// may be waiting for the host.
#[repr(C)]
pub struct Scope {
    pub(crate) vm: Vm,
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

    /// A call that reads or writes a value.
    #[inline]
    pub(crate) fn access<T>(&mut self, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
        if self.vm.is_entered() { call::nested(&mut self.vm, run) } else { call::access(&mut self.vm, run) }
    }

    /// A call that runs code, and converts its result.
    #[inline]
    fn complete<R: FromJs>(&mut self, code: Code, run: impl FnOnce(&mut Vm) -> JsResult<Raw>) -> Result<R> {
        let is_outermost = !self.vm.is_entered();
        let convert = |vm: &mut Vm| {
            let value = run(vm)?;
            if is_outermost {
                vm.run_jobs()?;
            }
            let settled = if R::UNWRAPS_PROMISE { outcome(vm, value, R::is_handle())? } else { Some(value) };
            Ok((R::from_js(vm, settled.unwrap_or(value))?, settled.is_none()))
        };
        call::call(
            &mut self.vm,
            Purpose::Run,
            #[inline(always)]
            |vm| {
                let (result, is_pending) = convert(vm).map_err(|Throw| Error::of_call(vm, is_outermost))?;
                if is_pending && is_outermost && !R::is_handle() {
                    check_discarded(vm, code)?;
                }
                Ok(result)
            },
        )
    }

    /// Runs `text` as a classic script, and gives its completion value.
    pub fn eval<R: FromJs>(&mut self, text: &str) -> Result<R> {
        self.load(&Script::new("<eval>", text)?)
    }

    /// Runs a script and gives its completion value, or evaluates a module and gives its namespace.
    ///
    /// A module replaces the one that has its name, for later imports too. It is not evaluated again if that one has
    /// the same text, has not failed, and imports nothing that has been replaced since.
    pub fn load<R: FromJs>(&mut self, script: &Script) -> Result<R> {
        self.complete(if script.is_module() { Code::Module } else { Code::Other }, |vm| script.start(vm))
    }

    /// Loads and evaluates the module that `specifier` names, and gives its namespace.
    pub fn import<R: FromJs>(&mut self, specifier: &str) -> Result<R> {
        self.complete(Code::Module, |vm| vm.import_module(specifier).map(Raw::from))
    }

    /// Calls a function, given as a global's name, a [`Value`] or an [`Export`](crate::Export), with a tuple or a list of
    /// arguments.
    #[inline]
    pub fn call<R: FromJs>(&mut self, function: impl Callee, arguments: impl IntoArguments) -> Result<R> {
        self.complete(Code::Other, |vm| arguments.apply(function.find(vm)?, Raw::UNDEFINED, vm))
    }

    /// Like [`Self::call`], with a value for `this`.
    pub fn call_on<R: FromJs>(
        &mut self,
        this: &Value,
        function: impl Callee,
        arguments: impl IntoArguments,
    ) -> Result<R> {
        self.complete(Code::Other, |vm| arguments.apply(function.find(vm)?, this.raw(vm)?, vm))
    }

    /// Calls the method `name` of `object`, or the export `name` of a namespace.
    pub fn call_method<R: FromJs>(&mut self, object: &Value, name: &str, arguments: impl IntoArguments) -> Result<R> {
        self.complete(Code::Other, |vm| {
            let this = object.raw(vm)?;
            arguments.apply(this.get(vm, name)?, this, vm)
        })
    }

    /// The global variable `name`.
    pub fn global<R: FromJs>(&mut self, name: &str) -> Result<R> {
        self.access(|vm| Callee::find(name, vm).and_then(|value| R::from_js(vm, value)))
    }

    /// Assigns to the global variable `name`, which is created if need be.
    pub fn set_global(&mut self, name: &str, value: impl IntoJs) -> Result<()> {
        self.access(|vm| {
            let value = value.into_js(vm)?;
            let key = vm.key(name);
            vm.store_global(key, value, false)
        })
    }

    /// The property `key` of `object`.
    pub fn get<R: FromJs>(&mut self, object: &Value, key: &str) -> Result<R> {
        self.access(|vm| object.raw(vm)?.get(vm, key).and_then(|value| R::from_js(vm, value)))
    }

    /// Assigns to the property `key` of `object`.
    pub fn set(&mut self, object: &Value, key: &str, value: impl IntoJs) -> Result<()> {
        self.access(|vm| {
            let object = object.raw(vm)?.require_object(vm)?;
            let value = value.into_js(vm)?;
            object.set(vm, key, value)
        })
    }

    /// A new, empty object.
    pub fn object(&mut self) -> Result<Value> {
        self.access(|vm| {
            let object = vm.new_object().into();
            Ok(Value::new(vm, object))
        })
    }

    /// Passes `value` through JavaScript: Rust data to a [`Value`], or a `&Value` to Rust data.
    pub fn convert<R: FromJs>(&mut self, value: impl IntoJs) -> Result<R> {
        self.access(|vm| value.into_js(vm).and_then(|value| R::from_js(vm, value)))
    }

    /// `value` as `console.log` shows it inside an array.
    pub fn inspect(&mut self, value: &Value) -> Result<String> {
        self.access(|vm| value.raw(vm).and_then(|value| crate::console::describe(vm, value)))
    }

    /// The memory of an `ArrayBuffer` or a view of one, to read or change in place.
    pub fn bytes(&mut self, array: &Value) -> Result<&mut [u8]> {
        // No job may run between finding the bytes and lending them, since it could detach the buffer.
        let find = |vm: &mut Vm| array.raw(vm).and_then(|array| crate::convert::byte_range(vm, array));
        let (buffer, range) = call::bare_call(&mut self.vm, find)?;
        Ok(buffer.bytes_mut(&mut self.vm, range))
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
        self.access(|vm| {
            let exports = exports.into_js(vm)?.require_object(vm)?;
            vm.define_module(name, exports)
        })
    }

    /// Runs `run`, during which host functions can reach `state` through [`Self::state`].
    pub fn lend<T: 'static, R>(&mut self, state: &mut T, run: impl FnOnce(&mut Self) -> R) -> R {
        struct Lending<'a>(&'a mut Scope);
        impl Drop for Lending<'_> {
            fn drop(&mut self) {
                State::of(&mut self.0.vm).given.lent.pop();
            }
        }
        State::of(&mut self.vm).given.lent.push(Loan(NonNull::from(state as &mut dyn Any)));
        run(Lending(self).0)
    }

    /// Gives host functions `state` until it is [taken](Self::take_state) or the request ends. Unlike a loan, it lasts
    /// across `await`. What earlier calls have left running does not see it.
    pub fn set_state<T: Send + 'static>(&mut self, state: T) {
        let State { given, request, .. } = State::of(&mut self.vm);
        given.set_state(*request, state);
    }

    /// Takes back what [`Self::set_state`] gave. A request can take only what it gave itself.
    pub fn take_state<T: 'static>(&mut self) -> Option<T> {
        let State { given, request, .. } = State::of(&mut self.vm);
        given.take_state(*request)
    }

    /// The `T` that the host has [lent](Self::lend) or [set](Self::set_state).
    pub fn state<T: 'static>(&mut self) -> Result<&mut T> {
        let state = State::of(&mut self.vm).given.state();
        state.ok_or_else(|| Error::new(format!("The host has given no {}", std::any::type_name::<T>())))
    }

    /// Fails if the latest call that ran code left a promise rejected with no handler. Asking again gives the next one.
    pub fn check_rejections(&mut self) -> Result<()> {
        if self.vm.has_rejections() {
            call::bare_call(&mut self.vm, rejections::throw_unreported)?;
        }
        match State::of(&mut self.vm).rejections.take_first_recent() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    /// The unhandled rejections of all calls so far, oldest first, and the errors that ended work which had outlasted
    /// its call. If there have been more than 100 since this was last asked, a last error says how many are left out.
    pub fn take_rejections(&mut self) -> Vec<Error> {
        State::of(&mut self.vm).rejections.take_all()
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

/// What a call runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Code {
    Module,
    Other,
}

/// Fails if the host, which has discarded a pending promise, would wrongly take its code for finished. A script's
/// last statement may well give a promise that some later call is to settle.
#[cold]
fn check_discarded(vm: &mut Vm, code: Code) -> Result<()> {
    if !State::of(vm).tasks.is_empty() {
        Err(Error::Unfinished)
    } else if code == Code::Module {
        Err(Error::Stalled)
    } else {
        Ok(())
    }
}

/// `value`, or what it was settled with if it is a promise. There is none while that is pending, and a later rejection
/// is then unhandled unless the host `keeps` the promise.
#[inline]
pub(crate) fn outcome(vm: &mut Vm, value: Raw, keeps: bool) -> JsResult<Option<Raw>> {
    let Some(promise) = value.as_data_object::<PromiseSlots>() else { return Ok(Some(value)) };
    let outcome = promise.outcome(vm);
    if keeps || outcome.is_some() {
        promise.mark_handled(vm);
    }
    outcome.transpose().map_err(|reason| vm.throw(reason))
}
