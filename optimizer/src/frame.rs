//! How frame states describe interpreter frames. The graph builder writes them and the engine reads them.

use fanjet_bytecode::{FunctionCode, Liveness, Reg};

/// How a rebuilt frame goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    /// It starts its instruction.
    Start,
    /// The callee's result, or exception, completes its instruction.
    Result,
    /// Likewise, but a result that is not an object gives way to the receiver, which is the state's last value.
    Constructed,
    /// Not a frame: a callee that has returned. The state's one value is its result.
    Returned,
}

impl Resume {
    /// The inverse of `as u32`.
    pub fn from_code(code: u32) -> Self {
        [Self::Start, Self::Result, Self::Constructed, Self::Returned][code as usize]
    }

    /// The registers whose values a state at `pc` holds, in order.
    pub fn registers(self, code: &FunctionCode, liveness: &Liveness, pc: u32) -> impl Iterator<Item = Reg> {
        let starts = self == Self::Start;
        // Only a handler can see what the instruction's destination held before.
        let overwritten = code.ops[pc as usize]
            .writes()
            .filter(|&dst| code.handler_for(pc).is_none() || !liveness.is_live_before(pc, dst));
        let before = starts.then(|| liveness.before(pc));
        let after = (!starts).then(|| liveness.after(pc).filter(move |&reg| Some(reg) != overwritten));
        before.into_iter().flatten().chain(after.into_iter().flatten())
    }
}
