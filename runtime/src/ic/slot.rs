//! A feedback slot that is borrowed only for a moment at a time.

use std::ops::{Deref, DerefMut};

/// A slot of a running function. A reference could not be held while a getter runs the same site, or while a
/// collection sweeps the vector, so whatever can allocate or call takes this, and dereferences it anew at each use.
pub(crate) struct SlotPtr<T>(*mut T);

impl<T> SlotPtr<T> {
    /// # Safety
    /// The slot's function stays alive while this is used, and no borrow from it lasts across an allocation or a call.
    #[inline(always)]
    pub(crate) unsafe fn new(slot: *mut T) -> Self {
        Self(slot)
    }
}

impl<T> Clone for SlotPtr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for SlotPtr<T> {}

impl<T> Deref for SlotPtr<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the promise of `new`.
        unsafe { &*self.0 }
    }
}

impl<T> DerefMut for SlotPtr<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the promise of `new`.
        unsafe { &mut *self.0 }
    }
}
