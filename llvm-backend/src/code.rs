//! Finished code, which owns its memory and outlives LLVM.

use std::fmt;

use memmap2::Mmap;

use crate::exit::ExitTable;

/// One compiled function. Dropping it frees the code, so no call of it may still be running.
pub struct NativeCode {
    pub(crate) entry: usize,
    pub(crate) size: usize,
    pub(crate) pages: Vec<Mmap>,
    /// The code holds this address.
    pub(crate) exits: Box<ExitTable>,
}

impl NativeCode {
    /// The address of an `extern "C"` function that takes the graph's parameters and returns 64 bits.
    pub fn entry(&self) -> usize {
        self.entry
    }

    /// The size of the instructions, in bytes.
    pub fn size(&self) -> usize {
        self.size
    }
}

impl fmt::Debug for NativeCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} bytes at {:#x} in {} mappings, {} exits",
            self.size,
            self.entry,
            self.pages.len(),
            self.exits.exits.len()
        )
    }
}
