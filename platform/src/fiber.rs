//! Stacks on which a function can stop halfway, and go on later.

use std::cell::Cell;
use std::io;
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use corosensei::stack::StackPointer;
use corosensei::{Coroutine, Yielder};

use crate::memory::Mapping;

/// Larger than any one frame. It is a whole number of pages of any size.
const GUARD_SIZE: usize = 64 << 10;

thread_local! {
    /// Mapping a stack costs more than most calls on it do, so each thread keeps the last that it has finished with.
    static SPARE: Cell<Option<Stack>> = const { Cell::new(None) };
    /// The stack of the innermost fiber that this thread is running.
    static CURRENT: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// The addresses that the running fiber may use. It is empty outside any.
///
/// A fiber can go on on another thread, so no caller may keep the variable's address.
#[inline(never)]
pub(crate) fn current_stack() -> Range<usize> {
    let (start, end) = CURRENT.get();
    start..end
}

/// Memory for a fiber. Only the pages that are touched count.
pub struct Stack(Mapping);

impl Stack {
    /// One with room for at least `size` bytes.
    pub fn new(size: usize) -> io::Result<Self> {
        let spare = SPARE.try_with(Cell::take).ok().flatten().filter(|spare| spare.usable().len() >= size);
        spare.map_or_else(|| Mapping::stack(size, GUARD_SIZE).map(Self), Ok)
    }

    fn usable(&self) -> Range<usize> {
        self.0.start() + GUARD_SIZE..self.0.start() + self.0.size()
    }
}

// SAFETY: the mapping is whole pages, lives as long as this, and starts with its guard.
unsafe impl corosensei::stack::Stack for Stack {
    fn base(&self) -> StackPointer {
        StackPointer::new(self.usable().end).expect("a mapping does not end at zero")
    }

    fn limit(&self) -> StackPointer {
        StackPointer::new(self.0.start()).expect("a mapping does not start at zero")
    }
}

/// Lets the function of a [`Fiber`] stop.
#[derive(Clone, Copy)]
pub struct Suspender(NonNull<Yielder<(), ()>>);

// SAFETY: it is only an address, until the promise to `suspend` is made.
unsafe impl Send for Suspender {}

impl Suspender {
    /// Returns from [`Fiber::resume`], and goes on at the next.
    ///
    /// # Safety
    /// This runs on the stack of the fiber that gave the suspender. If that fiber can move to another thread, so can
    /// all that the frames on its stack hold.
    #[inline(never)]
    pub unsafe fn suspend(self) {
        // SAFETY: the caller's promise. The yielder lies at the base of that stack.
        unsafe { self.0.as_ref() }.suspend(());
    }
}

/// A call of a function on a stack of its own. One that is dropped halfway leaks that stack and what it holds.
pub struct Fiber<'a, T> {
    /// Absent once it has ended.
    coroutine: Option<Coroutine<(), (), T, Stack>>,
    stack: Range<usize>,
    borrowed: PhantomData<&'a mut ()>,
}

impl<'a, T> Fiber<'a, T> {
    /// A call that has not started.
    pub fn new(stack: Stack, run: impl FnOnce(Suspender) -> T + 'a) -> Self {
        let usable = stack.usable();
        // The function is copied to the base of the stack, where only a small one is allowed.
        let run = Box::new(run);
        let start = move |yielder: &Yielder<(), ()>, ()| run(Suspender(yielder.into()));
        // SAFETY: only `resume` runs the function, which takes a fiber that is within the lifetime of its borrows.
        let coroutine = unsafe { Coroutine::with_stack_unchecked(stack, start) };
        Self { coroutine: Some(coroutine), stack: usable, borrowed: PhantomData }
    }

    /// Whether it has yet to return or panic.
    pub fn is_unfinished(&self) -> bool {
        self.coroutine.as_ref().is_some_and(|coroutine| !coroutine.done())
    }

    /// Runs the function until it stops, or gives its result. Its panic comes out here.
    pub fn resume(&mut self) -> Option<T> {
        struct Running((usize, usize));
        impl Drop for Running {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let coroutine = self.coroutine.as_mut().expect("a fiber that has ended is not resumed");
        let running = Running(CURRENT.replace((self.stack.start, self.stack.end)));
        let result = coroutine.resume(()).as_return()?;
        drop(running);
        let stack = self.coroutine.take().map(Coroutine::into_stack);
        _ = SPARE.try_with(|spare| spare.set(stack));
        Some(result)
    }
}

impl<T> Drop for Fiber<'_, T> {
    fn drop(&mut self) {
        // The coroutine would unwind its stack, which frames of native code do not allow.
        if self.coroutine.as_ref().is_some_and(|coroutine| coroutine.started() && !coroutine.done()) {
            std::mem::forget(self.coroutine.take());
        }
    }
}
