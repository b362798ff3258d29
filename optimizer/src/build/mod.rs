//! Walks a function's bytecode in order and builds its graph. This file has the control flow; `instructions` the rest.
//!
//! An entry in the middle of loops is built by walking on to the end of each loop around it and only then going back
//! to that loop's header, so every loop of the graph still has one way in.

mod arguments;
mod awaits;
mod chains;
mod generators;
mod instructions;
mod registers;
mod unrolling;

use std::collections::BTreeMap;

use fanjet_bytecode::{BinaryOp, Label as Target, Op as Instruction, Reg, UnaryOp};
use fanjet_graph::{BranchHint, Builder, Label, LoopHeader, NodeId, Op, Origin, Regions, Rep, Traits};
use fanjet_typefeedback::{Slot, SlotFamily};
pub use registers::{Arguments, Registers};

use crate::choices::{Choice, Chosen};
use crate::compilation::{Compilation, FunctionData};
use crate::emit::{Site, States};
use crate::fields;

/// Builds the function of `registers`, and gives what it returns.
pub fn build<'c>(cx: &Compilation<'c>, b: &mut Builder, registers: Registers<'c>, arguments: Arguments) -> NodeId {
    let mut walker = Walker::new(cx, b, registers, arguments);
    let mut pc = 0;
    while walker.has_instruction(pc) {
        pc = walker.step(pc);
    }
    walker.b.bind_value(walker.returns)
}

/// Likewise, from `entry` on, for a function that can have any length.
pub async fn build_in_slices<'c>(
    cx: &Compilation<'c>,
    b: &mut Builder<'_>,
    registers: Registers<'c>,
    arguments: Arguments,
    entry: u32,
) -> NodeId {
    let mut walker = Walker::new(cx, b, registers, arguments);
    if entry != 0 {
        walker.specialize_outer_context(entry);
    }
    let mut pc = entry;
    while walker.has_instruction(pc) {
        pc = walker.step(pc);
        cx.heap.pause_if_due().await;
    }
    walker.b.bind_value(walker.returns)
}

struct OpenLoop {
    pc: u32,
    end: u32,
    /// The nodes from this id on were built inside it.
    first_id: usize,
    header: LoopHeader,
    variables: Vec<Reg>,
}

struct Walker<'w, 'g, 'c> {
    cx: &'w Compilation<'c>,
    b: &'w mut Builder<'g>,
    function: &'c FunctionData,
    registers: Registers<'c>,
    arguments: Arguments,
    /// The paths that wait for each instruction, with the registers that are live there.
    jumps: BTreeMap<u32, Label>,
    loops: Vec<OpenLoop>,
    /// How many instructions have been built again for unrolled loops.
    unrolled: u32,
    /// The array iterator, and its index, at the latest loop header that had one.
    last_step: Option<(NodeId, usize)>,
    returns: Label,
}

impl<'w, 'g, 'c> Walker<'w, 'g, 'c> {
    fn new(cx: &'w Compilation<'c>, b: &'w mut Builder<'g>, registers: Registers<'c>, arguments: Arguments) -> Self {
        Self {
            cx,
            b,
            function: registers.function,
            registers,
            arguments,
            jumps: BTreeMap::new(),
            loops: Vec::new(),
            unrolled: 0,
            last_step: None,
            returns: Label::default(),
        }
    }

    /// Records a decision about the instruction at `pc`, for the report.
    fn note(&self, pc: u32, chosen: Chosen) {
        let origin = Origin { inlining: self.registers.inlining, position: pc };
        self.cx.choices.borrow_mut().push(Choice { origin, chosen });
    }

    fn has_instruction(&self, pc: u32) -> bool {
        (pc as usize) < self.function.code.ops.len()
    }

    fn site(&mut self) -> Site<'_, 'g, 'c> {
        Site::new(self.cx, self.b, &mut self.registers)
    }

    /// Builds one instruction, and gives the next.
    fn step(&mut self, pc: u32) -> u32 {
        self.b.origin = Origin { inlining: self.registers.inlining, position: pc };
        self.registers.pc = pc;
        // A loop that never repeats has no backward jump. The reducers remove its header.
        while self.loops.pop_if(|open| open.end <= pc).is_some() {}
        if let Some(mut label) = self.jumps.remove(&pc) {
            self.b.goto(&mut label, &self.registers.live_at(pc));
            let values = self.b.bind(label);
            self.registers.restore(pc, &values);
        }
        match self.function.code.ops[pc as usize] {
            Instruction::Loop { header } => return self.end_loop(header, pc),
            Instruction::LoopHeader { end } if self.is_entered_inside(pc, end) => self.jump(Target(pc)),
            _ if !self.b.is_reachable() => {}
            Instruction::LoopHeader { end } if self.yields_in_each_turn(pc, end) || self.unrolls(pc, end) => {}
            Instruction::LoopHeader { end } => self.begin_loop(pc, end),
            Instruction::CallMethod { .. } if let Some(last) = self.fuse_chain(pc) => return last + 1,
            instruction => self.guarded(pc, instruction),
        }
        if pc == 0 {
            self.guess_argument_count();
        }
        pc + 1
    }

    /// Builds an instruction, and sends its exceptions to its handler.
    fn guarded(&mut self, pc: u32, instruction: Instruction) {
        let first_new = self.b.graph.id_count();
        let result = match self.function.code.handler_for(pc) {
            Some(handler) => self.with_handler(handler, pc, instruction),
            None => self.instruction(pc, instruction),
        };
        if let Some(dst) = instruction.writes() {
            self.registers.set(dst, result);
        }
        if self.b.graph.nodes_from(first_new).any(|node| has_effect(self.b.graph.op(node))) {
            self.registers.forget_checkpoint();
        }
    }

    fn with_handler(&mut self, handler: Target, pc: u32, instruction: Instruction) -> NodeId {
        let outer = self.b.handler.replace(Label::default());
        let result = self.instruction(pc, instruction);
        let thrown = std::mem::replace(&mut self.b.handler, outer).unwrap_or_default();
        let rest = self.b.suspend();
        self.b.bind(thrown);
        self.jump(handler);
        self.b.resume(rest);
        result
    }

    fn jump(&mut self, target: Target) {
        if self.b.is_reachable() {
            self.b.goto(self.jumps.entry(target.0).or_default(), &self.registers.live_at(target.0));
        }
    }

    /// Which way the current jump nearly always goes. One that leaves its loop is rare, but what follows is not cold.
    fn hint(&self, slot: Slot, target: Target) -> BranchHint {
        /// How many times as often the usual way is taken.
        const BIAS: u64 = 32;
        let oracle = &self.function.oracle;
        let seen = oracle.operand_types(oracle.id_of(SlotFamily::Operand, slot)).seen().unwrap_or_default();
        let taken = u64::from(seen.jumps.taken);
        let not_taken = u64::from(seen.jumps.not_taken);
        let leaves_loop = self.loops.last().is_some_and(|open| target.0 >= open.end);
        if taken > BIAS * (not_taken + 1) {
            BranchHint::Likely
        } else if not_taken > BIAS * (taken + 1) && !leaves_loop {
            BranchHint::Unlikely
        } else {
            BranchHint::None
        }
    }

    fn jump_if(&mut self, condition: NodeId, hint: BranchHint, target: Target) {
        let (taken, not_taken) = self.b.branch(condition, hint);
        self.b.resume(taken);
        self.jump(target);
        self.b.resume(not_taken);
    }

    /// The elements of an array literal that is still being built and has been shown to nobody.
    fn literal_so_far(&self, array: NodeId) -> Option<Vec<NodeId>> {
        let graph = &*self.b.graph;
        let buffer = graph.initial_value(array, &fields::ARRAY_ELEMENTS)?;
        let length = graph.constant(graph.initial_value(array, &fields::ARRAY_LENGTH)?)?;
        let is_untouched = graph.uses(array).iter().all(|&user| graph.op(user).is(Traits::STATE));
        if !is_untouched {
            return None;
        }
        (0..length as u32).map(|index| graph.initial_value(buffer, &fields::ELEMENT.at(index))).collect()
    }

    /// Appends to an array literal by making a longer one in its place, if `more` can say what to append.
    fn extend_literal(&mut self, array: NodeId, more: impl FnOnce(&mut Site) -> Option<Vec<NodeId>>) -> Option<()> {
        // Inside a loop the literal could be extended many times, which its node would not show.
        let is_straight = self.b.graph.origin(array).inlining == self.b.origin.inlining
            && self.loops.last().is_none_or(|open| open.first_id <= array.index());
        if !is_straight {
            return None;
        }
        let mut all = self.literal_so_far(array)?;
        all.extend(more(&mut self.site())?);
        let longer = self.site().create_array(&all);
        self.registers.substitute(array, longer);
        Some(())
    }

    fn begin_loop(&mut self, pc: u32, end: u32) {
        self.registers.forget_checkpoint();
        let state = self.registers.before(self.b);
        self.b.add(Op::Checkpoint, Rep::None, &[state]);

        let mut variables: Vec<Reg> =
            self.function.code.ops[pc as usize..end as usize].iter().filter_map(Instruction::writes).collect();
        variables.retain(|&reg| self.function.liveness.is_live_before(pc, reg));
        variables.sort_unstable();
        variables.dedup();
        let header = self.b.begin_loop(&self.registers.get_all(variables.iter().copied()));
        for (&reg, &phi) in variables.iter().zip(&header.phis) {
            self.registers.set(reg, phi);
        }
        self.registers.forget_checkpoint();
        self.loops.push(OpenLoop { pc, end, first_id: self.b.graph.id_count(), header, variables });
        self.site().poll();
    }

    fn end_loop(&mut self, header: Target, pc: u32) -> u32 {
        match self.loops.pop_if(|open| open.pc == header.0) {
            Some(open) => {
                self.b.end_loop(open.header, &self.registers.get_all(open.variables.into_iter()));
                pc + 1
            }
            None if self.b.is_reachable() || self.jumps.contains_key(&header.0) => header.0,
            None => pc + 1,
        }
    }

    /// Whether the value that `pc` writes to `reg` only goes on, through sums, into a bitwise operator.
    fn is_truncated(&self, pc: u32, mut reg: Reg) -> bool {
        /// The operands of one expression are seldom further apart.
        const LOOKAHEAD: usize = 48;
        let following = self.function.code.ops[pc as usize + 1..].iter().zip(pc + 1..).take(LOOKAHEAD);
        for (instruction, at) in following {
            if !instruction.falls_through() || instruction.target().is_some() {
                return false;
            }
            let mut is_read = false;
            instruction.for_each_read(|read| is_read |= read == reg);
            if !is_read {
                continue;
            }
            if instruction.writes() != Some(reg) && self.function.liveness.is_live_after(at, reg) {
                return false;
            }
            match instruction.as_binary() {
                Some(sum) if matches!(sum.op, BinaryOp::Add | BinaryOp::Sub) => reg = sum.dst,
                Some(other) => {
                    return !matches!(other.op, BinaryOp::Mul | BinaryOp::Div | BinaryOp::Mod | BinaryOp::Exp);
                }
                None => return instruction.as_unary().is_some_and(|unary| unary.op == UnaryOp::BitNot),
            }
        }
        false
    }
}

/// Whether running the operator a second time, from an earlier state, could be seen.
fn has_effect(op: &Op) -> bool {
    matches!(op, Op::Store(_) | Op::StoreElement(_)) || op.is(Traits::THROWS) || op.clobbers() != Regions::NONE
}
