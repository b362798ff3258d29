//! A program as a machine-level graph, which tries to match at a stretch of positions and calls nothing. Register 0
//! holds the start of its current attempt.
//!
//! Forward jumps are edges. A backward jump, or a return to an open choice, goes round the graph's one outer loop with
//! the number of its entry, which keeps the control flow reducible. A frame on the stack is a value and then a word
//! that is an entry's number, or the complement of a register to restore.

mod instructions;
mod sets;
mod text;

use std::collections::BTreeMap;
use std::ops::Range;

use fanjet_graph::{
    BranchHint, Builder, Condition, Conversion, Field, Graph, IntOp, Label, NodeId, PlainLanguage, Region, Rep,
    Storage, passes,
};

use crate::native::{FAILED, FUEL, GAVE_UP, STACK_WORDS};
use crate::program::{Instruction, Prefilter, Program};
use crate::syntax::UNBOUNDED;
use crate::{Regex, Width};

/// Longer programs stay interpreted. With the limit on registers, one turn of the loop cannot overrun the stack.
const MAX_INSTRUCTIONS: usize = 1000;
/// The code starts by unsetting each register.
const MAX_REGISTERS: u32 = 1000;
/// After this many positions, the prefilter may find the next candidate sooner.
const STRETCH: u32 = 128;
const WORD: Field = Field::new("word", 0, Storage::Int32, Region(0));

/// A pattern's graph. Its parameters are [`Attempt::arguments`](crate::Attempt::arguments).
pub struct PatternGraph {
    /// The function.
    pub graph: Graph,
    /// The code has their addresses, so they must live as long as it does.
    pub tables: Vec<Box<[u8]>>,
}

/// A place that the outer loop can lead to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Entry {
    /// Looks for the next position at which a match can start.
    Search,
    /// The start of an instruction.
    At(u32),
    /// The run of this instruction tries its next length.
    Retry(u32),
}

impl Regex {
    /// The graph for subjects of `width`, unless the pattern has something that only the interpreter does.
    pub fn graph(&self, width: Width) -> Option<PatternGraph> {
        let program = &self.program;
        if program.instructions.len() > MAX_INSTRUCTIONS || program.register_count > MAX_REGISTERS {
            return None;
        }
        let group_registers = 2 * self.group_count as u32;
        let pcs = 0..program.instructions.len() as u32;
        let most_pushed: usize = pcs.map(|pc| words_pushed(program, pc, group_registers)).sum();
        if most_pushed > STACK_WORDS / 2 {
            return None;
        }
        let has_one_start = matches!(program.prefilter, Prefilter::Sticky | Prefilter::Anchored);
        let mut graph = Graph::new(&[Rep::Word, Rep::Int32, Rep::Int32, Rep::Word, Rep::Word]);
        let mut b = Builder::new(&mut graph, &PlainLanguage);
        let position = b.parameter(2);
        let top = b.int32(0);
        let mut compiler = Compiler {
            b,
            program,
            width,
            has_one_start,
            keeps_pairs: width == Width::Utf16 && self.flags.is_unicode(),
            group_registers,
            tables: Vec::new(),
            tries: BTreeMap::new(),
            entries: entries(program),
            labels: BTreeMap::new(),
            failure: Label::default(),
            again: Label::default(),
            open_looks: 0,
            position,
            top,
        };
        compiler.function((STACK_WORDS - most_pushed) as u64)?;
        let tables = compiler.tables;
        Some(PatternGraph { graph, tables })
    }
}

fn words_pushed(program: &Program, pc: u32, group_registers: u32) -> usize {
    match program.instructions[pc as usize] {
        Instruction::Clear { start, end } => 2 * (end - start) as usize,
        Instruction::Look { next, .. } => 3 + 2 * groups_within(program, pc..next, group_registers).count(),
        _ => 3,
    }
}

/// The registers of the groups that the instructions `pcs` can set.
fn groups_within(program: &Program, pcs: Range<u32>, group_registers: u32) -> impl Iterator<Item = u32> {
    pcs.filter_map(move |pc| match program.instructions[pc as usize] {
        Instruction::SavePosition { register } if register < group_registers => Some(register),
        _ => None,
    })
}

/// The entries that `program` needs, in order. The first is its start.
fn entries(program: &Program) -> Vec<Entry> {
    let mut entries = vec![Entry::Search];
    for (instruction, pc) in program.instructions.iter().zip(0..) {
        match *instruction {
            Instruction::Split { first, second, .. } => {
                if first <= pc {
                    entries.push(Entry::At(first));
                }
                entries.push(Entry::At(second));
            }
            Instruction::Count { head: to, .. } | Instruction::Look { next: to, negated: true, .. } => {
                entries.push(Entry::At(to));
            }
            Instruction::Jump { to } if to <= pc => entries.push(Entry::At(to)),
            Instruction::Run { gives_back: true, .. } | Instruction::LazyRun { .. } => entries.push(Entry::Retry(pc)),
            _ => {}
        }
    }
    entries.sort_unstable();
    entries.dedup();
    entries
}

struct Compiler<'a> {
    b: Builder<'a>,
    program: &'a Program,
    width: Width,
    has_one_start: bool,
    /// Whether no position may lie between the halves of a surrogate pair.
    keeps_pairs: bool,
    group_registers: u32,
    tables: Vec<Box<[u8]>>,
    /// The addresses of the two tables of each large set.
    tries: BTreeMap<u32, [NodeId; 2]>,
    entries: Vec<Entry>,
    /// Each path has a position and a top.
    labels: BTreeMap<Entry, Label>,
    /// Each path has a top.
    failure: Label,
    /// Each path has an entry's number, a position and a top.
    again: Label,
    open_looks: u32,
    position: NodeId,
    /// How many words the stack holds.
    top: NodeId,
}

impl Compiler<'_> {
    fn function(&mut self, stack_limit: u64) -> Option<()> {
        let start = self.b.int32(0);
        let stretch = match &self.program.prefilter {
            Prefilter::Sticky | Prefilter::Anchored => 0,
            Prefilter::Landmark(landmark) => landmark.slack() as u32,
            _ => STRETCH,
        };
        let last = self.limit(stretch);
        let unset = self.b.int32(-1);
        for register in 2..self.program.register_count {
            self.set(register, unset);
        }
        let fuel = self.b.int32(FUEL as i32);
        self.set(self.program.register_count, fuel);
        let header = self.b.begin_loop(&[start, self.position, self.top]);
        self.position = header.phis[1];
        self.top = header.phis[2];
        // The first entry is the search, which follows here.
        let numbers: Vec<i32> = (1..self.entries.len() as i32).collect();
        let (paths, rest) = self.b.switch(header.phis[0], &numbers);
        for (path, &entry) in paths.into_iter().zip(&self.entries[1..]) {
            self.b.resume(path);
            self.b.goto(self.labels.entry(entry).or_default(), &[self.position, self.top]);
        }
        self.b.resume(rest);
        self.search(last);
        for pc in 0..self.program.instructions.len() as u32 {
            self.arrive(Entry::At(pc));
            self.instruction(pc)?;
        }
        self.backtrack()?;
        let values = self.b.bind(std::mem::take(&mut self.again));
        if let &[_, _, top] = &values[..] {
            let one = self.b.int32(1);
            let zero = self.b.int32(0);
            let fuel = self.spend(one);
            let is_spent = self.b.compare(Condition::Less, fuel, zero);
            let has_room = self.b.compare_with(Condition::Below, top, stack_limit);
            self.finish_if(is_spent, BranchHint::Unlikely, GAVE_UP);
            let is_full = self.b.not(has_room);
            self.finish_if(is_full, BranchHint::Unlikely, GAVE_UP);
        }
        self.b.end_loop(header, &values);
        passes::clean_up(&mut self.b);
        Some(())
    }

    /// Moves on to a position, up to `last`, whose unit can start a match.
    fn search(&mut self, last: NodeId) {
        let header = self.b.begin_loop(&[self.position]);
        let mut viable = Label::default();
        self.position = header.phis[0];
        self.set(0, self.position);
        let is_past = self.b.compare(Condition::Less, last, self.position);
        self.finish_if(is_past, BranchHint::None, FAILED);
        self.leave_if_viable(0, &mut viable);
        let next = self.b.int_with(IntOp::Add, self.position, 1);
        self.b.end_loop(header, &[next]);
        self.b.bind(viable);
    }

    /// Goes on with the search after a failed attempt.
    fn next_attempt(&mut self) -> Option<()> {
        let start = self.get(0);
        let next = self.b.int_with(IntOp::Add, start, 1);
        if self.has_one_start {
            self.set(0, next);
            let failed = self.b.word(FAILED.into());
            self.b.ret(failed);
            return Some(());
        }
        self.position = start;
        if let Some(set) = self.program.leading_run {
            self.run(0, set, 0, UNBOUNDED, false)?;
        }
        let number = self.number(Entry::Search);
        let has_run = self.b.compare(Condition::Less, start, self.position);
        let next = self.b.select(has_run, self.position, next);
        self.b.goto(&mut self.again, &[number, next, self.top]);
        Some(())
    }

    /// Restores registers down to the latest open choice, and takes it.
    fn backtrack(&mut self) -> Option<()> {
        let top = self.b.bind_value(std::mem::take(&mut self.failure));
        if !self.b.is_reachable() {
            return Some(());
        }
        let header = self.b.begin_loop(&[top]);
        self.top = header.phis[0];
        let is_empty = self.b.is(self.top, 0);
        let zero = self.b.int32(0);
        let (exhausted, open) = self.b.branch(is_empty, BranchHint::None);
        self.b.resume(exhausted);
        self.next_attempt()?;
        self.b.resume(open);
        let kind = self.pop();
        let value = self.pop();
        let is_choice = self.b.compare(Condition::LessOrEqual, zero, kind);
        self.b.goto_if(is_choice, BranchHint::None, &mut self.again, &[kind, value, self.top]);
        let registers = self.b.parameter(3);
        let register = self.b.int_with(IntOp::Xor, kind, -1);
        self.b.store_element(WORD, registers, register, value);
        self.b.end_loop(header, &[self.top]);
        Some(())
    }

    fn finish_if(&mut self, condition: NodeId, hint: BranchHint, result: u32) {
        let result = self.b.word(result.into());
        self.b.when(condition, hint, |b| b.ret(result));
    }

    fn finish_here(&mut self) {
        let end = self.b.convert(Conversion::ZeroExtend, Rep::Word, self.position);
        self.b.ret(end);
    }

    /// Joins the paths that wait for `entry` with the current one.
    fn arrive(&mut self, entry: Entry) {
        let mut label = self.labels.remove(&entry).unwrap_or_default();
        self.b.goto(&mut label, &[self.position, self.top]);
        if let [position, top] = self.b.bind(label)[..] {
            self.position = position;
            self.top = top;
        }
    }

    fn number(&mut self, entry: Entry) -> NodeId {
        self.b.int32(self.entries.binary_search(&entry).expect("every entry was listed") as i32)
    }

    fn jump_if(&mut self, condition: NodeId, from: u32, to: u32) {
        if to > from {
            let label = self.labels.entry(Entry::At(to)).or_default();
            return self.b.goto_if(condition, BranchHint::None, label, &[self.position, self.top]);
        }
        let number = self.number(Entry::At(to));
        self.b.goto_if(condition, BranchHint::None, &mut self.again, &[number, self.position, self.top]);
    }

    fn jump(&mut self, from: u32, to: u32) {
        let always = self.b.boolean(true);
        self.jump_if(always, from, to);
    }

    fn require(&mut self, condition: NodeId) {
        self.b.goto_unless(condition, BranchHint::None, &mut self.failure, &[self.top]);
    }

    fn push(&mut self, words: &[NodeId]) {
        let stack = self.b.parameter(4);
        for (&word, index) in words.iter().zip(0..) {
            self.b.store_element(WORD.at(index), stack, self.top, word);
        }
        self.top = self.b.int_with(IntOp::Add, self.top, words.len() as i64);
    }

    fn pop(&mut self) -> NodeId {
        let stack = self.b.parameter(4);
        self.top = self.b.int_with(IntOp::Sub, self.top, 1);
        self.b.load_element(WORD, stack, self.top)
    }

    fn get(&mut self, register: u32) -> NodeId {
        let registers = self.b.parameter(3);
        self.b.load(WORD.at(register), registers)
    }

    fn set(&mut self, register: u32, value: NodeId) {
        let registers = self.b.parameter(3);
        self.b.store(WORD.at(register), registers, value);
    }

    /// Sets a register until the next failure.
    fn write(&mut self, register: u32, value: NodeId) {
        let frame = [self.get(register), self.b.int32(!register as i32)];
        self.push(&frame);
        self.set(register, value);
    }

    /// Gives the fuel that is left.
    fn spend(&mut self, amount: NodeId) -> NodeId {
        let fuel = self.get(self.program.register_count);
        let left = self.b.int(IntOp::Sub, fuel, amount);
        self.set(self.program.register_count, left);
        left
    }
}
