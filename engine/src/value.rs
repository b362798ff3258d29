//! Handles by which the host keeps values of an engine.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fanjet_runtime::{CallId, JsResult, Root, RootId, Value as Raw, Vm};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Kind;
use crate::convert::opaque;
use crate::state::State;

pub(crate) const ANOTHER_ENGINES: &str = "The value belongs to another engine";

/// Stands for one engine, and outlives it for as long as any of its handles does.
#[derive(Default)]
pub(crate) struct Owner {
    /// The roots of handles that were dropped, on whatever thread.
    released: Mutex<Vec<Root>>,
    /// Whether there are any. It changes only under their lock, and saves taking that to ask.
    has_released: AtomicBool,
}

impl Owner {
    fn released(&self) -> MutexGuard<'_, Vec<Root>> {
        self.released.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn release(&self, root: Root) {
        let mut released = self.released();
        released.push(root);
        self.has_released.store(true, Ordering::Relaxed);
    }

    fn unroot_released(&self, vm: &mut Vm) {
        let mut released = self.released();
        self.has_released.store(false, Ordering::Relaxed);
        for root in released.drain(..) {
            vm.unroot(root);
        }
    }
}

/// An engine's share in the newest handle. Most handles are dropped before the next is made, which can then take over
/// the memory, with no lock or allocation.
#[derive(Default)]
pub(crate) struct Newest(Option<Arc<Held>>);

impl Newest {
    /// The handle, if the host has dropped it.
    fn unshared(&mut self) -> Option<&mut Held> {
        Arc::get_mut(self.0.as_mut()?)
    }

    #[inline]
    fn has_spare_root(&self) -> bool {
        matches!(&self.0, Some(handle) if handle.root.is_some() && Arc::strong_count(handle) == 1)
    }
}

/// Lets the collector have the values whose handles have been dropped.
#[inline]
pub(crate) fn release_dropped(vm: &mut Vm) {
    let state = State::of(vm);
    if state.newest_handle.has_spare_root() || state.owner.has_released.load(Ordering::Relaxed) {
        unroot_dropped(vm);
    }
}

fn unroot_dropped(vm: &mut Vm) {
    let state = State::of(vm);
    let newest_root = state.newest_handle.unshared().and_then(|handle| handle.root.take());
    if state.owner.has_released.load(Ordering::Relaxed) {
        Arc::clone(&state.owner).unroot_released(vm);
    }
    if let Some(root) = newest_root {
        vm.unroot(root);
    }
}

struct Held {
    root: Option<Root>,
    owner: Arc<Owner>,
    request: u64,
    /// The call that made it.
    call: CallId,
    kind: Kind,
}

impl Drop for Held {
    fn drop(&mut self) {
        if let Some(root) = self.root.take() {
            self.owner.release(root);
        }
    }
}

/// Keeps any JavaScript value alive, without converting it.
///
/// It is `Send + Sync` and cheap to clone. Giving it to another engine is a `TypeError`, and so is using it after the
/// [request](crate::Request) that made it. It can stand inside an `Option`, a `Vec` or any other serde data on its way
/// to or from an engine.
#[derive(Clone)]
pub struct Value(Arc<Held>);

impl Value {
    pub(crate) fn new(vm: &mut Vm, value: Raw) -> Self {
        release_dropped(vm);
        let root = vm.root(value);
        let call = vm.current_call();
        let kind = Kind::of(value);
        let State { newest_handle, owner, request, .. } = State::of(vm);
        if let Some(newest) = &mut newest_handle.0
            // Another thread may have dropped it just now, so that it still has its root.
            && newest.root.is_none()
            && let Some(handle) = Arc::get_mut(newest)
        {
            handle.root = Some(root);
            handle.request = *request;
            handle.call = call;
            handle.kind = kind;
            return Self(Arc::clone(newest));
        }
        let handle = Arc::new(Held { root: Some(root), owner: Arc::clone(owner), request: *request, call, kind });
        newest_handle.0 = Some(Arc::clone(&handle));
        Self(handle)
    }

    /// What sort of value it is.
    pub fn kind(&self) -> Kind {
        self.0.kind
    }

    /// Whether it can be called.
    pub fn is_function(&self) -> bool {
        self.kind() == Kind::Function
    }

    /// Whether it is no primitive.
    pub fn is_object(&self) -> bool {
        self.kind().is_object()
    }

    /// Whether it is `undefined` or `null`.
    pub fn is_nullish(&self) -> bool {
        matches!(self.kind(), Kind::Undefined | Kind::Null)
    }

    /// Its root and the number of its clones, if it is of the engine that has `state`.
    pub(crate) fn root_and_clones(&self, state: &State) -> Option<(RootId, usize)> {
        let root = self.0.root.as_ref().filter(|_| Arc::ptr_eq(&self.0.owner, &state.owner))?;
        let is_newest = state.newest_handle.0.as_ref().is_some_and(|newest| Arc::ptr_eq(newest, &self.0));
        Some((root.id(), Arc::strong_count(&self.0) - usize::from(is_newest)))
    }

    /// The call that made the handle, if it was one of this engine's.
    pub(crate) fn call_in(&self, vm: &mut Vm) -> Option<CallId> {
        Arc::ptr_eq(&self.0.owner, &State::of(vm).owner).then_some(self.0.call)
    }

    #[inline]
    pub(crate) fn raw(&self, vm: &mut Vm) -> JsResult<Raw> {
        let Held { root, owner, request, .. } = &*self.0;
        let state = State::of(vm);
        match root {
            Some(_) if !Arc::ptr_eq(owner, &state.owner) => Err(vm.type_error(ANOTHER_ENGINES)),
            Some(root) if *request == 0 || *request == state.request => match vm.rooted(root) {
                Raw::HOLE => Err(vm.type_error("The value has been freed, with the instance that reported its handle")),
                value => Ok(value),
            },
            _ => Err(vm.type_error("The value belongs to a request that has ended")),
        }
    }
}

impl Serialize for Value {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        opaque::give(serializer, |vm| self.raw(vm))
    }
}

impl<'de> Deserialize<'de> for Value {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        opaque::take(deserializer, |vm, value| Ok(Self::new(vm, value)))
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Value").field("kind", &self.kind()).finish_non_exhaustive()
    }
}
