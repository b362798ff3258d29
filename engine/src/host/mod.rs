//! Rust code that scripts call. None of its panics gets past this module, where it would count as the engine's.

mod borrowed;
mod callback;
mod class;
mod computed_global;
mod function;
mod holders;
mod instance;
mod invocation;
mod loader;
mod module;
mod template;

use std::any::Any;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fanjet_runtime::{JsResult, Termination, Throw, Value as Raw, Vm, panic_message};

pub use self::borrowed::{Borrowed, Owned, Parameter};
pub use self::callback::{AnyError, Callback};
pub use self::class::Class;
pub use self::function::Function;
pub use self::holders::Handles;
pub(crate) use self::instance::Classes;
pub use self::instance::{Handle, Instance, NewInstance, Opaque};
pub use self::invocation::{Argument, Invocation};
pub(crate) use self::loader::GuardedLoader;
pub use self::loader::{ModuleLoader, ModuleSource};
pub use self::module::Module;
pub(crate) use self::module::{HostModules, MODULE_HOOKS};
pub use self::template::Template;
use crate::IntoJs;
use crate::state::State;

/// Ends the script because the host's code has panicked.
#[cold]
pub(crate) fn panicked(vm: &mut Vm, panic: Box<dyn Any + Send>) -> Throw {
    State::of(vm).panic = Some(panic_message(&*panic).into());
    vm.terminate(Termination::Interrupted)
}

/// Runs the host's code. A panic ends the script, and so does a termination that the host ignored.
///
/// The engine runs again afterwards, so any of its own code inside `run` must catch its faults itself.
#[inline(always)]
pub(crate) fn guarded<T>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> JsResult<T> {
    match vm.pinned(|vm| catch_unwind(AssertUnwindSafe(|| run(vm)))) {
        Ok(_) if vm.is_terminating() => Err(Throw),
        Ok(result) => result,
        Err(panic) => Err(panicked(vm, panic)),
    }
}

/// Runs a closure of the host's, and throws its error.
#[inline(always)]
fn run_body<T>(vm: &mut Vm, body: impl FnOnce(&mut Vm) -> crate::Result<T>) -> JsResult<T> {
    guarded(vm, |vm| Ok(body(vm)))?.map_err(|error| error.throw(vm))
}

/// Like [`run_body`], and converts the result where it lies, which saves copying it out past the guard.
#[inline(always)]
fn run_function<R: IntoJs>(vm: &mut Vm, body: impl FnOnce(&mut Vm) -> crate::Result<R>) -> JsResult<Raw> {
    guarded(vm, |vm| match body(vm) {
        _ if vm.is_terminating() => Err(Throw),
        Ok(result) => vm.catch_fault(|vm| result.into_js(vm)),
        Err(error) => vm.catch_fault(|vm| Err(error.throw(vm))),
    })
}

/// A value of the host's that the collector drops. A panic in its destructor stops there.
struct Collected<T>(ManuallyDrop<T>);

impl<T> Collected<T> {
    fn new(value: T) -> Self {
        Self(ManuallyDrop::new(value))
    }
}

impl<T> Drop for Collected<T> {
    fn drop(&mut self) {
        // SAFETY: the value is dropped once, and not used afterwards.
        _ = catch_unwind(AssertUnwindSafe(|| unsafe { ManuallyDrop::drop(&mut self.0) }));
    }
}
