//! Keeping handles alive where the scan of the stack would not find them.

use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::{Arc, Weak};

use crate::{Trace, Tracer, Value, Vm};

struct Slot<T: ?Sized>(UnsafeCell<T>);

// SAFETY: the data is changed only while its one `Vm` is borrowed exclusively, and the collector only reads handles.
unsafe impl<T: Send + ?Sized> Sync for Slot<T> {}

/// Rust data whose handles stay alive until it is dropped. Every collection traces it, so it is for short-lived work.
pub struct Rooted<T>(Arc<Slot<T>>, PhantomData<T>);

/// A `Vec` that keeps its items alive.
pub type RootedVec<T> = Rooted<Vec<T>>;

impl<T: Trace + Send + 'static> Rooted<T> {
    /// Roots `data`. This never collects.
    pub fn new(vm: &mut Vm, data: T) -> Self {
        let slot = Arc::new(Slot(UnsafeCell::new(data)));
        vm.roots.rooted.add(Arc::<Slot<T>>::downgrade(&slot));
        Self(slot, PhantomData)
    }

    /// The data, for changing. Nothing can collect while the `Vm` is borrowed.
    #[inline]
    pub fn get_mut<'a>(&'a mut self, _vm: &'a mut Vm) -> &'a mut T {
        // SAFETY: the only other user is the collector, which needs the `Vm`.
        unsafe { &mut *self.0.0.get() }
    }
}

impl<T: Trace + Send + 'static> RootedVec<T> {
    /// An empty vector.
    pub fn empty(vm: &mut Vm) -> Self {
        Self::new(vm, Vec::new())
    }

    /// Appends `item`.
    #[inline]
    pub fn push(&mut self, vm: &mut Vm, item: T) {
        self.get_mut(vm).push(item);
    }

    /// Removes the last item.
    #[inline]
    pub fn pop(&mut self, vm: &mut Vm) -> Option<T> {
        self.get_mut(vm).pop()
    }
}

impl<T> Deref for Rooted<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: a change needs `self` exclusively, and the collector only reads.
        unsafe { &*self.0.0.get() }
    }
}

/// An engine's [`Rooted`] data, some of which may have been dropped.
#[derive(Default)]
pub(super) struct AllRooted(Vec<Weak<Slot<dyn Trace + Send>>>);

impl AllRooted {
    fn add(&mut self, slot: Weak<Slot<dyn Trace + Send>>) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|slot| slot.strong_count() > 0);
            // With half of the room free, each pass over the list is paid for by as many additions.
            self.0.reserve(self.0.len());
        }
        self.0.push(slot);
    }

    pub(super) fn trace(&self, tracer: &mut Tracer) {
        for slot in self.0.iter().filter_map(Weak::upgrade) {
            // SAFETY: a mutable borrow would hold the `Vm`, which the collector has.
            unsafe { &*slot.0.get() }.trace(tracer);
        }
    }
}

/// Keeps `handle` alive up to this point. A pointer to memory that a cell owns outside the heap does not keep the cell.
#[inline(always)]
pub fn keep_alive(handle: impl Into<Value>) {
    let mut place = Value::HOLE;
    // SAFETY: the place is a local variable. The compiler must make a volatile store, so it must still have the word.
    unsafe { std::ptr::write_volatile(&raw mut place, handle.into()) };
}
