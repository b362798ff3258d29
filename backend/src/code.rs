//! The finished code of one function.

use std::fmt;

use fanjet_platform::code::ExecutablePages;

use crate::ExitTable;

/// One compiled function. Dropping it frees the code, so no call of it may still be running.
pub struct NativeCode {
    entry: usize,
    size: usize,
    /// The code and its constants, and the table whose address it has. None once they are leaked.
    owned: Option<(Vec<ExecutablePages>, Box<ExitTable>)>,
}

impl NativeCode {
    /// For a back end: `size` bytes of instructions from `entry` on, which lie in `pages` and leave through `exits`.
    pub fn new(entry: usize, size: usize, pages: Vec<ExecutablePages>, mut exits: Box<ExitTable>) -> Self {
        exits.finish();
        Self { entry, size, owned: Some((pages, exits)) }
    }

    /// The address of an `extern "C"` function that takes the graph's parameters and returns 64 bits.
    pub fn entry(&self) -> usize {
        self.entry
    }

    /// The size of the instructions, in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Never frees the code, so that no other gets its addresses.
    pub fn leak(&mut self) {
        std::mem::forget(self.owned.take());
    }
}

impl fmt::Debug for NativeCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes at {:#x}", self.size, self.entry)
    }
}
