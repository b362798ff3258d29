//! The one value that the host keeps in an engine.

use std::any::{Any, TypeId};

/// Like a `Box<dyn Any>` whose type can be tested without a call, since each call from the host does that many times.
pub struct Embedder {
    type_id: TypeId,
    value: Box<dyn Any + Send>,
}

impl Embedder {
    /// Holds `value`.
    pub fn new<T: Any + Send>(value: T) -> Self {
        Self { type_id: TypeId::of::<T>(), value: Box::new(value) }
    }

    /// The value, if it is a `T`.
    #[inline(always)]
    pub fn get<T: Any>(&self) -> Option<&T> {
        // SAFETY: the id is that of the value's type.
        (self.type_id == TypeId::of::<T>()).then(|| unsafe { &*(&raw const *self.value).cast() })
    }

    /// Likewise, for changing.
    #[inline(always)]
    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        // SAFETY: as in `get`.
        (self.type_id == TypeId::of::<T>()).then(|| unsafe { &mut *(&raw mut *self.value).cast() })
    }
}
