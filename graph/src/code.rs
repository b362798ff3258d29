//! What every back end gives its client: the finished code, and the exits that it takes.

use std::any::Any;
use std::fmt;

use crate::{ExitDescription, Rep, SpeculationId, ValueSource};

/// One compiled function. Dropping it frees the code, so no call of it may still be running.
pub struct NativeCode {
    entry: usize,
    size: usize,
    owned: Box<dyn Any + Send>,
}

impl NativeCode {
    /// For a back end. `owned` is the code's memory, and all that the code has the address of.
    pub fn new(entry: usize, size: usize, owned: impl Any + Send) -> Self {
        Self { entry, size, owned: Box::new(owned) }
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
        std::mem::forget(std::mem::replace(&mut self.owned, Box::new(())));
    }
}

impl fmt::Debug for NativeCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes at {:#x}", self.size, self.entry)
    }
}

/// Finishes the function that an exit has left, and gives its result. It must not unwind.
pub type ExitHandler = Box<dyn Fn(&Exit) -> u64 + Send>;

/// One exit being taken.
#[derive(Debug)]
pub struct Exit<'a> {
    /// The frames and objects to rebuild.
    pub description: &'a ExitDescription,
    /// The guess that failed.
    pub speculation: SpeculationId,
    /// The live values. The bits above a narrow one mean nothing, so use [`Self::read`].
    pub live: &'a [u64],
}

impl Exit<'_> {
    /// The representation and bits of a value, or the index of the object that it is.
    pub fn read(&self, source: ValueSource) -> Result<(Rep, u64), u32> {
        match source {
            ValueSource::Constant(rep, bits) => Ok((rep, bits)),
            ValueSource::Live(rep @ (Rep::Bool | Rep::Int32), index) => {
                Ok((rep, self.live[index as usize] as i32 as u64))
            }
            ValueSource::Live(rep, index) => Ok((rep, self.live[index as usize])),
            ValueSource::Object(index) => Err(index),
        }
    }
}
