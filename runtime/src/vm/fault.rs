//! What becomes of a panic in the engine, or of memory that the system refuses.
//!
//! Either can strike between any two writes, so the engine is broken from then on: the script is ended, nothing is
//! collected or reused, and the host runs nothing more in it. Dropping it is still sound.
//!
//! Native code cannot be unwound, so each function that it calls stops the unwinding. One that can throw does so
//! through [`Vm::or_exception`], and the termination then leaves each frame in the usual way. One that cannot has no
//! answer to give, and goes straight back to the host through [`Vm::or_escape`].

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::{JsResult, Termination, Throw, Value, Vm};

/// Why an engine can run nothing more.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The engine's own code panicked, with this message.
    Panic(String),
    /// The system refused memory for the heap.
    OutOfMemory,
}

impl Fault {
    /// The fault that a caught panic stands for.
    pub fn of_panic(payload: &(dyn Any + Send)) -> Self {
        Self::Panic(panic_message(payload).into())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panic(message) => write!(f, "The engine has stopped because of a bug in Fanjet: {message}"),
            Self::OutOfMemory => f.write_str("The engine has stopped because the system refused it memory"),
        }
    }
}

/// What a panic said.
pub fn panic_message(payload: &(dyn Any + Send)) -> &str {
    match (payload.downcast_ref::<String>(), payload.downcast_ref::<&str>()) {
        (Some(text), _) => text,
        (_, Some(text)) => text,
        _ => "no message",
    }
}

impl Vm {
    /// What broke the engine, if anything has.
    #[inline]
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    #[cold]
    fn break_down(&mut self, fault: Fault) -> Throw {
        self.fault.get_or_insert(fault);
        self.heap.stop_reuse();
        self.terminate(Termination::Interrupted)
    }

    #[cold]
    #[inline(never)]
    fn caught(&mut self, payload: Box<dyn Any + Send>) -> Throw {
        self.break_down(Fault::of_panic(&*payload))
    }

    /// Breaks the engine, and unwinds out of code that has no way to fail.
    #[cold]
    pub(crate) fn abandon(&mut self, fault: Fault) -> ! {
        _ = self.break_down(fault);
        resume_unwind(Box::new(()))
    }

    /// Runs the engine's own code. A panic in it breaks the engine, and ends the script. This costs nothing until then.
    #[inline(always)]
    pub fn catch_fault<T>(&mut self, run: impl FnOnce(&mut Self) -> JsResult<T>) -> JsResult<T> {
        match catch_unwind(AssertUnwindSafe(|| run(self))) {
            Ok(result) => result,
            Err(payload) => Err(self.caught(payload)),
        }
    }

    /// The body of a function that native code calls, and whose result it tests for [`Value::EXCEPTION`].
    #[inline(always)]
    pub fn or_exception(&mut self, run: impl FnOnce(&mut Self) -> Value) -> Value {
        match catch_unwind(AssertUnwindSafe(|| run(self))) {
            Ok(result) => result,
            Err(payload) => {
                _ = self.caught(payload);
                Value::EXCEPTION
            }
        }
    }

    /// The body of a function that native code calls, and whose result it trusts.
    #[inline(always)]
    pub(crate) fn or_escape<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        match catch_unwind(AssertUnwindSafe(|| run(self))) {
            Ok(result) => result,
            Err(payload) => self.escape(payload),
        }
    }

    #[cold]
    #[inline(never)]
    fn escape(&mut self, payload: Box<dyn Any + Send>) -> ! {
        _ = self.caught(payload);
        let Some(landing) = self.landing else { std::process::abort() };
        // SAFETY: `contain` is still running, and only the engine's frames lie above it. What they own is leaked.
        // The engine's pointers into them are its frame chain, which `contain` resets, and its scoped roots, which
        // only a collection would read.
        unsafe { landing.jump() }
    }

    /// Like [`Self::catch_fault`], for code that may run a script. Each way from the host's code to a script must lead
    /// through this, so that an escape skips none of the host's frames.
    #[inline]
    pub fn contain<T>(&mut self, run: impl FnOnce(&mut Self) -> JsResult<T>) -> JsResult<T> {
        let outer_landing = self.landing;
        let top_frame = self.top_frame;
        let result = fanjet_platform::landing::with_landing(|landing| {
            self.landing = Some(landing);
            self.catch_fault(run)
        });
        self.landing = outer_landing;
        self.top_frame = top_frame;
        result.unwrap_or(Err(Throw))
    }
}
