//! Rust code that scripts call. None of its panics gets past this module, since native code cannot be unwound.

mod class;
mod function;

use std::any::Any;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use fanjet_runtime::{JsResult, Termination, Throw, Vm};

pub use self::class::{Class, Instance};
pub(crate) use self::class::{contents, instance_of};
pub use self::function::{Callback, Function};
use crate::state::State;
use crate::{ImportKind, LoadError, ModuleLoader, ModuleSource};

type Panic = Box<dyn Any + Send>;

fn message(panic: &Panic) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

/// Ends the script because of a panic.
pub(crate) fn panicked(vm: &mut Vm, panic: Panic) -> Throw {
    State::of(vm).panic = Some(message(&panic).into());
    vm.terminate(Termination::Interrupted)
}

/// Runs the host's code. A panic ends the script, and so does a termination that the host ignored.
#[inline]
pub(crate) fn guarded<T>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> JsResult<T> {
    let result = catch_unwind(AssertUnwindSafe(|| run(vm))).unwrap_or_else(|panic| Err(panicked(vm, panic)));
    if vm.is_terminating() { Err(Throw) } else { result }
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

/// Turns a loader's panic into a failure to load.
pub(crate) struct GuardedLoader<L>(pub L);

fn loading<T>(load: impl FnOnce() -> Result<T, LoadError>) -> Result<T, LoadError> {
    catch_unwind(AssertUnwindSafe(load))
        .unwrap_or_else(|panic| Err(format!("The module loader panicked: {}", message(&panic)).into()))
}

impl<L: ModuleLoader> ModuleLoader for GuardedLoader<L> {
    fn resolve(&mut self, specifier: &str, referrer: &str, kind: ImportKind) -> Result<Arc<str>, LoadError> {
        loading(|| self.0.resolve(specifier, referrer, kind))
    }

    fn load(&mut self, name: &Arc<str>) -> Result<ModuleSource, LoadError> {
        loading(|| self.0.load(name))
    }

    fn import_meta(&mut self, name: &str) -> Vec<(&'static str, String)> {
        loading(|| Ok(self.0.import_meta(name))).unwrap_or_default()
    }
}
