//! One interpreted activation.

use std::cell::{Cell, UnsafeCell};

use fanjet_bytecode::{Bytecode, ConstantId, NameId, Reg, Regs};
use fanjet_typefeedback::{CallSlot, OperandSlot, PropertySlot, Slot};

use crate::ic::SlotPtr;
use crate::{FeedbackCell, FrameRecord, Linked, PropertyKey, Value, Vm};

/// A running function: its code, its feedback, its registers and its place.
#[repr(C)]
pub struct Frame {
    record: UnsafeCell<FrameRecord>,
    cell: FeedbackCell,
    code: *const Bytecode,
    linked: *mut Linked,
    registers: *mut Value,
    arguments: *const [Value],
    /// What is left of the cell's budget, if that has been taken away to make this frame's loop pause.
    pub(super) withheld_budget: Cell<i32>,
}

impl Frame {
    /// A frame that has no registers yet, and is not in the engine's chain. `cell` has bytecode.
    #[inline(always)]
    pub(super) fn new(vm: &mut Vm, cell: FeedbackCell, arguments: *const [Value]) -> Self {
        let linked = cell.link(vm).as_ptr();
        // SAFETY: only a cell with code can be linked, and linking has generated its bytecode.
        let code = unsafe { cell.code().unwrap_unchecked().bytecode_if_generated().unwrap_unchecked() };
        let record = FrameRecord { previous: vm.top_frame, code: Value::from(cell).bits() as usize, site: 0 };
        Self {
            record: UnsafeCell::new(record),
            cell,
            code,
            linked,
            registers: std::ptr::null_mut(),
            arguments,
            withheld_budget: Cell::new(0),
        }
    }

    /// # Safety
    /// `registers` holds a value for each of the code's registers, and outlives the frame.
    #[inline(always)]
    pub(super) unsafe fn with_registers(self, registers: *mut Value) -> Self {
        Self { registers, ..self }
    }

    /// Fills the fixed registers and the parameters.
    #[inline(always)]
    pub(super) fn take_arguments(&self, fixed: [Value; 4]) {
        let count = self.arguments.len().min(self.code().parameter_count.into());
        // SAFETY: every function has the fixed registers and one for each parameter.
        unsafe {
            self.registers.cast::<[Value; 4]>().write(fixed);
            // Volatile reads keep this short loop from becoming a call of `memcpy`.
            for index in 0..count {
                let argument = self.arguments.cast::<Value>().add(index).read_volatile();
                self.registers.add(Reg::FIRST_PARAMETER.index() + index).write(argument);
            }
        }
    }

    /// Runs `run` with this frame on top of the chain, and in its realm.
    #[inline(always)]
    pub(super) fn linked_while<T>(&self, vm: &mut Vm, run: impl FnOnce(&mut Vm) -> T) -> T {
        struct Link<'a> {
            vm: &'a mut Vm,
            frame: &'a Frame,
        }
        impl Drop for Link<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.vm.top_frame = self.frame.caller();
            }
        }
        vm.top_frame = self.record.get();
        Link { vm, frame: self }.vm.in_realm(self.cell.realm(), run)
    }

    #[inline(always)]
    pub(super) fn caller(&self) -> *const FrameRecord {
        // SAFETY: the record is only ever accessed for a moment, on this thread.
        unsafe { (*self.record.get()).previous }
    }

    /// The running function's cell.
    #[inline(always)]
    pub fn cell(&self) -> FeedbackCell {
        self.cell
    }

    /// The running function's bytecode.
    #[inline(always)]
    pub fn code(&self) -> &Bytecode {
        // SAFETY: the cell owns the code, and the frame's record keeps the cell alive.
        unsafe { &*self.code }
    }

    /// The index of the current instruction.
    #[inline(always)]
    pub fn pc(&self) -> u32 {
        // SAFETY: as in `caller`.
        unsafe { (*self.record.get()).site }
    }

    #[inline(always)]
    pub(super) fn set_pc(&self, pc: u32) {
        // SAFETY: as in `caller`.
        unsafe { (*self.record.get()).site = pc };
    }

    /// The registers. After an exit from native code, those that are not live hold `undefined`, even the callee.
    pub fn registers(&self) -> &[Value] {
        self.cursor().slice(Regs { first: Reg(0), count: self.code().register_count })
    }

    #[inline(always)]
    pub(super) fn cursor(&self) -> Registers {
        Registers(self.registers)
    }

    /// The arguments that the function was called with.
    pub(super) fn arguments(&self) -> &[Value] {
        // SAFETY: by the calling convention they outlive the call. The pointer means nothing if there are none.
        if self.arguments.is_empty() { &[] } else { unsafe { &*self.arguments } }
    }

    /// Takes `weight` from the cell's budget, and returns whether that has run out.
    #[inline(always)]
    pub(super) fn spend(&self, weight: usize) -> bool {
        let budget = self.cell.budget().wrapping_sub(weight as i32);
        self.cell.set_budget(budget);
        budget < 0
    }

    #[inline(always)]
    pub(super) fn count_invocation(&self) {
        // SAFETY: the cell owns the feedback, and nothing else is borrowing it.
        let count = unsafe { &mut (*self.linked).vector.invocations };
        *count = count.saturating_add(1);
    }

    #[inline(always)]
    pub(super) fn name(&self, name: NameId) -> PropertyKey {
        // SAFETY: the compiler's indices are in range.
        unsafe { *(&raw const *(*self.linked).names).cast::<PropertyKey>().add(name.index()) }
    }

    #[inline(always)]
    pub(super) fn constant(&self, constant: ConstantId) -> Value {
        // SAFETY: as above.
        unsafe { *(&raw const *(*self.linked).constants).cast::<Value>().add(constant.index()) }
    }

    #[inline(always)]
    pub(super) fn linked(&self) -> &Linked {
        // SAFETY: callers read one field and let go, before anything can change it.
        unsafe { &*self.linked }
    }

    /// The first slot of arithmetic feedback.
    #[inline(always)]
    pub(super) fn operand_slots(&self) -> *mut OperandSlot {
        // SAFETY: the cell owns the feedback.
        unsafe { (&raw mut *(*self.linked).vector.operands).cast() }
    }

    /// The first slot of property feedback.
    #[inline(always)]
    pub(super) fn property_slots(&self) -> *mut PropertySlot {
        // SAFETY: as above.
        unsafe { (&raw mut *(*self.linked).vector.properties).cast() }
    }

    #[inline(always)]
    pub(super) fn call_slot(&self, slot: Slot) -> SlotPtr<CallSlot> {
        // SAFETY: the compiler's indices are in range, and the caches let go of a slot before they call anything.
        unsafe { SlotPtr::new((&raw mut *(*self.linked).vector.calls).cast::<CallSlot>().add(slot.index())) }
    }
}

/// A frame's registers, for the instructions of that frame's code.
#[derive(Clone, Copy)]
pub(super) struct Registers(pub(super) *mut Value);

impl Registers {
    #[inline(always)]
    pub(super) fn get(self, reg: Reg) -> Value {
        // SAFETY: the compiler's registers are in range.
        unsafe { *self.0.add(reg.index()) }
    }

    #[inline(always)]
    pub(super) fn set(self, reg: Reg, value: impl Into<Value>) {
        // SAFETY: as above.
        unsafe { *self.0.add(reg.index()) = value.into() };
    }

    /// The values stay as they are until the instruction writes its result.
    #[inline(always)]
    pub(super) fn slice<'a>(self, regs: Regs) -> &'a [Value] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts(self.0.add(regs.first.index()), regs.count.into()) }
    }
}
