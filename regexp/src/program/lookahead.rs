//! Finds, for each instruction, the next code units with which it may lead to a match. With that, most choices are
//! made by one table look-up and leave nothing on the backtracking stack.

use std::ops::{BitAnd, BitOr};

use hashbrown::HashMap;

use super::{Instruction, Program};
use crate::char_set::CharSet;
use crate::syntax::Assertion;

/// The bucket that all units beyond Latin-1 share. Each Latin-1 unit has its own.
const WIDE: usize = 256;
/// The bucket for the end of the subject.
pub const END: usize = 257;
pub const BUCKETS: usize = 258;

#[inline(always)]
pub fn bucket(unit: u32) -> usize {
    (unit as usize).min(WIDE)
}

/// A set of buckets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ahead([u64; 5]);

impl Ahead {
    const ALL: Self = Self([u64::MAX, u64::MAX, u64::MAX, u64::MAX, 0b11]);

    fn only(bucket: usize) -> Self {
        let mut words = [0; 5];
        words[bucket / 64] = 1 << (bucket % 64);
        Self(words)
    }

    pub fn of(set: &CharSet) -> Self {
        let mut words = [0; 5];
        for &(first, last) in set.ranges() {
            let first = bucket(first);
            let last = bucket(last);
            for (index, word) in words.iter_mut().enumerate().take(last / 64 + 1).skip(first / 64) {
                let low = first.saturating_sub(index * 64);
                let high = (last - index * 64).min(63);
                *word |= (u64::MAX << low) & (u64::MAX >> (63 - high));
            }
            if last == WIDE {
                break;
            }
        }
        Self(words)
    }

    /// The buckets in which some unit is not a member of `set`.
    fn outside(set: &CharSet) -> Self {
        Self::of(&set.complement()) | Self::only(END)
    }

    #[inline(always)]
    pub fn contains(&self, bucket: usize) -> bool {
        self.0[bucket / 64] >> (bucket % 64) & 1 != 0
    }

    pub fn latin1_members(self) -> impl Iterator<Item = u8> {
        (0..=255).filter(move |&byte| self.contains(byte.into()))
    }
}

impl BitOr for Ahead {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl BitAnd for Ahead {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

/// Which branches of a split may match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viable {
    Neither,
    First,
    Second,
    Both,
}

impl Viable {
    fn new(first: bool, second: bool) -> Self {
        [Self::Neither, Self::First, Self::Second, Self::Both][usize::from(first) + 2 * usize::from(second)]
    }
}

/// Computes [`Program::ahead`], and from it the tables of splits and switches and which runs give back.
pub fn specialize(program: &mut Program) {
    let sets: Vec<_> = program.sets.iter().map(|set| Ahead::of(&set.members)).collect();
    program.ahead = vec![Ahead::default(); program.instructions.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for pc in (0..program.instructions.len()).rev() {
            let ahead = transfer(program, &sets, pc);
            changed |= std::mem::replace(&mut program.ahead[pc], ahead) != ahead;
        }
    }

    let mut split_tables = HashMap::new();
    // In reverse, so that the splits that follow a switch already have their tables.
    for pc in (0..program.instructions.len()).rev() {
        let mut instruction = program.instructions[pc];
        match &mut instruction {
            Instruction::Run { set, gives_back, .. } => {
                *gives_back &= sets[*set as usize] & program.ahead[pc + 1] != Ahead::default();
            }
            Instruction::Split { first, second, table } => {
                let first = program.ahead[*first as usize];
                let second = program.ahead[*second as usize];
                *table = *split_tables.entry((first, second)).or_insert_with(|| {
                    program.splits.push(std::array::from_fn(|at| Viable::new(first.contains(at), second.contains(at))));
                    program.splits.len() as u32 - 1
                });
            }
            Instruction::Switch { table } => {
                *table = program.switches.len() as u32;
                program.switches.push(std::array::from_fn(|bucket| first_viable(program, pc as u32 + 1, bucket)));
            }
            _ => {}
        }
        program.instructions[pc] = instruction;
    }
}

/// Follows forward splits from `pc` for as long as they leave no choice.
fn first_viable(program: &Program, mut pc: u32, bucket: usize) -> u32 {
    while let Instruction::Split { first, second, table } = program.instructions[pc as usize] {
        match program.splits[table as usize][bucket] {
            Viable::First if first > pc => pc = first,
            Viable::Second if second > pc => pc = second,
            _ => break,
        }
    }
    pc
}

fn transfer(program: &Program, sets: &[Ahead], pc: usize) -> Ahead {
    let at = |target: u32| program.ahead[target as usize];
    let next = || program.ahead[pc + 1];
    match program.instructions[pc] {
        Instruction::Unit(unit) => Ahead::only(bucket(unit.into())),
        Instruction::Literal { start, .. } => Ahead::only(bucket(program.literals[start as usize].into())),
        Instruction::Set { set } | Instruction::Run { set, min: 1.., .. } => sets[set as usize],
        Instruction::Run { set, .. } | Instruction::LazyRun { set, .. } => sets[set as usize] | next(),
        Instruction::Peek { set, negated: false } => sets[set as usize] & next(),
        Instruction::Peek { set, negated: true } => Ahead::outside(&program.sets[set as usize].members) & next(),
        Instruction::Assert(Assertion::End) => Ahead::only(END) & next(),
        Instruction::Assert(Assertion::LineEnd) => {
            (Ahead::of(&CharSet::line_terminators()) | Ahead::only(END)) & next()
        }
        Instruction::Jump { to } | Instruction::Count { head: to, .. } => at(to),
        Instruction::Split { first, second, .. } => at(first) | at(second),
        Instruction::Look { negated: false, behind: false, next: after } => next() & at(after),
        Instruction::Look { next: after, .. } => at(after),
        // A loop that must run begins with its body, which comes after the check and the split.
        Instruction::ResetCount { .. }
            if matches!(program.instructions[pc + 1], Instruction::CheckCount { min: 1.., .. }) =>
        {
            program.ahead[pc + 3]
        }
        Instruction::Assert(_)
        | Instruction::Switch { .. }
        | Instruction::SavePosition { .. }
        | Instruction::Clear { .. }
        | Instruction::RequireProgress { .. }
        | Instruction::ResetCount { .. }
        | Instruction::CheckCount { .. } => next(),
        Instruction::SetBackward { .. }
        | Instruction::Backreference { .. }
        | Instruction::LookEnd { .. }
        | Instruction::Match => Ahead::ALL,
    }
}
