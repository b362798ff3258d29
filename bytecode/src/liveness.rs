//! Which registers hold a value that may still be read, at each instruction.

use fixedbitset::FixedBitSet;

use crate::{Bytecode, Op, Reg};

/// The live registers before and after each instruction of one function.
///
/// What an instruction's handler reads is live both before and after it, the register that it writes included.
#[derive(Debug)]
pub struct Liveness {
    before: Vec<FixedBitSet>,
    after: Vec<FixedBitSet>,
}

impl Liveness {
    /// Analyzes a function. It takes one backward pass, and one more for each level of loop nesting.
    pub fn new(code: &Bytecode) -> Self {
        let mut handlers = vec![None; code.ops.len()];
        for handler in code.handlers.iter().rev() {
            handlers[handler.start as usize..handler.end as usize].fill(Some(handler.target));
        }
        let mut live = FixedBitSet::with_capacity(code.register_count.into());
        let mut before = vec![live.clone(); code.ops.len()];
        let mut after = before.clone();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (pc, op) in code.ops.iter().enumerate().rev() {
                code.for_each_successor(pc as u32, |next| after[pc].union_with(&before[next.index()]));
                live.clone_from(&after[pc]);
                match op {
                    Op::Resume { .. } => live.clear(),
                    Op::Yield { dst, .. } => live.remove(dst.index() + 1),
                    _ => {}
                }
                if let Some(written) = op.writes() {
                    live.remove(written.index());
                }
                op.for_each_read(|read| live.insert(read.index()));
                if let Some(handler) = handlers[pc] {
                    live.union_with(&before[handler.index()]);
                    after[pc].union_with(&before[handler.index()]);
                }
                if live != before[pc] {
                    std::mem::swap(&mut live, &mut before[pc]);
                    changed = true;
                }
            }
        }
        Self { before, after }
    }

    /// Whether `reg` is live when the instruction at `pc` starts.
    pub fn is_live_before(&self, pc: u32, reg: Reg) -> bool {
        self.before[pc as usize].contains(reg.index())
    }

    /// Whether `reg` is live when the instruction at `pc` has ended, in whichever way.
    pub fn is_live_after(&self, pc: u32, reg: Reg) -> bool {
        self.after[pc as usize].contains(reg.index())
    }

    /// The registers that are live when the instruction at `pc` starts, in order.
    pub fn before(&self, pc: u32) -> impl Iterator<Item = Reg> {
        self.before[pc as usize].ones().map(|index| Reg(index as u16))
    }

    /// The registers that are live when the instruction at `pc` has ended, in order.
    pub fn after(&self, pc: u32) -> impl Iterator<Item = Reg> {
        self.after[pc as usize].ones().map(|index| Reg(index as u16))
    }
}
