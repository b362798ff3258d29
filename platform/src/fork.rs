//! Keeps things working in the child of a `fork`, which has a copy of all memory but only one of the threads.

use std::any::Any;
use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{MutexGuard, Once};

use crate::{code, system};

/// What several threads of the process share.
pub trait Shared: Sized + 'static {
    /// Locks it, at a moment when those threads are in the middle of nothing.
    fn hold_still() -> MutexGuard<'static, Self>;

    /// Notes that the threads are gone, so that they are started again when they are needed.
    fn forget_threads(&mut self);
}

thread_local! {
    /// The locks that this thread holds while it forks. The handlers nest, so this is a stack. It has no destructor,
    /// since a thread may fork while it ends.
    static HELD: ManuallyDrop<RefCell<Vec<Box<dyn Any>>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// Has each later `fork` copy `T` in a state that the child can use. Call it once, with `T` not locked.
pub fn protect<T: Shared>() {
    // The threads of `T` may need the code region to finish their work. What is registered first is locked last.
    code::protect_from_forks();
    register::<T>();
}

pub(crate) fn register<T: Shared>() {
    extern "C" fn before<T: Shared>() {
        HELD.with(|held| held.borrow_mut().push(Box::new(T::hold_still())));
    }
    extern "C" fn in_parent() {
        HELD.with(|held| held.borrow_mut().pop());
    }
    extern "C" fn in_child<T: Shared>() {
        if let Some(mut lock) = HELD.with(|held| held.borrow_mut().pop())
            && let Some(shared) = lock.downcast_mut::<MutexGuard<'static, T>>()
        {
            shared.forget_threads();
        }
    }
    system::at_fork(before::<T>, in_parent, in_child::<T>);
}

static FORKS: AtomicU64 = AtomicU64::new(0);

/// Makes [`count`] count, and gives it.
pub fn start_counting() -> u64 {
    extern "C" fn nothing() {}
    extern "C" fn in_child() {
        FORKS.fetch_add(1, Ordering::Relaxed);
    }
    static STARTED: Once = Once::new();
    STARTED.call_once(|| system::at_fork(nothing, nothing, in_child));
    count()
}

/// How many forks lie between the start of counting and this process.
#[inline]
pub fn count() -> u64 {
    FORKS.load(Ordering::Relaxed)
}
