//! The embedding's part of an engine. The runtime holds it, so that host functions can reach it.

use std::any::{Any, TypeId};
use std::ptr::NonNull;
use std::sync::Arc;
use std::time::Duration;

use fanjet_runtime::{Root, Vm};
use futures_util::stream::FuturesUnordered;
use rustc_hash::FxHashMap;

use crate::awaiting::Task;
use crate::console::Sink;
use crate::limits::{Alarm, CancelHandle};
use crate::value::Owner;

pub(crate) struct State {
    pub owner: Arc<Owner>,
    /// The number of the request that a sealed engine is serving. Zero before the seal.
    pub request: u64,
    pub cancel: CancelHandle,
    pub time_limit: Option<Duration>,
    /// Ends the current call when its time is up.
    pub alarm: Option<Alarm>,
    /// The message of the host function whose panic is ending the current call.
    pub panic: Option<String>,
    /// Whether a call has passed the heap limit, and its garbage may still be there.
    pub heap_was_full: bool,
    pub console: Option<Sink>,
    /// The prototype of each Rust type's instances.
    pub classes: FxHashMap<TypeId, Root>,
    /// The async host functions that have not ended.
    pub tasks: Option<FuturesUnordered<Task>>,
    /// The host's values, each with the request that gave it. A later one hides an earlier one of its type.
    pub owned: Vec<(u64, Box<dyn Any + Send>)>,
    pub lent: Vec<Loan>,
}

/// A value that [`Scope::lend`](crate::Scope::lend) has borrowed.
pub(crate) struct Loan(pub NonNull<dyn Any>);

// SAFETY: a loan ends before `lend` returns, and until then the engine cannot leave the thread.
unsafe impl Send for Loan {}

impl State {
    pub fn new(vm: &Vm, time_limit: Option<Duration>) -> Self {
        Self {
            owner: Arc::default(),
            request: 0,
            cancel: CancelHandle::new(vm.interrupt_handle()),
            time_limit,
            alarm: None,
            panic: None,
            heap_was_full: false,
            console: None,
            classes: FxHashMap::default(),
            tasks: None,
            owned: Vec::new(),
            lent: Vec::new(),
        }
    }

    #[inline]
    pub fn of(vm: &mut Vm) -> &mut Self {
        vm.embedder.downcast_mut().expect("an engine gives its runtime a state")
    }
}
