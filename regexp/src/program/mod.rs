//! The instructions of the backtracking machine, and the tables they consult.

mod emit;
mod landmark;
mod lookahead;
mod prefilter;
mod set;

pub use lookahead::{Ahead, BUCKETS, END, Viable, bucket};
pub use prefilter::Prefilter;
pub use set::{Set, Stops};

use crate::Flags;
use crate::syntax::{Assertion, Pattern, PatternError};
use crate::unicode::case::Folding;

/// One step of the machine. Fields named `set`, `table` and `register` are indices; so are jump targets.
///
/// Registers `2n` and `2n + 1` hold the bounds of group `n`. Loops keep their state in the registers after those.
#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    /// Consumes one given code unit.
    Unit(u16),
    /// Consumes `length` given code units, which begin at `start` in [`Program::literals`].
    Literal {
        start: u32,
        length: u32,
    },
    /// Consumes one member of a set.
    Set {
        set: u32,
    },
    /// Consumes one member of a set, moving towards the start.
    SetBackward {
        set: u32,
    },
    /// Tests the next character without consuming it.
    Peek {
        set: u32,
        negated: bool,
    },
    /// Consumes as many members as it can. It gives some back on failure, unless that could not help.
    Run {
        set: u32,
        min: u32,
        max: u32,
        gives_back: bool,
    },
    /// Consumes as few members as it can.
    LazyRun {
        set: u32,
        max: u32,
    },
    Assert(Assertion),
    Backreference {
        group: u32,
        folding: Folding,
        backward: bool,
    },
    Jump {
        to: u32,
    },
    /// Tries `first`, then `second`, but only those that the table says are viable for the next unit.
    Split {
        first: u32,
        second: u32,
        table: u32,
    },
    /// Enters the chain of splits that follows at its first alternative that is viable for the next unit.
    Switch {
        table: u32,
    },
    SavePosition {
        register: u32,
    },
    /// Unsets registers `start..end`.
    Clear {
        start: u32,
        end: u32,
    },
    /// Fails if nothing was consumed since the position was saved.
    RequireProgress {
        register: u32,
    },
    ResetCount {
        register: u32,
    },
    /// Heads a counted loop, and is followed by the split between its body and its exit. Below `min` it goes to the
    /// body and at `max` to the exit, with no choice.
    CheckCount {
        register: u32,
        min: u32,
        max: u32,
    },
    /// Ends an iteration, which began at the position in `register + 1`. Beyond `min`, an empty one fails.
    Count {
        register: u32,
        min: u32,
        head: u32,
    },
    /// Begins a lookaround, after which matching goes on at `next`.
    Look {
        negated: bool,
        behind: bool,
        next: u32,
    },
    /// The body of the innermost lookaround has matched.
    LookEnd {
        negated: bool,
    },
    Match,
}

#[derive(Debug, Default)]
pub struct Program {
    pub instructions: Vec<Instruction>,
    /// For each instruction, the next units with which matching from there may succeed.
    pub ahead: Vec<Ahead>,
    pub sets: Vec<Set>,
    pub literals: Vec<u16>,
    pub splits: Vec<[Viable; BUCKETS]>,
    pub switches: Vec<[u32; BUCKETS]>,
    pub register_count: u32,
    pub prefilter: Prefilter,
    /// The next candidate is mostly so near that the pattern's own code finds it sooner than the prefilter.
    pub starts_often: bool,
    /// The set of an unbounded run that opens the pattern. If an attempt fails, so will all that start in that run.
    pub leading_run: Option<u32>,
}

impl Program {
    pub fn new(pattern: &Pattern, flags: Flags) -> Result<Self, PatternError> {
        let mut program = emit::emit(pattern, flags)?;
        lookahead::specialize(&mut program);
        program.prefilter = Prefilter::new(&pattern.root, flags, program.ahead[0]);
        program.starts_often = program.prefilter.lets_much_pass();
        program.leading_run = program.find_leading_run(pattern.group_count);
        Ok(program)
    }

    fn find_leading_run(&self, group_count: u32) -> Option<u32> {
        // Only a backreference lets what follows the run depend on where it began.
        if self.instructions.iter().any(|instruction| matches!(instruction, Instruction::Backreference { .. })) {
            return None;
        }
        let opens_group = |instruction: &Instruction| match *instruction {
            Instruction::SavePosition { register } => register < 2 * group_count,
            _ => false,
        };
        match self.instructions.iter().find(|instruction| !opens_group(instruction)) {
            Some(&Instruction::Run { set, max: crate::syntax::UNBOUNDED, .. }) => Some(set),
            _ => None,
        }
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&self.instructions[..])
            + size_of_val(&self.ahead[..])
            + size_of_val(&self.literals[..])
            + size_of_val(&self.splits[..])
            + size_of_val(&self.switches[..])
            + self.sets.iter().map(|set| size_of::<Set>() + size_of_val(set.members.ranges())).sum::<usize>()
    }
}
