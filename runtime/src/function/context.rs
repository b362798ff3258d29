//! The captured variables of one scope.

use std::cell::Cell;

use fanjet_heap::{CellPtr, Header};

use crate::cell::{handle, trailing_values};
use crate::{CellKind, Value, Vm};

#[repr(C)]
pub(crate) struct ContextCell {
    header: Header,
    pub(crate) parent: Cell<Value>,
}

handle! {
    /// Slots that closures share. Slot 0 is the parent, and new slots hold holes.
    pub Context => ContextCell
}

impl Context {
    /// The context that `value` is.
    #[inline]
    pub fn from_value(value: Value) -> Option<Self> {
        value.cell_of_kind(CellKind::Context).map(Self)
    }

    /// The context that `value` is.
    ///
    /// # Safety
    /// `value` is a context.
    #[inline(always)]
    pub unsafe fn from_value_unchecked(value: Value) -> Self {
        debug_assert!(Self::from_value(value).is_some());
        // SAFETY: the caller's promise.
        Self(unsafe { CellPtr::from_address(value.bits() as usize) })
    }

    /// The enclosing context, or whatever the outermost one was given.
    #[inline(always)]
    pub fn parent(self) -> Value {
        self.fields().parent.get()
    }

    /// The value in slot `index`.
    #[inline]
    pub fn get(self, index: usize) -> Value {
        trailing_values(self.0, size_of::<Header>())[index].get()
    }

    /// The value in slot `index`, if there is one.
    pub fn try_get(self, index: usize) -> Option<Value> {
        trailing_values(self.0, size_of::<Header>()).get(index).map(Cell::get)
    }

    /// Stores into slot `index`.
    #[inline]
    pub(crate) fn set(self, vm: &mut Vm, index: usize, value: Value) {
        vm.will_change(self.0);
        trailing_values(self.0, size_of::<Header>())[index].set(value);
        vm.write_barrier_for(self.0, value);
    }

    /// Slot `index`. A store into it needs [`Vm::will_change`] and the write barrier, on [`Self::cell`].
    ///
    /// # Safety
    /// The context was made with more than `index` slots.
    #[inline(always)]
    pub(crate) unsafe fn slot_unchecked<'a>(self, index: usize) -> &'a Cell<Value> {
        // SAFETY: the caller's promise.
        unsafe { &*((self.0.address() + size_of::<Header>()) as *const Cell<Value>).add(index) }
    }

    /// The context's cell.
    #[inline(always)]
    pub(crate) fn cell(self) -> CellPtr {
        self.0
    }
}

impl Vm {
    /// A context of `length` slots: `parent`, then holes.
    #[inline]
    pub(crate) fn new_context(&mut self, parent: Value, length: usize) -> Context {
        let size = size_of::<Header>() + length.max(1) * size_of::<Value>();
        let context = Context(self.allocate(size, CellKind::Context, 0));
        context.fields().parent.set(parent);
        context
    }
}
