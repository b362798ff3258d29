//! The backtracking machine.
//!
//! One stack holds both the choices that are still open and the old values of the registers written since, so
//! popping to a choice also undoes everything after it. A failed attempt leaves every register unset.

use super::text::{Text, Unit};
use super::{Captures, MatchError, Matcher, RETAINED_FRAMES, UNSET};
use crate::Regex;
use crate::native::{Attempt, EXTRA_REGISTERS, FAILED, FUEL, GAVE_UP, NativeAttempt, STACK_WORDS, Tier};
use crate::program::{Instruction, Program, Viable};
use crate::syntax::UNBOUNDED;

const MIN_FRAMES: usize = 16;

/// The work between polls for an interrupt, in backtracks and units scanned: well under a millisecond.
const POLL_INTERVAL: isize = 1 << 15;

#[derive(Clone, Copy, Debug)]
pub enum Frame {
    Restore {
        register: u32,
        value: u32,
    },
    Choice {
        pc: u32,
        position: u32,
    },
    /// The run at `pc` last ended at `position`, and may give back as far as `shortest`.
    Run {
        pc: u32,
        position: u32,
        shortest: u32,
    },
    /// The lazy run at `pc` last ended at `position`, and may take `left` more characters.
    LazyRun {
        pc: u32,
        position: u32,
        left: u32,
    },
    /// A lookaround began at `position`. If its body fails and it is negated, matching goes on at `next`.
    Look {
        negated: bool,
        next: u32,
        position: u32,
    },
}

pub struct Machine<'a, U> {
    program: &'a Program,
    text: Text<'a, U>,
    unicode: bool,
    registers: &'a mut Vec<u32>,
    stack: &'a mut Vec<Frame>,
    max_frames: usize,
    native_stack: &'a mut Vec<u32>,
    tier: &'a Tier,
    fuel: isize,
    interrupted: &'a mut dyn FnMut() -> bool,
}

impl<'a, U: Unit> Machine<'a, U> {
    #[inline(always)]
    pub fn new(
        matcher: &'a mut Matcher,
        regex: &'a Regex,
        text: &'a [U],
        interrupted: &'a mut dyn FnMut() -> bool,
    ) -> Self {
        let Matcher { registers, stack, max_frames, native_stack } = matcher;
        let unicode = regex.flags.is_unicode();
        let tier = &regex.tiers[usize::from(U::WIDE)];
        Self {
            program: &regex.program,
            text: Text(text),
            unicode,
            registers,
            stack,
            max_frames: *max_frames,
            native_stack,
            tier,
            fuel: POLL_INTERVAL,
            interrupted,
        }
    }

    /// Tries each candidate from `start` on. On success the registers hold the groups.
    #[inline(always)]
    pub fn search(&mut self, start: usize) -> Result<bool, MatchError> {
        let program = self.program;
        let text = self.text;
        let start = start - usize::from(self.unicode && text.splits_pair(start));
        let mut from = start;
        let mut prepared = false;
        // Compiled code also saves the setting up of a search, which may never get to an attempt.
        self.tier.add_work(1);
        while from <= text.0.len() {
            let Some(candidate) = program.prefilter.next(text.0, start, from) else { break };
            from = candidate + 1;
            if !program.ahead[0].contains(text.bucket(candidate)) || self.unicode && text.splits_pair(candidate) {
                continue;
            }
            if !std::mem::replace(&mut prepared, true) {
                self.reset();
            }
            let (candidate, end) = match self.tier.code.get() {
                Some(code) => match self.search_natively(code, candidate)? {
                    (next, FAILED) => {
                        from = next;
                        continue;
                    }
                    (start, GAVE_UP) => {
                        self.reset();
                        (start, self.attempt_and_count(start)?)
                    }
                    (start, end) => (start, Some(end as usize)),
                },
                None => (candidate, self.attempt_and_count(candidate)?),
            };
            from = candidate + 1;
            if let Some(end) = end {
                self.registers[..2].copy_from_slice(&[candidate as u32, end as u32]);
                return Ok(true);
            }
            if let Some(set) = program.leading_run
                && let Some((_, end)) = text.run(&program.sets[set as usize], candidate, 0, UNBOUNDED)
            {
                from = from.max(end);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn reset(&mut self) {
        self.stack.clear();
        let count = self.program.register_count as usize + EXTRA_REGISTERS;
        self.registers.resize(self.registers.len().max(count), UNSET);
        self.registers[..count].fill(UNSET);
    }

    /// Gives the start that the code got to, and its result.
    #[inline(always)]
    fn search_natively(&mut self, code: &NativeAttempt, position: usize) -> Result<(usize, u32), MatchError> {
        let fuel = self.program.register_count as usize;
        self.native_stack.resize(STACK_WORDS, 0);
        let text = self.text.0.as_ptr().cast();
        let length = self.text.0.len();
        let end = code(Attempt { text, length, position, registers: self.registers, stack: self.native_stack });
        self.fuel -= FUEL.wrapping_sub(self.registers[fuel]) as isize;
        self.poll()?;
        Ok((self.registers[0] as usize, end))
    }

    #[inline(never)]
    fn attempt_and_count(&mut self, position: usize) -> Result<Option<usize>, MatchError> {
        let fuel = self.fuel;
        let end = self.attempt(position);
        // A poll refills the fuel, after that much work.
        self.tier.add_work((fuel - self.fuel).rem_euclid(POLL_INTERVAL) as u32 + 1);
        end
    }

    /// Runs the program at one position, and returns where the match ends.
    #[inline(always)]
    fn attempt(&mut self, mut position: usize) -> Result<Option<usize>, MatchError> {
        let program = self.program;
        let text = self.text;
        let instructions = &program.instructions[..];
        let sets = &program.sets[..];
        let mut pc = 0;
        loop {
            // An instruction that succeeds continues with the next; one that fails falls out of the `match`.
            macro_rules! go {
                ($target:expr) => {{
                    pc = $target as usize;
                    continue;
                }};
            }
            macro_rules! advance {
                ($end:expr) => {
                    if let Some(end) = $end {
                        position = end;
                        go!(pc + 1)
                    }
                };
            }
            match instructions[pc] {
                Instruction::Unit(unit) => advance!((text.unit(position) == Some(unit.into())).then_some(position + 1)),
                Instruction::Literal { start, length } => {
                    advance!(text.literal(&program.literals[start as usize..][..length as usize], position));
                }
                Instruction::Set { set } => advance!(text.member(&sets[set as usize], position)),
                Instruction::SetBackward { set } => {
                    let set = &sets[set as usize];
                    advance!(text.before(position, set.decodes).filter(|&(c, _)| set.contains(c)).map(|(_, at)| at));
                }
                Instruction::Peek { set, negated } => {
                    if text.member(&sets[set as usize], position).is_some() != negated {
                        go!(pc + 1);
                    }
                }
                Instruction::Run { set, min, max, gives_back } => {
                    match text.run(&sets[set as usize], position, min, max) {
                        Some((shortest, end)) => {
                            self.fuel -= (end - position) as isize;
                            if gives_back && end > shortest {
                                self.push(Frame::Run {
                                    pc: pc as u32,
                                    position: end as u32,
                                    shortest: shortest as u32,
                                })?;
                            }
                            position = end;
                            go!(pc + 1);
                        }
                        None => self.fuel -= (min as usize).min(text.0.len()) as isize,
                    }
                }
                Instruction::LazyRun { set, max } => advance!(self.lazy_run(pc, set, position, max)?),
                Instruction::Assert(assertion) => {
                    if text.holds(assertion, position) {
                        go!(pc + 1);
                    }
                }
                Instruction::Backreference { group, folding, backward } => {
                    let original = Captures(self.registers).group(group as usize).unwrap_or(0..0);
                    self.fuel -= original.len() as isize;
                    advance!(text.copy(original, position, folding, backward, self.unicode));
                }
                Instruction::Jump { to } => go!(to),
                Instruction::Split { first, second, table } => {
                    // Counts the turns of loops that never backtrack.
                    self.fuel -= 1;
                    match program.splits[table as usize][text.bucket(position)] {
                        Viable::First => go!(first),
                        Viable::Second => go!(second),
                        Viable::Both => {
                            self.push(Frame::Choice { pc: second, position: position as u32 })?;
                            go!(first);
                        }
                        Viable::Neither => {}
                    }
                }
                Instruction::Switch { table } => go!(program.switches[table as usize][text.bucket(position)]),
                Instruction::SavePosition { register } => {
                    self.write(register, position as u32)?;
                    go!(pc + 1);
                }
                Instruction::Clear { start, end } => {
                    for register in start..end {
                        if self.registers[register as usize] != UNSET {
                            self.write(register, UNSET)?;
                        }
                    }
                    go!(pc + 1);
                }
                Instruction::RequireProgress { register } => {
                    if self.registers[register as usize] != position as u32 {
                        go!(pc + 1);
                    }
                }
                Instruction::ResetCount { register } => {
                    self.write(register, 0)?;
                    go!(pc + 1);
                }
                Instruction::CheckCount { register, min, max } => {
                    let count = self.registers[register as usize];
                    match instructions[pc + 1] {
                        _ if count < min => go!(pc + 2),
                        Instruction::Split { first, second, .. } if count == max => go!(first.max(second)),
                        _ => go!(pc + 1),
                    }
                }
                Instruction::Count { register, min, head } => {
                    let count = self.registers[register as usize];
                    if count < min || self.registers[register as usize + 1] != position as u32 {
                        self.write(register, count + 1)?;
                        go!(head);
                    }
                }
                Instruction::Look { negated, next, .. } => {
                    self.push(Frame::Look { negated, next, position: position as u32 })?;
                    go!(pc + 1);
                }
                Instruction::LookEnd { negated: false } => advance!(self.commit_look()?),
                Instruction::LookEnd { negated: true } => self.abandon_look(),
                Instruction::Match => return Ok(Some(position)),
            }
            match self.backtrack()? {
                Some(resume) => (pc, position) = resume,
                None => return Ok(None),
            }
        }
    }

    /// Pops to the latest open choice, and returns the instruction and position at which to go on.
    #[inline(always)]
    fn backtrack(&mut self) -> Result<Option<(usize, usize)>, MatchError> {
        self.poll()?;
        while let Some(frame) = self.stack.pop() {
            let (pc, position) = match frame {
                Frame::Restore { register, value } => {
                    self.registers[register as usize] = value;
                    continue;
                }
                Frame::Choice { pc, position } | Frame::Look { negated: true, next: pc, position } => {
                    (pc, Some(position as usize))
                }
                Frame::Look { .. } => continue,
                Frame::Run { pc, position, shortest } => (pc + 1, self.give_back(pc, position, shortest)?),
                Frame::LazyRun { pc, position, left } => (pc + 1, self.take_more(pc as usize, position, left)?),
            };
            if let Some(position) = position {
                return Ok(Some((pc as usize, position)));
            }
        }
        Ok(None)
    }

    /// Shortens the run at `pc` to the next length after which the rest of the pattern may match.
    #[inline(always)]
    fn give_back(&mut self, pc: u32, position: u32, shortest: u32) -> Result<Option<usize>, MatchError> {
        let text = self.text;
        let ahead = &self.program.ahead[pc as usize + 1];
        let is_viable = |&end: &usize| ahead.contains(text.bucket(end)) && !(self.unicode && text.splits_pair(end));
        let end = (shortest as usize..position as usize).rev().find(is_viable);
        if let Some(end) = end.filter(|&end| end > shortest as usize) {
            self.push(Frame::Run { pc, position: end as u32, shortest })?;
        }
        Ok(end)
    }

    #[inline(always)]
    fn take_more(&mut self, pc: usize, position: u32, left: u32) -> Result<Option<usize>, MatchError> {
        if let Instruction::LazyRun { set, .. } = self.program.instructions[pc]
            && let Some(next) = self.text.member(&self.program.sets[set as usize], position as usize)
        {
            return self.lazy_run(pc, set, next, left - 1);
        }
        Ok(None)
    }

    /// Takes up to `left` members, until the rest of the pattern may match.
    #[inline(always)]
    fn lazy_run(
        &mut self,
        pc: usize,
        set: u32,
        mut position: usize,
        mut left: u32,
    ) -> Result<Option<usize>, MatchError> {
        let set = &self.program.sets[set as usize];
        let ahead = &self.program.ahead[pc + 1];
        while !ahead.contains(self.text.bucket(position)) {
            if left == 0 {
                return Ok(None);
            }
            let Some(next) = self.text.member(set, position) else { return Ok(None) };
            position = next;
            left -= 1;
            self.fuel -= 1;
        }
        if left > 0 {
            self.push(Frame::LazyRun { pc: pc as u32, position: position as u32, left })?;
        }
        Ok(Some(position))
    }

    /// Forgets the choices inside the innermost lookaround but keeps its groups. Returns where it began.
    fn commit_look(&mut self) -> Result<Option<usize>, MatchError> {
        self.poll()?;
        let Some((base, position)) = self.stack.iter().enumerate().rev().find_map(|(index, frame)| match *frame {
            Frame::Look { position, .. } => Some((index, position as usize)),
            _ => None,
        }) else {
            return Ok(None);
        };
        let mut kept = base;
        for index in base + 1..self.stack.len() {
            if let frame @ Frame::Restore { .. } = self.stack[index] {
                self.stack[kept] = frame;
                kept += 1;
            }
        }
        self.stack.truncate(kept);
        Ok(Some(position))
    }

    /// Undoes the innermost lookaround.
    fn abandon_look(&mut self) {
        while let Some(frame) = self.stack.pop() {
            match frame {
                Frame::Restore { register, value } => self.registers[register as usize] = value,
                Frame::Look { .. } => break,
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn write(&mut self, register: u32, value: u32) -> Result<(), MatchError> {
        let value = std::mem::replace(&mut self.registers[register as usize], value);
        self.push(Frame::Restore { register, value })
    }

    #[inline(always)]
    fn push(&mut self, frame: Frame) -> Result<(), MatchError> {
        if self.stack.len() == self.stack.capacity() {
            self.make_room()?;
        }
        self.stack.push(frame);
        Ok(())
    }

    /// Compacts the full stack, and grows it unless that freed a good part.
    #[cold]
    #[inline(never)]
    fn make_room(&mut self) -> Result<(), MatchError> {
        let capacity = self.stack.capacity();
        if capacity >= RETAINED_FRAMES.max(self.program.register_count as usize) {
            // A loop may write registers for ever without backtracking.
            if (self.interrupted)() {
                return Err(MatchError::Interrupted);
            }
            self.drop_needless_restores();
        }
        if capacity - self.stack.len() > capacity / 4 {
            return Ok(());
        }
        if capacity >= self.max_frames {
            return Err(MatchError::StackExhausted);
        }
        let wanted = (2 * capacity).max(MIN_FRAMES).min(self.max_frames);
        self.stack.try_reserve_exact(wanted - self.stack.len()).map_err(|_| MatchError::StackExhausted)
    }

    /// Between two choices, only the oldest value of a register is ever gone back to. So a loop such as `(.|\n)*`
    /// keeps nothing for the turns at which it had no choice.
    fn drop_needless_restores(&mut self) {
        let mut choices = 1_u32;
        let mut saved_after = vec![0; self.program.register_count as usize];
        self.stack.retain(|frame| match *frame {
            Frame::Restore { register, .. } => {
                std::mem::replace(&mut saved_after[register as usize], choices) != choices
            }
            _ => {
                choices += 1;
                true
            }
        });
    }

    #[inline(always)]
    fn poll(&mut self) -> Result<(), MatchError> {
        self.fuel -= 1;
        if self.fuel < 0 {
            self.fuel = POLL_INTERVAL;
            if (self.interrupted)() {
                return Err(MatchError::Interrupted);
            }
        }
        Ok(())
    }
}
