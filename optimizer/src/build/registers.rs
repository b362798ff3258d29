//! The node that each register of one frame holds, and frame states made from them.

use fanjet_bytecode::Reg;
use fanjet_graph::{Builder, FrameInfo, Graph, NodeId};
use smallvec::SmallVec;

use crate::compilation::FunctionData;
use crate::emit::States;
use crate::frame::Resume;

pub type Values = SmallVec<[NodeId; 16]>;

/// The arguments that a function was called with.
#[derive(Clone, Debug)]
pub enum Arguments {
    /// Those of an inlined call.
    Known(Vec<NodeId>),
    /// Those of the native function.
    Native { count: NodeId, pointer: NodeId },
}

/// One frame while its function is being built.
#[derive(Clone)]
pub struct Registers<'c> {
    pub function: &'c FunctionData,
    pub inlining: u32,
    pub pc: u32,
    values: Vec<NodeId>,
    caller: NodeId,
    /// The last state after which nothing has had an effect. Guards share it, and so share one exit.
    checkpoint: Option<NodeId>,
}

impl<'c> Registers<'c> {
    /// A frame whose registers all hold `fill`, called from the state `caller`.
    pub fn new(function: &'c FunctionData, inlining: u32, caller: NodeId, fill: NodeId) -> Self {
        Self {
            function,
            inlining,
            pc: 0,
            values: vec![fill; function.code.register_count.into()],
            caller,
            checkpoint: None,
        }
    }

    /// Fills the four fixed registers, and the parameters for which there are arguments.
    pub fn enter(&mut self, fixed: [NodeId; 4], arguments: &[NodeId]) {
        let values = fixed.iter().chain(arguments.iter().take(self.function.code.parameter_count.into()));
        for (register, &value) in self.values.iter_mut().zip(values) {
            *register = value;
        }
    }

    pub fn get(&self, reg: Reg) -> NodeId {
        self.values[reg.index()]
    }

    pub fn get_all(&self, regs: impl Iterator<Item = Reg>) -> Values {
        regs.map(|reg| self.get(reg)).collect()
    }

    pub fn set(&mut self, reg: Reg, value: NodeId) {
        self.values[reg.index()] = value;
    }

    /// Puts `new` in every register that holds `old`.
    pub fn substitute(&mut self, old: NodeId, new: NodeId) {
        for value in &mut self.values {
            if *value == old {
                *value = new;
            }
        }
    }

    pub fn live_at(&self, pc: u32) -> Values {
        self.get_all(self.function.liveness.before(pc))
    }

    /// Takes the values that [`live_at`](Self::live_at) gave for `pc`, after a merge.
    pub fn restore(&mut self, pc: u32, live: &[NodeId]) {
        self.values.fill(Graph::NOTHING);
        for (reg, &value) in self.function.liveness.before(pc).zip(live) {
            self.set(reg, value);
        }
        self.forget_checkpoint();
    }

    pub fn forget_checkpoint(&mut self) {
        self.checkpoint = None;
    }

    fn state(&self, b: &mut Builder, resume: Resume) -> NodeId {
        let values = self.get_all(resume.registers(&self.function.code, &self.function.liveness, self.pc));
        b.frame_state(
            FrameInfo { inlining: self.inlining, position: self.pc, resume: resume as u32 },
            self.caller,
            &values,
        )
    }
}

impl States for Registers<'_> {
    fn before(&mut self, b: &mut Builder) -> NodeId {
        let state = self.checkpoint.unwrap_or_else(|| self.state(b, Resume::Start));
        *self.checkpoint.insert(state)
    }

    fn waiting(&mut self, b: &mut Builder) -> NodeId {
        self.state(b, Resume::Result)
    }
}
