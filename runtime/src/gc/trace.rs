//! The trait of data that the collector can own or root, and its implementations for Rust's own types.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use fanjet_typefeedback::ShapeId;
use hashbrown::HashSet;
use smallvec::SmallVec;

use crate::{Backup, Sweeper, Tracer, Value};

/// Rust data that the collector can own or root. Derive it.
///
/// | Attribute | Place | Meaning |
/// |---|---|---|
/// | `#[trace(backup = f)]` | type | `f` is [`Self::backup`], such as [`Backup::copy`] |
/// | `#[trace(external_size = f)]` | type | `f` is [`Self::external_size`], which is otherwise the fields' sum |
/// | `#[trace(skip)]` | field | The field holds no handle. It must be `Sync`, which no handle is |
///
/// ```
/// use fanjet_runtime::{Backup, Trace, Value};
///
/// #[derive(Clone, Trace)]
/// #[trace(backup = Backup::copy)]
/// struct Stamped {
///     value: Value,
///     #[trace(skip)]
///     time: std::time::SystemTime,
/// }
///
/// #[derive(Trace)]
/// enum Label {
///     Text(String),
///     Numbers { all: Vec<f64> },
/// }
///
/// assert!(Stamped::may_hold_handles());
/// assert!(!Label::may_hold_handles());
/// ```
///
/// # Safety
/// - Each handle in the data is shown by `trace`, or else forgotten by `sweep` if it is dead.
/// - No handle can be stored through `&self`, since that would skip the write barrier.
/// - `may_hold_handles` is true if a value of the type can hold one.
pub unsafe trait Trace {
    /// Shows every strongly held value to `tracer`.
    fn trace(&self, tracer: &mut Tracer);

    /// Forgets weakly held values that are dead. Runs only if `trace` called [`Tracer::sweep_later`].
    #[inline]
    fn sweep(&mut self, _sweeper: &mut Sweeper<'_>) {}

    /// Whether a change to the data needs the write barrier.
    #[inline]
    fn may_hold_handles() -> bool
    where
        Self: Sized,
    {
        true
    }

    /// The bytes that the data owns outside the heap. They are charged when it is moved into a cell.
    #[inline]
    fn external_size(&self) -> usize {
        0
    }

    /// What [`Vm::rewind`](crate::Vm::rewind) needs to undo the changes that are about to be made.
    fn backup(&self) -> Backup<Self>
    where
        Self: Sized,
    {
        Backup::Impossible
    }
}

// SAFETY: it shows the one cell that it can point to.
unsafe impl Trace for Value {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.value(*self);
    }
}

// SAFETY: it shows itself.
unsafe impl Trace for ShapeId {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.shape(*self);
    }
}

macro_rules! plain {
    ($($type:ty),*) => {$(
        // SAFETY: the type holds no handle.
        unsafe impl Trace for $type {
            #[inline(always)]
            fn trace(&self, _: &mut Tracer) {}

            #[inline(always)]
            fn may_hold_handles() -> bool {
                false
            }
        }
    )*};
}

plain!((), bool, char, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64);
plain!(String, &'static str, Arc<str>, TypeId, std::time::Duration, std::time::Instant, fanjet_regexp::Flags);

// SAFETY: both parts are traced and swept.
unsafe impl<A: Trace, B: Trace> Trace for (A, B) {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
        self.1.trace(tracer);
    }

    #[inline]
    fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
        self.0.sweep(sweeper);
        self.1.sweep(sweeper);
    }

    #[inline]
    fn may_hold_handles() -> bool {
        A::may_hold_handles() || B::may_hold_handles()
    }
}

macro_rules! sequences {
    ($($type:ty $(, const $length:ident)?;)*) => {$(
        // SAFETY: every item is traced and swept.
        unsafe impl<T: Trace $(, const $length: usize)?> Trace for $type {
            #[inline]
            fn trace(&self, tracer: &mut Tracer) {
                for item in self.iter() {
                    item.trace(tracer);
                }
            }

            #[inline]
            fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
                for item in self.iter_mut() {
                    item.sweep(sweeper);
                }
            }

            #[inline]
            fn may_hold_handles() -> bool {
                T::may_hold_handles()
            }
        }
    )*};
}

sequences! {
    Option<T>;
    Box<[T]>;
    [T; N], const N;
    Vec<T>;
    VecDeque<T>;
    SmallVec<[T; 2]>;
}

macro_rules! maps {
    ($($($map:ident)::+ $(with $hasher:ident)?;)*) => {$(
        // SAFETY: the values are traced and swept. A key cannot be changed, so all that it holds is kept.
        unsafe impl<K: Trace, V: Trace $(, $hasher)?> Trace for $($map)::+<K, V $(, $hasher)?> {
            fn trace(&self, tracer: &mut Tracer) {
                if !Self::may_hold_handles() {
                    return;
                }
                for (key, value) in self {
                    tracer.strongly(key);
                    value.trace(tracer);
                }
            }

            fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
                for value in self.values_mut() {
                    value.sweep(sweeper);
                }
            }

            #[inline]
            fn may_hold_handles() -> bool {
                K::may_hold_handles() || V::may_hold_handles()
            }
        }
    )*};
}

maps! {
    HashMap with S;
    hashbrown::HashMap with S;
    BTreeMap;
}

// SAFETY: all that the keys hold is kept.
unsafe impl<K: Trace, S> Trace for HashSet<K, S> {
    fn trace(&self, tracer: &mut Tracer) {
        for key in self {
            tracer.strongly(key);
        }
    }

    #[inline]
    fn may_hold_handles() -> bool {
        K::may_hold_handles()
    }
}
