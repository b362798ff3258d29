//! How a generator's body keeps its registers between activations.
//!
//! A generator function is two functions. The one that scripts call binds the parameters and makes the generator. Its
//! last child is the *body*, a plain function that is called once for each resumption, as
//! `body.call(generator, value, mode)`. The body starts with [`Op::Resume`](crate::Op::Resume), which goes on at the
//! generator's resume point. It gives an iterator result.

use std::sync::Arc;

use crate::Reg;

/// A register, and the slot of the generator that holds it meanwhile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SavedRegister {
    pub reg: Reg,
    pub slot: u32,
}

/// A place at which a body goes on.
#[derive(Clone, Debug)]
pub struct ResumePoint {
    /// The instruction there is a conditional jump on the mode, so its feedback tells whether the place was reached.
    pub pc: u32,
    /// It gets the value, and the register after it the mode.
    pub received: Reg,
    /// What suspending stores, and resuming takes out again.
    pub saved: Arc<[SavedRegister]>,
    /// For that of a `yield*`, the slot of the iterator. Its `next` method is in the slot after.
    pub delegate_slot: Option<u8>,
}

/// The slots and resume points of the generators of one body.
#[derive(Clone, Debug)]
pub struct GeneratorLayout {
    pub slot_count: u32,
    /// What the generator function stores once, and every resumption loads. The body never writes these registers.
    pub fixed: Box<[SavedRegister]>,
    /// [`Self::FINISHED`], [`Self::START`], and then one for each `Yield`, in the order of the instructions.
    pub points: Box<[ResumePoint]>,
    /// It stands for the context that the generator function closed over.
    pub outer_context: Reg,
}

impl GeneratorLayout {
    /// The point of a generator that has returned or thrown.
    pub const FINISHED: u32 = 0;
    /// The point before the first statement.
    pub const START: u32 = 1;

    /// The runtime's own, in a generator that has a `yield*`.
    pub const LINK_SLOT: u32 = 0;

    /// A mode for a `yield*`, besides those of [`ResumeMode`](crate::ResumeMode): its iterator's `next` has been called
    /// on its behalf, and has returned the value.
    pub const DELEGATE_RETURNED: i32 = 3;
    /// Likewise, but `next` has thrown the value.
    pub const DELEGATE_THREW: i32 = 4;

    /// The instruction that takes a generator which is at no resume point. No statement stands behind it.
    pub const INDIRECT_PC: u32 = 1;

    /// Whether any point has a `delegate_slot`.
    pub fn delegates(&self) -> bool {
        self.points.iter().any(|point| point.delegate_slot.is_some())
    }
}

impl ResumePoint {
    /// The register that gets the mode.
    pub fn mode(&self) -> Reg {
        Reg(self.received.0 + 1)
    }
}
