//! What the inline slots of one constructor's instances have held.
//!
//! The shapes that grow from one instance root are a *family*, and the root keeps a type for each slot number. Types
//! only widen. Every store keeps to them, so native code can load a number with no test. Literals have no family, since
//! unrelated objects share their shapes.

use fanjet_typefeedback::ShapeId;

use crate::ic::Plan;
use crate::{Assumption, Object, Place, Value, Vm, layout};

/// What a slot can hold, from narrow to wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SlotType {
    /// A number in the integer encoding.
    Int32,
    /// Any number.
    Number,
    /// Anything.
    Any,
}

impl SlotType {
    #[inline(always)]
    pub(crate) fn of(value: Value) -> Self {
        match value {
            _ if value.is_int() => Self::Int32,
            _ if value.is_number() => Self::Number,
            _ => Self::Any,
        }
    }
}

/// A bit for each slot that has held a double, and one for each that has held anything else.
#[derive(Clone, Copy, Default)]
pub(super) struct SlotTypes {
    doubles: u32,
    others: u32,
}

impl SlotTypes {
    #[inline]
    fn get(self, index: u8) -> SlotType {
        match (self.others >> index & 1, self.doubles >> index & 1) {
            (0, 0) => SlotType::Int32,
            (0, _) => SlotType::Number,
            _ => SlotType::Any,
        }
    }
}

impl Vm {
    /// The family and slot number of `place`, if it has a type.
    #[inline]
    fn typed_slot(&self, shape: ShapeId, place: Place) -> Option<(ShapeId, u8)> {
        let Place::Inline(offset) = place else { return None };
        let family = self.shapes[shape].family?;
        let index = (offset as usize - layout::OBJECT_SLOTS) / size_of::<Value>();
        (index < u32::BITS as usize).then_some((family, index as u8))
    }

    /// What may be stored at `place` of an object of `shape` without telling the runtime.
    #[inline]
    pub fn slot_type(&self, shape: ShapeId, place: Place) -> SlotType {
        let slot = self.typed_slot(shape, place);
        slot.map_or(SlotType::Any, |(family, index)| self.shapes[family].slot_types.get(index))
    }

    /// What a load from there gives, unless that is anything.
    pub fn plan_slot_type(&mut self, shape: ShapeId, place: Place) -> Option<Plan<SlotType>> {
        let (family, index) = self.typed_slot(shape, place)?;
        let action = self.slot_type(shape, place);
        if action == SlotType::Any {
            return None;
        }
        Some(Plan { action, watchpoints: smallvec::smallvec![self.watch(Assumption::SlotType(family, index))] })
    }

    /// Lets `place` hold values of type `needed` from now on.
    #[inline]
    pub(crate) fn widen_slot(&mut self, shape: ShapeId, place: Place, needed: SlotType) {
        if let Some((family, index)) = self.typed_slot(shape, place)
            && self.shapes[family].slot_types.get(index) < needed
        {
            let types = &mut self.shapes[family].slot_types;
            types.doubles |= 1 << index;
            types.others |= u32::from(needed == SlotType::Any) << index;
            self.fire(Assumption::SlotType(family, index));
        }
    }
}

impl Object {
    /// For the heap's verifier.
    pub(crate) fn keeps_to_slot_types(self, vm: &Vm) -> bool {
        let shape = &vm.shapes[self.shape()];
        let fits = |place: Place| {
            let value = self.slot(place).get();
            value.is_hole() || SlotType::of(value) <= vm.slot_type(self.shape(), place)
        };
        shape.family.is_none()
            || (0..shape.slot_count().min(shape.inline_capacity())).map(|it| shape.place(it)).all(fits)
    }
}
