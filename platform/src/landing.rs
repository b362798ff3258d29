//! A way back past frames of native code, which no unwinder can read.

use std::num::NonZeroUsize;

use crate::processor::{self, Callee};

/// A place on the stack that [`with_landing`] has made.
#[derive(Clone, Copy, Debug)]
pub struct Landing(NonZeroUsize);

impl Landing {
    /// Returns from the [`with_landing`] that made this, and runs no destructor on the way.
    ///
    /// # Safety
    /// That call is still running, on this stack, and nothing relies on the frames above it being left in order.
    pub unsafe fn jump(self) -> ! {
        // SAFETY: the caller's promise.
        unsafe { processor::return_past(self.0.get() as *const usize) }
    }
}

struct Call<T, F> {
    run: Option<F>,
    result: Option<T>,
}

impl<T, F: FnOnce(Landing) -> T> Callee for Call<T, F> {
    unsafe extern "C" fn call(call: *mut (), saved: *const usize) {
        // SAFETY: this is the `Call` of `with_landing`, which nothing else uses meanwhile.
        let call = unsafe { &mut *call.cast::<Self>() };
        // SAFETY: no stack has the address zero.
        let landing = Landing(unsafe { NonZeroUsize::new_unchecked(saved as usize) });
        if let Some(run) = call.run.take() {
            call.result = Some(run(landing));
        }
    }
}

/// Runs `run`. There is no result if it jumped to its landing, and the process aborts if it unwinds.
#[inline]
pub fn with_landing<T, F: FnOnce(Landing) -> T>(run: F) -> Option<T> {
    let mut call = Call { run: Some(run), result: None };
    // SAFETY: the callee gets the type of `Call` that it expects.
    unsafe { processor::call_with_saved_registers::<Call<T, F>>((&raw mut call).cast()) };
    call.result
}
