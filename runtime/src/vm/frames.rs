//! The chain of running functions.

use crate::generator::CHAIN_TAG;
use crate::{FeedbackCell, Value, Vm};

/// Links one activation, of either tier, into the engine's chain.
#[derive(Debug)]
#[repr(C)]
pub struct FrameRecord {
    /// The caller's record, or null.
    pub previous: *const FrameRecord,
    /// In the interpreter, the running function's cell. In native code, an aligned word with [`Self::NATIVE_TAG`].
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
        self.activations().flat_map(|(_, frames)| frames).filter(|&(cell, pc)| !cell.passes_on(pc))
    }

    /// [`Self::frames`], grouped by the record that stands for them, each group with whether it is native code.
    pub fn activations(&self) -> impl Iterator<Item = (bool, impl Iterator<Item = (FeedbackCell, u32)>)> {
        // SAFETY: a record is unlinked before its activation ends, and no activation ends while `self` is borrowed.
        let record = |pointer: *const FrameRecord| unsafe { pointer.as_ref() };
        std::iter::successors(record(self.top_frame), move |frame| record(frame.previous)).map(|frame| {
            let is_native = frame.code & FrameRecord::NATIVE_TAG != 0;
            // Both kinds of record give the same type of iterator, and the interpreter's allocates nothing.
            let mut interpreted = None;
            let mut compiled = Vec::new();
            if is_native && frame.code & CHAIN_TAG != 0 {
                // SAFETY: such a record has the address of a generator, which whoever linked it holds.
                let head = unsafe { Value::from_bits((frame.code & !(FrameRecord::NATIVE_TAG | CHAIN_TAG)) as u64) };
                compiled = head.as_generator().map(|head| head.chain_frames()).unwrap_or_default();
            } else if is_native {
                compiled = self.tiering.expand_frame(frame.code, frame.site);
            } else {
                // SAFETY: the record of an interpreted function has its cell, which is alive while it runs.
                let cell = FeedbackCell::from_value(unsafe { Value::from_bits(frame.code as u64) });
                interpreted = cell.map(|cell| (cell, frame.site));
            }
            (is_native, interpreted.into_iter().chain(compiled))
        })
    }

    /// See [`SERVE`](crate::abi::calls::SERVE).
    pub(crate) fn serve_native(&mut self, own: *const FrameRecord, code: usize, site: u32) {
        let top = self.top_frame;
        // SAFETY: the top record is valid, as in `activations`.
        let own = if top == own { unsafe { top.as_ref() } } else { None };
        let record = FrameRecord { previous: own.map_or(top, |own| own.previous), code, site };
        self.top_frame = &raw const record;
        self.tiering.clone().service(self);
        self.top_frame = top;
        self.interrupts.drop_service_request();
    }
}
