//! Which registers hold a value that may still be read, at each instruction.

use crate::{Bytecode, Op, Reg};

/// The live registers before and after each instruction of one function.
///
/// What an instruction's handler reads is live both before and after it, the register that it writes included.
#[derive(Debug)]
pub struct Liveness {
    before: Rows,
    after: Rows,
}

const WORD: usize = u64::BITS as usize;

/// A set of registers for each instruction, all in one allocation.
#[derive(Clone, Debug)]
struct Rows {
    words: Vec<u64>,
    width: usize,
}

impl Rows {
    fn row(&self, pc: usize) -> &[u64] {
        &self.words[pc * self.width..][..self.width]
    }

    fn row_mut(&mut self, pc: usize) -> &mut [u64] {
        &mut self.words[pc * self.width..][..self.width]
    }

    fn contains(&self, pc: u32, reg: Reg) -> bool {
        self.row(pc as usize).get(reg.index() / WORD).is_some_and(|word| word & bit(reg.index()) != 0)
    }

    fn registers(&self, pc: u32) -> impl Iterator<Item = Reg> {
        self.row(pc as usize).iter().enumerate().flat_map(|(index, &word)| {
            let remainders = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            remainders
                .take_while(|&rest| rest != 0)
                .map(move |rest| Reg((index * WORD) as u16 + rest.trailing_zeros() as u16))
        })
    }
}

fn bit(register: usize) -> u64 {
    1 << (register % WORD)
}

fn add_all(row: &mut [u64], other: &[u64]) {
    for (word, other) in row.iter_mut().zip(other) {
        *word |= other;
    }
}

impl Liveness {
    /// Analyzes a function. It takes one backward pass, and one more for each level of loop nesting.
    pub fn new(code: &Bytecode) -> Self {
        let mut handlers = vec![None; code.ops.len()];
        for handler in code.handlers.iter().rev() {
            handlers[handler.start as usize..handler.end as usize].fill(Some(handler.target));
        }
        let width = usize::from(code.register_count).div_ceil(WORD);
        let mut live = vec![0; width];
        let mut before = Rows { words: vec![0; width * code.ops.len()], width };
        let mut after = before.clone();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (pc, op) in code.ops.iter().enumerate().rev() {
                code.for_each_successor(pc as u32, |next| add_all(after.row_mut(pc), before.row(next.index())));
                live.copy_from_slice(after.row(pc));
                match op {
                    Op::Resume { .. } => live.fill(0),
                    Op::Yield { dst, .. } => live[(dst.index() + 1) / WORD] &= !bit(dst.index() + 1),
                    _ => {}
                }
                if let Some(written) = op.writes() {
                    live[written.index() / WORD] &= !bit(written.index());
                }
                op.for_each_read(|read| live[read.index() / WORD] |= bit(read.index()));
                if let Some(handler) = handlers[pc] {
                    add_all(&mut live, before.row(handler.index()));
                    add_all(after.row_mut(pc), before.row(handler.index()));
                }
                if live != before.row(pc) {
                    before.row_mut(pc).copy_from_slice(&live);
                    changed = true;
                }
            }
        }
        Self { before, after }
    }

    /// Whether `reg` is live when the instruction at `pc` starts.
    pub fn is_live_before(&self, pc: u32, reg: Reg) -> bool {
        self.before.contains(pc, reg)
    }

    /// Whether `reg` is live when the instruction at `pc` has ended, in whichever way.
    pub fn is_live_after(&self, pc: u32, reg: Reg) -> bool {
        self.after.contains(pc, reg)
    }

    /// The registers that are live when the instruction at `pc` starts, in order.
    pub fn before(&self, pc: u32) -> impl Iterator<Item = Reg> {
        self.before.registers(pc)
    }

    /// The registers that are live when the instruction at `pc` has ended, in order.
    pub fn after(&self, pc: u32) -> impl Iterator<Item = Reg> {
        self.after.registers(pc)
    }
}
