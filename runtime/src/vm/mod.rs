//! One engine's whole state.

mod async_context;
mod calls;
mod embedder;
mod fault;
mod frames;
mod interrupt;
mod jobs;
mod names;
mod random;
mod run_ahead;
mod tiering;
mod time_zone;
mod type_names;

use std::marker::PhantomPinned;
use std::rc::Rc;

use fanjet_heap::Heap;
use rustc_hash::FxHashMap;

pub use self::calls::CallId;
pub use self::embedder::Embedder;
pub use self::fault::{Fault, panic_message};
pub use self::frames::FrameRecord;
pub(crate) use self::interrupt::Interrupts;
pub use self::interrupt::{InterruptHandle, Termination};
pub use self::jobs::Job;
pub(crate) use self::jobs::JobQueue;
pub use self::names::{Names, Symbols};
pub use self::run_ahead::Awaited;
pub(crate) use self::run_ahead::RunAhead;
pub use self::tiering::{IDLE_BUDGET, Tiering};
pub use self::time_zone::TimeZoneSetting;
pub use self::type_names::TypeNames;
use crate::checkpoint::{Census, Checkpoint};
use crate::gc::{Finalizers, Roots};
use crate::ic::Caches;
use crate::module::Modules;
use crate::ops::NumberStrings;
use crate::promise::Promises;
use crate::realm::Realms;
use crate::shape::Shapes;
use crate::string::Atoms;
use crate::watch::Watchpoints;
use crate::{Chars, JsResult, JsString, Library, Realm, Symbol, Trace, Tracer, Value, interpreter};

/// As much as a 64-bit Node allows itself on a large machine.
const DEFAULT_HEAP_LIMIT: usize = 4 << 30;

/// A heap, its realms, and the state of the script that is running. It must stay in its box.
#[repr(C)]
pub struct Vm {
    pub(crate) interrupts: Interrupts,
    /// The innermost running function's record, or null.
    pub(crate) top_frame: *const FrameRecord,
    pub(crate) exception: Value,
    pub(crate) realm: Realm,
    pub(crate) run_ahead: RunAhead,
    /// Declared before the heap, so that it is dropped while the cells are still there.
    pub(crate) finalizers: Finalizers,
    pub(crate) tiering: Rc<dyn Tiering>,
    pub(crate) heap: Heap,
    pub(crate) shapes: Shapes,
    pub(crate) caches: Caches,
    pub(crate) watchpoints: Watchpoints,
    pub(crate) realms: Realms,
    pub(crate) interpreter: interpreter::State,
    pub(crate) modules: Modules,
    pub(crate) promises: Promises,
    /// How errors show their stacks.
    pub stack_traces: crate::StackTraces,
    /// The keys of common property names.
    pub names: Names,
    /// The keys of the well-known symbols.
    pub symbols: Symbols,
    pub(crate) type_names: TypeNames,
    pub(crate) single_characters: [Value; 256],
    pub(crate) atoms: Atoms,
    pub(crate) number_strings: NumberStrings,
    pub(crate) views: crate::object::Views,
    /// The working memory of regular expressions.
    pub(crate) matcher: fanjet_regexp::Matcher,
    pub(crate) symbol_registry: FxHashMap<JsString, Symbol>,
    pub(crate) random: fastrand::Rng,
    seeds: fastrand::Rng,
    time_zone: TimeZoneSetting,
    pub(crate) roots: Roots,
    pub(crate) jobs: JobQueue,
    ticks: JobQueue,
    async_context: async_context::AsyncContext,
    calls: calls::Calls,
    pub(crate) termination: Option<Termination>,
    pub(crate) fault: Option<Fault>,
    /// That of the innermost [`Self::contain`].
    landing: Option<fanjet_platform::landing::Landing>,
    /// Zero outside [`Self::enter`].
    pub(crate) stack_base: usize,
    pub(crate) max_stack: usize,
    attention_hook: fn(&mut Self) -> JsResult<()>,
    /// How many calls of [`Self::pinned`] are running.
    pins: u32,
    pub(crate) collection_paused: bool,
    pub(crate) audits_calls: bool,
    pub(crate) profile: Option<Box<crate::profile::Profile>>,
    /// In a profiled engine, where native code has last called out.
    pub(crate) tally_site: crate::profile::TallySite,
    pub(crate) earlier_tally_sites: u32,
    pub(crate) expects_checkpoint: bool,
    pub(crate) checkpoint: Option<Box<Checkpoint>>,
    pub(crate) census: Option<Box<Census>>,
    /// Whatever the host wants its native functions to reach.
    pub embedder: Embedder,
    _pinned: PhantomPinned,
}

// SAFETY: the raw pointers and `Rc`s refer only to what this engine owns, and none of the `Rc`s leaves it.
unsafe impl Send for Vm {}

impl Vm {
    /// An engine with one realm, whose standard objects come from `library`. It may have a [`Fault`] already.
    ///
    /// # Safety
    /// The engine stays in its box, since native code and other threads hold its address. None of its handles, shapes
    /// or roots is used with another engine, or after this one is dropped.
    pub unsafe fn new(library: Library) -> Box<Self> {
        let mut seeds = random::fresh_generator();
        let mut vm = Box::new(Self {
            interrupts: Interrupts::default(),
            top_frame: std::ptr::null(),
            exception: Value::HOLE,
            realm: Realm::FIRST,
            run_ahead: RunAhead::default(),
            finalizers: Finalizers::default(),
            tiering: Rc::new(tiering::InterpreterOnly),
            heap: Heap::default(),
            shapes: Shapes::new(),
            caches: Caches::default(),
            watchpoints: Watchpoints::default(),
            realms: Realms::new(library),
            interpreter: interpreter::State::default(),
            modules: Modules::default(),
            promises: Promises::default(),
            stack_traces: Default::default(),
            names: Names::UNSET,
            symbols: Symbols::UNSET,
            type_names: TypeNames::UNSET,
            single_characters: [Value::HOLE; 256],
            atoms: Atoms::new(),
            number_strings: NumberStrings::default(),
            views: Default::default(),
            matcher: fanjet_regexp::Matcher::default(),
            symbol_registry: FxHashMap::default(),
            random: seeds.fork(),
            seeds,
            time_zone: TimeZoneSetting::default(),
            roots: Roots::default(),
            jobs: JobQueue::default(),
            ticks: JobQueue::default(),
            async_context: Default::default(),
            calls: calls::Calls::default(),
            termination: None,
            fault: None,
            landing: None,
            stack_base: 0,
            attention_hook: |_| Ok(()),
            pins: 0,
            collection_paused: false,
            max_stack: interrupt::DEFAULT_MAX_STACK,
            audits_calls: false,
            profile: None,
            tally_site: Default::default(),
            earlier_tally_sites: 0,
            expects_checkpoint: false,
            checkpoint: None,
            census: None,
            embedder: Embedder::new(()),
            _pinned: PhantomPinned,
        });
        vm.heap.set_limit(DEFAULT_HEAP_LIMIT);
        _ = vm.catch_fault(|vm| {
            vm.make_first_values();
            Ok(())
        });
        vm
    }

    fn make_first_values(&mut self) {
        for byte in 0..=u8::MAX {
            self.single_characters[usize::from(byte)] = self.atom_from_chars(Chars::Latin1(&[byte])).into();
        }
        self.names = Names::new(self);
        self.symbols = Symbols::new(self);
        self.type_names = TypeNames::new(&self.names);
        self.new_realm();
    }

    /// Traces what running scripts have left for later.
    pub(crate) fn trace_work(&self, tracer: &mut Tracer) {
        self.jobs.trace(tracer);
        self.ticks.trace(tracer);
        self.async_context.trace(tracer);
        self.run_ahead.trace(tracer);
        self.calls.trace(tracer);
        self.interpreter.trace(tracer);
        self.promises.trace(tracer);
    }

    pub(crate) fn trace_roots(&mut self, tracer: &mut Tracer) {
        self.exception.trace(tracer);
        self.names.trace(tracer);
        self.symbols.trace(tracer);
        self.single_characters.trace(tracer);
        self.realms.trace(tracer);
        self.roots.trace(tracer);
        self.trace_work(tracer);
        if let Some(checkpoint) = &self.checkpoint {
            checkpoint.trace(tracer);
        }
        if let Some(census) = &self.census {
            census.keep_cells(tracer);
        }
        self.tiering.trace_roots(tracer);
        if tracer.is_full() {
            for key in self.watchpoints.keys() {
                key.trace(tracer);
            }
        }
        self.number_strings.clear();
    }
}
