//! An engine: one heap, with the scripts and modules that have run in it.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use fanjet_runtime::{Definition, JsResult, Library, Vm};

use crate::host::{GuardedLoader, MODULE_HOOKS};
#[cfg(feature = "optimizer")]
use crate::jit::{Jit, JitObserver, JitStats};
use crate::limits::Limits;
use crate::state::State;
use crate::{CancelHandle, Class, Level, Module, ModuleLoader, Options, Result, Scope, Template, Value, meter};

static LIBRARY: LazyLock<Vec<&[Definition]>> = LazyLock::new(|| {
    let families: &[Library] = &[
        fanjet_builtins::LIBRARY,
        &[crate::console::DEFINITIONS],
        #[cfg(feature = "temporal")]
        fanjet_temporal::LIBRARY,
        #[cfg(all(feature = "temporal", not(feature = "intl")))]
        &[fanjet_temporal::WITHOUT_INTL],
        #[cfg(feature = "intl")]
        fanjet_intl::LIBRARY,
        #[cfg(not(feature = "intl"))]
        &[fanjet_builtins::WITHOUT_INTL],
    ];
    families.concat()
});

/// Runs JavaScript in one realm. It can reach nothing outside itself but what its host gives it.
///
/// It is `Send`, and dereferences to [`Scope`], which has the methods for running code. After any error but a
/// [`Fault`](crate::Fault) it can run again. Dropping it frees its heap and native code, and never waits for
/// the compiler.
pub struct Engine {
    pub(crate) vm: Box<Vm>,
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
        // SAFETY: the box is never opened, and a host holds values only as roots, which know their engine.
        let mut vm = unsafe { Vm::new(&LIBRARY) };
        vm.embedder = fanjet_runtime::Embedder::new(State::new(&vm, Limits::of(options)));
        vm.set_attention_hook(meter::attend);
        vm.set_gc_stress(options.gc_stress);
        vm.set_heap_limit(options.heap_limit);
        vm.set_module_hooks(MODULE_HOOKS);
        if let Some(limit) = options.stack_limit {
            vm.set_stack_limit(limit);
        }
        Self {
            #[cfg(feature = "optimizer")]
            jit: Jit::attach(&mut vm, options.jit),
            vm,
        }
    }

    /// Changes [`Options::time_limit`] for later calls.
    pub fn set_time_limit(&mut self, limit: Option<Duration>) {
        State::of(&mut self.vm).limits.time = limit;
    }

    /// Changes [`Options::processor_time_limit`] for later calls.
    pub fn set_processor_time_limit(&mut self, limit: Option<Duration>) {
        State::of(&mut self.vm).limits.processor_time = limit;
    }

    /// Changes [`Options::heap_limit`] for later calls.
    pub fn set_heap_limit(&mut self, bytes: usize) {
        self.vm.set_heap_limit(bytes);
    }

    /// Changes [`Options::max_pending_calls`] for later calls.
    pub fn set_max_pending_calls(&mut self, count: usize) {
        State::of(&mut self.vm).limits.pending_calls = count;
    }

    /// The processor time of the latest call that ran code, to within a tenth of a millisecond.
    ///
    /// Measuring would double the cost of a short call. So there is none for a call that was not async and had no
    /// [limit](Options::processor_time_limit). A limit of `Duration::MAX` only measures.
    pub fn processor_time(&self) -> Option<Duration> {
        State::of_shared(&self.vm).meter.latest_run
    }

    /// A handle that cancels whichever call is in progress, as often as it is used. Between calls it does nothing.
    pub fn cancel_handle(&mut self) -> CancelHandle {
        State::of(&mut self.vm).cancellation.engine_handle()
    }

    /// A handle that cancels the next call that runs code, such as `eval`, `call`, `resolve` or `run_until_idle`, even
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

    /// Lets CommonJS modules be loaded and imported. `Part::CommonJs` of the `fanjet-host` crate calls this.
    ///
    /// `run` runs the module and gives its exports. Leaving out an [expected](Module::expected_exports) one is a
    /// `SyntaxError`.
    pub fn set_common_js_runner(
        &mut self,
        run: impl Fn(&mut Scope, &Module) -> Result<Vec<(String, Value)>> + Send + Sync + 'static,
    ) {
        State::of(&mut self.vm).modules.common_js_runner = Some(Arc::new(run));
    }

    /// Like [`Scope::register_module`], for modules that are made when they are first imported. `find` is asked
    /// before the loader, and gives the object of exports for each name that it knows.
    pub fn set_built_in_modules(
        &mut self,
        find: impl Fn(&mut Scope, &str) -> Result<Option<Value>> + Send + Sync + 'static,
    ) {
        State::of(&mut self.vm).modules.built_ins = Some(Arc::new(find));
    }

    /// Has stack traces show original places, for sources whose `//# sourceMappingURL` `read` can follow.
    pub fn set_source_map_reader(&mut self, read: crate::SourceMapReader) {
        self.vm.stack_traces.source_map_reader = Some(read);
    }

    /// Has `add` add to each `import.meta`, after the loader. It is given that object and the module's name.
    pub fn set_import_meta_hook(
        &mut self,
        add: impl Fn(&mut Scope, &Value, &str) -> Result<()> + Send + Sync + 'static,
    ) {
        State::of(&mut self.vm).modules.meta_hook = Some(Arc::new(add));
    }

    /// From now on, a promise that is rejected with no handler is neither reported nor kept, and fails no call.
    pub fn ignore_rejections(&mut self) {
        State::of(&mut self.vm).ignores_rejections = true;
    }

    /// Defines the global `name` like the standard ones: it is not enumerable, and is made when it is first used.
    pub fn define_global(&mut self, name: &str, value: impl Into<Template>) -> Result<()> {
        let template = value.into();
        self.access(|vm| vm.define_lazy_global(name, Arc::new(move |vm| template.instantiate(vm))).map(drop))
    }

    /// Makes `class` a global, and lets Rust pass its values to scripts as an [`Instance`](crate::Instance).
    pub fn register_class<T: Send + 'static>(&mut self, class: &Class<T>) -> Result<()> {
        self.access(|vm| class.install(vm))
    }

    /// Runs `run` on the runtime itself, for the engine's own tests.
    ///
    /// # Safety
    ///
    /// `run` must keep the runtime's rules for rooting, leave its embedder alone, and let no raw value out.
    #[doc(hidden)]
    pub unsafe fn with_runtime(&mut self, run: impl FnOnce(&mut Vm) -> JsResult<()>) -> Result<()> {
        self.access(run)
    }

    /// What tells this engine from all others.
    #[cfg(feature = "optimizer")]
    pub(crate) fn owner(&mut self) -> Arc<crate::value::Owner> {
        State::of(&mut self.vm).owner.clone()
    }

    /// What the optimizing tier has done so far.
    #[cfg(feature = "optimizer")]
    pub fn jit_stats(&self) -> JitStats {
        self.jit.stats()
    }

    /// Tells `observer` what the optimizing tier does from now on.
    #[cfg(feature = "optimizer")]
    pub(crate) fn set_jit_observer(&mut self, observer: impl JitObserver + 'static) {
        self.jit.set_observer(Box::new(observer));
    }

    /// Sets an observer from outside this crate, for the engine's own tests.
    ///
    /// # Safety
    ///
    /// The observer gets the runtime, so the rules of [`Self::with_runtime`] hold for it, and those of its trait.
    #[cfg(feature = "optimizer")]
    #[doc(hidden)]
    pub unsafe fn observe_jit(&mut self, observer: impl JitObserver + 'static) {
        self.set_jit_observer(observer);
    }
}
