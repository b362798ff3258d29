//! Rust closures as JavaScript functions.

use std::sync::Arc;

use fanjet_runtime::{Args, Builtin, Gc, JsResult, PropertyFlags, Trace, Tracer, Value as Raw, Vm};
use serde::{Serialize, Serializer};

use super::callback::{Lent, Passed};
use super::{Callback, Collected, Invocation, guarded, run_function};
use crate::convert::opaque;
use crate::tasks::Standing;
use crate::{IntoJs, Result, Scope, tasks, value};

type Body = Arc<dyn Fn(&mut Vm, &Args<'_>) -> JsResult<Raw> + Send + Sync>;

struct Captured(Collected<Body>);

// SAFETY: the embedding API gives a host no raw handle for its closure to capture.
unsafe impl Trace for Captured {
    fn trace(&self, _: &mut Tracer) {}
}

static FUNCTION: Builtin = Builtin::new("", 0, run);
static CONSTRUCTOR: Builtin = Builtin::constructor("", 0, run);

fn run(vm: &mut Vm, args: &Args<'_>) -> JsResult<Raw> {
    let captured = Gc::<Captured>::from_value(args.captured()).expect("a host function captures its body");
    let body = Arc::as_ptr(&captured.data(vm).0.0);
    // SAFETY: the callee owns the body, and never changes it. `args` lies on the stack until the call returns, so the
    // collector keeps the callee.
    let body = unsafe { &*body };
    // The converted arguments are the host's too.
    let result = vm.pinned(|vm| body(vm, args));
    super::instance::measure_lent(vm)?;
    // The script may run for long before the next handle is made, and needs the room.
    value::release_dropped(vm);
    result
}

/// A Rust closure that scripts can call. It belongs to no engine, is cheap to clone, and is passed like any value.
#[derive(Clone)]
pub struct Function {
    name: Arc<str>,
    length: u8,
    body: Body,
}

impl Function {
    /// A function that converts its arguments, runs `body`, and converts its result or throws its error.
    ///
    /// A panic in `body` ends the whole call with [`Error::Panic`](crate::Error::Panic).
    ///
    /// ```
    /// use fanjet::{Function, Scope, Value};
    ///
    /// let shout = Function::new("shout", |text: String| Ok(text.to_uppercase()));
    /// let twice = Function::new("twice", |scope: &mut Scope, f: Value, x: f64| {
    ///     let once: f64 = scope.call(&f, (x,))?;
    ///     scope.call::<f64>(&f, (once,))
    /// });
    /// ```
    pub fn new<M, R: IntoJs, F: Callback<Scope, M, Output = Result<R>>>(name: &str, body: F) -> Self {
        let own_name = Box::<str>::from(name);
        Self::from_body(name, move |vm, args| {
            let arguments = F::arguments(vm, Passed::new(&own_name, args))?;
            run_function(vm, |vm| body.invoke(Lent::to_function(vm), arguments))
        })
    }

    /// A function that returns a promise for the result of the future that `body` returns.
    ///
    /// The future runs while the host awaits the engine, as in [`call_async`](crate::Engine::call_async), and is
    /// dropped if the call that started it is cancelled.
    pub fn new_async<M, R, F>(name: &str, body: F) -> Self
    where
        R: IntoJs + Send + 'static,
        F: Callback<Scope, M, Output: Future<Output = Result<R>> + Send + 'static>,
    {
        Self::spawning(name, Standing::Awaited, body)
    }

    /// Like [`Self::new_async`], but the future runs only while the event loop waits for something else.
    pub fn new_background<M, R, F>(name: &str, body: F) -> Self
    where
        R: IntoJs + Send + 'static,
        F: Callback<Scope, M, Output: Future<Output = Result<R>> + Send + 'static>,
    {
        Self::spawning(name, Standing::Background, body)
    }

    fn spawning<M, R, F>(name: &str, standing: Standing, body: F) -> Self
    where
        R: IntoJs + Send + 'static,
        F: Callback<Scope, M, Output: Future<Output = Result<R>> + Send + 'static>,
    {
        let own_name = Box::<str>::from(name);
        Self::from_body(name, move |vm, args| {
            tasks::spawn(vm, &own_name, standing, |vm| {
                let arguments = F::arguments(vm, Passed::new(&own_name, args))?;
                guarded(vm, |vm| Ok(body.invoke(Lent::to_function(vm), arguments)))
            })
        })
    }

    /// A function that reads its own arguments: any number of them, in any order, and as whatever they turn out to be.
    ///
    /// ```
    /// use fanjet::{Coerced, Function};
    ///
    /// let sum = Function::variadic("sum", |call| {
    ///     let mut total = 0.0;
    ///     for index in 0..call.argument_count() {
    ///         total += call.argument::<Coerced<f64>>(index)?.0;
    ///     }
    ///     Ok(total)
    /// });
    /// ```
    pub fn variadic<R: IntoJs>(
        name: &str,
        body: impl Fn(&mut Invocation<'_>) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        let own_name = Box::<str>::from(name);
        Self::from_body(name, move |vm, args| run_function(vm, |vm| body(&mut Invocation::new(vm, &own_name, args))))
    }

    /// The same function with another `length` than 0.
    #[must_use]
    pub fn with_length(self, length: u8) -> Self {
        Self { length, ..self }
    }

    pub(super) fn from_body(
        name: &str,
        body: impl Fn(&mut Vm, &Args<'_>) -> JsResult<Raw> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), length: 0, body: Arc::new(body) }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn instantiate(&self, vm: &mut Vm, is_constructor: bool) -> fanjet_runtime::Function {
        let captured = vm.new_gc(Captured(Collected::new(Arc::clone(&self.body))));
        let function = vm.new_native_closure(if is_constructor { &CONSTRUCTOR } else { &FUNCTION }, captured);
        if self.length > 0 {
            function.insert(vm, vm.names.length, Raw::int(self.length.into()), PropertyFlags::CONFIGURABLE);
        }
        let name = vm.new_string(&self.name);
        function.insert(vm, vm.names.name, name, PropertyFlags::CONFIGURABLE);
        function
    }
}

impl Serialize for Function {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        opaque::give(serializer, |vm| Ok(self.instantiate(vm, false).into()))
    }
}
