//! The suspended activations of async functions and async generators.

mod async_call;
mod async_from_sync;
mod async_generator;

use std::mem::offset_of;

use fanjet_bytecode::{Flavor, ResumeMode};

pub(crate) use self::async_call::AsyncCall;
pub use self::async_from_sync::AsyncFromSync;
use crate::cell::handle;
use crate::gc::DataCell;
use crate::{CellKind, FeedbackCell, Function, Gc, JsResult, List, Promise, Standard, Trace, Value, Vm, interpreter};

#[derive(Clone, Copy, PartialEq, Eq, Trace)]
enum Phase {
    /// Suspended before the first statement.
    Start,
    Suspended,
    Running,
    Awaiting,
    Done,
}

#[derive(Trace)]
#[repr(C)]
pub(crate) struct Slots {
    mode: Value,
    value: Value,
    /// An async call gets them at its first `await`.
    registers: Option<List>,
    /// Where to go on. Zero while it runs, so that an activation which leaves it so has finished.
    pc: u32,
    phase: Phase,
    /// Whether the interpreter saved the registers, dead ones included.
    has_dead_registers: bool,
    #[trace(skip)]
    flavor: Flavor,
    function: Function,
    /// An async call's promise, or an async generator's queue.
    extra: Value,
}

impl Slots {
    #[inline(always)]
    fn new(function: Function, flavor: Flavor, extra: Value) -> Self {
        Self {
            mode: Value::int(ResumeMode::Next as i32),
            value: Value::UNDEFINED,
            registers: None,
            pc: 0,
            phase: Phase::Start,
            has_dead_registers: false,
            flavor,
            function,
            extra,
        }
    }

    #[inline(always)]
    fn registers(&self) -> List {
        self.registers.expect("an `await` makes room before its function suspends")
    }
}

#[inline]
fn room_for_registers(vm: &mut Vm, function: Function) -> List {
    vm.list_with_room(&[], function.code().map_or(0, |code| code.register_count.into()))
}

handle! {
    /// An async generator object, or the state of an async function's call.
    pub Coroutine => DataCell<Slots>
}

impl Coroutine {
    /// The offset of the value that `ResumeMode` loads.
    pub const MODE_OFFSET: usize = DataCell::<Slots>::DATA_OFFSET + offset_of!(Slots, mode);
    /// The offset of the value that `ResumeValue` loads.
    pub const VALUE_OFFSET: usize = DataCell::<Slots>::DATA_OFFSET + offset_of!(Slots, value);
    /// The offset of the `u32` in which `Suspend` stores the index of the next instruction.
    pub const PC_OFFSET: usize = DataCell::<Slots>::DATA_OFFSET + offset_of!(Slots, pc);
    /// The offset of the [`List`], one value per register, that `Suspend` fills. Its write barrier goes on the list.
    pub const REGISTERS_OFFSET: usize = DataCell::<Slots>::DATA_OFFSET + offset_of!(Slots, registers);

    /// The coroutine that `value` is.
    #[inline]
    pub fn from_value(value: Value) -> Option<Self> {
        let is_one = Gc::<Slots>::from_value(value).is_some() || value.as_data_object::<Slots>().is_some();
        if is_one { value.as_cell().map(Self) } else { None }
    }

    /// The coroutine that `value` is, if it has this flavor.
    #[inline]
    pub fn of_flavor(value: Value, flavor: Flavor) -> Option<Self> {
        Self::from_value(value).filter(|coroutine| coroutine.slots().flavor == flavor)
    }

    /// The async generator for a call of `function`, whose bytecode is running.
    #[inline]
    pub(crate) fn new_generator(vm: &mut Vm, function: Function) -> JsResult<Value> {
        let flavor = Flavor::AsyncGenerator;
        let extra = async_generator::new_queue(vm);
        let prototype = vm.prototype_from_constructor(function.into(), Standard::AsyncGeneratorPrototype)?;
        prototype.expect_heir(vm, CellKind::DataObject);
        let registers = Some(room_for_registers(vm, function));
        Ok(vm.new_data_object(prototype, Slots { registers, ..Slots::new(function, flavor, extra) }).into())
    }

    #[inline]
    fn slots<'a>(self) -> &'a Slots {
        self.fields().data()
    }

    /// The slots, for changes that store no new pointer.
    #[inline]
    fn slots_mut(self, vm: &mut Vm) -> &mut Slots {
        Gc::<Slots>::from_cell(self.0).plain_data_mut(vm)
    }

    /// What `Suspend` does: saves the registers, and the index of the next instruction.
    #[inline]
    pub(crate) fn suspend(self, vm: &mut Vm, next_pc: u32, registers: &[Value]) {
        self.slots().registers().copy_from(vm, registers);
        let slots = self.slots_mut(vm);
        slots.pc = next_pc;
        slots.has_dead_registers = true;
    }

    /// What `ResumeMode` and `ResumeValue` load.
    #[inline]
    pub fn resumption(self) -> (Value, Value) {
        (self.slots().mode, self.slots().value)
    }

    /// Its function and the `await` where it is suspended, if it is.
    pub(crate) fn awaiting_frame(self) -> Option<(FeedbackCell, u32)> {
        let Slots { function, pc, phase: Phase::Awaiting, .. } = *self.slots() else { return None };
        Some((function.cell(), pc.checked_sub(1)?))
    }

    /// The promise that it is working to settle.
    pub(crate) fn promised(self, vm: &Vm) -> Option<Promise> {
        match self.slots().flavor {
            Flavor::AsyncGenerator => self.promise_of_request(vm),
            _ => self.slots().extra.as_data_object(),
        }
    }

    /// Runs until the next `Suspend` or the end. Afterwards the phase says which it was.
    #[inline(always)]
    fn run(self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<Value> {
        let slots = self.slots_mut(vm);
        slots.mode = Value::int(mode as i32);
        slots.value = value;
        slots.phase = Phase::Running;
        let cell = slots.function.cell();
        let registers = slots.registers();
        let has_dead_registers = std::mem::take(&mut slots.has_dead_registers);
        let pc = std::mem::take(&mut slots.pc);
        vm.write_barrier_for(self.0, value);
        let native = if has_dead_registers { None } else { interpreter::resume_natively(vm, cell, pc, registers) };
        let result = native.unwrap_or_else(|| interpreter::resume(vm, cell, pc, registers));
        let slots = self.slots_mut(vm);
        match (slots.pc, slots.phase) {
            (0, _) => slots.phase = Phase::Done,
            (_, Phase::Running) => slots.phase = Phase::Suspended,
            _ => {}
        }
        result
    }
}
