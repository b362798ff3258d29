//! One compilation's code, from its installation until no frame runs it.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use fanjet_backend::NativeCode;
use fanjet_bytecode::Op;
use fanjet_graph::Origin;
use fanjet_optimizer::{CodeStatus, CodeTables, EntryPoint};
use fanjet_runtime::interpreter::RebuiltFrame;
use fanjet_runtime::{Entry, FeedbackCell, Trace, Tracer, Value, Vm};

use super::pending::{Compilation, Summary};
use super::reserve::Service;
use super::tier::Tier;
use super::{Backend, CompilationId};

/// Native code, and what the engine needs in order to leave it, walk it and keep it valid.
pub(super) struct Code {
    pub id: CompilationId,
    pub cell: FeedbackCell,
    pub entry: EntryPoint,
    /// Boxed, because the code has its address.
    pub status: Box<CodeStatus>,
    pub tier: Tier,
    pub backend: Backend,
    pub tables: CodeTables,
    pub summary: Summary,
    pub native: NativeCode,
    /// The function's [`interpreted_calls`] when this code was installed.
    pub calls_before: Cell<u32>,
    /// All the fuel that it has been given, less what it had left whenever it got more.
    fuel_given: Cell<i64>,
    /// When it last asked for a better tier, while it is on the list of those that wait.
    pub asked_at: Cell<Option<Instant>>,
    /// The tier that it has been granted.
    pub promotion: Cell<Option<Tier>>,
    /// How often a guess of its has failed.
    pub exits: Cell<i64>,
    /// Whether the last collection found a return address into it on the stack.
    pub is_running: Cell<bool>,
    pub service: RefCell<Service>,
}

/// How often the interpreter has been called for a function.
pub(super) fn interpreted_calls(vm: &Vm, cell: FeedbackCell) -> u32 {
    cell.linked(vm).map_or(0, |linked| linked.vector.invocations)
}

impl Code {
    pub fn new(vm: &Vm, compilation: Compilation, tables: CodeTables, summary: Summary, native: NativeCode) -> Self {
        let Compilation { id, cell, entry, tier, backend, status, .. } = compilation;
        Self {
            id,
            cell,
            entry,
            status,
            tier,
            backend,
            tables,
            summary,
            native,
            calls_before: Cell::new(interpreted_calls(vm, cell)),
            fuel_given: Cell::new(0),
            asked_at: Cell::new(None),
            promotion: Cell::new(None),
            exits: Cell::new(0),
            is_running: Cell::new(false),
            service: RefCell::default(),
        }
    }

    /// The memory of its instructions.
    pub fn bytes(&self) -> usize {
        self.native.size().next_multiple_of(fanjet_platform::system::page_size())
    }

    /// The same on a machine with the usual pages.
    pub fn usual_bytes(&self) -> usize {
        self.native.size().next_multiple_of(super::policy::USUAL_PAGE)
    }

    /// About how many nodes it has run.
    pub fn work(&self) -> i64 {
        self.fuel_given.get() - i64::from(self.status.fuel.get())
    }

    pub fn refuel(&self, fuel: i32) {
        self.fuel_given.set(self.work() + i64::from(fuel));
        self.status.fuel.set(fuel);
    }

    /// Has its function enter it from now on.
    pub fn put_to_use(&self) {
        match self.entry {
            // Another entry's compilation is waiting for the sample, whose end will put this code to use.
            _ if self.cell.is_sampling() => {}
            EntryPoint::Call => self.take_calls(),
            EntryPoint::Middle(_) => self.cell.set_budget(0),
        }
    }

    /// Sends its function's calls to this code, if it was compiled for them.
    pub fn take_calls(&self) {
        if self.entry == EntryPoint::Call {
            // SAFETY: code for a call is compiled with this signature, and the entry is reset before it is freed.
            unsafe { self.cell.set_entry(std::mem::transmute::<usize, Entry>(self.native.entry())) };
        }
    }

    /// The functions that are active at `origin`, innermost first, each with its current instruction.
    pub fn frames_at(&self, origin: Origin) -> impl Iterator<Item = (FeedbackCell, u32)> {
        let instance = |origin: &Origin| &self.tables.inlined[origin.inlining as usize];
        std::iter::successors(Some(origin), move |origin| instance(origin).call)
            .map(move |origin| (instance(&origin).cell, origin.position))
    }

    /// Whether the code was entered at a loop, and `origin` lies outside that loop.
    pub fn is_outside_its_loop(&self, origin: Origin) -> bool {
        let (EntryPoint::Middle(header), Some((_, pc)), Some(bytecode)) =
            (self.entry, self.frames_at(origin).last(), self.cell.code())
        else {
            return false;
        };
        matches!(bytecode.ops[header as usize], Op::LoopHeader { end } if !(header..end).contains(&pc))
    }

    /// The operands of the instruction at `origin`, if the innermost of `frames` is about to run it.
    pub fn operands(&self, origin: Origin, frames: &[RebuiltFrame]) -> Vec<Value> {
        let mut operands = Vec::new();
        let is_there =
            |frame: &&RebuiltFrame| frame.pc == origin.position && frames.len() == self.frames_at(origin).count();
        if let Some(frame) = frames.last().filter(is_there)
            && let Some(bytecode) = frame.cell.code()
        {
            bytecode.ops[frame.pc as usize].for_each_read(|reg| operands.push(frame.registers[reg.index()]));
        }
        operands
    }
}

impl Code {
    /// Shows what the native code refers to.
    pub fn trace(&self, tracer: &mut Tracer) {
        let Self {
            cell,
            tables,
            service,
            id: _,
            entry: _,
            status: _,
            tier: _,
            backend: _,
            summary: _,
            native: _,
            calls_before: _,
            fuel_given: _,
            asked_at: _,
            promotion: _,
            exits: _,
            is_running: _,
        } = self;
        cell.trace(tracer);
        tables.constants.trace(tracer);
        tables.shapes.trace(tracer);
        service.borrow().trace(tracer);
    }
}
