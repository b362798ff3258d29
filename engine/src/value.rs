//! Handles by which the host keeps values of an engine.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fanjet_runtime::{CallId, JsResult, Root, Value as Raw, Vm};

use crate::state::State;

pub(crate) const ANOTHER_ENGINES: &str = "The value belongs to another engine";

/// Stands for one engine, and outlives it for as long as any of its handles does.
#[derive(Default)]
pub(crate) struct Owner {
    /// The roots of handles that were dropped, on whatever thread.
    released: Mutex<Vec<Root>>,
}

impl Owner {
    fn released(&self) -> MutexGuard<'_, Vec<Root>> {
        self.released.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn release_dropped(&self, vm: &mut Vm) {
        for root in self.released().drain(..) {
            vm.unroot(root);
        }
    }
}

/// Lets the collector have the values whose handles have been dropped.
pub(crate) fn release_dropped(vm: &mut Vm) {
    Arc::clone(&State::of(vm).owner).release_dropped(vm);
}

struct Handle {
    root: Option<Root>,
    owner: Arc<Owner>,
    request: u64,
    /// The call that made it.
    call: CallId,
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.owner.released().extend(self.root.take());
    }
}

/// Keeps any JavaScript value alive, without converting it.
///
/// It is `Send + Sync` and cheap to clone. Giving it to another engine is a `TypeError`, and so is using it after the
/// [request](crate::Request) that made it.
#[derive(Clone)]
pub struct Value(Arc<Handle>);

impl Value {
    pub(crate) fn new(vm: &mut Vm, value: Raw) -> Self {
        let state = State::of(vm);
        let owner = Arc::clone(&state.owner);
        let request = state.request;
        owner.release_dropped(vm);
        Self(Arc::new(Handle { root: Some(vm.root(value)), owner, request, call: vm.current_call() }))
    }

    /// The call that made the handle, if it was one of this engine's.
    pub(crate) fn call_in(&self, vm: &mut Vm) -> Option<CallId> {
        Arc::ptr_eq(&self.0.owner, &State::of(vm).owner).then_some(self.0.call)
    }

    #[inline]
    pub(crate) fn raw(&self, vm: &mut Vm) -> JsResult<Raw> {
        let Handle { root, owner, request, .. } = &*self.0;
        let state = State::of(vm);
        match root {
            Some(_) if !Arc::ptr_eq(owner, &state.owner) => Err(vm.type_error(ANOTHER_ENGINES)),
            Some(root) if *request == 0 || *request == state.request => Ok(vm.rooted(root)),
            _ => Err(vm.type_error("The value belongs to a request that has ended")),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Value").finish_non_exhaustive()
    }
}
