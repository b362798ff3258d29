//! Collects one function's instructions and tables, and hands out its registers and labels.

use std::sync::Arc;

use fanjet_typefeedback::SiteTable;
use rustc_hash::FxHashMap;

use crate::scope::Name;
use crate::{
    Constant, ConstantId, FunctionCode, Handler, JumpTable, Label, NameId, ObjectLayout, Op, Reg, Regs, SourcePosition,
    Span, TableId, Text,
};

/// A syntax node, as the place that instructions come from.
#[derive(Clone, Copy, Default)]
pub(super) struct At {
    pub node: u32,
    pub span: Span,
    pub focus: u32,
}

impl At {
    pub fn new(node: u32, span: oxc_span::Span) -> Self {
        Self { node, span: span.into(), focus: span.start }
    }

    pub fn focused(self, focus: u32) -> Self {
        Self { focus, ..self }
    }
}

#[derive(Clone, Copy, Default)]
struct LabelState {
    pc: u32,
    used: bool,
}

/// Until `finish`, a [`Label`] in an instruction is an index into `labels`.
#[derive(Default)]
pub(super) struct Builder {
    pub at: At,
    pub sites: SiteTable,
    pub names: Vec<Text>,
    pub name_ids: FxHashMap<Name, NameId>,
    pub string_ids: FxHashMap<Name, ConstantId>,
    pub constants: Vec<Constant>,
    pub children: Vec<Arc<FunctionCode>>,
    pub layouts: Vec<ObjectLayout>,
    pub jump_tables: Vec<JumpTable>,
    pub handlers: Vec<Handler>,
    pub positions: Vec<SourcePosition>,
    pub ops: Vec<Op>,
    /// The most registers in use at once, which may pass what a frame can have.
    pub register_count: usize,
    /// For each register in use, whether it holds a variable.
    registers: Vec<bool>,
    /// For each register that has been handed out, the instruction at which that last was.
    pub taken_at: Vec<u32>,
    labels: Vec<LabelState>,
    /// Instructions that nothing can reach are dropped.
    unreachable: bool,
}

impl Builder {
    pub fn new(parameter_count: usize) -> Self {
        let register_count = Reg::FIRST_PARAMETER.index() + parameter_count;
        Self { register_count, registers: vec![true; register_count], ..Self::default() }
    }

    /// For a function of `parameter_count` in which the registers that are in use here are in use too.
    pub fn with_same_registers(&self, parameter_count: usize) -> Self {
        let mut registers = self.registers.clone();
        registers.resize(registers.len().max(Reg::FIRST_PARAMETER.index() + parameter_count), true);
        Self { at: self.at, register_count: registers.len(), registers, ..Self::default() }
    }

    pub fn is_reachable(&self) -> bool {
        !self.unreachable
    }

    /// Notes that `Resume` leads to the next instruction.
    pub fn reopen(&mut self) {
        self.unreachable = false;
    }

    pub fn pc(&self) -> u32 {
        self.ops.len() as u32
    }

    pub fn emit(&mut self, op: Op) {
        if self.unreachable {
            return;
        }
        if let Some(target) = op.target() {
            self.labels[target.index()].used = true;
        }
        let At { span, focus, .. } = self.at;
        let is_silent = matches!(
            op,
            Op::Move { .. } | Op::LoadInt { .. } | Op::LoadLiteral { .. } | Op::LoadConstant { .. } | Op::Jump { .. }
        );
        if !is_silent && self.positions.last().is_none_or(|last| (last.span, last.focus) != (span, focus)) {
            self.positions.push(SourcePosition { pc: self.pc(), span, focus });
        }
        self.unreachable = !op.falls_through();
        self.ops.push(op);
    }

    pub fn mov(&mut self, dst: Reg, src: Reg) {
        if dst != src {
            self.emit(Op::Move { dst, src });
        }
    }

    pub fn jump(&mut self, target: Label) {
        self.emit(Op::Jump { target });
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(LabelState::default());
        Label(self.labels.len() as u32 - 1)
    }

    pub fn bind(&mut self, label: Label) {
        let pc = self.pc();
        let state = &mut self.labels[label.index()];
        state.pc = pc;
        self.unreachable &= !state.used;
    }

    pub fn switch(&mut self, src: Reg, low: i32, targets: Vec<Label>) {
        if !self.unreachable {
            for target in &targets {
                self.labels[target.index()].used = true;
            }
            self.emit(Op::Switch { src, table: TableId(self.jump_tables.len() as u32) });
            self.jump_tables.push(JumpTable { low, targets: targets.into() });
        }
    }

    pub fn begin_loop(&mut self) -> Label {
        let header = self.label();
        self.bind(header);
        self.emit(Op::LoopHeader { end: self.pc() + 1 });
        header
    }

    pub fn end_loop(&mut self, header: Label) {
        if !self.unreachable {
            self.emit(Op::Loop { header });
            let end = self.pc();
            self.ops[self.labels[header.index()].pc as usize] = Op::LoopHeader { end };
        }
    }

    /// Sends exceptions of the instructions since `start` to a label, where `catch` must be emitted.
    pub fn protect(&mut self, start: u32) -> Label {
        let target = self.label();
        if start < self.pc() {
            self.labels[target.index()].used = true;
            self.handlers.push(Handler { start, end: self.pc(), target });
        }
        target
    }

    pub fn catch(&mut self, handler: Label, dst: Reg) {
        self.bind(handler);
        self.emit(Op::Catch { dst });
    }

    pub fn constant(&mut self, constant: Constant) -> ConstantId {
        self.constants.push(constant);
        ConstantId(self.constants.len() as u32 - 1)
    }

    /// Registers are handed out as a stack: `release` frees all that were taken since the mark.
    pub fn mark(&self) -> usize {
        self.registers.len()
    }

    pub fn release(&mut self, mark: usize) {
        self.registers.truncate(mark);
    }

    pub fn temps(&mut self, count: usize) -> Regs {
        let first = self.registers.len();
        self.registers.resize(first + count, false);
        self.taken_at.resize(first, 0);
        self.taken_at.resize(first + count, self.pc());
        self.register_count = self.register_count.max(self.registers.len());
        // A function that runs out of registers is refused when it ends.
        if self.registers.len() > usize::from(u16::MAX) {
            return Regs::NONE;
        }
        Regs { first: Reg(first as u16), count: count as u16 }
    }

    pub fn temp(&mut self) -> Reg {
        self.temps(1).first
    }

    /// A register whose old value can be seen until the new one is complete.
    pub fn variable(&mut self) -> Reg {
        let reg = self.temp();
        self.registers[reg.index()] = true;
        reg
    }

    /// `dst` if it may hold partial results, else a new register.
    pub fn scratch(&mut self, dst: Reg) -> Reg {
        if self.registers[dst.index()] { self.temp() } else { dst }
    }

    /// Turns labels into instruction indices, and shortens jumps to jumps.
    pub fn resolve_labels(&mut self) {
        let resolve = |label: &mut Label| *label = Label(self.labels[label.index()].pc);
        for target in self.jump_tables.iter_mut().flat_map(|table| &mut table.targets) {
            resolve(target);
        }
        for handler in &mut self.handlers {
            resolve(&mut handler.target);
        }
        for pc in (0..self.ops.len()).rev() {
            let mut op = self.ops[pc];
            let is_plain_jump = matches!(op, Op::Jump { .. });
            let Some(target) = op.target_mut() else { continue };
            resolve(target);
            match self.ops[target.index()] {
                Op::Jump { target: further } => *target = further,
                end @ Op::Return { .. } if is_plain_jump => op = end,
                _ => {}
            }
            self.ops[pc] = op;
        }
    }
}
