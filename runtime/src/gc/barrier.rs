//! The write barrier, which tells a minor collection where old cells may refer to young ones.
//!
//! It remembers the whole owner, unless that is large and the store names its slots. Then only those are scanned again,
//! so whatever moves values within an owner must report their new slots too.

use std::cell::Cell;

use fanjet_heap::CellPtr;

use crate::{CellKind, Object, Value, Vm};

impl Vm {
    /// Must follow each store of a pointer into `owner`, unless nothing was allocated since `owner` was.
    #[inline(always)]
    pub(crate) fn write_barrier(&mut self, owner: CellPtr) {
        if owner.needs_barrier() {
            self.heap.remember(owner);
        }
    }

    /// [`Self::write_barrier`] for the store of one value.
    #[inline(always)]
    pub(crate) fn write_barrier_for(&mut self, owner: CellPtr, stored: Value) {
        if owner.needs_barrier() && stored.is_cell() {
            self.heap.remember(owner);
        }
    }

    /// Stores `value` in `slot` of `owner`, or of its storage or elements.
    #[inline(always)]
    pub(crate) fn store_in(&mut self, owner: CellPtr, slot: &Cell<Value>, value: Value) {
        slot.set(value);
        if owner.needs_barrier() && value.is_cell() {
            self.remember_slots(owner, std::slice::from_ref(slot));
        }
    }

    /// [`Self::write_barrier`] for stores into `slots` of `owner`, or of its storage or elements.
    #[inline(always)]
    pub(crate) fn write_barrier_at(&mut self, owner: CellPtr, slots: &[Cell<Value>]) {
        if owner.needs_barrier() {
            self.remember_slots(owner, slots);
        }
    }

    /// Must follow a move of values to `slots` from other slots of `owner`.
    #[inline(always)]
    pub(crate) fn move_barrier(&mut self, owner: CellPtr, slots: &[Cell<Value>]) {
        if self.heap.has_remembered_words() {
            self.write_barrier_at(owner, slots);
        }
    }

    #[cold]
    #[inline(never)]
    fn remember_slots(&mut self, owner: CellPtr, slots: &[Cell<Value>]) {
        let is_object = CellKind::of(owner) >= CellKind::FIRST_OBJECT;
        let bulk = if is_object { Object(owner).large_part().unwrap_or(owner) } else { owner };
        let start = slots.as_ptr().expose_provenance();
        self.heap.remember_words(owner, bulk, start..start + size_of_val(slots));
    }

    /// Has the next collection trace what `owner` holds, even if it is old.
    pub fn trace_again(&mut self, owner: Value) {
        if let Some(cell) = owner.as_cell() {
            self.write_barrier(cell);
        }
    }
}
