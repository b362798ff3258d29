//! From the tree to instructions. The tables of splits and switches are filled in afterwards.

use hashbrown::HashMap;

use super::set::needs_decoding;
use super::{Instruction, Program, Set};
use crate::Flags;
use crate::char_set::CharSet;
use crate::syntax::{Node, Pattern, PatternError, Repeat, UNBOUNDED};

/// Enough for the longest list of words. Each takes 56 bytes with its look-ahead.
const MAX_INSTRUCTIONS: usize = 1 << 23;

/// With fewer alternatives, walking the chain of splits is as quick as a switch, whose table takes 1 KB.
const MIN_SWITCH_ALTERNATIVES: usize = 4;

pub fn emit(pattern: &Pattern, flags: Flags) -> Result<Program, PatternError> {
    let program = Program { register_count: 2 * pattern.group_count, ..Program::default() };
    let mut emitter = Emitter { program, set_indices: HashMap::new(), unicode: flags.is_unicode() };
    emitter.node(&pattern.root, false)?;
    emitter.push(Instruction::Match);
    Ok(emitter.program)
}

struct Emitter<'p> {
    program: Program,
    set_indices: HashMap<&'p CharSet, u32>,
    unicode: bool,
}

impl<'p> Emitter<'p> {
    fn here(&self) -> u32 {
        self.program.instructions.len() as u32
    }

    fn push(&mut self, instruction: Instruction) -> u32 {
        self.program.instructions.push(instruction);
        self.here() - 1
    }

    /// Keeps a place for an instruction whose targets are not known yet.
    fn reserve(&mut self) -> u32 {
        self.push(Instruction::Match)
    }

    fn patch(&mut self, at: u32, instruction: Instruction) {
        self.program.instructions[at as usize] = instruction;
    }

    fn new_registers(&mut self, count: u32) -> u32 {
        self.program.register_count += count;
        self.program.register_count - count
    }

    fn set(&mut self, members: &'p CharSet) -> u32 {
        *self.set_indices.entry(members).or_insert_with(|| {
            self.program.sets.push(Set::new(members.clone(), self.unicode));
            self.program.sets.len() as u32 - 1
        })
    }

    /// The one code unit that `node` matches, if it is that simple.
    fn unit(&self, node: &Node) -> Option<u16> {
        match node {
            Node::Set(set) if !needs_decoding(set, self.unicode) => set.single()?.try_into().ok(),
            _ => None,
        }
    }

    fn node(&mut self, node: &'p Node, backward: bool) -> Result<(), PatternError> {
        if self.program.instructions.len() > MAX_INSTRUCTIONS {
            return Err(PatternError::TooLarge);
        }
        match node {
            Node::Set(members) => {
                let instruction = match self.unit(node) {
                    _ if backward => Instruction::SetBackward { set: self.set(members) },
                    Some(unit) => Instruction::Unit(unit),
                    None => Instruction::Set { set: self.set(members) },
                };
                self.push(instruction);
            }
            Node::Sequence(items) if backward => {
                for item in items.iter().rev() {
                    self.node(item, true)?;
                }
            }
            Node::Sequence(items) => self.sequence(items)?,
            Node::Alternatives(choices) => self.alternatives(choices, backward)?,
            Node::Group { index, body } => {
                self.push(Instruction::SavePosition { register: 2 * index + u32::from(backward) });
                self.node(body, backward)?;
                self.push(Instruction::SavePosition { register: 2 * index + u32::from(!backward) });
            }
            Node::Repeat(repeat) => self.repeat(repeat, backward)?,
            Node::Assertion(assertion) => _ = self.push(Instruction::Assert(*assertion)),
            Node::Look { behind, negated, body } => self.look(body, *behind, *negated)?,
            &Node::Backreference { group, folding } => {
                self.push(Instruction::Backreference { group, folding, backward });
            }
        }
        Ok(())
    }

    fn sequence(&mut self, mut items: &'p [Node]) -> Result<(), PatternError> {
        while let Some(first) = items.first() {
            let literal: Vec<u16> = items.iter().map_while(|item| self.unit(item)).collect();
            if literal.len() > 1 {
                let start = self.program.literals.len() as u32;
                self.push(Instruction::Literal { start, length: literal.len() as u32 });
                self.program.literals.extend(&literal);
            } else {
                self.node(first, false)?;
            }
            items = &items[literal.len().max(1)..];
        }
        Ok(())
    }

    fn alternatives(&mut self, choices: &'p [Node], backward: bool) -> Result<(), PatternError> {
        let Some((last, others)) = choices.split_last() else { return Ok(()) };
        if choices.len() >= MIN_SWITCH_ALTERNATIVES && !backward {
            self.push(Instruction::Switch { table: 0 });
        }
        let mut exits = Vec::with_capacity(others.len());
        for choice in others {
            let fork = self.reserve();
            self.node(choice, backward)?;
            exits.push(self.reserve());
            self.patch(fork, split(fork + 1, self.here(), true));
        }
        self.node(last, backward)?;
        for exit in exits {
            self.patch(exit, Instruction::Jump { to: self.here() });
        }
        Ok(())
    }

    fn look(&mut self, body: &'p Node, behind: bool, negated: bool) -> Result<(), PatternError> {
        if let (Node::Set(members), false) = (body, behind) {
            let set = self.set(members);
            self.push(Instruction::Peek { set, negated });
            return Ok(());
        }
        let start = self.reserve();
        self.node(body, behind)?;
        self.push(Instruction::LookEnd { negated });
        self.patch(start, Instruction::Look { negated, behind, next: self.here() });
        Ok(())
    }

    /// ECMA-262, RepeatMatcher.
    fn repeat(&mut self, repeat: &'p Repeat, backward: bool) -> Result<(), PatternError> {
        let Repeat { min, max, greedy, ref body, .. } = *repeat;
        if let (Node::Set(members), false) = (body, backward) {
            self.run(members, min, max, greedy);
            return Ok(());
        }
        let may_be_empty = body.may_be_empty();
        match (min, max) {
            (0, 1 | UNBOUNDED) => {
                let fork = self.reserve();
                let progress = if may_be_empty { Some(self.new_registers(1)) } else { None };
                if let Some(register) = progress {
                    self.push(Instruction::SavePosition { register });
                }
                self.iteration(repeat, backward)?;
                if let Some(register) = progress {
                    self.push(Instruction::RequireProgress { register });
                }
                if max == UNBOUNDED {
                    self.push(split(fork + 1, self.here() + 1, greedy));
                }
                self.patch(fork, split(fork + 1, self.here(), greedy));
            }
            (1, UNBOUNDED) if !may_be_empty => {
                let start = self.here();
                self.iteration(repeat, backward)?;
                self.push(split(start, self.here() + 1, greedy));
            }
            _ => {
                let register = self.new_registers(2);
                self.push(Instruction::ResetCount { register });
                let head = self.push(Instruction::CheckCount { register, min, max });
                let fork = self.reserve();
                if may_be_empty {
                    self.push(Instruction::SavePosition { register: register + 1 });
                }
                self.iteration(repeat, backward)?;
                self.push(Instruction::Count { register, min, head });
                self.patch(fork, split(fork + 1, self.here(), greedy));
            }
        }
        Ok(())
    }

    fn iteration(&mut self, repeat: &'p Repeat, backward: bool) -> Result<(), PatternError> {
        if repeat.max > 1 && !repeat.groups.is_empty() {
            self.push(Instruction::Clear { start: 2 * repeat.groups.start, end: 2 * repeat.groups.end });
        }
        self.node(&repeat.body, backward)
    }

    fn run(&mut self, members: &'p CharSet, min: u32, max: u32, greedy: bool) {
        let set = self.set(members);
        if greedy || min == max {
            self.push(Instruction::Run { set, min, max, gives_back: min < max });
            return;
        }
        if min > 0 {
            self.push(Instruction::Run { set, min, max: min, gives_back: false });
        }
        self.push(Instruction::LazyRun { set, max: max - min });
    }
}

fn split(body: u32, exit: u32, greedy: bool) -> Instruction {
    let (first, second) = if greedy { (body, exit) } else { (exit, body) };
    Instruction::Split { first, second, table: 0 }
}
