//! The embedding's part of an engine. The runtime holds it, so that host functions can reach it.

use std::sync::Arc;

use fanjet_platform::fork;
use fanjet_runtime::Vm;

use crate::Value;
use crate::cancel::Cancellation;
use crate::clock::Alarm;
use crate::given::Given;
use crate::host::{Classes, HostModules};
use crate::limits::Limits;
use crate::meter::Meter;
use crate::rejections::Rejections;
use crate::slices::Slices;
use crate::tasks::Tasks;
use crate::value::{Newest, Owner};

pub(crate) struct State {
    pub owner: Arc<Owner>,
    pub newest_handle: Newest,
    /// The number of the request that a sealed engine is serving. Zero before the seal.
    pub request: u64,
    /// How many calls have begun.
    pub calls: u64,
    /// What [`fork::count`] was when the engine last ran.
    pub forks: u64,
    pub cancellation: Cancellation,
    pub limits: Limits,
    pub meter: Meter,
    pub slices: Slices,
    /// Ends the current call when its time is up.
    pub alarm: Option<Alarm>,
    /// The message of the host function whose panic is ending the current call.
    pub panic: Option<String>,
    /// Whether a call has passed the heap limit, and its garbage may still be there.
    pub heap_was_full: bool,
    /// About how many bytes have been copied out of the heap for the host. It wraps.
    pub bytes_copied_out: usize,
    pub classes: Classes,
    pub modules: HostModules,
    /// The promises of the modules that were [run](crate::Engine::run) and have not ended.
    pub evaluations: Vec<Value>,
    pub tasks: Tasks,
    pub rejections: Rejections,
    pub ignores_rejections: bool,
    pub given: Given,
}

impl State {
    pub fn new(vm: &Vm, limits: Limits) -> Self {
        Self {
            owner: Arc::default(),
            newest_handle: Newest::default(),
            request: 0,
            calls: 0,
            forks: fork::start_counting(),
            cancellation: Cancellation::new(vm.interrupt_handle()),
            limits,
            meter: Meter::default(),
            slices: Slices::default(),
            alarm: None,
            panic: None,
            heap_was_full: false,
            bytes_copied_out: 0,
            classes: Classes::default(),
            modules: HostModules::default(),
            evaluations: Vec::new(),
            tasks: Tasks::default(),
            rejections: Rejections::default(),
            ignores_rejections: false,
            given: Given::default(),
        }
    }

    #[inline]
    pub fn of(vm: &mut Vm) -> &mut Self {
        vm.embedder.get_mut().expect("an engine gives its runtime a state")
    }

    pub fn of_shared(vm: &Vm) -> &Self {
        vm.embedder.get().expect("an engine gives its runtime a state")
    }
}
