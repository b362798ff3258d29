//! Finds a stack for the passes that recurse: the thread's own if it has room, or else one that is mapped for them.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fanjet_platform::memory::Mapping;
use fanjet_platform::stack::{self, Room};

use crate::Span;
use crate::error::Problem;

/// Larger than any one frame.
const GUARD_SIZE: usize = 64 << 10;

/// An address below which the stack should not grow.
#[derive(Clone, Copy)]
pub(super) struct Floor(usize);

impl Floor {
    pub const NONE: Self = Self(0);

    /// The floor that is `bytes` below the caller.
    pub fn below_here(bytes: usize) -> Self {
        Self(stack_pointer().saturating_sub(bytes))
    }

    #[inline(always)]
    pub fn is_passed(self) -> bool {
        stack_pointer() < self.0
    }
}

#[inline(always)]
fn stack_pointer() -> usize {
    let marker = 0_u8;
    (&raw const marker).addr()
}

/// How many bytes the thread's stack has left.
pub(super) fn room() -> usize {
    if let Room::Bytes(left) = stack::room() { left } else { 0 }
}

/// Runs `pass` with at least `bytes` of stack. It must not ask for another stack itself.
pub(crate) fn with_stack<T>(bytes: usize, pass: impl FnOnce() -> T) -> Result<T, Problem> {
    if room() >= bytes {
        return Ok(pass());
    }
    let stack = Mapping::stack(bytes, GUARD_SIZE).map_err(|error| {
        Problem::new(format!("There is not enough memory to compile the source: {error}"), Span::default())
    })?;
    // SAFETY: the mapping is aligned, a whole number of pages, and outlives the call. No panic unwinds out of it.
    let result =
        unsafe { psm::on_stack(stack.start() as *mut u8, stack.size(), || catch_unwind(AssertUnwindSafe(pass))) };
    Ok(result.unwrap_or_else(|panic| resume_unwind(panic)))
}
