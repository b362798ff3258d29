//! An engine: one heap, with the scripts and modules that have run in it.

use fanjet_bytecode::{Compiled, FunctionKind, Source, compile_script};
use fanjet_runtime::{HeapStats, JsResult, Library, ModuleLoader, PromiseSlots, Root, Throw, Vm};

use crate::Error;
#[cfg(feature = "jit")]
use crate::jit::{Jit, JitObserver, JitOptions, JitStats};

/// How to set an engine up.
#[derive(Clone)]
pub struct Options {
    /// The definitions of the global objects: the standard ones, and any that the host adds.
    pub library: Library,
    /// Collects very often and verifies the heap, to find faults in the engine.
    pub gc_stress: bool,
    /// The most stack that scripts may use, in bytes. They get less if the thread has less.
    pub stack_limit: Option<usize>,
    /// When and how to compile to native code.
    #[cfg(feature = "jit")]
    pub jit: JitOptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            library: fanjet_builtins::LIBRARY,
            gc_stress: false,
            stack_limit: None,
            #[cfg(feature = "jit")]
            jit: JitOptions::default(),
        }
    }
}

/// Runs JavaScript in one realm. It can reach nothing outside itself but what its host gives it.
pub struct Engine {
    vm: Box<Vm>,
    /// The promises of the modules that were run and have not ended.
    evaluations: Vec<Root>,
    #[cfg(feature = "jit")]
    pub(crate) jit: std::rc::Rc<Jit>,
}

// SAFETY: the only other clone of the `Rc` is inside `vm`, so both move together.
#[cfg(feature = "jit")]
unsafe impl Send for Engine {}

impl Engine {
    /// A new engine.
    pub fn new(options: &Options) -> Self {
        let mut vm = Vm::new(options.library);
        vm.set_gc_stress(options.gc_stress);
        options.stack_limit.into_iter().for_each(|limit| vm.set_stack_limit(limit));
        Self {
            #[cfg(feature = "jit")]
            jit: Jit::attach(&mut vm, options.jit),
            vm,
            evaluations: Vec::new(),
        }
    }

    /// What the heap has done so far.
    pub fn heap_stats(&self) -> HeapStats {
        self.vm.heap_stats()
    }

    /// What the optimizing tier has done so far.
    #[cfg(feature = "jit")]
    pub fn jit_stats(&self) -> JitStats {
        self.jit.stats()
    }

    /// Tells `observer` what the optimizing tier does from now on.
    #[cfg(feature = "jit")]
    pub fn set_jit_observer(&mut self, observer: impl JitObserver + 'static) {
        self.jit.set_observer(Box::new(observer));
    }

    /// Lets code import modules through `loader`.
    pub fn set_module_loader(&mut self, loader: impl ModuleLoader + 'static) {
        self.vm.set_module_loader(loader);
    }

    /// Runs `run` on the runtime itself, and reports what it throws. Values must not outlive the call.
    pub fn with_vm<T>(&mut self, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T, Error> {
        self.vm.enter(|vm| run(vm).map_err(|Throw| Error::pending(vm)))
    }

    /// Runs a script and the jobs that it queues, and gives its completion value as a string.
    pub fn evaluate(&mut self, name: &str, text: &str) -> Result<String, Error> {
        let code = compile_script(&Source::new(name, text))?;
        let result = self.with_vm(|vm| Ok(vm.run_script(code)?.to_string(vm)?.to_string()))?;
        self.run_jobs().map(|()| result)
    }

    /// Runs a script or a module, and then the jobs that it queues. A module may still be awaiting afterwards.
    pub fn run(&mut self, code: &Compiled) -> Result<(), Error> {
        let evaluation = self.with_vm(|vm| match code {
            Compiled::Function(script) if script.kind == FunctionKind::Script => {
                vm.run_script(script.clone()).map(|_| None)
            }
            _ => {
                let promise = vm.run_module(code.clone())?;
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
    pub fn run_jobs(&mut self) -> Result<(), Error> {
        self.with_vm(Vm::run_jobs)?;
        let outcome = |vm: &Vm, root: &Root| vm.rooted(root).as_host::<PromiseSlots>()?.outcome(vm);
        while let Some(index) = self.evaluations.iter().position(|root| outcome(&self.vm, root).is_some()) {
            let root = self.evaluations.remove(index);
            self.with_vm(|vm| {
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

    /// Fails if a promise was rejected since the last check, and still has no handler.
    pub fn check_rejections(&mut self) -> Result<(), Error> {
        self.with_vm(|vm| vm.take_unhandled_rejection().map_or(Ok(()), |reason| Err(vm.throw(reason))))
    }
}
