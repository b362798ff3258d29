//! Finds a stack for the passes that recurse: the thread's own if it has room, or else one that is mapped for them.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use memmap2::{MmapMut, MmapOptions};

use crate::Span;
use crate::error::Problem;

/// A whole number of pages on every system.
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
    stacker::remaining_stack().unwrap_or(0)
}

/// Runs `pass` with at least `bytes` of stack. It must not ask for another stack itself.
pub(crate) fn with_stack<T>(bytes: usize, pass: impl FnOnce() -> T) -> Result<T, Problem> {
    if room() >= bytes {
        return Ok(pass());
    }
    let mut stack = map_stack(bytes).map_err(|error| {
        Problem::new(format!("There is not enough memory to compile the source: {error}"), Span::default())
    })?;
    // SAFETY: the mapping is aligned, a whole number of pages, and outlives the call. No panic unwinds out of it.
    let result = unsafe { psm::on_stack(stack.as_mut_ptr(), stack.len(), || catch_unwind(AssertUnwindSafe(pass))) };
    Ok(result.unwrap_or_else(|panic| resume_unwind(panic)))
}

/// Only the pages that are touched take memory.
fn map_stack(bytes: usize) -> io::Result<MmapMut> {
    let size = bytes.next_multiple_of(GUARD_SIZE) + GUARD_SIZE;
    let mut stack = MmapOptions::new().len(size).stack().no_reserve_swap().map_anon()?;
    // SAFETY: the range is the start of a mapping that nothing else knows of, and that is never read as a slice.
    if unsafe { libc::mprotect(stack.as_mut_ptr().cast(), GUARD_SIZE, libc::PROT_NONE) } != 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(stack)
}
