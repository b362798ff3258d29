//! Gives an object back the dense elements that it had at a checkpoint.

use std::cell::Cell;

use super::elements::{FIXED_LENGTH, FROZEN, SEALED, SMALL_BUFFER};
use super::{HOLEY, Indexed, MAY_HOLD_DOUBLES, MAY_HOLD_NON_NUMBERS, Object, SLOW_ELEMENTS};
use crate::checkpoint::Damage;
use crate::shape::{ShapeFlags, Transition};
use crate::{Value, Vm};

const KINDS: u8 = MAY_HOLD_DOUBLES | MAY_HOLD_NON_NUMBERS | HOLEY;
const RESTRICTIONS: u8 = SEALED | FROZEN | FIXED_LENGTH;

impl Object {
    /// Puts back the `length` and the dense `elements` that the object had when its header had `flags`.
    pub(crate) fn restore_elements(
        self,
        vm: &mut Vm,
        flags: u8,
        length: u32,
        elements: &[Value],
    ) -> Result<(), Damage> {
        if flags & RESTRICTIONS != self.flags() & RESTRICTIONS {
            return Err(Damage::Restricted);
        }
        let Some(indexed) = self.indexed() else { return Ok(()) };
        if flags & SLOW_ELEMENTS != 0 {
            let is_same = indexed.dense().iter().map(Cell::get).eq(elements.iter().copied());
            return if is_same && indexed.length.get() == length { Ok(()) } else { Err(Damage::SlowElements) };
        }
        if self.flags() & SLOW_ELEMENTS != 0 {
            self.set_flags(self.flags() & !SLOW_ELEMENTS);
            self.change_shape(vm, Transition::Clear(ShapeFlags::SLOW_ELEMENTS));
        }
        let fitting = elements.len()..=elements.len() * 2 + SMALL_BUFFER as usize;
        if indexed.sparse().is_some() || !fitting.contains(&indexed.buffer().len()) {
            indexed.length.set(0);
            self.reallocate_elements(vm, indexed, elements.len());
        }
        // The checkpoint keeps them all, so they are old and need no write barrier.
        for (slot, &value) in indexed.buffer().iter().zip(elements) {
            slot.set(value);
        }
        self.restore_length_and_kind(indexed, flags, length);
        Ok(())
    }

    /// Likewise for fast elements that have stayed at their indices, of which only `changed` differ.
    pub(crate) fn restore_some_elements(
        self,
        flags: u8,
        length: u32,
        changed: impl IntoIterator<Item = (usize, Value)>,
    ) {
        let Some(indexed) = self.indexed() else { return };
        for (index, value) in changed {
            indexed.buffer()[index].set(value);
        }
        self.restore_length_and_kind(indexed, flags, length);
    }

    fn restore_length_and_kind(self, indexed: &Indexed, flags: u8, length: u32) {
        for added in indexed.dense().iter().skip(length as usize) {
            added.set(Value::HOLE);
        }
        indexed.length.set(length);
        if let Some(holes) = self.leading_holes(indexed) {
            holes.set(0);
        }
        if self.kind().has_array_layout() {
            self.set_flags(self.flags() & !KINDS | flags & KINDS);
        }
    }
}
