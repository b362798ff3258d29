//! An engine: one heap, with the scripts and modules that have run in it.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use fanjet_runtime::{PromiseSlots, Root, Vm};

use crate::call::bare_call;
use crate::host::GuardedLoader;
#[cfg(feature = "optimizer")]
use crate::jit::{Jit, JitObserver, JitStats};
use crate::state::State;
use crate::{CancelHandle, Class, Level, ModuleLoader, Options, Result, Scope, Script};

/// Runs JavaScript in one realm. It can reach nothing outside itself but what its host gives it.
///
/// It is `Send`, and dereferences to [`Scope`], which has the methods for running code. After any error but a
/// [`Fault`](crate::Fault) it can run again. Dropping it frees its heap and native code, and never waits for
/// the compiler.
pub struct Engine {
    pub(crate) vm: Box<Vm>,
    /// The promises of the modules that were run and have not ended.
    evaluations: Vec<Root>,
    #[cfg(feature = "optimizer")]
    pub(crate) jit: std::rc::Rc<Jit>,
}

// SAFETY: the only other clone of the `Rc` is inside `vm`, so both move together.
#[cfg(feature = "optimizer")]
unsafe impl Send for Engine {}

impl Default for Engine {
    fn default() -> Self {
        Self::new(&Options::default())
    }
}

impl Deref for Engine {
    type Target = Scope;

    fn deref(&self) -> &Scope {
        Scope::of_shared(&self.vm)
    }
}

impl DerefMut for Engine {
    #[inline]
    fn deref_mut(&mut self) -> &mut Scope {
        Scope::of(&mut self.vm)
    }
}

impl Engine {
    /// A new engine with the standard globals and a `console` that discards its output.
    pub fn new(options: &Options) -> Self {
        let mut vm = Vm::new(options.library);
        vm.embedder = Box::new(State::new(&vm, options.time_limit));
        vm.set_gc_stress(options.gc_stress);
        vm.set_heap_limit(options.heap_limit);
        options.stack_limit.into_iter().for_each(|limit| vm.set_stack_limit(limit));
        Self {
            #[cfg(feature = "optimizer")]
            jit: Jit::attach(&mut vm, options.jit),
            vm,
            evaluations: Vec::new(),
        }
    }

    /// Changes [`Options::time_limit`] for later calls.
    pub fn set_time_limit(&mut self, limit: Option<Duration>) {
        State::of(&mut self.vm).time_limit = limit;
    }

    /// A handle that cancels whichever call is in progress, as often as it is used. Between calls it does nothing.
    pub fn cancel_handle(&mut self) -> CancelHandle {
        State::of(&mut self.vm).cancellation.engine_handle()
    }

    /// A handle that cancels the next `eval`, `load`, `import`, `call`, `call_method`, `call_async` or `resolve`, even
    /// before that has started, and no other call.
    pub fn next_call_cancel_handle(&mut self) -> CancelHandle {
        State::of(&mut self.vm).cancellation.next_call_handle()
    }

    /// Gives `write` each message of `console`, formatted as Node would, with no line break at the end.
    pub fn set_console(&mut self, write: impl FnMut(Level, &str) + Send + 'static) {
        State::of(&mut self.vm).given.set_console(Box::new(write));
    }

    /// Lets code import modules through `loader`.
    pub fn set_module_loader(&mut self, loader: impl ModuleLoader + 'static) {
        self.vm.set_module_loader(GuardedLoader(loader));
    }

    /// Makes `class` a global, and lets Rust pass its values to scripts as an [`Instance`](crate::Instance).
    pub fn register_class<T: Send + 'static>(&mut self, class: &Class<T>) -> Result<()> {
        self.access(|vm| class.install(vm))
    }

    /// What tells this engine from all others.
    #[cfg(feature = "optimizer")]
    pub(crate) fn owner(&mut self) -> std::sync::Arc<crate::value::Owner> {
        State::of(&mut self.vm).owner.clone()
    }

    /// What the optimizing tier has done so far.
    #[cfg(feature = "optimizer")]
    pub fn jit_stats(&self) -> JitStats {
        self.jit.stats()
    }

    /// Tells `observer` what the optimizing tier does from now on.
    #[cfg(feature = "optimizer")]
    #[doc(hidden)]
    pub fn set_jit_observer(&mut self, observer: impl JitObserver + 'static) {
        self.jit.set_observer(Box::new(observer));
    }
}

/// For a host that has an event loop of its own, as the command does.
#[doc(hidden)]
impl Engine {
    /// Runs a script and the jobs that it queues, and gives its completion value as a string.
    pub fn evaluate(&mut self, name: &str, text: &str) -> Result<String> {
        let script = Script::new(name, text)?;
        self.access(|vm| {
            let result = script.start(vm)?.to_string(vm)?.to_string();
            vm.run_jobs().map(|()| result)
        })
    }

    /// Runs a script or a module, and then the jobs that it queues. A module may still be awaiting afterwards.
    pub fn run(&mut self, script: &Script) -> Result<()> {
        let evaluation = bare_call(&mut self.vm, |vm| match script.as_classic() {
            Some(code) => vm.run_script(code.clone()).map(|_| None),
            None => {
                let promise = vm.run_module(script.code().clone())?;
                promise.mark_handled(vm);
                // A module that has thrown stops the jobs that it queued, as a script does.
                if let Some(Err(error)) = promise.outcome(vm) {
                    return Err(vm.throw(error));
                }
                Ok(Some(vm.root(promise.into())))
            }
        })?;
        self.evaluations.extend(evaluation);
        self.run_jobs()
    }

    /// Runs queued jobs, such as promise reactions, until none is left. Fails if a module's evaluation then has.
    pub fn run_jobs(&mut self) -> Result<()> {
        bare_call(&mut self.vm, Vm::run_jobs)?;
        let outcome = |vm: &Vm, root: &Root| vm.rooted(root).as_host::<PromiseSlots>()?.outcome(vm);
        while let Some(index) = self.evaluations.iter().position(|root| outcome(&self.vm, root).is_some()) {
            let root = self.evaluations.remove(index);
            bare_call(&mut self.vm, |vm| {
                let error = outcome(vm, &root).and_then(Result::err);
                vm.unroot(root);
                error.map_or(Ok(()), |error| Err(vm.throw(error)))
            })?;
        }
        Ok(())
    }

    /// Whether a module that was run is still waiting at a top-level `await`.
    pub fn is_awaiting(&self) -> bool {
        !self.evaluations.is_empty()
    }
}
