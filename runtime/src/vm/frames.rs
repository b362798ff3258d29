//! The chain of running functions.

use crate::{FeedbackCell, Value, Vm};

/// Links one activation, of either tier, into the engine's chain.
#[derive(Debug)]
#[repr(C)]
pub struct FrameRecord {
    /// The caller's record, or null.
    pub previous: *const FrameRecord,
    /// In the interpreter, the running function's cell. In native code, any word with [`Self::NATIVE_TAG`].
    pub code: usize,
    /// In the interpreter, the index of the current instruction. In native code, the index of the call site.
    pub site: u32,
}

impl FrameRecord {
    /// Set in `code` by native code.
    pub const NATIVE_TAG: usize = 1;
}

impl Vm {
    /// The innermost record, or null.
    pub fn top_frame(&self) -> *const FrameRecord {
        self.top_frame
    }

    /// Takes the innermost record off the chain.
    ///
    /// # Safety
    /// There is one, and its function will not unlink it itself.
    pub unsafe fn unlink_top_frame(&mut self) {
        // SAFETY: the caller's promise.
        self.top_frame = unsafe { (*self.top_frame).previous };
    }

    /// The running functions, inlined ones included, innermost first, each with its current instruction.
    pub fn frames(&self) -> impl Iterator<Item = (FeedbackCell, u32)> {
        // SAFETY: a record is unlinked before its activation ends, and no activation ends while `self` is borrowed.
        let record = |pointer: *const FrameRecord| unsafe { pointer.as_ref() };
        std::iter::successors(record(self.top_frame), move |frame| record(frame.previous)).flat_map(|frame| {
            if frame.code & FrameRecord::NATIVE_TAG != 0 {
                return None.into_iter().chain(self.tiering.expand_frame(frame.code, frame.site));
            }
            let cell = FeedbackCell::from_value(Value::from_bits(frame.code as u64));
            cell.map(|cell| (cell, frame.site)).into_iter().chain(Vec::new())
        })
    }
}
